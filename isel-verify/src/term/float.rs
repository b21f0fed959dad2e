//! IEEE 754 arithmetic on bits: rounded to the nearest even, with denormals, and with one NaN.
//! `meaning::floats` opens that NaN's bits.

use num_bigint::{BigInt, BigUint};
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single};
use rustc_apfloat::{Float as _, FloatConvert, Round};

use super::{Term, Terms, signed, wrap};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Half,
    Brain,
    Single,
    Double,
}

/// Evaluates `$body` with `$F` as the type for `$format`.
macro_rules! in_format {
    ($format:expr, $F:ident => $body:expr) => {
        in_format!($format, $F => $body; Half Half, Brain BFloat, Single Single, Double Double)
    };
    ($format:expr, $F:ident => $body:expr; $($variant:ident $ty:ident),*) => {
        match $format {$(
            Format::$variant => {
                type $F = $ty;
                $body
            }
        )*}
    };
}

impl Format {
    pub fn of_width(width: u32) -> Option<Self> {
        [Self::Half, Self::Single, Self::Double].into_iter().find(|format| format.width() == width)
    }

    pub fn width(self) -> u32 {
        in_format!(self, F => F::BITS as u32)
    }

    pub fn fraction_width(self) -> u32 {
        in_format!(self, F => F::PRECISION as u32 - 1)
    }

    /// The result of all arithmetic that gives a NaN.
    pub fn nan(self) -> u128 {
        in_format!(self, F => F::NAN.to_bits())
    }

    pub fn infinity(self) -> u128 {
        in_format!(self, F => F::INFINITY.to_bits())
    }

    /// The nearest number of this format.
    fn narrow(self, number: Quad) -> u128 {
        in_format!(self, F => FloatConvert::<F>::convert(number, &mut false).value.to_bits())
    }

    fn widen(self, bits: u128) -> Quad {
        in_format!(self, F => F::from_bits(bits).convert(&mut false).value)
    }

    /// Infinity, if the format does not reach so far.
    pub fn power_of_two(self, exponent: u32) -> u128 {
        self.narrow(Quad::from_u128(1).value.scalbn(exponent as i32))
    }

    pub fn to_f64(self, bits: u128) -> f64 {
        f64::from_bits(Self::Double.narrow(self.widen(bits)) as u64)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounding {
    Down,
    Up,
    ToZero,
    ToEven,
    Away,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatOp {
    Add,
    Mul,
    Div,
    Fma,
    Sqrt,
    ToIntegral(Rounding),
    ConvertFrom(Format),
    /// From an integer of at most 128 bits.
    FromInteger {
        is_signed: bool,
    },
    /// Toward zero, to at most 128 bits. The result means nothing if it does not fit.
    ToInteger {
        is_signed: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Float {
    pub op: FloatOp,
    /// Of the result, or for `ToInteger` of the operand.
    pub format: Format,
}

impl Float {
    pub(super) fn apply(self, operands: &[(&BigUint, u32)], width: u32) -> BigUint {
        let Self { op, format } = self;
        let bits = |index: usize| u128::try_from(operands[index].0).unwrap_or_default();
        let result = in_format!(format, F => {
            let float = |index| F::from_bits(bits(index));
            match op {
                FloatOp::Add => (float(0) + float(1)).value.to_bits(),
                FloatOp::Mul => (float(0) * float(1)).value.to_bits(),
                FloatOp::Div => (float(0) / float(1)).value.to_bits(),
                FloatOp::Fma => float(0).mul_add(float(1), float(2)).value.to_bits(),
                // An f64 has enough digits that rounding twice does no harm to a narrower root.
                FloatOp::Sqrt => {
                    let root = format.to_f64(bits(0)).sqrt();
                    format.narrow(Format::Double.widen(root.to_bits().into()))
                }
                FloatOp::ToIntegral(rounding) => {
                    float(0).round_to_integral(rounding.into()).value.to_bits()
                }
                FloatOp::ConvertFrom(from) => format.narrow(from.widen(bits(0))),
                FloatOp::FromInteger { is_signed: false } => F::from_u128(bits(0)).value.to_bits(),
                FloatOp::FromInteger { is_signed: true } => {
                    let number = signed(operands[0].0, operands[0].1);
                    F::from_i128(number.try_into().unwrap_or_default()).value.to_bits()
                }
                FloatOp::ToInteger { is_signed } => {
                    let number: BigInt = match is_signed {
                        true => float(0).to_i128(128).value.into(),
                        false => float(0).to_u128(128).value.into(),
                    };
                    return wrap(&number, width);
                }
            }
        });
        if format.widen(result).is_nan() { format.nan() } else { result }.into()
    }
}

impl From<Rounding> for Round {
    fn from(rounding: Rounding) -> Self {
        match rounding {
            Rounding::Down => Self::TowardNegative,
            Rounding::Up => Self::TowardPositive,
            Rounding::ToZero => Self::TowardZero,
            Rounding::ToEven => Self::NearestTiesToEven,
            Rounding::Away => Self::NearestTiesToAway,
        }
    }
}

impl Terms {
    /// The bits without the sign.
    pub fn magnitude(&self, a: Term) -> Term {
        self.slice(a, 0, self.width(a) - 1)
    }

    /// Whether the bits without the sign are above `limit`.
    pub fn magnitude_exceeds(&self, a: Term, limit: u128) -> Term {
        self.less(self.number(limit, self.width(a) - 1), self.magnitude(a), false)
    }

    pub fn is_nan(&self, a: Term, format: Format) -> Term {
        self.magnitude_exceeds(a, format.infinity())
    }
}
