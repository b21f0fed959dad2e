//! The arguments that say what to read, and the messages about it.

use std::io::{self, IsTerminal, Read, Write};
use std::path::PathBuf;

use anyhow::Context;
use isel_dsl::diagnostics::Diagnostics;
use isel_dsl::source::{Input, Options, Sources};

use crate::Reported;

#[derive(clap::Args)]
pub struct InputArgs {
    /// The .td file, or - for standard input
    file: PathBuf,
    /// Look for included files in this folder too
    #[arg(short = 'I', value_name = "FOLDER")]
    include_dirs: Vec<PathBuf>,
    /// Define this macro for #ifdef
    #[arg(short = 'D', value_name = "MACRO")]
    defines: Vec<String>,
}

impl InputArgs {
    pub fn input(&self) -> anyhow::Result<Input> {
        if self.file.as_os_str() != "-" {
            return Ok(Input::Path(self.file.clone()));
        }
        let mut bytes = vec![];
        io::stdin().read_to_end(&mut bytes).context("cannot read standard input")?;
        Ok(Input::Text { name: "<stdin>".into(), text: String::from_utf8_lossy(&bytes).into() })
    }

    pub fn options(&self) -> Options {
        Options { include_dirs: self.include_dirs.clone(), defines: self.defines.clone() }
    }
}

/// Prints the messages, and fails if any is an error.
pub fn report(diagnostics: &Diagnostics, sources: &Sources) -> anyhow::Result<()> {
    let color = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    // There is nowhere to report a failure of this.
    let _ = io::stderr().write_all(diagnostics.render(sources, color).as_bytes());
    if diagnostics.has_errors() { Err(anyhow::Error::msg(Reported)) } else { Ok(()) }
}
