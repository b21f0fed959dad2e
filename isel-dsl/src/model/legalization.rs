//! What a description says of legalization.

use super::{OperatorId, PredicateId, TypeId};
use crate::records::RecordId;

/// One record about legalization.
#[derive(Debug, Clone)]
pub struct LegalizationFact {
    /// Where it is declared.
    pub record: RecordId,
    /// The subtargets of which it holds.
    pub predicates: Vec<PredicateId>,
    /// What it says.
    pub says: Says,
}

/// What a [`LegalizationFact`] says.
#[derive(Debug, Clone)]
pub enum Says {
    /// Registers hold these types.
    LegalTypes(Vec<TypeId>),
    /// The type of a word.
    Word(TypeId),
    /// The type of a shift amount, unless it is that of the shifted value.
    ShiftAmount(Option<TypeId>),
    /// The type of a comparison's result.
    Comparison(TypeId),
    /// What to do with some nodes on some types.
    Action {
        /// One of `isel_runtime::format::ACTION_CLASSES`.
        class: &'static str,
        /// The nodes.
        nodes: Vec<OperatorId>,
        /// Their key types.
        types: Vec<TypeId>,
        /// The type to compute in, for an action that has one.
        to: Option<TypeId>,
    },
}
