//! `isel patterns`.

use isel_dsl::patterns::display::Printer;
use isel_dsl::{eval, model, patterns};

use crate::input::{InputArgs, report};
use crate::output::OutputArgs;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    output: OutputArgs,
    /// Print the Src: and Dst: lines of llvm-tblgen -gen-dag-isel
    #[arg(long)]
    llvm: bool,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let mut loaded = eval::load(&args.input.input()?, &args.input.options());
    let expanded = loaded.records.as_ref().map(|records| {
        let mut model = model::build(records, &mut loaded.diagnostics);
        let patterns = patterns::expand(records, &mut model, &mut loaded.diagnostics);
        (records, model, patterns)
    });
    report(&loaded.diagnostics, &loaded.sources)?;
    let (records, model, patterns) = expanded.as_ref().expect("there was no error");
    let printer = Printer { records, model, patterns };
    args.output.write(&args.input, &loaded.sources, |out| match args.llvm {
        true => write!(out, "{}", printer.llvm_listing()),
        false => write!(out, "{}", printer.listing(&loaded.sources)),
    })
}
