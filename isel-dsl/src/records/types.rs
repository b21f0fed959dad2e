//! TableGen's types, and how they relate.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{RecordId, Records, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Type(pub u32);

impl Type {
    /// Of `?` alone.
    pub const UNTYPED: Self = Self(0);
    pub const BIT: Self = Self(1);
    pub const INT: Self = Self(2);
    pub const STRING: Self = Self(3);
    pub const DAG: Self = Self(4);
    pub const ANY_RECORD: Self = Self(5);
}

pub(crate) type Classes = SmallVec<[RecordId; 4]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Untyped,
    Bit,
    Int,
    String,
    Dag,
    /// A record of all these classes, which are sorted by name.
    Record(Classes),
    Bits(u32),
    List(Type),
}

#[derive(Debug)]
pub(crate) struct Types {
    kinds: Vec<Kind>,
    ids: FxHashMap<Kind, Type>,
}

impl Default for Types {
    fn default() -> Self {
        let mut types = Self { kinds: vec![], ids: FxHashMap::default() };
        let any_record = Kind::Record(Classes::new());
        for kind in [Kind::Untyped, Kind::Bit, Kind::Int, Kind::String, Kind::Dag, any_record] {
            types.intern(kind);
        }
        types
    }
}

impl Types {
    fn intern(&mut self, kind: Kind) -> Type {
        *self.ids.entry(kind).or_insert_with_key(|kind| {
            self.kinds.push(kind.clone());
            Type(self.kinds.len() as u32 - 1)
        })
    }
}

impl Records {
    pub(crate) fn kind(&self, ty: Type) -> &Kind {
        &self.types.kinds[ty.0 as usize]
    }

    pub(crate) fn bits_type(&mut self, width: usize) -> Type {
        self.types.intern(Kind::Bits(width as u32))
    }

    pub(crate) fn list_type(&mut self, element: Type) -> Type {
        self.types.intern(Kind::List(element))
    }

    pub(crate) fn record_type(&mut self, classes: &[RecordId]) -> Type {
        let mut classes = Classes::from_slice(classes);
        classes.sort_by_key(|&class| self.name(class));
        self.types.intern(Kind::Record(classes))
    }

    pub(crate) fn element_type(&self, ty: Type) -> Option<Type> {
        if let Kind::List(element) = *self.kind(ty) { Some(element) } else { None }
    }

    pub(crate) fn width(&self, ty: Type) -> Option<usize> {
        if let Kind::Bits(width) = *self.kind(ty) { Some(width as usize) } else { None }
    }

    pub(crate) fn classes_of(&self, ty: Type) -> Option<&[RecordId]> {
        if let Kind::Record(classes) = self.kind(ty) { Some(classes) } else { None }
    }

    #[inline]
    pub(crate) fn type_of(&self, value: Value) -> Type {
        if let Some(node) = self.terms.node(value) {
            node.ty
        } else if let Some(def) = value.as_def() {
            self.shape(def).ty
        } else if value.as_symbol().is_some() {
            Type::STRING
        } else if value.as_small().is_some() {
            Type::INT
        } else if value == Value::UNSET {
            Type::UNTYPED
        } else {
            Type::BIT
        }
    }

    fn any_derives(&self, classes: &[RecordId], base: RecordId) -> bool {
        classes.iter().any(|&class| class == base || self.is_a(class, base))
    }

    /// Whether every value of `ty` is one of `wanted` as it stands.
    pub(crate) fn is_subtype(&self, ty: Type, wanted: Type) -> bool {
        ty == wanted
            || match (self.kind(ty), self.kind(wanted)) {
                (Kind::Record(classes), Kind::Record(bases)) => {
                    bases.iter().all(|&base| self.any_derives(classes, base))
                }
                (&Kind::List(element), &Kind::List(wanted)) => self.is_subtype(element, wanted),
                _ => false,
            }
    }

    /// Whether some values of `ty` can be turned into `wanted`.
    pub(crate) fn is_convertible(&self, ty: Type, wanted: Type) -> bool {
        match (self.kind(ty), self.kind(wanted)) {
            (Kind::Int, Kind::Bit | Kind::Bits(_)) | (Kind::Bit | Kind::Bits(_), Kind::Int) => true,
            (Kind::Bit, Kind::Bits(1)) | (Kind::Bits(1), Kind::Bit) => true,
            (&Kind::List(element), &Kind::List(wanted)) => self.is_convertible(element, wanted),
            _ => self.is_subtype(ty, wanted),
        }
    }

    /// A type for values of both; the second if either converts to the other.
    pub(crate) fn common_type(&mut self, first: Type, second: Type) -> Option<Type> {
        if first == second {
            return Some(first);
        }
        if let (Some(ours), Some(theirs)) = (self.classes_of(first), self.classes_of(second)) {
            let (mut common, mut todo) = (Classes::new(), Classes::from_slice(ours));
            while let Some(class) = todo.pop() {
                if self.any_derives(theirs, class) {
                    common.push(class);
                } else {
                    todo.extend_from_slice(&self.shape(class).parents);
                }
            }
            return Some(self.record_type(&common));
        }
        if self.is_convertible(first, second) {
            return Some(second);
        }
        if self.is_convertible(second, first) {
            return Some(first);
        }
        let element = self.common_type(self.element_type(first)?, self.element_type(second)?)?;
        Some(self.list_type(element))
    }
}
