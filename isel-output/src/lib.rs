//! Writes a command's output files whole or not at all.
//!
//! - A regular file is replaced in one step, and keeps its mode and owner.
//! - A symbolic link is followed, never replaced. One that leads to an open descriptor, as
//!   `/dev/stdout` does, means that descriptor.
//! - A device or a pipe is written in place. A reader that has left is no error.
//! - An output that is also an input is refused.
//! - An error, or a signal such as SIGINT, leaves no temporary file.
//!
//! ```
//! use isel_output::Output;
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("out.s");
//! isel_output::write([Output::bytes(&path, b"nop\n")], [])?;
//! assert_eq!(std::fs::read(&path)?, b"nop\n");
//!
//! let error = isel_output::write([Output::bytes(&path, b"")], [&*path]).unwrap_err();
//! assert!(error.to_string().ends_with("it is also an input"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod destination;
mod draft;
mod signals;

use std::fmt;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use destination::Destination;
use draft::Draft;

/// The name of standard output among outputs, and of standard input among inputs.
pub const STANDARD_STREAM: &str = "-";

type Print<'a> = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + 'a>;

/// What to write, and where.
pub struct Output<'a> {
    path: &'a Path,
    print: Print<'a>,
}

impl<'a> Output<'a> {
    /// What `print` prints, for the file `path` or for [`STANDARD_STREAM`].
    pub fn new(path: &'a Path, print: impl FnOnce(&mut dyn Write) -> io::Result<()> + 'a) -> Self {
        Self { path, print: Box::new(print) }
    }

    /// As [`Output::new`], for contents that are ready.
    pub fn bytes(path: &'a Path, bytes: &'a [u8]) -> Self {
        Self::new(path, |out| out.write_all(bytes))
    }
}

/// The output that could not be written, and why.
#[derive(Debug)]
pub struct Error {
    path: PathBuf,
    cause: io::Error,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.path == Path::new(STANDARD_STREAM) {
            write!(f, "cannot write to standard output: {}", self.cause)
        } else {
            write!(f, "cannot write '{}': {}", self.path.display(), self.cause)
        }
    }
}

impl std::error::Error for Error {}

/// Writes `outputs`, which were made from the files `inputs`. No file is replaced before every
/// output is complete.
///
/// # Errors
/// If an output is one of the inputs, is named twice, or cannot be written.
pub fn write<'a>(
    outputs: impl IntoIterator<Item = Output<'a>>,
    inputs: impl IntoIterator<Item = &'a Path>,
) -> Result<(), Error> {
    let at = |path: &'a Path| move |cause| Error { path: path.to_owned(), cause };
    let inputs: Vec<_> = inputs.into_iter().collect();
    let (mut streams, mut files) = (vec![], Vec::<(PathBuf, Output)>::new());
    for output in outputs {
        let refuse = |reason| Err(at(output.path)(io::Error::other(reason)));
        let destination = Destination::of(output.path).map_err(at(output.path))?;
        if destination::is_among(output.path, &inputs) {
            return refuse("it is also an input");
        }
        match destination {
            Destination::Stream(stream) => streams.push((stream, output)),
            Destination::File(file) if files.iter().any(|(other, _)| *other == file) => {
                return refuse("it is named for two outputs");
            }
            Destination::File(file) => files.push((file, output)),
        }
    }
    // A pipe can block for ever, so streams are written while a signal still ends the process.
    for (stream, Output { path, print }) in streams {
        match stream.open().and_then(|stream| buffered(stream, print)) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => {}
            outcome => outcome.map_err(at(path))?,
        }
    }
    // The drafts are declared later, so they are removed before a deferred signal takes effect.
    let _deferral = signals::Deferral::start();
    let mut drafts = vec![];
    for (file, Output { path, print }) in files {
        let mut draft = Draft::of(file).map_err(at(path))?;
        buffered(&mut draft, print).map_err(at(path))?;
        drafts.push((draft, path));
    }
    drafts.into_iter().try_for_each(|(draft, path)| draft.commit().map_err(at(path)))
}

fn buffered(out: impl Write, print: Print<'_>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    print(&mut out)?;
    out.flush()
}

/// Prints to standard error. Unlike `eprint!`, it does not panic if that is closed or full, since
/// there is nowhere left to report it.
pub fn print_to_stderr(message: impl fmt::Display) {
    let _ = io::stderr().write_all(message.to_string().as_bytes());
}
