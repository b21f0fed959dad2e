//! Runs [`Tables`] on a DAG: finds the first pattern that matches a node, and builds its result.

mod callbacks;
mod fold;
mod graph;
mod observer;
mod recipe;
mod search;
mod select;

pub use callbacks::{Callbacks, OperandSite, Site};
pub use observer::{Observer, Rejection};

use crate::table::format::{List, POINTER_TYPE, Root};
use crate::{Dag, Opcode, PatternId, Phase, Refusal, Tables, Value, ValueType};
use graph::Graph;
use search::Outcome;
use std::collections::BinaryHeap;

const NO_TREE: u32 = u32::MAX;
/// The most subtargets, besides the current one, whose graphs are kept.
const SPARE_GRAPHS: usize = 15;

/// Matches the patterns of one file. Keeping one between blocks saves allocations.
pub struct Matcher<'t> {
    tables: &'t Tables<'t>,
    /// For each opcode: the number of its root for selection, and then for each phase.
    trees: Box<[u32]>,
    stages: usize,
    types: Vec<ValueType>,
    graph: Graph<'t>,
    /// The graphs of earlier subtargets, the latest last.
    spare_graphs: Vec<Graph<'t>>,
    slots: Vec<Value>,
    fold: fold::Fold,
    values: Vec<Value>,
    /// The operands of a variadic root that its pattern does not list.
    rest: Vec<Value>,
    operands: Vec<Value>,
    /// Nodes that came to life behind selection's sweep.
    late: BinaryHeap<Value>,
    folds_constants: bool,
}

impl<'t> Matcher<'t> {
    /// A matcher for these tables. If they have predicates, call [`Self::resolve_predicates`] next.
    pub fn new(tables: &'t Tables<'t>) -> Self {
        let roots = || Root::all(tables.program.roots);
        let stages = roots().map(|root| usize::from(root.stage) + 1).max().unwrap_or(0);
        let opcodes = roots().map(|root| root.opcode as usize + 1).max().unwrap_or(0);
        let mut trees = vec![NO_TREE; opcodes * stages];
        for (number, root) in (0..).zip(roots()) {
            trees[root.opcode as usize * stages + usize::from(root.stage)] = number;
        }
        Self {
            tables,
            trees: trees.into(),
            stages,
            types: List(tables.program.types).iter().map(ValueType::from_raw).collect(),
            graph: Graph::default(),
            spare_graphs: Vec::new(),
            slots: vec![Value::from_index(0)],
            fold: fold::Fold::default(),
            values: Vec::new(),
            rest: Vec::new(),
            operands: Vec::new(),
            late: BinaryHeap::new(),
            folds_constants: false,
        }
    }

    /// Has its rewrites make no `x + 0`, `x * 4` and the like inside their results, but what those simplify to.
    #[doc(hidden)]
    #[must_use]
    pub fn folding_constants(self) -> Self {
        Self { folds_constants: true, ..self }
    }

    /// The tables that it runs.
    pub fn tables(&self) -> &'t Tables<'t> {
        self.tables
    }

    /// Works out which patterns a subtarget has. Call it again when the subtarget changes.
    pub fn resolve_predicates(&mut self, callbacks: &(impl Callbacks + ?Sized)) {
        let program = &self.tables.program;
        let predicates: Vec<_> =
            (0..program.predicates.len() as u32).map(|id| callbacks.predicate(id)).collect();
        self.spare_graphs.push(std::mem::take(&mut self.graph));
        let is_for_it =
            |graph: &Graph<'_>| graph.predicates == predicates && !graph.steps.is_empty();
        if let Some(position) = self.spare_graphs.iter().position(is_for_it) {
            self.graph = self.spare_graphs.remove(position);
        } else {
            let all = |list: List<'_>| list.iter().all(|predicate| predicates[predicate as usize]);
            let conditions = program.conditions();
            self.graph.conditions =
                conditions.map(|(all_of, not)| all(all_of) && !not.into_iter().any(all)).collect();
            self.graph.predicates = predicates;
            self.spare_graphs.drain(..self.spare_graphs.len().saturating_sub(SPARE_GRAPHS));
        }
        if let Some(pointer) = self.types.get_mut(POINTER_TYPE as usize) {
            *pointer = callbacks.pointer_type();
        }
    }

    /// Says what type the file's `GivenInteger`s stand for, in the rewrites that follow.
    #[inline]
    pub fn give_type(&mut self, ty: ValueType) {
        self.types[POINTER_TYPE as usize] = ty;
    }

    /// Whether any rewrite of the phase has this opcode at its root.
    #[inline]
    pub fn has_rewrites(&self, phase: Phase, opcode: Opcode) -> bool {
        self.tree(Some(phase), opcode).is_some()
    }

    /// Applies the first rewrite of the phase that matches `node`, and names it. This fits the step
    /// of [`Rewriter::run`](crate::Rewriter::run).
    ///
    /// # Errors
    /// If a `Refuse` matches first.
    #[inline(always)]
    pub fn rewrite(
        &mut self,
        phase: Phase,
        dag: &mut Dag,
        node: Value,
        callbacks: &mut (impl Callbacks + ?Sized),
        observer: &mut impl Observer,
    ) -> Result<Option<PatternId>, Refusal> {
        self.match_node(Some(phase), dag, node, callbacks, observer)
    }

    /// Applies the first pattern that matches one node: of a phase, or else of selection.
    #[doc(hidden)]
    #[inline(always)]
    pub fn match_node(
        &mut self,
        phase: Option<Phase>,
        dag: &mut Dag,
        node: Value,
        callbacks: &mut (impl Callbacks + ?Sized),
        observer: &mut impl Observer,
    ) -> Result<Option<PatternId>, Refusal> {
        let Some(tree) = self.tree(phase, dag.opcode(node)) else { return Ok(None) };
        // The caller replaces nodes in any order.
        self.fold.untouched_below = 0;
        self.apply(tree, phase, dag, dag.node_of(node), callbacks, observer)
    }

    #[inline]
    fn tree(&self, phase: Option<Phase>, opcode: Opcode) -> Option<u32> {
        let stage = phase.map_or(0, |phase| usize::from(phase.0) + 1);
        let tree = *self.trees.get(opcode.index() * self.stages + stage)?;
        ((tree != NO_TREE) & (stage < self.stages)).then_some(tree)
    }

    #[inline(never)]
    fn apply(
        &mut self,
        tree: u32,
        phase: Option<Phase>,
        dag: &mut Dag,
        node: Value,
        callbacks: &mut (impl Callbacks + ?Sized),
        observer: &mut impl Observer,
    ) -> Result<Option<PatternId>, Refusal> {
        dag.set_place(dag.place(node));
        observer.attempt(dag, node, phase);
        let Some((pattern, outcome)) = self.search(tree, dag, node, callbacks, observer) else {
            return Ok(None);
        };
        observer.matched(dag, node, pattern);
        self.carry_out(pattern, outcome, dag, node, callbacks).map(|()| Some(pattern))
    }

    #[inline(never)]
    fn carry_out(
        &mut self,
        pattern: PatternId,
        outcome: Outcome<'t>,
        dag: &mut Dag,
        node: Value,
        callbacks: &mut (impl Callbacks + ?Sized),
    ) -> Result<(), Refusal> {
        match outcome {
            Outcome::Replace(recipe) => self.follow(recipe, dag, node, callbacks).map_err(|why| {
                Refusal::new(format!("the pattern at {} {why}", self.tables.origin(pattern)))
            }),
            Outcome::Refuse(message) => Err(Refusal::new(String::from_utf8_lossy(message))),
        }
    }
}
