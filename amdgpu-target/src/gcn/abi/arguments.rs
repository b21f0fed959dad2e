//! Receives a function's arguments, and returns its results.

use super::inputs::Input;
use super::registers::{Registers, Slot};
use super::words::Layout;
use super::{Abi, Convention, Stage};
use crate::gcn::subtarget::Os;
use crate::gcn::{RegClass, Subtarget, node, settings, space};
use isel_codegen::ir::{Module, Passing, ValueAttributes};
use isel_codegen::{Build, Context};
use isel_runtime::{MemFlags, MemOperand, NodeSpec, Opcode, Refusal, Value, ValueType};

/// One scalar or vector of an argument.
struct Leaf {
    ty: ValueType,
    passing: Passing,
    by_value: Option<(u64, u32)>,
    used: bool,
    /// Off for a pixel shader's input that the hardware leaves out.
    has_registers: bool,
}

fn leaves(context: &Context<'_>) -> Vec<Leaf> {
    let (function, mut leaves) = (context.function, Vec::new());
    for (index, &ty) in function.parameters.iter().enumerate() {
        let (passing, used) =
            (function.signature.parameter(index).passing, function.body.locals[index].uses > 0);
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
            self.convention
                .check_signature(&context.function.signature, leaves.iter().map(|leaf| leaf.ty))?;
            if self.convention == Convention::Shader(Stage::Pixel) {
                self.choose_pixel_inputs(subtarget, context, &mut leaves, &mut registers);
            }
            leaves
                .iter()
                .map(|leaf| receive(subtarget, context, leaf, &mut registers))
                .collect::<Result<_, _>>()?
        };
        self.stack_arguments = registers.stack_size;
        self.place_last_inputs(subtarget, context, &registers);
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
            context.function.signature.attributes.get(context.module, "InitialPSInputAddr");
        let (mut placed, mut enabled) = (initial.and_then(settings::number).unwrap_or(0), 0u32);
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

    /// Loads the arguments that llc has not already turned into loads.
    fn load_kernel_arguments(
        &mut self,
        subtarget: &Subtarget,
        context: &mut Context<'_>,
    ) -> Result<Vec<Value>, Refusal> {
        let (function, types) = (context.function, &context.module.types);
        let (mut values, mut size, mut max_align) = (Vec::new(), 0u32, 1);
        for (index, &ty) in function.parameters.iter().enumerate() {
            let attributes = function.signature.parameter(index);
            let referenced =
                attributes.pointee.filter(|_| attributes.passing.contains(Passing::BY_REFERENCE));
            let align =
                referenced.and(attributes.align).unwrap_or(types.align(referenced.unwrap_or(ty)));
            let start = u64::from(size).next_multiple_of(align.into());
            let end = start.saturating_add(types.size(referenced.unwrap_or(ty)));
            size = i32::try_from(end)
                .map_err(|_| Refusal::new("the arguments take more than 2 GiB"))?
                as u32;
            max_align = max_align.max(align);
            let (start, used) = (
                start + u64::from(first_argument_offset(subtarget)),
                function.body.locals[index].uses > 0,
            );
            let segment = if used { self.read(context, Input::Arguments) } else { None };
            if referenced.is_some() && used && !matches!(types.address_space(ty), Some(0 | 1 | 4)) {
                return Err(Refusal::new("a `byref` argument must be a 64-bit pointer"));
            }
            let dag = &mut *context.dag;
            types.for_each_leaf(ty, start, &mut |leaf, offset| {
                let Some(segment) = segment else { return values.push(dag.undef(leaf)) };
                let address = dag.offset_address(segment, offset);
                let flags = MemFlags::LOAD | MemFlags::INVARIANT | MemFlags::DEREFERENCEABLE;
                let memory =
                    MemOperand::new(leaf, flags, space::CONSTANT, 16).part(leaf, offset as u32);
                values.push(match referenced {
                    Some(_) => address,
                    None => dag.build(
                        NodeSpec::new(Opcode::LOAD, &[leaf], &[address])
                            .chain(dag.entry())
                            .memory(memory),
                    ),
                });
            });
        }
        self.kernel_arguments = (size, max_align);
        Ok(values)
    }

    pub fn lower_return(
        &mut self,
        subtarget: &Subtarget,
        context: &mut Context<'_>,
        values: &[Value],
    ) -> Result<(), Refusal> {
        if self.convention == Convention::Kernel && !values.is_empty() {
            return Err(Refusal::new("a kernel returns nothing"));
        }
        let (dag, passing) = (&mut *context.dag, context.function.signature.result.passing);
        let (mut registers, mut operands) = (Registers::for_results(self.convention), Vec::new());
        for &value in values {
            let layout = Layout::new(subtarget, dag.ty(value));
            let scalar = self.convention.is_shader() && !layout.counts_as_float();
            for mut word in layout.split(dag, value, passing) {
                let register = registers.for_result(scalar)?;
                // A uniform value too may be in a vector register. llc drops the read if it is not.
                if scalar {
                    word = dag.node(node::int_amdgcn_readfirstlane, ValueType::I32, &[word]);
                }
                operands.push(dag.in_reg(register, word));
            }
        }
        self.returns_values = !operands.is_empty();
        let exit = match self.convention.is_entry() {
            true if self.returns_values => node::return_to_epilog,
            true => node::end_program,
            false => node::return_to_caller,
        };
        context.chain = dag.build(NodeSpec::new(exit, &[], &operands).chain(context.chain));
        Ok(())
    }
}

/// Without a driver, the sizes of the grid come before a kernel's arguments.
pub(super) fn first_argument_offset(subtarget: &Subtarget) -> u32 {
    if subtarget.os == Os::None { 36 } else { 0 }
}

/// The size and the alignment of what a `byval` argument points to.
pub(super) fn by_value(module: &Module<'_>, attributes: ValueAttributes) -> Option<(u64, u32)> {
    let pointee = attributes.pointee.filter(|_| attributes.passing.contains(Passing::BY_VALUE))?;
    Some((module.types.size(pointee), attributes.align.unwrap_or(module.types.align(pointee))))
}

fn receive(
    subtarget: &Subtarget,
    context: &mut Context<'_>,
    leaf: &Leaf,
    registers: &mut Registers,
) -> Result<Value, Refusal> {
    const I32: ValueType = ValueType::I32;
    let dag = &mut *context.dag;
    if let Some((size, align)) = leaf.by_value {
        let object = context.frame.add_argument(registers.reserve(size, align)?, size);
        return Ok(dag.leaf(Opcode::FRAME_INDEX, leaf.ty, object as u64));
    }
    let (layout, mut words) = (Layout::new(subtarget, leaf.ty), Vec::new());
    for _ in 0..if leaf.has_registers { layout.word_count() } else { 0 } {
        words.push(match registers.slot(leaf.passing.contains(Passing::IN_REG))? {
            _ if !leaf.used => continue,
            Slot::Scalar(register) => {
                dag.copy_from_reg(I32, context.machine.live_in(register, RegClass::SGPR_32), false)
            }
            Slot::Vector(register) => {
                dag.copy_from_reg(I32, context.machine.live_in(register, RegClass::VGPR_32), true)
            }
            Slot::Stack(offset) => {
                let address = [dag.leaf(
                    Opcode::FRAME_INDEX,
                    I32,
                    context.frame.add_argument(offset, 4) as u64,
                )];
                let memory = MemOperand::new(
                    I32,
                    MemFlags::LOAD | MemFlags::INVARIANT | MemFlags::DIVERGENT,
                    space::PRIVATE,
                    4,
                );
                dag.build(
                    NodeSpec::new(Opcode::LOAD, &[I32], &address).chain(dag.entry()).memory(memory),
                )
            }
        });
    }
    Ok(if leaf.used { layout.join(dag, &words, leaf.passing) } else { dag.undef(leaf.ty) })
}
