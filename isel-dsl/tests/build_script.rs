//! `build_script`, as Cargo runs it. This is one test, since it sets the process's folder and `OUT_DIR`.

use std::fs;

use isel_dsl::source::Options;
use isel_dsl::{build_script, build_script_to};

#[test]
fn each_target_gets_its_own_patterns() {
    let package = tempfile::tempdir().unwrap();
    std::env::set_current_dir(&package).unwrap();
    // SAFETY: no other thread of this test reads the environment.
    unsafe { std::env::set_var("OUT_DIR", package.path().join("out")) };
    let root = "include \"isel/prelude.td\"\ninclude \"rules.td\"\n#ifdef MORE\ndef MORE : Instruction;\n#endif";
    for folder in ["a", "b", "c"] {
        fs::create_dir(folder).unwrap();
        fs::write(format!("{folder}/target.td"), root).unwrap();
    }
    for (file, name) in [("a/rules.td", "OF_A"), ("b/rules.td", "OF_B"), ("rules.td", "STRAY")] {
        fs::write(file, format!("def {name} : Instruction;")).unwrap();
    }
    let plain = Options::default();
    let more = Options { defines: vec!["MORE".into()], ..Options::default() };

    let a = build_script("a/target.td", &plain).unwrap();
    assert_eq!(a, package.path().join("out/target.rs"));
    assert_eq!(build_script("a/target.td", &plain).unwrap(), a);
    for (file, options) in [("b/target.td", &plain), ("a/target.td", &more)] {
        let error = build_script(file, options).unwrap_err().to_string();
        assert!(error.starts_with(&format!("{file} would overwrite")), "{error}");
        assert!(error.contains("target.rs, which was made from a/target.td"), "{error}");
    }
    let b = build_script_to("b/target.td", "b/target.rs", &plain).unwrap();
    for (file, name) in [(a, "OF_A"), (b, "OF_B")] {
        assert!(fs::read_to_string(file).unwrap().contains(name));
    }

    // The only `rules.td` that this one could find is in the current folder.
    let error = build_script_to("c/target.td", "c.rs", &plain).unwrap_err();
    assert_eq!(error.to_string(), "c/target.td has errors");
}
