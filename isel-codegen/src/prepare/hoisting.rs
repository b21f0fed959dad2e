//! Moves what is the same in each turn of a loop to before it. Every block must be reachable.

use crate::analysis::{AddressSpaces, Effect, Effects, Flow};
use crate::ir::{BlockId, Body, Instruction, Module, Op};

/// The most loops that one instruction leaves.
const DEPTH: usize = 8;

/// A load moves only if its memory is constant and each entry to the loop runs it.
pub fn hoist_invariants(
    module: &Module,
    body: &mut Body,
    effects: &Effects,
    spaces: &dyn AddressSpaces,
) {
    if body.block_count() == 1 {
        return;
    }
    let (flow, mut code) = (Flow::new(body), Vec::new());
    // The block that each way into a loop comes through, unless it is in a loop that this one is not in.
    let preheader = |header: BlockId| {
        let before = flow.immediate_dominator(header);
        (flow.loops_around(before).next() == flow.loops_around(header).nth(1)).then_some(before)
    };
    for &block in flow.order.iter().filter(|&&it| flow.loops_around(it).next().is_some()) {
        code.extend(body.instructions(block).map(|it| it.id));
        let mut surely_runs = flow.loops_around(block).next() == Some(block)
            && preheader(block).is_some_and(|it| body.successors(it).eq([block]));
        for id in code.drain(..) {
            let (instruction, operands) = (&body[id], body.operands(&body[id]));
            let is_constant =
                |ty| module.types.address_space(ty).is_some_and(|it| spaces.is_constant(it));
            let depth = match (effects.of(body, instruction), instruction.op) {
                (Effect::None, _) => DEPTH,
                (Effect::Reads, Op::Load(_)) => (surely_runs && is_constant(operands[0].ty)).into(),
                (Effect::Any, _) => {
                    surely_runs = false;
                    0
                }
                _ => usize::from(surely_runs && is_division(instruction)),
            };
            let homes = operands.iter().filter_map(|&it| body.definition(it)?.block());
            let is_invariant =
                |&header: &BlockId| !homes.clone().any(|it| flow.is_in_loop(it, header));
            let left = flow.loops_around(block).take(depth).take_while(is_invariant);
            if let Some(target) = left.map_while(preheader).last() {
                body.remove(id);
                body.insert_before(body.terminator(target).id, id);
            }
        }
    }
}

fn is_division(instruction: &Instruction) -> bool {
    matches!(instruction.op, Op::UDiv | Op::URem | Op::SDiv | Op::SRem)
}
