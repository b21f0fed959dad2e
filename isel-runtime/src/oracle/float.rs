//! Floating-point nodes, one lane at a time: rounded to nearest.

use super::evaluate::{Application, Lane, mask};
use super::integer::signed;
use crate::{NodeFlags, Opcode, ValueType};
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single};
use rustc_apfloat::{Float, FloatConvert, Round, Status};
use std::cmp::Ordering;

/// Evaluates `$body` with `$F` as the format of `$ty`, or returns `None` if there is none.
macro_rules! in_format {
    ($ty:expr, $F:ident => $body:expr) => {
        match $ty.element() {
            ValueType::F16 => {
                type $F = Half;
                $body
            }
            ValueType::BF16 => {
                type $F = BFloat;
                $body
            }
            ValueType::F32 => {
                type $F = Single;
                $body
            }
            ValueType::F64 => {
                type $F = Double;
                $body
            }
            _ => return None,
        }
    };
}

/// The same number in a format that holds those of all others.
fn widen(ty: ValueType, bits: u128) -> Option<Quad> {
    in_format!(ty, F => Some(F::from_bits(bits).convert(&mut false).value))
}

fn narrow(ty: ValueType, number: Quad) -> Option<u128> {
    in_format!(ty, F => Some(FloatConvert::<F>::convert(number, &mut false).value.to_bits()))
}

/// A denormal number as the zero of its sign, if `is_flushed`.
fn flush(ty: ValueType, bits: u128, is_flushed: bool) -> u128 {
    let is_denormal = || in_format!(ty, F => Some(F::from_bits(bits).is_denormal()));
    if is_flushed && is_denormal() == Some(true) { bits & !(mask(ty) >> 1) } else { bits }
}

/// Whether a node's operands, and whether its result, are subject to the denormal mode.
fn follows_mode(at: &Application<'_>) -> (bool, bool) {
    use Opcode as O;
    match at.dag.opcode(at.node) {
        O::FNEG | O::FABS | O::FCOPYSIGN | O::IS_FPCLASS | O::BF16_TO_FP => (false, false),
        O::FP_TO_BF16 => (false, false),
        O::FMINNUM | O::FMAXNUM | O::FMINNUM_IEEE | O::FMAXNUM_IEEE | O::FMINIMUM | O::FMAXIMUM => {
            (!at.denormals.pass_extremes, false)
        }
        _ => (true, true),
    }
}

/// Whether the node promises that no operand or result is such a number.
fn is_excluded(at: &Application<'_>, ty: ValueType, bits: u128) -> bool {
    let flags = at.dag.flags(at.node) - at.ignored;
    widen(ty, bits).is_some_and(|number| {
        flags.contains(NodeFlags::NO_NANS) && number.is_nan()
            || flags.contains(NodeFlags::NO_INFS) && number.is_infinite()
    })
}

/// How a comparison's operands are ordered; the outer `None` is poison.
pub(super) fn order(at: &Application<'_>, a: u128, b: u128) -> Option<Option<Ordering>> {
    let ty = at.operand_type(0);
    let [a, b] = [a, b].map(|bits| flush(ty, bits, at.denormals.of(ty).operands));
    let order = widen(ty, a)?.partial_cmp(&widen(ty, b)?);
    (!is_excluded(at, ty, a) && !is_excluded(at, ty, b)).then_some(order)
}

pub(super) fn apply(at: &Application<'_>, operands: &[u128]) -> Option<[Lane; 2]> {
    let (opcode, ty, (reads, writes)) =
        (at.dag.opcode(at.node), at.dag.ty(at.node), follows_mode(at));
    let read = |(index, &bits): (usize, &u128)| {
        let ty = if opcode == Opcode::FP16_TO_FP { ValueType::F16 } else { at.operand_type(index) };
        flush(ty, bits, reads && at.denormals.of(ty).operands)
    };
    let operands: &[u128] = &operands.iter().enumerate().map(read).collect::<Vec<_>>();
    let first = *operands.first()?;
    let mut results = match convert(at, first) {
        Some(result) => [result, None],
        None => in_format!(at.operand_type(0), F => compute::<F>(at, operands))?,
    };
    let written = if opcode == Opcode::FP_TO_FP16 { ValueType::F16 } else { ty };
    let is_flushed = writes && at.denormals.of(written).results;
    results[0] = results[0].map(|bits| flush(written, bits, is_flushed));
    let excluded_operand =
        operands.iter().enumerate().any(|(index, &x)| is_excluded(at, at.operand_type(index), x));
    let is_poison = excluded_operand || results[0].is_some_and(|bits| is_excluded(at, ty, bits));
    Some(if is_poison { [None; 2] } else { results })
}

fn convert(at: &Application<'_>, a: u128) -> Option<Lane> {
    let (opcode, from, to) =
        (at.dag.opcode(at.node), at.operand_type(0), at.dag.ty(at.node).element());
    let to_integer = |width: ValueType, is_signed: bool| {
        let (number, width) = (widen(from, a)?, width.element_bits() as usize);
        Some(if is_signed && width == 1 {
            // The library has no signed integers of one bit: they are 0 and -1.
            (-number).to_u128(1)
        } else if is_signed {
            number.to_i128(width).map(|x| x as u128)
        } else {
            number.to_u128(width)
        })
    };
    Some(Some(match opcode {
        Opcode::FP_EXTEND | Opcode::FP_ROUND => narrow(to, widen(from, a)?)?,
        Opcode::FP16_TO_FP => narrow(to, widen(ValueType::F16, a & 0xffff)?)?,
        Opcode::BF16_TO_FP => narrow(to, widen(ValueType::BF16, a & 0xffff)?)?,
        Opcode::FP_TO_FP16 => narrow(ValueType::F16, widen(from, a)?)?,
        Opcode::FP_TO_BF16 => narrow(ValueType::BF16, widen(from, a)?)?,
        Opcode::UINT_TO_FP => in_format!(to, F => F::from_u128(a).value.to_bits()),
        Opcode::SINT_TO_FP => in_format!(to, F => F::from_i128(signed(from, a)).value.to_bits()),
        Opcode::FP_TO_SINT | Opcode::FP_TO_UINT => {
            let result = to_integer(to, opcode == Opcode::FP_TO_SINT)?;
            return Some((!result.status.contains(Status::INVALID_OP)).then_some(result.value));
        }
        // Out of range, the conversion gives the nearest integer, and 0 for a NaN.
        Opcode::FP_TO_SINT_SAT | Opcode::FP_TO_UINT_SAT => {
            let width = at.dag.as_value_type(at.dag.operand(at.node, 1))?;
            to_integer(width, opcode == Opcode::FP_TO_SINT_SAT)?.value
        }
        Opcode::FSQRT => {
            // An f64 has enough digits that rounding twice does no harm to a narrower root.
            let root = f64::from_bits(narrow(ValueType::F64, widen(from, a)?)? as u64).sqrt();
            narrow(to, widen(ValueType::F64, root.to_bits().into())?)?
        }
        _ => return None,
    }))
}

fn compute<F: Float>(at: &Application<'_>, operands: &[u128]) -> Option<[Lane; 2]> {
    let float = |index: usize| F::from_bits(operands[index]);
    let (opcode, a) = (at.dag.opcode(at.node), float(0));
    let quiet = |number: F| if number.is_nan() { F::NAN } else { number };
    let rounded = |mode| a.round_to_integral(mode).value;
    let result = match opcode {
        Opcode::FADD => (a + float(1)).value,
        Opcode::FSUB => (a - float(1)).value,
        Opcode::FMUL => (a * float(1)).value,
        Opcode::FDIV => (a / float(1)).value,
        Opcode::FREM => a.c_fmod(float(1)).value,
        Opcode::FMA => a.mul_add(float(1), float(2)).value,
        Opcode::FMAD => {
            let (ty, product) = (at.operand_type(0), (a * float(1)).value.to_bits());
            (F::from_bits(flush(ty, product, at.denormals.of(ty).results)) + float(2)).value
        }
        Opcode::FNEG => -a,
        Opcode::FABS => a.abs(),
        Opcode::FCOPYSIGN if operands[1] > mask(at.operand_type(1)) / 2 => -a.abs(),
        Opcode::FCOPYSIGN => a.abs(),
        Opcode::FCANONICALIZE => quiet(a),
        Opcode::FCEIL => rounded(Round::TowardPositive),
        Opcode::FFLOOR => rounded(Round::TowardNegative),
        Opcode::FTRUNC => rounded(Round::TowardZero),
        Opcode::FROUND => rounded(Round::NearestTiesToAway),
        Opcode::FRINT | Opcode::FNEARBYINT | Opcode::FROUNDEVEN => {
            rounded(Round::NearestTiesToEven)
        }
        Opcode::FMINNUM_IEEE | Opcode::FMAXNUM_IEEE
            if a.is_signaling() || float(1).is_signaling() =>
        {
            F::NAN
        }
        Opcode::FMINNUM | Opcode::FMAXNUM | Opcode::FMINNUM_IEEE | Opcode::FMAXNUM_IEEE
            if a.is_nan() || float(1).is_nan() =>
        {
            quiet(if a.is_nan() { float(1) } else { a })
        }
        Opcode::FMINNUM | Opcode::FMINNUM_IEEE | Opcode::FMINIMUM => quiet(a.minimum(float(1))),
        Opcode::FMAXNUM | Opcode::FMAXNUM_IEEE | Opcode::FMAXIMUM => quiet(a.maximum(float(1))),
        Opcode::FLDEXP => {
            a.scalbn(signed(at.operand_type(1), operands[1]).clamp(-9999, 9999) as i32)
        }
        Opcode::FFREXP => {
            let mut exponent = 0;
            let fraction = a.frexp(&mut exponent);
            let exponent = if a.is_finite() { exponent as u128 } else { at.arbitrary };
            return Some([Some(fraction.to_bits()), Some(exponent)]);
        }
        Opcode::IS_FPCLASS => return Some([Some(operands[1] >> class(a) & 1), None]),
        _ => return None,
    };
    Some([Some(result.to_bits()), None])
}

/// The bit of `is_fpclass`'s mask that stands for this number.
fn class<F: Float>(number: F) -> u32 {
    if number.is_nan() {
        return u32::from(!number.is_signaling());
    }
    let from_zero = [number.is_zero(), number.is_denormal(), number.is_finite(), true];
    let distance = from_zero.iter().position(|&is_it| is_it).unwrap_or(3) as u32;
    if number.is_negative() { 5 - distance } else { 6 + distance }
}
