//! Makes a loop of each division and remainder that is too wide for selection.
//!
//! The loop is long division: one turn for each bit that the quotient can have.

use super::{CountedLoop, edit_each};
use crate::ir::{Body, Builder, Constant, Instruction, Module, Op, Operand, TypeId, ValueId};
use isel_runtime::CondCode;
use rustc_hash::FxHashMap;

/// Selection computes a remainder by a smaller constant from the dividend's parts.
const SMALL_DIVISOR: u64 = 1 << 16;

/// Expands the divisions of integers that have more than `most_bits` bits.
pub fn expand_wide_division(module: &mut Module, most_bits: u32) {
    let is_wide = |module: &Module, ty| {
        module.types.value_type(ty).is_some_and(|ty| ty.is_int() && ty.element_bits() > most_bits)
    };
    if !module.types.ids().any(|ty| is_wide(module, ty)) {
        return;
    }
    let needs_loop = |module: &Module, body: &Body, it: &Instruction| {
        matches!(it.op, Op::UDiv | Op::SDiv | Op::URem | Op::SRem)
            && is_wide(module, it.ty)
            && !has_shortcut(module, it.op, body.operands(it)[1])
    };
    edit_each(module, needs_loop, |module, body, divisions| {
        let mut results = FxHashMap::default();
        // From the last to the first, each split moves only the instructions up to the next loop.
        for &division in divisions.iter().rev() {
            let result = expand(&mut Builder::before(module, body, division), division);
            results.insert(division, result);
            body.remove(division);
        }
        body.replace_operands(|operand| results.get(&operand.value()?).copied());
    });
}

/// Whether selection divides by a constant with no loop.
fn has_shortcut(module: &Module, op: Op, divisor: Operand) -> bool {
    match module.constant_of(divisor) {
        Some(Constant::Splat(lane)) => has_shortcut(module, op, *lane),
        Some(Constant::Members(lanes)) => lanes.iter().all(|&lane| has_shortcut(module, op, lane)),
        Some(Constant::Wide(words)) => {
            let ones: u32 = words.iter().map(|it| it.count_ones()).sum();
            let low_zeros = (0..).step_by(64).zip(words).find(|it| *it.1 != 0);
            let low_zeros = low_zeros.map(|(start, word)| start + word.trailing_zeros());
            let bits = module.types.value_type(divisor.ty).map(|it| it.bits());
            ones == 1 || matches!(op, Op::SDiv | Op::SRem) && low_zeros.map(|it| it + ones) == bits
        }
        _ => divisor
            .bits()
            .is_some_and(|it| it.is_power_of_two() || op == Op::URem && it < SMALL_DIVISOR),
    }
}

fn expand(builder: &mut Builder<'_>, division: ValueId) -> Operand {
    let (op, ty) = (builder.body[division].op, builder.body[division].ty);
    let operands = [0, 1].map(|it| builder.body.operands(&builder.body[division])[it]);
    // Poison gives a result of poison here, but would make the loop's branch undefined.
    let operands = operands.map(|it| builder.unary(Op::Freeze, it));
    if builder.module.types.element(ty) == ty {
        return with_signs(builder, division, op, operands);
    }
    let lanes = builder.module.types.value_type(ty).map_or(0, |it| it.lanes());
    (0..lanes).fold(Operand::poison(ty), |vector, lane| {
        let lane = Operand::from_bits(TypeId::I32, lane.into());
        let operands = operands.map(|it| builder.extract_element(it, lane));
        let result = with_signs(builder, division, op, operands);
        builder.insert_element(vector, result, lane)
    })
}

fn with_signs(
    builder: &mut Builder<'_>,
    anchor: ValueId,
    op: Op,
    operands: [Operand; 2],
) -> Operand {
    let wanted = usize::from(matches!(op, Op::URem | Op::SRem));
    if matches!(op, Op::UDiv | Op::URem) {
        return unsigned(builder, anchor, operands)[wanted];
    }
    let ty = operands[0].ty;
    let top = builder.module.types.value_type(ty).map_or(0, |it| it.bits() - 1);
    let signs = operands.map(|it| builder.binary(Op::AShr, it, Operand::from_bits(ty, top.into())));
    let negate_if = |builder: &mut Builder<'_>, value, sign| {
        let flipped = builder.binary(Op::Xor, value, sign);
        builder.binary(Op::Sub, flipped, sign)
    };
    let magnitudes = [0, 1].map(|it| negate_if(builder, operands[it], signs[it]));
    let result = unsigned(builder, anchor, magnitudes)[wanted];
    let sign = if op == Op::SRem { signs[0] } else { builder.binary(Op::Xor, signs[0], signs[1]) };
    negate_if(builder, result, sign)
}

/// The quotient and the remainder.
fn unsigned(builder: &mut Builder<'_>, anchor: ValueId, operands: [Operand; 2]) -> [Operand; 2] {
    let (ty, [dividend, divisor]) = (operands[0].ty, operands);
    let [spare, more] = operands.map(|it| {
        let zeros =
            builder.call_overloaded("llvm.ctlz", &[ty], ty, &[it, Operand::zero(TypeId::I1)]);
        builder.cast(Op::Trunc, zeros, TypeId::I32)
    });
    let shift =
        builder.call_overloaded("llvm.usub.sat", &[TypeId::I32], TypeId::I32, &[more, spare]);
    let count = builder.binary(Op::Add, shift, Operand::from_bits(TypeId::I32, 1));
    let shift = builder.cast(Op::ZExt, shift, ty);
    let starts = [Operand::from_bits(ty, 0), dividend, builder.binary(Op::Shl, divisor, shift)];

    let turns = CountedLoop::open_nonempty(builder, anchor, count);
    let phis @ [quotient, remainder, step] = starts.map(|_| builder.phi(ty));
    let one = Operand::from_bits(ty, 1);
    let fits = builder.compare(CondCode::UGE, remainder, step);
    let (doubled, bit) = (builder.binary(Op::Shl, quotient, one), builder.cast(Op::ZExt, fits, ty));
    let less = builder.binary(Op::Sub, remainder, step);
    let next = [
        builder.binary(Op::Or, doubled, bit),
        builder.select(fits, less, remainder),
        builder.binary(Op::LShr, step, one),
    ];
    for ((phi, start), next) in phis.into_iter().zip(starts).zip(next) {
        builder.add_incoming(phi, start, turns.preheader);
        builder.add_incoming(phi, next, turns.block);
    }
    turns.close(builder);
    [next[0], next[1]]
}
