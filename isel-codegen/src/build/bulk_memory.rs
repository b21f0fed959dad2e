//! Builds `memcpy`, `memmove` and `memset` of a known size as loads and stores.

use super::intrinsics::mistyped;
use super::{Builder, Leaves, Result};
use crate::ir::{Access, Instruction, Operand, Signature};
use crate::nodes::Values;
use crate::{Build, Target};
use isel_runtime::{MemFlags, MemOperand, Opcode, Refusal, Value, ValueType};

/// The most bytes that are moved without a loop.
const SIZE_LIMIT: u64 = 1 << 16;
/// The bytes of one piece. The legalizer cuts it further where it must.
const PIECE: u32 = 16;
/// The pieces that a copy holds in registers at once.
const PIECES_AT_ONCE: usize = 4;

/// One end of a copy.
struct Region {
    address: Value,
    memory: MemOperand,
}

/// The offset and the type of each piece.
fn pieces(size: u32, word: ValueType) -> Vec<(u32, ValueType)> {
    let words = size - size % word.bytes();
    let of_words = |at: u32| (at, word.with_lanes((words - at).min(PIECE) / word.bytes()));
    let rest = (words < size).then(|| (words, ValueType::int(8 * (size - words))));
    (0..words).step_by(PIECE as usize).map(of_words).chain(rest).collect()
}

impl<T: Target> Builder<'_, '_, '_, T> {
    /// The second argument, the size and whether the call is volatile.
    fn bulk_arguments(&self, call: &Instruction) -> Result<(Operand, u32, bool)> {
        let &[_, second, size, volatile] = self.state.body.arguments(call) else {
            return Err(mistyped());
        };
        let size = size.bits().filter(|&size| size <= SIZE_LIMIT).ok_or_else(|| {
            Refusal::new(format!(
                "a size that is not a constant of at most {SIZE_LIMIT} must first become a loop"
            ))
        })?;
        Ok((second, size as u32, volatile.bits() != Some(0)))
    }

    fn region(
        &mut self,
        call: &Instruction,
        signature: &Signature,
        index: usize,
        volatile: bool,
    ) -> Result<Region> {
        let pointer = self.state.body.arguments(call)[index];
        self.cx.module.types.address_space(pointer.ty).ok_or_else(mistyped)?;
        let access =
            Access { volatile, ..Access::aligned(signature.parameter(index).align().unwrap_or(1)) };
        let flags = if index == 0 { MemFlags::STORE } else { MemFlags::LOAD };
        let memory = self.whole_access(call, access, flags, pointer, pointer.ty);
        Ok(Region { address: self.value(pointer)?, memory })
    }

    pub(super) fn copy(
        &mut self,
        call: &Instruction,
        signature: &Signature,
        overlaps: bool,
    ) -> Result<Leaves> {
        let (_, size, volatile) = self.bulk_arguments(call)?;
        let to = self.region(call, signature, 0, volatile)?;
        let from = self.region(call, signature, 1, volatile)?;
        for group in pieces(size, self.target.actions().word()).chunks(if overlaps {
            usize::MAX
        } else {
            PIECES_AT_ONCE
        }) {
            let load = |&(at, ty): &_| self.load_leaf(from.address, from.memory.part(ty, at));
            let values: Values = group.iter().map(load).collect();
            for (&(at, ty), value) in group.iter().zip(values) {
                self.store_leaf(value, to.address, to.memory.part(ty, at));
            }
        }
        Ok(Leaves::new())
    }

    /// A word with this byte in each of its own. An `inline` fill may call nothing, not even to multiply.
    fn repeated(&mut self, byte: Value) -> Value {
        let (dag, ty) = (&mut *self.cx.dag, self.target.actions().word());
        let word = dag.resize(Opcode::ZERO_EXTEND, byte, ty);
        let mut library = self.cx.native.iter().flat_map(|it| &it.library);
        if !library.any(|it| it.node == Opcode::MUL && it.ty == ty) {
            return dag.binary_with(Opcode::MUL, word, u64::MAX / 0xff);
        }
        (3..ty.bits().ilog2()).fold(word, |low, log| {
            let high = dag.shift(Opcode::SHL, low, 1 << log);
            dag.binary(Opcode::OR, low, high)
        })
    }

    pub(super) fn fill(&mut self, call: &Instruction, signature: &Signature) -> Result<Leaves> {
        let (byte, size, volatile) = self.bulk_arguments(call)?;
        let (to, byte) = (self.region(call, signature, 0, volatile)?, self.value(byte)?);
        if self.cx.dag.ty(byte) != ValueType::I8 {
            return Err(mistyped());
        }
        let word = self.repeated(byte);
        for (at, ty) in pieces(size, self.target.actions().word()) {
            let value = match ty.is_vector() {
                true => self.splat(word, ty.lanes()),
                false => self.cx.dag.reinterpret(word, ty),
            };
            self.store_leaf(value, to.address, to.memory.part(ty, at));
        }
        Ok(Leaves::new())
    }
}
