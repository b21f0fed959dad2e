//! The files that the editor has open.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use isel_dsl::source::Editor;
use lsp_types::{TextDocumentContentChangeEvent, TextDocumentItem, Uri};

use crate::text::{Text, raw_offset};
use crate::uri;

#[derive(Clone)]
pub struct Document {
    /// As the editor spells it.
    pub uri: Uri,
    pub version: i32,
    /// As the editor has it.
    pub raw: Arc<str>,
    pub text: Arc<Text>,
}

impl Document {
    pub fn open(TextDocumentItem { uri, version, text, .. }: TextDocumentItem) -> Self {
        Self { uri, version, text: Text::from_editor(&text).into(), raw: text.into() }
    }

    /// Stands in for a file that only the compiler has read.
    pub fn closed(uri: Uri, text: Arc<Text>) -> Self {
        Self { uri, version: 0, raw: text.chars.clone(), text }
    }

    pub fn edit(&mut self, version: i32, changes: Vec<TextDocumentContentChangeEvent>) {
        let mut raw = self.raw.to_string();
        for change in changes {
            let [start, end] = match change.range {
                Some(range) => [range.start, range.end].map(|it| raw_offset(&raw, it)),
                None => [0, raw.len()],
            };
            raw.replace_range(start.min(end)..start.max(end), &change.text);
        }
        (self.version, self.text) = (version, Text::from_editor(&raw).into());
        self.raw = raw.into();
    }
}

/// Each document by the identity of its file. A clone is cheap, and later edits do not reach it.
#[derive(Clone, Default)]
pub struct Documents(pub BTreeMap<PathBuf, Document>);

impl Documents {
    pub fn get(&self, path: &Path) -> Option<&Document> {
        self.0.get(path)
    }

    pub fn uri(&self, path: &Path) -> Option<Uri> {
        self.get(path).map(|document| document.uri.clone()).or_else(|| uri::from_path(path))
    }

    /// The texts, for one run of the compiler.
    pub fn editor(&self) -> Editor {
        let texts = self.0.iter().map(|(path, it)| (path.clone(), it.text.chars.clone()));
        Editor { unsaved: texts.collect(), is_outdated: Arc::default() }
    }
}
