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

const SAMPLES: usize = 4;

/// Parts of the names of the instructions that the back end refuses, or that selection never gives for it.
const LEFT_OUT: &[&str] = &[];

/// LLVM has names for more of these operands than we do.
const SYMBOLIC: [&str; 5] = ["hwreg(", "sendmsg", "swizzle", "format:", "depctr"];

/// What the assembler says when an image's registers do not suit its other operands.
const WRONG_SIZE: &str = "size does not match";

/// Integers, and floats of each width, that are inline or nearly so.
const CONSTANTS: [i64; 14] = [
    0,
    64,
    65,
    -16,
    -17,
    0x3118,
    0x4400,
    0x1234,
    0x3f00_0000,
    0x3e22_f983,
    0x1234_5678,
    0x4010 << 48,
    0x4011 << 48,
    0x3fc4_5f30_6dc9_c882,
];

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
        self.members.entry(class).or_insert_with(|| {
            let all = description.class(class).members.iter();
            let rank = |register| {
                let name = description.register_name(register);
                ["VGPR", "SGPR", "VCC", "M0"].iter().position(|it| name.starts_with(it))
            };
            let mut usable: Vec<_> = all.filter(|&it| rank(it).is_some()).collect();
            usable.sort_by_cached_key(|&it| (rank(it), it.number()));
            usable
        })
    }

    /// Operands that break none of the rules between operands.
    fn plain(&mut self, desc: &InstDesc<'_>) -> Vec<Operand> {
        let operand =
            |(position, operand): (usize, &isel_runtime::OperandDesc<'_>)| match operand.class {
                Some(class) => {
                    let members = self.members(class);
                    Operand::input(members[17 * position % members.len().min(100)])
                }
                None => Operand::Immediate(immediate(desc, operand.name).parse().unwrap_or(0)),
            };
        desc.operands.iter().enumerate().map(operand).collect()
    }

    fn random_operand(&mut self, desc: &InstDesc<'_>, position: usize) -> Operand {
        let (operand, choice) = (desc.operands[position], self.random.usize(..));
        match operand.class {
            Some(_) if operand.name.starts_with("src") && choice % 4 == 0 => {
                Operand::Immediate(CONSTANTS[choice / 4 % CONSTANTS.len()])
            }
            Some(class) => {
                let members = self.members(class);
                Operand::input(members[choice / 4 % members.len()])
            }
            None if operand.name == "offset" => {
                Operand::Immediate(self.random.i64(..) >> (40 + choice % 24))
            }
            None => Operand::Immediate(self.random.i64(0..2 << (choice % 16))),
        }
    }

    fn samples(&mut self, record: &'static Record, out: &mut Vec<Sample>) {
        let description = &self.target.tables().description;
        let desc = description.instruction(record.id);
        let is_image = desc.operand_named("dim").is_some();
        for round in 0..SAMPLES {
            let mut operands = self.plain(&desc);
            for position in (0..operands.len()).filter(|_| round > 0 || is_image) {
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
        if samples.len() == before && !LEFT_OUT.iter().any(|part| record.name.contains(part)) {
            faults.insert(&*record.name, "has no encoding".to_owned());
        }
    }
    let mut untried: BTreeSet<_> = samples.iter().map(Sample::kind).collect();
    let theirs = subtarget.disassemble(samples.iter().map(|it| &*it.bytes))?;
    let again = subtarget.assemble(theirs.iter().map(String::as_str))?;
    let ours = subtarget.assemble(samples.iter().map(|it| &*it.text))?;
    let is_legal = |&at: &usize| {
        let is_ours = |answer: &Result<String, String>| answer.as_ref() == Ok(&samples[at].bytes);
        is_ours(&again[at]) && !ours[at].as_ref().is_err_and(|it| it.contains(WRONG_SIZE))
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
        } else if text != theirs && !SYMBOLIC.iter().any(|it| theirs.contains(it)) {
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
