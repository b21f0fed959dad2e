//! The control-flow graph: order, dominators and loops.

use crate::ir::{BlockId, Body};
use index_vec::{Idx, IndexSlice, IndexVec, index_vec};
use isel_runtime::{Lists, MachineFunction};
use std::ops::Range;

const UNREACHABLE: u32 = u32::MAX;

#[derive(Clone)]
struct Node<B> {
    /// Its part of `Flow::sources`.
    predecessors: Range<u32>,
    /// The position in `Flow::order`, or `UNREACHABLE`.
    rank: u32,
    dominator: B,
    /// The block dominates those whose `dominance.start` is in this range.
    dominance: Range<u32>,
    /// The header of the innermost loop that holds the block. A header holds itself.
    innermost: B,
    /// For a header: the header of the loop around its own.
    outer: B,
    /// For a header: its loop holds those whose `nest.start` is in this range.
    nest: Range<u32>,
}

fn none<B: Idx>() -> B {
    B::from_usize(u32::MAX as usize)
}

/// The shape of a function's control flow. `B` is the type of its blocks.
pub struct Flow<B: Idx = BlockId> {
    nodes: IndexVec<B, Node<B>>,
    /// The source of each edge, unreachable ones too, grouped by target.
    sources: Vec<B>,
    /// The target of each edge, by source.
    edges: Lists<B>,
    entry: B,
    /// The reachable blocks in reverse postorder.
    pub order: Vec<B>,
    /// Whether some cycle has more than one entry, and so is no loop.
    pub irreducible: bool,
}

impl Flow {
    /// Every block of the body must end in a terminator.
    pub fn new(body: &Body) -> Self {
        let targets =
            |block| body.has_block(block).then(|| body.successors(block)).into_iter().flatten();
        Self::of(body.entry(), body.block_count(), body.blocks(), targets)
    }
}

impl Flow<isel_runtime::BlockId> {
    /// The flow of a machine function's branches.
    pub fn of_machine(function: &MachineFunction) -> Self {
        let successors = |block| function.block(block).successors().iter().map(|edge| edge.target);
        Self::of(Default::default(), function.blocks().len(), function.block_ids(), successors)
    }
}

impl<B: Idx> Flow<B> {
    fn of<I: Iterator<Item = B>>(
        entry: B,
        count: usize,
        blocks: impl Iterator<Item = B>,
        successors: impl Fn(B) -> I,
    ) -> Self {
        let blank = Node {
            predecessors: 0..0,
            rank: UNREACHABLE,
            dominator: none::<B>(),
            dominance: 0..0,
            innermost: none::<B>(),
            outer: none::<B>(),
            nest: 0..0,
        };
        // This goes over the blocks as they lie in memory. A walk along the edges would wait for it at each step.
        let edges = Lists::in_order((0..count).map(B::from_usize).map(successors));
        let mut flow = Self {
            nodes: index_vec![blank; count],
            sources: Vec::new(),
            edges,
            entry,
            order: Vec::new(),
            irreducible: false,
        };
        if count == 1 && flow.edges.items().is_empty() {
            let (entry, only) = (flow.entry, &mut flow.nodes[flow.entry]);
            (only.rank, only.dominator, only.dominance, flow.order) = (0, entry, 0..1, vec![entry]);
            return flow;
        }
        flow.make_room_for_sources();
        for block in blocks {
            for &target in flow.edges.of(block.index()) {
                let own = &mut flow.nodes[target].predecessors;
                flow.sources[own.end as usize] = block;
                own.end += 1;
            }
        }
        flow.find_order();
        flow.find_dominators();
        flow.find_loops();
        flow.number_loops();
        flow
    }

    /// Gives each block an empty part of `sources`, with room after it for the edges that have it as a target.
    fn make_room_for_sources(&mut self) {
        let targets = self.edges.items();
        targets.iter().for_each(|&target| self.nodes[target].predecessors.end += 1);
        let mut start = 0;
        for node in &mut self.nodes {
            start += std::mem::replace(&mut node.predecessors, start..start).end;
        }
        self.sources = vec![self.entry; targets.len()];
    }

    fn node(&self, block: B) -> &Node<B> {
        &self.nodes[block]
    }

    fn node_mut(&mut self, block: B) -> &mut Node<B> {
        &mut self.nodes[block]
    }

    fn find_order(&mut self) {
        let successors_of = |block: B| self.edges.of(block.index()).iter().copied();
        let mut stack = vec![(self.entry, successors_of(self.entry))];
        self.nodes[self.entry].rank = 0;
        self.order.reserve(self.nodes.len());
        while let Some((block, successors)) = stack.last_mut() {
            match successors.find(|&next| self.nodes[next].rank == UNREACHABLE) {
                Some(next) => {
                    self.nodes[next].rank = 0;
                    stack.push((next, successors_of(next)));
                }
                None => {
                    self.order.push(*block);
                    stack.pop();
                }
            }
        }
        self.order.reverse();
        for (rank, &block) in self.order.iter().enumerate() {
            self.nodes[block].rank = rank as u32;
        }
    }

    /// The iteration of Cooper, Harvey and Kennedy.
    fn find_dominators(&mut self) {
        self.node_mut(self.entry).dominator = self.entry;
        self.node_mut(self.entry).dominance = 0..1;
        while self.refine_dominators() {
            self.number_dominators();
        }
    }

    /// One pass over the blocks, which tells whether it changed any.
    fn refine_dominators(&mut self) -> bool {
        let mut changed = false;
        for rank in 1..self.order.len() {
            let block = self.order[rank];
            let known = self.predecessors(block).iter().rev().copied();
            // A back edge changes nothing, and to climb from each is quadratic in a nest of loops.
            let known = known.filter(|&from| {
                self.node(from).dominator != none::<B>() && !self.dominates(block, from)
            });
            let dominator = known.reduce(|a, b| self.common_dominator(a, b)).unwrap_or(none::<B>());
            changed |=
                std::mem::replace(&mut self.node_mut(block).dominator, dominator) != dominator;
        }
        changed
    }

    fn number_dominators(&mut self) {
        let mut sizes: IndexVec<B, u32> = index_vec![1; self.nodes.len()];
        for &block in self.order[1..].iter().rev() {
            sizes[self.node(block).dominator] += sizes[block];
        }
        // Each range grows to its full size as the block's children take their parts of it.
        self.node_mut(self.entry).dominance = 0..1;
        for rank in 1..self.order.len() {
            let block = self.order[rank];
            let parent = self.node_mut(self.node(block).dominator);
            let start = parent.dominance.end;
            parent.dominance.end += sizes[block];
            self.node_mut(block).dominance = start..start + 1;
        }
    }

    /// The last block that dominates both of two reachable ones.
    pub fn common_dominator(&self, mut a: B, mut b: B) -> B {
        while a != b {
            let later = if self.rank(a) > self.rank(b) { &mut a } else { &mut b };
            *later = self.node(*later).dominator;
        }
        a
    }

    /// Inner loops come later in the order, so they are found first.
    fn find_loops(&mut self) {
        let (mut stack, mut shortcuts) = (Vec::new(), IndexVec::new());
        for rank in (0..self.order.len()).rev() {
            let header = self.order[rank];
            let mut irreducible = false;
            for &from in self.predecessors(header) {
                if self.is_reachable(from) && self.rank(from) >= self.rank(header) {
                    if self.dominates(header, from) {
                        stack.push(from);
                    } else {
                        irreducible = true;
                    }
                }
            }
            self.irreducible |= irreducible;
            if !stack.is_empty() {
                self.node_mut(header).innermost = header;
                shortcuts.resize(self.nodes.len(), none::<B>());
            }
            while let Some(block) = stack.pop() {
                let entered = match self.outermost(block, &mut shortcuts) {
                    Some(outermost) if outermost == header => continue,
                    Some(inner) => {
                        self.node_mut(inner).outer = header;
                        shortcuts[inner] = header;
                        inner
                    }
                    None => {
                        self.node_mut(block).innermost = header;
                        block
                    }
                };
                stack.extend(
                    self.predecessors(entered).iter().filter(|&&from| self.is_reachable(from)),
                );
            }
        }
    }

    /// The outermost loop found so far around a block. Each header's shortcut leads to some loop around
    /// it, and gets longer with use.
    fn outermost(&self, block: B, shortcuts: &mut IndexSlice<B, [B]>) -> Option<B> {
        let mut header = self.loops_around(block).next()?;
        while shortcuts[header] != none::<B>() {
            let next = shortcuts[header];
            if shortcuts[next] != none::<B>() {
                shortcuts[header] = shortcuts[next];
            }
            header = next;
        }
        Some(header)
    }

    /// Numbers the tree of loops as `find_dominators` does its own. The entry block is the root.
    fn number_loops(&mut self) {
        let is_header = |&block: &B| self.node(block).innermost == block;
        let around = |block| (block, self.loops_around(block).nth(1).unwrap_or(self.entry));
        let loops: Vec<_> = self.order.iter().copied().filter(is_header).map(around).collect();
        let mut sizes: IndexVec<B, u32> =
            index_vec![1; if loops.is_empty() { 0 } else { self.nodes.len() }];
        for &(header, outer) in loops.iter().rev() {
            sizes[outer] += sizes[header];
        }
        for (header, outer) in loops {
            let start = self.node(outer).nest.end;
            self.node_mut(outer).nest.end += sizes[header];
            self.node_mut(header).nest = start..start + 1;
        }
    }

    /// The last other block that dominates a reachable one. The entry block gives itself.
    pub fn immediate_dominator(&self, block: B) -> B {
        self.node(block).dominator
    }

    /// The reachable blocks, each right before all that it dominates.
    pub fn dominator_order(&self) -> Vec<B> {
        let mut order = self.order.clone();
        self.order.iter().for_each(|&it| order[self.node(it).dominance.start as usize] = it);
        order
    }

    /// The source of each edge into a block, unreachable ones too.
    pub fn predecessors(&self, block: B) -> &[B] {
        let Range { start, end } = self.node(block).predecessors;
        &self.sources[start as usize..end as usize]
    }

    /// The target of each edge that leaves a block.
    pub fn successors(&self, block: B) -> &[B] {
        self.edges.of(block.index())
    }

    /// The position of a reachable block in [`Self::order`].
    pub fn rank(&self, block: B) -> u32 {
        self.node(block).rank
    }

    /// Whether a path leads from the entry to a block.
    pub fn is_reachable(&self, block: B) -> bool {
        self.rank(block) != UNREACHABLE
    }

    /// Whether every path to the reachable block `inner` goes through `outer`.
    pub fn dominates(&self, outer: B, inner: B) -> bool {
        self.node(outer).dominance.contains(&self.node(inner).dominance.start)
    }

    /// The headers of the loops that hold a block, innermost first.
    pub fn loops_around(&self, block: B) -> impl Iterator<Item = B> {
        let known = |header| (header != none::<B>()).then_some(header);
        std::iter::successors(known(self.node(block).innermost), move |&inner| {
            known(self.node(inner).outer)
        })
    }

    /// Whether a block can use what `home` computes at no cost. After a loop, lanes that left it at different
    /// times would each need their own copy.
    pub fn is_at_hand(&self, home: B, block: B) -> bool {
        self.dominates(home, block)
            && self.loops_around(home).next().is_none_or(|it| self.is_in_loop(block, it))
    }

    /// Whether the loop with this header holds a block.
    pub fn is_in_loop(&self, block: B, header: B) -> bool {
        let holds = |inner| self.node(header).nest.contains(&self.node(inner).nest.start);
        self.loops_around(block).next().is_some_and(holds)
    }
}

#[cfg(test)]
mod tests {
    use super::Flow;
    use crate::ir::DataLayout;
    use crate::llvm::read;

    /// The blocks that a path from the entry can reach without going through `avoided`.
    fn reached(edges: &[[u32; 2]], avoided: u32) -> Vec<bool> {
        let (mut seen, mut stack) = (vec![false; edges.len()], vec![0]);
        while let Some(block) = stack.pop() {
            if block != avoided && !std::mem::replace(&mut seen[block as usize], true) {
                stack.extend(edges[block as usize]);
            }
        }
        seen
    }

    #[test]
    fn a_block_dominates_those_that_no_path_reaches_without_it() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let count = random.u32(2..14);
            let edges: Vec<_> =
                (0..count).map(|_| [(); 2].map(|()| random.u32(1..count))).collect();
            let mut text = "define void @f(i1 %c) {\n".to_owned();
            for (block, [yes, no]) in edges.iter().enumerate() {
                text += &format!("b{block}:\n  br i1 %c, label %b{yes}, label %b{no}\n");
            }
            text += "}";
            let module = read(&text, DataLayout::default()).unwrap();
            let body = &module.global(module.definitions()[0]).as_function().unwrap().body;
            let flow = Flow::new(body);
            let number = |block| body.blocks().position(|other| other == block).unwrap();
            for &outer in &flow.order {
                let without = reached(&edges, number(outer) as u32);
                for &inner in &flow.order {
                    assert_eq!(flow.dominates(outer, inner), !without[number(inner)], "{text}");
                }
            }
        }
    }
}
