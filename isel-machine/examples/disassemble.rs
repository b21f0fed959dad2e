//! Holds the encoder to llvm-mc on LLVM's own RISCV description:
//!
//!     cargo run -p isel-machine --example disassemble -- LLVM
//!
//! `LLVM` is the folder `llvm` of LLVM 19's sources. Each instruction whose operands need no C++ is encoded on
//! random operands, and `llvm-mc-19` must read each encoding back as that instruction with those operands.

use isel_dsl::records::{RecordId, Records, Value};
use isel_dsl::source::{Input, Options};
use isel_machine::InstructionSet;
use isel_runtime::isa::Field;
use isel_runtime::{
    Callbacks, Dag, Description, InstDesc, InstId, MachineFunction, MachineInst, Operand, Refusal,
    Results, Site,
};
use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, ExitCode, Stdio};

const SAMPLES: usize = 200;

/// A subtarget that has every instruction. The encoder asks nothing else of a description over LLVM's prelude.
struct Everything;

impl Callbacks for Everything {
    fn predicate(&self, _: u32) -> bool {
        true
    }

    fn test(&self, _: u32, _: &Dag, _: isel_runtime::Value, _: &[isel_runtime::Value]) -> bool {
        unreachable!()
    }

    fn compute(&self, _: u32, _: &Dag, _: &[isel_runtime::Value]) -> i128 {
        unreachable!()
    }

    fn transform(&mut self, _: u32, _: &mut Dag, _: isel_runtime::Value) -> isel_runtime::Value {
        unreachable!()
    }

    fn complex(&mut self, _: u32, _: &mut Dag, _: Site, _: &mut [isel_runtime::Value]) -> bool {
        unreachable!()
    }

    fn custom_select(
        &mut self,
        _: &mut Dag,
        _: isel_runtime::Value,
    ) -> Result<Option<Results>, Refusal> {
        unreachable!()
    }

    fn post_select(
        &mut self,
        _: u16,
        _: &mut MachineFunction,
        _: &mut MachineInst,
    ) -> Result<(), Refusal> {
        unreachable!()
    }
}

struct Sample<'a> {
    name: &'a str,
    bytes: Vec<u8>,
    /// Its text, if that needs no C++.
    text: Option<String>,
}

/// Turns on the features that an `AssemblerCondDag` asks for. Of several that will do, it takes the first.
fn require<'a>(
    records: &'a Records,
    condition: Value,
    is_on: bool,
    features: &mut BTreeSet<&'a str>,
) {
    let Some(dag) = records.as_dag(condition) else {
        features.extend(
            condition.as_def().and_then(|it| records.str_field(it, "Name")).filter(|_| is_on),
        );
        return;
    };
    let operator = dag.operator.as_def().map_or("", |it| records.name(it));
    let taken = if operator == "any_of" { 1 } else { usize::MAX };
    dag.values
        .iter()
        .take(taken)
        .for_each(|&it| require(records, it, is_on != (operator == "not"), features));
}

/// llvm-mc's options for a subtarget that has an instruction.
fn options(records: &Records, instruction: RecordId) -> [String; 2] {
    let mut features = BTreeSet::new();
    let conditions = records
        .def_list_field(instruction, "Predicates")
        .filter_map(|it| records.field(it, "AssemblerCondDag"));
    conditions.for_each(|it| require(records, it, true, &mut features));
    let triple = if features.remove("64bit") { "riscv64" } else { "riscv32" };
    [
        format!("-triple={triple}"),
        format!("-mattr={}", Vec::from_iter(features.iter().map(|it| format!("+{it}"))).join(",")),
    ]
}

/// Whether the manuals allow an immediate that fits its bits. Only C++ says so in LLVM.
fn is_allowed(instruction: &str, operand: &str, value: i64) -> bool {
    match (instruction, operand) {
        // Two rounding modes are reserved.
        (_, "frm") => !matches!(value, 5 | 6),
        // With a lower index it is `cm.jt`.
        ("CM_JALT", _) => value >= 32,
        // A shift by 0 is a hint with a name of its own.
        ("C_SLLI" | "C_SLLI_HINT" | "C_SRLI" | "C_SRAI", _) => value != 0,
        _ => true,
    }
}

fn random_operand(
    description: &Description<'_>,
    desc: &InstDesc<'_>,
    field: &Field,
    rng: &mut fastrand::Rng,
) -> Operand {
    let held = field.held;
    let Some(class) = field.class else {
        let name = desc.operands[field.operand as usize].name;
        loop {
            let value = (rng.u64(..) & held) as i64;
            if is_allowed(desc.name, name, value) {
                return Operand::Immediate(value);
            }
        }
    };
    // A few instructions list a register that no bit holds.
    let fits = |&it: &_| {
        description.register(it).is_some_and(|it| it.encoding & !(held | field.implied) == 0)
    };
    let members: Vec<_> = description.class(class).members.iter().filter(fits).collect();
    Operand::input(members[rng.usize(..members.len())])
}

/// The name of an opcode and the text of an instruction.
type Reading = (String, String);

/// What llvm-mc reads of each sample, if it reads any.
fn disassemble(
    options: &[String],
    samples: &[Sample<'_>],
) -> Result<Vec<Option<Reading>>, Box<dyn Error>> {
    let line = |it: &Sample<'_>| {
        format!("[{}]\n", it.bytes.iter().map(|byte| format!("{byte:#x} ")).collect::<String>())
    };
    let mut command = Command::new("llvm-mc-19");
    command.args(options).args([
        "--disassemble",
        "-show-inst",
        "-M",
        "no-aliases",
        "-M",
        "numeric",
    ]);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    child
        .stdin
        .take()
        .ok_or("no pipe")?
        .write_all(samples.iter().map(line).collect::<String>().as_bytes())?;
    let output = child.wait_with_output()?;
    let (text, warnings) = (String::from_utf8(output.stdout)?, String::from_utf8(output.stderr)?);
    let refused: BTreeSet<usize> = warnings
        .lines()
        .filter_map(|it| it.strip_prefix("<stdin>:")?.split(':').next()?.parse().ok())
        .collect();
    let mut read = text.lines().filter_map(|line| {
        let (text, rest) = line.split_once("# <MCInst #")?;
        Some((rest.split(' ').nth(1)?.trim_end_matches('>').to_owned(), text.to_owned()))
    });
    Ok((1..=samples.len())
        .map(|line| if refused.contains(&line) { None } else { read.next() })
        .collect())
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let llvm = PathBuf::from(
        std::env::args_os().nth(1).ok_or("name the folder `llvm` of LLVM 19's sources")?,
    );
    let folder = llvm.join("lib/Target/RISCV");
    let settings =
        Options { include_dirs: vec![llvm.join("include"), folder.clone()], ..Options::default() };
    let output = isel_dsl::compile(&Input::Path(folder.join("RISCV.td")), &settings);
    let (mut compiled, analysis) =
        output.value.ok_or_else(|| output.diagnostics.render(&output.sources, false))?;
    compiled.add_encodings(&analysis);
    let (records, mut tally) = (&analysis.records, BTreeMap::<&str, BTreeSet<String>>::new());
    compiled.with_tables(|tables| {
        let (set, description, mut rng) =
            (InstructionSet::new(tables), &tables.description, fastrand::Rng::with_seed(0));
        let mut groups = BTreeMap::<_, Vec<Sample<'_>>>::new();
        for opcode in description.instruction_ids().skip(InstId::STANDARD.len()) {
            let desc = description.instruction(opcode);
            let record = records.def(desc.name).ok_or("an instruction has no record")?;
            let is = |field| records.bool_field(record, field) == Some(true);
            let kind = match set.facts(opcode).encodings.first() {
                _ if is("isPseudo") || is("isCodeGenOnly") || is("isAsmParserOnly") => {
                    "pseudo instructions, and those that no disassembler has"
                }
                None => "have an operand that C++ encodes",
                Some(encoding) => {
                    for _ in 0..SAMPLES {
                        let mut operands = vec![None; desc.operands.len()];
                        encoding.fields.iter().for_each(|it| {
                            operands[it.operand as usize] =
                                Some(random_operand(description, &desc, it, &mut rng))
                        });
                        for (input, result) in desc
                            .operands
                            .iter()
                            .enumerate()
                            .filter_map(|(at, it)| Some((at, usize::from(it.tied_to?))))
                        {
                            let both = operands[input].or(operands[result]);
                            (operands[input], operands[result]) = (both, both);
                        }
                        let (operands, mut bytes) =
                            (Vec::from_iter(operands.into_iter().flatten()), Vec::new());
                        set.encode(opcode, &operands, &Everything, &mut bytes)?;
                        // An immediate that no bit holds has the value that C++ gives it.
                        let is_known = |it: &Field| it.class.is_some() || !it.runs.is_empty();
                        let text = set.print(opcode, &operands, &Everything).ok();
                        let text = text.filter(|_| encoding.fields.iter().all(is_known));
                        groups.entry(options(records, record)).or_default().push(Sample {
                            name: desc.name,
                            bytes,
                            text,
                        });
                    }
                    continue;
                }
            };
            tally.entry(kind).or_default().insert(desc.name.to_owned());
        }
        let words = |text: &str| text.split_whitespace().collect::<String>();
        for (options, samples) in &groups {
            let read = disassemble(options, samples)?;
            for (samples, read) in samples.chunks(SAMPLES).zip(read.chunks(SAMPLES)) {
                let is_right = |(sample, read): &(&Sample<'_>, &Option<(String, String)>)| {
                    read.as_ref().is_some_and(|it| {
                        it.0 == sample.name
                            && sample.text.as_ref().is_none_or(|text| words(text) == words(&it.1))
                    })
                };
                let wrong: Vec<_> = samples.iter().zip(read).filter(|it| !is_right(it)).collect();
                if let Some((sample, read)) = wrong.first() {
                    println!(
                        "{} ({} of {SAMPLES}): {:02x?} is {:?} for us, and {read:?} for llvm-mc",
                        sample.name,
                        wrong.len(),
                        sample.bytes,
                        sample.text
                    );
                }
                let kind = match (wrong.is_empty(), &samples[0].text) {
                    (true, Some(_)) => "are read back with the same text",
                    (true, None) => {
                        "are read back, and have an operand that C++ prints or supplies"
                    }
                    (false, _) => "differ",
                };
                tally.entry(kind).or_default().insert(samples[0].name.to_owned());
            }
        }
        Ok::<(), Box<dyn Error>>(())
    })?;
    tally.iter().for_each(|(kind, names)| println!("{:6} {kind}", names.len()));
    Ok(if tally.contains_key("differ") { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
