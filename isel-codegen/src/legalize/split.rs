//! Computes the most common integer operations on halves. The others are in `patterns/split.td`.

use super::Legalizer;
use crate::Build;
use isel_runtime::{Opcode, Results, Value, ValueType};
use smallvec::smallvec;

/// The low half, then the high one.
type Halves = (Value, Value);

impl Legalizer<'_> {
    /// Does on halves what `node` does on `ty`.
    pub(super) fn split(&mut self, node: Value, ty: ValueType) -> Option<Results> {
        use Opcode as O;
        let (opcode, half) = (self.dag.opcode(node), ValueType::int(ty.bits() / 2));
        let (low, high) = match opcode {
            O::AND | O::OR | O::XOR => {
                let (a, b) = (self.halves(node, 0), self.halves(node, 1));
                (self.dag.binary(opcode, a.0, b.0), self.dag.binary(opcode, a.1, b.1))
            }
            O::SELECT => {
                let (condition, a, b) =
                    (self.dag.operand(node, 0), self.halves(node, 1), self.halves(node, 2));
                (self.dag.select(condition, a.0, b.0), self.dag.select(condition, a.1, b.1))
            }
            // A rewrite would freeze its input first, since it uses that twice.
            O::FREEZE => {
                let halves: [Value; 2] = self.halves(node, 0).into();
                halves.map(|it| self.dag.node(opcode, half, &[it])).into()
            }
            O::ADD | O::SUB | O::UADDO | O::USUBO | O::UADDO_CARRY | O::USUBO_CARRY => {
                return Some(self.add_halves(node, ty));
            }
            O::ZERO_EXTEND | O::SIGN_EXTEND if self.dag.ty(node) == ty => {
                self.extend_to_halves(node, half)
            }

            O::ANY_EXTEND => (self.slice(self.dag.operand(node, 0), 0, half), self.dag.undef(half)),
            _ => return None,
        };
        Some(smallvec![self.dag.node(O::BUILD_PAIR, ty, &[low, high])])
    }

    fn halves(&mut self, node: Value, operand: usize) -> Halves {
        let whole = self.dag.operand(node, operand);
        let half = ValueType::int(self.dag.ty(whole).bits() / 2);
        (self.slice(whole, 0, half), self.slice(whole, half.bits(), half))
    }

    fn add_halves(&mut self, node: Value, ty: ValueType) -> Results {
        let (first, second) = match self.dag.opcode(node) {
            Opcode::ADD | Opcode::UADDO | Opcode::UADDO_CARRY => {
                (Opcode::UADDO, Opcode::UADDO_CARRY)
            }
            _ => (Opcode::USUBO, Opcode::USUBO_CARRY),
        };
        let (a, b) = (self.halves(node, 0), self.halves(node, 1));
        let types = [self.dag.ty(a.0), ValueType::I1];
        let (low, carry) = match self.dag.operands(node).get(2) {
            Some(&carry) => self.two_results(second, types, &[a.0, b.0, carry]),
            None => self.two_results(first, types, &[a.0, b.0]),
        };
        let (high, carry) = self.two_results(second, types, &[a.1, b.1, carry]);
        let mut results: Results =
            smallvec![self.dag.node(Opcode::BUILD_PAIR, ty, &[low, high]), carry];
        results.truncate(self.dag.data_result_count(node));
        results
    }

    fn extend_to_halves(&mut self, node: Value, half: ValueType) -> Halves {
        let (opcode, source) = (self.dag.opcode(node), self.dag.operand(node, 0));
        let bits = self.dag.ty(source).bits();
        if bits > half.bits() {
            let top = self.slice(source, half.bits(), ValueType::int(bits - half.bits()));
            return (self.slice(source, 0, half), self.dag.node(opcode, half, &[top]));
        }
        let low = self.dag.resize(opcode, source, half);
        match opcode {
            Opcode::SIGN_EXTEND => (low, self.dag.shift(Opcode::SRA, low, half.bits() - 1)),
            _ => (low, self.dag.constant(half, 0)),
        }
    }
}
