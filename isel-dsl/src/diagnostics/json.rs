//! Messages in the shape of `rustc --error-format=json`.

use serde_json::{Value, json};

use super::{Diagnostic, Severity};
use crate::source::{Sources, Span};

impl Diagnostic {
    /// The message as one line of JSON, in the shape of `rustc --error-format=json`.
    pub fn to_json(&self, sources: &Sources) -> String {
        let marked = |span: Option<Span>, label| span.map(|span| place(sources, span, label));
        let notes = self.notes.iter().map(|it| child("note", &it.text, marked(it.span, None)));
        let includes = self.span.into_iter().flat_map(|span| sources.include_chain(span));
        let includes =
            includes.map(|span| child("note", "included from here", marked(Some(span), None)));
        let help = self.help.iter().map(|text| child("help", text, None));
        let suggestion = self.suggestion.iter().map(|suggestion| {
            let fixes = self.span.and_then(|span| sources.find_word(span, &suggestion.written));
            let fixes = fixes.into_iter().flat_map(|span| {
                suggestion.meant.iter().map(move |name| {
                    let mut fix = place(sources, span, None);
                    fix["suggested_replacement"] = json!(name);
                    fix["suggestion_applicability"] = json!("MaybeIncorrect");
                    fix
                })
            });
            child("help", &suggestion.to_string(), fixes)
        });
        json!({
            "$message_type": "diagnostic",
            "message": self.message,
            "code": self.code.map(|code| json!({ "code": code, "explanation": null })),
            "level": match self.severity {
                Severity::Error => "error",
                Severity::Warning => "warning",
                Severity::Note => "note",
            },
            "spans": Vec::from_iter(marked(self.span, self.label.as_deref())),
            "children": Vec::from_iter(notes.chain(includes).chain(suggestion).chain(help)),
            "rendered": self.render(sources, false) + "\n\n",
        })
        .to_string()
    }
}

fn child(level: &str, message: &str, spans: impl IntoIterator<Item = Value>) -> Value {
    json!({
        "message": message,
        "code": null,
        "level": level,
        "spans": Vec::from_iter(spans),
        "children": [],
        "rendered": null,
    })
}

fn place(sources: &Sources, span: Span, label: Option<&str>) -> Value {
    let (file, range) = sources.resolve(span);
    let [(line_start, first), (line_end, last)] =
        [range.start, range.end].map(|at| file.line_of(at));
    let column = |from: usize, to: usize| file.text[from..to].chars().count() + 1;
    let (column_start, column_end) = (column(first, range.start), column(last, range.end));
    let lines = (line_start..=line_end).zip(file.text[first..].split('\n')).map(|(line, text)| {
        json!({
            "text": text,
            "highlight_start": if line == line_start { column_start } else { 1 },
            "highlight_end": if line == line_end { column_end } else { text.chars().count() + 1 },
        })
    });
    json!({
        "file_name": file.path.to_string_lossy(),
        "byte_start": file.offset_on_disk(range.start),
        "byte_end": file.offset_on_disk(range.end),
        "line_start": line_start,
        "line_end": line_end,
        "column_start": column_start,
        "column_end": column_end,
        "is_primary": true,
        "text": Vec::from_iter(lines),
        "label": label,
        "suggested_replacement": null,
        "suggestion_applicability": null,
        "expansion": null,
    })
}
