//! Times what a pattern author waits for: `isel check` and a rebuild after an edit, then `isel generate`
//! on files of two sizes, and beside `llvm-tblgen-19 -gen-dag-isel` on LLVM's own targets.
//!
//! `cargo bench -p isel-cli --bench generation -- LLVM` takes the `llvm` folder of LLVM 19's sources.
//! Without it, that last part is left out.

use anyhow::{Context, Result, ensure};
use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Instant, SystemTime};
use wait4::Wait4;

const TARGETS: [&str; 4] = ["AMDGPU", "RISCV", "X86", "AArch64"];

/// Seconds and peak megabytes.
fn cost(command: &mut Command) -> Result<(f64, f64)> {
    let start = Instant::now();
    let usage =
        command.stdout(Stdio::null()).spawn().with_context(|| format!("{command:?}"))?.wait4()?;
    ensure!(usage.status.success(), "{command:?} failed");
    Ok((start.elapsed().as_secs_f64(), usage.rusage.maxrss as f64 / 1e6))
}

fn isel(subcommand: &str, file: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_isel"));
    command.arg(subcommand).arg(file);
    command
}

fn generate(file: &Path) -> Command {
    isel("generate", file)
}

/// A debug build of the selector after a pattern file has been saved.
fn rebuild(root: &Path) -> Result<(f64, f64)> {
    let mut build = Command::new(env!("CARGO"));
    build.current_dir(root).args(["build", "--quiet", "--bin", "amdgpu-isel"]);
    cost(&mut build)?;
    File::options()
        .append(true)
        .open(root.join("patterns/amdgpu/cache_policy.td"))?
        .set_modified(SystemTime::now())?;
    cost(&mut build)
}

/// A target with this many instructions, and a pattern for each.
fn target_of_size(count: u32) -> String {
    format!(
        r#"include "isel/prelude.td"
def R0 : Register;
def GPR : RegisterClass<"", [i32], 32, (add R0)>;
foreach n = 1...{count} in {{
  def I#n : Instruction {{ let OutOperandList = (outs GPR:$d); let InOperandList = (ins GPR:$a, GPR:$b); }}
  def : Pat<(add (shl i32:$a, (i32 n)), i32:$b), (!cast<Instruction>("I" # n) $a, $b)>;
}}"#
    )
}

fn main() -> Result<()> {
    let show = |name: &str, (seconds, megabytes)| {
        println!("{name:<28} {seconds:>6.2} s {megabytes:>6.0} MB")
    };
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let ours = root.join("patterns/amdgpu.td");
    show("check patterns/amdgpu.td", cost(&mut isel("check", &ours))?);
    show("generate patterns/amdgpu.td", cost(&mut generate(&ours))?);
    show("debug rebuild", rebuild(&root)?);

    let file = tempfile::NamedTempFile::new()?;
    for count in [10_000, 100_000] {
        std::fs::write(&file, target_of_size(count))?;
        show(&format!("{count} patterns"), cost(&mut generate(file.path()))?);
    }

    let Some(llvm) = std::env::args().skip(1).find(|word| word != "--bench") else { return Ok(()) };
    for target in TARGETS {
        let folder = Path::new(&llvm).join("lib/Target").join(target);
        let file = folder.join(format!("{target}.td"));
        let includes =
            [Path::new(&llvm).join("include"), Path::new(&llvm).join("lib/Target"), folder];
        let includes = includes.map(|folder| format!("-I{}", folder.display()));
        let theirs =
            cost(Command::new("llvm-tblgen-19").arg("-gen-dag-isel").arg(&file).args(&includes))?;
        // llvm-tblgen runs no lints, and LLVM's descriptions draw some that deny.
        let ours = cost(generate(&file).args(&includes).args(["--allow", "all"]))?;
        show(&format!("{target}, llvm-tblgen-19"), theirs);
        show(&format!("{target}, ours"), ours);
        println!("  {:.1}x as fast in {:.2}x the memory", theirs.0 / ours.0, ours.1 / theirs.1);
    }
    Ok(())
}
