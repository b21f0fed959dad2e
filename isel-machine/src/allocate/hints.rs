//! Finds the register that saves a value a move: that of the `PHI`, tuple or fixed operand that it becomes.

use super::Allocator;
use crate::operands::{OperandExt, parts};
use crate::registers::Reg;
use isel_runtime::{Constraint, InstId, VirtReg};

/// How many steps ahead a value looks for what it becomes.
const DEPTH: usize = 4;

impl Allocator<'_> {
    pub(super) fn find_hints(&mut self) {
        let (function, values) = (&*self.function, &mut self.values);
        for &block in &self.flow.order {
            for instruction in &function.block(block).instructions {
                let operands = instruction.operands(function);
                let result = operands.first().and_then(|it| it.virtual_def());
                for operand in operands.iter().filter(|it| it.part().is_none()) {
                    let Some(value) = operand.virtual_use().map(|it| &mut values[it.index()])
                    else {
                        continue;
                    };
                    match operand.constraint() {
                        Constraint::Fixed(register) => value.preferred = self.file.find(register),
                        Constraint::Tied(result) => {
                            value.becomes =
                                operands[usize::from(result)].as_virtual().map(|it| (it, None));
                        }
                        _ if instruction.opcode == InstId::COPY => {
                            value.becomes = result.map(|it| (it, None))
                        }
                        _ => {}
                    }
                }
                if matches!(instruction.opcode, InstId::REG_SEQUENCE | InstId::SUBREG_TO_REG) {
                    for (_, part, index) in parts(operands) {
                        values[part.index()].becomes = result.map(|it| (it, Some(index)));
                    }
                }
            }
            for phi in
                self.live.phi_inputs.of(block.index()).iter().filter(|it| it.input != it.result)
            {
                values[phi.input.index()].becomes = Some((phi.result, None));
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
    #[inline]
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
        let (state, outlives_call) = (self.value(value), self.outlives_call(value));
        if near.is_some() || state.preferred.is_some() || state.becomes.is_some() {
            let suits = |&register: &Reg| {
                let units = self.file.units(register);
                self.file.is_in(register, state.class)
                    && self.orders.allows(units, self.graph_of(value))
                    && !(outlives_call && self.orders.is_volatile(units))
                    && is_open(register)
            };
            let preferred = self.lineage(value).filter_map(|it| self.value(it).preferred);
            let found = near.into_iter().chain(preferred).find(suits);
            if let Some(found) =
                found.or_else(|| self.place_in_tuple(value, &is_open).filter(suits))
            {
                return Some(found);
            }
        }
        self.orders.of(state.class, outlives_call).find(|&it| is_open(it))
    }

    /// The value's part of the tuple that it goes into. The first part to be made looks for an empty one.
    fn place_in_tuple(&self, value: VirtReg, is_open: &dyn Fn(Reg) -> bool) -> Option<Reg> {
        let (tuple, index) = self.value(value).becomes?;
        let (index, tuple) = (index?, self.value(tuple));
        let whole =
            tuple.preferred.or_else(|| self.orders.of(tuple.class, false).find(|&it| is_open(it)));
        self.file.part(whole?, index)
    }

    /// Has the values that meet this one later look for the same register.
    #[inline]
    pub(super) fn spread_hint(&mut self, value: VirtReg, register: Reg) {
        self.value_mut(value).preferred = Some(register);
        let Some((next, index)) = self.value(value).becomes else { return };
        if self.value(next).preferred.is_none() {
            let mut tuples = self.orders.of(self.value(next).class, false);
            self.value_mut(next).preferred = match index {
                Some(index) => tuples.find(|&it| self.file.part(it, index) == Some(register)),
                None => Some(register),
            };
        }
    }
}
