//! Collects what takes the place of some values, so that one sweep can update all their users.

use crate::ir::{Body, Operand, ValueId};

/// The values that a pass has replaced so far.
#[derive(Default)]
pub struct Replacements(Vec<Option<Operand>>);

impl Replacements {
    /// Takes an instruction out, and notes what its users are to read.
    pub fn replace(&mut self, body: &mut Body, old: ValueId, new: Operand) {
        let new = self.resolve(new);
        self.0.resize(self.0.len().max(body.value_count()), None);
        self.0[old.index()] = Some(new);
        body.remove(old);
    }

    /// What stands for a value now.
    #[inline]
    pub fn resolve(&self, mut value: Operand) -> Operand {
        while let Some(new) = value.value().and_then(|id| *self.0.get(id.index())?) {
            value = new;
        }
        value
    }

    /// Has one instruction read the new values.
    #[inline]
    pub fn update(&self, body: &mut Body, user: ValueId) {
        if !self.0.is_empty() {
            body.operands_mut(user).iter_mut().for_each(|it| *it = self.resolve(*it));
        }
    }

    /// Has all instructions read the new values.
    pub fn apply(self, body: &mut Body) {
        if !self.0.is_empty() {
            body.replace_operands(|it| Some(self.resolve(it)));
        }
    }
}
