//! Follows `docs/tutorial.md`.

use crate::{COMMAND, run};
use isel_dsl::source::Input;
use libtest_mimic::Failed;
use std::collections::BTreeMap;
use std::path::Path;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Each fenced block: the line that leads to it, its language and its text.
fn blocks() -> Result<Vec<[String; 3]>, Failed> {
    let text = std::fs::read_to_string(Path::new(ROOT).join("../../docs/tutorial.md"))?;
    let text = text.replace("\r\n", "\n");
    let pieces: Vec<_> = text.split("```").collect();
    let block = |pair: &[&str]| {
        let (language, body) = pair[1].split_once('\n')?;
        Some([pair[0].trim_end().lines().last().unwrap_or(""), language, body].map(str::to_owned))
    };
    Ok(pieces.chunks_exact(2).filter_map(block).collect())
}

pub fn its_steps_make_this_crate() -> Result<(), Failed> {
    let mut files = BTreeMap::<String, String>::new();
    for [lead, _, body] in blocks()? {
        let Some((verb, name)) = lead.strip_suffix("`:").and_then(|it| it.rsplit_once(" `")) else {
            continue;
        };
        let text = files.entry(name.to_owned()).or_default();
        *text = if verb.ends_with("Add to") { format!("{text}\n{body}") } else { body };
        if name.ends_with(".td") {
            let input = Input::Text { name: name.into(), text: text.clone() };
            let output = isel_dsl::check(&input, &Default::default());
            assert_eq!(output.diagnostics.render(&output.sources, false), "");
        }
    }
    // Here the workspace has the profile.
    files.remove("Cargo.toml");
    assert_eq!(files.len(), 8, "{:?}", files.keys());
    for (name, text) in files {
        let ours = snapbox::Data::read_from(&Path::new(ROOT).join(name), None);
        snapbox::Assert::new().try_eq(None, text.into(), ours.raw())?;
    }
    Ok(())
}

/// What it quotes of another example is there.
pub fn its_excerpts_are_real() -> Result<(), Failed> {
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let whole = words(&std::fs::read_to_string(Path::new(ROOT).join("../jit/x86.td"))?);
    let excerpts: Vec<_> = blocks()?.into_iter().filter(|it| it[0].ends_with("x86.td):")).collect();
    assert!(!excerpts.is_empty());
    for piece in excerpts.iter().flat_map(|it| it[2].split("\n\n")) {
        assert!(whole.contains(&words(piece)), "{piece}");
    }
    Ok(())
}

pub fn its_output_is_real() -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    for name in ["first.ll", "sum.ll", "square.ll", "hello.ll"] {
        std::fs::copy(Path::new(ROOT).join(name), folder.path().join(name))?;
    }
    let sessions = blocks()?.into_iter().filter(|block| block[1] == "console");
    let sessions: String = sessions.map(|[.., body]| body).collect();
    for step in format!("\n{sessions}").split("\n$ ").skip(1) {
        let (line, shown) = step.split_once('\n').unwrap_or((step, ""));
        let (program, arguments) = match line.strip_prefix("cargo run -q -- ") {
            Some(arguments) => (COMMAND, arguments),
            None => line.split_once(' ').ok_or("a command with no arguments")?,
        };
        let (succeeds, printed) = run(folder.path(), program, arguments)?;
        assert_eq!(succeeds, !shown.starts_with("error"), "`{line}` prints:\n{printed}");
        let [printed, shown] = [&printed, shown].map(|text| format!("{}\n", text.trim_end()));
        snapbox::Assert::new().try_eq(Some(&line), printed.into(), shown.into())?;
    }
    Ok(())
}
