//! When `isel verify` fails. A script stands in for z3, so that its answers are known.

#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use tempfile::TempDir;

/// It is proved without z3.
const PLAIN: &str = "def : Rewrite<Combine, (add i32:$a, 0), (i32 $a)>;";
/// It is right, and only z3 can tell.
const HARD: &str = "def : Rewrite<Combine, (sub (or i32:$a, i32:$b), (and $a, $b)), (xor $a, $b)>;";
const SKIPPED: &str = "def : Rewrite<Combine, (fsin f32:$a), (fcos $a)>;";

struct Project(TempDir);

impl Project {
    /// Its z3 runs these shell commands for each query.
    fn new(answer: &str) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        project.answer(answer);
        project
    }

    fn answer(&self, commands: &str) {
        let z3 = self.0.path().join("z3");
        fs::write(&z3, format!("#!/bin/sh\n[ \"$1\" = -version ] && exit\n{commands}\n")).unwrap();
        fs::set_permissions(z3, fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// The exit code and standard error.
    fn verify(&self, patterns: &[&str], args: &str) -> (i32, String) {
        let (folder, text) = (self.0.path(), patterns.join("\n"));
        fs::write(folder.join("a.td"), format!("include \"isel/prelude.td\"\n{text}\n")).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_isel"));
        command.current_dir(folder).env("PATH", folder).args(["verify", "a.td"]);
        let output = command.args(args.split_whitespace()).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
    }

    #[track_caller]
    fn passes(&self, patterns: &[&str], args: &str) {
        assert_eq!(self.verify(patterns, args), (0, String::new()));
    }

    #[track_caller]
    fn fails(&self, patterns: &[&str], args: &str, message: &str) {
        let (code, errors) = self.verify(patterns, args);
        assert!(code == 1 && errors.contains(message), "{code}: {errors}");
    }
}

/// One test, since a script cannot run while another thread's child still has it open for writing.
#[test]
fn exit_statuses() {
    a_crash_of_z3_is_no_time_out();
    a_run_must_prove_something();
    a_baseline_limits_what_lacks_a_proof();
    a_query_gets_more_time_before_it_fails_a_run();
}

fn a_crash_of_z3_is_no_time_out() {
    for answer in [
        "echo unknown",
        "echo timeout",
        "echo '(error \"tactic failed: canceled\")'",
        "echo '(error \"out of memory\")'; exit 101",
    ] {
        Project::new(answer).passes(&[PLAIN, HARD], "");
    }
    for (answer, message) in [
        ("kill -SEGV $$", "z3 failed: it gave no answer, and ended with signal: 11"),
        ("echo unsat; kill -ABRT $$", "z3 failed: it gave `unsat`, and ended with signal: 6"),
        ("exit 0", "z3 failed: it gave no answer, and ended with exit status: 0"),
        ("echo ASSERTION VIOLATION >&2; exit 114", "it gave `ASSERTION VIOLATION`"),
        ("echo sat", "z3 failed: it gave `sat`"),
    ] {
        Project::new(answer).fails(&[PLAIN, HARD], "", message);
    }
}

fn a_run_must_prove_something() {
    let project = Project::new("echo unknown");
    for patterns in [&[][..], &[HARD], &[SKIPPED]] {
        project.fails(patterns, "", "no pattern was proved");
    }
    project.fails(&[PLAIN, SKIPPED], "--only fsin", "no pattern was proved");
    project.fails(&[SKIPPED], "--mutate", "no mutant was caught");
    let broken = "def : Rewrite<Late, (add i32:$a, ImmLeaf<i32, [{ imm == }]>), (i32 $a)>;";
    project.fails(&[PLAIN, broken], "", "this is not valid Rust");
    let unused = "def twice : PatFrag<(ops node:$a), (add $a, $a)>;";
    project.passes(&[PLAIN, unused], "");
    project.fails(&[PLAIN, unused], "--deny unused_fragment", "twice");
}

fn a_baseline_limits_what_lacks_a_proof() {
    let project = Project::new("echo unsat");
    let stored = project.0.path().join("b");
    project.passes(&[PLAIN, HARD], "--strict");
    project.fails(&[PLAIN, SKIPPED], "--strict", "too many patterns for (fsin) are skipped: 1");
    project.fails(&[PLAIN], "--baseline b", "cannot read the baseline 'b'");

    project.passes(&[PLAIN, HARD, SKIPPED], "--baseline b --bless");
    let text = fs::read_to_string(&stored).unwrap();
    assert!(
        text.starts_with("isel baseline 1\n") && text.ends_with("\nskipped 1 (fsin)\n"),
        "{text}"
    );
    project.passes(&["\n", &SKIPPED.replace("$a", "$x"), HARD], "--baseline b");
    project.passes(&[PLAIN], "--baseline b");
    let more = SKIPPED.replace("f32", "f64");
    project.fails(
        &[PLAIN, SKIPPED, &more],
        "--baseline b",
        "skipped: 2, where the baseline allows 1",
    );
    let defined =
        "def own : SDNode<\"OWN\", SDTIntUnaryOp>; def : Rewrite<Late, (own i32:$a), (abs $a)>;";
    project.fails(&[PLAIN, defined], "--baseline b", "for (own) are by definition: 1");
    project.answer("echo unknown");
    project.fails(&[PLAIN, HARD], "--baseline b", "for (sub (or) (and)) are unknown: 1");

    fs::write(&stored, "isel baseline 1\nunknown 1 (fsin)\n").unwrap();
    project.passes(&[PLAIN, SKIPPED], "--baseline b");
    fs::write(&stored, &text).unwrap();

    let wrong = "def : Rewrite<Late, (add i32:$a, 1), (i32 $a)>;";
    project.fails(&[PLAIN, wrong], "--baseline b --bless", "this pattern is wrong");
    assert_eq!(fs::read_to_string(&stored).unwrap(), text);
    for (text, message) in [
        ("isel baseline 2\n", "b:1: its format is '2', and this isel reads 1"),
        ("isel baseline 1\n<<<<<<< HEAD\n", "b:2: expected one of"),
    ] {
        fs::write(&stored, text).unwrap();
        project.fails(&[PLAIN], "--baseline b", message);
        project.passes(&[PLAIN], "--baseline b --bless");
    }
}

fn a_query_gets_more_time_before_it_fails_a_run() {
    let project = Project::new("[ \"${2#-t:}\" -gt 10000 ] && echo unsat || echo unknown");
    project.fails(&[HARD], "--time-limit 1", "no pattern was proved");
    project.passes(&[HARD], "--time-limit 1 --strict");
}
