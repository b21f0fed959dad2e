//! Rewrites each block, given what may hold on any path that leads to it.

use isel_runtime::{BlockId, MachineFunction, MachineInst};

/// What a pass knows at a point of the code.
pub(super) trait State: Clone {
    /// Makes it hold for another path too, and tells whether that changed it. It can change only so often.
    fn join(&mut self, other: &Self) -> bool;
}

/// The reachable blocks in reverse postorder, in which only the edges of loops go back.
pub(super) struct Order {
    blocks: Vec<BlockId>,
    ranks: Vec<u32>,
}

impl Order {
    pub fn new(function: &MachineFunction) -> Self {
        const SEEN: u32 = u32::MAX - 1;
        let (mut blocks, mut ranks) = (Vec::new(), vec![u32::MAX; function.blocks().len()]);
        let mut stack = Vec::new();
        for &entry in function.layout.iter().take(1) {
            ranks[entry.index()] = SEEN;
            stack.push((entry, function.block(entry).successors().iter()));
        }
        while let Some((block, edges)) = stack.last_mut() {
            match edges.find(|it| ranks[it.target.index()] == u32::MAX) {
                Some(edge) => {
                    ranks[edge.target.index()] = SEEN;
                    stack.push((edge.target, function.block(edge.target).successors().iter()));
                }
                None => {
                    blocks.push(*block);
                    stack.pop();
                }
            }
        }
        blocks.reverse();
        (0..).zip(&blocks).for_each(|(rank, block)| ranks[block.index()] = rank);
        Self { blocks, ranks }
    }

    pub fn goes_back(&self, source: BlockId, target: BlockId) -> bool {
        self.ranks[target.index()] <= self.ranks[source.index()]
    }

    /// For each block, whether an edge goes back to it.
    pub fn loop_headers(&self, function: &MachineFunction) -> Vec<bool> {
        let mut is_header = vec![false; self.ranks.len()];
        for &block in &self.blocks {
            for edge in function.block(block).successors() {
                is_header[edge.target.index()] |= self.goes_back(block, edge.target);
            }
        }
        is_header
    }

    /// `edit` gets a block's code as it was before the pass, and the state at its start. It writes the new code,
    /// and leaves the state at its end. It runs again on a block whose state has grown.
    pub fn rewrite<S: State>(
        &self,
        function: &mut MachineFunction,
        at_entry: S,
        mut edit: impl FnMut(
            &mut MachineFunction,
            BlockId,
            &[MachineInst],
            &mut S,
            &mut Vec<MachineInst>,
        ),
    ) {
        let count = self.blocks.len();
        let (mut states, mut is_stale) = (vec![None::<S>; count], vec![false; count]);
        let take = |&block: &BlockId| std::mem::take(&mut function.block_mut(block).instructions);
        let old: Vec<_> = self.blocks.iter().map(take).collect();
        let mut first_stale = states.first_mut().map_or(count, |it| {
            (*it, is_stale[0]) = (Some(at_entry), true);
            0
        });
        while first_stale < count {
            for rank in std::mem::replace(&mut first_stale, count)..count {
                let is_due = std::mem::take(&mut is_stale[rank]);
                let Some(mut state) = states[rank].as_ref().filter(|_| is_due).cloned() else {
                    continue;
                };
                let block = self.blocks[rank];
                let mut new = std::mem::take(&mut function.block_mut(block).instructions);
                new.clear();
                new.reserve(old[rank].len() + 4);
                edit(function, block, &old[rank], &mut state, &mut new);
                function.block_mut(block).instructions = new;
                for edge in function.block(block).successors() {
                    let next = self.ranks[edge.target.index()] as usize;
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
}
