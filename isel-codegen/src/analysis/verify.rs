//! Checks that a function is in SSA form.

use super::Flow;
use crate::Error;
use crate::ir::{Body, Definition, Instruction, Op, Operand};
use smallvec::SmallVec;

pub(crate) fn verify(body: &Body<'_>, flow: &Flow) -> Result<(), Error> {
    if let Some(&from) = flow.predecessors(0).first() {
        return Err(Error::at_line(
            body.terminator(from).offset,
            "nothing may jump to the entry block",
        ));
    }
    for (number, instruction) in body.instructions.iter().enumerate() {
        let operands = body.operands(instruction);
        if !matches!(instruction.op, Op::Phi) {
            for &operand in operands {
                check_use(body, flow, instruction, operand, instruction.block, number)?;
            }
            continue;
        }
        let mut sources = SmallVec::<[u32; 8]>::new();
        for pair in operands.chunks(2) {
            let from = body.block_of(pair[1]).unwrap_or_default();
            check_use(body, flow, instruction, pair[0], from, usize::MAX)?;
            sources.push(from);
        }
        sources.sort_unstable();
        if sources[..] != *flow.predecessors(instruction.block) {
            let message = "a `phi` has one value for each edge into its block";
            return Err(Error::at_line(instruction.offset, message));
        }
    }
    Ok(())
}

/// Checks a use that comes before instruction `position` of `block`.
#[inline(always)]
fn check_use(
    body: &Body<'_>,
    flow: &Flow,
    user: &Instruction,
    operand: Operand,
    block: u32,
    position: usize,
) -> Result<(), Error> {
    let Some(local) = operand.local().map(|local| &body.locals[local.index()]) else {
        return Ok(());
    };
    let Definition::Instruction(number) = local.definition else { return Ok(()) };
    let home = body.instructions[number as usize].block;
    let available =
        if home == block { (number as usize) < position } else { flow.dominates(home, block) };
    if available || !flow.is_reachable(block) {
        return Ok(());
    }
    Err(Error::at_line(
        user.offset,
        format!("`%{}` is not defined on every path to this use", local.name),
    ))
}
