//! Holds both sides of a call to llc's, so that either compiler's code can call the other's.

use crate::code::Pipeline;
use crate::process::with_llvm;
use libtest_mimic::{Failed, Trial};
use std::collections::BTreeSet;
use std::fmt::Write;

/// Each is tried as a result, and as the arguments before a last `i32`, whose place depends on all of them.
const SIGNATURES: &[&[&str]] = &[
    &["i1", "i8 signext", "i16 zeroext", "half"],
    &["i64", "double inreg", "ptr", "ptr addrspace(3) inreg"],
    &["<3 x i16>", "<3 x half>", "<2 x bfloat>", "<5 x i8>", "<3 x i1>"],
    &["{ i8, i64, <3 x float> }", "i128", "i24"],
    &["[31 x i32]", "i16", "i64"],
    &["[40 x i32]"],
    &["[70 x i32]"],
    &["[140 x i32]"],
    &["[12 x i32] inreg", "float inreg"],
    &[
        "[31 x i32]",
        "i32",
        "ptr addrspace(5) byval([3 x i8])",
        "ptr addrspace(5) byval(i64) alignstack(16)",
    ],
];

const NO_INPUTS: [&str; 11] = [
    "dispatch-id",
    "dispatch-ptr",
    "implicitarg-ptr",
    "lds-kernel-id",
    "queue-ptr",
    "workgroup-id-x",
    "workgroup-id-y",
    "workgroup-id-z",
    "workitem-id-x",
    "workitem-id-y",
    "workitem-id-z",
];

fn module(convention: &str, parameters: &[&str]) -> Result<String, Failed> {
    let bare = |ty: &str| {
        let ends = [" inreg", " signext", " zeroext", " byval"].map(|word| ty.find(word));
        ty[..ends.into_iter().flatten().min().unwrap_or(ty.len())].to_owned()
    };
    let (result, list) = (bare(parameters[0]), parameters.join(", "));
    let values: String = parameters.iter().map(|ty| format!("{ty} zeroinitializer, ")).collect();
    let mut text = format!(
        "target triple = \"amdgcn-amd-amdpal\"
        declare {convention} {result} @elsewhere({list}, i32) #0
        define {convention} {result} @callee({list}, i32 %last) #0 {{
          store volatile i32 %last, ptr addrspace(3) null
          ret {result} zeroinitializer
        }}
        define {convention} void @caller() #0 {{
          %result = call {convention} {result} @elsewhere({values} i32 1)
          store volatile {result} %result, ptr addrspace(3) null
          ret void
        }}
        attributes #0 = {{"
    );
    NO_INPUTS.iter().try_for_each(|input| write!(text, " \"amdgpu-no-{input}\""))?;
    Ok(text + " }\n")
}

/// What MIR says of the places of arguments and results: registers, and the bytes on the stack.
fn places(mir: &str) -> Vec<(&str, BTreeSet<&str>)> {
    fn words(line: &str) -> impl Iterator<Item = &str> {
        line.split([' ', ',', '\''])
    }
    let is_register = |word: &&str| {
        (word.starts_with("$vgpr") || word.starts_with("$sgpr")) && !word.contains('_')
    };
    let mut places = Vec::new();
    for function in mir.split("\nname:").skip(1) {
        let lines = |mark: &'static str| function.lines().filter(move |line| line.contains(mark));
        for mark in ["SI_CALL", "SI_RETURN", "= COPY $"] {
            let is_passed = |word: &&str| is_register(word) && *word != "$sgpr32";
            places.push((mark, lines(mark).flat_map(words).filter(is_passed).collect()));
        }
        for (mark, before) in
            [("ADJCALLSTACKDOWN", "ADJCALLSTACKDOWN 0, "), ("bytesInStackArgArea", ": ")]
        {
            let number = |line| words(str::split_once(line, before)?.1).next();
            // MIR may leave out a size of 0.
            places.push((mark, lines(mark).filter_map(number).filter(|&it| it != "0").collect()));
        }
    }
    places
}

fn check(cpu: &str, convention: &str) -> Result<(), Failed> {
    let pipeline = Pipeline::new(cpu, "")?;
    // llc has no right place on the stack for the address of an `amdgpu_gfx` function's `byval` argument.
    let is_possible =
        |list: &&&[&str]| convention != "amdgpu_gfx" || !list.concat().contains("byval");
    for parameters in SIGNATURES.iter().filter(is_possible) {
        let source = module(convention, parameters)?;
        let theirs = pipeline.llc(&["-stop-after=dead-mi-elimination"], &source)?;
        let ours = amdgpu_target::select(&pipeline.prepare(&source)?, &pipeline.options)?;
        let (mut ours, mut theirs) = (places(&ours), places(&theirs));
        // llc's callers put scalar arguments over the scratch descriptor, where its callees do not look.
        if convention == "fastcc" && parameters.concat().contains("inreg") && cpu != "gfx1100" {
            ours.retain(|&(mark, _)| mark != "SI_CALL");
            theirs.retain(|&(mark, _)| mark != "SI_CALL");
        }
        assert_eq!(ours, theirs, "for {parameters:?}");
    }
    Ok(())
}

pub fn trials() -> Vec<Trial> {
    let trial = |(cpu, convention): (&'static str, &'static str)| {
        with_llvm(Trial::test(format!("conventions::{convention}::{cpu}"), move || {
            check(cpu, convention)
        }))
    };
    let cpus = ["gfx700", "gfx900", "gfx1100"];
    cpus.into_iter().flat_map(|cpu| [(cpu, "fastcc"), (cpu, "amdgpu_gfx")]).map(trial).collect()
}
