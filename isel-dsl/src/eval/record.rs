//! Building one record: inheriting, setting fields, and completing it.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::arguments::Arguments;
use super::pass::Pass;
use super::report::{Subject, all};
use super::{Eval, Evaluator, Failed};
use crate::diagnostics::{Diagnostic, Severity};
use crate::limits;
use crate::records::op::Op;
use crate::records::places::Turn;
use crate::records::shape::{Field, ShapeId};
use crate::records::term::{Needs, Site};
use crate::records::types::Type;
use crate::records::{Check, Record, RecordId, Role, Symbol, Value};
use crate::source::Span;

/// The record whose text is being read.
pub(super) enum Open {
    Nothing,
    /// A class is visible to its own body, so it is built in place.
    Class(RecordId),
    Def(Record),
}

/// `let name{bits} = value`.
#[derive(Clone)]
pub(super) struct Let {
    pub name: Symbol,
    pub span: Span,
    /// For each bit of the value, the bit of the field; empty for the whole field.
    pub bits: Rc<[usize]>,
    pub value: Value,
    pub site: Site,
}

/// What inheriting from a class does to a shape.
pub(super) struct Merge {
    pub shape: ShapeId,
    /// Where each of the class's fields goes.
    positions: Box<[u32]>,
}

#[derive(Default)]
pub(super) struct Merges {
    known: FxHashMap<(ShapeId, RecordId, ShapeId), Rc<Merge>>,
    /// The shape that only the open record has, and that can therefore grow in place.
    pub private: Option<ShapeId>,
}

impl Evaluator<'_> {
    pub(super) fn open_record(&self) -> Option<&Record> {
        match &self.open {
            Open::Nothing => None,
            Open::Class(id) => Some(self.db.record(*id)),
            Open::Def(record) => Some(record),
        }
    }

    pub(super) fn open_record_mut(&mut self) -> &mut Record {
        match &mut self.open {
            Open::Nothing => unreachable!("only a record's body changes a record"),
            Open::Class(id) => &mut self.db.records[id.index()],
            Open::Def(record) => record,
        }
    }

    fn field_in(&self, shape: ShapeId, name: Symbol) -> Option<(usize, Field)> {
        let layout = &self.db.shapes[shape.index()].layout;
        layout.position(name).map(|position| (position, layout.fields[position]))
    }

    fn field_at(&self, shape: ShapeId, position: usize) -> Field {
        self.db.shapes[shape.index()].layout.fields[position]
    }

    pub(super) fn open_field(&self, name: Symbol) -> Option<(usize, Field)> {
        self.field_in(self.open_record()?.shape, name)
    }

    pub(super) fn open_field_names(&self) -> impl Iterator<Item = Symbol> {
        let layout = self.open_record().map(|record| &self.db.shapes[record.shape.index()].layout);
        layout.into_iter().flat_map(|layout| &layout.fields).map(|field| field.name)
    }

    /// Counts a new record, or a copy of one, against the limits.
    pub(super) fn charge(&mut self, record: &Record) -> Eval<()> {
        self.budget.bytes +=
            size_of::<Record>() + 4 * record.values.len() + 24 * record.checks.len();
        self.spend(40 + record.values.len() / 8 + record.checks.len())
    }

    /// Adds a field to the open record, or resets the one of that name.
    pub(super) fn declare(&mut self, field: Field) -> Eval<()> {
        let existing = self.open_field(field.name);
        let unset = self.stored(Value::UNSET, field.ty, Site::NONE)?.unwrap_or_default();
        if let Some((position, old)) = existing {
            self.open_record_mut().values[position] = self.redeclared(old, field, unset)?;
            return Ok(());
        }
        let mut shape = self.open_record_mut().shape;
        if self.merges.private != Some(shape) {
            shape = self.copy_shape(shape, true)?;
            self.merges.private = Some(shape);
        }
        Arc::make_mut(&mut self.db.shapes[shape.index()].layout).push(field);
        let record = self.open_record_mut();
        record.shape = shape;
        record.values.push(unset);
        Ok(())
    }

    /// The value of field `old` once it is declared again as `new` with `value`. It keeps its type.
    fn redeclared(&mut self, old: Field, new: Field, value: Value) -> Eval<Value> {
        self.stored(value, old.ty, Site::NONE)?.ok_or_else(|| {
            let (name, old, new) =
                (self.db.text(old.name), self.type_text(old.ty), self.type_text(new.ty));
            let message =
                format!("field '{name}' is declared as {new}, but is already of type {old}");
            self.fault_with(Diagnostic::error(self.budget.token, message))
        })
    }

    fn copy_shape(&mut self, shape: ShapeId, will_grow: bool) -> Eval<ShapeId> {
        let copy = self.db.shapes[shape.index()].clone();
        let fields = if will_grow { copy.layout.fields.len() } else { 0 };
        self.budget.bytes += 200 + 32 * fields + 4 * copy.superclasses.len();
        self.spend(40 + fields)?;
        self.db.shapes.push(copy);
        Ok(ShapeId(self.db.shapes.len() as u32 - 1))
    }

    /// The shape that a record of shape `from` has once it derives from `class`, named at `span`.
    pub(super) fn merge(&mut self, from: ShapeId, class: RecordId, span: Span) -> Eval<Rc<Merge>> {
        let key = (from, class, self.db.record(class).shape);
        if let Some(merge) = self.merges.known.get(&key) {
            return Ok(merge.clone());
        }
        self.merges.private.take_if(|private| [key.0, key.2].contains(private));
        let (ours, theirs) = (&self.db.shapes[from.index()], self.db.shape(class).clone());
        if ours.superclasses.contains(&class) {
            let message = format!("this record already derives from '{}'", self.db.name(class));
            return Err(self.fault_with(Diagnostic::error(span, message)));
        }
        let ancestry = ours.ancestry + theirs.ancestry + 1;
        if ancestry > limits::SUPERCLASSES {
            return Err(self.error(
                span,
                format!("this is over the limit of {} superclasses", limits::SUPERCLASSES),
            ));
        }
        let is_first = ours.layout.fields.is_empty();
        let grows = !is_first
            && theirs.layout.fields.iter().any(|it| ours.layout.position(it.name).is_none());
        let inherited = theirs.superclasses.iter().filter(|it| !ours.superclasses.contains(it));
        let inherited: Vec<_> = inherited.chain([&class]).copied().collect();
        let parents = [&ours.parents[..], &[class]].concat();
        self.budget.bytes += 4 * (inherited.len() + theirs.layout.fields.len());
        self.spend(
            ours.superclasses.len() * theirs.superclasses.len() / 8 + theirs.layout.fields.len(),
        )?;

        let (id, ty) = (self.copy_shape(from, grows)?, self.db.record_type(&parents));
        let shape = &mut self.db.shapes[id.index()];
        (shape.parents, shape.ancestry, shape.ty) = (parents.into(), ancestry, ty);
        shape.superclasses.extend(inherited);
        let positions = if is_first {
            shape.layout = theirs.layout;
            Box::default()
        } else {
            let place = |&field: &Field| {
                shape.layout.position(field.name).unwrap_or_else(|| {
                    Arc::make_mut(&mut shape.layout).push(field);
                    shape.layout.fields.len() - 1
                }) as u32
            };
            theirs.layout.fields.iter().map(place).collect()
        };
        let merge = Rc::new(Merge { shape: id, positions });
        self.merges.known.insert(key, merge.clone());
        Ok(merge)
    }

    /// Makes `record` derive from `class`, which is named at `span`.
    pub(super) fn inherit(
        &mut self,
        record: &mut Record,
        class: RecordId,
        args: &Arguments,
        span: Span,
    ) -> Eval<()> {
        if self.broken.classes.contains(&class) {
            return Err(Failed);
        }
        self.budget.token = span;
        let merge = self.merge(record.shape, class, span)?;
        let parent = self.db.record(class);
        record.checks.extend_from_slice(&parent.checks);
        self.budget.bytes += 24 * parent.checks.len();
        let (parent_shape, before) = (parent.shape, record.values.len());
        if before == 0 {
            record.values = parent.values.clone();
        }
        record.values.reserve_exact(
            self.db.shapes[merge.shape.index()].layout.fields.len() - record.values.len(),
        );
        for (from, &position) in merge.positions.iter().enumerate() {
            let (position, value) = (position as usize, self.db.record(class).values[from]);
            if position >= before {
                record.values.push(value);
            } else {
                let (old, new) =
                    (self.field_at(record.shape, position), self.field_at(parent_shape, from));
                record.values[position] =
                    if old.ty == new.ty { value } else { self.redeclared(old, new, value)? };
            }
        }
        record.shape = merge.shape;
        self.budget.bytes += 4 * (record.values.len() - before);
        self.spend(8 + record.values.len() / 8 + record.checks.len())?;

        let template = self.template_of(class);
        let mut bindings = template.bindings(args.iter().map(|given| (given.index, given.value)));
        let name = match &record.template {
            Some(own) => self.variable(own.name_variable, Type::STRING, Needs::CLASS_PARAM),
            None => record.name,
        };
        bindings.push((template.name_variable, name));
        let mut pass = self.substitution(Needs::CLASS_PARAM, bindings);
        self.resolve_record(record, &mut pass)
    }

    /// The position that `set` is for, in a record of that shape and name.
    pub(super) fn field_position(
        &mut self,
        shape: ShapeId,
        name: Symbol,
        span: Span,
    ) -> Eval<(usize, Field)> {
        self.field_in(shape, name).ok_or_else(|| {
            let text = self.db.text(name);
            if self.broken.lacks_fields
                || self.broken.names.contains(text)
                || self.reported.contains(&(span, span))
            {
                return Failed;
            }
            let known = self.db.shapes[shape.index()].layout.fields.iter();
            let error = Diagnostic::error(span, format!("there is no field '{text}' to set"))
                .with_suggestion(text, known.map(|field| self.db.text(field.name)));
            let failed = self.fault_with(error);
            self.reported.insert((span, span));
            failed
        })
    }

    /// What `set` makes of a field that holds `old`.
    pub(super) fn assigned(&mut self, field: Field, old: Value, set: &Let) -> Eval<Value> {
        let name = |this: &Self| this.db.text(field.name).to_owned();
        let mut wanted = field.ty;
        if set.bits.is_empty() {
            if self.db.terms.open(set.value, Op::Var) == Some(&[Value::string(field.name)]) {
                return Err(
                    self.fault(set.site, format!("field '{}' cannot be set to itself", name(self)))
                );
            }
            if let Some(value) = self.stored(set.value, wanted, set.site)? {
                return Ok(value);
            }
        } else {
            let Some(mut bits) = self.db.terms.open(old, Op::Bits).map(<[_]>::to_vec) else {
                let message = format!(
                    "field '{}' is of type {}, and has no bits to set",
                    name(self),
                    self.type_text(field.ty)
                );
                return Err(self.fault_with(Diagnostic::error(set.span, message)));
            };
            wanted = self.db.bits_type(set.bits.len());
            if let Some(value) = self.cast(set.value, wanted, set.site)? {
                let mut is_set = vec![false; bits.len()];
                for (from, &to) in set.bits.iter().enumerate() {
                    let mistake = match is_set.get_mut(to).map(|it| std::mem::replace(it, true)) {
                        Some(false) => {
                            bits[to] = self.bit_of(value, from)?;
                            continue;
                        }
                        Some(true) => format!("bit {to} of '{}' is set twice", name(self)),
                        None => format!(
                            "field '{}' of type {} has no bit {to}",
                            name(self),
                            self.type_text(field.ty)
                        ),
                    };
                    return Err(self.fault_with(Diagnostic::error(set.span, mistake)));
                }
                return self.node(Op::Bits, field.ty, &bits, Site::NONE);
            }
        }
        let (wanted, found) = (self.type_text(wanted), self.describe(set.value));
        Err(self.fault(
            set.site,
            format!("expected {wanted} for field '{}', found {found}", name(self)),
        ))
    }

    /// Applies the `let`s that are open around the current statement.
    pub(super) fn apply_lets(&mut self, record: &mut Record) -> Eval<()> {
        self.spend(2 * self.lets.len())?;
        all((0..self.lets.len()).map(|index| {
            let set = self.lets[index].clone();
            let (position, field) = self.field_position(record.shape, set.name, set.span)?;
            self.mention_field(set.span, set.name, record.span, record.shape);
            record.values[position] = self.assigned(field, record.values[position], &set)?;
            Ok(())
        }))
    }

    /// The new value of a field that `pass` may change.
    #[inline]
    fn resolve_field(
        &mut self,
        shape: ShapeId,
        position: usize,
        old: Value,
        pass: &mut Pass,
    ) -> Eval<Value> {
        let new = self.resolve(old, pass)?;
        if new == old {
            return Ok(old);
        }
        let field = self.field_at(shape, position);
        self.stored(new, field.ty, Site::NONE)?.ok_or_else(|| self.wrong_field_value(field, new))
    }

    #[cold]
    fn wrong_field_value(&mut self, field: Field, value: Value) -> Failed {
        let (name, wanted, found) =
            (self.db.text(field.name), self.type_text(field.ty), self.describe(value));
        self.fault(Site::NONE, format!("expected {wanted} for field '{name}', found {found}"))
    }

    pub(super) fn resolve_record(&mut self, record: &mut Record, pass: &mut Pass) -> Eval<()> {
        record.name = self.resolve(record.name, pass)?;
        for (position, value) in record.values.iter_mut().enumerate() {
            if pass.changes(*value) {
                *value = self.resolve_field(record.shape, position, *value, pass)?;
            }
        }
        record.checks.iter_mut().try_for_each(|check| self.resolve_check(check, pass))
    }

    pub(super) fn resolve_check(&mut self, check: &mut Check, pass: &mut Pass) -> Eval<()> {
        check.condition = check.condition.map(|it| self.resolve(it, pass)).transpose()?;
        check.message = self.resolve(check.message, pass)?;
        Ok(())
    }

    /// Gives the innermost subject an id and runs its last pass. It cannot be found by name yet.
    pub(super) fn complete(
        &mut self,
        mut record: Record,
        new_name: Option<Value>,
    ) -> Eval<RecordId> {
        if self.db.records.len() >= limits::RECORDS {
            return Err(self.exhausted(format!("{} records", limits::RECORDS)));
        }
        let id = RecordId(self.db.records.len() as u32);
        let (name, shape, mut checks) =
            (record.name, record.shape, std::mem::take(&mut record.checks));
        self.db.records.push(record);
        self.subjects.last_mut().expect("the record is the subject").id = Some(id);
        let mut pass = self.completion(id, new_name.map(|new| (name, new)));
        self.db.records[id.index()].name = self.resolve(name, &mut pass)?;
        let mut position = 0;
        while let Some(skipped) =
            self.db.record(id).values[position..].iter().position(|&it| pass.changes(it))
        {
            position += skipped;
            let value = self.resolve_field(
                shape,
                position,
                self.db.record(id).values[position],
                &mut pass,
            )?;
            self.db.records[id.index()].values[position] = value;
            position += 1;
        }
        checks.iter_mut().try_for_each(|check| self.resolve_check(check, &mut pass))?;
        self.db.records[id.index()].checks = checks;
        Ok(id)
    }

    pub(super) fn run_checks(&mut self, id: RecordId) -> Eval<()> {
        let checks = std::mem::take(&mut self.db.records[id.index()].checks);
        all(checks.into_iter().map(|mut check| {
            let mut pass = self.completion(id, None);
            self.resolve_check(&mut check, &mut pass)?;
            self.run_check(check)
        }))
    }

    pub(super) fn run_check(&mut self, Check { span, condition, message }: Check) -> Eval<()> {
        let text = self.db.as_str(message);
        let error = match (condition.map(|it| (it, self.db.as_bool(it))), text) {
            (Some((_, Some(true))), _) => return Ok(()),
            (Some((_, Some(false))), Some(text)) => format!("assertion failed: {text}"),
            (Some((_, Some(false))), None) => {
                format!("assertion failed: {}", self.db.brief(message))
            }
            (Some((condition, None)), _) => {
                format!("expected a condition that is known, found {}", self.describe(condition))
            }
            (None, None) => format!("expected a string to dump, found {}", self.describe(message)),
            (None, Some(text)) => {
                let work = 4000 + text.len();
                self.budget.bytes += work;
                self.diagnostics.push(Diagnostic::new(Severity::Note, Some(span), text));
                return self.spend(work);
            }
        };
        Err(self.fault_with(Diagnostic::error(span, error)))
    }

    /// Makes a complete record known by its name.
    pub(super) fn enter(&mut self, id: RecordId, role: Role) {
        let table = if role == Role::Class { &mut self.db.classes } else { &mut self.db.defs };
        let record = &mut self.db.records[id.index()];
        if record.name.as_symbol().is_some_and(|name| *table.entry(name).or_insert(id) == id) {
            record.role = role;
        }
    }

    /// Completes a def that no loop or multiclass is open around.
    pub(super) fn define(&mut self, record: Record) -> Eval<()> {
        let name = record.name;
        let outcome = self.about(Subject::of(&record), |this| this.define_subject(record));
        outcome.inspect_err(|_| self.abandon(name, false))
    }

    fn define_subject(&mut self, record: Record) -> Eval<()> {
        let is_anonymous = self.op_of(record.name) == Some(Op::AnonymousName);
        let name = if is_anonymous { self.spell(record.name) } else { record.name };
        let new_name = match name.as_symbol().and_then(|name| self.db.defs.get(&name)) {
            Some(_) if is_anonymous => Some(self.anonymous_name()),
            Some(&earlier) => return Err(self.already_defined(earlier, record.turn)),
            None => None,
        };
        let id = self.complete(record, new_name)?;
        self.require_resolved(id)?;
        self.run_checks(id)?;
        for index in 0..self.defsets.len() {
            let (ty, span, _) = self.defsets[index];
            if !self.db.is_subtype(self.db.shape(id).ty, ty) {
                let message = format!(
                    "a defset of {} cannot hold {}",
                    self.type_text(ty),
                    self.describe(Value::def(id))
                );
                let error = Diagnostic::new(Severity::Error, None, message);
                return Err(self.fault_with(error.with_note_at(span, "the defset starts here")));
            }
            self.defsets[index].2.push(Value::def(id));
        }
        self.budget.bytes += 4 * self.defsets.len();
        self.enter(id, Role::Def);
        Ok(())
    }

    fn already_defined(&mut self, earlier: RecordId, turn: Turn) -> Failed {
        let message = format!("'{}' is already defined", self.db.name(earlier));
        let first = format!("the first one is here{}", self.db.loop_clause(earlier));
        let error = Diagnostic::new(Severity::Error, None, message);
        let error = self.db.loop_notes(turn).fold(error, Diagnostic::with_note);
        let mut error = error.with_note_at(self.db.span(earlier), first);
        if let Some(&defm) = self.db.defm_chain(earlier).last() {
            error = error.with_note_at(defm, "and this defm made it");
        }
        self.fault_with(error)
    }
}
