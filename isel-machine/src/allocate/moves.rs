//! Turns a parallel move into instructions, in time linear in the number of its moves.

use super::Allocator;
use crate::registers::Reg;
use isel_runtime::{InstId, MachineInst, Operand, RegClassId, VirtReg};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Location {
    Register(Reg),
    Slot(i32),
    /// The instruction that makes this value, which is run again.
    Maker(VirtReg),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Move {
    pub to: Location,
    pub from: Location,
    pub class: RegClassId,
}

/// A unit, or beyond those a slot.
type Cell = u32;

#[derive(Clone, Copy, Default)]
struct Traffic {
    /// How many moves are still to read the cell.
    readers: u32,
    writer: Option<u32>,
}

#[derive(Default)]
pub(super) struct Sequencer {
    cells: FxHashMap<Cell, Traffic>,
    /// Slots for values on their way, and whether the current move has taken each.
    spare_slots: Vec<(RegClassId, i32, bool)>,
}

impl Allocator<'_> {
    fn cells(&self, location: Location) -> SmallVec<[Cell; 4]> {
        match location {
            Location::Register(register) => self.file.units(register).into(),
            Location::Slot(slot) => smallvec![self.file.unit_count as Cell + slot as Cell],
            Location::Maker(_) => SmallVec::new(),
        }
    }

    /// Appends code that reads all sources before it writes any destination. No two destinations overlap.
    /// It may overwrite a register that has no owner, no claim and no part in the moves.
    pub(super) fn sequence(&mut self, moves: &mut [Move], code: &mut Vec<MachineInst>) {
        let mut real = moves.iter().filter(|it| it.to != it.from);
        match (real.next(), real.next()) {
            (None, _) => return,
            (Some(&only), None) if matches!(only.to, Location::Register(_)) => {
                return self.transfer(only, code);
            }
            _ => {}
        }
        // Emptying the table takes the time of its largest use, so it is made anew after a large one.
        if self.sequencer.cells.capacity() > 256 {
            self.sequencer.cells = FxHashMap::default()
        } else {
            self.sequencer.cells.clear()
        }
        for (number, it) in (0..).zip(&*moves) {
            self.cells(it.to).into_iter().for_each(|cell| {
                self.sequencer.cells.entry(cell).or_default().writer = Some(number)
            });
            self.count_readers(it.from, 1);
        }
        let mut is_done: SmallVec<[bool; 32]> = smallvec![false; moves.len()];
        let mut ready: SmallVec<[u32; 32]> = (0..moves.len() as u32).rev().collect();
        let mut unbroken = 0..moves.len();
        loop {
            while let Some(number) = ready.pop() {
                let next = moves[number as usize];
                if !is_done[number as usize] && !self.is_blocked(next) {
                    is_done[number as usize] = true;
                    self.transfer(next, code);
                    self.let_go(next.from, &mut ready);
                }
            }
            // What is left waits in cycles. One source goes aside, which lets its writer run.
            let Some(number) =
                unbroken.find(|&it| !is_done[it] && !matches!(moves[it].from, Location::Maker(_)))
            else {
                break;
            };
            let Move { from, class, .. } = moves[number];
            let aside = self
                .scratch(class)
                .map_or_else(|| Location::Slot(self.spare_slot(class)), Location::Register);
            self.count_readers(aside, 1);
            self.transfer(Move { to: aside, from, class }, code);
            moves[number].from = aside;
            ready.push(number as u32);
            self.let_go(from, &mut ready);
        }
    }

    fn count_readers(&mut self, source: Location, change: i32) {
        for cell in self.cells(source) {
            let readers = &mut self.sequencer.cells.entry(cell).or_default().readers;
            *readers = readers.wrapping_add_signed(change);
        }
    }

    /// Notes that a source has been read, and wakes the moves that write it.
    fn let_go(&mut self, source: Location, ready: &mut SmallVec<[u32; 32]>) {
        self.count_readers(source, -1);
        ready
            .extend(self.cells(source).iter().filter_map(|cell| self.sequencer.cells[cell].writer));
        let spare = self.sequencer.spare_slots.iter_mut().find(|it| Location::Slot(it.1) == source);
        spare.into_iter().for_each(|it| it.2 = false);
    }

    /// Whether another move is still to read what this one writes. A tuple may overlap its own source.
    fn is_blocked(&self, it: Move) -> bool {
        let own = self.cells(it.from);
        it.to != it.from
            && self
                .cells(it.to)
                .iter()
                .any(|cell| self.sequencer.cells[cell].readers > own.contains(cell).into())
    }

    fn scratch(&self, class: RegClassId) -> Option<Reg> {
        let is_idle = |&unit: &Cell| {
            self.claims.before[unit as usize].is_none()
                && self
                    .sequencer
                    .cells
                    .get(&unit)
                    .is_none_or(|it| it.readers == 0 && it.writer.is_none())
        };
        self.orders
            .of(class, false)
            .find(|&it| self.is_free(it) && self.file.units(it).iter().all(is_idle))
    }

    fn spare_slot(&mut self, class: RegClassId) -> i32 {
        if let Some(spare) = self.sequencer.spare_slots.iter_mut().find(|it| it.0 == class && !it.2)
        {
            spare.2 = true;
            return spare.1;
        }
        let slot = self.new_slot(class);
        self.sequencer.spare_slots.push((class, slot, true));
        slot
    }

    /// Appends the code of one move.
    pub(super) fn transfer(&mut self, Move { to, from, class }: Move, code: &mut Vec<MachineInst>) {
        let (machine, named) = (&self.backend.machine, |register| self.file.physical(register));
        let (base, start) = (Operand::FrameIndex, Operand::Immediate(0));
        let instruction = match (to, from) {
            _ if to == from => return,
            (_, Location::Maker(value)) if self.makers[&value].opcode == InstId::IMPLICIT_DEF => {
                return;
            }
            (Location::Register(to), Location::Register(from)) => self.function.new_instruction(
                InstId::COPY,
                &[Operand::def(named(to)), Operand::input(named(from))],
            ),
            (Location::Register(to), Location::Slot(from)) => self
                .function
                .new_instruction(machine.reload, &[Operand::def(named(to)), base(from), start]),
            (Location::Register(to), Location::Maker(value)) => {
                let maker = self.makers[&value];
                let mut operands = SmallVec::<[_; 4]>::from_slice(maker.operands(self.function));
                operands[0] = Operand::def(named(to));
                self.function.new_instruction(maker.opcode, &operands)
            }
            (Location::Slot(to), Location::Register(from)) => self
                .function
                .new_instruction(machine.spill, &[Operand::input(named(from)), base(to), start]),
            _ => return self.transfer_in_memory(Move { to, from, class }, code),
        };
        code.push(instruction);
    }

    /// A value goes into a slot by way of a register. If none is idle, one is borrowed.
    fn transfer_in_memory(&mut self, Move { to, from, class }: Move, code: &mut Vec<MachineInst>) {
        let idle = self.scratch(class);
        let Some(by) = idle.or_else(|| self.orders.of(class, false).next()).map(Location::Register)
        else {
            return;
        };
        let saved = idle.is_none().then(|| self.spare_slot(class));
        saved.inspect(|&slot| {
            self.transfer(Move { to: Location::Slot(slot), from: by, class }, code)
        });
        self.transfer(Move { to: by, from, class }, code);
        self.transfer(Move { to, from: by, class }, code);
        if let Some(slot) = saved {
            self.transfer(Move { to: by, from: Location::Slot(slot), class }, code);
            self.sequencer
                .spare_slots
                .iter_mut()
                .filter(|it| it.1 == slot)
                .for_each(|it| it.2 = false);
        }
    }
}
