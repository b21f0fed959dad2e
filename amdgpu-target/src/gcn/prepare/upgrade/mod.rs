//! Says in the terms of LLVM 19 what other versions say to this target. The reader has done so for the rest.

mod attributes;
mod intrinsics;
mod reductions;
pub(in crate::gcn) mod triple;

use crate::gcn::Gcn;
use crate::gcn::llvm::newer_intrinsics;
use isel_codegen::Error;
use isel_codegen::ir::Module;

pub(in crate::gcn) fn run(target: &Gcn, module: &mut Module) -> Result<(), Error> {
    triple::run(module);
    let refusals = attributes::run(module);
    Error::all(refusals.into_iter().chain(intrinsics::run(target, module)))?;
    newer_intrinsics::declare(module);
    Ok(())
}
