//! `isel records`.

use crate::input::{InputArgs, report};
use crate::output::OutputArgs;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    output: OutputArgs,
    /// Print what --dump-json prints, in place of --print-records
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let loaded = isel_dsl::eval::load(&args.input.input()?, &args.input.options());
    report(&loaded.diagnostics, &loaded.sources)?;
    let records = loaded.records.expect("there was no error");
    args.output.write(&args.input, &loaded.sources, |out| match args.json {
        true => records.print_json(&loaded.sources, out),
        false => records.print(out),
    })
}
