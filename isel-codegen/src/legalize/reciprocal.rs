//! The constants that turn a division into a multiplication, after Granlund and Montgomery.

use isel_runtime::{Dag, Value};

/// A divisor's reciprocal: the quotient is the high half of a product with `factor`, shifted right.
pub(crate) struct Reciprocal {
    pub factor: u64,
    pub shift: u32,
    /// The factor needs one more bit than the type has, which `factor` leaves out.
    pub overflows: bool,
}

impl Reciprocal {
    /// For a constant above 2 that is no power of two.
    pub fn unsigned(dag: &Dag, divisor: Value) -> Self {
        Self::new(dag.payload(divisor), dag.ty(divisor).bits(), false)
    }

    /// The same, for a signed division by a positive constant.
    pub fn signed(dag: &Dag, divisor: Value) -> Self {
        Self::new(dag.payload(divisor), dag.ty(divisor).bits(), true)
    }

    fn new(divisor: u64, width: u32, signed: bool) -> Self {
        let (log2, divisor) = (divisor.ilog2(), u128::from(divisor));
        // A dividend's magnitude has one bit less if it is signed, and so has the factor.
        let shift = log2 - u32::from(signed);
        let scale = 1 << (width + shift);
        let (quotient, remainder) = (scale / divisor, scale % divisor);
        // Rounding up is harmless while the error, times any dividend, stays below the scale.
        if divisor - remainder <= 1 << log2 {
            return Self { factor: (quotient + 1) as u64, shift, overflows: false };
        }
        let doubled = 2 * quotient + 2 * remainder / divisor + 1;
        Self { factor: (doubled % (1 << width)) as u64, shift: log2, overflows: true }
    }
}

#[cfg(test)]
mod tests {
    use super::Reciprocal;

    /// Divides as `divide.td` does, at a width where every case can be tried.
    #[test]
    fn every_quotient_of_ten_bits_is_right() {
        const WIDTH: u32 = 10;
        for divisor in (3..1 << WIDTH).filter(|divisor: &u64| !divisor.is_power_of_two()) {
            let Reciprocal { factor, shift, overflows } = Reciprocal::new(divisor, WIDTH, false);
            for n in 0..1 << WIDTH {
                let high = (n * factor) >> WIDTH;
                let sum = if overflows { (n - high) / 2 + high } else { high };
                assert_eq!(sum >> shift, n / divisor, "{n} / {divisor}");
            }
            let half = 1 << (WIDTH - 1);
            if divisor as i64 >= half {
                continue;
            }
            let Reciprocal { factor, shift, overflows } = Reciprocal::new(divisor, WIDTH, true);
            let factor = (factor as i64 + half) % (2 * half) - half;
            for n in -half..half {
                let sum = ((n * factor) >> WIDTH) + if overflows { n } else { 0 };
                assert_eq!(
                    (sum >> shift) + i64::from(n < 0),
                    n / divisor as i64,
                    "{n} / {divisor}"
                );
            }
        }
    }
}
