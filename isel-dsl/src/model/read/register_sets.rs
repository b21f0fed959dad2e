//! Evaluates the set expressions of register classes and tuples.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Read, Reader, Reported};
use crate::model::{MAX_NESTING, MAX_REGISTERS, Meaning, Register, RegisterId, SubRegId};
use crate::records::{Dag, RecordId, Value, View};

/// Registers in order, each once.
type Set = Vec<RegisterId>;

pub(super) struct RegisterSets<'r, 'a> {
    reader: &'r mut Reader<'a>,
    /// `None` for a class or tuple list that has a mistake.
    known: FxHashMap<RecordId, Option<Rc<[RegisterId]>>>,
    /// Two lists of tuples may make the same one.
    tuples: FxHashMap<Vec<(SubRegId, RegisterId)>, RegisterId>,
    depth: usize,
}

impl<'r, 'a> RegisterSets<'r, 'a> {
    pub fn new(reader: &'r mut Reader<'a>) -> Self {
        Self { reader, known: FxHashMap::default(), tuples: FxHashMap::default(), depth: 0 }
    }

    /// The members of a `RegisterClass`, or the registers that a `RegisterTuples` makes.
    pub fn members(&mut self, record: RecordId) -> Read<Rc<[RegisterId]>> {
        if let Some(known) = self.known.get(&record) {
            return known.clone().ok_or(Reported);
        }
        let records = self.reader.records;
        let set = match records.field(record, "MemberList") {
            Some(list) => self.evaluate(record, list),
            None => self.tuples(record),
        };
        self.known.entry(record).or_insert(set.ok().map(Rc::from)).clone().ok_or(Reported)
    }

    fn tuples(&mut self, record: RecordId) -> Read<Set> {
        let records = self.reader.records;
        let indices = self.reader.subreg_indices(record);
        let lists = records.list_field(record, "SubRegs").unwrap_or_default();
        if indices.len() != lists.len() || lists.len() < 2 {
            let message = format!(
                "tuples need two or more indices and a set for each, but there are {} and {}",
                indices.len(),
                lists.len()
            );
            return Err(self.reader.error(record, records.span(record), message));
        }
        let parts = self.evaluate_each(record, lists)?;
        let count = parts.iter().map(Vec::len).min().unwrap_or(0);
        if self.reader.model.registers.len() + count > MAX_REGISTERS {
            return Err(self.reader.too_many_registers(record));
        }
        let registers = &mut self.reader.model.registers;
        let tuples = &mut self.tuples;
        let tuple = |row: usize| {
            let subregs: Vec<_> =
                indices.iter().zip(&parts).map(|(&index, part)| (index, part[row])).collect();
            let names: Vec<_> = subregs.iter().map(|&(_, part)| &*registers[part].name).collect();
            let (name, record, aliases, classes) = (names.join("_"), None, Vec::new(), Vec::new());
            *tuples.entry(subregs).or_insert_with_key(|subregs| {
                registers.push(Register {
                    name,
                    record,
                    aliases,
                    subregs: subregs.clone(),
                    classes,
                })
            })
        };
        Ok((0..count).map(tuple).collect())
    }

    fn evaluate_each(&mut self, owner: RecordId, values: &[Value]) -> Read<Vec<Set>> {
        values.iter().map(|&value| self.evaluate(owner, value)).collect()
    }

    fn evaluate(&mut self, owner: RecordId, value: Value) -> Read<Set> {
        let records = self.reader.records;
        if self.depth == MAX_NESTING {
            let message = format!(
                "this set of registers contains itself, or nests more than {MAX_NESTING} deep"
            );
            return Err(self.reader.error(owner, records.span(owner), message));
        }
        self.depth += 1;
        let set = match records.view(value) {
            View::Def(def) => self.def(owner, def),
            View::List(values) => {
                self.evaluate_each(owner, values).map(|sets| unique(sets.concat()))
            }
            View::Dag(dag) => self.operation(owner, value, dag),
            _ => {
                let message = format!("{} is not a set of registers", records.display(value));
                Err(self.reader.error(owner, records.span(owner), message))
            }
        };
        self.depth -= 1;
        set
    }

    fn def(&mut self, owner: RecordId, def: RecordId) -> Read<Set> {
        let records = self.reader.records;
        match self.reader.model.meanings.of(def) {
            Meaning::Register(register) => Ok(vec![register]),
            _ if records.is_a_named(def, "RegisterClass")
                || records.is_a_named(def, "RegisterTuples") =>
            {
                Ok(self.members(def)?.to_vec())
            }
            _ => {
                Err(self.reader.wrong_kind(owner, "MemberList", def, "a register or a set of them"))
            }
        }
    }

    fn operation(&mut self, owner: RecordId, value: Value, dag: Dag<'_>) -> Read<Set> {
        let records = self.reader.records;
        let name = dag.operator.as_def().map_or("", |def| records.name(def));
        let usage = match (name, dag.values) {
            ("add", values) => return Ok(unique(self.evaluate_each(owner, values)?.concat())),
            ("interleave", values) => {
                let sets = self.evaluate_each(owner, values)?;
                let rows = 0..sets.iter().map(Vec::len).max().unwrap_or(0);
                return Ok(unique(
                    rows.flat_map(|row| sets.iter().filter_map(move |set| set.get(row).copied()))
                        .collect(),
                ));
            }
            ("sub", [first, rest @ ..]) | ("and", [first, rest @ ..]) if !rest.is_empty() => {
                let mut set = self.evaluate(owner, *first)?;
                let others: FxHashSet<_> =
                    self.evaluate_each(owner, rest)?.into_iter().flatten().collect();
                if name == "sub" || rest.len() == 1 {
                    set.retain(|register| others.contains(register) == (name == "and"));
                    return Ok(set);
                }
                "takes two sets"
            }
            ("sub" | "and", _) => "takes two sets",
            ("shl" | "trunc" | "rotl" | "rotr" | "decimate", values) => {
                if let &[set, amount] = values
                    && let Some(amount) = records.as_int(amount)
                    && let Some(set) = slice(name, self.evaluate(owner, set)?, amount)
                {
                    return Ok(set);
                }
                "takes a set and a positive number"
            }
            ("sequence", [format, numbers @ ..]) => {
                let numbers: Option<Vec<_>> =
                    numbers.iter().map(|&n| u32::try_from(records.as_int(n)?).ok()).collect();
                match (records.as_str(*format), numbers.as_deref()) {
                    (Some(format), Some(&[from, to])) => {
                        return self.sequence(owner, value, format, [from, to, 1]);
                    }
                    (Some(format), Some(&[from, to, step])) if step > 0 => {
                        return self.sequence(owner, value, format, [from, to, step]);
                    }
                    _ => {
                        "takes a name such as \"R%u\", the first and last number, and perhaps a step"
                    }
                }
            }
            _ => {
                "is not one of add, sub, and, shl, trunc, rotl, rotr, decimate, interleave and sequence"
            }
        };
        let message = format!("'{}' {usage}", records.display(dag.operator));
        Err(self.reader.error(owner, records.dag_span(owner, value), message))
    }

    fn sequence(
        &mut self,
        owner: RecordId,
        dag: Value,
        format: &str,
        [from, to, step]: [u32; 3],
    ) -> Read<Set> {
        let records = self.reader.records;
        let Some((before, after)) =
            ["%u", "%d", "%i"].iter().find_map(|mark| format.split_once(mark))
        else {
            let message = "the name in a sequence needs a %u, for the number";
            return Err(self.reader.error(owner, records.dag_arg_span(owner, dag, 0), message));
        };
        let mut set = Vec::new();
        for distance in (0..=from.abs_diff(to)).step_by(step as usize) {
            let name = format!(
                "{before}{}{after}",
                if from <= to { from + distance } else { from - distance }
            );
            let Some(def) = records.def(&name) else {
                let message =
                    format!("this sequence names '{name}', but there is no such register");
                return Err(self.reader.error(owner, records.dag_span(owner, dag), message));
            };
            set.extend(self.def(owner, def)?);
        }
        Ok(unique(set))
    }
}

/// `None` if the operator cannot take this amount.
fn slice(operator: &str, mut set: Set, amount: i64) -> Option<Set> {
    let turn = amount.rem_euclid(set.len().max(1) as i64) as usize;
    match (operator, usize::try_from(amount)) {
        ("rotl", _) => set.rotate_left(turn),
        ("rotr", _) => set.rotate_right(turn),
        ("shl", Ok(count)) => drop(set.drain(..count.min(set.len()))),
        ("trunc", Ok(count)) => set.truncate(count),
        ("decimate", Ok(step @ 1..)) => set = set.into_iter().step_by(step).collect(),
        _ => return None,
    }
    Some(set)
}

fn unique(mut set: Set) -> Set {
    let mut seen = FxHashSet::with_capacity_and_hasher(set.len(), Default::default());
    set.retain(|&register| seen.insert(register));
    set
}
