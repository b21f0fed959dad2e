//! The IR and the session, as a compiler with its own IR uses them.

mod editing;
mod improvement;
mod interpreter;
mod kernels;
mod preparation;
mod random;
mod session;
mod text;
mod uniformity;
mod versions;

use isel_codegen::analysis::Effects;
use isel_codegen::ir::{DataLayout, Module};
use isel_runtime::Description;
use std::sync::LazyLock;

/// The effects on a target that has no intrinsics of its own.
fn effects(module: &Module) -> Effects {
    static NOTHING: LazyLock<Description<'static>> = LazyLock::new(Description::default);
    Effects::new(module, &NOTHING)
}

fn read(source: &str) -> Module {
    let module =
        isel_codegen::llvm::read(source, DataLayout::new("p:32:32-p1:32:32-p3:32:32-p5:32:32"))
            .unwrap();
    module.verify().unwrap();
    module
}
