//! The caller's side. Stack arguments go into room that the frame keeps at the stack pointer.

use super::plan::{Copied, Place, Places, Plan, Scalar};
use super::{Memory, Result, join, leaves, pointer_type, split};
use crate::ir::{CallSite, Instruction, Op, Passing};
use crate::native::stack;
use crate::{Build, Call, Context, Target};
use isel_runtime::isa::{CallingConv, LibraryCall, Machine};
use isel_runtime::{
    Dag, Description, Frame, NodeSpec, Opcode, Refusal, Register, Value, ValueType,
};
use smallvec::SmallVec;

/// The function's calls, but for those of intrinsics.
pub(super) fn calls<'c>(
    context: &Context<'c>,
) -> impl Iterator<Item = (&'c Instruction, &'c CallSite)> + use<'c> {
    let (module, body) = (context.module, &context.function.body);
    body.all_instructions().filter_map(move |call| {
        let Op::Call(site) = call.op else { return None };
        let intrinsic =
            body.operands(call)[0].global().and_then(|it| module.global(it).as_intrinsic());
        intrinsic.is_none().then(|| (call, body.call_site(site)))
    })
}

fn plan<'a>(
    target: &(impl Target + ?Sized),
    context: &Context<'_>,
    machine: &'a Machine,
    call: &Instruction,
    site: &CallSite,
) -> Result<Plan<'a>> {
    let types = (call.ty, context.function.body.arguments(call).iter().map(|it| it.ty));
    let listed = if site.signature.variadic { site.listed_parameters as usize } else { usize::MAX };
    Plan::new(
        (machine, &target.tables().description),
        context.module,
        &site.signature,
        types,
        listed,
    )
}

/// Where the stack grows as the function runs, each new object must know how much room the calls need.
pub(super) fn reserve_outgoing(
    target: &(impl Target + ?Sized),
    context: &mut Context<'_>,
    machine: &Machine,
) {
    // A call that has no plan is refused when it is built, with its own line.
    let plans =
        calls(context).filter_map(|(call, site)| plan(target, context, machine, call, site).ok());
    context.machine.frame.outgoing_bytes = plans.map(|it| it.rest.stack).max().unwrap_or(0);
}

/// A call whose arguments are being passed.
struct Outgoing<'a> {
    machine: &'a Machine,
    memory: Memory<'a>,
    /// The callee, the registers that it preserves, and then those that it reads.
    operands: SmallVec<[Value; 10]>,
    stack: Option<Value>,
}

impl<'a> Outgoing<'a> {
    fn new(machine: &'a Machine, memory: Memory<'a>, callee: Value, convention: u32) -> Self {
        let mask = memory.dag.leaf(Opcode::REGISTER_MASK, ValueType::CHAIN, convention.into());
        Self { machine, memory, operands: [callee, mask][..].into(), stack: None }
    }

    fn pass(&mut self, scalar: &Scalar, value: Value, passing: Passing) {
        for (part, &place) in
            split(self.memory.dag, scalar, value, passing).into_iter().zip(&scalar.places)
        {
            match (place, self.stack) {
                (Place::Register(register), _) => {
                    self.operands.push(self.memory.dag.in_reg(register, part))
                }
                (Place::Stack(offset), Some(stack)) => {
                    self.memory.store(part, stack, offset, self.machine.stack_alignment)
                }
                (Place::Stack(_), None) => {
                    unreachable!("a call with arguments on the stack has its pointer")
                }
            }
        }
    }

    /// The address of a new stack object. One that needs more than the stack's alignment finds it inside.
    fn object(&mut self, frame: &mut Frame, pointer: ValueType, size: u64, align: u32) -> Value {
        let (dag, slack) =
            (&mut *self.memory.dag, align.saturating_sub(self.machine.stack_alignment));
        let index = frame.add(size + u64::from(slack), align.min(self.machine.stack_alignment));
        let start = dag.leaf(Opcode::FRAME_INDEX, pointer, index as u64);
        if slack == 0 {
            return start;
        }
        let past = dag.binary_with(Opcode::ADD, start, slack.into());
        dag.binary_with(Opcode::AND, past, u64::from(align).wrapping_neg())
    }

    fn copy(
        &mut self,
        from: Value,
        to: Value,
        Copied { size, align, offset }: Copied,
        word: ValueType,
    ) {
        for at in (0..size).step_by(word.bytes() as usize) {
            let value =
                self.memory.load(ValueType::int(8 * word.bytes().min(size - at)), from, at, align);
            self.memory.store(value, to, offset.unwrap_or(0) + at, align);
        }
    }

    /// Makes the call, and gives the results that are in registers.
    fn call(
        &mut self,
        convention: &CallingConv,
        results: &[Scalar],
        passing: Passing,
    ) -> Vec<Value> {
        let dag = &mut *self.memory.dag;
        let mut last = dag.build(
            NodeSpec::new(self.machine.call, &[], &self.operands)
                .chain(self.memory.chain)
                .giving_glue(),
        );
        let mut values = Vec::new();
        for scalar in results {
            let mut parts = SmallVec::<[Value; 2]>::new();
            for &place in &scalar.places {
                let Place::Register(register) = place else { continue };
                let (types, register) = ([scalar.part], Register::from(register).to_raw());
                let copy = NodeSpec::new(Opcode::COPY_FROM_REG, &types, &[]).payload(register);
                last = dag.build(
                    copy.chain(dag.chain_result(last)).glue(dag.glue_result(last)).giving_glue(),
                );
                parts.push(last);
            }
            values.push(join(dag, convention, &parts, scalar.ty, passing));
        }
        self.memory.chain = dag.chain_result(last).unwrap_or(last);
        values
    }
}

pub(crate) fn lower_call(
    target: &(impl Target + ?Sized),
    context: &mut Context<'_>,
    call: &Call<'_>,
) -> Result<Vec<Value>> {
    let machine = context
        .native
        .filter(|_| call.intrinsic.is_none())
        .ok_or_else(|| Refusal::new("calls are not supported"))?;
    if call.site.tail == "musttail" {
        return Err(Refusal::new("a `musttail` call is not supported"));
    }
    let (plan, module, signature) = (
        plan(target, context, machine, call.instruction, call.site)?,
        context.module,
        &call.site.signature,
    );
    let callee = context.function.body.operands(call.instruction)[0]
        .global()
        .and_then(|it| module.global(it).as_function());
    let (frame, pointer) = (&mut context.machine.frame, pointer_type(module));
    if frame.is_dynamic && plan.rest.stack > frame.outgoing_bytes {
        return Err(Refusal::new(
            "with a variable `alloca`, a call must state its `byval` arguments itself",
        ));
    }
    frame.has_calls = true;
    frame.outgoing_bytes = frame.outgoing_bytes.max(plan.rest.stack);
    frame.returns_twice |= callee
        .map(|it| &it.signature)
        .into_iter()
        .chain([signature])
        .any(|it| it.attributes.has("returns_twice"));

    let mut outgoing = Outgoing::new(
        machine,
        Memory { dag: context.dag, chain: context.chain },
        call.callee,
        plan.number,
    );
    let Memory { dag, chain } = &mut outgoing.memory;
    let stack = match frame.is_dynamic && plan.rest.stack > 0 {
        true => stack::pointer(machine, dag, pointer, *chain),
        false => dag.register(pointer, machine.stack_pointer),
    };
    (*chain, outgoing.stack) = (dag.chain_result(stack).unwrap_or(*chain), Some(stack));
    let (result_size, result_align) =
        (module.types.size(call.instruction.ty), module.types.align(call.instruction.ty));
    let room = plan.result_address.as_ref().map(|hidden| {
        let room = outgoing.object(frame, pointer, result_size, result_align);
        outgoing.pass(hidden, room, Passing::empty());
        room
    });
    for (index, (argument, (_, values))) in plan.arguments.iter().zip(call.arguments).enumerate() {
        if let Some(copied) = argument.copied {
            let to = if copied.offset.is_some() {
                stack
            } else {
                outgoing.object(frame, pointer, copied.size.into(), copied.align)
            };
            outgoing.copy(values[0], to, copied, plan.rest.word());
            argument.scalars.iter().for_each(|scalar| outgoing.pass(scalar, to, Passing::empty()));
            continue;
        }
        for (scalar, &(mut value)) in argument.scalars.iter().zip(values) {
            if scalar.is_indirect {
                let align = module.types.layout().align(scalar.ty).max(scalar.part.bytes());
                let copy = outgoing.object(
                    frame,
                    pointer,
                    scalar.ty.bytes().next_multiple_of(align).into(),
                    align,
                );
                outgoing.memory.store(std::mem::replace(&mut value, copy), copy, 0, align);
            }
            outgoing.pass(scalar, value, signature.parameter(index).passing());
        }
    }
    let mut results = outgoing.call(plan.convention, &plan.results, signature.result.passing());
    if let Some(room) = room {
        let load = |(ty, offset)| outgoing.memory.load(ty, room, offset, result_align);
        results.extend(leaves(module, call.instruction.ty).into_iter().map(load));
    }
    context.chain = outgoing.memory.chain;
    Ok(results)
}

/// Calls a function that has no effect. It uses no stack arguments, so it can run while another call's are stored.
pub(crate) fn call_purely(
    machine: &Machine,
    description: &Description<'_>,
    dag: &mut Dag,
    callee: Value,
    arguments: &[Value],
    call: &LibraryCall,
) -> Result<Value> {
    let passing = if call.is_signed { Passing::SIGN_EXTEND } else { Passing::ZERO_EXTEND };
    let (convention, chain) = (&machine.conventions[0], dag.entry());
    let in_registers = |places: &mut Places<'_>, ty| {
        let scalar = Some(places.assign(ty, 1, false)?).filter(Scalar::is_in_registers);
        scalar.ok_or_else(|| {
            Refusal::new("a library call needs its operands and its result in registers")
        })
    };
    let mut outgoing = Outgoing::new(machine, Memory { dag, chain }, callee, 0);
    let mut places = Places::new(convention, description, &convention.arguments);
    for &argument in arguments {
        outgoing.pass(
            &in_registers(&mut places, outgoing.memory.dag.ty(argument))?,
            argument,
            passing,
        );
    }
    let result =
        in_registers(&mut Places::new(convention, description, &convention.results), call.ty)?;
    Ok(outgoing.call(convention, &[result], Passing::empty())[0])
}
