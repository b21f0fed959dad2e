//! Does any instruction: one parallel move before it brings its inputs, and gets other values out of its way.

use super::Allocator;
use super::choose::Demand;
use super::moves::{Location, Move};
use crate::Error;
use crate::coalesce::extraction;
use crate::error::Result;
use crate::operands::{OperandExt, parts};
use crate::registers::{Reg, Unit};
use isel_runtime::{Constraint, InstId, MachineInst, Operand, SubRegIndex, VirtReg};
use smallvec::SmallVec;

type Demands = SmallVec<[Demand; 8]>;

/// A virtual operand: its instruction in the group, its position there, and its demand.
type Binding = (usize, usize, usize);

impl Allocator<'_> {
    /// `group` is one instruction, a block's terminators, or the copies that take one tuple apart.
    pub(super) fn step(&mut self, group: &[MachineInst], ends_block: bool) -> Result<()> {
        let blame = |this: &Self, cause: &str| Error::at(this.function, &group[0], cause);
        let (mut demands, bindings) = self.demands(group).map_err(|cause| blame(self, cause))?;
        let clobbered = self.clobbers(group)?;
        clobbered.iter().for_each(|&unit| self.claims.is_clobbered[unit as usize] = true);
        if !self.choose(&mut demands) {
            return Err(blame(self, "there are not enough registers for all operands at once"));
        }
        self.function.set_place(group[0].place);
        self.make_way(&demands, &clobbered)
            .ok_or_else(|| blame(self, "a register lacks that part"))?;
        if let [only] = group
            && let Some(result) = demands.first().and_then(|it| it.output)
        {
            self.note_maker(result, *only);
        }
        self.rewrite(group, &demands, &bindings)
            .ok_or_else(|| blame(self, "a register lacks that part"))?;

        let position = (!ends_block).then_some(self.code.len() as u32);
        for number in 0..demands.len() {
            let made = demands[number].output.zip(demands[number].register);
            made.inspect(|&(value, register)| {
                self.define(value, register, position, group[0].place)
            });
            self.unclaim(&mut demands, number);
        }
        clobbered.iter().for_each(|&unit| self.claims.is_clobbered[unit as usize] = false);
        Ok(())
    }

    /// The results' demands come first.
    fn demands(
        &self,
        group: &[MachineInst],
    ) -> std::result::Result<(Demands, SmallVec<[Binding; 8]>), &'static str> {
        let (mut demands, mut bindings) = (Demands::new(), SmallVec::<[Binding; 8]>::new());
        let operands = |number: usize| group[number].operands(self.function);
        let all = || {
            (0..group.len())
                .flat_map(|it| (0..).zip(operands(it)).map(move |(at, &operand)| (it, at, operand)))
        };
        let new = |value: VirtReg, constraint| {
            let register = match constraint {
                Constraint::Fixed(physical) => {
                    let usable =
                        |&it: &Reg| self.orders.allows(self.file.units(it), self.graph_of(value));
                    Some(
                        self.file
                            .find(physical)
                            .filter(usable)
                            .ok_or("an operand is fixed to a register that is not allocated")?,
                    )
                }
                _ => None,
            };
            let (class, is_fixed, is_early) = (
                self.value(value).class,
                register.is_some(),
                constraint == Constraint::EarlyClobber,
            );
            Ok(Demand {
                class,
                input: None,
                output: None,
                is_early,
                is_fixed,
                register,
                source: None,
                parts: SmallVec::new(),
            })
        };
        let last_reader =
            all().filter(|it| it.2.virtual_use().is_some()).map(|it| it.0).max().unwrap_or(0);
        for (number, position, operand) in all() {
            let Some(value) = operand.virtual_def() else { continue };
            let mut demand = Demand { output: Some(value), ..new(value, operand.constraint())? };
            demand.is_early |= number < last_reader && group[number].opcode != InstId::COPY;
            bindings.push((number, position, demands.len()));
            demands.push(demand);
        }
        if matches!(group[0].opcode, InstId::REG_SEQUENCE | InstId::SUBREG_TO_REG) {
            let tuple = demands.first_mut().ok_or("a tuple must be a virtual register")?;
            tuple.parts = parts(operands(0)).map(|(_, value, index)| (value, index)).collect();
            return Ok((demands, bindings));
        }
        let results = demands.len();
        for (number, position, operand) in all() {
            let Some(value) = operand.virtual_use() else { continue };
            if demands[..results].iter().any(|it| it.output == Some(value)) {
                return Err("a terminator reads the result of another");
            }
            let result_at =
                |at: usize| bindings[..results].iter().position(|it| (it.0, it.1) == (number, at));
            let demand = if let Constraint::Tied(result) = operand.constraint() {
                let tied = result_at(result.into()).filter(|&it| demands[it].input.is_none());
                let tied = tied.ok_or("two inputs are tied to one result")?;
                demands[tied].input = Some(value);
                tied
            } else {
                let own = Demand { input: Some(value), ..new(value, operand.constraint())? };
                let is_same = |it: &Demand| it.input == own.input && it.register == own.register;
                demands[results..].iter().position(is_same).map(|at| results + at).unwrap_or_else(
                    || {
                        demands.push(own);
                        demands.len() - 1
                    },
                )
            };
            if let Some(copy) = result_at(0).filter(|_| group[number].opcode == InstId::COPY) {
                demands[copy].source = Some((demand, operand.part()));
            }
            bindings.push((number, position, demand));
        }
        if demands.len() > usize::from(u16::MAX) {
            Err("there are too many operands")
        } else {
            Ok((demands, bindings))
        }
    }

    /// The units that the instructions write without giving a value.
    fn clobbers(&self, group: &[MachineInst]) -> Result<SmallVec<[Unit; 32]>> {
        let mut units = SmallVec::new();
        for instruction in group {
            let (operands, backend) = (instruction.operands(self.function), self.backend);
            let named = operands.iter().filter(|it| it.is_def()).filter_map(|it| it.physical());
            for register in
                named.chain(backend.desc(instruction.opcode).implicit_defs.iter().copied())
            {
                units.extend_from_slice(self.file.units_of(register));
            }
            if let Some(convention) = backend.convention_of(instruction.opcode, operands) {
                let unknown =
                    || Error::at(self.function, instruction, "the machine has no such convention");
                units.extend_from_slice(backend.clobbered.get(convention).ok_or_else(unknown)?);
            }
        }
        Ok(units)
    }

    /// Moves the inputs to their registers, and the values that live on out of those that are overwritten.
    fn make_way(&mut self, demands: &[Demand], clobbered: &[Unit]) -> Option<()> {
        let mut moves = SmallVec::<[Move; 8]>::new();
        for demand in demands {
            let register = demand.register?;
            let whole = demand.input.map(|value| Some((value, register)));
            let parts = demand
                .parts
                .iter()
                .map(|&(value, index)| Some((value, self.file.part(register, index)?)));
            for (value, to) in
                whole.into_iter().chain(parts).collect::<Option<SmallVec<[_; 4]>>>()?
            {
                let new = Move {
                    to: Location::Register(to),
                    from: self.locate(value),
                    class: self.value(value).class,
                };
                if !moves.iter().any(|it| it.to == new.to) {
                    moves.push(new);
                }
            }
        }
        let inputs = demands
            .iter()
            .flat_map(|it| it.input.into_iter().chain(it.parts.iter().map(|it| it.0)));
        for value in inputs {
            if !self.survives(value) {
                self.release(value);
            }
        }

        let mut displaced = SmallVec::<[(u64, VirtReg, Reg, Option<super::EntryId>); 8]>::new();
        let claimed =
            demands.iter().filter_map(|it| it.register).flat_map(|it| self.file.units(it));
        for &unit in claimed.chain(clobbered) {
            let Some(owner) = self.owners[unit as usize] else { continue };
            let (home, entry) = (self.value(owner).home?, self.value(owner).entry);
            let reader = self.claims.before[unit as usize].map(|it| &demands[usize::from(it)]);
            let is_only_read =
                reader.is_some_and(|it| it.input == Some(owner) && it.register == Some(home));
            if !is_only_read || self.claims.is_written(unit) {
                displaced.push((self.weight(owner), owner, home, entry));
                self.release(owner);
            }
        }
        for demand in demands {
            let (Some(value), Some(register)) = (demand.input, demand.register) else { continue };
            let is_kept =
                !self.file.units(register).iter().any(|&unit| self.claims.is_written(unit));
            if is_kept
                && self.value(value).home.is_none()
                && self.survives(value)
                && self.file.is_in(register, self.value(value).class)
            {
                self.occupy(value, register);
            }
        }
        displaced.sort_by_key(|it| std::cmp::Reverse(it.0));
        for (_, value, old, entry) in displaced {
            if let Some(new) = self.refuge(value) {
                self.occupy(value, new);
                entry.inspect(|&entry| self.need(entry));
                moves.push(Move {
                    to: Location::Register(new),
                    from: Location::Register(old),
                    class: self.value(value).class,
                });
            }
        }
        self.move_here(&mut moves);
        Some(())
    }

    /// Another register for a value that has lost its own, unless it is better off evicted.
    fn refuge(&mut self, value: VirtReg) -> Option<Reg> {
        let state = self.value(value);
        if state.home.is_some() || state.is_rematerialized {
            return None;
        }
        let is_open =
            |register| self.file.units(register).iter().all(|&it| self.claims.is_untouched(it));
        if let Some(free) = self.pick(value, None, |it| self.is_free(it) && is_open(it)) {
            return Some(free);
        }
        // Those that were moved before this one weigh more, so no move is undone.
        let register = self.cheapest_to_clear(value, is_open, |_| true)?;
        for &unit in self.file.units(register) {
            self.owners[unit as usize].inspect(|&owner| self.release(owner));
        }
        Some(register)
    }

    /// Appends a parallel move to the block. The registers of live values are no scratch.
    fn move_here(&mut self, moves: &mut [Move]) {
        let mut code = std::mem::take(&mut self.code);
        self.sequence(moves, &mut code);
        self.code = code;
    }

    /// Appends the instructions with their registers, or the moves that they stand for.
    fn rewrite(
        &mut self,
        group: &[MachineInst],
        demands: &[Demand],
        bindings: &[Binding],
    ) -> Option<()> {
        let file = self.file;
        let part = |register, index: Option<SubRegIndex>| {
            index.map_or(Some(register), |it| file.part(register, it))
        };
        if group.len() > 1 && extraction(self.function, &group[0]).is_some() {
            let copy = |it: &Demand| {
                let (source, index) = it.source?;
                let from = Location::Register(part(demands[source].register?, index)?);
                Some(Move { to: Location::Register(it.register?), from, class: it.class })
            };
            let mut moves: SmallVec<[_; 8]> =
                demands[..group.len()].iter().map(copy).collect::<Option<_>>()?;
            self.move_here(&mut moves);
            return Some(());
        }
        for &(number, position, demand) in bindings {
            let operand = &mut group[number].operands_mut(self.function)[position];
            *operand = operand
                .naming(file.physical(part(demands[demand].register?, operand.part())?), None);
        }
        for &instruction in group {
            match (instruction.opcode, instruction.operands(self.function)) {
                (InstId::REG_SEQUENCE | InstId::SUBREG_TO_REG, _) => {}
                (InstId::INSERT_SUBREG, &[_, _, from, Operand::SubRegIndex(index)]) => {
                    let to = file.physical(file.part(demands[0].register?, index)?);
                    let copy =
                        self.function.new_instruction(InstId::COPY, &[Operand::def(to), from]);
                    self.emit(copy);
                }
                _ => self.emit(instruction),
            }
        }
        Some(())
    }
}
