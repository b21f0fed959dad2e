//! `isel lsp`.

use std::io;

use anyhow::Context;
use isel_lsp::Ending;

#[derive(clap::Args)]
pub struct Args {
    /// Changes nothing; some editors pass it to every server
    #[arg(long)]
    stdio: bool,
}

pub fn run() -> anyhow::Result<()> {
    let ending = isel_lsp::serve(io::stdin(), io::stdout().lock(), isel_verify::check_meanings)
        .context("cannot talk to the editor")?;
    anyhow::ensure!(ending == Ending::Orderly, "the editor has left without a shutdown");
    Ok(())
}
