//! Turns each record into typed trees: parse, inline fragments, infer types, check.
//!
//! Fragments stay at the bottom of one arena. Each pattern is worked on above them, copied out, and dropped.
//!
//! Over LLVM's prelude every step keeps LLVM's order, which decides what `iPTR` and open types come to.
//! Over ours (`strict`) types flow further, and what LLVM drops in silence is an error.

mod blame;
mod check;
mod collect;
mod fragments;
mod infer;
mod instruction;
mod parse;
mod report;
mod settle;
mod solve;
mod suspect;

use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub use collect::{Drafts, Rule, collect};

use super::bindings::{Bindings, Special};
use super::store::Parts;
use super::tree::Run;
use super::type_sets::{SetId, TypeSets};
use super::{MAX_NODES, Mark, Name, NodeId, Op, Trees};
use crate::diagnostics::Diagnostic;
use crate::findings::Findings;
use crate::model::{FragmentId, InstructionId, Model, Reported, TypeId};
use crate::records::{RecordId, Records, Symbol, Value};
use crate::source::Span;

type Step<T = ()> = Result<T, Reported>;
type Nodes = SmallVec<[NodeId; 8]>;

/// Where something is written, in the record being worked on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Place {
    dag: Value,
    /// The argument's index, or `None` for the operator.
    argument: Option<u16>,
}

impl Place {
    /// The record itself.
    const RECORD: Self = Self::of(Value::UNSET);

    const fn of(dag: Value) -> Self {
        Self { dag, argument: None }
    }
}

/// What is known of one result's type.
#[derive(Debug, Clone, Copy)]
struct TypeVariable {
    set: SetId,
    /// What narrowed it last.
    why: Place,
}

/// One result of a node.
#[derive(Debug, Clone, Copy)]
struct Spot(NodeId, usize);

/// The part of a pattern that a tree is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Side {
    Source,
    /// The result of a `Pat`.
    Instructions,
    /// The result of a `Rewrite`.
    Nodes,
    /// A fragment, whose uses tell.
    Fragment,
}

/// The sizes of the arena's lists.
#[derive(Debug, Clone, Copy, Default)]
struct Level {
    nodes: usize,
    children: usize,
    types: usize,
    marks: usize,
}

struct Drafter<'a> {
    records: &'a Records,
    model: &'a Model,
    special: &'a Special,
    errors: Vec<(RecordId, Diagnostic)>,
    findings: Findings,
    /// The place of each error, with the outermost `defm` that led there.
    reported: FxHashSet<(Span, Option<Span>)>,
    strict: bool,
    sets: TypeSets<'a>,
    /// `i32`, `i64`, `Other` and addresses.
    common: infer::CommonTypes,

    trees: Trees<TypeVariable>,
    places: IndexVec<NodeId, Place>,
    /// Where the current record's nodes start.
    floor: Level,
    record: RecordId,
    names: IndexVec<Name, String>,
    name_ids: FxHashMap<Symbol, Name>,
    fragments: IndexVec<FragmentId, fragments::State>,
    /// How many of each instruction's operands a result does not give.
    output_counts: IndexVec<InstructionId, u8>,
    last_scope: u32,
    depth: usize,
    /// A type has narrowed since this was cleared.
    changed: bool,
    /// A type that nothing is left of is an error. Not so in fragments, where it only rules out a tree.
    reports_clashes: bool,
    bindings: Bindings,
}

impl Drafter<'_> {
    fn level(&self) -> Level {
        let Trees { nodes, children, types, marks } = &self.trees;
        Level {
            nodes: nodes.len(),
            children: children.len(),
            types: types.len(),
            marks: marks.len(),
        }
    }

    /// Does the work of one record, and then drops its nodes.
    fn work_on<T>(&mut self, record: RecordId, work: impl FnOnce(&mut Self) -> Step<T>) -> Step<T> {
        (self.record, self.floor, self.depth) = (record, self.level(), 0);
        let result = work(self);
        self.trees.nodes.truncate(self.floor.nodes);
        self.places.truncate(self.floor.nodes);
        self.trees.children.truncate(self.floor.children);
        self.trees.types.truncate(self.floor.types);
        self.trees.marks.truncate(self.floor.marks);
        result
    }

    /// A new node, with results of unknown types.
    fn add(
        &mut self,
        op: Op,
        name: Option<Name>,
        children: &[NodeId],
        results: usize,
        place: Place,
    ) -> Step<NodeId> {
        if self.trees.nodes.len() - self.floor.nodes > 100 * MAX_NODES {
            return Err(self.too_large());
        }
        let id = self.trees.push(Parts { op, name, children, types: &[], marks: &[] });
        self.places.push(place);
        self.grow_results(id, results);
        Ok(id)
    }

    /// A node like `node`, with other children.
    fn copy(&mut self, node: NodeId, children: &[NodeId]) -> Step<NodeId> {
        let original = self.trees[node];
        let id = self.add(original.op, original.name, children, 0, self.places[node])?;
        self.trees.nodes[id].types = Run::repeat(&mut self.trees.types, original.types);
        self.trees.nodes[id].marks = original.marks;
        Ok(id)
    }

    /// Gives the node at least this many results.
    fn grow_results(&mut self, node: NodeId, count: usize) {
        let old = self.trees[node].types;
        if count > old.len as usize {
            let start = Run::repeat(&mut self.trees.types, old).start;
            let unknown = TypeVariable { set: SetId::UNKNOWN, why: self.places[node] };
            self.trees.types.resize(start as usize + count, unknown);
            self.trees.nodes[node].types = Run { start, len: count as u32 };
        }
    }

    fn add_mark(&mut self, node: NodeId, mark: Mark) {
        if matches!(mark, Mark::Transform(_)) {
            self.retain_marks(node, |mark| !matches!(mark, Mark::Transform(_)));
        }
        let old = self.trees[node].marks;
        let run = Run::repeat(&mut self.trees.marks, old);
        self.trees.marks.push(mark);
        self.trees.nodes[node].marks = Run { len: run.len + 1, ..run };
    }

    fn retain_marks(&mut self, node: NodeId, keep: impl Fn(&Mark) -> bool) {
        let kept: SmallVec<[Mark; 4]> =
            self.trees.marks(node).iter().copied().filter(keep).collect();
        self.trees.nodes[node].marks = Run::append(&mut self.trees.marks, kept);
    }

    fn children(&self, node: NodeId) -> Nodes {
        Nodes::from_slice(self.trees.children(node))
    }

    fn child(&self, node: NodeId, index: usize) -> NodeId {
        self.trees.children(node)[index]
    }

    fn set_child(&mut self, node: NodeId, index: usize, child: NodeId) {
        let start = self.trees[node].children.start as usize;
        self.trees.children[start + index] = child;
    }

    fn result_count(&self, node: NodeId) -> usize {
        self.trees[node].types.len as usize
    }

    /// A result that the node lacks is of unknown type.
    #[inline]
    fn variable(&self, Spot(node, result): Spot) -> TypeVariable {
        let variable = self.trees.types(node).get(result);
        variable.copied().unwrap_or(TypeVariable { set: SetId::UNKNOWN, why: Place::RECORD })
    }

    /// The nodes of a tree, each parent before its children.
    fn preorder(&self, root: NodeId) -> SmallVec<[NodeId; 32]> {
        let mut nodes = SmallVec::new();
        self.trees.walk(root, &mut |node| nodes.push(node));
        nodes
    }

    fn type_named(&self, name: &str) -> Option<TypeId> {
        self.model.meanings.value_type(self.records.def(name)?)?.simple()
    }

    fn intern_name(&mut self, symbol: Symbol) -> Name {
        *self
            .name_ids
            .entry(symbol)
            .or_insert_with(|| self.names.push(self.records.text(symbol).to_owned()))
    }
}
