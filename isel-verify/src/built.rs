//! Makes sure that the patterns which are proved are the ones that a build gets.

use std::fmt::Write;

use isel_dsl::diagnostics::{Diagnostic, Diagnostics, Severity};
use isel_dsl::model::{Contract, Model, RegisterId};
use isel_dsl::patterns::display::Printer;
use isel_dsl::patterns::{Mark, Op, Outcome, Pattern};
use isel_dsl::source::{Input, Options};
use isel_dsl::{Analysis, LintLevels, Output};
use rustc_hash::FxHashSet;

use crate::claim::{inputs_of, operand_width};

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
    let mut result = None;
    if let Outcome::Replace { result: tree, recipe } = pattern.outcome {
        let _ = write!(text, "{:?}", patterns.recipes[recipe].dropped_flags);
        result = Some(tree);
    }
    for root in [pattern.source].into_iter().chain(result) {
        patterns.trees.walk(root, &mut |node| {
            patterns.trees.marks(node).iter().for_each(|mark| add_test(&mut text, model, mark));
            add_record(&mut text, model, patterns.trees[node].op);
        });
    }
    text
}

fn add_record(text: &mut String, model: &Model, op: Op) {
    let _ = match op {
        Op::Operator(id) => text.write_str(&model.operators[id].opcode),
        Op::Transform(id) => text.write_str(&model.transforms[id].body.text),
        Op::Complex(id) | Op::ComplexLeaf(id) => {
            let hook = &model.complex_patterns[id];
            hook.contract.iter().for_each(|it| add_contract(text, model, it));
            let results = hook.results.iter().flatten();
            let results =
                results.map(|it| (it.is_immediate, it.ty.map(|ty| &model.types[ty].name)));
            write!(text, "{}{:?}", hook.method, Vec::from_iter(results))
        }
        Op::Instruction(id) => {
            let instruction = &model.instructions[id];
            let inputs =
                inputs_of(model, id).into_iter().map(|(name, ty)| (name, operand_width(model, ty)));
            let names = |all: &[_]| {
                Vec::from_iter(all.iter().map(|&id: &RegisterId| &model.registers[id].name))
            };
            let implicit = [names(&instruction.implicit_uses), names(&instruction.implicit_defs)];
            write!(text, "{:?}", (instruction.defs, Vec::from_iter(inputs), implicit))
        }
        Op::Class(id, _) => write!(text, "{}", model.classes[id].bits),
        Op::SubReg(id) => write!(text, "{:?}", model.subreg_indices[id]),
        _ => Ok(()),
    };
}

fn add_contract(text: &mut String, model: &Model, contract: &Contract) {
    let Contract::Node(id, operands) = contract else {
        let _ = write!(text, "{contract:?}");
        return;
    };
    let _ = write!(text, "{}/{}", model.operators[*id].opcode, operands.len());
    operands.iter().for_each(|it| add_contract(text, model, it));
}

fn add_test(text: &mut String, model: &Model, mark: &Mark) {
    let Mark::Test { fragment, .. } = *mark else { return };
    let Some(test) = &model.fragments[fragment].test else { return };
    let code = test.code.as_ref().map(|(_, code)| &code.text);
    let _ = write!(text, "{:?}", (code, &test.memory, test.no_use, test.one_use));
}
