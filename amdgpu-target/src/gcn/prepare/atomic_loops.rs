//! Makes an atomic update of compare-and-swap on a whole word, or of plain accesses.

use super::lane_loop::LaneLoop;
use crate::gcn::Subtarget;
use isel_codegen::ir::{Access, Builder, Op, Operand, TypeId, ValueId};
use isel_codegen::prepare::{PartOfWord, updated_value};
use isel_runtime::{AtomicOrdering, CondCode};

/// The word in memory that a loop swaps.
struct Word {
    address: Operand,
    ty: TypeId,
    access: Access,
    /// Where the value lies, if it is narrower.
    part: Option<PartOfWord>,
}

impl Word {
    fn of(builder: &mut Builder<'_>, update: ValueId) -> Self {
        let access = builder.body[update].op.access().expect("it accesses memory");
        let [address, value] = [0, 1].map(|it| builder.body.operands(&builder.body[update])[it]);
        let size = builder.module.types.size(value.ty) as u32;
        let align = access.align.unwrap_or(size);
        let part = (size < 4).then(|| PartOfWord::new(builder, address, value.ty, align));
        Self {
            address: part.map_or(address, |it| it.address),
            ty: builder.module.types.int(8 * size.max(4)),
            access: Access { align: Some(if size < 4 { 4 } else { align }), ..access },
            part,
        }
    }

    /// Opens the loop. Gives it with a `phi` for the word that it last saw in memory.
    fn open(
        &self,
        builder: &mut Builder<'_>,
        subtarget: &Subtarget,
        at: ValueId,
    ) -> (LaneLoop, Operand) {
        let access = Access { align: self.access.align, ..Access::default() };
        let first = builder.load(self.ty, self.address, access);
        let lanes = LaneLoop::open(builder, subtarget, at);
        let last_seen = builder.phi(self.ty);
        builder.add_incoming(last_seen, first, lanes.preheader);
        (lanes, last_seen)
    }

    fn value_in(&self, builder: &mut Builder<'_>, word: Operand, ty: TypeId) -> Operand {
        match self.part {
            Some(part) => part.extract(builder, word, ty),
            None => builder.cast(Op::Bitcast, word, ty),
        }
    }

    fn with_value(&self, builder: &mut Builder<'_>, word: Operand, value: Operand) -> Operand {
        match self.part {
            Some(part) => part.insert(builder, word, value),
            None => builder.cast(Op::Bitcast, value, self.ty),
        }
    }

    /// Gives what was in memory, and whether that was `expected`.
    fn swap(&self, builder: &mut Builder<'_>, expected: Operand, new: Operand) -> [Operand; 2] {
        let outcome = builder.compare_exchange(self.address, expected, new, self.access);
        [0, 1].map(|it| builder.extract_value(outcome, it))
    }
}

/// An `atomicrmw`, which is tried until no other thread has come between.
pub(super) fn update(builder: &mut Builder<'_>, subtarget: &Subtarget, at: ValueId) {
    let Op::ReadModifyWrite(operation, _) = builder.body[at].op else {
        unreachable!("only an `atomicrmw` is an update")
    };
    let (operand, mut word) = (builder.body.operands(&builder.body[at])[1], Word::of(builder, at));
    // The builder then derives it from the ordering of a success.
    word.access.failure_ordering = AtomicOrdering::NotAtomic;
    let (lanes, expected) = word.open(builder, subtarget, at);
    let old = word.value_in(builder, expected, operand.ty);
    let new = updated_value(builder, operation, old, operand);
    let new = word.with_value(builder, expected, new);
    let [seen, swapped] = word.swap(builder, expected, new);
    builder.add_incoming(expected, seen, lanes.header);
    let result = word.value_in(builder, seen, operand.ty);
    lanes.close(builder, swapped, result);
}

/// A `cmpxchg` of part of a word. It is tried again if it failed only for the word's other parts.
pub(super) fn narrow_exchange(builder: &mut Builder<'_>, subtarget: &Subtarget, at: ValueId) {
    let [expected, new] = [1, 2].map(|it| builder.body.operands(&builder.body[at])[it]);
    let word = Word::of(builder, at);
    let (lanes, last_seen) = word.open(builder, subtarget, at);
    let [old_word, new_word] = [expected, new].map(|it| word.with_value(builder, last_seen, it));
    let [seen, swapped] = word.swap(builder, old_word, new_word);
    builder.add_incoming(last_seen, seen, lanes.header);
    let old = word.value_in(builder, seen, expected.ty);
    let differs = builder.compare(CondCode::NE, old, expected);
    let finished = builder.binary(Op::Or, swapped, differs);
    let result = builder.insert_value(Operand::poison(builder.body[at].ty), old, 0);
    let result = builder.insert_value(result, swapped, 1);
    lanes.close(builder, finished, result);
}

/// Either instruction on private memory, which no other thread can see.
pub(super) fn without_other_lanes(builder: &mut Builder<'_>, _: &Subtarget, at: ValueId) {
    let instruction = builder.body[at].clone();
    let operands = builder.body.operands(&instruction).to_vec();
    let Access { align, volatile, .. } = instruction.op.access().expect("it accesses memory");
    let (address, access) = (operands[0], Access { align, volatile, ..Access::default() });
    let old = builder.load(operands[1].ty, address, access);
    // The instruction itself gives the result, so that its users need not be found.
    let (new, op, inputs) = match instruction.op {
        Op::ReadModifyWrite(operation, _) => {
            (updated_value(builder, operation, old, operands[1]), Op::Bitcast, vec![old])
        }
        _ => {
            let is_expected = builder.compare(CondCode::EQ, old, operands[1]);
            let first = builder.insert_value(Operand::poison(instruction.ty), old, 0);
            let inputs = vec![first, is_expected, Operand::from_bits(TypeId::I64, 1)];
            (builder.select(is_expected, operands[2], old), Op::InsertValue, inputs)
        }
    };
    builder.store(new, address, access);
    (builder.body[at].op, builder.body[at].attachments) = (op, builder.attachments);
    builder.body.set_operands(at, &inputs);
}
