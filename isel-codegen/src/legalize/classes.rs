//! Turns the classes of `is_fpclass` into ranges of a float's top 32 bits.

const SIGN: u32 = 1 << 31;

/// The bits of the mask for each sign, by growing magnitude: zero, denormal, normal, infinite,
/// signalling NaN and quiet NaN.
const POSITIVE: [u32; 6] = [6, 7, 8, 9, 0, 1];
const NEGATIVE: [u32; 6] = [5, 4, 3, 2, 0, 1];

/// Some classes that lie side by side.
pub(crate) struct ClassRange {
    /// The bits that count.
    pub tested: u32,
    pub start: u32,
    pub length: u32,
    /// The mask without these classes.
    pub others: i64,
}

impl ClassRange {
    /// For a mask that has some class, and a format whose exponent has this many bits.
    pub fn first(classes: i64, exponent: u32) -> Self {
        let least_normal = SIGN >> exponent;
        let infinity = SIGN - least_normal;
        let starts =
            [0, 1, least_normal, infinity, infinity + 1, infinity + least_normal / 2, SIGN];
        let [positive, negative] = [POSITIVE, NEGATIVE]
            .map(|order| (0..6).fold(0, |set, rank| set | (classes >> order[rank] & 1) << rank));
        let (ranks, tested, sign, orders): (i64, _, _, &[_]) = match positive & negative {
            0 if positive != 0 => (positive, u32::MAX, 0, &[POSITIVE]),
            0 => (negative, u32::MAX, SIGN, &[NEGATIVE]),
            both => (both, !SIGN, 0, &[POSITIVE, NEGATIVE]),
        };
        let first = ranks.trailing_zeros().min(5) as usize;
        let end = first + (ranks >> first).trailing_ones() as usize;
        let taken = orders.iter().flat_map(|order| &order[first..end]);
        let others = taken.fold(classes, |mask, bit| mask & !(1 << bit));
        Self { tested, start: sign + starts[first], length: starts[end] - starts[first], others }
    }
}
