//! Gives conditions, shift amounts and indices the types in which a target's patterns want them.
//!
//! Until then a condition is an `i1` and the others are `i32`, whether those are legal or not. So one
//! set of generic rewrites serves every target.

use super::Legalizer;
use crate::nodes::Values;
use crate::{Build, known_bits};
use isel_runtime::{Dag, Opcode, Results, Value, ValueType};

/// The result that is a condition, and the operand that is one.
pub(crate) fn conditions(opcode: Opcode) -> (Option<usize>, Option<usize>) {
    use Opcode as O;
    match opcode {
        O::SETCC | O::IS_FPCLASS => (Some(0), None),
        O::SADDO | O::UADDO | O::SSUBO | O::USUBO | O::SMULO | O::UMULO => (Some(1), None),
        O::UADDO_CARRY | O::USUBO_CARRY => (Some(1), Some(2)),
        O::SELECT | O::BRCOND => (None, Some(0)),
        _ => (None, None),
    }
}

/// The operand that counts bits or lanes.
fn count(opcode: Opcode) -> Option<usize> {
    use Opcode as O;
    match opcode {
        O::SHL | O::SRL | O::SRA | O::ROTL | O::ROTR => Some(1),
        O::EXTRACT_ELEMENT | O::EXTRACT_VECTOR_ELT | O::EXTRACT_SUBVECTOR => Some(1),
        O::FSHL | O::FSHR | O::INSERT_VECTOR_ELT => Some(2),
        _ => None,
    }
}

/// The results and operands of a node, but for the scalars that get their types here.
pub(super) fn other_values(dag: &Dag, node: Value) -> impl Iterator<Item = Value> {
    let ((result, operand), count) = (conditions(dag.opcode(node)), count(dag.opcode(node)));
    let results = dag.results(node).enumerate().map(move |(at, it)| (Some(at) == result, it));
    let operands = dag.operands(node).iter().enumerate();
    let operands = operands.map(move |(at, &it)| ([operand, count].contains(&Some(at)), it));
    results
        .chain(operands)
        .filter(|&(has_form, it)| !has_form || dag.ty(it).is_vector())
        .map(|it| it.1)
}

impl Legalizer<'_> {
    /// Replaces a legal node that takes or gives a condition as an `i1`.
    pub(crate) fn with_own_conditions(&mut self, node: Value) -> Option<Results> {
        let (dag, wanted) = (&mut *self.dag, self.actions.comparison());
        let (result, operand) = conditions(dag.opcode(node));
        let (mut types, mut operands) =
            (dag.data_types(node), Values::from_slice(dag.operands(node)));
        let result = result.filter(|&at| types[at] == ValueType::I1);
        let operand = operand.filter(|&at| dag.ty(operands[at]) == ValueType::I1);
        result.or(operand).filter(|_| wanted != ValueType::I1)?;
        result.inspect(|&at| types[at] = wanted);
        operand.inspect(|&at| operands[at] = dag.resize(Opcode::ZERO_EXTEND, operands[at], wanted));
        let new = dag.build(dag.spec_like(node, &types, &operands));
        let mut results: Results = dag.results(new).collect();
        result.inspect(|&at| {
            results[at] = dag.resize(Opcode::ZERO_EXTEND, results[at], ValueType::I1)
        });
        Some(results)
    }

    /// Replaces a legal node whose amount or index has another type than patterns want.
    pub(crate) fn with_own_count(&mut self, node: Value) -> Option<Results> {
        let (opcode, ty) = (self.dag.opcode(node), self.dag.ty(node));
        let (at, mut operands) = (count(opcode)?, Values::from_slice(self.dag.operands(node)));
        let is_shift = super::is_lanewise(opcode);
        let wanted = if is_shift { self.actions.shift_amount(ty) } else { self.actions.index() };
        let given = self.dag.ty(operands[at]);
        if given == wanted || given.is_vector() {
            return None;
        }
        let fits = |&[whole]: &[Value; 1]| {
            let from = self.dag.ty(whole);
            from.bits() <= 64 && known_bits(self.dag, whole).max_unsigned(from) <= given.mask()
        };
        let [whole] =
            self.dag.as_node(operands[at], Opcode::TRUNCATE).filter(fits).unwrap_or([operands[at]]);
        operands[at] = self.dag.resize(Opcode::ZERO_EXTEND, whole, wanted);
        Some(Results::from_slice(&[self.like(node, ty, &operands)]))
    }
}
