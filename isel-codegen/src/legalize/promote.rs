//! Computes an integer operation in a wider type, where extending its operands is all that takes.
//! The other operations are in `patterns/promote.td`.

use super::Legalizer;
use crate::Build;
use crate::nodes::Values;
use isel_runtime::{NodeFlags, Opcode, Results, Value, ValueType};
use smallvec::smallvec;

const ANY: Opcode = Opcode::ANY_EXTEND;
const ZERO: Opcode = Opcode::ZERO_EXTEND;
const SIGN: Opcode = Opcode::SIGN_EXTEND;

impl Legalizer<'_> {
    /// Does in `wide` what `node` does in `ty`.
    pub(super) fn promote(
        &mut self,
        node: Value,
        ty: ValueType,
        wide: ValueType,
    ) -> Option<Results> {
        use Opcode as O;
        let opcode = self.dag.opcode(node);
        let extend = match opcode {
            O::ADD | O::SUB | O::MUL | O::AND | O::OR | O::XOR | O::SHL | O::SELECT | O::FREEZE => {
                ANY
            }
            O::CTTZ_ZERO_UNDEF | O::SIGN_EXTEND_INREG | O::FP16_TO_FP | O::BF16_TO_FP => ANY,
            O::FP_TO_SINT | O::FP_TO_UINT | O::FP_TO_FP16 | O::FP_TO_BF16 | O::FFREXP => ANY,
            O::SRL
            | O::UDIV
            | O::UREM
            | O::UMIN
            | O::UMAX
            | O::USUBSAT
            | O::CTPOP
            | O::UINT_TO_FP => ZERO,
            O::SRA
            | O::SDIV
            | O::SREM
            | O::SMIN
            | O::SMAX
            | O::ABS
            | O::SINT_TO_FP
            | O::FLDEXP
            | O::FPOWI => SIGN,
            O::SETCC if self.dag.as_cond_code(self.dag.operand(node, 2))?.is_signed() => SIGN,
            O::SETCC => ZERO,
            O::ZERO_EXTEND | O::SIGN_EXTEND => return Some(smallvec![self.extend(node, ty, wide)]),
            _ => return None,
        };
        let mut operands = Values::from_slice(self.dag.operands(node));
        // A condition or a shift amount may happen to have the same type.
        let widened = match opcode {
            O::SELECT => &mut operands[1..],
            O::SHL | O::SRL | O::SRA => &mut operands[..1],
            _ => &mut operands[..],
        };
        for operand in widened.iter_mut() {
            if self.dag.ty(*operand) == ty {
                *operand = self.dag.node(extend, wide, &[*operand]);
            }
        }
        let narrow = self.dag.data_types(node);
        let mut types = narrow.clone();
        types
            .iter_mut()
            .filter(|result| **result == ty && opcode != O::SETCC)
            .for_each(|result| *result = wide);
        let flags = self.dag.flags(node) & NodeFlags::FAST;
        let new = self.dag.build(self.dag.spec_like(node, &types, &operands).flags(flags));
        Some(
            self.dag
                .results(new)
                .zip(narrow)
                .map(|(result, ty)| self.dag.resize(ANY, result, ty))
                .collect(),
        )
    }

    /// An extension from or to `ty`.
    fn extend(&mut self, node: Value, ty: ValueType, wide: ValueType) -> Value {
        let (opcode, source, result) =
            (self.dag.opcode(node), self.dag.operand(node, 0), self.dag.ty(node));
        let extended = if result == ty {
            self.dag.node(opcode, wide, &[source])
        } else {
            let unclean = self.slice(source, 0, wide);
            self.extend_in_place(opcode, unclean, ty.bits())
        };
        self.dag.resize(opcode, extended, result)
    }

    /// Fills all but the low `bits` of a value as the extension `opcode` does.
    pub(super) fn extend_in_place(&mut self, opcode: Opcode, value: Value, bits: u32) -> Value {
        let ty = self.dag.ty(value);
        if opcode == ZERO && bits <= 64 {
            return self.dag.binary_with(Opcode::AND, value, ValueType::int(bits).mask());
        }
        if opcode == SIGN && ty == self.actions.word() && matches!(bits, 8 | 16 | 32) {
            let from = self.dag.value_type(ValueType::int(bits));
            return self.dag.binary(Opcode::SIGN_EXTEND_INREG, value, from);
        }
        let top = self.dag.shift(Opcode::SHL, value, ty.bits() - bits);
        self.dag.shift(
            if opcode == SIGN { Opcode::SRA } else { Opcode::SRL },
            top,
            ty.bits() - bits,
        )
    }

    /// Does in `other` what a node does with the bits of `ty`.
    pub(super) fn on_bits(&mut self, node: Value, ty: ValueType, other: ValueType) -> Results {
        let mut operands = Values::from_slice(self.dag.operands(node));
        for operand in &mut operands {
            if self.dag.ty(*operand) == ty {
                *operand = self.dag.reinterpret(*operand, other);
            }
        }
        let result = self.like(node, other, &operands);
        smallvec![self.dag.reinterpret(result, ty)]
    }
}
