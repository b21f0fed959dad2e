//! Computes an operation on floats in a wider type, or on their bits.

use super::Legalizer;
use crate::Build;
use crate::nodes::Values;
use isel_runtime::{NodeFlags, NodeSpec, Opcode, Results, TypeKind, Value, ValueType};
use smallvec::smallvec;

/// The widths of an IEEE format's fields.
#[derive(Clone, Copy)]
pub(super) struct Format {
    pub exponent: u32,
    pub fraction: u32,
}

impl Format {
    pub fn of(ty: ValueType) -> Option<Self> {
        let exponent = match (ty.kind(), ty.bits()) {
            (TypeKind::Float, 16) => 5,
            (TypeKind::BFloat, 16) | (TypeKind::Float, 32) => 8,
            (TypeKind::Float, 64) => 11,
            (TypeKind::Float, 128) => 15,
            _ => return None,
        };
        Some(Self { exponent, fraction: ty.bits() - 1 - exponent })
    }

    pub fn bias(self) -> u32 {
        (1 << (self.exponent - 1)) - 1
    }
}

/// The bits of a float that is 2 to the `exponent`, or infinite if it has no such value.
pub(super) fn power_of_two(ty: ValueType, exponent: u32) -> Option<u64> {
    let format = Format::of(ty)?;
    u64::from(format.bias() + exponent.min(format.bias() + 1)).checked_shl(format.fraction)
}

/// Whether an `f16` needs less care than an `f32`, if the target says how much.
pub(super) fn is_cheaper_for_half(opcode: Opcode) -> bool {
    (Opcode::FEXP..=Opcode::FLOG10).contains(&opcode)
        || matches!(opcode, Opcode::FSQRT | Opcode::FREM)
}

impl Legalizer<'_> {
    /// Replaces an operation on `ty`, which no register holds.
    pub(super) fn soften(&mut self, node: Value, ty: ValueType) -> Option<Results> {
        let (widen, narrow) = match ty {
            ValueType::F16 => (Opcode::FP16_TO_FP, Opcode::FP_TO_FP16),
            ValueType::BF16 => (Opcode::BF16_TO_FP, Opcode::FP_TO_BF16),
            _ if matches!(self.dag.opcode(node), Opcode::SELECT | Opcode::FREEZE) => {
                return Some(self.on_bits(node, ty, ty.to_int()));
            }
            _ => return None,
        };
        let (source, result, word) =
            (self.dag.operand(node, 0), self.dag.ty(node), self.actions.word());
        let value = match self.dag.opcode(node) {
            Opcode::SELECT | Opcode::FREEZE => return Some(self.on_bits(node, ty, word)),
            Opcode::FNEG | Opcode::FABS | Opcode::FCOPYSIGN => return None,
            opcode if ty == ValueType::F16 && is_cheaper_for_half(opcode) => return None,
            Opcode::FMA if !self.dag.flags(node).contains(NodeFlags::APPROXIMATE) => return None,
            Opcode::FP_EXTEND => {
                let bits = self.slice(source, 0, word);
                let single = self.dag.node(widen, ValueType::F32, &[bits]);
                if result == ValueType::F32 { single } else { self.like(node, result, &[single]) }
            }
            Opcode::FP_ROUND => {
                let bits = self
                    .dag
                    .build(NodeSpec::new(narrow, &[word], &[source]).flags(self.dag.flags(node)));
                self.dag.reinterpret(bits, ty)
            }
            _ => return self.promote_float(node, ty, ValueType::F32),
        };
        Some(smallvec![value])
    }

    /// Does in `wide` what `node` does in `ty`, where rounding twice gives the same answer.
    pub(super) fn promote_float(
        &mut self,
        node: Value,
        ty: ValueType,
        wide: ValueType,
    ) -> Option<Results> {
        let mut operands = Values::from_slice(self.dag.operands(node));
        match self.dag.opcode(node) {
            // What is subnormal in `ty` is not in `wide`.
            Opcode::IS_FPCLASS => return None,
            // Any integer that `f32` must round is infinite as an `f16`, but not as a `bf16`.
            Opcode::SINT_TO_FP | Opcode::UINT_TO_FP
                if ty == ValueType::BF16 && self.dag.ty(operands[0]).bits() > 24 =>
            {
                return None;
            }
            _ => {}
        }
        for operand in &mut operands {
            if self.dag.ty(*operand) == ty {
                *operand = self.dag.node(Opcode::FP_EXTEND, wide, &[*operand]);
            }
        }
        let narrow = self.dag.data_types(node);
        let mut types = narrow.clone();
        types.iter_mut().filter(|result| **result == ty).for_each(|result| *result = wide);
        let new = self.dag.build(self.dag.spec_like(node, &types, &operands));
        let results = self.dag.results(new).zip(narrow);
        let round = |(result, wanted)| {
            if wanted == ty { self.dag.node(Opcode::FP_ROUND, ty, &[result]) } else { result }
        };
        Some(results.map(round).collect())
    }
}
