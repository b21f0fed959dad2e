//! The native back end: from selected code to a code object, for gfx11 and gfx12.

mod constants;
mod finish;
pub(super) mod object;
pub(super) mod supported;
pub(super) mod syntax;

pub(super) use finish::liveness::mark as mark_liveness;
pub(super) use finish::memory_model::Scopes;
pub(super) use finish::resources::Usage;
pub use object::Kernel;
pub(super) use supported::check_subtarget;
pub(crate) use supported::no_native_cpu;

use super::Native;
use isel_machine::{Pass, expand_pseudos};

/// The passes over a selected function, in order.
pub(super) fn passes() -> Vec<Pass<Native>> {
    vec![
        Pass { name: "memory-model", run: finish::memory_model::run },
        Pass { name: "waits", run: finish::waits::run },
        Pass { name: "expand", run: |target, backend, it| expand_pseudos(backend, target, it) },
        Pass { name: "hazards", run: finish::hazards::run },
        Pass { name: "clauses", run: finish::clauses::run },
        Pass { name: "delays", run: finish::delays::run },
        Pass { name: "addresses", run: finish::addresses::run },
        Pass { name: "far-branches", run: finish::far_branches::run },
        Pass { name: "resources", run: finish::resources::run },
    ]
}
