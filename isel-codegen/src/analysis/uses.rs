//! Finds the instructions that read each value.

use crate::ir::{Body, ValueId};
use isel_runtime::Lists;

/// The users of each value of a function.
pub struct Uses(Lists<ValueId>);

impl Uses {
    /// Looks at every block, whether it is reachable or not.
    pub fn new(body: &Body) -> Self {
        Self(Lists::reversed(body.value_count(), body.uses().map(|(it, user)| (it.raw(), user))))
    }

    /// The instructions that read a value, once for each operand that names it.
    #[inline]
    pub fn of(&self, value: ValueId) -> &[ValueId] {
        self.0.of(value.index())
    }

    /// Whether anything reads a value.
    #[inline]
    pub fn is_used(&self, value: ValueId) -> bool {
        !self.of(value).is_empty()
    }
}
