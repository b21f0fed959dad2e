//! Times all three selectors on a folder of IR files.

use crate::measure::{Machine, best, cost, step_times};
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};

/// How many files stand for a folder.
const SAMPLE: usize = 40;
/// A file's functions are repeated to this many lines, so that start-up noise does not decide.
const LINES: usize = 3000;
const RUNS: usize = 9;
const EMPTY: &str = "target triple = \"amdgcn--\"\ndefine amdgpu_ps void @f() {\n  ret void\n}\n";

/// The milliseconds of each selector, less its start-up, over the files that all three select.
pub struct Totals {
    pub name: String,
    pub files: usize,
    pub selection_dag: f64,
    pub global_isel: f64,
    pub ours: f64,
    /// The part of the time of `amdgpu-isel compile` that is llc's, start-up included.
    pub llc_share: f64,
}

fn files(folder: &Path, found: &mut Vec<(u64, PathBuf)>) -> Result<()> {
    for entry in folder.read_dir()? {
        let path = entry?.path();
        if path.is_dir() {
            files(&path, found)?;
        } else if path.extension() == Some("ll".as_ref()) {
            found.push((path.metadata()?.len(), path));
        }
    }
    Ok(())
}

/// The machine that a file's `; CPUS:` and `; MATTR:` lines name. Files take turns among their CPUs.
fn machine_for(source: &str, turn: usize) -> Machine {
    let header = |key| source.lines().find_map(|line| line.strip_prefix(key)).unwrap_or_default();
    let cpus: Vec<_> = header("; CPUS:").split_whitespace().collect();
    let cpu = cpus.iter().cycle().nth(turn).map_or(Machine::default().cpu, |&cpu| cpu.to_owned());
    Machine { cpu, features: header("; MATTR:").trim().to_owned() }
}

/// The IR as LLVM's own selector gets it. Empty if llc refuses the file.
fn prepared(machine: &Machine, path: &Path) -> Result<String> {
    let output = machine.llc(&["-stop-before=amdgpu-isel"], path).output()?;
    let mir = String::from_utf8_lossy(&output.stdout);
    let lines = mir.lines().skip(1).take_while(|&line| line != "...");
    Ok(lines.flat_map(|line| [line.get(2..).unwrap_or_default(), "\n"]).collect())
}

/// The module with copies of its functions under new names.
fn enlarged(module: &str) -> String {
    let functions: Vec<_> = (module.split("\ndefine ").skip(1))
        .filter_map(|rest| rest.split_once("\n}\n")?.0.split_once('@'))
        .filter(|(_, rest)| rest.starts_with(char::is_alphabetic) && !rest.contains("comdat"))
        .collect();
    let lines: usize = functions.iter().map(|(_, rest)| rest.lines().count() + 1).sum();
    let mut text = module.to_owned();
    for copy in 0..LINES / lines.max(10) {
        for (before, rest) in &functions {
            text += &format!("define {before}@copy{copy}.{rest}\n}}\n");
        }
    }
    text
}

pub fn measure(name: &str, folder: &Path, scratch: &Path) -> Result<Totals> {
    let mut all = Vec::new();
    files(folder, &mut all)?;
    all.sort();
    let (mut files, mut times, mut compiling) = (0, [0.0; 3], [0.0; 2]);
    for (turn, (_, path)) in all.iter().step_by(all.len().div_ceil(SAMPLE).max(1)).enumerate() {
        let machine = machine_for(&String::from_utf8_lossy(&std::fs::read(path)?), turn);
        let selectors = || {
            let ours = machine.ours("select", scratch);
            [machine.selection_dag(scratch), machine.global_isel(scratch), ours]
        };
        let module = prepared(&machine, path)?;
        std::fs::write(scratch, enlarged(&module))?;
        if module.is_empty() || selectors().iter_mut().any(|command| cost(command).is_err()) {
            continue;
        }
        let whole = best(RUNS, selectors())?;
        std::fs::write(scratch, EMPTY)?;
        let Ok(start_up) = best(RUNS, selectors()) else { continue };
        for ((time, whole), start_up) in times.iter_mut().zip(whole).zip(start_up) {
            *time += whole.milliseconds - start_up.milliseconds;
        }
        let steps = step_times(machine.ours("compile", path), [&["llc, "], &["total"]])?;
        compiling.iter_mut().zip(steps).for_each(|(sum, x)| *sum += x);
        files += 1;
    }
    ensure!(files > 0, "no file in {} is one that all three selectors take", folder.display());
    let ([selection_dag, global_isel, ours], llc_share) = (times, compiling[0] / compiling[1]);
    Ok(Totals { name: name.to_owned(), files, selection_dag, global_isel, ours, llc_share })
}
