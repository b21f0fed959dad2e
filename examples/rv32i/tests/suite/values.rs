//! Compares what selected functions return with what Rust computes.

use crate::{COMMAND, machine, run};
use libtest_mimic::Failed;

/// IR that makes `%r` of the `i32`s `%a` and `%b`, with `;` between its lines; and the same in Rust.
type Case = (String, Box<dyn Fn(u32, u32) -> u32>);

const INPUTS: [u32; 9] = [0, 1, 31, 0x80, 0x7ff, 0x1234_8765, 0x7fff_ffff, 0x8000_0000, u32::MAX];

fn case(code: impl Into<String>, value: impl Fn(u32, u32) -> u32 + 'static) -> Case {
    (code.into(), Box::new(value))
}

fn arithmetic() -> Vec<Case> {
    type Operator = fn(u32, u32) -> u32;
    let operators: [(&str, Operator); 5] = [
        ("add", u32::wrapping_add),
        ("sub", u32::wrapping_sub),
        ("and", |a, b| a & b),
        ("or", |a, b| a | b),
        ("xor", |a, b| a ^ b),
    ];
    let shifts: [(&str, Operator); 3] = [
        ("shl", u32::wrapping_shl),
        ("lshr", u32::wrapping_shr),
        ("ashr", |a, b| (a as i32).wrapping_shr(b) as u32),
    ];
    let mut cases = Vec::new();
    for (name, value) in operators {
        cases.push(case(format!("%r = {name} i32 %a, %b"), value));
        for k in [-2049, -2048, 2047, 2048, 0x7fff_f800, i32::MIN] {
            cases.push(case(format!("%r = {name} i32 %a, {k}"), move |a, _| value(a, k as u32)));
        }
        let bits = "%x = trunc i32 %a to i1; %y = trunc i32 %b to i1";
        let code = format!("{bits}; %z = {name} i1 %x, %y; %r = sext i1 %z to i32");
        cases.push(case(code, move |a, b| (value(a, b) & 1).wrapping_neg()));
    }
    for (name, value) in shifts {
        cases.push(case(format!("%n = and i32 %b, 31; %r = {name} i32 %a, %n"), value));
        cases.push(case(format!("%r = {name} i32 %a, 31"), move |a, _| value(a, 31)));
    }
    cases
}

fn comparisons() -> Vec<Case> {
    let mut cases = Vec::new();
    for name in ["eq", "ne", "slt", "sgt", "sle", "sge", "ult", "ugt", "ule", "uge"] {
        let holds = move |a: u32, b: u32| {
            let order = if name.starts_with('s') { (a as i32).cmp(&(b as i32)) } else { a.cmp(&b) };
            name.contains(["l", "=", "g"][(order as i32 + 1) as usize])
                || if order.is_eq() { name.contains('e') && name != "ne" } else { name == "ne" }
        };
        let test = format!("%c = icmp {name} i32 %a, %b");
        let branch = "br i1 %c, label %yes, label %no; yes:; ret i32 7; no:; %r = add i32 %a, 1";
        cases.push(case(format!("{test}; %r = zext i1 %c to i32"), move |a, b| holds(a, b).into()));
        cases.push(case(format!("{test}; {branch}"), move |a, b| {
            if holds(a, b) { 7 } else { a.wrapping_add(1) }
        }));
    }
    cases
}

/// What the back end makes up of the target's operations, by its defaults.
fn legalized() -> Vec<Case> {
    let call = |name| format!("%r = call i32 @llvm.{name}.i32(i32 %a, i32 %b)");
    let wide = |name| {
        format!(
            "%x = sext i32 %a to i64; %y = sext i32 %b to i64; %z = {name} i64 %x, %y; \
             %h = lshr i64 %z, 16; %r = trunc i64 %h to i32"
        )
    };
    let signed = |word: u32| i64::from(word as i32);
    let through_memory = |ty: &str, offset, align| {
        format!(
            "%s = alloca [4 x i32]; store volatile i32 %b, ptr %s; \
             %p = getelementptr i8, ptr %s, i32 {offset}; %x = trunc i32 %a to {ty}; \
             store volatile {ty} %x, ptr %p, align {align}; \
             %y = load volatile {ty}, ptr %p, align {align}; %z = sext {ty} %y to i32; \
             %w = load volatile i32, ptr %s; %r = xor i32 %z, %w"
        )
    };
    let bits = "%c = icmp ult i32 %a, %b; %x = trunc i32 %a to i1; %y = trunc i32 %b to i1";
    vec![
        case(call("smax"), |a, b| (a as i32).max(b as i32) as u32),
        case(call("uadd.sat"), u32::saturating_add),
        case(call("ssub.sat"), |a, b| (a as i32).saturating_sub(b as i32) as u32),
        case("%r = call i32 @llvm.fshl.i32(i32 %a, i32 %a, i32 %b)", u32::rotate_left),
        case(wide("add"), move |a, b| ((signed(a) + signed(b)) >> 16) as u32),
        case(wide("sub"), move |a, b| ((signed(a) - signed(b)) >> 16) as u32),
        case(through_memory("i8", 5, 1), |a, b| a as i8 as u32 ^ b),
        case(through_memory("i16", 6, 2), |a, b| a as i16 as u32 ^ b),
        case(through_memory("i16", 7, 1), |a, b| a as i16 as u32 ^ b),
        case(through_memory("i24", 4, 4), |a, b| ((a as i32) << 8 >> 8) as u32 ^ b),
        case(
            "%s = alloca [2 x i32]; store volatile i64 30064771077, ptr %s, align 4; \
             %n = and i32 %a, 1; %p = getelementptr i32, ptr %s, i32 %n; %r = load i32, ptr %p",
            |a, _| [5, 7][a as usize & 1],
        ),
        case(format!("{bits}; %z = select i1 %c, i1 %x, i1 %y; %r = zext i1 %z to i32"), |a, b| {
            a.min(b) & 1
        }),
        case(
            format!(
                "{bits}; br i1 %x, label %one, label %two; one:; br i1 %y, label %end, label %last; \
                 two:; br label %end; last:; br label %end; end:; \
                 %z = phi i1 [ true, %one ], [ false, %two ], [ %c, %last ]; %r = zext i1 %z to i32"
            ),
            |a, b| a & (b | u32::from(a < b)) & 1,
        ),
        case(
            "br label %next; next:; %c = phi i1 [ undef, %0 ]; \
             %x = zext i1 %c to i32; \
             br label %end; end:; %r = lshr i32 %x, 1",
            |_, _| 0,
        ),
    ]
}

/// All cases, and a folder whose `all.ll` has a function for each.
fn module() -> Result<(Vec<Case>, tempfile::TempDir), Failed> {
    let cases: Vec<_> = [arithmetic(), comparisons(), legalized()].into_iter().flatten().collect();
    let function = |(index, (code, _)): (usize, &Case)| {
        let code = code.replace(';', "\n");
        format!("define i32 @f{index}(i32 %a, i32 %b) {{\n{code}\nret i32 %r\n}}\n")
    };
    let folder = tempfile::tempdir()?;
    let text: String = cases.iter().enumerate().map(function).collect();
    std::fs::write(folder.path().join("all.ll"), text)?;
    Ok((cases, folder))
}

pub fn the_code_computes() -> Result<(), Failed> {
    let (cases, folder) = module()?;
    let selected = run(folder.path(), COMMAND, "select all.ll --mcpu generic-rv32 -o all.mir")?;
    assert_eq!(selected, (true, String::new()));
    let flags = "-verify-machineinstrs -start-after=riscv-isel -riscv-no-aliases all.mir -o -";
    let (is_valid, assembly) = run(folder.path(), "llc-19", flags)?;
    assert!(is_valid, "{assembly}");
    for (index, (code, value)) in cases.iter().enumerate() {
        for (a, b) in INPUTS.into_iter().flat_map(|a| INPUTS.map(|b| (a, b))) {
            let returned = machine::call(&assembly, &format!("f{index}"), [a, b]);
            assert_eq!(returned, value(a, b), "`{code}` with {a:#x} and {b:#x}");
        }
    }
    Ok(())
}

pub fn every_pattern_is_tried() -> Result<(), Failed> {
    let (_, folder) = module()?;
    let (succeeds, table) =
        run(folder.path(), COMMAND, "coverage all.ll --mcpu generic-rv32 --never")?;
    assert!(succeeds && !table.contains("rv32i.td"), "{table}");
    Ok(())
}

pub fn the_rest_is_refused() -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    let nine = format!("define void @f({}) {{ ret void }}", ["i32"; 9].join(", "));
    for (source, message) in [
        (nine.as_str(), "at most 8 `i32`s and pointers"),
        ("define void @f(i64 %a) { ret void }", "at most 8 `i32`s and pointers"),
        ("define i8 @f() { ret i8 1 }", "the result must be an `i32` or a pointer"),
        ("define ghccc void @f() { ret void }", "only C's calling convention"),
        ("target triple = \"riscv64-linux\"", "the triple `riscv64-linux` is not for `riscv32`"),
    ] {
        std::fs::write(folder.path().join("f.ll"), source)?;
        let (succeeds, printed) = run(folder.path(), COMMAND, "select f.ll --mcpu generic-rv32")?;
        assert!(!succeeds && printed.contains(message), "`{source}` gives:\n{printed}");
    }
    Ok(())
}
