//! Local simplifications, which let many questions fall together or answer themselves.

use num_bigint::BigUint;

use super::evaluate::apply;
use super::{Binary, Node, Op, Term, Terms};

impl Terms {
    pub fn make(&self, op: Op, width: u32, operands: &[Term]) -> Term {
        let constants = operands.iter().map(|&x| Some((self.as_constant(x)?, self.width(x))));
        if let Some(constants) = constants.collect::<Option<Vec<_>>>() {
            let constants: Vec<_> = constants.iter().map(|(bits, width)| (bits, *width)).collect();
            return self.intern(Op::Constant(apply(&op, width, &constants)), width, &[]);
        }
        let simpler = match (&op, operands) {
            (Op::Not, &[a]) => {
                Some(self.node(a)).filter(|a| a.op == Op::Not).map(|a| a.operands[0])
            }
            (&Op::Binary(op), &[a, b]) => self.simpler_binary(op, a, b),
            (Op::Concat, &[high, low]) => self.rejoined(high, low),
            (&Op::Slice(first), &[a]) => self.simpler_slice(a, first, width),
            (Op::If, &[_, yes, no]) if yes == no => Some(yes),
            (Op::If, &[condition, yes, no]) => {
                self.as_bool(condition).map(|holds| if holds { yes } else { no })
            }
            _ => None,
        };
        simpler.unwrap_or_else(|| self.intern(op, width, operands))
    }

    fn simpler_binary(&self, op: Binary, a: Term, b: Term) -> Option<Term> {
        use Binary::*;
        let (width, rank) = (self.width(a), |term| (self.as_constant(term).is_some(), term));
        if matches!(op, And | Or | Xor | Add | Mul | Eq) && rank(a) > rank(b) {
            return Some(self.binary(op, b, a));
        }
        if a == b {
            return match op {
                And | Or => Some(a),
                Xor | Sub => Some(self.number(0, width)),
                Eq | Ult | Slt => Some(self.truth(op == Eq)),
                _ => None,
            };
        }
        if op == And && self.node(b).op == Op::Not && self.node(b).operands[0] == a {
            return Some(self.number(0, width));
        }
        let Some(constant) = self.as_constant(b) else {
            return self.by_unsigned_quotient(op, a, b);
        };
        let set = constant.count_ones();
        let log2 = || self.number(constant.bits() - 1, width);
        Some(match op {
            Or | Xor | Add | Sub | Shl | Lshr | Ashr if set == 0 => a,
            And | Mul if set == 0 => b,
            And if set == u64::from(width) => a,
            Or if set == u64::from(width) => b,
            Xor if set == u64::from(width) => self.not(a),
            Eq if width == 1 && set == 1 => a,
            Eq if width == 1 => self.not(a),
            Mul if set == 1 => self.binary(Shl, a, log2()),
            Udiv if set == 1 => self.binary(Lshr, a, log2()),
            Urem if set == 1 => self.and(a, self.number(constant - 1u8, width)),
            And if set == constant.bits() => {
                self.resize(self.slice(a, 0, set as u32), width, false)
            }
            Shl | Lshr | Ashr => self.shift_by(op, a, &constant),
            _ => return None,
        })
    }

    /// With one kind of division, two sides that divide alike are seen to agree without a divider's circuit.
    fn by_unsigned_quotient(&self, op: Binary, a: Term, b: Term) -> Option<Term> {
        use Binary::*;
        let width = self.width(a);
        let remainder =
            |divide| self.binary(Sub, a, self.binary(Mul, self.binary(divide, a, b), b));
        let negated_if_negative = |test: Term, value: Term| {
            let negated = self.binary(Sub, self.number(0, width), value);
            self.make(Op::If, width, &[self.slice(test, width - 1, 1), negated, value])
        };
        match op {
            Urem => Some(remainder(Udiv)),
            Srem => Some(remainder(Sdiv)),
            Sdiv => {
                let [dividend, divisor] = [a, b].map(|value| negated_if_negative(value, value));
                Some(negated_if_negative(
                    self.binary(Xor, a, b),
                    self.binary(Udiv, dividend, divisor),
                ))
            }
            _ => None,
        }
    }

    fn shift_by(&self, op: Binary, a: Term, amount: &BigUint) -> Term {
        let (width, amount) = (self.width(a), u32::try_from(amount).unwrap_or(u32::MAX));
        match op {
            Binary::Ashr => {
                let amount = amount.min(width - 1);
                self.resize(self.slice(a, amount, width - amount), width, true)
            }
            _ if amount >= width => self.number(0, width),
            Binary::Shl => self.concat(self.slice(a, 0, width - amount), self.number(0, amount)),
            _ => self.resize(self.slice(a, amount, width - amount), width, false),
        }
    }

    fn rejoined(&self, high: Term, low: Term) -> Option<Term> {
        let (high, low) = (self.node(high), self.node(low));
        let (Op::Slice(middle), Op::Slice(first)) = (high.op, low.op) else { return None };
        (high.operands == low.operands && first + low.width == middle)
            .then(|| self.slice(low.operands[0], first, low.width + high.width))
    }

    fn simpler_slice(&self, a: Term, first: u32, width: u32) -> Option<Term> {
        let Node { op, width: whole, operands } = self.node(a);
        let end = first + width;
        Some(match (op, &operands[..]) {
            _ if width == whole => a,
            (Op::Slice(start), &[inner]) => self.slice(inner, start + first, width),
            (Op::Concat, &[high, low]) => match self.width(low) {
                middle if end <= middle => self.slice(low, first, width),
                middle if first >= middle => self.slice(high, first - middle, width),
                middle => self.concat(
                    self.slice(high, 0, end - middle),
                    self.slice(low, first, middle - first),
                ),
            },
            (Op::SignExtend, &[inner]) => {
                let first = first.min(self.width(inner) - 1);
                self.resize(self.slice(inner, first, self.width(inner) - first), width, true)
            }
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::super::{Role, evaluate};
    use super::*;
    use crate::prove::sample;

    /// A random term of this width as written, and simplified.
    fn random(terms: &Terms, rng: &mut Rng, width: u32, depth: u32) -> [Term; 2] {
        use Binary::*;
        if depth == 0 {
            return match rng.u32(..3) {
                0 => [terms.number(sample(rng, width), width); 2],
                number => [terms.variable(number, Role::Given, width); 2],
            };
        }
        let (part, more) = (rng.u32(1..=width), rng.u32(1..4));
        let binaries = [And, Or, Xor, Add, Sub, Mul, Udiv, Urem, Sdiv, Srem, Shl, Lshr, Ashr];
        let (op, widths) = match rng.u32(..10) {
            0 => (Op::Not, vec![width]),
            1 | 2 if part < width => (Op::Concat, vec![part, width - part]),
            3 if part < width => (Op::SignExtend, vec![part]),
            4 | 5 => (Op::Slice(rng.u32(..=more)), vec![width + more]),
            6 => (Op::If, vec![1, width, width]),
            7 if width == 1 => (Op::Binary([Eq, Ult, Slt][rng.usize(..3)]), vec![more; 2]),
            _ => (Op::Binary(binaries[rng.usize(..binaries.len())]), vec![width; 2]),
        };
        let operand = |&width: &u32| {
            let depth = rng.u32(..depth);
            random(terms, rng, width, depth).into()
        };
        let (written, simplified): (Vec<Term>, Vec<Term>) = widths.iter().map(operand).unzip();
        [terms.intern(op.clone(), width, &written), terms.make(op, width, &simplified)]
    }

    #[test]
    fn simplifying_changes_no_value() {
        for seed in 0..20_000 {
            let (terms, rng) = (Terms::default(), &mut Rng::with_seed(seed));
            let width = rng.u32(1..7);
            let mut roots = random(&terms, rng, width, 4);
            let (nodes, _) = terms.extract(&mut roots);
            let values = evaluate(&nodes, |_, width| sample(rng, width));
            assert_eq!(values[roots[0].index()], values[roots[1].index()], "seed {seed}");
        }
    }
}
