//! Holds the native back end's memory model to llc-22's, for each operation, ordering, scope and address space.
//!
//! The accesses and cache controls must be the same, and we must wait wherever llc does.

use crate::process::{stdout, with_tools};
use amdgpu_target::{FileType, Options};
use libtest_mimic::{Failed, Trial};
use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

/// Each operation on `%p`, where `PTR` is its type and `ORDER` a scope and an ordering; and those orderings.
const ATOMICS: [(&str, &[&str]); 6] = [
    (
        "%v = load atomic i32, PTR %p ORDER, align 4",
        &["unordered", "monotonic", "acquire", "seq_cst"],
    ),
    (
        "store atomic i32 %x, PTR %p ORDER, align 4",
        &["unordered", "monotonic", "release", "seq_cst"],
    ),
    (
        "%v = atomicrmw add PTR %p, i32 %x ORDER",
        &["monotonic", "acquire", "release", "acq_rel", "seq_cst"],
    ),
    ("atomicrmw add PTR %p, i32 %x ORDER", &["monotonic", "acquire", "release", "seq_cst"]),
    (
        "%c = cmpxchg PTR %p, i32 %x, i32 %x ORDER\n%v = extractvalue {i32, i1} %c, 0",
        &["monotonic acquire", "release monotonic", "acquire seq_cst"],
    ),
    ("fence ORDER", &["acquire", "release", "acq_rel", "seq_cst"]),
];
const PLAIN: [&str; 7] = [
    "%v = load volatile i32, PTR %p",
    "%v = load i32, PTR %p, !nontemporal !{i32 1}",
    "%v = load volatile i32, PTR %p, !nontemporal !{i32 1}",
    "%v = load i32, PTR %p, !amdgpu.last.use !{}",
    "store volatile i32 %x, PTR %p",
    "store i32 %x, PTR %p, !nontemporal !{i32 1}",
    "store volatile i32 %x, PTR %p, !nontemporal !{i32 1}",
];
const SCOPES: [&str; 8] = [
    "",
    "agent",
    "workgroup",
    "wavefront",
    "singlethread",
    "one-as",
    "agent-one-as",
    "workgroup-one-as",
];

fn operations() -> Vec<String> {
    let ordered = ATOMICS.iter().flat_map(|&(text, orderings)| {
        let with = move |scope| {
            orderings
                .iter()
                .map(move |it| text.replace("ORDER", &format!("syncscope(\"{scope}\") {it}")))
        };
        SCOPES.into_iter().flat_map(with)
    });
    let in_spaces = |text: String| {
        let spaces = if text.contains("atomic") || text.contains("cmpxchg") {
            &[0, 1, 3][..]
        } else {
            &[0, 1, 3, 5]
        };
        spaces.iter().map(move |space| text.replace("PTR", &format!("ptr addrspace({space})")))
    };
    let mut all: Vec<_> = ordered.chain(PLAIN.map(String::from)).flat_map(in_spaces).collect();
    all.dedup();
    all
}

/// Accesses of each kind are under way before the operation, and one follows it. Nothing moves atomics.
fn function(number: usize, operation: &str) -> String {
    const PINNED: &str = "syncscope(\"singlethread\") monotonic, align 4";
    let space = operation.split_once("addrspace(").map_or("1", |it| &it.1[..1]);
    let result = if operation.contains("%v =") { "%v" } else { "%x" };
    format!(
        "define void @f{number}(ptr addrspace({space}) %p, ptr addrspace(1) %g, ptr addrspace(3) %l, i32 %x) {{
           %a = load atomic i32, ptr addrspace(1) %g {PINNED}
           store atomic i32 %x, ptr addrspace(1) %g {PINNED}
           store atomic i32 %x, ptr addrspace(3) %l {PINNED}
           {operation}
           store atomic i32 %x, ptr addrspace(1) %g {PINNED}
           store atomic i32 %a, ptr addrspace(1) %g {PINNED}
           store atomic i32 {result}, ptr addrspace(1) %g {PINNED}
           ret void
         }}\n"
    )
}

/// An access or a cache control without its registers, and the counters that are emptied just before it.
type Step = (String, BTreeSet<&'static str>);

fn steps(assembly: &str) -> BTreeMap<usize, Vec<Step>> {
    let (mut all, mut current, mut waits) = (BTreeMap::<_, Vec<_>>::new(), 0, BTreeSet::new());
    let counters = ["vmcnt", "vscnt", "lgkmcnt", "loadcnt", "storecnt", "dscnt"];
    for line in assembly.lines().map(|it| it.split(';').next().unwrap_or_default().trim()) {
        if let Some(number) =
            line.strip_prefix('f').and_then(|it| it.strip_suffix(':')?.parse().ok())
        {
            (current, waits) = (number, BTreeSet::new());
        } else if line.starts_with("s_wait") {
            let is_emptied = |it: &&str| {
                line.contains(&format!("{it}(0)")) || line.contains(it) && line.ends_with("0x0")
            };
            waits.extend(counters.into_iter().filter(is_emptied));
        } else if ["global_", "flat_", "scratch_", "ds_", "buffer_"]
            .iter()
            .any(|it| line.starts_with(it))
        {
            let is_kept = |word: &&str| {
                word.contains('_') || word.ends_with("lc") || ["sc0", "sc1", "nt"].contains(word)
            };
            let words: Vec<_> = line.split(' ').filter(is_kept).collect();
            all.entry(current).or_default().push((words.join(" "), std::mem::take(&mut waits)));
        }
    }
    all
}

fn check(cpu: &str, features: &str, every: usize) -> Result<(), Failed> {
    let operations: Vec<_> = operations().into_iter().step_by(every).collect();
    let source: String = operations.iter().enumerate().map(|(at, it)| function(at, it)).collect();
    let mut options = Options::new(cpu);
    options.features = features.to_owned();
    let ours = String::from_utf8(amdgpu_target::compile(&*source, &options, FileType::Asm)?.bytes)?;
    let mut llc = Command::new("llc-22");
    llc.args([
        "-mtriple=amdgcn-amd-amdhsa",
        "-amdgpu-atomic-optimizer-strategy=None",
        "-enable-misched=0",
    ]);
    let theirs = stdout(llc.args([format!("-mcpu={cpu}"), format!("-mattr={features}")]), &source)?;
    let (ours, theirs, mut report) = (steps(&ours), steps(&theirs), String::new());
    for (number, operation) in operations.iter().enumerate() {
        // The last two stores only use the results.
        let [ours, theirs] = [&ours, &theirs].map(|it| &it[&number][3..it[&number].len() - 2]);
        let is_as_strict =
            |(our, their): (&Step, &Step)| our.0 == their.0 && our.1.is_superset(&their.1);
        if ours.len() != theirs.len() || !ours.iter().zip(theirs).all(is_as_strict) {
            report += &format!("{operation}\n  ours: {ours:?}\n  llc's: {theirs:?}\n");
        }
    }
    if report.is_empty() { Ok(()) } else { Err(report.into()) }
}

pub fn trials() -> impl Iterator<Item = Trial> {
    let cpus = [("gfx942", "+tgsplit"), ("gfx1100", "+cumode"), ("gfx1201", "+cumode")];
    cpus.into_iter().flat_map(|(cpu, of_workgroups)| {
        [("", 1), (of_workgroups, 3), ("+precise-memory", 7)].map(|(features, every)| {
            let trial = Trial::test(format!("memory_model::{cpu}{features}"), move || {
                check(cpu, features, every)
            });
            with_tools(trial, &["llc-22"])
        })
    })
}
