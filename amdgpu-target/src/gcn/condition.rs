//! Which unit computes a condition.

use super::{Features, Generation, Subtarget, node};
use isel_runtime::{CondCode, Dag, Opcode, Value, ValueType};

/// Whether a condition is a comparison that `compare.td` gives to the scalar unit.
pub(super) fn is_scalar_comparison(subtarget: &Subtarget, dag: &Dag, condition: Value) -> bool {
    let Some([left, _, code]) = dag.as_node(condition, Opcode::SETCC) else { return false };
    !dag.is_divergent(condition)
        && match dag.ty(left) {
            ValueType::I32 => true,
            ValueType::I64 => {
                subtarget.generation >= Generation::Gfx8
                    && matches!(dag.as_cond_code(code), Some(CondCode::EQ | CondCode::NE))
            }
            ValueType::F32 => subtarget.has(Features::SALU_FLOAT),
            _ => false,
        }
}

/// Whether a uniform choice should be made by the scalar unit. What a test of floats chooses between
/// is mostly in vector registers already, or on its way there.
pub(super) fn suits_scalar_unit(subtarget: &Subtarget, dag: &Dag, condition: Value) -> bool {
    match dag.opcode(condition) {
        Opcode::IS_FPCLASS | node::int_amdgcn_class => false,
        Opcode::SETCC if dag.ty(dag.operand(condition, 0)).is_float() => {
            is_scalar_comparison(subtarget, dag, condition)
        }
        _ => true,
    }
}

/// Whether a node's operand is a comparison on the vector unit, from the instruction of the IR right before
/// its own. No lane has been turned on or off since, and the mask has zeros for those that are off.
pub(super) fn reads_fresh_comparison(dag: &Dag, node: Value) -> bool {
    let condition = dag.operand(node, 0);
    dag.opcode(condition) == Opcode::SETCC
        && dag.is_divergent(condition)
        && dag.place(node).abs_diff(dag.place(condition)) <= 1
}

/// Whether a branch tests a ballot with only that test between them, and so in the same lanes.
pub(super) fn follows_ballot(dag: &Dag, branch: Value) -> bool {
    let first = |&it: &Value| dag.operands(it).first().copied();
    let mut sources = std::iter::successors(Some(branch), first).take(4);
    sources.any(|it| {
        dag.opcode(it) == node::int_amdgcn_ballot && dag.place(branch).abs_diff(dag.place(it)) <= 2
    })
}
