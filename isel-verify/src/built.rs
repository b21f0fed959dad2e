//! Makes sure that the patterns which are proved are the ones that a build gets.

use std::fmt::Write;

use isel_dsl::diagnostics::{Diagnostic, Diagnostics, Severity};
use isel_dsl::model::Model;
use isel_dsl::patterns::display::Printer;
use isel_dsl::patterns::{Mark, Op, Outcome, Pattern};
use isel_dsl::source::{Input, Options};
use isel_dsl::{Analysis, LintLevels, Output};
use rustc_hash::FxHashSet;

/// It gives a file the classes of meanings and nothing else, so that a file which is only for proofs
/// needs no `#ifdef`.
const MACRO: &str = "ISEL_MEANING_CLASSES";

/// Each pattern of a build, with its place.
pub struct Built(Vec<(String, String)>);

/// The error has the messages of `isel check`.
pub fn patterns(
    input: &Input,
    options: &Options,
    lints: &LintLevels,
) -> Result<Built, Box<Output<()>>> {
    let mut options = options.clone();
    options.defines.push(MACRO.into());
    let mut built = Built(Vec::new());
    let output = isel_dsl::check_and(input, &options, lints, |analysis, sources| {
        let place = |it: &Pattern| sources.location(analysis.records.span(it.record)).to_string();
        built.0.extend(analysis.patterns.all().map(|it| (summary(analysis, it), place(it))));
    });
    if output.value.is_some() { Ok(built) } else { Err(output.into()) }
}

impl Built {
    /// Reports the patterns that the file lacks, or has in another form, once its meanings are read.
    pub fn compare(&self, analysis: &Analysis, diagnostics: &mut Diagnostics) {
        let read: FxHashSet<_> = analysis.patterns.all().map(|it| summary(analysis, it)).collect();
        for (_, place) in self.0.iter().filter(|(summary, _)| !read.contains(summary)) {
            let text = format!("`ISEL_VERIFY` hides or changes the pattern at {place}");
            let help = "a proof must be of what is built; put only meanings under that macro";
            diagnostics.push(Diagnostic::new(Severity::Error, None, text).with_help(help));
        }
    }
}

/// A pattern's text, with all that a proof reads of the records that it names.
fn summary(Analysis { records, model, patterns }: &Analysis, pattern: &Pattern) -> String {
    let printed = Printer { records, model, patterns }.pattern(pattern).to_string();
    // Meanings are anonymous records too, and so shift the numbers of later ones.
    let unnumbered = |part| str::trim_start_matches(part, |it: char| it.is_ascii_digit());
    let mut text: String = printed.split("anonymous_").map(unnumbered).collect();
    for &id in &patterns.conditions[pattern.condition].predicates {
        text += &model.predicates[id].condition.text;
    }
    let result =
        if let Outcome::Replace { result, .. } = pattern.outcome { Some(result) } else { None };
    for root in [pattern.source].into_iter().chain(result) {
        patterns.trees.walk(root, &mut |node| {
            patterns.trees.marks(node).iter().for_each(|mark| add_test(&mut text, model, mark));
            text += match patterns.trees[node].op {
                Op::Operator(id) => &model.operators[id].opcode,
                Op::Transform(id) => &model.transforms[id].body.text,
                Op::Complex(id) | Op::ComplexLeaf(id) => &model.complex_patterns[id].method,
                _ => "",
            };
        });
    }
    text
}

fn add_test(text: &mut String, model: &Model, mark: &Mark) {
    let Mark::Test { fragment, .. } = *mark else { return };
    let Some(test) = &model.fragments[fragment].test else { return };
    let code = test.code.as_ref().map(|(_, code)| &code.text);
    let _ = write!(text, "{:?}", (code, &test.memory, test.no_use, test.one_use));
}
