//! Runs whole programs under QEMU, and compares what they print with the host.

use crate::tools::{Folder, RV32IM, source};
use libtest_mimic::Failed;

fn on_the_host(folder: &Folder, name: &str) -> Result<String, Failed> {
    folder.copy(&format!("programs/{name}"), "program.c")?;
    folder.run("clang-19", "-w program.c runtime.c -o host")?;
    let expected = folder.run("timeout", "20 ./host")?;
    assert!(expected.lines().count() > 5, "{expected}");
    Ok(expected)
}

/// The linked bytes are the same by way of assembly, and with more threads.
fn all_ways_agree(folder: &Folder, others: &str) -> Result<(), Failed> {
    let loaded = || {
        folder
            .run("llvm-objcopy-19", "-O binary program loaded")
            .and_then(|_| folder.read("loaded"))
    };
    let direct = loaded()?;
    folder.compile("ours.ll --jobs 3 -o threads.o")?;
    assert!(folder.read("threads.o")? == folder.read("ours.o")?, "threads change the object");
    folder.compile("ours.ll -o ours.s")?;
    folder.run("llvm-mc-19", "-triple=riscv32 -mattr=+m,+c -filetype=obj ours.s -o assembled.o")?;
    folder.output(&format!("assembled.o{others}"))?;
    assert!(loaded()? == direct, "the assembly is another program");
    Ok(())
}

pub fn runs_as_on_the_host(name: &str) -> Result<(), Failed> {
    let folder = Folder::new()?;
    let expected = on_the_host(&folder, name)?;
    for flags in ["-O0", "-O1 -march=rv32i", "-O2"] {
        folder.run("clang-19", &format!("{RV32IM} {flags} -S -emit-llvm program.c -o ours.ll"))?;
        folder.compile("ours.ll -o ours.o")?;
        assert_eq!(folder.output("ours.o")?, expected, "at {flags}");
    }
    all_ways_agree(&folder, "")
}

pub fn calls_cross_to_clang_and_back() -> Result<(), Failed> {
    let folder = Folder::new()?;
    let expected = on_the_host(&folder, "convention.c")?;
    for (ours, theirs) in [("CALLER", "CALLEE"), ("CALLEE", "CALLER")] {
        folder.run("clang-19", &format!("{RV32IM} -O2 -D{theirs} -c program.c -o theirs.o"))?;
        for level in ["-O0", "-O2"] {
            folder.run(
                "clang-19",
                &format!("{RV32IM} {level} -D{ours} -S -emit-llvm program.c -o ours.ll"),
            )?;
            folder.compile("ours.ll -o ours.o")?;
            assert_eq!(folder.output("ours.o theirs.o")?, expected, "as the {ours} at {level}");
        }
    }
    Ok(())
}

pub fn unusual_calls_cross_to_llc_and_back() -> Result<(), Failed> {
    let (folder, text) = (Folder::new()?, std::fs::read_to_string(source("programs/unusual.ll"))?);
    let halves: Vec<_> = text.split("; ---").collect();
    for (number, half) in halves.iter().enumerate() {
        folder.write("half.ll", half)?;
        folder.run(
            "llc-19",
            &format!("-mtriple=riscv32 -filetype=obj half.ll -o theirs{number}.o"),
        )?;
    }
    let expected = folder.output("theirs0.o theirs1.o")?;
    for (number, half) in halves.iter().enumerate() {
        let other = format!(" theirs{}.o", 1 - number);
        folder.write("ours.ll", half)?;
        folder.compile("ours.ll -o ours.o")?;
        assert_eq!(folder.output(&format!("ours.o{other}"))?, expected, "half {number}");
        all_ways_agree(&folder, &other)?;
    }
    Ok(())
}

/// LangRef promises that, whatever the size. Without the M extension a product would be a call.
pub fn inline_fills_call_nothing() -> Result<(), Failed> {
    let folder = Folder::new()?;
    for size in [16, 5000] {
        let text = format!(
            "declare void @report(i64)
             define i32 @main() {{
               %room = alloca [{size} x i8], align 4
               store volatile i8 -91, ptr %room
               %byte = load volatile i8, ptr %room
               call void @llvm.memset.inline(ptr align 4 %room, i8 %byte, i32 {size}, i1 true)
               %word = load volatile i32, ptr %room
               %is_right = icmp eq i32 %word, u0xa5a5a5a5
               %wide = zext i1 %is_right to i64
               call void @report(i64 %wide)
               ret i32 0
             }}"
        );
        folder.write("fill.ll", &text)?;
        let assembly = folder.compile("fill.ll")?;
        assert_eq!(assembly.matches("\tcall\t").count(), 1, "{assembly}");
        folder.compile("fill.ll -o fill.o")?;
        assert_eq!(folder.output("fill.o")?.trim().trim_start_matches('0'), "1");
    }
    Ok(())
}

/// A loop whose body is skipped, or not, by branches over 4 KiB and over 1 MiB.
pub fn branches_reach_far() -> Result<(), Failed> {
    // Each store to the array that is far in the frame takes three instructions.
    let fill = |block: usize| {
        format!(
            "call void @llvm.memset.inline(ptr %far, i8 %byte, i32 2000, i1 true)\nbr label %b{}\nb{0}:\n",
            block + 1
        )
    };
    let text = format!(
        "declare void @report(i64)
         define i32 @main() {{
         entry:
           %far = alloca [4000 x i8]
           %near = alloca [3000 x i8]
           store volatile i8 0, ptr %near
           store volatile i8 9, ptr %far
           br label %loop
         loop:
           %turn = phi i8 [0, %entry], [%next, %end]
           %byte = add i8 %turn, 100
           %skips_all = icmp eq i8 %turn, 1
           br i1 %skips_all, label %end, label %start
         start:
           %skips_one = icmp eq i8 %turn, 2
           br i1 %skips_one, label %b1, label %b0
         b0:
           {}
           br label %end
         end:
           %last = load volatile i8, ptr %far
           %wide = zext i8 %last to i64
           call void @report(i64 %wide)
           %next = add i8 %turn, 1
           %again = icmp ult i8 %next, 3
           br i1 %again, label %loop, label %exit
         exit:
           ret i32 0
         }}",
        (0..45).map(fill).collect::<String>()
    );
    let folder = Folder::new()?;
    folder.write("far.ll", &text)?;
    folder.compile("far.ll -o far.o")?;
    assert!(folder.read("far.o")?.len() > (1 << 20) + 10_000);
    assert_eq!(folder.output("far.o")?, format!("{:016x}\n{0:016x}\n{:016x}\n", 100, 102));
    Ok(())
}
