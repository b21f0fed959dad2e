//! The command line that every target gets.

mod files;
mod inspect;
mod report;

pub use crate::llvm::Cuts;

use crate::llvm::{FileType, Llc, LlcAdapter, Plain};
use crate::{Error, Log, Options};
use clap::{Args, CommandFactory, FromArgMatches, Parser};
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

    /// How to work round what llc does wrong for this CPU.
    fn llc_adapter(&self, _options: &Options) -> &dyn LlcAdapter {
        &Plain
    }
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
        #[arg(long, value_enum, default_value_t = FileType::Asm)]
        emit: FileType,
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
    /// Print the code on standard error after these passes, such as `read,legalize,emit`.
    #[arg(long, value_name = "PASS", value_delimiter = ',')]
    print_after: Vec<String>,
}

fn llc<'a>(tool: &'a impl Tool, options: &'a Options) -> Result<Llc<'a>, Error> {
    Ok(Llc::new(tool.cuts(options)?, tool.llc_adapter(options), options))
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
    let log = Arc::new(Log::default());
    let options = Options {
        log: Some(log.clone()),
        print_after: job.print_after,
        features: job.mattr.join(","),
        jobs: job.jobs.get(),
        monitor: monitor.clone(),
        ..Options::new(&job.mcpu)
    };
    let (name, source) = files::read(&job.input)?;
    let output = report::with_progress(monitor.as_deref(), || match emit {
        None => {
            tool.select(&source, &options).map(String::into_bytes).map_err(|x| x.in_file(&name))
        }
        Some(emit) => llc(tool, &options)?.compile(
            &name,
            &source,
            |ir, options| tool.select(ir, options),
            emit,
        ),
    });
    log.locate(Some(&name), &source);
    report::print_log(&log);
    files::write(job.output.as_deref(), &output?, &[job.input])?;
    if let Some(monitor) = monitor.filter(|_| job.time_passes) {
        report::print_times(&monitor);
    }
    Ok(())
}
