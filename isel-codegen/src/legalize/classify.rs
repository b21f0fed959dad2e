//! Tells the class of a float from its bits.

use super::Legalizer;
use super::float::Format;
use crate::Build;

use isel_runtime::{CondCode, Opcode, Value, ValueType};

/// It holds the sign, the exponent and the quiet bit of any float.
const TOP: ValueType = ValueType::I32;
const SIGN: u64 = 1 << 31;

/// The bits of `is_fpclass`'s mask for each sign, by growing magnitude: zero, denormal, normal,
/// infinite, signalling NaN and quiet NaN.
const POSITIVE: [u32; 6] = [6, 7, 8, 9, 0, 1];
const NEGATIVE: [u32; 6] = [5, 4, 3, 2, 0, 1];

impl Legalizer<'_> {
    /// Whether a float is in one of the classes. Each class is a range of its top word.
    pub(super) fn classify(&mut self, float: Value, classes: u64) -> Option<Value> {
        let least_normal = SIGN >> Format::of(self.dag.ty(float))?.exponent;
        let infinity = SIGN - least_normal;
        let starts =
            [0, 1, least_normal, infinity, infinity + 1, infinity + least_normal / 2, SIGN];
        let [positive, negative] = [POSITIVE, NEGATIVE]
            .map(|order| (0..6).fold(0, |set, rank| set | (classes >> order[rank] & 1) << rank));

        let word = self.top_word(float);
        let dag = &mut *self.dag;
        let magnitude = dag.binary_with(Opcode::AND, word, SIGN - 1);
        let mut answer = None;
        for (mut ranks, tested, sign) in [
            (positive & negative, magnitude, 0),
            (positive & !negative, word, 0),
            (negative & !positive, word, SIGN),
        ] {
            while ranks != 0 {
                let first = ranks.trailing_zeros() as usize;
                let end = first + (ranks >> first).trailing_ones() as usize;
                let distance = dag.binary_with(Opcode::SUB, tested, sign + starts[first]);
                let length = dag.constant(TOP, starts[end] - starts[first]);
                let test = dag.compare(distance, length, CondCode::ULT);
                answer = Some(answer.map_or(test, |other| dag.binary(Opcode::OR, other, test)));
                ranks &= u64::MAX << end;
            }
        }
        Some(answer.unwrap_or_else(|| dag.constant(ValueType::I1, 0)))
    }

    /// A word that starts with the float's sign. Its last bit stands for all that it has no room for.
    fn top_word(&mut self, float: Value) -> Value {
        let bits = self.dag.ty(float).bits();
        let Some(top) = bits.checked_sub(TOP.bits()) else {
            let low = self.slice(float, 0, TOP);
            return self.dag.shift(Opcode::SHL, low, TOP.bits() - bits);
        };
        let (word, mut rest) = (self.slice(float, top, TOP), self.dag.word(0));
        if top == 0 {
            return word;
        }
        for offset in (0..top).step_by(TOP.bits() as usize) {
            let lower = self.slice(float, offset, TOP);
            rest = self.dag.binary(Opcode::OR, lower, rest);
        }
        let sticky = self.dag.binary_with(Opcode::UMIN, rest, 1);
        self.dag.binary(Opcode::OR, word, sticky)
    }
}
