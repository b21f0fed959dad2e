//! `isel generate`.

use crate::input::{InputArgs, report};
use crate::lints::LintArgs;
use crate::output::OutputArgs;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    lints: LintArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let job = args.input.job()?;
    let output = isel_dsl::generate_with(&job.input, &job.options, &args.lints.levels());
    report(&output.diagnostics, &output.sources)?;
    let rust = output.value.expect("there was no error");
    args.output.write(&job, &output.sources, |out| out.write_all(rust.as_bytes()))
}
