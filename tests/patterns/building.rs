//! What `cargo build` does with pattern files.

/// `TRYBUILD=overwrite cargo test` blesses the messages.
#[test]
fn mistakes_fail_the_build() {
    trybuild::TestCases::new().compile_fail("patterns/errors/*.rs");
}

/// Cargo rebuilds a crate when a file changes that rustc has listed beside its output.
#[test]
fn editing_an_included_file_rebuilds() {
    let listed = std::env::current_exe().unwrap().with_extension("d");
    let listed = std::fs::read_to_string(listed).unwrap().replace('\\', "/");
    assert!(listed.contains("toy/toy.td") && listed.contains("toy/machine.td"), "{listed}");
}
