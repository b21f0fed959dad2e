//! Orders the selected nodes of a block.
//!
//! LLVM schedules again before it allocates registers, and does best from the order of the source.

use isel_runtime::{Dag, Opcode, Value};

/// Fills `order` with the nodes that have a place of their own. The rest, constants above all, are
/// emitted right before their first user, which keeps their registers short-lived.
pub(crate) fn schedule(dag: &Dag, order: &mut Vec<Value>) {
    let has_place = |&node: &Value| {
        !matches!(dag.opcode(node), Opcode::IN_REG | Opcode::TARGET_CONSTANT)
            && (dag.chain(node).is_some()
                || dag.operands(node).iter().any(|&x| is_computed(dag, x)))
    };
    let key = |node: Value| u64::from(dag.place(node)) << 32 | node.index() as u64;
    let mut keys = smallvec::SmallVec::<[u64; 128]>::new();
    // Selection went from the last node to the first, so this leaves long runs in order.
    dag.live_nodes().rev().filter(has_place).for_each(|node| keys.push(key(node)));
    keys.sort();
    order.clear();
    order.extend(keys.iter().map(|&key| Value::from_index(key as u32 as usize)));
}

fn is_computed(dag: &Dag, operand: Value) -> bool {
    let operand = dag.resolve(operand);
    !dag.inputs(operand).is_empty() || dag.opcode(operand) == Opcode::COPY_FROM_REG
}
