//! Expands `Pat`s, instructions' patterns, `Rewrite`s and `Refuse`s into typed trees in priority order.

mod bindings;
pub mod display;
mod draft;
mod effects;
mod finish;
pub(crate) mod operands;
mod priority;
mod recipe;
mod samples;
mod steps;
mod store;
mod tree;
mod type_sets;
mod variants;

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

pub use steps::{InstructionStep, Recipe, Step, Use};
pub use tree::{Mark, Name, Node, NodeId, Op, Trees};

use crate::diagnostics::Diagnostics;
use crate::findings::Findings;
use crate::model::{ModeId, Model, OperatorId, PhaseId, PredicateId, TypeId, ids};
use crate::records::RecordId;
use crate::records::Records;
use crate::source::Sources;

/// The most nodes in a source or a result, once its fragments are inlined.
pub const MAX_NODES: usize = 2_000;
/// The most trees that the fragments in one pattern may expand to.
pub const MAX_ALTERNATIVES: usize = 1_000;
/// The most commuted and regrouped forms of one of those trees.
pub const MAX_VARIANTS: usize = 10_000;
/// The most patterns, with all their alternatives and variants.
pub const MAX_PATTERNS: usize = 2_000_000;

/// Expands all patterns, and infers the instruction flags that the model leaves unset. The result is
/// complete only if neither the model nor this added an error.
pub fn expand(
    records: &Records,
    model: &mut Model,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) -> Patterns {
    if model.is_unreadable {
        return Patterns::default();
    }
    let special = bindings::Special::new(records, model);
    let Some((mut drafts, sets)) = draft::collect(records, model, &special, sources, diagnostics)
    else {
        return Patterns::default();
    };
    variants::add(records, model, &special, &sets, &mut drafts, diagnostics);
    let flags = effects::infer(records, model, &drafts, diagnostics);
    let findings = std::mem::take(&mut drafts.findings);
    let patterns = match diagnostics.has_errors() {
        true => Patterns::default(),
        false => finish::finish(records, model, &special, &sets, drafts, &flags),
    };
    samples::check_given_types(records, model, &patterns, diagnostics);
    for (instruction, flags) in model.instructions.iter_mut().zip(flags) {
        instruction.flags = flags;
    }
    Patterns { findings, ..patterns }
}

ids! {
    /// An index into [`Patterns::recipes`].
    RecipeId;
    /// An index into [`Patterns::conditions`].
    ConditionId;
}

/// A description with its patterns: what the later phases read.
#[derive(Debug)]
pub struct Analysis {
    /// Its defs.
    pub records: Records,
    /// What they declare.
    pub model: Model,
    /// Its patterns.
    pub patterns: Patterns,
}

/// All patterns of a description: fragments inlined, variants made, every type a single one.
#[derive(Debug, Default)]
pub struct Patterns {
    /// Patterns that select instructions. The first that matches wins.
    pub selections: Vec<Pattern>,
    /// The rewrites and refusals of each phase. The first that matches wins.
    pub rewrites: IndexVec<PhaseId, Vec<Pattern>>,
    /// Their sources and results.
    pub trees: Trees,
    /// The text of each `$name`.
    pub names: IndexVec<Name, String>,
    /// No two are equal.
    pub recipes: IndexVec<RecipeId, Recipe>,
    /// No two are equal.
    pub conditions: IndexVec<ConditionId, Condition>,
    /// LLVM leaves the types of some transforms open. These are all that were left, for display.
    open_types: FxHashMap<NodeId, Vec<TypeId>>,
    /// What lints found while the patterns were drafted.
    pub(crate) findings: Findings,
}

impl Patterns {
    /// The selections, then the rewrites of each phase.
    pub fn all(&self) -> impl Iterator<Item = &Pattern> {
        self.selections.iter().chain(self.rewrites.iter().flatten())
    }
}

/// One way to match, and what to do then.
#[derive(Debug, Clone)]
pub struct Pattern {
    /// The record that it comes from, which knows its place and the `defm`s that made it.
    pub record: RecordId,
    /// What it matches.
    pub source: NodeId,
    /// The opcode that the root must have, where the source's root is no operator: `imm` for a literal, a
    /// vector for `immAllOnesV`, or one of a complex pattern's roots, each of which has a pattern of its own.
    pub root: Option<OperatorId>,
    /// What the subtarget must have.
    pub condition: ConditionId,
    /// What happens on a match.
    pub outcome: Outcome,
    /// Its size plus `AddedComplexity`.
    pub complexity: i64,
    /// It is a commuted or regrouped form of what was written.
    pub is_variant: bool,
}

/// What happens on a match.
#[derive(Debug, Clone)]
pub enum Outcome {
    /// The match is replaced.
    Replace {
        /// The result as written, for display.
        result: NodeId,
        /// How to build it.
        recipe: RecipeId,
    },
    /// Selection fails with this message.
    Refuse(String),
}

/// What a pattern demands of the subtarget.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Condition {
    /// All hold. Sorted, without repeats or empty ones; with those of the pattern's hardware mode
    /// and, over our prelude, of the instructions in its result.
    pub predicates: Vec<PredicateId>,
    /// None of these modes holds.
    pub excluded_modes: Vec<ModeId>,
}
