//! Finds the patterns that LLVM leaves out of its table: those that check and build just what an earlier one does.

use rustc_hash::FxHashSet;

use super::Printer;
use crate::model::{FragmentId, Properties, TypeId};
use crate::patterns::{Mark, Name, NodeId, Op, Outcome, Pattern, Recipe, Step, Use};

/// What a node of a source checks.
#[derive(PartialEq, Eq, Hash)]
enum Check<'a> {
    Opcode(&'a str, usize),
    Leaf(Op),
    Types(&'a [TypeId]),
    Test(FragmentId),
    /// The number of its name, in the order of first occurrence.
    Slot(usize),
}

pub fn without_repeats(printer: Printer<'_>) -> impl Iterator<Item = &Pattern> {
    let Printer { model, patterns, .. } = printer;
    let mut seen = FxHashSet::default();
    patterns.selections.iter().filter(move |pattern| {
        let Outcome::Replace { recipe, .. } = pattern.outcome else { return false };
        let recipe = &patterns.recipes[recipe];
        if !changes_root_in_place(printer, pattern.source, recipe) {
            return true;
        }
        let (mut checks, mut names) = (Vec::new(), Vec::new());
        list_checks(printer, pattern.source, &mut checks, &mut names);
        let number = |name: &mut Name| {
            *name = Name::new(names.iter().position(|known| known == name).unwrap_or(0))
        };
        let mut recipe = recipe.clone();
        for step in &mut recipe.steps {
            if let Step::Matched(name) | Step::ComplexResult { name, .. } = step {
                number(name);
            }
        }
        let condition = &patterns.conditions[pattern.condition];
        let texts: Vec<_> =
            condition.predicates.iter().map(|&id| &model.predicates[id].condition.text).collect();
        seen.insert((pattern.root, checks, texts, &condition.excluded_modes, recipe))
    })
}

/// Only the action that turns the root into an instruction can equal another pattern's.
fn changes_root_in_place(printer: Printer<'_>, source: NodeId, recipe: &Recipe) -> bool {
    let Some(Step::Instruction(last)) = recipe.steps.last() else { return false };
    let properties = match printer.patterns.trees[source].op {
        Op::Operator(id) => printer.model.operators[id].properties,
        _ => Properties::empty(),
    };
    let step = recipe.steps.len() as u16 - 1;
    recipe.results.iter().zip(0..).all(|(&value, result)| value == Use { step, result })
        && (last.chain || !properties.contains(Properties::HAS_CHAIN))
}

fn list_checks<'a>(
    printer: Printer<'a>,
    node: NodeId,
    checks: &mut Vec<Check<'a>>,
    names: &mut Vec<Name>,
) {
    let trees = &printer.patterns.trees;
    let mut slot = |name| {
        let known = names.iter().position(|&known| known == name);
        names.extend(known.is_none().then_some(name));
        Check::Slot(known.unwrap_or(names.len() - 1))
    };
    checks.extend(trees[node].name.map(&mut slot));
    checks.push(Check::Types(trees.types(node)));
    checks.extend(trees.marks(node).iter().filter_map(|mark| match *mark {
        Mark::Test { fragment, .. } => Some(Check::Test(fragment)),
        _ => None,
    }));
    let children = trees.children(node);
    match trees[node].op {
        Op::Operator(id) => {
            checks.push(Check::Opcode(&printer.model.operators[id].opcode, children.len()));
            children.iter().for_each(|&child| list_checks(printer, child, checks, names));
        }
        Op::Any(_) => checks.push(Check::Leaf(Op::Any(None))),
        op => {
            checks.push(Check::Leaf(op));
            checks.extend(children.iter().filter_map(|&child| trees[child].name).map(slot));
        }
    }
}
