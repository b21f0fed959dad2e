//! Gives each value of a selected function a bank that can hold it.
//!
//! Patterns choose the scalar unit for what is uniform. But a uniform value often comes from the vector
//! unit, as the sum of two floats does, and the emitter then writes a copy that no instruction can do.

mod choose;
mod forms;
mod lane_masks;
mod rewrite;
mod waterfall;

use super::code::OperandExt;
use super::facts::Facts;
use super::reg;
use super::registers::Bank;
use isel_codegen::MachinePass;
use isel_runtime::{InstId, MachineFunction, MachineInst};

pub(super) const PASSES: &[MachinePass] =
    &[MachinePass { name: "lane-masks", run: lane_masks::run }, MachinePass { name: "banks", run }];

/// Whether an instruction only hands values on.
#[inline]
fn is_transfer(opcode: InstId) -> bool {
    matches!(opcode, InstId::COPY | InstId::PHI | InstId::REG_SEQUENCE | InstId::INSERT_SUBREG)
}

/// Whether an instruction hands a value from a register of each lane to a scalar one.
#[inline]
fn leaves_lanes(function: &MachineFunction, instruction: &MachineInst) -> bool {
    is_transfer(instruction.opcode) && {
        let registers = instruction.operands(function).iter().filter_map(|it| it.named());
        let mut banks = registers.map(|it| Bank::of(function, it));
        banks.next() == Some(Bank::Scalar) && banks.any(|it| it != Bank::Scalar)
    }
}

#[inline]
fn copies_scc(function: &MachineFunction, instruction: &MachineInst) -> bool {
    instruction.opcode == InstId::COPY
        && instruction.operands(function).iter().any(|it| it.physical() == Some(reg::SCC))
}

/// Leaves no copy from a vector register to a scalar one, and none to or from SCC.
fn run(function: &mut MachineFunction) {
    let is_wrong = |function: &MachineFunction, it: &MachineInst| {
        leaves_lanes(function, it) || copies_scc(function, it)
    };
    let mut rest = function.instructions().skip_while(|it| !is_wrong(function, it)).peekable();
    if rest.peek().is_none() {
        return;
    }
    let (facts, crosses) = (Facts::shared(function), { rest }.any(|it| leaves_lanes(function, it)));
    let choice = crosses.then(|| choose::choose(&facts.subtarget, function));
    rewrite::rewrite(&facts.subtarget, function, choice);
    debug_assert!(
        !function.instructions().any(|it| is_wrong(function, it)),
        "a copy is left that no instruction can do:\n{function}"
    );
}
