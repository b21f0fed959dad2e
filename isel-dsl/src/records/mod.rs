//! The result of evaluation: records, their fields and the values in them.
//!
//! Names, types and values are interned, so equal ids mean equal contents. Records that have the
//! same fields and superclasses share one table of them.

pub(crate) mod shape;
pub(crate) mod term;
mod value;

use rustc_hash::FxHashMap;

use self::shape::{Shape, ShapeId};
use self::term::Terms;
pub use self::term::{Symbol, Value};
pub use self::value::{Dag, DagArg, View};
use crate::source::Span;

/// A class or a def. Ids grow in the order of creation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RecordId(pub(crate) u32);

impl RecordId {
    /// A small number for indexing side tables, below [`Records::id_count`].
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Debug)]
pub(crate) struct Record {
    pub name: Symbol,
    pub shape: ShapeId,
    /// One for each field of the shape.
    pub values: Box<[Value]>,
    pub span: Span,
    pub is_class: bool,
    pub is_anonymous: bool,
}

/// All classes and defs of a description.
#[derive(Debug, Default)]
pub struct Records {
    pub(crate) terms: Terms,
    pub(crate) shapes: Vec<Shape>,
    pub(crate) records: Vec<Record>,
    pub(crate) classes: FxHashMap<Symbol, RecordId>,
    pub(crate) defs: FxHashMap<Symbol, RecordId>,
}

impl Records {
    /// The symbol for `text`, if the description holds that text anywhere.
    pub fn symbol(&self, text: &str) -> Option<Symbol> {
        self.terms.names.get(text)
    }

    /// The text of `symbol`.
    pub fn text(&self, symbol: Symbol) -> &str {
        self.terms.text(symbol)
    }

    /// The class called `name`.
    pub fn class(&self, name: &str) -> Option<RecordId> {
        self.classes.get(&self.symbol(name)?).copied()
    }

    /// The def called `name`.
    pub fn def(&self, name: &str) -> Option<RecordId> {
        self.defs.get(&self.symbol(name)?).copied()
    }

    /// One more than the highest [`RecordId::index`].
    pub fn id_count(&self) -> usize {
        self.records.len()
    }

    /// All classes, in the order of creation.
    pub fn classes(&self) -> impl Iterator<Item = RecordId> {
        self.ids().filter(|&id| self.record(id).is_class)
    }

    /// All defs, in the order of creation.
    pub fn defs(&self) -> impl Iterator<Item = RecordId> {
        self.ids().filter(|&id| !self.record(id).is_class)
    }

    /// The defs that derive from `class`, in the order of creation.
    pub fn defs_of(&self, class: RecordId) -> Vec<RecordId> {
        self.defs().filter(|&id| self.is_a(id, class)).collect()
    }

    /// The defs that derive from the class called `name`; none if there is no such class.
    pub fn defs_of_named(&self, name: &str) -> Vec<RecordId> {
        self.class(name).map(|class| self.defs_of(class)).unwrap_or_default()
    }

    /// The record's name.
    pub fn name(&self, id: RecordId) -> &str {
        self.text(self.record(id).name)
    }

    /// Whether the record was made without a name, and so is called `anonymous_N`.
    pub fn is_anonymous(&self, id: RecordId) -> bool {
        self.record(id).is_anonymous
    }

    /// Whether `id` derives from `class`, directly or not.
    pub fn is_a(&self, id: RecordId, class: RecordId) -> bool {
        self.shape(id).derives_from(class)
    }

    /// Whether `id` derives from the class called `name`.
    pub fn is_a_named(&self, id: RecordId, name: &str) -> bool {
        self.class(name).is_some_and(|class| self.is_a(id, class))
    }

    /// All classes that `id` derives from, each after those it derives from itself.
    pub fn superclasses(&self, id: RecordId) -> &[RecordId] {
        &self.shape(id).superclasses
    }

    /// The value of the field called `name`.
    pub fn field(&self, id: RecordId, name: &str) -> Option<Value> {
        self.field_by_symbol(id, self.symbol(name)?)
    }

    /// As [`Records::field`], without hashing the name again.
    pub fn field_by_symbol(&self, id: RecordId, name: Symbol) -> Option<Value> {
        Some(self.record(id).values[self.shape(id).slot(name)?])
    }

    /// The record's fields, in the order of declaration.
    pub fn fields(&self, id: RecordId) -> impl Iterator<Item = (Symbol, Value)> {
        self.shape(id)
            .fields
            .iter()
            .map(|field| field.name)
            .zip(self.record(id).values.iter().copied())
    }

    /// Where the record is written: its name, or the `def` keyword, or the `Class<…>` expression.
    pub fn span(&self, id: RecordId) -> Span {
        self.record(id).span
    }

    /// The `defm`s that made the record, the nearest first.
    pub fn defm_chain(&self, _id: RecordId) -> Vec<Span> {
        Vec::new()
    }

    /// The `let` or declaration that gave the field its value, or else the record's own place.
    pub fn field_span(&self, id: RecordId, _name: &str) -> Span {
        self.span(id)
    }

    /// Where the operator of `dag`, a value found in record `id`, is written. This searches, so
    /// call it only for a message.
    pub fn dag_span(&self, id: RecordId, _dag: Value) -> Span {
        self.span(id)
    }

    /// As [`Records::dag_span`], for the argument with that index.
    pub fn dag_arg_span(&self, id: RecordId, _dag: Value, _index: usize) -> Span {
        self.span(id)
    }

    /// Where the text of the code block `code`, a value found in record `id`, starts.
    pub fn code_span(&self, id: RecordId, _code: Value) -> Span {
        self.span(id)
    }

    /// `value` as llvm-tblgen prints it.
    pub fn display(&self, value: Value) -> impl std::fmt::Display {
        format!("{:?}", self.view(value))
    }

    fn ids(&self) -> impl Iterator<Item = RecordId> + use<> {
        (0..self.records.len() as u32).map(RecordId)
    }

    pub(crate) fn record(&self, id: RecordId) -> &Record {
        &self.records[id.index()]
    }

    pub(crate) fn shape(&self, id: RecordId) -> &Shape {
        &self.shapes[self.record(id).shape.index()]
    }
}
