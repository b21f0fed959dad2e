//! What llc needs in MIR beyond the instructions.

use super::addresses::{LocalMemory, SIZE_ATTRIBUTE};
use isel_codegen::Options;
use isel_codegen::ir::{GlobalId, Module};
use isel_codegen::llvm::MirAdapter;
use isel_runtime::Facts;

pub(super) struct Adapter;

impl MirAdapter for Adapter {
    /// R600's MIR has no place for the size of local memory, so an attribute carries it.
    fn annotate(&self, module: &mut Module, options: &Options, functions: &[(GlobalId, &Facts)]) {
        crate::llvm::record_target(module, options);
        for (id, facts) in functions {
            let size = facts.get().and_then(LocalMemory::new_size);
            if let Some((size, function)) = size.zip(module.global_mut(*id).as_function_mut()) {
                function.signature.attributes.set_text(SIZE_ATTRIBUTE, &size.to_string());
            }
        }
    }
}
