//! The formatter. `style.td` gives `style.out`.

use isel_dsl::editor::{self, Role};
use isel_dsl::source::Input;
use snapbox::{assert_data_eq, file};

const STYLE: &str = include_str!("style.td");
const SAMPLES: [&str; 5] = [
    include_str!("../../../isel-dsl/tests/tablegen/records/bits.td"),
    include_str!("../../../isel-dsl/tests/tablegen/records/classes.td"),
    include_str!("../../../isel-dsl/tests/tablegen/records/multiclasses.td"),
    include_str!("../../../isel-dsl/tests/tablegen/records/operators.td"),
    include_str!("../../../isel-dsl/tests/tablegen/records/quirks.td"),
];

fn input(text: impl Into<Vec<u8>>) -> Input {
    Input::Stream { name: "test.td".into(), bytes: text.into() }
}

fn format(text: impl Into<Vec<u8>>) -> Result<String, String> {
    let output = isel_lsp::format(&input(text));
    output.value.ok_or_else(|| output.diagnostics.render(&output.sources, false))
}

fn records(text: &str) -> String {
    let (loaded, mut out) = (isel_dsl::eval::load(&input(text), &Default::default()), vec![]);
    loaded.records.unwrap_or_else(|| panic!("{text}")).print(&mut out).unwrap();
    String::from_utf8(out).unwrap()
}

/// `text` with each gap between two tokens replaced.
fn with_gaps(text: &str, mut gap: impl FnMut(&str) -> String) -> String {
    let (text, tokens) = editor::tokens(&input(text)).value.unwrap();
    let (mut out, mut end, mut ends_line) = (String::new(), 0, true);
    for token in tokens {
        let (old, word) = (&text[end..token.range.start], &text[token.range.clone()]);
        let is_fixed = ends_line || matches!(token.role, Role::Directive | Role::Argument);
        out += &if is_fixed { old.to_owned() } else { gap(old) };
        out += word;
        (end, ends_line) =
            (token.range.end, word.starts_with("//") || token.role == Role::Argument);
    }
    out
}

#[test]
fn one_style() {
    let formatted = format(STYLE).unwrap();
    assert_eq!(format(&*formatted).unwrap(), formatted);
    assert_data_eq!(formatted, file!["style.out": Text].raw());
}

#[test]
fn line_ends_and_a_byte_order_mark_do_not_matter() {
    let dirty = format!("\u{feff}{}", STYLE.replace("\r\n", "\n").replace('\n', "\r\n"));
    assert_eq!(format(dirty), format(STYLE));
    assert_eq!(format(" \n\t\n").unwrap(), "");
    assert_eq!(
        format("def A : B<\"é\", C<1,\n2>>;").unwrap(),
        "def A : B<\"é\", C<1,\n                 2>>;\n"
    );
}

#[test]
fn blanks_within_lines_do_not_matter() {
    let mut random = fastrand::Rng::with_seed(1);
    for text in SAMPLES.into_iter().chain([STYLE]) {
        let spaced =
            with_gaps(text, |old| old.to_owned() + ["", " ", "\t ", "    "][random.usize(..4)]);
        assert_eq!(format(spaced), format(text));
    }
}

#[test]
fn any_layout_keeps_its_records_and_comments_and_is_formatted_at_once() {
    const GAPS: [&str; 8] = ["", "", "", " ", "\n", "\n\n\n", " /* note */ ", " // note\n"];
    for seed in 0..40 {
        let (mut random, text) =
            (fastrand::Rng::with_seed(seed), SAMPLES[seed as usize % SAMPLES.len()]);
        let rarity = random.usize(1..12);
        let shuffled = with_gaps(text, |old| match random.usize(..rarity) {
            0 => old.to_owned() + GAPS[random.usize(..GAPS.len())],
            _ => old.to_owned(),
        });
        let formatted = format(&*shuffled).unwrap();
        assert_eq!(records(&formatted), records(text), "seed {seed}");
        assert_eq!(formatted.matches("note").count(), shuffled.matches("note").count());
        assert_data_eq!(format(&*formatted).unwrap(), snapbox::Data::text(formatted).raw());
    }
}

#[test]
fn a_file_with_a_mistake_is_not_formatted() {
    let deep = format!("defvar a = {};", "[".repeat(1001));
    for (text, message, place) in [
        (&b"def A;\ndef B : ;"[..], "expected a name", "test.td:2:9"),
        (b"def A {", "this '{' is never closed", "test.td:1:7"),
        (b"#ifdef OFF\ndef : : ;\n#endif", "expected a name", "test.td:2:7"),
        (b"def A; /* open", "this comment is never closed", "test.td:1:8"),
        (b"def A; // caf\xe9", "this byte is not UTF-8", "test.td:1:14"),
        (deep.as_bytes(), "the limit is 1000 levels", "test.td:1:1012"),
    ] {
        let error = format(text).unwrap_err();
        assert!(error.contains(message) && error.contains(place), "{error}");
    }
}
