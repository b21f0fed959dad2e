//! GNU make reads the rules of `-d` as they are meant.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Output};
use std::time::{Duration, UNIX_EPOCH};

use libtest_mimic::{Arguments, Failed, Trial};

#[rustfmt::skip]
const NAMES: &[&str] = &[
    "plain", "a b", "a=b", "a:=b", "a+=b", "a:b", "a;b", "a#b", "a$b", "$(shell x)y", "a%b", "a|b",
    "a*b", "a?b", "a[x]b", "a&", "~", "a(b)c", "é", r"a\b", r"a\ b", r"a\:b", r"a\;b", r"a\#b",
    r"a\=b", r"a\%b", r"a\*b", r"a\\b*",
];

fn isel(folder: &Path, root: &str, output: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_isel"));
    command.current_dir(folder).args(["records", root, "-o", output, "-d", "rule"]);
    command.output().unwrap()
}

/// With `name` as the root, the included file or the output, make rebuilds after an edit to either
/// input, and not otherwise.
fn rebuilds_when_it_must(name: &str) -> Result<(), Failed> {
    for names in [[name, "part", "out"], ["root", name, "out"], ["root", "part", name]] {
        let [root, part, output] = names;
        let folder = tempfile::tempdir()?;
        let path = |name| folder.path().join(name);
        let set_time = |name, seconds| {
            let file = File::options().append(true).create(true).open(path(name))?;
            file.set_modified(UNIX_EPOCH + Duration::from_secs(seconds))
        };
        fs::write(path(root), format!("include {part:?}"))?;
        fs::write(path(part), "")?;
        assert!(isel(folder.path(), root, output).status.success());
        let rule = fs::read_to_string(path("rule"))?;
        fs::write(path("Makefile"), format!("{rule}\t@echo rebuilt\n"))?;
        // A wildcard would match this newer file.
        set_time("axb", 4000)?;
        for edited in [None, Some(root), Some(part)] {
            for input in [root, part] {
                set_time(input, if Some(input) == edited { 3000 } else { 1000 })?;
            }
            set_time(output, 2000)?;
            let mut make = Command::new("make");
            // make reads a goal with `=` as a variable, and takes no name with `%` as the default.
            make.current_dir(&folder).arg("-rs").args(output.contains('%').then_some(output));
            let Output { stdout, stderr, .. } = make.env_remove("MAKEFLAGS").output()?;
            let said = String::from_utf8([stdout, stderr].concat())?;
            assert_eq!(said, if edited.is_some() { "rebuilt\n" } else { "" }, "{rule}");
        }
    }
    Ok(())
}

fn a_name_that_make_cannot_spell_is_an_error() -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    for name in ["a\nb", "archive(member)"] {
        fs::write(folder.path().join(name), "")?;
        let errors = String::from_utf8(isel(folder.path(), name, "out").stderr)?;
        assert!(errors.contains(&format!("a make rule cannot name the file {name:?}")), "{errors}");
        assert!(!folder.path().join("out").exists() && !folder.path().join("rule").exists());
    }
    Ok(())
}

fn main() {
    let lacks_make = Command::new("make").arg("--version").output().is_err();
    let is_ignored = cfg!(windows) || lacks_make && std::env::var_os("CI").is_none();
    let trial = |&name: &&'static str| {
        Trial::test(format!("name {name}"), move || rebuilds_when_it_must(name))
            .with_ignored_flag(is_ignored)
    };
    let refusal = Trial::test("impossible names", a_name_that_make_cannot_spell_is_an_error);
    libtest_mimic::run(&Arguments::from_args(), NAMES.iter().map(trial).chain([refusal]).collect())
        .exit();
}
