//! Hands out the registers and the stack slots of a calling convention.

use super::Convention;
use crate::gcn::reg;
use isel_runtime::{PhysReg, Refusal};
use std::ops::Range;

/// Where one dword of an argument is.
pub(super) enum Location {
    Scalar(PhysReg),
    Vector(PhysReg),
    /// This many bytes above the caller's stack pointer.
    Stack(u32),
}

/// What a convention has not handed out yet.
pub(super) struct Registers {
    convention: Convention,
    scalar: Range<u16>,
    vector: Range<u16>,
    /// Bit `n` is set if the SGPR holds one of the hardware's inputs.
    pub reserved: u128,
    pub stack_size: u32,
}

impl Registers {
    pub fn for_arguments(convention: Convention) -> Self {
        let (scalar, vector) = match convention {
            Convention::Graphics => (4..30, 0..32),
            Convention::Chain => (0..105, 8..255),
            // The last vector register holds the work-item's id.
            Convention::Function => (0..30, 0..31),
            _ => (0..44, 0..136),
        };
        Self { convention, scalar, vector, reserved: 0, stack_size: 0 }
    }

    /// How many vector registers can hold results.
    pub fn result_vectors(convention: Convention) -> u16 {
        if convention == Convention::Function { 32 } else { 136 }
    }

    pub fn for_results(convention: Convention) -> Self {
        let vector = 0..Self::result_vectors(convention);
        Self { convention, scalar: 0..44, vector, reserved: 0, stack_size: 0 }
    }

    fn take(&mut self, scalar: bool) -> Option<PhysReg> {
        if scalar {
            self.scalar
                .find(|&number| self.reserved >> number & 1 == 0)
                .map(|number| reg::SGPR0.offset(number))
        } else {
            self.vector.next().map(|number| reg::VGPR0.offset(number))
        }
    }

    pub fn for_result(&mut self, scalar: bool) -> Result<PhysReg, Refusal> {
        self.take(scalar).ok_or_else(|| Refusal::new("the result does not fit into registers"))
    }

    pub fn assign(&mut self, scalar: bool) -> Result<Location, Refusal> {
        if let Some(register) = scalar.then(|| self.take(true)).flatten() {
            return Ok(Location::Scalar(register));
        }
        let may_be_vector = !scalar || self.convention == Convention::Function;
        match may_be_vector.then(|| self.take(false)).flatten() {
            Some(register) => Ok(Location::Vector(register)),
            None => self.reserve(4, 4).map(Location::Stack),
        }
    }

    /// Makes room on the stack, and gives its offset.
    pub fn reserve(&mut self, size: u64, align: u32) -> Result<u32, Refusal> {
        if self.convention.is_shader() {
            return Err(Refusal::new("a shader's arguments must all fit into registers"));
        }
        let start = u64::from(self.stack_size).next_multiple_of(align.max(4).into());
        let end = i32::try_from(start.saturating_add(size.max(4)).saturating_add(3) & !3);
        self.stack_size =
            end.map_err(|_| Refusal::new("the arguments take more than 2 GiB"))? as u32;
        Ok(start as u32)
    }

    pub fn skip_vectors(&mut self, count: u16) {
        self.vector.start += count;
    }

    /// The first SGPR that holds neither an input nor an argument.
    pub fn first_free_scalar(&self) -> u16 {
        self.scalar.start + (self.reserved >> self.scalar.start).trailing_ones() as u16
    }
}
