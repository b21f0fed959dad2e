//! Has llc-19 read one instruction of every opcode that the pattern files declare, and check its operands.

use crate::process::{output, with_llvm};
use crate::records::{GCN, R600, Record};
use isel_codegen::{Options, Target};
use isel_runtime::{InstDesc, InstFlags, InstId, RegClassId};
use libtest_mimic::{Failed, Trial};
use std::collections::BTreeMap;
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

/// A value that the assembler takes, and for which llvm-mc picks no other opcode.
pub fn immediate(instruction: &InstDesc<'_>, operand: &str) -> &'static str {
    let returns_old_value =
        instruction.results > 0 && instruction.flags.contains(InstFlags::MAY_STORE);
    match operand {
        _ if instruction.flags.contains(InstFlags::BRANCH) => "%bb.0",
        "cpol" if returns_old_value => "1",
        "dmask" if instruction.name.contains("CMPSWAP") => "3",
        "dmask" => "1",
        "fetch_inactive" if instruction.name.contains("dpp8") => "233",
        "offset" if instruction.name.ends_with("_ci") => "256",
        "offset" if instruction.name.starts_with("S_") => "4",
        _ => "0",
    }
}

/// An instruction in MIR, with made-up operands. `register` names one of a class.
pub fn line(
    target: &impl Target,
    id: InstId,
    mut register: impl FnMut(RegClassId) -> String,
) -> String {
    let description = &target.tables().description;
    let instruction = description.instruction(id);
    let operands = instruction.operands.iter().enumerate().map(|(position, operand)| {
        let is_result = position < usize::from(instruction.results);
        // A result with no class takes any register.
        let class = operand
            .class
            .or(description.class_ids().find(|&id| is_result && description.class(id).allocatable));
        let Some(class) = class else { return immediate(&instruction, operand.name).to_owned() };
        format!("{}{}", if is_result { "" } else { "undef " }, register(target.actual_class(class)))
    });
    spell(target, id, operands.collect())
}

/// An instruction in MIR, with these explicit operands.
pub fn spell(target: &impl Target, id: InstId, mut inputs: Vec<String>) -> String {
    let description = &target.tables().description;
    let instruction = description.instruction(id);
    let results: Vec<_> = inputs.drain(..usize::from(instruction.results)).collect();
    for (role, registers) in
        [("implicit-def", instruction.implicit_defs), ("implicit undef", instruction.implicit_uses)]
    {
        let name = |&register| description.register_name(register).to_lowercase();
        inputs.extend(registers.iter().map(|register| format!("{role} ${}", name(register))));
    }
    let equals = if results.is_empty() { "" } else { " = " };
    format!("{}{equals}{} {}", results.join(", "), instruction.name, inputs.join(", "))
}

/// What the verifier says of each record with a wrong shape, by the record's index.
fn complaints(
    target: impl Target,
    triple: &str,
    records: &[Record],
) -> Result<BTreeMap<usize, String>, Failed> {
    const HEADER: &str = "---\nname: all\nbody: |\n";
    let description = &target.tables().description;
    let (mut mir, mut count) = (HEADER.to_owned(), 0);
    for (index, record) in records.iter().enumerate() {
        if record.is_pseudo && record.is_native_only {
            mir += &format!("  bb.{index}:\n    KILL\n");
            continue;
        }
        let register = |outer| {
            // An operand that may also be a constant has a class that no register is made in.
            let is_usable = |&inner: &_| {
                let class = description.class(inner);
                // LLVM has no class for the values of all lanes.
                class.allocatable
                    && !class.name.starts_with("WholeWave")
                    && description.class_contains(outer, inner)
            };
            let class =
                [outer].into_iter().chain(description.class_ids()).find(is_usable).unwrap_or(outer);
            count += 1;
            format!("%{count}:{}", description.class(class).name.to_lowercase())
        };
        mir += &format!("  bb.{index}:\n    {}\n", line(&target, record.id, register));
    }
    // This one has a number for its result, which shows that the verifier has run.
    mir += &format!("  bb.{}:\n    IMPLICIT_DEF 0\n", records.len());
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
    let number_after = |text: &str, prefix: &str| -> Option<usize> {
        text.split_once(prefix)?.1.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    };
    let word = |index: usize, text: &str| {
        (index, format!("{}: {}: {}\n", records[index].place, records[index].name, text.trim()))
    };
    if let Some(line) = number_after(&said, "<stdin>:") {
        return Err(word((line - HEADER.lines().count() - 1) / 2, &said).1.into());
    }
    let is_wrong = |complaint: &&str| WRONG_SHAPES.iter().any(|shape| complaint.contains(shape));
    let mut wrong: Vec<_> = said.split("*** Bad machine code:").skip(1).filter(is_wrong).collect();
    let block = |text| number_after(text, "- basic block: %bb.").expect("it names its block");
    assert_eq!(wrong.pop().map(block), Some(records.len()), "{said}");
    Ok(wrong.into_iter().map(|text| word(block(text), text)).collect())
}

/// An instruction on lane masks fits only one size of wave, and is wrong if it fits neither.
fn gcn() -> Result<(), Failed> {
    let [wave32, wave64] = ["gfx1030", "gfx942"]
        .map(|cpu| complaints(amdgpu_target::gcn_target(&Options::new(cpu))?, "amdgcn--", &GCN));
    let (wave32, mut wrong) = (wave32?, wave64?);
    wrong.retain(|index, _| wave32.contains_key(index));
    none(wrong)
}

fn r600() -> Result<(), Failed> {
    none(complaints(amdgpu_target::r600_target(&Options::new("cypress"))?, "r600--", &R600)?)
}

fn none(complaints: BTreeMap<usize, String>) -> Result<(), Failed> {
    let text: String = complaints.into_values().collect();
    if text.is_empty() { Ok(()) } else { Err(text.into()) }
}

pub fn trials() -> [Trial; 2] {
    [Trial::test("opcodes::gcn", gcn), Trial::test("opcodes::r600", r600)].map(with_llvm)
}
