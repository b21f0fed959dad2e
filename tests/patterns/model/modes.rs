//! The float modes that a function can ask for.

use isel_runtime::oracle::{Denormals, Flush};

const KEEP: Flush = Flush { operands: false, results: false };
const FLUSH: Flush = Flush { operands: true, results: true };
const OPERANDS: Flush = Flush { operands: true, results: false };
const RESULTS: Flush = Flush { operands: false, results: true };

/// A function's attributes, and each way in which the hardware may then treat denormals.
#[derive(Clone, Copy, Debug)]
pub struct Mode {
    pub attributes: &'static str,
    flushes: &'static [Flush],
}

impl Mode {
    pub const DEFAULT: Self = Self { attributes: "", flushes: &[KEEP] };
    pub const FLUSHING: Self = Self {
        attributes: r#""denormal-fp-math"="preserve-sign,preserve-sign""#,
        flushes: &[FLUSH],
    };
    pub const DYNAMIC: Self = Self {
        attributes: r#""denormal-fp-math"="dynamic,dynamic""#,
        flushes: &[KEEP, FLUSH, OPERANDS, RESULTS],
    };
    pub const NOT_IEEE: Self = Self { attributes: r#""amdgpu-ieee"="false""#, flushes: &[KEEP] };

    /// One of the ways of a GCN CPU, by the seed.
    pub fn on(self, cpu: &str, seed: u64) -> Denormals {
        let flush = self.flushes[seed as usize % self.flushes.len()];
        let pass_extremes = ["gfx6", "gfx7", "gfx8"].iter().any(|old| cpu.starts_with(old));
        Denormals { single: flush, others: flush, pass_extremes }
    }
}

/// R600 has no mode: it flushes every `f32`.
pub const R600: Denormals = Denormals { single: FLUSH, others: KEEP, pass_extremes: false };
