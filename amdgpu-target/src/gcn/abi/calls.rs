//! Calls other functions. A `tail` call is an ordinary one.

use super::arguments::by_value;
use super::registers::{Registers, Slot};
use super::words::Layout;
use super::{Abi, Convention};
use crate::gcn::{Features, Subtarget, node, reg, space};
use isel_codegen::ir::{GlobalId, Passing};
use isel_codegen::{Build, Call, Context};
use isel_runtime::{
    Dag, MemFlags, MemOperand, NodeFlags, NodeSpec, Opcode, Refusal, Register, Value, ValueType,
};

const I32: ValueType = ValueType::I32;

/// The registers that a call preserves: for each convention, without and with gfx90a's AGPRs.
pub(in crate::gcn) const REGISTER_MASKS: &[&str] =
    &["csr_amdgpu", "csr_amdgpu_gfx90ainsts", "csr_amdgpu_si_gfx", "csr_amdgpu_si_gfx_gfx90ainsts"];

/// The most bytes that a `byval` argument may have, since it is copied without a loop.
const COPY_LIMIT: u64 = 1 << 16;

/// Where a call's arguments go.
struct Outgoing {
    registers: Registers,
    /// The call's operands: its address, its callee, its mask, then what is in registers.
    operands: Vec<Value>,
    /// The address of the first argument on the stack.
    stack: Value,
    chain: Value,
}

impl Outgoing {
    fn store(&mut self, dag: &mut Dag, value: Value, offset: u32) {
        let operands = [value, dag.offset_address(self.stack, offset.into())];
        let memory = MemOperand::new(dag.ty(value), MemFlags::STORE, space::PRIVATE, 4);
        self.chain = dag
            .build(NodeSpec::new(Opcode::STORE, &[], &operands).chain(self.chain).memory(memory));
    }

    fn pass(&mut self, dag: &mut Dag, word: Value, in_scalar: bool) -> Result<(), Refusal> {
        match self.registers.slot(in_scalar)? {
            Slot::Scalar(register) => {
                let word = dag.node(node::int_amdgcn_readfirstlane, I32, &[word]);
                self.operands.push(dag.in_reg(register, word));
            }
            Slot::Vector(register) => self.operands.push(dag.in_reg(register, word)),
            Slot::Stack(offset) => self.store(dag, word, offset),
        }
        Ok(())
    }

    /// Copies a `byval` argument onto the stack.
    fn copy(
        &mut self,
        dag: &mut Dag,
        source: Value,
        space: u32,
        size: u64,
        align: u32,
    ) -> Result<(), Refusal> {
        if size > COPY_LIMIT {
            return Err(Refusal::new(format!(
                "a `byval` argument has more than {COPY_LIMIT} bytes"
            )));
        }
        let start = self.registers.reserve(size, align)?;
        let whole = MemOperand::new(I32, MemFlags::LOAD | MemFlags::DIVERGENT, space, align);
        for offset in (0..size as u32).step_by(4) {
            let ty = ValueType::int(8 * (size as u32 - offset).min(4));
            let address = [dag.offset_address(source, offset.into())];
            let load = NodeSpec::new(Opcode::LOAD, std::slice::from_ref(&ty), &address)
                .memory(whole.part(ty, offset));
            let value = dag.build(load.chain(self.chain));
            self.chain = dag.result(value, 1);
            self.store(dag, value, start + offset);
        }
        Ok(())
    }
}

impl Abi {
    fn callee_convention(&self, call: &Call<'_>) -> Result<Convention, Refusal> {
        let convention = Convention::of(call.signature)?;
        Err(Refusal::new(if convention.is_entry() {
            "a kernel or a shader cannot be called"
        } else if self.convention.is_shader() && convention != Convention::Graphics {
            "a shader can only call `amdgpu_gfx` functions"
        } else if call.signature.tail == "musttail" {
            "`musttail` calls are not supported"
        } else {
            return Ok(convention);
        }))
    }

    /// The top of the stack, as a private address.
    fn stack_top(&self, subtarget: &Subtarget, dag: &mut Dag) -> Value {
        let pointer = dag.copy_from_reg(
            I32,
            if self.convention.is_entry() { reg::SP_REG } else { reg::SGPR32 },
            false,
        );
        // Through a buffer, the stack pointer counts the bytes of all lanes.
        let lanes = if subtarget.uses_flat_scratch() {
            0
        } else if subtarget.has(Features::WAVE64) {
            6
        } else {
            5
        };
        dag.shift(Opcode::SRL, pointer, lanes)
    }

    pub fn lower_call(
        &self,
        subtarget: &Subtarget,
        context: &mut Context<'_>,
        call: &Call<'_>,
    ) -> Result<Vec<Value>, Refusal> {
        let (convention, module) = (self.callee_convention(call)?, context.module);
        let leaves = call.arguments.iter().flat_map(|(_, leaves)| leaves);
        convention.check_signature(call.signature, leaves.map(|&leaf| context.dag.ty(leaf)))?;
        context.frame.has_calls = true;
        let dag = &mut *context.dag;
        let (zero, symbol) = (dag.target_constant(I32, 0), dag.as_symbol(call.callee));
        let mask = 2 * u64::from(convention == Convention::Graphics)
            + u64::from(subtarget.has(Features::GFX90A_INSTS));
        let mut outgoing = Outgoing {
            registers: Registers::for_arguments(convention),
            operands: vec![
                call.callee,
                symbol
                    .map_or(zero, |symbol| dag.symbol(Opcode::TARGET_GLOBAL_ADDRESS, I32, symbol)),
                dag.leaf(Opcode::REGISTER_MASK, ValueType::CHAIN, mask),
            ],
            stack: self.stack_top(subtarget, dag),
            chain: dag.build(NodeSpec::new(node::call_start, &[], &[]).chain(context.chain)),
        };
        if !subtarget.uses_flat_scratch() {
            let descriptor = dag.copy_from_reg(ValueType::V4I32, self.scratch_descriptor(), false);
            outgoing.operands.push(dag.in_reg(reg::SGPR0.run(4), descriptor));
        }
        if convention == Convention::Function {
            let callee = symbol.and_then(|symbol| module.global(GlobalId(symbol.id)).as_function());
            let signatures =
                || callee.map(|callee| &callee.signature).into_iter().chain([call.signature]);
            let waives = |name: &str| {
                signatures().any(|signature| signature.attributes.get(module, name).is_some())
            };
            self.pass_inputs(
                subtarget,
                context,
                &waives,
                &mut outgoing.registers,
                &mut outgoing.operands,
            );
        }

        let dag = &mut *context.dag;
        for (index, (ty, leaves)) in call.arguments.iter().enumerate() {
            let attributes = call.signature.parameter(index);
            if let (Some((size, align)), Some(space)) =
                (by_value(module, attributes), module.types.address_space(*ty))
            {
                outgoing.copy(dag, leaves[0], space, size, align)?;
                continue;
            }
            for &leaf in leaves {
                for word in
                    Layout::new(subtarget, dag.ty(leaf)).split(dag, leaf, attributes.passing)
                {
                    outgoing.pass(dag, word, attributes.passing.contains(Passing::IN_REG))?;
                }
            }
        }
        if dag.ty(call.callee) != ValueType::I64 {
            return Err(Refusal::new("a function's address has 64 bits"));
        }
        let mut last = dag.build(
            NodeSpec::new(node::call, &[], &outgoing.operands).chain(outgoing.chain).giving_glue(),
        );
        let size = [dag.target_constant(I32, outgoing.registers.stack_size.into())];
        last = dag.build(after(dag, last, NodeSpec::new(node::call_end, &[], &size)));

        let (mut types, mut results) = (Vec::new(), Vec::new());
        module.types.for_each_leaf(call.instruction.ty, 0, &mut |leaf, _| types.push(leaf));
        let mut registers = Registers::for_results(convention);
        for layout in types.into_iter().map(|ty| Layout::new(subtarget, ty)) {
            let mut words = Vec::new();
            for _ in 0..layout.word_count() {
                let register = Register::from(registers.for_result(false)?);
                let copy =
                    NodeSpec::new(Opcode::COPY_FROM_REG, &[I32], &[]).payload(register.to_raw());
                last = dag.build(after(dag, last, copy.flags(NodeFlags::DIVERGENT)));
                words.push(last);
            }
            results.push(layout.join(dag, &words, call.signature.result.passing));
        }
        context.chain = dag.chain_result(last).unwrap_or(last);
        Ok(results)
    }
}

/// A node that comes right after `previous`, so that no register changes in between.
fn after<'a>(dag: &Dag, previous: Value, spec: NodeSpec<'a>) -> NodeSpec<'a> {
    spec.chain(dag.chain_result(previous)).glue(dag.glue_result(previous)).giving_glue()
}
