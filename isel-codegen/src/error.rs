//! The error of every step, with its kind and its place.

use crate::ir::{Location, Module};
use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use std::fmt;
use std::ops::Range;

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text is not IR.
    Syntax,
    /// The IR breaks a rule of types or of SSA form.
    InvalidIr,
    /// The IR is valid, but the target cannot compile it, or it is past a limit.
    Unsupported,
    /// The options name something that does not exist, or do not go together.
    Options,
    /// The target has no such back end: it names no cuts of llc's, or has no `Machine`.
    NoBackend,
    /// The command line lacks something.
    Usage,
    /// A file cannot be read or written.
    Io,
    /// Another program is missing, or has failed.
    Tool,
    /// A pass or a target has made code that is not valid. This is a bug.
    Internal,
    /// Anything else.
    Other,
}

/// Why a module was not compiled.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    notes: Vec<String>,
    /// Its line is 0 if the error has no place.
    location: Location,
    /// How many bytes from the location on the error is about; none for the rest of the line.
    length: Option<usize>,
    path: Option<String>,
    /// The text of the location's line.
    line: Option<String>,
    /// The errors of other functions in the same module.
    others: Vec<Error>,
}

/// The most errors that are shown in full. Each of the rest gets one line.
const SHOWN: usize = 20;

impl Error {
    /// An error of the kind [`ErrorKind::Other`], with no place.
    pub fn new(message: impl Into<String>) -> Self {
        Self::of(ErrorKind::Other, message)
    }

    /// An error with no place.
    #[cold]
    pub fn of(kind: ErrorKind, message: impl Into<String>) -> Self {
        let (message, location) = (message.into(), Location::default());
        Self(Box::new(Details {
            kind,
            message,
            notes: Vec::new(),
            location,
            length: None,
            path: None,
            line: None,
            others: Vec::new(),
        }))
    }

    /// One error that stands for all of these, if there are any. It is the first, and has the others.
    pub fn all(errors: impl IntoIterator<Item = Self>) -> Result<(), Self> {
        let mut errors = errors.into_iter();
        let Some(mut first) = errors.next() else { return Ok(()) };
        first.0.others.extend(errors);
        Err(first)
    }

    /// This error, then those of other functions that were found in the same run.
    pub fn errors(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.0.others)
    }

    fn change_each(mut self, change: impl Fn(&mut Details)) -> Self {
        self.0.others.iter_mut().for_each(|other| change(&mut other.0));
        change(&mut self.0);
        self
    }

    /// Makes this the error of a pass that has left invalid code.
    pub(crate) fn blaming(mut self, pass: &str) -> Self {
        self.0.kind = ErrorKind::Internal;
        self.with_note(format!("the pass `{pass}` has left this, which is a bug of the compiler"))
    }

    /// Gives the error a place in the source of `module`.
    pub fn at(mut self, module: &Module, location: Location) -> Self {
        self.0.path = module.file(location.file).map(str::to_owned);
        self.on(location)
    }

    /// Gives the error a place in the default file.
    pub(crate) fn on(mut self, location: Location) -> Self {
        self.0.location = location;
        self
    }

    /// Limits the error to so many bytes from its place on.
    pub(crate) fn spanning(mut self, length: usize) -> Self {
        self.0.length = Some(length);
        self
    }

    /// Adds a line below the message.
    pub fn with_note(self, note: impl Into<String>) -> Self {
        let note = note.into();
        self.change_each(|error| error.notes.push(note.clone()))
    }

    /// Names the file that the IR came from.
    pub fn in_file(self, path: impl Into<String>) -> Self {
        let path = path.into();
        self.change_each(|error| error.path = Some(path.clone()))
    }

    /// The file of its place, if that has been named.
    pub fn path(&self) -> Option<&str> {
        self.0.path.as_deref()
    }

    /// Keeps the line that the error is on, to show it. `source` is the text of the error's file.
    pub fn quoting(self, source: &str) -> Self {
        let last = self.errors().map(|error| error.0.location.line).max().unwrap_or_default();
        let lines: Vec<_> =
            source.strip_prefix('\u{feff}').unwrap_or(source).lines().take(last as usize).collect();
        let text = |index: u32| lines.get(index as usize).copied().unwrap_or_default().to_owned();
        self.change_each(|error| error.line = error.location.line.checked_sub(1).map(text))
    }

    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause, without its place and notes.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The place, as the module has it.
    pub fn location(&self) -> Option<Location> {
        Some(self.0.location).filter(|location| location.line != 0)
    }

    /// The line and the column of the error, both counted from 1. If the error quotes its line, the
    /// column counts characters.
    pub fn position(&self) -> Option<(usize, usize)> {
        let Location { line, column, .. } = self.location()?;
        let characters = self.excerpt().map(|(text, span)| text[..span.start].chars().count() + 1);
        Some((line as usize, characters.unwrap_or(column as usize)))
    }

    /// The quoted line, and the part of it that the error is about.
    fn excerpt(&self) -> Option<(&str, Range<usize>)> {
        let line = self.0.line.as_deref()?;
        let boundary =
            |offset: usize| (0..=offset.min(line.len())).rfind(|&at| line.is_char_boundary(at));
        let start = boundary(self.0.location.column.saturating_sub(1) as usize)?;
        Some((line, start..boundary(start.saturating_add(self.0.length.unwrap_or(usize::MAX)))?))
    }

    /// The error as a warning, in the form that `Display` gives errors.
    pub fn as_warning(&self) -> String {
        self.render(Level::WARNING)
    }

    fn render(&self, level: Level<'_>) -> String {
        let Details { message, notes, location, path, .. } = &*self.0;
        let (path, number) = (path.as_deref().unwrap_or("<input>"), location.line as usize);
        let snippet = self.excerpt().map(|(line, span)| {
            Snippet::source(line)
                .line_start(number)
                .path(path)
                .annotation(AnnotationKind::Primary.span(span))
        });
        let origin = self
            .location()
            .filter(|_| snippet.is_none())
            .map(|location| Origin::path(path).line(number).char_column(location.column as usize));
        let notes = notes.iter().map(|note| Level::NOTE.message(note.as_str()));
        let report = level
            .primary_title(message.as_str())
            .elements(snippet)
            .elements(origin)
            .elements(notes);
        Renderer::plain().render(&[report])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown: Vec<_> =
            self.errors().take(SHOWN).map(|error| error.render(Level::ERROR)).collect();
        f.write_str(&shown.join("\n\n"))?;
        for (index, error) in self.errors().skip(SHOWN).enumerate() {
            f.write_str(if index == 0 { "\n\nerror: " } else { "\nerror: " })?;
            if let Some((line, column)) = error.position() {
                write!(f, "{}:{line}:{column}: ", error.path().unwrap_or("<input>"))?;
            }
            f.write_str(error.message())?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}
