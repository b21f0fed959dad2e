//! Passes over the IR that know no target. A target lists those that it needs in
//! [`Target::preparation`](crate::Target::preparation).

mod address_spaces;
mod atomics;
mod bulk_memory;
mod carries;
mod convergence;
mod counted_loop;
mod dead_code;
mod edge;
mod hoisting;
mod inlining;
mod irreducible;
mod joining;
mod linear;
mod masked;
mod neighbours;
mod numbering;
mod offsets;
mod promotion;
mod queries;
mod replacements;
mod runs;
mod simplify_flow;
mod sinking;
mod ssa;
mod strides;
mod structurize;
mod switches;
mod variadic;
mod wide_division;

pub use address_spaces::infer_address_spaces;
pub use atomics::{PartOfWord, updated_value};
pub use bulk_memory::expand_bulk_memory;
pub use carries::mark_sums_without_carry;
pub use convergence::remove_convergence_tokens;
pub use counted_loop::CountedLoop;
pub use dead_code::remove_dead_code;
pub use hoisting::hoist_invariants;
pub use inlining::inline_functions;
pub use irreducible::make_reducible;
pub use joining::{Joined, join_accesses};
pub use masked::expand_masked_accesses;
pub use numbering::number_values;
pub use offsets::split_offsets;
pub use promotion::promote_objects;
pub use queries::answer_queries;
pub use replacements::Replacements;
pub use simplify_flow::simplify_flow;
pub use sinking::sink_operands;
pub use strides::reduce_strength;
pub use structurize::{Construct, structurize};
pub use switches::lower_switches;
pub use variadic::pass_variadic_in_memory;
pub use wide_division::expand_wide_division;

use crate::analysis::Effects;
use crate::ir::{Body, GlobalId, Instruction, Module, ValueId};
use isel_runtime::Description;

/// Runs a pass on the body of each function, with the effects that a target's description gives calls.
pub fn each_function(
    module: &mut Module,
    description: &'static Description<'static>,
    mut pass: impl FnMut(&mut Module, GlobalId, &mut Body, &Effects),
) {
    let effects = Effects::new(module, description);
    for id in module.definitions() {
        module.edit_body(id, |module, body| pass(module, id, body, &effects));
    }
}

/// Runs `edit` on each function that has instructions which are `wanted`, and gives it those.
pub fn edit_each(
    module: &mut Module,
    wanted: impl Fn(&Module, &Body, &Instruction) -> bool,
    mut edit: impl FnMut(&mut Module, &mut Body, Vec<ValueId>),
) {
    for id in module.definitions() {
        module.edit_body(id, |module, body| {
            let found: Vec<_> = body
                .all_instructions()
                .filter(|it| wanted(module, body, it))
                .map(|it| it.id)
                .collect();
            if !found.is_empty() {
                edit(module, body, found);
            }
        });
    }
}
