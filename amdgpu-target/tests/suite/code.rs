//! Has LLVM judge the selected code.

use crate::header;
use crate::process::stdout;
use libtest_mimic::Failed;
use std::path::Path;
use std::process::Command;

pub fn check(path: &Path, cpu: &str) -> Result<(), Failed> {
    let source = std::fs::read_to_string(path)?;
    let mut options = amdgpu_target::Options::new(cpu);
    options.features = header(&source, "MATTR").to_owned();
    options.skip_first_verification = true;
    let cuts = amdgpu_target::cuts(&options)?;
    let target = [format!("-mcpu={cpu}"), format!("-mattr={}", options.features)];
    let llc = |flags: &[&str], input: &str| {
        stdout(
            Command::new("llc-19").args(&target).args(["-enable-ipra=0", "-o", "-"]).args(flags),
            input,
        )
    };

    let prepared = llc(&[cuts.stop], &source)?;
    let lines = prepared.lines().skip(1).take_while(|&line| line != "...");
    let prepared: String = lines.flat_map(|line| [line.trim_start(), "\n"]).collect();
    let selected = amdgpu_target::select(&prepared, &options)?;
    options.jobs = 3;
    assert!(selected == amdgpu_target::select(&prepared, &options)?, "threads change the code");
    // Selected code is only valid once finalized. MIR then names `$vcc_lo` where its reader wants `$vcc`.
    let finalized = llc(&["-x=mir", cuts.start, "-stop-after=finalize-isel"], &selected)?;
    let finalized = finalized
        .replace("\nfailedISel:      true", "")
        .replace("implicit $vcc_lo", "implicit $vcc");
    let assembly =
        llc(&["-x=mir", "-start-after=finalize-isel", "-verify-machineinstrs"], &finalized)?;

    let prefixes = format!("--check-prefixes=CHECK,{}", cpu.to_uppercase());
    stdout(
        Command::new("FileCheck-19").args(["--allow-unused-prefixes", &prefixes]).arg(path),
        &assembly,
    )?;
    // The verifier does not know which instructions and policy bits a CPU has. The assembler does.
    let triple =
        prepared.lines().find_map(|line| line.strip_prefix("target triple = ")).unwrap_or_default();
    if triple.contains("amdgcn") {
        // It refuses llc's own directive, and does not count the status dword that LWE writes.
        let is_known = |line: &&str| !line.contains(".amd_amdgpu_isa") && !line.contains(" lwe");
        let code: String = assembly.split_inclusive('\n').filter(is_known).collect();
        let triple = format!("-triple={}", triple.trim_matches('"'));
        stdout(Command::new("llvm-mc-19").args(&target).args([&triple, "-filetype=null"]), &code)?;
    }
    Ok(())
}
