//! The `isel` command for pattern authors.

mod commands;
mod input;
mod lints;
mod make;
mod output;
mod pattern_filter;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;

/// Checks and compiles TableGen pattern files.
#[derive(Parser)]
#[command(name = "isel", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

/// A failure whose messages have been printed.
#[derive(Debug)]
struct Reported;

impl std::fmt::Display for Reported {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("there were errors")
    }
}

fn main() -> ExitCode {
    let Cli { command } = Cli::parse();
    match isel_dsl::limits::on_large_stack(|| command.run()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            if !error.is::<Reported>() {
                isel_output::print_to_stderr(format_args!("error: {error:#}\n"));
            }
            ExitCode::FAILURE
        }
    }
}
