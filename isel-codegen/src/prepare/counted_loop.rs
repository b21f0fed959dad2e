//! Builds a loop that counts, in the middle of a block.

use crate::ir::{BlockId, Builder, Op, Operand, ValueId};
use isel_runtime::CondCode;

/// A loop whose body is being built.
pub struct CountedLoop {
    /// The number of the turn, from 0 on.
    pub index: Operand,
    /// The block before the loop.
    pub preheader: BlockId,
    /// The loop's only block.
    pub block: BlockId,
    anchor: ValueId,
    count: Operand,
    exit: BlockId,
}

impl CountedLoop {
    /// Opens a loop of `count` turns before an instruction, and moves the builder into it.
    pub fn open(builder: &mut Builder<'_>, anchor: ValueId, count: Operand) -> Self {
        Self::new(builder, anchor, count, count.bits().is_none_or(|it| it == 0))
    }

    /// The same for a count that is not 0. The loop's values can then be read after it.
    pub fn open_nonempty(builder: &mut Builder<'_>, anchor: ValueId, count: Operand) -> Self {
        Self::new(builder, anchor, count, false)
    }

    fn new(builder: &mut Builder<'_>, anchor: ValueId, count: Operand, may_skip: bool) -> Self {
        let preheader = builder.body[anchor].block().expect("the instruction is in a block");
        let exit = builder.body.split_block(anchor);
        let (block, zero) =
            (builder.body.split_edge(preheader, 0), Operand::from_bits(count.ty, 0));
        if may_skip {
            builder.body.remove(builder.body.terminator(preheader).id);
            builder.switch_to(preheader);
            let runs = builder.compare(CondCode::NE, count, zero);
            builder.branch(runs, block, exit);
        }
        builder.body.remove(builder.body.terminator(block).id);
        builder.switch_to(block);
        let index = builder.phi(count.ty);
        builder.add_incoming(index, zero, preheader);
        Self { index, preheader, block, anchor, count, exit }
    }

    /// Ends the loop, and moves the builder back before the instruction.
    pub fn close(self, builder: &mut Builder<'_>) {
        let next = builder.binary(Op::Add, self.index, Operand::from_bits(self.count.ty, 1));
        builder.add_incoming(self.index, next, self.block);
        let is_done = builder.compare(CondCode::EQ, next, self.count);
        builder.branch(is_done, self.exit, self.block);
        builder.move_before(self.anchor);
    }
}
