//! Runs the programs that the tests need.

use libtest_mimic::{Failed, Trial};
use std::io::{Seek, Write};
use std::process::{Command, Output};

/// Without one of these programs the test is ignored, except in CI, where it fails.
pub fn with_tools(trial: Trial, tools: &[&str]) -> Trial {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let is_installed = |tool| std::env::split_paths(&path).any(|folder| folder.join(tool).exists());
    trial.with_ignored_flag(!tools.iter().all(is_installed) && std::env::var_os("CI").is_none())
}

pub fn with_llvm(trial: Trial) -> Trial {
    with_tools(trial, &["llc-19", "llvm-mc-19", "FileCheck-19"])
}

pub fn output(command: &mut Command, input: impl AsRef<[u8]>) -> Result<Output, Failed> {
    let mut file = tempfile::tempfile()?;
    file.write_all(input.as_ref())?;
    file.rewind()?;
    Ok(command.stdin(file).output().map_err(|error| format!("{command:?}: {error}"))?)
}

/// What a command that must succeed prints.
pub fn stdout(command: &mut Command, input: &str) -> Result<String, Failed> {
    let output = output(command, input)?;
    if !output.status.success() {
        return Err(
            format!("{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr)).into()
        );
    }
    Ok(String::from_utf8(output.stdout)?)
}
