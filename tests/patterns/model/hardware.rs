//! The nodes that the evaluator does not know: inexact functions, and those of the two targets.
//!
//! The hardware's approximations are as far off as its manuals allow: those of an `f32` give either
//! neighbour of the true value, and those of an `f64` have 23 good bits.

use std::f64::consts::TAU;

use isel_runtime::oracle::{Denormals, Lanes};
use isel_runtime::{Dag, Value, ValueType};

use super::numbers::{flush, from_f64, to_f64};

/// One run of the hardware.
#[derive(Clone, Copy)]
pub struct Hardware {
    pub denormals: Denormals,
    /// Decides which way each approximation errs.
    pub seed: u64,
}

const APPROXIMATIONS: [&str; 8] =
    ["rcp", "rcp_iflag", "reciprocal", "rsq", "llvm.r600.recipsqrt.ieee", "sqrt", "log", "exp2"];

impl Hardware {
    fn of_floats(
        self,
        name: &str,
        ty: ValueType,
        types: &[ValueType],
        bits: &[u128],
    ) -> Option<Vec<u128>> {
        let is_approximate = APPROXIMATIONS.contains(&name);
        let (always, never) = (
            is_approximate && ty == ValueType::F32,
            name == "saturate" && self.denormals.pass_extremes,
        );
        let read = |(&ty, &bits): (&ValueType, &u128)| {
            let is_flushed = always || !never && self.denormals.of(ty).operands;
            if ty.is_float() { to_f64(ty, flush(ty, bits, is_flushed)) } else { 0.0 }
        };
        let floats: Vec<_> = types.iter().zip(bits).map(read).collect();
        Some(match name {
            "div.scale" => vec![bits[usize::from(bits[2] == 0)], 0],
            "refine_quotient" => refine_quotient(std::array::from_fn(|at| floats[at] as f32)),
            "round_to_sint" => vec![floats[0].round_ties_even() as i32 as u128],
            "round_to_uint" => vec![floats[0].round_ties_even() as u32 as u128],
            "frexp.exp" => vec![exponent(floats[0]) as u128],
            "fpowi" if types[1].is_int() => {
                let (x, n) = (floats[0], types[1].sign_extend(bits[1] as u64));
                let magnitude = if n == 0 { 1.0 } else { x.abs().powf(n as f64) };
                vec![from_f64(ty, magnitude.copysign(if n % 2 == 0 { 1.0 } else { x }))]
            }
            _ => {
                let exact = float(name, ty, &floats)?;
                let result = if is_approximate { self.err(ty, exact) } else { from_f64(ty, exact) };
                let is_flushed = always || name != "saturate" && self.denormals.of(ty).results;
                vec![flush(ty, result, is_flushed)]
            }
        })
    }

    fn err(self, ty: ValueType, exact: f64) -> u128 {
        let upward = fastrand::Rng::with_seed(self.seed ^ exact.to_bits()).bool();
        let nearest = from_f64(ty, exact);
        let rounded = to_f64(ty, nearest).abs();
        match ty {
            ValueType::F32 if upward => nearest + u128::from(rounded < exact.abs()),
            ValueType::F32 => nearest - u128::from(rounded > exact.abs() && rounded.is_finite()),
            ValueType::F64 => from_f64(ty, exact * (1.0 + if upward { 1e-7 } else { -1e-7 })),
            _ => nearest,
        }
    }
}

fn refine_quotient([n, d, estimate]: [f32; 3]) -> Vec<u128> {
    let reciprocal = (-d).mul_add(estimate, 1.0).mul_add(estimate, estimate);
    let quotient = (-d).mul_add(n * reciprocal, n).mul_add(reciprocal, n * reciprocal);
    [(-d).mul_add(quotient, n), reciprocal, quotient].map(|x| x.to_bits().into()).into()
}

pub fn apply(
    hardware: Hardware,
    name: &str,
    dag: &Dag,
    node: Value,
    operands: &[Lanes],
) -> Option<Vec<Lanes>> {
    match (name, operands) {
        ("dynamic_extract", [whole, index]) => {
            return Some(vec![vec![index[0].and_then(|index| *whole.get(index as usize)?)]]);
        }
        ("dynamic_insert", [whole, new, index]) => {
            let lane = |(at, &old)| if index[0] == Some(at) { new[0] } else { old };
            return Some(vec![(0..).zip(whole).map(lane).collect()]);
        }
        _ => {}
    }
    let types: Vec<_> = dag.operands(node).iter().map(|&operand| dag.ty(operand)).collect();
    let bits: Vec<_> =
        operands.iter().map(|lanes| Some(lanes.first()?.unwrap_or(0))).collect::<Option<_>>()?;
    let (name, ty) = (name.trim_start_matches("llvm.amdgcn."), dag.ty(node));
    let results = if types.first()?.is_float() {
        hardware.of_floats(name, ty, &types, &bits)?
    } else {
        vec![integer(name, ty, &bits)?]
    };
    let is_poison = operands.iter().any(|lanes| lanes.contains(&None));
    Some(
        results
            .into_iter()
            .map(|bits| vec![(!is_poison).then_some(bits & u128::from(ty.mask()))])
            .collect(),
    )
}

/// The power of two that leaves a fraction from a half up to one.
fn exponent(x: f64) -> i32 {
    match (x.to_bits() >> 52 & 0x7ff) as i32 {
        _ if x == 0.0 || !x.is_finite() => 0,
        0 => exponent(x * 2f64.powi(64)) - 64,
        field => field - 1022,
    }
}

fn float(name: &str, ty: ValueType, operands: &[f64]) -> Option<f64> {
    Some(match (name, operands) {
        ("flog", &[x]) => x.ln(),
        ("flog2" | "log", &[x]) => x.log2(),
        ("flog10", &[x]) => x.log10(),
        ("fexp", &[x]) => x.exp(),
        ("fexp2" | "exp2", &[x]) => x.exp2(),
        ("fexp10", &[x]) => 10f64.powf(x),
        ("fpow", &[x, y]) => x.powf(y),
        ("fsin", &[x]) => x.sin(),
        ("fcos", &[x]) => x.cos(),
        ("sin" | "reduced_SIN", &[turns]) => (turns % 1.0 * TAU).sin(),
        ("cos" | "reduced_COS", &[turns]) => (turns % 1.0 * TAU).cos(),
        ("fract", &[x]) => x - x.floor(),
        ("fdiv.fast", &[n, d]) => n / d,
        ("rcp" | "rcp_iflag" | "reciprocal", &[x]) => 1.0 / x,
        ("rsq" | "llvm.r600.recipsqrt.ieee", &[x]) => 1.0 / x.sqrt(),
        ("fmul_legacy" | "fmul.legacy", &[a, b]) if a == 0.0 || b == 0.0 => 0.0,
        ("fmul_legacy" | "fmul.legacy", &[a, b]) => a * b,
        ("sqrt", &[x]) => x.sqrt(),
        ("saturate", &[x]) => {
            if x > 0.0 {
                x.min(1.0)
            } else {
                0.0
            }
        }
        ("frexp.mant", &[x]) => {
            x * 2f64.powi(-exponent(x) / 2) * 2f64.powi(exponent(x) / 2 - exponent(x))
        }
        ("div.fmas", &[a, b, c, _]) if ty == ValueType::F32 => {
            (a as f32).mul_add(b as f32, c as f32).into()
        }
        ("div.fmas", &[a, b, c, _]) => a.mul_add(b, c),
        // Scaling is not modelled, so this also stands in where it would be needed.
        ("div.fixup", &[quotient, d, n]) => {
            if [d, n].iter().all(|x| (1e-9..1e9).contains(&x.abs())) {
                quotient.copysign(n / d)
            } else {
                n / d
            }
        }
        ("fmin_legacy", &[a, b]) => {
            if a < b {
                a
            } else {
                b
            }
        }
        ("fmax_legacy", &[a, b]) => {
            if a >= b {
                a
            } else {
                b
            }
        }
        _ => return None,
    })
}

fn integer(name: &str, ty: ValueType, operands: &[u128]) -> Option<u128> {
    let signed = |x: u128, width: u32| (x as i128) << (128 - width) >> (128 - width);
    let position = |count: u32| if count == 32 { u128::MAX } else { count.into() };
    let low = |x: u128, width: u32| x & ((1 << width) - 1);
    Some(
        match (name, operands) {
            ("first_bit_high" | "first_high_bit", &[x]) => position((x as u32).leading_zeros()),
            ("first_bit_low" | "first_low_bit", &[x]) => position((x as u32).trailing_zeros()),
            ("sffbh", &[x]) => position((x as u32 ^ (x as i32 >> 31) as u32).leading_zeros()),
            ("scalar_mul", &[a, b]) => a * b,
            ("mad_u64_u32", &[a, b, c]) => a * b + c,
            ("mad_i64_i32", &[a, b, c]) => (signed(a, 32) * signed(b, 32) + c as i128) as u128,
            ("mul.u24" | "mul_u24", &[a, b]) => low(a, 24) * low(b, 24),
            ("mul.i24" | "mul_i24", &[a, b]) => (signed(a, 24) * signed(b, 24)) as u128,
            ("mulhi.u24", &[a, b]) => (low(a, 24) * low(b, 24)) >> 32,
            ("mulhi.i24", &[a, b]) => ((signed(a, 24) * signed(b, 24)) >> 32) as u128,
            ("unsigned_field", &[x, at, width]) => low(x >> (at & 31), width as u32 & 31),
            ("signed_field", &[_, _, width]) if width & 31 == 0 => 0,
            ("signed_field", &[x, at, width]) => {
                signed((signed(x, 32) >> (at & 31)) as u128, width as u32 & 31) as u128
            }
            ("blend", &[mask, a, b]) => mask & a | !mask & b,
            _ => return None,
        } & u128::from(ty.mask()),
    )
}
