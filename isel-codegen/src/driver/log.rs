//! What a run has to say besides its result.

use crate::Error;
use std::sync::{Mutex, MutexGuard};

/// One message of a [`Log`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum LogEntry {
    /// Something that the user should know of. [`Error::as_warning`] words it.
    Warning(Error),
    /// Whole lines: the code after a pass, or what another program printed.
    Text(String),
}

/// Collects messages from any thread. Put one into [`Options::log`](crate::Options::log).
#[derive(Debug, Default)]
pub struct Log(Mutex<Vec<(usize, LogEntry)>>);

impl Log {
    fn entries(&self) -> MutexGuard<'_, Vec<(usize, LogEntry)>> {
        self.0.lock().expect("a panic ends the run")
    }

    /// `rank` is 0 for the whole module, and else tells the function.
    pub(crate) fn add(&self, rank: usize, entry: LogEntry) {
        self.entries().push((rank, entry));
    }

    /// Takes out the messages so far. Their order does not depend on the number of threads.
    pub fn take(&self) -> Vec<LogEntry> {
        let mut entries = std::mem::take(&mut *self.entries());
        entries.sort_by_key(|&(rank, _)| rank);
        entries.into_iter().map(|(_, entry)| entry).collect()
    }

    /// Gives the warnings that name no file the name and the text of the one that was read.
    pub(crate) fn locate(&self, name: Option<&str>, source: &str) {
        for (_, entry) in self.entries().iter_mut() {
            if let LogEntry::Warning(warning) = entry
                && warning.path().is_none()
            {
                let quoted = warning.clone().quoting(source);
                *warning = name.into_iter().fold(quoted, Error::in_file);
            }
        }
    }
}
