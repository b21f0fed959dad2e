//! Patterns and expansions that legalization and the rewrites leave nothing for.

use indexmap::IndexMap;
use isel_runtime::Opcode;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Linter;
use super::hidden::Index;
use crate::diagnostics::Diagnostic;
use crate::findings::Lint;
use crate::model::{LegalizationFact, OperatorId, Says, TypeId, TypeKind};
use crate::patterns::{Analysis, NodeId, Op, Outcome, Pattern, Step};
use crate::records::RecordId;

/// The phases that run on every node that they match, with the last first.
const EXHAUSTIVE: [&str; 4] = ["Late", "Combine", "Legalize", "Lower"];

/// What is known of the nodes in a description.
struct Nodes<'a> {
    analysis: &'a Analysis,
    generic: FxHashMap<&'static str, Opcode>,
}

/// What replaces nodes before selection sees them.
struct Takers<'a> {
    /// The rewrites that leave none of what they match, and the opcodes of their roots.
    rewrites: Index<'a>,
    roots: FxHashSet<&'a str>,
    /// The opcodes that have an action, and that nothing makes after it.
    acted_on: FxHashSet<&'a str>,
}

impl<'a> Nodes<'a> {
    fn new(analysis: &'a Analysis) -> Self {
        let generic = Opcode::generic().filter_map(|it| Some((it.llvm_name()?, it))).collect();
        Self { analysis, generic }
    }

    fn opcode(&self, id: OperatorId) -> &'a str {
        &self.analysis.model.operators[id].opcode
    }

    fn rewrites(&self, phase: &str) -> &'a [Pattern] {
        let Analysis { model, patterns, .. } = self.analysis;
        let id = model.phases.position(|name| name == phase);
        id.and_then(|id| patterns.rewrites.get(id)).map_or(&[], |all| all)
    }

    /// A node's operator, and the type that chooses its action.
    fn key(&self, node: NodeId) -> Option<(OperatorId, Option<TypeId>)> {
        let trees = &self.analysis.patterns.trees;
        let Op::Operator(id) = trees[node].op else { return None };
        let by_operand =
            self.generic.get(self.opcode(id)).is_some_and(|it| it.is_keyed_by_operand());
        let keyed = if by_operand { *trees.children(node).first()? } else { node };
        Some((id, trees.types(keyed).first().copied()))
    }

    /// The records that give a node an action, the last first, each with its class.
    fn actions(&self, node: NodeId) -> Vec<(&'a LegalizationFact, &'static str)> {
        let Some((id, Some(ty))) = self.key(node) else { return Vec::new() };
        let model = &self.analysis.model;
        let action = |fact: &'a LegalizationFact| {
            let Says::Action { class, nodes, types, .. } = &fact.says else { return None };
            let is_it = |&other: &OperatorId| self.opcode(other) == self.opcode(id);
            let has_type = types.contains(&ty) || model.types[ty].width.is_some();
            (has_type && nodes.iter().any(is_it)).then_some((fact, *class))
        };
        model.legalization.iter().rev().filter_map(action).collect()
    }

    /// The opcodes that the rewrites of a phase make.
    fn made_by(&self, phase: &str) -> impl Iterator<Item = &'a str> {
        let recipes = self.rewrites(phase).iter().filter_map(|it| match it.outcome {
            Outcome::Replace { recipe, .. } => Some(&self.analysis.patterns.recipes[recipe]),
            Outcome::Refuse(_) => None,
        });
        recipes.flat_map(|recipe| &recipe.steps).filter_map(|step| match *step {
            Step::Node { operator, .. } => Some(self.opcode(operator)),
            _ => None,
        })
    }

    fn takers(&self) -> Takers<'a> {
        let (mut rewrites, mut roots) = (Index::new(self.analysis), FxHashSet::default());
        // What a rewrite of a later phase makes is there to be selected after all.
        let (mut made_later, mut acted_on) = (FxHashSet::default(), FxHashSet::default());
        for phase in EXHAUSTIVE {
            for rewrite in self.rewrites(phase) {
                let Some((id, _)) = self.key(rewrite.source) else { continue };
                // The legalizer makes generic nodes too, and runs after `Lower`.
                let is_made = made_later.contains(self.opcode(id))
                    || phase == "Lower" && self.generic.contains_key(self.opcode(id));
                if !is_made && rewrites.is_unconditional(rewrite) {
                    rewrites.add(rewrite);
                    roots.insert(self.opcode(id));
                }
            }
            if phase == "Legalize" {
                for fact in &self.analysis.model.legalization {
                    let Says::Action { nodes, .. } = &fact.says else { continue };
                    let opcodes = nodes.iter().map(|&id| self.opcode(id));
                    acted_on.extend(opcodes.filter(|it| !made_later.contains(it)));
                }
                made_later.extend(self.made_by("Expand"));
            }
            made_later.extend(self.made_by(phase));
        }
        Takers { rewrites, roots, acted_on }
    }
}

impl<'a> Linter<'a> {
    /// Only a file that lists its legal types is known to list its actions too.
    pub(super) fn unreached_expansions(&mut self) {
        let (Analysis { records, model, patterns }, nodes) =
            (self.analysis, Nodes::new(self.analysis));
        if !model.legalization.iter().any(|it| matches!(it.says, Says::LegalTypes(_))) {
            return;
        }
        let (live, dead): (Vec<_>, Vec<_>) =
            nodes.rewrites("Expand").iter().partition(|it| self.is_reached(&nodes, it));
        // A def that is written for a list of types need not be reached at each.
        let written = |it: &Pattern| (records.span(it.record), records.defm_chain(it.record));
        let live: FxHashSet<_> = live.into_iter().map(written).collect();
        let live_defs = live.iter().map(|it| it.0).collect();
        for pattern in dead.into_iter().filter(|it| !live.contains(&written(it))) {
            let Some((id, ty)) = nodes.key(pattern.source) else { continue };
            let (name, ty) = (&model.operators[id].name, ty.map_or("", |ty| &model.types[ty].name));
            let printer = crate::patterns::display::Printer { records, model, patterns };
            self.add_dead(Lint::UnreachedExpansion, pattern.record, &live_defs, |_, place| {
                let message =
                    format!("this rewrite never runs: no action expands '{name}' on {ty}");
                Diagnostic::warning(place, message)
                    .with_note(format!("it matches {}", printer.tree(pattern.source)))
                    .with_help(format!(
                        "add ExpandAction<[{name}], [{ty}]>, or use the phase Legalize"
                    ))
            });
        }
    }

    fn is_reached(&mut self, nodes: &Nodes<'a>, rewrite: &Pattern) -> bool {
        let Analysis { model, patterns, .. } = self.analysis;
        let (trees, root, given) =
            (&patterns.trees, rewrite.source, self.logic.predicates(rewrite.condition));
        let Some((id, _)) = nodes.key(root) else { return true };
        let operands = trees.children(root).iter().flat_map(|&it| trees.types(it).first());
        for &ty in trees.types(root).iter().chain(operands) {
            let lists = model
                .legalization
                .iter()
                .filter(|it| matches!(&it.says, Says::LegalTypes(types) if types.contains(&ty)));
            let lists: Vec<_> = lists.map(|it| &it.predicates[..]).collect();
            // The legalizer tries the expansions on whatever it cannot give legal types otherwise.
            if model.types[ty].kind != TypeKind::Other
                && self.logic.is_possible(given, &lists) != Some(false)
            {
                return true;
            }
        }
        let mut later = Vec::new();
        for (fact, class) in nodes.actions(root) {
            let holds = [given, &fact.predicates].concat();
            if class != "LegalAction" && self.logic.is_possible(&holds, &later) != Some(false) {
                return true;
            }
            later.push(&fact.predicates);
        }
        let is_default = nodes.generic.get(nodes.opcode(id)).is_some_and(|&it| {
            it.is_expanded_by_default()
                || matches!(it, Opcode::BUILD_PAIR | Opcode::EXTRACT_ELEMENT)
        });
        is_default && self.logic.is_possible(given, &later) != Some(false)
    }

    pub(super) fn rewritten_patterns(&mut self) {
        let (Analysis { records, model, patterns }, nodes) =
            (self.analysis, Nodes::new(self.analysis));
        let takers = nodes.takers();
        if takers.roots.is_empty() && takers.acted_on.is_empty() {
            return;
        }
        // A def in a loop need not be of use each time.
        let written = |record| (records.span(record), records.defm_chain(record));
        let mut dead = IndexMap::<RecordId, _, FxBuildHasher>::default();
        let mut live = FxHashSet::default();
        for pattern in &patterns.selections {
            let mut taken = None;
            patterns.trees.walk(pattern.source, &mut |node| {
                taken = taken.or_else(|| self.taker(&nodes, &takers, node, pattern));
            });
            match taken {
                Some(taken) => _ = dead.entry(pattern.record).or_insert(taken),
                None => _ = live.insert(pattern.record),
            }
        }
        dead.sort_unstable_keys();
        let suspects: FxHashSet<_> = dead.keys().map(|&record| records.span(record)).collect();
        let live = live.into_iter().filter(|&record| suspects.contains(&records.span(record)));
        let live: FxHashSet<_> = live.map(written).collect();
        let live_defs = live.iter().map(|it| it.0).collect();
        for (record, (id, taker)) in dead.into_iter().filter(|it| !live.contains(&written(it.0))) {
            self.add_dead(Lint::RewrittenFirst, record, &live_defs, |_, place| {
                let name = &model.operators[id].name;
                let message =
                    format!("this pattern never matches: its '{name}' is always rewritten first");
                Diagnostic::warning(place, message).with_note_at(records.span(taker), "by this")
            });
        }
    }

    /// The rewrite or the action that replaces a node on every subtarget that has the pattern.
    fn taker(
        &mut self,
        nodes: &Nodes<'a>,
        takers: &Takers<'a>,
        node: NodeId,
        pattern: &Pattern,
    ) -> Option<(OperatorId, RecordId)> {
        let ((id, _), logic) = (nodes.key(node)?, &mut self.logic);
        let (given, opcode) = (logic.predicates(pattern.condition), nodes.opcode(id));
        let rewrites = takers.roots.contains(opcode).then(|| takers.rewrites.covering(node));
        let mut rewrites = rewrites.into_iter().flatten();
        if let Some(it) = rewrites.find(|it| logic.implies(given, logic.predicates(it.condition))) {
            return Some((id, it.record));
        }
        // An action on `extractelt` is for a variable lane.
        if !takers.acted_on.contains(opcode) || opcode == "ISD::EXTRACT_VECTOR_ELT" {
            return None;
        }
        for (fact, class) in nodes.actions(node) {
            if class == "LegalAction" && !logic.never_holds(&[given, &fact.predicates].concat()) {
                return None;
            }
            if class != "LegalAction" && logic.implies(given, &fact.predicates) {
                return Some((id, fact.record));
            }
        }
        None
    }
}
