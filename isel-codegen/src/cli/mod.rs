//! The command line that every target gets.

mod files;
mod inspect;
mod llc;
mod report;

pub use llc::Cuts;

use crate::{Error, Options};
use clap::{Args, CommandFactory, FromArgMatches, Parser, ValueEnum};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

/// A selector as a command.
pub trait Tool {
    /// The command's name.
    const NAME: &'static str;
    /// Its version.
    const VERSION: &'static str;

    /// Turns IR text into MIR text.
    fn select(&self, source: &str, options: &Options) -> Result<String, Error>;

    /// Where llc stops before this selector and starts after it, or why the options are wrong.
    fn cuts(&self, options: &Options) -> Result<Cuts, Error>;
}

/// Selects machine instructions for LLVM 19 IR.
#[derive(Parser)]
enum Command {
    /// Turn prepared IR into MIR. Starts no other program.
    Select(Job),
    /// Turn IR into assembly or an object file, with the installed llc-19 around the selector.
    Compile {
        #[command(flatten)]
        job: Job,
        /// What to write.
        #[arg(long, value_enum, default_value_t = Emit::Asm)]
        emit: Emit,
    },
    #[command(flatten)]
    Inspect(inspect::Command),
}

#[derive(Args)]
struct Job {
    /// A file of LLVM IR text, or `-` for standard input.
    input: PathBuf,
    /// The CPU to select for.
    #[arg(long, value_name = "CPU")]
    mcpu: String,
    /// Features to add and remove, such as `+this,-that`.
    #[arg(long, value_name = "FEATURES", allow_hyphen_values = true)]
    mattr: Vec<String>,
    /// Where to write, in place of standard output.
    #[arg(short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How many functions to select at once. The output is the same for any number.
    #[arg(short, long, value_name = "N", default_value = "1")]
    jobs: NonZeroUsize,
    /// Print the time of each step on standard error.
    #[arg(long)]
    time_passes: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Emit {
    /// Assembly text.
    Asm,
    /// An ELF object file.
    Obj,
}

/// Runs the command that the process's arguments name.
pub fn main<T: Tool>(tool: &T) -> ExitCode {
    let matches = Command::command().name(T::NAME).version(T::VERSION).get_matches();
    let command = Command::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    match run(tool, command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            report::print_to_stderr(format_args!("{error}\n"));
            ExitCode::FAILURE
        }
    }
}

fn run(tool: &impl Tool, command: Command) -> Result<(), Error> {
    let (job, emit) = match command {
        Command::Select(job) => (job, None),
        Command::Compile { job, emit } => (job, Some(emit)),
        Command::Inspect(command) => return inspect::run(tool, &command),
    };
    let monitor = (job.time_passes || report::shows_progress()).then(Arc::default);
    let options = Options {
        features: job.mattr.join(","),
        jobs: job.jobs.get(),
        monitor: monitor.clone(),
        ..Options::new(&job.mcpu)
    };
    let (name, source) = files::read(&job.input)?;
    let output = report::with_progress(monitor.as_deref(), || match emit {
        None => tool.select(&source, &options).map(String::into_bytes).map_err(|x| x.in_file(name)),
        Some(emit) => llc::compile(tool, &name, &source, options, emit),
    })?;
    files::write(job.output.as_deref(), &output, &[job.input])?;
    if let Some(monitor) = monitor.filter(|_| job.time_passes) {
        report::print_times(&monitor);
    }
    Ok(())
}
