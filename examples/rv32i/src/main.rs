//! An instruction selector for RV32I.

mod hooks;
mod target;

use isel_codegen::cli::{self, Cuts, Tool};
use isel_codegen::legalize::Actions;
use isel_codegen::{Error, Options};

isel_macros::patterns!("../rv32i.td", contract_hooks = [Rv32i::new()]);

/// The state of one thread's selection.
struct Rv32i {
    actions: Actions,
}

impl Rv32i {
    fn new() -> Self {
        Self { actions: Actions::for_integers(&TABLES) }
    }
}

struct Command;

impl Tool for Command {
    const NAME: &'static str = "rv32i";
    const VERSION: &'static str = env!("CARGO_PKG_VERSION");

    fn select(&self, source: &str, options: &Options) -> Result<String, Error> {
        isel_codegen::select(source, || Ok(Bound(Rv32i::new())), options)
    }

    fn cuts(&self, _: &Options) -> Result<Cuts, Error> {
        let (stop, start) = ("-stop-before=riscv-isel", "-start-after=riscv-isel");
        Ok(Cuts { stop, start, default_triple: target::TRIPLE })
    }
}

fn main() -> std::process::ExitCode {
    cli::main(&Command)
}
