//! Builds a loop that lanes leave one by one, in the annotated form that selection takes.

use crate::gcn::{Features, Subtarget};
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
    /// How the intrinsics' names spell the type of a mask of lanes.
    suffix: &'static str,
}

impl LaneLoop {
    /// Opens the loop right before an instruction, and moves the builder into its header.
    pub fn open(builder: &mut Builder<'_>, subtarget: &Subtarget, replaced: ValueId) -> Self {
        let (mask, suffix) = if subtarget.has(Features::WAVE32) {
            (TypeId::I32, "i32")
        } else {
            (TypeId::I64, "i64")
        };
        let preheader = builder.body[replaced].block().expect("the instruction is in a block");
        let exit = builder.body.split_block(replaced);
        let header = builder.body.split_edge(preheader, 0);
        builder.body.remove(builder.body.terminator(header).id);
        builder.switch_to(header);
        let done = builder.phi(mask);
        builder.add_incoming(done, Operand::from_bits(mask, 0), preheader);
        Self { replaced, preheader, header, exit, done, suffix }
    }

    fn call(
        &self,
        builder: &mut Builder<'_>,
        name: &str,
        ty: TypeId,
        arguments: &[Operand],
    ) -> Operand {
        builder.call_intrinsic(&format!("llvm.amdgcn.{name}.{}", self.suffix), ty, arguments)
    }

    /// Runs a new instruction in the lanes where `condition` holds, and gives its result after they rejoin
    /// the others.
    pub fn run_where(
        &self,
        builder: &mut Builder<'_>,
        condition: Operand,
        instruction: ValueId,
    ) -> Operand {
        let (before, then, join) =
            (builder.current_block(), builder.body.new_block(), builder.body.new_block());
        builder.body.insert_block_after(before, then);
        builder.body.insert_block_after(then, join);
        let pair = builder.module.types.tuple(&[TypeId::I1, self.done.ty]);
        let pair = self.call(builder, "if", pair, &[condition]);
        let (taken, others) = (builder.extract_value(pair, 0), builder.extract_value(pair, 1));
        builder.branch(taken, then, join);
        builder.body.append(then, instruction);
        builder.switch_to(then);
        builder.jump(join);
        builder.switch_to(join);
        let mut result = builder.body[instruction].result();
        if result.ty != TypeId::VOID {
            let inputs = [result, then.into(), Operand::poison(result.ty), before.into()];
            result = builder.insert(Op::Phi, result.ty, &inputs);
        }
        self.call(builder, "end.cf", TypeId::VOID, &[others]);
        result
    }

    /// Ends the loop. A lane leaves once `finished` holds, with `result` for that of the instruction.
    pub fn close(self, builder: &mut Builder<'_>, finished: Operand, result: Operand) {
        let latch = builder.current_block();
        let done = self.call(builder, "if.break", self.done.ty, &[finished, self.done]);
        builder.add_incoming(self.done, done, latch);
        let all_done = self.call(builder, "loop", TypeId::I1, &[done]);
        builder.branch(all_done, self.exit, self.header);

        let next = builder.body.following(self.replaced).next().expect("a terminator follows").id;
        builder.move_before(next);
        self.call(builder, "end.cf", TypeId::VOID, &[done]);
        if result.ty == TypeId::VOID {
            return builder.body.remove(self.replaced);
        }
        // The instruction itself becomes the `phi`, so that its users need not be found.
        let phi = &mut builder.body[self.replaced];
        (phi.op, phi.flags, phi.attachments) = (Op::Phi, Default::default(), Default::default());
        builder.body.set_operands(self.replaced, &[result, latch.into()]);
    }
}
