//! Times `amdgpu-isel select` beside llc-19's own selection pass, from prepared IR text to MIR text.
//!
//! `cargo bench -p amdgpu-target` times a generated module of buffer shaders. Paths after `--` name
//! other prepared modules to time.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

const CPU: &str = "gfx1030";
const RUNS: usize = 7;
const TRIPLE: &str = "target triple = \"amdgcn--\"\n";

/// Shaders that each weigh elements of one buffer by constants from another, and store the sums.
fn shaders(count: usize, steps: usize) -> Result<String, std::fmt::Error> {
    let mut text = TRIPLE.to_owned();
    for shader in 0..count {
        writeln!(
            text,
            "define amdgpu_ps float @s{shader}(<4 x i32> inreg %c, <4 x i32> inreg %b, i32 %i, float %sum0) {{"
        )?;
        for step in 0..steps {
            let (offset, next) = (16 * (shader + step), step + 1);
            writeln!(
                text,
                "  %w{step} = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %c, i32 {offset}, i32 0)
  %o{step} = add i32 %i, {offset}
  %e{step} = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %b, i32 %o{step}, i32 0, i32 1)
  %p{step} = fmul float %e{step}, %w{step}
  %sum{next} = fadd float %sum{step}, %p{step}
  call void @llvm.amdgcn.raw.buffer.store.f32(float %sum{next}, <4 x i32> %b, i32 %o{step}, i32 4, i32 0)"
            )?;
        }
        writeln!(text, "  ret float %sum{steps}\n}}")?;
    }
    Ok(text)
}

/// The best times in milliseconds of llc and of ours, run in turn.
fn best_times(input: &Path) -> Result<[f64; 2], Box<dyn Error>> {
    let mut llc = Command::new("llc-19");
    llc.args([
        &format!("-mcpu={CPU}"),
        "-start-before=amdgpu-isel",
        "-stop-after=amdgpu-isel",
        "-o",
        "-",
    ]);
    let mut ours = Command::new(env!("CARGO_BIN_EXE_amdgpu-isel"));
    ours.args(["select", "--mcpu", CPU]);
    let mut commands = [llc.arg(input), ours.arg(input)];
    let mut best = [f64::INFINITY; 2];
    for _ in 0..RUNS {
        for (command, best) in commands.iter_mut().zip(&mut best) {
            let start = Instant::now();
            let status = command
                .stdout(Stdio::null())
                .status()
                .map_err(|error| format!("{command:?}: {error}"))?;
            if !status.success() {
                return Err(format!("{command:?} failed").into());
            }
            *best = best.min(start.elapsed().as_secs_f64() * 1e3);
        }
    }
    Ok(best)
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let save = |name: &str, text: String| {
        let path = folder.path().join(name);
        std::fs::write(&path, text).map(|()| path)
    };
    let mut inputs: Vec<PathBuf> =
        std::env::args().skip(1).filter(|word| word != "--bench").map(Into::into).collect();
    if inputs.is_empty() {
        inputs.push(save("500 shaders of 60 instructions", shaders(500, 10)?)?);
    }
    let start_up = best_times(&save("empty", shaders(1, 0)?)?)?;
    println!("{:<34} {:>10} {:>10} {:>7}", "", "llc-19", "ours", "ratio");
    let row = |name: &str, [llc, ours]: [f64; 2]| {
        println!("{name:<34} {llc:>7.1} ms {ours:>7.1} ms {:>6.1}x", llc / ours)
    };
    row("start-up, taken off the rest", start_up);
    for input in inputs {
        let [llc, ours] = best_times(&input)?;
        row(
            &input.file_name().unwrap_or_default().to_string_lossy(),
            [llc - start_up[0], ours - start_up[1]],
        );
    }
    Ok(())
}
