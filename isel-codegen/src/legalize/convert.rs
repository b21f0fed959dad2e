//! Converts between floats and integers of any width, through a target's conversions of 64 bits.

use super::Legalizer;
use super::float::{Format, power_of_two};
use crate::Build;
use crate::nodes::{Values, WORD, limits};
use isel_runtime::{CondCode, Dag, Opcode, Value, ValueType};

const PAIR: ValueType = ValueType::I64;

fn is_nonzero(dag: &mut Dag, word: Value) -> Value {
    let zero = dag.word(0);
    dag.compare(word, zero, CondCode::NE)
}

fn high_word(dag: &mut Dag, pair: Value) -> Value {
    let high = dag.shift(Opcode::SRL, pair, WORD.bits());
    dag.node(Opcode::TRUNCATE, WORD, &[high])
}

/// An integer cut to its top 23 significant bits, whose last stands for all below it. An `f32` holds
/// that, and it rounds to a shorter float as the whole integer does.
fn shortened(dag: &mut Dag, integer: Value, signed: bool) -> Value {
    let ty = dag.ty(integer);
    let mut size = integer;
    if signed {
        let sign = dag.shift(Opcode::SRA, integer, ty.bits() - 1);
        size = dag.binary(Opcode::XOR, integer, sign);
    }
    let size = dag.binary_with(Opcode::OR, size, 1);
    let spare = dag.node(Opcode::CTLZ_ZERO_UNDEF, ty, &[size]);
    let (spare, most) =
        (dag.resize(Opcode::ZERO_EXTEND, spare, WORD), dag.constant(ty, ty.mask() >> 23));
    let dropped = dag.binary(Opcode::SRL, most, spare);
    let rest = dag.binary(Opcode::AND, integer, dropped);
    let carried = dag.binary(Opcode::ADD, rest, dropped);
    let (odd, kept) =
        (dag.binary(Opcode::OR, integer, carried), dag.binary_with(Opcode::XOR, dropped, u64::MAX));
    dag.binary(Opcode::AND, odd, kept)
}

impl Legalizer<'_> {
    /// Converts the top 64 significant bits, whose last stands for all below it, and scales the
    /// result. Only that conversion rounds, so the result is right in every rounding mode.
    pub(super) fn wide_to_float(&mut self, node: Value) -> Option<Value> {
        let (ty, source) = (self.dag.ty(node), self.dag.operand(node, 0));
        let signed = self.dag.opcode(node) == Opcode::SINT_TO_FP;
        let bits = self.dag.ty(source).bits();
        let whole = ValueType::int(bits.next_multiple_of(WORD.bits()));
        let extend = if signed { Opcode::SIGN_EXTEND } else { Opcode::ZERO_EXTEND };
        let extended = self.dag.resize(extend, source, whole);
        if bits <= PAIR.bits() && extended == source && ty == ValueType::BF16 {
            let short = shortened(self.dag, source, signed);
            let single = self.like(node, ValueType::F32, &[short]);
            return Some(self.dag.node(Opcode::FP_ROUND, ty, &[single]));
        }
        if bits <= PAIR.bits() {
            return (extended != source).then(|| self.like(node, ty, &[extended]));
        }
        Format::of(ty).filter(|_| ty.bits() <= PAIR.bits())?;
        let dag = &mut *self.dag;
        let words = dag.split(extended, WORD, whole.bits() / WORD.bits());

        // The highest three words that hold more than zeros or copies of the sign.
        let (mut chosen, mut below) = (None::<[Value; 6]>, dag.word(0));
        for (index, window) in (1..).zip(words.windows(3)) {
            let (low, middle, high) = (window[0], window[1], window[2]);
            let mut excess = high;
            if signed {
                let (up, carried) =
                    (dag.shift(Opcode::SHL, high, 1), dag.shift(Opcode::SRL, middle, 31));
                let lower_neighbours = dag.binary(Opcode::OR, up, carried);
                excess = dag.binary(Opcode::XOR, high, lower_neighbours);
            }
            let this = [below, low, middle, high, excess, dag.word(index * WORD.bits())];
            let counts = is_nonzero(dag, excess);
            chosen = Some(chosen.map_or(this, |earlier| {
                std::array::from_fn(|at| dag.select(counts, this[at], earlier[at]))
            }));
            below = dag.binary(Opcode::OR, below, low);
        }
        let [below, low, middle, high, excess, position] = chosen?;

        let spare = dag.node(Opcode::CTLZ, WORD, &[excess]);
        let [upper, lower] = [[middle, high], [low, middle]].map(|halves| {
            let pair = dag.node(Opcode::BUILD_PAIR, PAIR, &halves);
            dag.binary(Opcode::SHL, pair, spare)
        });
        let dropped = dag.node(Opcode::TRUNCATE, WORD, &[lower]);
        let dropped = dag.binary(Opcode::OR, dropped, below);
        let (sticky, kept) = (dag.binary_with(Opcode::UMIN, dropped, 1), high_word(dag, lower));
        let halves = [dag.binary(Opcode::OR, kept, sticky), high_word(dag, upper)];
        let top = dag.node(Opcode::BUILD_PAIR, PAIR, &halves);
        let exponent = dag.binary(Opcode::SUB, position, spare);
        let rounded = self.like(node, ty, &[top]);
        Some(self.dag.binary(Opcode::FLDEXP, rounded, exponent))
    }

    /// Scales the float down until an `i64` holds it, which loses no bit, and shifts that back.
    pub(super) fn float_to_wide(&mut self, node: Value) -> Option<Value> {
        let (ty, float) = (self.dag.ty(node), self.dag.operand(node, 0));
        let from = self.dag.ty(float);
        if from == ValueType::F16 && ty.bits() > WORD.bits() {
            let word = self.like(node, WORD, &[float]);
            return Some(self.dag.node(Opcode::SIGN_EXTEND, ty, &[word]));
        }
        if from == ValueType::BF16 {
            let single = self.dag.node(Opcode::FP_EXTEND, ValueType::F32, &[float]);
            return Some(self.like(node, ty, &[single]));
        }
        let format = Format::of(from).filter(|_| from.bits() <= 64 && ty.bits() > PAIR.bits())?;
        let (_, length) = self.two_results(Opcode::FFREXP, [from, WORD], &[float]);
        let dag = &mut *self.dag;
        let (room, zero) = (dag.word(PAIR.bits() - 1), dag.word(0));
        let excess = dag.binary(Opcode::SUB, length, room);
        let shift = dag.binary(Opcode::SMAX, excess, zero);
        let down = dag.binary(Opcode::SUB, zero, shift);
        let scaled = dag.binary(Opcode::FLDEXP, float, down);
        let whole = dag.node(Opcode::FP_TO_SINT, PAIR, &[scaled]);

        // It moves by some bits into three words, and those move by whole words.
        let by_bits = dag.binary_with(Opcode::AND, shift, (WORD.bits() - 1).into());
        let by_words = dag.shift(Opcode::SRL, shift, WORD.bits().ilog2());
        let top = dag.shift(Opcode::SRA, whole, WORD.bits());
        let [lower, upper] = [whole, top].map(|pair| dag.binary(Opcode::SHL, pair, by_bits));
        let low = dag.node(Opcode::TRUNCATE, WORD, &[lower]);
        let parts = [low, high_word(dag, lower), high_word(dag, upper)];
        let high = high_word(dag, whole);
        let sign = dag.shift(Opcode::SRA, high, WORD.bits() - 1);
        let farthest = (format.bias() + 1 - (PAIR.bits() - 1)) / WORD.bits();
        let word = |index: u32| {
            (0..3).rev().fold(sign, |beyond, part| match index.checked_sub(part) {
                Some(distance) if distance <= farthest => {
                    let distance = dag.word(distance);
                    let is_here = dag.compare(by_words, distance, CondCode::EQ);
                    let word = dag.select(is_here, parts[part as usize], beyond);
                    if part > 0 {
                        return word;
                    }
                    let is_below = dag.compare(by_words, distance, CondCode::UGT);
                    dag.select(is_below, zero, word)
                }
                _ => beyond,
            })
        };
        let words: Values = (0..ty.bits().div_ceil(WORD.bits())).map(word).collect();
        Some(dag.join(&words, ty))
    }

    pub(super) fn saturating_conversion(
        &mut self,
        float: Value,
        ty: ValueType,
        signed: bool,
    ) -> Option<Value> {
        let (least, greatest) = limits(self.dag, ty, signed);
        let dag = &mut *self.dag;
        let from = dag.ty(float);
        let bound = dag.constant(from, power_of_two(from, ty.bits() - u32::from(signed))?);
        let lower =
            if signed { dag.node(Opcode::FNEG, from, &[bound]) } else { dag.constant(from, 0) };
        let within =
            dag.node(if signed { Opcode::FP_TO_SINT } else { Opcode::FP_TO_UINT }, ty, &[float]);
        let cases = [
            (lower, CondCode::OLE, least),
            (bound, CondCode::OGE, greatest),
            (float, CondCode::UO, dag.constant(ty, 0)),
        ];
        Some(cases.into_iter().fold(within, |otherwise, (other, code, then)| {
            let holds = dag.compare(float, other, code);
            dag.select(holds, then, otherwise)
        }))
    }
}
