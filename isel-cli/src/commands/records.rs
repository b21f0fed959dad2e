//! `isel records`.

use crate::input::{InputArgs, report, unknown_name};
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
    /// Print only this def; may be repeated
    #[arg(long = "def", value_name = "NAME")]
    defs: Vec<String>,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let job = args.input.job()?;
    let loaded = isel_dsl::eval::load(&job.input, &job.options);
    report(&loaded.diagnostics, &loaded.sources)?;
    let records = loaded.records.expect("there was no error");
    let find = |name: &String| {
        let known = records.defs().map(|id| records.name(id));
        records.def(name).ok_or_else(|| unknown_name("def", name, known))
    };
    let defs = args.defs.iter().map(find).collect::<anyhow::Result<Vec<_>>>()?;
    args.output.write(&job, &loaded.sources, |out| match (args.json, defs.is_empty()) {
        (true, true) => records.print_json(&loaded.sources, out),
        (true, false) => records.print_defs_as_json(&defs, &loaded.sources, out),
        (false, true) => records.print(out),
        (false, false) => defs.iter().try_for_each(|&id| records.print_def(id, out)),
    })
}
