//! Instances of the patterns that leave a width or a condition open, for proofs and tests.

use isel_runtime::{CondCode, Phase};
use smallvec::SmallVec;

use super::store::Parts;
use super::{Analysis, NodeId, Op, Outcome, Pattern, Patterns, Step};
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::model::{CondCodeId, Model, Rule, TypeId, TypeKind, ValueType, Width};
use crate::records::Records;

/// What stands in the place of each open thing.
#[derive(Clone, Default)]
struct Instance {
    types: Vec<(TypeId, TypeId)>,
    conditions: Vec<(NodeId, CondCodeId)>,
}

impl Instance {
    fn ty(&self, ty: TypeId) -> TypeId {
        self.types.iter().find(|entry| entry.0 == ty).map_or(ty, |entry| entry.1)
    }
}

/// The most `cond` leaves of a pattern that get instances. Their number grows as a power.
const MAX_OPEN_CONDITIONS: usize = 2;

impl Analysis {
    /// Replaces each pattern that has integer variables by one for each of their sample widths, and
    /// each that matches `cond` by one for each condition. No table is to be made of the result.
    pub fn instantiate_samples(&mut self) {
        let Self { model, patterns, .. } = self;
        let mut instantiate = |patterns: &mut Patterns, all: Vec<Pattern>| -> Vec<Pattern> {
            all.into_iter().flat_map(|pattern| instances(model, patterns, pattern)).collect()
        };
        let selections = std::mem::take(&mut patterns.selections);
        patterns.selections = instantiate(patterns, selections);
        let rewrites = std::mem::take(&mut patterns.rewrites).into_iter();
        patterns.rewrites = rewrites.map(|all| instantiate(patterns, all)).collect();
    }
}

/// Only the code that runs a phase of its own can give a `GivenInteger` its type.
pub(super) fn check_given_types(
    records: &Records,
    model: &Model,
    patterns: &Patterns,
    diagnostics: &mut Diagnostics,
) {
    let is_given = |&ty: &TypeId| matches!(model.types[ty].width, Some(Width::Given(_)));
    if !model.types.indices().any(|ty| is_given(&ty)) {
        return;
    }
    let standard = model
        .phases
        .iter()
        .zip(&patterns.rewrites)
        .filter(|it| Phase::STANDARD.contains(&it.0.as_str()));
    for pattern in standard.flat_map(|it| it.1).filter(|it| !it.is_variant) {
        let (Outcome::Replace { result, .. }, mut found) = (&pattern.outcome, false) else {
            continue;
        };
        patterns
            .trees
            .walk(*result, &mut |node| found |= patterns.trees.types(node).iter().any(is_given));
        if found {
            let error = Diagnostic::error(
                records.span(pattern.record),
                "nothing gives a GivenInteger its type in this phase",
            );
            diagnostics.push(
                error.with_help("use TwiceOf, or a phase of your own with Matcher::give_type"),
            );
        }
    }
}

fn instances(model: &mut Model, patterns: &mut Patterns, pattern: Pattern) -> Vec<Pattern> {
    let mut all = with_widths(model, patterns, &pattern);
    for (leaf, compared) in open_conditions(model, patterns, pattern.source) {
        let is_float = compared.is_some_and(|ty| model.types[ty].kind == TypeKind::Float);
        let codes = model.cond_codes.iter_enumerated().filter(|(_, name)| {
            use CondCode as C;
            CondCode::from_name(name).is_some_and(|code| match code {
                C::FALSE2 | C::TRUE2 => false,
                C::EQ | C::NE | C::UGT | C::UGE | C::ULT | C::ULE => true,
                _ => is_float || code.is_signed(),
            })
        });
        let with = |instance: &Instance, code| {
            let mut instance = instance.clone();
            instance.conditions.push((leaf, code));
            instance
        };
        all = all.iter().flat_map(|it| codes.clone().map(|(code, _)| with(it, code))).collect();
    }
    if matches!(&all[..], [only] if only.types.is_empty() && only.conditions.is_empty()) {
        return vec![pattern];
    }
    let instantiate = |instance: &Instance| {
        let source = substitute(patterns, pattern.source, instance);
        is_well_typed(model, patterns, source).then_some(())?;
        let mut outcome = pattern.outcome.clone();
        if let Outcome::Replace { result, recipe } = &mut outcome {
            *result = substitute(patterns, *result, instance);
            let mut steps = patterns.recipes[*recipe].clone();
            for step in &mut steps.steps {
                match step {
                    Step::Constant { ty, .. } | Step::Transform { ty, .. } | Step::Type(ty) => {
                        *ty = instance.ty(*ty);
                    }
                    Step::Node { types, .. } => {
                        types.iter_mut().for_each(|ty| *ty = instance.ty(*ty))
                    }
                    _ => {}
                }
            }
            *recipe = patterns.recipes.push(steps);
        }
        Some(Pattern { source, outcome, ..pattern })
    };
    all.iter().filter_map(instantiate).collect()
}

fn with_widths(model: &mut Model, patterns: &Patterns, pattern: &Pattern) -> Vec<Instance> {
    let mut variables = Vec::new();
    let result =
        if let Outcome::Replace { result, .. } = pattern.outcome { Some(result) } else { None };
    for root in [pattern.source].into_iter().chain(result) {
        patterns.trees.walk(root, &mut |node| {
            let named = if let Op::Type(ty) = patterns.trees[node].op { Some(ty) } else { None };
            let types = patterns.trees.types(node).iter().copied().chain(named);
            variables.extend(types.filter(|&ty| model.types[ty].width.is_some()));
        });
    }
    // A variable is defined after its base.
    variables.sort_unstable();
    variables.dedup();
    let mut all = vec![Instance::default()];
    for variable in variables {
        let mut extended = Vec::new();
        for instance in all {
            let bits = |base| model.types[instance.ty(base)].bits;
            let widths = match model.types[variable].width.clone() {
                Some(Width::Any { samples, .. }) => samples,
                Some(Width::Halves(base, halves)) => vec![bits(base) * u32::from(halves) / 2],
                Some(Width::Given(base)) => {
                    let next = (bits(base) + 1).next_power_of_two();
                    vec![next, (2 * next).max(32)]
                }
                None => Vec::new(),
            };
            for bits in widths {
                let mut instance = instance.clone();
                instance.types.push((variable, integer(model, bits)));
                extended.push(instance);
            }
        }
        all = extended;
    }
    all
}

fn integer(model: &mut Model, bits: u32) -> TypeId {
    let name = format!("i{bits}");
    let known = model.types.position(|ty| ty.name == name);
    let new = || ValueType { name, kind: TypeKind::Integer, bits, vector: None, width: None };
    known.unwrap_or_else(|| model.types.push(new()))
}

/// The leaves that match any condition, each with the type that it compares.
fn open_conditions(
    model: &Model,
    Patterns { trees, .. }: &Patterns,
    source: NodeId,
) -> Vec<(NodeId, Option<TypeId>)> {
    let mut open: Vec<(NodeId, _)> = Vec::new();
    let is_open = |leaf: NodeId| matches!(trees[leaf].op, Op::Operator(id) if model.operators[id].opcode == "ISD::CONDCODE");
    let mut has_twins = false;
    trees.walk(source, &mut |node| {
        let compared =
            trees.children(node).first().and_then(|&it| trees.types(it).first().copied());
        for &leaf in trees.children(node).iter().filter(|&&leaf| is_open(leaf)) {
            let is_known = open.iter().any(|known| trees[known.0].name == trees[leaf].name);
            // Equal trees are one node, so two leaves with no name could not get different conditions.
            has_twins |=
                is_known && (trees[leaf].name.is_none() || open.iter().all(|it| it.0 != leaf));
            open.extend((!is_known).then_some((leaf, compared)));
        }
    });
    if has_twins || open.len() > MAX_OPEN_CONDITIONS { Vec::new() } else { open }
}

fn substitute(patterns: &mut Patterns, node: NodeId, instance: &Instance) -> NodeId {
    let mut children = SmallVec::<[NodeId; 8]>::from_slice(patterns.trees.children(node));
    children.iter_mut().for_each(|it| *it = substitute(patterns, *it, instance));
    let Parts { op, name, types, marks, .. } = patterns.trees.parts(node);
    let (types, marks): (Vec<_>, _) =
        (types.iter().map(|&ty| instance.ty(ty)).collect(), marks.to_vec());
    let op = match (op, instance.conditions.iter().find(|it| it.0 == node)) {
        (_, Some(&(_, code))) => Op::CondCode(code),
        (Op::Type(ty), _) => Op::Type(instance.ty(ty)),
        (op, _) => op,
    };
    patterns.trees.push(Parts { op, name, children: &children, types: &types, marks: &marks })
}

/// Whether the sizes in a source are in the order that its nodes demand.
fn is_well_typed(model: &Model, Patterns { trees, .. }: &Patterns, source: NodeId) -> bool {
    let mut holds = true;
    trees.walk(source, &mut |node| {
        let Op::Operator(id) = trees[node].op else { return };
        let bits = |position: usize| {
            let ty = match position.checked_sub(trees.types(node).len()) {
                None => trees.types(node)[position],
                Some(index) => {
                    let child = *trees.children(node).get(index)?;
                    if let Op::Type(named) = trees[child].op {
                        named
                    } else {
                        *trees.types(child).first()?
                    }
                }
            };
            Some(model.types[ty].bits).filter(|&bits| bits > 0)
        };
        for constraint in &model.operators[id].constraints {
            let pair = |other| bits(constraint.position).zip(bits(other));
            holds &= match constraint.rule {
                Rule::SmallerThan(other) | Rule::NamesSmallerThan(other) => {
                    pair(other).is_none_or(|(small, big)| small < big)
                }
                Rule::SameSizeAs(other) => pair(other).is_none_or(|(a, b)| a == b),
                _ => true,
            };
        }
    });
    holds
}
