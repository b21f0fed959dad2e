//! Copies of the built-in files, so that an editor can open what a jump leads to.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use isel_output::Output;

/// In the user's cache.
static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let named = |name| std::env::var_os(name).map(PathBuf::from).filter(|it| it.is_absolute());
    let cache = named("XDG_CACHE_HOME")
        .or_else(|| named("LOCALAPPDATA"))
        .or_else(|| Some(named("HOME")?.join(".cache")))
        .unwrap_or_default();
    isel_dsl::source::identity(&cache).join("isel").join(env!("CARGO_PKG_VERSION"))
});

/// Where the copy of the file that is included as `name` goes.
pub fn path(name: &Path) -> PathBuf {
    FOLDER.join(name)
}

pub fn is_copy(path: &Path) -> bool {
    path.starts_with(&*FOLDER)
}

/// Whether the file at `path` now holds `text`.
pub fn write(path: &Path, text: &str) -> bool {
    std::fs::read(path).is_ok_and(|contents| contents == text.as_bytes())
        || path.is_absolute()
            && path.parent().is_some_and(|folder| std::fs::create_dir_all(folder).is_ok())
            && isel_output::write([Output::bytes(path, text.as_bytes())], []).is_ok()
}
