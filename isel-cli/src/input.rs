//! The arguments that say what to read, and the messages about it.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::Context;
use isel_dsl::diagnostics::Diagnostics;
use isel_dsl::source::{Input, Options, Sources};
use isel_output::{STANDARD_STREAM, print_to_stderr};

use crate::Reported;

#[derive(clap::Args)]
pub struct InputArgs {
    /// The .td file, or - for standard input
    file: PathBuf,
    /// Look for included files in this folder, if they are not beside the including file
    #[arg(short = 'I', value_name = "FOLDER")]
    include_dirs: Vec<PathBuf>,
    /// Define this macro for #ifdef
    #[arg(short = 'D', value_name = "MACRO")]
    defines: Vec<String>,
}

impl InputArgs {
    /// The root file as the command line names it.
    pub fn file(&self) -> &Path {
        &self.file
    }

    pub fn input(&self) -> anyhow::Result<Input> {
        if self.file.as_os_str() != STANDARD_STREAM {
            return Ok(Input::Path(self.file.clone()));
        }
        Input::read("<stdin>", io::stdin().lock()).context("cannot read standard input")
    }

    pub fn options(&self) -> Options {
        let current_folder = PathBuf::new();
        let include_dirs = self.include_dirs.iter().cloned().chain([current_folder]).collect();
        Options { include_dirs, defines: self.defines.clone() }
    }
}

/// Prints the messages, and fails if any is an error.
pub fn report(diagnostics: &Diagnostics, sources: &Sources) -> anyhow::Result<()> {
    let color = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    print_to_stderr(diagnostics.render(sources, color));
    if diagnostics.has_errors() { Err(anyhow::Error::msg(Reported)) } else { Ok(()) }
}
