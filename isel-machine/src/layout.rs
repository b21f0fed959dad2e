//! Puts the blocks in order, and removes the jumps that this makes needless. The function has no `PHI`s,
//! and each block names all its successors in its terminators.

use crate::Backend;
use crate::error::Result;
use crate::flow::{Flow, retarget};
use crate::operands::{label, set_label};
use isel_runtime::{BlockId, MachineFunction};

pub(crate) fn run(backend: &Backend<'_>, function: &mut MachineFunction) -> Result<()> {
    skip_empty_blocks(backend, function);
    let flow = Flow::new(function);
    function.layout = order(function, &flow);
    for block in function.block_ids().filter(|&it| !flow.is_reachable(it)) {
        function.block_mut(block).instructions.clear();
        function.set_successors(block, &[]);
    }
    function.find_predecessors();
    for position in 1..function.layout.len() {
        fall_through(backend, function, function.layout[position - 1], function.layout[position]);
    }
    Ok(())
}

/// A jump to a block that only jumps goes straight on.
fn skip_empty_blocks(backend: &Backend<'_>, function: &mut MachineFunction) {
    let mut targets: Vec<_> = function.block_ids().collect();
    let end_of = |targets: &mut [BlockId], mut block: BlockId| {
        while targets[block.index()] != block {
            targets[block.index()] = targets[targets[block.index()].index()];
            block = targets[block.index()];
        }
        block
    };
    for block in function.block_ids().skip(1) {
        // In an empty loop, the block that would close the cycle stays.
        if let [only] = &function.visit(block).instructions[..]
            && only.opcode == backend.machine.jump
            && let Some(next) = label(function, only)
        {
            targets[block.index()] = end_of(&mut targets, next);
        }
    }
    for block in function.block_ids() {
        targets[block.index()] = end_of(&mut targets, block);
    }
    for block in function.block_ids() {
        let first = backend.first_terminator(&function.visit(block).instructions);
        retarget(function, block, first, |it| targets[it.index()]);
    }
    // The lanes' graphs have done their work, and would keep skipped blocks reachable.
    for edge in &mut function.lane_edges {
        (edge.source, edge.target) = (targets[edge.source.index()], targets[edge.target.index()]);
    }
}

/// After a block comes its likeliest successor that waits for no other, or else the first that is left.
fn order(function: &MachineFunction, flow: &Flow) -> Vec<BlockId> {
    let mut waits_for = vec![0u32; function.blocks().len()];
    let forward = |block: BlockId| {
        function
            .block(block)
            .successors()
            .iter()
            .filter(move |it| flow.rank(it.target) > flow.rank(block))
    };
    flow.order
        .iter()
        .flat_map(|&it| forward(it))
        .for_each(|edge| waits_for[edge.target.index()] += 1);
    let (mut is_placed, mut order) =
        (vec![false; waits_for.len()], Vec::with_capacity(flow.order.len()));
    for &first in &flow.order {
        let mut next = Some(first).filter(|it| !is_placed[it.index()]);
        while let Some(block) = next {
            is_placed[block.index()] = true;
            order.push(block);
            forward(block).for_each(|edge| waits_for[edge.target.index()] -= 1);
            let ready = forward(block)
                .filter(|it| waits_for[it.target.index()] == 0 && !is_placed[it.target.index()]);
            // Of two that are as likely, a block of moves goes first, since nothing else leads to it.
            let rank = |target: BlockId| {
                (function.block(target).origin.is_none(), std::cmp::Reverse(flow.rank(target)))
            };
            next = ready.max_by_key(|it| (it.probability, rank(it.target))).map(|it| it.target);
        }
    }
    order
}

fn fall_through(
    backend: &Backend<'_>,
    function: &mut MachineFunction,
    block: BlockId,
    next: BlockId,
) {
    let code = &function.visit(block).instructions;
    let Some((jump, before)) = code.split_last().filter(|it| it.0.opcode == backend.machine.jump)
    else {
        return;
    };
    let Some(target) = label(function, jump) else { return };
    let branch = before.last().copied().filter(|it| label(function, it) == Some(next));
    let opposite = branch.and_then(|it| backend.instructions.facts(it.opcode).opposite);
    if target == next {
        function.block_mut(block).instructions.pop();
    } else if let Some((mut branch, opposite)) = branch.zip(opposite) {
        branch.opcode = opposite;
        set_label(function, &branch, target);
        let code = &mut function.block_mut(block).instructions;
        code.truncate(code.len() - 2);
        code.push(branch);
    }
}
