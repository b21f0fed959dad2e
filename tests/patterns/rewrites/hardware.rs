//! The nodes that the evaluator does not know: inexact functions, and those of the two targets.
//!
//! An approximation of the hardware is taken to be correctly rounded.

use isel_codegen::{Options, Target};
use isel_runtime::oracle::Lanes;
use isel_runtime::{Dag, NodeFlags, Opcode, Tables, Value, ValueType};

use super::numbers::{from_f64, to_f64};

/// How far an expansion may be from the correctly rounded result. These are OpenCL's bounds.
pub fn allowed_ulps(dag: &Dag, node: Value) -> u128 {
    match dag.opcode(node) {
        Opcode::FLOG
        | Opcode::FLOG2
        | Opcode::FLOG10
        | Opcode::FEXP
        | Opcode::FEXP2
        | Opcode::FEXP10 => 3,
        _ => 0,
    }
}

/// What is still promised where another rounding is licensed: a close result, for numbers of
/// ordinary size. R600 has no exact quotient or root.
pub fn is_near_enough(
    tables: &Tables<'_>,
    dag: &Dag,
    node: Value,
    inputs: &[Lanes],
    before: &Lanes,
    after: &Lanes,
) -> bool {
    let licence = NodeFlags::APPROXIMATE | NodeFlags::CONTRACT | NodeFlags::RECIPROCAL;
    let is_r600 = std::ptr::addr_eq(tables, r600_tables());
    let is_licensed = dag.flags(node).intersects(licence)
        || is_r600 && matches!(dag.opcode(node), Opcode::FDIV | Opcode::FSQRT | Opcode::FREM);
    let ty = dag.ty(node);
    let number = |lane: &Option<u128>| lane.map_or(f64::NAN, |bits| to_f64(ty, bits));
    let is_ordinary = |lane| (0.01..1000.0).contains(&number(lane).abs());
    // A remainder magnifies the error of its quotient.
    let is_hard = dag.opcode(node) == Opcode::FREM
        && !inputs.iter().flatten().all(|lane| (0.25..8.0).contains(&number(lane).abs()));
    let is_near =
        |(a, b)| !is_ordinary(a) || (number(a) - number(b)).abs() <= number(a).abs() / 16.0;
    is_licensed && ty.is_float() && (is_hard || before.iter().zip(after).all(is_near))
}

fn r600_tables() -> &'static Tables<'static> {
    amdgpu_target::r600_target(&Options::new("cypress")).unwrap().tables()
}

pub fn apply(name: &str, dag: &Dag, node: Value, operands: &[Lanes]) -> Option<Vec<Lanes>> {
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
        let floats: Vec<_> = types.iter().zip(&bits).map(|(&ty, &bits)| to_f64(ty, bits)).collect();
        match name {
            "div.scale" => vec![bits[usize::from(bits[2] == 0)], 0],
            "round_to_sint" => vec![floats[0].round_ties_even() as i32 as u128],
            "round_to_uint" => vec![floats[0].round_ties_even() as u32 as u128],
            "frexp.exp" => vec![exponent(floats[0]) as u128],
            _ => vec![from_f64(ty, float(name, ty, &floats)?)],
        }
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
    let flushed = |x: f64| {
        if ty == ValueType::F32 && (x as f32).is_subnormal() { 0.0f64.copysign(x) } else { x }
    };
    Some(match (name, operands) {
        ("flog", &[x]) => x.ln(),
        ("flog2", &[x]) => x.log2(),
        ("flog10", &[x]) => x.log10(),
        ("fexp", &[x]) => x.exp(),
        ("fexp2", &[x]) => x.exp2(),
        ("fexp10", &[x]) => 10f64.powf(x),
        ("log", &[x]) => flushed(x).log2(),
        ("exp2", &[x]) => flushed(x.exp2()),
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
            if [d, n].iter().all(|x| (1e-9..1e9).contains(&x.abs())) { quotient } else { n / d }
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
