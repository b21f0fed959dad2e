//! The types of values in the DAG.

use std::fmt;

/// What a type, or each lane of it, holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TypeKind {
    /// The order of side effects, and leaves that are no data. TableGen's `OtherVT`.
    Chain,
    /// A tie that keeps two instructions next to each other.
    Glue,
    /// Register contents with no type.
    Untyped,
    /// An integer of any width.
    Int,
    /// An IEEE float, or x87's 80-bit one.
    Float,
    /// The upper half of an `f32`.
    BFloat,
    /// A target's own type. Its width field is a number that tells such types apart.
    Opaque,
}

const KINDS: [TypeKind; 8] = {
    use TypeKind::*;
    [Chain, Glue, Untyped, Int, Float, BFloat, Opaque, Opaque]
};

/// A scalar or vector type, packed into one word so that comparing two is one instruction.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ValueType(u32);

const WIDTH_MASK: u32 = (1 << 14) - 1;
const LANES_SHIFT: u32 = 14;
const LANES_MASK: u32 = WIDTH_MASK << LANES_SHIFT;
const KIND_SHIFT: u32 = 28;
const SCALABLE: u32 = 1 << 31;

macro_rules! named_types {
    ($($name:ident = $value:expr;)*) => {
        $(#[doc = concat!("The type `", stringify!($name), "`.")] pub const $name: Self = $value;)*
    };
}

impl ValueType {
    /// The most bits in a lane, and the most lanes in a vector.
    pub const LIMIT: u32 = WIDTH_MASK;

    named_types! {
        CHAIN = Self::scalar(TypeKind::Chain, 0);
        GLUE = Self::scalar(TypeKind::Glue, 0);
        UNTYPED = Self::scalar(TypeKind::Untyped, 0);
        I1 = Self::int(1);
        I8 = Self::int(8);
        I16 = Self::int(16);
        I32 = Self::int(32);
        I64 = Self::int(64);
        I128 = Self::int(128);
        F16 = Self::scalar(TypeKind::Float, 16);
        BF16 = Self::scalar(TypeKind::BFloat, 16);
        F32 = Self::scalar(TypeKind::Float, 32);
        F64 = Self::scalar(TypeKind::Float, 64);
        V2I16 = Self::I16.vector(2);
        V2F16 = Self::F16.vector(2);
        V2I32 = Self::I32.vector(2);
        V4I32 = Self::I32.vector(4);
    }

    /// A scalar of `bits` bits, at most [`Self::LIMIT`].
    pub const fn scalar(kind: TypeKind, bits: u32) -> Self {
        assert!(bits <= Self::LIMIT);
        Self((kind as u32) << KIND_SHIFT | bits)
    }

    /// An integer of `bits` bits, at most [`Self::LIMIT`].
    pub const fn int(bits: u32) -> Self {
        Self::scalar(TypeKind::Int, bits)
    }

    /// A vector of this type's element, with 1 to [`Self::LIMIT`] lanes.
    pub const fn vector(self, lanes: u32) -> Self {
        assert!(lanes >= 1 && lanes <= Self::LIMIT);
        Self(self.element().0 | lanes << LANES_SHIFT)
    }

    /// Like [`Self::vector`], but one lane gives the element itself.
    pub const fn with_lanes(self, lanes: u32) -> Self {
        if lanes == 1 { self.element() } else { self.vector(lanes) }
    }

    /// A vector whose lane count is a run-time multiple of `lanes`.
    pub const fn scalable_vector(self, lanes: u32) -> Self {
        Self(self.vector(lanes).0 | SCALABLE)
    }

    /// The same shape with another element.
    pub const fn with_element(self, element: Self) -> Self {
        Self(self.0 & (LANES_MASK | SCALABLE) | element.element().0)
    }

    /// The same shape with integer lanes of the same width.
    pub const fn to_int(self) -> Self {
        self.with_element(Self::int(self.element_bits()))
    }

    /// A vector's element, or a scalar itself.
    pub const fn element(self) -> Self {
        Self(self.0 & !(LANES_MASK | SCALABLE))
    }

    /// What each lane holds.
    pub const fn kind(self) -> TypeKind {
        KINDS[(self.0 >> KIND_SHIFT & 7) as usize]
    }

    /// The number of lanes: 1 for a scalar.
    pub const fn lanes(self) -> u32 {
        if self.is_vector() { (self.0 & LANES_MASK) >> LANES_SHIFT } else { 1 }
    }

    /// The width of a lane.
    pub const fn element_bits(self) -> u32 {
        self.0 & WIDTH_MASK
    }

    /// The width of all lanes together.
    pub const fn bits(self) -> u32 {
        self.element_bits() * self.lanes()
    }

    /// The bytes that a store of this type writes.
    pub const fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }

    /// The bits of a lane, up to the 64th, all set.
    pub const fn mask(self) -> u64 {
        if self.element_bits() >= 64 { u64::MAX } else { (1 << self.element_bits()) - 1 }
    }

    /// `bits`, taken as a signed integer as wide as a lane.
    pub const fn sign_extend(self, bits: u64) -> i64 {
        let unused = 64u32.saturating_sub(self.element_bits()) & 63;
        (bits << unused) as i64 >> unused
    }

    /// Whether this is a vector, even one of a single lane.
    pub const fn is_vector(self) -> bool {
        self.0 & LANES_MASK != 0
    }

    /// Whether the lane count is only known at run time.
    pub const fn is_scalable(self) -> bool {
        self.0 & SCALABLE != 0
    }

    /// Whether the lanes are integers.
    pub const fn is_int(self) -> bool {
        matches!(self.kind(), TypeKind::Int)
    }

    /// Whether the lanes are floats of any format.
    pub const fn is_float(self) -> bool {
        matches!(self.kind(), TypeKind::Float | TypeKind::BFloat)
    }

    /// Whether a register can hold a value of this type: it is neither chain nor glue.
    pub const fn is_data(self) -> bool {
        !matches!(self.kind(), TypeKind::Chain | TypeKind::Glue)
    }

    #[doc(hidden)]
    pub const fn to_raw(self) -> u32 {
        self.0
    }

    #[doc(hidden)]
    pub const fn from_raw(raw: u32) -> Self {
        Self(raw)
    }
}

impl fmt::Display for ValueType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_vector() {
            write!(f, "{}v{}", if self.is_scalable() { "nx" } else { "" }, self.lanes())?;
        }
        let bits = self.element_bits();
        match self.kind() {
            TypeKind::Chain => f.write_str("ch"),
            TypeKind::Glue => f.write_str("glue"),
            TypeKind::Untyped => f.write_str("untyped"),
            TypeKind::Int => write!(f, "i{bits}"),
            TypeKind::Float => write!(f, "f{bits}"),
            TypeKind::BFloat => write!(f, "bf{bits}"),
            TypeKind::Opaque => write!(f, "opaque{bits}"),
        }
    }
}

impl fmt::Debug for ValueType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
