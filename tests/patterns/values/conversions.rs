//! Conversions between floats and integers of any width.

use super::{case, low_bits, signed, ty};
use crate::model::numbers::{from_f64, to_f64};
use rustc_apfloat::Float;
use rustc_apfloat::ieee::{BFloat, Double, Half, Single};

const FLOATS: [&str; 4] = ["half", "bfloat", "float", "double"];

/// The float that is nearest to ±magnitude × 2^shift.
fn nearest(float: &str, is_negative: bool, magnitude: u128, shift: u128) -> u128 {
    fn of<F: Float>(is_negative: bool, magnitude: u128, shift: u128) -> u128 {
        let size = F::from_u128(magnitude).value.scalbn(shift as i32);
        if is_negative { -size } else { size }.to_bits()
    }
    match float {
        "half" => of::<Half>(is_negative, magnitude, shift),
        "bfloat" => of::<BFloat>(is_negative, magnitude, shift),
        "float" => of::<Single>(is_negative, magnitude, shift),
        _ => of::<Double>(is_negative, magnitude, shift),
    }
}

/// Ties of each format at many positions, with their neighbours and negations.
fn ties(width: u32) -> impl Iterator<Item = u128> {
    let at = move |precision: u32| {
        (0..width.saturating_sub(precision))
            .rev()
            .step_by(29)
            .map(move |shift| ((1 << precision) + 1) << shift)
    };
    let near =
        [8, 11, 24, 53].into_iter().flat_map(at).flat_map(|tie: u128| [tie - 1, tie, tie + 1]);
    near.flat_map(|x| [x, x.wrapping_neg()])
}

#[test]
fn integers_round_to_the_nearest_float() {
    for (float, width) in
        FLOATS.into_iter().flat_map(|float| [25, 48, 65, 96, 128].map(|x| (float, x)))
    {
        let int = &format!("i{width}");
        let convert = |name| {
            case([int], float, &format!("{name} {int} %a to {float}"))
                .random(20)
                .on(ties(width).map(|x| [x]))
        };
        convert("uitofp").check(|[a]| Some(nearest(float, false, a, 0)));
        convert("sitofp").check(|[a]| {
            let a = signed(a, width);
            Some(nearest(float, a < 0, a.unsigned_abs(), 0))
        });
    }
}

#[test]
fn the_lowest_bit_of_a_wide_integer_breaks_a_tie() {
    for float in FLOATS {
        let inputs =
            [1 << 100, (1 << 100) + (1 << 76), (1 << 100) + (1 << 47), (1 << 100) + (1 << 92)]
                .into_iter()
                .flat_map(|a| [0, 1, 27, 29, 60, 154].map(|shift| [a, shift]))
                .flat_map(|[a, shift]| [[a, shift, 0], [a, shift, 1]]);
        for (negate, convert) in
            [("add i256 0", "uitofp"), ("add i256 0", "sitofp"), ("sub i256 0", "sitofp")]
        {
            let code = format!(
                "%x = zext i128 %a to i256\n%n = zext i8 %b to i256\n%low = zext i8 %c to i256
                 %high = shl i256 %x, %n\n%sum = or i256 %high, %low\n%all = {negate}, %sum
                 %r = {convert} i256 %all to {float}"
            );
            let is_negative = negate.starts_with("sub");
            case(["i128", "i8", "i8"], float, &code)
                .on(inputs.clone())
                .check(|[a, shift, low]| Some(nearest(float, is_negative, a | low, shift)));
        }
    }
}

/// Numbers with every bit of their significand in use, of many sizes and both signs.
fn sizes(float: &str, most: i32) -> Vec<u128> {
    let exponents =
        (-2..most).step_by(7).chain([30, 31, 32, 62, 63, 64, 95, 96, most - 2, most - 1, most]);
    let numbers =
        exponents.flat_map(|n| [1.0, -1.0, 4.0 / 3.0, -5.0 / 3.0].map(|x| x * 2f64.powi(n)));
    numbers.map(|x| from_f64(ty(float), x)).collect()
}

#[test]
fn floats_truncate_to_wide_integers() {
    for float in FLOATS {
        for (convert, is_signed) in [("fptoui", false), ("fptosi", true)] {
            // The result is 128 bits of an `i256`, from the bit `%b` on.
            let code = format!(
                "%x = {convert} {float} %a to i256\n%n = zext i8 %b to i256\n%y = lshr i256 %x, %n
                 %r = trunc i256 %y to i128"
            );
            let inputs = sizes(float, 256).into_iter().flat_map(|a| [[a, 0], [a, 128]]);
            case([float, "i8"], "i128", &code).on(inputs).check(|[a, first]| {
                let whole = to_f64(ty(float), a).trunc();
                let range =
                    if is_signed { -2f64.powi(255)..2f64.powi(255) } else { 0.0..2f64.powi(256) };
                let unit = 2f64.powi(128);
                let (low, high) = ((whole.abs() % unit) as u128, (whole.abs() / unit) as u128);
                let negated = [low.wrapping_neg(), (!high).wrapping_add((low == 0).into())];
                range
                    .contains(&whole)
                    .then(|| if whole < 0.0 { negated } else { [low, high] }[first as usize / 128])
            });
        }
    }
}

#[test]
fn conversions_saturate_at_any_width() {
    for (float, width) in
        FLOATS.into_iter().flat_map(|float| [1, 7, 33, 65, 128].map(|x| (float, x)))
    {
        let int = &format!("i{width}");
        let convert = |name| {
            let code = format!("call {int} @llvm.{name}.sat({float} %a)");
            case([float], int, &code)
                .random(20)
                .on(sizes(float, width as i32).into_iter().map(|x| [x]))
        };
        let (number, most) = (|a| to_f64(ty(float), a), low_bits(u128::MAX, width));
        convert("fptoui").check(|[a]| Some((number(a) as u128).min(most)));
        let most = (most / 2) as i128;
        convert("fptosi").check(|[a]| Some((number(a) as i128).clamp(!most, most) as u128));
    }
}
