//! What a user can choose, whatever the target.

use super::{Log, LogEntry, Monitor};
use crate::ir::{Location, Module};
use std::collections::BTreeMap;
use std::sync::Arc;

/// How a module is selected, whatever the target.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The CPU, as `llc -mcpu` names it.
    pub cpu: String,
    /// Features to add and remove, as for `llc -mattr`: `+this,-that`.
    pub features: String,
    /// The triple to compile for, in the place of the module's own.
    pub triple: Option<String>,
    /// The value of each option that only this target has, by its name.
    pub settings: BTreeMap<&'static str, String>,
    /// Marks each function `failedISel`, so that llc does not verify it as it reads it. Selected
    /// code may only become valid in the pass that follows.
    pub skip_first_verification: bool,
    /// Whether the code goes on to one object file, as in `compile`. A target may then ask more of a module.
    pub makes_object: bool,
    /// The most threads that select functions. Below 2, the caller's does it all. The output is the
    /// same for any number.
    pub jobs: usize,
    /// Where to report progress and the time of each step.
    pub monitor: Option<Arc<Monitor>>,
    /// Where to keep warnings and listings.
    pub log: Option<Arc<Log>>,
    /// The passes after which to put the code into the log.
    pub print_after: Vec<String>,
    /// Has the program's allocator give free memory back to the system. It is called before the MIR of a
    /// very long function is written.
    pub release_memory: Option<fn()>,
    /// The process ends with this module, so nothing is gained by freeing it.
    pub(crate) is_last_job: bool,
    pub(crate) inspector: Option<crate::inspect::Shared>,
}

impl Options {
    /// The options for a CPU with its own features.
    pub fn new(cpu: impl Into<String>) -> Self {
        Self { cpu: cpu.into(), ..Self::default() }
    }

    /// Gives a module the triple that is asked for, if any is.
    pub(crate) fn apply_triple(&self, module: &mut Module) {
        if self.triple.is_some() {
            (module.triple, module.triple_location) = (self.triple.clone(), Location::default());
        }
    }

    /// Tells the user of something that does not stop the work.
    pub fn warn(&self, warning: crate::Error) {
        self.log.iter().for_each(|log| log.add(0, LogEntry::Warning(warning.clone())));
    }

    /// Logs the listing of a pass if it is asked for. Listings come out in the order of their `rank`.
    #[inline]
    pub(crate) fn print_after(&self, pass: &str, rank: usize, listing: impl FnOnce() -> String) {
        if let Some(log) =
            self.log.as_ref().filter(|_| self.print_after.iter().any(|it| it == pass))
        {
            log.add(rank, LogEntry::Text(format!("; After {pass}{}", listing())));
        }
    }
}
