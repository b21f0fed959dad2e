//! Returns a function's results.

use super::registers::Registers;
use super::words::Layout;
use super::{Abi, Convention};
use crate::gcn::{Subtarget, node, occupancy, space};
use isel_codegen::ir::{Attributes, Module, Passing, Signature, TypeId};
use isel_codegen::{Build, Context};
use isel_runtime::{MemFlags, MemOperand, NodeSpec, Opcode, Refusal, Value, ValueType};

impl Convention {
    /// Whether the caller passes, before all arguments, the address of room for the result. It does if
    /// the callee, which has the attributes `limits`, may not use as many registers.
    pub(super) fn returns_in_memory(
        self,
        subtarget: &Subtarget,
        module: &Module,
        signature: &Signature,
        limits: &Attributes,
        ty: TypeId,
    ) -> bool {
        let mut words = 0;
        module.types.for_each_leaf(ty, 0, &mut |leaf, _| {
            words += Layout::new(subtarget, leaf).word_count()
        });
        let room = match self {
            Self::Graphics if signature.result.passing().contains(Passing::IN_REG) => 0,
            _ => Registers::result_vectors(self),
        };
        /// No function has fewer VGPRs, unless it asks for that.
        const FEWEST: u32 = 16;
        let may_lack_registers = words > FEWEST || limits.has("amdgpu-num-vgpr");
        matches!(self, Self::Graphics | Self::Function)
            && (words > room.into()
                || may_lack_registers && words > occupancy::max_vgprs(subtarget, limits))
    }
}

/// The access to each scalar and vector of a result in memory.
pub(super) fn accesses(module: &Module, ty: TypeId, flags: MemFlags) -> Vec<MemOperand> {
    let whole =
        MemOperand::new(ValueType::UNTYPED, flags, space::PRIVATE, module.types.align(ty).min(16));
    let mut parts = Vec::new();
    module
        .types
        .for_each_leaf(ty, 0, &mut |leaf, offset| parts.push(whole.part(leaf, offset as u32)));
    parts
}

impl Abi {
    pub fn lower_return(
        &mut self,
        subtarget: &Subtarget,
        context: &mut Context<'_>,
        mut values: &[Value],
    ) -> Result<(), Refusal> {
        if matches!(self.convention, Convention::Kernel | Convention::Chain) && !values.is_empty() {
            return Err(Refusal::new("a kernel or a chain function returns nothing"));
        }
        if std::mem::take(&mut self.has_left) {
            return Ok(());
        }
        if let Some(register) = self.result_address {
            let dag = &mut *context.dag;
            let base = dag.copy_from_reg(ValueType::I32, register, true);
            let parts = accesses(context.module, context.function.result, MemFlags::STORE);
            for (&value, memory) in std::mem::take(&mut values).iter().zip(parts) {
                let operands = [value, dag.offset_address(base, memory.offset.into())];
                let store = NodeSpec::new(Opcode::STORE, &[], &operands).memory(memory);
                context.chain = dag.build(store.chain(context.chain));
            }
        }
        self.reset_stack_pointer(context);
        let (dag, passing) = (&mut *context.dag, context.function.signature.result.passing());
        let (mut registers, mut operands) = (Registers::for_results(self.convention), Vec::new());
        for &value in values {
            let layout = Layout::new(subtarget, dag.ty(value));
            let scalar = self.convention.is_shader() && !layout.counts_as_float();
            for word in layout.split(dag, value, passing) {
                let register = registers.for_result(scalar)?;

                operands.push(dag.in_reg(register, word));
            }
        }
        self.returns_values = !operands.is_empty();
        let exit = match self.convention.is_entry() || self.convention == Convention::Chain {
            true if self.returns_values => node::return_to_epilog,
            true => node::end_program,
            false => node::return_to_caller,
        };
        context.chain = dag.build(NodeSpec::new(exit, &[], &operands).chain(context.chain));
        Ok(())
    }
}
