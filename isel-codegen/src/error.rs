//! Errors that point into the IR text.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use std::fmt;

/// Why a module was not selected: bad IR, bad options, or something that the target refuses.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    message: String,
    span: Option<std::ops::Range<usize>>,
    notes: Vec<String>,
    /// The span's line number and text, and the span within that text.
    excerpt: Option<(usize, String, std::ops::Range<usize>)>,
    path: String,
}

impl Error {
    /// An error with no place in the IR.
    pub fn new(message: impl Into<String>) -> Self {
        let (message, path) = (message.into(), "<input>".to_owned());
        Self(Box::new(Details { message, span: None, notes: Vec::new(), excerpt: None, path }))
    }

    /// An error at these bytes of the IR text.
    pub(crate) fn at(span: std::ops::Range<usize>, message: impl Into<String>) -> Self {
        let mut error = Self::new(message);
        error.0.span = Some(span);
        error
    }

    /// An error at the rest of the line that starts at `offset`.
    pub(crate) fn at_line(offset: u32, message: impl Into<String>) -> Self {
        Self::at(offset as usize..usize::MAX, message)
    }

    /// Adds a line below the message.
    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    /// Names the file that the IR came from.
    pub fn in_file(mut self, path: impl Into<String>) -> Self {
        self.0.path = path.into();
        self
    }

    /// Keeps the line of `source` that the error points at.
    pub(crate) fn quoting(mut self, source: &str) -> Self {
        if let Some(span) = self.0.span.clone() {
            let start = source[..span.start].rfind('\n').map_or(0, |newline| newline + 1);
            let line = source[start..].lines().next().unwrap_or_default();
            let number = source[..start].bytes().filter(|&byte| byte == b'\n').count() + 1;
            let within = (span.start - start).min(line.len())..(span.end - start).min(line.len());
            self.0.excerpt = Some((number, line.to_owned(), within));
        }
        self
    }

    /// The cause, without its place and notes.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The line and the column of the error, both counted from 1.
    pub fn position(&self) -> Option<(usize, usize)> {
        let (number, line, within) = self.0.excerpt.as_ref()?;
        Some((*number, line[..within.start].chars().count() + 1))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { message, notes, excerpt, path, .. } = &*self.0;
        let snippet = excerpt.iter().map(|(number, line, within)| {
            let snippet = Snippet::source(line.as_str()).line_start(*number).path(path.as_str());
            snippet.annotation(AnnotationKind::Primary.span(within.clone()))
        });
        let notes = notes.iter().map(|note| Level::NOTE.message(note.as_str()));
        let report = Level::ERROR.primary_title(message.as_str()).elements(snippet).elements(notes);
        f.write_str(&Renderer::plain().render(&[report]))
    }
}

impl std::error::Error for Error {}
