//! The IR and the session, as a compiler with its own IR uses them.

mod editing;
mod interpreter;
mod preparation;
mod random;
mod session;
mod text;
mod uniformity;
mod versions;

use isel_codegen::ir::{DataLayout, Module};

fn read(source: &str) -> Module {
    let module = isel_codegen::llvm::read(source, DataLayout::new("p:32:32")).unwrap();
    module.verify().unwrap();
    module
}
