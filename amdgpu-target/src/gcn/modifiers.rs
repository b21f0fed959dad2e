//! Looks through changes of sign, for the tests and hooks that `modifiers.td` cannot serve.

use isel_codegen::Build;
use isel_runtime::{Dag, Opcode, Value, ValueType};

pub(super) const NEG: i64 = 1;
pub(super) const ABS: i64 = 1 << 1;

/// The low lane reads the register's high half.
const OP_SEL_LOW: i64 = 1 << 2;
/// The high lane reads the register's high half. In a mixed source: it is an `f16`.
pub(super) const OP_SEL_HIGH: i64 = 1 << 3;

/// A value less its negations, and whether there was an odd number of them.
fn without_negation(dag: &Dag, mut value: Value) -> (Value, bool) {
    let mut negated = false;
    while let Some([inner]) = dag.as_node(value, Opcode::FNEG) {
        (value, negated) = (inner, !negated);
    }
    (value, negated)
}

fn negation(dag: &Dag, value: Value) -> (Value, i64) {
    let (value, negated) = without_negation(dag, value);
    (value, if negated { NEG } else { 0 })
}

/// The hardware takes the absolute value first.
pub(super) fn source(dag: &Dag, value: Value) -> (Value, i64) {
    let (value, modifiers) = negation(dag, value);
    match dag.as_node(value, Opcode::FABS) {
        Some([inner]) => (without_negation(dag, inner).0, modifiers | ABS),
        None => (value, modifiers),
    }
}

pub(super) fn without_bitcasts(dag: &Dag, mut value: Value) -> Value {
    while let Some([inner]) = dag.as_node(value, Opcode::BITCAST) {
        value = inner;
    }
    value
}

/// Whether `mixed_modifiers` would save a conversion.
pub(super) fn extends_f16(dag: &Dag, value: Value) -> bool {
    dag.as_node(source(dag, value).0, Opcode::FP_EXTEND)
        .is_some_and(|[narrow]| dag.ty(narrow) == ValueType::F16)
}

/// The source of a packed `f32` instruction, and its modifiers. Two lanes that are one value, or that lie in
/// one aligned pair of registers, need no moves.
pub(super) fn float_pair(dag: &mut Dag, value: Value) -> (Value, i64) {
    let (whole, both) = negation(dag, value);
    // llc would fold a constant of 64 bits as if it were one lane.
    let lanes = match dag.as_bits(without_bitcasts(dag, whole)) {
        Some(bits) => [bits & 0xffff_ffff, bits >> 32].map(|it| dag.constant(ValueType::F32, it)),
        None => match dag.as_node(whole, Opcode::BUILD_VECTOR) {
            Some(lanes) => lanes,
            None => return (whole, (both * 3) | OP_SEL_HIGH),
        },
    };
    let [(low, low_sign), (high, high_sign)] = lanes.map(|it| negation(dag, it));
    let signs = (both * 3) ^ (low_sign | high_sign << 1);
    let place = |lane| {
        let [vector, index] = dag.as_node(lane, Opcode::EXTRACT_VECTOR_ELT)?;
        let index = dag.as_unsigned(index).filter(|&it| it | 1 < dag.ty(vector).lanes().into())?;
        Some((vector, index as u32 & !1, index as i64 & 1))
    };
    let (lanes, halves) = match (place(low), place(high)) {
        (Some((vector, first, low)), Some((other, start, high)))
            if (vector, first) == (other, start) =>
        {
            let halves = (low * OP_SEL_LOW) | (high * OP_SEL_HIGH);
            if dag.ty(vector) == dag.ty(value) {
                return (vector, signs | halves);
            }
            ([first, first + 1].map(|at| dag.lane(vector, at)), halves)
        }
        _ if low != high => ([low, high], OP_SEL_HIGH),
        _ => match dag.as_bits(low).filter(|&it| is_inline_f32(it)) {
            Some(bits) => return (dag.target_constant(ValueType::I64, bits), signs),
            None => ([low, dag.undef(ValueType::F32)], 0),
        },
    };
    (dag.node(Opcode::BUILD_VECTOR, dag.ty(value), &lanes), signs | halves)
}

fn is_inline_f32(bits: u64) -> bool {
    bits == 0 || [0.5, 1.0, 2.0, 4.0].contains(&f32::from_bits(bits as u32).abs())
}
