//! What `cargo build` does with pattern files.

use std::fs;
use std::path::Path;
use std::process::Command;

/// `TRYBUILD=overwrite cargo test` blesses the messages.
#[test]
fn mistakes_fail_the_build() {
    trybuild::TestCases::new().compile_fail("patterns/errors/*.rs");
}

#[test]
fn editing_an_included_file_rebuilds() {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let project = tempfile::tempdir_in(scratch).unwrap();
    let write = |name: &str, text: &str| fs::write(project.path().join(name), text).unwrap();
    let manifest = format!(
        "[package]\nname = 'edited'\nedition = '2024'\n[[bin]]\nname = 'edited'\npath = 'main.rs'\n\
         [workspace]\n[dependencies]\nisel-macros.path = {:?}\nisel-runtime.path = {:?}\n",
        workspace.join("isel-macros"),
        workspace.join("isel-runtime"),
    );
    write("Cargo.toml", &manifest);
    write("Cargo.lock", &fs::read_to_string(workspace.join("Cargo.lock")).unwrap());
    write("root.td", "include \"isel/prelude.td\"\ninclude \"registers.td\"\n");
    write(
        "main.rs",
        "#![deny(warnings)]\nisel_macros::patterns!(\"root.td\");\n\
         fn main() { print!(\"{}\", reg::LAST.number()) }",
    );
    let run = |registers: &str| {
        write("registers.td", registers);
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["run", "--quiet", "--offline", "--target-dir"]).arg(scratch.join("edited"));
        let output = cargo.current_dir(&project).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    assert_eq!(run("def LAST : Register;"), "0");
    assert_eq!(run("def FIRST : Register; def LAST : Register;"), "1");
}
