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

/// Git on Windows checks a symbolic link out as a text file.
#[test]
fn no_crate_needs_a_symbolic_link() {
    let mut folders = vec![std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("..")];
    while let Some(folder) = folders.pop() {
        for entry in folder.read_dir().unwrap().map(Result::unwrap) {
            let (path, kind) = (entry.path(), entry.file_type().unwrap());
            let is_crate = |folder: &std::path::Path| folder.join("Cargo.toml").exists();
            if entry.file_name() == "target" || folder.ends_with("..") && !is_crate(&path) {
                continue;
            }
            assert!(!kind.is_symlink(), "{} is a symbolic link", path.display());
            folders.extend(kind.is_dir().then_some(path));
        }
    }
}

/// A copy that is newer than the build that made it would have Cargo build again.
#[test]
fn copies_of_code_blocks_cause_no_rebuild() {
    let listed =
        std::fs::read_to_string(std::env::current_exe().unwrap().with_extension("d")).unwrap();
    let files = listed.lines().filter_map(|line| line.strip_suffix(':'));
    let copies: Vec<_> = files.filter(|file| file.contains("isel-blocks")).collect();
    assert!(copies.iter().any(|copy| copy.ends_with("toy.td")), "{listed}");
    let age =
        |path: String| std::fs::metadata(path).unwrap().modified().unwrap().elapsed().unwrap();
    let year = std::time::Duration::from_secs(365 * 86_400);
    assert!(copies.iter().all(|copy| age(copy.replace("\\ ", " ")) > year));
}
