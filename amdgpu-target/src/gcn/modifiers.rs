//! Folds negations, absolute values and choices of a half into an instruction's source.

use isel_runtime::{Dag, Opcode, Value, ValueType};

pub(super) const NEG: i64 = 1;
pub(super) const ABS: i64 = 1 << 1;
/// In a packed source, the bit of `ABS` negates the high lane.
const NEG_HIGH_LANE: i64 = ABS;
/// The low lane, or the only one, reads the register's high half.
const OP_SEL: i64 = 1 << 2;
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

pub(super) fn negation(dag: &Dag, value: Value) -> (Value, i64) {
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

/// The value whose register holds a 16-bit one, and whether it holds it in the high half.
fn half_of_register(dag: &Dag, value: Value) -> (Value, bool) {
    let value = without_bitcasts(dag, value);
    let is_dword = |whole| dag.ty(whole).bits() == 32;
    let (whole, high) = match (dag.opcode(value), dag.operands(value)) {
        (Opcode::EXTRACT_VECTOR_ELT, &[pair, lane]) if is_dword(pair) => {
            (pair, dag.as_unsigned(lane) == Some(1))
        }
        (Opcode::TRUNCATE, &[dword]) if is_dword(dword) => match dag.as_node(dword, Opcode::SRL) {
            Some([whole, amount]) if dag.as_unsigned(amount) == Some(16) => (whole, true),
            _ => (dword, false),
        },
        _ => (value, false),
    };
    (without_bitcasts(dag, whole), high)
}

/// A source of two 16-bit lanes. If both come from one register, they need no packing.
pub(super) fn packed(dag: &Dag, value: Value) -> (Value, i64) {
    let (value, negated) = without_negation(dag, value);
    let both = if negated { NEG | NEG_HIGH_LANE } else { 0 };
    if let Some(lanes) = dag.as_node(value, Opcode::BUILD_VECTOR) {
        let [(low, negate_low), (high, negate_high)] =
            lanes.map(|lane| without_negation(dag, lane));
        let [(register, swap_low), (other, keep_high)] =
            [low, high].map(|lane| half_of_register(dag, lane));
        if register == other && dag.as_bits(register).is_none() {
            let bits = [
                (negate_low, NEG),
                (negate_high, NEG_HIGH_LANE),
                (swap_low, OP_SEL),
                (keep_high, OP_SEL_HIGH),
            ];
            let chosen = bits.iter().filter(|(set, _)| *set).fold(both, |all, (_, bit)| all ^ bit);
            return (register, chosen);
        }
    }
    (value, both | OP_SEL_HIGH)
}

fn extended_f16(dag: &Dag, value: Value) -> Option<Value> {
    let [narrow] = dag.as_node(value, Opcode::FP_EXTEND)?;
    (dag.ty(narrow) == ValueType::F16).then_some(narrow)
}

/// Whether [`mixed`] would save a conversion.
pub(super) fn extends_f16(dag: &Dag, value: Value) -> bool {
    extended_f16(dag, source(dag, value).0).is_some()
}

/// A source that is an `f32`, or an `f16` in either half of a register.
pub(super) fn mixed(dag: &Dag, value: Value) -> (Value, i64) {
    let (value, outer) = source(dag, value);
    let Some(narrow) = extended_f16(dag, value) else { return (value, outer) };
    let (narrow, inner) = source(dag, narrow);
    let signs = if outer & ABS != 0 { outer } else { outer ^ inner };
    let (register, high) = half_of_register(dag, narrow);
    // llc would fold a 32-bit constant into this operand as if it were one half.
    if dag.as_bits(register).is_some() {
        return (value, outer);
    }
    (register, signs | OP_SEL_HIGH | if high { OP_SEL } else { 0 })
}
