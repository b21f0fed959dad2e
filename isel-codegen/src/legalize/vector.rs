//! Computes a vector operation in pieces.

use super::{Action, Legalizer, key_type};
use crate::Build;
use crate::nodes::{COUNT, Values};
use isel_runtime::{Opcode, Results, Value, ValueType};
use smallvec::SmallVec;

impl Legalizer<'_> {
    /// Replaces a lanewise operation on an illegal vector type.
    pub(super) fn vector_operation(&mut self, node: Value) -> Option<Results> {
        let (opcode, ty, key) =
            (self.dag.opcode(node), self.dag.ty(node), key_type(self.dag, node));
        let treats_bits_alike = matches!(
            opcode,
            Opcode::AND | Opcode::OR | Opcode::XOR | Opcode::SELECT | Opcode::FREEZE
        );
        let word = self.actions.word();
        if treats_bits_alike && (2..word.bits()).contains(&ty.element_bits()) {
            return Some(self.on_bits(node, ty, word.with_lanes(ty.bits().div_ceil(word.bits()))));
        }
        let pair = key.vector(2);
        let packs = ty.lanes() > 2
            && self.actions.is_legal_type(pair)
            && self.actions.get(opcode, pair) == Some(Action::Legal);
        self.in_chunks(node, if packs { 2 } else { 1 })
    }

    /// Does the operation on `width` lanes at a time. Those that are left over go one by one.
    pub(super) fn in_chunks(&mut self, node: Value, width: u32) -> Option<Results> {
        let (types, lanes) = (self.dag.data_types(node), self.dag.ty(node).lanes());
        let mut pieces: SmallVec<[Values; 2]> = types.iter().map(|_| Values::new()).collect();
        let mut first = 0;
        while first < lanes {
            let count = if first + width <= lanes { width } else { 1 };
            let piece = self.chunk(node, first, count);
            for (result, all) in self.dag.results(piece).zip(&mut pieces) {
                if lanes % width == 0 {
                    all.push(result);
                } else {
                    all.extend((0..count).map(|lane| self.dag.lane(result, lane)));
                }
            }
            first += count;
        }
        let opcode = if width > 1 && lanes % width == 0 {
            Opcode::CONCAT_VECTORS
        } else {
            Opcode::BUILD_VECTOR
        };
        Some(types.iter().zip(&pieces).map(|(&ty, all)| self.dag.node(opcode, ty, all)).collect())
    }

    fn chunk(&mut self, node: Value, first: u32, count: u32) -> Value {
        let mut operands = Values::from_slice(self.dag.operands(node));
        for operand in &mut operands {
            let ty = self.dag.ty(*operand);
            if count == 1 && ty.is_vector() && self.actions.is_legal_type(ty) {
                *operand = self.dag.lane(*operand, first);
            } else if ty.is_vector() {
                *operand = self.slice(*operand, first * ty.element_bits(), ty.with_lanes(count));
            }
        }
        let mut opcode = self.dag.opcode(node);
        match (opcode, operands.last_mut()) {
            _ if count > 1 => {}
            (Opcode::VSELECT, _) => opcode = Opcode::SELECT,
            (
                Opcode::SHL | Opcode::SRL | Opcode::SRA | Opcode::ROTL | Opcode::ROTR,
                Some(amount),
            ) => {
                *amount = self.dag.resize(Opcode::ZERO_EXTEND, *amount, COUNT);
            }
            (Opcode::FSHL | Opcode::FSHR, Some(amount)) => {
                *amount = funnel_amount(self.dag, *amount)
            }
            _ => {}
        }
        let types: SmallVec<[ValueType; 2]> =
            self.dag.data_types(node).iter().map(|ty| ty.with_lanes(count)).collect();
        let mut spec = self.dag.spec_like(node, &types, &operands);
        spec.opcode = opcode;
        self.dag.build(spec)
    }
}

/// The amount of a scalar funnel shift as an `i32`, with the same remainder.
pub(crate) fn funnel_amount(dag: &mut isel_runtime::Dag, amount: Value) -> Value {
    let bits = dag.ty(amount).bits();
    let cuts_multiples = bits <= COUNT.bits() || bits.is_power_of_two();
    let rest =
        if cuts_multiples { amount } else { dag.binary_with(Opcode::UREM, amount, bits.into()) };
    dag.resize(Opcode::ZERO_EXTEND, rest, COUNT)
}
