//! What records of one make have in common: superclasses and the names and types of fields.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::types::{Classes, Type};
use super::{RecordId, Symbol};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ShapeId(pub u32);

impl ShapeId {
    /// No fields and no superclasses.
    pub const EMPTY: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    pub name: Symbol,
    pub ty: Type,
    /// Declared with `field`, so its value may stay unresolved.
    pub is_loose: bool,
}

/// The fields, in the order of declaration.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    pub fields: Vec<Field>,
    positions: FxHashMap<Symbol, u32>,
}

impl Layout {
    pub fn position(&self, name: Symbol) -> Option<usize> {
        self.positions.get(&name).map(|&position| position as usize)
    }

    pub fn push(&mut self, field: Field) {
        self.positions.insert(field.name, self.fields.len() as u32);
        self.fields.push(field);
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Shape {
    pub layout: Arc<Layout>,
    /// The direct superclasses, as written.
    pub parents: Classes,
    /// All superclasses, each once and after its own.
    pub superclasses: Vec<RecordId>,
    /// How many superclasses there are if shared ones count each time.
    pub ancestry: usize,
    /// The type of a def of this shape.
    pub ty: Type,
}

impl Default for Shape {
    fn default() -> Self {
        let (layout, parents) = Default::default();
        Self { layout, parents, superclasses: vec![], ancestry: 0, ty: Type::ANY_RECORD }
    }
}
