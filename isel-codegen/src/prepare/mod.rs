//! Passes over the IR that know no target. A target lists those that it needs in
//! [`Target::preparation`](crate::Target::preparation).

mod atomics;
mod bulk_memory;
mod counted_loop;
mod dead_code;
mod edge;
mod irreducible;
mod ssa;
mod structurize;
mod switches;
mod wide_division;

pub use atomics::{PartOfWord, updated_value};
pub use bulk_memory::expand_bulk_memory;
pub use counted_loop::CountedLoop;
pub use dead_code::remove_dead_code;
pub use irreducible::make_reducible;
pub use structurize::{Construct, structurize};
pub use switches::lower_switches;
pub use wide_division::expand_wide_division;

use crate::ir::{Body, Instruction, Module, ValueId};

/// Runs `edit` on each function that has instructions which are `wanted`, and gives it those.
pub(crate) fn edit_each(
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
