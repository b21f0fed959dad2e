//! Rewrites each block, given what may hold on any path that leads to it.

use isel_codegen::analysis::Flow;
use isel_runtime::{BlockId, MachineFunction, MachineInst};

/// What a pass knows at a point of the code.
pub(super) trait State: Clone {
    /// Makes it hold for another path too, and tells whether that changed it. It can change only so often.
    fn join(&mut self, other: &Self) -> bool;
}

/// `edit` gets a block's code as it was before the pass, and the state at its start. It writes the new code,
/// and leaves the state at its end. It runs again on a block whose state has grown.
pub(super) fn rewrite<S: State>(
    function: &mut MachineFunction,
    flow: &Flow<BlockId>,
    at_entry: S,
    mut edit: impl FnMut(&mut MachineFunction, BlockId, &[MachineInst], &mut S, &mut Vec<MachineInst>),
) {
    let count = flow.order.len();
    let (mut states, mut is_stale) = (vec![None::<S>; count], vec![false; count]);
    let take = |&block: &BlockId| function.take_instructions(block);
    let old: Vec<_> = flow.order.iter().map(take).collect();
    (states[0], is_stale[0]) = (Some(at_entry), true);
    let mut first_stale = 0;
    while first_stale < count {
        for rank in std::mem::replace(&mut first_stale, count)..count {
            let is_due = std::mem::take(&mut is_stale[rank]);
            let Some(mut state) = states[rank].as_ref().filter(|_| is_due).cloned() else {
                continue;
            };
            let block = flow.order[rank];
            let mut new = function.take_instructions(block);
            new.clear();
            new.reserve(old[rank].len() + 4);
            edit(function, block, &old[rank], &mut state, &mut new);
            function.block_mut(block).instructions = new;
            for edge in function.block(block).successors() {
                let next = flow.rank(edge.target) as usize;
                let has_grown = match &mut states[next] {
                    Some(known) => known.join(&state),
                    unseen => unseen.replace(state.clone()).is_none(),
                };
                is_stale[next] |= has_grown;
                if has_grown && next <= rank {
                    first_stale = first_stale.min(next);
                }
            }
        }
    }
}
