//! Decides what the registers hold at the start of a block.

use super::{Allocator, Entry, EntryId, Exit, Value};
use crate::Error;
use crate::error::Result;
use crate::registers::Reg;
use isel_runtime::{BlockId, VirtReg};
use smallvec::SmallVec;

/// Has a long list grow in large steps. Spare room costs nothing until it is written, but each move takes new pages.
fn make_room<T>(list: &mut Vec<T>, more: usize) {
    const LONG: usize = 1 << 16;
    if list.len() > LONG && list.capacity() - list.len() < more {
        list.reserve(7 * list.len());
    }
}

impl Allocator<'_> {
    /// What a block that has been scanned leaves of a value in a register.
    pub(super) fn exit_of(&self, block: BlockId, value: VirtReg) -> Option<Exit> {
        const NEAR: usize = 2;
        let state = &self.blocks[block.index()];
        let (exits, last) = (&self.exits[state.exits.clone()], state.last_exit.get() as usize);
        let mut near = last.saturating_sub(NEAR)..exits.len().min(last + NEAR + 1);
        let search = || exits.binary_search_by_key(&value.index(), |it| it.value.index()).ok();
        let position = near.find(|&at| exits[at].value == value).or_else(search)?;
        state.last_exit.set(position as u32);
        Some(exits[position])
    }

    pub(super) fn enter_function(&mut self) -> Result<()> {
        for (physical, value) in self.function.live_ins.clone() {
            if self.survives(value) {
                let graph = self.graph_of(value);
                let usable = |&it: &Reg| {
                    self.is_free(it)
                        && self.file.is_in(it, self.value(value).class)
                        && self.orders.allows(self.file.units(it), graph)
                };
                let register = self.file.find(physical).filter(usable).ok_or_else(|| {
                    Error::new(format!(
                        "the input %{} arrives in a register that it cannot have",
                        value.index()
                    ))
                })?;
                self.define(value, register, Some(0), 0);
            }
        }
        Ok(())
    }

    pub(super) fn enter_block(&mut self) {
        make_room(&mut self.entries, self.owners.len());
        let (block, first) = (self.block, self.entries.len());
        let mut arrivals = SmallVec::<[VirtReg; 32]>::new();
        let mut guides = SmallVec::<[Option<BlockId>; 2]>::new();
        for graph in &self.flow.graphs {
            let sources = graph.predecessors.of(block.index()).iter().copied();
            let sources = sources.filter(|&it| self.flow.rank(it) < self.flow.rank(block));
            // Moves on an edge from a block with several would need a block of their own.
            let is_critical = |it: BlockId| graph.successors.of(it.index()).len() > 1;
            let guide = sources.clone().max_by_key(|&it| (is_critical(it), self.flow.rank(it)));
            guides.push(guide);
            let Some(guide) = guide else { continue };
            // A value that some path has evicted stays out, so that no edge reloads it for nothing.
            for position in self.blocks[guide.index()].exits.clone() {
                let Exit { value, register, .. } = self.exits[position];
                if self.graph_of(value) == graph.number
                    && self.survives(value)
                    && sources.clone().all(|it| it == guide || self.exit_of(it, value).is_some())
                {
                    self.occupy(value, register);
                    arrivals.push(value);
                }
            }
        }
        self.shelter_from_calls(&arrivals);
        self.place_phis(&guides);
        for value in arrivals {
            let Some(register) = self.value(value).home else { continue };
            self.value_mut(value).entry = Some(EntryId::new(self.entries.len() - first));
            self.entries.push(Entry { value, register, is_needed: false });
        }
        self.blocks[block.index()].entries = first..self.entries.len();
    }

    /// Before a loop with a call, values move to preserved registers, or else each turn would move them.
    fn shelter_from_calls(&mut self, arrivals: &[VirtReg]) {
        let heads = self.live.loops[self.block.index()].filter(|it| it.start == self.position);
        if !heads.is_some_and(|it| self.live.has_call(it.start, it.end)) {
            return;
        }
        for &value in arrivals {
            let is_volatile = |register| self.orders.is_volatile(self.file.units(register));
            if self.value(value).home.is_some_and(is_volatile) {
                let mut order = self.orders.of(self.value(value).class, true);
                let safe = order.find(|&it| self.is_free(it)).filter(|&it| !is_volatile(it));
                self.release(value);
                safe.inspect(|&register| self.occupy(value, register));
            }
        }
    }

    /// Gives each `PHI` a register, or a stack slot if all are better used. `guides` has each graph's
    /// predecessor whose registers the block has taken over.
    fn place_phis(&mut self, guides: &[Option<BlockId>]) {
        let (block, live) = (self.block, self.live);
        let mut unplaced = SmallVec::<[VirtReg; 8]>::new();
        for (graph, guide) in guides.iter().enumerate() {
            let Some(guide) = *guide else { continue };
            let inputs = live.phi_inputs.of(guide.index());
            let inputs = &inputs[inputs.partition_point(|it| it.block < block)..];
            for phi in inputs.iter().take_while(|it| it.block == block) {
                if usize::from(self.graph_of(phi.result)) == graph && self.survives(phi.result) {
                    // Those that can stay where their inputs are go first, so that no other takes the place.
                    let near = self.exit_of(guide, phi.input).map(|it| it.register);
                    match self
                        .pick(phi.result, near, |it| self.is_free(it))
                        .filter(|&it| Some(it) == near)
                    {
                        Some(register) => self.define_phi(phi.result, register),
                        None => unplaced.push(phi.result),
                    }
                }
            }
        }
        for phi in unplaced {
            match self.pick(phi, None, |it| self.is_free(it)).or_else(|| self.evict_for_phi(phi)) {
                Some(register) => self.define_phi(phi, register),
                None => self.keep_in_memory(phi),
            }
        }
    }

    fn define_phi(&mut self, value: VirtReg, register: Reg) {
        let block = self.block;
        self.define(value, register, Some(0), 0);
        if let Some(own) = self.live.loops[block.index()].filter(|it| it.start == self.position) {
            self.promise(register, own.end);
        }
        self.entries.push(Entry { value, register, is_needed: true });
    }

    fn evict_for_phi(&mut self, phi: VirtReg) -> Option<Reg> {
        let is_phi = |value: VirtReg| self.live.values[value.index()].start == self.position;
        let register = self.cheapest_to_clear(phi, |_| true, |owner| !is_phi(owner))?;
        for &unit in self.file.units(register) {
            self.owners[unit as usize].inspect(|&owner| self.release(owner));
        }
        Some(register)
    }

    /// Notes what the registers hold at the end of the block, and empties them.
    pub(super) fn leave_block(&mut self) {
        make_room(&mut self.exits, self.owners.len());
        let (block, first) = (self.block, self.exits.len());
        for phi in self.live.phi_inputs.of(block.index()) {
            _ = self.locate(phi.input);
        }
        while let Some(value) = self.occupants.pop() {
            let &Value { entry, home: Some(register), .. } = self.value(value) else { continue };
            self.exits.push(Exit { value, register, entry });
            self.release(value);
        }
        self.exits[first..].sort_unstable_by_key(|it| it.value.index());
        self.blocks[block.index()].exits = first..self.exits.len();
    }
}
