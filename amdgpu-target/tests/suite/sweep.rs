//! Takes many small operations through every CPU of a list, to reach the patterns that no program does.
//!
//! A line of `sweep/*.txt` is `TYPES | RESULT | IR`. The IR's statements are parted by `;`, and the last
//! one gives the result. `T` is each of the types in turn, `B` its shape with `i1` lanes, and `%a`, `%b`
//! and `%c` have it; `%i`, `%j` and `%k` are `i32`. On GCN each runs with uniform and with divergent inputs.
//! What is selected must pass llc and the assembler, and the `.refused` file lists the rest.

use crate::code::Pipeline;
use crate::header;
use crate::process::with_llvm;
use libtest_mimic::{Failed, Trial};
use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

const SETS: [(&str, &str); 3] = [
    ("INT", "i1 i8 i16 i32 i64 2xi16 3xi8 2xi32"),
    ("FLOAT", "half float double 2xhalf 2xfloat"),
    ("SCALAR", "half float double"),
];

/// One line at one type.
struct Operation<'a> {
    ty: &'a str,
    result: &'a str,
    body: &'a str,
}

fn operations(text: &str) -> Vec<Operation<'_>> {
    let mut all = Vec::new();
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with(';')) {
        let [types, result, body] = line.split(" | ").collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let expand =
            |name| SETS.iter().find(|set| set.0 == name).map_or(name, |set| set.1).split(' ');
        all.extend(types.split(' ').flat_map(expand).map(|ty| Operation { ty, result, body }));
    }
    all
}

impl Operation<'_> {
    fn function(&self, convention: &str, name: &str, index: &str) -> String {
        let (ty, flags) = match self.ty.split_once('x') {
            Some((lanes, lane)) => (format!("<{lanes} x {lane}>"), format!("<{lanes} x i1>")),
            None => (self.ty.to_owned(), "i1".to_owned()),
        };
        let (place, attributes) = match convention {
            "amdgpu_kernel" => ("", ""),
            _ => (" inreg", "\"denormal-fp-math\"=\"preserve-sign\""),
        };
        let mut text = format!(
            "\ndefine {convention} void @{name}(ptr addrspace(4){place} %in, ptr addrspace(1){place} %out, \
             i32 %lane) {attributes} {{\n%index = {index}\n"
        );
        for (number, input) in ["a", "b", "c", "i", "j", "k"].iter().enumerate() {
            let ty = if number < 3 { &ty } else { "i32" };
            let address =
                format!("[8 x [16 x i32]], ptr addrspace(4) %in, i32 %index, i32 {number}");
            let _ = writeln!(text, "%{input}.at = getelementptr {address}");
            let _ = writeln!(text, "%{input} = load {ty}, ptr addrspace(4) %{input}.at, align 4");
        }
        let (steps, last) = self.body.rsplit_once("; ").unwrap_or(("", self.body));
        let end = match self.result {
            "void" => last.to_owned(),
            result => format!("%r = {last}\nstore {result} %r, ptr addrspace(1) %out"),
        };
        let body = format!("{}\n{end}", steps.replace("; ", "\n"));
        format!("{text}{}\nret void\n}}\n", body.replace('T', &ty).replace('B', &flags))
    }
}

/// The operations that are refused, by their number, with the reason.
fn check(text: &str, cpu: &str) -> Result<BTreeMap<usize, String>, Failed> {
    let convention = header(text, "CONVENTION");
    let (triple, indices): (_, &[_]) = match convention {
        _ if !cpu.starts_with("gfx") => ("r600--", &["call i32 @llvm.r600.read.tidig.x()"]),
        "amdgpu_kernel" => ("amdgcn--", &["add i32 0, 0", "call i32 @llvm.amdgcn.workitem.id.x()"]),
        _ => ("amdgcn--", &["add i32 0, 0", "add i32 %lane, 0"]),
    };
    let mut source = format!("target triple = \"{triple}\"\n");
    for (number, operation) in operations(text).iter().enumerate() {
        for (form, index) in indices.iter().enumerate() {
            source += &operation.function(convention, &format!("f{number}.{form}"), index);
        }
    }
    let pipeline = Pipeline::new(cpu, "")?;
    let prepared = pipeline.input(&source)?;
    let (mut rest, mut functions) = (String::new(), Vec::new());
    for piece in prepared.split_inclusive("\n}\n") {
        let (before, function) = piece.split_at(piece.find("\ndefine ").unwrap_or(piece.len()));
        rest.extend(before.split_inclusive('\n').filter(|line| !line.starts_with([';', '\n'])));
        functions.extend(Some(function).filter(|text| !text.is_empty()));
    }
    let (mut accepted, mut refused) = (rest.clone(), BTreeMap::new());
    for function in functions {
        let Err(error) = amdgpu_target::select(&format!("{rest}{function}"), &pipeline.options)
        else {
            accepted += function;
            continue;
        };
        let error = error.to_string();
        let parts = error.strip_prefix("error: cannot select `@f").and_then(|rest| {
            Some((rest.split_once('.')?.0.parse().ok()?, rest.lines().next()?.split_once(": ")?.1))
        });
        let (number, why) = parts.ok_or(&*error)?;
        refused.insert(number, why.to_owned());
    }
    pipeline.finish(&accepted)?;
    Ok(refused)
}

fn check_file(path: &Path) -> Result<(), Failed> {
    let text = std::fs::read_to_string(path)?;
    let mut cpus = BTreeMap::<_, Vec<_>>::new();
    for cpu in header(&text, "CPUS").split(' ') {
        let failed = |error: Failed| format!("{cpu}: {}", error.message().unwrap_or_default());
        for refusal in check(&text, cpu).map_err(failed)? {
            cpus.entry(refusal).or_default().push(cpu);
        }
    }
    let (operations, mut list) = (operations(&text), String::new());
    for ((number, why), cpus) in cpus {
        let Operation { ty, body, .. } = operations[number];
        writeln!(list, "{ty}: {body}\n  {}: {why}", cpus.join(" "))?;
    }
    let expected = snapbox::Data::read_from(&path.with_extension("refused"), None).raw();
    Ok(snapbox::Assert::new().action_env("SNAPSHOTS").try_eq(None, list.into(), expected)?)
}

pub fn trials(root: &Path) -> Vec<Trial> {
    let trial = |name: &str| {
        let path = root.join(format!("sweep/{name}.txt"));
        with_llvm(Trial::test(format!("sweep/{name}"), move || check_file(&path)))
    };
    ["integer", "float", "intrinsics", "graphics", "r600"].map(trial).into()
}
