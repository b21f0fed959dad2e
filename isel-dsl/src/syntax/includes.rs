//! Finds the file that an `include` names.

use std::io;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::diagnostics::Diagnostic;
use crate::prelude;
use crate::source::{Sources, Span, Storage};

pub(super) struct Includes<'a> {
    folders: &'a [PathBuf],
    /// The index in [`Sources`] of each file that was read.
    by_path: FxHashMap<PathBuf, usize>,
}

impl<'a> Includes<'a> {
    pub fn new(folders: &'a [PathBuf], sources: &Sources, root: usize) -> Self {
        Self { folders, by_path: FxHashMap::from_iter([(sources.files[root].path.clone(), root)]) }
    }

    /// Looks among the embedded files, then beside the file `from`, then in the include folders.
    pub fn find(
        &mut self,
        name: &str,
        from: usize,
        span: Span,
        sources: &mut Sources,
    ) -> Result<usize, Box<Diagnostic>> {
        if let Some((_, text)) = prelude::FILES.iter().find(|(embedded, _)| *embedded == name) {
            let add = || sources.add(name.into(), text.as_bytes(), Storage::Embedded);
            return Ok(*self.by_path.entry(name.into()).or_insert_with(add));
        }
        let from = &sources.files[from];
        let has_folder = matches!(from.storage, Storage::Disk | Storage::Memory);
        let beside = from.path.parent().filter(|_| has_folder).map(Path::to_owned);
        let others = self.folders.iter().filter(|&folder| Some(folder) != beside.as_ref());
        let folders = beside.iter().chain(others);
        for path in folders.clone().map(|folder| folder.join(name)) {
            if let Some(&file) = self.by_path.get(&path) {
                return Ok(file);
            }
            match read(&path, sources) {
                Ok(Some(file)) => return Ok(*self.by_path.entry(path).or_insert(file)),
                Ok(None) => {}
                Err(error) => {
                    let message = format!("cannot read '{}': {error}", path.display());
                    return Err(Diagnostic::error(span, message).into());
                }
            }
        }
        let mut error = Diagnostic::error(span, format!("cannot find '{name}'"));
        let shown = |folder: &PathBuf| match folder.as_os_str().is_empty() {
            true => ".".to_owned(),
            false => folder.display().to_string(),
        };
        let searched: Vec<_> = folders.map(shown).collect();
        if !searched.is_empty() {
            error = error.with_note(format!("searched in: {}", searched.join(", ")));
        }
        Err(error.with_suggestion(name, prelude::FILES.iter().map(|(name, _)| *name)).into())
    }
}

/// `None` if no file has this path.
fn read(path: &Path, sources: &mut Sources) -> io::Result<Option<usize>> {
    use io::ErrorKind::{NotADirectory, NotFound};
    match path.metadata() {
        Err(_) if sources.unsaved(path).is_some() => sources.read(path).map(Some),
        Ok(metadata) if metadata.is_file() => sources.read(path).map(Some),
        Ok(metadata) if metadata.is_dir() => Ok(None),
        // A device or a pipe may never end, and a build cannot tell when it has changed.
        Ok(_) => Err(io::Error::other("it is not a regular file")),
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Ok(None),
        Err(error) => Err(error),
    }
}
