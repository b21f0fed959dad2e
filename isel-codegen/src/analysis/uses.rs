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

    /// The same, but only the values that are `wanted` have users. That is quicker if those are few.
    pub fn of_some(body: &Body, wanted: impl Fn(ValueId) -> bool) -> Self {
        let mut pairs = Vec::new();
        body.uses().filter(|it| wanted(it.0)).for_each(|(it, user)| pairs.push((it.raw(), user)));
        Self(Lists::reversed(body.value_count(), pairs.iter().copied()))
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
