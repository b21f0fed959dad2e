//! Makes one block of each run of blocks that only fall into each other. The blocks are laid out.
//!
//! Where lanes part and meet, most blocks end with no branch. Later passes see more at once in the longer ones,
//! and keep their state for fewer.

use super::shape::shape;
use isel_runtime::{Edge, InstFlags, MachineFunction, MachineInst};
use smallvec::SmallVec;

pub(super) fn run(function: &mut MachineFunction) {
    let ends = |it: &MachineInst| shape(it.opcode).flags.contains(InstFlags::TERMINATOR);
    let mut layout = std::mem::take(&mut function.layout);
    let count = layout.len();
    layout.dedup_by(|&mut next, &mut block| {
        let code = function.block(block);
        let falls = matches!(code.successors(), [only] if only.target == next)
            && function.block(next).predecessors().len() == 1
            && !code.instructions.last().is_some_and(ends);
        if falls {
            let more = function.take_instructions(next);
            function.block_mut(block).instructions.extend(more);
            let edges = SmallVec::<[Edge; 2]>::from(function.block(next).successors());
            function.set_successors(block, &edges);
            function.set_successors(next, &[]);
        }
        falls
    });
    if layout.len() < count {
        function.find_predecessors();
    }
    function.layout = layout;
}
