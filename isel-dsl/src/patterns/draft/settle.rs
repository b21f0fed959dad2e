//! Over our prelude: chooses the types that inference leaves open, where the choice cannot matter.

use super::solve::Draft;
use super::{Drafter, Spot, Step};
use crate::diagnostics::Diagnostic;
use crate::model::{Meaning, OperandKind, Reported, TypeId, TypeKind};
use crate::patterns::type_sets::{Bits, SetId};
use crate::patterns::{NodeId, Op};

impl Drafter<'_> {
    fn is_unsettled(&self, set: SetId) -> bool {
        set == SetId::UNKNOWN || self.sets.is_open(set)
    }

    /// Narrows open types until one may narrow others, and says whether one did. It is an error if
    /// there is no ground to.
    pub(super) fn settle(&mut self, draft: &Draft) -> Step<bool> {
        let mut open = Vec::new();
        for &source in &draft.sources {
            self.collect_unsettled(source, None, &mut open);
        }
        for &(spot, parent) in &open {
            if self.settle_in_source(spot, parent, draft.is_rewrite) {
                return Ok(true);
            }
        }
        if open.is_empty() {
            draft.result.into_iter().for_each(|root| self.collect_unsettled(root, None, &mut open));
            let mut unsettled = None;
            for &(spot, parent) in &open {
                let Some(ty) = self.preferred(spot, parent) else {
                    unsettled.get_or_insert(spot);
                    continue;
                };
                self.prefer(spot, ty);
                let is_shared = open.iter().filter(|other| other.0.0 == spot.0).count() > 1;
                if is_shared || !self.is_isolated(spot.0, parent) {
                    return Ok(true);
                }
            }
            return unsettled.map_or(Ok(false), |spot| Err(self.cannot_infer(spot)));
        }
        open.first().map_or(Ok(false), |&(spot, _)| Err(self.cannot_infer(spot)))
    }

    /// Whether no other type depends on that of this node of a result, so that inference need not
    /// run again once it is chosen.
    fn is_isolated(&self, node: NodeId, parent: Option<NodeId>) -> bool {
        let is_constant = matches!(self.trees[node].op, Op::Integer(_) | Op::Transform(_));
        let is_free = match parent.map(|parent| self.trees[parent].op) {
            Some(Op::Instruction(id)) => self.model.instructions[id].name != "INSERT_SUBREG",
            op => matches!(op, Some(Op::Transform(_))),
        };
        is_constant && is_free && self.trees[node].name.is_none()
    }

    /// Each with its parent, children first.
    fn collect_unsettled(
        &self,
        node: NodeId,
        parent: Option<NodeId>,
        open: &mut Vec<(Spot, Option<NodeId>)>,
    ) {
        self.trees
            .children(node)
            .iter()
            .for_each(|&child| self.collect_unsettled(child, Some(node), open));
        let results = (0..self.result_count(node)).map(|result| Spot(node, result));
        open.extend(
            results
                .filter(|&spot| self.is_unsettled(self.variable(spot).set))
                .map(|spot| (spot, parent)),
        );
    }

    fn settle_in_source(&mut self, spot: Spot, parent: Option<NodeId>, is_rewrite: bool) -> bool {
        // A complex pattern's results are not matched, so their types test nothing.
        if parent.is_some_and(|parent| matches!(self.trees[parent].op, Op::Complex(_))) {
            return self.type_named("i32").is_some_and(|ty| self.prefer(spot, ty));
        }
        // Selection sees only the types that registers hold, but for target constants.
        let (legal, set) = (self.sets.families.legal, self.variable(spot).set);
        let types = if set == SetId::UNKNOWN {
            self.sets.families.universe
        } else {
            self.sets.in_any_mode(set)
        };
        let narrows = !is_rewrite && !(types & legal).is_empty() && !(types - legal).is_empty();
        if narrows {
            self.choose(spot, |types| types & legal);
        }
        narrows
    }

    /// Chooses `ty` where it is possible, and else the first type.
    pub(super) fn prefer(&mut self, spot: Spot, ty: TypeId) -> bool {
        self.choose(spot, |types| {
            if types.contains(ty) { Bits::one(ty) } else { types.iter().take(1).collect() }
        });
        true
    }

    fn preferred(&self, Spot(node, result): Spot, parent: Option<NodeId>) -> Option<TypeId> {
        let set = self.variable(Spot(node, result)).set;
        let types = self.sets.in_any_mode(set);
        let first_of = |names: [&str; 2]| {
            let named = names.into_iter().filter_map(|name| self.type_named(name));
            named.chain(types.iter()).find(|&ty| set == SetId::UNKNOWN || types.contains(ty))
        };
        let parent_op = parent.map(|parent| self.trees[parent].op);
        match (self.trees[node].op, parent_op) {
            (Op::Instruction(_), _) => {
                self.preferred_for_instruction(node, result).or(types.iter().next())
            }
            (Op::Integer(_) | Op::Transform(_), Some(Op::Transform(_))) => first_of(["i64", "i32"]),
            (Op::Integer(_) | Op::Transform(_), Some(Op::Operator(id))) => {
                // The type of an ordinary constant decides which patterns match it later.
                let index = self.trees.children(parent?).iter().position(|&child| child == node)?;
                first_of(["i32", "i64"])
                    .filter(|_| self.model.operators[id].imm_args.contains(&index))
            }
            (Op::Integer(_) | Op::Transform(_), Some(Op::Instruction(_) | Op::InRegister)) => {
                first_of(["i64", "i32"])
            }
            (Op::Register(_), _) => first_of(["i32", "i64"]),
            (Op::Any(_), _) if self.trees[node].name.is_none() => first_of(["i32", "i64"]),
            _ => None,
        }
    }

    /// The type of an instruction's result that only another instruction reads.
    fn preferred_for_instruction(&self, node: NodeId, result: usize) -> Option<TypeId> {
        let model = self.model;
        let Op::Instruction(id) = self.trees[node].op else { return None };
        let instruction = &model.instructions[id];
        let child = |index: usize| self.trees.children(node).get(index).copied();
        let first_type =
            |class| Some(model.classes[class as crate::model::ClassId].types[0].0[0].1);
        let class_at = |index| match self.trees[child(index)?].op {
            Op::Any(Some(def)) => match model.meanings.of(def) {
                Meaning::Class(class) => first_type(class),
                _ => None,
            },
            _ => None,
        };
        let operand_type = || {
            let set = self.variable(Spot(child(0)?, 0)).set;
            self.sets.in_any_mode(set).iter().next().filter(|_| !self.is_unsettled(set))
        };
        match &*instruction.name {
            "COPY" => operand_type(),
            "COPY_TO_REGCLASS" => operand_type().or(class_at(1)),
            "REG_SEQUENCE" => class_at(0),
            "EXTRACT_SUBREG" => {
                let Op::SubReg(index) = self.trees[child(1)?].op else { return None };
                let bits = model.subreg_indices[index].bits?;
                let fitting = self.sets.families.legal.filter(|ty| model.types[ty].bits == bits);
                fitting.iter().min_by_key(|&ty| model.types[ty].kind != TypeKind::Integer)
            }
            _ => {
                match model.operand_types[instruction.operands[..instruction.defs].get(result)?.ty]
                    .kind
                {
                    OperandKind::Class(class) | OperandKind::RegisterOperand(class) => {
                        first_type(class)
                    }
                    _ => None,
                }
            }
        }
    }

    pub(super) fn cannot_infer(&mut self, spot: Spot) -> Reported {
        self.report(self.open_type(spot, self.variable(spot).set))
    }

    /// `set` is what the type may be.
    pub(super) fn open_type(&self, spot: Spot, set: SetId) -> Diagnostic {
        let subject = match (self.result_count(spot.0), self.fragment_at(self.places[spot.0])) {
            (2.., _) => format!("result {} of {}", spot.1, self.describe(spot.0)),
            (_, Some(fragment)) => format!("{} in fragment '{fragment}'", self.describe(spot.0)),
            _ => self.describe(spot.0),
        };
        let message =
            format!("cannot infer the type of {subject}: it may be {}", self.sets.describe(set));
        let types = self.sets.in_any_mode(set);
        let example =
            self.type_named("i32").filter(|&ty| types.contains(ty)).or(types.iter().next());
        let example = example.map_or("i32", |ty| &self.model.types[ty].name);
        let help = match (self.trees[spot.0].op, self.trees[spot.0].name) {
            (Op::Any(None), Some(name)) => {
                format!("give it a type, as in {example}:${}", self.names[name])
            }
            (Op::Integer(value), _) => format!("give it a type, as in ({example} {value})"),
            _ if spot.1 > 0 => format!(
                "give it a type where it is used, as in ({example} (result {}, ...))",
                spot.1
            ),
            _ => format!("give it a type with a cast, as in ({example} ...)"),
        };
        self.diagnostic(self.places[spot.0], message).with_help(help)
    }
}
