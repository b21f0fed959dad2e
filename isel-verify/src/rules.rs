//! Patterns as an author counts them: one for each record and type, with all its forms.

use indexmap::IndexMap;
use isel_dsl::Analysis;
use isel_dsl::model::{InstructionFlags, Properties, TypeKind};
use isel_dsl::patterns::{NodeId, Op, Outcome};
use isel_dsl::records::RecordId;
use isel_dsl::source::{Sources, Span};

use crate::claim::Form;

/// What a pattern is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    /// Arithmetic on integers alone.
    Integer,
    /// Arithmetic with some float.
    Float,
    /// Memory, control, other lanes and other effects.
    Effects,
}

impl std::fmt::Display for Domain {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Integer => "integer",
            Self::Float => "float",
            Self::Effects => "effects",
        })
    }
}

pub struct Rule<'a> {
    pub record: RecordId,
    /// The alternatives of its fragments, and their commuted and regrouped variants.
    pub forms: Vec<Form<'a>>,
    result: NodeId,
}

/// All that replace what they match, in the order in which they were declared.
pub fn all(Analysis { patterns, .. }: &Analysis) -> Vec<Rule<'_>> {
    let rewrites = patterns.rewrites.iter().flatten().map(|pattern| (pattern, false));
    let mut rules = IndexMap::<_, Rule<'_>>::new();
    for (pattern, selects) in
        rewrites.chain(patterns.selections.iter().map(|pattern| (pattern, true)))
    {
        let Outcome::Replace { result, recipe } = pattern.outcome else { continue };
        let key = (pattern.record, pattern.condition, patterns.trees.types(pattern.source));
        let rule =
            rules.entry(key).or_insert(Rule { record: pattern.record, forms: vec![], result });
        rule.forms.push(Form {
            pattern,
            recipe: &patterns.recipes[recipe],
            selects,
            spoiled: None,
        });
    }
    rules.sort_keys();
    rules.values_mut().for_each(|rule| rule.forms.sort_by_key(|form| form.pattern.is_variant));
    rules.into_values().collect()
}

impl Rule<'_> {
    fn nodes(&self, analysis: &Analysis) -> Vec<NodeId> {
        let mut nodes = Vec::new();
        for root in [self.forms[0].pattern.source, self.result] {
            analysis.patterns.trees.walk(root, &mut |node| nodes.push(node));
        }
        nodes
    }

    /// The nodes and hooks of its first form's source.
    pub fn outline(&self, analysis: &Analysis) -> String {
        fn outline(analysis: &Analysis, node: NodeId) -> String {
            let Analysis { model, patterns, .. } = analysis;
            let children = patterns.trees.children(node).iter();
            let below: String = children.map(|&child| outline(analysis, child)).collect();
            let name = match patterns.trees[node].op {
                // An anonymous intrinsic has a name only in its opcode.
                Op::Operator(id) if analysis.records.is_anonymous(model.operators[id].record) => {
                    &model.operators[id].opcode
                }
                Op::Operator(id) => &model.operators[id].name,
                Op::Complex(id) | Op::ComplexLeaf(id) => &model.complex_patterns[id].method,
                _ => return below,
            };
            let is_constant = crate::claim::is_constant(model, patterns.trees[node].op);
            if is_constant { below } else { format!(" ({}{below})", name.escape_debug()) }
        }
        match outline(analysis, self.forms[0].pattern.source).trim_start() {
            "" => "constants".into(),
            nodes => nodes.into(),
        }
    }

    pub fn domain(&self, analysis: &Analysis) -> Domain {
        let Analysis { records, model, patterns } = analysis;
        let effects = Properties::HAS_CHAIN
            | Properties::MAY_LOAD
            | Properties::MEM_OPERAND
            | Properties::SIDE_EFFECT
            | Properties::DIVERGENT
            | Properties::UNIFORM;
        let has_effect = |&node: &NodeId| {
            let id = match patterns.trees[node].op {
                Op::Operator(id) => id,
                Op::Instruction(id) => {
                    return model.instructions[id].flags.intersects(InstructionFlags::EFFECTS);
                }
                _ => return false,
            };
            // An intrinsic with no operand reads the machine's state.
            let reads_state = records.is_a_named(model.operators[id].record, "Intrinsic")
                && patterns.trees.children(node).is_empty();
            let mut listed = records.def_list_field(model.operators[id].record, "IntrProperties");
            reads_state
                || model.operators[id].properties.intersects(effects)
                || listed.any(|x| records.name(x) == "IntrConvergent")
        };
        let has_float = |&node: &NodeId| {
            patterns.trees.types(node).iter().any(|&ty| model.types[ty].kind == TypeKind::Float)
        };
        match self.nodes(analysis) {
            nodes if nodes.iter().any(has_effect) => Domain::Effects,
            nodes if nodes.iter().any(has_float) => Domain::Float,
            _ => Domain::Integer,
        }
    }

    /// Whether `filter` is the end of a path where it is written or instantiated, perhaps with
    /// `:line`, or the name of its record or of a node, instruction or transform in it.
    pub fn is_picked_by(&self, filter: &str, analysis: &Analysis, sources: &Sources) -> bool {
        let Analysis { records, model, patterns } = analysis;
        let numbered = filter
            .rsplit_once(':')
            .and_then(|(path, line)| Some((path, line.parse::<usize>().ok()?)));
        let is_there = |span: Span| {
            let place = sources.location(span);
            place.path.ends_with(numbered.map_or(filter, |(path, _)| path))
                && numbered.is_none_or(|(_, line)| line == place.line)
        };
        let is_named = |&node: &NodeId| match patterns.trees[node].op {
            Op::Operator(id) => model.operators[id].name == filter,
            Op::Instruction(id) => model.instructions[id].name == filter,
            Op::Transform(id) => model.transforms[id].name == filter,
            _ => false,
        };
        records.name(self.record) == filter
            || records
                .defm_chain(self.record)
                .into_iter()
                .chain([records.span(self.record)])
                .any(is_there)
            || self.nodes(analysis).iter().any(is_named)
    }
}
