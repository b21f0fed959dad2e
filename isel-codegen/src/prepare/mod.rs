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
