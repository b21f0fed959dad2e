//! Proves the project's own pattern files, and holds each to the baseline beside it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use isel_dsl::source::{Input, Options};
use isel_verify::{Baseline, Settings};
use libtest_mimic::{Failed, Trial};

const TUTORIAL: &str = "examples/rv32i/rv32i.td";
const FILES: [&str; 4] =
    ["patterns/amdgpu.td", "patterns/r600.td", "isel-codegen/patterns/generic.td", TUTORIAL];

fn path(file: &str) -> PathBuf {
    Path::new(crate::ROOT).join("..").join(file)
}

/// Nothing is wrong, and no proof is lost.
fn holds(file: &str) -> Result<(), Failed> {
    let blesses = std::env::var_os("SNAPSHOTS").is_some_and(|action| action == "overwrite");
    let stored = path(file).with_extension("baseline");
    let mut settings = Settings::default();
    // Little time goes to what is known to be hard, and a busy machine gets as much as it needs.
    (settings.time_limit, settings.patience) = (Duration::from_secs(2), 50);
    settings.baseline = match std::fs::read_to_string(&stored).unwrap_or_default().parse() {
        Err((line, why)) if !blesses => {
            return Err(format!("{}:{line}: {why}", stored.display()).into());
        }
        baseline => baseline.ok(),
    };
    let settings = if blesses { settings.for_blessing() } else { settings };
    let output =
        isel_verify::verify(&Input::Path(path(file)), &Options::default(), &settings, &|_| ());
    let report = output.value.ok_or(output.diagnostics.render(&output.sources, false))?;
    let faults = report.diagnostics(settings.baseline.as_ref().filter(|_| !blesses));
    if !faults.is_empty() {
        let help = "To accept a lost proof: SNAPSHOTS=overwrite cargo test --test proofs project";
        return Err((faults.render(&output.sources, false) + help).into());
    }
    if blesses {
        std::fs::write(stored, Baseline::of(&report.findings).to_string())?;
    }
    Ok(())
}

/// Each wrong mutant is caught, and these kinds have some.
fn mutants_are_caught(file: &str, kinds: &[&str]) -> Result<(), Failed> {
    let mut settings = Settings::default();
    settings.time_limit = Duration::from_secs(600);
    let output =
        isel_verify::mutate(&Input::Path(path(file)), &Options::default(), &settings, &|_| ());
    let mutants = output.value.ok_or(output.diagnostics.render(&output.sources, false))?;
    assert_eq!(mutants.caught(), mutants.told_apart(), "{mutants}");
    for kind in kinds {
        let table = mutants.to_string();
        let row = table.lines().find_map(|line| line.strip_prefix(kind));
        let caught = row.and_then(|row| row.split_whitespace().nth(2));
        assert!(caught.is_some_and(|count| count != "0"), "{kind}\n{table}");
    }
    Ok(())
}

/// The tutorial's `Means` does not pass over a misspelt name, nor do those of the GPUs.
fn misspelt_instructions_are_errors() -> Result<(), Failed> {
    let options = Options { defines: vec!["ISEL_VERIFY".into()], ..Options::default() };
    for (file, meaning, wanted) in [
        (TUTORIAL, r#"Means<"SUBB", "", bv_sub>"#, "there is no record 'SUBB'"),
        (TUTORIAL, r#"Means<"BEQ", "ANDY", bv_and>"#, "there is no record 'ANDY'"),
        (FILES[1], r#"Means<"AND_INTT", 2, (bv_and $a, $b)>"#, "no instruction is called AND_INTT"),
        (
            FILES[0],
            r#"Means<"S_MUV", (i32 0)>; defm : VectorMeans<"V_MUV", (i32 0)>"#,
            "no instruction is called S_MUV;no instruction is called V_MUV",
        ),
    ] {
        let text =
            format!("include {:?}\n#ifdef ISEL_VERIFY\ndefm : {meaning};\n#endif\n", path(file));
        let input = Input::Text { name: "misspelt.td".into(), text };
        let output = isel_dsl::analyze(&input, &options);
        let errors = output.diagnostics.render(&output.sources, false);
        assert!(
            output.value.is_none() && wanted.split(';').all(|it| errors.contains(it)),
            "{errors}"
        );
    }
    Ok(())
}

pub fn trials() -> Vec<Trial> {
    let mutants = |name, file, kinds: &'static [&str]| {
        Trial::test(format!("mutants::{name}"), move || mutants_are_caught(file, kinds))
    };
    let mut trials: Vec<_> =
        FILES.map(|file| Trial::test(format!("project::{file}"), move || holds(file))).into();
    trials.extend([
        mutants(
            "of_the_tutorial",
            TUTORIAL,
            &[
                "swap operands",
                "change a constant",
                "change signedness",
                "change an operation",
                "drop a transform",
                "drop a predicate",
            ],
        ),
        mutants(
            "of_other_kinds",
            "tests/proofs/files/mutants.td",
            &[
                "drop a freeze",
                "change a subregister",
                "reorder tests",
                "add an address space",
                "keep a dropped flag",
            ],
        ),
        Trial::test("meanings::misspelt_instructions_are_errors", misspelt_instructions_are_errors),
    ]);
    trials
}
