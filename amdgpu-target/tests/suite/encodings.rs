//! Asks LLVM's tools which GCN instructions a CPU has.
//!
//! llc maps a MIR opcode to a real one by the CPU's generation alone, and encodes whatever it gets.
//! llvm-mc does check the CPU's features. So a CPU has an opcode if llc maps it, and llvm-mc reads
//! llc's output back as the same real opcode.

use crate::process::output;
use libtest_mimic::Failed;
use std::collections::{BTreeSet, HashSet};
use std::process::Command;

/// A CPU in one size of wave.
pub struct Subtarget {
    pub cpu: String,
    pub features: &'static str,
}

/// What llc makes of a line of MIR.
#[derive(Clone, Default)]
pub struct Lowered {
    /// The real opcode. Empty if llc prints no instruction, as for a pseudo instruction.
    pub opcode: String,
    text: String,
    /// Such as `[0x00,0x7e]`, if the encoding was asked for.
    pub bytes: String,
}

/// The number of a marker is an operand that is too large, so llc prints it among its errors.
const MARKER: &str = "$sgpr0 = S_MOVK_I32 ";
const FIRST_MARKER: usize = 1_000_000;

impl Subtarget {
    fn run(&self, tool: &str, flags: &[&str], input: String) -> Result<[String; 2], Failed> {
        let mut command = Command::new(tool);
        command.args([format!("-mcpu={}", self.cpu), format!("-mattr={}", self.features)]);
        let output = output(command.args(flags), input)?;
        let [stdout, stderr] = [output.stdout, output.stderr].map(String::from_utf8);
        // The status is 1 if only the made-up operands are wrong.
        if output.status.code().is_none_or(|code| code > 1) {
            let stderr = stderr?;
            let cause = stderr.lines().find(|line| line.starts_with("LLVM ERROR"));
            return Err(format!("{command:?} crashed: {}", cause.unwrap_or_default()).into());
        }
        Ok([stdout?, stderr?])
    }

    /// Runs only llc's printer. It does not verify a function that is marked as not selected.
    fn print(&self, flags: &[&str], body: String) -> Result<[String; 2], Failed> {
        // The generic CPUs need version 6.
        let last_pass = [
            "-mtriple=amdgcn--",
            "-amdhsa-code-object-version=6",
            "-x=mir",
            "-start-after=stack-frame-layout",
        ];
        let mir = format!("---\nname: all\nfailedISel: true\nbody: |\n  bb.0:\n{body}");
        let [stdout, stderr] = self.run("llc-19", &[&last_pass, flags].concat(), mir)?;
        if stderr.starts_with("error: <stdin>") || stderr.starts_with("<stdin>") {
            return Err(format!("llc cannot read the MIR: {stderr}").into());
        }
        Ok([stdout, stderr])
    }

    /// Whether llc maps each line's opcode to one of this generation. Printing one that it does not
    /// map would crash it.
    fn maps(&self, lines: &[&str]) -> Result<Vec<bool>, Failed> {
        let marked = |(line, marker)| format!("    {MARKER}{marker}\n    {line}\n");
        let body = lines.iter().zip(FIRST_MARKER..).map(marked).collect();
        let [_, errors] = self.print(&["-filetype=null"], body)?;
        let parts = errors.split(MARKER).skip(1);
        let answers: Vec<_> = parts.map(|it| !it.contains("a target-specific version")).collect();
        assert_eq!(answers.len(), lines.len(), "{errors}");
        Ok(answers)
    }

    /// Each line as llc prints it, or `None` if llc does not map it. With `encodes`, no line may be
    /// a pseudo instruction.
    pub fn lower(&self, lines: &[&str], encodes: bool) -> Result<Vec<Option<Lowered>>, Failed> {
        let is_mapped = self.maps(lines)?;
        let mapped = lines.iter().zip(&is_mapped).filter(|(_, is_mapped)| **is_mapped);
        let body = mapped.map(|(line, _)| format!("    KILL\n    {line}\n")).collect();
        let flags = ["-asm-show-inst", &format!("-show-mc-encoding={encodes}")];
        let [assembly, _] = self.print(&flags, body)?;
        let mut printed = assembly.split("; kill:").skip(1).map(|text| {
            let line = text.trim_start().split([';', '\n']).next().unwrap_or_default();
            let has_mnemonic = line.starts_with(char::is_lowercase);
            let opcode = opcodes(text).next().filter(|_| has_mnemonic).unwrap_or_default();
            let bytes = text.split_once("encoding: ").and_then(|(_, rest)| rest.lines().next());
            // Letters stand for the bits of a fixup.
            let bytes = bytes.unwrap_or_default().replace('A', "0");
            Lowered { opcode: opcode.to_owned(), text: line.to_owned(), bytes }
        });
        Ok(is_mapped
            .iter()
            .map(|it| it.then(|| printed.next().expect("each is printed")))
            .collect())
    }

    /// The text of each instruction, whose bytes are written as `[0x00,0x7e]`. It is empty if they are not one.
    pub fn disassemble<'a>(
        &self,
        all: impl Iterator<Item = &'a str>,
    ) -> Result<Vec<String>, Failed> {
        let input = all.map(|it| format!("[0x5a,0x5a,0x80,0xbf]\n{it}\n")).collect();
        let [assembly, _] = self.run("llvm-mc-19", &["-triple=amdgcn--", "-disassemble"], input)?;
        let answers = assembly.split("s_nop 0x5a5a").skip(1).map(str::trim);
        Ok(answers.map(|it| if it.contains('\n') { "" } else { it }.to_owned()).collect())
    }

    /// The bytes of each line, or what the assembler says against it.
    pub fn assemble<'a>(
        &self,
        all: impl Iterator<Item = &'a str>,
    ) -> Result<Vec<Result<String, String>>, Failed> {
        let input = all.map(|it| format!("s_nop 0x5a5a\n{it}\n")).collect();
        let [assembly, errors] =
            self.run("llvm-mc-19", &["-triple=amdgcn--", "-show-encoding"], input)?;
        let bytes = |text: &str| Some(text.split("encoding: ").nth(2)?.trim().to_owned());
        let mut answers: Vec<_> = assembly
            .split("s_nop 0x5a5a")
            .skip(1)
            .map(|it| bytes(it).ok_or_else(String::new))
            .collect();
        for (line, message) in
            errors.lines().filter_map(|it| it.strip_prefix("<stdin>:")?.split_once(':'))
        {
            answers[line.parse::<usize>()? / 2 - 1] = Err(message.to_owned());
        }
        Ok(answers)
    }

    /// Whether llvm-mc reads each instruction back as the opcode that it came from.
    pub fn reads(&self, instructions: &[&Lowered]) -> Result<Vec<bool>, Failed> {
        // The disassembler minds made-up operands less than the assembler, but lacks gfx6 and gfx7.
        let assembles = self.cpu.starts_with("gfx6") || self.cpu.starts_with("gfx7");
        // This `s_nop` separates the answers.
        let entry = |it: &&Lowered| match assembles {
            true => format!("s_nop 0x5a5a\n{}\n", it.text),
            false => format!("[0x5a,0x5a,0x80,0xbf]\n{}\n", it.bytes),
        };
        let families: Vec<_> = instructions.iter().map(|it| family(&it.opcode)).collect();
        let questions: BTreeSet<_> = instructions.iter().map(entry).zip(&families).collect();
        let input = questions.iter().map(|(entry, _)| &**entry).collect();
        let action = if assembles { "-assemble" } else { "-disassemble" };
        let [assembly, errors] =
            self.run("llvm-mc-19", &["-triple=amdgcn--", action, "-show-inst"], input)?;
        let answers: Vec<_> = assembly.split("s_nop 0x5a5a").skip(1).collect();
        assert_eq!(answers.len(), questions.len(), "{}: {errors}", self.cpu);

        let agreed = answers.iter().zip(&questions).filter_map(|(answer, &(_, asked))| {
            (family(opcodes(answer).nth(1)?) == *asked).then_some(asked)
        });
        let agreed: HashSet<_> = agreed.collect();
        Ok(families.iter().map(|family| agreed.contains(family)).collect())
    }
}

/// The names in the `<MCInst #12 NAME` comments of some assembly.
fn opcodes(text: &str) -> impl Iterator<Item = &str> {
    text.split("<MCInst #").skip(1).filter_map(|rest| rest.split([' ', '>', '\n']).nth(1))
}

/// An opcode without the parts of its name that its bytes do not show: an image's sizes, such as
/// `_V4_V2`, follow from its operands, and two other variants only constrain them.
fn family(opcode: &str) -> String {
    let is_size = |part: &str| part.strip_prefix('V').is_some_and(|n| n.parse::<u8>().is_ok());
    let parts =
        opcode.split('_').filter(|&part| !is_size(part) && !["nortn", "16bank"].contains(&part));
    parts.collect::<Vec<_>>().join("_")
}
