//! Expansions that go over lanes or over the bits of a constant, and so are no `Rewrite`s.

use super::Legalizer;
use crate::Build;
use crate::nodes::Values;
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

            (Opcode::IS_FPCLASS, &[float, classes]) => {
                self.classify(float, self.dag.as_unsigned(classes)?)?
            }
            (Opcode::FPOWI, &[base, exponent]) => self.power(base, exponent)?,
            _ => return None,
        };
        Some(smallvec![value])
    }

    fn is_index(&mut self, index: Value, lane: u32) -> Value {
        let lane = self.dag.word(lane);
        self.dag.compare(index, lane, CondCode::EQ)
    }

    /// For a vector of small lanes that one shift can move: its bits, and where a lane starts.
    fn lane_position(&mut self, vector: Value, index: Value) -> Option<(Value, Value)> {
        let ty = self.dag.ty(vector);
        let word = self.actions.word();
        let whole = if ty.bits() <= word.bits() { word } else { ValueType::I64 };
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
}
