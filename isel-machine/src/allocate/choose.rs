//! Chooses the registers of one instruction's operands.
//!
//! An input claims its units *before* the instruction, a result claims them *after*, and a tied or
//! early-clobber result claims both. Any other value makes way, at a cost.

use super::Allocator;
use crate::registers::{Reg, Unit};
use isel_runtime::{RegClassId, SubRegIndex, VirtReg};
use smallvec::SmallVec;

/// How many registers the search may try, where the first choices have left an operand none.
const SEARCH_LIMIT: usize = 1 << 20;

/// One register that an instruction needs.
#[derive(Clone)]
pub(super) struct Demand {
    pub class: RegClassId,
    pub input: Option<VirtReg>,
    pub output: Option<VirtReg>,
    pub is_early: bool,
    pub is_fixed: bool,
    pub register: Option<Reg>,
    /// For a copy: the demand of its source, and the part of that.
    pub source: Option<(usize, Option<SubRegIndex>)>,
    /// For a tuple that is put together: what goes into each part.
    pub parts: SmallVec<[(VirtReg, SubRegIndex); 2]>,
}

impl Demand {
    fn is_before(&self) -> bool {
        self.input.is_some() || self.is_early
    }
}

/// For each unit, the demand that has it.
pub(super) struct Claims {
    pub before: Vec<Option<u16>>,
    pub after: Vec<Option<u16>>,
    pub is_clobbered: Vec<bool>,
}

impl Claims {
    pub fn new(units: usize) -> Self {
        Self {
            before: vec![None; units],
            after: vec![None; units],
            is_clobbered: vec![false; units],
        }
    }

    /// Whether the instruction writes a unit.
    pub fn is_written(&self, unit: Unit) -> bool {
        self.after[unit as usize].is_some() || self.is_clobbered[unit as usize]
    }

    pub fn is_untouched(&self, unit: Unit) -> bool {
        self.before[unit as usize].is_none() && !self.is_written(unit)
    }
}

impl Allocator<'_> {
    /// Gives each demand a register and claims it. Tells whether that is possible.
    pub(super) fn choose(&mut self, demands: &mut [Demand]) -> bool {
        let mut open = SmallVec::<[usize; 8]>::new();
        for number in 0..demands.len() {
            match demands[number].register {
                Some(register) if self.can_claim(demands, number, register) => {
                    self.claim(demands, number, register)
                }
                Some(_) => return false,
                None => open.push(number),
            }
        }
        for &number in &open {
            let Demand { class, input, output, .. } = demands[number];
            let stays = input.filter(|&it| output.is_none() || !self.survives(it));
            if let Some(home) = stays.and_then(|it| self.value(it).home)
                && self.file.is_in(home, class)
                && self.can_claim(demands, number, home)
            {
                self.claim(demands, number, home);
            }
        }
        // A result can go where an input dies, and a large tuple has the fewest places.
        open.sort_by_key(|&number| {
            let order = self.orders.of(demands[number].class, false);
            (!demands[number].is_before(), order.count())
        });
        for &number in &open {
            if demands[number].register.is_none() {
                match self.cheapest(demands, number) {
                    Some(register) => self.claim(demands, number, register),
                    None => return self.choose_anew(demands, &mut open),
                }
            }
        }
        true
    }

    fn can_claim(&self, demands: &[Demand], number: usize, register: Reg) -> bool {
        let demand = &demands[number];
        let shares = |other: u16| {
            let other = &demands[usize::from(other)];
            other.register == Some(register)
                && other.input == demand.input
                && !other.is_early
                && !demand.is_early
        };
        self.file.units(register).iter().all(|&unit| {
            (!demand.is_before() || self.claims.before[unit as usize].is_none_or(shares))
                && (demand.output.is_none() || self.claims.after[unit as usize].is_none())
                // Only a fixed result can be in a register that its instruction also destroys.
                && !(demand.output.is_some() && !demand.is_fixed && self.claims.is_clobbered[unit as usize])
        })
    }

    fn claim(&mut self, demands: &mut [Demand], number: usize, register: Reg) {
        let demand = &mut demands[number];
        demand.register = Some(register);
        for &unit in self.file.units(register) {
            if demand.is_before() {
                self.claims.before[unit as usize].get_or_insert(number as u16);
            }
            if demand.output.is_some() {
                self.claims.after[unit as usize] = Some(number as u16);
            }
        }
    }

    pub(super) fn unclaim(&mut self, demands: &mut [Demand], number: usize) {
        for &unit in demands[number].register.take().map_or(&[][..], |it| self.file.units(it)) {
            self.claims.before[unit as usize].take_if(|it| usize::from(*it) == number);
            self.claims.after[unit as usize].take_if(|it| usize::from(*it) == number);
        }
    }

    /// What it costs to take a value's register away. A use that is near counts most.
    pub(super) fn weight(&self, value: VirtReg) -> u64 {
        let state = self.value(value);
        let effort = if state.is_rematerialized {
            1
        } else if state.slot.is_some() {
            2
        } else {
            3
        };
        let distance = self.live.distance(value, self.block, self.position);
        (effort << 40) / (u64::from(distance) + 1)
    }

    /// The weight of the values that would lose their registers to a demand.
    fn cost(&self, demands: &[Demand], number: usize, register: Reg) -> u64 {
        let (demand, mut total, mut last) = (&demands[number], 0, None);
        for &unit in self.file.units(register) {
            let owner = self.owners[unit as usize];
            let holder = match self.claims.before[unit as usize]
                .map(|it| demands[usize::from(it)].input)
            {
                // A second copy of an input is no loss.
                Some(input) => input.filter(|&it| owner == input || self.value(it).home.is_none()),
                None => owner,
            };
            let is_kept = holder == demand.input && demand.output.is_none();
            let loses =
                |&it: &VirtReg| !is_kept && !self.claims.is_written(unit) && self.survives(it);
            if let Some(holder) = holder.filter(loses).filter(|&it| last != Some(it)) {
                total += self.weight(holder);
                last = Some(holder);
            }
        }
        total
    }

    fn cheapest(&self, demands: &[Demand], number: usize) -> Option<Reg> {
        let demand = &demands[number];
        let possible = |&it: &Reg| self.can_claim(demands, number, it);
        let value = demand.output.or(demand.input)?;
        let order = self.orders.of(demand.class, self.outlives_call(value)).filter(possible);
        let in_place = |tuple| {
            let stays = |&&(part, index): &&_| {
                self.value(part).home.is_some_and(|it| self.file.part(tuple, index) == Some(it))
            };
            demand.parts.iter().filter(stays).count()
        };
        if demand.parts.iter().any(|it| self.value(it.0).home.is_some()) {
            let rank =
                |&it: &Reg| (self.cost(demands, number, it), std::cmp::Reverse(in_place(it)));
            // Mostly one of the tuples that have a part in place, or the first open one, costs nothing.
            let around = demand.parts.iter().filter_map(|&(part, index)| {
                self.file.whole(demand.class, self.value(part).home?, index)
            });
            let is_allowed = |it: &Reg| {
                self.orders.allows(self.file.units(*it), self.graph_of(value)) && possible(it)
            };
            let mut near = SmallVec::<[Reg; 4]>::new();
            for tuple in self.wanted(value).into_iter().chain(around) {
                near.extend((!near.contains(&tuple) && is_allowed(&tuple)).then_some(tuple));
            }
            let best = near.into_iter().map(|it| (rank(&it), it)).min_by_key(|it| it.0);
            let is_spare = |it: Reg| self.is_free(it) && possible(&it);
            return (best.filter(|it| it.0.0 == 0).map(|it| it.1))
                .or_else(|| self.pick(value, None, is_spare))
                .or_else(|| order.min_by_key(rank));
        }
        let near = demand.source.and_then(|(source, index)| {
            let whole = demands[source].register?;
            index.map_or(Some(whole), |index| self.file.part(whole, index))
        });
        let is_open = |register: Reg| {
            let is_dead = |&unit: &Unit| {
                let claimant =
                    self.claims.before[unit as usize].and_then(|it| demands[usize::from(it)].input);
                [self.owners[unit as usize], claimant]
                    .into_iter()
                    .flatten()
                    .all(|it| !self.survives(it))
            };
            self.file.units(register).iter().all(is_dead) && possible(&register)
        };
        self.pick(value, near, is_open)
            .or_else(|| order.min_by_key(|&it| self.cost(demands, number, it)))
    }

    /// The register of a value's class whose owners, all of which `may_leave`, weigh least, and less than it.
    pub(super) fn cheapest_to_clear(
        &self,
        value: VirtReg,
        is_open: impl Fn(Reg) -> bool,
        may_leave: impl Fn(VirtReg) -> bool,
    ) -> Option<Reg> {
        let cost = |register: Reg| {
            let owners =
                self.file.units(register).iter().filter_map(|&it| self.owners[it as usize]);
            let total =
                owners.map(|it| may_leave(it).then(|| self.weight(it))).sum::<Option<u64>>();
            Some((total?, register))
        };
        let order = self.orders.of(self.value(value).class, false).filter(|&it| is_open(it));
        order
            .filter_map(cost)
            .min_by_key(|it| it.0)
            .filter(|it| it.0 < self.weight(value))
            .map(|it| it.1)
    }

    /// Searches for any registers that fit, with no regard to where the values are.
    #[cold]
    fn choose_anew(&mut self, demands: &mut [Demand], open: &mut [usize]) -> bool {
        open.iter().for_each(|&number| self.unclaim(demands, number));
        open.sort_by_key(|&number| self.orders.of(demands[number].class, false).count());
        self.search(demands, open, &mut { SEARCH_LIMIT })
    }

    fn search(&mut self, demands: &mut [Demand], open: &[usize], budget: &mut usize) -> bool {
        let Some((&number, rest)) = open.split_first() else { return true };
        for register in self.orders.of(demands[number].class, false) {
            *budget = budget.saturating_sub(1);
            if *budget > 0 && self.can_claim(demands, number, register) {
                self.claim(demands, number, register);
                if self.search(demands, rest, budget) {
                    return true;
                }
                self.unclaim(demands, number);
            }
        }
        false
    }
}
