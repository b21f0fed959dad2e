//! `isel patterns`.

use std::io::{self, Write};

use isel_dsl::patterns::display::Printer;
use isel_dsl::patterns::{Outcome, Pattern};
use isel_dsl::source::Sources;
use isel_dsl::{eval, model, patterns};
use serde_json::json;

use crate::input::{InputArgs, report};
use crate::output::OutputArgs;
use crate::pattern_filter::{FilterArgs, instructions, root_names};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    filter: FilterArgs,
    /// Print a JSON array, with one pattern a line
    #[arg(long, conflicts_with = "llvm")]
    json: bool,
    /// Print the Src: and Dst: lines of llvm-tblgen -gen-dag-isel
    #[arg(long)]
    llvm: bool,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let job = args.input.job()?;
    let mut loaded = eval::load(&job.input, &job.options);
    let expanded = loaded.records.as_ref().map(|records| {
        let mut model = model::build(records, &mut loaded.diagnostics);
        let patterns =
            patterns::expand(records, &mut model, &loaded.sources, &mut loaded.diagnostics);
        (records, model, patterns)
    });
    let sources = &loaded.sources;
    report(&loaded.diagnostics, sources)?;
    let (records, model, patterns) = expanded.as_ref().expect("there was no error");
    let printer = Printer { records, model, patterns };
    let picked = args.filter.pick(printer, sources)?;
    args.output.write(&job, sources, |out| {
        if args.llvm {
            write!(out, "{}", printer.llvm_listing())
        } else if args.json {
            write_json(out, printer, &picked, sources)
        } else {
            picked
                .iter()
                .try_for_each(|(table, it)| write!(out, "{}", printer.entry(table, it, sources)))
        }
    })
}

fn write_json(
    out: &mut dyn Write,
    printer: Printer<'_>,
    picked: &[(&str, &Pattern)],
    sources: &Sources,
) -> io::Result<()> {
    let place = |span| {
        let location = sources.location(span);
        json!({ "file": location.path.to_string_lossy(), "line": location.line, "column": location.column })
    };
    write!(out, "[")?;
    for (index, &(table, pattern)) in picked.iter().enumerate() {
        let (result, refusal) = match &pattern.outcome {
            Outcome::Replace { result, .. } => (Some(printer.tree(*result).to_string()), None),
            Outcome::Refuse(message) => (None, Some(message)),
        };
        let object = json!({
            "table": table,
            "at": place(printer.records.span(pattern.record)),
            "from": Vec::from_iter(printer.records.defm_chain(pattern.record).into_iter().map(place)),
            "complexity": pattern.complexity,
            "variant": pattern.is_variant,
            "root": root_names(printer, pattern).next(),
            "source": printer.tree(pattern.source).to_string(),
            "result": result,
            "refusal": refusal,
            "instructions": instructions(printer, pattern),
            "predicates": printer.requirements(pattern),
        });
        write!(out, "{}\n{object}", if index == 0 { "" } else { "," })?;
    }
    writeln!(out, "\n]")
}
