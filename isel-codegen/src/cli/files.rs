//! The command's input and output.

use crate::{Error, ErrorKind};
use isel_output::{Output, STANDARD_STREAM};
use std::io::Read;
use std::path::{Path, PathBuf};

const BITCODE_MAGIC: [&[u8]; 2] = [b"BC\xC0\xDE", b"\xDE\xC0\x17\x0B"];

/// Gives the input's name for messages, and its text.
pub(super) fn read(path: &Path) -> Result<(String, String), Error> {
    let (name, bytes) = if path == Path::new(STANDARD_STREAM) {
        let mut bytes = Vec::new();
        ("<stdin>".to_owned(), std::io::stdin().read_to_end(&mut bytes).map(|_| bytes))
    } else {
        (path.display().to_string(), std::fs::read(path))
    };
    let bytes =
        bytes.map_err(|error| Error::of(ErrorKind::Io, format!("cannot read {name}: {error}")))?;
    if BITCODE_MAGIC.iter().any(|magic| bytes.starts_with(magic)) {
        return Err(Error::of(ErrorKind::Unsupported, format!("{name} is bitcode"))
            .with_note("`llvm-dis-19`, or that of the LLVM which wrote it, turns it into text"));
    }
    match String::from_utf8(bytes) {
        Ok(text) => Ok((name, text)),
        Err(error) => {
            Err(crate::llvm::not_text(error.as_bytes(), error.utf8_error()).in_file(name))
        }
    }
}

/// Writes `bytes`, which were made from `inputs`, to `path` or else to standard output.
pub(super) fn write(path: Option<&Path>, bytes: &[u8], inputs: &[PathBuf]) -> Result<(), Error> {
    let output = Output::bytes(path.unwrap_or(Path::new(STANDARD_STREAM)), bytes);
    isel_output::write([output], inputs.iter().map(PathBuf::as_path))
        .map_err(|error| Error::of(ErrorKind::Io, error.to_string()))
}
