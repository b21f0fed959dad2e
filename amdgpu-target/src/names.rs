//! Messages about misspelt names.

/// Says that no `kind` of thing has this name, and which name is nearest.
pub(crate) fn unknown<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let nearest = known.min_by_key(|known| strsim::levenshtein(known, name));
    format!("unknown {kind} `{name}`; the nearest is `{}`", nearest.unwrap_or_default())
}
