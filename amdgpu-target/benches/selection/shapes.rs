//! Modules that grow in one way each.

use std::io::{Result, Write};

/// Writes a module of about this many instructions.
pub type Shape = fn(&mut dyn Write, usize) -> Result<()>;

pub const SHAPES: [(&str, Shape); 15] = [
    ("one long block", long_block),
    ("many blocks", many_blocks),
    ("many functions", many_functions),
    ("a deep expression", deep_expression),
    ("a chain of loads and stores", memory_chain),
    ("a wide phi", wide_phi),
    ("a wide switch", wide_switch),
    ("nested loops", |out, size| nested_loops(out, size, "inreg")),
    ("nested divergent loops", |out, size| nested_loops(out, size, "")),
    ("irreducible flow", |out, size| irreducible(out, size, "inreg")),
    ("irreducible divergent flow", |out, size| irreducible(out, size, "")),
    ("variables in memory", variables_in_memory),
    ("all values live at once", |out, size| live_values(out, size / 3, 0)),
    ("many values live across many blocks", |out, size| live_values(out, size / 10, size / 6)),
    ("a loop that rotates many phis", rotating_phis),
];

/// A function that weighs elements of one buffer by constants from another, and stores the sums.
pub fn weighted_sums(out: &mut dyn Write, number: usize, steps: usize) -> Result<()> {
    writeln!(
        out,
        "define float @s{number}(<4 x i32> inreg %c, <4 x i32> inreg %b, i32 %i, float %sum0) {{"
    )?;
    for step in 0..steps {
        let (offset, next) = (16 * (number % 100 + step), step + 1);
        writeln!(
            out,
            "  %w{step} = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %c, i32 {offset}, i32 0)
  %o{step} = add i32 %i, {offset}
  %e{step} = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %b, i32 %o{step}, i32 0, i32 1)
  %p{step} = fmul float %e{step}, %w{step}
  %sum{next} = fadd float %sum{step}, %p{step}
  call void @llvm.amdgcn.raw.buffer.store.f32(float %sum{next}, <4 x i32> %b, i32 %o{step}, i32 4, i32 0)"
        )?;
    }
    writeln!(out, "  ret float %sum{steps}\n}}")
}

fn long_block(out: &mut dyn Write, size: usize) -> Result<()> {
    weighted_sums(out, 0, size / 6)
}

pub fn many_functions(out: &mut dyn Write, size: usize) -> Result<()> {
    (0..size / 19).try_for_each(|number| weighted_sums(out, number, 3))
}

fn many_blocks(out: &mut dyn Write, size: usize) -> Result<()> {
    writeln!(out, "define float @f(i32 inreg %k, float %x0) {{\n  br label %test0")?;
    let count = size / 5;
    for step in 0..count {
        let next = step + 1;
        let phi = format!("phi float [ %x{step}, %test{step} ], [ %y{step}, %then{step} ]");
        if step == 0 {
            writeln!(out, "test0:")?;
        }
        writeln!(
            out,
            "  %c{step} = icmp ugt i32 %k, {step}
  br i1 %c{step}, label %then{step}, label %test{next}
then{step}:
  %y{step} = fmul float %x{step}, %x0
  br label %test{next}
test{next}:
  %x{next} = {phi}"
        )?;
    }
    writeln!(out, "  ret float %x{count}\n}}")
}

fn deep_expression(out: &mut dyn Write, size: usize) -> Result<()> {
    writeln!(out, "define i32 @f(i32 %x0, i32 %y) {{")?;
    for (step, operation) in (0..size).zip(["add", "xor", "mul", "or", "sub"].iter().cycle()) {
        let other = if step % 3 == 0 { (step + 3).to_string() } else { "%y".to_owned() };
        writeln!(out, "  %x{} = {operation} i32 %x{step}, {other}", step + 1)?;
    }
    writeln!(out, "  ret i32 %x{size}\n}}")
}

fn memory_chain(out: &mut dyn Write, size: usize) -> Result<()> {
    writeln!(out, "define void @f(ptr addrspace(1) %from, ptr addrspace(1) %to) {{")?;
    for step in 0..size / 4 {
        writeln!(
            out,
            "  %a{step} = getelementptr i32, ptr addrspace(1) %from, i64 {step}
  %v{step} = load i32, ptr addrspace(1) %a{step}
  %b{step} = getelementptr i32, ptr addrspace(1) %to, i64 {step}
  store i32 %v{step}, ptr addrspace(1) %b{step}"
        )?;
    }
    writeln!(out, "  ret void\n}}")
}

/// Ends a function with a `phi` of the number of each block whose name starts with `prefix`.
fn join(out: &mut dyn Write, prefix: &str, blocks: std::ops::Range<usize>) -> Result<()> {
    write!(out, "end:\n  %r = phi i32 ")?;
    for block in blocks.clone() {
        let comma = if block == blocks.start { "" } else { ", " };
        write!(out, "{comma}[ {block}, %{prefix}{block} ]")?;
    }
    writeln!(out, "\n  ret i32 %r\n}}")
}

fn wide_phi(out: &mut dyn Write, size: usize) -> Result<()> {
    writeln!(out, "define i32 @f(i32 inreg %k) {{")?;
    let count = size / 2;
    for step in 0..count {
        writeln!(out, "b{step}:\n  %c{step} = icmp eq i32 %k, {step}")?;
        writeln!(out, "  br i1 %c{step}, label %end, label %b{}", step + 1)?;
    }
    writeln!(out, "b{count}:\n  br label %end")?;
    join(out, "b", 0..count + 1)
}

fn wide_switch(out: &mut dyn Write, size: usize) -> Result<()> {
    writeln!(out, "define i32 @f(i32 inreg %k) {{\n  switch i32 %k, label %n0 [")?;
    // Each case also becomes a comparison and a branch.
    let cases = size / 3;
    (1..cases).try_for_each(|case| writeln!(out, "    i32 {case}, label %n{case}"))?;
    writeln!(out, "  ]")?;
    (0..cases).try_for_each(|case| writeln!(out, "n{case}:\n  br label %end"))?;
    join(out, "n", 0..cases)
}

/// A row of cycles, each with two entries.
fn irreducible(out: &mut dyn Write, size: usize, passing: &str) -> Result<()> {
    writeln!(out, "define i32 @f(i32 {passing} %x0) {{\n  br label %start0")?;
    let count = size / 10;
    for step in 0..count {
        let next = step + 1;
        writeln!(
            out,
            "start{step}:
  %c{step} = icmp ult i32 %x{step}, {step}
  br i1 %c{step}, label %one{step}, label %other{step}
one{step}:
  %a{step} = phi i32 [ %x{step}, %start{step} ], [ %x{next}, %other{step} ]
  %b{step} = mul i32 %a{step}, %a{step}
  br label %other{step}
other{step}:
  %d{step} = phi i32 [ %x{step}, %start{step} ], [ %b{step}, %one{step} ]
  %x{next} = add i32 %d{step}, 3
  %e{step} = icmp ult i32 %x{next}, 1000
  br i1 %e{step}, label %one{step}, label %start{next}"
        )?;
    }
    writeln!(out, "start{count}:\n  ret i32 %x{count}\n}}")
}

/// Code as a front end writes it before it optimizes.
fn variables_in_memory(out: &mut dyn Write, size: usize) -> Result<()> {
    writeln!(out, "define float @f(i32 inreg %k, float %x) {{")?;
    let count = size / 8;
    (0..=count).try_for_each(|step| writeln!(out, "  %v{step} = alloca float, addrspace(5)"))?;
    writeln!(out, "  store float %x, ptr addrspace(5) %v0")?;
    for step in 0..count {
        let next = step + 1;
        writeln!(
            out,
            "  %x{step} = load float, ptr addrspace(5) %v{step}
  store float %x{step}, ptr addrspace(5) %v{next}
  %c{step} = icmp ugt i32 %k, {step}
  br i1 %c{step}, label %then{step}, label %test{next}
then{step}:
  %y{step} = fmul float %x{step}, %x
  store float %y{step}, ptr addrspace(5) %v{next}
  br label %test{next}
test{next}:"
        )?;
    }
    writeln!(out, "  %r = load float, ptr addrspace(5) %v{count}\n  ret float %r\n}}")
}

fn nested_loops(out: &mut dyn Write, size: usize, passing: &str) -> Result<()> {
    writeln!(out, "define void @f(i32 {passing} %k) {{\nhead0:\n  br label %head1")?;
    let depth = size / 5;
    for level in 1..=depth {
        let inner =
            if level < depth { format!("head{}", level + 1) } else { format!("tail{level}") };
        let entry = format!("[ 0, %head{} ]", level - 1);
        writeln!(out, "head{level}:\n  %i{level} = phi i32 {entry}, [ %j{level}, %tail{level} ]")?;
        writeln!(out, "  br label %{inner}")?;
    }
    for level in (1..=depth).rev() {
        writeln!(out, "tail{level}:\n  %j{level} = add i32 %i{level}, 1")?;
        writeln!(out, "  %c{level} = icmp ult i32 %j{level}, %k")?;
        writeln!(out, "  br i1 %c{level}, label %head{level}, label %tail{}", level - 1)?;
    }
    writeln!(out, "tail0:\n  ret void\n}}")
}

/// Loads values, every fourth a uniform one, passes some divergent branches, and then stores them all.
fn live_values(out: &mut dyn Write, values: usize, branches: usize) -> Result<()> {
    writeln!(out, "define void @f(ptr addrspace(1) %p, ptr addrspace(4) inreg %s, i32 %k) {{")?;
    for value in 0..values {
        let address = if value % 4 == 0 { "addrspace(4) %s" } else { "addrspace(1) %p" };
        writeln!(out, "  %v{value} = load volatile i32, ptr {address}")?;
        writeln!(out, "  %w{value} = add i32 %v{value}, {value}")?;
    }
    for step in 0..branches {
        writeln!(
            out,
            "  %c{step} = icmp ugt i32 %k, {step}
  br i1 %c{step}, label %then{step}, label %next{step}
then{step}:
  store volatile i32 %w{}, ptr addrspace(1) %p
  br label %next{step}
next{step}:",
            step % values
        )?;
    }
    for value in 0..values {
        writeln!(out, "  store volatile i32 %w{value}, ptr addrspace(1) %p")?;
    }
    writeln!(out, "  ret void\n}}")
}

fn rotating_phis(out: &mut dyn Write, size: usize) -> Result<()> {
    writeln!(
        out,
        "define void @f(ptr addrspace(1) %p, i32 %k) {{\nentry:\n  br label %loop\nloop:"
    )?;
    let count = size / 3;
    for value in 0..count {
        let next = (value + 1) % count;
        writeln!(out, "  %v{value} = phi i32 [ {value}, %entry ], [ %w{next}, %loop ]")?;
    }
    for value in 0..count {
        writeln!(out, "  %w{value} = xor i32 %v{value}, %k")?;
        writeln!(out, "  store volatile i32 %w{value}, ptr addrspace(1) %p")?;
    }
    writeln!(out, "  %c = icmp ult i32 %w0, %k\n  br i1 %c, label %loop, label %end")?;
    writeln!(out, "end:\n  ret void\n}}")
}
