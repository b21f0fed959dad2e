//! Holds the tutorial to this crate, runs the code that it selects, and tries its commands.

mod inspect;
mod programs;
mod tools;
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

/// Without the tools the test is ignored, except in CI, where it fails.
fn with(tools: &[&str], trial: Trial) -> Trial {
    let is_missing = tools.iter().any(|tool| Command::new(tool).arg("--version").output().is_err());
    trial.with_ignored_flag(is_missing && std::env::var_os("CI").is_none())
}

fn main() {
    macro_rules! trial {
        ($test:path) => {
            Trial::test(stringify!($test), $test)
        };
    }
    let all_tools = [&tools::TOOLS[..], &["llc-19", "llvm-mc-19", "llvm-objcopy-19"]].concat();
    let mut trials = vec![
        with(&tools::TOOLS, trial!(programs::branches_reach_far)),
        with(&tools::TOOLS, trial!(programs::inline_fills_call_nothing)),
        with(&tools::TOOLS, trial!(programs::calls_cross_to_clang_and_back)),
        with(&all_tools, trial!(programs::unusual_calls_cross_to_llc_and_back)),
        trial!(tutorial::its_steps_make_this_crate),
        trial!(tutorial::its_excerpts_are_real),
        with(&tools::TOOLS, trial!(tutorial::its_output_is_real)),
        with(&tools::TOOLS, trial!(values::the_code_computes)),
        trial!(values::every_pattern_is_tried),
        trial!(inspect::coverage_can_pass_over_failures),
        trial!(inspect::coverage_counts_generic_rewrites),
        with(&["dot"], trial!(inspect::names_stay_text_in_pictures)),
        trial!(inspect::pictures_say_that_they_need_graphviz),
    ];
    for name in ["switches.c", "pointers.c", "frames.c", "convention.c"] {
        trials.push(with(
            &all_tools,
            Trial::test(format!("programs/{name}"), move || programs::runs_as_on_the_host(name)),
        ));
    }
    for name in ["explain.txt", "coverage.txt", "graph.txt", "compile.txt"] {
        trials.push(Trial::test(format!("inspect/{name}"), move || inspect::transcript(name)));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
