//! Checks a DAG for the mistakes that would select wrong code in silence.

use super::{Dag, Value};
use crate::{Description, Opcode, Refusal, ValueType};

impl Dag {
    /// Checks that the graph has a root, and that the types of each live node fit its opcode.
    /// [`Matcher::select`](crate::Matcher::select) does this in debug builds.
    ///
    /// # Errors
    /// The first node that breaks a rule, and the rule.
    pub fn verify(&self, description: &Description<'_>) -> Result<(), (Value, Refusal)> {
        if !self.has_root && self.value_count() > 1 {
            let why =
                "the graph has no root, and only what its root needs is selected: call `set_root`";
            return Err((self.entry(), Refusal::new(why)));
        }
        match self.live_nodes().find_map(|node| Some((node, self.broken_rule(node)?))) {
            Some((node, rule)) => {
                let text = self.describe(node, description);
                Err((node, Refusal::new(format!("`{text}` is ill-typed: {rule}"))))
            }
            None => Ok(()),
        }
    }

    fn broken_rule(&self, node: Value) -> Option<&'static str> {
        use Opcode as O;
        let ty = self.ty(node);
        let given: smallvec::SmallVec<[ValueType; 4]> =
            self.operands(node).iter().map(|&it| self.ty(it)).collect();
        let all_like = |count| given.len() == count && given.iter().all(|&other| other == ty);
        let same_lanes = |from: ValueType| from.with_element(ty) == ty;
        let (holds, rule) = match (self.opcode(node), &given[..]) {
            (O::ADD | O::SUB | O::MUL | O::MULHS | O::MULHU | O::AND | O::OR | O::XOR, _)
            | (O::SDIV | O::UDIV | O::SREM | O::UREM | O::SMIN | O::SMAX | O::UMIN | O::UMAX, _)
            | (O::SADDSAT | O::UADDSAT | O::SSUBSAT | O::USUBSAT, _)
            | (O::SADDO | O::UADDO | O::SSUBO | O::USUBO | O::SMULO | O::UMULO, _) => {
                (ty.is_int() && all_like(2), "it takes two integers of its result's type")
            }
            (O::FADD | O::FSUB | O::FMUL | O::FDIV | O::FREM | O::FPOW, _)
            | (O::FMINNUM | O::FMAXNUM | O::FMINIMUM | O::FMAXIMUM, _) => {
                (ty.is_float() && all_like(2), "it takes two floats of its result's type")
            }
            (O::FMA | O::FMAD, _) => {
                (ty.is_float() && all_like(3), "it takes three floats of its result's type")
            }
            (
                O::FNEG | O::FABS | O::FSQRT | O::FCANONICALIZE | O::FCEIL | O::FFLOOR | O::FTRUNC,
                _,
            ) => (ty.is_float() && all_like(1), "it takes one float of its result's type"),
            (O::ABS | O::BSWAP | O::BITREVERSE | O::CTPOP | O::CTLZ | O::CTTZ, _) => {
                (ty.is_int() && all_like(1), "it takes one integer of its result's type")
            }
            (O::SHL | O::SRL | O::SRA | O::ROTL | O::ROTR, given) => (
                matches!(given, &[value, amount] if value == ty && ty.is_int() && amount.is_int()),
                "it takes an integer of its result's type, and an integer amount",
            ),
            (O::SETCC, given) => (
                matches!(given, &[left, right, _] if left == right && ty.is_int() && same_lanes(left)),
                "it takes two values of one type and a condition, and gives an integer for each lane",
            ),
            (O::SELECT | O::VSELECT, given) => (
                matches!(given, &[test, a, b] if test.is_int() && a == ty && b == ty),
                "it takes a condition and two values of its result's type",
            ),
            (O::SIGN_EXTEND | O::ZERO_EXTEND | O::ANY_EXTEND, given) => (
                matches!(given, &[from] if from.is_int() && ty.is_int() && same_lanes(from) && from.bits() < ty.bits()),
                "it takes narrower integers",
            ),
            (O::TRUNCATE, given) => (
                matches!(given, &[from] if from.is_int() && ty.is_int() && same_lanes(from) && from.bits() > ty.bits()),
                "it takes wider integers",
            ),
            (O::BITCAST, given) => (
                matches!(given, &[from] if from.bits() == ty.bits()),
                "it takes one value of its result's size",
            ),
            (O::BUILD_VECTOR, given) => (
                given.len() == ty.lanes() as usize
                    && given.iter().all(|&lane| lane == ty.element()),
                "it takes one value for each lane",
            ),
            _ => return None,
        };
        (!holds).then_some(rule)
    }
}
