//! Links, modes, descriptors and failures.
#![cfg(unix)]

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use isel_output::Output;
use tempfile::TempDir;

/// A folder that holds the file `out`, with the text "old".
fn folder() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out");
    fs::write(&out, "old").unwrap();
    (folder, out)
}

fn write(path: &Path, inputs: &[&Path]) -> Result<(), String> {
    isel_output::write([Output::bytes(path, b"new")], inputs.iter().copied())
        .map_err(|error| error.to_string())
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}

fn count(folder: &TempDir) -> usize {
    folder.path().read_dir().unwrap().count()
}

#[test]
fn a_file_keeps_its_mode_and_a_new_one_gets_the_usual_mode() {
    let (folder, out) = folder();
    let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o7777;
    let fresh = folder.path().join("fresh");
    write(&fresh, &[]).unwrap();
    assert_eq!(mode(&fresh), mode(&out));
    for wanted in [0o600, 0o444, 0o775] {
        fs::set_permissions(&out, Permissions::from_mode(wanted)).unwrap();
        write(&out, &[]).unwrap();
        assert_eq!((mode(&out), &*read(&out)), (wanted, "new"));
    }
}

#[test]
fn links_are_followed_and_never_replaced() {
    let (folder, out) = folder();
    let path = |name| folder.path().join(name);
    fs::create_dir(path("sub")).unwrap();
    let links = [
        ("sub/first", "../second"),
        ("second", "out"),
        ("dangling", "sub/made"),
        ("lost", "no/such"),
        ("cycle", "cycle"),
    ];
    for (link, target) in links {
        symlink(target, path(link)).unwrap();
    }
    write(&path("sub/first"), &[]).unwrap();
    write(&path("dangling"), &[]).unwrap();
    assert_eq!([read(&out), read(&path("sub/made"))], ["new", "new"]);
    assert!(write(&path("lost"), &[]).unwrap_err().contains("lost': No such file"));
    assert!(write(&path("cycle"), &[]).unwrap_err().contains("symbolic links"));
    assert!(links.iter().all(|(link, _)| path(link).is_symlink()));
}

#[test]
fn the_name_of_a_folder_is_refused() {
    let (folder, _) = folder();
    for name in ["", "absent/", "absent/."] {
        let error = write(&folder.path().join(name), &[]).unwrap_err();
        assert!(error.contains("directory"), "{name}: {error}");
    }
    assert_eq!(count(&folder), 1);
}

#[cfg(target_os = "linux")]
#[test]
fn a_link_to_a_descriptor_writes_at_its_position() {
    use std::os::fd::AsRawFd;
    let (folder, out) = folder();
    let mut file = File::create(&out).unwrap();
    let link = folder.path().join("link");
    symlink(format!("/proc/self/fd/{}", file.as_raw_fd()), &link).unwrap();
    file.write_all(b"before ").unwrap();
    write(&link, &[]).unwrap();
    file.write_all(b" after").unwrap();
    assert_eq!((&*read(&out), link.is_symlink()), ("before new after", true));
}

#[test]
fn a_pipe_is_written_in_place() {
    let (folder, out) = folder();
    let pipe = folder.path().join("pipe");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    std::thread::scope(|scope| {
        scope.spawn(|| write(&pipe, &[&out]).unwrap());
        assert_eq!(read(&pipe), "new");
    });
    assert!(!pipe.is_file());
}

#[test]
fn an_input_is_refused_under_any_name() {
    let (folder, out) = folder();
    let [soft, hard, dotted] = ["soft", "hard", "./out"].map(|name| folder.path().join(name));
    symlink("out", &soft).unwrap();
    fs::hard_link(&out, &hard).unwrap();
    for name in [&out, &soft, &hard, &dotted] {
        for (output, input) in [(name, &out), (&out, name)] {
            let wanted = format!("cannot write '{}': it is also an input", output.display());
            assert_eq!(write(output, &[input]), Err(wanted));
        }
    }
    assert_eq!(read(&out), "old");
}

#[test]
fn one_failure_leaves_all_outputs_alone() {
    let (folder, out) = folder();
    let [other, again] = ["other", "./out"].map(|name| folder.path().join(name));
    let failing = Output::new(&other, |_| Err(io::Error::other("no ink")));
    let seconds = [(failing, "other': no ink"), (Output::bytes(&again, b""), "for two outputs")];
    for (second, message) in seconds {
        let error = isel_output::write([Output::bytes(&out, b"new"), second], []).unwrap_err();
        assert!(error.to_string().ends_with(message), "{error}");
        assert_eq!((&*read(&out), count(&folder)), ("old", 1));
    }
}
