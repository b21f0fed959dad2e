//! The stack slots of spilled values. Values whose spans do not meet share one.

use super::Allocator;
use super::moves::Location;
use isel_runtime::{RegClassId, VirtReg};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// For each class: its slots, each with the position after which it is free.
#[derive(Default)]
pub(super) struct Slots(FxHashMap<RegClassId, BinaryHeap<Reverse<(u32, i32)>>>);

impl Allocator<'_> {
    /// Where to read a value now. If that is the stack, the value will be stored.
    pub(super) fn locate(&mut self, value: VirtReg) -> Location {
        self.note_read(value);
        self.value(value).home.map_or_else(|| self.outside(value), Location::Register)
    }

    /// Where to read a value that is in no register.
    pub(super) fn outside(&mut self, value: VirtReg) -> Location {
        let (state, span) = (self.value(value), self.live.values[value.index()]);
        if state.is_rematerialized {
            return Location::Maker(value);
        }
        if let Some(slot) = state.slot {
            return Location::Slot(slot);
        }
        let class = state.class;
        let known = self.slots.0.entry(class).or_default();
        let is_free = known.peek().is_some_and(|it| it.0.0 < span.start)
            && !self.function.frame.returns_twice;
        let free = is_free.then(|| known.pop()).flatten().map(|it| it.0.1);
        let slot = free.unwrap_or_else(|| self.new_slot(class));
        self.slots.0.entry(class).or_default().push(Reverse((span.end, slot)));
        self.value_mut(value).slot = Some(slot);
        Location::Slot(slot)
    }

    /// Has the edges write a `PHI` into a slot. Some lie outside its span, so the slot is its own.
    pub(super) fn keep_in_memory(&mut self, phi: VirtReg) {
        self.value_mut(phi).slot = Some(self.new_slot(self.value(phi).class));
    }

    pub(super) fn new_slot(&mut self, class: RegClassId) -> i32 {
        let class = self.backend.instructions.tables.description.class(class);
        let align =
            (class.alignment / 8).next_power_of_two().min(self.backend.machine.stack_alignment);
        self.function.frame.add(class.bits.div_ceil(8).into(), align)
    }
}
