//! What each name in the text stands for. Evaluation logs this for an editor.

use rustc_hash::FxHashSet;

use super::RecordId;
use crate::source::Span;

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Target {
    /// A class or a def.
    Record(RecordId),
    /// The multiclass, variable, template argument, field or type whose name is declared here.
    Declared(Span),
}

/// What is declared for the whole description, and is not a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Global {
    /// A `multiclass`.
    Multiclass,
    /// A `defvar` or a `defset`.
    Variable,
    /// A `deftype`.
    Type,
}

/// The names of a description.
#[derive(Debug, Default)]
pub struct Mentions {
    /// Each use of a name, and each declaration but a def's. A `!cast` mentions every def that it finds.
    pub all: FxHashSet<(Span, Target)>,
    /// Where the name of each is declared.
    pub globals: Vec<(Span, Global)>,
}
