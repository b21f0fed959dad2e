//! Takes addresses apart into the operands of each addressing mode.
//!
//! A mode that every address fits gives its operands. The others give nothing where they do not fit,
//! or where a mode of lower rank does as well.

pub(super) mod global;
pub(super) mod lds;
pub(super) mod private;
pub(super) mod scalar;
#[cfg(test)]
mod tests;

use super::{Features, Generation, Inst, Subtarget};
use isel_codegen::{Build, base_and_offset, known_bits};
use isel_runtime::{Dag, InstId, NodeFlags, Opcode, Value, ValueType};

/// An address as a value and a constant, which may be 0.
fn parts(dag: &Dag, address: Value) -> (Value, i64) {
    base_and_offset(dag, address).unwrap_or((address, 0))
}

fn plus(dag: &mut Dag, base: Value, offset: i64) -> Value {
    if offset == 0 { base } else { dag.binary_with(Opcode::ADD, base, offset as u64) }
}

fn is_non_negative(dag: &Dag, value: Value) -> bool {
    dag.opcode(value) == Opcode::FRAME_INDEX
        || known_bits(dag, value).is_non_negative(dag.ty(value))
}

/// Whether the base of a valid address is not negative. It is no more than a sum that does not wrap.
fn has_non_negative_base(dag: &Dag, address: Value, base: Value) -> bool {
    dag.opcode(address) == Opcode::OR
        || dag.flags(address).contains(NodeFlags::NO_UNSIGNED_WRAP)
        || is_non_negative(dag, base)
}

/// A constant in a vector register, which all the accesses of a block share.
fn vector_constant(dag: &mut Dag, bits: u32) -> Value {
    let immediate = dag.target_constant(ValueType::I32, bits.into());
    dag.node(InstId::from(Inst::V_MOV_B32_e32), ValueType::I32, &[immediate])
}

/// The low half of an `i64` whose high half is zero.
fn as_dword(dag: &Dag, value: Value) -> Option<Value> {
    match (dag.opcode(value), dag.operands(value)) {
        (Opcode::ZERO_EXTEND, &[low]) if dag.ty(low) == ValueType::I32 => Some(low),
        (Opcode::BUILD_PAIR, &[low, high]) if dag.as_unsigned(high) == Some(0) => Some(low),
        _ => None,
    }
}

/// An address as a uniform base and 32 unsigned bits.
fn base_and_dword(dag: &Dag, address: Value) -> Option<(Value, Value)> {
    let [left, right] = dag.as_node(address, Opcode::ADD)?;
    [(left, right), (right, left)].into_iter().find_map(|(base, index)| {
        Some((base, as_dword(dag, index).filter(|_| !dag.is_divergent(base))?))
    })
}

/// The three encodings that share one format.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Segment {
    Flat,
    Global,
    Scratch,
}

impl Segment {
    /// The part of an offset that an instruction holds. It has the offset's sign, so the rest leads to
    /// an address in the same object, and so in the same aperture.
    fn immediate(self, subtarget: &Subtarget, offset: i64) -> i64 {
        let has_bug = |segment, feature| self == segment && subtarget.has(feature);
        if !subtarget.has(Features::FLAT_OFFSETS)
            || has_bug(Self::Flat, Features::FLAT_SEGMENT_OFFSET_BUG)
            || offset < 0 && self == Self::Flat && subtarget.generation < Generation::Gfx12
            || offset < 0 && has_bug(Self::Scratch, Features::NEGATIVE_SCRATCH_OFFSET_BUG)
        {
            return 0;
        }
        let immediate = offset
            % match subtarget.generation {
                Generation::Gfx10 => 1 << 11,
                Generation::Gfx12 => 1 << 23,
                _ => 1 << 12,
            };
        if offset < 0 && has_bug(Self::Scratch, Features::NEGATIVE_UNALIGNED_SCRATCH_OFFSET_BUG) {
            return immediate - immediate % 4;
        }
        immediate
    }

    /// Splits an address into a register and an immediate.
    fn split(self, subtarget: &Subtarget, dag: &mut Dag, address: Value) -> (Value, i64) {
        let (base, offset) = parts(dag, address);
        match self.immediate(subtarget, offset) {
            0 => (address, 0),
            immediate => (plus(dag, base, offset - immediate), immediate),
        }
    }
}
