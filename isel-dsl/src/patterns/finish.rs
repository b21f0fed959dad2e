//! Makes a pattern of each rule in each hardware mode, and sorts them.

use std::hash::Hash;

use index_vec::{Idx, IndexVec, index_vec};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::bindings::Special;
use super::draft::{Drafts, Rule};
use super::priority::{self, Priority};
use super::recipe::Cook;
use super::store::{Parts, Store};
use super::type_sets::{SetId, TypeSets};
use super::{
    Condition, ConditionId, NodeId, Op, Outcome, Pattern, Patterns, Recipe, RecipeId, Trees,
};
use crate::model::{InstructionFlags, InstructionId, Meaning, ModeId, Model, OperatorId, TypeId};
use crate::records::Records;

/// Numbers distinct values.
struct Numbering<I, T>(FxHashMap<T, I>);

impl<I: Idx, T: Hash + Eq> Numbering<I, T> {
    fn id(&mut self, value: T) -> I {
        let next = I::from_usize(self.0.len());
        *self.0.entry(value).or_insert(next)
    }

    fn into_table(self) -> IndexVec<I, T> {
        let mut entries: Vec<_> = self.0.into_iter().collect();
        entries.sort_unstable_by_key(|entry| entry.1);
        entries.into_iter().map(|entry| entry.0).collect()
    }
}

/// Gives trees their types in one mode.
pub struct Resolver<'a> {
    model: &'a Model,
    sets: &'a TypeSets<'a>,
    drafts: &'a Trees<SetId>,
    /// For each mode and node of `drafts`, once it is asked for.
    resolved: IndexVec<ModeId, Vec<Option<Option<NodeId>>>>,
    pub store: Store<TypeId>,
    open_types: FxHashMap<NodeId, Vec<TypeId>>,
}

impl Resolver<'_> {
    /// `None` if some node has no type in that mode.
    pub fn resolve(&mut self, node: NodeId, mode: ModeId) -> Option<NodeId> {
        self.resolved[mode].resize(self.drafts.nodes.len(), None);
        if let Some(known) = self.resolved[mode][node.index()] {
            return known;
        }
        let result = self.resolve_anew(node, mode);
        self.resolved[mode][node.index()] = Some(result);
        result
    }

    fn resolve_anew(&mut self, node: NodeId, mode: ModeId) -> Option<NodeId> {
        let Parts { mut op, name, children, types: sets, marks } = self.drafts.parts(node);
        let children: SmallVec<[NodeId; 8]> =
            children.iter().map(|&child| self.resolve(child, mode)).collect::<Option<_>>()?;
        let types = sets.iter().map(|&set| self.sets.in_mode(set, mode).iter().next());
        let mut types: SmallVec<[TypeId; 4]> = types.collect::<Option<_>>()?;
        if let (Op::Any(Some(def)), None) = (op, name) {
            match self.model.meanings.of(def) {
                Meaning::Class(class) => op = Op::Class(class, def),
                Meaning::Type(index) => {
                    let modes = &self.model.meanings.type_at(index).0;
                    op =
                        Op::Type(modes.iter().find(|entry| entry.0 == mode).unwrap_or(&modes[0]).1);
                }
                _ => {}
            }
        }
        let open =
            sets.first().map(|&set| self.sets.in_mode(set, mode)).filter(|open| open.len() > 1);
        let Some(open) = open else {
            return Some(self.store.intern(Parts {
                op,
                name,
                children: &children,
                types: &types,
                marks,
            }));
        };
        let input =
            children.first().and_then(|&child| self.store.trees.types(child).first().copied());
        types[0] = input.filter(|&ty| open.contains(ty)).unwrap_or(types[0]);
        let id =
            self.store.trees.push(Parts { op, name, children: &children, types: &types, marks });
        self.open_types.insert(id, open.iter().collect());
        Some(id)
    }

    /// The modes that the rule's types tell apart, the default last.
    fn modes(&self, rule: &Rule) -> SmallVec<[ModeId; 4]> {
        let mut mask = u32::from(self.model.modes.len() == 1);
        if mask == 0 {
            let mut note = |node| {
                self.drafts.types(node).iter().for_each(|&set| mask |= self.sets.mode_mask(set))
            };
            std::iter::once(rule.source)
                .chain(rule.result)
                .for_each(|tree| self.drafts.walk(tree, &mut note));
        }
        let modes = self.model.modes.indices().skip(1).chain([ModeId::DEFAULT]);
        modes.filter(|mode| mask.max(1) >> mode.index() & 1 != 0).collect()
    }
}

pub fn finish(
    records: &Records,
    model: &Model,
    special: &Special,
    sets: &TypeSets<'_>,
    drafts: Drafts,
    flags: &IndexVec<InstructionId, InstructionFlags>,
) -> Patterns {
    let mut resolver = Resolver {
        model,
        sets,
        drafts: &drafts.store.trees,
        resolved: index_vec![Vec::new(); model.modes.len()],
        store: Store::default(),
        open_types: FxHashMap::default(),
    };
    let mut cook = Cook::new(records, model, special, &drafts, flags);
    let mut recipes = Numbering::<RecipeId, Recipe>(FxHashMap::default());
    let mut conditions = Numbering::<ConditionId, Condition>(FxHashMap::default());
    // Variants share the recipe of the rule as written.
    let mut recipe_of = FxHashMap::default();
    let mut condition_of = FxHashMap::default();
    let mut ranked: Vec<(Priority, usize, Option<_>, Pattern)> =
        Vec::with_capacity(drafts.rules.len());
    for (index, rule) in drafts.rules.iter().enumerate() {
        let modes = resolver.modes(rule);
        // Ties go to the earlier record. Variants come after all of those, and the patterns of modes last.
        let rank = match (&modes[..], rule.original) {
            ([ModeId::DEFAULT], None) => rule.record.index(),
            ([ModeId::DEFAULT], Some(_)) => records.id_count(),
            _ => records.id_count() + 1,
        };
        for &mode in &modes {
            let Some(source) = resolver.resolve(rule.source, mode) else { continue };
            let Some(result) =
                rule.result.map_or(Some(None), |root| resolver.resolve(root, mode).map(Some))
            else {
                continue;
            };
            let outcome = match result {
                None => Outcome::Refuse(
                    records.str_field(rule.record, "Message").unwrap_or_default().to_owned(),
                ),
                Some(result) => {
                    let known = recipe_of.entry((rule.original.unwrap_or(index as u32), mode));
                    let recipe = *known.or_insert_with(|| {
                        recipes.id(cook.recipe(&mut resolver, rule, mode, source, result))
                    });
                    Outcome::Replace { result, recipe }
                }
            };
            let known = condition_of.entry((rule.predicates, mode, modes.clone()));
            let condition = *known
                .or_insert_with(|| conditions.id(condition(model, &drafts, rule, mode, &modes)));
            let trees = &resolver.store.trees;
            let priority = priority::of(model, trees, source, result, rule.added_complexity);
            for root in roots(model, special, trees, source) {
                let (record, complexity, is_variant) =
                    (rule.record, priority.complexity.0, rule.original.is_some());
                let pattern = Pattern {
                    record,
                    source,
                    root,
                    condition,
                    outcome: outcome.clone(),
                    complexity,
                    is_variant,
                };
                ranked.push((priority, rank, rule.target, pattern));
            }
        }
    }
    ranked.sort_by_key(|entry| (entry.0, entry.1));

    let (mut selections, mut rewrites) = (Vec::new(), index_vec![Vec::new(); model.phases.len()]);
    for (_, _, target, pattern) in ranked {
        target.map_or(&mut selections, |phase| &mut rewrites[phase]).push(pattern);
    }
    let Resolver { store, open_types, .. } = resolver;
    let (recipes, conditions) = (recipes.into_table(), conditions.into_table());
    Patterns {
        selections,
        rewrites,
        trees: store.trees,
        names: drafts.names,
        recipes,
        conditions,
        open_types,
        findings: Default::default(),
    }
}

fn condition(
    model: &Model,
    drafts: &Drafts,
    rule: &Rule,
    mode: ModeId,
    modes: &[ModeId],
) -> Condition {
    let mut predicates =
        [&drafts.predicate_lists[rule.predicates as usize][..], &model.modes[mode].predicates]
            .concat();
    predicates.retain(|&id| !model.predicates[id].condition.text.is_empty());
    predicates.sort_unstable();
    predicates.dedup();
    let others = modes.iter().copied().filter(|&other| mode == ModeId::DEFAULT && other != mode);
    Condition { predicates, excluded_modes: others.collect() }
}

/// Each value of [`Pattern::root`] that the source needs.
fn roots(
    model: &Model,
    special: &Special,
    trees: &Trees,
    source: NodeId,
) -> SmallVec<[Option<OperatorId>; 2]> {
    let ty = trees.types(source).first().map(|&ty| &model.types[ty]);
    let shape = ty.and_then(|ty| ty.vector);
    let vector = if shape.is_some_and(|shape| shape.scalable) {
        special.splat_vector
    } else {
        special.build_vector
    };
    let root = match trees[source].op {
        Op::Complex(id) | Op::ComplexLeaf(id) => {
            return model.complex_patterns[id].roots.iter().copied().map(Some).collect();
        }
        Op::Integer(_) if model.rust_code_blocks && shape.is_some() => vector,
        Op::Integer(_) if ty.is_some_and(|ty| ty.kind == crate::model::TypeKind::Float) => {
            special.fpimm
        }
        Op::Integer(_) => special.imm,
        Op::AllOnes | Op::AllZeros => vector,
        _ => None,
    };
    smallvec::smallvec![root]
}
