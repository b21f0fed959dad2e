//! Splices includes, follows `#ifdef`, and blanks out comments.
//!
//! Every byte of a file becomes one byte of the output, so that offsets map back by addition.

use rustc_hash::FxHashSet;

use super::includes::Includes;
use super::tokens::{Role, Token};
use crate::diagnostics::{Diagnostic, Diagnostics, Severity};
use crate::limits;
use crate::source::{Input, Options, Segment, Sources, Span, Storage};

/// The text to parse, or `None` after an error.
pub(crate) fn preprocess(
    input: &Input,
    options: &Options,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) -> Option<String> {
    if let Some(name) =
        options.defines.iter().find(|name| name_length(name.as_bytes()) < name.len())
    {
        diagnostics.push(fail(format!("'{name}' cannot be the name of a macro")));
        return None;
    }
    let (text, _) = run(input, options, None, sources, diagnostics)?;
    (!diagnostics.has_errors()).then_some(text)
}

/// Reads one file as it stands: no `include` is followed, and each branch of an `#ifdef` is kept.
/// Gives the text as far as it could be read, and the tokens that were blanked out of it.
pub(super) fn preprocess_alone(
    input: &Input,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) -> Option<(String, Vec<Token>)> {
    run(input, &Options::default(), Some(vec![]), sources, diagnostics)
}

fn run(
    input: &Input,
    options: &Options,
    asides: Option<Vec<Token>>,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) -> Option<(String, Vec<Token>)> {
    let file = match input {
        Input::Text { name, text } => sources.add(name.into(), text.as_bytes(), Storage::Memory),
        Input::Stream { name, bytes } => sources.add(name.into(), bytes, Storage::Stream),
        Input::Path(path) => match sources.read(path) {
            Ok(file) => file,
            Err(error) => {
                diagnostics.push(fail(format!("cannot read '{}': {error}", path.display())));
                return None;
            }
        },
    };
    let mut preprocessor = Preprocessor {
        finder: Includes::new(&options.include_dirs, sources, file),
        sources,
        diagnostics,
        macros: options.defines.iter().cloned().collect(),
        open_files: vec![],
        includes: 0,
        nesting: 0,
        out: vec![],
        asides,
    };
    if let Err(error) = preprocessor.splice(file, None) {
        preprocessor.diagnostics.push(*error);
    }
    let text = String::from_utf8(preprocessor.out).expect("only whole characters are blanked");
    Some((text, preprocessor.asides.unwrap_or_default()))
}

fn fail(message: String) -> Diagnostic {
    Diagnostic::new(Severity::Error, None, message)
}

/// An error after which the rest cannot be read.
type Fatal = Box<Diagnostic>;

struct Preprocessor<'a> {
    finder: Includes<'a>,
    sources: &'a mut Sources,
    diagnostics: &'a mut Diagnostics,
    macros: FxHashSet<String>,
    /// The files being read, each with the number of macros at its start.
    open_files: Vec<(usize, usize)>,
    includes: usize,
    nesting: usize,
    out: Vec<u8>,
    /// For a file that is read alone: its comments, directives and includes.
    asides: Option<Vec<Token>>,
}

/// A place in one file. What lies before it has been written to the output.
struct Cursor<'t> {
    text: &'t str,
    at: usize,
    file: usize,
    /// The offset of a byte that is not UTF-8. None lies between `at` and it.
    undecodable: Option<usize>,
    conditions: Vec<Condition>,
}

impl<'t> Cursor<'t> {
    fn rest(&self) -> &'t [u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn line_length(&self) -> usize {
        self.text[self.at..].find('\n').unwrap_or(self.text.len() - self.at)
    }

    fn is_live(&self) -> bool {
        self.conditions.last().is_none_or(|last| last.outer_is_live && last.holds)
    }
}

struct Condition {
    span: Span,
    holds: bool,
    outer_is_live: bool,
    has_else: bool,
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn word_length(text: &[u8]) -> usize {
    text.iter().take_while(|&&byte| is_word(byte)).count()
}

fn name_length(text: &[u8]) -> usize {
    if text.first().is_some_and(u8::is_ascii_digit) { 0 } else { word_length(text) }
}

/// Up to and with the closing quote, or else up to the end of the line.
fn string_length(text: &[u8]) -> usize {
    let mut at = 1;
    loop {
        match text[at..] {
            [] | [b'\n', ..] => return at,
            [b'"', ..] => return at + 1,
            [b'\\', b'"' | b'\\', ..] => at += 2,
            _ => at += 1,
        }
    }
}

/// The length of the code block that `text` starts with, as the grammar's `code` has it.
pub(super) fn code_length(text: &str) -> Option<usize> {
    let mut at = 2;
    loop {
        at += text[at..].find('}')? + 1;
        let next = text[at..].chars().next()?;
        at += next.len_utf8();
        if next == ']' {
            return Some(at);
        }
    }
}

impl Preprocessor<'_> {
    /// The span that the next `length` bytes will have.
    fn ahead(&self, length: usize) -> Span {
        Span::new(self.out.len(), self.out.len() + length)
    }

    fn error(&mut self, span: Span, message: impl Into<String>) {
        if self.diagnostics.error_count() < limits::ERRORS {
            self.diagnostics.push(Diagnostic::error(span, message));
        }
    }

    /// Whether the next `length` bytes were UTF-8 in the file. Reports them if not.
    #[inline]
    fn check_encoding(&mut self, cursor: &mut Cursor, length: usize) -> bool {
        let end = cursor.at + length;
        if cursor.undecodable.is_none_or(|at| at >= end) {
            return true;
        }
        cursor.undecodable = self.sources.files[cursor.file].next_undecodable(cursor.at);
        let Some(at) = cursor.undecodable.filter(|&at| at < end) else { return true };
        if self.diagnostics.error_count() < limits::ERRORS {
            let message = match cursor.rest()[0] {
                b'"' => "this string has a byte that is not UTF-8",
                b'[' => "this code block has a byte that is not UTF-8",
                _ => "this byte is not UTF-8",
            };
            let start = self.out.len() + at - cursor.at;
            let error = Diagnostic::error(Span::new(start, start + 1), message);
            self.diagnostics.push(error.with_help("save the file as UTF-8"));
        }
        false
    }

    fn copy(&mut self, cursor: &mut Cursor, length: usize) {
        self.check_encoding(cursor, length);
        self.out.extend_from_slice(&cursor.rest()[..length]);
        cursor.at += length;
    }

    fn blank(&mut self, cursor: &mut Cursor, length: usize) {
        let bytes = &cursor.rest()[..length];
        self.out.extend(bytes.iter().map(|&byte| if byte == b'\n' { byte } else { b' ' }));
        cursor.at += length;
    }

    fn set_aside(&mut self, cursor: &mut Cursor, length: usize, role: Role) {
        if let Some(asides) = &mut self.asides {
            asides.push(Token::new(cursor.at..cursor.at + length, role, 0));
        }
        self.blank(cursor, length);
    }

    fn splice(&mut self, file: usize, included_at: Option<Span>) -> Result<(), Fatal> {
        let text = self.sources.files[file].text.clone();
        let segment = Segment { start: self.out.len() as u32, file, offset: 0, included_at };
        self.sources.segments.push(segment);
        if self.out.len() + text.len() > limits::SOURCE_BYTES {
            let message =
                format!("the source is over the limit of {} MB", limits::SOURCE_BYTES >> 20);
            return Err(Diagnostic::error(included_at.unwrap_or_default(), message).into());
        }
        self.open_files.push((file, self.macros.len()));
        let undecodable = self.sources.files[file].next_undecodable(0);
        let cursor = &mut Cursor { text: &text, at: 0, file, undecodable, conditions: vec![] };
        let mut starts_line = true;
        while let Some(&byte) = cursor.rest().first() {
            match *cursor.rest() {
                [b'\n', ..] => {
                    self.copy(cursor, 1);
                    starts_line = true;
                    continue;
                }
                [b' ' | b'\t', ..] => {
                    let blanks = cursor.rest().iter().take_while(|byte| b" \t".contains(byte));
                    self.blank(cursor, blanks.count());
                    continue;
                }
                [b'/', b'*', ..] => {
                    self.block_comment(cursor)?;
                    continue;
                }
                [b'#', ..] if starts_line && self.directive(cursor)? => {}
                _ if !cursor.is_live() => self.blank(cursor, cursor.line_length()),
                [b'/', b'/', ..] => self.set_aside(cursor, cursor.line_length(), Role::Comment),
                [b'"', ..] => self.copy(cursor, string_length(cursor.rest())),
                [b'[', b'{', ..] => self.code_block(cursor)?,
                [b'$', ref name @ ..] => self.copy(cursor, 1 + word_length(name)),
                _ if is_word(byte) => match &cursor.rest()[..word_length(cursor.rest())] {
                    b"include" => self.include(cursor, segment)?,
                    word => self.copy(cursor, word.len()),
                },
                _ => self.punctuation(cursor, byte)?,
            }
            starts_line = false;
        }
        for condition in &cursor.conditions {
            let directive = self.sources.text(condition.span);
            self.error(condition.span, format!("this {directive} has no #endif"));
        }
        self.open_files.pop();
        // No token runs on from one file into the next.
        self.out.push(b'\n');
        Ok(())
    }

    fn punctuation(&mut self, cursor: &mut Cursor, byte: u8) -> Result<(), Fatal> {
        match byte {
            b'(' | b'[' | b'{' | b'<' => self.nesting += 1,
            b')' | b']' | b'}' | b'>' => self.nesting = self.nesting.saturating_sub(1),
            b';' => self.nesting = 0,
            0 => self.error(self.ahead(1), "a NUL character cannot stand in the source"),
            _ => {}
        }
        if self.nesting > limits::NESTING {
            let message = format!("nesting is too deep: the limit is {} levels", limits::NESTING);
            return Err(Diagnostic::error(self.ahead(1), message).into());
        }
        self.copy(cursor, 1);
        Ok(())
    }

    fn block_comment(&mut self, cursor: &mut Cursor) -> Result<(), Fatal> {
        let (mut length, mut depth, mut inner) = (2, 1, None);
        while depth > 0 {
            match cursor.rest()[length..] {
                [b'*', b'/', ..] => (length, depth) = (length + 2, depth - 1),
                [b'/', b'*', ..] => {
                    inner.get_or_insert(self.out.len() + length);
                    (length, depth) = (length + 2, depth + 1);
                }
                [_, ..] => length += 1,
                [] => {
                    let mut error =
                        Diagnostic::error(self.ahead(2), "this comment is never closed");
                    if let Some(at) = inner {
                        let note = "block comments nest, and this opens another one";
                        error = error.with_note_at(Span::new(at, at + 2), note);
                    }
                    return Err(error.into());
                }
            }
        }
        self.set_aside(cursor, length, Role::Comment);
        Ok(())
    }

    fn code_block(&mut self, cursor: &mut Cursor) -> Result<(), Fatal> {
        let Some(length) = code_length(&cursor.text[cursor.at..]) else {
            let error = Diagnostic::error(self.ahead(2), "this code block is never closed");
            return Err(error
                .with_help("end it with '}]', with a space before that if it follows a '}'")
                .into());
        };
        self.copy(cursor, length);
        Ok(())
    }

    /// Passes over blanks and comments, and over line ends too if `any_line`.
    fn skip_space(&mut self, cursor: &mut Cursor, any_line: bool) -> Result<(), Fatal> {
        loop {
            match cursor.rest() {
                [b' ' | b'\t', ..] => self.blank(cursor, 1),
                [b'\n', ..] if any_line => self.blank(cursor, 1),
                [b'/', b'/', ..] => self.set_aside(cursor, cursor.line_length(), Role::Comment),
                [b'/', b'*', ..] => self.block_comment(cursor)?,
                _ => return Ok(()),
            }
        }
    }

    /// Acts on the directive at the cursor, if there is one.
    fn directive(&mut self, cursor: &mut Cursor) -> Result<bool, Fatal> {
        let length = 1 + word_length(&cursor.rest()[1..]);
        let word = &cursor.text[cursor.at..][..length];
        let takes_name = match word {
            "#ifdef" | "#ifndef" => true,
            "#define" if cursor.is_live() => true,
            "#else" | "#endif" => false,
            _ => return Ok(false),
        };
        let after = &cursor.rest()[length..];
        if !matches!(after, [] | [b' ' | b'\t' | b'\n', ..] | [b'/', b'/' | b'*', ..]) {
            return Ok(false);
        }
        let span = self.ahead(length);
        self.set_aside(cursor, length, Role::Directive);
        let mut name = "";
        if takes_name {
            let blanks = cursor.rest().iter().take_while(|byte| b" \t".contains(byte)).count();
            name = &cursor.text[cursor.at + blanks..][..name_length(&cursor.rest()[blanks..])];
            self.blank(cursor, blanks);
            self.set_aside(cursor, name.len(), Role::Argument);
        }
        self.skip_space(cursor, false)?;
        if takes_name && name.is_empty() {
            self.error(span, format!("expected the name of a macro after {word}"));
        } else if cursor.line_length() > 0 {
            self.error(
                self.ahead(cursor.line_length()),
                format!("only a comment may follow {word}"),
            );
        }
        self.blank(cursor, cursor.line_length());

        let (outer_is_live, is_alone) = (cursor.is_live(), self.asides.is_some());
        match (word, cursor.conditions.last_mut()) {
            ("#define", _) => drop(self.macros.insert(name.to_owned())),
            ("#ifdef" | "#ifndef", _) => {
                let holds = is_alone || self.macros.contains(name) == (word == "#ifdef");
                cursor.conditions.push(Condition { span, holds, outer_is_live, has_else: false });
            }
            (_, None) => {
                self.error(span, format!("this {word} has no #ifdef or #ifndef before it"))
            }
            ("#else", Some(last)) if last.has_else => self.error(span, "this is a second #else"),
            ("#else", Some(last)) => (last.holds, last.has_else) = (is_alone || !last.holds, true),
            _ => drop(cursor.conditions.pop()),
        }
        Ok(true)
    }

    fn include(&mut self, cursor: &mut Cursor, segment: Segment) -> Result<(), Fatal> {
        let keyword = self.ahead("include".len());
        self.set_aside(cursor, "include".len(), Role::Include);
        self.skip_space(cursor, true)?;
        let length =
            if cursor.rest().starts_with(b"\"") { string_length(cursor.rest()) } else { 0 };
        let (quoted, span) = (&cursor.text[cursor.at..][..length], self.ahead(length));
        let is_text = self.check_encoding(cursor, length);
        self.set_aside(cursor, length, Role::Argument);
        if !is_text {
            return Ok(());
        }
        if length < 2 || !quoted.ends_with('"') {
            self.error(keyword, "expected a file name in quotes after 'include'");
            return Ok(());
        }
        let name = super::expression::unescape(quoted, span)?;
        if self.asides.is_some() {
            return Ok(());
        }
        self.includes += 1;
        if self.open_files.len() > limits::INCLUDE_DEPTH || self.includes > limits::INCLUDES {
            let (depth, count) = (limits::INCLUDE_DEPTH, limits::INCLUDES);
            let message =
                format!("too many includes: the limits are {depth} deep and {count} in all");
            return Err(Diagnostic::error(span, message).into());
        }
        match self.finder.find(&name, segment.file, span, self.sources) {
            // With the same macros the file would take the same course again.
            Ok(file) if self.open_files.contains(&(file, self.macros.len())) => {
                let message = format!("include cycle: '{name}' includes itself");
                return Err(Diagnostic::error(span, message).into());
            }
            Ok(file) => {
                self.splice(file, Some(span))?;
                let (start, offset) = (self.out.len() as u32, cursor.at as u32);
                self.sources.segments.push(Segment { start, offset, ..segment });
            }
            Err(error) if self.diagnostics.error_count() >= limits::ERRORS => return Err(error),
            Err(error) => self.diagnostics.push(*error),
        }
        Ok(())
    }
}
