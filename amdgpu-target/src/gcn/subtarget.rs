//! The GPU that a function is selected for.

use super::{Features, GPUS, Gpu};
use crate::names::unknown;

/// A family of GPUs with one instruction encoding, oldest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Generation {
    Gfx6,
    Gfx7,
    Gfx8,
    Gfx9,
    Gfx10,
    Gfx11,
    Gfx12,
}

/// The driver that launches the code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Os {
    #[default]
    None,
    Hsa,
    Pal,
    Mesa,
}

/// What the `MODE` register holds while a function runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FloatMode {
    /// Minimum and maximum quiet a signalling NaN, where otherwise they ignore it.
    pub ieee: bool,
    /// Clamping turns a NaN into zero.
    pub dx10_clamp: bool,
    /// `f32` denormals may be kept. Off only if both inputs and results are known to be flushed.
    pub f32_denormals: bool,
    /// The same for `f64` and `f16`.
    pub f64_f16_denormals: bool,
    /// The two fields above do not tell the whole mode: the caller chooses it, or it flushes only
    /// operands or only results. Code that changes it must restore what it found.
    pub dynamic_denormals: bool,
}

impl Default for FloatMode {
    fn default() -> Self {
        Self {
            ieee: true,
            dx10_clamp: true,
            f32_denormals: true,
            f64_f16_denormals: true,
            dynamic_denormals: false,
        }
    }
}

pub(crate) fn cpu_names() -> impl Iterator<Item = &'static str> {
    GPUS.iter().map(|gpu| gpu.name)
}

pub(super) fn gpu(name: &str) -> Option<&'static Gpu> {
    GPUS.iter().find(|gpu| gpu.name == name)
}

/// Whether two names are of one GPU, as `fiji` and `gfx803` are. A generic target is only itself.
pub(super) fn is_same_cpu(first: &str, second: &str) -> bool {
    let version = |name| gpu(name).filter(|gpu| !gpu.is_family).map(|gpu| gpu.version);
    first == second || version(first).is_some_and(|it| Some(it) == version(second))
}

/// A CPU with its features, and the settings of the function that bear on selection.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Subtarget {
    cpu: &'static str,
    features: Features,
    /// The features that were turned off by name, which no default turns on again.
    refused: Features,
    /// The CPU's family.
    pub generation: Generation,
    /// The driver.
    pub os: Os,
    /// The function's float mode.
    pub mode: FloatMode,
    /// The upper half of the function's 32-bit constant addresses.
    pub address_high_bits: u32,
    /// Whether a flat pointer can reach private memory. It cannot in an entry point that does not
    /// set up `FLAT_SCRATCH`.
    pub flat_reaches_private: bool,
    /// Whether the hardware starts the function, and no other code calls it.
    pub is_entry: bool,
    /// Whether the function's workgroups are known to have one wave.
    pub is_one_wave: bool,
    /// Whether llc finishes the code, and not the native back end.
    pub llc_finishes: bool,
}

impl Subtarget {
    /// The CPU with a list of changes such as `+wavefrontsize64,-xnack`.
    ///
    /// # Errors
    /// A message that names the unknown CPU or feature, and the nearest known one.
    pub fn new(cpu: &str, changes: &str) -> Result<Self, String> {
        use Generation::*;
        let &Gpu { name: cpu, version, mut features, .. } =
            gpu(cpu).ok_or_else(|| unknown("CPU", cpu, cpu_names()))?;
        let (mut asked, mut refused) = (Features::empty(), Features::empty());
        for change in changes.split(',').map(str::trim).filter(|change| !change.is_empty()) {
            let name = change.strip_prefix(['+', '-']).unwrap_or(change);
            let names = Features::FEATURES.iter().map(|feature| feature.name);
            let feature =
                Features::named(name).ok_or_else(|| unknown("feature", name, names))?.itself;
            asked.set(feature, !change.starts_with('-'));
            refused.set(feature, change.starts_with('-'));
        }
        let wave_sizes = Features::WAVE32 | Features::WAVE64;
        if asked.contains(wave_sizes) {
            return Err("`wavefrontsize32` and `wavefrontsize64` exclude each other".to_owned());
        }
        features = (features | asked) - refused;
        let generation = match version >> 8 {
            ..=0x6 => Gfx6,
            0x7 => Gfx7,
            0x8 => Gfx8,
            0x9 => Gfx9,
            0x10 => Gfx10,
            0x11 => Gfx11,
            _ => Gfx12,
        };
        if generation < Gfx10 && features & wave_sizes != Features::WAVE64 {
            return Err(format!("{cpu} only has waves of 64 lanes"));
        }
        if features.contains(Features::REAL_TRUE16) {
            return Err("the feature `real-true16` is not supported".to_owned());
        }
        features.set(Features::WAVE32, !features.contains(Features::WAVE64));
        Ok(Self {
            cpu,
            features,
            refused,
            generation,
            os: Os::None,
            mode: FloatMode::default(),
            address_high_bits: 0,
            flat_reaches_private: true,
            is_entry: true,
            is_one_wave: false,
            llc_finishes: true,
        })
    }

    /// The CPU's name, as it was given.
    pub fn cpu(&self) -> &'static str {
        self.cpu
    }

    /// Whether the CPU has all of these features.
    #[inline]
    pub fn has(&self, features: Features) -> bool {
        self.features.contains(features)
    }

    /// Like [`Self::has`], for the features that HSA turns on unless told otherwise.
    fn has_or_hsa_gives(&self, feature: Features) -> bool {
        self.has(feature) || self.os == Os::Hsa && !self.refused.contains(feature)
    }

    /// Whether global memory is reached by buffer instructions with 64-bit addresses.
    pub fn uses_addr64(&self) -> bool {
        self.generation < Generation::Gfx8
            && !(self.has(Features::FLAT) && self.has_or_hsa_gives(Features::FLAT_FOR_GLOBAL))
    }

    /// Whether private memory is reached by scratch instructions, and not through a buffer.
    pub fn uses_flat_scratch(&self) -> bool {
        self.has(Features::ARCHITECTED_FLAT_SCRATCH)
            || self.has(Features::ENABLE_FLAT_SCRATCH | Features::FLAT_SCRATCH)
    }

    /// Whether the driver lets the kind of access that `feature` names be unaligned.
    pub fn allows_unaligned(&self, feature: Features) -> bool {
        self.has(feature) && self.has_or_hsa_gives(Features::UNALIGNED_ACCESS_MODE)
    }

    /// Whether a load that faults may be run again, and so must not overwrite its own address.
    pub fn may_replay_loads(&self) -> bool {
        self.has(Features::XNACK_SUPPORT) && !self.refused.contains(Features::XNACK)
    }

    /// Whether a mode such as `xnack` is on, unless the code must run either way.
    pub fn setting(&self, mode: Features) -> Option<bool> {
        (self.has(mode) || self.refused.contains(mode)).then(|| self.has(mode))
    }

    /// Whether the accumulation registers and the VGPRs are one file, as on gfx90a and gfx942.
    #[inline]
    pub fn is_cdna(&self) -> bool {
        self.has(Features::GFX90A_INSTS)
    }

    /// Whether the driver handles `s_trap`.
    pub fn has_trap_handler(&self) -> bool {
        self.os == Os::Hsa && self.has_or_hsa_gives(Features::TRAP_HANDLER)
    }

    /// Whether a 16-bit load leaves the other half of its register alone. Error correction, which
    /// may be on unless it is refused, makes it write the whole register.
    pub fn d16_preserves_other_half(&self) -> bool {
        self.generation >= Generation::Gfx9
            && (!self.has(Features::SRAMECC_SUPPORT) || self.refused.contains(Features::SRAMECC))
    }
}
