//! The passes that bring IR into the form that selection needs. They leave alone what is in it already.

mod apertures;
mod atomic_loops;
mod atomics;
mod clobbers;
pub(super) mod code_object;
mod constructors;
mod control_flow;
mod enqueued;
mod fat_pointers;
mod fences;
mod improve;
mod lane_loop;
mod launch;
mod lds;
mod masks;
mod printf;
mod relocations;
mod short_loads;
pub(super) mod stack;
mod uncalled;
pub(super) mod upgrade;

use super::{Bound, Gcn, space};
use isel_codegen::IrPass;
use isel_codegen::ir::{Body, GlobalId, Instruction, Module, ValueId};
use isel_codegen::prepare as generic;

/// A longer copy is shorter as a loop.
const MOST_INLINE_BYTES: u64 = 1024;

/// A pass that needs no target and cannot fail.
macro_rules! generic {
    ($name:literal, |$module:ident| $pass:expr) => {
        IrPass {
            name: $name,
            run: |_, $module| {
                $pass;
                Ok(())
            },
        }
    };
}

pub(super) fn passes() -> Vec<IrPass<Bound<Gcn>>> {
    vec![
        IrPass {
            name: "upgrade",
            run: |target, module| {
                target.0.is_prepared = improve::is_prepared(module);
                generic::remove_convergence_tokens(module)?;
                upgrade::run(&target.0, module)
            },
        },
        IrPass { name: "launch", run: launch::run },
        IrPass {
            name: "code-object",
            run: |target, module| {
                code_object::run(&target.0.options, module)?;
                target.0.breaks_waiver = apertures::is_wrongly_waived(&target.0, module);
                Ok(())
            },
        },
        IrPass { name: "constructors", run: constructors::run },
        IrPass { name: "enqueued", run: enqueued::run },
        IrPass { name: "printf", run: printf::run },
        generic!("variadic", |module| generic::pass_variadic_in_memory(module, 4)),
        generic!("queries", |module| generic::answer_queries(module)),
        IrPass { name: "inline", run: improve::inline },
        IrPass { name: "simplify-flow", run: improve::simplify_flow },
        IrPass { name: "promote", run: improve::promote },
        IrPass { name: "address-spaces", run: improve::infer_spaces },
        generic!("masked", |module| generic::expand_masked_accesses(module)),
        IrPass { name: "lds", run: lds::run },
        IrPass { name: "uncalled", run: uncalled::run },
        IrPass { name: "relocations", run: relocations::run },
        IrPass { name: "stack", run: stack::run },
        generic!("bulk-memory", |module| {
            generic::expand_bulk_memory(module, MOST_INLINE_BYTES, space::FLAT, &improve::Spaces)
        }),
        generic!("wide-division", |module| generic::expand_wide_division(module, 64)),
        IrPass { name: "offsets", run: improve::split_offsets },
        IrPass { name: "short-loads", run: short_loads::run },
        IrPass { name: "numbering", run: improve::number_values },
        IrPass { name: "hoisting", run: improve::hoist },
        IrPass { name: "joining", run: improve::join },
        IrPass { name: "clobbers", run: clobbers::run },
        IrPass { name: "strides", run: improve::reduce_strength },
        IrPass { name: "sinking", run: improve::sink },
        IrPass { name: "dead-code", run: improve::remove_dead_code },
        IrPass { name: "apertures", run: apertures::run },
        IrPass { name: "control-flow", run: control_flow::run },
        IrPass { name: "atomics", run: atomics::run },
        IrPass { name: "fat-pointers", run: fat_pointers::run },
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
