//! The tests of the `amdgpu-isel` command.
//!
//! - `code/**/*.ll`: llc-19 finishes and verifies the selected code, llvm-mc-19 assembles it, and
//!   the file's FileCheck lines (`CHECK`, and the CPU in capitals) hold. `scripts/update-checks` writes those.
//! - `native/*.ll`: the same for the native back end, whose object must also be llvm-mc's.
//! - `errors/*.ll`: each part between `; -----` lines is refused with the message in the `.stderr`
//!   file. `SNAPSHOTS=overwrite cargo test` blesses those.
//!
//! A file or a part names its CPUs in a `; CPUS:` line, and any features in a `; MATTR:` line. With
//! `; PREPARED: by llc`, llc prepares it first. A part with `; BACKEND: native` is refused by that back end.

mod assembly;
mod code;
mod command;
mod conventions;
mod cpus;
mod encodings;
mod front_ends;
mod memory_model;
mod native;
mod native_encodings;
mod opcodes;
mod opencl;
mod process;
mod r600_machine;
mod r600_values;
mod records;
mod sweep;
mod update_checks;

use libtest_mimic::{Arguments, Failed, Trial};
use std::path::{Path, PathBuf};

fn files(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let within = |path: PathBuf| if path.is_dir() { files(&path) } else { vec![path] };
    paths
        .into_iter()
        .flat_map(within)
        .filter(|path| path.extension() == Some("ll".as_ref()))
        .collect()
}

/// The rest of the line that starts with `; KEY:`.
fn header<'a>(source: &'a str, key: &str) -> &'a str {
    let value = source
        .lines()
        .find_map(|line| line.strip_prefix("; ")?.strip_prefix(key)?.strip_prefix(':'));
    value.unwrap_or_default().trim()
}

fn errors(path: &Path) -> Result<(), Failed> {
    let mut messages = String::new();
    for part in std::fs::read_to_string(path)?.split("; -----\n") {
        for cpu in header(part, "CPUS").split(' ') {
            let mut options = amdgpu_target::Options::new(cpu);
            options.features = header(part, "MATTR").to_owned();
            let error = match header(part, "BACKEND") {
                "native" => {
                    amdgpu_target::compile(part, &options, amdgpu_target::FileType::Loadable).err()
                }
                _ => amdgpu_target::select(part, &options).err(),
            };
            let error = error.ok_or(format!("{cpu} accepts:\n{part}"))?;
            // The lines of the nearest patterns change with every edit of a pattern file.
            let error = error.to_string();
            let (error, _) = error.split_once("\n  = note: the nearest").unwrap_or((&error, ""));
            messages += &format!("{error}\n\n");
        }
    }
    let expected = snapbox::Data::read_from(&path.with_extension("stderr"), None).raw();
    let assert = snapbox::Assert::new().action_env("SNAPSHOTS");
    Ok(assert.try_eq(None, messages.into(), expected)?)
}

fn update_checks(paths: impl Iterator<Item = PathBuf>) {
    for path in paths {
        if let Err(why) = update_checks::update(&path) {
            eprintln!("error: {}: {}", path.display(), why.message().unwrap_or_default());
            std::process::exit(1);
        }
    }
}

/// The entries of the table of refusals are the cases of `listed.ll`, which are refused.
fn refusals_are_listed() -> Result<(), Failed> {
    let (_, section) = include_str!("../../../docs/amdgpu.md")
        .split_once("## What is refused")
        .ok_or("no list")?;
    let rows = section.lines().filter(|line| line.starts_with('|')).skip(2);
    let entries: Vec<_> =
        rows.filter_map(|row| row.split('|').nth(2)).flat_map(|it| it.trim().split("; ")).collect();
    let cases =
        include_str!("../errors/listed.ll").split("; -----\n").map(|part| header(part, "LISTED"));
    assert_eq!(entries, cases.collect::<Vec<_>>());
    Ok(())
}

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests");
    if std::env::args_os().nth(1).is_some_and(|first| first == "--update-checks") {
        return update_checks(std::env::args_os().skip(2).map(PathBuf::from));
    }
    if std::env::var_os("SNAPSHOTS").is_some_and(|action| action == "overwrite") {
        let is_written =
            |it: &PathBuf| std::fs::read(it).unwrap().starts_with(update_checks::NOTE.as_bytes());
        update_checks(files(&root.join("code")).into_iter().filter(is_written));
    }
    let name = |path: &Path| path.strip_prefix(&root).unwrap().display().to_string();
    let mut trials = command::trials();
    trials.extend(assembly::trials());
    trials.push(Trial::test("refusals_are_listed", refusals_are_listed));
    trials.extend(conventions::trials());
    trials.extend(front_ends::trials());
    trials.extend(cpus::trials());
    trials.extend(memory_model::trials());
    trials.extend(native::trials());
    trials.extend(native_encodings::trials());
    trials.extend(opcodes::trials());
    trials.extend(opencl::trials());
    trials.extend(r600_values::trials());
    trials.extend(sweep::trials(&root));
    trials.extend(update_checks::trials());
    for path in files(&root.join("errors")) {
        trials.push(Trial::test(name(&path), move || errors(&path)));
    }
    for path in files(&root.join("code")) {
        for cpu in header(&std::fs::read_to_string(&path).unwrap(), "CPUS").split(' ') {
            let (name, path, cpu) =
                (format!("{}::{cpu}", name(&path)), path.clone(), cpu.to_owned());
            trials.push(process::with_llvm(Trial::test(name, move || code::check(&path, &cpu))));
        }
    }
    for path in files(&root.join("native")) {
        for cpu in header(&std::fs::read_to_string(&path).unwrap(), "CPUS").split(' ') {
            let (name, path, cpu) =
                (format!("{}::{cpu}", name(&path)), path.clone(), cpu.to_owned());
            trials.push(process::with_tools(
                Trial::test(name, move || native::check(&path, &cpu)),
                &native::TOOLS,
            ));
        }
    }
    for path in files(&root.join("code/control")) {
        let source = std::fs::read_to_string(&path).unwrap();
        let cpu = header(&source, "CPUS").rsplit(' ').next().unwrap().to_owned();
        let name = format!("{}::prepared", name(&path));
        trials
            .push(process::with_llvm(Trial::test(name, move || code::check_prepared(&path, &cpu))));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
