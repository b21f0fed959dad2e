//! Joins the scanned blocks: moves on the edges, and stores for the values that are reloaded.

use super::moves::{Location, Move};
use super::{Allocator, Birth, Entry, Exit};
use crate::Error;
use crate::error::Result;
use crate::flow::{Graph, retarget};
use isel_runtime::{BlockId, Edge, LaneEdge, MachineInst, Operand, Probability, VirtReg};
use rustc_hash::FxHashMap;

impl Allocator<'_> {
    pub(super) fn join_blocks(&mut self) -> Result<()> {
        self.find_needed_entries();
        let late = self.store_spilled();
        let (mut middles, mut moves, mut code) = (FxHashMap::default(), Vec::new(), Vec::new());
        for &source in &self.flow.order {
            let split_before = middles.len();
            let place = self.function.visit(source).instructions.last().map_or(0, |it| it.place);
            self.function.set_place(place);
            for graph in &self.flow.graphs {
                for &target in graph.successors.of(source.index()) {
                    let stores = late.get(&source).into_iter().flatten();
                    moves.clear();
                    moves.extend(
                        stores.filter(|it| self.backend.graph_of(it.class) == graph.number),
                    );
                    self.edge_code(graph.number, source, target, &mut moves, &mut code);
                    if !code.is_empty() {
                        self.insert_on_edge(graph, source, target, &mut code, &mut middles)?;
                    }
                }
            }
            if middles.len() > split_before {
                let first =
                    self.backend.first_terminator(&self.function.block(source).instructions);
                retarget(self.function, source, first, |it| {
                    *middles.get(&(source, it)).unwrap_or(&it)
                });
            }
        }
        for position in 0..self.function.lane_edges.len() {
            let edge = self.function.lane_edges[position];
            if let Some(&middle) = middles.get(&(edge.source, edge.target)) {
                self.function.lane_edges[position].target = middle;
                self.function.lane_edges.push(LaneEdge { source: middle, ..edge });
            }
        }
        Ok(())
    }

    /// A value that a block reads must come along each edge, and so must be in a register or be stored.
    /// One sweep from the last block to the first meets nearly all, in the order in which they lie in memory.
    fn find_needed_entries(&mut self) {
        let mut pending = Vec::new();
        for &block in self.flow.order.iter().rev() {
            for swept in self.blocks[block.index()].entries.clone().rev() {
                pending.extend(self.entries[swept].is_needed.then_some((swept, block)));
                while let Some((entry, block)) = pending.pop() {
                    self.need_in_predecessors(self.entries[entry].value, block, |entry, source| {
                        pending.extend((entry > swept).then_some((entry, source)))
                    });
                }
            }
        }
    }

    /// Has each predecessor keep a value for a block. Reports the entries that this makes needed.
    fn need_in_predecessors(
        &mut self,
        value: VirtReg,
        block: BlockId,
        mut report: impl FnMut(usize, BlockId),
    ) {
        if self.live.values[value.index()].start == self.live.blocks[block.index()].start {
            return;
        }
        for &source in self.flow.predecessors(self.graph_of(value), block) {
            match self.exit_of(source, value) {
                None => _ = self.outside(value),
                Some(Exit { entry: Some(earlier), .. }) => {
                    let earlier = earlier.index(&self.blocks[source.index()]);
                    if !std::mem::replace(&mut self.entries[earlier].is_needed, true) {
                        report(earlier, source);
                    }
                }
                Some(_) => {}
            }
        }
    }

    /// Stores each value that has a slot right after it is made. Gives the stores that must wait for an edge.
    fn store_spilled(&mut self) -> FxHashMap<BlockId, Vec<Move>> {
        let (mut births, mut late) =
            (std::mem::take(&mut self.births), FxHashMap::<_, Vec<_>>::default());
        births.retain(|birth| self.value(birth.value).slot.is_some());
        for own in births.chunk_by(|a, b| a.block == b.block) {
            let old = self.function.take_instructions(own[0].block);
            let (mut code, mut copied) = (Vec::with_capacity(old.len() + own.len()), 0);
            for &Birth { value, register, block, position, place } in own {
                let store = Move {
                    to: self.outside(value),
                    from: Location::Register(register),
                    class: self.value(value).class,
                };
                let Some(position) = position.map(|it| it as usize) else {
                    late.entry(block).or_default().push(store);
                    continue;
                };
                code.extend(&old[std::mem::replace(&mut copied, position)..position]);
                self.function.set_place(place);
                self.transfer(store, &mut code);
            }
            code.extend(&old[copied..]);
            self.function.block_mut(own[0].block).instructions = code;
        }
        late
    }

    fn edge_code(
        &mut self,
        graph: u8,
        source: BlockId,
        target: BlockId,
        moves: &mut Vec<Move>,
        code: &mut Vec<MachineInst>,
    ) {
        let (live, entries) = (self.live, self.blocks[target.index()].entries.clone());
        let start = live.blocks[target.index()].start;
        let from = |this: &mut Self, value| match this.exit_of(source, value) {
            Some(exit) => Location::Register(exit.register),
            None => this.outside(value),
        };
        for position in entries.clone() {
            let Entry { value, register, is_needed } = self.entries[position];
            if is_needed
                && self.graph_of(value) == graph
                && live.values[value.index()].start != start
            {
                moves.push(Move {
                    to: Location::Register(register),
                    from: from(self, value),
                    class: self.value(value).class,
                });
            }
        }
        let inputs = live.phi_inputs.of(source.index());
        for phi in inputs[inputs.partition_point(|it| it.block < target)..]
            .iter()
            .take_while(|it| it.block == target)
        {
            if self.graph_of(phi.result) == graph {
                let own = self.entries[entries.clone()].iter().find(|it| it.value == phi.result);
                let slot = self.value(phi.result).slot.map(Location::Slot);
                let Some(to) = own.map(|it| Location::Register(it.register)).or(slot) else {
                    continue;
                };
                moves.push(Move {
                    to,
                    from: from(self, phi.input),
                    class: self.value(phi.result).class,
                });
            }
        }
        // The moves that change nothing are among them, and so keep their registers from being scratch.
        self.sequence(moves, code);
    }

    fn insert_on_edge(
        &mut self,
        graph: &Graph,
        source: BlockId,
        target: BlockId,
        code: &mut Vec<MachineInst>,
        middles: &mut FxHashMap<(BlockId, BlockId), BlockId>,
    ) -> Result<()> {
        let ends_quietly =
            self.blocks[source.index()].terminators_use & 1 << graph.number.min(31) == 0;
        let (block, is_at_start) = if graph.successors.of(source.index()).len() == 1 && ends_quietly
        {
            (source, false)
        } else if graph.predecessors.of(target.index()).len() == 1 {
            (target, true)
        } else if let Some(&middle) = middles.get(&(source, target)) {
            (middle, true)
        } else if graph.number == 0
            || self.flow.graphs[0].successors.of(source.index()).contains(&target)
        {
            let middle = self.function.new_block();
            let jump =
                self.function.new_instruction(self.backend.machine.jump, &[Operand::Block(target)]);
            self.function.block_mut(middle).instructions.push(jump);
            self.function
                .set_successors(middle, &[Edge { target, probability: Probability::ALWAYS }]);
            middles.insert((source, target), middle);
            (middle, true)
        } else {
            return Err(Error::new(format!(
                "the edge of flow graph {} from bb.{} to bb.{} is critical, and has no room for moves",
                graph.number, source.0, target.0
            )));
        };
        let instructions = &mut self.function.block_mut(block).instructions;
        let position = if is_at_start { 0 } else { self.backend.first_terminator(instructions) };
        instructions.splice(position..position, code.drain(..));
        Ok(())
    }
}
