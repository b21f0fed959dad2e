//! Compares what selected functions return with what Rust computes.

use crate::tools::Folder;
use crate::{COMMAND, run};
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
        for k in [-2049, -2048, 2047, 2048, 0xffff, 0x7fff_f800, i32::MIN] {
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
        let choice = "%x = xor i32 %a, 77; %r = select i1 %c, i32 %x, i32 %b";
        cases.push(case(
            format!("{test}; {choice}"),
            move |a, b| if holds(a, b) { a ^ 77 } else { b },
        ));
        for k in [0, -1, 31] {
            let code = format!("%c = icmp {name} i32 %a, {k}; %r = zext i1 %c to i32");
            cases.push(case(code, move |a, _| holds(a, k as u32).into()));
        }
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
        case("%x = trunc i32 %a to i1; %y = xor i1 %x, true; %r = sext i1 %y to i32", |a, _| {
            (a & 1).wrapping_sub(1)
        }),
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
            "%never = icmp ult i32 %a, %a; br label %next; next:; %c = phi i1 [ undef, %0 ], [ true, %next ]; \
             br i1 %never, label %next, label %last; last:; \
             %x = zext i1 %c to i32; \
             br label %end; end:; %r = lshr i32 %x, 1",
            |_, _| 0,
        ),
    ]
}

/// Instructions with the M extension, and calls without.
fn products() -> Vec<Case> {
    let divisor = |b: u32| (b | 2) & !1;
    let divide = |name| format!("%o = or i32 %b, 2; %d = and i32 %o, -2; %r = {name} i32 %a, %d");
    let wide = |extend: &str, name: &str| {
        format!(
            "%o = or i32 %b, 1; %x = {extend} i32 %a to i64; %y = {extend} i32 %o to i64; \
             %z = {name} i64 %x, %y; %h = lshr i64 %z, 9; %r = trunc i64 %h to i32"
        )
    };
    let signed = |word: u32| i64::from(word as i32);
    let overflows = |sign| {
        format!(
            "%p = call {{i32, i1}} @llvm.{sign}mul.with.overflow.i32(i32 %a, i32 %b); %o = extractvalue {{i32, i1}} %p, 1; %r = zext i1 %o to i32"
        )
    };
    vec![
        case("%r = mul i32 %a, %b", u32::wrapping_mul),
        case(divide("udiv"), move |a, b| a / divisor(b)),
        case(divide("urem"), move |a, b| a % divisor(b)),
        case(divide("sdiv"), move |a, b| (a as i32 / divisor(b) as i32) as u32),
        case(divide("srem"), move |a, b| (a as i32 % divisor(b) as i32) as u32),
        case(wide("sext", "mul"), move |a, b| ((signed(a) * signed(b | 1)) >> 9) as u32),
        case(wide("sext", "sdiv"), move |a, b| ((signed(a) / signed(b | 1)) >> 9) as u32),
        case(wide("zext", "urem"), |a, b| (a % (b | 1)) >> 9),
        case(overflows("u"), |a, b| a.overflowing_mul(b).1.into()),
        case(overflows("s"), |a, b| (a as i32).overflowing_mul(b as i32).1.into()),
    ]
}

fn bit_counts() -> Vec<Case> {
    let unary = |name| format!("%r = call i32 @llvm.{name}.i32(i32 %a)");
    let count = |name| format!("%r = call i32 @llvm.{name}.i32(i32 %a, i1 false)");
    vec![
        case(unary("ctpop"), |a, _| a.count_ones()),
        case(unary("bswap"), |a, _| a.swap_bytes()),
        case(unary("bitreverse"), |a, _| a.reverse_bits()),
        case(count("ctlz"), |a, _| a.leading_zeros()),
        case(count("cttz"), |a, _| a.trailing_zeros()),
    ]
}

/// Each access to a global, whose address is a part of the instruction.
fn globals() -> Vec<Case> {
    let access = |bits: u32, extend: &str| {
        let code = format!(
            "%x = trunc i32 %a to i{bits}; store volatile i{bits} %x, ptr @global; \
             %y = load volatile i{bits}, ptr @global; %r = {extend} i{bits} %y to i32"
        );
        let (unused, is_signed) = (32 - bits, extend == "sext");
        case(code, move |a, _| {
            if is_signed { ((a as i32) << unused >> unused) as u32 } else { a << unused >> unused }
        })
    };
    let whole = "store volatile i32 %a, ptr @global; fence seq_cst; %n = and i32 %b, 0; %p = getelementptr i8, ptr @global, i32 %n; %r = load volatile i32, ptr %p";
    vec![
        access(8, "sext"),
        access(8, "zext"),
        access(16, "sext"),
        access(16, "zext"),
        case(whole, |a, _| a),
    ]
}

/// All cases, and a module with a function for each. Its `main` reports their results on all inputs.
fn module() -> (Vec<Case>, String) {
    let cases: Vec<_> =
        [arithmetic(), comparisons(), legalized(), products(), bit_counts(), globals()]
            .into_iter()
            .flatten()
            .collect();
    let function = |(index, (code, _)): (usize, &Case)| {
        let code = code.replace(';', "\n");
        format!("define i32 @f{index}(i32 %a, i32 %b) {{\n{code}\nret i32 %r\n}}\n")
    };
    let text: String = cases.iter().enumerate().map(function).collect();
    let functions: Vec<_> = (0..cases.len()).map(|index| format!("ptr @f{index}")).collect();
    let (inputs, count) = (INPUTS.map(|it| format!("i32 {}", it as i32)).join(", "), INPUTS.len());
    let main = format!(
        "@global = global i32 0
         @inputs = constant [{count} x i32] [{inputs}]
         @functions = constant [{} x ptr] [{}]
         declare void @report(i64)
         define i32 @main() {{
           br label %loop
         loop:
           %n = phi i32 [0, %0], [%next, %loop]
           %row = udiv i32 %n, {count}
           %i = urem i32 %row, {count}
           %j = urem i32 %n, {count}
           %k = udiv i32 %row, {count}
           %at_a = getelementptr i32, ptr @inputs, i32 %i
           %at_b = getelementptr i32, ptr @inputs, i32 %j
           %at_f = getelementptr ptr, ptr @functions, i32 %k
           %a = load i32, ptr %at_a
           %b = load i32, ptr %at_b
           %f = load ptr, ptr %at_f
           %r = call i32 %f(i32 %a, i32 %b)
           %wide = zext i32 %r to i64
           call void @report(i64 %wide)
           %next = add i32 %n, 1
           %again = icmp ult i32 %next, {}
           br i1 %again, label %loop, label %exit
         exit:
           ret i32 0
         }}",
        cases.len(),
        functions.join(", "),
        cases.len() * count * count
    );
    (cases, text + &main)
}

pub fn the_code_computes() -> Result<(), Failed> {
    let ((cases, text), folder) = (module(), Folder::new()?);
    folder.write("all.ll", &text)?;
    for features in ["+m", "-m"] {
        folder.compile(&format!("all.ll --mattr={features} -o all.o"))?;
        let output = folder.output("all.o")?;
        let mut results = output.lines().map(|line| u32::from_str_radix(line, 16).ok());
        for (code, value) in &cases {
            for (a, b) in INPUTS.into_iter().flat_map(|a| INPUTS.map(|b| (a, b))) {
                assert_eq!(
                    results.next().flatten(),
                    Some(value(a, b)),
                    "`{code}` with {a:#x}, {b:#x} and {features}"
                );
            }
        }
    }
    Ok(())
}

pub fn every_pattern_is_tried() -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("all.ll"), module().1)?;
    for name in ["hello.ll", "tests/inspect/table.ll"] {
        let source = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(name);
        std::fs::copy(&source, folder.path().join(source.file_name().ok_or("no name")?))?;
    }
    let arguments = "coverage all.ll hello.ll table.ll --mcpu generic-rv32 --mattr=+m --never";
    let (succeeds, table) = run(folder.path(), COMMAND, arguments)?;
    assert!(succeeds && !table.contains("rv32i.td"), "{table}");
    Ok(())
}
