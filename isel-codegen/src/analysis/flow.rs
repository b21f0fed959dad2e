//! The control-flow graph: order, dominators and loops. Blocks are numbered as in the text.

use crate::ir::Body;
use smallvec::SmallVec;

const NONE: u32 = u32::MAX;

#[derive(Clone, Default)]
struct Node {
    /// One entry for each edge, from unreachable blocks too.
    predecessors: SmallVec<[u32; 4]>,
    /// The position in `Flow::order`, or `NONE` if unreachable.
    rank: u32,
    dominator: u32,
    /// The block dominates those whose `dominance.start` is in this range.
    dominance: std::ops::Range<u32>,
    /// The header of the innermost loop that holds the block. A header holds itself.
    innermost: u32,
    /// For a header: the header of the loop around its own.
    outer: u32,
    /// For a header: its loop holds those whose `nest.start` is in this range.
    nest: std::ops::Range<u32>,
}

pub(crate) struct Flow {
    nodes: Vec<Node>,
    /// The reachable blocks in reverse postorder.
    pub order: Vec<u32>,
    /// Whether some cycle has more than one entry, and so is no loop.
    pub irreducible: bool,
}

impl Flow {
    pub fn new(body: &Body<'_>) -> Self {
        let blank =
            Node { rank: NONE, dominator: NONE, innermost: NONE, outer: NONE, ..Node::default() };
        let nodes = vec![blank; body.blocks.len()];
        let mut flow = Self { nodes, order: Vec::new(), irreducible: false };
        for block in 0..body.blocks.len() as u32 {
            for successor in body.successors(block) {
                flow.node_mut(successor).predecessors.push(block);
            }
        }
        flow.find_order(body);
        flow.find_dominators();
        flow.find_loops();
        flow.number_loops();
        flow
    }

    fn node(&self, block: u32) -> &Node {
        &self.nodes[block as usize]
    }

    fn node_mut(&mut self, block: u32) -> &mut Node {
        &mut self.nodes[block as usize]
    }

    fn find_order(&mut self, body: &Body<'_>) {
        let mut stack = vec![(0, body.successors(0))];
        self.node_mut(0).rank = 0;
        while let Some((block, successors)) = stack.last_mut() {
            match successors.find(|&next| !self.is_reachable(next)) {
                Some(next) => {
                    self.node_mut(next).rank = 0;
                    stack.push((next, body.successors(next)));
                }
                None => {
                    self.order.push(*block);
                    stack.pop();
                }
            }
        }
        self.order.reverse();
        for (rank, &block) in self.order.iter().enumerate() {
            self.nodes[block as usize].rank = rank as u32;
        }
    }

    /// The iteration of Cooper, Harvey and Kennedy.
    fn find_dominators(&mut self) {
        self.node_mut(0).dominator = 0;
        self.node_mut(0).dominance = 0..1;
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
            let known = known
                .filter(|&from| self.node(from).dominator != NONE && !self.dominates(block, from));
            let dominator = known.reduce(|a, b| self.common_dominator(a, b)).unwrap_or(NONE);
            changed |=
                std::mem::replace(&mut self.node_mut(block).dominator, dominator) != dominator;
        }
        changed
    }

    fn number_dominators(&mut self) {
        let mut sizes = vec![1; self.nodes.len()];
        for &block in self.order[1..].iter().rev() {
            sizes[self.node(block).dominator as usize] += sizes[block as usize];
        }
        // Each range grows to its full size as the block's children take their parts of it.
        self.node_mut(0).dominance = 0..1;
        for rank in 1..self.order.len() {
            let block = self.order[rank];
            let parent = self.node_mut(self.node(block).dominator);
            let start = parent.dominance.end;
            parent.dominance.end += sizes[block as usize];
            self.node_mut(block).dominance = start..start + 1;
        }
    }

    fn common_dominator(&self, mut a: u32, mut b: u32) -> u32 {
        while a != b {
            let later = if self.rank(a) > self.rank(b) { &mut a } else { &mut b };
            *later = self.node(*later).dominator;
        }
        a
    }

    /// Inner loops come later in the order, so they are found first.
    fn find_loops(&mut self) {
        let (mut stack, mut shortcuts) = (Vec::new(), Vec::new());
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
                shortcuts.resize(self.nodes.len(), NONE);
            }
            while let Some(block) = stack.pop() {
                let entered = match self.outermost(block, &mut shortcuts) {
                    Some(outermost) if outermost == header => continue,
                    Some(inner) => {
                        self.node_mut(inner).outer = header;
                        shortcuts[inner as usize] = header;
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
    fn outermost(&self, block: u32, shortcuts: &mut [u32]) -> Option<u32> {
        let mut header = self.loops_around(block).next()?;
        while shortcuts[header as usize] != NONE {
            let next = shortcuts[header as usize];
            if shortcuts[next as usize] != NONE {
                shortcuts[header as usize] = shortcuts[next as usize];
            }
            header = next;
        }
        Some(header)
    }

    /// Numbers the tree of loops as `find_dominators` does its own. The entry block is the root.
    fn number_loops(&mut self) {
        let is_header = |&block: &u32| self.node(block).innermost == block;
        let around = |block| (block, self.loops_around(block).nth(1).unwrap_or(0));
        let loops: Vec<_> = self.order.iter().copied().filter(is_header).map(around).collect();
        let mut sizes = vec![1; if loops.is_empty() { 0 } else { self.nodes.len() }];
        for &(header, outer) in loops.iter().rev() {
            sizes[outer as usize] += sizes[header as usize];
        }
        for (header, outer) in loops {
            let start = self.node(outer).nest.end;
            self.node_mut(outer).nest.end += sizes[header as usize];
            self.node_mut(header).nest = start..start + 1;
        }
    }

    pub fn predecessors(&self, block: u32) -> &[u32] {
        &self.node(block).predecessors
    }

    pub fn rank(&self, block: u32) -> u32 {
        self.node(block).rank
    }

    pub fn is_reachable(&self, block: u32) -> bool {
        self.rank(block) != NONE
    }

    /// Whether every path to the reachable block `inner` goes through `outer`.
    pub fn dominates(&self, outer: u32, inner: u32) -> bool {
        self.node(outer).dominance.contains(&self.node(inner).dominance.start)
    }

    /// The headers of the loops that hold a block, innermost first.
    pub fn loops_around(&self, block: u32) -> impl Iterator<Item = u32> {
        let known = |header| (header != NONE).then_some(header);
        std::iter::successors(known(self.node(block).innermost), move |&inner| {
            known(self.node(inner).outer)
        })
    }

    pub fn is_in_loop(&self, block: u32, header: u32) -> bool {
        let holds = |inner| self.node(header).nest.contains(&self.node(inner).nest.start);
        self.loops_around(block).next().is_some_and(holds)
    }
}

#[cfg(test)]
mod tests {
    use super::Flow;
    use crate::ir::{DataLayout, read};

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
            let flow = Flow::new(&module.globals[0].as_function().unwrap().body);
            for &outer in &flow.order {
                let without = reached(&edges, outer);
                for &inner in &flow.order {
                    assert_eq!(flow.dominates(outer, inner), !without[inner as usize], "{text}");
                }
            }
        }
    }
}
