//! Attributes of parameters and functions, and metadata.

use super::{Module, TypeId};
use std::ops::Range;

bitflags::bitflags! {
    /// The parameter attributes that bear on how a value is passed.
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

/// The attributes of a parameter or a result.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ValueAttributes {
    /// How it is passed.
    pub passing: Passing,
    /// The type of `byval` or `byref`.
    pub pointee: Option<TypeId>,
    /// The alignment in bytes of what it points to.
    pub align: Option<u32>,
    /// Its `range`: the lowest value, and one more than the highest.
    pub range: Option<(u64, u64)>,
}

/// The attributes of a function or a call: its own, and those of its `#N` groups.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FunctionAttributes<'s> {
    pub(super) own: Vec<(&'s str, &'s str)>,
    pub(super) groups: smallvec::SmallVec<[u32; 2]>,
}

impl<'s> FunctionAttributes<'s> {
    /// An attribute's value, which is empty for one that has none.
    pub fn get(&self, module: &Module<'s>, name: &str) -> Option<&'s str> {
        let own = self.own.iter().find(|(key, _)| *key == name).map(|(_, value)| value);
        let mut groups = self.groups.iter().filter_map(|group| module.attribute_groups.get(group));
        own.or_else(|| groups.find_map(|group| group.get(name))).copied()
    }
}

/// A piece of metadata.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Metadata<'s> {
    /// An integer constant of at most 64 bits.
    Int(u64),
    /// A string, with its escapes as written.
    String(&'s str),
    /// The node with this number.
    Node(u32),
    /// The items of a tuple, in the module's list.
    #[doc(hidden)]
    Tuple(Range<u32>),
    /// Anything that selection does not read, such as debug information.
    Other,
}

impl Metadata<'_> {
    /// The integer, if this is one.
    pub fn as_int(&self) -> Option<u64> {
        if let Self::Int(value) = self { Some(*value) } else { None }
    }
}

/// A run of `!name !node` pairs in a module's list.
#[derive(Clone, Copy, Debug, Default)]
pub struct Attachments {
    pub(super) start: u32,
    pub(super) end: u32,
}

impl<'s> Module<'s> {
    /// The items of the tuple attached under `name`.
    pub fn attached(&self, attachments: Attachments, name: &str) -> Option<&[Metadata<'s>]> {
        let all = &self.attachments[attachments.start as usize..attachments.end as usize];
        all.iter().find(|(key, _)| *key == name).map(|(_, node)| self.items(node))
    }

    /// The items of a tuple; none for other metadata.
    pub fn items(&self, metadata: &Metadata<'s>) -> &[Metadata<'s>] {
        let node = if let Metadata::Node(number) = metadata {
            self.nodes.get(number)
        } else {
            Some(metadata)
        };
        match node {
            Some(Metadata::Tuple(items)) => {
                &self.metadata[items.start as usize..items.end as usize]
            }
            _ => &[],
        }
    }

    /// The value of an integer module flag.
    pub fn flag(&self, name: &str) -> Option<u64> {
        self.items(&self.flags).iter().find_map(|flag| match self.items(flag) {
            [_, Metadata::String(key), value] if *key == name => value.as_int(),
            _ => None,
        })
    }
}
