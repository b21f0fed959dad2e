//! Holds the tables of any pattern file to the plain matcher, LLVM's own targets included.

#[path = "mod.rs"]
mod differential;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use isel_dsl::source::{Input, Options};

/// Runs both matchers on DAGs made from the file's own patterns and mutated.
#[derive(Parser)]
struct Args {
    /// The .td file
    file: PathBuf,
    /// Look for included files in this folder too
    #[arg(short = 'I', value_name = "FOLDER")]
    include_dirs: Vec<PathBuf>,
    /// How many DAGs to make from each pattern
    #[arg(long, default_value_t = 10)]
    rounds: u64,
}

fn main() -> ExitCode {
    let Args { file, include_dirs, rounds } = Args::parse();
    match differential::compare(
        &Input::Path(file),
        &Options { include_dirs, defines: vec![] },
        rounds,
    ) {
        Ok(differential::Tally { patterns, dags, matched, winners }) => {
            println!(
                "both matchers agree on {dags} DAGs; {matched} matched, and {winners} of {patterns} patterns won"
            );
            ExitCode::SUCCESS
        }
        Err(why) => {
            eprintln!("{why}");
            ExitCode::FAILURE
        }
    }
}
