//! Reads and moves the stack pointer. The stack grows upward.

use super::Abi;
use crate::gcn::{Features, RegClass, Subtarget, node, reg};
use isel_codegen::{Build, Context};
use isel_runtime::{Dag, NodeSpec, Opcode, PhysReg, Register, Results, Value, ValueType};
use smallvec::smallvec;

const I32: ValueType = ValueType::I32;
const STACK_ALIGN: u64 = 16;

/// Through a buffer, the stack pointer counts the bytes of all lanes.
fn scale(subtarget: &Subtarget) -> u32 {
    if subtarget.uses_flat_scratch() { 0 } else { 5 + u32::from(subtarget.has(Features::WAVE64)) }
}

fn round_up(dag: &mut Dag, value: Value, align: u64) -> Value {
    let raised = dag.binary_with(Opcode::ADD, value, align - 1);
    dag.binary_with(Opcode::AND, raised, align.wrapping_neg())
}

impl Abi {
    fn stack_pointer(&self) -> PhysReg {
        if self.convention.is_entry() { reg::SP_REG } else { reg::SGPR32 }
    }

    /// The stack pointer after `chain`, and the chain that follows.
    fn read_stack_pointer(&self, dag: &mut Dag, chain: Value) -> (Value, Value) {
        let register = Register::from(self.stack_pointer()).to_raw();
        let copy = NodeSpec::new(Opcode::COPY_FROM_REG, &[I32], &[]).payload(register);
        let pointer = dag.build(copy.chain(chain));
        (pointer, dag.result(pointer, 1))
    }

    /// The top of the stack as a private address, and the chain that follows.
    pub(super) fn stack_top(
        &self,
        subtarget: &Subtarget,
        dag: &mut Dag,
        chain: Value,
    ) -> (Value, Value) {
        let (pointer, chain) = self.read_stack_pointer(dag, chain);
        (dag.shift(Opcode::SRL, pointer, scale(subtarget)), chain)
    }

    fn move_top(&self, subtarget: &Subtarget, dag: &mut Dag, chain: Value, top: Value) -> Value {
        // What was saved in this block needs no scaling there and back.
        let saved = dag.as_node(top, Opcode::SRL).filter(|&[pointer, amount]| {
            dag.as_register(pointer) == Some(self.stack_pointer().into())
                && dag.as_unsigned(amount) == Some(scale(subtarget).into())
        });
        let first = dag.node(node::int_amdgcn_readfirstlane, I32, &[top]);
        let pointer = saved.map_or_else(
            || dag.shift(Opcode::SHL, first, scale(subtarget)),
            |[pointer, _]| pointer,
        );
        dag.copy_to_reg(chain, self.stack_pointer(), pointer)
    }

    /// llc's epilogue only takes off what its prologue added, so a function that adds more notes
    /// where it started.
    pub(super) fn note_stack_pointer(&mut self, context: &mut Context<'_>) {
        if context.machine.frame.is_dynamic && !self.convention.is_entry() {
            let (pointer, chain) = self.read_stack_pointer(context.dag, context.chain);
            let register = context.machine.new_register(RegClass::SReg_32);
            context.chain = context.dag.copy_to_reg(chain, register, pointer);
            self.first_stack_pointer = Some(register);
        }
    }

    pub(super) fn reset_stack_pointer(&self, context: &mut Context<'_>) {
        if let Some(register) = self.first_stack_pointer {
            let pointer = context.dag.copy_from_reg(I32, register, false);
            context.chain = context.dag.copy_to_reg(context.chain, self.stack_pointer(), pointer);
        }
    }

    /// Replaces `stacksave`, `stackrestore` or a dynamic `alloca`.
    pub fn lower_stack_change(
        &self,
        subtarget: &Subtarget,
        dag: &mut Dag,
        node: Value,
    ) -> Option<Results> {
        let chain = dag.chain(node)?;
        match (dag.opcode(node), dag.operands(node)) {
            (Opcode::STACKSAVE, _) if dag.ty(node) == I32 => {
                let (top, chain) = self.stack_top(subtarget, dag, chain);
                Some(smallvec![top, chain])
            }
            (Opcode::STACKRESTORE, &[top]) if dag.ty(top) == I32 => {
                Some(smallvec![self.move_top(subtarget, dag, chain, top)])
            }
            (Opcode::DYNAMIC_STACKALLOC, &[mut size, align]) if dag.ty(node) == I32 => {
                let align = dag.as_unsigned(align)?;
                // All lanes share the pointer, so each gets as much as any wants.
                if dag.is_divergent(size) {
                    let operands = [size, dag.target_constant(I32, 0)];
                    size = dag.node(node::int_amdgcn_wave_reduce_umax, I32, &operands);
                }
                let (top, chain) = self.stack_top(subtarget, dag, chain);
                let start = if align > STACK_ALIGN { round_up(dag, top, align) } else { top };
                let size = round_up(dag, size, STACK_ALIGN);
                let end = dag.binary(Opcode::ADD, start, size);
                Some(smallvec![start, self.move_top(subtarget, dag, chain, end)])
            }
            _ => None,
        }
    }
}
