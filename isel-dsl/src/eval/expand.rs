//! Loops and multiclasses: lists of entries, copied with their variables replaced.

use std::rc::Rc;
use std::sync::Arc;

use super::pass::{Bindings, Pass};
use super::report::{Subject, all};
use super::{Eval, Evaluator, Failed};
use crate::diagnostics::Remark;
use crate::limits;
use crate::records::op::Op;
use crate::records::places::{Turn, Use};
use crate::records::term::Needs;
use crate::records::{Check, Record, Symbol, Template, Value};
use crate::source::Span;

/// How many of the loops around a def a message names.
const LOOPS_NAMED: usize = 4;

/// A statement that has been evaluated as far as its variables allow.
#[derive(Clone)]
pub(super) enum Entry {
    Def(Record),
    Check(Check),
    Loop(Loop),
}

/// A `foreach`, or without a variable a branch of an `if`: a loop over one element or none.
#[derive(Clone)]
pub(super) struct Loop {
    pub span: Span,
    pub variable: Option<Symbol>,
    pub list: Value,
    pub body: Vec<Entry>,
}

#[derive(Clone)]
pub(super) struct Multiclass {
    pub span: Span,
    pub template: Arc<Template>,
    pub entries: Rc<Vec<Entry>>,
    /// An error has left it without some of its entries.
    pub is_broken: bool,
}

/// One copying of entries.
pub(super) struct Expansion {
    pub bindings: Bindings,
    pub kinds: Needs,
    /// The indices of the bindings that are loops' variables.
    pub turns: Vec<usize>,
    /// No variable is left open, so every loop must run now.
    pub is_final: bool,
    /// The multiclass whose entries these are.
    pub origin: Option<Use>,
    /// Where the copies go; without it they take effect at once.
    pub copies: Option<Vec<Entry>>,
}

impl Evaluator<'_> {
    /// Hands `entry` to the innermost loop or multiclass, or else lets it take effect.
    pub(super) fn add(&mut self, entry: Entry) -> Eval<()> {
        if let Some(body) = self.loops.last_mut() {
            body.push(entry);
            return Ok(());
        }
        let is_final = self.open_multiclass.is_none();
        match entry {
            Entry::Loop(each) => {
                let copies = (!is_final).then(Vec::new);
                let mut expansion = Expansion {
                    bindings: Bindings::new(),
                    kinds: Needs::NONE,
                    turns: vec![],
                    is_final,
                    origin: None,
                    copies,
                };
                let outcome = self.expand_loop(&each, &mut expansion);
                self.add_to_multiclass(expansion.copies.unwrap_or_default());
                outcome
            }
            Entry::Def(record) if is_final => self.define(record),
            Entry::Check(check) if is_final => self.run_check(check),
            entry => {
                self.add_to_multiclass([entry]);
                Ok(())
            }
        }
    }

    pub(super) fn add_to_multiclass(&mut self, entries: impl IntoIterator<Item = Entry>) {
        if let Some(multiclass) =
            self.open_multiclass.and_then(|name| self.multiclasses.get_mut(&name))
        {
            Rc::make_mut(&mut multiclass.entries).extend(entries);
        }
    }

    fn expansion_pass(&mut self, expansion: &Expansion) -> Pass {
        self.substitution(expansion.kinds.or(Needs::MULTICLASS_PARAM), expansion.bindings.clone())
    }

    pub(super) fn expand(&mut self, entries: &[Entry], expansion: &mut Expansion) -> Eval<()> {
        self.spend(8 + expansion.bindings.len())?;
        let mut shared = self.expansion_pass(expansion);
        let mut outcome = Ok(());
        for entry in entries {
            // Once a record has been defined, an earlier result of the pass may be out of date.
            if expansion.copies.is_none() {
                self.spend(2 + expansion.bindings.len() / 4)?;
                shared = self.expansion_pass(expansion);
            }
            let copy = match entry {
                Entry::Loop(each) => self.expand_loop(each, expansion).map(|()| None),
                Entry::Def(record) => self.copy_record(record, expansion, &mut shared).map(Some),
                &Entry::Check(mut check) => {
                    let mut pass = self.expansion_pass(expansion);
                    self.budget.bytes +=
                        if expansion.copies.is_some() { size_of::<Entry>() } else { 0 };
                    self.spend(8)
                        .and_then(|()| self.resolve_check(&mut check, &mut pass))
                        .map(|()| Some(Entry::Check(check)))
                }
            };
            let result = match (copy, &mut expansion.copies) {
                (Ok(Some(copy)), Some(copies)) => {
                    copies.push(copy);
                    Ok(())
                }
                (Ok(Some(Entry::Def(record))), None) => self.define(record),
                (Ok(Some(Entry::Check(check))), None) => self.run_check(check),
                (other, _) => other.map(drop),
            };
            outcome = outcome.and(result);
            if self.budget.is_halted {
                return Err(Failed);
            }
        }
        outcome
    }

    fn copy_record(
        &mut self,
        record: &Record,
        expansion: &Expansion,
        pass: &mut Pass,
    ) -> Eval<Entry> {
        self.charge(record)?;
        let mut copy = record.clone();
        copy.turn = self.turn_of_copy(record.turn, expansion)?;
        if let Some(origin) = expansion.origin {
            copy.trail = self.db.places.extend_trail(copy.trail, origin);
        }
        let outcome = self.about(Subject::of(&copy), |this| this.resolve_record(&mut copy, pass));
        outcome.inspect_err(|_| self.abandon(copy.name, false))?;
        Ok(Entry::Def(copy))
    }

    /// The values of the loops around a copy. They are for messages, so nothing is evaluated for them.
    fn turn_of_copy(&mut self, turn: Turn, expansion: &Expansion) -> Eval<Turn> {
        let is_open = |(_, value): (Symbol, Value)| self.op_of(value) == Some(Op::Var);
        if expansion.turns.is_empty() && !self.db.places.loop_values(turn).any(is_open) {
            return Ok(turn);
        }
        let bound = |(variable, value): (Symbol, Value)| {
            let name = self.db.terms.open(value, Op::Var).and_then(|it| it[0].as_symbol());
            let binding = expansion.bindings.iter().rfind(|it| Some(it.0) == name);
            (variable, binding.map_or(value, |it| it.1))
        };
        let outer = expansion.turns.iter().rev().map(|&index| expansion.bindings[index]);
        let values: Bindings =
            self.db.places.loop_values(turn).map(bound).chain(outer).take(LOOPS_NAMED).collect();
        self.budget.bytes += 12 * values.len();
        self.spend(values.len())?;
        let extend = |turn, (variable, value)| self.db.places.extend_turn(turn, variable, value);
        Ok(values.into_iter().rev().fold(Turn::default(), extend))
    }

    fn expand_loop(&mut self, each: &Loop, expansion: &mut Expansion) -> Eval<()> {
        self.spend(16 + expansion.bindings.len())?;
        let mut pass = self.expansion_pass(expansion);
        let mut list = self.resolve(each.list, &mut pass)?;
        if let (true, Some(choice)) = (expansion.is_final, self.open(list, Op::If)) {
            // The condition may ask whether a record exists.
            let mut pass = self.expansion_pass(expansion);
            pass.make_final();
            let condition = self.resolve(choice[0], &mut pass)?;
            match self.db.as_bool(condition) {
                Some(holds) => list = choice[if holds { 1 } else { 2 }],
                None => return Err(self.stuck_loop(each, "this condition", condition)),
            }
        }
        let Some(elements) = self.open(list, Op::List) else {
            if expansion.is_final {
                return Err(self.stuck_loop(each, "the list of this loop", list));
            }
            self.budget.bytes += size_of::<Entry>();
            let outer = expansion.copies.replace(vec![]);
            let outcome = self.descend_into(each, |this| this.expand(&each.body, expansion));
            let body = std::mem::replace(&mut expansion.copies, outer).unwrap_or_default();
            expansion.copies.get_or_insert_default().push(Entry::Loop(Loop {
                list,
                body,
                ..*each
            }));
            return outcome;
        };

        self.spend(elements.len())?;
        let (kinds, origin) = (expansion.kinds, expansion.origin);
        expansion.origin = origin.map(|origin| Use { is_listed: false, ..origin });
        let outcome = all(elements.into_iter().map(|element| {
            if self.budget.is_halted {
                return Err(Failed);
            }
            let (reported, bound) = (self.diagnostics.len(), expansion.bindings.len());
            if let Some(variable) = each.variable {
                expansion.kinds = self.kinds_named(variable, kinds.or(Needs::LOOP));
                expansion.turns.push(bound);
                expansion.bindings.push((variable, element));
            }
            let outcome = self.descend_into(each, |this| this.expand(&each.body, expansion));
            expansion.bindings.truncate(bound);
            expansion.turns.pop_if(|index| *index == bound);
            if let (Some(variable), Err(_)) = (each.variable, &outcome) {
                let note = Remark { span: None, text: self.db.loop_note(variable, element) };
                for diagnostic in &mut self.diagnostics[reported..] {
                    if !diagnostic.notes.contains(&note) {
                        diagnostic.notes.push(note.clone());
                    }
                }
            }
            outcome
        }));
        (expansion.kinds, expansion.origin) = (kinds, origin);
        outcome
    }

    fn descend_into(&mut self, each: &Loop, work: impl FnOnce(&mut Self) -> Eval<()>) -> Eval<()> {
        if self.budget.loop_depth >= limits::NESTING {
            let limit = limits::NESTING;
            return Err(
                self.error(each.span, format!("nesting is too deep: the limit is {limit} levels"))
            );
        }
        self.budget.loop_depth += 1;
        let outcome = work(self);
        self.budget.loop_depth -= 1;
        outcome
    }

    fn stuck_loop(&mut self, each: &Loop, what: &str, value: Value) -> Failed {
        self.broken.stems.insert(String::new());
        let subject =
            Subject { span: each.span, extent: each.span, ..Subject::of(&Record::default()) };
        self.about(subject, |this| this.unresolved(what, value))
    }

    /// Does `work` on each def among `entries`, and drops those for which it fails.
    pub(super) fn for_each_def(
        &mut self,
        entries: &mut Vec<Entry>,
        work: &mut dyn FnMut(&mut Self, &mut Record) -> Eval<()>,
    ) -> Eval<()> {
        let mut outcome = Ok(());
        entries.retain_mut(|entry| {
            let result = match entry {
                _ if self.budget.is_halted => Err(Failed),
                Entry::Def(record) => self.about(Subject::of(record), |this| work(this, record)),
                Entry::Loop(each) => self.for_each_def(&mut each.body, work),
                Entry::Check(_) => Ok(()),
            };
            let stays = result.is_ok();
            if !stays {
                outcome = result;
            }
            stays
        });
        outcome
    }

    /// Notes that the record called `name` is not made, or with `is_stem` those of a `defm`.
    pub(super) fn abandon(&mut self, name: Value, is_stem: bool) {
        if let Some(multiclass) =
            self.open_multiclass.and_then(|name| self.multiclasses.get_mut(&name))
        {
            multiclass.is_broken = true;
        } else if let (Some(name), false) = (self.db.as_str(name), is_stem) {
            self.broken.names.insert(name.to_owned());
        } else if !self.has_variable(name, &|variable| variable.is_none()) {
            // Of a name that is pasted together, the first piece of text is certain.
            let mut pieces = vec![name];
            let mut stem = "";
            while let (Some(piece), "") = (pieces.pop(), stem) {
                stem = self.db.as_str(piece).unwrap_or_default();
                pieces.extend(
                    self.db.terms.open(piece, Op::StrConcat).unwrap_or_default().iter().rev(),
                );
            }
            let is_few = self.broken.stems.len() < limits::ERRORS;
            self.broken.stems.insert(if is_few { stem.to_owned() } else { String::new() });
        }
    }
}
