//! The command's input and output.

use crate::Error;
use std::io::{ErrorKind, Read, Write};
use std::path::Path;

const BITCODE_MAGIC: [&[u8]; 2] = [b"BC\xC0\xDE", b"\xDE\xC0\x17\x0B"];

/// Gives the input's name for messages, and its text.
pub(super) fn read(path: &Path) -> Result<(String, String), Error> {
    let (name, bytes) = if path == Path::new("-") {
        let mut bytes = Vec::new();
        ("<stdin>".to_owned(), std::io::stdin().read_to_end(&mut bytes).map(|_| bytes))
    } else {
        (path.display().to_string(), std::fs::read(path))
    };
    let bytes = bytes.map_err(|error| Error::new(format!("cannot read {name}: {error}")))?;
    if BITCODE_MAGIC.iter().any(|magic| bytes.starts_with(magic)) {
        return Err(
            Error::new(format!("{name} is bitcode")).with_note("`llvm-dis-19` turns it into text")
        );
    }
    match String::from_utf8(bytes) {
        Ok(text) => Ok((name, text)),
        Err(error) => {
            let valid =
                String::from_utf8_lossy(&error.as_bytes()[..error.utf8_error().valid_up_to()]);
            Err(Error::at(valid.len()..valid.len(), "this is not UTF-8 text")
                .quoting(&valid)
                .in_file(name))
        }
    }
}

pub(super) fn write(path: Option<&Path>, bytes: &[u8]) -> Result<(), Error> {
    let Some(path) = path.filter(|&path| path != Path::new("-")) else {
        let mut stdout = std::io::stdout().lock();
        return match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(Error::new(format!("cannot write to standard output: {error}")))
            }
            _ => Ok(()),
        };
    };
    replace(path, bytes)
        .map_err(|error| Error::new(format!("cannot write {}: {error}", path.display())))
}

/// Writes all of the file or none of it.
fn replace(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    // A device or a pipe cannot be replaced, and a link should stay one.
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return std::fs::write(path, bytes);
    }
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let create = |temporary: &Path| std::fs::File::create_new(temporary);
    let mut file =
        tempfile::Builder::new().make_in(path.parent().unwrap_or(Path::new("")), create)?;
    file.write_all(bytes)?;
    file.persist(path).map(drop).map_err(|error| error.error)
}
