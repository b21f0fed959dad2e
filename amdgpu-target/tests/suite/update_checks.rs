//! Writes a file's FileCheck lines from today's assembly, for `scripts/update-checks`.

use crate::code::{assembly, file_check};
use crate::header;
use crate::process::with_llvm;
use isel_output::Output;
use libtest_mimic::{Failed, Trial};
use std::path::Path;

/// The first line of a file whose checks were written here.
pub const NOTE: &str = "; scripts/update-checks wrote the checks in this file.";

pub fn update(path: &Path) -> Result<(), Failed> {
    let source = std::fs::read_to_string(path)?;
    let source = Vec::from_iter(source.trim_start_matches('\u{feff}').lines()).join("\n");
    let cpus = header(&source, "CPUS").split_whitespace();
    let outputs = cpus.map(|cpu| Ok((cpu.to_uppercase(), assembly(&source, cpu)?)));
    let outputs = outputs.collect::<Result<Vec<_>, Failed>>()?;
    if outputs.is_empty() {
        return Err("it has no line such as `; CPUS: gfx900 gfx1100`".into());
    }
    let text = with_checks(&source, &outputs);
    Ok(isel_output::write([Output::bytes(path, text.as_bytes())], [])?)
}

/// `outputs` has each CPU's prefix and assembly.
fn with_checks(source: &str, outputs: &[(String, String)]) -> String {
    let is_check = |line: &str| {
        let word = line.trim_start().strip_prefix(';').and_then(|rest| rest.split_once(':'));
        let prefix = word.and_then(|(word, _)| word.trim_start().split('-').next());
        prefix.is_some_and(|it| it == "CHECK" || outputs.iter().any(|(cpu, _)| cpu == it))
    };
    let mut text = format!("{NOTE}\n");
    for line in source.lines().filter(|&line| line != NOTE && !is_check(line)) {
        if let Some(name) = defined_name(line) {
            text += &checks(name, outputs).unwrap_or_default();
        }
        text.extend([line, "\n"]);
    }
    text
}

fn defined_name(line: &str) -> Option<&str> {
    let (_, rest) = line.strip_prefix("define ")?.split_once('@')?;
    let end = if let Some(quoted) = rest.strip_prefix('"') {
        quoted.find('"')? + 2
    } else {
        rest.find('(')?
    };
    Some(&rest[..end])
}

/// There are none for a function that has left no code on some CPU.
fn checks(name: &str, outputs: &[(String, String)]) -> Option<String> {
    let bodies = outputs.iter().map(|(cpu, assembly)| Some((&**cpu, body(assembly, name)?)));
    let mut bodies = bodies.collect::<Option<Vec<_>>>()?;
    if bodies.iter().all(|(_, body)| *body == bodies[0].1) {
        bodies.truncate(1);
        bodies[0].0 = "CHECK";
    }
    let mut text = format!("; CHECK-LABEL: {{{{^}}}}{}:\n", literal(name));
    for (prefix, body) in bodies {
        for (follows, line) in body {
            text +=
                &format!("; {prefix}{}: {}\n", if follows { "-NEXT" } else { "" }, literal(&line));
        }
    }
    Some(text)
}

/// A function's instructions and labels, each with whether it directly follows the one before.
fn body(assembly: &str, name: &str) -> Option<Vec<(bool, String)>> {
    let (mut lines, label) = (assembly.lines(), format!("{name}:"));
    lines.find(|line| line.starts_with(&label))?;
    let (mut body, mut follows) = (vec![], true);
    for line in lines.take_while(|line| !line.starts_with(".Lfunc_end")) {
        let code = if line.starts_with("; %bb.") {
            line.split_inclusive(':').next()
        } else {
            line.split(';').next()
        };
        let code = Vec::from_iter(code?.split_whitespace()).join(" ");
        let is_kept = !code.is_empty() && (!code.starts_with('.') || code.ends_with(':'));
        body.extend(is_kept.then_some((follows, code)));
        follows = is_kept;
    }
    Some(body)
}

/// Keeps FileCheck from reading a regular expression or a variable.
fn literal(text: &str) -> String {
    text.replace("{{", r"{{\{\{}}").replace("[[", r"{{\[\[}}")
}

pub fn trials() -> Vec<Trial> {
    vec![with_llvm(Trial::test("update_checks::written_checks_hold_and_catch_a_change", || {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("test.ll");
        let source = "; CPUS: gfx803 gfx900\r\ntarget triple = \"amdgcn--\"\r\n; GFX900-NOT: stale\r\n\
            define i32 @sum(i32 %a, i32 %b) {\n  %r = add i32 %a, %b\n  ret i32 %r\n}\n\
            define i32 @\"a [[b\"(i32 %a, i32 %b) {\n  %r = xor i32 %a, %b\n  ret i32 %r\n}";
        std::fs::write(&path, source)?;
        update(&path)?;
        let written = std::fs::read_to_string(&path)?;
        assert!(written.contains("; GFX803-NEXT: v_add_u32_e32 v0, vcc, v0, v1\n"), "{written}");
        assert!(written.contains("; CHECK-NEXT: v_xor_b32_e32 v0, v0, v1\n"), "{written}");
        assert!(!written.contains("stale"), "{written}");
        update(&path)?;
        assert_eq!(std::fs::read_to_string(&path)?, written);

        let code = assembly(&written, "gfx900")?;
        file_check(&path, "gfx900", &code)?;
        let error = file_check(&path, "gfx900", &code.replace("v_xor", "v_and")).unwrap_err();
        assert!(error.message().is_some_and(|it| it.contains("expected string not found")));
        Ok(())
    }))]
}
