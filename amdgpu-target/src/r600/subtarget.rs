//! The GPU that a function is selected for.

use super::{Features, INSTRUCTION_SETS};
use crate::names::unknown;

/// The GPUs with one instruction set, oldest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Generation {
    R600,
    R700,
    /// With the Northern Islands GPUs that have five units.
    Evergreen,
    Cayman,
}

pub(crate) fn cpu_names() -> impl Iterator<Item = &'static str> {
    Features::CPUS.iter().map(|cpu| cpu.0)
}

/// A CPU with its features.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Subtarget {
    pub cpu: &'static str,
    pub generation: Generation,
    pub has_fma: bool,
}

impl Subtarget {
    /// The CPU with a list of changes such as `-promote-alloca,+fmaf`.
    pub fn new(cpu: &str, changes: &str) -> Result<Self, String> {
        let found = Features::CPUS.iter().find(|known| known.0 == cpu);
        let &(cpu, mut features) = found.ok_or_else(|| unknown("CPU", cpu, cpu_names()))?;
        for change in changes.split(',').map(str::trim).filter(|change| !change.is_empty()) {
            let name = change.strip_prefix(['+', '-']).unwrap_or(change);
            if INSTRUCTION_SETS.iter().any(|set| set.name == name) {
                return Err(format!("`{name}` is an instruction set: name a CPU in its place"));
            }
            let names = Features::FEATURES.iter().map(|feature| feature.name);
            let feature = Features::named(name).ok_or_else(|| unknown("feature", name, names))?;
            features.turn(feature, !change.starts_with('-'));
        }
        let generation = match features {
            _ if features.contains(Features::R600_SET) => Generation::R600,
            _ if features.contains(Features::R700_SET) => Generation::R700,
            _ if features.contains(Features::CAYMAN_SET) => Generation::Cayman,
            _ => Generation::Evergreen,
        };
        let has_fma = features.contains(Features::FMAF);
        if has_fma && generation < Generation::Evergreen {
            return Err(format!("{cpu} cannot have the feature `fmaf`"));
        }
        Ok(Self { cpu, generation, has_fma })
    }
}
