//! The passes over code that has its registers and its layout.

pub(super) mod addresses;
pub(super) mod clauses;
mod counts;
pub(super) mod delays;
pub(super) mod far_branches;
mod flow;
pub(super) mod hazards;
pub(in crate::gcn) mod liveness;
pub(in crate::gcn) mod memory_model;
pub(super) mod resources;
mod sgpr_hazard;
mod slots;
pub(super) mod wait_states;
pub(super) mod waits;

use crate::gcn::{TABLES, traits};
use isel_machine::Error;
use isel_runtime::{InstDesc, InstId, MachineFunction, MachineInst, Operand};

type Outcome = Result<(), Error>;

#[inline(always)]
fn describe(instruction: &MachineInst) -> InstDesc<'static> {
    TABLES.description.instruction(instruction.opcode)
}

#[inline]
fn reaches_gds(function: &MachineFunction, instruction: &MachineInst, desc: &InstDesc<'_>) -> bool {
    let is_set =
        |position: usize| instruction.operands(function)[position] != Operand::Immediate(0);
    desc.target_flags & traits::GDS != 0
        || desc.target_flags & traits::LDS != 0 && desc.operand_named("gds").is_some_and(is_set)
}

/// A new instruction whose one operand is a number.
fn signal(function: &mut MachineFunction, opcode: impl Into<InstId>, number: u32) -> MachineInst {
    function.new_instruction(opcode, &[Operand::Immediate(number.into())])
}

/// The last operand of such an instruction.
fn signalled(function: &MachineFunction, instruction: &MachineInst) -> u32 {
    match instruction.operands(function).last() {
        Some(&Operand::Immediate(number)) => number as u32,
        _ => 0,
    }
}

/// Has `edit` write each block's new code, given the old.
fn rewrite(
    function: &mut MachineFunction,
    mut edit: impl FnMut(&mut MachineFunction, &[MachineInst], &mut Vec<MachineInst>) -> Outcome,
) -> Outcome {
    let mut new = Vec::new();
    for rank in 0..function.layout.len() {
        let block = function.layout[rank];
        let old = function.take_instructions(block);
        edit(function, &old, &mut new)?;
        function.block_mut(block).instructions = std::mem::replace(&mut new, old);
        new.clear();
    }
    Ok(())
}

/// Expands pseudo instructions, and refuses those for which the patterns have no encoding.
pub(super) fn expand(
    target: &mut crate::gcn::Native,
    backend: &mut isel_machine::Backend<'_>,
    function: &mut MachineFunction,
) -> Outcome {
    isel_machine::expand_pseudos(backend, target, function).map_err(|mut error| {
        error.cause = format!("{}; {}", error.cause, super::supported::OTHER_WAY);
        error
    })
}
