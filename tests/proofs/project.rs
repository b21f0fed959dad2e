//! Proves the project's own pattern files.

use std::path::Path;
use std::time::Duration;

use isel_dsl::source::{Input, Options};
use isel_verify::{Domain, Outcome, Settings};
use libtest_mimic::{Failed, Trial};

const TUTORIAL: &str = "examples/rv32i/rv32i.td";

/// The files of `amdgpu.td` that are proved here. The rest are slow in a debug build.
const GCN_PART: [&str; 7] = [
    "integer.td",
    "bitwise.td",
    "compare.td",
    "packed.td",
    "halves.td",
    "scalar_buffer.td",
    "V_MIN_NUM_F64",
];

fn input(file: &str) -> Input {
    Input::Path(Path::new(crate::ROOT).join("..").join(file))
}

fn settings(only: &[&str], seconds: u64) -> Settings {
    let mut settings = Settings::default();
    settings.only = only.iter().map(|&name| name.to_owned()).collect();
    settings.time_limit = Duration::from_secs(seconds);
    settings
}

/// Nothing is wrong, and at most this percentage of the integer arithmetic is skipped. How much is
/// unknown depends on the machine's speed, and is not judged.
fn holds(file: &str, settings: &Settings, most_skipped: usize) -> Result<(), Failed> {
    let output = isel_verify::verify(&input(file), &Options::default(), settings, &|_| ());
    let report = output.value.ok_or(output.diagnostics.render(&output.sources, false))?;
    if let Some(fault) = report.findings.iter().find_map(|finding| finding.diagnostic()) {
        return Err(fault.render(&output.sources, false).into());
    }
    let count = |test: fn(&Outcome) -> bool| {
        let integers = report.findings.iter().filter(|finding| finding.domain == Domain::Integer);
        integers.filter(|finding| test(&finding.outcome)).count()
    };
    let skipped = count(|outcome| matches!(outcome, Outcome::Skipped(_)));
    assert!(100 * skipped <= most_skipped * count(|it| *it != Outcome::ByDefinition), "{report}");
    assert!(count(|outcome| *outcome == Outcome::Proved) > skipped, "{report}");
    Ok(())
}

fn mutants_are_caught() -> Result<(), Failed> {
    let output =
        isel_verify::mutate(&input(TUTORIAL), &Options::default(), &settings(&[], 600), &|_| ());
    let mutants = output.value.ok_or(output.diagnostics.render(&output.sources, false))?;
    assert!(mutants.told_apart() > 20 && mutants.caught() == mutants.told_apart(), "{mutants}");
    Ok(())
}

pub fn trials() -> Vec<Trial> {
    let proof = |file, settings, most_skipped| {
        Trial::test(format!("project::{file}"), move || holds(file, &settings, most_skipped))
    };
    vec![
        proof(TUTORIAL, settings(&[], 600), 0),
        proof("isel-codegen/patterns/generic.td", settings(&[], 1), 5),
        proof("patterns/r600.td", settings(&[], 1), 10),
        proof("patterns/amdgpu.td", settings(&GCN_PART, 1), 5),
        Trial::test("project::mutants_are_caught", mutants_are_caught),
    ]
}
