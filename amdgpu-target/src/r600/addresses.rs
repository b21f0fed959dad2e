//! The addresses of globals and of stack objects.

use super::{node, space};
use isel_codegen::ir::{Function, Global, GlobalId, GlobalKind, Module};
use isel_codegen::{Build, Context};
use isel_runtime::{Frame, Opcode, Refusal, StackObject, Value, ValueType};
use std::collections::BTreeMap;

/// The attribute from which llc takes the bytes of local memory that a function needs.
pub(super) const SIZE_ATTRIBUTE: &str = "amdgpu-lds-size";

/// Registers 0 and 1 hold a kernel's ids. llc reserves those after them for the stack.
pub(super) const FIRST_STACK_REGISTER: u64 = 2;
/// Of the 128 registers, llc reserves up to three more than the stack takes, and needs some itself.
const STACK_REGISTERS: u64 = 118;

/// A function's local memory.
#[derive(Default)]
pub(super) struct LocalMemory {
    size: u32,
    /// The offsets of the variables that llc has not laid out already.
    offsets: BTreeMap<u32, u32>,
}

impl LocalMemory {
    pub fn new(function: &Function) -> Self {
        let size = crate::attributes::number(&function.signature.attributes, SIZE_ATTRIBUTE);
        Self { size: size.unwrap_or(0), offsets: BTreeMap::new() }
    }

    /// The size in bytes, if it is not the one that the function states.
    pub fn new_size(&self) -> Option<u32> {
        (!self.offsets.is_empty()).then_some(self.size)
    }

    fn offset_of(
        &mut self,
        module: &Module,
        id: u32,
        global: &Global,
    ) -> Result<u32, &'static str> {
        let GlobalKind::Variable { ty, initializer, .. } = global.kind else {
            return Err("is in local memory, but no variable");
        };
        if initializer.is_some_and(|value| !value.is_undefined()) {
            return Err("has an initializer, which local memory cannot have");
        }
        if let Some([low, high]) = module.attached(global.attachments, "absolute_symbol")
            && let Some(offset) = low.as_int().filter(|&low| high.as_int() == low.checked_add(1))
        {
            return Ok(offset as u32);
        }
        if let Some(&offset) = self.offsets.get(&id) {
            return Ok(offset);
        }
        let size = module.types.size(ty);
        if size == 0 && initializer.is_none() {
            return Err("is dynamic local memory, which is not supported");
        }
        let align = module.variable_align(global);
        let offset = u64::from(self.size).next_multiple_of(align.into());
        self.size = (offset.saturating_add(size).try_into())
            .map_err(|_| "does not fit into local memory")?;
        self.offsets.insert(id, offset as u32);
        Ok(offset as u32)
    }
}

pub(super) fn of_global(
    local_memory: &mut LocalMemory,
    context: &mut Context<'_>,
    node: Value,
) -> Result<Value, Refusal> {
    let symbol = context.dag.as_symbol(node).expect("the node is a global's address");
    let (global, dag) = (context.module.global(GlobalId::from_raw(symbol.id)), &mut *context.dag);
    let refuse = |why| Refusal::new(format!("`@{}` {why}", global.name));
    match global.address_space {
        space::LOCAL => {
            Ok(dag.word(local_memory.offset_of(context.module, symbol.id, global).map_err(refuse)?))
        }
        space::CONSTANT => {
            let symbol = dag.symbol(Opcode::TARGET_GLOBAL_ADDRESS, ValueType::I32, symbol);
            Ok(dag.node(node::data_address, ValueType::I32, &[symbol]))
        }
        _ => Err(refuse("has no address: only constant and local memory have globals")),
    }
}

/// The address of each stack object. llc lays them out in the same way to reserve their registers.
pub(super) fn of_stack_objects(frame: &Frame) -> Result<Vec<u32>, Refusal> {
    let (mut addresses, mut end) = (Vec::new(), 4 * FIRST_STACK_REGISTER);
    for &StackObject { size, align } in &frame.objects {
        let start = end.next_multiple_of(align.into());
        end = (start + size).next_multiple_of(4);
        addresses.push(start as u32);
    }
    let (size, limit) = (end - 4 * FIRST_STACK_REGISTER, 4 * STACK_REGISTERS);
    if size > limit {
        return Err(Refusal::new(format!(
            "the stack takes {size} bytes, and its registers hold {limit}"
        )));
    }
    Ok(addresses)
}
