//! Quotients and remainders of short integers, and of wide ones by a power of two.

use super::{case, signed};

/// The result of one of the four instructions, unless it is undefined.
fn divide(name: &str, a: u128, b: u128, width: u32) -> Option<u128> {
    let (x, y) = (signed(a, width), signed(b, width));
    let fits = x.checked_div(y).is_some_and(|quotient| signed(quotient as u128, width) == quotient);
    match name {
        "udiv" => a.checked_div(b),
        "urem" => a.checked_rem(b),
        "sdiv" => fits.then(|| (x / y) as u128),
        _ => fits.then(|| (x % y) as u128),
    }
}

const NAMES: [&str; 4] = ["udiv", "urem", "sdiv", "srem"];

#[test]
fn extended_operands_divide_exactly() {
    for (narrow, wide) in
        [(8, 32), (16, 32), (20, 32), (21, 32), (24, 32), (25, 32), (16, 64), (32, 64)]
    {
        let most = (1u128 << narrow) - 1;
        // The greatest multiples of a divisor, and what comes just before them.
        let hard = [1, 3, 7, 41, most / 3, most / 2, most].into_iter().flat_map(|d| {
            [most / d * d, most / d * d - 1, most / 2 / d * d, most / 2 + 1].map(|n| [n, d])
        });
        for (name, extend) in NAMES.into_iter().flat_map(|name| [(name, "zext"), (name, "sext")]) {
            let (from, to) = (&format!("i{narrow}"), &format!("i{wide}"));
            let code = format!(
                "%x = {extend} {from} %a to {to}\n%y = {extend} {from} %b to {to}\n%r = {name} {to} %x, %y"
            );
            let extended = |x| match extend {
                "sext" => super::low_bits(signed(x, narrow) as u128, wide),
                _ => x,
            };
            case([from, from], to, &code)
                .random(12)
                .on(hard.clone())
                .check(|[a, b]| divide(name, extended(a), extended(b), wide));
        }
    }
}

#[test]
fn a_short_dividend_takes_any_divisor() {
    for name in NAMES {
        let code = format!("%x = zext i16 %a to i32\n%r = {name} i32 %x, %b");
        case(["i16", "i32"], "i32", &code).random(100).check(|[a, b]| divide(name, a, b, 32));
    }
}

/// The floats on both sides of a divisor's reciprocal, of which the hardware gives either.
fn reciprocals(divisor: u32) -> [f32; 2] {
    let nearest = 1.0 / divisor as f32;
    let product = f64::from(nearest) * f64::from(divisor);
    [
        if product > 1.0 { nearest.next_down() } else { nearest },
        if product < 1.0 { nearest.next_up() } else { nearest },
    ]
}

/// Computes as `divide.td` does. The estimate never falls as the dividend grows, so the multiples
/// of a divisor and the numbers before them stand for all.
#[test]
fn every_quotient_of_twenty_bits_is_right() {
    const MOST: u32 = 1 << 20;
    for divisor in 1..=MOST + 1 {
        let [low, high] = reciprocals(divisor).map(|x| x * f32::from_bits(0x3f80_0004));
        let mut quotient = 0;
        while quotient * divisor <= MOST {
            let (first, next) = (quotient * divisor, (quotient + 1) * divisor);
            let last = if next > MOST { MOST } else { next - 1 };
            assert!((first as f32 * low) as u32 == quotient, "{first} / {divisor}");
            assert!((last as f32 * high) as u32 == quotient, "{last} / {divisor}");
            quotient += 1;
        }
    }
}

/// The estimate's relative error is below 3 / 2^24, so it is off by less than 1 for a divisor of
/// at least 3. That leaves the powers of two below it, and tries the tightest of the rest.
#[test]
fn every_estimate_of_twenty_four_bits_is_off_by_one_at_most() {
    for divisor in 1..=3 {
        let [low, high] = reciprocals(divisor);
        for dividend in 0..1 << 24 {
            let quotient = dividend / divisor;
            let (least, most) = ((dividend as f32 * low) as u32, (dividend as f32 * high) as u32);
            assert!(least + 1 >= quotient && most <= quotient + 1, "{dividend} / {divisor}");
        }
    }
}

#[test]
fn wide_integers_divide_by_powers_of_two() {
    for width in [65, 96, 128] {
        let int = &format!("i{width}");
        for exponent in [0, 1, 33, 64, width - 1] {
            for (name, sign) in
                NAMES.map(|x| (x, 1)).into_iter().chain([("sdiv", -1), ("srem", -1)])
            {
                let divisor =
                    super::low_bits((1i128 << exponent).wrapping_mul(sign) as u128, width);
                case([int], int, &format!("{name} {int} %a, {}", signed(divisor, width)))
                    .random(12)
                    .on([[1 << (width - 1)], [u128::MAX]])
                    .check(|[a]| divide(name, a, divisor, width));
            }
        }
    }
}
