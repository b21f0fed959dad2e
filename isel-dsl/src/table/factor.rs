//! Merges the patterns of one root opcode into a tree that makes each shared check once.
//!
//! Built-in checks may run in any order that has their values at hand. A pattern moves ahead of
//! another only if no DAG matches both, so the first that matches still wins.

use std::collections::{BTreeMap, VecDeque};

use isel_runtime::ValueType;
use isel_runtime::format::{Case, Field, List, Op, POINTER_TYPE, Probe};

use super::checks::{Check, Demand, End, Path, PathId, Places, ROOT, Row};
use super::pools::Pools;

/// How many patterns another may overtake at once, and how many of the first pattern's checks
/// compete to be next. Both keep the time linear.
const OVERTAKE_LIMIT: usize = 12;
const CANDIDATE_LIMIT: usize = 6;

const NOT_LOADED: u32 = u32::MAX;

pub(super) struct Factorer<'a> {
    places: &'a Places,
    pools: &'a mut Pools,
    /// For each path, its slot at this point of the tree.
    slots: Vec<u32>,
    /// The path in each slot, if any pattern has a use for it.
    loaded: Vec<Option<PathId>>,
}

impl<'a> Factorer<'a> {
    pub fn new(places: &'a Places, pools: &'a mut Pools) -> Self {
        let mut slots = vec![NOT_LOADED; places.paths.len()];
        slots[ROOT as usize] = 0;
        Self { places, pools, slots, loaded: vec![Some(ROOT)] }
    }

    /// Writes the tree for rows that are in priority order.
    pub fn write_tree(&mut self, rows: Vec<Row<'_>>, out: &mut Vec<u8>) {
        let depth = self.loaded.len();
        let mut rows = VecDeque::from(rows);
        let mut alternative = Vec::new();
        while !rows.is_empty() {
            let check = self.choose(&rows);
            let group = self.take_group(check, &mut rows);
            if !rows.is_empty() {
                self.write_alternative(check, group, &mut alternative);
                Op::Try { skip: alternative.len() as u32 }.write(out);
                out.append(&mut alternative);
            } else if let Some(check) = check.filter(|&check| !is_switch(check, &group)) {
                // A run of checks that all rows share needs no recursion.
                self.write_check(check, out);
                rows.extend(group.into_iter().map(|(_, row)| row));
            } else {
                self.write_alternative(check, group, out);
            }
        }
        self.unload(depth);
    }

    /// The first row's check that the longest run of rows shares; none if that row is done.
    fn choose(&self, rows: &VecDeque<Row<'_>>) -> Option<Check> {
        let first = &rows[0].checks;
        let candidates = first.iter().take_while(|check| !check.runs_code());
        let (mut best, mut longest) = (*first.first()?, 0);
        for &check in candidates.filter(|&&check| self.is_ready(check)).take(CANDIDATE_LIMIT) {
            let run = rows.iter().take_while(|row| position(row, check).is_some()).count();
            if run > longest {
                (best, longest) = (check, run);
            }
            if run == rows.len() {
                break;
            }
        }
        Some(best)
    }

    fn is_ready(&self, check: Check) -> bool {
        let other = if let Demand::Same(other) | Demand::SameType(other) = check.demand {
            other
        } else {
            ROOT
        };
        self.slot(check.path) != NOT_LOADED && self.slot(other) != NOT_LOADED
    }

    /// Takes out the rows that go below `check`, each with its own form of the check removed.
    fn take_group<'r>(
        &self,
        check: Option<Check>,
        rows: &mut VecDeque<Row<'r>>,
    ) -> Vec<(Demand, Row<'r>)> {
        let Some(check) = check else {
            return rows.pop_front().map(|row| (Demand::Unshared, row)).into_iter().collect();
        };
        let (mut group, mut overtaken) = (Vec::new(), Vec::<Row<'_>>::new());
        while overtaken.len() < OVERTAKE_LIMIT {
            let Some(mut row) = rows.pop_front() else { break };
            match position(&row, check).filter(|_| overtaken.iter().all(|x| are_exclusive(x, &row)))
            {
                Some(index) => group.push((row.checks.remove(index).demand, row)),
                None => overtaken.push(row),
            }
        }
        overtaken.into_iter().rev().for_each(|row| rows.push_front(row));
        group
    }

    fn write_alternative(
        &mut self,
        check: Option<Check>,
        group: Vec<(Demand, Row<'_>)>,
        out: &mut Vec<u8>,
    ) {
        match check {
            None => self.write_end(&group[0].1, out),
            Some(check @ Check { path, demand: Demand::Is(probe, _) })
                if is_switch(check, &group) =>
            {
                self.write_switch(probe, path, group, out);
            }
            Some(check) => {
                let depth = self.loaded.len();
                self.write_check(check, out);
                self.write_tree(group.into_iter().map(|(_, row)| row).collect(), out);
                self.unload(depth);
            }
        }
    }

    fn write_switch(
        &mut self,
        probe: Probe,
        path: PathId,
        group: Vec<(Demand, Row<'_>)>,
        out: &mut Vec<u8>,
    ) {
        let mut by_key = BTreeMap::<u32, Vec<_>>::new();
        for (demand, row) in group {
            let Demand::Is(_, key) = demand else {
                unreachable!("a switch has only its own cases")
            };
            by_key.entry(key).or_default().push(row);
        }
        let (mut cases, mut trees) = (Vec::new(), Vec::new());
        for (key, rows) in by_key {
            Case { key, offset: trees.len() as u32 }.push(&mut cases);
            self.write_tree(rows, &mut trees);
        }
        Op::Switch { probe, slot: self.slot(path), cases: &cases }.write(out);
        out.append(&mut trees);
    }

    fn write_check(&mut self, Check { path, demand }: Check, out: &mut Vec<u8>) {
        let slot = self.slot(path);
        let list = match demand {
            Demand::AddressSpace { list } => {
                List::encode(self.places.lists[list as usize].iter().copied())
            }
            Demand::Test { list, .. } => self.slot_list(&self.places.lists[list as usize]),
            _ => Vec::new(),
        };
        let op = match demand {
            Demand::Is(Probe::Opcode, key) => Op::Opcode { slot, key },
            Demand::Is(Probe::Type, key) => {
                Op::Type { slot, ty: self.pools.ty(Some(ValueType::from_raw(key))) }
            }
            Demand::Is(probe, key) => Op::Is { probe, slot, key },
            Demand::PointerType => Op::Type { slot, ty: POINTER_TYPE },
            Demand::Operands(count) => Op::Operands { slot, count },
            Demand::LeadingOperands(count) => Op::LeadingOperands { slot, count },
            Demand::Result(number) => Op::Result { slot, number },
            Demand::Same(other) => Op::Same { slot, other: self.slot(other) },
            Demand::Integer { least, most, step } => Op::Integer { slot, least, most, step },
            Demand::SameType(other) => Op::SameType { slot, other: self.slot(other) },
            Demand::Constant(number) => Op::Constant { slot, bits: number as u64 },
            Demand::Splat(number) => Op::Splat { slot, bits: number as u64 },
            Demand::Filled(bit) => Op::Filled { slot, bit: bit.into() },
            Demand::Uses(count) => Op::Uses { slot, count },
            Demand::Unshared => Op::Unshared { slot },
            Demand::AddressSpace { .. } => Op::AddressSpace { slot, spaces: List(&list) },
            Demand::Aligned(bytes) => Op::Aligned { slot, bytes },
            Demand::Ordering(orderings) => Op::Ordering { slot, orderings },
            Demand::Condition(condition) => Op::Condition { condition },
            Demand::Test { test, .. } => Op::Test { slot, test, operands: List(&list) },
            Demand::Complex { complex, parent, count } => {
                Op::Complex { slot, parent: self.slot(parent), complex, count }
            }
        };
        op.write(out);
        match demand {
            Demand::Operands(count) | Demand::LeadingOperands(count) => {
                (0..count).for_each(|index| self.load(Path::Operand(path, index)));
            }
            Demand::Result(number) => self.load(Path::Result(path, number)),
            Demand::Complex { complex, count, .. } => {
                (0..count).for_each(|index| self.load(Path::Yielded(path, complex, index)));
            }
            _ => {}
        }
    }

    fn write_end(&self, row: &Row<'_>, out: &mut Vec<u8>) {
        let pattern = row.pattern;
        match &row.end {
            End::Refuse(message) => Op::Refuse { pattern, message: message.as_bytes() }.write(out),
            End::Accept { recipe, arguments, folded } => {
                let (arguments, folded) = (self.slot_list(arguments), self.slot_list(folded));
                Op::Accept {
                    pattern,
                    recipe: *recipe,
                    arguments: List(&arguments),
                    folded: List(&folded),
                }
                .write(out);
            }
        }
    }

    fn slot(&self, path: PathId) -> u32 {
        self.slots[path as usize]
    }

    fn slot_list(&self, paths: &[PathId]) -> Vec<u8> {
        List::encode(paths.iter().map(|&path| self.slot(path)))
    }

    fn load(&mut self, path: Path) {
        let path = self.places.paths.get_index_of(&path);
        path.inspect(|&path| self.slots[path] = self.loaded.len() as u32);
        self.loaded.push(path.map(|path| path as PathId));
    }

    fn unload(&mut self, depth: usize) {
        for path in self.loaded.drain(depth..).flatten() {
            self.slots[path as usize] = NOT_LOADED;
        }
    }
}

/// Where the row has a check that can be made now, together with `check`.
fn position(row: &Row<'_>, check: Check) -> Option<usize> {
    let reach = if check.runs_code() { 1 } else { usize::MAX };
    row.checks.iter().take(reach).position(|&own| own.goes_with(check))
}

fn is_switch(check: Check, group: &[(Demand, Row<'_>)]) -> bool {
    group.iter().any(|(demand, _)| *demand != check.demand)
}

/// Whether the rows want different answers to one question.
fn are_exclusive(one: &Row<'_>, other: &Row<'_>) -> bool {
    let mut questions = one.checks.iter().filter(|check| matches!(check.demand, Demand::Is(..)));
    questions.any(|&check| other.checks.iter().any(|&its| its.goes_with(check) && its != check))
}
