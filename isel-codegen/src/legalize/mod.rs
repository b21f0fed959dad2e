//! Rewrites nodes until the target can select them: legal types first, then legal operations.
//!
//! A value of an illegal type is never computed. Each rule computes its bits in other types and
//! wraps them in a *shell*, such as a `trunc`, a `build_pair` or a `build_vector`. The value's users
//! take the bits that they need out of the shell (see `bits`), and so every shell ends up dead. A
//! rule only makes one step, and the rewrite engine brings its nodes here again.

mod actions;
pub(crate) mod bits;
pub(crate) mod classes;
pub(crate) mod divisors;
mod expand;
mod float;
mod forms;
mod memory;
mod promote;
pub(crate) mod reciprocal;
mod vector;

pub use actions::Actions;
pub(crate) use forms::conditions;
pub use isel_runtime::Action;
pub(crate) use vector::funnel_amount;

use crate::Target;

use isel_runtime::{Dag, Opcode, Results, Value, ValueType};
use smallvec::smallvec;

/// What should become of a node.
pub(crate) enum Outcome {
    /// All its types are legal. Its action is still to be looked at.
    LegalTypes,
    /// It is a shell, or nothing can be done.
    Keep,
    Replace(Results),
    /// It needs a generic `Split` rewrite, or else an `Expand` one.
    Split,
    /// It needs a generic `Soften` rewrite.
    Soften,
    /// It needs a generic `Promote` rewrite to this type, or else an `Expand` one.
    Promote(ValueType),
    /// It needs an `Expand` rewrite.
    Expand,
}

impl Outcome {
    fn or_expand(results: Option<Results>) -> Self {
        results.map_or(Self::Expand, Self::Replace)
    }
}

pub(crate) struct Legalizer<'a> {
    pub dag: &'a mut Dag,
    pub actions: &'a Actions,
}

/// The type that selects an operation's action.
#[inline(always)]
fn key_type(dag: &Dag, node: Value) -> ValueType {
    dag.ty(if dag.opcode(node).is_keyed_by_operand() { dag.operand(node, 0) } else { node })
}

/// Whether each lane of the result depends on the same lane of the operands alone.
fn is_lanewise(opcode: Opcode) -> bool {
    let between = |first, last| (first..=last).contains(&opcode);
    between(Opcode::ADD, Opcode::VSELECT) && opcode != Opcode::BITCAST || opcode == Opcode::FREEZE
}

/// Makes the types of a node legal.
#[inline(always)]
pub(crate) fn legalize_types(dag: &mut Dag, target: &impl Target, node: Value) -> Outcome {
    let (actions, opcode) = (target.actions(), dag.opcode(node));
    if matches!(opcode, Opcode::LOAD | Opcode::STORE | Opcode::ATOMIC_LOAD | Opcode::ATOMIC_STORE) {
        return memory::legalize(dag, target, node).map_or(Outcome::LegalTypes, Outcome::Replace);
    }
    let is_legal = |value| actions.is_legal_type(dag.ty(value));
    let are_legal = match *dag.operands(node) {
        [only] => is_legal(only),
        [first, second] => is_legal(first) && is_legal(second),
        ref operands => operands.iter().copied().all(is_legal),
    };
    if are_legal && is_legal(node) && dag.results(node).skip(1).all(is_legal) {
        return Outcome::LegalTypes;
    }
    replace_types(dag, actions, node)
}

#[inline(never)]
fn replace_types(dag: &mut Dag, actions: &Actions, node: Value) -> Outcome {
    let opcode = dag.opcode(node);
    let is_illegal = |&value: &Value| {
        !actions.is_legal_type(dag.ty(value)) && dag.opcode(value) != Opcode::TARGET_CONSTANT
    };
    let mut culprit = dag.results(node).chain(dag.operands(node).iter().copied()).find(is_illegal);
    if culprit.is_some() && actions.has_own_forms() {
        culprit = forms::other_values(dag, node).find(is_illegal);
    }
    let Some(culprit) = culprit else { return Outcome::LegalTypes };
    let (ty, result) = (dag.ty(culprit), dag.ty(node));
    if culprit == node && bits::is_shell(dag, node) {
        return Outcome::Keep;
    }
    let mut legalizer = Legalizer { dag, actions };
    if let Some(value) = legalizer.move_bits(node) {
        return Outcome::Replace(smallvec![value]);
    }
    // A rewrite may reach a variable lane by shifts.
    if matches!(opcode, Opcode::EXTRACT_VECTOR_ELT | Opcode::INSERT_VECTOR_ELT)
        && legalizer
            .dag
            .operands(node)
            .last()
            .is_some_and(|&it| legalizer.dag.as_bits(it).is_none())
    {
        return Outcome::Expand;
    }
    if !is_lanewise(opcode) {
        return Outcome::or_expand(legalizer.expand(node));
    }
    let word = actions.word().bits();
    if result.is_vector() {
        Outcome::or_expand(legalizer.vector_operation(node))
    } else if ty.is_float() {
        legalizer.soften(node, ty)
    } else if ty.bits() > word && ty.bits().is_power_of_two() {
        legalizer.split_integer(node, ty)
    } else {
        legalizer.promote_integer(node, ty, ValueType::int(ty.bits().next_power_of_two().max(word)))
    }
}

impl Legalizer<'_> {
    fn split_integer(&mut self, node: Value, ty: ValueType) -> Outcome {
        if self.dag.opcode(node) != Opcode::FREEZE {
            return Outcome::Split;
        }
        // A rewrite would freeze its input first, since it uses that twice.
        let (whole, half) = (self.dag.operand(node, 0), ValueType::int(ty.bits() / 2));
        let halves = [0, half.bits()].map(|offset| {
            let part = self.slice(whole, offset, half);
            self.like(node, half, &[part])
        });
        Outcome::Replace(smallvec![self.dag.node(Opcode::BUILD_PAIR, ty, &halves)])
    }

    fn promote_integer(&mut self, node: Value, ty: ValueType, wide: ValueType) -> Outcome {
        self.promote(node, ty, wide).map_or(Outcome::Promote(wide), Outcome::Replace)
    }

    /// Applies the action of a node whose types are legal.
    #[inline(always)]
    pub fn apply_action(&mut self, node: Value) -> Outcome {
        let (opcode, ty) = (self.dag.opcode(node), key_type(self.dag, node));
        let action = match (opcode, self.actions.get(opcode, ty)) {
            (Opcode::EXTRACT_VECTOR_ELT, _)
                if self.dag.as_unsigned(self.dag.operand(node, 1)).is_some() =>
            {
                Action::Legal
            }
            (_, Some(action)) => action,
            (Opcode::FREEZE, _) => Action::Legal,
            _ if opcode.is_expanded_by_default() => Action::Expand,
            _ if ty.is_vector() && is_lanewise(opcode) => Action::Scalarize,
            _ => Action::Legal,
        };
        if action == Action::Legal { Outcome::Keep } else { self.carry_out(action, node, ty) }
    }

    #[inline(never)]
    fn carry_out(&mut self, action: Action, node: Value, ty: ValueType) -> Outcome {
        Outcome::or_expand(match action {
            Action::Promote(wide) if ty.is_float() => self.promote_float(node, ty, wide),
            Action::Promote(wide) => return self.promote_integer(node, ty, wide),
            Action::Bitcast(other) => Some(self.on_bits(node, ty, other)),
            Action::Split if ty.is_vector() => self.in_chunks(node, ty.lanes().div_ceil(2)),
            Action::Split if ty.bits().is_power_of_two() => return self.split_integer(node, ty),
            Action::Scalarize => self.in_chunks(node, 1),
            _ => None,
        })
    }

    /// A node like `node` with one result, and other operands.
    fn like(&mut self, node: Value, ty: ValueType, operands: &[Value]) -> Value {
        self.dag.build(self.dag.spec_like(node, &[ty], operands))
    }
}
