//! Applies each node's own constraints to the types of a tree.

use super::report::counted;
use super::{Drafter, Place, Spot, Step, TypeVariable};
use crate::model::{
    ComplexId, Constraint, InstructionId, Meaning, OperandKind, OperandTypeId, OperatorId,
    Reported, Rule, TypeKind,
};
use crate::patterns::operands::{self, Fill, Mismatch};
use crate::patterns::type_sets::{Family, Relation, SetId};
use crate::patterns::{NodeId, Op};

/// Who asks for a type.
#[derive(Debug, Clone, Copy)]
pub(super) enum Demand {
    Cast,
    /// What a leaf is written as.
    Own,
    By(NodeId),
    /// Another node with the same name.
    Name,
    /// The root of the source.
    Replaces,
    /// A node's constraint between this and another type: the relation, or equality; the other; and whether
    /// this comes first in the relation.
    Related(NodeId, Option<Relation>, Spot, bool),
}

#[derive(Debug, Clone, Copy)]
pub(super) struct CommonTypes {
    pub i32: SetId,
    pub other: SetId,
    pub address: SetId,
}

impl Drafter<'_> {
    #[inline]
    pub(super) fn narrow(&mut self, spot: Spot, set: SetId, why: Place, demand: Demand) -> Step {
        let left = self.sets.merge(self.variable(spot).set, set);
        self.update(spot, left, TypeVariable { set, why }, demand)
    }

    /// Sets the type to what `wanted` has left of it.
    #[inline]
    fn update(&mut self, spot: Spot, left: SetId, wanted: TypeVariable, demand: Demand) -> Step {
        let Some(index) = self.trees[spot.0].types.range().nth(spot.1) else { return Ok(()) };
        if self.trees.types[index].set != left {
            if self.reports_clashes && !self.sets.is_possible(left) {
                return Err(self.clash(spot, wanted, demand));
            }
            self.trees.types[index] = TypeVariable { set: left, why: wanted.why };
            self.changed = true;
        }
        Ok(())
    }

    /// Narrows `spot` to the types of `other`.
    #[inline]
    pub(super) fn follow(&mut self, spot: Spot, other: Spot, demand: Demand) -> Step {
        let TypeVariable { set, why } = self.variable(other);
        self.narrow(spot, set, why, demand)
    }

    pub(super) fn unify(&mut self, user: NodeId, a: Spot, b: Spot) -> Step {
        self.follow(a, b, Demand::Related(user, None, b, true))?;
        self.follow(b, a, Demand::Related(user, None, a, false))
    }

    fn restrict(&mut self, spot: Spot, family: Family, why: Place, demand: Demand) -> Step {
        let set = self.variable(spot).set;
        let left = self.sets.restrict(set, family);
        if left == set {
            return Ok(());
        }
        let set = self.sets.restrict(SetId::UNKNOWN, family);
        self.update(spot, left, TypeVariable { set, why }, demand)
    }

    fn relate(&mut self, user: NodeId, relation: Relation, a: Spot, b: Spot) -> Step {
        let (first, second) = (self.variable(a), self.variable(b));
        let left = self.sets.relate(relation, first.set, second.set);
        // Where nothing is left, the message shows both as they were.
        let why = |left, other: TypeVariable| {
            if self.sets.is_possible(left) {
                TypeVariable { why: self.places[user], ..other }
            } else {
                other
            }
        };
        let wanted = (why(left.0, second), why(left.1, first));
        self.update(a, left.0, wanted.0, Demand::Related(user, Some(relation), b, true))?;
        self.update(b, left.1, wanted.1, Demand::Related(user, Some(relation), a, false))
    }

    /// One pass over a tree.
    pub(super) fn apply(&mut self, node: NodeId) -> Step {
        let own = match self.trees[node].op {
            Op::Operator(id) => return self.apply_operator(node, id),
            Op::Instruction(id) => return self.apply_instruction(node, id),
            Op::Complex(id) => return self.apply_complex(node, id),
            Op::Integer(_) | Op::AllOnes | Op::AllZeros => return self.apply_literal(node),
            Op::Any(Some(def)) => {
                let is_named = self.trees[node].name.is_some();
                match self.model.meanings.of(def) {
                    Meaning::Class(_) if !is_named && self.is_class_itself(def) => self.common.i32,
                    Meaning::Class(class) => self.sets.of_class(class),
                    Meaning::Type(_) if !is_named => self.common.other,
                    Meaning::Type(index) => self.sets.of(self.model.meanings.type_at(index)),
                    _ => self
                        .model
                        .meanings
                        .operand_type(def)
                        .map_or(SetId::UNKNOWN, |ty| self.operand_set(ty)),
                }
            }
            Op::Register(register) => self.sets.of_register(register),
            Op::SubReg(_) => self.common.i32,
            Op::CondCode(_) => self.common.other,
            Op::ComplexLeaf(id) => self.sets.of(&self.model.complex_patterns[id].ty),
            _ => return self.apply_plumbing(node),
        };
        self.narrow(Spot(node, 0), own, self.places[node], Demand::Own)
    }

    /// Whether the def is a `RegisterClass`, and not a `RegisterOperand`.
    fn is_class_itself(&self, def: crate::records::RecordId) -> bool {
        let ty = self.model.meanings.operand_type(def);
        self.strict
            || ty.is_some_and(|ty| {
                matches!(self.model.operand_types[ty].kind, OperandKind::Class(_))
            })
    }

    fn apply_children(&mut self, node: NodeId) -> Step {
        self.trees[node].children.range().try_for_each(|at| self.apply(self.trees.children[at]))
    }

    fn apply_literal(&mut self, node: NodeId) -> Step {
        let family = match (self.trees[node].op, self.strict) {
            (Op::Integer(_), false) => Family::Integer,
            (Op::Integer(_), true) => Family::Number,
            (_, true) => Family::Vector,
            (_, false) => return Ok(()),
        };
        self.restrict(Spot(node, 0), family, self.places[node], Demand::Own)
    }

    fn apply_plumbing(&mut self, node: NodeId) -> Step {
        self.apply_children(node)?;
        match self.trees[node].op {
            Op::Pick(result) if !matches!(self.trees[self.child(node, 0)].op, Op::Any(_)) => {
                self.unify(node, Spot(node, 0), Spot(self.child(node, 0), result as usize))
            }
            Op::InRegister => {
                self.unify(node, Spot(self.child(node, 0), 0), Spot(self.child(node, 1), 0))
            }
            Op::Transform(_) if self.strict => {
                self.restrict(Spot(node, 0), Family::Number, self.places[node], Demand::By(node))
            }
            Op::InOrder => {
                let last = self.child(node, self.trees.children(node).len() - 1);
                (0..self.result_count(node))
                    .try_for_each(|result| self.unify(node, Spot(last, result), Spot(node, result)))
            }
            Op::Results => {
                let mut children = self.children(node);
                children.retain(|&mut child| self.result_count(child) > 0);
                (children.into_iter().enumerate()).try_for_each(|(index, child)| {
                    self.unify(node, Spot(child, 0), Spot(node, index))
                })
            }
            _ => Ok(()),
        }
    }

    fn apply_complex(&mut self, node: NodeId, id: ComplexId) -> Step {
        let (model, place) = (self.model, self.places[node]);
        let pattern = &model.complex_patterns[id];
        let is_untyped = |ty: crate::model::TypeId| {
            model.types[ty].kind == TypeKind::Opaque && model.types[ty].name == "Untyped"
        };
        if !pattern.ty.simple().is_some_and(is_untyped) {
            let set = self.sets.of(&pattern.ty);
            self.narrow(Spot(node, 0), set, place, Demand::By(node))?;
        }
        self.apply_children(node)?;
        for (result, child) in pattern.results.iter().flatten().zip(self.children(node)) {
            if let Some(ty) = result.ty {
                self.narrow(Spot(child, 0), self.sets.of_type(ty), place, Demand::By(node))?;
            }
        }
        Ok(())
    }

    fn apply_operator(&mut self, node: NodeId, id: OperatorId) -> Step {
        self.apply_children(node)?;
        let operator = &self.model.operators[id];
        operator
            .constraints
            .iter()
            .try_for_each(|constraint| self.apply_constraint(node, operator.results, constraint))
    }

    fn position(&mut self, node: NodeId, results: usize, position: usize) -> Step<Spot> {
        let Some(index) = position.checked_sub(results) else { return Ok(Spot(node, position)) };
        match self.trees.children(node).get(index) {
            Some(&child) => Ok(Spot(child, 0)),
            None => {
                let has = counted(self.trees.children(node).len(), "operand");
                let message = format!(
                    "{} has {has}, but its type profile constrains operand {index}",
                    self.describe_op(node)
                );
                Err(self.error_at(node, message))
            }
        }
    }
}

impl<'a> Drafter<'a> {
    fn apply_constraint(
        &mut self,
        node: NodeId,
        results: usize,
        constraint: &'a Constraint,
    ) -> Step {
        let spot = self.position(node, results, constraint.position)?;
        let (place, demand) = (self.places[node], Demand::By(node));
        let (relation, other) = match constraint.rule {
            Rule::Is(ref ty) => {
                let set = self.sets.of(ty);
                return self.narrow(spot, set, place, demand);
            }
            Rule::Pointer => return self.narrow(spot, self.common.address, place, demand),
            Rule::Integer => return self.restrict(spot, Family::Integer, place, demand),
            Rule::Float => return self.restrict(spot, Family::Float, place, demand),
            Rule::Vector => return self.restrict(spot, Family::Vector, place, demand),
            Rule::SameAs(other) => {
                let other = self.position(node, results, other)?;
                return self.unify(node, spot, other);
            }
            Rule::VectorOf(ref element) => {
                let element = self.sets.of(element);
                return self.relate_to_set(node, Relation::ElementOf, element, spot);
            }
            Rule::NamesSmallerThan(other) => {
                let other = self.position(node, results, other)?;
                let (Op::Any(Some(def)), None) = (self.trees[spot.0].op, self.trees[spot.0].name)
                else {
                    return Ok(());
                };
                let Some(named) = self.model.meanings.value_type(def) else { return Ok(()) };
                let named = self.sets.of(named);
                return self.relate_to_set(node, Relation::Smaller, named, other);
            }
            Rule::SmallerThan(other) => (Relation::Smaller, other),
            Rule::ElementOf(other) => (Relation::ElementOf, other),
            Rule::SubVectorOf(other) => (Relation::SubVectorOf, other),
            Rule::SameLanesAs(other) => (Relation::SameLanes, other),
            Rule::SameSizeAs(other) => (Relation::SameSize, other),
        };
        let other = self.position(node, results, other)?;
        self.relate(node, relation, spot, other)
    }

    fn relate_to_set(
        &mut self,
        user: NodeId,
        relation: Relation,
        first: SetId,
        spot: Spot,
    ) -> Step {
        let left = self.sets.relate(relation, first, self.variable(spot).set).1;
        let set = self.sets.relate(relation, first, SetId::UNKNOWN).1;
        self.update(spot, left, TypeVariable { set, why: self.places[user] }, Demand::By(user))
    }

    pub(super) fn operand_set(&mut self, ty: OperandTypeId) -> SetId {
        match &self.model.operand_types[ty].kind {
            OperandKind::Class(class) | OperandKind::RegisterOperand(class) => {
                self.sets.of_class(*class)
            }
            OperandKind::Value(ty) => self.sets.of(ty),
            OperandKind::Pointer => self.common.address,
            OperandKind::Unknown => SetId::UNKNOWN,
        }
    }

    fn apply_instruction(&mut self, node: NodeId, id: InstructionId) -> Step {
        let (instruction, place, demand) =
            (&self.model.instructions[id], self.places[node], Demand::By(node));
        let outputs = usize::from(self.output_counts[id]);
        let explicit = outputs.min(instruction.defs);
        // Over our prelude a leaf gets its own type first, so that a clash blames the instruction.
        if self.strict {
            self.apply_children(node)?;
        }
        for result in 0..self.result_count(node) {
            let set = match (result.checked_sub(explicit), instruction.implicit_result) {
                (None, _) => self.operand_set(instruction.operands[result].ty),
                (Some(0), Some(ty)) => self.sets.of_type(ty),
                (Some(index), _) if self.strict && index < instruction.implicit_defs.len() => {
                    self.sets.of_register(instruction.implicit_defs[index])
                }
                _ => SetId::UNKNOWN,
            };
            self.narrow(Spot(node, result), set, place, demand)?;
        }
        let fills = operands::assign(self.model, instruction, outputs, &self.trees, node);
        let fills = fills.map_err(|mismatch| self.wrong_operand_count(node, id, mismatch))?;
        if instruction.name == "INSERT_SUBREG" && !self.trees.children(node).is_empty() {
            self.unify(node, Spot(node, 0), Spot(self.child(node, 0), 0))?;
        }
        for fill in fills {
            if let Fill::Child(child, Some(ty)) = fill {
                let set = self.operand_set(ty);
                self.narrow(Spot(child, 0), set, place, demand)?;
            }
        }
        if self.strict { Ok(()) } else { self.apply_children(node) }
    }

    #[cold]
    fn wrong_operand_count(
        &mut self,
        node: NodeId,
        id: InstructionId,
        mismatch: Mismatch,
    ) -> Reported {
        let (model, instruction) = (self.model, &self.model.instructions[id]);
        let inputs = &instruction.operands[usize::from(self.output_counts[id])..];
        let required = inputs.iter().filter(|operand| !model.operand_types[operand.ty].has_default);
        let given = self
            .children(node)
            .iter()
            .filter(|&&child| self.trees[child].op != Op::InRegister)
            .count();
        let count = format!(
            "'{}' takes {}, but has {given}",
            instruction.name,
            counted(required.count(), "operand")
        );
        let error = match mismatch {
            Mismatch::TooFew(index) => self.diagnostic(
                self.places[node],
                format!("{count}: ${} is missing", instruction.operands[index].name),
            ),
            Mismatch::TooMany(extra) => self.diagnostic(self.places[extra], count),
        };
        let show = |operand: &crate::model::Operand| {
            let ty = &model.operand_types[operand.ty];
            format!(
                "{}:${}{}",
                ty.name,
                operand.name,
                if ty.has_default { " (has a default)" } else { "" }
            )
        };
        let list: Vec<_> = inputs.iter().map(show).collect();
        self.report(if list.is_empty() {
            error
        } else {
            error.with_note(format!("its operands are {}", list.join(", ")))
        })
    }
}
