//! Holds the `Predicates` of every GCN instruction to the CPUs that have it according to LLVM.

use crate::encodings::{Lowered, Subtarget};
use crate::opcodes::line;
use crate::process::{output, with_llvm};
use crate::records::{GCN, Record};
use amdgpu_target::{Options, gcn_target};
use isel_codegen::Target;
use isel_runtime::RegClassId;
use libtest_mimic::{Failed, Trial};
use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

fn target(subtarget: &Subtarget) -> Result<impl Target + use<>, amdgpu_target::Error> {
    let mut options = Options::new(&subtarget.cpu);
    options.features = subtarget.features.to_owned();
    gcn_target(&options)
}

/// Each of llc's `gfx` CPUs, in each size of wave that it has.
fn subtargets() -> Result<Vec<Subtarget>, Failed> {
    let help = output(Command::new("llc-19").args(["-mtriple=amdgcn--", "-mcpu=help"]), "")?;
    let help = String::from_utf8(help.stderr)?;
    let (cpus, _) = help.split_once("Available features").ok_or("llc lists no CPUs")?;
    let cpus = cpus.lines().filter_map(|line| line.split_whitespace().next());
    let all = cpus.filter(|cpu| cpu.starts_with("gfx")).flat_map(|cpu| {
        let waves = ["+wavefrontsize64", "+wavefrontsize32"];
        let count = if cpu.starts_with("gfx1") { 2 } else { 1 };
        waves.into_iter().take(count).map(|features| Subtarget { cpu: cpu.to_owned(), features })
    });
    Ok(all.collect())
}

/// Physical registers of the class, as MIR spells them.
fn register(target: &impl Target, class: RegClassId) -> String {
    let class = target.tables().description.class(class);
    let bank = match class.name.as_bytes()[0] {
        b'V' => "vgpr",
        b'A' => "agpr",
        _ => "sgpr",
    };
    let dwords = (0..class.types[0].bits().div_ceil(32)).map(|index| format!("{bank}{index}"));
    format!("${}", dwords.collect::<Vec<_>>().join("_"))
}

fn lower(
    subtarget: &Subtarget,
    records: &[&Record],
    encodes: bool,
) -> Result<Vec<Option<Lowered>>, Failed> {
    let target = target(subtarget)?;
    let text = |record: &&Record| line(&target, record.id, |class| register(&target, class));
    let lines: Vec<_> = records.iter().map(text).collect();
    subtarget.lower(&lines.iter().map(String::as_str).collect::<Vec<_>>(), encodes)
}

/// Parts of the opcodes that llvm-mc reads for more CPUs than can use them.
const FEWER_CPUS: &[&str] = &[
    // These must return their old value, unless the feature `atomic-csub-no-rtn-insts` is on.
    "ATOMIC_CSUB",
    "ATOMIC_COND_SUB",
    "ATOMIC_ORDERED_ADD",
    // gfx6 cannot access three dwords: llc's `hasDwordx3LoadStores` says so too.
    "BUFFER_LOAD_DWORDX3",
    "BUFFER_STORE_DWORDX3",
    // The number of LDS banks decides between two opcodes of one encoding.
    "V_INTERP_P1_F32",
    // Before gfx1030, the assembler takes no more than five separate addresses.
    "_nsa_gfx10",
    // MI300's manual has neither.
    "BUFFER_WBINVL1",
    // For some CPUs llc maps these to another instruction of the same mnemonic, or to the real
    // opcode of another generation.
    "V_INTERP_P2_F32_inreg",
    "V_FMA_F16_e64",
    "V_DIV_FIXUP_F16_e64",
    "V_MAD_U16_gfx9",
    "D16_OFFEN",
    "D16_HI_OFFEN",
];

/// The instructions that each place in the pattern files gets wrong in each way.
#[derive(Default)]
struct Faults(BTreeMap<(&'static str, String), Vec<&'static str>>);

impl Faults {
    fn add(&mut self, record: &'static Record, complaint: impl Into<String>) {
        self.0.entry((&record.place, complaint.into())).or_default().push(&record.name);
    }

    fn report(&self) -> Result<(), Failed> {
        let lines = self.0.iter().map(|((place, complaint), names)| match names.len() - 1 {
            0 => format!("{place}: {} {complaint}\n", names[0]),
            more => format!("{place}: {} (and {more} more) {complaint}\n", names[0]),
        });
        if self.0.is_empty() { Ok(()) } else { Err(lines.collect::<String>().into()) }
    }
}

/// Checks `isPseudo`, and gives the other records: those whose opcodes are real ones, and those that
/// llc maps to a real one for each generation.
fn real_and_mapped(
    any: &Subtarget,
    faults: &mut Faults,
) -> Result<[Vec<&'static Record>; 2], Failed> {
    let description = &target(any)?.tables().description;
    let all: Vec<_> = GCN.iter().filter(|it| !it.is_native_only).collect();
    let [mut real, mut mapped] = [vec![], vec![]];
    for (&record, lowered) in all.iter().zip(lower(any, &all, false)?) {
        match (lowered.as_ref().map(|it| &*it.opcode), record.is_pseudo) {
            (Some(""), true) => {}
            (Some(""), false) => faults.add(record, "has no encoding, but is no Pseudo"),
            (_, true) => faults.add(record, "has an encoding, but is a Pseudo"),
            (Some(opcode), _) if opcode == description.instruction(record.id).name => {
                real.push(record)
            }
            _ => mapped.push(record),
        }
    }
    Ok([real, mapped])
}

fn gcn() -> Result<(), Failed> {
    let mut faults = Faults::default();
    let any = Subtarget { cpu: "gfx1100".to_owned(), features: "+wavefrontsize64" };
    let [real, mapped] = real_and_mapped(&any, &mut faults)?;
    let real_encodings = lower(&any, &real, true)?;
    let records = [real, mapped.clone()].concat();

    // For each record, the CPUs that it claims and that lack it.
    let mut lacking = vec![BTreeSet::new(); records.len()];
    // For each CPU, the records that it has, with their real opcodes; and the real opcodes that some
    // record claims for it. Several records may stand for one, each on its own subtargets.
    let mut by_cpu = BTreeMap::<&str, (BTreeSet<(usize, String)>, BTreeSet<String>)>::new();
    let subtargets = subtargets()?;
    for subtarget in &subtargets {
        let (target, mapped_encodings) = (target(subtarget)?, lower(subtarget, &mapped, true)?);
        let encodings = || real_encodings.iter().chain(&mapped_encodings);
        let mut is_read = subtarget.reads(&encodings().flatten().collect::<Vec<_>>())?.into_iter();
        let (present, claimed) = by_cpu.entry(&subtarget.cpu).or_default();
        for (index, encoding) in encodings().enumerate() {
            let encoding = encoding.as_ref().filter(|_| is_read.next() == Some(true));
            match (encoding, records[index].exists_on(&target)) {
                (Some(encoding), true) => _ = claimed.insert(encoding.opcode.clone()),
                (Some(encoding), false) => _ = present.insert((index, encoding.opcode.clone())),
                (None, true) => _ = lacking[index].insert(&*subtarget.cpu),
                (None, false) => {}
            }
        }
    }

    let mut omitted = vec![BTreeSet::new(); records.len()];
    for (&cpu, (present, claimed)) in &by_cpu {
        for (index, _) in present.iter().filter(|(_, opcode)| !claimed.contains(opcode)) {
            omitted[*index].insert(cpu);
        }
    }
    let description = &target(&any)?.tables().description;
    let list = |cpus: BTreeSet<&str>| Vec::from_iter(cpus).join(" ");
    for ((record, lacking), omitted) in records.into_iter().zip(lacking).zip(omitted) {
        if !lacking.is_empty() {
            faults.add(record, format!("is not on {}", list(lacking)));
        }
        let opcode = description.instruction(record.id).name;
        if !omitted.is_empty() && !FEWER_CPUS.iter().any(|part| opcode.contains(part)) {
            faults.add(record, format!("is also on {}", list(omitted)));
        }
    }
    faults.report()
}

pub fn trials() -> [Trial; 1] {
    [with_llvm(Trial::test("cpus::gcn", gcn))]
}
