//! The arguments that pick some of a description's patterns.

use std::path::PathBuf;

use isel_dsl::model::Model;
use isel_dsl::patterns::display::Printer;
use isel_dsl::patterns::{Mark, Op, Outcome, Pattern};
use isel_dsl::source::{Sources, identity};

use crate::input::unknown_name;

/// A pattern must pass each kind of filter that is given, by any of its values.
#[derive(clap::Args)]
pub struct FilterArgs {
    /// Only patterns with this node, or this fragment's test, at their root; may be repeated
    #[arg(long, value_name = "NODE", conflicts_with = "llvm")]
    root: Vec<String>,
    /// Only patterns that make this instruction; may be repeated
    #[arg(long, value_name = "NAME", conflicts_with = "llvm")]
    inst: Vec<String>,
    /// Only patterns of the def or defm on this line; FILE may be the end of a path; may be repeated
    #[arg(long, value_name = "FILE:LINE", value_parser = line_of_file, conflicts_with = "llvm")]
    at: Vec<(PathBuf, usize)>,
}

fn line_of_file(text: &str) -> Result<(PathBuf, usize), &'static str> {
    let parts = text.rsplit_once(':').filter(|(file, _)| !file.is_empty());
    let place = parts.and_then(|(file, line)| Some((file.into(), line.parse().ok()?)));
    place.filter(|&(_, line)| line > 0).ok_or("expected a file and a line, as in alu.td:12")
}

impl FilterArgs {
    /// The patterns that pass, each with its table. A name or a file that the description lacks is an error.
    pub fn pick<'a>(
        &self,
        printer: Printer<'a>,
        sources: &Sources,
    ) -> anyhow::Result<Vec<(&'a str, &'a Pattern)>> {
        self.check_names(printer.model)?;
        let mut lines = vec![];
        for (file, line) in &self.at {
            let paths = sources.files().map(|it| it.path);
            let before = lines.len();
            let is_it =
                |path: &&std::path::Path| path.ends_with(file) || identity(path) == identity(file);
            lines.extend(paths.filter(is_it).map(|path| (path, line)));
            anyhow::ensure!(
                lines.len() > before,
                "the description has no file '{}'",
                file.display()
            );
        }
        let is_there = |span| {
            let (path, range) = (sources.location(span).path, sources.lines(span));
            lines.iter().any(|&(wanted, line)| range.contains(line) && wanted == path)
        };
        let passes = |pattern: &Pattern| {
            (self.root.is_empty()
                || root_names(printer, pattern).any(|it| self.root.iter().any(|name| name == it)))
                && (self.inst.is_empty()
                    || instructions(printer, pattern)
                        .iter()
                        .any(|it| self.inst.iter().any(|name| name == it)))
                && (lines.is_empty() || printer.records.statements(pattern.record).any(is_there))
        };
        Ok(printer.in_order().filter(|(_, pattern)| passes(pattern)).collect())
    }

    fn check_names(&self, model: &Model) -> anyhow::Result<()> {
        let tests = model.fragments.iter().filter(|it| it.test.is_some()).map(|it| &*it.name);
        let nodes: Vec<_> = model.operators.iter().map(|it| &*it.name).chain(tests).collect();
        let instructions: Vec<_> = model.instructions.iter().map(|it| &*it.name).collect();
        for (what, names, known) in
            [("node", &self.root, nodes), ("instruction", &self.inst, instructions)]
        {
            if let Some(name) = names.iter().find(|name| !known.contains(&name.as_str())) {
                return Err(unknown_name(what, name, known));
            }
        }
        Ok(())
    }
}

/// The node at the root of the source, and then the fragments that test it.
pub fn root_names<'a>(
    Printer { model, patterns, .. }: Printer<'a>,
    pattern: &Pattern,
) -> impl Iterator<Item = &'a str> + use<'a> {
    let operator = match patterns.trees[pattern.source].op {
        Op::Operator(id) => Some(id),
        _ => pattern.root,
    };
    let tests = patterns.trees.marks(pattern.source).iter().filter_map(|mark| match *mark {
        Mark::Test { fragment, .. } => Some(&*model.fragments[fragment].name),
        _ => None,
    });
    operator.map(|id| &*model.operators[id].name).into_iter().chain(tests)
}

/// Those in the result, each before its operands.
pub fn instructions<'a>(
    Printer { model, patterns, .. }: Printer<'a>,
    pattern: &Pattern,
) -> Vec<&'a str> {
    let mut names = vec![];
    if let Outcome::Replace { result, .. } = pattern.outcome {
        patterns.trees.walk(result, &mut |node| {
            if let Op::Instruction(id) = patterns.trees[node].op {
                names.push(&*model.instructions[id].name);
            }
        });
    }
    names
}
