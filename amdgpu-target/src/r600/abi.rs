//! Where a function's arguments and the hardware's inputs are.

use super::addresses::{self, FIRST_STACK_REGISTER};
use super::{RegClass, node, reg, space};
use isel_codegen::ir::{Passing, Signature};
use isel_codegen::{Build, Context};
use isel_runtime::{MemFlags, MemOperand, NodeSpec, Opcode, Refusal, Value, ValueType};

/// The most inputs that llc gives a shader.
const INPUT_LIMIT: usize = 33;

/// The sizes of the grid come before a kernel's arguments.
const GRID_BYTES: u64 = 36;

/// What the current function's convention has settled.
#[derive(Default)]
pub(super) struct Abi {
    is_shader: bool,
    /// The offset of what follows a kernel's last argument.
    implicit_arguments: u32,
    stack_addresses: Vec<u32>,
}

impl Abi {
    /// Nothing can call a function, so all but shaders are started as kernels are.
    pub fn begin_function(&mut self, signature: &Signature) -> Result<(), Refusal> {
        if signature.variadic {
            return Err(Refusal::new("variadic functions are not supported"));
        }
        self.is_shader = match signature.convention {
            "" | "fastcc" | "coldcc" | "amdgpu_kernel" | "spir_kernel" => false,
            "amdgpu_vs" | "amdgpu_gs" | "amdgpu_ps" | "amdgpu_cs" => true,
            "amdgpu_hs" | "amdgpu_ls" | "amdgpu_es" => true,
            other => {
                let why = format!("the calling convention `{other}` is not supported");
                return Err(Refusal::new(why));
            }
        };
        Ok(())
    }

    pub fn lower_arguments(&mut self, context: &mut Context<'_>) -> Result<Vec<Value>, Refusal> {
        self.stack_addresses = addresses::of_stack_objects(&context.machine.frame)?;
        if self.is_shader { receive_inputs(context) } else { self.load_arguments(context) }
    }

    fn load_arguments(&mut self, context: &mut Context<'_>) -> Result<Vec<Value>, Refusal> {
        let uses = context.uses();
        let (function, types, dag) = (context.function, &context.module.types, &mut *context.dag);
        let (mut values, mut size) = (Vec::new(), 0u64);
        for (index, &ty) in function.parameters.iter().enumerate() {
            let attributes = function.signature.parameter(index);
            let referenced = attributes.ty("byref");
            let stored = referenced.unwrap_or(ty);
            let align = referenced.and(attributes.align()).unwrap_or(types.align(stored));
            let start = size.next_multiple_of(align.into());
            size = start.saturating_add(types.size(stored));
            if size > i32::MAX as u64 {
                return Err(Refusal::new("the arguments take more than 2 GiB"));
            }
            if referenced.is_some() {
                let is_used = uses.is_used(function.body.argument(index));
                if is_used && types.address_space(ty) != Some(space::PARAMETERS) {
                    return Err(Refusal::new("a `byref` argument must be in address space 7"));
                }
                values.push(dag.word((GRID_BYTES + start) as u32));
                continue;
            }
            types.for_each_leaf(ty, GRID_BYTES + start, &mut |leaf, offset| {
                let flags = MemFlags::LOAD | MemFlags::INVARIANT | MemFlags::DEREFERENCEABLE;
                let memory = MemOperand::new(leaf, flags, space::PARAMETERS, 4);
                let (types, address) = ([leaf], [dag.word(offset as u32)]);
                let load = NodeSpec::new(Opcode::LOAD, &types, &address).chain(dag.entry());
                values.push(dag.build(load.memory(memory.part(leaf, offset as u32))));
            });
        }
        self.implicit_arguments = (GRID_BYTES + size.next_multiple_of(4)) as u32;
        Ok(values)
    }

    pub fn lower_return(&self, context: &mut Context<'_>, values: &[Value]) -> Result<(), Refusal> {
        if self.is_shader && !values.is_empty() {
            return Err(Refusal::new("a shader returns nothing: it exports its results"));
        }
        context.chain =
            context.dag.build(NodeSpec::new(node::end_program, &[], &[]).chain(context.chain));
        Ok(())
    }

    /// The value of a node that stands for an input or for a stack object's address.
    pub fn lower_input(
        &self,
        context: &mut Context<'_>,
        node: Value,
    ) -> Result<Option<Value>, Refusal> {
        let dag = &mut *context.dag;
        let register = match dag.opcode(node) {
            Opcode::FRAME_INDEX => {
                return Ok(Some(dag.word(self.stack_addresses[dag.payload(node) as usize])));
            }
            node::int_r600_implicitarg_ptr if self.is_shader => {
                return Err(Refusal::new("only a kernel has implicit arguments"));
            }
            node::int_r600_implicitarg_ptr => return Ok(Some(dag.word(self.implicit_arguments))),
            node::int_r600_read_tidig_x => reg::T0_X,
            node::int_r600_read_tidig_y => reg::T0_Y,
            node::int_r600_read_tidig_z => reg::T0_Z,
            node::int_r600_read_tgid_x => reg::T1_X,
            node::int_r600_read_tgid_y => reg::T1_Y,
            node::int_r600_read_tgid_z => reg::T1_Z,
            _ => return Ok(None),
        };
        let copy = context.machine.live_in(register, RegClass::R600_Reg32);
        Ok(Some(dag.copy_from_reg(ValueType::I32, copy, false)))
    }
}

/// Each argument of a shader fills the next register.
fn receive_inputs(context: &mut Context<'_>) -> Result<Vec<Value>, Refusal> {
    let function = context.function;
    if function.parameters.len() > INPUT_LIMIT {
        return Err(Refusal::new(format!("a shader has at most {INPUT_LIMIT} arguments")));
    }
    let receive = |(index, &ty)| {
        let in_register = function.signature.parameter(index).passing().contains(Passing::IN_REG);
        let ty = context.module.types.value_type(ty);
        let Some(ty) = ty.filter(|ty| in_register && ty.to_int() == ValueType::V4I32) else {
            return Err(Refusal::new(format!(
                "argument {} of a shader must be `<4 x float> inreg` or `<4 x i32> inreg`",
                index + 1
            )));
        };
        if !context.uses_argument(index) {
            return Ok(context.dag.undef(ty));
        }
        if index as u64 >= FIRST_STACK_REGISTER && !context.machine.frame.objects.is_empty() {
            let why = format!("argument {} and the stack would share a register", index + 1);
            return Err(Refusal::new(why));
        }
        let copy =
            context.machine.live_in(reg::T0_XYZW.offset(index as u16), RegClass::R600_Reg128);
        Ok(context.dag.copy_from_reg(ty, copy, false))
    };
    function.parameters.iter().enumerate().map(receive).collect()
}
