//! Computes an integer operation on halves.

use super::Legalizer;
use crate::Build;
use isel_runtime::{CondCode, Opcode, Results, Value, ValueType};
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
                self.select_halves(condition, a, b)
            }
            O::FREEZE | O::BSWAP | O::BITREVERSE => {
                let (low, high) = self.halves(node, 0);
                let (low, high) =
                    (self.dag.node(opcode, half, &[low]), self.dag.node(opcode, half, &[high]));
                if opcode == O::FREEZE { (low, high) } else { (high, low) }
            }
            O::ADD | O::SUB | O::UADDO | O::USUBO | O::UADDO_CARRY | O::USUBO_CARRY => {
                return Some(self.add_halves(node, ty));
            }
            O::MUL => {
                let (a, b) = (self.halves(node, 0), self.halves(node, 1));
                let terms = [(O::MULHU, a.0, b.0), (O::MUL, a.0, b.1), (O::MUL, a.1, b.0)];
                let [carry, left, right] =
                    terms.map(|(opcode, x, y)| self.dag.binary(opcode, x, y));
                let partial = self.dag.binary(O::ADD, carry, left);
                (self.dag.binary(O::MUL, a.0, b.0), self.dag.binary(O::ADD, partial, right))
            }
            O::SHL | O::SRL | O::SRA => self.shift_halves(node, half),
            O::ZERO_EXTEND | O::SIGN_EXTEND if self.dag.ty(node) == ty => {
                self.extend_to_halves(node, half)
            }
            O::ZERO_EXTEND | O::SIGN_EXTEND => return None,
            O::ANY_EXTEND => (self.slice(self.dag.operand(node, 0), 0, half), self.dag.undef(half)),
            O::CTPOP | O::CTLZ | O::CTTZ | O::CTLZ_ZERO_UNDEF | O::CTTZ_ZERO_UNDEF => {
                (self.count_halves(node, half), self.dag.constant(half, 0))
            }
            O::SETCC => return Some(smallvec![self.compare_halves(node)?]),
            _ => return self.expand(node),
        };
        Some(smallvec![self.dag.node(O::BUILD_PAIR, ty, &[low, high])])
    }

    pub(super) fn halves(&mut self, node: Value, operand: usize) -> Halves {
        let whole = self.dag.operand(node, operand);
        let half = ValueType::int(self.dag.ty(whole).bits() / 2);
        (self.slice(whole, 0, half), self.slice(whole, half.bits(), half))
    }

    fn select_halves(&mut self, condition: Value, a: Halves, b: Halves) -> Halves {
        (self.dag.select(condition, a.0, b.0), self.dag.select(condition, a.1, b.1))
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

    fn shift_halves(&mut self, node: Value, half: ValueType) -> Halves {
        let (opcode, amount, width) =
            (self.dag.opcode(node), self.dag.operand(node, 1), half.bits());
        let (low, high) = self.halves(node, 0);
        // Bits move from the `source` half into the `sink` half.
        let (source, sink, forward, backward) = match opcode {
            Opcode::SHL => (low, high, Opcode::SHL, Opcode::SRL),
            _ => (high, low, Opcode::SRL, Opcode::SHL),
        };
        let dag = &mut *self.dag;
        let fill = if opcode == Opcode::SRA {
            dag.shift(opcode, high, width - 1)
        } else {
            dag.constant(half, 0)
        };
        let within = dag.binary_with(Opcode::AND, amount, (width - 1).into());
        let moved = dag.binary(opcode, source, within);
        // Two steps, since a shift by the whole width is undefined.
        let (stepped, rest) = (
            dag.shift(backward, source, 1),
            dag.binary_with(Opcode::XOR, within, (width - 1).into()),
        );
        let (crossing, staying) =
            (dag.binary(backward, stepped, rest), dag.binary(forward, sink, within));
        let merged = dag.binary(Opcode::OR, staying, crossing);
        let limit = dag.word(width);
        let is_short = dag.compare(amount, limit, CondCode::ULT);
        let (source, sink) = self.select_halves(is_short, (moved, merged), (fill, moved));
        if opcode == Opcode::SHL { (source, sink) } else { (sink, source) }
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

    fn count_halves(&mut self, node: Value, half: ValueType) -> Value {
        let (opcode, (low, high)) = (self.dag.opcode(node), self.halves(node, 0));
        let dag = &mut *self.dag;
        let (first, second, nonzero) = match opcode {
            Opcode::CTLZ | Opcode::CTLZ_ZERO_UNDEF => (high, low, Opcode::CTLZ_ZERO_UNDEF),
            Opcode::CTTZ | Opcode::CTTZ_ZERO_UNDEF => (low, high, Opcode::CTTZ_ZERO_UNDEF),
            _ => (low, high, opcode),
        };
        let (in_first, in_second) =
            (dag.node(nonzero, half, &[first]), dag.node(opcode, half, &[second]));
        if opcode == Opcode::CTPOP {
            return dag.binary(Opcode::ADD, in_first, in_second);
        }
        let (past_first, zero) =
            (dag.binary_with(Opcode::ADD, in_second, half.bits().into()), dag.constant(half, 0));
        let found = dag.compare(first, zero, CondCode::NE);
        dag.select(found, in_first, past_first)
    }

    fn compare_halves(&mut self, node: Value) -> Option<Value> {
        let code = self.dag.as_cond_code(self.dag.operand(node, 2))?;
        let (a, b) = (self.halves(node, 0), self.halves(node, 1));
        let dag = &mut *self.dag;
        let (by_low, by_high) =
            (dag.compare(a.0, b.0, code.unsigned()), dag.compare(a.1, b.1, code));
        Some(match code {
            CondCode::EQ => dag.binary(Opcode::AND, by_low, by_high),
            CondCode::NE => dag.binary(Opcode::OR, by_low, by_high),
            _ => {
                let tied = dag.compare(a.1, b.1, CondCode::EQ);
                dag.select(tied, by_low, by_high)
            }
        })
    }
}
