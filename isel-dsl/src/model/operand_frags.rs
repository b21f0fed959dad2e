//! Fragments whose alternatives take a value apart into an instruction's operands.

use super::{ComplexResult, FragmentId, OperandFragsId, OperatorId, TransformId, TypeId};

/// An `OperandFrags`.
#[derive(Debug, Clone)]
pub struct OperandFrags {
    /// What it yields.
    pub results: Vec<ComplexResult>,
    /// The first that matches decides.
    pub alternatives: Vec<Alternative>,
}

/// A `Yield`.
#[derive(Debug, Clone)]
pub struct Alternative {
    /// What it matches.
    pub source: Outline,
    /// One for each result. `None` if the fragment then fails.
    pub operands: Option<Vec<Yielded>>,
}

/// What a value, or a number that a nested fragment yields, must be.
#[derive(Debug, Clone)]
pub enum Outline {
    /// Anything.
    Any,
    /// This constant.
    Literal(i64),
    /// A node with such operands.
    Node(OperatorId, Vec<Outline>),
    /// A value that a fragment takes apart into such operands.
    Nested(OperandFragsId, Vec<Outline>),
    /// Of this type.
    Typed(TypeId, Box<Outline>),
    /// Such that it passes this fragment's test.
    Tested(FragmentId, Box<Outline>),
    /// The first place of the name with this number.
    Named(usize, Box<Outline>),
    /// Equal to what the name with this number stands for.
    Repeated(usize, Box<Outline>),
}

/// An operand that an alternative yields.
#[derive(Debug, Clone)]
pub enum Yielded {
    /// What the name with this number stands for.
    Name(usize),
    /// A number.
    Literal(i64),
    /// An `ImmXForm` of numbers.
    Transform(TransformId, Vec<Yielded>),
}
