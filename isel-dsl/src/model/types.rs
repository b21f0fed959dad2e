//! Value types, and the hardware modes that choose among them.

use smallvec::SmallVec;

use super::{ModeId, PredicateId, TypeId};

/// The type of a value in the DAG.
#[derive(Debug, Clone)]
pub struct ValueType {
    /// As LLVM prints it: `i32`, `v2f16`, `Other`, `Untyped`, `iPTR`.
    pub name: String,
    /// For a vector, the kind of its elements.
    pub kind: TypeKind,
    /// The whole size; for a scalable vector, the least.
    pub bits: u32,
    /// Set for vectors.
    pub vector: Option<VectorShape>,
    /// Set for an integer whose width a rewrite leaves open. Its `bits` are 0.
    pub width: Option<Width>,
}

/// Where the width of an integer variable comes from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Width {
    /// From the matched value.
    Any {
        /// The least that matches.
        least: u32,
        /// The most.
        most: u32,
        /// It is a multiple of this.
        step: u32,
        /// The widths to prove a rewrite at.
        samples: Vec<u32>,
    },
    /// It is this many times half of another variable's.
    Halves(TypeId, u8),
    /// From the matcher's caller. It is more than this variable's.
    Given(TypeId),
}

impl Width {
    /// The variable that this one is derived from.
    pub fn base(&self) -> Option<TypeId> {
        match *self {
            Self::Any { .. } => None,
            Self::Halves(base, _) | Self::Given(base) => Some(base),
        }
    }
}

/// What the bits of a value mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TypeKind {
    /// An integer.
    Integer,
    /// A floating-point number.
    Float,
    /// `iPTR`: an integer as wide as the target's pointers, which a description does not state.
    Pointer,
    /// `Other`: chains, blocks, condition codes and types as operands.
    Other,
    /// A wildcard that stands for a set of types, and never remains in a pattern.
    Overloaded(Overload),
    /// Any other, such as `Untyped` or `x86mmx`.
    Opaque,
}

/// The set that a wildcard type stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Overload {
    /// `Any`.
    Any,
    /// `iAny`: integers and their vectors.
    Integer,
    /// `fAny`: floats and their vectors.
    Float,
    /// `vAny`.
    Vector,
    /// `iPTRAny`.
    Pointer,
}

/// The lanes of a vector type.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct VectorShape {
    /// The type of each lane.
    pub element: TypeId,
    /// How many there are; for a scalable vector, the least.
    pub lanes: u32,
    /// The count is multiplied by a factor known only at run time.
    pub scalable: bool,
}

/// A variant of the hardware in which some types differ.
#[derive(Debug, Clone)]
pub struct HwMode {
    /// The record's name.
    pub name: String,
    /// All hold in this mode. The default mode has none.
    pub predicates: Vec<PredicateId>,
}

/// A type that may depend on the hardware mode, sorted by mode. The default mode's stands for any not listed.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypeByMode(pub SmallVec<[(ModeId, TypeId); 2]>);

impl ModeId {
    /// The mode that holds when no other does.
    pub const DEFAULT: Self = Self::from_raw_unchecked(0);
}

impl From<TypeId> for TypeByMode {
    fn from(ty: TypeId) -> Self {
        Self(smallvec::smallvec![(ModeId::DEFAULT, ty)])
    }
}

impl TypeByMode {
    /// The type, if it is the same in all modes.
    pub fn simple(&self) -> Option<TypeId> {
        match self.0[..] {
            [(ModeId::DEFAULT, ty)] => Some(ty),
            _ => None,
        }
    }
}
