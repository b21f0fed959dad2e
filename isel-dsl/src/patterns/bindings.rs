//! What the names in a source pattern stand for.

use super::{Name, NodeId, Op, Trees};
use crate::model::{ComplexId, Model, OperatorId};

/// The nodes that patterns treat specially.
#[derive(Debug, Default)]
pub struct Special {
    pub imm: Option<OperatorId>,
    pub timm: Option<OperatorId>,
    pub fpimm: Option<OperatorId>,
    pub tfpimm: Option<OperatorId>,
    pub bitconvert: Option<OperatorId>,
    pub in_reg: Option<OperatorId>,
    pub build_vector: Option<OperatorId>,
    pub splat_vector: Option<OperatorId>,
}

impl Special {
    pub fn new(records: &crate::records::Records, model: &Model) -> Self {
        let node = |name| model.meanings.operator(records.def(name)?);
        Self {
            imm: node("imm"),
            timm: node("timm"),
            fpimm: node("fpimm"),
            tfpimm: node("tfpimm"),
            bitconvert: node("bitconvert"),
            in_reg: node("in_reg"),
            build_vector: node("build_vector"),
            splat_vector: node("splat_vector"),
        }
    }

    /// What a node with this operator is sure to be.
    pub fn kind(&self, op: Op) -> Kind {
        match op {
            Op::Operator(id) if [self.imm, self.fpimm].contains(&Some(id)) => Kind::Constant,
            Op::Operator(id) if [self.timm, self.tfpimm].contains(&Some(id)) => Kind::Immediate,
            Op::Any(_) | Op::Register(_) => Kind::Anything,
            _ => Kind::Node,
        }
    }
}

/// What is known of a matched value. Later variants say more.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Anything,
    /// Some node that is no constant.
    Node,
    Constant,
    /// A target constant.
    Immediate,
}

#[derive(Debug, Clone, Copy)]
pub struct Binding {
    pub name: Name,
    pub node: NodeId,
    pub kind: Kind,
    /// Set if the name stands for results of a complex pattern: that pattern, and the first of them.
    pub complex: Option<(ComplexId, usize)>,
    pub occurrences: usize,
    /// It names both a complex pattern's result and something else, which nothing compares.
    pub is_ambiguous: bool,
}

#[derive(Debug, Default)]
pub struct Bindings(pub Vec<Binding>);

impl Bindings {
    pub fn get(&self, name: Name) -> Option<&Binding> {
        self.0.iter().find(|binding| binding.name == name)
    }

    /// Replaces the bindings by those of `source`.
    pub fn read<T>(&mut self, model: &Model, special: &Special, trees: &Trees<T>, source: NodeId) {
        self.0.clear();
        Walk { bindings: self, model, special, trees }.visit(source, false, None);
    }
}

struct Walk<'a, T> {
    bindings: &'a mut Bindings,
    model: &'a Model,
    special: &'a Special,
    trees: &'a Trees<T>,
}

impl<T> Walk<'_, T> {
    fn visit(&mut self, node: NodeId, is_immediate: bool, complex: Option<(ComplexId, usize)>) {
        let (model, trees) = (self.model, self.trees);
        let op = trees[node].op;
        if let Some(name) = trees[node].name {
            let complex =
                complex.or(if let Op::ComplexLeaf(id) = op { Some((id, 0)) } else { None });
            let declared = complex
                .and_then(|(id, index)| model.complex_patterns[id].results.as_ref()?.get(index));
            let kind = match (complex, declared) {
                (_, Some(result)) if result.is_immediate => Kind::Immediate,
                (Some(_), _) => Kind::Anything,
                _ if is_immediate => Kind::Immediate,
                _ => self.special.kind(op),
            };
            self.bind(Binding { name, node, kind, complex, occurrences: 1, is_ambiguous: false });
        }
        let mut first_result = 0;
        for (index, &child) in trees.children(node).iter().enumerate() {
            match op {
                Op::Operator(id) => {
                    self.visit(child, model.operators[id].imm_args.contains(&index), None)
                }
                Op::Complex(id) => {
                    self.visit(child, false, Some((id, first_result)));
                    first_result += super::operands::width(model, trees[child].op);
                }
                _ => self.visit(child, false, None),
            }
        }
    }

    fn bind(&mut self, new: Binding) {
        let Some(old) = self.bindings.0.iter_mut().find(|old| old.name == new.name) else {
            return self.bindings.0.push(new);
        };
        let is_result = |binding: &Binding| {
            binding.complex.is_some() && !matches!(self.trees[binding.node].op, Op::ComplexLeaf(_))
        };
        let is_ambiguous =
            old.is_ambiguous || old.complex != new.complex && (is_result(old) || is_result(&new));
        let best = if (new.complex.is_some(), new.kind) > (old.complex.is_some(), old.kind) {
            new
        } else {
            *old
        };
        *old = Binding { occurrences: old.occurrences + 1, is_ambiguous, ..best };
    }
}
