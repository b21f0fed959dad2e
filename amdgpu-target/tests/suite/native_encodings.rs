//! Holds the native back end's bytes and text to LLVM's, for each instruction on random operands.
//!
//! Operands are legal if llvm-mc assembles its own disassembly of our bytes to the same bytes. Then our text must
//! be that disassembly, and llc must make our bytes of the instruction's MIR.

use crate::encodings::Subtarget;
use crate::opcodes::{immediate, spell};
use crate::process::with_llvm;
use crate::records::{GCN, Record};
use fastrand::Rng;
use isel_codegen::{Options, Target};
use isel_machine::InstructionSet;
use isel_runtime::{InstDesc, InstFlags, Operand, PhysReg, RegClassId, Register};
use libtest_mimic::{Failed, Trial};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// The starts of the names of the instructions that the back end refuses, or that selection never gives for it.
const LEFT_OUT: &[&str] = &[
    "EXP",
    "V_INTERP",
    "LDS_DIRECT",
    "LDS_PARAM",
    "DS_DIRECT",
    "DS_PARAM",
    "S_BARRIER_INIT",
    "S_BARRIER_JOIN",
    "S_BARRIER_LEAVE",
    "S_WAKEUP_BARRIER",
    "GLOBAL_BUFFER",
    "GlobalBuffer",
    "PRIVATE_",
    // These two are expanded.
    "S_GETPC_B64_pseudo",
    "S_MOV_B32_sideeffects",
];

/// LLVM has names for more of these operands than we do, or leaves them out.
const SYMBOLIC: [&str; 6] = ["hwreg(", "sendmsg", "swizzle", "format:", "depctr", "offset:0x0"];

/// What the assembler says when an image's registers do not suit its other operands.
const WRONG_SIZE: &str = "size does not match";

/// Integers, and floats of each width, that are inline or nearly so.
const CONSTANTS: [i64; 14] = [
    0,
    64,
    65,
    -16,
    0x3118,
    0x4400,
    0x1234,
    -17,
    0x3f00_0000,
    0x3e22_f983,
    0x1234_5678,
    0x4010 << 48,
    0x4011 << 48,
    0x3fc4_5f30_6dc9_c882,
];

/// The first so many have 16 bits.
const NARROW_CONSTANTS: usize = 7;

struct Sample {
    record: &'static Record,
    mir: String,
    text: String,
    bytes: String,
}

struct Sampler<'a, T> {
    target: &'a T,
    instructions: InstructionSet<'static>,
    members: HashMap<RegClassId, Vec<PhysReg>>,
    random: Rng,
}

impl<T: Target> Sampler<'_, T> {
    /// The registers of a class that compiled code has, with the VGPRs first.
    fn members(&mut self, class: RegClassId) -> &[PhysReg] {
        let (description, class) =
            (&self.target.tables().description, self.target.actual_class(class));
        let is_cdna = self.target.cpu() == "gfx942";
        self.members.entry(class).or_insert_with(|| {
            let all = description.class(class).members.iter();
            let rank = |register: PhysReg| {
                let name = description.register_name(register);
                let first: u8 =
                    name.split('_').next()?.get(4..).and_then(|it| it.parse().ok()).unwrap_or(0);
                let is_absent = match name.starts_with("SGPR") {
                    true => first + register.count() > 102 || name.contains("NULL"),
                    false => register.count() > 1 && first % 2 == 1,
                };
                let rank = ["VGPR", "AGPR", "SGPR", "VCC", "M0"]
                    .iter()
                    .position(|it| name.starts_with(it));
                rank.filter(|_| !(is_cdna && is_absent))
            };
            let mut usable: Vec<_> = all.filter(|&it| rank(it).is_some()).collect();
            usable.sort_by_cached_key(|&it| (rank(it), it.number()));
            usable
        })
    }

    fn is_null(&self) -> impl Fn(PhysReg) -> bool + use<T> {
        let description = &self.target.tables().description;
        move |it| description.register_name(it).contains("NULL")
    }

    /// Operands that break none of the rules between operands.
    fn plain(&mut self, desc: &InstDesc<'_>) -> Vec<Operand> {
        let is_null = self.is_null();
        let operand = |(position, operand): (usize, &isel_runtime::OperandDesc<'_>)| match operand
            .class
        {
            // gfx942 cannot read a second SGPR.
            Some(_) if desc.name == "V_WRITELANE_B32" && position == 2 => Operand::Immediate(1),
            Some(class) => {
                let members = self.members(class);
                let null =
                    members.iter().find(|&&it| desc.name == "S_WAITCNT_VSCNT" && is_null(it));
                Operand::input(*null.unwrap_or(&members[17 * position % members.len().min(100)]))
            }
            // gfx942's dot products take each half from its own place.
            None if operand.name.ends_with("_modifiers")
                && desc.name.starts_with("V_DOT")
                && self.target.cpu() == "gfx942" =>
            {
                Operand::Immediate(8)
            }
            None if operand.name == "dim" && desc.name.contains("MSAA") => Operand::Immediate(6),
            None => Operand::Immediate(immediate(desc, operand.name).parse().unwrap_or(0)),
        };
        desc.operands.iter().enumerate().map(operand).collect()
    }

    fn random_operand(&mut self, desc: &InstDesc<'_>, position: usize) -> Operand {
        let (operand, choice, is_null) =
            (desc.operands[position], self.random.usize(..), self.is_null());
        let is_update = desc.flags.contains(InstFlags::MAY_LOAD | InstFlags::MAY_STORE);
        match operand.class {
            Some(_) if operand.name.starts_with("src") && choice % 4 == 0 => {
                // llc keeps the bits that a narrow source ignores.
                let count =
                    if desc.name.contains("16") { NARROW_CONSTANTS } else { CONSTANTS.len() };
                Operand::Immediate(CONSTANTS[choice / 4 % count])
            }
            Some(class) => {
                let members = self.members(class);
                let chosen = members[choice / 4 % members.len()];
                // In an address, the null register stands for none.
                let is_absent = is_null(chosen) && matches!(operand.name, "saddr" | "soffset");
                Operand::input(if is_absent { members[0] } else { chosen })
            }
            None if operand.name == "cpol" && is_update => {
                Operand::Immediate(self.random.i64(0..32) & !1 | i64::from(desc.results > 0))
            }
            // The disassembler crashes on a part of a register that there is not.
            None if desc.name.ends_with("_sdwa") => Operand::Immediate(self.random.i64(0..7)),
            None if operand.name == "offset" => {
                Operand::Immediate(self.random.i64(..) >> (40 + choice % 24))
            }
            None => Operand::Immediate(self.random.i64(0..2 << (choice % 16))),
        }
    }

    fn samples(&mut self, record: &'static Record, out: &mut Vec<Sample>) {
        let description = &self.target.tables().description;
        let desc = description.instruction(record.id);
        // Sampling has thousands of records.
        for round in 0..if desc.name.starts_with("IMAGE_SAMPLE") { 2 } else { 5 } {
            let mut operands = self.plain(&desc);
            for position in (0..operands.len()).filter(|_| round > 0) {
                // Most changes of all operands at once would be illegal.
                for _ in 0..if self.random.bool() { 4 } else { 0 } {
                    let mut changed = operands.clone();
                    changed[position] = self.random_operand(&desc, position);
                    if self.instructions.fits(record.id, &tied(&desc, changed.clone()), self.target)
                    {
                        operands = changed;
                        break;
                    }
                }
            }
            let (operands, mut bytes) = (tied(&desc, operands), Vec::new());
            if self.instructions.encode(record.id, &operands, self.target, &mut bytes).is_err() {
                continue;
            }
            let in_mir = |operand: &Operand| match *operand {
                Operand::Register { register: Register::Physical(it), .. } => {
                    format!("${}", description.register_name(it).to_lowercase())
                }
                Operand::Immediate(value) => value.to_string(),
                _ => unreachable!("there are no others"),
            };
            let bytes: Vec<_> = bytes.iter().map(|it| format!("{it:#04x}")).collect();
            out.push(Sample {
                record,
                mir: spell(self.target, record.id, operands.iter().map(in_mir).collect()),
                text: self
                    .instructions
                    .print(record.id, &operands, self.target)
                    .expect("it has an encoding"),
                bytes: format!("[{}]", bytes.join(",")),
            });
        }
    }
}

fn is_left_out(name: &str) -> bool {
    // A scalar load with only a register is selected with an offset of 0.
    LEFT_OUT.iter().any(|part| name.starts_with(part))
        || name.trim_end_matches("_ec").ends_with("_SGPR")
}

fn is_same_text(ours: &str, theirs: &str) -> bool {
    let theirs = theirs.replace("  ", " ");
    ours == theirs
        || ours.starts_with("s_") && ours == theirs.replace(", null", ", 0x0")
        // The bytes do not show how many registers the last part of an address has.
        || ours.contains("]]")
        || SYMBOLIC.iter().any(|it| theirs.contains(it) || ours.contains(it))
}

fn tied(desc: &InstDesc<'_>, mut operands: Vec<Operand>) -> Vec<Operand> {
    for (position, operand) in desc.operands.iter().enumerate() {
        if let Some(result) = operand.tied_to {
            operands[position] = operands[usize::from(result)];
        }
    }
    operands
}

fn check(
    cpu: &str,
    features: &'static str,
    is_wanted: fn(&InstDesc<'_>) -> bool,
) -> Result<(), Failed> {
    let (subtarget, mut options) = (Subtarget { cpu: cpu.to_owned(), features }, Options::new(cpu));
    options.features = features.to_owned();
    let target = amdgpu_target::gcn_target(&options)?;
    let description = &target.tables().description;
    let mut sampler = Sampler {
        target: &target,
        instructions: InstructionSet::new(target.tables()),
        members: HashMap::new(),
        random: Rng::with_seed(0),
    };
    let (mut samples, mut faults) = (Vec::new(), BTreeMap::new());
    for record in GCN.iter().filter(|it| !it.is_pseudo && it.exists_on(&target)) {
        let (desc, before) = (description.instruction(record.id), samples.len());
        // A branch's operand has a value only in a function.
        if !is_wanted(&desc) || desc.flags.contains(InstFlags::BRANCH) {
            continue;
        }
        sampler.samples(record, &mut samples);
        if samples.len() == before && !is_left_out(&record.name) {
            faults.insert(&*record.name, "has no encoding".to_owned());
        }
    }
    let mut untried: BTreeSet<_> = samples.iter().map(Sample::kind).collect();
    let theirs = subtarget.disassemble(samples.iter().map(|it| &*it.bytes))?;
    let again = subtarget.assemble(theirs.iter().map(String::as_str))?;
    let ours = subtarget.assemble(samples.iter().map(|it| &*it.text))?;
    let is_legal = |&at: &usize| {
        let is_ours = |answer: &Result<String, String>| answer.as_ref() == Ok(&samples[at].bytes);
        // The disassembler knows no sampling without a result, and the assembler takes that for an atomic.
        let is_lone = samples[at].record.name.contains("nortn");
        let is_wrong = |said: &String| is_lone || said.contains(WRONG_SIZE);
        is_ours(&again[at])
            && !theirs[at].contains("sext(")
            && !ours[at].as_ref().is_err_and(is_wrong)
    };
    let legal: Vec<_> = (0..samples.len()).filter(is_legal).collect();
    let lowered =
        subtarget.lower(&Vec::from_iter(legal.iter().map(|&at| &*samples[at].mir)), true)?;
    for (&at, by_llc) in legal.iter().zip(lowered) {
        let (Sample { record, mir, text, bytes }, theirs) = (&samples[at], &theirs[at]);
        let by_llc = by_llc.unwrap_or_default().bytes;
        untried.remove(samples[at].kind());
        let fault = if ours[at].as_ref() != Ok(bytes) {
            format!("`{text}` assembles to {:?}, and our bytes are `{theirs}`", ours[at])
        } else if by_llc != *bytes {
            format!("`{mir}` is {by_llc} for llc, and {bytes} or `{text}` for us")
        } else if !record.name.contains("nortn") && !is_same_text(text, theirs) {
            format!("`{text}` is spelled `{theirs}`")
        } else {
            continue;
        };
        faults.insert(&record.name, fault);
    }
    for (at, sample) in samples.iter().enumerate().filter(|it| untried.contains(it.1.kind())) {
        let fault = format!("is never legal, as in `{}`: {:?}", sample.text, ours[at]);
        faults.entry(sample.kind()).or_insert(fault);
    }
    let report: String = faults.iter().map(|(name, fault)| format!("{name}: {fault}\n")).collect();
    if report.is_empty() { Ok(()) } else { Err(report.into()) }
}

impl Sample {
    /// What must be seen with legal operands. An image operation has a record for each size of its registers.
    fn kind(&self) -> &str {
        match self.text.split_once(' ') {
            Some((mnemonic, _)) if mnemonic.starts_with("image_") => mnemonic,
            _ => &self.record.name,
        }
    }
}

pub fn trials() -> impl Iterator<Item = Trial> {
    let all: fn(&InstDesc<'_>) -> bool = |_| true;
    let of_alus: fn(&InstDesc<'_>) -> bool =
        |it| it.name.starts_with(['S', 'V']) || it.name.contains("_TR_");
    [
        ("gfx942", "+wavefrontsize64", all),
        ("gfx1100", "+wavefrontsize32", all),
        ("gfx1150", "+wavefrontsize64", of_alus),
        ("gfx1201", "+wavefrontsize32", all),
        ("gfx1200", "+wavefrontsize64", of_alus),
    ]
    .into_iter()
    .map(|(cpu, features, is_wanted)| {
        with_llvm(Trial::test(format!("native_encodings::{cpu}"), move || {
            check(cpu, features, is_wanted)
        }))
    })
}
