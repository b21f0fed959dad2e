//! Copies of code blocks on disk, for the macro to `include!`.
//!
//! rustc can show only the text of a file that it has parsed. A copy has its pattern file's name, and
//! the block at the same line and column. So a type error shows the block, and what rustc suggests
//! applies to the copy, never to the macro call.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, SystemTime};

use crate::source::{Sources, Span};
use crate::table::portable_name;

/// Writes an expression for a function with this `signature`, whose `body` stands at `span`. Gives
/// the file's path, or `None` if `folder` cannot take it.
pub(super) fn write(
    folder: &Path,
    sources: &Sources,
    span: Span,
    signature: &str,
    body: &str,
) -> Option<String> {
    let place = sources.location(span);
    let origin =
        format!("// a copy of {}:{}", portable_name(sources, span).escape_debug(), place.line);
    let head = format!("{{ fn __block{}", signature.replace('\n', " "));
    let above = match place.line {
        1 => head,
        line => format!("{}{head}\n", "\n".repeat(line - 2)),
    };
    // A brace after a comment would be part of it.
    let ends_in_comment = body.rsplit('\n').next().is_some_and(|line| line.contains("//"));
    let (indent, end) = (place.column.saturating_sub(2), if ends_in_comment { "\n" } else { "" });
    let text = format!("{above}{}{{{body}{end}}} {origin}\n__block }}\n", " ".repeat(indent));

    let mut hasher = DefaultHasher::new();
    hasher.write(text.as_bytes());
    // trybuild takes a folder of this shape for an `OUT_DIR`, and so keeps it out of expected messages.
    let folder = folder.join(format!("block-{:016x}", hasher.finish())).join("out");
    let path = folder.join(place.path.file_name()?);
    if !fs::read(&path).is_ok_and(|contents| contents == text.as_bytes()) {
        fs::create_dir_all(&folder).and_then(|()| replace(&path, &text)).ok()?;
    }
    path.into_os_string().into_string().ok()
}

/// Another rustc may be reading the same file, so it appears whole.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let draft = path.with_extension(format!("{}.tmp", std::process::id()));
    let written = File::create(&draft).and_then(|mut file| {
        file.write_all(text.as_bytes())?;
        // Cargo would build again if a file were newer than the start of the build that read it.
        file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000))
    });
    written.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| drop(fs::remove_file(&draft)))
}
