//! Gives each value its registers. The function is in SSA form and constrained, and comes out with
//! physical registers and no `PHI`s.
//!
//! One scan goes over the blocks, each after its dominators, and knows which value each register unit
//! holds. A value has no one register: it is moved where a constraint or a tuple needs the room, and the
//! value with the furthest next use is evicted where there is none. Then the edges get the moves that join
//! one block's end to the next one's start. A value is stored once, where it is made, and only if it is ever
//! reloaded.
//!
//! Only the values in registers are kept for each block, so the time does not grow with the others.

mod check;
mod choose;
mod edges;
mod entry;
mod hints;
mod liveness;
mod moves;
mod orders;
mod scan;
mod slots;
mod step;

use crate::error::Result;
use crate::flow::Flow;
use crate::registers::{Reg, RegisterFile};
use crate::{Backend, Error};
use isel_runtime::{BlockId, MachineFunction, MachineInst, RegClassId, SubRegIndex, VirtReg};
use liveness::Liveness;
pub(crate) use orders::Orders;
use std::num::NonZeroU16;

/// What is known of a value.
#[derive(Clone)]
struct Value {
    class: RegClassId,
    /// The register that holds it now.
    home: Option<Reg>,
    /// Its entry, while it has been in that register unread since the block began.
    entry: Option<EntryId>,
    /// Its last use in the blocks so far.
    last_use: u32,
    /// One more than the rank of the last block so far that it outlives.
    live_out_of: u32,
    slot: Option<i32>,
    /// Whether it is made again, and never stored.
    is_rematerialized: bool,
    /// The register that would save a move.
    preferred: Option<Reg>,
    /// The `PHI`, copy or tied result that it becomes; or the tuple, with its part.
    becomes: Option<(VirtReg, Option<SubRegIndex>)>,
    /// For a tuple: a part that is taken out of it, and that becomes something.
    yields: Option<(VirtReg, SubRegIndex)>,
}

/// A value in a register at the start of a block.
#[derive(Clone, Copy)]
struct Entry {
    value: VirtReg,
    register: Reg,
    /// Whether anything reads it there. If not, no edge need bring it.
    is_needed: bool,
}

/// A value in a register at the end of a block.
#[derive(Clone, Copy)]
struct Exit {
    value: VirtReg,
    register: Reg,
    /// Its item at the start, if the block has only passed it on.
    entry: Option<EntryId>,
}

/// A position among the entries of one block. Each has a register of its own, so it fits where a [`Reg`] does.
#[derive(Clone, Copy)]
struct EntryId(NonZeroU16);

impl EntryId {
    fn new(position: usize) -> Self {
        Self(NonZeroU16::MIN.saturating_add(position as u16))
    }

    /// Its position in [`Allocator::entries`].
    fn index(self, block: &BlockState) -> usize {
        block.entries.start + usize::from(self.0.get()) - 1
    }
}

/// Where a value is first in a register, and so where it would be stored.
#[derive(Clone, Copy)]
struct Birth {
    value: VirtReg,
    register: Reg,
    block: BlockId,
    /// The position in the block's new code; none after a terminator.
    position: Option<u32>,
    place: u32,
}

#[derive(Clone, Default)]
struct BlockState {
    entries: std::ops::Range<usize>,
    /// In the order of their values.
    exits: std::ops::Range<usize>,
    /// Where among those the last search has ended. The next is mostly for a neighbour.
    last_exit: std::cell::Cell<u32>,
    /// For each flow graph up to the last bit: whether the terminators read or write its registers.
    terminators_use: u32,
}

struct Allocator<'a> {
    backend: &'a Backend<'a>,
    file: &'a RegisterFile<'a>,
    function: &'a mut MachineFunction,
    flow: &'a Flow,
    live: &'a Liveness,
    orders: &'a Orders,
    values: Vec<Value>,
    /// The instruction of each value that is rematerialized.
    makers: rustc_hash::FxHashMap<VirtReg, MachineInst>,
    /// For each unit.
    owners: Vec<Option<VirtReg>>,
    /// Each value that has been put into a register in this block, once or more.
    occupants: Vec<VirtReg>,
    /// For each unit: the position until which a `PHI` or a tuple wants it, and other values keep away.
    promised: Vec<u32>,
    /// For each unit: the position at which it last became free.
    freed: Vec<u32>,
    /// The first unit of the last value of the alternating class that got a register of its own.
    last_unit: u32,
    blocks: Vec<BlockState>,
    entries: Vec<Entry>,
    exits: Vec<Exit>,
    births: Vec<Birth>,
    slots: slots::Slots,
    claims: choose::Claims,
    sequencer: moves::Sequencer,
    /// The block being scanned, the position in it, and its new code.
    block: BlockId,
    position: u32,
    code: Vec<MachineInst>,
}

pub(crate) fn run(backend: &Backend<'_>, function: &mut MachineFunction) -> Result<()> {
    let flow = Flow::new(function);
    for block in function.block_ids().filter(|&block| !flow.is_reachable(block)) {
        let code = function.block_mut(block);
        (code.phis, code.instructions, code.jump_table) = Default::default();
        function.set_successors(block, &[]);
    }
    let live = Liveness::new(backend, function, &flow)?;
    let orders = Orders::of_function(backend, function, backend.last_orders.take());
    let before = backend.checks_allocation.then(|| function.clone());
    let mut allocator = Allocator::new(backend, function, &flow, &live, &orders);
    allocator.find_hints();
    flow.order.iter().try_for_each(|&block| allocator.scan(block))?;
    allocator.join_blocks()?;
    function.find_predecessors();
    let checked = before.map_or(Ok(()), |before| check::run(backend, &orders, &before, function));
    backend.last_orders.set(Some(orders));
    checked.map_err(|error| Error {
        cause: format!("the allocation is wrong: {}", error.cause),
        ..error
    })
}

impl<'a> Allocator<'a> {
    fn new(
        backend: &'a Backend<'a>,
        function: &'a mut MachineFunction,
        flow: &'a Flow,
        live: &'a Liveness,
        orders: &'a Orders,
    ) -> Self {
        let file = backend.registers();
        let value = |register| Value {
            class: function.class_of(register),
            home: None,
            entry: None,
            last_use: 0,
            live_out_of: 0,
            slot: None,
            is_rematerialized: false,
            preferred: None,
            becomes: None,
            yields: None,
        };
        Self {
            values: function.registers().map(value).collect(),
            makers: Default::default(),
            owners: vec![None; file.unit_count],
            occupants: Vec::new(),
            promised: vec![0; file.unit_count],
            freed: vec![0; file.unit_count],
            last_unit: 1,
            blocks: vec![BlockState::default(); function.blocks().len()],
            entries: Vec::new(),
            exits: Vec::new(),
            births: Vec::with_capacity(function.registers().len()),
            slots: slots::Slots::default(),
            claims: choose::Claims::new(file.unit_count),
            sequencer: moves::Sequencer::default(),
            block: BlockId(0),
            position: 0,
            code: Vec::new(),
            backend,
            file,
            function,
            flow,
            live,
            orders,
        }
    }

    #[inline]
    fn value(&self, value: VirtReg) -> &Value {
        &self.values[value.index()]
    }

    #[inline]
    fn value_mut(&mut self, value: VirtReg) -> &mut Value {
        &mut self.values[value.index()]
    }

    fn graph_of(&self, value: VirtReg) -> u8 {
        self.backend.graph_of(self.value(value).class)
    }

    /// Whether a value is needed after the current position.
    #[inline(always)]
    fn survives(&self, value: VirtReg) -> bool {
        let state = self.value(value);
        state.last_use > self.position
            || state.live_out_of == self.flow.rank(self.block) + 1
            || self.live.may_outlive(value, self.block)
    }

    #[inline(always)]
    fn occupy(&mut self, value: VirtReg, register: Reg) {
        self.value_mut(value).home = Some(register);
        self.occupants.push(value);
        self.file.for_each_unit(register, |unit| self.owners[unit] = Some(value));
    }

    #[inline(always)]
    fn release(&mut self, value: VirtReg) {
        let state = self.value_mut(value);
        state.entry = None;
        if let Some(register) = state.home.take() {
            self.file.for_each_unit(register, |unit| {
                (self.owners[unit], self.freed[unit]) = (None, self.position);
            });
        }
    }

    #[inline(always)]
    fn is_free(&self, register: Reg) -> bool {
        self.file.all_units(register, |unit| self.owners[unit].is_none())
    }

    /// Notes that a value's register is read, so that it must really be there.
    #[inline]
    fn note_read(&mut self, value: VirtReg) {
        if let Some(entry) = self.value_mut(value).entry.take() {
            self.need(entry);
        }
    }

    #[inline]
    fn need(&mut self, entry: EntryId) {
        self.entries[entry.index(&self.blocks[self.block.index()])].is_needed = true;
    }
}
