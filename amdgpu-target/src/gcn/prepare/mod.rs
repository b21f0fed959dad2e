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
mod flat_atomics;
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

/// A pass over the module that cannot fail.
macro_rules! infallible {
    ($name:literal, |$target:pat_param, $module:ident| $pass:expr) => {
        IrPass::of_module($name, |$target, $module| {
            $pass;
            Ok(())
        })
    };
}

pub(super) fn passes() -> Vec<IrPass<Bound<Gcn>>> {
    vec![
        IrPass::of_module("upgrade", |target: &mut Bound<Gcn>, module| {
            target.0.is_prepared = improve::is_prepared(module);
            generic::remove_convergence_tokens(module)?;
            upgrade::run(&target.0, module)
        }),
        IrPass::of_module("launch", launch::run),
        IrPass::of_module("code-object", |target: &mut Bound<Gcn>, module| {
            code_object::run(&target.0.options, module)?;
            target.0.breaks_waiver = apertures::is_wrongly_waived(&target.0, module);
            Ok(())
        }),
        IrPass::of_module("constructors", constructors::run),
        IrPass::of_module("enqueued", enqueued::run),
        IrPass::of_module("printf", printf::run),
        infallible!("variadic", |_, module| generic::pass_variadic_in_memory(module, 4)),
        infallible!("queries", |_, module| generic::answer_queries(module)),
        infallible!("inline", |target, module| improve::inline(target, module)),
        IrPass::of_functions("simplify-flow", improve::simplify_flow),
        IrPass::of_functions("promote", improve::promote),
        IrPass::of_functions("address-spaces", improve::infer_spaces),
        infallible!("masked", |_, module| generic::expand_masked_accesses(module)),
        IrPass::of_module("lds", lds::run),
        IrPass::of_module("uncalled", uncalled::run),
        IrPass::of_module("relocations", relocations::run),
        IrPass::of_module("stack", stack::run),
        infallible!("bulk-memory", |_, module| {
            generic::expand_bulk_memory(module, MOST_INLINE_BYTES, space::FLAT, &improve::Spaces)
        }),
        IrPass::of_functions("wide-division", |_, module| {
            generic::expand_wide_division(module, 64)
        }),
        IrPass::of_functions("offsets", improve::split_offsets),
        IrPass::of_functions("short-loads", short_loads::run),
        IrPass::of_functions("numbering", improve::number_values),
        IrPass::of_functions("hoisting", improve::hoist),
        IrPass::of_functions("joining", improve::join),
        IrPass::of_functions("clobbers", clobbers::run),
        IrPass::of_functions("strides", improve::reduce_strength),
        IrPass::of_functions("sinking", improve::sink),
        IrPass::of_functions("dead-code", improve::remove_dead_code),
        IrPass::of_functions("flat-atomics", flat_atomics::run),
        IrPass::of_functions("control-flow", control_flow::run),
        IrPass::of_functions("atomics", atomics::run),
        IrPass::of_module("apertures", apertures::run),
        IrPass::of_module("fat-pointers", fat_pointers::run),
        IrPass::of_module("fences", fences::run),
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
