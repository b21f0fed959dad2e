//! Raises a float to an integer power, by repeated squaring.

use super::Legalizer;
use super::float::power_of_two;

use crate::{Build, sign_bits};
use isel_runtime::{CondCode, Opcode, Value};

impl Legalizer<'_> {
    /// The exponent has at most 64 bits.
    pub(super) fn power(&mut self, base: Value, exponent: Value) -> Option<Value> {
        let dag = &mut *self.dag;
        let (ty, float) = (dag.ty(exponent), dag.ty(base));
        let one = dag.constant(float, power_of_two(float, 0)?);
        let (known, magnitude) = (dag.as_signed(exponent), dag.node(Opcode::ABS, ty, &[exponent]));
        let (mut square, mut product) = (base, None);
        for bit in 0..=ty.bits() - sign_bits(dag, exponent) {
            let factor = match known {
                Some(known) => (known.unsigned_abs() >> bit & 1 == 1).then_some(square),
                None => {
                    let unit = self.actions.word();
                    let word = self.slice(magnitude, bit - bit % unit.bits(), unit);
                    let masked = self.dag.binary_with(Opcode::AND, word, 1 << (bit % unit.bits()));
                    let zero = self.dag.constant(unit, 0);
                    let is_set = self.dag.compare(masked, zero, CondCode::NE);
                    Some(self.dag.select(is_set, square, one))
                }
            };
            product = match (product, factor) {
                (Some(product), Some(factor)) => {
                    Some(self.dag.binary(Opcode::FMUL, product, factor))
                }
                _ => product.or(factor),
            };
            square = self.dag.binary(Opcode::FMUL, square, square);
        }
        let (dag, product) = (&mut *self.dag, product.unwrap_or(one));
        if known.is_some_and(|known| known >= 0) {
            return Some(product);
        }
        let (inverse, zero) = (dag.binary(Opcode::FDIV, one, product), dag.constant(ty, 0));
        let is_negative = dag.compare(exponent, zero, CondCode::LT);
        Some(dag.select(is_negative, inverse, product))
    }
}
