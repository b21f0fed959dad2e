//! A kernel that runs one instruction in one lane. Its arguments are the inputs, and room for the outputs.

use std::process::Command;

use fastrand::Rng;
use isel_dsl::model::{InstructionId, OperandKind, RegisterId};
use isel_verify::trial::Trial;

use crate::run;

/// Three sources of two words, then SCC and a spare word. They go into registers 8 to 15 of both kinds.
pub const INPUT_WORDS: usize = 8;
/// Scalar registers 20 to 23, vector registers 20 and 21, and SCC.
pub const OUTPUT_WORDS: usize = 7;

/// The bit of a packed source's modifiers that leaves its high half in place.
const HIGH_FROM_HIGH: u128 = 8;

enum Input {
    Register { width: u32, word: usize },
    Immediate(u128),
}

pub struct Kernel {
    pub code: Vec<u8>,
    pub result_widths: Vec<u32>,
    /// Where each result starts in the outputs.
    result_words: Vec<usize>,
    inputs: Vec<Input>,
}

pub struct Sample {
    pub operands: Vec<u128>,
    pub scc: bool,
    pub words: [u32; INPUT_WORDS],
}

fn register(bank: &str, first: usize, width: u32) -> String {
    let names =
        (first..first + width.div_ceil(32) as usize).map(|number| format!("{bank}gpr{number}"));
    format!("${}", names.collect::<Vec<_>>().join("_"))
}

/// The assembly that llc prints for one line of MIR.
fn assembly(line: &str) -> Option<String> {
    let mir = format!("---\nname: f\nbody: |\n  bb.0:\n    {line}\n");
    let flags = "-mtriple=amdgcn -mcpu=gfx1100 -x=mir -start-after=branch-relaxation";
    let text = run(Command::new("llc-19").args(flags.split(' ')), mir.as_bytes()).ok()?;
    let text = String::from_utf8(text).ok()?;
    text.lines()
        .find(|line| line.starts_with("\ts_") || line.starts_with("\tv_"))
        .map(str::to_owned)
}

fn assemble(instruction: &str) -> Option<Vec<u8>> {
    let mut text = "s_load_b256 s[8:15], s[0:1], 0\ns_waitcnt lgkmcnt(0)\n".to_owned();
    text.extend((8..14).map(|number| format!("v_mov_b32 v{number}, s{number}\n")));
    text +=
        &format!("s_cmp_lg_u32 s14, 0\n{instruction}\ns_cselect_b32 s24, 1, 0\nv_mov_b32 v1, 0\n");
    for (word, source) in (INPUT_WORDS..).zip(["s20", "s21", "s22", "s23", "v20", "v21", "s24"]) {
        text += &format!(
            "v_mov_b32 v2, {source}\nglobal_store_b32 v1, v2, s[0:1] offset:{}\n",
            4 * word
        );
    }
    text += "s_endpgm\n";
    let flags = ["-triple=amdgcn", "-mcpu=gfx1100", "-show-encoding"];
    let listing =
        String::from_utf8(run(Command::new("llvm-mc-19").args(flags), text.as_bytes()).ok()?)
            .ok()?;
    let encodings =
        listing.lines().filter_map(|line| line.split_once("encoding: [")?.1.strip_suffix(']'));
    let bytes = encodings.flat_map(|encoding| encoding.split(','));
    bytes.map(|byte| u8::from_str_radix(byte.strip_prefix("0x")?, 16).ok()).collect()
}

impl Kernel {
    /// `None` if the instruction is none of gfx1100's, or has no clamp bit to set.
    pub fn new(trial: &Trial<'_>, id: InstructionId, clamp: bool) -> Option<Self> {
        let model = &trial.analysis().model;
        let instruction = &model.instructions[id];
        let has = |name| instruction.operands.iter().any(|operand| &*operand.name == name);
        if clamp && !has("clamp") {
            return None;
        }
        let (mut result_widths, mut result_words, mut inputs) =
            (Vec::new(), Vec::new(), Vec::new());
        let (mut results, mut operands, mut word) = (Vec::new(), Vec::new(), 0);
        for (position, operand) in instruction.operands.iter().enumerate() {
            let (OperandKind::Class(class) | OperandKind::RegisterOperand(class)) =
                model.operand_types[operand.ty].kind
            else {
                let value = match &*operand.name {
                    "clamp" => clamp.into(),
                    name if name.ends_with("_modifiers") && has("neg_hi") => HIGH_FROM_HIGH,
                    _ => 0,
                };
                operands.push(value.to_string());
                inputs.push(Input::Immediate(value));
                continue;
            };
            let (width, is_vector) =
                (model.classes[class].bits, model.classes[class].name.starts_with('V'));
            let bank = if is_vector { "v" } else { "s" };
            if width > 64 {
                return None;
            } else if position < instruction.defs {
                results.push(register(bank, 20 + 2 * position, width));
                result_words.push(if is_vector { 4 } else { 2 * position });
                result_widths.push(width);
            } else {
                operands.push(register(bank, 8 + word, width));
                inputs.push(Input::Register { width, word });
                word += 2;
            }
        }
        for (role, registers) in
            [("implicit-def", &instruction.implicit_defs), ("implicit", &instruction.implicit_uses)]
        {
            let name =
                |&id: &RegisterId| format!("{role} ${}", model.registers[id].name.to_lowercase());
            operands.extend(registers.iter().map(name));
        }
        if instruction.implicit_defs.iter().any(|&id| model.registers[id].name == "SCC") {
            result_words.push(OUTPUT_WORDS - 1);
            result_widths.push(1);
        }
        let name = instruction.mir_name.as_ref().unwrap_or(&instruction.name);
        let equals = if results.is_empty() { "" } else { " = " };
        let line = format!("{}{equals}{name} {}", results.join(", "), operands.join(", "));
        Some(Self { code: assemble(&assembly(&line)?)?, result_widths, result_words, inputs })
    }

    pub fn sample(&self, rng: &mut Rng) -> Sample {
        let mut sample = Sample { operands: Vec::new(), scc: rng.bool(), words: [0; INPUT_WORDS] };
        sample.words[6] = sample.scc.into();
        for input in &self.inputs {
            sample.operands.push(match *input {
                Input::Immediate(value) => value,
                Input::Register { width, word } => {
                    let value = Trial::sample(rng, width);
                    (sample.words[word], sample.words[word + 1]) =
                        (value as u32, (value >> 32) as u32);
                    value
                }
            });
        }
        sample
    }

    /// Each result, with whatever follows it above.
    pub fn results(&self, outputs: &[u32]) -> impl Iterator<Item = u128> {
        let word = |at: usize| u128::from(outputs.get(at).copied().unwrap_or(0));
        self.result_words.iter().map(move |&first| word(first) | word(first + 1) << 32)
    }
}
