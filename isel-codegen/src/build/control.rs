//! Builds the end of a block.

use super::{Builder, Leaves, Result, leaf_types};
use crate::ir::{Body, Instruction, Op, Operand, ValueId};
use crate::{Branch, Build, Target};
use isel_runtime::{BlockId, MemFlags, MemOperand, NodeSpec, Opcode, Refusal, Symbol, ValueType};

/// A call whose first result decides the block's branch, and which the target fuses with it.
#[derive(Clone, Copy)]
pub(super) struct BranchingCall<'s> {
    call: &'s Instruction,
    node: Opcode,
}

impl BranchingCall<'_> {
    /// Whether an instruction waits for the branch: it is the call, or takes its result apart.
    pub fn includes(self, body: &Body, instruction: &Instruction) -> bool {
        instruction.id == self.call.id
            || matches!(instruction.op, Op::ExtractValue)
                && body.operands(instruction)[0].value() == Some(self.call.id)
    }
}

impl<'s, T: Target> Builder<'_, '_, 's, T> {
    pub(super) fn branching_call(&self) -> Option<BranchingCall<'s>> {
        let body = self.state.body;
        let branch = body.terminator(self.block);
        let (Op::Branch, &[condition, _, _]) = (branch.op, body.operands(branch)) else {
            return None;
        };
        let mut call = body.definition(condition)?;
        if let (Op::ExtractValue, &[aggregate, index]) = (call.op, body.operands(call)) {
            call = body.definition(aggregate).filter(|_| index.bits() == Some(0))?;
        }
        let node = self
            .target
            .lanes()?
            .branching_node(self.state.intrinsics.target_opcode(body, call)?)?;
        (call.block() == Some(self.block)).then_some(BranchingCall { call, node })
    }

    fn target_block(&self, operand: Operand) -> BlockId {
        self.state.machine_block(operand.block().expect("the verifier has checked the branch"))
    }

    /// Orders what comes next after all that the block has done.
    fn after_everything(&mut self) {
        let chain = self.after_loads();
        self.state.exports.push(chain);
        self.cx.chain = self.cx.dag.token_factor(&self.state.exports);
        self.state.exports.clear();
    }

    pub(super) fn terminator(&mut self, branching_call: Option<BranchingCall<'_>>) -> Result<()> {
        let body = self.state.body;
        let instruction = body.terminator(self.block);
        self.feed_phis()?;
        self.after_everything();
        let last_target = match (instruction.op, body.operands(instruction), branching_call) {
            (Op::Return, operands, _) => {
                let values = operands.first().map(|&value| self.leaves(value)).transpose()?;
                return self.target.lower_return(self.cx, &values.unwrap_or_default());
            }
            (Op::Branch, &[_, taken, otherwise], Some(call)) => {
                self.fused_branch(call, self.target_block(otherwise))?;
                taken
            }
            (Op::Branch, &[test, taken, otherwise], _) if taken != otherwise => {
                let (condition, taken) = (self.value(test)?, self.target_block(taken));
                let divergent = test.value().is_some_and(|id| self.state.is_divergent(id));
                self.target
                    .lower_branch(self.cx, &Branch { instruction, condition, divergent, taken })?;
                otherwise
            }
            (Op::Branch, &[.., target], _) => target,
            (Op::Switch, operands, _) => return self.jump_through_table(operands),
            _ => return Ok(()),
        };
        let target = self.target_block(last_target);
        let target = self.cx.dag.block(target);
        self.cx.chain =
            self.cx.dag.build(NodeSpec::new(Opcode::BR, &[], &[target]).chain(self.cx.chain));
        Ok(())
    }

    /// A `switch` on an address-sized index that has a case for each value that it can have, from 0 on.
    fn jump_through_table(&mut self, operands: &[Operand]) -> Result<()> {
        let (body, module, index) = (self.state.body, self.cx.module, self.value(operands[0])?);
        let ty = ValueType::int(module.types.layout().pointer_bits(0));
        let default = operands[1].block().and_then(|block| body.instructions(block).next());
        let is_table = self.cx.dag.ty(index) == ty
            && default.is_some_and(|it| matches!(it.op, Op::Unreachable))
            && (0..)
                .zip(operands[2..].iter().step_by(2))
                .all(|(number, case)| case.bits() == Some(number));
        let machine = self.cx.native.filter(|_| is_table);
        let machine = machine.ok_or_else(|| Refusal::new("`switch` must first become branches"))?;
        let id = module.global_count() as u32 + self.state.machine_block(self.block).0;
        let dag = &mut *self.cx.dag;
        let table = dag.symbol(Opcode::GLOBAL_ADDRESS, ty, Symbol { id, offset: 0, relocation: 0 });
        let offset = dag.binary_with(Opcode::MUL, index, ty.bytes().into());
        let entry = dag.binary(Opcode::ADD, table, offset);
        let target = self.load_leaf(
            entry,
            MemOperand::new(ty, MemFlags::LOAD | MemFlags::INVARIANT, 0, ty.bytes()),
        );
        self.cx.chain = self
            .cx
            .dag
            .build(NodeSpec::new(machine.indirect_jump, &[], &[target]).chain(self.cx.chain));
        Ok(())
    }

    fn fused_branch(&mut self, fused: BranchingCall<'_>, otherwise: BlockId) -> Result<()> {
        let body = self.state.body;
        let mut operands = Leaves::new();
        for &argument in body.arguments(fused.call) {
            operands.push(self.value(argument)?);
        }
        operands.push(self.cx.dag.block(otherwise));
        let types = leaf_types(self.cx, fused.call.ty);
        let dag = &mut *self.cx.dag;
        let node =
            dag.build(NodeSpec::new(fused.node, &types[1..], &operands).chain(self.cx.chain));
        self.cx.chain = dag.result(node, types.len() - 1);
        let mut leaves: Leaves = dag.results(node).take(types.len() - 1).collect();
        leaves.insert(0, dag.undef(types[0]));

        // Nothing can follow a terminator, so only results that it writes itself can leave the block.
        let escapes = |id: ValueId| self.state.values[id].escapes;
        let parts = body
            .instructions(self.block)
            .filter(|part| matches!(part.op, Op::ExtractValue) && fused.includes(body, part));
        let first_escapes =
            |part: &Instruction| body.operands(part)[1].bits() == Some(0) && escapes(part.id);
        if escapes(fused.call.id) || parts.clone().any(first_escapes) {
            return Err(Refusal::new(
                "the condition of a branching intrinsic is used outside its block",
            ));
        }
        self.remember(fused.call.id, &leaves);
        for part in parts {
            self.instruction(part)?;
        }
        self.after_everything();
        Ok(())
    }
}
