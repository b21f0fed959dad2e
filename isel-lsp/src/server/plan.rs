//! Finds the roots that the open files belong to.

use std::path::{Path, PathBuf};

use isel_dsl::source::Editor;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::prelude;
use crate::project::{self, Contents, Project, Root};

#[derive(Default)]
pub struct Plan {
    /// Each with the files that it includes. Those of open files come first.
    pub roots: Vec<(Root, FxHashSet<PathBuf>)>,
    pub errors: Vec<project::Error>,
}

struct Planner<'a> {
    editor: &'a Editor,
    /// The last plan's roots. One that a half-typed edit has cut short keeps its files.
    before: &'a [(Root, FxHashSet<PathBuf>)],
    contents: FxHashMap<Root, FxHashSet<PathBuf>>,
    errors: Vec<project::Error>,
}

/// `folders` are the editor's. Their `isel.toml` counts even while none of its files is open.
pub fn make(editor: &Editor, folders: &[PathBuf], before: &[(Root, FxHashSet<PathBuf>)]) -> Plan {
    let mut planner = Planner { editor, before, contents: FxHashMap::default(), errors: vec![] };
    let mut open: Vec<_> = editor.unsaved.keys().filter(|path| !prelude::is_copy(path)).collect();
    open.sort();
    let (mut roots, mut loose) = (vec![], vec![]);
    for file in open {
        match planner.listed_root(file, folders) {
            Some(root) => roots.push(root),
            None => loose.push(Root { file: file.clone(), ..Root::default() }),
        }
    }
    // An open file that another one includes is read as part of that.
    for at in (0..loose.len()).rev() {
        let root = loose.remove(at);
        if !roots.iter().chain(&loose).any(|other| planner.files(other).contains(&root.file)) {
            loose.insert(at, root);
        }
    }
    roots.extend(loose);
    for folder in folders {
        roots.extend(planner.accept(Project::find(folder)).into_iter().flat_map(|it| it.roots));
    }
    let mut seen = FxHashSet::default();
    roots.retain(|root| seen.insert(root.clone()));
    let roots =
        roots.into_iter().map(|root| (root.clone(), planner.files(&root).clone())).collect();
    Plan { roots, errors: planner.errors }
}

impl Planner<'_> {
    fn listed_root(&mut self, file: &Path, folders: &[PathBuf]) -> Option<Root> {
        let own = file.parent().filter(|folder| folder.is_absolute());
        for folder in own.into_iter().chain(folders.iter().map(PathBuf::as_path)) {
            for find in [Project::find, Project::find_compile_commands] {
                let Some(project) = self.accept(find(folder)) else { continue };
                let found = project.nearest(file).find(|root| self.files(root).contains(file));
                if found.is_some() {
                    return found.cloned();
                }
            }
        }
        None
    }

    fn accept(&mut self, found: Result<Option<Project>, project::Error>) -> Option<Project> {
        found.unwrap_or_else(|error| {
            if !self.errors.contains(&error) {
                self.errors.push(error);
            }
            None
        })
    }

    fn files(&mut self, root: &Root) -> &FxHashSet<PathBuf> {
        self.contents.entry(root.clone()).or_insert_with(|| {
            let Contents { mut files, is_complete } = root.contents(self.editor);
            let earlier = self.before.iter().filter(|(other, _)| other == root && !is_complete);
            files.extend(earlier.flat_map(|(_, files)| files.iter().cloned()));
            files
        })
    }
}
