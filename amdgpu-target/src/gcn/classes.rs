//! Reads a test of a float as the set of classes that pass it.

use super::node;
use isel_runtime::{Dag, Opcode, Value};
use std::cmp::Ordering;

const ALL: i64 = 0x3ff;
const NANS: i64 = 0b11;
const MINUS_INFINITY: i64 = 1 << 2;
const PLUS_INFINITY: i64 = 1 << 9;

/// The value that a condition tests and its classes, numbered as in `llvm.is.fpclass`. The condition
/// has no other user.
pub(super) fn tested(dag: &Dag, condition: Value) -> Option<(Value, i64)> {
    if !dag.has_one_use(condition) {
        return None;
    }
    match (dag.opcode(condition), dag.operands(condition)) {
        (Opcode::IS_FPCLASS | node::int_amdgcn_class, &[value, classes]) => {
            Some((value, dag.as_signed(classes)? & ALL))
        }
        (Opcode::SETCC, &[left, right, code]) if dag.ty(left).is_float() => {
            let (code, ty) = (dag.as_cond_code(code)?, dag.ty(left));
            let if_holds = |order, classes| if code.holds(order) { classes } else { 0 };
            let orders = [Ordering::Less, Ordering::Equal, Ordering::Greater].map(Some);
            let infinity = super::float::infinity(ty)?;
            let is_number =
                dag.as_bits(right).is_some_and(|bits| bits & ty.mask() >> 1 <= infinity);
            let only_nans_differ =
                orders.iter().all(|&order| code.holds(order) == code.holds(orders[0]));
            let (value, equal) = if left == right || is_number && only_nans_differ {
                (left, ALL & !NANS)
            } else if dag.as_bits(right)? != infinity {
                return None;
            } else if let Some([inner]) = dag.as_node(left, Opcode::FABS) {
                (inner, PLUS_INFINITY | MINUS_INFINITY)
            } else {
                (left, PLUS_INFINITY)
            };
            let classes = if_holds(None, NANS) | if_holds(orders[1], equal);
            Some((value, classes | if_holds(orders[0], ALL & !NANS & !equal)))
        }
        _ => None,
    }
}
