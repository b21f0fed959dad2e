//! From TableGen text to records.

use crate::diagnostics::{Diagnostic, Diagnostics, Severity};
use crate::records::Records;
use crate::source::{Input, Options, Sources};

/// What [`load`] found.
#[derive(Debug)]
pub struct Loaded {
    /// The records; `None` if there was an error.
    pub records: Option<Records>,
    /// The files that were read, also if there was an error.
    pub sources: Sources,
    /// The errors, and the output of `dump`.
    pub diagnostics: Diagnostics,
}

/// Reads a file and all that it includes, and evaluates it.
pub fn load(_input: &Input, _options: &Options) -> Loaded {
    let mut diagnostics = Diagnostics::default();
    diagnostics.push(Diagnostic::new(Severity::Error, None, "evaluation is not written yet"));
    Loaded { records: None, sources: Sources::default(), diagnostics }
}
