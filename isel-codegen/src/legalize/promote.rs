//! Computes an integer operation in a wider type, where extending its operands is all that takes.
//! The other operations are in `patterns/promote.td`.

use super::Legalizer;
use crate::Build;
use crate::nodes::Values;
use isel_runtime::{Dag, NodeFlags, Opcode, Results, Value, ValueType};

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
            O::ZERO_EXTEND | O::SIGN_EXTEND if self.dag.ty(node) == ty => ANY,
            _ => return None,
        };
        let resize = |dag: &mut Dag, value, to| dag.resize(extend, value, to);
        Some(self.in_other_type(node, ty, wide, NodeFlags::FAST, resize))
    }

    /// Does in `other` what a node does with the bits of `ty`.
    pub(super) fn on_bits(&mut self, node: Value, ty: ValueType, other: ValueType) -> Results {
        self.in_other_type(node, ty, other, NodeFlags::all(), Dag::reinterpret)
    }

    /// Computes a node with `other` in the place of `ty`, and with those of its flags that are `kept`.
    #[inline]
    pub(super) fn in_other_type(
        &mut self,
        node: Value,
        ty: ValueType,
        other: ValueType,
        kept: NodeFlags,
        convert: impl Fn(&mut Dag, Value, ValueType) -> Value,
    ) -> Results {
        let (opcode, dag) = (self.dag.opcode(node), &mut *self.dag);
        let mut operands = Values::from_slice(dag.operands(node));
        // A condition or a scalar's shift amount may happen to have the same type.
        let data = match opcode {
            Opcode::SELECT => &mut operands[1..],
            Opcode::SHL | Opcode::SRL | Opcode::SRA if !ty.is_vector() => &mut operands[..1],
            _ => &mut operands[..],
        };
        for operand in data {
            if dag.ty(*operand) == ty {
                *operand = convert(dag, *operand, other);
            }
        }
        let changes = |result: ValueType| result == ty && opcode != Opcode::SETCC;
        let old = dag.data_types(node);
        let mut types = old.clone();
        types.iter_mut().filter(|result| changes(**result)).for_each(|result| *result = other);
        let new = dag.build(dag.spec_like(node, &types, &operands).flags(dag.flags(node) & kept));
        let results = dag.results(new).zip(old);
        results.map(|(new, old)| if changes(old) { convert(dag, new, ty) } else { new }).collect()
    }
}
