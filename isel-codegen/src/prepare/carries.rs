//! Marks the sums in which no bit is carried. Those cannot wrap, so a constant can leave an index that is extended.

use crate::ir::{Body, Flags, Instruction, Op, Operand, TypeId};

/// How far the search for the bits of a value goes.
const DEPTH: u32 = 4;

/// `highest` gives the highest result of a call, where the target knows one.
pub fn mark_sums_without_carry(
    body: &mut Body,
    highest: impl Fn(&Body, &Instruction) -> Option<u64>,
) {
    let exact = Flags::NO_SIGNED_WRAP | Flags::NO_UNSIGNED_WRAP;
    let extensions = body.all_instructions().filter(|it| matches!(it.op, Op::SExt | Op::ZExt));
    let sums = extensions.filter_map(|it| body.definition(body.operands(it)[0]));
    let has_no_carry = |sum: &&Instruction| {
        let of = |at: usize| possible_ones(body, body.operands(sum)[at], &highest, DEPTH);
        sum.op == Op::Add
            && sum.ty == TypeId::I32
            && !sum.flags.contains(exact)
            && of(0) & of(1) == 0
    };
    for sum in sums.filter(has_no_carry).map(|it| it.id).collect::<Vec<_>>() {
        body[sum].flags |= exact;
    }
}

/// The bits of an `i32` that may be 1.
fn possible_ones(
    body: &Body,
    value: Operand,
    highest: &impl Fn(&Body, &Instruction) -> Option<u64>,
    depth: u32,
) -> u32 {
    let Some(source) = body.definition(value).filter(|_| depth > 0) else {
        return value.bits().map_or(u32::MAX, |it| it as u32);
    };
    let operands = body.operands(source);
    let of = |at: usize| possible_ones(body, operands[at], highest, depth - 1);
    let amount = || operands[1].bits().filter(|&it| it < 32);
    let known = match source.op {
        Op::And => Some(of(0) & of(1)),
        Op::Or | Op::Xor => Some(of(0) | of(1)),
        Op::Add => Some((of(0), of(1))).filter(|it| it.0 & it.1 == 0).map(|it| it.0 | it.1),
        Op::Shl => amount().map(|it| of(0) << it),
        Op::LShr => amount().map(|it| of(0) >> it),
        Op::Call(_) => {
            highest(body, source).map(|it| (u64::MAX >> (it | 1).leading_zeros()) as u32)
        }
        _ => None,
    };
    known.unwrap_or(u32::MAX)
}
