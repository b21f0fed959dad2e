//! Compiles a pattern file from a `build.rs`.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::driver::{expand, to_source};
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
/// If the patterns have an error, or the file cannot be written.
#[allow(clippy::needless_doctest_main, reason = "the example is a whole build script")]
pub fn build_script(path: impl AsRef<Path>, options: &Options) -> Result<PathBuf, BuildError> {
    let path = path.as_ref();
    let folder = std::env::var_os("OUT_DIR")
        .ok_or_else(|| BuildError("OUT_DIR is not set: call this from a build script".into()))?;
    let output = expand(&Input::Path(path.to_owned()), options, None);
    for file in std::iter::once(path).chain(output.sources.included_paths()) {
        println!("cargo::rerun-if-changed={}", file.display());
    }
    let messages = output.diagnostics.render(&output.sources, false);
    let Some(tokens) = output.value else {
        eprint!("{messages}");
        return Err(BuildError(format!("{} has errors", path.display())));
    };
    for line in messages.trim_end().lines() {
        println!("cargo::warning={line}");
    }
    let target = Path::new(&folder).join(path.file_name().unwrap_or_default()).with_extension("rs");
    std::fs::write(&target, crate::limits::on_large_stack(|| to_source(tokens)))
        .map_err(|error| BuildError(format!("cannot write {}: {error}", target.display())))?;
    Ok(target)
}
