//! The OpenCL examples, from clang-19 to a linked code object.

use crate::process::{stdout, with_tools};
use libtest_mimic::{Failed, Trial};
use std::path::Path;
use std::process::Command;

const PROGRAMS: [&str; 5] = ["histogram", "matrix", "median", "reduce", "sort"];

/// What a driver reads to launch a kernel, apart from what depends on register allocation.
fn launch_facts(assembly: &str) -> Vec<&str> {
    let facts = [
        ".amdhsa_user_sgpr",
        ".amdhsa_system_sgpr_workgroup",
        ".amdhsa_system_vgpr",
        ".amdhsa_float_",
        "_mode ",
        "group_segment",
        "kernarg",
        "wavefront_size",
        "dynamic_stack",
        ".offset:",
        ".value_kind:",
    ];
    assembly
        .lines()
        .filter(|line| {
            facts.iter().any(|fact| line.contains(fact))
                && line.trim_start().starts_with(['.', '-'])
        })
        .collect()
}

pub fn instructions(assembly: &str) -> Vec<&str> {
    let lines = assembly.lines().filter_map(|line| line.strip_prefix('\t')?.split(';').next());
    lines.filter(|line| line.starts_with(char::is_alphabetic)).map(str::trim_end).collect()
}

fn check(program: &str, cpu: &str) -> Result<(), Failed> {
    let source =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../examples/opencl/{program}.cl"));
    let (folder, mcpu) = (tempfile::tempdir()?, format!("-mcpu={cpu}"));
    let mut listings = Vec::new();
    for level in [&["-O0"][..], &["-O2"], &["-O2", "-g"]] {
        let mut clang = Command::new("clang-19");
        clang.args([
            "--target=amdgcn-amd-amdhsa",
            &mcpu,
            "-nogpulib",
            "-S",
            "-emit-llvm",
            "-o",
            "-",
        ]);
        let ir = stdout(clang.args(level).arg(&source), "")?;
        let compile = |flags: &[&str]| {
            let mut isel = Command::new(env!("CARGO_BIN_EXE_amdgpu-isel"));
            stdout(isel.current_dir(&folder).args(["compile", "-", "--mcpu", cpu]).args(flags), &ir)
        };
        compile(&["--emit", "obj", "-o", "kernel.o"])?;
        stdout(
            Command::new("ld.lld-19").current_dir(&folder).args([
                "-shared",
                "--no-undefined",
                "kernel.o",
            ]),
            "",
        )?;

        let (ours, whole_run) =
            (compile(&[])?, stdout(Command::new("llc-19").args([&mcpu, "-enable-ipra=0"]), &ir)?);
        assert!(!launch_facts(&whole_run).is_empty());
        assert_eq!(launch_facts(&ours), launch_facts(&whole_run), "at {level:?}");
        listings.push(ours);
    }
    assert_eq!(instructions(&listings[1]), instructions(&listings[2]), "-g changes the code");
    Ok(())
}

pub fn trials() -> impl Iterator<Item = Trial> {
    let cases =
        PROGRAMS.into_iter().flat_map(|program| ["gfx900", "gfx1030"].map(|cpu| (program, cpu)));
    cases.map(|(program, cpu)| {
        let trial = Trial::test(format!("opencl::{program}::{cpu}"), move || check(program, cpu));
        with_tools(trial, &["clang-19", "llc-19", "ld.lld-19"])
    })
}
