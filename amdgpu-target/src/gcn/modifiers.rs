//! Looks through changes of sign, for the tests and hooks that `modifiers.td` cannot serve.

use isel_runtime::{Dag, Opcode, Value, ValueType};

pub(super) const NEG: i64 = 1;
pub(super) const ABS: i64 = 1 << 1;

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
