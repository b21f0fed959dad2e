//! Operations on floats, in each mode.

use super::{case, signed, ty};
use crate::model::modes::Mode;
use crate::model::numbers::{flush, from_f64, magnitude, normal_range, to_f64};
use fastrand::Rng;
use isel_runtime::ValueType;
use rustc_apfloat::Float;
use rustc_apfloat::ieee::{BFloat, Half};

const IEEE: [&str; 3] = ["half", "float", "double"];

/// Bits with no bias towards any size.
fn even_bits<const N: usize>(count: usize) -> Vec<[u128; N]> {
    let rng = &mut Rng::with_seed(2);
    (0..count).map(|_| std::array::from_fn(|_| rng.u128(..))).collect()
}

#[test]
fn roots_are_correctly_rounded_and_a_flushed_denormal_has_the_root_zero() {
    for (float, flushes) in IEEE.into_iter().flat_map(|float| [(float, false), (float, true)]) {
        let (ty, mode) = (ty(float), if flushes { Mode::FLUSHING } else { Mode::DEFAULT });
        case([float], float, &format!("call {float} @llvm.sqrt({float} %a)"))
            .in_mode(mode)
            .random(60)
            .on(even_bits(100))
            .on([[1], [normal_range(ty).start - 1]])
            .check(|[a]| Some(from_f64(ty, to_f64(ty, flush(ty, a, flushes)).sqrt())));
    }
}

#[test]
fn the_reciprocal_of_an_exact_root_keeps_denormals() {
    let code =
        "%x = call contract float @llvm.sqrt(float %a)\n%r = fdiv contract afn float 1.0, %x";
    case(["float"], "float", code)
        .within(2)
        .on([[1], [1e-40f32.to_bits().into()]])
        .check(|[a]| Some(f32::from_bits(a as u32).sqrt().recip().to_bits().into()));
}

#[test]
fn a_clamped_denormal_is_flushed_by_canonicalize() {
    for float in IEEE {
        let code = format!(
            "%x = call {float} @llvm.maxnum({float} %a, {float} 0.0)
             %y = call {float} @llvm.minnum({float} %x, {float} 1.0)
             %r = call {float} @llvm.canonicalize({float} %y)"
        );
        case([float], float, &code).in_mode(Mode::FLUSHING).on([[1], [0x3ff]]).check(|_| Some(0));
    }
}

#[test]
fn a_difference_from_minus_zero_flushes() {
    for float in IEEE {
        case([float], float, &format!("fsub {float} -0.0, %a"))
            .in_mode(Mode::FLUSHING)
            .on([[1]])
            .check(|_| Some(from_f64(ty(float), -0.0)));
    }
}

#[test]
fn canonicalize_quiets_a_nan_that_was_only_moved() {
    let quiet_bit = |code: &str, float, bit: u32| {
        let int = format!("i{}", ty(float).bits());
        let code = format!(
            "{code}\n%y = call {float} @llvm.canonicalize({float} %x)\n%z = bitcast {float} %y to {int}
             %r = and {int} %z, {}",
            1u64 << bit
        );
        case([float], &int, &code)
            .on([[normal_range(ty(float)).end + 1]])
            .check(|_| Some(1 << bit));
    };
    quiet_bit("%x = call double @llvm.trunc(double %a)", "double", 51);
    quiet_bit("%x = fsub <2 x half> <half -0.0, half -0.0>, %a", "<2 x half>", 9);
}

#[test]
fn quotients_of_halves_are_correctly_rounded() {
    // Each is a tie between two denormals, or lies within 2^-21 of a tie.
    let near_ties = (0x3c01..0x4000).step_by(6).flat_map(|d: u128| {
        let is_near = move |n: &u128| matches!(((n - 0x3800) << 12) % (2 * (d - 0x3800)), rest if rest.abs_diff(d - 0x3800) <= 1);
        (0x3c00..0x4000).filter(is_near).map(move |n| [n, d])
    });
    let ties = (1..40).map(|n| [7 * n, 0x4b00]);
    case(["half"; 2], "half", "fdiv half %a, %b")
        .random(40)
        .on(near_ties.chain(ties))
        .check(|[n, d]| Some((Half::from_bits(n) / Half::from_bits(d)).value.to_bits()));
}

#[test]
fn narrow_products_and_sums_round_once() {
    fn fused<F: Float>(operands: [u128; 3]) -> Option<u128> {
        let [a, b, c] = operands.map(F::from_bits);
        Some(a.mul_add(b, c).value.to_bits())
    }
    for (float, tie) in [("half", [3.0, 683.0]), ("bfloat", [7.0, 37.0])] {
        let ty = ty(float);
        // The product is a tie, and the addend far too small for an `f32` to notice.
        let [a, b] = tie.map(|x| from_f64(ty, x));
        let code = format!("call {float} @llvm.fma({float} %a, {float} %b, {float} %c)");
        case([float; 3], float, &code)
            .random(100)
            .on(even_bits(100))
            .on([1, 0x8001, 0].into_iter().flat_map(|c| [[a, b, c], [a | 0x8000, b, c]]))
            .check(if ty == ValueType::F16 { fused::<Half> } else { fused::<BFloat> });
    }
}

#[test]
fn remainders_are_exact() {
    for float in ["half", "bfloat", "float", "double"] {
        let (ty, most) = (ty(float), normal_range(ty(float)).end - 1);
        let full = from_f64(ty, 2.0) - 1;
        case([float; 2], float, &format!("frem {float} %a, %b"))
            .random(100)
            .on(even_bits(200))
            .on([1, 3, full, full - 2, most].map(|d| [most, d]))
            .check(|[n, d]| Some(from_f64(ty, to_f64(ty, n) % to_f64(ty, d))));
    }
}

#[test]
fn powers_of_negative_numbers_have_their_sign() {
    let numbers = [-2.0, -1.0, -0.5, -0.0, 0.0, 0.5, 1.0, 2.0, 3.0, -3.0, 16_777_216.0];
    let numbers = numbers.into_iter().chain([f64::INFINITY, f64::NEG_INFINITY, f64::NAN]);
    for float in ["half", "float"] {
        let bits: Vec<_> = numbers.clone().map(|x| from_f64(ty(float), x)).collect();
        let power = |x, y: f64| Some(from_f64(ty(float), to_f64(ty(float), x).powf(y)));
        let code = |y: &str| format!("call {float} @llvm.pow({float} %a, {float} {y})");
        case([float; 2], float, &code("%b"))
            .within(80)
            .on(bits.iter().flat_map(|&x| bits.iter().map(move |&y| [x, y])))
            .check(|[x, y]| power(x, to_f64(ty(float), y)));
        for y in [3.0, -2.0, 0.0, 0.5] {
            let constant = case([float], float, &code(&format!("{y:.1}"))).within(8);
            constant.on(bits.iter().map(|&x| [x])).check(|[x]| power(x, y));
        }
    }
}

const WIDTHS: [u32; 6] = [1, 8, 16, 32, 64, 128];

#[test]
fn an_exponent_has_any_type() {
    for (float, width) in IEEE.into_iter().flat_map(|float| WIDTHS.map(|width| (float, width))) {
        let (ty, int) = (ty(float), &format!("i{width}"));
        let scale = |x: f64, n: i128| {
            (0..4).fold(x, |x, part| {
                x * 2f64.powi(((n.clamp(-4000, 4000) + part).div_euclid(4)) as i32)
            })
        };
        case([float, int], float, &format!("call {float} @llvm.ldexp({float} %a, {int} %b)"))
            .random(30)
            .on([1 << 32, (1 << 64) + 1, u128::MAX << 32].map(|n| [from_f64(ty, 1.5), n]))
            .check(|[a, n]| Some(from_f64(ty, scale(to_f64(ty, a), signed(n, width)))));

        let exponents = [0, 1, 2, 5, -1, -6, 1 << 31, (1 << 32) + 1, 3 - (1 << 40), (1 << 100) + 1];
        let bases = [-2.0, -1.0, 0.5, -0.0].map(|x| from_f64(ty, x));
        case([float, int], float, &format!("call {float} @llvm.powi({float} %a, {int} %b)"))
            .on(exponents.into_iter().flat_map(|n: i128| bases.map(|a| [a, n as u128])))
            .check(|[a, n]| {
                let (x, n) = (to_f64(ty, a), signed(n, width));
                Some(from_f64(
                    ty,
                    x.abs().powf(n as f64).copysign(if n % 2 == 0 { 1.0 } else { x }),
                ))
            });

        let code = format!(
            "%x = call {{{float}, {int}}} @llvm.frexp({float} %a)\n%r = extractvalue {{{float}, {int}}} %x, 1"
        );
        case([float], int, &code)
            .on([0.75, 0.125, -1000.0].map(|x| [from_f64(ty, x)]))
            .check(|[a]| Some((to_f64(ty, a).abs().log2().floor() as i128 + 1) as u128));
    }
}

#[test]
fn a_double_has_every_integer_power() {
    case(["double", "i32"], "double", "call double @llvm.powi(double %a, i32 %b)")
        .within(2000)
        .on([0, 1, 13, 1000, -777i32 as u128].map(|n| [(-1.01f64).to_bits().into(), n]))
        .check(|[a, n]| Some(f64::from_bits(a as u64).powf(f64::from(n as i32)).to_bits().into()));
}

#[test]
fn a_quad_is_chosen_negated_and_classified_by_its_bits() {
    const SIGN: u128 = 1 << 127;
    let of_two = |code| case(["fp128"; 2], "fp128", code).random(12);
    of_two("fneg fp128 %a").check(|[a, _]| Some(a ^ SIGN));
    of_two("call fp128 @llvm.fabs(fp128 %a)").check(|[a, _]| Some(a & !SIGN));
    of_two("call fp128 @llvm.copysign(fp128 %a, fp128 %b)")
        .check(|[a, b]| Some(a & !SIGN | b & SIGN));
    of_two("freeze fp128 0xL00000000000000013FFF000000000000").check(|_| Some(0x3fff << 112 | 1));
    case(["fp128", "fp128", "i1"], "fp128", "select i1 %c, fp128 %a, fp128 %b")
        .random(8)
        .check(|[a, b, c]| Some(if c == 1 { a } else { b }));

    let (normal, infinity) = (1u128 << 112, 0x7fffu128 << 112);
    let starts = [0, 1, normal, infinity, infinity + 1, infinity + normal / 2];
    let edges =
        starts.into_iter().flat_map(|x| [x, x.wrapping_sub(1), x | SIGN, x.wrapping_sub(1) ^ SIGN]);
    for classes in (0..10).map(|bit| 1 << bit).chain([0, 3, 0x1f8, 0x260, 0x155, 0x3ff]) {
        case(["fp128"], "i1", &format!("call i1 @llvm.is.fpclass(fp128 %a, i32 {classes})"))
            .on(edges.clone().map(|x| [x]))
            .check(|[a]| {
                let class = match starts.iter().rposition(|&start| start <= a & !SIGN)? {
                    nan @ 4.. => nan - 4,
                    rank if a & SIGN == 0 => 6 + rank,
                    rank => 5 - rank,
                };
                Some(classes >> class & 1)
            });
    }
}

#[test]
fn constrained_operations_give_their_values() {
    let call = |result: &str, name: &str, arguments: &str| {
        format!(
            "call {result} @llvm.experimental.constrained.{name}({arguments}, metadata !\"fpexcept.strict\")"
        )
    };
    for float in IEEE {
        let (ty, dynamic) = (ty(float), "metadata !\"round.dynamic\"");
        let number = |bits| to_f64(ty, bits);
        for name in ["fcmp", "fcmps"] {
            let code = call("i1", name, &format!("{float} %a, {float} %b, metadata !\"ult\""));
            case([float; 2], "i1", &code).random(30).check(|[a, b]| {
                Some(number(a).partial_cmp(&number(b)).is_none_or(|order| order.is_lt()).into())
            });
        }
        let halves = [0.5, 1.5, -2.5, -0.5].map(|x| [from_f64(ty, x)]);
        for (name, setting) in [("rint", format!(", {dynamic}")), ("roundeven", String::new())] {
            case([float], float, &call(float, name, &format!("{float} %a{setting}")))
                .random(30)
                .on(halves)
                .check(|[a]| Some(from_f64(ty, number(a).round_ties_even())));
        }
        let code = format!(
            "%x = call {float} @llvm.fabs({float} %a)\n%y = fneg {float} %x\n%r = {}",
            call(float, "fsub", &format!("{float} %y, {float} 1.0, {dynamic}"))
        );
        case([float], float, &code)
            .random(12)
            .check(|[a]| Some(from_f64(ty, -number(magnitude(ty, a)) - 1.0)));
    }
}

#[test]
fn a_constant_exponent_is_multiplied_out() {
    for exponent in [0, 1, 2, 7, 10, -1, -6, i32::MIN] {
        let code = format!("call double @llvm.powi(double %a, i32 {exponent})");
        case(["double"], "double", &code)
            .on([-2.0f64, 0.5, 1.0, -0.0].map(|x| [x.to_bits().into()]))
            .check(|[a]| Some(f64::from_bits(a as u64).powf(exponent.into()).to_bits().into()));
    }
}
