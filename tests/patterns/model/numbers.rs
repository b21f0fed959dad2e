//! Values for inputs and constants, and floats of any format as `f64`.

use fastrand::Rng;
use isel_runtime::ValueType;
use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert};

fn convert<A: FloatConvert<B>, B: Float>(bits: u128) -> u128 {
    A::from_bits(bits).convert(&mut false).value.to_bits()
}

pub fn to_f64(ty: ValueType, bits: u128) -> f64 {
    f64::from_bits(match ty.element() {
        ValueType::F16 => convert::<Half, Double>(bits),
        ValueType::BF16 => convert::<BFloat, Double>(bits),
        ValueType::F32 => convert::<Single, Double>(bits),
        _ => bits,
    } as u64)
}

pub fn from_f64(ty: ValueType, number: f64) -> u128 {
    let bits = number.to_bits().into();
    match ty.element() {
        ValueType::F16 => convert::<Double, Half>(bits),
        ValueType::BF16 => convert::<Double, BFloat>(bits),
        ValueType::F32 => convert::<Double, Single>(bits),
        _ => bits,
    }
}

/// The bits of the least normal number, and of infinity.
pub fn normal_range(ty: ValueType) -> std::ops::Range<u128> {
    let infinity = from_f64(ty, f64::INFINITY);
    1 << infinity.trailing_zeros()..infinity
}

pub fn magnitude(ty: ValueType, bits: u128) -> u128 {
    bits & u128::from(ty.mask() >> 1)
}

pub fn is_signalling(ty: ValueType, bits: u128) -> bool {
    let normal = normal_range(ty);
    (normal.end + 1..normal.end + normal.start / 2).contains(&magnitude(ty, bits))
}

/// A denormal number as the zero of its sign, if `is_flushed`.
pub fn flush(ty: ValueType, bits: u128, is_flushed: bool) -> u128 {
    let size = magnitude(ty, bits);
    if is_flushed && size < normal_range(ty).start { bits ^ size } else { bits }
}

/// The bits of a scalar: more often than not a small number, or one at an edge of its type.
pub fn any(rng: &mut Rng, ty: ValueType) -> u128 {
    let width = ty.bits().min(128);
    let bits = match rng.u32(..8) {
        0 => rng.u128(..),
        1 => (1u128 << rng.u32(..width)).wrapping_add_signed(rng.i128(-1..=1)),
        2 if ty.is_float() => {
            let normal = normal_range(ty);
            let denormal = rng.u128(1..normal.start);
            let sizes = [
                denormal,
                denormal,
                normal.start + denormal,
                normal.end - denormal,
                normal.end + 1,
            ];
            rng.choice(sizes).unwrap() | u128::from(rng.u32(..3) == 0) << (width - 1)
        }
        3..5 if ty.is_float() => {
            let edges = [
                0.0,
                -0.0,
                1.0,
                -1.0,
                0.5,
                2.5,
                -2.0,
                3.0,
                f64::INFINITY,
                f64::NEG_INFINITY,
                f64::NAN,
            ];
            from_f64(ty, rng.choice(edges).unwrap())
        }
        _ if ty.is_float() => {
            from_f64(ty, (rng.f64() - 0.4) * 2f64.powi(rng.i32(-4..66) / rng.i32(1..9)))
        }
        2 => rng.choice([0, 1, u128::MAX, 1 << (width - 1), (1 << (width - 1)) - 1]).unwrap(),
        3 => (rng.i128(..) >> (127 - rng.u32(..width))) as u128,
        4 => rng.u128(..) >> (127 - rng.u32(..width)),
        5 => 8 * rng.u128(..5),
        _ => rng.u128(..u128::from(width) + 2),
    };
    bits & u128::MAX >> (128 - width)
}
