//! Gives `undef` a value where later passes would otherwise see more than one.

use super::FunctionState;
use crate::ir::{BlockId, Instruction, Op, Operand, ValueId};

impl FunctionState<'_> {
    /// Marks the instructions from which undefined bits can reach these `freeze`s. Machine code has no
    /// `freeze`, and each reader of an undefined register may see another value.
    pub(super) fn mark_frozen(&mut self, mut pending: Vec<ValueId>) {
        while let Some(id) = pending.pop() {
            let instruction = &self.body[id];
            let writes_all_bits = instruction.op.access().is_some()
                || matches!(instruction.op, Op::ICmp(_) | Op::FCmp(_));
            if !std::mem::replace(&mut self.values[id].feeds_freeze, true) && !writes_all_bits {
                pending.extend(self.body.operands(instruction).iter().filter_map(|it| it.value()));
            }
        }
    }

    /// The one value of a uniform `phi` at which lanes with that value meet lanes with `undef`. The wave
    /// has one register for it, so every edge that can bring the value must.
    pub(super) fn partly_undefined(&self, phi: &Instruction) -> Option<Operand> {
        let uniformity = self.uniformity.as_ref()?;
        let mut inputs = self.body.incoming(phi).map(|(value, _)| value);
        let is_partly_undefined = uniformity.is_join(phi.block()?)
            && !uniformity.is_divergent(phi.id)
            && inputs.clone().any(Operand::is_undefined);
        let value = inputs.find(|value| !value.is_undefined())?;
        // A mask of lanes is uniform whatever its inputs are.
        let is_only = inputs.all(|other| other.is_undefined() || other == value);
        (is_partly_undefined && is_only).then_some(value)
    }

    /// Whether a value has been computed on every path to the end of a block.
    pub(super) fn is_available(&self, value: Operand, block: BlockId) -> bool {
        let definition = self.body.definition(value).and_then(Instruction::block);
        self.flow.is_reachable(block)
            && definition
                .is_none_or(|it| self.flow.is_reachable(it) && self.flow.dominates(it, block))
    }
}
