//! What a command line says about the lints.

use crate::diagnostics::Severity;
use crate::findings::Lint;

/// The lints to allow or to deny, whatever they do by default. An `Allow` in a pattern file still
/// holds. A lint's own name outranks `all`, and after that denying outranks allowing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LintLevels {
    /// Some of [`LintLevels::names`]. These lints say nothing.
    pub allow: Vec<String>,
    /// Some of [`LintLevels::names`]. What these lints find is an error.
    pub deny: Vec<String>,
}

const ALL: &str = "all";

impl LintLevels {
    /// `all`, and the name of each lint.
    pub fn names() -> impl Iterator<Item = &'static str> {
        [ALL].into_iter().chain(Lint::NAMES.iter().copied())
    }

    /// The severity of a lint that has `default`, or `None` if it is allowed.
    pub(super) fn severity(&self, lint: &str, default: Severity) -> Option<Severity> {
        for name in [lint, ALL] {
            if self.deny.iter().any(|denied| denied == name) {
                return Some(Severity::Error);
            }
            if self.allow.iter().any(|allowed| allowed == name) {
                return None;
            }
        }
        Some(default)
    }

    pub(super) fn allows_all(&self) -> bool {
        Lint::NAMES.iter().all(|lint| self.severity(lint, Severity::Warning).is_none())
    }
}
