//! Finds the mistakes in meanings, without z3.

use isel_dsl::diagnostics::{Diagnostics, Severity};
use isel_dsl::editor::{self, PROOF_MACRO};
use isel_dsl::model::TypeId;
use isel_dsl::patterns::{Condition, NodeId, Op, Outcome, Pattern};
use isel_dsl::source::{Input, Options, Sources};
use isel_dsl::{Analysis, LintLevels, Output};
use rustc_hash::FxHashSet;

use crate::claim::Form;
use crate::description::Description;
use crate::rules;

/// What `isel check` does: [`isel_dsl::check_with`] and, if that finds no error, the same file with the
/// text that only proofs read.
pub fn check(input: &Input, options: &Options, lints: &LintLevels) -> Output<()> {
    let read_for_proofs = || {
        // A pipe can be read only once.
        let is_rereadable = !matches!(input, Input::Path(path) if !path.is_file());
        let gather = || editor::gather(input, options, Default::default());
        (is_rereadable && gather().sources.mentions_proofs()).then(|| {
            let mut options = options.clone();
            options.defines.push(PROOF_MACRO.into());
            isel_dsl::analyze(input, &options).then(|analysis, sources, diagnostics| {
                check_meanings(input, &analysis, sources, diagnostics);
            })
        })
    };
    match rayon::join(|| isel_dsl::check_with(input, options, lints), read_for_proofs) {
        (built, Some(mut read)) if built.value.is_some() && read.value.is_none() => {
            let errors = read.diagnostics.iter().filter(|it| it.severity == Severity::Error);
            let errors: Vec<_> = errors.cloned().collect();
            read.diagnostics = Diagnostics::default();
            read.diagnostics.extend(errors);
            read
        }
        (built, _) => built,
    }
}

/// Adds the mistakes in the meanings, and in how the patterns use them. The description was read with
/// `ISEL_VERIFY` defined.
pub fn check_meanings(
    input: &Input,
    analysis: &Analysis,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) {
    let description = Description::new(input, analysis, sources, diagnostics);
    // Predicates take long to read, and have no part in a mistake.
    let always = analysis.patterns.conditions.position(|it| *it == Condition::default());
    // Building each claim would take as long as all other phases. One for each use of a meaning is enough.
    let (mut applied, mut tried) = (FxHashSet::default(), FxHashSet::default());
    for form in rules::all(analysis).into_iter().flat_map(|rule| rule.forms) {
        if sources.is_outdated() {
            return;
        }
        let mut new = uses(analysis, form.pattern);
        new.retain(|it| !applied.contains(it));
        if new.is_empty() || !tried.insert(new.clone()) {
            continue;
        }
        let condition = always.unwrap_or(form.pattern.condition);
        let pattern = &Pattern { condition, ..form.pattern.clone() };
        if description.claim(Form { pattern, ..form }, diagnostics).is_ok() {
            applied.extend(new);
        }
    }
}

/// What decides whether a meaning fits a node: the node, its types, and its operands' types and condition codes.
type Use<'a> = (Op, &'a [TypeId], Vec<(&'a [TypeId], Option<Op>)>);

fn uses<'a>(Analysis { patterns, .. }: &'a Analysis, pattern: &Pattern) -> Vec<Use<'a>> {
    let (trees, mut uses) = (&patterns.trees, vec![]);
    let operand = |&node: &NodeId| {
        (
            trees.types(node),
            Some(trees[node].op).filter(|op| matches!(op, Op::CondCode(_) | Op::Type(_))),
        )
    };
    let mut add = |node: NodeId| {
        if let op @ (Op::Operator(_) | Op::Instruction(_) | Op::Register(_) | Op::Complex(_)) =
            trees[node].op
        {
            uses.push((op, trees.types(node), trees.children(node).iter().map(operand).collect()));
        }
    };
    trees.walk(pattern.source, &mut add);
    if let Outcome::Replace { result, .. } = pattern.outcome {
        trees.walk(result, &mut add);
    }
    uses
}
