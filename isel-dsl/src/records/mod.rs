//! The result of evaluation: records, their fields and the values in them.
//!
//! Names, types and values are interned, so equal ids mean equal contents. Records that have the
//! same fields and superclasses share one table of them.

#[cfg(feature = "tools")]
mod json;
mod mentions;
pub(crate) mod op;
pub(crate) mod places;
pub(crate) mod print;
pub(crate) mod shape;
pub(crate) mod term;
pub(crate) mod types;
mod value;
mod written;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use self::mentions::{Global, Mentions, Target};
use self::places::{Places, Trail, Turn};
use self::shape::{Shape, ShapeId};
use self::term::Terms;
pub use self::term::{Symbol, Value};
use self::types::{Type, Types};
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
    Class,
    Def,
    /// Not complete, or not kept.
    #[default]
    Draft,
}

/// A template argument of a class or a multiclass.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Param {
    pub name: Symbol,
    /// The name with its owner's before it, as values refer to it.
    pub variable: Symbol,
    pub ty: Type,
    pub default: Value,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Template {
    pub params: Vec<Param>,
    /// The variable behind `NAME`.
    pub name_variable: Symbol,
    /// An error has left it without some of its parameters.
    pub is_broken: bool,
}

/// An `assert`, or without a condition a `dump`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Check {
    pub span: Span,
    pub condition: Option<Value>,
    pub message: Value,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Record {
    /// A string, unless this is a draft.
    pub name: Value,
    pub role: Role,
    pub is_anonymous: bool,
    pub shape: ShapeId,
    /// One for each field of the shape.
    pub values: Vec<Value>,
    pub checks: Vec<Check>,
    pub template: Option<Arc<Template>>,
    pub span: Span,
    /// The whole statement.
    pub extent: Span,
    pub trail: Trail,
    pub turn: Turn,
}

/// All classes and defs of a description.
#[derive(Debug, Default)]
pub struct Records {
    pub(crate) terms: Terms,
    pub(crate) types: Types,
    pub(crate) shapes: Vec<Shape>,
    pub(crate) records: Vec<Record>,
    pub(crate) places: Places,
    /// Empty unless an editor asked.
    pub mentions: Mentions,
    pub(crate) classes: FxHashMap<Symbol, RecordId>,
    pub(crate) defs: FxHashMap<Symbol, RecordId>,
}

impl Records {
    /// The symbol for `text`, if the description holds that text anywhere.
    pub fn symbol(&self, text: &str) -> Option<Symbol> {
        self.terms.symbol(text)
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
        self.ids().filter(|&id| self.record(id).role == Role::Class)
    }

    /// All defs, in the order of creation.
    pub fn defs(&self) -> impl Iterator<Item = RecordId> {
        self.ids().filter(|&id| self.record(id).role == Role::Def)
    }

    /// The defs that derive from `class`, in the order of creation.
    pub fn defs_of(&self, class: RecordId) -> Vec<RecordId> {
        let derives: Vec<_> =
            self.shapes.iter().map(|it| it.superclasses.contains(&class)).collect();
        self.defs().filter(|&id| derives[self.record(id).shape.index()]).collect()
    }

    /// The defs that derive from the class called `name`; none if there is no such class.
    pub fn defs_of_named(&self, name: &str) -> Vec<RecordId> {
        self.class(name).map(|class| self.defs_of(class)).unwrap_or_default()
    }

    /// The record's name.
    pub fn name(&self, id: RecordId) -> &str {
        self.as_str(self.record(id).name).unwrap_or_default()
    }

    /// Whether the record was made without a name, and so is called `anonymous_N`.
    pub fn is_anonymous(&self, id: RecordId) -> bool {
        self.record(id).is_anonymous
    }

    /// Whether `id` derives from `class`, directly or not.
    pub fn is_a(&self, id: RecordId, class: RecordId) -> bool {
        self.shape(id).superclasses.contains(&class)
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
    #[inline]
    pub fn field_by_symbol(&self, id: RecordId, name: Symbol) -> Option<Value> {
        Some(self.record(id).values[self.shape(id).layout.position(name)?])
    }

    /// The record's fields, in the order of declaration.
    pub fn fields(&self, id: RecordId) -> impl Iterator<Item = (Symbol, Value)> {
        self.shape(id)
            .layout
            .fields
            .iter()
            .map(|field| field.name)
            .zip(self.record(id).values.iter().copied())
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
