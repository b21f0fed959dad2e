//! Addresses in private memory.

use super::{Segment, has_non_negative_base, is_non_negative, parts, vector_constant};
use crate::gcn::{Generation, Subtarget};
use isel_codegen::known_bits;
use isel_runtime::{Dag, NodeFlags, Opcode, PhysReg, Value, ValueType};

const BUFFER_IMMEDIATES: std::ops::Range<i64> = 0..4096;

/// A stack object as an instruction's operand; any other value as it is.
pub fn fold_object(dag: &mut Dag, value: Value) -> Value {
    if dag.opcode(value) != Opcode::FRAME_INDEX {
        return value;
    }
    dag.leaf(Opcode::TARGET_FRAME_INDEX, ValueType::I32, dag.payload(value))
}

/// The scratch buffer's descriptor, and a scalar offset of 0. llc adds the stack pointer where it
/// replaces a stack object.
fn buffer(dag: &mut Dag, resource: PhysReg) -> (Value, Value) {
    (dag.register(ValueType::V4I32, resource), dag.target_constant(ValueType::I32, 0))
}

/// For a small constant address: the descriptor, a scalar offset and an immediate.
pub fn fixed(dag: &mut Dag, resource: PhysReg, address: Value) -> Option<(Value, Value, i64)> {
    let immediate =
        dag.as_signed(address).filter(|constant| BUFFER_IMMEDIATES.contains(constant))?;
    let (descriptor, scalar) = buffer(dag, resource);
    Some((descriptor, scalar, immediate))
}

/// A vector offset, the descriptor, a scalar offset and an immediate.
pub fn in_buffer(
    subtarget: &Subtarget,
    dag: &mut Dag,
    resource: PhysReg,
    address: Value,
) -> (Value, Value, Value, i64) {
    let (base, offset) = parts(dag, address);
    // Before gfx9 the vector offset alone is checked against the bounds.
    let is_safe =
        || subtarget.generation >= Generation::Gfx9 || has_non_negative_base(dag, address, base);
    let (base, immediate) = match dag.as_signed(address) {
        Some(constant @ 0..) => {
            let immediate = constant % BUFFER_IMMEDIATES.end;
            (vector_constant(dag, (constant - immediate) as u32), immediate)
        }
        _ if BUFFER_IMMEDIATES.contains(&offset) && is_safe() => (base, offset),
        _ => (address, 0),
    };
    let (descriptor, scalar) = buffer(dag, resource);
    (fold_object(dag, base), descriptor, scalar, immediate)
}

/// Whether the hardware, which before gfx12 takes each register as unsigned, adds these terms of
/// `sum` as the program does.
fn adds_alike(subtarget: &Subtarget, dag: &Dag, sum: Value, terms: &[Value]) -> bool {
    subtarget.generation >= Generation::Gfx12
        || dag.opcode(sum) == Opcode::OR
        || dag.flags(sum).contains(NodeFlags::NO_UNSIGNED_WRAP)
        || terms.iter().all(|&term| is_non_negative(dag, term))
}

/// A register and an immediate, for a scratch instruction.
pub fn scratch(subtarget: &Subtarget, dag: &mut Dag, address: Value) -> (Value, i64) {
    let (base, offset) = parts(dag, address);
    // A valid address less a small number is not negative.
    if (-(1 << 30)..0).contains(&offset) || adds_alike(subtarget, dag, address, &[base]) {
        Segment::Scratch.split(subtarget, dag, address)
    } else {
        (address, 0)
    }
}

pub fn scratch_scalar(
    subtarget: &Subtarget,
    dag: &mut Dag,
    address: Value,
) -> Option<(Value, i64)> {
    if dag.is_divergent(address) {
        return None;
    }
    let (base, immediate) = scratch(subtarget, dag, address);
    Some((fold_object(dag, base), immediate))
}

/// A vector register, a scalar one and an immediate.
pub fn scratch_mixed(
    subtarget: &Subtarget,
    dag: &mut Dag,
    address: Value,
) -> Option<(Value, Value, i64)> {
    let (sum, immediate) = scratch(subtarget, dag, address);
    let mut terms = dag.as_node(sum, Opcode::ADD)?;
    terms.sort_by_key(|&term| dag.is_divergent(term));
    let [scalar, vector] = terms;
    if dag.is_divergent(scalar)
        || !dag.is_divergent(vector)
        || !adds_alike(subtarget, dag, sum, &terms)
    {
        return None;
    }
    // gfx11 swizzles wrongly if the two low bits of the vector part and of the rest carry.
    let low_bits = |term| !known_bits(dag, term).zeros & 3;
    let scalar_bits = if immediate & 3 == 0 { low_bits(scalar) } else { 3 };
    if subtarget.generation == Generation::Gfx11 && low_bits(vector) + scalar_bits >= 4 {
        return None;
    }
    Some((vector, fold_object(dag, scalar), immediate))
}
