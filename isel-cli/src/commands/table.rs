//! `isel table`.

use crate::input::{InputArgs, report};
use crate::output::OutputArgs;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let output = isel_dsl::compile(&args.input.input()?, &args.input.options());
    report(&output.diagnostics, &output.sources)?;
    let (compiled, analysis) = output.value.expect("there was no error");
    let listing = isel_dsl::table::disassemble(&compiled, &analysis.model);
    args.output.write(&args.input, &output.sources, |out| out.write_all(listing.as_bytes()))
}
