//! Expansions that go over any number of lanes, and so are no `Rewrite`s.

use super::Legalizer;
use crate::Build;
use crate::nodes::Values;
use isel_runtime::{CondCode, Dag, Opcode, Results, Value, ValueType};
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
                self.dag.gather(ty, |dag, at| dag.lane(parts[(at / count) as usize], at % count))
            }
            (Opcode::EXTRACT_SUBVECTOR, _) => self.move_bits(node)?,
            (Opcode::ASSERT_SEXT | Opcode::ASSERT_ZEXT, &[value, _]) => value,
            _ if ty.is_vector() && super::is_lanewise(opcode) => return self.in_chunks(node, 1),
            _ if ty == ValueType::F16 && super::float::is_cheaper_for_half(opcode) => {
                return self.promote_float(node, ty, ValueType::F32);
            }

            _ => return None,
        };
        Some(smallvec![value])
    }

    fn extract_any_lane(&mut self, vector: Value, index: Value) -> Value {
        let dag = &mut *self.dag;
        (1..dag.ty(vector).lanes()).fold(dag.lane(vector, 0), |earlier, at| {
            let lane = dag.lane(vector, at);
            choose(dag, index, at, lane, earlier)
        })
    }

    fn insert_any_lane(&mut self, vector: Value, new: Value, index: Value) -> Value {
        self.dag.gather(self.dag.ty(vector), |dag, at| {
            let old = dag.lane(vector, at);
            choose(dag, index, at, new, old)
        })
    }
}

/// `then` if an index names this lane.
fn choose(dag: &mut Dag, index: Value, lane: u32, then: Value, otherwise: Value) -> Value {
    let lane = dag.word(lane);
    let is_this = dag.compare(index, lane, CondCode::EQ);
    dag.select(is_this, then, otherwise)
}
