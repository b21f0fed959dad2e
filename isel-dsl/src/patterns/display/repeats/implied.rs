//! Which of a source's types LLVM checks: those that do not follow from the ones checked before.

use std::ops::Range;

use crate::model::{Meaning, Model, OperandKind, Rule};
use crate::patterns::type_sets::{Family, Relation, SetId, TypeSets};
use crate::patterns::{NodeId, Op, Trees};

/// A node where it occurs in the source.
pub struct Occurrence {
    pub node: NodeId,
    pub children: Vec<usize>,
    types: Range<usize>,
}

/// What is known of a source's types so far.
pub struct Implied<'a> {
    model: &'a Model,
    trees: &'a Trees,
    sets: TypeSets<'a>,
    /// Children come first, so the root is last.
    pub nodes: Vec<Occurrence>,
    known: Vec<SetId>,
}

impl<'a> Implied<'a> {
    pub fn new(model: &'a Model, trees: &'a Trees) -> Self {
        Self { model, trees, sets: TypeSets::new(model), nodes: Vec::new(), known: Vec::new() }
    }

    /// Starts on a source, and gives its root.
    pub fn start(&mut self, source: NodeId) -> usize {
        self.nodes.clear();
        self.known.clear();
        let root = self.add(source);
        self.spread();
        root
    }

    fn add(&mut self, node: NodeId) -> usize {
        let (model, trees) = (self.model, self.trees);
        let children = trees.children(node).iter().map(|&child| self.add(child)).collect();
        let start = self.known.len();
        for &ty in trees.types(node) {
            let set = match trees[node].op {
                Op::Integer(_) => self.sets.restrict(SetId::UNKNOWN, Family::Integer),
                Op::CondCode(_) | Op::Type(_) | Op::SubReg(_) => self.sets.of_type(ty),
                Op::Any(Some(def)) if model.meanings.of(def) == Meaning::Nothing => {
                    match model.meanings.operand_type(def).map(|ty| &model.operand_types[ty].kind) {
                        Some(OperandKind::Value(ty)) => self.sets.of(ty),
                        _ => self.addresses(),
                    }
                }
                _ => SetId::UNKNOWN,
            };
            self.known.push(set);
        }
        self.nodes.push(Occurrence { node, children, types: start..self.known.len() });
        self.nodes.len() - 1
    }

    fn addresses(&mut self) -> SetId {
        self.sets.simple(self.sets.families.addresses())
    }

    /// The results whose types are not known yet. They are from then on.
    pub fn learn(&mut self, at: usize) -> Vec<usize> {
        let mut checked = Vec::new();
        for (result, variable) in self.nodes[at].types.clone().enumerate() {
            let actual = self.sets.of_type(self.trees.types(self.nodes[at].node)[result]);
            if self.sets.canonical(self.known[variable]) != actual {
                self.known[variable] = actual;
                self.spread();
                checked.push(result);
            }
        }
        checked
    }

    fn spread(&mut self) {
        let mut before = Vec::new();
        while before != self.known {
            before.clone_from(&self.known);
            for at in 0..self.nodes.len() {
                if let Op::Operator(id) = self.trees[self.nodes[at].node].op {
                    for constraint in &self.model.operators[id].constraints {
                        self.apply(at, constraint.position, &constraint.rule);
                    }
                }
            }
        }
    }

    fn variable(&self, at: usize, position: usize) -> Option<usize> {
        let Occurrence { children, types, .. } = &self.nodes[at];
        match position.checked_sub(types.len()) {
            None => Some(types.start + position),
            Some(index) => self.nodes[*children.get(index)?].types.clone().next(),
        }
    }

    fn apply(&mut self, at: usize, position: usize, rule: &'a Rule) -> Option<()> {
        let variable = self.variable(at, position)?;
        let set = self.known[variable];
        let mut relate = |relation, other| {
            let other = self.variable(at, other)?;
            let (first, second) = self.sets.relate(relation, set, self.known[other]);
            self.known[other] = second;
            Some(first)
        };
        self.known[variable] = match *rule {
            Rule::SmallerThan(other) => relate(Relation::Smaller, other)?,
            Rule::ElementOf(other) => relate(Relation::ElementOf, other)?,
            Rule::SubVectorOf(other) => relate(Relation::SubVectorOf, other)?,
            Rule::SameLanesAs(other) => relate(Relation::SameLanes, other)?,
            Rule::SameSizeAs(other) => relate(Relation::SameSize, other)?,
            Rule::Integer => self.sets.restrict(set, Family::Integer),
            Rule::Float => self.sets.restrict(set, Family::Float),
            Rule::Vector => self.sets.restrict(set, Family::Vector),
            Rule::Is(ref ty) => {
                let wanted = self.sets.of(ty);
                self.sets.merge(set, wanted)
            }
            Rule::Pointer => {
                let wanted = self.addresses();
                self.sets.merge(set, wanted)
            }
            Rule::VectorOf(ref element) => {
                let element = self.sets.of(element);
                self.sets.relate(Relation::ElementOf, element, set).1
            }
            Rule::SameAs(other) => {
                let other = self.variable(at, other)?;
                let left = self.sets.merge(set, self.known[other]);
                self.known[other] = self.sets.merge(self.known[other], left);
                left
            }
            Rule::NamesSmallerThan(other) => {
                let operand = self.nodes[at]
                    .children
                    .get(position.checked_sub(self.nodes[at].types.len())?)?;
                let (Op::Type(named), other) =
                    (self.trees[self.nodes[*operand].node].op, self.variable(at, other)?)
                else {
                    return None;
                };
                self.known[other] = self
                    .sets
                    .relate(Relation::Smaller, self.sets.of_type(named), self.known[other])
                    .1;
                set
            }
        };
        Some(())
    }
}
