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
    answer_queries, each_function, edit_each, expand_bulk_memory, lower_switches, promote_objects,
    simplify_flow,
};
use crate::{Error, IrPass, Target};
use isel_runtime::isa::Machine;

/// A longer copy that stays in the function becomes a loop.
const MOST_INLINE_BYTES: u64 = 1 << 12;

/// The default [`Target::preparation`] of a target whose records lower its calls.
pub fn preparation<T: Target>() -> Vec<IrPass<T>> {
    vec![
        IrPass {
            name: "supported",
            run: |target, module| refuse_unsupported(&machine(target)?.abi, module),
        },
        IrPass {
            name: "queries",
            run: |_, module| {
                answer_queries(module);
                Ok(())
            },
        },
        IrPass {
            name: "promotion",
            run: |target, module| {
                each_function(module, &target.tables().description, |module, _, body, effects| {
                    simplify_flow(module, body);
                    promote_objects(module, body, effects, 0);
                });
                Ok(())
            },
        },
        IrPass {
            name: "memory-calls",
            run: |target, module| {
                memory::run(&machine(target)?, module)?;
                // An `inline` copy may not call `memcpy`, whatever its size.
                expand_bulk_memory(module, MOST_INLINE_BYTES, 0, &OneMemory);
                Ok(())
            },
        },
        IrPass { name: "variadic", run: |target, module| variadic::run(&machine(target)?, module) },
        IrPass {
            name: "aligned-allocas",
            run: |target, module| aligned::run(&machine(target)?, module),
        },
        IrPass {
            name: "switches",
            run: |target, module| {
                let has_tables = target.tables().selects(machine(target)?.indirect_jump);
                let word = address_sized(module);
                for id in module.definitions() {
                    module.edit_body(id, |module, body| {
                        lower_switches(module, body, word, has_tables)
                    });
                }
                Ok(())
            },
        },
    ]
}

fn machine(target: &impl Target) -> Result<Machine, Error> {
    target.tables().isa.machine().ok_or_else(no_machine)
}

/// The integer type that is as wide as an address.
fn address_sized(module: &mut Module) -> TypeId {
    module.types.int(module.types.layout().pointer_bits(0))
}
