//! Orders the selected nodes of a block.
//!
//! LLVM schedules again before it allocates registers, and does best from the order of the source.

use isel_runtime::{Dag, Opcode, Value};
use smallvec::{SmallVec, smallvec};

/// Fills `order` with the nodes that have a place of their own. The rest, constants above all, are
/// emitted right before their first user, which keeps their registers short-lived.
pub(crate) fn schedule(dag: &Dag, order: &mut Vec<Value>) {
    let has_place = |&node: &Value| {
        dag.chain(node).is_some()
            || dag.operands(node).iter().any(|&x| is_computed(dag, x))
                && dag.opcode(node) != Opcode::IN_REG
    };
    let mut placed = SmallVec::<[(u32, Value); 128]>::new();
    dag.live_nodes().filter(has_place).for_each(|node| placed.push((dag.place(node), node)));
    order.clear();
    // A node has the place of one of its block's instructions, and those follow each other. So counting sorts them.
    let places = placed.iter().map(|it| it.0);
    let Some((first, last)) = places.clone().min().zip(places.max()) else { return };
    let mut starts: SmallVec<[u32; 64]> = smallvec![0; (last - first) as usize + 2];
    let starts = &mut starts[..];
    placed.iter().for_each(|it| starts[(it.0 - first) as usize + 1] += 1);
    (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
    order.resize(placed.len(), dag.entry());
    for &(place, node) in &placed {
        let start = &mut starts[(place - first) as usize];
        order[*start as usize] = node;
        *start += 1;
    }
}

#[inline(always)]
fn is_computed(dag: &Dag, operand: Value) -> bool {
    let operand = dag.resolve(operand);
    !dag.inputs(operand).is_empty() || dag.opcode(operand) == Opcode::COPY_FROM_REG
}
