//! What is known about a memory access.

use crate::ValueType;

/// How a load fills the bits of its result that memory does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Extension {
    /// The result is as wide as the memory.
    None,
    /// With anything.
    Any,
    /// With the sign bit.
    Sign,
    /// With zeros.
    Zero,
}

/// The ordering of an atomic access, as in LLVM IR. The numbers are those that fences carry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum AtomicOrdering {
    NotAtomic = 0,
    Unordered = 1,
    Monotonic = 2,
    Acquire = 4,
    Release = 5,
    AcquireRelease = 6,
    SequentiallyConsistent = 7,
}

bitflags::bitflags! {
    /// The properties of a memory access.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct MemFlags: u16 {
        /// It reads.
        const LOAD = 1;
        /// It writes.
        const STORE = 1 << 1;
        /// It may not be removed, repeated or merged.
        const VOLATILE = 1 << 2;
        /// The data will not be used again soon.
        const NON_TEMPORAL = 1 << 3;
        /// It cannot fault.
        const DEREFERENCEABLE = 1 << 4;
        /// The memory never changes.
        const INVARIANT = 1 << 5;
        /// Lanes can read different values from the same address.
        const DIVERGENT = 1 << 6;
        /// Means what the target wants.
        const TARGET_1 = 1 << 8;
        /// Means what the target wants.
        const TARGET_2 = 1 << 9;
    }
}

/// The memory that a pointer is computed from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MemObject {
    /// That of the `noalias` argument at this position.
    Argument(u8),
    /// That of no such argument.
    Other,
    /// Any.
    Unknown,
}

impl MemObject {
    /// Whether a store to one cannot change the other.
    pub fn is_apart_from(self, other: Self) -> bool {
        self != other && self != Self::Unknown && other != Self::Unknown
    }
}

/// A memory access.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct MemOperand {
    /// The type in memory. A store of a wider value truncates it.
    pub ty: ValueType,
    /// How a load widens its result.
    pub extension: Extension,
    /// The access's properties.
    pub flags: MemFlags,
    /// The pointer's address space.
    pub address_space: u32,
    /// The alignment in bytes of the address less `offset`.
    pub base_align: u32,
    /// The front end's number for the pointer that the access goes through.
    pub pointer: Option<u32>,
    /// The distance in bytes from that pointer.
    pub offset: u32,
    /// What that pointer is computed from.
    pub object: MemObject,
    /// The ordering, or that of a compare-and-swap that succeeds.
    pub ordering: AtomicOrdering,
    /// The ordering of a compare-and-swap that fails.
    pub failure_ordering: AtomicOrdering,
    /// The front end's number for the synchronization scope.
    pub scope: u8,
}

impl MemOperand {
    /// A plain access through an unknown pointer.
    pub fn new(ty: ValueType, flags: MemFlags, address_space: u32, align: u32) -> Self {
        Self {
            ty,
            extension: Extension::None,
            flags,
            address_space,
            base_align: align,
            pointer: None,
            offset: 0,
            object: MemObject::Unknown,
            ordering: AtomicOrdering::NotAtomic,
            failure_ordering: AtomicOrdering::NotAtomic,
            scope: 0,
        }
    }

    /// The alignment in bytes of the address.
    pub fn align(&self) -> u32 {
        1 << (self.base_align | self.offset).trailing_zeros().min(31)
    }

    /// Whether the access is neither volatile nor atomic.
    pub fn is_simple(&self) -> bool {
        !self.flags.contains(MemFlags::VOLATILE) && self.ordering == AtomicOrdering::NotAtomic
    }

    /// The part of this access that has type `ty` and starts `offset` bytes in.
    pub fn part(&self, ty: ValueType, offset: u32) -> Self {
        Self { ty, offset: self.offset + offset, extension: Extension::None, ..*self }
    }

    /// This access with another extension.
    pub fn extended(mut self, extension: Extension) -> Self {
        self.extension = extension;
        self
    }
}
