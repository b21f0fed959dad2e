//! The files that ship inside this crate, for `include "isel/…"`.

/// Each file's name, as an `include` spells it, and its text.
pub(crate) const FILES: &[(&str, &str)] = &[];
