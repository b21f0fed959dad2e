//! Works round what llc-19 gets wrong after selection.

use super::{for_assembler, sgpr_hazard};
use crate::gcn::{Generation, Subtarget};
use isel_codegen::Options;
use isel_codegen::llvm::{FileType, LlcAdapter, Mender};

pub(crate) struct Workarounds;

impl LlcAdapter for Workarounds {
    fn prepares_itself(&self) -> bool {
        true
    }

    fn finishing_flags(&self, options: &Options, file_type: FileType) -> Vec<&'static str> {
        // The waits that mending adds at most double the length of a branch.
        let flags = [
            Some("-amdgpu-s-branch-bits=15"),
            (file_type == FileType::Obj).then_some("-show-mc-encoding"),
        ];
        flags.into_iter().flatten().filter(|_| has_sgpr_hazard(options)).collect()
    }

    fn mender(&self, options: &Options) -> Option<Mender> {
        has_sgpr_hazard(options).then_some(|assembly, file_type| {
            let mended = sgpr_hazard::add_waits(assembly);
            if file_type == FileType::Obj { for_assembler::respell(&mended) } else { Ok(mended) }
        })
    }
}

fn has_sgpr_hazard(options: &Options) -> bool {
    Subtarget::new(&options.cpu, "").is_ok_and(|it| it.generation == Generation::Gfx12)
}
