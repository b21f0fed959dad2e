//! Calls other functions.

use super::arguments::{ByValue, address_on_stack, by_value};
use super::inputs::CALLEE_SAVED_SGPRS;
use super::registers::{Location, Registers};
use super::words::Layout;
use super::{Abi, Convention, results};
use crate::gcn::{Features, Subtarget, node, reg, space};
use isel_codegen::ir::{Attributes, Function, GlobalId, Passing, Signature};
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

/// More scalar arguments may leave a jump no pair of SGPRs for its address that need not be restored.
const JUMP_SCALAR_BYTES: u64 = 64;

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
    fn store(&mut self, dag: &mut Dag, value: Value, base: Value, offset: u32) {
        let operands = [value, dag.offset_address(base, offset.into())];
        let memory = MemOperand::new(dag.ty(value), MemFlags::STORE, space::PRIVATE, 4);
        self.chain = dag
            .build(NodeSpec::new(Opcode::STORE, &[], &operands).chain(self.chain).memory(memory));
    }

    fn pass(&mut self, dag: &mut Dag, word: Value, in_scalar: bool) -> Result<(), Refusal> {
        match self.registers.assign(in_scalar)? {
            Location::Scalar(register) | Location::Vector(register) => {
                self.operands.push(dag.in_reg(register, word))
            }
            Location::Stack(offset) => self.store(dag, word, self.stack, offset),
        }
        Ok(())
    }

    /// Passes a copy of a `byval` argument's object.
    fn copy(
        &mut self,
        context: &mut Context<'_>,
        convention: Convention,
        (source, space): (Value, u32),
        ByValue { size, align, stack_align }: ByValue,
        in_scalar: bool,
    ) -> Result<(), Refusal> {
        if size > COPY_LIMIT {
            return Err(Refusal::new(format!(
                "a `byval` argument has more than {COPY_LIMIT} bytes"
            )));
        }
        let dag = &mut *context.dag;
        let (base, start) = if convention == Convention::Graphics {
            let object =
                context.machine.frame.add(size.next_multiple_of(4), stack_align.max(align).max(4));
            let (address, stack_size) =
                (dag.leaf(Opcode::FRAME_INDEX, I32, object as u64), self.registers.stack_size);
            self.pass(dag, address, in_scalar)?;
            if self.registers.stack_size != stack_size {
                return Err(address_on_stack());
            }
            (address, 0)
        } else {
            (self.stack, self.registers.reserve(size, stack_align)?)
        };
        let whole = MemOperand::new(I32, MemFlags::LOAD | MemFlags::DIVERGENT, space, align);
        for offset in (0..size as u32).step_by(4) {
            let ty = ValueType::int(8 * (size as u32 - offset).min(4));
            let address = [dag.offset_address(source, offset.into())];
            let load = NodeSpec::new(Opcode::LOAD, std::slice::from_ref(&ty), &address)
                .memory(whole.part(ty, offset));
            let value = dag.build(load.chain(self.chain));
            self.chain = dag.result(value, 1);
            self.store(dag, value, base, start + offset);
        }
        Ok(())
    }
}

impl Abi {
    /// Whether a call can be a jump, provided that its arguments fit into registers.
    fn may_jump(&self, context: &Context<'_>, call: &Call<'_>, convention: Convention) -> bool {
        let own = &context.function.signature;
        let passes = |signature: &Signature, count, passing| {
            (0..count).any(|index| signature.parameter(index).passing().intersects(passing))
        };
        let returns_nothing = context.module.types.leaf_count(context.function.result) == 0;
        let scalar_bytes = || {
            let is_scalar =
                |at| call.site.signature.parameter(at).passing().contains(Passing::IN_REG);
            let scalars = (0..).zip(call.arguments).filter(|it| is_scalar(it.0));
            scalars.map(|it| context.module.types.size(it.1.0).next_multiple_of(4)).sum::<u64>()
        };
        call.is_last
            && (call.site.tail == "musttail" || scalar_bytes() <= JUMP_SCALAR_BYTES)
            && matches!(call.site.tail, "tail" | "musttail")
            && convention == self.convention
            && !context.machine.frame.is_dynamic
            && self.result_address.is_none()
            // Lanes that disagree on the callee take turns, in a loop around the call.
            && !context.dag.is_divergent(call.callee)
            && (returns_nothing || own.result.passing() == call.site.signature.result.passing())
            && !passes(own, context.function.parameters.len(), Passing::BY_VALUE)
            // An `amdgpu_gfx` function must restore the registers of scalar arguments, and keeps copies in its frame.
            && (convention != Convention::Graphics
                || !passes(&call.site.signature, call.arguments.len(), Passing::IN_REG | Passing::BY_VALUE))
            && own.attributes.text("disable-tail-calls") != Some("true")
    }

    /// Puts the inputs and the arguments in their places. `result` is the address for a result in memory.
    fn pass_all(
        &self,
        subtarget: &Subtarget,
        context: &mut Context<'_>,
        call: &Call<'_>,
        convention: Convention,
        result: Option<Value>,
    ) -> Result<Outgoing, Refusal> {
        let (module, dag) = (context.module, &mut *context.dag);
        let (zero, symbol) = (dag.target_constant(I32, 0), dag.as_symbol(call.callee));
        let mask = 2 * u64::from(convention == Convention::Graphics)
            + u64::from(subtarget.has(Features::GFX90A_INSTS));
        let start = dag.build(NodeSpec::new(node::call_start, &[], &[]).chain(context.chain));
        let mut outgoing = Outgoing {
            registers: Registers::for_arguments(convention),
            operands: vec![
                call.callee,
                symbol
                    .map_or(zero, |symbol| dag.symbol(Opcode::TARGET_GLOBAL_ADDRESS, I32, symbol)),
                dag.leaf(Opcode::REGISTER_MASK, ValueType::CHAIN, mask),
            ],
            stack: self.stack_top(subtarget, dag, start).0,
            chain: start,
        };
        if !subtarget.uses_flat_scratch() {
            // Each call reads it anew, since a copy that outlived one would take four preserved registers.
            let read = NodeSpec::new(Opcode::COPY_FROM_REG, &[ValueType::V4I32], &[]);
            let register = Register::from(self.scratch_descriptor()).to_raw();
            let descriptor = dag.build(read.payload(register).chain(context.chain));
            outgoing.operands.push(dag.in_reg(reg::SGPR0.run(4), descriptor));
        }
        if convention == Convention::Function {
            let callee = direct_callee(context, call);
            let signatures =
                || callee.map(|callee| &callee.signature).into_iter().chain([&call.site.signature]);
            let waives = |name: &str| signatures().any(|signature| signature.attributes.has(name));
            self.pass_inputs(
                subtarget,
                context,
                &waives,
                &mut outgoing.registers,
                &mut outgoing.operands,
            );
        }

        result.map_or(Ok(()), |address| outgoing.pass(context.dag, address, false))?;
        for (index, (ty, leaves)) in call.arguments.iter().enumerate() {
            let attributes = call.site.signature.parameter(index);
            let in_scalar = attributes.passing().contains(Passing::IN_REG);
            if let Some((object, space)) =
                by_value(module, attributes).zip(module.types.address_space(*ty))
            {
                outgoing.copy(context, convention, (leaves[0], space), object, in_scalar)?;
                continue;
            }
            let dag = &mut *context.dag;
            for &leaf in leaves {
                if convention.passes_as_byte(dag.ty(leaf)) {
                    let offset = outgoing.registers.reserve(4, 4)?;
                    outgoing.store(dag, leaf, outgoing.stack, offset);
                    continue;
                }
                for word in
                    Layout::new(subtarget, dag.ty(leaf)).split(dag, leaf, attributes.passing())
                {
                    outgoing.pass(dag, word, in_scalar)?;
                }
            }
        }
        Ok(outgoing)
    }

    pub fn lower_call(
        &mut self,
        subtarget: &Subtarget,
        context: &mut Context<'_>,
        call: &Call<'_>,
    ) -> Result<Vec<Value>, Refusal> {
        let (convention, module, ty) =
            (Convention::of(&call.site.signature)?, context.module, call.instruction.ty);
        if convention.is_entry() || convention == Convention::Chain {
            return Err(Refusal::new("a kernel or a shader cannot be called"));
        }
        if context.dag.ty(call.callee) != ValueType::I64 {
            return Err(Refusal::new("a function's address has 64 bits"));
        }
        // Such a call is undefined behavior.
        let is_null = context.dag.as_bits(call.callee) == Some(0)
            && !context.function.signature.attributes.has("null_pointer_is_valid");
        if is_null || context.dag.opcode(call.callee) == Opcode::UNDEF {
            let mut results = Vec::new();
            module.types.for_each_leaf(ty, 0, &mut |leaf, _| results.push(context.dag.undef(leaf)));
            return Ok(results);
        }
        let none = Attributes::default();
        let limits =
            direct_callee(context, call).map_or(&none, |callee| &callee.signature.attributes);
        let room = convention
            .returns_in_memory(subtarget, module, &call.site.signature, limits, ty)
            .then(|| {
                let object =
                    context.machine.frame.add(module.types.size(ty), module.types.align(ty));
                context.dag.leaf(Opcode::FRAME_INDEX, I32, object as u64)
            });
        let outgoing = self.pass_all(subtarget, context, call, convention, room)?;
        let stack_size = outgoing.registers.stack_size;
        let jumps = room.is_none() && stack_size == 0 && self.may_jump(context, call, convention);
        let (dag, mut types) = (&mut *context.dag, Vec::new());
        module.types.for_each_leaf(ty, 0, &mut |leaf, _| types.push(leaf));
        if jumps {
            let jump = if convention == Convention::Graphics {
                node::graphics_tail_call
            } else {
                node::tail_call
            };
            context.chain =
                dag.build(NodeSpec::new(jump, &[], &outgoing.operands).chain(context.chain));
            (context.machine.frame.has_tail_call, self.has_left) = (true, true);
            return Ok(types.into_iter().map(|ty| dag.undef(ty)).collect());
        }
        if call.site.tail == "musttail" {
            return Err(Refusal::new(
                "a `musttail` call needs all lanes, a uniform callee, and its arguments and result in registers",
            ));
        }

        let arrives = |number: u16| {
            let holders = [reg::SGPR0.offset(number), reg::SGPR0.offset(number & !1).run(2)];
            context.machine.live_ins.iter().any(|(register, _)| holders.contains(register))
        };
        let first_free = if subtarget.uses_flat_scratch() { 0 } else { 4 };
        if self.convention == Convention::Function
            && subtarget.has(Features::WAVE64)
            && (first_free..CALLEE_SAVED_SGPRS).all(arrives)
        {
            return Err(Refusal::new(
                "the `inreg` arguments of a function with calls must leave one SGPR free",
            ));
        }
        context.machine.frame.has_calls = true;
        let mut last = dag.build(
            NodeSpec::new(node::call_function, &[], &outgoing.operands)
                .chain(outgoing.chain)
                .giving_glue(),
        );
        let size = [dag.target_constant(I32, stack_size.into())];
        last = dag.build(after(dag, last, NodeSpec::new(node::call_end, &[], &size)));
        let mut results = Vec::new();
        if let Some(room) = room {
            for memory in results::accesses(module, ty, MemFlags::LOAD | MemFlags::DIVERGENT) {
                let (types, address) =
                    ([memory.ty], [dag.offset_address(room, memory.offset.into())]);
                let load = NodeSpec::new(Opcode::LOAD, &types, &address).memory(memory);
                last = dag.build(load.chain(dag.chain_result(last)));
                results.push(last);
            }
            types.clear();
        }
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
            results.push(layout.join(dag, &words, call.site.signature.result.passing()));
        }
        context.chain = dag.chain_result(last).unwrap_or(last);
        Ok(results)
    }
}

fn direct_callee<'m>(context: &Context<'m>, call: &Call<'_>) -> Option<&'m Function> {
    context.module.global(GlobalId::from_raw(context.dag.as_symbol(call.callee)?.id)).as_function()
}

/// A node that comes right after `previous`, so that no register changes in between.
fn after<'a>(dag: &Dag, previous: Value, spec: NodeSpec<'a>) -> NodeSpec<'a> {
    spec.chain(dag.chain_result(previous)).glue(dag.glue_result(previous)).giving_glue()
}
