//! The command line that every target gets.

mod files;
mod inspect;
mod machine;
mod report;

pub use crate::llvm::{Cuts, FileType};
pub use machine::Setting;

use crate::llvm::{Llc, LlcAdapter, Plain};
use crate::{Error, ErrorKind, Log, Options};
use clap::{Args, CommandFactory, FromArgMatches, Parser};
use machine::Machine;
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

    /// The options that only this target has.
    const SETTINGS: &'static [Setting] = &[];

    /// What `--emit` and a file's extension call a [loadable](FileType::Loadable) file, if the target has one.
    const LOADABLE: Option<&'static str> = None;

    /// The options as the other methods and llc take them, if the target has short forms for some.
    fn resolve(&self, options: Options) -> Result<Options, Error> {
        Ok(options)
    }

    /// The CPU that a triple names, if the target has such triples.
    fn cpu_of_triple(&self, _triple: &str) -> Option<String> {
        None
    }

    /// Turns IR text into MIR text.
    fn select(&self, source: &str, options: &Options) -> Result<String, Error>;

    /// Turns IR text into assembly or an object file, with no other program.
    fn compile(
        &self,
        _source: &str,
        _options: &Options,
        _emit: FileType,
    ) -> Result<Vec<u8>, Error> {
        let error =
            Error::of(ErrorKind::NoBackend, format!("{} has no native back end", Self::NAME));
        Err(error
            .with_note("`--backend llc` has llc-19 finish the code, if the target names its cuts"))
    }

    /// Where llc stops before this selector and starts after it, or why the options are wrong. A target
    /// that has these compiles through llc, unless it is told otherwise.
    fn cuts(&self, _options: &Options) -> Result<Cuts, Error> {
        let error =
            Error::of(ErrorKind::NoBackend, format!("{} has no way through llc", Self::NAME));
        Err(error.with_note("`--backend native` needs no other program"))
    }

    /// How to work round what llc does wrong for this CPU.
    fn llc_adapter(&self, _options: &Options) -> &dyn LlcAdapter {
        &Plain
    }
}

/// Selects machine instructions for the IR of LLVM 15 to 22.
#[derive(Parser)]
#[command(
    after_help = "llc's spellings work too: -mcpu=, -mattr=, -mtriple= and -filetype=. -O0 to -O3 are \
    accepted, but there is one level of optimization."
)]
enum Command {
    /// Turn IR into MIR. Starts no other program.
    Select(Job),
    /// Turn IR into assembly or an object file.
    Compile {
        #[command(flatten)]
        job: Job,
        /// What to write [default: the kind that the output's extension names, as `.o` does obj; else asm]
        #[arg(long, alias = "filetype")]
        emit: Option<String>,
        /// What finishes the code [default: llc if the target has that way, else native]
        #[arg(long, value_enum)]
        backend: Option<Backend>,
    },
    #[command(flatten)]
    Inspect(inspect::Command),
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Backend {
    /// This program alone.
    Native,
    /// The installed llc-19, around the selector.
    Llc,
}

#[derive(Args)]
struct Job {
    /// A file of LLVM IR text, or `-` for standard input.
    input: PathBuf,
    /// The CPU to select for [default: the one that the IR names]
    #[arg(long, value_name = "CPU")]
    mcpu: Option<String>,
    #[command(flatten)]
    machine: Machine,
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

fn cuts_if_any(tool: &impl Tool, options: &Options) -> Result<Option<Cuts>, Error> {
    match tool.cuts(options) {
        Err(error) if error.kind() == ErrorKind::NoBackend => Ok(None),
        cuts => cuts.map(Some),
    }
}

fn llc<'a>(tool: &'a impl Tool, options: &'a Options) -> Result<Llc<'a>, Error> {
    Ok(Llc::new(tool.cuts(options)?, tool.llc_adapter(options), options))
}

/// The values of `--emit`.
fn file_types<T: Tool>() -> impl Iterator<Item = (&'static str, FileType)> {
    let loadable = T::LOADABLE.map(|name| (name, FileType::Loadable));
    let all = [("asm", FileType::Asm), ("obj", FileType::Obj)].into_iter().chain(loadable);
    all.chain([("mir", FileType::Mir)])
}

/// Runs the command that the process's arguments name.
pub fn main<T: Tool>(tool: &T) -> ExitCode {
    let parser = Command::command().name(T::NAME).version(T::VERSION);
    let parser = parser.mut_subcommands(|it| it.args(T::SETTINGS.iter().map(Setting::argument)));
    let names = clap::builder::PossibleValuesParser::new(file_types::<T>().map(|it| it.0));
    let parser =
        parser.mut_subcommand("compile", |it| it.mut_arg("emit", |it| it.value_parser(names)));
    let matches =
        parser.get_matches_from(machine::with_two_dashes(std::env::args_os(), T::SETTINGS));
    let mut command = Command::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let machine = match &mut command {
        Command::Select(job) | Command::Compile { job, .. } => &mut job.machine,
        Command::Inspect(command) => command.machine(),
    };
    matches
        .subcommand()
        .iter()
        .for_each(|(_, matches)| machine.read_settings(T::SETTINGS, matches));
    match run(tool, command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            report::print_to_stderr(format_args!("{error}\n"));
            if error.kind() == ErrorKind::Usage { ExitCode::from(2) } else { ExitCode::FAILURE }
        }
    }
}

fn run<T: Tool>(tool: &T, command: Command) -> Result<(), Error> {
    let (job, emit, backend) = match command {
        Command::Select(job) => (job, None, None),
        Command::Compile { job, emit, backend } => {
            let by_name = match job.output.as_ref().and_then(|it| it.extension()?.to_str()) {
                Some("o") => FileType::Obj,
                extension @ Some(_) if extension == T::LOADABLE => FileType::Loadable,
                _ => FileType::Asm,
            };
            let asked = file_types::<T>().find(|it| Some(it.0) == emit.as_deref());
            (job, Some(asked.map_or(by_name, |it| it.1)), backend)
        }
        Command::Inspect(command) => return inspect::run(tool, &command),
    };
    let monitor = (job.time_passes || report::shows_progress()).then(Arc::default);
    let log = Arc::new(Log::default());
    let file = files::read(&job.input)?;
    let mut options = Options {
        log: Some(log.clone()),
        print_after: job.print_after,
        jobs: job.jobs.get(),
        monitor: monitor.clone(),
        ..job.machine.options(tool, &job.machine.cpu(tool, job.mcpu.as_deref(), &file)?)?
    };
    let is_native = match backend {
        Some(backend) => backend == Backend::Native,
        None => emit.is_some() && cuts_if_any(tool, &options)?.is_none(),
    };
    options.is_last_job = emit.is_none() || is_native;
    options.makes_object = emit.is_some();
    let (name, source) = file;
    let output = report::with_progress(monitor.as_deref(), || match emit {
        None => {
            tool.select(&source, &options).map(String::into_bytes).map_err(|x| x.in_file(&name))
        }
        Some(emit) if is_native => {
            tool.compile(&source, &options, emit).map_err(|x| x.in_file(&name))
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
