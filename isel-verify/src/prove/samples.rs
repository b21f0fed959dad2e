//! Values to try before z3 is asked.

use fastrand::Rng;
use num_bigint::{BigInt, BigUint};

use crate::term::wrap;

/// Mostly small, or near a power of two or its negation, where arithmetic goes wrong.
pub fn sample(rng: &mut Rng, width: u32) -> BigUint {
    let near_power: BigInt = (BigInt::from(1) << rng.u32(..width)) + [0, 0, -1, 1][rng.usize(..4)];
    let number = match rng.u32(..10) {
        _ if width == 1 => rng.bool().into(),
        0 => rng.i32(-2..3).into(),
        1 | 2 => rng.i32(0..66).into(),
        3 | 4 => near_power,
        5 => -near_power,
        6 => (BigInt::from(1) << (width - 1)) - rng.i32(-1..3),
        7 if width >= 16 => {
            let half = width / 2;
            (sample(rng, width - half) << half | sample(rng, half)).into()
        }
        _ => BigUint::new((0..width.div_ceil(32)).map(|_| rng.u32(..)).collect()).into(),
    };
    wrap(&number, width)
}
