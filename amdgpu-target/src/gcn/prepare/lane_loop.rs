//! Builds a loop that lanes leave one by one, in the annotated form that selection takes.

use super::masks::Masks;
use crate::gcn::Subtarget;
use isel_codegen::ir::{BlockId, Builder, Op, Operand, TypeId, ValueId};

/// A loop that takes the place of an instruction.
pub(super) struct LaneLoop {
    replaced: ValueId,
    /// The block before the loop.
    pub preheader: BlockId,
    pub header: BlockId,
    exit: BlockId,
    /// The lanes that have left.
    done: Operand,
    masks: Masks,
}

impl LaneLoop {
    /// Opens the loop right before an instruction, and moves the builder into its header.
    pub fn open(builder: &mut Builder<'_>, subtarget: &Subtarget, replaced: ValueId) -> Self {
        let masks = Masks::of(subtarget);
        let preheader = builder.body[replaced].block().expect("the instruction is in a block");
        let exit = builder.body.split_block(replaced);
        let header = builder.body.split_edge(preheader, 0);
        builder.body.remove(builder.body.terminator(header).id);
        builder.switch_to(header);
        let done = builder.phi(masks.ty);
        builder.add_incoming(done, Operand::from_bits(masks.ty, 0), preheader);
        Self { replaced, preheader, header, exit, done, masks }
    }

    /// Ends the loop. A lane leaves once `finished` holds, with `result` for that of the instruction.
    pub fn close(self, builder: &mut Builder<'_>, finished: Operand, result: Operand) {
        let latch = builder.current_block();
        let (all_done, done) = self.masks.leave_loop(builder, finished, self.done);
        builder.add_incoming(self.done, done, latch);
        builder.branch(all_done, self.exit, self.header);

        let next = builder.body.following(self.replaced).next().expect("a terminator follows").id;
        builder.move_before(next);
        self.masks.meet(builder, done);
        if result.ty == TypeId::VOID {
            return builder.body.remove(self.replaced);
        }
        // The instruction itself becomes the `phi`, so that its users need not be found.
        let phi = &mut builder.body[self.replaced];
        (phi.op, phi.flags, phi.attachments) = (Op::Phi, Default::default(), Default::default());
        builder.body.set_operands(self.replaced, &[result, latch.into()]);
    }
}
