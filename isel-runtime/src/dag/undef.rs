//! Which values are computed from `undef`.
//!
//! Each use of `undef` may see other bits, and so may each use of what is computed from it. A
//! pattern is proved for inputs that have one value, so the matcher freezes such an input where a
//! result uses it twice.

use super::{Dag, Value};
use crate::Opcode;

impl Dag {
    /// The value, or one that all users see alike if it is computed from `undef`.
    pub(crate) fn frozen_if_undef(&mut self, value: Value) -> Value {
        /// Looking at more would take longer than the search that it spares.
        const FEW: usize = 8;
        // What is live can only be computed from what is live.
        let is_clear = self.undefs.is_empty()
            || self.undefs.len() <= FEW
                && self.is_live(value)
                && !self.undefs.iter().any(|&undef| self.is_live(undef));
        if is_clear || !self.depends_on_undef(value) {
            return value;
        }
        // Machine code has no `freeze`: only an instruction that writes a register settles it.
        match (self.opcode(value), self.ty(value)) {
            (Opcode::UNDEF, ty) => self.constant(ty, 0),
            (opcode @ (Opcode::BUILD_VECTOR | Opcode::BUILD_PAIR), ty) => {
                let mut parts = smallvec::SmallVec::<[Value; 8]>::from_slice(self.operands(value));
                parts.iter_mut().for_each(|part| *part = self.frozen_if_undef(self.resolve(*part)));
                self.node(opcode, ty, &parts)
            }
            (_, ty) => self.node(Opcode::FREEZE, ty, &[value]),
        }
    }

    /// Answers are kept, so all the questions about one block take linear time.
    fn depends_on_undef(&mut self, value: Value) -> bool {
        let (mut known, first) = (std::mem::take(&mut self.from_undef), self.node_of(value));
        known.resize(self.value_count(), None);
        let mut stack = smallvec::SmallVec::<[Value; 16]>::new();
        stack.extend(known[first.index()].is_none().then_some(first));
        while let Some(&node) = stack.last() {
            // What a `freeze` or an effect gives is in a register.
            let is_settled = self.opcode(node) == Opcode::FREEZE || self.chain(node).is_some();
            let operands = if is_settled { &[] } else { self.operands(node) };
            let operands = operands.iter().map(|&operand| self.node_of(self.resolve(operand)));
            if known[node.index()].is_none() {
                known[node.index()] = Some(false);
                stack.extend(operands.filter(|operand| known[operand.index()].is_none()));
                continue;
            }
            let is_inherited = { operands }.any(|operand| known[operand.index()] == Some(true));
            known[node.index()] = Some(is_inherited || self.opcode(node) == Opcode::UNDEF);
            stack.pop();
        }
        self.from_undef = known;
        self.from_undef[first.index()] == Some(true)
    }
}
