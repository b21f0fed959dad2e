//! Expansions that depend on a width or a lane count, and so are no `Rewrite`s.

use super::Legalizer;
use crate::Build;
use crate::nodes::{Values, WORD, limits, ones};
use isel_runtime::{CondCode, Opcode, Results, Value, ValueType};
use smallvec::smallvec;

impl Legalizer<'_> {
    pub(crate) fn expand(&mut self, node: Value) -> Option<Results> {
        let (opcode, ty) = (self.dag.opcode(node), self.dag.ty(node));
        let value = match (opcode, self.dag.operands(node)) {
            (Opcode::EXTRACT_VECTOR_ELT, &[vector, index])
                if self.dag.as_unsigned(index).is_none() =>
            {
                self.extract_any_lane(vector, index)
            }
            (Opcode::INSERT_VECTOR_ELT, &[vector, lane, index]) => {
                self.insert_any_lane(vector, lane, index)
            }
            (Opcode::CONCAT_VECTORS, parts) => {
                let (parts, count) = (Values::from_slice(parts), self.dag.ty(parts[0]).lanes());
                let lanes: Values = (0..ty.lanes())
                    .map(|at| self.dag.lane(parts[(at / count) as usize], at % count))
                    .collect();
                self.dag.node(Opcode::BUILD_VECTOR, ty, &lanes)
            }
            (Opcode::EXTRACT_SUBVECTOR, _) => self.move_bits(node)?,
            (Opcode::ASSERT_SEXT | Opcode::ASSERT_ZEXT, &[value, _]) => value,
            _ if ty.is_vector() && super::is_lanewise(opcode) => return self.in_chunks(node, 1),
            _ if ty == ValueType::F16 && super::float::is_cheaper_for_half(opcode) => {
                return self.promote_float(node, ty, ValueType::F32);
            }
            (Opcode::FNEG | Opcode::FABS | Opcode::FCOPYSIGN, _) => self.change_sign(node),
            (Opcode::IS_FPCLASS, &[float, classes]) => {
                self.classify(float, self.dag.as_unsigned(classes)?)?
            }
            (Opcode::SINT_TO_FP | Opcode::UINT_TO_FP, _) => self.wide_to_float(node)?,
            (Opcode::FP_TO_SINT | Opcode::FP_TO_UINT, _) => self.float_to_wide(node)?,
            (Opcode::SIGN_EXTEND_INREG, &[value, from]) => {
                let extra = ty.bits() - self.dag.as_value_type(from)?.bits();
                let top = self.dag.shift(Opcode::SHL, value, extra);
                self.dag.shift(Opcode::SRA, top, extra)
            }
            (Opcode::ROTL, &[value, amount]) => self.funnel(Opcode::FSHL, value, value, amount),
            (Opcode::ROTR, &[value, amount]) => self.funnel(Opcode::FSHR, value, value, amount),
            (Opcode::FSHL | Opcode::FSHR, &[high, low, amount]) => {
                self.funnel(opcode, high, low, amount)
            }
            (Opcode::MULHU, _) if ty.bits() > WORD.bits() && ty.bits().is_power_of_two() => {
                self.high_product(node)
            }
            (Opcode::SSHLSAT | Opcode::USHLSAT, &[value, amount]) => {
                self.saturating_shift(value, amount, opcode == Opcode::SSHLSAT)
            }
            (Opcode::FP_TO_SINT_SAT | Opcode::FP_TO_UINT_SAT, &[float, _]) => {
                self.saturating_conversion(float, ty, opcode == Opcode::FP_TO_SINT_SAT)?
            }
            (Opcode::FPOWI, &[base, exponent]) => self.power(base, exponent)?,
            _ => return None,
        };
        Some(smallvec![value])
    }

    fn saturating_shift(&mut self, value: Value, amount: Value, signed: bool) -> Value {
        let ty = self.dag.ty(value);
        let (least, greatest) = limits(self.dag, ty, signed);
        let dag = &mut *self.dag;
        let (amount, zero) = (dag.resize(Opcode::ZERO_EXTEND, amount, WORD), dag.constant(ty, 0));
        let shifted = dag.binary(Opcode::SHL, value, amount);
        let back = dag.binary(if signed { Opcode::SRA } else { Opcode::SRL }, shifted, amount);
        let is_negative = dag.compare(value, zero, CondCode::LT);
        let limit = if signed { dag.select(is_negative, least, greatest) } else { greatest };
        let is_exact = dag.compare(back, value, CondCode::EQ);
        dag.select(is_exact, shifted, limit)
    }

    fn is_index(&mut self, index: Value, lane: u32) -> Value {
        let lane = self.dag.word(lane);
        self.dag.compare(index, lane, CondCode::EQ)
    }

    /// For a vector of small lanes that one shift can move: its bits, and where a lane starts.
    fn lane_position(&mut self, vector: Value, index: Value) -> Option<(Value, Value)> {
        let ty = self.dag.ty(vector);
        let whole = if ty.bits() <= WORD.bits() { WORD } else { ValueType::I64 };
        (matches!(ty.element_bits(), 8 | 16)
            && ty.bits() <= whole.bits()
            && self.actions.is_legal_type(whole))
        .then(|| {
            let start = self.dag.shift(Opcode::SHL, index, ty.element_bits().ilog2());
            (self.slice(vector, 0, whole), start)
        })
    }

    fn extract_any_lane(&mut self, vector: Value, index: Value) -> Value {
        if let Some((bits, start)) = self.lane_position(vector, index) {
            let moved = self.dag.binary(Opcode::SRL, bits, start);
            return self.dag.reinterpret(moved, self.dag.ty(vector).element());
        }
        (1..self.dag.ty(vector).lanes()).fold(self.dag.lane(vector, 0), |earlier, at| {
            let (is_this, lane) = (self.is_index(index, at), self.dag.lane(vector, at));
            self.dag.select(is_this, lane, earlier)
        })
    }

    fn insert_any_lane(&mut self, vector: Value, new: Value, index: Value) -> Value {
        let ty = self.dag.ty(vector);
        if let Some((bits, start)) = self.lane_position(vector, index) {
            let (whole, dag) = (self.dag.ty(bits), &mut *self.dag);
            let ones = dag.constant(whole, ty.mask());
            let new = dag.reinterpret(new, whole);
            let [mask, moved] = [ones, new].map(|value| dag.binary(Opcode::SHL, value, start));
            let others = dag.binary_with(Opcode::XOR, mask, whole.mask());
            let [moved, kept] =
                [(mask, moved), (others, bits)].map(|(a, b)| dag.binary(Opcode::AND, a, b));
            let merged = dag.binary(Opcode::OR, moved, kept);
            return dag.reinterpret(merged, ty);
        }
        let lane = |at| {
            let (is_this, old) = (self.is_index(index, at), self.dag.lane(vector, at));
            self.dag.select(is_this, new, old)
        };
        let lanes: Values = (0..ty.lanes()).map(lane).collect();
        self.dag.node(Opcode::BUILD_VECTOR, ty, &lanes)
    }

    fn change_sign(&mut self, node: Value) -> Value {
        let (dag, top) = (&mut *self.dag, |ty: ValueType| ty.bits() - 1);
        let (ty, int) = (dag.ty(node), dag.ty(node).to_int());
        let bits = dag.bitcast(dag.operand(node, 0), int);
        let (sign, rest) = (ones(dag, int, top(ty)..ty.bits()), ones(dag, int, 0..top(ty)));
        let changed = match (dag.opcode(node), dag.operands(node)) {
            (Opcode::FNEG, _) => dag.binary(Opcode::XOR, bits, sign),
            (_, &[_, signed]) => {
                let (magnitude, from) = (dag.binary(Opcode::AND, bits, rest), dag.ty(signed));
                let signed = dag.bitcast(signed, from.to_int());
                let signed = dag.shift(Opcode::SRL, signed, top(from).saturating_sub(top(ty)));
                let signed = dag.resize(Opcode::ANY_EXTEND, signed, int);
                let signed = dag.shift(Opcode::SHL, signed, top(ty).saturating_sub(top(from)));
                let only_sign = dag.binary(Opcode::AND, signed, sign);
                dag.binary(Opcode::OR, magnitude, only_sign)
            }
            _ => dag.binary(Opcode::AND, bits, rest),
        };
        dag.bitcast(changed, ty)
    }

    fn funnel(&mut self, opcode: Opcode, high: Value, low: Value, amount: Value) -> Value {
        let dag = &mut *self.dag;
        let width = dag.ty(high).bits();
        if width == 1 {
            return if opcode == Opcode::FSHL { high } else { low };
        }
        let (amount, last) =
            (dag.binary_with(Opcode::UREM, amount, width.into()), dag.word(width - 1));
        let rest = dag.binary(Opcode::SUB, last, amount);
        // The side that fills in moves in two steps, since a shift by the whole width is undefined.
        let (high, low) = if opcode == Opcode::FSHL {
            let stepped = dag.shift(Opcode::SRL, low, 1);
            (dag.binary(Opcode::SHL, high, amount), dag.binary(Opcode::SRL, stepped, rest))
        } else {
            let stepped = dag.shift(Opcode::SHL, high, 1);
            (dag.binary(Opcode::SHL, stepped, rest), dag.binary(Opcode::SRL, low, amount))
        };
        dag.binary(Opcode::OR, high, low)
    }

    /// Long multiplication on halves. No sum below can overflow.
    fn high_product(&mut self, node: Value) -> Value {
        let (ty, a, b) = (self.dag.ty(node), self.halves(node, 0), self.halves(node, 1));
        let (dag, half) = (&mut *self.dag, ValueType::int(ty.bits() / 2));
        let [low, cross, other_cross, high] =
            [(a.0, b.0), (a.0, b.1), (a.1, b.0), (a.1, b.1)].map(|(x, y)| {
                let halves = [Opcode::MUL, Opcode::MULHU].map(|opcode| dag.binary(opcode, x, y));
                dag.node(Opcode::BUILD_PAIR, ty, &halves)
            });
        let mut add_top = |sum, wide| {
            let top = dag.shift(Opcode::SRL, wide, half.bits());
            dag.binary(Opcode::ADD, sum, top)
        };
        let first = add_top(cross, low);
        let upper = add_top(high, first);
        let bottom = dag.node(Opcode::TRUNCATE, half, &[first]);
        let bottom = dag.node(Opcode::ZERO_EXTEND, ty, &[bottom]);
        let second = dag.binary(Opcode::ADD, other_cross, bottom);
        let carried = dag.shift(Opcode::SRL, second, half.bits());
        dag.binary(Opcode::ADD, upper, carried)
    }
}
