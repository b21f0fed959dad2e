//! A function's own side: its arguments and its returns.

use super::plan::{Place, Plan, Scalar};
use super::{Memory, Result, caller, join, leaves, pointer_type, split};
use crate::ir::Passing;
use crate::{Build, Context, Target};
use isel_runtime::isa::Machine;
use isel_runtime::{NodeSpec, Opcode, Refusal, Value};
use smallvec::SmallVec;

struct Callee<'a, 'c, T: ?Sized> {
    target: &'a T,
    context: &'a mut Context<'c>,
    machine: &'c Machine,
    plan: Plan<'c>,
}

impl<'a, 'c, T: Target + ?Sized> Callee<'a, 'c, T> {
    fn new(target: &'a T, context: &'a mut Context<'c>) -> Result<Self> {
        let missing = || {
            Refusal::new(
                "the target has no `Machine`, and does not lower arguments and returns itself",
            )
        };
        let (machine, function) = (context.native.ok_or_else(missing)?, context.function);
        let types = (function.result, function.parameters.iter().copied());
        let plan = Plan::new(
            (machine, &target.tables().description),
            context.module,
            &function.signature,
            types,
            usize::MAX,
        )?;
        Ok(Self { target, context, machine, plan })
    }

    /// The address of some bytes of the stack arguments. `offset` counts from the first saved register.
    fn on_stack(&mut self, offset: u32, size: u32) -> Value {
        let index = self.context.machine.frame.add_argument(offset, size.into());
        self.context.dag.leaf(Opcode::FRAME_INDEX, pointer_type(self.context.module), index as u64)
    }

    fn read(&mut self, place: Place, ty: isel_runtime::ValueType) -> Result<Value> {
        match place {
            Place::Register(register) => {
                let class = self.target.class_for(&self.target.tables().description, ty, false);
                let class =
                    class.ok_or_else(|| Refusal::new(format!("no register class holds {ty}")))?;
                Ok(self.context.dag.copy_from_reg(
                    ty,
                    self.context.machine.live_in(register, class),
                    false,
                ))
            }
            // Nothing writes these, so their loads need no order.
            Place::Stack(offset) => {
                let address = self
                    .on_stack(self.context.machine.frame.saved_argument_bytes + offset, ty.bytes());
                let (chain, align) = (
                    self.context.dag.entry(),
                    1 << (offset | self.machine.stack_alignment).trailing_zeros(),
                );
                Ok(Memory { dag: self.context.dag, chain }.load(ty, address, 0, align))
            }
        }
    }

    fn receive(&mut self, scalar: &Scalar, passing: Passing) -> Result<Value> {
        let parts = scalar.places.iter().map(|&place| self.read(place, scalar.part));
        let (parts, module) = (parts.collect::<Result<SmallVec<[_; 2]>>>()?, self.context.module);
        if !scalar.is_indirect {
            return Ok(join(self.context.dag, self.plan.convention, &parts, scalar.ty, passing));
        }
        let (address, chain) = (
            self.context.dag.reinterpret(parts[0], pointer_type(module)),
            self.context.dag.entry(),
        );
        let align = module.types.layout().align(scalar.ty).min(scalar.part.bytes());
        Ok(Memory { dag: self.context.dag, chain }.load(scalar.ty, address, 0, align))
    }

    /// Stores the registers that the listed arguments have left, right below the stack arguments.
    fn save_variadic(&mut self) -> Result<()> {
        let (registers, word) = (self.plan.rest.free(0), self.plan.rest.word());
        if !registers.is_empty() && self.plan.rest.stack > 0 {
            return Err(Refusal::new(
                "a variadic function has arguments on the stack while registers are free",
            ));
        }
        self.context.machine.frame.saved_argument_bytes = registers.len() as u32 * word.bytes();
        for (offset, &register) in (0..).step_by(word.bytes() as usize).zip(registers) {
            let (value, address) =
                (self.read(Place::Register(register), word)?, self.on_stack(offset, word.bytes()));
            let mut memory = Memory { dag: self.context.dag, chain: self.context.chain };
            memory.store(value, address, 0, word.bytes());
            self.context.chain = memory.chain;
        }
        Ok(())
    }
}

pub(crate) fn lower_arguments(
    target: &(impl Target + ?Sized),
    context: &mut Context<'_>,
) -> Result<Vec<Value>> {
    let mut callee = Callee::new(target, context)?;
    let signature = &callee.context.function.signature;
    callee.context.machine.frame.convention = callee.plan.number;
    callee.context.machine.frame.keeps_frame_pointer =
        match signature.attributes.text("frame-pointer") {
            Some("all") => true,
            Some("non-leaf") => caller::calls(callee.context).next().is_some(),
            _ => false,
        };
    if callee.context.machine.frame.is_dynamic {
        caller::reserve_outgoing(target, callee.context, callee.machine);
    }
    if signature.variadic {
        callee.save_variadic()?;
    }
    let mut values = Vec::new();
    for (index, argument) in std::mem::take(&mut callee.plan.arguments).iter().enumerate() {
        if let Some((copied, offset)) = argument.copied.and_then(|it| Some((it, it.offset?))) {
            values.push(
                callee.on_stack(
                    callee.context.machine.frame.saved_argument_bytes + offset,
                    copied.size,
                ),
            );
        }
        for scalar in &argument.scalars {
            values.push(callee.receive(scalar, signature.parameter(index).passing())?);
        }
    }
    Ok(values)
}

/// The address of the first variadic argument.
pub(crate) fn variadic_arguments(
    target: &(impl Target + ?Sized),
    context: &mut Context<'_>,
) -> Result<Value> {
    if !context.function.signature.variadic {
        return Err(Refusal::new("`va_start` is in a function that is not variadic"));
    }
    let mut callee = Callee::new(target, context)?;
    Ok(callee.on_stack(callee.plan.rest.stack, 0))
}

pub(crate) fn lower_return(
    target: &(impl Target + ?Sized),
    context: &mut Context<'_>,
    values: &[Value],
) -> Result<()> {
    let mut callee = Callee::new(target, context)?;
    let (module, function, convention) =
        (callee.context.module, callee.context.function, callee.plan.convention);
    let (mut operands, mut address) = (SmallVec::<[Value; 4]>::new(), None);
    if let Some(hidden) = callee.plan.result_address.take() {
        let base = *address.insert(callee.receive(&hidden, Passing::empty())?);
        let mut memory = Memory { dag: callee.context.dag, chain: callee.context.chain };
        let align = module.types.align(function.result).min(callee.machine.stack_alignment);
        values
            .iter()
            .zip(leaves(module, function.result))
            .for_each(|(&value, leaf)| memory.store(value, base, leaf.1, align));
        callee.context.chain = memory.chain;
    } else if convention.returns_result_address && values.is_empty() {
        let mut arguments = std::mem::take(&mut callee.plan.arguments).into_iter().enumerate();
        let stated = arguments.find(|it| function.signature.parameter(it.0).has("sret"));
        address = stated
            .and_then(|it| it.1.scalars.into_iter().next())
            .map(|it| callee.receive(&it, Passing::empty()))
            .transpose()?;
    }
    let dag = &mut *callee.context.dag;
    if let (Some(address), true, [first, ..]) =
        (address, convention.returns_result_address, &convention.results[0].registers[..])
    {
        let word = dag.resize(Opcode::ZERO_EXTEND, address, convention.results[0].ty);
        operands.push(dag.in_reg(*first, word));
    }
    for (scalar, &value) in callee.plan.results.iter().zip(values) {
        for (part, &place) in split(dag, scalar, value, function.signature.result.passing())
            .into_iter()
            .zip(&scalar.places)
        {
            if let Place::Register(register) = place {
                operands.push(dag.in_reg(register, part));
            }
        }
    }
    callee.context.chain =
        dag.build(NodeSpec::new(callee.machine.ret, &[], &operands).chain(callee.context.chain));
    Ok(())
}
