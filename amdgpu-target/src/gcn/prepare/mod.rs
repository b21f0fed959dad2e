//! The passes that bring IR into the form that selection needs. They leave alone what is in it already.

mod atomic_loops;
mod atomics;
pub(super) mod code_object;
mod constructors;
mod control_flow;
mod fences;
mod lane_loop;
mod lds;
mod masks;
mod pixel_inputs;
mod relocations;
pub(super) mod stack;
mod uncalled;
pub(super) mod upgrade;

use super::{Bound, Gcn, space};
use isel_codegen::IrPass;
use isel_codegen::ir::{Body, GlobalId, Instruction, Module, ValueId};
use isel_codegen::prepare::{expand_bulk_memory, expand_wide_division};

/// A longer copy is shorter as a loop.
const MOST_INLINE_BYTES: u64 = 1024;

pub(super) fn passes() -> Vec<IrPass<Bound<Gcn>>> {
    vec![
        IrPass { name: "upgrade", run: |target, module| upgrade::run(&target.0, module) },
        IrPass {
            name: "code-object",
            run: |target, module| code_object::run(&target.0.options, module),
        },
        IrPass { name: "constructors", run: constructors::run },
        IrPass { name: "lds", run: lds::run },
        IrPass { name: "uncalled", run: uncalled::run },
        IrPass { name: "relocations", run: relocations::run },
        IrPass { name: "stack", run: stack::run },
        IrPass { name: "pixel-inputs", run: pixel_inputs::run },
        IrPass {
            name: "bulk-memory",
            run: |_, module| {
                expand_bulk_memory(module, MOST_INLINE_BYTES, space::FLAT);
                Ok(())
            },
        },
        IrPass {
            name: "wide-division",
            run: |_, module| {
                expand_wide_division(module, 64);
                Ok(())
            },
        },
        IrPass { name: "control-flow", run: control_flow::run },
        IrPass { name: "atomics", run: atomics::run },
        IrPass { name: "fences", run: fences::run },
    ]
}

/// The instructions that pass a test, in order, for each function that has any.
pub(super) fn find_all(
    module: &Module,
    test: impl Fn(&Body, &Instruction) -> bool,
) -> Vec<(GlobalId, Vec<ValueId>)> {
    let in_function = |(id, global): (GlobalId, &isel_codegen::ir::Global)| {
        let body = &global.as_definition()?.body;
        let found: Vec<_> =
            body.all_instructions().filter(|it| test(body, it)).map(|it| it.id).collect();
        (!found.is_empty()).then_some((id, found))
    };
    module.globals().filter_map(in_function).collect()
}
