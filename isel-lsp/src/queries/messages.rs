//! The compiler's messages in the protocol's terms, and their quick fixes.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use isel_dsl::diagnostics::{Diagnostic, Severity};
use lsp_types::{
    CodeAction, CodeActionKind, DiagnosticRelatedInformation, DiagnosticSeverity, NumberOrString,
    Position, Range, TextEdit, Uri, WorkspaceEdit,
};

use crate::documents::Documents;
use crate::project;
use crate::snapshot::{Place, Snapshot};

/// The most messages for one file.
const MESSAGES_SHOWN: usize = 1000;

#[derive(Clone, PartialEq)]
pub struct Message {
    pub diagnostic: lsp_types::Diagnostic,
    /// Each is one way to correct a misspelt name.
    fixes: Vec<TextEdit>,
}

/// The messages for each file.
pub type Messages = BTreeMap<PathBuf, Vec<Message>>;

/// A message about no place, such as that a file is missing, goes to the start of `root`.
pub fn collect(snapshot: &Snapshot, root: PathBuf, documents: &Documents) -> Messages {
    let mut all = Messages::new();
    for diagnostic in snapshot.reading.diagnostics.iter() {
        let place = own_place(snapshot, diagnostic);
        let list = all.entry(place.as_ref().map_or(&root, |it| &it.file.path).clone()).or_default();
        if list.len() < MESSAGES_SHOWN {
            list.push(convert(snapshot, diagnostic, place, documents));
        }
    }
    all
}

/// An author cannot edit the prelude, so a message about it goes to what led there.
fn own_place<'a>(snapshot: &'a Snapshot, diagnostic: &Diagnostic) -> Option<Place<'a>> {
    let span = diagnostic.span?;
    let related = diagnostic.notes.iter().filter_map(|note| note.span);
    let spans =
        [span].into_iter().chain(related).chain(snapshot.reading.sources.include_chain(span));
    spans.map(|span| snapshot.place(span)).find(|place| !place.file.is_built_in)
}

fn convert(
    snapshot: &Snapshot,
    diagnostic: &Diagnostic,
    place: Option<Place<'_>>,
    documents: &Documents,
) -> Message {
    let mut lines = vec![diagnostic.message.clone()];
    lines.extend(diagnostic.label.clone());
    let mut related = vec![];
    for note in &diagnostic.notes {
        match note.span.and_then(|span| snapshot.place(span).location(documents)) {
            Some(location) => {
                related.push(DiagnosticRelatedInformation { location, message: note.text.clone() });
            }
            None => lines.push(format!("note: {}", note.text)),
        }
    }
    lines.extend(diagnostic.advice().map(|text| format!("help: {text}")));
    let range = |place: Place<'_>| place.file.text.range(place.range);
    let corrections = diagnostic.corrections(&snapshot.reading.sources).into_iter();
    let corrections = corrections.filter(|&(span, _)| !snapshot.place(span).file.is_built_in);
    let fixes = corrections.flat_map(|(span, names)| {
        names.iter().map(move |name| TextEdit::new(range(snapshot.place(span)), name.clone()))
    });
    let severity = match diagnostic.severity {
        Severity::Error => DiagnosticSeverity::ERROR,
        Severity::Warning => DiagnosticSeverity::WARNING,
        Severity::Note => DiagnosticSeverity::INFORMATION,
    };
    let mut message =
        Message::new(place.map(range).unwrap_or_default(), severity, lines.join("\n"));
    message.diagnostic.code = diagnostic.code.map(|code| NumberOrString::String(code.into()));
    message.diagnostic.related_information = Some(related).filter(|it| !it.is_empty());
    Message { fixes: fixes.collect(), ..message }
}

impl Message {
    fn new(range: Range, severity: DiagnosticSeverity, message: String) -> Self {
        let (severity, source) = (Some(severity), Some("isel".into()));
        let diagnostic =
            lsp_types::Diagnostic { range, severity, source, message, ..Default::default() };
        Self { diagnostic, fixes: vec![] }
    }

    /// It marks the whole line.
    pub fn about_project(error: &project::Error) -> Self {
        let line = error.place.0.saturating_sub(1) as u32;
        let range = Range::new(Position::new(line, 0), Position::new(line + 1, 0));
        Self::new(range, DiagnosticSeverity::ERROR, error.cause.clone())
    }

    pub fn is_error(&self) -> bool {
        self.diagnostic.severity == Some(DiagnosticSeverity::ERROR)
    }

    /// The quick fixes, if this message is on one of the lines of `range`.
    pub fn actions(&self, uri: &Uri, range: Range) -> impl Iterator<Item = CodeAction> {
        let own = self.diagnostic.range;
        let is_there = own.start.line <= range.end.line && range.start.line <= own.end.line;
        self.fixes.iter().filter(move |_| is_there).map(|fix| CodeAction {
            title: format!("Change to '{}'", fix.new_text),
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![self.diagnostic.clone()]),
            edit: Some(WorkspaceEdit::new(HashMap::from([(uri.clone(), vec![fix.clone()])]))),
            is_preferred: Some(self.fixes.len() == 1),
            ..CodeAction::default()
        })
    }
}
