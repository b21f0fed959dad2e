//! Runs programs in C and in Python that call the library.

use libtest_mimic::{Arguments, Failed, Trial};
use std::path::{Path, PathBuf};
use std::process::Command;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn library(extension: &str) -> PathBuf {
    std::env::current_exe().unwrap().with_file_name("libamdgpu_capi").with_extension(extension)
}

fn run_silently(command: &mut Command) -> Result<(), Failed> {
    let output = command.current_dir(ROOT).output()?;
    let printed = [output.stdout, output.stderr].concat();
    match output.status.success() && printed.is_empty() {
        true => Ok(()),
        false => Err(format!("{command:?}: {}", String::from_utf8_lossy(&printed)).into()),
    }
}

fn from_c(library: &Path) -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    let program = folder.path().join("caller");
    let flags = "-std=c99 -Wall -Wextra -Werror -Iinclude tests/caller.c".split(' ');
    run_silently(Command::new("cc").args(flags).arg(library).args(["-lm", "-o"]).arg(&program))?;
    run_silently(&mut Command::new(program))
}

fn from_python() -> Result<(), Failed> {
    let mut python = Command::new("python3");
    python.env("PYTHONPATH", "../examples/tinygrad").env("AMDGPU_ISEL_LIBRARY", library("so"));
    run_silently(python.args(["-B", "tests/caller.py"]))
}

fn main() {
    let lacks = |tool| {
        std::env::var_os("CI").is_none() && Command::new(tool).arg("--version").output().is_err()
    };
    let trials = vec![
        Trial::test("c_with_the_shared_library", || from_c(&library("so")))
            .with_ignored_flag(lacks("cc")),
        Trial::test("c_with_the_static_library", || from_c(&library("a")))
            .with_ignored_flag(lacks("cc")),
        Trial::test("python", from_python).with_ignored_flag(lacks("python3")),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
