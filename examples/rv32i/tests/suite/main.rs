//! Holds the tutorial to this crate, and runs the code that the crate selects.

mod machine;
mod tutorial;
mod values;

use libtest_mimic::{Arguments, Failed, Trial};
use std::path::Path;
use std::process::Command;

const COMMAND: &str = env!("CARGO_BIN_EXE_rv32i");

/// Whether a command succeeds in a folder, and all that it prints.
fn run(folder: &Path, program: &str, arguments: &str) -> Result<(bool, String), Failed> {
    let output = Command::new(program).args(arguments.split(' ')).current_dir(folder).output();
    let output = output.map_err(|error| format!("{program}: {error}"))?;
    Ok((output.status.success(), String::from_utf8([output.stdout, output.stderr].concat())?))
}

fn main() {
    let lacks_llc = Command::new("llc-19").arg("--version").output().is_err();
    let with_llc =
        |trial: Trial| trial.with_ignored_flag(lacks_llc && std::env::var_os("CI").is_none());
    let trials = vec![
        Trial::test("tutorial::its_steps_make_this_crate", tutorial::its_steps_make_this_crate),
        with_llc(Trial::test("tutorial::its_output_is_real", tutorial::its_output_is_real)),
        with_llc(Trial::test("values::the_code_computes", values::the_code_computes)),
        Trial::test("values::every_pattern_is_tried", values::every_pattern_is_tried),
        Trial::test("values::the_rest_is_refused", values::the_rest_is_refused),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
