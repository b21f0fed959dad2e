//! What a language server and a formatter ask of the compiler.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use crate::diagnostics::Diagnostics;
use crate::driver::{Output, compile_and_lint, expand_records};
use crate::limits::on_large_stack;
use crate::lint::LintLevels;
use crate::patterns::Analysis;
use crate::records::Records;
use crate::records::op::Op;
use crate::source::{Editor, Input, Options, Sources, Span, Storage};
pub use crate::syntax::outline::{Item, ItemKind, outline};
pub use crate::syntax::tokens::{Role, Token};
use crate::{emit, eval, syntax};

/// The macro that is defined while a file is read for proofs, so that meanings cost nothing otherwise.
pub const PROOF_MACRO: &str = "ISEL_VERIFY";

/// The bang operators, each with its `!`.
pub const OPERATORS: &[&str] = Op::BANG_NAMES;
/// The words that start a statement.
pub const STATEMENTS: &[&str] = &syntax::STATEMENTS;
/// The built-in types.
pub const TYPES: &[&str] = &syntax::TYPES;

/// The most bytes of text that one run reads.
pub const SOURCE_BYTES: usize = crate::limits::SOURCE_BYTES;

/// As much of a description as its errors leave.
#[derive(Debug)]
pub enum Understood {
    /// The text could not be put together from its files.
    Nothing,
    /// Some records may be missing or wrong, or the description is not about selection.
    Records(Box<Records>),
    /// The patterns are complete unless there was an error.
    Patterns(Box<Analysis>),
}

/// What [`read`] found.
#[derive(Debug)]
pub struct Reading {
    /// Its records have their [`Mentions`](crate::records::Mentions).
    pub understood: Understood,
    /// The files that were read.
    pub sources: Sources,
    /// Errors and warnings.
    pub diagnostics: Diagnostics,
}

/// Reads a description up to its patterns, with the editor's text in place of that on disk.
pub fn read(input: &Input, options: &Options, editor: Editor) -> Reading {
    let sources = Sources { editor: Some(editor), ..Sources::default() };
    let (eval::Loaded { records, sources, mut diagnostics }, is_sound) =
        eval::load_all(input, options, sources);
    let understood = match records {
        None => Understood::Nothing,
        // Other users of TableGen, such as MLIR, have a class `Pattern` too.
        Some(records)
            if !is_sound || sources.is_outdated() || records.class("SDNode").is_none() =>
        {
            Understood::Records(records.into())
        }
        Some(records) => expand_records(records, &sources, &mut diagnostics)
            .map_or_else(Understood::Records, |analysis| Understood::Patterns(analysis.into())),
    };
    Reading { understood, sources, diagnostics }
}

impl Reading {
    /// Adds what the later phases and the lints have to say.
    pub fn check(&mut self) {
        if let (Understood::Patterns(analysis), false) =
            (&self.understood, self.sources.is_outdated())
        {
            let levels = LintLevels::default();
            compile_and_lint(analysis, &self.sources, &levels, &mut self.diagnostics, emit::check);
        }
        self.diagnostics.sort();
    }
}

/// Follows the includes and evaluates nothing. There is a value if no file can be missing from the sources.
pub fn gather(input: &Input, options: &Options, editor: Editor) -> Output<()> {
    let mut sources = Sources { editor: Some(editor), ..Sources::default() };
    let mut diagnostics = Diagnostics::default();
    let text =
        on_large_stack(|| syntax::preprocess(input, options, &mut sources, &mut diagnostics));
    Output { value: text.map(drop), sources, diagnostics }
}

/// The text of one file and its tokens, unless it has a syntax error. No `include` is followed, and
/// all branches of each `#ifdef` are read, one after the other.
pub fn tokens(input: &Input) -> Output<(Arc<str>, Vec<Token>)> {
    let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
    let tokens = on_large_stack(|| syntax::tokens::read(input, &mut sources, &mut diagnostics));
    Output { value: tokens.map(|it| (sources.files[0].text.clone(), it)), sources, diagnostics }
}

/// One of the [`Sources`].
#[derive(Clone, Copy, Debug)]
pub struct SourceFile<'a> {
    /// As the include path spells it.
    pub path: &'a Path,
    /// Its lines end in `\n`, and it has no byte-order mark.
    pub text: &'a Arc<str>,
    /// It ships inside this crate.
    pub is_embedded: bool,
}

#[doc(hidden)]
impl Sources {
    /// The files in the order of reading.
    pub fn files(&self) -> impl Iterator<Item = SourceFile<'_>> {
        self.files.iter().map(|file| SourceFile {
            path: &file.path,
            text: &file.text,
            is_embedded: file.storage == Storage::Embedded,
        })
    }

    /// The index of the file of `span`, and its bytes in that file's text.
    pub fn place(&self, span: Span) -> (usize, Range<usize>) {
        (self.segment(span).file, self.resolve(span).1)
    }

    /// The quoted name in each `include`, and the index of its file.
    pub fn inclusions(&self) -> impl Iterator<Item = (Span, usize)> {
        let starts = self.segments.iter().filter(|segment| segment.offset == 0);
        starts.filter_map(|segment| Some((segment.included_at?, segment.file)))
    }

    /// Whether one of the author's files may have text that only proofs read.
    pub fn mentions_proofs(&self) -> bool {
        self.files().any(|file| !file.is_embedded && file.text.contains(PROOF_MACRO))
    }
}
