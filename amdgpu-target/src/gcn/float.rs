//! What the float mode means for selection.

use super::{Generation, Subtarget, arithmetic, node};
use isel_runtime::{Dag, Opcode, Value, ValueType};

/// Whether a value is no signalling NaN, and no denormal that the mode would flush.
pub(super) fn is_canonical(subtarget: &Subtarget, dag: &Dag, value: Value) -> bool {
    is_canonical_within(subtarget, dag, value, 4)
}

fn is_canonical_within(subtarget: &Subtarget, dag: &Dag, value: Value, depth: u32) -> bool {
    use Opcode as O;
    let all = |operands: &[Value]| {
        depth > 0 && operands.iter().all(|&x| is_canonical_within(subtarget, dag, x, depth - 1))
    };
    let (operands, element, mode) = (dag.operands(value), dag.ty(value).element(), subtarget.mode);
    // A mode that flushes only operands leaves denormal results.
    let results_are = !mode.dynamic_denormals;
    let keeps = if element == ValueType::F32 { mode.f32_denormals } else { mode.f64_f16_denormals };
    // Before gfx9 a minimum or a maximum passes a denormal on.
    let extremes_are = results_are && (keeps || subtarget.generation >= Generation::Gfx9);
    match dag.opcode(value) {
        O::CONSTANT_FP => is_zero_normal_or_infinite(dag.ty(value), dag.payload(value)),
        O::FCANONICALIZE | O::SINT_TO_FP | O::UINT_TO_FP | O::FP16_TO_FP => true,
        // Once it is taken apart, a difference from -0 becomes a negation.
        O::FSUB if dag.opcode(operands[0]) == O::BUILD_VECTOR => results_are && all(&operands[1..]),
        opcode if arithmetic(opcode).is_some() => results_are,
        // gfx6 rounds an f64 by its bits, which leaves a NaN as it is.
        O::FTRUNC | O::FCEIL | O::FFLOOR | O::FROUNDEVEN => {
            element != ValueType::F64 || subtarget.generation > Generation::Gfx6
        }
        // A bf16 is extended by a shift.
        O::FP_EXTEND => dag.ty(operands[0]).element() != ValueType::BF16,
        node::saturate => extremes_are || all(operands),
        O::FMINNUM | O::FMAXNUM | O::FMINNUM_IEEE | O::FMAXNUM_IEEE => {
            mode.ieee && extremes_are || all(operands)
        }
        O::FNEG | O::FABS | O::FCOPYSIGN | O::EXTRACT_VECTOR_ELT => all(&operands[..1]),
        O::SELECT => all(&operands[1..]),
        O::BUILD_VECTOR => all(operands),
        _ => false,
    }
}

/// The bits of a scalar type's positive infinity.
pub(super) fn infinity(ty: ValueType) -> Option<u64> {
    match ty {
        ValueType::F16 => Some(0x7c00),
        ValueType::F32 => Some(f32::INFINITY.to_bits().into()),
        ValueType::F64 => Some(f64::INFINITY.to_bits()),
        _ => None,
    }
}

fn is_zero_normal_or_infinite(ty: ValueType, bits: u64) -> bool {
    let magnitude = bits & ty.mask() >> 1;
    let is_within =
        |infinity: u64| (1 << infinity.trailing_zeros()..=infinity).contains(&magnitude);
    infinity(ty).is_some_and(|infinity| magnitude == 0 || is_within(infinity))
}

/// Whether an `f32` cannot be denormal.
pub(super) fn is_never_denormal(dag: &Dag, value: Value) -> bool {
    match (dag.opcode(value), dag.operands(value)) {
        (Opcode::FNEG | Opcode::FABS, &[inner]) => is_never_denormal(dag, inner),
        (Opcode::FP_EXTEND, &[narrow]) => dag.ty(narrow) == ValueType::F16,
        (Opcode::FP16_TO_FP | Opcode::SINT_TO_FP | Opcode::UINT_TO_FP, _) => true,
        (opcode, _) => opcode == node::int_amdgcn_frexp_mant,
    }
}
