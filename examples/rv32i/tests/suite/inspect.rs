//! The commands that every target gets: `explain`, `coverage` and `graph`.

use crate::{COMMAND, run};
use libtest_mimic::Failed;
use std::path::{Path, PathBuf};

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/inspect")
}

fn isel(arguments: &str) -> Result<(bool, String), Failed> {
    run(&folder(), COMMAND, &format!("{arguments} --mcpu generic-rv32"))
}

/// Each `$` line of the file is followed by what those arguments print.
/// `SNAPSHOTS=overwrite cargo test` blesses it.
pub fn transcript(name: &str) -> Result<(), Failed> {
    let (path, mut actual) = (folder().join(name), String::new());
    for arguments in std::fs::read_to_string(&path)?.lines().filter_map(|it| it.strip_prefix("$ "))
    {
        let (succeeds, printed) = isel(arguments)?;
        let status = if succeeds { "" } else { "(fails)\n" };
        actual += &format!("$ {arguments}\n{}\n{status}\n", printed.trim_end());
    }
    let expected = snapbox::Data::read_from(&path, None).raw();
    Ok(snapbox::Assert::new().action_env("SNAPSHOTS").try_eq(None, actual.into(), expected)?)
}

pub fn coverage_can_pass_over_failures() -> Result<(), Failed> {
    let (succeeds, printed) = isel("coverage cases.ll explain.txt --keep-going")?;
    let warning = "warning: 1 of 2 functions could not be selected, and 1 modules not read";
    assert!(succeeds && printed.contains(warning), "{printed}");
    Ok(())
}

pub fn coverage_counts_generic_rewrites() -> Result<(), Failed> {
    let (_, printed) = isel("coverage cases.ll --keep-going --generic --format lcov")?;
    let files = printed.split("end_of_record").filter(|file| !file.contains("\nLH:0\n"));
    let files: Vec<_> =
        files.filter_map(|file| file.trim().lines().next()?.strip_prefix("SF:")).collect();
    assert_eq!(files, ["combine.td", "expand.td"], "{printed}");
    Ok(())
}

pub fn names_stay_text_in_pictures() -> Result<(), Failed> {
    let (succeeds, svg) = isel("graph odd.ll --format svg")?;
    let title = r"@&quot;a\22]; &lt;b&gt; &amp; {c|d}&quot;, %&quot;é\\&quot;";
    assert!(succeeds && svg.contains(title), "{svg}");
    Ok(())
}

pub fn pictures_say_that_they_need_graphviz() -> Result<(), Failed> {
    let (scratch, mut command) = (tempfile::tempdir()?, std::process::Command::new(COMMAND));
    command.args(["graph", "--mcpu=generic-rv32", "-o=dag.svg"]).arg(folder().join("odd.ll"));
    let output = command.env("PATH", "").current_dir(&scratch).output()?;
    assert!(String::from_utf8(output.stderr)?.contains("SVG needs Graphviz's `dot`"));
    assert_eq!((output.status.code(), scratch.path().read_dir()?.count()), (Some(1), 0));
    Ok(())
}
