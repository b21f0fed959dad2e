//! What records of one make have in common: superclasses and the names and types of fields.

use rustc_hash::FxHashMap;

use super::{RecordId, Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ShapeId(pub u32);

impl ShapeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    pub name: Symbol,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Shape {
    pub fields: Vec<Field>,
    pub superclasses: Vec<RecordId>,
    slots: FxHashMap<Symbol, u32>,
}

impl Shape {
    pub fn slot(&self, name: Symbol) -> Option<usize> {
        self.slots.get(&name).map(|&slot| slot as usize)
    }

    pub fn derives_from(&self, class: RecordId) -> bool {
        self.superclasses.contains(&class)
    }
}
