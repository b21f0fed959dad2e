//! What stands at a position.

use std::ops::Range;
use std::path::Path;

use isel_dsl::editor::{Item, ItemKind};
use isel_dsl::records::{RecordId, Records, Target};
use isel_dsl::source::Span;

use crate::snapshot::{File, Place, Snapshot};
use crate::text::Text;

/// A position in a snapshot that has records.
pub struct Cursor<'a> {
    pub snapshot: &'a Snapshot,
    pub records: &'a Records,
    pub file: &'a File,
    pub offset: usize,
}

impl<'a> Cursor<'a> {
    /// `offset` is in `text`, which may be newer than the snapshot. There is no cursor on a line that it lacks.
    pub fn new(snapshot: &'a Snapshot, path: &Path, text: &Text, offset: usize) -> Option<Self> {
        let (records, file) = (snapshot.records()?, snapshot.file(path)?);
        Some(Self { snapshot, records, file, offset: text.follow(offset, &file.text)? })
    }

    /// The bytes of `span`, if it is in this file and passes `test`.
    fn here(&self, span: Span, test: impl Fn(&Range<usize>) -> bool) -> Option<Range<usize>> {
        let Place { file, range } = self.snapshot.place(span);
        (test(&range) && file.path == self.file.path).then_some(range)
    }

    pub fn touches(&self, span: Span) -> Option<Range<usize>> {
        self.here(span, |range| range.start <= self.offset && self.offset <= range.end)
    }

    /// What the name at the cursor stands for. That of a `def` or `defm` stands for the defs that it makes.
    pub fn targets(&self) -> Vec<Target> {
        let mentioned = self.mentioned();
        let is_named = |item: &&Item| (item.name.start..=item.name.end).contains(&self.offset);
        match self.statement().filter(is_named) {
            Some(item) if mentioned.is_empty() => {
                self.made_by(item).into_iter().map(Target::Record).collect()
            }
            _ => mentioned,
        }
    }

    /// The targets of the innermost mention.
    pub fn mentioned(&self) -> Vec<Target> {
        let rank = |range: Range<usize>| (range.end == self.offset, range.len());
        let mentions = self.records.mentions.all.iter();
        let mut found: Vec<_> = mentions
            .filter_map(|&(span, target)| Some((rank(self.touches(span)?), target)))
            .collect();
        found.sort_unstable();
        found.dedup();
        found.iter().take_while(|it| it.0 == found[0].0).map(|it| it.1).collect()
    }

    /// The `def` or `defm` that the cursor is in.
    pub fn statement(&self) -> Option<&'a Item> {
        let around = self.file.text.items_around(self.offset);
        around.into_iter().rfind(|item| matches!(item.kind, ItemKind::Def | ItemKind::Defm))
    }

    /// The defs that a statement of this file makes, in the order of creation.
    pub fn made_by(&self, item: &Item) -> Vec<RecordId> {
        let is_it = |span| self.here(span, |range| range.start == item.extent.start).is_some();
        self.records.defs().filter(|&id| self.records.statements(id).any(is_it)).collect()
    }
}
