//! Removes the branches over code that is cheaper to run with no lane on. The blocks are laid out.

use super::frame::STACK_POINTER;
use super::shape::shape;
use crate::gcn::code::OperandExt;
use crate::gcn::{Inst, Role, traits};
use isel_runtime::{BlockId, MachineFunction, MachineInst};

/// A branch is worth so many instructions.
const MOST_SKIPPED: usize = 10;

fn is_harmless(function: &MachineFunction, instruction: &MachineInst) -> bool {
    let shape = shape(instruction.opcode);
    // A variable `alloca` that no lane reaches may have any size.
    let first = instruction.operands(function).first().and_then(|it| it.physical());
    shape.is_pure
        && first != Some(STACK_POINTER)
        && shape.has(traits::SALU | traits::VALU)
        && shape.role != Role::ReadLane
        && !shape.has(traits::WMMA | traits::MFMA)
}

/// Whether the code from the first of some blocks runs into `target` soon, and does no harm on the way.
fn runs_into(function: &MachineFunction, blocks: &[BlockId], target: BlockId) -> bool {
    let Some(count) = blocks.iter().take(MOST_SKIPPED).position(|&it| it == target) else {
        return false;
    };
    let skipped = blocks[..count].iter().flat_map(|&it| &function.block(it).instructions);
    count > 0
        && skipped
            .enumerate()
            .all(|(number, it)| number < MOST_SKIPPED && is_harmless(function, it))
}

pub(super) fn run(function: &mut MachineFunction) {
    for position in (0..function.layout.len()).rev() {
        let block = function.layout[position];
        let branch = function
            .block(block)
            .instructions
            .last()
            .filter(|it| it.opcode == Inst::S_CBRANCH_EXECZ.id());
        let Some(target) = branch.and_then(|it| it.operands(function)[0].block()) else { continue };
        if runs_into(function, &function.layout[position + 1..], target) {
            function.block_mut(block).instructions.pop();
            function.remove_edge(block, target);
        }
    }
}
