//! The tests of `isel verify`.
//!
//! Each `files/*.td` gives what its `.out` file has. `SNAPSHOTS=overwrite cargo test` blesses those.

mod nodes;
mod project;

use std::fmt::Write;
use std::path::Path;

use isel_dsl::diagnostics::Diagnostics;
use isel_dsl::source::{Input, Options};
use isel_verify::Settings;
use libtest_mimic::{Arguments, Failed, Trial};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn file(path: &Path) -> Result<(), Failed> {
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let text = std::fs::read_to_string(path)?;
    let mut options = Options::default();
    options.include_dirs.extend(path.parent().map(Path::to_owned));
    let mut settings = Settings::default();
    settings.time_limit *= 100;
    let output = isel_verify::verify(&Input::Text { name, text }, &options, &settings, &|_| ());
    let mut printed = output.diagnostics.render(&output.sources, false);
    if let Some(report) = output.value {
        let mut faults = Diagnostics::default();
        for finding in &report.findings {
            writeln!(printed, "{}: {}", output.sources.location(finding.span), finding.outcome)?;
            faults.extend(finding.diagnostic());
        }
        write!(printed, "\n{}{report}", faults.render(&output.sources, false))?;
    }
    let printed = printed.replace(&format!("{ROOT}/proofs/files/"), "");
    let expected = snapbox::Data::read_from(&path.with_extension("out"), None).raw();
    Ok(snapbox::Assert::new().action_env("SNAPSHOTS").try_eq(None, printed.into(), expected)?)
}

fn main() {
    let mut trials = project::trials();
    for entry in Path::new(ROOT).join("proofs/files").read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.extension() == Some("td".as_ref()) {
            let name = format!("files/{}", path.file_name().unwrap().display());
            trials.push(Trial::test(name, move || file(&path)));
        }
    }
    let lacks_z3 = std::process::Command::new("z3").arg("-version").output().is_err();
    let is_ignored = lacks_z3 && std::env::var_os("CI").is_none();
    let mut trials: Vec<_> =
        trials.into_iter().map(|it| it.with_ignored_flag(is_ignored)).collect();
    trials.push(Trial::test("nodes::mean_what_the_evaluator_does", nodes::check));
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
