//! The flow graphs of a function, and an order of its blocks in which only the edges of loops go back.

use isel_runtime::{BlockId, Edge, Lists, MachineFunction};
use smallvec::SmallVec;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

const UNREACHABLE: u32 = u32::MAX;

/// The edges of one flow graph that leave reachable blocks.
pub(crate) struct Graph {
    pub number: u8,
    pub predecessors: Lists<BlockId>,
    pub successors: Lists<BlockId>,
}

pub(crate) struct Flow {
    /// The reachable blocks. A block comes after those that dominate it.
    pub order: Vec<BlockId>,
    ranks: Vec<u32>,
    /// That of the branches first.
    pub graphs: Vec<Graph>,
}

impl Flow {
    pub fn new(function: &MachineFunction) -> Self {
        let count = function.blocks().len();
        let branches = function.block_ids().flat_map(|source| {
            function.block(source).successors().iter().map(move |edge| (0, source, edge.target))
        });
        let lanes = function.lane_edges.iter().map(|edge| (edge.graph, edge.source, edge.target));
        let mut edges: Vec<_> = branches.chain(lanes).collect();
        let all: Vec<_> = edges.iter().map(|&(_, source, target)| (source.0, target)).collect();
        let order = sorted(count, &Lists::new(count, &all));
        let mut ranks = vec![UNREACHABLE; count];
        (0..).zip(&order).for_each(|(rank, block)| ranks[block.index()] = rank);
        edges.retain(|edge| ranks[edge.1.index()] != UNREACHABLE);
        let last = edges.iter().map(|edge| edge.0).max().unwrap_or(0);
        let graph = |number| {
            let own = edges.iter().filter(|edge| edge.0 == number);
            let forward: Vec<_> = own.clone().map(|edge| (edge.1.0, edge.2)).collect();
            let backward: Vec<_> = own.map(|edge| (edge.2.0, edge.1)).collect();
            Graph {
                number,
                predecessors: Lists::new(count, &backward),
                successors: Lists::new(count, &forward),
            }
        };
        Self { graphs: (0..=last).map(graph).collect(), order, ranks }
    }

    /// A block's position in the order.
    #[inline]
    pub fn rank(&self, block: BlockId) -> u32 {
        self.ranks[block.index()]
    }

    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.rank(block) != UNREACHABLE
    }

    /// A block's predecessors in one graph. A function need not have edges in all that its machine has.
    #[inline]
    pub fn predecessors(&self, graph: u8, block: BlockId) -> &[BlockId] {
        self.graphs.get(usize::from(graph)).map_or(&[], |it| it.predecessors.of(block.index()))
    }
}

/// The topological order that is nearest to the blocks' numbers, which mostly keep a loop together.
fn sorted(count: usize, successors: &Lists<BlockId>) -> Vec<BlockId> {
    let (mut is_seen, mut is_open) = (vec![false; count], vec![false; count]);
    let (mut waits_for, mut forward) = (vec![0u32; count], Vec::new());
    let mut stack = vec![(0, successors.of(0).iter())];
    (is_seen[0], is_open[0]) = (true, true);
    while let Some((block, rest)) = stack.last_mut() {
        match rest.next() {
            Some(next) if is_open[next.index()] => {}
            Some(&next) => {
                waits_for[next.index()] += 1;
                forward.push((*block as u32, next));
                if !std::mem::replace(&mut is_seen[next.index()], true) {
                    is_open[next.index()] = true;
                    stack.push((next.index(), successors.of(next.index()).iter()));
                }
            }
            None => {
                is_open[*block] = false;
                stack.pop();
            }
        }
    }
    let (forward, mut order) = (Lists::new(count, &forward), Vec::with_capacity(count));
    let mut ready = BinaryHeap::from([Reverse(BlockId(0))]);
    while let Some(Reverse(block)) = ready.pop() {
        order.push(block);
        for &next in forward.of(block.index()) {
            waits_for[next.index()] -= 1;
            if waits_for[next.index()] == 0 {
                ready.push(Reverse(next));
            }
        }
    }
    order
}

/// Has a block's jumps, its table and its edges lead to other blocks. Its terminators start at `first`.
/// The lists of predecessors are left to [`MachineFunction::find_predecessors`].
pub(crate) fn retarget(
    function: &mut MachineFunction,
    block: BlockId,
    first: usize,
    new: impl Fn(BlockId) -> BlockId,
) {
    if function.block(block).successors().iter().all(|edge| new(edge.target) == edge.target) {
        return;
    }
    for position in first..function.block(block).instructions.len() {
        let terminator = function.block(block).instructions[position];
        for operand in terminator.operands_mut(function) {
            if let isel_runtime::Operand::Block(target) = operand {
                *target = new(*target);
            }
        }
    }
    let entries = function.block_mut(block).jump_table.iter_mut().flat_map(|it| &mut it.targets);
    entries.for_each(|target| *target = new(*target));
    let moved = |edge: &Edge| Edge { target: new(edge.target), ..*edge };
    let mut edges: SmallVec<[_; 4]> =
        function.block(block).successors().iter().map(moved).collect();
    edges.sort_by_key(|edge| edge.target);
    edges.dedup_by(|later, kept| {
        let is_same = later.target == kept.target;
        kept.probability.0 += if is_same { later.probability.0 } else { 0 };
        is_same
    });
    function.set_successors(block, &edges);
}
