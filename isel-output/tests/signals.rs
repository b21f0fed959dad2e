//! A signal that comes half way through a file. Each test runs itself again as the process to end.
#![cfg(unix)]

use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus};
use std::{env, fs};

use isel_output::Output;

const SIGNAL: &str = "ISEL_TEST_SIGNAL";

/// In the child process: replaces `out`, gets the signal with `action` set for it, and exits.
fn be_the_child(action: libc::sighandler_t) {
    let Ok(signal) = env::var(SIGNAL).map(|signal| signal.parse().unwrap()) else { return };
    // SAFETY: the action is `SIG_DFL` or `SIG_IGN`.
    unsafe { libc::signal(signal, action) };
    let print = |out: &mut dyn Write| {
        out.write_all(b"n")?;
        out.flush()?;
        // SAFETY: `raise` has no precondition.
        unsafe { libc::raise(signal) };
        out.write_all(b"ew")
    };
    let outcome = isel_output::write([Output::new("out".as_ref(), print)], []);
    std::process::exit(outcome.is_err().into());
}

/// How the child process of `test` ends, and the text of each file that it leaves.
fn run_child(test: &str, signal: libc::c_int) -> (ExitStatus, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("out"), "old").unwrap();
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", test]).env(SIGNAL, signal.to_string()).current_dir(&folder);
    let status = command.output().unwrap().status;
    let files = folder.path().read_dir().unwrap();
    (status, files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect())
}

#[test]
fn a_signal_leaves_only_the_old_file() {
    be_the_child(libc::SIG_DFL);
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
        let (status, files) = run_child("a_signal_leaves_only_the_old_file", signal);
        assert_eq!((status.signal(), files), (Some(signal), vec!["old".to_owned()]));
    }
}

#[test]
fn an_ignored_signal_stays_ignored() {
    be_the_child(libc::SIG_IGN);
    let (status, files) = run_child("an_ignored_signal_stays_ignored", libc::SIGHUP);
    assert_eq!((status.code(), files), (Some(0), vec!["new".to_owned()]));
}
