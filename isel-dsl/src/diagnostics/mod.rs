//! Errors and warnings, and how they are shown.

#[cfg(feature = "tools")]
mod json;

use std::fmt;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use isel_runtime::nearest_names;
use rustc_hash::FxHashSet;

use crate::source::{Sources, Span};

/// How bad a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    /// Stops the run.
    Error,
    /// Probably a mistake.
    Warning,
    /// The output of a `dump` statement.
    Note,
}

/// Text about a place, or about nothing in particular.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    /// The place.
    pub span: Option<Span>,
    /// What there is to say.
    pub text: String,
}

/// One message to the author.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How bad it is.
    pub severity: Severity,
    /// The name of the lint that raised it.
    pub code: Option<&'static str>,
    /// The headline.
    pub message: String,
    /// The token at fault.
    pub span: Option<Span>,
    /// Shown under the token at fault.
    pub label: Option<String>,
    /// Related places and facts.
    pub notes: Vec<Remark>,
    /// What to do about it.
    pub help: Vec<String>,
    suggestion: Option<Suggestion>,
}

/// A name that is not known, and those that are spelled nearly like it.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Suggestion {
    written: String,
    meant: Vec<String>,
}

impl fmt::Display for Suggestion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "did you mean '{}'?", self.meant.join("' or '"))
    }
}

impl Diagnostic {
    /// A message of any severity.
    pub fn new(severity: Severity, span: Option<Span>, message: impl Into<String>) -> Self {
        let (message, notes, help) = (message.into(), vec![], vec![]);
        Self { severity, code: None, message, span, label: None, notes, help, suggestion: None }
    }

    /// An error at `span`.
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, Some(span), message)
    }

    /// A warning at `span`.
    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, Some(span), message)
    }

    /// Names the lint.
    pub fn with_code(mut self, code: &'static str) -> Self {
        self.code = Some(code);
        self
    }

    /// Sets the text under the token at fault.
    pub fn with_label(mut self, text: impl Into<String>) -> Self {
        self.label = Some(text.into());
        self
    }

    /// Adds a fact.
    pub fn with_note(mut self, text: impl Into<String>) -> Self {
        self.notes.push(Remark { span: None, text: text.into() });
        self
    }

    /// Adds a related place.
    pub fn with_note_at(mut self, span: Span, text: impl Into<String>) -> Self {
        self.notes.push(Remark { span: Some(span), text: text.into() });
        self
    }

    /// Adds advice.
    pub fn with_help(mut self, text: impl Into<String>) -> Self {
        self.help.push(text.into());
        self
    }

    /// Adds a note for each `defm` that led to the error, the nearest first.
    pub fn with_defm_chain(self, chain: impl IntoIterator<Item = Span>) -> Self {
        chain.into_iter().fold(self, |this, span| this.with_note_at(span, "instantiated from here"))
    }

    /// Adds "did you mean" if some of `known` are spelled nearly like `name`.
    pub fn with_suggestion<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        // A name that shares nothing with the written one was not meant.
        let reach = (name.len() / 3).clamp(1, 4).min(name.len().saturating_sub(1));
        let nearest = nearest_names(name, known, reach);
        let meant: Vec<_> = nearest.into_iter().take(3).map(str::to_owned).collect();
        let suggestion =
            (!meant.is_empty()).then(|| Suggestion { written: name.to_owned(), meant });
        Self { suggestion, ..self }
    }

    /// The place of a misspelt name, and the names that may have been meant.
    pub fn corrections(&self, sources: &Sources) -> Option<(Span, &[String])> {
        let suggestion = self.suggestion.as_ref()?;
        Some((sources.find_word(self.span?, &suggestion.written)?, &suggestion.meant))
    }

    /// "Did you mean", and then the other advice.
    pub fn advice(&self) -> impl Iterator<Item = String> {
        self.suggestion.iter().map(Suggestion::to_string).chain(self.help.iter().cloned())
    }

    /// The message with its source lines, as rustc would show it, without a last newline.
    pub fn render(&self, sources: &Sources, color: bool) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let mut title = level.primary_title(&*self.message);
        if let Some(code) = self.code {
            title = title.id(code);
        }
        let mut main = Group::with_title(title);
        if let Some(span) = self.span {
            main = main.elements(snippet(sources, span, self.label.as_deref()));
        }
        let mut places = vec![];
        for note in &self.notes {
            match note.span {
                None => main = main.element(Level::NOTE.message(&*note.text)),
                Some(span) => places.push(
                    Level::NOTE.secondary_title(&*note.text).elements(snippet(sources, span, None)),
                ),
            }
        }
        for include in self.span.into_iter().flat_map(|span| sources.include_chain(span)).take(8) {
            let text = format!("included from {}", sources.location(include));
            main = main.element(Level::NOTE.message(text));
        }
        main = main.elements(self.advice().map(|text| Level::HELP.message(text)));
        places.insert(0, main);
        if color { Renderer::styled() } else { Renderer::plain() }.render(&places)
    }
}

/// The first line of `span`, marked. Of a very long line, only the part around the mark.
fn snippet<'a>(sources: &'a Sources, span: Span, label: Option<&'a str>) -> Vec<Element<'a>> {
    const REACH: usize = 400;
    let (file, range) = sources.resolve(span);
    let (line, line_start) = file.line_of(range.start);
    let is_boundary = |&at: &usize| file.text.is_char_boundary(at);
    let is_cut = range.start - line_start > REACH;
    let start =
        if is_cut { (range.start - 40..).find(is_boundary).unwrap_or(0) } else { line_start };
    let end = (file.text.len().min(range.start + REACH)..).find(is_boundary).unwrap_or(0);
    let text = file.text[start..end].split('\n').next().unwrap_or_default();
    let marked = range.start - start..text.len().min(range.end - start);
    let mark = AnnotationKind::Primary.span(marked).label(label);
    let (path, snippet) =
        (file.path.to_string_lossy(), Snippet::source(text).line_start(line).annotation(mark));
    if !is_cut {
        return vec![snippet.path(path).into()];
    }
    let origin = Origin::path(path).line(line).char_column(sources.location(span).column);
    vec![origin.into(), snippet.into()]
}

/// The messages of a run.
#[derive(Debug, Default)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    seen: FxHashSet<(Option<Span>, String)>,
    errors: usize,
}

impl Diagnostics {
    /// Adds a message. An error or warning with the place and headline of an earlier one is dropped,
    /// so that a mistake in a multiclass comes once.
    pub fn push(&mut self, diagnostic: Diagnostic) {
        if diagnostic.severity == Severity::Note
            || self.seen.insert((diagnostic.span, diagnostic.message.clone()))
        {
            self.errors += usize::from(diagnostic.severity == Severity::Error);
            self.list.push(diagnostic);
        }
    }

    /// What was dumped, then the errors and then the warnings, each in the order of the text.
    pub(crate) fn sort(&mut self) {
        self.list.sort_by_key(|it| match (it.severity, it.span) {
            (Severity::Note, Some(_)) => (0, None),
            (Severity::Error, span) => (1, span),
            (Severity::Warning, span) => (2, span),
            (Severity::Note, None) => (3, None),
        });
    }

    /// How many messages are errors.
    pub fn error_count(&self) -> usize {
        self.errors
    }

    /// Whether any message is an error.
    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Whether there is no message at all.
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// All messages.
    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.list.iter()
    }

    /// All messages with their source lines, a blank line after each.
    pub fn render(&self, sources: &Sources, color: bool) -> String {
        self.iter().map(|diagnostic| diagnostic.render(sources, color) + "\n\n").collect()
    }
}

impl Extend<Diagnostic> for Diagnostics {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, diagnostics: I) {
        diagnostics.into_iter().for_each(|diagnostic| self.push(diagnostic));
    }
}
