//! The native back end's files, and its library.

use crate::code::file_check;
use crate::header;
use crate::process::{output, stdout, with_tools};
use amdgpu_target::{FileType, Options, Session};
use libtest_mimic::{Failed, Trial};
use std::path::Path;
use std::process::Command;

pub const TOOLS: [&str; 4] = ["llc-19", "llvm-mc-19", "llvm-readobj-19", "FileCheck-19"];

fn compile(source: &str, cpu: &str, emit: FileType) -> Result<Vec<u8>, Failed> {
    let mut options = Options::new(cpu);
    options.features = header(source, "MATTR").to_owned();
    Ok(amdgpu_target::compile(source, &options, emit)?.bytes)
}

fn read_object(flags: &[&str], object: &[u8]) -> Result<String, Failed> {
    let said = output(Command::new("llvm-readobj-19").args(flags).arg("-"), object)?;
    assert_eq!(String::from_utf8(said.stderr)?, "");
    Ok(String::from_utf8(said.stdout)?)
}

/// The file's FileCheck lines hold for its assembly, from which llvm-mc makes our code and metadata, and llc
/// verifies its final MIR.
pub fn check(path: &Path, cpu: &str) -> Result<(), Failed> {
    let source = std::fs::read_to_string(path)?;
    let assembly = String::from_utf8(compile(&source, cpu, FileType::Asm)?)?;
    file_check(path, cpu, &assembly)?;
    let target = [format!("-mcpu={cpu}"), format!("-mattr={}", header(&source, "MATTR"))];
    let flags = ["-triple=amdgcn-amd-amdhsa", "-filetype=obj"];
    let theirs = output(Command::new("llvm-mc-19").args(flags).args(&target), assembly)?;
    assert_eq!(String::from_utf8(theirs.stderr)?, "");
    let [ours, theirs] = [compile(&source, cpu, FileType::Obj)?, theirs.stdout].map(|object| {
        let dump = read_object(&["--hex-dump=.text", "--notes"], &object)?;
        let is_contents = |line: &&str| !line.trim_start().starts_with("Offset:");
        Ok::<_, Failed>(dump.lines().filter(is_contents).collect::<Vec<_>>().join("\n"))
    });
    snapbox::Assert::new().try_eq(None, ours?.into(), snapbox::Data::text(theirs?).raw())?;
    let mir = String::from_utf8(compile(&source, cpu, FileType::Mir)?)?;
    stdout(
        Command::new("llc-19").args(["-x=mir", "-run-pass=none", "-filetype=null"]).args(&target),
        &mir,
    )?;
    Ok(())
}

const CALLS: &str = r#"
    @table = addrspace(1) global [2 x ptr addrspace(1)] [ptr addrspace(1) @table, ptr addrspace(1) @outside]
    @outside = external addrspace(1) global i32
    @tile = internal addrspace(3) global [100 x i32] poison
    define internal void @keep(i32 %at) noinline {
      %buffer = alloca [200 x i32], addrspace(5)
      %place = getelementptr i32, ptr addrspace(5) %buffer, i32 %at
      store volatile i32 1, ptr addrspace(5) %place
      ret void
    }
    define amdgpu_kernel void @main(i32 %at) {
      call void @keep(i32 %at)
      store volatile i32 1, ptr addrspace(3) @tile
      store volatile i32 1, ptr addrspace(1) @table
      ret void
    }"#;

fn loadable_object() -> Result<(), Failed> {
    let object = compile(CALLS, "gfx1100", FileType::Loadable)?;
    let dump = read_object(&["--all", "--dyn-symbols", "--elf-output-style=GNU"], &object)?;
    let parts = [
        "DYN (Shared",
        "gfx1100",
        "main.kd",
        "R_AMDGPU_ABS64",
        ".symbol:         main.kd",
        "(HASH)",
    ];
    for part in parts {
        assert!(dump.contains(part), "`{part}` is not in:\n{dump}");
    }
    assert!(!dump.contains("REL32") && !dump.contains("REL64"), "{dump}");
    Ok(())
}

fn session() -> Result<(), Failed> {
    let mut options = Options::new("gfx1201");
    let mut session = Session::new(&options)?;
    let first = session.compile(CALLS, FileType::Loadable)?;
    let [kernel] = &first.kernels[..] else { return Err("there is one kernel".into()) };
    assert_eq!((&*kernel.name, kernel.lds_bytes, kernel.wave_size), ("main", 400, 32));
    assert!((800..900).contains(&kernel.scratch_bytes) && !kernel.has_dynamic_stack, "{kernel:?}");
    assert!(
        session.compile("define amdgpu_ps void @shader() { ret void }", FileType::Obj).is_err()
    );
    assert_eq!(session.compile(CALLS, FileType::Loadable)?.bytes, first.bytes);
    options.jobs = 3;
    assert_eq!(amdgpu_target::compile(CALLS, &options, FileType::Loadable)?.bytes, first.bytes);
    Ok(())
}

/// A loop and a skipped block of more than the 128 KiB that a branch spans.
fn far_branches() -> Result<(), Failed> {
    let body = "store volatile i32 %x, ptr addrspace(1) %p\n".repeat(7000);
    let source = format!(
        "define amdgpu_kernel void @far(ptr addrspace(1) %p, i32 %n) {{
         entry:
           %none = icmp eq i32 %n, 0
           br i1 %none, label %end, label %loop
         loop:
           %x = phi i32 [0, %entry], [%next, %loop]
           {body}
           %next = add i32 %x, 1
           %again = icmp ult i32 %next, %n
           br i1 %again, label %loop, label %end
         end:
           store i32 0, ptr addrspace(1) %p
           ret void
         }}"
    );
    let assembly = String::from_utf8(compile(&source, "gfx1201", FileType::Asm)?)?;
    assert!(assembly.matches("s_branch").count() >= 2);
    let flags = ["-triple=amdgcn-amd-amdhsa", "-mcpu=gfx1201", "-filetype=obj"];
    assert!(output(Command::new("llvm-mc-19").args(flags), assembly)?.status.success());
    Ok(())
}

pub fn trials() -> [Trial; 3] {
    [
        with_tools(Trial::test("native::loadable_object", loadable_object), &TOOLS),
        with_tools(Trial::test("native::far_branches", far_branches), &TOOLS),
        Trial::test("native::session", session),
    ]
}
