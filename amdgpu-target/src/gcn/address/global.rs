//! Global and flat addresses.

use super::{Segment, base_and_dword, parts, plus, vector_constant};
use crate::gcn::{Os, Subtarget, node};
use isel_codegen::{Build, known_bits};
use isel_runtime::{Dag, NodeFlags, Opcode, Value, ValueType};

const I32: ValueType = ValueType::I32;

/// The hardware chooses global memory, private memory or the LDS by the high half of the register, before
/// it adds the immediate. So the two must be in the same object, or differ only in the low half.
pub fn flat(subtarget: &Subtarget, dag: &mut Dag, address: Value) -> (Value, i64) {
    let keeps_aperture = dag.flags(address).contains(NodeFlags::IN_BOUNDS)
        || dag.opcode(address) == Opcode::OR && u32::try_from(parts(dag, address).1).is_ok();
    if keeps_aperture { Segment::Flat.split(subtarget, dag, address) } else { (address, 0) }
}

pub fn vector(subtarget: &Subtarget, dag: &mut Dag, address: Value) -> (Value, i64) {
    Segment::Global.split(subtarget, dag, address)
}

/// A scalar base, a vector offset and an immediate.
pub fn scalar_base(
    subtarget: &Subtarget,
    dag: &mut Dag,
    address: Value,
) -> Option<(Value, Value, i64)> {
    let (base, offset) = parts(dag, address);
    let immediate = Segment::Global.immediate(subtarget, offset);
    if let Some((scalar, vector)) = base_and_dword(dag, base) {
        // What is left of the constant takes one addition in 32 bits, if it cannot carry.
        let (rest, largest) = (offset - immediate, known_bits(dag, vector).max_unsigned(I32));
        return Some(if (0..=i64::from(u32::MAX) - largest as i64).contains(&rest) {
            (scalar, plus(dag, vector, rest), immediate)
        } else {
            (plus(dag, scalar, rest), vector, immediate)
        });
    }
    if dag.is_divergent(base) || matches!(dag.opcode(base), Opcode::UNDEF | Opcode::CONSTANT) {
        return None;
    }
    // Filling one vector register is cheaper than copying the address into two.
    Some(match u32::try_from(offset - immediate) {
        Ok(rest) => (base, vector_constant(dag, rest), immediate),
        Err(_) => (address, vector_constant(dag, 0), 0),
    })
}

/// An address less its constant part, and that part as a buffer's scalar offset and immediate.
fn buffer_offsets(dag: &mut Dag, address: Value) -> (Value, Value, i64) {
    let (base, offset) = parts(dag, address);
    let none = dag.target_constant(I32, 0);
    match u32::try_from(offset) {
        Ok(..4096) => (base, none, offset),
        Ok(large) => (base, dag.word(large), 0),
        Err(_) => (address, none, 0),
    }
}

/// The descriptor of a buffer of `size` bytes that starts at `base`, or else at 0.
fn descriptor(subtarget: &Subtarget, dag: &mut Dag, base: Option<Value>, size: u32) -> Value {
    const VALID_FORMAT: u32 = 0xf000;
    const TRANSLATED_ADDRESS: u32 = 1 << 24;
    let flags = VALID_FORMAT | if subtarget.os == Os::Hsa { TRANSLATED_ADDRESS } else { 0 };
    let rest = dag.constant(ValueType::I64, u64::from(flags) << 32 | u64::from(size));
    let halves = [base.unwrap_or_else(|| dag.constant(ValueType::I64, 0)), rest];
    dag.node(node::descriptor_of, ValueType::V4I32, &halves)
}

/// For a uniform address: a descriptor, a scalar offset and an immediate.
pub fn resource(
    subtarget: &Subtarget,
    dag: &mut Dag,
    address: Value,
) -> Option<(Value, Value, i64)> {
    if dag.is_divergent(address) {
        return None;
    }
    let (base, scalar, immediate) = buffer_offsets(dag, address);
    Some((descriptor(subtarget, dag, Some(base), u32::MAX), scalar, immediate))
}

/// A 64-bit vector offset, a descriptor, a scalar offset and an immediate.
pub fn addr64(subtarget: &Subtarget, dag: &mut Dag, address: Value) -> (Value, Value, Value, i64) {
    let (sum, scalar, immediate) = buffer_offsets(dag, address);
    // A descriptor holds 48 bits: a pointer, which is the first term, but no negative index.
    let is_small = |term| known_bits(dag, term).max_unsigned(ValueType::I64) >> 48 == 0;
    let (base, vector) = match dag.as_node(sum, Opcode::ADD) {
        Some([pointer, index]) if !dag.is_divergent(pointer) => (Some(pointer), index),
        Some([pointer, index]) if !dag.is_divergent(index) && is_small(index) => {
            (Some(index), pointer)
        }
        _ => (None, sum),
    };
    (vector, descriptor(subtarget, dag, base, 0), scalar, immediate)
}
