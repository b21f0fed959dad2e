//! The passes over the IR that native code needs before selection.

mod aligned;
mod memory;
mod supported;
mod variadic;

pub use supported::refuse_unsupported;

use super::no_machine;
use crate::analysis::OneMemory;
use crate::ir::{Module, TypeId};
use crate::prepare::{
    answer_queries, each_function, edit_each, expand_bulk_memory, expand_wide_division,
    lower_switches, promote_objects, simplify_flow,
};
use crate::{Error, IrPass, Target};
use isel_runtime::Opcode;
use isel_runtime::isa::Machine;

/// A longer copy that stays in the function becomes a loop.
const MOST_INLINE_BYTES: u64 = 1 << 12;

/// The default [`Target::preparation`] of a target whose records lower its calls.
pub fn preparation<T: Target>() -> Vec<IrPass<T>> {
    vec![
        IrPass::of_module("supported", |target: &mut T, module| {
            refuse_unsupported(&machine(target)?.abi, module)
        }),
        IrPass::of_module("queries", |_, module| {
            answer_queries(module);
            Ok(())
        }),
        IrPass::of_module("promotion", |target: &mut T, module| {
            each_function(module, &target.tables().description, |module, _, body, effects| {
                simplify_flow(module, body);
                promote_objects(module, body, effects, 0);
            });
            Ok(())
        }),
        IrPass::of_module("memory-calls", |target: &mut T, module| {
            memory::run(&machine(target)?, module)?;
            // An `inline` copy may not call `memcpy`, whatever its size.
            expand_bulk_memory(module, MOST_INLINE_BYTES, 0, &OneMemory);
            Ok(())
        }),
        IrPass::of_module("wide-division", |target: &mut T, module| {
            let library = machine(target)?.library.into_iter();
            let widths = library.filter(|it| it.node == Opcode::UDIV).map(|it| it.ty.bits());
            expand_wide_division(module, widths.fold(64, u32::max));
            Ok(())
        }),
        IrPass::of_module("variadic", |target: &mut T, module| {
            variadic::run(&machine(target)?, module)
        }),
        IrPass::of_module("aligned-allocas", |target: &mut T, module| {
            aligned::run(&machine(target)?, module)
        }),
        IrPass::of_module("switches", |target: &mut T, module| {
            let has_tables = target.tables().selects(machine(target)?.indirect_jump);
            let word = address_sized(module);
            for id in module.definitions() {
                module.edit_body(id, |module, body| lower_switches(module, body, word, has_tables));
            }
            Ok(())
        }),
    ]
}

fn machine(target: &impl Target) -> Result<Machine, Error> {
    target.tables().isa.machine().ok_or_else(no_machine)
}

/// The integer type that is as wide as an address.
fn address_sized(module: &mut Module) -> TypeId {
    module.types.int(module.types.layout().pointer_bits(0))
}
