//! The command line, and input as users save it.

use crate::process::{output, stdout, with_llvm};
use libtest_mimic::{Failed, Trial};
use std::fs::File;
use std::process::Command;

const SHADER: &str = r#"target triple = "amdgcn--"
define amdgpu_ps float @main(<4 x i32> inreg %buffer, i32 %offset) {
  %x = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %buffer, i32 %offset, i32 0, i32 1)
  ret float %x
}
"#;

fn isel(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_amdgpu-isel"));
    command.args(arguments);
    command
}

fn select() -> Command {
    isel(&["select", "-", "--mcpu", "gfx1030"])
}

fn compile() -> Command {
    isel(&["compile", "-", "--mcpu", "gfx1030"])
}

#[track_caller]
fn assert_fails(
    command: &mut Command,
    input: impl AsRef<[u8]>,
    status: i32,
    message: &str,
) -> Result<(), Failed> {
    let output = output(command, input)?;
    let stderr = String::from_utf8(output.stderr)?;
    assert!(stderr.contains(message), "`{message}` is not in:\n{stderr}");
    assert_eq!((output.status.code(), output.stdout.len()), (Some(status), 0));
    Ok(())
}

fn select_needs_no_other_program() -> Result<(), Failed> {
    assert!(stdout(select().env("PATH", ""), SHADER)?.contains("BUFFER_LOAD_DWORD_OFFEN"));
    Ok(())
}

fn saved_forms_give_the_same_code() -> Result<(), Failed> {
    let code = |source: &str| {
        stdout(&mut select(), source).map(|mir| mir.split_once("\n...\n").unwrap().1.to_owned())
    };
    let forms = [
        SHADER.replace('\n', "\r\n"),
        format!("\u{feff}{SHADER}"),
        SHADER.replace("  ", "\t"),
        format!("; café\n{}", SHADER.trim_end()),
    ];
    for form in forms {
        assert_eq!(code(&form)?, code(SHADER)?, "for {form:?}");
    }
    Ok(())
}

fn a_failure_leaves_the_output_alone() -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("out.mir");
    stdout(select().arg("-o").arg(&path), SHADER)?;
    let written = std::fs::read_to_string(&path)?;
    assert_eq!(written, stdout(&mut select(), SHADER)?);
    assert_fails(select().arg("-o").arg(&path), &SHADER[..90], 1, "<stdin>:2:")?;
    assert_eq!((std::fs::read_to_string(&path)?, folder.path().read_dir()?.count()), (written, 1));
    Ok(())
}

fn the_input_is_never_the_output() -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("in.ll");
    std::fs::write(&path, SHADER)?;
    for name in ["select", "explain", "graph", "coverage"] {
        let mut command = isel(&[name, "in.ll", "--mcpu", "gfx1030", "-o", "./in.ll"]);
        assert_fails(command.current_dir(&folder), "", 1, "'./in.ll': it is also an input")?;
    }
    let piped = select().arg("-o").arg(&path).stdin(File::open(&path)?).output()?;
    assert!(String::from_utf8(piped.stderr)?.contains("it is also an input"));
    assert_eq!(std::fs::read_to_string(&path)?, SHADER);
    Ok(())
}

#[cfg(target_os = "linux")]
fn a_link_to_standard_output_means_standard_output() -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    let [link, log] = ["stdout", "log"].map(|name| folder.path().join(name));
    std::os::unix::fs::symlink("/proc/self/fd/1", &link)?;
    std::fs::write(&log, "earlier\n")?;
    let appending = File::options().append(true).open(&log)?;
    for _ in 0..2 {
        stdout(select().arg("-o").arg(&link).stdout(appending.try_clone()?), SHADER)?;
    }
    let mir = stdout(select().arg("-o").arg(&link), SHADER)?;
    assert_eq!(mir, stdout(&mut select(), SHADER)?);
    assert_eq!(std::fs::read_to_string(&log)?, format!("earlier\n{mir}{mir}"));
    assert!(link.is_symlink());
    Ok(())
}

fn a_closed_standard_error_changes_no_status() -> Result<(), Failed> {
    let mut coverage = isel(&["coverage", "-", "--mcpu", "gfx1030", "--keep-going"]);
    for (command, input, status) in [
        (select().arg("--time-passes"), SHADER, 0),
        (&mut select(), "nonsense", 1),
        (&mut coverage, "nonsense", 0),
        (select().arg("--nonsense"), "", 2),
    ] {
        let (_, closed) = std::io::pipe()?;
        assert_eq!(output(command.stderr(closed), input)?.status.code(), Some(status));
    }
    Ok(())
}

fn wrong_arguments_are_explained() -> Result<(), Failed> {
    assert_fails(&mut isel(&["select", "-"]), "", 2, "--mcpu")?;
    assert_fails(
        &mut isel(&["select", "-", "--mcpu", "gfx1O30"]),
        SHADER,
        1,
        "the nearest is `gfx1030`",
    )?;
    assert_fails(select().args(["--mattr", "-xnak"]), SHADER, 1, "the nearest is `xnack`")?;
    assert_fails(
        &mut isel(&["select", "absent.ll", "--mcpu", "gfx900"]),
        "",
        1,
        "cannot read absent.ll",
    )
}

fn input_that_is_not_text_is_explained() -> Result<(), Failed> {
    assert_fails(&mut select(), b"BC\xC0\xDE\x35\x14", 1, "llvm-dis-19")?;
    assert_fails(&mut select(), format!("; old\r{SHADER}"), 1, "lone carriage return")?;
    assert_fails(&mut select(), b"\n; caf\xe9\n", 1, "<stdin>:2:6")
}

fn deep_nesting_is_refused() -> Result<(), Failed> {
    let source = format!("@g = external global {}", "[1 x ".repeat(100_000));
    assert_fails(&mut select(), source, 1, "deeper than the limit of 200")
}

/// Shaders numbered from 0, of which those in `bad` have a call that is refused.
fn shaders(count: usize, bad: &[usize]) -> String {
    let (_, shader) = SHADER.split_once('\n').unwrap();
    let numbered = |number| {
        let callee = if bad.contains(&number) { "absent" } else { "raw.buffer.load" };
        shader.replace("@main", &format!("@f{number}")).replace("raw.buffer.load", callee)
    };
    (0..count).map(numbered).collect()
}

fn threads_give_the_same_bytes() -> Result<(), Failed> {
    let source = shaders(300, &[]);
    let alone = stdout(&mut select(), &source)?;
    assert_eq!(alone.matches("BUFFER_LOAD_DWORD_OFFEN").count(), 300);
    assert!(stdout(select().args(["--jobs", "4"]), &source)? == alone);
    assert_fails(select().args(["--jobs", "0"]), &source, 2, "--jobs")
}

fn threads_report_the_first_error() -> Result<(), Failed> {
    let bad: Vec<_> = (150..300).collect();
    assert_fails(select().args(["--jobs", "4"]), shaders(300, &bad), 1, "cannot select `@f150`")
}

fn times_are_printed_beside_the_same_code() -> Result<(), Failed> {
    let timed = output(select().arg("--time-passes"), SHADER)?;
    assert_eq!(String::from_utf8(timed.stdout)?, stdout(&mut select(), SHADER)?);
    let table = String::from_utf8(timed.stderr)?;
    let steps: Vec<_> = table.lines().filter_map(|line| Some(line.split_once("%  ")?.1)).collect();
    assert_eq!((steps.len(), steps[0], steps[11]), (12, "read IR", "total"), "in:\n{table}");
    assert!(output(&mut select(), SHADER)?.stderr.is_empty());
    Ok(())
}

fn compile_says_how_to_get_llc() -> Result<(), Failed> {
    assert_fails(compile().env("PATH", ""), SHADER, 1, "apt-get install llvm-19")
}

fn compile_writes_assembly_and_objects() -> Result<(), Failed> {
    assert!(
        stdout(&mut compile(), SHADER)?.contains("buffer_load_dword v0, v0, s[0:3], 0 offen glc\n")
    );
    assert!(output(compile().args(["--emit", "obj"]), SHADER)?.stdout.starts_with(b"\x7fELF"));
    Ok(())
}

fn kernel(attributes: &str) -> String {
    format!(
        "target triple = \"amdgcn-amd-amdhsa\"
        define amdgpu_kernel void @k(ptr addrspace(1) %p) {attributes} {{
          %lanes = call i32 @llvm.amdgcn.wavefrontsize()
          store i32 %lanes, ptr addrspace(1) %p
          ret void
        }}"
    )
}

fn an_object_is_for_one_cpu() -> Result<(), Failed> {
    let other = kernel(r#""target-cpu"="gfx1100""#);
    assert_fails(&mut compile(), other, 1, "`@k` is for gfx1100, but the object is for gfx1030")?;
    let alias = kernel(r#""target-cpu"="fiji""#);
    assert!(stdout(&mut isel(&["compile", "-", "--mcpu", "gfx803"]), &alias)?.contains("s_endpgm"));
    Ok(())
}

fn no_kernel_vanishes() -> Result<(), Failed> {
    let (message, lacking) = (
        "`@k` has the feature `dot3-insts`, which gfx1030 lacks",
        r#""target-features"="+dot3-insts""#,
    );
    assert_fails(compile().args(["--mattr", "+dot3-insts"]), kernel(""), 1, message)?;
    assert_fails(&mut compile(), kernel(lacking), 1, message)?;
    let library = output(
        &mut compile(),
        format!("{}\ndefine void @f() {lacking} {{ ret void }}", kernel("")),
    )?;
    assert!(
        String::from_utf8(library.stderr)?.contains("`@f` has the feature `dot3-insts`")
            && library.status.success()
    );
    let numbered = format!("{}\ndefine void @0() {lacking} {{ ret void }}", kernel(""));
    assert!(output(&mut compile(), numbered)?.status.success());
    let numbered = kernel(lacking).replace("@k", "@0");
    assert_fails(&mut compile(), numbered, 1, "has the feature `dot3-insts`")?;
    Ok(())
}

fn newer_features_are_not_shown_to_llc() -> Result<(), Failed> {
    let source = r#"declare void @g() "target-features"="+cube-insts"
        define void @f() "target-features"="+sad-insts" { call void @g() ret void }"#;
    let done = output(&mut compile(), source)?;
    assert_eq!((String::from_utf8(done.stderr)?.as_str(), done.status.code()), ("", Some(0)));
    Ok(())
}

/// What llc makes of `select`'s MIR when it is given no flag that it can do without.
fn finished_by_plain_llc(select: &mut Command, source: &str) -> Result<String, Failed> {
    let flags = ["-x=mir", "-mcpu=gfx1030", "-start-after=amdgpu-isel"];
    stdout(Command::new("llc-19").args(flags), &stdout(select, source)?)
}

fn mir_records_the_features() -> Result<(), Failed> {
    let assembly =
        finished_by_plain_llc(select().args(["--mattr", "+wavefrontsize64"]), &kernel(""))?;
    assert!(assembly.contains(".amdhsa_wavefront_size32 0"), "in:\n{assembly}");
    Ok(())
}

fn an_internal_function_saves_registers_under_plain_llc() -> Result<(), Failed> {
    let source = "target triple = \"amdgcn-amd-amdhsa\"
        declare void @leaf()
        define internal void @middle(i32 %kept) norecurse {
          call void @leaf()
          store volatile i32 %kept, ptr addrspace(3) null
          ret void
        }
        define amdgpu_kernel void @k() {
          %object = alloca i32, addrspace(5)
          store volatile i32 1, ptr addrspace(5) %object
          call void @middle(i32 1)
          ret void
        }";
    let assembly = finished_by_plain_llc(&mut select(), source)?;
    let saves = |register| assembly.contains(&format!("buffer_store_dword {register}, off"));
    assert!(saves("v40") && saves("v41"), "in:\n{assembly}");
    Ok(())
}

fn a_gfx12_object_has_the_waits_of_its_assembly() -> Result<(), Failed> {
    let source = "target triple = \"amdgcn--amdhsa\"
        @table = internal addrspace(4) constant [2 x i32] [i32 1, i32 2]
        define ptr addrspace(4) @f() { ret ptr addrspace(4) @table }";
    let object =
        output(&mut isel(&["compile", "-", "--mcpu", "gfx1201", "--emit", "obj"]), source)?;
    assert_eq!(String::from_utf8(object.stderr)?, "");
    let listing = output(Command::new("llvm-objdump-19").args(["-dr", "-"]), object.stdout)?;
    let listing = String::from_utf8(listing.stdout)?;
    let hex = |text: &str| u64::from_str_radix(text.trim(), 16).unwrap();
    let getpc = listing.lines().find(|line| line.contains("s_getpc")).ok_or("no `s_getpc`")?;
    let after_getpc = hex(getpc.split(['/', ':']).nth_back(1).unwrap()) + 4;
    // Each relocation adds its own distance from the address that `s_getpc` gives.
    let relocations: Vec<_> =
        listing.lines().filter(|line| line.contains("R_AMDGPU_REL32")).collect();
    for line in &relocations {
        let (place, addend) = (line.split(':').next().unwrap(), line.rsplit("+0x").next().unwrap());
        assert_eq!(hex(place) - after_getpc, hex(addend), "in:\n{listing}");
    }
    assert!(relocations.len() == 2 && listing.contains("s_wait_alu"), "in:\n{listing}");
    Ok(())
}

fn a_gfx12_object_has_llcs_encodings_and_the_users_text() -> Result<(), Failed> {
    let compile = || isel(&["compile", "-", "--mcpu", "gfx1201", "--emit", "obj"]);
    let source = r#"target triple = "amdgcn-amd-amdhsa"
        define double @tiny(double %x) { %y = fmul double %x, 0x0000000100000000  ret double %y }
        define i64 @wide(i64 %x, i64 %y) "target-features"="+wavefrontsize64" { %z = add i64 %x, %y  ret i64 %z }
        define amdgpu_kernel void @"my kernel-é"() { ret void }
        !llvm.printf.fmts = !{!0}
        !0 = !{!"1:1:4:it's \22a;b // %d\5Cn"}"#;
    let object = output(&mut compile(), source)?;
    assert_eq!(String::from_utf8(object.stderr)?, "");
    // The literal 1 is the high half of the double, and the inline constant 1 is not.
    let product = [0x0c00_00ff_u32, 1].map(u32::to_le_bytes).concat();
    for bytes in [&product[..], "my kernel-é.kd".as_bytes(), br#"1:1:4:it's "a;b // %d\n"#] {
        assert!(
            object.stdout.windows(bytes.len()).any(|it| it == bytes),
            "{}",
            bytes.escape_ascii()
        );
    }
    assert_fails(&mut compile(), r#"define void @"a\5C"() { ret void }"#, 1, "cannot read the name")
}

fn a_gfx12_object_has_each_instruction_once() -> Result<(), Failed> {
    let source = r#"declare void @g()
        define void @f(ptr addrspace(1) %p) {
          call void @g()
          call void asm sideeffect "; s_nop 7 ; encoding: [0x07,0x00,0x80,0xbf]\0A.ascii \22\FF\FE\FDa\22", ""()
          ret void
        }"#;
    let compile =
        |kind| output(&mut isel(&["compile", "-", "--mcpu", "gfx1201", "--emit", kind]), source);
    let (assembly, object) = (compile("asm")?.stdout, compile("obj")?.stdout);
    assert!(object.windows(4).any(|it| it == b"\xff\xfe\xfda"));
    let listing = String::from_utf8(
        output(Command::new("llvm-objdump-19").args(["-d", "-"]), object)?.stdout,
    )?;
    let spills = |text: &str| text.matches("\tscratch_store").count();
    assert_eq!((spills(&listing), spills(&String::from_utf8_lossy(&assembly))), (1, 1));
    assert!(!listing.contains("s_nop 7"), "in:\n{listing}");
    assert_fails(
        &mut isel(&["compile", "-", "--mcpu", "gfx1201", "--emit", "obj"]),
        source.replace("@g", "@$g"),
        1,
        "cannot read the name `$g`",
    )
}

fn the_first_at_a_barrier_waits_for_its_answer() -> Result<(), Failed> {
    let source =
        "define i1 @f() { %r = call i1 @llvm.amdgcn.s.barrier.signal.isfirst(i32 -1)  ret i1 %r }";
    let assembly = stdout(&mut isel(&["compile", "-", "--mcpu", "gfx1200"]), source)?;
    let wanted = "\ts_cmp_eq_u32 0, 0\n\ts_barrier_signal_isfirst -1\n\ts_wait_kmcnt 0x0\n";
    assert!(assembly.contains(wanted), "in:\n{assembly}");
    Ok(())
}

fn an_inlined_atomic_keeps_its_own_promises() -> Result<(), Failed> {
    let source = r#"define internal void @fine(ptr addrspace(1) %p, float %v) alwaysinline {
          %r = atomicrmw fadd ptr addrspace(1) %p, float %v syncscope("agent") monotonic
          ret void
        }
        define void @f(ptr addrspace(1) %p, ptr addrspace(1) %q, float %v) {
          %r = atomicrmw fadd ptr addrspace(1) %q, float %v syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !{}, !amdgpu.ignore.denormal.mode !{}
          call void @fine(ptr addrspace(1) %p, float %v)
          ret void
        }"#;
    let assembly = stdout(&mut isel(&["compile", "-", "--mcpu", "gfx90a"]), source)?;
    assert!(assembly.matches("global_atomic_add_f32").count() < 2, "in:\n{assembly}");
    Ok(())
}

fn a_helper_that_a_kernel_always_calls_does_not_vanish() -> Result<(), Failed> {
    let source = r#"define void @helper() noinline "target-features"="+gfx11-insts" { ret void }
        define amdgpu_kernel void @k() { call void @helper()  ret void }"#;
    assert_fails(
        &mut compile(),
        source,
        1,
        "`@helper` has the feature `gfx11-insts`, which gfx1030 lacks",
    )
}

fn a_function_that_no_kernel_calls_gets_a_warning() -> Result<(), Failed> {
    let source = "@tile = internal addrspace(3) global i32 poison
        define void @twin() { store i32 1, ptr addrspace(3) @tile  ret void }\n";
    let selected = output(&mut select(), source)?;
    let warning = "warning: no kernel calls `@twin`, so `@tile` has no address there";
    assert!(String::from_utf8(selected.stderr)?.contains(warning));
    assert!(String::from_utf8(selected.stdout)?.contains("call void @llvm.trap()"));
    let stored = format!(
        "{source} define amdgpu_kernel void @k(ptr %p) {{ store ptr @twin, ptr %p  ret void }}"
    );
    assert!(String::from_utf8(output(&mut select(), stored)?.stderr)?.contains(warning));
    let called =
        format!("{source} define amdgpu_kernel void @k() {{ call void @twin() ret void }}");
    let selected = output(&mut select(), called)?;
    assert_eq!(String::from_utf8(selected.stderr)?, "");
    assert!(String::from_utf8(selected.stdout)?.contains("DS_WRITE_B32"));
    Ok(())
}

fn odd_text_stays_text_in_mir() -> Result<(), Failed> {
    let source = "      ; indented, with a bell: \u{7}\n".to_owned()
        + &SHADER
            .replace("@main", r#"@"né: #1 \22'\\""#)
            .replace("{\n", "{\n...:\n")
            .replace("%x", r#"%"- x: y""#);
    let mir = stdout(&mut select(), &source)?;
    let llc = ["-x=mir", "-mcpu=gfx1030", "-start-after=amdgpu-isel", "-verify-machineinstrs"];
    assert!(stdout(Command::new("llc-19").args(llc), &mir)?.contains("buffer_load_dword"));
    Ok(())
}

fn llcs_spellings_work() -> Result<(), Failed> {
    let flags =
        ["-mcpu=gfx1030", "-mattr=+wavefrontsize64", "-mtriple=amdgcn-amd-amdpal", "-O3", "-O0"];
    let assembly = stdout(isel(&["compile", "-", "-filetype=asm"]).args(flags), SHADER)?;
    assert!(assembly.contains("amdgcn-amd-amdpal--gfx1030"), "in:\n{assembly}");
    assert!(stdout(isel(&["select", "-"]).args(flags), SHADER)?.contains("+wavefrontsize64"));
    let object = output(&mut isel(&["compile", "-", "-mcpu", "gfx1030", "-filetype=obj"]), SHADER)?;
    assert!(object.stdout.starts_with(b"\x7fELF"));
    assert!(stdout(&mut isel(&["compile", "--help"]), "")?.contains("there is one level"));
    assert_fails(compile().arg("-O4"), SHADER, 2, "0..=3")?;
    assert_fails(compile().arg("-mtriple=riscv32"), SHADER, 1, "`riscv32` is not for `amdgcn`")
}

fn a_target_id_reaches_the_object() -> Result<(), Failed> {
    for id in ["gfx90a:xnack+:sramecc-", "amdgcn-amd-amdhsa--gfx90a:sramecc-:xnack+"] {
        let assembly = stdout(&mut isel(&["compile", "-", "--mcpu", id]), &kernel(""))?;
        assert!(
            assembly.contains("\"amdgcn-amd-amdhsa--gfx90a:sramecc-:xnack+\""),
            "in:\n{assembly}"
        );
    }
    Ok(())
}

fn the_code_object_version_can_be_chosen() -> Result<(), Failed> {
    let has_version = |command: &mut Command, version| {
        let assembly = stdout(command, &kernel(""))?;
        assert!(
            assembly.contains(&format!(".amdhsa_code_object_version {version}")),
            "in:\n{assembly}"
        );
        Ok::<_, Failed>(())
    };
    let generic = || isel(&["compile", "-", "--mcpu", "gfx11-generic"]);
    has_version(&mut compile(), 5)?;
    has_version(compile().arg("-mcode-object-version=4"), 4)?;
    has_version(generic().args(["--code-object-version", "6"]), 6)?;
    has_version(&mut generic(), 6)?;
    assert_fails(
        generic().arg("-amdhsa-code-object-version=5"),
        kernel(""),
        1,
        "needs `--code-object-version 6`",
    )?;
    let stated =
        kernel("") + r#" !llvm.module.flags = !{!{i32 1, !"amdhsa_code_object_version", i32 500}}"#;
    assert_fails(
        compile().arg("--code-object-version=4"),
        stated,
        1,
        "the IR is for code object version 5",
    )
}

fn the_ir_can_name_the_cpu() -> Result<(), Failed> {
    let one = kernel(r#""target-cpu"="gfx1100""#);
    assert!(stdout(&mut isel(&["select", "-"]), &one)?.contains("GLOBAL_STORE_DWORD"));
    assert!(stdout(&mut isel(&["explain", "-"]), &one)?.contains("GLOBAL_STORE_DWORD"));
    let in_triple = kernel("").replace("amdgcn-", "amdgpu9.0a-");
    assert!(stdout(&mut isel(&["select", "-"]), &in_triple)?.contains(r#""target-cpu"="gfx90a""#));
    let two = one + r#" define void @f() "target-cpu"="gfx900" { ret void }"#;
    assert_fails(&mut isel(&["compile", "-"]), two, 2, "are for gfx1100 and gfx900")?;
    let newer = kernel(r#""target-cpu"="gfx950""#);
    assert_fails(&mut isel(&["compile", "-"]), newer, 1, "`gfx950` is a real GPU")
}

fn a_kernel_with_no_triple_can_be_launched() -> Result<(), Failed> {
    let source = "define amdgpu_kernel void @k(float* noalias %out, i32 %at) {
        %sums = alloca [4 x float]
        %sum = getelementptr [4 x float], [4 x float]* %sums, i32 0, i32 %at
        %x = load volatile float, float* %sum
        store float %x, float* %out
        ret void
    }";
    let folder = tempfile::tempdir()?;
    stdout(compile().current_dir(&folder).args(["-o", "k.o"]), source)?;
    let symbols = stdout(Command::new("llvm-nm-19").arg(folder.path().join("k.o")), "")?;
    assert!(symbols.contains(" k.kd"), "in:\n{symbols}");
    stdout(compile().current_dir(&folder).args(["-o", "text.o", "--emit", "asm"]), source)?;
    assert!(std::fs::read_to_string(folder.path().join("text.o"))?.contains(".amdhsa_kernel k"));
    Ok(())
}

fn llc_takes_no_unknown_intrinsic_for_another() -> Result<(), Failed> {
    let source = "define i32 @f(i32 %x, <4 x i32> inreg %buffer) {
        %old = call i32 @llvm.amdgcn.raw.buffer.atomic.add.twice.i32(i32 %x, <4 x i32> %buffer, i32 0, i32 0, i32 0)
        ret i32 %old
    }";
    assert_fails(&mut compile(), source, 1, "the IR may be newer than LLVM 22")
}

fn every_function_that_fails_is_named() -> Result<(), Failed> {
    let bad: Vec<_> = (0..30).collect();
    let stderr = String::from_utf8(output(&mut select(), shaders(30, &bad))?.stderr)?;
    assert!(
        bad.iter().all(|number| stderr.contains(&format!("cannot select `@f{number}`"))),
        "in:\n{stderr}"
    );
    Ok(())
}

fn a_scalar_operand_that_differs_between_lanes_gets_a_warning() -> Result<(), Failed> {
    let source = r#"define void @f(i32 %x) { call void asm sideeffect "", "s"(i32 %x) ret void }"#;
    let selected = output(&mut select(), source)?;
    assert!(
        String::from_utf8(selected.stderr)?
            .contains("warning: the input for `s` may differ between lanes")
    );
    assert!(String::from_utf8(selected.stdout)?.contains("V_READFIRSTLANE_B32"));
    Ok(())
}

fn the_machine_function_has_lines() -> Result<(), Failed> {
    let listing =
        output(select().arg("--print-after=emit"), include_str!("../code/control/lines.ll"))?;
    let listing = String::from_utf8(listing.stderr)?;
    let has =
        |code, place| listing.lines().any(|line| line.contains(code) && line.ends_with(place));
    assert!(
        has("V_MUL_LO_U32", "; /src/header.h:3:7") && has("v_not_b32", "; /src/kernel.cl:13:1"),
        "in:\n{listing}"
    );
    Ok(())
}

pub fn trials() -> Vec<Trial> {
    macro_rules! trials {
        ($($test:ident),* $(,)?) => { vec![$(Trial::test(concat!("command::", stringify!($test)), $test)),*] };
    }
    let mut trials = trials![
        select_needs_no_other_program,
        saved_forms_give_the_same_code,
        a_failure_leaves_the_output_alone,
        the_input_is_never_the_output,
        a_closed_standard_error_changes_no_status,
        wrong_arguments_are_explained,
        input_that_is_not_text_is_explained,
        deep_nesting_is_refused,
        threads_give_the_same_bytes,
        threads_report_the_first_error,
        times_are_printed_beside_the_same_code,
        compile_says_how_to_get_llc,
        the_ir_can_name_the_cpu,
        every_function_that_fails_is_named,
        a_scalar_operand_that_differs_between_lanes_gets_a_warning,
        the_machine_function_has_lines,
        a_function_that_no_kernel_calls_gets_a_warning,
    ];
    #[cfg(target_os = "linux")]
    trials.extend(trials![a_link_to_standard_output_means_standard_output]);
    trials.extend(
        trials![
            compile_writes_assembly_and_objects,
            odd_text_stays_text_in_mir,
            an_object_is_for_one_cpu,
            llcs_spellings_work,
            llc_takes_no_unknown_intrinsic_for_another,
            a_target_id_reaches_the_object,
            the_code_object_version_can_be_chosen,
            a_kernel_with_no_triple_can_be_launched,
            no_kernel_vanishes,
            a_gfx12_object_has_each_instruction_once,
            the_first_at_a_barrier_waits_for_its_answer,
            an_inlined_atomic_keeps_its_own_promises,
            newer_features_are_not_shown_to_llc,
            a_helper_that_a_kernel_always_calls_does_not_vanish,
            a_gfx12_object_has_llcs_encodings_and_the_users_text,
            mir_records_the_features,
            an_internal_function_saves_registers_under_plain_llc,
            a_gfx12_object_has_the_waits_of_its_assembly
        ]
        .into_iter()
        .map(with_llvm),
    );
    trials
}
