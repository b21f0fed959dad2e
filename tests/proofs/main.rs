//! The tests of `isel verify`.
//!
//! Each `.td` file under `files` gives what its `.out` file has. `SNAPSHOTS=overwrite cargo test` blesses those.

mod nodes;
mod project;
mod reading;

use std::fmt::Write;
use std::path::Path;

use isel_dsl::source::{Input, Options};
use isel_verify::Settings;
use libtest_mimic::{Arguments, Failed, Trial};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn file(path: &Path) -> Result<(), Failed> {
    let mut settings = Settings::default();
    settings.time_limit *= 100;
    let output =
        isel_verify::verify(&Input::Path(path.into()), &Options::default(), &settings, &|_| ());
    let mut printed = output.diagnostics.render(&output.sources, false);
    if let Some(report) = output.value {
        let faults = report.diagnostics(None);
        for finding in &report.findings {
            writeln!(printed, "{}: {}", output.sources.location(finding.span), finding.outcome)?;
        }
        write!(printed, "\n{}{report}", faults.render(&output.sources, false))?;
    }
    let printed = printed.replace(&format!("{ROOT}/proofs/files/"), "");
    // These numbers change with the prelude.
    let parts = printed.split("anonymous_").map(|it| it.trim_start_matches(char::is_numeric));
    let printed = parts.collect::<Vec<_>>().join("anonymous");
    let expected = snapbox::Data::read_from(&path.with_extension("out"), None).raw();
    Ok(snapbox::Assert::new().action_env("SNAPSHOTS").try_eq(None, printed.into(), expected)?)
}

fn files(folder: &Path, trials: &mut Vec<Trial>) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            files(&path, trials);
        } else if path.extension() == Some("td".as_ref()) {
            let name =
                path.strip_prefix(Path::new(ROOT).join("proofs")).unwrap().display().to_string();
            trials.push(Trial::test(name, move || file(&path)));
        }
    }
}

fn main() {
    let mut trials = project::trials();
    files(&Path::new(ROOT).join("proofs/files"), &mut trials);
    trials.push(Trial::test("reading::proved_patterns_hold", reading::proved_patterns_hold));
    let lacks_z3 = std::process::Command::new("z3").arg("-version").output().is_err();
    let is_ignored = lacks_z3 && std::env::var_os("CI").is_none();
    let mut trials: Vec<_> =
        trials.into_iter().map(|it| it.with_ignored_flag(is_ignored)).collect();
    trials.push(Trial::test("nodes::mean_what_the_evaluator_does", nodes::check));
    trials.push(Trial::test("reading::foresees_the_matcher", reading::foresees_the_matcher));
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
