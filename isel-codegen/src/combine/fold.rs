//! Computes nodes whose operands are constants.

use isel_runtime::{Dag, Opcode, Value, ValueType};
use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert, Status};
use std::cmp::Ordering;

/// The bits of a scalar node of at most 64 bits whose first operand is a constant.
#[inline(always)]
pub(super) fn fold(dag: &Dag, node: Value) -> Option<u64> {
    fold_with(dag, node, dag.as_bits(*dag.operands(node).first()?)?)
}

fn fold_with(dag: &Dag, node: Value, a: u64) -> Option<u64> {
    let (opcode, ty, operands) = (dag.opcode(node), dag.ty(node), dag.operands(node));
    let from = dag.ty(operands[0]);
    if ty.is_vector() || ty.bits() > 64 || from.bits() > 64 || dag.results(node).len() != 1 {
        return None;
    }
    match *operands {
        [_] => unary(opcode, a, from, ty),
        [_, width] if opcode == Opcode::SIGN_EXTEND_INREG => {
            Some(dag.as_value_type(width)?.sign_extend(a) as u64)
        }
        [_, right] => binary(opcode, a, dag.as_unsigned(right)?, from),
        [_, right, code] if opcode == Opcode::SETCC => {
            let (b, code) = (dag.as_bits(right)?, dag.as_cond_code(code)?);
            let order = if !from.is_int() {
                float_order(a, b, from)?
            } else if code.is_signed() {
                from.sign_extend(a).cmp(&from.sign_extend(b))
            } else {
                a.cmp(&b)
            };
            Some(code.holds(Some(order)).into())
        }
        _ => None,
    }
}

fn unary(opcode: Opcode, a: u64, from: ValueType, ty: ValueType) -> Option<u64> {
    let unused = 64 - from.bits();
    Some(match opcode {
        Opcode::ZERO_EXTEND | Opcode::TRUNCATE | Opcode::BITCAST | Opcode::FREEZE => a,
        // Small negative numbers are as cheap as small positive ones.
        Opcode::ANY_EXTEND if from == ValueType::I1 => a,
        Opcode::SIGN_EXTEND | Opcode::ANY_EXTEND => from.sign_extend(a) as u64,
        Opcode::ABS => from.sign_extend(a).unsigned_abs(),
        Opcode::CTPOP => a.count_ones().into(),
        Opcode::CTLZ | Opcode::CTLZ_ZERO_UNDEF => (a.leading_zeros() - unused).into(),
        Opcode::CTTZ | Opcode::CTTZ_ZERO_UNDEF => a.trailing_zeros().min(from.bits()).into(),
        Opcode::BSWAP => a.swap_bytes() >> unused,
        Opcode::BITREVERSE => a.reverse_bits() >> unused,
        Opcode::FNEG => a ^ 1 << (from.bits() - 1),
        Opcode::FABS => a & from.mask() >> 1,
        Opcode::SINT_TO_FP => from_integer(from.sign_extend(a).into(), ty)?,
        Opcode::UINT_TO_FP => from_integer(a.into(), ty)?,
        Opcode::FCANONICALIZE => canonical(a, ty)?,
        Opcode::FP_EXTEND => widen(a, from, ty)?,
        Opcode::FP16_TO_FP => widen(a & 0xffff, ValueType::F16, ty)?,
        _ => return None,
    })
}

fn from_integer(value: i128, ty: ValueType) -> Option<u64> {
    Some(match ty {
        ValueType::F16 => Half::from_i128(value).value.to_bits(),
        ValueType::BF16 => BFloat::from_i128(value).value.to_bits(),
        ValueType::F32 => Single::from_i128(value).value.to_bits(),
        ValueType::F64 => Double::from_i128(value).value.to_bits(),
        _ => return None,
    } as u64)
}

/// NaNs and subnormal numbers are left to the machine, which may raise an exception or flush them.
fn float_order(a: u64, b: u64, ty: ValueType) -> Option<Ordering> {
    fn of<F: Float>(a: u64, b: u64) -> Option<Ordering> {
        let [a, b] = [a, b].map(|bits| F::from_bits(bits.into()));
        a.partial_cmp(&b).filter(|_| !a.is_denormal() && !b.is_denormal())
    }
    match ty {
        ValueType::F16 => of::<Half>(a, b),
        ValueType::F32 => of::<Single>(a, b),
        ValueType::F64 => of::<Double>(a, b),
        _ => None,
    }
}

/// Subnormal numbers are left to the machine, whose mode decides whether they stay.
fn canonical(bits: u64, ty: ValueType) -> Option<u64> {
    fn of<F: Float>(bits: u64) -> Option<u64> {
        let value = F::from_bits(bits.into());
        (!value.is_denormal()).then(|| if value.is_nan() { F::NAN.to_bits() as u64 } else { bits })
    }
    match ty {
        ValueType::F16 => of::<Half>(bits),
        ValueType::F32 => of::<Single>(bits),
        ValueType::F64 => of::<Double>(bits),
        _ => None,
    }
}

/// The inverse of a normal number, if that is normal too, and exact or `may_round`.
pub(super) fn inverse(bits: u64, ty: ValueType, may_round: bool) -> Option<u64> {
    fn of<F: Float>(bits: u64, may_round: bool) -> Option<u64> {
        let value = F::from_bits(bits.into());
        let inverse = F::from_u128(1).value / value;
        let is_allowed = may_round || inverse.status == Status::OK;
        (is_allowed && value.is_normal() && inverse.value.is_normal())
            .then(|| inverse.value.to_bits() as u64)
    }
    match ty {
        ValueType::F16 => of::<Half>(bits, may_round),
        ValueType::F32 => of::<Single>(bits, may_round),
        ValueType::F64 => of::<Double>(bits, may_round),
        _ => None,
    }
}

/// NaNs and subnormal numbers are left to the machine, whose mode decides what they become.
fn widen(bits: u64, from: ValueType, to: ValueType) -> Option<u64> {
    fn convert<A: FloatConvert<B>, B: Float>(bits: u64) -> Option<u64> {
        let value = A::from_bits(bits.into());
        (!value.is_nan() && !value.is_denormal())
            .then(|| value.convert(&mut false).value.to_bits() as u64)
    }
    match (from, to) {
        (ValueType::F16, ValueType::F32) => convert::<Half, Single>(bits),
        (ValueType::F32, ValueType::F64) => convert::<Single, Double>(bits),
        _ => None,
    }
}

fn binary(opcode: Opcode, a: u64, b: u64, ty: ValueType) -> Option<u64> {
    let (signed_a, signed_b) = (ty.sign_extend(a), ty.sign_extend(b));
    let amount = (b < ty.bits().into()).then_some(b);
    Some(match opcode {
        Opcode::ADD => a.wrapping_add(b),
        Opcode::SUB => a.wrapping_sub(b),
        Opcode::MUL => a.wrapping_mul(b),
        Opcode::MULHU => ((u128::from(a) * u128::from(b)) >> ty.bits()) as u64,
        Opcode::MULHS => ((i128::from(signed_a) * i128::from(signed_b)) >> ty.bits()) as u64,
        Opcode::AND => a & b,
        Opcode::OR => a | b,
        Opcode::XOR => a ^ b,
        Opcode::SHL => a << amount?,
        Opcode::SRL => a >> amount?,
        Opcode::SRA => (signed_a >> amount?) as u64,
        Opcode::UDIV => a.checked_div(b)?,
        Opcode::UREM => a.checked_rem(b)?,
        Opcode::SDIV => signed_a.checked_div(signed_b)? as u64,
        Opcode::SREM => signed_a.checked_rem(signed_b)? as u64,
        Opcode::UMIN => a.min(b),
        Opcode::UMAX => a.max(b),
        Opcode::SMIN => signed_a.min(signed_b) as u64,
        Opcode::SMAX => signed_a.max(signed_b) as u64,
        Opcode::BUILD_PAIR => a | b << ty.bits(),
        _ => return None,
    })
}
