//! The modules are a line, as `docs/architecture.md` says: each uses only those before it.

use std::path::Path;

const LINE: &str = "limits prelude source diagnostics records findings syntax eval model patterns \
    table lint emit driver build_script editor";

/// The text of a file, or of all files in a folder.
fn text(path: &Path) -> String {
    match path.read_dir() {
        Ok(entries) => entries.map(|entry| text(&entry.unwrap().path())).collect(),
        Err(_) => std::fs::read_to_string(path).unwrap(),
    }
}

#[test]
fn no_module_uses_a_later_one() {
    let line: Vec<_> = LINE.split(' ').collect();
    let rank = |name: &str| line.iter().position(|&module| module == name);
    let paths = regex_lite::Regex::new(r"(?m)^[^/\n]*\bcrate::(\w+|\{[^}]*)").unwrap();
    for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join("src").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        if module == "lib" {
            continue;
        }
        let own = rank(module).unwrap_or_else(|| panic!("{module} has no place in the line"));
        for found in paths.captures_iter(&text(&path)) {
            for used in found[1].trim_start_matches('{').split(',').map(str::trim) {
                assert!(rank(used).is_some_and(|rank| rank <= own), "{module} uses {used}");
            }
        }
    }
}
