//! The GPU that a function is selected for.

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

const CPUS: &[(Generation, &[&str])] = &[
    (Generation::R600, &["r600", "r630", "rs880", "rv670"]),
    (Generation::R700, &["rv710", "rv730", "rv770"]),
    (
        Generation::Evergreen,
        &["cedar", "cypress", "juniper", "redwood", "sumo", "barts", "caicos", "turks"],
    ),
    (Generation::Cayman, &["cayman"]),
];

const FMA: &str = "fmaf";

/// The features that only llc's other passes heed.
const OTHER_FEATURES: &[&str] = &[
    "HasVertexCache",
    "R600ALUInst",
    "cfalubug",
    "fetch16",
    "fetch8",
    "fp64",
    "localmemorysize32768",
    "localmemorysize65536",
    "promote-alloca",
    "wavefrontsize16",
    "wavefrontsize32",
    "wavefrontsize64",
];

const INSTRUCTION_SETS: &[&str] = &["r600", "r700", "evergreen", "northern-islands", "caymanISA"];

fn cpus() -> impl Iterator<Item = (&'static str, Generation)> {
    CPUS.iter().flat_map(|&(generation, names)| names.iter().map(move |&name| (name, generation)))
}

pub(crate) fn cpu_names() -> impl Iterator<Item = &'static str> {
    cpus().map(|(name, _)| name)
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
        let (cpu, generation) = cpus()
            .find(|&(name, _)| name == cpu)
            .ok_or_else(|| unknown("CPU", cpu, cpu_names()))?;
        let mut has_fma = matches!(cpu, "cypress" | "cayman");
        for change in changes.split(',').map(str::trim).filter(|change| !change.is_empty()) {
            match change.strip_prefix(['+', '-']).unwrap_or(change) {
                FMA => has_fma = !change.starts_with('-'),
                name if OTHER_FEATURES.contains(&name) => {}
                name if INSTRUCTION_SETS.contains(&name) => {
                    return Err(format!("`{name}` is an instruction set: name a CPU in its place"));
                }
                name => {
                    return Err(unknown(
                        "feature",
                        name,
                        OTHER_FEATURES.iter().copied().chain([FMA]),
                    ));
                }
            }
        }
        if has_fma && generation < Generation::Evergreen {
            return Err(format!("{cpu} cannot have the feature `{FMA}`"));
        }
        Ok(Self { cpu, generation, has_fma })
    }
}
