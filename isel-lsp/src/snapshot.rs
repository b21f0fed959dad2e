//! What one run of the pattern compiler has found, with places in terms of files.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use isel_dsl::Analysis;
use isel_dsl::diagnostics::Diagnostics;
use isel_dsl::editor::{self, PROOF_MACRO, Reading, Understood};
use isel_dsl::records::Records;
use isel_dsl::source::{Editor, Input, Sources, Span, identity};
use lsp_types::Location;

use crate::documents::Documents;
use crate::prelude;
use crate::project::Root;
use crate::text::Text;

/// Adds the errors in the meanings of a description that was read for proofs.
pub type ProofCheck = fn(&Input, &Analysis, &Sources, &mut Diagnostics);

/// The two ways to read a description.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Build,
    Proof,
}

pub struct Snapshot {
    pub reading: Reading,
    /// In the order of the reading's sources. A file that was included by two names is here twice.
    pub files: Vec<File>,
}

pub struct File {
    /// Its identity, or that of the copy of a built-in file.
    pub path: PathBuf,
    pub text: Arc<Text>,
    pub is_built_in: bool,
}

/// Some bytes of a file.
#[derive(Clone)]
pub struct Place<'a> {
    pub file: &'a File,
    pub range: Range<usize>,
}

impl Snapshot {
    pub fn take(
        root: &Root,
        purpose: Purpose,
        documents: &Documents,
        editor: Editor,
        check_proofs: ProofCheck,
    ) -> Self {
        let (input, mut options) = (Input::Path(root.file.clone()), root.options());
        options.defines.extend((purpose == Purpose::Proof).then(|| PROOF_MACRO.to_owned()));
        let mut reading = editor::read(&input, &options, editor);
        match (purpose, &reading.understood) {
            (Purpose::Build, _) => reading.check(),
            (_, Understood::Patterns(analysis)) if !reading.diagnostics.has_errors() => {
                check_proofs(&input, analysis, &reading.sources, &mut reading.diagnostics);
            }
            _ => {}
        }
        let files = reading.sources.files().map(|file| {
            let path =
                if file.is_embedded { prelude::path(file.path) } else { identity(file.path) };
            let open = documents.get(&path).filter(|_| !file.is_embedded).map(|it| it.text.clone());
            let text = open.unwrap_or_else(|| Text::from_compiler(file.text.clone()).into());
            File { path, text, is_built_in: file.is_embedded }
        });
        Self { files: files.collect(), reading }
    }

    pub fn records(&self) -> Option<&Records> {
        match &self.reading.understood {
            Understood::Nothing => None,
            Understood::Records(records) => Some(records),
            Understood::Patterns(analysis) => Some(&analysis.records),
        }
    }

    pub fn file(&self, path: &Path) -> Option<&File> {
        self.files.iter().find(|file| file.path == path)
    }

    pub fn place(&self, span: Span) -> Place<'_> {
        let (file, range) = self.reading.sources.place(span);
        Place { file: &self.files[file], range }
    }
}

impl<'a> Place<'a> {
    pub fn text(&self) -> &'a str {
        self.file.text.chars.get(self.range.clone()).unwrap_or_default()
    }

    /// In the editor's present text. There is none if an edit has touched the place since.
    pub fn location(&self, documents: &Documents) -> Option<Location> {
        let File { path, text, is_built_in } = self.file;
        if *is_built_in && !prelude::write(path, &text.chars) {
            return None;
        }
        let now = documents.get(path).map_or(text, |document| &document.text);
        let range = text.follow(self.range.start, now)?..text.follow(self.range.end, now)?;
        Some(Location::new(documents.uri(path)?, now.range(range)))
    }
}
