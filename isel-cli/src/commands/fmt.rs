//! `isel fmt`.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Context;
use isel_dsl::source::Input;
use isel_output::{Output, STANDARD_STREAM, print_to_stderr};

use crate::Reported;
use crate::input::report;

#[derive(clap::Args)]
pub struct Args {
    /// The .td files, or - to format standard input to standard output
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Change nothing, and fail if a file is not formatted
    #[arg(long)]
    check: bool,
}

/// A file that fails does not keep the others from being formatted.
pub fn run(args: &Args) -> anyhow::Result<()> {
    let mut outcome = Ok(());
    for path in &args.files {
        if let Err(error) = format(path, args.check) {
            if !error.is::<Reported>() {
                print_to_stderr(format_args!("error: {error:#}\n"));
            }
            outcome = Err(anyhow::Error::msg(Reported));
        }
    }
    outcome
}

fn format(path: &Path, only_checks: bool) -> anyhow::Result<()> {
    let is_stream = path == Path::new(STANDARD_STREAM);
    let name = if is_stream { "<stdin>".to_owned() } else { path.display().to_string() };
    let input = match is_stream {
        true => Input::read(&name, io::stdin().lock()),
        false => File::open(path).and_then(|file| Input::read(&name, file)),
    };
    let input = input.with_context(|| format!("cannot read '{name}'"))?;
    let output = isel_lsp::format(&input);
    report(&output.diagnostics, &output.sources)?;
    let (Input::Stream { bytes, .. }, Some(formatted)) = (input, output.value) else {
        unreachable!("a stream was read, and there was no error")
    };
    let is_formatted = bytes == formatted.as_bytes();
    if only_checks && !is_formatted {
        let same = bytes.iter().zip(formatted.bytes()).take_while(|(old, new)| *old == new);
        let line = 1 + same.filter(|&(_, byte)| byte == b'\n').count();
        anyhow::bail!("{name}:{line}: this is not formatted; `isel fmt` formats it");
    }
    if !only_checks && (is_stream || !is_formatted) {
        isel_output::write([Output::bytes(path, formatted.as_bytes())], [])?;
    }
    Ok(())
}
