//! Finds what an output's path stands for.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::STANDARD_STREAM;

pub enum Destination {
    /// A regular file, or the place for a new one. The path has no symbolic link in it.
    File(PathBuf),
    Stream(Stream),
}

/// An output that cannot be replaced, and is written in place.
pub enum Stream {
    Stdout,
    /// An open descriptor of this process. Opening its path anew would not share its position.
    #[cfg(unix)]
    Descriptor(std::os::fd::RawFd),
    /// A device, a pipe, or a descriptor of another process.
    Special(PathBuf),
}

impl Destination {
    pub fn of(path: &Path) -> io::Result<Self> {
        if path == Path::new(STANDARD_STREAM) {
            return Ok(Self::Stream(Stream::Stdout));
        }
        // The system refuses a cycle of links here, so the loop below ends.
        let existing = match fs::metadata(path) {
            Ok(metadata) => Some(metadata),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let mut last = path.to_owned();
        loop {
            let parent = last.parent().filter(|parent| !parent.as_os_str().is_empty());
            let folder = fs::canonicalize(parent.unwrap_or(Path::new(".")));
            #[cfg(unix)]
            if let (Some(_), Ok(folder)) = (&existing, &folder)
                && let Some(stream) = descriptor(folder, &last)
            {
                return Ok(Self::Stream(stream));
            }
            if last.is_symlink() {
                last = folder?.join(fs::read_link(&last)?);
            } else if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
                return Ok(Self::Stream(Stream::Special(path.to_owned())));
            } else {
                // `file_name` drops a last `/` or `/.`, which says that the path is no file's.
                let text = last.as_os_str().as_encoded_bytes();
                let name = last.file_name().filter(|name| text.ends_with(name.as_encoded_bytes()));
                return Ok(Self::File(folder?.join(name.ok_or(ErrorKind::IsADirectory)?)));
            }
        }
    }
}

/// The stream that `entry` is, if the canonical `folder` lists a process's descriptors.
#[cfg(unix)]
fn descriptor(folder: &Path, entry: &Path) -> Option<Stream> {
    let number = entry.file_name()?.to_str()?.parse().ok()?;
    let own_folders = ["/dev/fd", "/proc/self/fd", "/proc/thread-self/fd"];
    if own_folders.iter().any(|own| fs::canonicalize(own).is_ok_and(|own| own == folder)) {
        return Some(Stream::Descriptor(number));
    }
    let is_foreign = folder.starts_with("/proc") && folder.ends_with("fd");
    is_foreign.then(|| Stream::Special(entry.to_owned()))
}

impl Stream {
    pub fn open(self) -> io::Result<Box<dyn Write>> {
        Ok(match self {
            Self::Stdout => Box::new(io::stdout().lock()),
            #[cfg(unix)]
            Self::Descriptor(number) => {
                // SAFETY: the system has just listed the descriptor as open, and it is only duplicated.
                let descriptor = unsafe { std::os::fd::BorrowedFd::borrow_raw(number) };
                Box::new(File::from(descriptor.try_clone_to_owned()?))
            }
            Self::Special(path) => Box::new(File::options().append(true).open(path)?),
        })
    }
}

/// Whether `output` is the same regular file as one of `inputs`, under any name.
pub fn is_among(output: &Path, inputs: &[&Path]) -> bool {
    let Some(output) = regular_file(output, Handle::stdout) else { return false };
    inputs.iter().any(|input| regular_file(input, Handle::stdin).as_ref() == Some(&output))
}

fn regular_file(path: &Path, standard_stream: fn() -> io::Result<Handle>) -> Option<Handle> {
    if path == Path::new(STANDARD_STREAM) {
        let is_regular = |handle: &Handle| handle.as_file().metadata().is_ok_and(|it| it.is_file());
        return standard_stream().ok().filter(is_regular);
    }
    // Opening a pipe would wait for its other end.
    path.is_file().then(|| Handle::from_path(path).ok())?
}
