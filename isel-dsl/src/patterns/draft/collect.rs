//! Goes through all records that hold patterns, and keeps what is left of each once it is typed.

use index_vec::{IndexVec, index_vec};
use isel_runtime::NodeFlags;
use isel_runtime::format::fits;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::infer::{CommonTypes, Demand};
use super::solve::Draft;
use super::{Drafter, Level, Nodes, Place, Side, Spot, Step};
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::findings::Findings;
use crate::model::{
    InstructionId, Meaning, Model, OperandKind, OperandTypeId, PhaseId, PredicateId, Reported,
    defs_by_name,
};
use crate::patterns::bindings::{Bindings, Special};
use crate::patterns::operands::{self, Fill};
use crate::patterns::store::{Parts, Store};
use crate::patterns::type_sets::{SetId, TypeSets};
use crate::patterns::{Name, NodeId, Op, Trees};
use crate::records::{RecordId, Records, Value};
use crate::source::Sources;

/// The table that a rule is in: a phase's, or with `None` that of selection.
pub type Target = Option<PhaseId>;

/// One alternative of a pattern. Its types may still depend on the hardware mode.
#[derive(Debug, Clone, Copy)]
pub struct Rule {
    pub record: RecordId,
    pub target: Target,
    pub source: NodeId,
    /// `None` for a refusal.
    pub result: Option<NodeId>,
    /// An index into [`Drafts::orders`].
    pub order: u32,
    /// An index into [`Drafts::predicate_lists`].
    pub predicates: u32,
    pub added_complexity: i32,
    pub dropped_flags: NodeFlags,
    /// For a variant, the index of the rule as written.
    pub original: Option<u32>,
}

#[derive(Debug, Default)]
pub struct Drafts {
    /// Instructions' patterns as declared, then the others in the order of their names.
    pub rules: Vec<Rule>,
    pub store: Store<SetId>,
    pub names: IndexVec<Name, String>,
    /// For each result of a source, which of the result's replaces it. The first is empty: the same order.
    pub orders: Vec<Vec<usize>>,
    /// As written, and then those that a rule takes from its instructions. No two are equal.
    pub predicate_lists: Vec<Vec<PredicateId>>,
    pub defaults: FxHashMap<OperandTypeId, Nodes>,
    /// How many of each instruction's operands a result does not give.
    pub output_counts: IndexVec<InstructionId, u8>,
    pub findings: Findings,
}

pub fn collect<'a>(
    records: &'a Records,
    model: &'a Model,
    special: &'a Special,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) -> Option<(Drafts, TypeSets<'a>)> {
    let mut drafter = Drafter {
        records,
        model,
        special,
        errors: Vec::new(),
        findings: Findings::default(),
        reported: FxHashSet::default(),
        strict: model.rust_code_blocks,
        sets: TypeSets::new(model),
        common: CommonTypes { i32: SetId::UNKNOWN, other: SetId::UNKNOWN, address: SetId::UNKNOWN },
        trees: Trees::default(),
        places: IndexVec::new(),
        floor: Level::default(),
        record: records.defs().next()?,
        names: IndexVec::new(),
        name_ids: FxHashMap::default(),
        fragments: index_vec![Default::default(); model.fragments.len()],
        output_counts: model
            .instructions
            .iter()
            .map(|instruction| instruction.defs as u8)
            .collect(),
        last_scope: 0,
        depth: 0,
        changed: false,
        reports_clashes: true,
        bindings: Bindings::default(),
    };
    let named =
        |name| drafter.type_named(name).map_or(SetId::UNKNOWN, |ty| drafter.sets.of_type(ty));
    let (i32, other) = (named("i32"), named("OtherVT"));
    drafter.common =
        CommonTypes { i32, other, address: drafter.sets.simple(drafter.sets.families.addresses()) };

    let mut kept = Kept {
        drafts: Drafts { orders: vec![Vec::new()], ..Drafts::default() },
        lists: FxHashMap::default(),
    };
    drafter.collect(&mut kept);
    diagnostics.extend(super::blame::place_errors(
        records,
        sources,
        drafter.errors,
        &kept.drafts.rules,
    ));
    Some((
        Drafts {
            names: drafter.names,
            output_counts: drafter.output_counts,
            findings: drafter.findings,
            ..kept.drafts
        },
        drafter.sets,
    ))
}

struct Kept {
    drafts: Drafts,
    lists: FxHashMap<Vec<PredicateId>, u32>,
}

impl Drafter<'_> {
    /// Errors are reported where they arise, and end the work on one record only.
    fn collect(&mut self, kept: &mut Kept) {
        let (records, model) = (self.records, self.model);
        self.read_fragments();
        self.prepare_fragments(false);
        for (id, ty) in model.operand_types.iter_enumerated().filter(|(_, ty)| ty.has_default) {
            if let Ok(defaults) =
                self.work_on(ty.record, |this| this.defaults(id, &mut kept.drafts.store))
            {
                kept.drafts.defaults.insert(id, defaults);
            }
        }
        let mut instructions: Vec<_> =
            model.instructions.iter_enumerated().map(|(id, it)| (it.record, id)).collect();
        instructions.sort_unstable();
        for (record, id) in instructions {
            let list = records.list_field(record, "Pattern").unwrap_or_default();
            if !list.is_empty() && !list.iter().any(|&dag| self.is_switched_off(dag)) {
                _ = self.work_on(record, |this| {
                    let (source, result, order) = this.instruction_pattern(id, list)?;
                    let draft = this.draft(source, Some(result), order, false)?;
                    this.finish(draft, None, kept)
                });
            }
        }
        self.prepare_fragments(true);
        for class in ["Pattern", "Rewrite", "Refuse"] {
            for record in defs_by_name(records, class) {
                if class != "Pattern" && !self.strict {
                    self.become_strict();
                }
                _ = self.work_on(record, |this| this.pattern(class, kept));
            }
        }
    }

    /// Rewrites are ours, so over LLVM's prelude too they follow our rules and may have any type.
    /// The fragments are read anew, since inference has narrowed them to the legal types.
    fn become_strict(&mut self) {
        self.sets.allow_all_types();
        self.fragments.iter_mut().for_each(|state| *state = Default::default());
        self.read_fragments();
        self.strict = true;
    }

    fn pattern(&mut self, class: &str, kept: &mut Kept) -> Step {
        let (records, record) = (self.records, self.record);
        let field = |name| records.field(record, name).unwrap_or(Value::UNSET);
        let (result, side) = match (class, records.list_field(record, "ResultInstrs")) {
            ("Rewrite", _) => (Some(field("Replacement")), Side::Nodes),
            ("Refuse", _) => (None, Side::Nodes),
            (_, Some(&[only])) => (Some(only), Side::Instructions),
            (_, Some([])) => return Ok(()),
            _ => return Err(self.error(Place::RECORD, "a Pattern has one result")),
        };
        let target = match records.def_field(record, "Phase").map(|def| self.model.meanings.of(def))
        {
            _ if side == Side::Instructions => None,
            Some(Meaning::Phase(phase)) => Some(phase),
            _ => return Err(self.error(Place::RECORD, "this rewrite has no phase")),
        };
        let source = field("PatternToMatch");
        if self.is_switched_off(source)
            || self.strict && result.is_some_and(|dag| self.is_switched_off(dag))
        {
            return Ok(());
        }
        let source = self.parse_tree(source, Side::Source);
        let result = result.map(|dag| self.parse_tree(dag, side)).transpose();
        let draft = self.draft(source?, result?, Vec::new(), target.is_some())?;
        self.finish(draft, target, kept)
    }

    fn finish(&mut self, mut draft: Draft, target: Target, kept: &mut Kept) -> Step {
        if self.strict
            && let Some(&leaf) = draft.sources.iter().find(|&&root| {
                matches!(
                    self.trees[root].op,
                    Op::Any(_) | Op::Register(_) | Op::CondCode(_) | Op::SubReg(_)
                )
            })
        {
            return Err(self.error_at(
                leaf,
                "the root of a source must be a node, or it would match every value",
            ));
        }
        if draft.sources.is_empty() {
            return Ok(());
        }
        self.check_shape(&draft)?;
        self.solve(&mut draft)?;
        if !self.strict {
            if let Some(spot) =
                self.find_open(&draft.sources).or(self.find_open(draft.result.as_slice()))
            {
                return Err(self.cannot_infer(spot));
            }
            if let Some(root) = &mut draft.result {
                let before = self.trees.nodes.len();
                *root = self.promote_transforms(*root)?;
                if self.trees.nodes.len() > before {
                    self.infer_alone(std::slice::from_mut(root))?;
                }
            }
        }
        let (added_complexity, dropped_flags) = (self.added_complexity()?, self.dropped_flags()?);
        let is_possible = |this: &Self, tree| {
            this.find_spot(tree, &|_, set| !this.sets.is_possible(set)).is_none()
        };
        if !draft.result.is_none_or(|root| is_possible(self, root))
            || !draft.sources.iter().any(|&source| is_possible(self, source))
        {
            self.suspect_dropped(&draft);
            return Ok(());
        }

        let Kept { drafts, lists } = kept;
        let result = draft.result.map(|root| self.keep(root, &mut drafts.store));
        let mut list: Vec<_> = self
            .records
            .def_list_field(self.record, "Predicates")
            .filter_map(|def| self.model.meanings.predicate(def))
            .collect();
        // LLVM's patterns have only their own predicates.
        if let Some(root) = result.filter(|_| self.strict) {
            self.inherit_predicates(root, drafts, &mut list, &mut Vec::new());
        }
        let predicates = *lists.entry(list).or_insert_with_key(|list| {
            drafts.predicate_lists.push(list.clone());
            drafts.predicate_lists.len() as u32 - 1
        });
        let mut order = 0;
        if !draft.order.iter().copied().eq(0..draft.order.len()) {
            order = drafts.orders.len() as u32;
            drafts.orders.push(draft.order.clone());
        }
        for &source in &draft.sources {
            // A cast between equal types leaves a bare name, and no DAG has such a cast.
            let is_void = self.strict && matches!(self.trees[source].op, Op::Any(_));
            if is_possible(self, source) && !is_void {
                self.check_typed(source, &draft)?;
                let source = self.keep(source, &mut drafts.store);
                drafts.rules.push(Rule {
                    record: self.record,
                    target,
                    source,
                    result,
                    order,
                    predicates,
                    added_complexity,
                    dropped_flags,
                    original: None,
                });
            }
        }
        Ok(())
    }

    /// Adds the predicates of each instruction in a kept tree, and in the default operands that it
    /// leaves out. `defaults` are the operand types that were visited already.
    fn inherit_predicates(
        &self,
        tree: NodeId,
        drafts: &Drafts,
        list: &mut Vec<PredicateId>,
        defaults: &mut Vec<OperandTypeId>,
    ) {
        let (model, trees) = (self.model, &drafts.store.trees);
        trees.walk(tree, &mut |node| {
            let Op::Instruction(id) = trees[node].op else { return };
            let instruction = &model.instructions[id];
            for predicate in &instruction.predicates {
                if !list.contains(predicate) {
                    list.push(*predicate);
                }
            }
            let fills =
                operands::assign(model, instruction, self.output_counts[id].into(), trees, node);
            for fill in fills.unwrap_or_default() {
                if let Fill::Default(ty) = fill
                    && !defaults.contains(&ty)
                {
                    defaults.push(ty);
                    for &default in drafts.defaults.get(&ty).into_iter().flatten() {
                        self.inherit_predicates(default, drafts, list, defaults);
                    }
                }
            }
        });
    }

    fn dropped_flags(&mut self) -> Step<NodeFlags> {
        let (records, mut flags) = (self.records, NodeFlags::empty());
        for &value in records.list_field(self.record, "DroppedFlags").unwrap_or_default() {
            let name = records.as_str(value).unwrap_or_default();
            let Some(flag) = NodeFlags::from_name(name).filter(|&it| NodeFlags::FAST.contains(it))
            else {
                let span = records.field_span(self.record, "DroppedFlags");
                let error = Diagnostic::error(
                    span,
                    format!("'{name}' is no fast-math flag of `NodeFlags`"),
                );
                let known = NodeFlags::FAST.iter_names().map(|(name, _)| name);
                return Err(self.report(error.with_suggestion(name, known)));
            };
            flags |= flag;
        }
        Ok(flags)
    }

    fn keep(&self, node: NodeId, store: &mut Store<SetId>) -> NodeId {
        let children: Nodes =
            self.trees.children(node).iter().map(|&child| self.keep(child, store)).collect();
        let types: SmallVec<[SetId; 4]> =
            self.trees.types(node).iter().map(|variable| variable.set).collect();
        let Parts { op, name, marks, .. } = self.trees.parts(node);
        store.intern(Parts { op, name, children: &children, types: &types, marks })
    }

    /// A literal must fit the operand that it is the default of, whatever type it is written with.
    fn check_default_literal(&mut self, tree: NodeId, operand: OperandTypeId) -> Step {
        let (Op::Integer(value), OperandKind::Value(held)) =
            (self.trees[tree].op, &self.model.operand_types[operand].kind)
        else {
            return Ok(());
        };
        let mut types = held.0.iter().map(|it| &self.model.types[it.1]);
        match types.find(|ty| (1..64).contains(&ty.bits) && !fits(value.into(), ty.bits)) {
            Some(ty) => Err(self.error_at(tree, format!("{value} does not fit in {}", ty.name))),
            None => Ok(()),
        }
    }

    /// The trees of an operand's `DefaultOps`.
    fn defaults(&mut self, id: OperandTypeId, store: &mut Store<SetId>) -> Step<Nodes> {
        let ty = &self.model.operand_types[id];
        let value = self.records.field(ty.record, "DefaultOps").ok_or(Reported)?;
        let dag = self.records.as_dag(value).ok_or(Reported)?;
        if self.strict && dag.values.len() != ty.parts.len().max(1) {
            return Err(self.error(
                Place::of(value),
                "there must be one default for each part of the operand",
            ));
        }
        let mut trees = Nodes::new();
        for index in 0..dag.values.len().min(crate::model::MAX_OPERANDS) {
            let tree = self.parse_argument(value, dag, index, Side::Instructions)?;
            let [mut tree] = self.inline_all(&[tree])?[..] else {
                return Err(self.error_at(tree, "a default must be exactly one tree"));
            };
            self.check_default(tree)?;
            self.infer_alone(std::slice::from_mut(&mut tree))?;
            while let Some(spot) = self
                .find_spot(tree, &|_, set| !self.sets.is_possible(set) || self.sets.is_open(set))
            {
                let own = self.operand_set(ty.parts.get(index).map_or(id, |part| part.ty));
                let left = self.sets.merge(self.variable(spot).set, own);
                if self.sets.is_possible(left) && left != self.variable(spot).set {
                    self.narrow(spot, own, Place::RECORD, Demand::Cast)?;
                } else if !self.type_named("i32").is_some_and(|i32| self.prefer(spot, i32))
                    || !self.sets.is_possible(self.variable(spot).set)
                {
                    return Err(self.cannot_infer(Spot(tree, 0)));
                }
            }
            if self.strict {
                self.check_literals(tree)?;
                self.check_default_literal(tree, ty.parts.get(index).map_or(id, |part| part.ty))?;
            }
            trees.push(self.keep(tree, store));
        }
        Ok(trees)
    }
}
