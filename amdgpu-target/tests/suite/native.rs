//! The native back end's files, and its library.

use crate::code::file_check;
use crate::header;
use crate::process::{output, stdout, with_tools};
use amdgpu_target::{FileType, Options, Session};
use libtest_mimic::{Failed, Trial};
use std::collections::BTreeMap;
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

/// What a linker would do, a loadable file needs done.
fn linked_alone() -> Result<(), Failed> {
    let source = r#"
        @x = hidden addrspace(1) global i32 1
        @pointer = addrspace(4) constant ptr addrspace(1) @x, section ".rodata"
        @llvm.global_ctors = appending addrspace(1) global [2 x { i32, ptr, ptr }]
            [{ i32, ptr, ptr } { i32 65535, ptr @late, ptr null }, { i32, ptr, ptr } { i32 7, ptr @early, ptr null }]
        define internal void @late() { ret void }
        define internal void @early() { ret void }"#;
    let object = compile(source, "gfx1100", FileType::Loadable)?;
    let dump = read_object(&["--all", "--elf-output-style=GNU"], &object)?;
    let line = |end: &str| dump.lines().find(|it| it.ends_with(end)).unwrap_or_default();
    let address = |name| line(name).split_whitespace().nth(1).unwrap_or_default();
    let first =
        dump.lines().find(|it| it.starts_with(address(" __init_array_start"))).unwrap_or_default();
    assert!(first.ends_with(address(" early").trim_start_matches('0')), "{dump}");
    assert!(line(" x").contains("LOCAL  HIDDEN") && !dump.contains("R_AMDGPU_ABS64"), "{dump}");
    assert!(dump.lines().any(|it| it.contains(" .rodata ") && it.contains(" WA ")), "{dump}");

    let aligned =
        |it| format!("@{it} = addrspace(1) global i32 1, section \"{it}\", align 1073741824\n");
    let hidden = "@u = external hidden addrspace(1) global i32\n@w = addrspace(1) global ptr addrspace(1) @u";
    for (source, cause) in [
        (&*["a", "b", "c"].map(aligned).concat(), "limit of 2 GiB"),
        (hidden, "nothing defines `u`"),
    ] {
        let error = compile(source, "gfx1100", FileType::Loadable).unwrap_err();
        assert!(error.message().is_some_and(|it| it.contains(cause)), "{error:?}");
    }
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

/// More loops around 128 KiB of code than islands can serve. Each long jump must land on the head of its own loop.
fn long_jumps() -> Result<(), Failed> {
    const LOOPS: usize = 1100;
    let store = |value: usize| format!("store volatile i32 {value}, ptr addrspace(1) %p\n");
    let mut source = "define void @deep(ptr addrspace(1) %p, i32 inreg %n) {\n".to_owned();
    for level in 0..LOOPS {
        source += &format!(
            "br label %head{level}\nhead{level}:\ncall void @llvm.amdgcn.s.sleep(i32 {level})\n"
        );
    }
    source += &store(1).repeat(9000);
    for level in (0..LOOPS).rev() {
        source += &format!(
            "%again{level} = icmp eq i32 %n, {level}
             br i1 %again{level}, label %head{level}, label %after{level}\nafter{level}:\n"
        );
    }
    source += "ret void }\ndeclare void @llvm.amdgcn.s.sleep(i32)";
    let object = compile(&source, "gfx1100", FileType::Obj)?;
    let dump = output(Command::new("llvm-objdump-19").args(["-d", "-"]), object)?;
    let dump = String::from_utf8(dump.stdout)?;
    let line = |line| {
        let (text, rest) = str::split_once(line, "// ")?;
        Some((u32::from_str_radix(rest.split_once(':')?.0, 16).ok()?, text.trim()))
    };
    let code: BTreeMap<_, _> = dump.lines().filter_map(line).collect();
    let landing = |(&address, text): (&u32, &&str)| {
        let distance =
            u32::from_str_radix(text.strip_prefix("s_add_u32 s104, s104, 0x")?, 16).ok()?;
        // One wait comes between `s_getpc` and the sum.
        Some(code[&(address - 4).wrapping_add(distance)].strip_prefix("s_sleep ")?.to_owned())
    };
    let level = |it: usize| if it > 64 { format!("{it:#x}") } else { it.to_string() };
    let landings: Vec<_> = code.iter().filter_map(landing).collect();
    assert_eq!(landings, (0..LOOPS).rev().map(level).collect::<Vec<_>>());
    assert!(dump.contains("v_readlane_b32 s104"), "the caller's register is not restored");
    Ok(())
}

/// The addresses of all loads together would not fit beside their results, but the loads must still overlap.
fn many_addresses() -> Result<(), Failed> {
    let (mut loads, mut phis, mut stores) = (String::new(), String::new(), String::new());
    for (last, own) in (0..32).zip(1..) {
        loads += &format!(
            "%index{own} = add i32 %first, {own}
             %wide{own} = zext i32 %index{own} to i64
             %at{own} = getelementptr float, ptr addrspace(1) %p, i64 %wide{own}
             %x{own} = load float, ptr addrspace(1) %at{own}
             %sum{own} = fadd float %sum{last}, %x{own}\n"
        );
        phis += &format!("%y{own} = phi float [0.0, %entry], [%x{own}, %read]\n");
        stores += &format!("store volatile float %y{own}, ptr addrspace(3) null\n");
    }
    let source = format!(
        "define float @f(ptr addrspace(1) inreg %p, i32 %first, float %sum0, i1 %reads) {{
         entry:
           br i1 %reads, label %read, label %end
         read:
           {loads}
           br label %end
         end:
           %sum = phi float [0.0, %entry], [%sum32, %read]
           {phis}{stores}
           ret float %sum
         }}"
    );
    let assembly = String::from_utf8(compile(&source, "gfx1100", FileType::Asm)?)?;
    let waits = assembly.matches("s_waitcnt vmcnt(0)").count();
    assert!(waits < 8, "{waits} loads are waited for alone");
    Ok(())
}

/// Sums that fill all accumulation registers leave the VGPRs to the loads of their factors.
fn many_sums() -> Result<(), Failed> {
    let (mut phis, mut products, mut stores) = (String::new(), String::new(), String::new());
    for own in 0..16 {
        phis += &format!(
            "%sum{own} = phi <16 x float> [zeroinitializer, %entry], [%new{own}, %loop]\n"
        );
        products += &format!(
            "%at{own} = getelementptr [64 x <4 x half>], ptr addrspace(1) %row, i32 {own}
             %x{own} = load <4 x half>, ptr addrspace(1) %at{own}
             %new{own} = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x8f16(<4 x half> %x{own}, <4 x half> %x{own},
                 <16 x float> %sum{own}, i32 0, i32 0, i32 0)\n"
        );
        stores += &format!("store volatile <16 x float> %new{own}, ptr addrspace(3) null\n");
    }
    let source = format!(
        r#"define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %n) "amdgpu-flat-work-group-size"="1,256" {{
         entry:
           %lane = call i32 @llvm.amdgcn.workitem.id.x()
           br label %loop
         loop:
           %i = phi i32 [0, %entry], [%next, %loop]
           {phis}
           %row = getelementptr [1024 x <4 x half>], ptr addrspace(1) %p, i32 %i, i32 %lane
           {products}
           %next = add i32 %i, 1
           %more = icmp ult i32 %next, %n
           br i1 %more, label %loop, label %end
         end:
           {stores}
           ret void
         }}"#
    );
    let assembly = String::from_utf8(compile(&source, "gfx942", FileType::Asm)?)?;
    let (before, _) = assembly.split_once("v_mfma").ok_or("there is no product")?;
    assert_eq!(before.matches("global_load").count(), 16, "{assembly}");
    Ok(())
}

/// Each of some long-lived values fills a tuple in a block of its own. Those tuples can share their registers.
fn late_splats() -> Result<(), Failed> {
    let mut source = "define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %n) {\n".to_owned();
    for own in 0..24 {
        source += &format!("%x{own} = load volatile i32, ptr addrspace(1) %p\n");
    }
    for own in 0..24 {
        source += &format!(
            "%stores{own} = icmp ugt i32 %n, {own}
             br i1 %stores{own}, label %store{own}, label %after{own}
             store{own}:
             %one{own} = insertelement <4 x i32> poison, i32 %x{own}, i32 0
             %all{own} = shufflevector <4 x i32> %one{own}, <4 x i32> poison, <4 x i32> zeroinitializer
             store volatile <4 x i32> %all{own}, ptr addrspace(1) %p
             br label %after{own}
             after{own}:\n"
        );
    }
    source += "ret void }";
    let compiled = amdgpu_target::compile(&*source, &Options::new("gfx1100"), FileType::Obj)?;
    assert!(compiled.kernels[0].vgprs < 48, "it takes {} VGPRs", compiled.kernels[0].vgprs);
    Ok(())
}

pub fn trials() -> [Trial; 8] {
    [
        Trial::test("native::many_addresses", many_addresses),
        Trial::test("native::many_sums", many_sums),
        Trial::test("native::late_splats", late_splats),
        with_tools(Trial::test("native::linked_alone", linked_alone), &TOOLS),
        with_tools(Trial::test("native::loadable_object", loadable_object), &TOOLS),
        with_tools(Trial::test("native::far_branches", far_branches), &TOOLS),
        with_tools(Trial::test("native::long_jumps", long_jumps), &["llvm-objdump-19"]),
        Trial::test("native::session", session),
    ]
}
