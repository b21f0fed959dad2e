//! Where each pattern is written.

use std::path::{Path, PathBuf};

use isel_runtime::format::{PatternRow, Place};
use rustc_hash::FxHashMap;

use crate::records::{RecordId, Records};
use crate::source::{Sources, Span};

#[derive(Debug, Default)]
pub(super) struct Origins {
    pub patterns: Vec<u8>,
    pub places: Vec<u8>,
    pub files: Vec<String>,
    by_record: FxHashMap<RecordId, u32>,
    by_span: FxHashMap<(Span, u32), u32>,
    by_path: FxHashMap<PathBuf, u32>,
}

impl Origins {
    /// Adds the next pattern.
    pub fn push(&mut self, records: &Records, sources: &Sources, record: RecordId) {
        let place = self.by_record.get(&record).copied().unwrap_or_else(|| {
            let spans = records.defm_chain(record).into_iter().rev().chain([records.span(record)]);
            spans.fold(0, |caller, span| self.place(sources, span, caller) + 1) - 1
        });
        self.by_record.insert(record, place);
        PatternRow { place }.push(&mut self.patterns);
    }

    fn place(&mut self, sources: &Sources, span: Span, caller: u32) -> u32 {
        *self.by_span.entry((span, caller)).or_insert_with(|| {
            let location = sources.location(span);
            let file = *self.by_path.entry(location.path.to_owned()).or_insert_with(|| {
                self.files.push(portable_name(sources, span));
                self.files.len() as u32 - 1
            });
            Place { file, line: location.line as u32, caller }.push(&mut self.places)
        })
    }
}

/// The file of `span` relative to the root file's folder, so that no output depends on where the
/// project lies or where the compiler runs.
pub fn portable_name(sources: &Sources, span: Span) -> String {
    let path = sources.location(span).path;
    let root = sources.location(sources.include_chain(span).last().unwrap_or(span)).path;
    let relative = || {
        let absolute = |path: &Path| std::path::absolute(path).ok();
        pathdiff::diff_paths(absolute(path)?, absolute(root)?.parent()?)
    };
    let name = if sources.is_embedded(span) { None } else { relative() };
    let parts: Vec<_> =
        name.as_deref().unwrap_or(path).iter().map(|x| x.to_string_lossy()).collect();
    parts.join("/")
}
