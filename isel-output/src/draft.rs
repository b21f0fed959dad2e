//! A temporary file that takes an output's place once it is complete.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::signals;

/// Dropping a draft removes it.
pub struct Draft {
    file: NamedTempFile,
    target: PathBuf,
}

impl Draft {
    /// Starts a draft beside `target`, since a rename does not cross file systems.
    pub fn of(target: PathBuf) -> io::Result<Self> {
        let folder = target.parent().unwrap_or(Path::new(""));
        // `tempfile`'s own files are private, but a new output gets its mode from the umask.
        let file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        if let Ok(old) = fs::metadata(&target) {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Only root may give a file away, and only a member may give it to a group.
                let _ = fchown(&file, None, Some(old.gid()));
                let _ = fchown(&file, Some(old.uid()), None);
            }
            file.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self { file, target })
    }

    pub fn commit(self) -> io::Result<()> {
        self.file.persist(self.target).map(drop).map_err(|error| error.error)
    }
}

/// Writing fails once a signal has come, so that the process ends without delay.
impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        signals::check()?;
        self.file.as_file().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        signals::check()
    }
}
