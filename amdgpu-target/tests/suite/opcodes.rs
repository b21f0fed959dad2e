//! Has llc-19 read one instruction of every opcode that the pattern files declare.

use crate::process::{output, with_llvm};
use isel_codegen::{Options, Target};
use isel_runtime::{InstDesc, InstFlags, InstId};
use libtest_mimic::{Failed, Trial};
use std::process::Command;

/// What the verifier says when an instruction's shape is not LLVM's. Its other complaints are about
/// the made-up operands.
const WRONG_SHAPES: [&str; 7] = [
    "Too few operands",
    "Extra explicit operand",
    "Explicit definition",
    "Explicit operand marked as def",
    "Expected a register operand",
    "Expected a non-register operand",
    "Illegal virtual register for instruction",
];

fn line(target: &impl Target, instruction: &InstDesc<'_>, count: &mut u32) -> String {
    let description = &target.tables().description;
    let operands = instruction.operands.iter().enumerate().map(|(position, operand)| {
        let is_result = position < instruction.results.into();
        // A result with no class takes any register.
        let class = operand
            .class
            .or(description.class_ids().find(|&id| is_result && description.class(id).allocatable));
        let Some(outer) = class.map(|class| target.actual_class(class)) else {
            return if instruction.flags.contains(InstFlags::BRANCH) { "%bb.0" } else { "0" }
                .to_owned();
        };
        // An operand that may also be a constant has a class that no register is made in.
        let is_within = |&inner: &_| {
            description.class(inner).allocatable && description.class_contains(outer, inner)
        };
        let class = description.class(outer);
        let inner = description.class_ids().find(is_within).map(|inner| description.class(inner));
        let name = inner.filter(|_| !class.allocatable).unwrap_or(class).name.to_lowercase();
        *count += 1;
        format!("{}%{count}:{name}", if is_result { "" } else { "undef " })
    });
    let mut inputs: Vec<_> = operands.collect();
    let results: Vec<_> = inputs.drain(..usize::from(instruction.results)).collect();
    for (role, registers) in
        [("implicit-def", instruction.implicit_defs), ("implicit undef", instruction.implicit_uses)]
    {
        let name = |&register| description.register_name(register).to_lowercase();
        inputs.extend(registers.iter().map(|register| format!("{role} ${}", name(register))));
    }
    let equals = if results.is_empty() { "" } else { " = " };
    format!("    {}{equals}{} {}\n", results.join(", "), instruction.name, inputs.join(", "))
}

fn complaints(target: impl Target, triple: &str) -> Result<Vec<String>, Failed> {
    let description = &target.tables().description;
    let (mut mir, mut count) = ("---\nname: all\nbody: |\n  bb.0:\n".to_owned(), 0);
    for id in description.instruction_ids().skip(InstId::STANDARD.len()) {
        mir += &line(&target, &description.instruction(id), &mut count);
    }
    let mut llc = Command::new("llc-19");
    llc.args([
        "-mtriple",
        triple,
        "-mcpu",
        target.cpu(),
        "-x=mir",
        "-run-pass=none",
        "-filetype=null",
    ]);
    let said = String::from_utf8(output(&mut llc, mir)?.stderr)?;
    let (reading, verifying) = said.split_once("*** Bad machine code").ok_or(said.as_str())?;
    assert!(!reading.contains("error:") && verifying.contains("machine code errors"), "{said}");
    let is_wrong = |complaint: &&str| WRONG_SHAPES.iter().any(|shape| complaint.contains(shape));
    Ok(verifying.split("*** Bad machine code").filter(is_wrong).map(str::to_owned).collect())
}

/// An instruction on lane masks fits only one size of wave, and is wrong if it fits neither.
fn gcn() -> Result<(), Failed> {
    let [wave32, wave64] = ["gfx1030", "gfx900"]
        .map(|cpu| complaints(amdgpu_target::gcn_target(&Options::new(cpu))?, "amdgcn--"));
    let instruction = |complaint: &str| {
        let line = complaint.lines().find(|line| line.starts_with("- instruction"))?;
        Some(line.split(' ').filter_map(|word| word.split(':').next()).collect::<String>())
    };
    let wave32: Vec<_> = wave32?.iter().map(|complaint| instruction(complaint)).collect();
    none(wave64?.into_iter().filter(|complaint| wave32.contains(&instruction(complaint))).collect())
}

fn r600() -> Result<(), Failed> {
    none(complaints(amdgpu_target::r600_target(&Options::new("cypress"))?, "r600--")?)
}

fn none(complaints: Vec<String>) -> Result<(), Failed> {
    if complaints.is_empty() { Ok(()) } else { Err(complaints.concat().into()) }
}

pub fn trials() -> [Trial; 2] {
    [Trial::test("opcodes::gcn", gcn), Trial::test("opcodes::r600", r600)].map(with_llvm)
}
