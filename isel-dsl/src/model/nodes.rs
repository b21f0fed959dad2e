//! The operators of source patterns: `SDNode`s and intrinsics.

use super::TypeByMode;
use crate::records::RecordId;

/// An `SDNode` or an `Intrinsic`.
#[derive(Debug, Clone)]
pub struct Operator {
    /// The record's name, such as `add` or `int_amdgcn_rcp`.
    pub name: String,
    /// Where it is declared.
    pub record: RecordId,
    /// An `SDNode`'s `Opcode`, such as `ISD::ADD`, or an intrinsic's name, such as `llvm.amdgcn.rcp`.
    pub opcode: String,
    /// Set for an intrinsic: its number in LLVM's order. It has no operand for that here.
    pub intrinsic: Option<u32>,
    /// How many values it yields, chain and glue aside.
    pub results: usize,
    /// How many operands it takes, chain and glue aside. `None` if any number will do.
    pub operands: Option<usize>,
    /// For an intrinsic these follow from its `IntrProperties`.
    pub properties: Properties,
    /// The operands, from 0, that are always target constants.
    pub imm_args: Vec<usize>,
    /// What its type profile demands.
    pub constraints: Vec<Constraint>,
}

impl Operator {
    /// Whether that operand, counted from 0, is sure never to be a target constant.
    pub fn takes_value_at(&self, index: usize) -> bool {
        const ARITHMETIC: [&str; 20] = [
            "ADD", "SUB", "MUL", "MULHS", "MULHU", "SDIV", "UDIV", "SREM", "UREM", "AND", "OR",
            "XOR", "SHL", "SRL", "SRA", "ROTL", "ROTR", "SETCC", "SELECT", "STORE",
        ];
        let is_arithmetic = |name| ARITHMETIC.contains(&name);
        !self.imm_args.contains(&index)
            && (self.intrinsic.is_some()
                || self.opcode.strip_prefix("ISD::").is_some_and(is_arithmetic))
    }
}

bitflags::bitflags! {
    /// The `SDNodeProperty`s.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
    pub struct Properties: u16 {
        /// The first two operands may be swapped.
        const COMMUTATIVE = 1;
        /// Nested uses may be regrouped.
        const ASSOCIATIVE = 1 << 1;
        /// Takes and yields a chain.
        const HAS_CHAIN = 1 << 2;
        /// Yields glue.
        const OUT_GLUE = 1 << 3;
        /// Takes glue.
        const IN_GLUE = 1 << 4;
        /// May take glue.
        const OPT_IN_GLUE = 1 << 5;
        /// May write memory.
        const MAY_STORE = 1 << 6;
        /// May read memory.
        const MAY_LOAD = 1 << 7;
        /// Has an effect that no other property describes.
        const SIDE_EFFECT = 1 << 8;
        /// Carries a memory operand.
        const MEM_OPERAND = 1 << 9;
        /// May have more operands than a pattern lists.
        const VARIADIC = 1 << 10;
        /// A complex pattern's hook also takes the root of the match.
        const WANT_ROOT = 1 << 11;
        /// A complex pattern's hook also takes the user of its value.
        const WANT_PARENT = 1 << 12;
        /// A source of divergence.
        const DIVERGENT = 1 << 13;
        /// Uniform whatever its operands are.
        const UNIFORM = 1 << 14;
    }
}

/// An `SDTypeConstraint`. Positions count the results first, then the operands.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Constraint {
    /// The position that it constrains.
    pub position: usize,
    /// What it demands there.
    pub rule: Rule,
}

/// What a [`Constraint`] demands. A number is another position.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Rule {
    /// This type, or one that this wildcard stands for.
    Is(TypeByMode),
    /// An address.
    Pointer,
    /// An integer or a vector of them.
    Integer,
    /// A float or a vector of them.
    Float,
    /// A vector.
    Vector,
    /// The same type.
    SameAs(usize),
    /// The operand names a type that is smaller.
    NamesSmallerThan(usize),
    /// A smaller type of the same kind.
    SmallerThan(usize),
    /// The element type of that vector.
    ElementOf(usize),
    /// A shorter vector of the same elements.
    SubVectorOf(usize),
    /// A vector of this type.
    VectorOf(TypeByMode),
    /// As many lanes.
    SameLanesAs(usize),
    /// As many bits.
    SameSizeAs(usize),
}
