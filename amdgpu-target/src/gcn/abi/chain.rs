//! Jumps from one compute shader to the next, with `llvm.amdgcn.cs.chain`.

use super::registers::{Location, Registers};
use super::words::Layout;
use super::{Abi, Convention, Stage};
use crate::gcn::{Features, Subtarget, node, reg};
use isel_codegen::ir::{Function, Op, Passing};
use isel_codegen::{Call, Context};
use isel_runtime::{NodeSpec, Opcode, Refusal, Value, ValueType};

const I32: ValueType = ValueType::I32;

/// The first SGPR of the descriptor of private memory.
pub(super) const SCRATCH_DESCRIPTOR: u16 = 48;
const STACK_POINTER: u16 = 32;

/// Refuses scalar arguments that reach into the registers of the stack.
pub(super) fn check_scalars(
    subtarget: &Subtarget,
    function: Option<&Function>,
    registers: &Registers,
) -> Result<(), Refusal> {
    let has_stack = |function: &Function| {
        function.body.all_instructions().any(|it| matches!(it.op, Op::Alloca(..)))
    };
    let limit = match registers.first_free_scalar() {
        count if count > STACK_POINTER && function.is_some_and(has_stack) => STACK_POINTER,
        count if count > SCRATCH_DESCRIPTOR && !subtarget.uses_flat_scratch() => SCRATCH_DESCRIPTOR,
        _ => return Ok(()),
    };
    Err(Refusal::new(format!(
        "the scalar arguments need more than the {limit} SGPRs below those of the stack"
    )))
}

impl Abi {
    pub fn lower_chain(
        &mut self,
        subtarget: &Subtarget,
        context: &mut Context<'_>,
        call: &Call<'_>,
    ) -> Result<Vec<Value>, Refusal> {
        if !matches!(self.convention, Convention::Chain | Convention::Shader(Stage::Compute)) {
            return Err(Refusal::new(
                "only a compute shader or a chain function can chain to another",
            ));
        }
        let next = context.function.body.following(call.instruction.id).next();
        if !next.is_some_and(|it| matches!(it.op, Op::Unreachable | Op::Return)) {
            return Err(Refusal::new("`cs.chain` must end the function, for all lanes at once"));
        }
        let dag = &mut *context.dag;
        let mask = if subtarget.has(Features::WAVE32) { I32 } else { ValueType::I64 };
        let mistyped = || {
            Refusal::new(format!(
                "a chain takes an address, a mask of type {mask}, the scalar and the vector arguments, and the flags 0"
            ))
        };
        let [(_, callee), (_, lanes), (_, scalars), (_, vectors), (_, flags)] = call.arguments
        else {
            return Err(mistyped());
        };
        let (&[callee], &[lanes], &[flags]) = (&callee[..], &lanes[..], &flags[..]) else {
            return Err(mistyped());
        };
        if (dag.ty(callee), dag.ty(lanes), dag.as_unsigned(flags))
            != (ValueType::I64, mask, Some(0))
        {
            return Err(mistyped());
        }

        let zero = dag.target_constant(I32, 0);
        let symbol =
            dag.as_symbol(callee).map(|it| dag.symbol(Opcode::TARGET_GLOBAL_ADDRESS, I32, it));
        let [callee, lanes] = [callee, lanes].map(|value| match dag.as_bits(value).is_some() {
            true => value,
            false => dag.node(node::int_amdgcn_readfirstlane, dag.ty(value), &[value]),
        });
        let mut operands = vec![callee, symbol.unwrap_or(zero), lanes];
        if !subtarget.uses_flat_scratch() {
            let descriptor = dag.copy_from_reg(ValueType::V4I32, self.scratch_descriptor(), false);
            operands.push(dag.in_reg(reg::SGPR0.offset(SCRATCH_DESCRIPTOR).run(4), descriptor));
        }
        let mut registers = Registers::for_arguments(Convention::Chain);
        for (leaves, is_scalar) in [(scalars, true), (vectors, false)] {
            for &leaf in leaves {
                for word in Layout::new(subtarget, dag.ty(leaf)).split(dag, leaf, Passing::empty())
                {
                    operands.push(match registers.assign(is_scalar)? {
                        Location::Scalar(register) => {
                            let word = dag.node(node::int_amdgcn_readfirstlane, I32, &[word]);
                            dag.in_reg(register, word)
                        }
                        Location::Vector(register) => dag.in_reg(register, word),
                        Location::Stack(_) => {
                            unreachable!("a shader has no arguments on the stack")
                        }
                    });
                }
            }
        }
        check_scalars(subtarget, None, &registers)?;
        context.chain =
            dag.build(NodeSpec::new(node::chain_to, &[], &operands).chain(context.chain));
        context.machine.frame.has_tail_call = true;
        Ok(Vec::new())
    }
}
