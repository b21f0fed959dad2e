//! Receives a function's arguments.

use super::registers::{Location, Registers};
use super::words::Layout;
use super::{Abi, Convention, Stage, chain};
use crate::attributes;
use crate::gcn::subtarget::Os;
use crate::gcn::{RegClass, Subtarget, space};
use isel_codegen::Context;
use isel_codegen::ir::{Attributes, Module, Passing};
use isel_runtime::{MemFlags, MemOperand, NodeSpec, Opcode, Refusal, Value, ValueType};

/// One scalar or vector of an argument.
struct Leaf {
    ty: ValueType,
    passing: Passing,
    by_value: Option<ByValue>,
    used: bool,
    /// Off for a pixel shader's input that the hardware leaves out.
    has_registers: bool,
}

fn leaves(context: &Context<'_>) -> Vec<Leaf> {
    let (function, mut leaves) =
        (context.function, Vec::with_capacity(context.function.parameters.len()));
    for (index, &ty) in function.parameters.iter().enumerate() {
        let (passing, used) =
            (function.signature.parameter(index).passing(), context.uses_argument(index));
        let by_value = by_value(context.module, function.signature.parameter(index));
        context.module.types.for_each_leaf(ty, 0, &mut |ty, _| {
            leaves.push(Leaf { ty, passing, by_value, used, has_registers: true })
        });
    }
    leaves
}

impl Abi {
    pub fn lower_arguments(
        &mut self,
        subtarget: &Subtarget,
        context: &mut Context<'_>,
    ) -> Result<Vec<Value>, Refusal> {
        if subtarget.os == Os::Hsa && self.convention.is_graphics() {
            return Err(Refusal::new("HSA runs kernels, not graphics shaders"));
        }
        let mut registers = Registers::for_arguments(self.convention);
        self.place_first_inputs(subtarget, context, &mut registers);
        let values = if self.convention == Convention::Kernel {
            self.load_kernel_arguments(subtarget, context)?
        } else {
            let mut leaves = leaves(context);
            let (function, module) = (context.function, context.module);
            if self.convention.returns_in_memory(
                subtarget,
                module,
                &function.signature,
                &function.signature.attributes,
                function.result,
            ) && let Location::Vector(register) = registers.assign(false)?
            {
                self.result_address = Some(context.machine.live_in(register, RegClass::VGPR_32));
            }
            if self.convention == Convention::Shader(Stage::Pixel) {
                self.choose_pixel_inputs(subtarget, context, &mut leaves, &mut registers);
            }
            leaves
                .iter()
                .map(|leaf| receive(subtarget, context, leaf, self.convention, &mut registers))
                .collect::<Result<_, _>>()?
        };
        self.stack_arguments = registers.stack_size;
        // The caller stores all of them in this function's frame, whether it reads them or not.
        let (frame, end) = (&mut context.machine.frame, u64::from(registers.stack_size));
        if end > 0 && frame.arguments.iter().all(|it| u64::from(it.offset) + it.size < end) {
            frame.add_argument(registers.stack_size - 4, 4);
        }
        if self.convention == Convention::Chain {
            chain::check_scalars(subtarget, Some(context.function), &registers)?;
        }
        self.place_last_inputs(subtarget, context, &registers);
        self.note_stack_pointer(context);
        Ok(values)
    }

    /// The first 16 vector arguments of a pixel shader are the hardware's, each with a bit that turns it on.
    fn choose_pixel_inputs(
        &mut self,
        subtarget: &Subtarget,
        context: &Context<'_>,
        leaves: &mut [Leaf],
        registers: &mut Registers,
    ) {
        let initial =
            attributes::number(&context.function.signature.attributes, "InitialPSInputAddr");
        let (mut placed, mut enabled) = (initial.unwrap_or(0), 0u32);
        let inputs = leaves.iter_mut().filter(|leaf| !leaf.passing.contains(Passing::IN_REG));
        for (bit, leaf) in inputs.take(16).enumerate() {
            enabled |= u32::from(leaf.used) << bit;
            placed |= enabled;
            leaf.has_registers = placed >> bit & 1 == 1;
        }
        // The GPU hangs without an interpolation mode, and the position's W needs a perspective one.
        let hangs = |bits: u32| bits & 0x7f == 0 || bits & 0xf == 0 && bits >> 11 & 1 == 1;
        if hangs(placed) {
            registers.skip_vectors(2);
            (placed, enabled) = (placed | 1, enabled | 1);
        }
        // Other drivers complete the enabled set themselves.
        if subtarget.os == Os::Pal && hangs(enabled) {
            enabled |= 1 << placed.trailing_zeros();
        }
        self.pixel_inputs = (placed, enabled);
    }
}

/// What a `byval` argument points to.
#[derive(Clone, Copy)]
pub(super) struct ByValue {
    pub size: u64,
    /// The alignment of the caller's object, and that of the callee's copy.
    pub align: u32,
    pub stack_align: u32,
}

pub(super) fn by_value(module: &Module, attributes: &Attributes) -> Option<ByValue> {
    let pointee = attributes.ty("byval")?;
    let align = attributes.align().unwrap_or(module.types.align(pointee));
    let stack_align = attributes.int("alignstack").map_or(align, |it| it.min(1 << 31) as u32);
    Some(ByValue { size: module.types.size(pointee), align, stack_align })
}

/// `amdgpu_gfx` passes the address of a `byval` object. llc makes nonsense of one on the stack.
pub(super) fn address_on_stack() -> Refusal {
    Refusal::new(
        "the address of an `amdgpu_gfx` function's `byval` argument must fit into a register",
    )
}

fn receive(
    subtarget: &Subtarget,
    context: &mut Context<'_>,
    leaf: &Leaf,
    convention: Convention,
    registers: &mut Registers,
) -> Result<Value, Refusal> {
    const I32: ValueType = ValueType::I32;
    if let Some(ByValue { size, stack_align, .. }) = leaf.by_value
        && convention != Convention::Graphics
    {
        let object =
            context.machine.frame.add_argument(registers.reserve(size, stack_align)?, size);
        return Ok(context.dag.leaf(Opcode::FRAME_INDEX, leaf.ty, object as u64));
    }
    if convention.passes_as_byte(leaf.ty) {
        return Ok(stack_argument(context, leaf.ty, registers.reserve(4, 4)?));
    }
    let (layout, mut words) =
        (Layout::new(subtarget, leaf.ty), smallvec::SmallVec::<[_; 16]>::new());
    for _ in 0..if leaf.has_registers { layout.word_count() } else { 0 } {
        let dag = &mut *context.dag;
        words.push(match registers.assign(leaf.passing.contains(Passing::IN_REG))? {
            Location::Stack(_) if leaf.by_value.is_some() => return Err(address_on_stack()),
            _ if !leaf.used => continue,
            Location::Scalar(register) => {
                dag.copy_from_reg(I32, context.machine.live_in(register, RegClass::SGPR_32), false)
            }
            Location::Vector(register) => {
                dag.copy_from_reg(I32, context.machine.live_in(register, RegClass::VGPR_32), true)
            }
            Location::Stack(offset) => stack_argument(context, I32, offset),
        });
    }
    // In graphics code, llc's callers extend a narrow integer only to 16 bits.
    let (dag, passing) =
        (&mut *context.dag, if convention.is_graphics() { Passing::empty() } else { leaf.passing });
    Ok(if leaf.used { layout.join(dag, &words, passing) } else { dag.undef(leaf.ty) })
}

fn stack_argument(context: &mut Context<'_>, ty: ValueType, offset: u32) -> Value {
    let (dag, object) = (&mut *context.dag, context.machine.frame.add_argument(offset, 4));
    let (types, address) = ([ty], [dag.leaf(Opcode::FRAME_INDEX, ValueType::I32, object as u64)]);
    let flags = MemFlags::LOAD | MemFlags::INVARIANT | MemFlags::DIVERGENT;
    let memory = MemOperand::new(ty, flags, space::PRIVATE, 4);
    dag.build(NodeSpec::new(Opcode::LOAD, &types, &address).chain(dag.entry()).memory(memory))
}
