//! Makes a code object of a module's code and data.

use crate::gcn::{Native, space};
use isel_codegen::Error;
use isel_codegen::ir::Global;
use isel_codegen::llvm::FileType;
use isel_codegen::native::Finished;

/// What a launch must know of a kernel. The counts include all that it may call.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Kernel {
    /// Its symbol. That of its descriptor has `.kd` after it.
    pub name: String,
    /// The vector registers of each lane.
    pub vgprs: u32,
    /// The scalar registers, with VCC if it is used.
    pub sgprs: u32,
    /// The LDS of each workgroup, without any that the launch adds.
    pub lds_bytes: u32,
    /// The private memory of each lane.
    pub scratch_bytes: u32,
    /// Whether it may need more private memory, for recursion, unknown functions or a variable `alloca`.
    pub has_dynamic_stack: bool,
    /// The size of its arguments, with the hidden ones.
    pub argument_bytes: u32,
    /// The lanes of a wave: 32 or 64.
    pub wave_size: u32,
}

/// Shared and private memory are in no object. No linker of code objects drops what `llvm.used` lists.
pub(in crate::gcn) fn has_symbol(global: &Global) -> bool {
    !matches!(global.address_space, space::LOCAL | space::REGION | space::PRIVATE)
        && global.name.as_text() != Some("llvm.used")
}

pub(in crate::gcn) fn write(
    _target: &mut Native,
    finished: Finished<'_>,
    emit: FileType,
) -> Result<Vec<u8>, Error> {
    Ok(if emit == FileType::Asm {
        finished.object.assembly()?.into_bytes()
    } else {
        finished.object.elf()?
    })
}
