//! Compiles a pattern file from a `build.rs`.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::driver::generate;
use crate::source::{Input, Options};

/// Why [`build_script`] failed. The messages about the pattern file are on standard error already.
pub struct BuildError(String);

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// This is what a `main` that returns it prints.
impl fmt::Debug for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for BuildError {}

/// Does in a `build.rs` what `isel_macros::patterns!` does: for `toy.td` it writes `toy.rs` into
/// `OUT_DIR`, and returns that path. It tells Cargo the warnings, and the files to watch.
///
/// ```no_run
/// fn main() -> Result<(), isel_dsl::BuildError> {
///     isel_dsl::build_script("patterns/toy.td", &Default::default())?;
///     Ok(())
/// }
/// ```
///
/// The crate then has `include!(concat!(env!("OUT_DIR"), "/toy.rs"));`.
///
/// # Errors
/// If the patterns have an error, if the file cannot be written, or if this build script has already
/// written other contents to it. [`build_script_to`] takes another name.
#[allow(clippy::needless_doctest_main, reason = "the example is a whole build script")]
pub fn build_script(path: impl AsRef<Path>, options: &Options) -> Result<PathBuf, BuildError> {
    let name = Path::new(path.as_ref().file_name().unwrap_or_default()).with_extension("rs");
    build_script_to(path, name, options)
}

/// As [`build_script()`], but writes the file `name` in `OUT_DIR`. This is for two pattern files of one
/// name, and for one that is compiled with several sets of options.
///
/// # Errors
/// As [`build_script()`].
pub fn build_script_to(
    path: impl AsRef<Path>,
    name: impl AsRef<Path>,
    options: &Options,
) -> Result<PathBuf, BuildError> {
    let path = path.as_ref();
    let folder = std::env::var_os("OUT_DIR")
        .ok_or_else(|| BuildError("OUT_DIR is not set: call this from a build script".into()))?;
    let output = generate(&Input::Path(path.to_owned()), options);
    for file in std::iter::once(path).chain(output.sources.included_paths()) {
        // Cargo would take the rest of the name for another instruction.
        let name = file.to_str().filter(|name| !name.contains(['\n', '\r']));
        let name = name.ok_or_else(|| BuildError(format!("Cargo cannot watch {file:?}")))?;
        println!("cargo::rerun-if-changed={name}");
    }
    let messages = output.diagnostics.render(&output.sources, false);
    let Some(rust) = output.value else {
        eprint!("{messages}");
        return Err(BuildError(format!("{} has errors", path.display())));
    };
    for line in messages.trim_end().lines() {
        println!("cargo::warning={line}");
    }
    let target = Path::new(&folder).join(name);
    write_once(&target, &rust, path)?;
    Ok(target)
}

/// Writes `rust`, which was made from `source`, unless that would undo an earlier call.
fn write_once(target: &Path, rust: &str, source: &Path) -> Result<(), BuildError> {
    /// The canonical path of each file that this process has written, with its source.
    static WRITTEN: Mutex<Vec<(PathBuf, PathBuf)>> = Mutex::new(Vec::new());
    let mut written = WRITTEN.lock().unwrap_or_else(PoisonError::into_inner);
    let existing = target.canonicalize().ok();
    if let Some((_, earlier)) = written.iter().find(|(file, _)| Some(file) == existing.as_ref())
        && std::fs::read(target).is_ok_and(|contents| contents != rust.as_bytes())
    {
        return Err(BuildError(format!(
            "{} would overwrite {}, which was made from {}: name another output with `build_script_to`",
            source.display(),
            target.display(),
            earlier.display()
        )));
    }
    let file = std::fs::create_dir_all(target.parent().unwrap_or(target))
        .and_then(|()| std::fs::write(target, rust))
        .and_then(|()| target.canonicalize())
        .map_err(|error| BuildError(format!("cannot write {}: {error}", target.display())))?;
    written.push((file, source.to_owned()));
    Ok(())
}
