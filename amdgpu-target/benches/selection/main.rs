//! Measures `amdgpu-isel select` beside llc-19's selectors, from prepared IR text to MIR text.
//!
//! `cargo bench -p amdgpu-target` measures everything, with this crate's tests as the corpus. After
//! `--`, each `NAME=FOLDER` of `.ll` files is a corpus in their place, `--chart FILE` draws those as
//! SVG, and `--only corpora|start-up|growth|native-growth|threads` leaves out the other sections.

mod chart;
mod corpus;
mod measure;
mod shapes;

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum};
use measure::{Machine, best, cost, step_times};
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

/// The instructions of the largest generated modules.
const SIZE: usize = 100_000;
/// One short time is noisier than the sum over a corpus.
const RUNS: usize = 40;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Section {
    Corpora,
    StartUp,
    Growth,
    NativeGrowth,
    Threads,
}

#[derive(Parser)]
struct Arguments {
    #[arg(value_name = "NAME=FOLDER", default_value = "The project's tests=tests/code")]
    corpora: Vec<String>,
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    #[arg(long, value_enum)]
    only: Vec<Section>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

/// Writes as it goes: a child's peak memory counts this process's, which must stay small.
fn save(path: &Path, shape: shapes::Shape, size: usize) -> Result<()> {
    let mut out = BufWriter::new(File::create(path)?);
    writeln!(out, "target triple = \"amdgcn-amd-amdhsa\"")?;
    shape(&mut out, size)?;
    Ok(out.flush()?)
}

fn corpora(arguments: &Arguments, scratch: &Path) -> Result<()> {
    println!(
        "| corpus | files | SelectionDAG | GlobalISel | ours | speed | llc's share of `compile` |"
    );
    let mut all = Vec::new();
    for corpus in &arguments.corpora {
        let (name, folder) = corpus.split_once('=').context("a corpus is NAME=FOLDER")?;
        let totals = corpus::measure(name, folder.as_ref(), scratch)?;
        let corpus::Totals { files, selection_dag, global_isel, ours, llc_share, .. } = totals;
        println!(
            "| {name} | {files} | {selection_dag:.0} ms | {global_isel:.0} ms | {ours:.0} ms | {:.1} and {:.1} times | {:.1}% |",
            selection_dag / ours,
            global_isel / ours,
            100.0 * llc_share
        );
        all.push(totals);
    }
    let Some(path) = &arguments.chart else { return Ok(()) };
    std::fs::write(path, chart::draw(&all)).with_context(|| format!("cannot write {path:?}"))
}

fn start_up(machine: &Machine, scratch: &Path) -> Result<()> {
    save(scratch, |out, _| shapes::weighted_sums(out, 0, 0), 0)?;
    let [llc, ours] =
        best(RUNS, [machine.selection_dag(scratch), machine.ours("select", scratch)])?;
    println!(
        "a one-line function: llc {:.1} ms, ours {:.1} ms",
        llc.milliseconds, ours.milliseconds
    );
    Ok(())
}

/// A row's first cells: a shape's time and memory, each with its ratio to that of a tenth of the size. The
/// whole shape is left in `scratch`.
fn growth_of(
    shape: shapes::Shape,
    scratch: &Path,
    runs: usize,
    command: impl Fn(&Path) -> Command,
) -> Result<String> {
    let tenth = &*scratch.with_file_name("tenth.ll");
    save(tenth, shape, SIZE / 10)?;
    save(scratch, shape, SIZE)?;
    let [small, large] = best(runs, [tenth, scratch].map(command))?;
    Ok(format!(
        "{:.0} ms | {:.1} | {:.0} MB | {:.1}",
        large.milliseconds,
        large.milliseconds / small.milliseconds,
        large.megabytes,
        large.megabytes / small.megabytes,
    ))
}

fn growth(machine: &Machine, scratch: &Path) -> Result<()> {
    println!(
        "| shape | time | growth | memory | growth | preparation over selection | llc's time | llc's memory |"
    );
    for (name, shape) in shapes::SHAPES {
        let cells = growth_of(shape, scratch, RUNS, |path| machine.ours("select", path))?;
        let selecting = &["analyse", "build", "combine", "legalize", "select", "schedule", "emit"];
        let [preparation, selection] =
            step_times(machine.ours("select", scratch), [&["prepare"], selecting])?;
        let llc =
            cost(&mut measure::within_limit(&machine.llc(&["-stop-after=amdgpu-isel"], scratch)));
        let llc = llc.map_or("no result | ".to_owned(), |llc| {
            format!("{:.1} s | {:.0} MB", llc.milliseconds / 1e3, llc.megabytes)
        });
        println!("| {name} | {cells} | {:.2} | {llc} |", preparation / selection);
    }
    Ok(())
}

fn native_growth(scratch: &Path) -> Result<()> {
    println!("| shape | time | growth | memory | growth |");
    let machine = Machine { cpu: "gfx1100".to_owned(), features: String::new() };
    for (name, shape) in shapes::SHAPES {
        println!("| {name} | {} |", growth_of(shape, scratch, RUNS / 4, |it| machine.native(it))?);
    }
    Ok(())
}

fn threads(machine: &Machine, scratch: &Path) -> Result<()> {
    save(scratch, shapes::many_functions, SIZE)?;
    let with_jobs = |jobs| {
        let mut command = machine.ours("select", scratch);
        command.args(["--jobs", jobs]);
        command
    };
    let [one, two] = best(RUNS, ["1", "2"].map(with_jobs))?.map(|cost| cost.milliseconds);
    println!(
        "many functions: {one:.0} ms on one thread, {two:.0} ms on two: {:.2} times",
        one / two
    );
    Ok(())
}

fn main() -> Result<()> {
    let (arguments, machine) = (Arguments::parse(), Machine::default());
    let folder = tempfile::tempdir()?;
    let scratch = &folder.path().join("module.ll");
    let sections =
        if arguments.only.is_empty() { Section::value_variants() } else { &arguments.only };
    for section in sections {
        match section {
            Section::Corpora => corpora(&arguments, scratch)?,
            Section::StartUp => start_up(&machine, scratch)?,
            Section::Growth => growth(&machine, scratch)?,
            Section::NativeGrowth => native_growth(scratch)?,
            Section::Threads => threads(&machine, scratch)?,
        }
        println!();
    }
    Ok(())
}
