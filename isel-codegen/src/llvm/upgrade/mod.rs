//! Turns the code of other versions of LLVM into code that LLVM 19 has, with the same meaning.
//!
//! The module has just been read and is not verified. So a rule leaves alone what has the wrong types,
//! or builds code that the verifier then refuses.

mod atomics;
mod expressions;
mod hints;
mod intrinsics;
mod lanes;

pub(super) use atomics::NewerUpdate;
pub(super) use expressions::is_constant_expression;

use crate::Error;
use crate::ir::{GlobalId, Module, ValueId};

/// What the reader has met. A module of LLVM 19 has none of it, and so its code is not visited.
#[derive(Default)]
pub(super) struct Needs {
    pub has_old_expressions: bool,
    pub has_atomic_vectors: bool,
    /// Each `atomicrmw` that has a stand-in for its operation, in order.
    pub updates: Vec<(GlobalId, ValueId, NewerUpdate)>,
}

pub(super) fn run(module: &mut Module, needs: Needs) -> Result<(), Error> {
    if needs.has_old_expressions {
        expressions::run(module)?;
    }
    if needs.has_atomic_vectors {
        atomics::move_vectors_as_integers(module);
    }
    if !needs.updates.is_empty() {
        // The stand-ins take the same types, and an error is clearer before the loops are made.
        module.verify()?;
        atomics::make_loops(module, needs.updates)?;
    }
    intrinsics::run(module);
    hints::run(module);
    Ok(())
}
