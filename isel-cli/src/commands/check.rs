//! `isel check`.

use isel_dsl::diagnostics::{Diagnostic, Severity};

use crate::Reported;
use crate::input::{InputArgs, Job, report};
use crate::lints::LintArgs;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    lints: LintArgs,
    /// Fail if there is a warning
    #[arg(long)]
    deny_warnings: bool,
    /// How to print the messages, which go to standard error
    #[arg(long, value_enum, value_name = "FORMAT", default_value_t = Format::Human)]
    message_format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// With their source lines
    Human,
    /// One object a line, in the shape of rustc's
    Json,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let outcomes: Vec<_> = args.input.jobs()?.iter().map(|job| check(args, job)).collect();
    outcomes.into_iter().collect()
}

fn check(args: &Args, job: &Job) -> anyhow::Result<()> {
    let mut output = isel_verify::check(&job.input, &job.options, &args.lints.levels());
    let (diagnostics, sources) = (&mut output.diagnostics, &output.sources);
    let warned = diagnostics.iter().any(|message| message.severity == Severity::Warning);
    if warned && args.deny_warnings {
        let message = "there were warnings, and --deny-warnings is set";
        diagnostics.push(Diagnostic::new(Severity::Error, None, message));
    }
    match args.message_format {
        Format::Human => report(diagnostics, sources),
        Format::Json => {
            let lines: String = diagnostics.iter().map(|it| it.to_json(sources) + "\n").collect();
            isel_output::print_to_stderr(lines);
            if diagnostics.has_errors() { Err(anyhow::Error::msg(Reported)) } else { Ok(()) }
        }
    }
}
