//! The TableGen front end, on the files beside this one and on generated ones.
//!
//! `records/NAME.td` gives `NAME.txt`, and `NAME.json` if that exists. `errors/NAME.td` gives the
//! messages in `NAME.txt`.

mod limits;

use std::path::{Path, PathBuf};

use isel_dsl::eval::{Loaded, load};
use isel_dsl::source::{Input, Options};
use libtest_mimic::{Arguments, Trial};
use snapbox::{Data, assert_data_eq};

fn main() {
    // So that messages show short paths.
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tablegen")).unwrap();
    let mut trials = limits::trials();
    for (folder, check) in [("records", records as fn(&Path)), ("errors", errors)] {
        let mut paths: Vec<PathBuf> =
            std::fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
        paths.retain(|path| path.extension().is_some_and(|it| it == "td"));
        paths.sort();
        trials.extend(
            paths.into_iter().map(|path| trial(path.display().to_string(), move || check(&path))),
        );
    }
    trials.push(trial("places", places));
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn trial(name: impl Into<String>, check: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, || {
        check();
        Ok(())
    })
}

fn load_text(name: &str, text: String) -> Loaded {
    load(&Input::Text { name: name.into(), text }, &Options::default())
}

fn messages(loaded: &Loaded) -> String {
    loaded.diagnostics.render(&loaded.sources, false)
}

fn printed(loaded: &Loaded, json: bool) -> String {
    let records = loaded.records.as_ref().unwrap_or_else(|| panic!("{}", messages(loaded)));
    let mut out = vec![];
    if json { records.print_json(&loaded.sources, &mut out) } else { records.print(&mut out) }
        .unwrap();
    String::from_utf8(out).unwrap()
}

fn snapshot(path: &Path, extension: &str) -> Data {
    Data::read_from(&path.with_extension(extension), Some(snapbox::data::DataFormat::Text)).raw()
}

fn records(path: &Path) {
    let loaded = load(&Input::Path(path.into()), &Options::default());
    assert_data_eq!(printed(&loaded, false), snapshot(path, "txt"));
    if path.with_extension("json").exists() {
        assert_data_eq!(printed(&loaded, true), snapshot(path, "json"));
    }
    let text = std::fs::read_to_string(path).unwrap();
    for line_end in ["\r\n", "\r"] {
        let untidy = format!("\u{feff}{}", text.replace('\n', line_end).replace("  ", "\t"));
        let untidy = load_text(path.to_str().unwrap(), untidy);
        assert_eq!(printed(&untidy, false), printed(&loaded, false));
    }
}

fn errors(path: &Path) {
    let loaded = load(&Input::Path(path.into()), &Options::default());
    assert!(loaded.records.is_none());
    assert_eq!(loaded.sources.paths().next(), Some(path));
    assert_data_eq!(messages(&loaded), snapshot(path, "txt"));
}

/// Later phases can point into a record, though equal values are shared.
fn places() {
    let text = "def op; def reg;
        class Pat<dag source> { dag Source = source; int Cost = 0; code Body = [{ body }]; }
        def Earlier : Pat<(op 1, reg:$a)>;
        multiclass Family<int n> { def _one : Pat<(op n, reg:$a)>; }
        let Cost = 5 in
        defm Member : Family<1>;";
    let Loaded { records, sources, .. } = load_text("places.td", text.into());
    let records = records.unwrap();
    let id = records.def("Member_one").unwrap();
    let [source, body] = ["Source", "Body"].map(|name| records.field(id, name).unwrap());
    let spans = [
        records.span(id),
        records.defm_chain(id)[0],
        records.dag_span(id, source),
        records.dag_arg_span(id, source, 1),
        records.field_span(id, "Cost"),
        records.code_span(id, body),
    ];
    assert_eq!(
        spans.map(|span| (sources.location(span).line, sources.text(span))),
        [(4, "_one"), (6, "Family"), (4, "op"), (4, "reg:$a"), (5, "Cost"), (2, " body ")]
    );
}
