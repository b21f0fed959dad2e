//! Runs the selectors, and takes their time and memory.

use anyhow::{Context, Result, ensure};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;
use wait4::Wait4;

/// A CPU and its features.
#[derive(Clone)]
pub struct Machine {
    pub cpu: String,
    pub features: String,
}

impl Default for Machine {
    fn default() -> Self {
        Self { cpu: "gfx1030".to_owned(), features: String::new() }
    }
}

impl Machine {
    pub fn llc(&self, flags: &[&str], input: &Path) -> Command {
        let mut command = Command::new("llc-19");
        command.args([format!("-mcpu={}", self.cpu), format!("-mattr={}", self.features)]);
        command.args(["-enable-ipra=0", "-disable-symbolication", "-o", "-"]);
        command.args(flags).arg(input);
        command
    }

    pub fn selection_dag(&self, input: &Path) -> Command {
        self.llc(&["-start-before=amdgpu-isel", "-stop-after=amdgpu-isel"], input)
    }

    pub fn global_isel(&self, input: &Path) -> Command {
        let cuts = ["-global-isel", "-start-before=irtranslator", "-stop-after=instruction-select"];
        self.llc(&cuts, input)
    }

    pub fn ours(&self, subcommand: &str, input: &Path) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_amdgpu-isel"));
        command.arg(subcommand).arg(input);
        command.args([format!("--mcpu={}", self.cpu), format!("--mattr={}", self.features)]);
        command
    }

    pub fn native(&self, input: &Path) -> Command {
        let mut command = self.ours("compile", input);
        command.args(["--backend=native", "--emit=obj", "--jobs=1", "-o", "-"]);
        command
    }
}

/// What a whole process takes.
#[derive(Clone, Copy)]
pub struct Cost {
    pub milliseconds: f64,
    pub megabytes: f64,
}

pub fn cost(command: &mut Command) -> Result<Cost> {
    let start = Instant::now();
    let child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    let usage = child.with_context(|| format!("cannot run {command:?}"))?.wait4()?;
    let milliseconds = start.elapsed().as_secs_f64() * 1e3;
    ensure!(usage.status.success(), "{command:?} failed");
    Ok(Cost { milliseconds, megabytes: usage.rusage.maxrss as f64 / 1e6 })
}

/// The quickest of `runs` runs of each command. They take turns, so that all meet the same noise.
pub fn best<const N: usize>(runs: usize, mut commands: [Command; N]) -> Result<[Cost; N]> {
    let mut best = [Cost { milliseconds: f64::INFINITY, megabytes: 0.0 }; N];
    for _ in 0..runs {
        for (command, best) in commands.iter_mut().zip(&mut best) {
            let cost = cost(command)?;
            if cost.milliseconds < best.milliseconds {
                *best = cost;
            }
        }
    }
    Ok(best)
}

/// The milliseconds that one of our commands spends in each group of steps. A step is named by its start.
pub fn step_times<const N: usize>(mut command: Command, groups: [&[&str]; N]) -> Result<[f64; N]> {
    let output = command.arg("--time-passes").stdout(Stdio::null()).output()?;
    let table = String::from_utf8_lossy(&output.stderr);
    Ok(groups.map(|steps| {
        let rows =
            table.lines().filter(|row| steps.iter().any(|it| row.contains(&format!("%  {it}"))));
        rows.filter_map(|row| row.split_whitespace().next()?.parse::<f64>().ok()).sum()
    }))
}

/// The same command, which fails after 20 seconds. llc takes far longer on some large shapes.
pub fn within_limit(command: &Command) -> Command {
    let mut limited = Command::new("timeout");
    limited.arg("20").arg(command.get_program()).args(command.get_args());
    limited
}
