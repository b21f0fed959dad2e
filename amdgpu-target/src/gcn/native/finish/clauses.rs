//! Has each run of loads of one kind issue without another wave's between them (RDNA 3, 5.2). The code has its
//! waits, so no load of a run needs another's result.

use super::{Outcome, describe, rewrite, signal};
use crate::gcn::{Inst, Native, traits};
use isel_machine::Backend;
use isel_runtime::{InstFlags, MachineFunction, MachineInst};

/// Longer ones meet a bug of gfx11's.
const LONGEST: usize = 32;

/// The same number for two loads that may be in one clause, and 0 for any other instruction.
#[inline]
fn kind(instruction: &MachineInst) -> u64 {
    const PLAIN: u64 = traits::BUFFER | traits::GLOBAL | traits::SCRATCH;
    let desc = describe(instruction);
    match desc.target_flags {
        _ if !desc.flags.contains(InstFlags::MAY_LOAD)
            || desc.flags.contains(InstFlags::MAY_STORE) =>
        {
            0
        }
        kind if kind & PLAIN != 0 => PLAIN,
        kind => {
            kind & (traits::SMEM | traits::FLAT | traits::IMAGE | traits::SAMPLER | traits::RAY)
        }
    }
}

pub(in crate::gcn::native) fn run(
    _: &mut Native,
    _: &mut Backend<'_>,
    function: &mut MachineFunction,
) -> Outcome {
    rewrite(function, |function, mut rest, out| {
        while let Some(first) = rest.first() {
            let own = kind(first);
            let more = rest[1..]
                .iter()
                .take(LONGEST - 1)
                .take_while(|it| own != 0 && kind(it) == own)
                .count();
            if more > 0 {
                function.set_place(first.place);
                out.push(signal(function, Inst::S_CLAUSE, more as u32));
            }
            out.extend(&rest[..=more]);
            rest = &rest[more + 1..];
        }
        Ok(())
    })
}
