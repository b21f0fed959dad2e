//! Waits for each result of memory before an instruction reads or overwrites its register, resolves the memory
//! model's waits, drops hints, and frees a finished wave's VGPRs. Any other pseudo instruction shows its registers.
//!
//! Each instruction that joins a counter gets that counter's next ticket. A function waits at its start for all
//! that its caller has left, and before it returns for all but its stores, as llc's functions do. gfx942 counts
//! its stores with its loads, and in order.

use super::counts::{Counts, KINDS, limits};
use super::flow::{self, State};
use super::{Outcome, describe, signal, signalled, slots};
use crate::gcn::facts::Facts;
use crate::gcn::native::flow_of;
use crate::gcn::{
    COUNTED, COUNTERS, Counter, Features, Generation, Inst, Native, empty_hint, occupancy, reg,
    space, traits,
};
use isel_machine::Backend;
use isel_runtime::{InstDesc, InstFlags, MachineFunction, MachineInst, MemFlags};

const LOADING: usize = Counter::LoadCount as usize;
const SHARING: usize = Counter::SharedCount as usize;
const STORING: usize = Counter::StoreCount as usize;
/// It stands for the last flat access, whose two halves finish in any order.
const FLAT: usize = slots::VGPR0 - 1;
/// It stands for the data share, which the last load into it will write.
const TO_LDS: usize = slots::VGPR0 - 2;
const DEALLOCATE_VGPRS: u32 = 3;
const _: () = assert!(LOADING == 0);

/// A register that an instruction in flight will write.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Awaited {
    slot: u16,
    counter: u8,
    /// At least so many instructions have joined the counter since.
    age: u8,
}

/// Each has a bit for each counter.
#[derive(Clone, Copy, Default, PartialEq)]
struct Flags {
    busy: u8,
    unordered: u8,
    /// Its stores may be to private memory.
    private: u8,
    /// It has instructions that may write their registers in another order than they started in.
    mixed: u8,
}

/// What is in flight between two blocks.
#[derive(Clone, Default)]
struct InFlight {
    flags: Flags,
    /// Sorted.
    awaited: Vec<Awaited>,
}

impl State for InFlight {
    fn join(&mut self, other: &Self) -> bool {
        let (mine, theirs) = (self.flags, other.flags);
        self.flags = Flags {
            busy: mine.busy | theirs.busy,
            unordered: mine.unordered | theirs.unordered,
            private: mine.private | theirs.private,
            mixed: mine.mixed | theirs.mixed,
        };
        let is_known = |new: &Awaited| {
            let found = self
                .awaited
                .binary_search_by_key(&(new.slot, new.counter), |it| (it.slot, it.counter));
            found.is_ok_and(|at| self.awaited[at].age <= new.age)
        };
        if other.awaited.iter().all(is_known) {
            return self.flags != mine;
        }
        self.awaited.extend(&other.awaited);
        self.awaited.sort_unstable();
        self.awaited.dedup_by_key(|it| (it.slot, it.counter));
        true
    }
}

struct Waits {
    generation: Generation,
    is_gfx12: bool,
    is_cdna: bool,
    is_wave32: bool,
    /// For each of gfx12's counters: the one that this CPU has for it, and the limit of that.
    actual: [u8; KINDS],
    limits: [u8; KINDS],
    /// Whether a scalar load may read what a store of this function then changes.
    reads_changing_memory: bool,
    frees_vgprs: bool,
    /// For each slot and counter, the ticket of the last instruction that writes it.
    tickets: Vec<[u32; KINDS]>,
    /// The slots that have got one in this block.
    touched: Vec<u16>,
    issued: [u32; KINDS],
    /// The instructions up to these tickets have finished.
    done: [u32; KINDS],
    flags: Flags,
    /// What must be waited for before the next instruction.
    wanted: Counts,
}

pub(in crate::gcn::native) fn run(
    _: &mut Native,
    _: &mut Backend<'_>,
    function: &mut MachineFunction,
) -> Outcome {
    let subtarget = &Facts::of(function).subtarget;
    let (is_entry, mut reads_changing_memory, mut end) = (subtarget.is_entry, false, 0);
    for instruction in function.instructions() {
        let desc = describe(instruction);
        reads_changing_memory |= desc.target_flags & traits::SMEM != 0
            && instruction
                .memory(function)
                .is_some_and(|it| !it.flags.contains(MemFlags::INVARIANT));
        let results = &instruction.operands(function)[..desc.results.into()];
        end = results.iter().fold(end, |end, &it| slots::of_operand(it).end.max(end));
    }
    let (generation, is_cdna) = (subtarget.generation, subtarget.is_cdna());
    let actual = |counter: usize| match generation {
        Generation::Gfx12 => counter as u8,
        Generation::Gfx11 => COUNTERS[counter].on_gfx11 as u8,
        _ => COUNTERS[counter].on_gfx942 as u8,
    };
    let mut waits = Waits {
        generation,
        is_gfx12: generation >= Generation::Gfx12,
        is_cdna,
        actual: std::array::from_fn(actual),
        limits: limits(generation),
        is_wave32: subtarget.has(Features::WAVE32),
        reads_changing_memory,
        frees_vgprs: !is_cdna
            && end > slots::VGPR0 + occupancy::vgprs_that_limit_no_waves(subtarget) as usize,
        tickets: vec![[0; KINDS]; if is_cdna { slots::COUNT } else { slots::AGPR0 }],
        touched: Vec::new(),
        issued: [0; KINDS],
        done: [0; KINDS],
        flags: Flags::default(),
        wanted: Counts::NONE,
    };
    let mut at_entry = InFlight::default();
    if !is_entry && !is_cdna {
        (at_entry.flags.busy, at_entry.flags.private) = (1 << STORING, 1 << STORING);
    }
    let flow = flow_of(function);
    flow::rewrite(function, &flow, at_entry, |function, block, old, state, out| {
        waits.enter(state);
        if !is_entry && flow.rank(block) == 0 {
            (0..STORING).for_each(|counter| waits.wanted.limit(waits.actual(counter), 0));
        }
        let enters_loop = matches!(function.block(block).successors(), [only]
            if flow.is_in_loop(only.target, only.target) && !flow.is_in_loop(block, only.target));
        waits.block(function, old, enters_loop, out);
        waits.leave(state);
    });
    Ok(())
}

/// Whether an instruction will be no code.
#[inline]
fn is_hint(instruction: &MachineInst) -> bool {
    empty_hint(instruction.opcode).is_some()
}

#[inline]
fn is_plain_load(desc: &InstDesc<'_>) -> bool {
    desc.target_flags & (traits::GLOBAL | traits::SCRATCH) != 0
        && !desc.flags.contains(InstFlags::MAY_STORE)
}

impl Waits {
    #[inline]
    fn actual(&self, counter: usize) -> usize {
        self.actual[counter].into()
    }

    fn enter(&mut self, state: &InFlight) {
        self.done = self.issued;
        self.issued = self.issued.map(|it| it + u32::from(u8::MAX));
        self.touched.clear();
        for &Awaited { slot, counter, age } in &state.awaited {
            let counter = usize::from(counter);
            self.tickets[usize::from(slot)][counter] = self.issued[counter] - u32::from(age);
            self.touched.push(slot);
        }
        self.flags = state.flags;
    }

    fn leave(&mut self, state: &mut InFlight) {
        state.flags = self.flags;
        state.awaited.clear();
        self.touched.sort_unstable();
        self.touched.dedup();
        for &slot in &self.touched {
            for counter in 0..KINDS {
                let age = self.age(slot.into(), counter);
                state.awaited.extend(age.map(|age| Awaited { slot, counter: counter as u8, age }));
            }
        }
    }

    /// How many instructions may be left in a counter once a slot has its value, unless it has that.
    #[inline]
    fn age(&self, slot: usize, counter: usize) -> Option<u8> {
        let ticket = self.tickets[slot][counter];
        let most = u32::from(self.limits[counter]) - 1;
        (ticket > self.done[counter]).then(|| (self.issued[counter] - ticket).min(most) as u8)
    }

    #[inline]
    fn await_slot(&mut self, slot: usize, first_counter: usize) {
        if self.tickets[slot].iter().zip(&self.done).all(|(ticket, done)| ticket <= done) {
            return;
        }
        let has_flat = self.age(FLAT, LOADING).or(self.age(FLAT, SHARING)).is_some();
        for counter in first_counter..KINDS {
            if let Some(age) = self.age(slot, counter) {
                let is_unordered = self.flags.unordered >> counter & 1 == 1
                    || has_flat && matches!(counter, LOADING | SHARING);
                self.wanted.limit(counter, if is_unordered { 0 } else { age.into() });
            }
        }
    }

    /// Asks that nothing be left in these counters, where something may be.
    fn drain(&mut self, counters: u32) {
        for counter in (0..KINDS).filter(|it| counters >> it & 1 == 1) {
            if self.flags.busy >> self.actual(counter) & 1 == 1 {
                self.wanted.limit(self.actual(counter), 0);
            }
        }
    }

    #[inline]
    fn write(&mut self, function: &mut MachineFunction, out: &mut Vec<MachineInst>) {
        if self.wanted == Counts::NONE {
            return;
        }
        let wanted = std::mem::replace(&mut self.wanted, Counts::NONE);
        wanted.write(function, out, self.generation);
        for (counter, count) in wanted.0.into_iter().enumerate() {
            if count == 0 {
                self.finish(counter);
            } else if count != Counts::ANY && self.flags.unordered >> counter & 1 == 0 {
                self.done[counter] =
                    self.done[counter].max(self.issued[counter] - u32::from(count));
            }
        }
    }

    fn finish(&mut self, counter: usize) {
        let Flags { busy, unordered, private, mixed } = &mut self.flags;
        [busy, unordered, private, mixed].into_iter().for_each(|it| *it &= !(1 << counter));
        self.done[counter] = self.issued[counter];
    }

    /// gfx11's loads into registers finish before a loop, whose own waits would otherwise count on them.
    fn before_loop(&mut self) {
        if !self.is_gfx12 {
            self.drain(1 << LOADING);
        }
    }

    fn block(
        &mut self,
        function: &mut MachineFunction,
        old: &[MachineInst],
        mut enters_loop: bool,
        out: &mut Vec<MachineInst>,
    ) {
        for instruction in old {
            if is_hint(instruction) {
                continue;
            }
            let desc = describe(instruction);
            if instruction.opcode == Inst::S_WAIT_FOR_MEMORY.id() {
                let counters = signalled(function, instruction);
                self.drain(counters);
                if counters >> SHARING & 1 == 1 {
                    self.await_slot(TO_LDS, LOADING);
                }
                continue;
            }
            if desc.target_flags & traits::WAIT != 0
                && self.wanted.absorb(function, instruction, self.generation)
            {
                continue;
            }
            if desc.flags.contains(InstFlags::TERMINATOR) && std::mem::take(&mut enters_loop) {
                self.before_loop();
            }
            if self.flags.busy != 0 {
                self.before(function, instruction, &desc);
            }
            function.set_place(instruction.place);
            self.write(function, out);
            if instruction.opcode == Inst::S_ENDPGM.id() {
                self.free_vgprs(function, out);
            }
            out.push(*instruction);
            self.after(function, instruction, &desc);
        }
        if enters_loop {
            self.before_loop();
        }
        self.write(function, out);
    }

    #[inline]
    fn before(
        &mut self,
        function: &MachineFunction,
        instruction: &MachineInst,
        desc: &InstDesc<'_>,
    ) {
        let is_call = desc.flags.contains(InstFlags::CALL);
        // gfx11's plain loads write their registers in order, also where each fills one half of the same.
        let is_in_order =
            !self.is_gfx12 && is_plain_load(desc) && self.flags.mixed >> LOADING & 1 == 0;
        slots::for_each(function, instruction, desc, self.is_wave32, |access| {
            if !(is_call && access.is_extra) {
                let follows = is_in_order && (access.writes || access.is_tied);
                let first_counter = if follows { LOADING + 1 } else { LOADING };
                access.slots.for_each(|slot| self.await_slot(slot, first_counter));
            }
        });
        if desc.flags.contains(InstFlags::RETURN)
            && !is_call
            && instruction.opcode != Inst::S_ENDPGM.id()
        {
            self.drain(!(1 << STORING));
        }
        // LLVM 19 counts only on gfx942 to leave a barrier when an access faults.
        if desc.target_flags & traits::BARRIER != 0 && !self.is_cdna {
            self.drain(u32::MAX);
        }
        if self.is_cdna && desc.target_flags & (traits::LDS | traits::FLAT | traits::BARRIER) != 0 {
            self.await_slot(TO_LDS, LOADING);
        }
        // A load that is still under way could bring back a stale line.
        if desc.target_flags & traits::INVALIDATE != 0 && !self.is_gfx12 {
            self.drain(1 << LOADING);
        }
        // Nothing keeps a store from passing a scalar load of the same address.
        if self.reads_changing_memory && desc.flags.contains(InstFlags::MAY_STORE) {
            let scalar = self.actual(Counter::ScalarCount as usize);
            let is_apart = instruction.memory(function).is_some_and(|it| {
                matches!(it.address_space, space::LOCAL | space::PRIVATE) && it.pointer.is_some()
            });
            if !is_apart && self.flags.unordered >> scalar & 1 == 1 {
                self.wanted.limit(scalar, 0);
            }
        }
    }

    fn mark(&mut self, slot: usize, counter: usize) {
        self.tickets[slot][counter] = self.issued[counter];
        self.touched.push(slot as u16);
    }

    #[inline]
    fn after(
        &mut self,
        function: &MachineFunction,
        instruction: &MachineInst,
        desc: &InstDesc<'_>,
    ) {
        let kind = desc.target_flags;
        if desc.flags.contains(InstFlags::CALL) {
            (0..STORING).for_each(|counter| self.finish(counter));
            self.flags.busy |= u8::from(!self.is_cdna) << STORING;
            self.flags.private |= u8::from(!self.is_cdna) << STORING;
        }
        if kind & (traits::SALU | traits::VALU) != 0 && kind & traits::MESSAGE == 0 {
            return;
        }
        let row = COUNTED
            .iter()
            .find(|it| kind & it.traits != 0 && (desc.results > 0 || !it.needs_result));
        // Before gfx12, invalidations are done when they have been issued.
        let Some(row) = row.filter(|_| self.is_gfx12 || kind & traits::INVALIDATE == 0) else {
            return;
        };
        let own = self.actual(row.counter as usize);
        let is_flat = kind & traits::FLAT != 0;
        for counter in [own].into_iter().chain(is_flat.then_some(SHARING)) {
            // To leave out one that has no result only makes the waits for others stricter. The manuals
            // and LLVM differ on which of them count.
            let is_ordered_store = self.is_cdna && desc.flags.contains(InstFlags::MAY_STORE);
            // The first at a barrier gets its answer in SCC.
            let has_result = desc.results > 0 || desc.implicit_defs.contains(&reg::SCC);
            self.issued[counter] += u32::from(has_result || counter == SHARING || is_ordered_store);
            self.flags.busy |= 1 << counter;
            self.flags.unordered |= u8::from(row.is_unordered) << counter;
            self.flags.mixed |= u8::from(desc.results > 0 && !is_plain_load(desc)) << counter;
            slots::for_each(function, instruction, desc, self.is_wave32, |access| {
                if access.writes && !access.is_extra {
                    access.slots.for_each(|slot| self.mark(slot, counter));
                }
            });
        }
        if kind & traits::TO_LDS != 0 {
            self.mark(TO_LDS, LOADING);
        }
        if is_flat {
            for counter in [LOADING, SHARING] {
                if self.flags.busy >> counter & 1 == 1 {
                    self.mark(FLAT, counter);
                }
            }
        }
        if own == STORING && kind & (traits::FLAT | traits::SCRATCH) != 0 {
            self.flags.private |= 1 << STORING;
        }
    }

    /// A wave that ends waits for its stores, and can let another have its VGPRs meanwhile. That also frees
    /// its private memory. The message needs an instruction before it.
    fn free_vgprs(&self, function: &mut MachineFunction, out: &mut Vec<MachineInst>) {
        let awaits_value = |&slot: &u16| (0..KINDS).any(|it| self.age(slot.into(), it).is_some());
        if self.frees_vgprs
            && (self.flags.busy & !self.flags.private) >> STORING & 1 == 1
            && !self.touched.iter().any(awaits_value)
        {
            out.push(signal(function, Inst::S_NOP, 0));
            out.push(signal(function, Inst::S_SENDMSG, DEALLOCATE_VGPRS));
        }
    }
}
