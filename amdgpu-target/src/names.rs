//! Messages about misspelt names.

/// Says that no `kind` of thing has this name, and which name is nearest.
pub(crate) fn unknown<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    match isel_runtime::nearest_names(name, known, usize::MAX).first() {
        Some(nearest) => format!("unknown {kind} `{name}`; the nearest is `{nearest}`"),
        None => format!("unknown {kind} `{name}`"),
    }
}
