//! What the editor shows about the name or the statement under the pointer.

use std::fmt::Write;

use isel_dsl::editor::{Item, ItemKind, Understood};
use isel_dsl::patterns::display::Printer;
use isel_dsl::records::{RecordId, Target};
use isel_dsl::source::Span;
use lsp_types::{MarkupContent, MarkupKind};
use rustc_hash::FxHashSet;

use super::Cursor;
use crate::snapshot::Place;

const NAMES_SHOWN: usize = 60;
const PATTERNS_SHOWN: usize = 16;
const FIELDS_SHOWN: usize = 400;
const LINES_SHOWN: usize = 12;

/// Each section is TableGen or a listing, so Markdown gets it as a code block.
pub fn hover(cursor: &Cursor<'_>, kind: MarkupKind) -> Option<MarkupContent> {
    let mentioned = cursor.mentioned();
    let mut sections = match mentioned[..] {
        [] => vec![],
        [Target::Record(id), Target::Record(_), ..] if is_def(cursor, id) => {
            let ids = mentioned.iter().filter_map(|it| match *it {
                Target::Record(id) => Some(id),
                Target::Declared(_) => None,
            });
            vec![names(cursor, "one of", &ids.collect::<Vec<_>>())]
        }
        [Target::Record(id), ..] => vec![record(cursor, id)],
        [Target::Declared(span), ..] => vec![declaration(&cursor.snapshot.place(span))],
    };
    // A statement speaks for its keyword, its name, its parents and all that is not a name.
    let is_parent = |item: &Item, target| {
        let name = match target {
            Target::Record(id) => cursor.records.name(id),
            Target::Declared(span) => cursor.snapshot.place(span).text(),
        };
        item.types.iter().any(|parent| parent == name)
    };
    if let Some(item) = cursor.statement() {
        let made = cursor.made_by(item);
        let mut about = vec![];
        if mentioned.first().is_none_or(|&target| is_parent(item, target)) {
            about.push(statement(cursor, item, &made, mentioned.is_empty()));
            about.push(patterns(cursor, &made));
        } else if item.kind == ItemKind::Def {
            sections.push(patterns(cursor, &made));
        }
        sections.splice(0..0, about);
    }
    sections.retain(|section| !section.is_empty());
    let present = |section: &String| match kind {
        MarkupKind::PlainText => section.trim_end().to_owned(),
        MarkupKind::Markdown => {
            let longest = section.split(|char| char != '`').map(str::len).max().unwrap_or(0);
            let fence = "`".repeat(longest.max(2) + 1);
            format!("{fence}tablegen\n{}\n{fence}", section.trim_end())
        }
    };
    let value = sections.iter().map(present).collect::<Vec<_>>().join("\n\n");
    (!value.is_empty()).then_some(MarkupContent { kind, value })
}

fn is_def(cursor: &Cursor<'_>, id: RecordId) -> bool {
    cursor.records.def(cursor.records.name(id)) == Some(id)
}

fn statement(cursor: &Cursor<'_>, item: &Item, made: &[RecordId], is_alone: bool) -> String {
    let comment = || comment_above(&Place { file: cursor.file, range: item.extent.clone() });
    let named: Vec<_> =
        made.iter().copied().filter(|&id| !cursor.records.is_anonymous(id)).collect();
    match named[..] {
        [only] if item.kind == ItemKind::Def && is_alone => record(cursor, only),
        [] | [_] if item.kind == ItemKind::Def => {
            if is_alone {
                comment()
            } else {
                String::new()
            }
        }
        [] => comment(),
        _ => comment() + &names(cursor, "makes", &named),
    }
}

fn names(cursor: &Cursor<'_>, verb: &str, ids: &[RecordId]) -> String {
    let mut text = format!("// {verb} {}\n", count(ids.len(), "def"));
    for &id in ids.iter().take(NAMES_SHOWN) {
        let _ = writeln!(text, "{};", def_head(cursor, id));
    }
    text + &more(ids.len(), NAMES_SHOWN)
}

fn def_head(Cursor { records, .. }: &Cursor<'_>, id: RecordId) -> String {
    let parents: Vec<_> = records.parents(id).iter().map(|&class| records.name(class)).collect();
    let colon = if parents.is_empty() { "" } else { " : " };
    format!("def {}{colon}{}", records.name(id), parents.join(", "))
}

fn record(cursor: &Cursor<'_>, id: RecordId) -> String {
    let Cursor { snapshot, records, .. } = *cursor;
    let mut text = if is_def(cursor, id) {
        let mut comments = records.statements(id).map(|it| comment_above(&snapshot.place(it)));
        let mut text = comments.find(|comment| !comment.is_empty()).unwrap_or_default();
        if !records.defm_chain(id).is_empty() {
            let places: Vec<_> = records.statements(id).map(|it| line_of(cursor, it)).collect();
            let _ = writeln!(text, "// written at {}", places.join(", from "));
        }
        text + &def_head(cursor, id)
    } else {
        declaration(&snapshot.place(records.span(id)))
    };
    text += " {\n";
    for (ty, name, value) in records.written_fields(id).take(FIELDS_SHOWN) {
        let _ = writeln!(text, "  {ty} {name} = {value};");
    }
    text + &more(records.fields(id).count(), FIELDS_SHOWN) + "}"
}

fn line_of(cursor: &Cursor<'_>, span: Span) -> String {
    let location = cursor.snapshot.reading.sources.location(span);
    format!("{}:{}", location.path.file_name().unwrap_or_default().display(), location.line)
}

/// The comment and the text of what is declared with this name, without a body.
fn declaration(name: &Place<'_>) -> String {
    let around = name.file.text.items_around(name.range.start);
    let Some(item) = around.into_iter().rfind(|item| item.name == name.range) else {
        return name.text().to_owned();
    };
    let whole = Place { file: name.file, range: item.head.clone() };
    let lines: Vec<_> = whole.text().lines().collect();
    let shown = lines[..lines.len().min(LINES_SHOWN)].join("\n");
    comment_above(&whole) + &shown + if lines.len() > LINES_SHOWN { " …" } else { "" }
}

/// The comment lines right above a statement that starts its line, or above the `let`s before it.
fn comment_above(statement: &Place<'_>) -> String {
    let before = statement.file.text.chars.get(..statement.range.start).unwrap_or_default();
    let mut lines = before.rsplit('\n').map(str::trim);
    if !lines.next().is_some_and(|start| matches!(start, "" | "field" | "defvar")) {
        return String::new();
    }
    let lines = lines.skip_while(|line| line.starts_with("let ") && line.ends_with(" in"));
    let mut in_block = false;
    let is_comment = |line: &&str| {
        let is_part = in_block || line.ends_with("*/") && line.find("/*").is_none_or(|at| at == 0);
        in_block = is_part && !line.contains("/*");
        is_part || line.starts_with("//") && !line.starts_with("//===")
    };
    let comment: Vec<_> = lines.take_while(is_comment).take(FIELDS_SHOWN).collect();
    comment.into_iter().rev().flat_map(|line| [line, "\n"]).collect()
}

/// The patterns of these records, typed, with their variants.
fn patterns(cursor: &Cursor<'_>, made: &[RecordId]) -> String {
    let Understood::Patterns(analysis) = &cursor.snapshot.reading.understood else {
        return String::new();
    };
    let printer =
        Printer { records: cursor.records, model: &analysis.model, patterns: &analysis.patterns };
    let made: FxHashSet<_> = made.iter().collect();
    let mut all: Vec<_> = printer.in_order().filter(|(_, it)| made.contains(&it.record)).collect();
    if all.is_empty() {
        return String::new();
    }
    all.sort_by_key(|(_, pattern)| (pattern.record, pattern.is_variant));
    let variants = all.iter().filter(|(_, pattern)| pattern.is_variant).count();
    let (written, variants) = (count(all.len() - variants, "pattern"), count(variants, "variant"));
    let mut text = format!("// {written} and {variants}\n");
    for (table, pattern) in all.iter().take(PATTERNS_SHOWN) {
        let variant = if pattern.is_variant { ", variant" } else { "" };
        let _ = writeln!(text, "// {table}, complexity {}{variant}", pattern.complexity);
        text.extend(
            printer.pattern(pattern).to_string().split_inclusive('\n').map(str::trim_start),
        );
    }
    text + &more(all.len(), PATTERNS_SHOWN)
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn more(all: usize, shown: usize) -> String {
    if all > shown { format!("// and {} more\n", all - shown) } else { String::new() }
}
