//! What is known of each root, and what an edit makes stale.

use std::path::{Path, PathBuf};

use isel_dsl::editor::SOURCE_BYTES;
use rustc_hash::FxHashSet;

use super::plan::Plan;
use crate::documents::Documents;
use crate::project::Root;
use crate::queries::messages::{Message, Messages};
use crate::snapshot::{Purpose, Snapshot};
use crate::text::Text;

#[derive(Default)]
pub struct Workspace {
    /// A root's unit for proofs follows that for builds.
    pub units: Vec<Unit>,
    /// What is wrong with the projects' own files.
    project_messages: Messages,
    /// The units may not be those that the open files need.
    pub needs_plan: bool,
}

/// A root, read for one purpose.
pub struct Unit {
    pub root: Root,
    pub purpose: Purpose,
    pub is_stale: bool,
    /// Those that it is known to read.
    pub files: FxHashSet<PathBuf>,
    /// The last run stopped early, so any file may matter.
    lacks_files: bool,
    /// Of the last run that made records.
    snapshot: Option<Snapshot>,
    messages: Messages,
}

impl Unit {
    fn new(root: Root, purpose: Purpose, files: FxHashSet<PathBuf>) -> Self {
        let messages = Messages::new();
        Self { root, purpose, is_stale: true, files, lacks_files: false, snapshot: None, messages }
    }

    fn has_errors(&self) -> bool {
        self.messages.values().flatten().any(Message::is_error)
    }

    pub fn depends_on(&self, path: &Path) -> bool {
        self.lacks_files || self.files.contains(path)
    }
}

impl Workspace {
    pub fn adopt(&mut self, plan: Plan) {
        self.needs_plan = false;
        let mut old = std::mem::take(&mut self.units);
        for (root, files) in plan.roots {
            let kept: Vec<_> = old.extract_if(.., |unit| unit.root == root).collect();
            let new = kept.is_empty().then(|| Unit::new(root, Purpose::Build, files));
            self.units.extend(kept.into_iter().chain(new));
        }
        let errors = plan.errors.iter();
        self.project_messages =
            errors.map(|it| (it.path.clone(), vec![Message::about_project(it)])).collect();
    }

    pub fn accept(
        &mut self,
        root: &Root,
        purpose: Purpose,
        snapshot: Snapshot,
        messages: Messages,
    ) {
        let Some(at) = self.units.iter().position(|it| it.root == *root && it.purpose == purpose)
        else {
            return;
        };
        let files: FxHashSet<_> = snapshot.files.iter().map(|file| file.path.clone()).collect();
        // Errors that a build has too would keep the next messages waiting for this unit.
        let is_repeated = purpose == Purpose::Proof && self.units[at - 1].has_errors();
        let messages = if is_repeated { Messages::new() } else { messages };
        let unit = &mut self.units[at];
        (unit.is_stale, unit.lacks_files, unit.messages) =
            (false, snapshot.records().is_none(), messages);
        if unit.lacks_files {
            return unit.files.extend(files);
        }
        self.needs_plan |= unit.snapshot.is_some() && unit.files != files;
        let has_proofs = snapshot.reading.sources.mentions_proofs();
        let expected = std::mem::replace(&mut unit.files, files);
        unit.snapshot = Some(snapshot);
        let follows = self.units.get(at + 1).is_some_and(|next| next.root == *root);
        match (purpose, has_proofs, follows) {
            (Purpose::Build, true, false) => {
                self.units.insert(at + 1, Unit::new(root.clone(), Purpose::Proof, expected));
            }
            (Purpose::Build, false, true) => drop(self.units.remove(at + 1)),
            _ => {}
        }
    }

    pub fn mark_stale(&mut self, path: &Path) {
        self.units.iter_mut().for_each(|unit| unit.is_stale |= unit.depends_on(path));
    }

    /// Not every editor tells of changes on disk, so this looks for them.
    pub fn compare_with_disk(&mut self, documents: &Documents) {
        for unit in self.units.iter_mut().filter(|unit| !unit.is_stale) {
            let files = unit.snapshot.iter().flat_map(|snapshot| &snapshot.files);
            let mut closed =
                files.filter(|it| !it.is_built_in && documents.get(&it.path).is_none());
            unit.is_stale = unit.lacks_files || closed.any(|it| !is_on_disk(&it.path, &it.text));
        }
    }

    /// The unit to read next. Those with `path`, the file that was edited last, go first.
    pub fn most_urgent(&self, path: &Path) -> Option<&Unit> {
        self.units.iter().filter(|unit| unit.is_stale).min_by_key(|unit| !unit.files.contains(path))
    }

    /// Whether all that concerns `path`, or without one all at all, is up to date.
    pub fn is_settled(&self, path: Option<&Path>) -> bool {
        let concerns = |unit: &Unit| path.is_none_or(|path| unit.depends_on(path));
        !self.needs_plan && !self.units.iter().any(|unit| unit.is_stale && concerns(unit))
    }

    /// Those with `path`, the best first: one for proofs sees more than one for builds.
    pub fn snapshots(&self, path: Option<&Path>, with_stale: bool) -> Vec<&Snapshot> {
        let mut units: Vec<_> = self.units.iter().filter(|it| with_stale || !it.is_stale).collect();
        units.sort_by_key(|unit| {
            (unit.is_stale || unit.lacks_files, unit.purpose == Purpose::Build)
        });
        let snapshots = units.into_iter().filter_map(|unit| unit.snapshot.as_ref());
        snapshots.filter(|snapshot| path.is_none_or(|path| snapshot.file(path).is_some())).collect()
    }

    pub fn files_with_messages(&self) -> impl Iterator<Item = &PathBuf> {
        self.units.iter().flat_map(|unit| unit.messages.keys()).chain(self.project_messages.keys())
    }

    /// `None` while they may be out of date. They do not wait for a reading for proofs that has had
    /// nothing to say of a file that builds read too.
    pub fn messages(&self, path: &Path) -> Option<Vec<Message>> {
        let mut all = self.project_messages.get(path).cloned().unwrap_or_default();
        for (at, unit) in self.units.iter().enumerate() {
            let build = (unit.purpose == Purpose::Proof).then(|| &self.units[at - 1]);
            // The same errors would come again, with others that only follow from them.
            if build.is_some_and(Unit::has_errors) {
                continue;
            }
            let messages = unit.messages.get(path).into_iter().flatten();
            let messages: Vec<_> = messages.filter(|it| build.is_none() || it.is_error()).collect();
            let is_spare = messages.is_empty() && build.is_some_and(|it| it.files.contains(path));
            if unit.is_stale && !is_spare && (unit.files.contains(path) || !messages.is_empty()) {
                return None;
            }
            let new: Vec<_> =
                messages.into_iter().filter(|it| !all.contains(it)).cloned().collect();
            all.extend(new);
        }
        Some(all)
    }
}

pub fn is_on_disk(path: &Path, text: &Text) -> bool {
    let is_small = path.metadata().is_ok_and(|it| it.is_file() && it.len() <= SOURCE_BYTES as u64);
    is_small
        && std::fs::read_to_string(path)
            .is_ok_and(|raw| Text::from_editor(&raw).chars == text.chars)
}
