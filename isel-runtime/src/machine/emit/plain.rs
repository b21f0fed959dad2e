//! Emits the commonest instructions: those that need no copy, no fixed register and no hook.

use super::{Block, RegisterModel, constrained_as, leaf_operand};
use crate::machine::{Operand, Register};
use crate::{InstDesc, InstFlags, InstId, Value};

impl<M: RegisterModel> Block<'_, M> {
    /// Emits a plain instruction that need not wait for any input, and tells whether it was one. An input that is
    /// not emitted yet has no register, and so is not plain.
    #[inline]
    pub(super) fn emit_if_ready(&mut self, node: Value) -> bool {
        let (dag, is_emitted) = (self.dag, |it: Value| self.progress[it.index()].emitted);
        let Some(opcode) = dag.opcode(node).instruction() else { return false };
        let is_due = !opcode.is_standard()
            && !is_emitted(node)
            && dag.chain(node).is_none_or(|chain| is_emitted(dag.standing_node(chain)));
        if is_due {
            self.function.set_place(dag.place(node));
            self.progress[node.index()].emitted = self.emit_plainly(node, opcode);
        }
        is_due && self.progress[node.index()].emitted
    }

    /// Does what `emit_instruction` would, or else nothing. The operands go straight into the function.
    #[inline]
    pub(super) fn emit_plainly(&mut self, node: Value, opcode: InstId) -> bool {
        let (dag, desc) = (self.dag, self.description.instruction(opcode));
        let first = self.function.operands.len();
        if self.add_plain_operands(node, &desc).is_none() {
            self.function.operands.truncate(first);
            return false;
        }
        let mut instruction = self.function.with_operands_from(opcode, first);
        instruction.flags = dag.flags(node);
        if desc.flags.intersects(InstFlags::MAY_LOAD | InstFlags::MAY_STORE)
            && let Some(&memory) = dag.memory(node)
        {
            instruction.set_memory(self.function, memory);
        }
        self.function.push(instruction);
        true
    }

    #[inline(always)]
    fn add_plain_operands(&mut self, node: Value, desc: &InstDesc<'_>) -> Option<()> {
        let (dag, first, results) = (self.dag, self.function.operands.len(), desc.results.into());
        let has_more = desc.post_select.is_some() || !self.held.is_empty() || dag.is_glued(node);
        if has_more || results > 1 || results != dag.data_result_count(node) {
            return None;
        }
        let inputs = dag.operands(node);
        let (result, listed) = desc.operands.get(..results + inputs.len())?.split_at(results);
        if !result.is_empty() {
            // Its register is made when nothing can fail any more.
            self.function.operands.push(Operand::Immediate(0));
        }
        for (&input, listed) in inputs.iter().zip(listed) {
            let input = dag.resolve(input);
            let Some(register) = self.progress[input.index()].register else {
                self.function.operands.push(leaf_operand(dag, input)?);
                continue;
            };
            if let (Register::Virtual(register), Some(class)) = (register, listed.class) {
                let (wanted, own) =
                    (self.model.actual_class(class), self.function.class_of(register));
                if wanted != own && !self.description.class_contains(wanted, own) {
                    return None;
                }
            }
            self.function.operands.push(constrained_as(listed, Operand::input(register)));
        }
        if let [listed] = result {
            let class = self.model.actual_class(listed.class?);
            let class = self.description.class(class).allocatable.then_some(class)?;
            let register = self.result_register(node, class);
            self.progress[node.index()].register = Some(register.into());
            self.function.operands[first] = constrained_as(listed, Operand::def(register));
        }
        Some(())
    }
}
