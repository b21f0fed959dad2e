//! What `cargo build` does with pattern files.

/// `TRYBUILD=overwrite cargo test` blesses the messages.
#[test]
fn mistakes_fail_the_build() {
    // trybuild builds the macro anew with the workspace's profile, and optimizing it takes minutes.
    const LEVEL: &str = "CARGO_PROFILE_DEV_BUILD_OVERRIDE_OPT_LEVEL";
    if std::env::var_os(LEVEL).is_none() {
        let mut again = std::process::Command::new(std::env::current_exe().unwrap());
        let output = again.arg("mistakes_fail_the_build").env(LEVEL, "0").output().unwrap();
        let (out, err) =
            (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
        assert!(output.status.success() && out.contains("1 passed"), "{out}{err}");
        return;
    }
    trybuild::TestCases::new().compile_fail("patterns/errors/*.rs");
}

/// Cargo rebuilds a crate when a file changes that rustc has listed beside its output.
#[test]
fn editing_an_included_file_rebuilds() {
    let listed = std::env::current_exe().unwrap().with_extension("d");
    let listed = std::fs::read_to_string(listed).unwrap().replace('\\', "/");
    assert!(listed.contains("toy/toy.td") && listed.contains("toy/machine.td"), "{listed}");
}
