//! Expands `Pat`s, instructions' patterns, `Rewrite`s and `Refuse`s into typed trees in priority order.

mod steps;
mod tree;

use index_vec::IndexVec;

pub use steps::{InstructionStep, Recipe, Step, Use};
pub use tree::{Mark, Name, Node, NodeId, Op, Trees};

use crate::model::{ModeId, OperatorId, PhaseId, PredicateId, ids};
use crate::records::RecordId;

ids! {
    /// An index into [`Patterns::recipes`].
    RecipeId;
    /// An index into [`Patterns::conditions`].
    ConditionId;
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
    /// All hold. Sorted, without repeats or empty ones; with those of the pattern's hardware mode.
    pub predicates: Vec<PredicateId>,
    /// None of these modes holds.
    pub excluded_modes: Vec<ModeId>,
}
