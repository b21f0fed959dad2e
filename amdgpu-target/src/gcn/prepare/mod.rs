//! The passes that bring IR into the form that selection needs. They leave alone what is in it already.

mod atomics;
pub(super) mod code_object;
mod control_flow;
mod fences;
mod lane_loop;
mod masks;
mod relocations;
mod scalar_offsets;
pub(super) mod stack;
mod uncalled;
pub(super) mod upgrade;

use super::{Bound, Gcn};
use isel_codegen::IrPass;
use isel_codegen::ir::{Body, GlobalId, Instruction, Module, ValueId};

pub(super) fn passes() -> Vec<IrPass<Bound<Gcn>>> {
    vec![
        IrPass { name: "upgrade", run: |target, module| upgrade::run(&target.0, module) },
        IrPass {
            name: "code-object",
            run: |target, module| code_object::run(&target.0.options, module),
        },
        IrPass { name: "uncalled", run: uncalled::run },
        IrPass { name: "relocations", run: relocations::run },
        IrPass { name: "stack", run: stack::run },
        IrPass { name: "control-flow", run: control_flow::run },
        IrPass { name: "atomics", run: atomics::run },
        IrPass { name: "fences", run: fences::run },
        IrPass { name: "scalar-offsets", run: scalar_offsets::run },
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
