//! The rewrites that hold on every target, compiled.

use crate::legalize::{classes::ClassRange, divisors, reciprocal::Reciprocal};
use isel_codegen::{known_bits, sign_bits};
use isel_runtime::NodeFlags;

isel_macros::patterns!("../../patterns/generic.td");

/// All that the generic rewrites know of a target.
#[derive(Clone, Copy, PartialEq)]
pub struct Integers {
    pub word_bits: u32,
    pub has_i64: bool,
}

impl Integers {
    pub const USUAL: Self = Self { word_bits: 32, has_i64: true };
}

impl Hooks for Integers {
    fn subtarget(&self) -> &Self {
        self
    }
}
