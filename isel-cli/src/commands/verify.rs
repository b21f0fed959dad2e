//! `isel verify`.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::Context;
use indicatif::ProgressBar;
use isel_dsl::diagnostics::Diagnostics;
use isel_dsl::source::Sources;
use isel_verify::{Report, Settings};

use crate::input::{InputArgs, report};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    /// Prove only the patterns in this file or at FILE:LINE, or with this node, instruction or
    /// transform; may be repeated
    #[arg(long, value_name = "FILE|NAME")]
    only: Vec<String>,
    /// Give up on a query after so long
    #[arg(long, value_name = "SECONDS", default_value_t = Settings::default().time_limit.as_secs(),
          value_parser = clap::value_parser!(u64).range(1..=86_400))]
    time_limit: u64,
    /// Print each pattern with its outcome
    #[arg(long)]
    list: bool,
    /// Test the prover: spoil the proved patterns, and count how many of them it catches
    #[arg(long, conflicts_with = "list")]
    mutate: bool,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let (input, options) = (args.input.input()?, args.input.options());
    let mut settings = Settings::default();
    (settings.only, settings.time_limit) =
        (args.only.clone(), Duration::from_secs(args.time_limit));
    let bar = ProgressBar::no_length();
    let progress = |total: usize| {
        if bar.length() != Some(total as u64) {
            bar.set_length(total as u64);
            bar.reset();
        }
        bar.inc(1);
    };
    if args.mutate {
        let output = isel_verify::mutate(&input, &options, &settings, &progress);
        bar.finish_and_clear();
        report(&output.diagnostics, &output.sources)?;
        let mutants = output.value.expect("there was no error");
        print(&mutants.to_string())?;
        anyhow::ensure!(
            mutants.proved() == 0,
            "a wrong pattern was proved: the prover has a fault"
        );
        return Ok(());
    }
    let output = isel_verify::verify(&input, &options, &settings, &progress);
    bar.finish_and_clear();
    report(&output.diagnostics, &output.sources)?;
    let (summary, sources) = (output.value.expect("there was no error"), output.sources);
    let mut faults = Diagnostics::default();
    faults.extend(summary.findings.iter().filter_map(|finding| finding.diagnostic()));
    let list = if args.list { list(&summary, &sources) } else { String::new() };
    let verdict = report(&faults, &sources);
    print(&format!("{list}{summary}")).and(verdict)
}

fn list(summary: &Report, sources: &Sources) -> String {
    let entries = summary.findings.iter().map(|finding| {
        let defms = finding
            .instantiated_from
            .iter()
            .map(|&span| format!(", from {}", sources.location(span)));
        let (place, defms) = (sources.location(finding.span), defms.collect::<String>());
        format!("{place}{defms} ({}): {}\n{}\n", finding.domain, finding.outcome, finding.text)
    });
    entries.collect()
}

fn print(text: &str) -> anyhow::Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        // The reader has all that it wants.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write to standard output"),
    }
}
