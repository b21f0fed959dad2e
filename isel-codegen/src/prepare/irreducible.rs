//! Gives each cycle one entry, so that it is a loop. The function must have no `switch`.
//!
//! Cycles are found from the inside out on a depth-first search, as in Havlak's algorithm. All edges into
//! one with several entries then go to a new header, which branches on where they were going. No code
//! is copied, and every definition still dominates its uses.

use super::edge::Edge;
use crate::ir::{BlockId, Body, Builder, Module, Op, Operand, TypeId, ValueId};
use index_vec::{IndexVec, index_vec};
use isel_runtime::CondCode;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::ops::Range;

#[derive(Clone)]
struct Node {
    /// The edges from reachable blocks.
    incoming: Vec<Edge>,
    /// The preorder numbers of the block and its descendants.
    subtree: Range<u32>,
    /// A header of some loop around the block, or the block itself.
    leader: BlockId,
}

struct Cycles<'a> {
    builder: Builder<'a>,
    nodes: IndexVec<BlockId, Node>,
}

/// Makes a function's control flow reducible.
pub fn make_reducible(module: &mut Module, body: &mut Body) {
    // It about doubles the blocks, which are structurized next.
    body.reserve(2 * super::structurize::ADDED_EACH * body.block_count());
    let blank = |leader| Node { incoming: Vec::new(), subtree: 0..0, leader };
    let nodes = (0..body.block_count()).map(BlockId::new).map(blank).collect();
    let entry = body.entry();
    let mut cycles = Cycles { builder: Builder::at_end(module, body, entry), nodes };
    for header in cycles.search().into_iter().rev() {
        cycles.close(header);
    }
}

impl Cycles<'_> {
    /// Fills the nodes, and gives the reachable blocks in preorder.
    fn search(&mut self) -> Vec<BlockId> {
        let body = &*self.builder.body;
        let mut is_seen: IndexVec<BlockId, bool> = index_vec![false; body.block_count()];
        let mut preorder = vec![body.entry()];
        let mut stack = vec![(body.entry(), Edge::all_from(body, body.entry()))];
        while let Some((block, edges)) = stack.last_mut() {
            let Some((edge, target)) = edges.next() else {
                self.nodes[*block].subtree.end = preorder.len() as u32;
                stack.pop();
                continue;
            };
            self.nodes[target].incoming.push(edge);
            if !std::mem::replace(&mut is_seen[target], true) {
                self.nodes[target].subtree.start = preorder.len() as u32;
                preorder.push(target);
                stack.push((target, Edge::all_from(body, target)));
            }
        }
        preorder
    }

    /// The header of the outermost loop found so far around a block, or else the block.
    fn leader(&mut self, mut block: BlockId) -> BlockId {
        while self.nodes[block].leader != block {
            let next = self.nodes[block].leader;
            self.nodes[block].leader = self.nodes[next].leader;
            block = next;
        }
        block
    }

    /// Collects the cycles through a block and its descendants into one loop.
    fn close(&mut self, header: BlockId) {
        let subtree = self.nodes[header].subtree.clone();
        // The members that are entered from outside, but for the header.
        let mut entries = BTreeMap::<BlockId, Vec<Edge>>::new();
        let mut members = vec![header];
        while let Some(member) = members.pop() {
            for position in 0..self.nodes[member].incoming.len() {
                let edge = self.nodes[member].incoming[position];
                if subtree.contains(&self.nodes[edge.source].subtree.start) {
                    let leader = self.leader(edge.source);
                    if leader != header {
                        self.nodes[leader].leader = header;
                        members.push(leader);
                    }
                } else if member != header {
                    entries.entry(member).or_default().push(edge);
                }
            }
        }
        if !entries.is_empty() {
            let own = (header, std::mem::take(&mut self.nodes[header].incoming));
            self.add_header(&std::iter::once(own).chain(entries).collect::<Vec<_>>());
        }
    }

    /// Records the newest block, which takes the place of another in the search.
    fn add_node(&mut self, like: BlockId, incoming: Vec<Edge>, leader: BlockId) {
        self.nodes.push(Node { incoming, subtree: self.nodes[like].subtree.clone(), leader });
    }

    /// Leads the given edges to their entries through one block. The first entry is the old header.
    fn add_header(&mut self, entries: &[(BlockId, Vec<Edge>)]) {
        let old = entries[0].0;
        let header = Edge::of_new_block(self.builder.body, old).source;
        self.builder.body.insert_block_after(old, header);
        self.add_node(old, Vec::new(), header);
        self.nodes[old].leader = header;

        // Each edge with the number of its entry, and the source that the entry's `phi`s know it by.
        let mut arrivals = Vec::new();
        for (number, (_, edges)) in entries.iter().enumerate() {
            for &(mut edge) in edges {
                let known_as = edge.source;
                if edge.has_twin_to(self.builder.body, header) {
                    let onward = edge.extend(self.builder.body);
                    let is_inside = self.leader(known_as) == header;
                    let leader = if is_inside { header } else { onward.source };
                    self.add_node(known_as, vec![edge], leader);
                    edge = onward;
                }
                edge.point_to(self.builder.body, header);
                self.nodes[header].incoming.push(edge);
                arrivals.push((edge.source, number, known_as));
            }
        }

        let jump = self.builder.body.terminator(header).id;
        self.builder.location = self.builder.body[jump].location;
        self.builder.body.remove(jump);
        self.builder.switch_to(header);
        let ty = if entries.len() == 2 { TypeId::I1 } else { TypeId::I32 };
        let wanted = self.builder.phi(ty);
        for &(source, number, _) in &arrivals {
            self.builder.add_incoming(wanted, Operand::from_bits(ty, number as u64), source);
        }
        let mut moved = Vec::new();
        for (number, &(entry, _)) in entries.iter().enumerate() {
            for phi in self.builder.body.phis(entry).map(|it| it.id).collect::<Vec<_>>() {
                moved.push((number, phi, self.move_inputs(phi, number, &arrivals)));
            }
        }
        let sources = self.dispatch(wanted, entries);
        for (number, phi, value) in moved {
            self.builder.body.add_incoming(phi, value, sources[number]);
        }
    }

    /// Moves what a `phi` takes over the edges that now lead to the header into a new `phi` there.
    fn move_inputs(
        &mut self,
        phi: ValueId,
        entry: usize,
        arrivals: &[(BlockId, usize, BlockId)],
    ) -> Operand {
        let ty = self.builder.body[phi].ty;
        let old: Vec<_> = self.builder.body.incoming(&self.builder.body[phi]).collect();
        let mut inputs: FxHashMap<_, _> =
            old.iter().map(|&(it, from)| (from, (it, true))).collect();
        let mut operands = Vec::new();
        for &(source, number, known_as) in arrivals {
            let input = inputs.get_mut(&known_as).filter(|_| number == entry);
            let value = input.map_or(Operand::poison(ty), |(value, stays)| {
                *stays = false;
                *value
            });
            operands.extend([value, source.into()]);
        }
        let kept = old.into_iter().filter(|it| inputs[&it.1].1);
        let kept: Vec<_> = kept.flat_map(|(value, from)| [value, from.into()]).collect();
        self.builder.body.set_operands(phi, &kept);
        self.builder.insert(Op::Phi, ty, &operands)
    }

    /// Ends the header with branches to the entries, and gives the block that leads to each.
    fn dispatch(&mut self, wanted: Operand, entries: &[(BlockId, Vec<Edge>)]) -> Vec<BlockId> {
        let header = self.builder.current_block();
        let mut sources = vec![header; entries.len()];
        for (number, &(entry, _)) in entries.iter().enumerate().skip(1).rev() {
            let block = self.builder.current_block();
            let test = match wanted.ty {
                TypeId::I1 => wanted,
                ty => self.builder.compare(
                    CondCode::EQ,
                    wanted,
                    Operand::from_bits(ty, number as u64),
                ),
            };
            (sources[0], sources[number]) = (block, block);
            let mut next = entries[0].0;
            if number > 1 {
                next = self.builder.body.new_block();
                self.builder.body.insert_block_after(block, next);
                self.add_node(header, Vec::new(), header);
            }
            self.builder.branch(test, entry, next);
            self.builder.switch_to(next);
        }
        sources
    }
}
