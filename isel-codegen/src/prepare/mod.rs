//! Passes over the IR that know no target. A target lists those that it needs in
//! [`Target::preparation`](crate::Target::preparation).

mod edge;
mod irreducible;
mod structurize;
mod switches;

pub use irreducible::make_reducible;
pub use structurize::{Construct, structurize};
pub use switches::lower_switches;
