//! Attributes of functions, parameters and results.

use super::{Operand, TypeId};
use std::sync::Arc;

/// What follows an attribute's name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AttributeValue {
    /// Nothing, as in `noundef`.
    Flag,
    /// A number, as in `align 4` and `dereferenceable(8)`.
    Int(u64),
    /// A type, as in `byval(i32)`.
    Type(TypeId),
    /// The lowest value and one more than the highest, as in `range(i32 0, 64)`.
    Range(Operand, Operand),
    /// Any other text in parentheses, as in `memory(read)`.
    Arguments(Box<str>),
    /// The value of an attribute whose name is quoted, as in `"target-cpu"="generic"`. It may be empty.
    Text(Box<str>),
}

/// One attribute.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Attribute {
    /// Its name, without quotes.
    pub name: Box<str>,
    /// Its value.
    pub value: AttributeValue,
}

/// A set of attributes with different names. A copy shares the set.
#[derive(Clone, Debug, Default, Eq)]
pub struct Attributes(Option<Arc<[Attribute]>>);

impl PartialEq for Attributes {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.as_slice(), other.as_slice()) || self.as_slice() == other.as_slice()
    }
}

impl std::hash::Hash for Attributes {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.as_slice().hash(state);
    }
}

bitflags::bitflags! {
    /// The attributes that bear on how a value is passed.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Passing: u8 {
        /// `inreg`.
        const IN_REG = 1;
        /// `zeroext`.
        const ZERO_EXTEND = 1 << 1;
        /// `signext`.
        const SIGN_EXTEND = 1 << 2;
        /// `byval`.
        const BY_VALUE = 1 << 3;
        /// `byref`.
        const BY_REFERENCE = 1 << 4;
    }
}

/// Of two attributes with one name, the later wins.
impl FromIterator<Attribute> for Attributes {
    fn from_iter<I: IntoIterator<Item = Attribute>>(attributes: I) -> Self {
        let mut all: Vec<Attribute> = attributes.into_iter().collect();
        all.reverse();
        all.sort_by(|a, b| a.name.cmp(&b.name));
        all.dedup_by(|later, first| later.name == first.name);
        Self((!all.is_empty()).then(|| all.into()))
    }
}

impl Attributes {
    /// The attributes, in the order of their names.
    #[inline]
    pub fn as_slice(&self) -> &[Attribute] {
        self.0.as_deref().unwrap_or_default()
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// An attribute's value.
    #[inline]
    pub fn value(&self, name: &str) -> Option<&AttributeValue> {
        self.as_slice().iter().find(|attribute| *attribute.name == *name).map(|it| &it.value)
    }

    /// Whether there is an attribute of this name.
    #[inline]
    pub fn has(&self, name: &str) -> bool {
        self.value(name).is_some()
    }

    /// The value of an attribute whose name is quoted.
    pub fn text(&self, name: &str) -> Option<&str> {
        if let AttributeValue::Text(text) = self.value(name)? { Some(text) } else { None }
    }

    /// The number of an attribute such as `align`.
    pub fn int(&self, name: &str) -> Option<u64> {
        if let AttributeValue::Int(number) = self.value(name)? { Some(*number) } else { None }
    }

    /// The type of an attribute such as `byval`.
    pub fn ty(&self, name: &str) -> Option<TypeId> {
        if let AttributeValue::Type(ty) = self.value(name)? { Some(*ty) } else { None }
    }

    /// The alignment in bytes of what a pointer points to.
    pub fn align(&self) -> Option<u32> {
        self.int("align").map(|align| align.min(1 << 31) as u32)
    }

    /// The `range` of an integer of at most 64 bits: its lowest value, and one more than its highest.
    pub fn range(&self) -> Option<(u64, u64)> {
        let AttributeValue::Range(low, end) = self.value("range")? else { return None };
        low.bits().zip(end.bits())
    }

    /// How a value with these attributes is passed.
    pub fn passing(&self) -> Passing {
        let flag = |attribute: &Attribute| match (&*attribute.name, &attribute.value) {
            (_, AttributeValue::Text(_)) => Passing::empty(),
            ("inreg", _) => Passing::IN_REG,
            ("zeroext", _) => Passing::ZERO_EXTEND,
            ("signext", _) => Passing::SIGN_EXTEND,
            ("byval", _) => Passing::BY_VALUE,
            ("byref", _) => Passing::BY_REFERENCE,
            _ => Passing::empty(),
        };
        self.as_slice().iter().map(flag).collect()
    }

    /// Adds an attribute, in the place of any of the same name.
    pub fn set(&mut self, name: &str, value: AttributeValue) {
        if self.value(name) != Some(&value) {
            let new = Attribute { name: name.into(), value };
            *self = self.as_slice().iter().cloned().chain([new]).collect();
        }
    }

    /// Adds an attribute whose name is quoted.
    pub fn set_text(&mut self, name: &str, text: &str) {
        self.set(name, AttributeValue::Text(text.into()));
    }

    /// Takes out any attribute of this name.
    pub fn remove(&mut self, name: &str) {
        if self.has(name) {
            *self = self.as_slice().iter().filter(|it| *it.name != *name).cloned().collect();
        }
    }

    /// These attributes and those of `later`, which win.
    pub fn merged(&self, later: &Self) -> Self {
        match (self.is_empty(), later.is_empty()) {
            (true, _) => later.clone(),
            (_, true) => self.clone(),
            _ => self.as_slice().iter().chain(later.as_slice()).cloned().collect(),
        }
    }

    /// A key that is equal for the copies of one set, and differs between sets that are alive.
    pub(crate) fn address(&self) -> usize {
        self.as_slice().as_ptr().addr()
    }
}

/// How a function is called: what a definition and a call both state.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Signature {
    /// The calling convention's keyword; empty for C's.
    pub convention: &'static str,
    /// The attributes of the result.
    pub result: Attributes,
    /// The attributes of the function or the call.
    pub attributes: Attributes,
    /// Whether the function takes more arguments than it lists.
    pub variadic: bool,
    /// The attributes of each parameter, up to the last that has any.
    pub(crate) parameters: Vec<Attributes>,
}

impl Signature {
    /// The attributes of a parameter.
    #[inline]
    pub fn parameter(&self, index: usize) -> &Attributes {
        static NONE: Attributes = Attributes(None);
        self.parameters.get(index).unwrap_or(&NONE)
    }

    /// The attributes of a parameter, to be changed.
    pub fn parameter_mut(&mut self, index: usize) -> &mut Attributes {
        if self.parameters.len() <= index {
            self.parameters.resize(index + 1, Attributes::default());
        }
        &mut self.parameters[index]
    }
}
