//! Finds the register that saves a value a move: that of the `PHI`, tuple or fixed operand that it becomes.

use super::{Allocator, Value};
use crate::coalesce::extraction;
use crate::operands::{OperandExt, parts};
use crate::registers::{Reg, Unit};
use isel_runtime::{Constraint, InstId, RegClassId, VirtReg};

/// How many steps ahead a value looks for what it becomes.
const DEPTH: usize = 4;
/// How many free registers a value of the alternating class passes over at most, and for how many instructions
/// it avoids one that has become free.
const CHOICES: u32 = 5;
const REST: u32 = 8;

impl Allocator<'_> {
    pub(super) fn find_hints(&mut self) {
        let (function, values) = (&*self.function, &mut self.values);
        let (mut extractions, mut goes_round) = (Vec::new(), vec![false; values.len()]);
        // A move in a loop costs most. So a value that goes round one hands later hints on to its `PHI`.
        let hint = |values: &mut [Value], goes_round: &[bool], value: VirtReg, becomes| match values
            [value.index()]
        .becomes
        .filter(|_| goes_round[value.index()])
        {
            Some((phi, _)) => _ = values[phi.index()].becomes.get_or_insert(becomes),
            None => values[value.index()].becomes = Some(becomes),
        };
        for &block in &self.flow.order {
            for instruction in &function.visit(block).instructions {
                let operands = instruction.operands(function);
                if !instruction.opcode.is_standard()
                    && operands.iter().all(|it| it.constraint() == Constraint::None)
                {
                    continue;
                }
                let result = operands.first().and_then(|it| it.virtual_def());
                extractions.extend(extraction(function, instruction));
                for operand in operands.iter().filter(|it| it.part().is_none()) {
                    let Some(value) = operand.virtual_use() else { continue };
                    let next = match operand.constraint() {
                        Constraint::Fixed(register) => {
                            values[value.index()].preferred = self.file.find(register);
                            None
                        }
                        Constraint::Tied(result) => operands[usize::from(result)].as_virtual(),
                        _ => result.filter(|&it| {
                            let classes = [it, value].map(|it| function.class_of(it));
                            instruction.opcode == InstId::COPY
                                && self.backend.share_bank(classes[0], classes[1])
                        }),
                    };
                    next.inspect(|&next| hint(values, &goes_round, value, (next, None)));
                }
                if let (InstId::REG_SEQUENCE | InstId::SUBREG_TO_REG, Some(tuple)) =
                    (instruction.opcode, result)
                {
                    // A value from an earlier block that fills all parts would keep the others empty until then.
                    let is_splat = |part: VirtReg| {
                        self.live.values[part.index()].start < self.live.blocks[block.index()].start
                            && parts(operands).filter(|it| it.1 == part).count() > 2
                    };
                    let splat = parts(operands).next().map(|it| it.1).filter(|&it| is_splat(it));
                    for (_, part, index) in parts(operands).filter(|it| Some(it.1) != splat) {
                        hint(values, &goes_round, part, (tuple, Some(index)));
                    }
                }
            }
            let phis = self.live.phi_inputs.of(block.index()).iter();
            for phi in phis.filter(|it| it.input != it.result) {
                hint(values, &goes_round, phi.input, (phi.result, None));
                goes_round[phi.input.index()] |= self.flow.rank(phi.block) <= self.flow.rank(block);
            }
        }
        for (part, whole, index) in extractions {
            if values[part.index()].becomes.is_some() || values[part.index()].preferred.is_some() {
                values[whole.index()].yields.get_or_insert((part, index));
            }
        }
    }

    /// The value, and the whole values that it becomes in turn.
    fn lineage(&self, value: VirtReg) -> impl Iterator<Item = VirtReg> {
        let next =
            |&it: &VirtReg| self.value(it).becomes.filter(|it| it.1.is_none()).map(|it| it.0);
        std::iter::successors(Some(value), next).take(DEPTH)
    }

    /// Whether a value may live across a call from here on, itself or as what it becomes next.
    #[inline(always)]
    pub(super) fn outlives_call(&self, value: VirtReg) -> bool {
        let span = self.live.values[value.index()];
        let later = self.value(value).becomes.map(|it| self.live.values[it.0.index()]);
        span.end > self.position + 1 && self.live.has_call(self.position, span.end)
            || later.is_some_and(|it| self.live.has_call(it.start, it.end))
    }

    /// The best register for a value among those that `is_open` accepts. `near` is tried first.
    #[inline]
    pub(super) fn pick(
        &self,
        value: VirtReg,
        near: Option<Reg>,
        is_open: impl Fn(Reg) -> bool,
    ) -> Option<Reg> {
        self.pick_or(value, near, None, is_open)
    }

    /// The same. `reused` is tried after the hints.
    #[inline]
    pub(super) fn pick_or(
        &self,
        value: VirtReg,
        near: Option<Reg>,
        reused: Option<Reg>,
        is_open: impl Fn(Reg) -> bool,
    ) -> Option<Reg> {
        let (state, outlives_call) = (self.value(value), self.outlives_call(value));
        if near.or(reused).is_some()
            || state.preferred.is_some()
            || state.becomes.is_some()
            || state.yields.is_some()
        {
            let suits = |&register: &Reg| {
                let units = self.file.units(register);
                self.file.is_in(register, state.class)
                    && self.orders.allows(units, self.graph_of(value))
                    && !(outlives_call && self.orders.is_volatile(units))
                    && is_open(register)
            };
            let preferred = self.lineage(value).filter_map(|it| self.value(it).preferred);
            let found = near.into_iter().chain(preferred).find(suits);
            let found = found.or_else(|| self.place_in_tuple(value, &is_open).filter(suits));
            let around_part = || {
                let (part, index) = state.yields?;
                let place = self.wanted(part).or_else(|| self.place_in_tuple(part, &is_open))?;
                self.file.whole(state.class, place, index).filter(suits)
            };
            if let Some(found) = found.or_else(around_part).or(reused.filter(suits)) {
                return Some(found);
            }
        }
        self.first_open(state.class, outlives_call, &is_open)
    }

    /// The first register that is open and not promised, or else the first that is open.
    #[inline]
    fn first_open(
        &self,
        class: RegClassId,
        outlives_call: bool,
        is_open: &impl Fn(Reg) -> bool,
    ) -> Option<Reg> {
        let (mut first, mut unpromised) = (None, None);
        let mut patience = if Some(class) == self.backend.alternating_class { CHOICES } else { 0 };
        for group in self.orders.groups(class, outlives_call) {
            for &register in group {
                if !is_open(register) {
                    continue;
                }
                if self.file.all_units(register, |unit| self.promised[unit] <= self.position) {
                    if patience == 0 {
                        return unpromised.or(Some(register));
                    }
                    let unit = self.file.first_unit(register);
                    let freed = self.freed[unit as usize];
                    let is_rested = freed == 0 || freed + REST <= self.position;
                    if is_rested && (unit ^ self.last_unit) & 1 != 0 {
                        return Some(register);
                    }
                    (unpromised, patience) = (unpromised.or(Some(register)), patience - 1);
                }
                first = first.or(Some(register));
            }
            // A promise is not worth a register that the function would have to save.
            if first.is_some() {
                break;
            }
        }
        unpromised.or(first)
    }

    pub(super) fn promise(&mut self, register: Reg, until: u32) {
        for &unit in self.file.units(register) {
            self.promised[unit as usize] = self.promised[unit as usize].max(until);
        }
    }

    /// The register that a value, or what it becomes, would rather have.
    pub(super) fn wanted(&self, value: VirtReg) -> Option<Reg> {
        let class = self.value(value).class;
        self.lineage(value)
            .filter_map(|it| self.value(it).preferred)
            .find(|&it| self.file.is_in(it, class))
    }

    /// The value's part of the tuple that it goes into. The first part to be made looks for an empty one.
    fn place_in_tuple(&self, value: VirtReg, is_open: &impl Fn(Reg) -> bool) -> Option<Reg> {
        let (tuple, index) = self.value(self.lineage(value).last()?).becomes?;
        let (index, class) = (index?, self.value(tuple).class);
        let whole = self
            .wanted(tuple)
            .or_else(|| self.first_open(class, self.outlives_call(tuple), is_open));
        self.file.part(whole?, index)
    }

    /// Has the values that meet this one later look for the same register.
    #[inline]
    pub(super) fn spread_hint(&mut self, value: VirtReg, register: Reg) {
        self.value_mut(value).preferred = Some(register);
        let mut last = value;
        for _ in 1..DEPTH {
            let Some((next, None)) = self.value(last).becomes else { break };
            if self.value(next).preferred.is_some() {
                return;
            }
            (self.value_mut(next).preferred, last) = (Some(register), next);
        }
        if let Some((next, Some(index))) = self.value(last).becomes
            && self.value(next).preferred.is_none()
        {
            let whole = self.file.whole(self.value(next).class, register, index);
            // A tuple whose other parts are taken for long would only draw more values to the wrong place.
            let until = self.live.values[next.index()].start;
            let stays_taken = |&unit: &Unit| {
                self.owners[unit as usize].is_some_and(|owner| {
                    let last = self.lineage(owner).last().unwrap_or(owner);
                    self.value(last).becomes.is_none_or(|it| it.0 != next)
                        && self.live.values[owner.index()].end > until
                })
            };
            let whole = whole.filter(|&it| {
                let units = self.file.units(it);
                self.orders.allows(units, self.graph_of(next)) && !units.iter().any(stays_taken)
            });
            self.value_mut(next).preferred = whole;
            whole.inspect(|&whole| self.promise(whole, until));
        }
    }
}
