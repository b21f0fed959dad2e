//! Times whole compiles, from IR text to an object file, beside llc's.
//!
//!     cargo bench -p rv32i -- [FOLDER]
//!
//! `FOLDER` has `.ll` files for RV32IM. With none, the programs of the tests are timed. Shapes of two sizes follow.

mod shapes;

use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use wait4::Wait4;

const RUNS: usize = 5;
/// A file counts for the worst case only if llc takes so many milliseconds more than to start.
const MEASURABLE: f64 = 10.0;
const SHAPE_SIZES: [usize; 2] = [10_000, 100_000];

#[derive(Clone, Copy)]
struct Cost {
    milliseconds: f64,
    megabytes: f64,
}

fn ours(input: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rv32i"));
    command.arg("compile").arg(input).args(["--mcpu=generic-rv32", "--mattr=+m", "--emit=obj"]);
    command
}

fn llc(level: &str, input: &Path) -> Command {
    let mut command = Command::new("llc-19");
    command.args([level, "-mtriple=riscv32", "-mattr=+m", "-filetype=obj", "-o", "-"]).arg(input);
    command
}

/// The quickest run of each command. They take turns, so that all meet the same noise.
fn best<const N: usize>(runs: usize, mut commands: [Command; N]) -> Result<[Cost; N]> {
    let mut best = [Cost { milliseconds: f64::INFINITY, megabytes: 0.0 }; N];
    for _ in 0..runs {
        for (command, best) in commands.iter_mut().zip(&mut best) {
            let start = Instant::now();
            let usage = command
                .stdout(Stdio::null())
                .spawn()
                .with_context(|| format!("cannot run {command:?}"))?
                .wait4()?;
            let milliseconds = start.elapsed().as_secs_f64() * 1e3;
            ensure!(usage.status.success(), "{command:?} failed");
            if milliseconds < best.milliseconds {
                *best = Cost { milliseconds, megabytes: usage.rusage.maxrss as f64 / 1e6 };
            }
        }
    }
    Ok(best)
}

fn times(runs: usize, input: &Path) -> Result<[f64; 3]> {
    Ok(best(runs, [ours(input), llc("-O0", input), llc("-O2", input)])?.map(|it| it.milliseconds))
}

fn files(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let entries = folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))?;
    let mut files: Vec<_> = entries.filter_map(|it| Some(it.ok()?.path())).collect();
    files.retain(|it| it.extension().is_some_and(|it| it == extension));
    files.sort();
    Ok(files)
}

fn own_programs(scratch: &Path) -> Result<Vec<PathBuf>> {
    let mut programs = Vec::new();
    for source in files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/programs"), "c")? {
        let output = scratch.join(format!("program{}.ll", programs.len()));
        let flags = [
            "--target=riscv32",
            "-march=rv32im",
            "-ffreestanding",
            "-O1",
            "-S",
            "-emit-llvm",
            "-o",
        ];
        ensure!(
            Command::new("clang-19").args(flags).args([&output, &source]).status()?.success(),
            "clang-19 failed"
        );
        programs.push(output);
    }
    Ok(programs)
}

fn compare(programs: &[PathBuf], scratch: &Path) -> Result<()> {
    let empty = scratch.join("empty.ll");
    std::fs::write(&empty, "define void @f() { ret void }")?;
    let start = times(10 * RUNS, &empty)?;
    println!(
        "To start takes {:.1} ms for us, and {:.1} and {:.1} ms for llc -O0 and -O2.\n",
        start[0], start[1], start[2]
    );
    // clang's -O0 marks functions `optnone`, which llc -O2 then compiles much as -O0 does.
    let mut groups =
        [("unoptimized IR", Vec::new()), ("optimized IR", Vec::new()), ("all", Vec::new())];
    for program in programs {
        let whole = times(RUNS, program)?;
        let own: [f64; 3] = std::array::from_fn(|it| whole[it] - start[it]);
        let is_optimized = !std::fs::read_to_string(program)?.contains("optnone");
        [usize::from(is_optimized), 2].into_iter().for_each(|group| groups[group].1.push(own));
    }
    println!(
        "| less start-up | files | ours | llc -O0 | llc -O2 | speed | on the worst file |\n|---|---|---|---|---|---|---|"
    );
    for (name, all) in groups.iter().filter(|it| !it.1.is_empty()) {
        let [ours, fast, good] =
            [0, 1, 2].map(|column| all.iter().map(|it| it[column]).sum::<f64>());
        let worst = |column: usize| {
            all.iter()
                .filter(|it| it[1] > MEASURABLE)
                .map(|it| it[column] / it[0])
                .fold(f64::NAN, f64::min)
        };
        println!(
            "| {name} | {} | {ours:.0} ms | {fast:.0} ms | {good:.0} ms | {:.1} and {:.1} times | {:.1} and {:.1} times |",
            all.len(),
            fast / ours,
            good / ours,
            worst(1),
            worst(2)
        );
    }
    Ok(())
}

fn growth(scratch: &Path) -> Result<()> {
    println!("\n| shape | time | growth | memory | growth |\n|---|---|---|---|---|");
    for (name, write) in shapes::ALL {
        let paths = SHAPE_SIZES.map(|size| scratch.join(format!("shape{size}.ll")));
        paths
            .iter()
            .zip(SHAPE_SIZES)
            .try_for_each(|(path, size)| std::fs::write(path, write(size)))?;
        let [small, large] = best(2 * RUNS, paths.each_ref().map(|it| ours(it)))?;
        println!(
            "| {name} | {:.0} ms | {:.1} | {:.0} MB | {:.1} |",
            large.milliseconds,
            large.milliseconds / small.milliseconds,
            large.megabytes,
            large.megabytes / small.megabytes
        );
    }
    Ok(())
}

fn main() -> Result<()> {
    // `cargo test --all-targets` runs this too, without the flag.
    if !std::env::args().any(|it| it == "--bench") {
        return Ok(());
    }
    let (scratch, folder) =
        (tempfile::tempdir()?, std::env::args().skip(1).find(|it| !it.starts_with("--")));
    let programs =
        folder.map_or_else(|| own_programs(scratch.path()), |it| files(it.as_ref(), "ll"))?;
    compare(&programs, scratch.path())?;
    growth(scratch.path())
}
