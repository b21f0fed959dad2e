//! Makes the flow graph smaller: no branch on a constant, no block that is never reached or only jumps,
//! and no jump to a block that nothing else leads to. Selection sees more at once in longer blocks.

use super::Replacements;
use crate::ir::{BlockId, Body, Module, Op, Operand};
use index_vec::{IndexVec, index_vec};
use smallvec::SmallVec;

/// Leaves every block reachable.
pub fn simplify_flow(module: &mut Module, body: &mut Body) {
    let blocks: SmallVec<[_; 8]> = body.blocks().collect();
    if blocks.len() == 1 {
        return;
    }
    let mut lost_edge = false;
    for &block in &blocks {
        lost_edge |= fold_branch(module, body, block);
    }
    skip_jumps(body, &blocks);
    let edges_in = count_edges(body);
    for &block in blocks[1..].iter().filter(|&&it| edges_in[it] == 0) {
        body.unlink_block(block);
        while let Some(last) = body.last_instruction(block) {
            body.remove(last.id);
        }
        lost_edge = true;
    }
    if lost_edge {
        drop_lost_inputs(body);
    }
    merge_blocks(body, &edges_in);
}

/// Tells whether the block had a choice, and has only one way now.
fn fold_branch(module: &mut Module, body: &mut Body, block: BlockId) -> bool {
    let end = body.terminator(block);
    let target = match (end.op, body.operands(end)) {
        (Op::Branch, &[_, then, otherwise]) if then == otherwise => Some(then),
        (Op::Branch, &[test, then, otherwise]) => {
            test.bits().map(|bits| if bits == 0 { otherwise } else { then })
        }
        (Op::Switch, [value, default, cases @ ..]) => value.bits().map(|bits| {
            let case = cases.chunks_exact(2).find(|case| case[0].bits() == Some(bits));
            case.map_or(*default, |case| case[1])
        }),
        _ => None,
    };
    let (Some(target), end) = (target, end.id) else { return false };
    body[end].op = Op::Branch;
    body.set_operands(end, &[target]);
    module.detach(&mut body[end].attachments, "prof");
    true
}

/// Leads each edge past the blocks that only jump, but not into a block with `phi`s. A loop's header stays: two
/// loops would become one, and lanes that run together would no longer meet after the inner one.
fn skip_jumps(body: &mut Body, blocks: &[BlockId]) {
    let mut onward: IndexVec<BlockId, BlockId> =
        (0..body.block_count()).map(BlockId::new).collect();
    let end_of = |onward: &mut IndexVec<BlockId, BlockId>, mut block: BlockId| {
        while onward[block] != block {
            onward[block] = onward[onward[block]];
            block = onward[block];
        }
        block
    };
    let (mut has_any, mut headers) = (false, None);
    for &block in &blocks[1..] {
        let first = body.instructions(block).next().expect("a block has an end");
        if let (Op::Branch, &[target]) = (first.op, body.operands(first))
            && let Some(target) = target.block().filter(|&it| body.phis(it).next().is_none())
            && !headers.get_or_insert_with(|| loop_headers(body))[block]
        {
            // In an empty loop that is never reached, the block that would close the cycle stays.
            onward[block] = end_of(&mut onward, target);
            has_any = true;
        }
    }
    for &block in blocks.iter().filter(|_| has_any) {
        for operand in body.operands_mut(body.terminator(block).id) {
            *operand = operand.block().map_or(*operand, |it| end_of(&mut onward, it).into());
        }
    }
}

/// For each block: whether a depth-first search comes back to it.
fn loop_headers(body: &Body) -> IndexVec<BlockId, bool> {
    let mut is_header = index_vec![false; body.block_count()];
    let mut is_open = index_vec![None; body.block_count()];
    let mut path = vec![(body.entry(), body.successors(body.entry()))];
    while let Some((block, successors)) = path.last_mut() {
        match successors.next().map(|next| (next, is_open[next])) {
            Some((next, Some(is_on_path))) => is_header[next] |= is_on_path,
            Some((next, None)) => {
                is_open[next] = Some(true);
                path.push((next, body.successors(next)));
            }
            None => {
                is_open[*block] = Some(false);
                path.pop();
            }
        }
    }
    is_header
}

/// For each block: the edges that lead to it from those that can be reached.
pub(super) fn count_edges(body: &Body) -> IndexVec<BlockId, u32> {
    let (mut edges_in, mut pending) = (index_vec![0; body.block_count()], vec![body.entry()]);
    while let Some(block) = pending.pop() {
        for next in body.successors(block) {
            edges_in[next] += 1;
            pending.extend((edges_in[next] == 1).then_some(next));
        }
    }
    edges_in
}

/// Leaves each `phi` one input for each edge that is left.
fn drop_lost_inputs(body: &mut Body) {
    let phis: Vec<_> = body.blocks().flat_map(|it| body.phis(it)).map(|it| it.id).collect();
    let (mut kept, mut taken_by) = (Vec::new(), index_vec![None; body.block_count()]);
    for phi in phis {
        kept.clear();
        for (value, from) in body.incoming(&body[phi]).filter(|it| body.has_block(it.1)) {
            let stays = match body.operands(body.terminator(from)) {
                &[only] if only.block().is_some() => {
                    only.block() == body[phi].block() && taken_by[from].replace(phi) != Some(phi)
                }
                _ => true,
            };
            kept.extend([value, from.into()].into_iter().filter(|_| stays));
        }
        body.set_operands(phi, &kept);
    }
}

fn merge_blocks(body: &mut Body, edges_in: &IndexVec<BlockId, u32>) {
    let only_successor = |body: &Body, block| match body.operands(body.terminator(block)) {
        [only] => only.block().filter(|&it| edges_in[it] == 1),
        _ => None,
    };
    let mut is_absorbed = index_vec![false; body.block_count()];
    body.blocks().filter_map(|it| only_successor(body, it)).for_each(|it| is_absorbed[it] = true);
    if !is_absorbed.iter().any(|&it| it) {
        return;
    }
    let (mut replacements, mut heads) =
        (Replacements::default(), index_vec![None; body.block_count()]);
    for head in body.blocks().filter(|&it| !is_absorbed[it]).collect::<Vec<_>>() {
        while let Some(next) = only_successor(body, head) {
            body.remove(body.terminator(head).id);
            loop {
                let Some(first) = body.instructions(next).next().map(|it| it.id) else { break };
                if body[first].op == Op::Phi {
                    let input = body.operands(&body[first])[0];
                    replacements.replace(body, first, input);
                } else {
                    body.remove(first);
                    body.append(head, first);
                }
            }
            body.unlink_block(next);
            heads[next] = Some(Operand::from(head));
        }
    }
    body.replace_operands(|it| it.block().map_or(Some(replacements.resolve(it)), |it| heads[it]));
}
