//! Computes an integer operation in a wider type.

use super::Legalizer;
use crate::Build;
use crate::nodes::{Values, WIDEST_INTEGER};
use isel_runtime::{CondCode, NodeFlags, Opcode, Results, Value, ValueType};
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
            _ => return self.promote_adjusted(node, ty, wide),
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
        if opcode == SIGN && ty == ValueType::I32 && matches!(bits, 8 | 16) {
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

    /// The operations whose answer depends on the width.
    fn promote_adjusted(&mut self, node: Value, ty: ValueType, wide: ValueType) -> Option<Results> {
        use Opcode as O;
        let (opcode, extra) = (self.dag.opcode(node), wide.bits() - ty.bits());
        let operands = Values::from_slice(self.dag.operands(node));
        let dag = &mut *self.dag;
        let mut extended = |extend, to, index: usize| dag.node(extend, to, &[operands[index]]);
        let signed =
            matches!(opcode, O::MULHS | O::SADDO | O::SSUBO | O::SMULO | O::SADDSAT | O::SSUBSAT);
        let extend = if signed { SIGN } else { ZERO };
        let double =
            ValueType::int((2 * ty.bits()).next_power_of_two().clamp(wide.bits(), WIDEST_INTEGER));
        let result = match opcode {
            O::BSWAP | O::BITREVERSE => {
                let source = extended(ANY, wide, 0);
                let reversed = dag.node(opcode, wide, &[source]);
                dag.shift(O::SRL, reversed, extra)
            }
            O::CTLZ | O::CTLZ_ZERO_UNDEF => {
                let source = extended(ZERO, wide, 0);
                let count = dag.node(opcode, wide, &[source]);
                dag.binary_with(O::SUB, count, extra.into())
            }
            O::CTTZ => {
                let (source, one) = (extended(ANY, wide, 0), dag.constant(wide, 1));
                let stop = dag.shift(O::SHL, one, ty.bits());
                let stopped = dag.binary(O::OR, source, stop);
                dag.node(O::CTTZ_ZERO_UNDEF, wide, &[stopped])
            }
            O::MULHS | O::MULHU if double.bits() >= 2 * ty.bits() => {
                let (left, right) = (extended(extend, double, 0), extended(extend, double, 1));
                let product = dag.binary(O::MUL, left, right);
                dag.shift(O::SRL, product, ty.bits())
            }
            O::SADDSAT | O::UADDSAT | O::SSUBSAT => {
                let [left, right] = [extended(ANY, wide, 0), extended(ANY, wide, 1)]
                    .map(|x| dag.shift(O::SHL, x, extra));
                let saturated = dag.binary(opcode, left, right);
                dag.shift(O::SRL, saturated, extra)
            }
            O::SADDO | O::UADDO | O::SSUBO | O::USUBO | O::SMULO | O::UMULO
                if double.bits() >= 2 * ty.bits() =>
            {
                let (plain, exact) = match opcode {
                    O::SADDO | O::UADDO => (O::ADD, wide),
                    O::SSUBO | O::USUBO => (O::SUB, wide),
                    _ => (O::MUL, double),
                };
                let (left, right) = (extended(extend, exact, 0), extended(extend, exact, 1));
                let full = dag.binary(plain, left, right);
                let narrow = dag.node(O::TRUNCATE, ty, &[full]);
                let kept = dag.node(extend, exact, &[narrow]);
                return Some(smallvec![narrow, dag.compare(kept, full, CondCode::NE)]);
            }
            _ => return self.expand(node),
        };
        Some(smallvec![dag.resize(ANY, result, ty)])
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
