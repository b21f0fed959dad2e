//! Drops the masks and extensions that only change bits which their user ignores.

use super::known_bits;
use isel_runtime::{Dag, NodeFlags, Opcode, Results, Value, ValueType};

/// How far the search goes into operands.
const DEPTH: u32 = 4;

fn is_small_int(ty: ValueType) -> bool {
    ty.is_int() && !ty.is_vector() && (2..=64).contains(&ty.bits())
}

/// A node like `node`, with a simpler first operand that agrees on every bit that the node reads.
#[inline(always)]
pub(super) fn simplify_operand(dag: &mut Dag, node: Value) -> Option<Results> {
    let read = match dag.opcode(node) {
        Opcode::STORE => {
            dag.memory(node).map(|memory| memory.ty).filter(|&ty| is_small_int(ty))?.mask()
        }
        Opcode::FP16_TO_FP | Opcode::BF16_TO_FP => 0xffff,
        Opcode::AND | Opcode::SHL | Opcode::SRL | Opcode::TRUNCATE | Opcode::SIGN_EXTEND_INREG => {
            read_bits(dag, node, 0, dag.ty(node).mask())?
        }
        _ => return None,
    };
    with_simpler_operand(dag, node, read)
}

#[inline(never)]
fn with_simpler_operand(dag: &mut Dag, node: Value, read: u64) -> Option<Results> {
    let first = dag.operand(node, 0);
    let simpler = simplify(dag, first, read, DEPTH, true);
    if simpler == first {
        return None;
    }
    let (types, mut operands) = (dag.data_types(node), Results::from_slice(dag.operands(node)));
    operands[0] = simpler;
    let mut spec = dag.spec_like(node, &types, &operands);
    // What the node assumed of the other bits no longer holds.
    spec.flags &= NodeFlags::FAST | NodeFlags::STRICT;
    let new = dag.build(spec);
    Some(dag.results(new).collect())
}

/// The bits of an operand that the `wanted` bits of a node depend on, if the node is understood.
fn read_bits(dag: &Dag, node: Value, operand: usize, wanted: u64) -> Option<u64> {
    let ty = dag.ty(node);
    let constant = dag.operands(node).get(1).and_then(|&right| dag.as_unsigned(right));
    let amount = constant.filter(|&amount| amount < ty.bits().min(64).into());
    Some(match (dag.opcode(node), operand) {
        _ if ty.is_vector() || ty.bits() > 64 => return None,
        (Opcode::AND, 0) => wanted & constant.unwrap_or(u64::MAX),
        (Opcode::AND | Opcode::OR | Opcode::XOR, _) | (Opcode::SELECT, 1..) => wanted,
        (Opcode::TRUNCATE | Opcode::ANY_EXTEND, _) => wanted,
        (Opcode::ADD | Opcode::SUB | Opcode::MUL, _) => {
            u64::MAX.checked_shr(wanted.leading_zeros())?
        }
        (Opcode::SHL, 0) => wanted >> amount?,
        (Opcode::SRL, 0) => wanted << amount?,
        (Opcode::SIGN_EXTEND_INREG, 0) => dag.as_value_type(dag.operand(node, 1))?.mask(),
        _ => return None,
    })
}

/// A value with the same `wanted` bits. Only what has no other user, as `alone` says of the way
/// here, is computed anew.
fn simplify(dag: &mut Dag, value: Value, wanted: u64, depth: u32, alone: bool) -> Value {
    let ty = dag.ty(value);
    let wanted = wanted & ty.mask();
    if depth == 0 || !is_small_int(ty) || wanted == ty.mask() || dag.results(value).len() != 1 {
        return value;
    }
    let alone = alone && dag.has_one_use(value);
    let is_zero = |dag: &Dag, operand| known_bits(dag, operand).max_unsigned(ty) & wanted == 0;
    let keeps = |narrow: ValueType| wanted & !narrow.mask() == 0;
    let passed_on = match (dag.opcode(value), dag.operands(value)) {
        (Opcode::AND, &[left, mask]) => {
            dag.as_unsigned(mask).filter(|mask| wanted & !mask == 0).map(|_| left)
        }
        (Opcode::OR | Opcode::XOR, &[left, right]) if is_zero(dag, right) => Some(left),
        (Opcode::OR | Opcode::XOR, &[left, right]) if is_zero(dag, left) => Some(right),
        // Bits that move out and back again.
        (Opcode::SRL | Opcode::SRA | Opcode::SHL, &[moved, amount]) => {
            let is_left = dag.opcode(value) == Opcode::SHL;
            let away = dag.as_node(moved, if is_left { Opcode::SRL } else { Opcode::SHL });
            let by = dag.as_unsigned(amount).filter(|&by| by < ty.bits().into());
            let kept = by.map_or(0, |by| if is_left { ty.mask() << by } else { ty.mask() >> by });
            away.filter(|&[_, other]| other == amount && wanted & !kept == 0)
                .map(|[inner, _]| inner)
        }
        (Opcode::SIGN_EXTEND_INREG, &[inner, from]) => {
            dag.as_value_type(from).filter(|&from| keeps(from)).map(|_| inner)
        }
        (Opcode::ZERO_EXTEND | Opcode::SIGN_EXTEND, &[inner])
            if is_small_int(dag.ty(inner)) && keeps(dag.ty(inner)) =>
        {
            return dag.node(Opcode::ANY_EXTEND, ty, &[inner]);
        }
        _ => None,
    };
    if let Some(inner) = passed_on {
        return simplify(dag, inner, wanted, depth - 1, alone);
    }
    if !alone || dag.operands(value).len() > 3 {
        return value;
    }
    let mut operands = Results::from_slice(dag.operands(value));
    for (index, operand) in operands.iter_mut().enumerate() {
        if let Some(read) = read_bits(dag, value, index, wanted) {
            *operand = simplify(dag, *operand, read, depth - 1, true);
        }
    }
    if operands[..] == *dag.operands(value) {
        value
    } else {
        dag.node(dag.opcode(value), ty, &operands)
    }
}
