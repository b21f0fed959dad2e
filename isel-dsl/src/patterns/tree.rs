//! Pattern trees, in one arena.

use std::ops::Index;

use index_vec::IndexVec;

use super::store::Parts;
use crate::model::{
    ClassId, ComplexId, CondCodeId, FragmentId, InstructionId, OperatorId, RegisterId, SubRegId,
    TransformId, TypeId, ids,
};
use crate::records::RecordId;

ids! {
    /// A node of [`Trees`].
    NodeId;
    /// A `$name`: see [`Patterns::names`](super::Patterns::names).
    Name;
}

/// What a node of a pattern is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Op {
    /// An `SDNode` or an intrinsic. Its children leave out the chain.
    Operator(OperatorId),
    /// A literal. In a source it matches a constant or a target constant; it may be written signed or unsigned.
    Integer(i64),
    /// Any value, as in `GPR:$a`, `i32:$a` or `$a`. Holds the record written, if any.
    Any(Option<RecordId>),
    /// A type as an operand, as in `(sext_inreg $a, i8)`.
    Type(TypeId),
    /// A condition code.
    CondCode(CondCodeId),
    /// In a source, any value, which [`Step::RegisterInput`](super::Step::RegisterInput) yields.
    Register(RegisterId),
    /// `immAllOnesV`: a vector with every bit set.
    AllOnes,
    /// `immAllZerosV`: a vector with no bit set.
    AllZeros,
    /// A complex pattern as a leaf, as in `addr:$a`. Its name stands for all its results.
    ComplexLeaf(ComplexId),
    /// A complex pattern whose children name its results; they are not matched. Two with the same names match
    /// the same value.
    Complex(ComplexId),
    /// `(result n, child)`: that result of the child, a node with several.
    Pick(u32),
    /// Only in results.
    Instruction(InstructionId),
    /// Only in results.
    Transform(TransformId),
    /// Only in results: a register class as an operand.
    Class(ClassId, RecordId),
    /// Only in results: a subregister index.
    SubReg(SubRegId),
    /// Only in results: `(results a, b)`.
    Results,
    /// Only as a whole result: `(in_order a, b)`.
    InOrder,
    /// Only in results: `(in_reg R, value)`.
    InRegister,
    /// Never in a finished pattern: a fragment that is not inlined yet.
    Fragment(FragmentId),
    /// Never in a finished pattern: `set`.
    Set,
    /// Never in a finished pattern: `implicit`.
    Implicit,
}

/// What fragments leave on a node.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Mark {
    /// The node must pass this fragment's test. `scope` is 0 unless the test sees the fragment's operands.
    Test {
        /// The fragment.
        fragment: FragmentId,
        /// Tells this use of the fragment from others.
        scope: u32,
    },
    /// The node is an operand for the `Test` with the same scope. If it occurs twice, both are the same value.
    TestOperand {
        /// That test's scope.
        scope: u32,
        /// The fragment.
        fragment: FragmentId,
        /// Which of its operands.
        index: u32,
    },
    /// The fragment's `OperandTransform`. Results have it applied already.
    Transform(TransformId),
}

/// A run of one of the arena's lists.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Run {
    pub start: u32,
    pub len: u32,
}

impl Run {
    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }

    /// Appends a copy of `run`.
    pub fn repeat<T: Clone>(list: &mut Vec<T>, run: Self) -> Self {
        let start = list.len() as u32;
        list.extend_from_within(run.range());
        Self { start, len: run.len }
    }

    pub fn append<T>(list: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Self {
        let start = list.len();
        list.extend(items);
        Self { start: start as u32, len: (list.len() - start) as u32 }
    }
}

/// A node of a pattern.
#[derive(Debug, Clone, Copy)]
pub struct Node {
    /// What it is.
    pub op: Op,
    /// In a source, nodes with one name match the same value.
    pub name: Option<Name>,
    pub(super) children: Run,
    pub(super) types: Run,
    pub(super) marks: Run,
}

/// The nodes of many trees, which may share subtrees. `T` describes the type of one result.
#[derive(Debug)]
pub struct Trees<T = TypeId> {
    pub(super) nodes: IndexVec<NodeId, Node>,
    pub(super) children: Vec<NodeId>,
    pub(super) types: Vec<T>,
    pub(super) marks: Vec<Mark>,
}

impl<T> Default for Trees<T> {
    fn default() -> Self {
        Self { nodes: IndexVec::new(), children: Vec::new(), types: Vec::new(), marks: Vec::new() }
    }
}

impl<T> Index<NodeId> for Trees<T> {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }
}

impl<T> Trees<T> {
    /// The node's operands.
    pub fn children(&self, id: NodeId) -> &[NodeId] {
        &self.children[self[id].children.range()]
    }

    /// The type of each of its results, chain and glue aside.
    pub fn types(&self, id: NodeId) -> &[T] {
        &self.types[self[id].types.range()]
    }

    /// Its marks. Tests come in the order in which they must run.
    pub fn marks(&self, id: NodeId) -> &[Mark] {
        &self.marks[self[id].marks.range()]
    }

    /// Visits the nodes of a tree, each parent before its children.
    pub fn walk(&self, id: NodeId, visit: &mut impl FnMut(NodeId)) {
        visit(id);
        self.children(id).iter().for_each(|&child| self.walk(child, visit));
    }

    pub(super) fn parts(&self, id: NodeId) -> Parts<'_, T> {
        let Node { op, name, .. } = self[id];
        Parts {
            op,
            name,
            children: self.children(id),
            types: self.types(id),
            marks: self.marks(id),
        }
    }

    pub(super) fn push(&mut self, parts: Parts<'_, T>) -> NodeId
    where
        T: Copy,
    {
        self.nodes.push(Node {
            op: parts.op,
            name: parts.name,
            children: Run::append(&mut self.children, parts.children.iter().copied()),
            types: Run::append(&mut self.types, parts.types.iter().copied()),
            marks: Run::append(&mut self.marks, parts.marks.iter().copied()),
        })
    }
}
