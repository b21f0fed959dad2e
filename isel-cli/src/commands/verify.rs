//! `isel verify`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;
use indicatif::ProgressBar;
use isel_dsl::source::Sources;
use isel_output::{Output, STANDARD_STREAM};
use isel_verify::{Baseline, Report, Settings};

use crate::input::{InputArgs, Job, report};
use crate::lints::LintArgs;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    lints: LintArgs,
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
    /// Fail if a pattern lacks a proof, unless this file allows that
    #[arg(long, value_name = "FILE", conflicts_with = "mutate")]
    baseline: Option<PathBuf>,
    /// Write the baseline anew, so that it allows what lacks a proof now
    #[arg(long, requires = "baseline", conflicts_with = "only")]
    bless: bool,
    /// Fail unless every pattern is proved
    #[arg(long, conflicts_with_all = ["baseline", "mutate"])]
    strict: bool,
    /// Test the prover: spoil the proved patterns, and count how many of them it catches
    #[arg(long, conflicts_with = "list")]
    mutate: bool,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let Job { input, options, .. } = args.input.job()?;
    let mut settings = Settings::default();
    (settings.only, settings.time_limit) =
        (args.only.clone(), Duration::from_secs(args.time_limit));
    settings.lints = args.lints.levels();
    settings.baseline = match args.baseline.as_deref().map(read_baseline) {
        // The old file may be missing, or have a merge's conflicts.
        Some(old) if args.bless => old.ok(),
        Some(baseline) => Some(baseline?),
        None => args.strict.then(Baseline::default),
    };
    let settings = if args.bless { settings.for_blessing() } else { settings };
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
        anyhow::ensure!(mutants.caught() > 0, "no mutant was caught, so nothing was tested");
        return Ok(());
    }
    let output = isel_verify::verify(&input, &options, &settings, &progress);
    bar.finish_and_clear();
    report(&output.diagnostics, &output.sources)?;
    let (summary, sources) = (output.value.expect("there was no error"), output.sources);
    let faults = summary.diagnostics(settings.baseline.as_ref().filter(|_| !args.bless));
    let list = if args.list { list(&summary, &sources) } else { String::new() };
    let verdict = report(&faults, &sources);
    print(&format!("{list}{summary}")).and(verdict)?;
    if let Some(path) = args.baseline.as_deref().filter(|_| args.bless) {
        let text = Baseline::of(&summary.findings).to_string();
        isel_output::write([Output::bytes(path, text.as_bytes())], sources.paths())?;
    }
    Ok(())
}

fn read_baseline(path: &Path) -> anyhow::Result<Baseline> {
    let name = path.display();
    let text = std::fs::read_to_string(path)
        .with_context(|| format!("cannot read the baseline '{name}', which --bless writes"))?;
    text.parse()
        .map_err(|(line, why)| anyhow::anyhow!("{name}:{line}: {why}; --bless writes it anew"))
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
    Ok(isel_output::write([Output::bytes(Path::new(STANDARD_STREAM), text.as_bytes())], [])?)
}
