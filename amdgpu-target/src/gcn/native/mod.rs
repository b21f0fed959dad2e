//! The native back end: from selected code to a code object, for gfx11 and gfx12.

mod constants;
mod finish;
pub(super) mod object;
pub(super) mod supported;
pub(super) mod syntax;

pub(super) use finish::resources::Usage;
pub use object::Kernel;
pub(super) use supported::check_subtarget;
pub(crate) use supported::no_native_cpu;

use super::Native;
use isel_machine::{Pass, expand_pseudos};

/// The passes over a selected function, in order.
pub(super) fn passes() -> Vec<Pass<Native>> {
    vec![
        Pass { name: "expand", run: |target, backend, it| expand_pseudos(backend, target, it) },
        Pass { name: "resources", run: finish::resources::run },
    ]
}
