//! The checks and computations that patterns call: predicates, transforms and hooks.

use super::{OperandFragsId, OperatorId, Properties, TypeByMode, TypeId};
use crate::records::{RecordId, Value};

/// A code block or string, with the record that holds it.
#[derive(Debug, Clone)]
pub struct Code {
    /// As written.
    pub text: String,
    /// The record that holds it.
    pub record: RecordId,
    /// With `record`, what [`Records::code_span`](crate::records::Records::code_span) takes.
    pub value: Value,
}

/// A condition on the subtarget.
#[derive(Debug, Clone)]
pub struct Predicate {
    /// The record's name.
    pub name: String,
    /// An empty one always holds.
    pub condition: Code,
}

/// A `PatFrags`. Its trees are inlined; its test stays, on the root of each.
#[derive(Debug, Clone)]
pub struct Fragment {
    /// The record's name.
    pub name: String,
    /// Where it is declared.
    pub record: RecordId,
    /// The names of its operands.
    pub operands: Vec<String>,
    /// `None` if it accepts every node that its trees match.
    pub test: Option<NodeTest>,
}

/// What a fragment demands of a node. All parts must hold.
#[derive(Debug, Clone, Default)]
pub struct NodeTest {
    /// Set by `IsLoad`, `IsStore` or `IsAtomic`.
    pub memory: Option<MemoryTest>,
    /// Its first result has no user.
    pub no_use: bool,
    /// Its first result has one user.
    pub one_use: bool,
    /// `PredicateCode` or `ImmediateCode`, and what that sees.
    pub code: Option<(CodeInput, Code)>,
}

/// What a fragment's code block sees.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum CodeInput {
    /// The node.
    Node,
    /// The node and the fragment's operands.
    NodeAndOperands,
    /// The value of an integer constant.
    Integer,
    /// The bits of a floating-point constant.
    Float,
}

/// What a fragment demands of a memory access. `None` and `false` demand nothing.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct MemoryTest {
    /// It does not also update its address.
    pub unindexed: bool,
    /// How a load widens the value.
    pub extension: Option<Extension>,
    /// Whether a store narrows the value.
    pub truncating: Option<bool>,
    /// The type in memory.
    pub memory_type: Option<TypeId>,
    /// The type in memory, or of its elements.
    pub scalar_memory_type: Option<TypeId>,
    /// One of these.
    pub address_spaces: Option<Vec<u32>>,
    /// In bytes.
    pub min_alignment: Option<u64>,
    /// One of these.
    pub orderings: Option<Orderings>,
}

/// How a load widens the value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Extension {
    /// It does not.
    None,
    /// With any bits.
    Any,
    /// With the sign bit.
    Sign,
    /// With zeros.
    Zero,
}

bitflags::bitflags! {
    /// A set of atomic orderings.
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
    pub struct Orderings: u8 {
        /// Not atomic.
        const NOT_ATOMIC = 1;
        /// `unordered`.
        const UNORDERED = 1 << 1;
        /// `monotonic`.
        const MONOTONIC = 1 << 2;
        /// `acquire`.
        const ACQUIRE = 1 << 3;
        /// `release`.
        const RELEASE = 1 << 4;
        /// `acq_rel`.
        const ACQUIRE_RELEASE = 1 << 5;
        /// `seq_cst`.
        const SEQUENTIALLY_CONSISTENT = 1 << 6;
    }
}

/// An `SDNodeXForm` or an `ImmXForm`.
#[derive(Debug, Clone)]
pub struct Transform {
    /// The record's name.
    pub name: String,
    /// What the body sees.
    pub input: TransformInput,
    /// An empty one yields its input, and patterns never call it.
    pub body: Code,
}

/// What a transform's body sees.
#[derive(Debug, Clone)]
pub enum TransformInput {
    /// An `SDNodeXForm`: one node, declared to be of this kind.
    Node(OperatorId),
    /// An `ImmXForm`: an `i64` for each name.
    Integers(Vec<String>),
}

/// A hook that matches one value and yields operands.
#[derive(Debug, Clone)]
pub struct ComplexPattern {
    /// The record's name.
    pub name: String,
    /// Where it is declared.
    pub record: RecordId,
    /// The `SelectFunc` field.
    pub method: String,
    /// The type of the value that it matches.
    pub ty: TypeByMode,
    /// How many operands it yields.
    pub result_count: usize,
    /// The `Results` field, if it is given. Then there are `result_count` of them.
    pub results: Option<Vec<ComplexResult>>,
    /// The alternatives that take the place of a hook.
    pub fragments: Option<OperandFragsId>,
    /// An expression that equals the matched value.
    pub contract: Option<Contract>,
    /// The opcodes that it is tried on at the root of a pattern.
    pub roots: Vec<OperatorId>,
    /// The `Properties` field.
    pub properties: Properties,
    /// What it adds to a pattern's priority.
    pub complexity: i64,
}

/// One operand that a complex pattern yields.
#[derive(Debug, Clone)]
pub struct ComplexResult {
    /// Without the `$`.
    pub name: String,
    /// It is a `timm`: the hook returns an `i64`.
    pub is_immediate: bool,
    /// Its type, where one is written.
    pub ty: Option<TypeId>,
}

/// An expression over a complex pattern's results.
#[derive(Debug, Clone)]
pub enum Contract {
    /// The result with this index.
    Result(usize),
    /// A literal.
    Integer(i64),
    /// A generic node.
    Node(OperatorId, Vec<Contract>),
}

/// A hook that selects a node which no pattern matches.
#[derive(Debug, Clone)]
pub struct CustomSelect {
    /// Where it is declared.
    pub record: RecordId,
    /// The node.
    pub operator: OperatorId,
    /// The hook's name.
    pub method: String,
}
