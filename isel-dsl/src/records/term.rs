//! Interned names and values.

use rustc_hash::FxBuildHasher;
use string_interner::{StringInterner, backend::StringBackend};

/// An interned string.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(pub(crate) u32);

impl string_interner::Symbol for Symbol {
    fn try_from_usize(index: usize) -> Option<Self> {
        index.try_into().ok().map(Self)
    }

    fn to_usize(self) -> usize {
        self.0 as usize
    }
}

/// An interned value; [`Records::view`](super::Records::view) opens it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value(u32);

#[derive(Debug)]
pub(crate) struct Terms {
    pub names: StringInterner<StringBackend<Symbol>, FxBuildHasher>,
}

impl Default for Terms {
    fn default() -> Self {
        Self { names: StringInterner::new() }
    }
}

impl Terms {
    pub fn text(&self, symbol: Symbol) -> &str {
        self.names.resolve(symbol).expect("symbols come from this table")
    }
}

impl Value {
    /// `?`.
    pub const UNSET: Self = Self(0);

    /// The def that this value is.
    pub fn as_def(self) -> Option<super::RecordId> {
        (self.0 >> 29 == 4).then_some(super::RecordId(self.0 << 3 >> 3))
    }

    /// The text of a string or a code block.
    pub fn as_symbol(self) -> Option<Symbol> {
        matches!(self.0 >> 29, 2 | 3).then_some(Symbol(self.0 << 3 >> 3))
    }
}
