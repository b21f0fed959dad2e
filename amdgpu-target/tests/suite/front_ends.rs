//! The examples in OpenCL, HIP and Rust, from the newest front ends to a linked code object.

use crate::opencl::instructions;
use crate::process::{output, stdout, with_tools};
use libtest_mimic::{Failed, Trial};
use std::path::{Path, PathBuf};
use std::process::Command;

/// Where Debian's `rocm-device-libs` are.
fn device_libraries() -> PathBuf {
    format!("/usr/lib/{}-linux-gnu/amdgcn/bitcode", std::env::consts::ARCH).into()
}

fn example(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples").join(path)
}

/// Compiles what a front end writes with and without `-g`. The IR names the CPU. The assembly must have
/// each of `wanted`, and the object's line table must lead to the source.
fn check(front_end: impl Fn() -> Command, source: &str, wanted: &[&str]) -> Result<(), Failed> {
    let (folder, source) = (tempfile::tempdir()?, example(source));
    let run = |program: &str, flags: &[&str], input: &str| {
        let done = output(Command::new(program).current_dir(&folder).args(flags), input)?;
        assert_eq!(
            (String::from_utf8(done.stderr)?.as_str(), done.status.code()),
            ("", Some(0)),
            "{program}"
        );
        Ok::<_, Failed>(String::from_utf8(done.stdout)?)
    };
    let isel = env!("CARGO_BIN_EXE_amdgpu-isel");
    let plain = run(isel, &["compile", "-"], &stdout(front_end().arg(&source), "")?)?;
    for text in wanted {
        assert!(plain.contains(text), "`{text}` is not in:\n{plain}");
    }

    let ir = stdout(front_end().arg("-g").arg(&source), "")?;
    let with_lines = run(isel, &["compile", "-"], &ir)?;
    let stripped = run(isel, &["compile", "-"], &run("opt-22", &["-strip-debug", "-S"], &ir)?)?;
    assert_eq!(instructions(&with_lines), instructions(&stripped), "lines change the code");
    run(isel, &["compile", "-", "-o", "kernel.o"], &ir)?;
    run("ld.lld-19", &["-shared", "--no-undefined", "kernel.o", "-o", "kernel"], "")?;
    let listing = run("llvm-objdump-19", &["-dl", "kernel"], "")?;
    let place = format!("{}:", source.file_name().unwrap().display());
    let lines: std::collections::HashSet<_> =
        listing.lines().filter(|it| it.contains(&place)).collect();
    assert!(lines.len() >= 3, "in:\n{listing}");
    Ok(())
}

fn clang(flags: &[&str]) -> Command {
    let mut clang = Command::new("clang-22");
    clang.args(["-O2", "-S", "-emit-llvm", "-o", "-"]).args(flags);
    clang
}

fn opencl(cpu: &str) -> Result<(), Failed> {
    let front_end = || clang(&["--target=amdgcn-amd-amdhsa", "-nogpulib", &format!("-mcpu={cpu}")]);
    check(front_end, "opencl/median.cl", &[".amdhsa_kernel filter", cpu])
}

fn hip() -> Result<(), Failed> {
    let libraries = format!("--rocm-device-lib-path={}", device_libraries().display());
    let flags =
        ["--offload-device-only", "--offload-arch=gfx90a", "-nogpuinc", "-mcode-object-version=5"];
    let front_end = || clang(&[&flags[..], &["-munsafe-fp-atomics", &libraries]].concat());
    let wanted =
        [".amdhsa_kernel report", "hidden_hostcall_buffer", ";;#ASMSTART", "global_atomic_add_f32"];
    check(front_end, "hip/report.hip", &wanted)
}

fn rust() -> Result<(), Failed> {
    let front_end = || {
        let mut rustc = Command::new("rustc");
        // The target's calling convention for kernels is not stable.
        rustc.env("RUSTC_BOOTSTRAP", "1").args([
            "--edition=2024",
            "--crate-type=lib",
            "-O",
            "--emit=llvm-ir=-",
        ]);
        rustc.args(["--target=amdgcn-amd-amdhsa", "-Ctarget-cpu=gfx1100"]);
        rustc
    };
    check(front_end, "rust/saxpy.rs", &[".amdhsa_kernel saxpy", "v_fmac_f32", "global_store_b32"])
}

/// Whether rustc has the language items that the example declares.
fn rustc_is_recent() -> bool {
    let version = stdout(Command::new("rustc").arg("-V"), "").unwrap_or_default();
    version.split('.').nth(1).and_then(|minor| minor.parse::<u32>().ok()) >= Some(95)
}

pub fn trials() -> impl Iterator<Item = Trial> {
    let trials = [
        (Trial::test("front_ends::opencl::gfx942", || opencl("gfx942")), true),
        (Trial::test("front_ends::opencl::gfx1201", || opencl("gfx1201")), true),
        (Trial::test("front_ends::hip", hip), device_libraries().exists()),
        (Trial::test("front_ends::rust", rust), rustc_is_recent()),
    ];
    trials.into_iter().map(|(trial, can_run)| {
        let trial = with_tools(trial, &["clang-22", "opt-22", "llc-19", "ld.lld-19"]);
        let is_ignored = trial.has_ignored_flag() || !can_run && std::env::var_os("CI").is_none();
        trial.with_ignored_flag(is_ignored)
    })
}
