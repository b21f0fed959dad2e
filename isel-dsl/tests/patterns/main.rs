//! The model and the patterns, on the files beside this one and on generated ones.
//!
//! `NAME.txt` holds, for `expand/NAME.td`, the patterns and the steps of their results; for
//! `llvm/NAME.td`, the listing in LLVM's form; for `errors/NAME.td`, the messages; and for
//! `check/NAME.td`, the messages of all phases and lints together.

mod declarations;
mod limits;
mod steps;

use std::path::{Path, PathBuf};

use isel_dsl::model::Model;
use isel_dsl::patterns::Patterns;
use isel_dsl::patterns::display::Printer;
use isel_dsl::records::Records;
use isel_dsl::source::{Input, Options, Sources};
use libtest_mimic::{Arguments, Trial};
use snapbox::data::DataFormat;
use snapbox::{Data, assert_data_eq};

fn main() {
    // So that messages show short paths.
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/patterns")).unwrap();
    let mut trials = limits::trials();
    trials.extend(declarations::trials());
    for folder in ["expand", "llvm", "errors", "check"] {
        let mut paths: Vec<PathBuf> =
            std::fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
        paths.retain(|path| path.extension().is_some_and(|it| it == "td"));
        paths.sort();
        trials.extend(
            paths
                .into_iter()
                .map(|path| trial(path.display().to_string(), move || check_file(folder, &path))),
        );
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn trial(name: impl Into<String>, check: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, || {
        check();
        Ok(())
    })
}

struct Expanded {
    records: Records,
    sources: Sources,
    model: Model,
    patterns: Patterns,
}

/// The error is the messages.
fn expand(input: &Input) -> Result<Expanded, String> {
    let options = Options { include_dirs: vec![PathBuf::new()], ..Options::default() };
    let mut loaded = isel_dsl::eval::load(input, &options);
    let Some(records) = loaded.records else {
        panic!("{}", loaded.diagnostics.render(&loaded.sources, false))
    };
    let (model, patterns) = isel_dsl::limits::on_large_stack(|| {
        let mut model = isel_dsl::model::build(&records, &mut loaded.diagnostics);
        let patterns = isel_dsl::patterns::expand(
            &records,
            &mut model,
            &loaded.sources,
            &mut loaded.diagnostics,
        );
        (model, patterns)
    });
    match loaded.diagnostics.is_empty() {
        true => Ok(Expanded { records, sources: loaded.sources, model, patterns }),
        false => Err(loaded.diagnostics.render(&loaded.sources, false)),
    }
}

/// Expands `text` over the machine that the files share.
fn expand_text(text: &str) -> Result<Expanded, String> {
    expand(&Input::Text { name: "test.td".into(), text: format!("include \"machine.td\"\n{text}") })
}

fn check_file(folder: &str, path: &Path) {
    let input = Input::Path(path.into());
    let actual = if folder == "check" { messages(&input) } else { listing(folder, &input) };
    assert_data_eq!(
        actual,
        Data::read_from(&path.with_extension("txt"), Some(DataFormat::Text)).raw()
    );
}

fn messages(input: &Input) -> String {
    let options = Options { include_dirs: vec![PathBuf::new()], ..Options::default() };
    let output = isel_dsl::check(input, &options);
    output.diagnostics.render(&output.sources, false)
}

fn listing(folder: &str, input: &Input) -> String {
    match (expand(input), folder) {
        (Err(messages), "errors") => messages,
        (Err(messages), _) => panic!("{messages}"),
        (Ok(_), "errors") => panic!("there is no error"),
        (Ok(Expanded { records, sources, model, patterns }), _) => {
            let printer = Printer { records: &records, model: &model, patterns: &patterns };
            match folder {
                "llvm" => printer.llvm_listing().to_string(),
                _ => {
                    format!("{}\n{}", printer.listing(&sources), steps::listing(printer, &sources))
                }
            }
        }
    }
}
