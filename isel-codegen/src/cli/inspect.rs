//! The commands that show what selection did.

use super::{Machine, Tool, files, llc, report};
use crate::inspect::{Coverage, Explain, Graph, Stage, inspect};
use crate::{Error, Options};
use clap::{Args, Subcommand, ValueEnum};
use std::io::{ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};

#[derive(Subcommand)]
pub(super) enum Command {
    /// Show the pattern that won each node, and the check that each better one failed.
    Explain {
        #[command(flatten)]
        input: Input,
        /// Only this line of the IR.
        #[arg(long, value_name = "N")]
        line: Option<usize>,
        /// Name every pattern that lost, and show the rewrites that did not apply.
        #[arg(long)]
        all: bool,
    },
    /// Count how often the patterns of each line fire over some inputs.
    Coverage(CoverageJob),
    /// Draw each block's DAG.
    Graph {
        #[command(flatten)]
        input: Input,
        /// Only the block with this label.
        #[arg(long, value_name = "NAME")]
        block: Option<String>,
        /// The step after which to draw.
        #[arg(long, value_enum, default_value_t = Stage::Late)]
        phase: Stage,
        /// What to write [default: svg if the output's name ends so, else dot]
        #[arg(long, value_enum)]
        format: Option<Picture>,
    },
}

#[derive(Args)]
pub(super) struct Input {
    /// A file of LLVM IR text, or `-` for standard input.
    input: PathBuf,
    /// The CPU to select for [default: the one that the IR names]
    #[arg(long, value_name = "CPU")]
    mcpu: Option<String>,
    #[command(flatten)]
    common: Common,
    /// Only the function with this name.
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
}

#[derive(Args)]
pub(super) struct CoverageJob {
    /// Files of LLVM IR text, or `-` for standard input.
    #[arg(required = true)]
    inputs: Vec<PathBuf>,
    /// The CPUs to select each input for, such as `this,that`.
    #[arg(long, value_name = "CPUS", required = true, value_delimiter = ',')]
    mcpu: Vec<String>,
    #[command(flatten)]
    common: Common,
    /// What to write.
    #[arg(long, value_enum, default_value_t = Counts::Table)]
    format: Counts,
    /// List only the lines of which no pattern fired.
    #[arg(long, conflicts_with = "format")]
    never: bool,
    /// The folder of the root pattern file, to put before each file's name.
    #[arg(long, value_name = "FOLDER")]
    root: Option<PathBuf>,
    /// Count the back end's generic rewrites in place of the target's patterns.
    #[arg(long)]
    generic: bool,
    /// Go on after a function or a file that cannot be selected.
    #[arg(long)]
    keep_going: bool,
}

#[derive(Args)]
struct Common {
    #[command(flatten)]
    machine: Machine,
    /// Have llc-19 prepare the IR first, if `compile` does. Lines are then those of its output.
    #[arg(long)]
    prepare: bool,
    /// Where to write, in place of standard output.
    #[arg(short, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Picture {
    /// Graphviz's language.
    Dot,
    /// A picture, made by Graphviz's `dot`.
    Svg,
}

#[derive(Clone, Copy, ValueEnum)]
enum Counts {
    /// A row for each def and defm.
    Table,
    /// A tracefile for `genhtml` and editors.
    Lcov,
}

/// A module that is ready to be selected.
struct Loaded {
    name: String,
    source: String,
    options: Options,
}

impl Command {
    pub fn machine(&mut self) -> &mut Machine {
        match self {
            Self::Explain { input, .. } | Self::Graph { input, .. } => &mut input.common.machine,
            Self::Coverage(job) => &mut job.common.machine,
        }
    }
}

impl Common {
    fn load(&self, tool: &impl Tool, file: &(String, String), cpu: &str) -> Result<Loaded, Error> {
        let options = self.machine.options(tool, cpu)?;
        let (name, source) = file.clone();
        if !self.prepare || tool.llc_adapter(&options).prepares_itself() {
            return Ok(Loaded { name, source, options });
        }
        let source = llc(tool, &options)?.prepare(&name, &source)?;
        Ok(Loaded { name: name + " (prepared)", source, options })
    }
}

impl Input {
    fn load(&self, tool: &impl Tool) -> Result<Loaded, Error> {
        let file = files::read(&self.input)?;
        self.common.load(tool, &file, &self.common.machine.cpu(tool, self.mcpu.as_deref(), &file)?)
    }

    fn write(&self, output: Option<&Path>, bytes: &[u8]) -> Result<(), Error> {
        files::write(output, bytes, std::slice::from_ref(&self.input))
    }
}

impl Loaded {
    fn select(&self, tool: &impl Tool) -> impl FnOnce(&Options) -> Result<String, Error> {
        |options| tool.select(&self.source, options).map_err(|error| error.in_file(&self.name))
    }
}

pub(super) fn run(tool: &impl Tool, command: &Command) -> Result<(), Error> {
    match command {
        Command::Explain { input, line, all } => {
            let (module, output) = (input.load(tool)?, input.common.output.as_deref());
            let explain = Explain::new(input.function.as_deref(), *line, *all);
            let (explain, outcome) = inspect(explain, &module.options, module.select(tool));
            let outcome = outcome.and_then(|()| explain.check());
            // What led to an error is worth reading, but is no file to keep.
            let report = explain.report(&module.name, &module.source, outcome.is_ok());
            input.write(output.filter(|_| outcome.is_ok()), report.as_bytes()).and(outcome)
        }
        Command::Coverage(job) => coverage(tool, job),
        Command::Graph { input, block, phase, format } => {
            let (module, output) = (input.load(tool)?, input.common.output.as_deref());
            let graph = Graph::new(*phase, input.function.as_deref(), block.as_deref());
            let (graph, outcome) = inspect(graph, &module.options, module.select(tool));
            let dot = outcome.and_then(|()| graph.finish())?;
            let is_named_svg = output.and_then(Path::extension).is_some_and(|it| it == "svg");
            match format.unwrap_or(if is_named_svg { Picture::Svg } else { Picture::Dot }) {
                Picture::Dot => input.write(output, dot.as_bytes()),
                Picture::Svg => input.write(output, &svg(&dot)?),
            }
        }
    }
}

fn coverage(tool: &impl Tool, job: &CoverageJob) -> Result<(), Error> {
    for cpu in &job.mcpu {
        super::cuts_if_any(tool, &job.common.machine.options(tool, cpu)?)?;
    }
    let (mut coverage, mut unread) = (Coverage::new(job.generic, job.keep_going), 0);
    let mut tolerate = |outcome: Result<(), Error>| match outcome {
        Err(_) if job.keep_going => {
            unread += 1;
            Ok(())
        }
        outcome => outcome,
    };
    for path in &job.inputs {
        let file = files::read(path)?;
        for cpu in &job.mcpu {
            tolerate(job.common.load(tool, &file, cpu).and_then(|module| {
                let outcome;
                (coverage, outcome) =
                    inspect(std::mem::take(&mut coverage), &module.options, module.select(tool));
                outcome
            }))?;
        }
    }
    if unread + coverage.failures > 0 {
        report::print_to_stderr(format_args!(
            "warning: {} of {} functions could not be selected, and {unread} modules not read\n",
            coverage.failures, coverage.functions
        ));
    }
    let root = job.root.as_deref().unwrap_or(Path::new(""));
    let report = match job.format {
        Counts::Table => coverage.table(root, job.never),
        Counts::Lcov => coverage.lcov(root),
    };
    files::write(job.common.output.as_deref(), report.as_bytes(), &job.inputs)
}

fn svg(dot: &str) -> Result<Vec<u8>, Error> {
    let run = || {
        let mut input = tempfile::tempfile()?;
        input.write_all(dot.as_bytes())?;
        input.rewind()?;
        std::process::Command::new("dot").arg("-Tsvg").stdin(input).output()
    };
    match run() {
        Ok(output) if output.status.success() => Ok(output.stdout),
        Ok(output) => Err(Error::of(crate::ErrorKind::Tool, "dot could not draw the graph")
            .with_note(String::from_utf8_lossy(&output.stderr).trim_end())),
        Err(error) if error.kind() == ErrorKind::NotFound => Err(Error::of(
            crate::ErrorKind::Tool,
            "SVG needs Graphviz's `dot`, which is not on the PATH",
        )
        .with_note("`--format dot` works without it")),
        Err(error) => Err(Error::of(crate::ErrorKind::Tool, format!("cannot run dot: {error}"))),
    }
}
