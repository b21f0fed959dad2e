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

/// The bits of a scalar: more often than not a small number, or one at an edge of its type.
pub fn any(rng: &mut Rng, ty: ValueType) -> u128 {
    let width = ty.bits().min(128);
    let bits = match rng.u32(..8) {
        0 => rng.u128(..),
        1 => (1u128 << rng.u32(..width)).wrapping_add_signed(rng.i128(-1..=1)),
        2..5 if ty.is_float() => {
            let edges =
                [0.0, -0.0, 1.0, -1.0, 0.5, 2.5, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];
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
