//! `isel check`.

use isel_dsl::diagnostics::Severity;

use crate::input::{InputArgs, report};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    /// Fail if there is a warning
    #[arg(long)]
    deny_warnings: bool,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let output = isel_dsl::expand(&args.input.input()?, &args.input.options(), None);
    report(&output.diagnostics, &output.sources)?;
    let warned = output.diagnostics.iter().any(|message| message.severity == Severity::Warning);
    anyhow::ensure!(
        !(warned && args.deny_warnings),
        "there were warnings, and --deny-warnings is set"
    );
    Ok(())
}
