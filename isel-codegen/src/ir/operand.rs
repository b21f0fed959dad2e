//! Operands, and the constants that are too large to be held in one.

use super::{BlockId, Flags, GlobalId, InlineAsm, MetadataId, Op, TypeId, ValueId, id};

id! {
    /// An entry of a module's table of constants.
    ConstantId
}

/// Up to 64 bits of a constant. They are aligned as an id is, which makes an [`Operand`] a third smaller.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(Rust, packed(4))]
pub struct Bits(pub u64);

/// What an operand names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Source {
    /// An argument of the function, or the result of one of its instructions.
    Value(ValueId),
    /// A block of the function.
    Block(BlockId),
    /// The address of a global.
    Global(GlobalId),
    /// The bits of an integer or a float, zero-extended.
    Bits(Bits),
    /// `zeroinitializer`, `null` or `none`.
    Zero,
    /// `undef`.
    Undef,
    /// `poison`.
    Poison,
    /// Any other constant.
    Constant(ConstantId),
    /// Metadata, as the argument of an intrinsic.
    Metadata(MetadataId),
}

/// A typed operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Operand {
    /// Its type.
    pub ty: TypeId,
    /// What it names.
    pub source: Source,
}

impl Operand {
    /// A scalar constant with these bits, which must fit its type.
    pub fn from_bits(ty: TypeId, bits: u64) -> Self {
        Self { ty, source: Source::Bits(Bits(bits)) }
    }

    /// The constant whose bits are all zero.
    pub fn zero(ty: TypeId) -> Self {
        Self { ty, source: Source::Zero }
    }

    /// The value that stands for an error.
    pub fn poison(ty: TypeId) -> Self {
        Self { ty, source: Source::Poison }
    }

    /// The bits of a scalar constant.
    #[inline]
    pub fn bits(self) -> Option<u64> {
        match self.source {
            Source::Bits(Bits(bits)) => Some(bits),
            Source::Zero => Some(0),
            _ => None,
        }
    }

    /// The argument or the result that it names.
    #[inline]
    pub fn value(self) -> Option<ValueId> {
        if let Source::Value(value) = self.source { Some(value) } else { None }
    }

    /// The block that it names.
    #[inline]
    pub fn block(self) -> Option<BlockId> {
        if let Source::Block(block) = self.source { Some(block) } else { None }
    }

    /// The global whose address it is.
    #[inline]
    pub fn global(self) -> Option<GlobalId> {
        if let Source::Global(global) = self.source { Some(global) } else { None }
    }

    /// Whether it is `undef` or `poison`.
    #[inline]
    pub fn is_undefined(self) -> bool {
        matches!(self.source, Source::Undef | Source::Poison)
    }
}

impl From<BlockId> for Operand {
    fn from(block: BlockId) -> Self {
        Self { ty: TypeId::LABEL, source: Source::Block(block) }
    }
}

/// A constant that is more than 64 bits, or is made of others. It names no value of a function.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Constant {
    /// The 64-bit words of a wide integer or float, lowest first.
    Wide(Box<[u64]>),
    /// The members of a vector, an array or a struct.
    Members(Box<[Operand]>),
    /// The members of an array of `i8`.
    Bytes(Box<[u8]>),
    /// A vector with the same constant in each lane.
    Splat(Operand),
    /// An instruction on constants.
    Expression(Op, Flags, Box<[Operand]>),
    /// A callee that is assembly text.
    InlineAsm(Box<InlineAsm>),
}
