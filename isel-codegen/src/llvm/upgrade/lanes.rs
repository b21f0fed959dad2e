//! The intrinsics that rearrange a vector's lanes and came after LLVM 19. Each gives nothing for wrong types.

use crate::ir::{Builder, Operand, Type, TypeId};

fn lane_count(builder: &Builder<'_>, ty: TypeId) -> Option<u32> {
    if let Type::Vector(_, lanes) = *builder.module.types.get(ty) { Some(lanes) } else { None }
}

fn index(lane: u32) -> Operand {
    Operand::from_bits(TypeId::I32, lane.into())
}

/// Shifts two joined vectors by `count` lanes. Gives the low half after a shift to the left, or else the high one.
pub(super) fn splice(
    builder: &mut Builder<'_>,
    low: Operand,
    high: Operand,
    count: u64,
    is_left: bool,
) -> Option<Operand> {
    let lanes = lane_count(builder, low.ty)?;
    let count = u32::try_from(count).ok().filter(|&count| count <= lanes)?;
    let first = if is_left { count } else { lanes - count };
    Some(builder.shuffle(low, high, &(first..first + lanes).collect::<Vec<_>>()))
}

pub(super) fn interleave(
    builder: &mut Builder<'_>,
    ty: TypeId,
    parts: &[Operand],
) -> Option<Operand> {
    let (lanes, count) = (lane_count(builder, ty)?, parts.len() as u32);
    if lane_count(builder, parts.first()?.ty)?.checked_mul(count) != Some(lanes) {
        return None;
    }
    Some((0..lanes).fold(Operand::poison(ty), |whole, at| {
        let lane = builder.extract_element(parts[(at % count) as usize], index(at / count));
        builder.insert_element(whole, lane, index(at))
    }))
}

pub(super) fn deinterleave(
    builder: &mut Builder<'_>,
    ty: TypeId,
    whole: Operand,
) -> Option<Operand> {
    let Type::Struct { fields, .. } = builder.module.types.get(ty) else { return None };
    let (count, lanes) = (fields.len(), lane_count(builder, whole.ty)?);
    if count == 0 || !(lanes as usize).is_multiple_of(count) {
        return None;
    }
    Some((0..count as u32).fold(Operand::poison(ty), |parts, first| {
        let part =
            builder.shuffle(whole, whole, &(first..lanes).step_by(count).collect::<Vec<_>>());
        builder.insert_value(parts, part, first.into())
    }))
}

pub(super) fn last_active(
    builder: &mut Builder<'_>,
    data: Operand,
    mask: Operand,
    otherwise: Operand,
) -> Option<Operand> {
    Some((0..lane_count(builder, data.ty)?).fold(otherwise, |earlier, at| {
        let [lane, is_active] =
            [data, mask].map(|vector| builder.extract_element(vector, index(at)));
        builder.select(is_active, lane, earlier)
    }))
}
