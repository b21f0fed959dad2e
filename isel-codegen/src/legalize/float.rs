//! Computes an operation on floats in a wider type, or on their bits.

use super::{Legalizer, Outcome};
use crate::Build;
use isel_runtime::{Dag, NodeFlags, Opcode, Results, Value, ValueType};

/// Whether an `f16` needs less care than an `f32`, if the target says how much.
pub(super) fn is_cheaper_for_half(opcode: Opcode) -> bool {
    (Opcode::FEXP..=Opcode::FLOG10).contains(&opcode)
        || matches!(opcode, Opcode::FSQRT | Opcode::FREM)
}

impl Legalizer<'_> {
    /// Replaces an operation on `ty`, which no register holds.
    pub(super) fn soften(&mut self, node: Value, ty: ValueType) -> Outcome {
        let is_narrow = matches!(ty, ValueType::F16 | ValueType::BF16);
        Outcome::or_expand(match self.dag.opcode(node) {
            Opcode::SELECT | Opcode::FREEZE => {
                let bits = if is_narrow { self.actions.word() } else { ty.to_int() };
                Some(self.on_bits(node, ty, bits))
            }
            _ if !is_narrow => None,
            Opcode::FNEG | Opcode::FABS | Opcode::FCOPYSIGN => None,
            opcode if ty == ValueType::F16 && is_cheaper_for_half(opcode) => None,
            Opcode::FMA if !self.dag.flags(node).contains(NodeFlags::APPROXIMATE) => None,
            Opcode::FP_EXTEND | Opcode::FP_ROUND => return Outcome::Soften,
            _ => self.promote_float(node, ty, ValueType::F32),
        })
    }

    /// Does in `wide` what `node` does in `ty`, where rounding twice gives the same answer.
    pub(super) fn promote_float(
        &mut self,
        node: Value,
        ty: ValueType,
        wide: ValueType,
    ) -> Option<Results> {
        match self.dag.opcode(node) {
            // What is subnormal in `ty` is not in `wide`.
            Opcode::IS_FPCLASS => return None,
            // Any integer that `f32` must round is infinite as an `f16`, but not as a `bf16`.
            Opcode::SINT_TO_FP | Opcode::UINT_TO_FP
                if ty == ValueType::BF16 && self.dag.ty(self.dag.operand(node, 0)).bits() > 24 =>
            {
                return None;
            }
            _ => {}
        }
        let convert = |dag: &mut Dag, value, to| match to == ty {
            true => dag.node(Opcode::FP_ROUND, ty, &[value]),
            false => dag.resize(Opcode::FP_EXTEND, value, to),
        };
        Some(self.in_other_type(node, ty, wide, NodeFlags::all(), convert))
    }
}
