//! Where local and private memory are among flat addresses, on CPUs with no register that says so.

use super::Abi;
use super::inputs::{Input, has_queue_register};
use crate::gcn::{Features, Subtarget, node, space};
use isel_codegen::ir::Module;
use isel_codegen::{Build, Context};
use isel_runtime::{MemFlags, MemOperand, NodeSpec, Opcode, Refusal, Value, ValueType};

/// The input that leads to the apertures.
pub(in crate::gcn) fn aperture_input(module: &Module) -> Input {
    if has_queue_register(module) { Input::Queue } else { Input::ImplicitArguments }
}

impl Abi {
    /// Replaces an `aperture` node by a load from the queue or from the implicit arguments.
    pub fn lower_aperture(
        &self,
        subtarget: &Subtarget,
        context: &mut Context<'_>,
        node: Value,
    ) -> Result<Option<Value>, Refusal> {
        let Some([space]) = context.dag.as_node(node, node::aperture) else { return Ok(None) };
        if subtarget.has(Features::APERTURE_REGS) {
            return Ok(None);
        }
        let input = aperture_input(context.module);
        let (local, private) = if input == Input::Queue { (0x40, 0x44) } else { (196, 192) };
        let base = self.input(subtarget, context, input).ok_or_else(|| {
            Refusal::new(format!(
                "flat addresses need `{}`, which this function does not get",
                input.name()
            ))
        })?;
        let dag = &mut *context.dag;
        let is_local = dag.as_unsigned(space) == Some(space::LOCAL.into());
        let address = [dag.offset_address(base, if is_local { local } else { private })];
        let flags = MemFlags::LOAD | MemFlags::INVARIANT | MemFlags::DEREFERENCEABLE;
        let memory = MemOperand::new(ValueType::I32, flags, space::CONSTANT, 4);
        let load = NodeSpec::new(Opcode::LOAD, &[ValueType::I32], &address);
        Ok(Some(dag.build(load.chain(dag.entry()).memory(memory))))
    }
}
