//! Whether a blank goes between two tokens on one line.

use isel_dsl::editor::Role;

use super::File;

/// For the token `index` and the one before it, which may be the first of its line.
pub(super) fn has_space(file: File<'_>, index: usize, follows_first: bool) -> bool {
    use Role::*;
    let (before, after) = (file.spelling(index - 1), file.spelling(index));
    match (file.role(index - 1), file.role(index)) {
        // `[{` would open a code block.
        (Open | OpenSuffix, Open) if (before, after) == ("[", "{") => true,
        // `#ifdef` would be a directive.
        (Joint, _) if before == "#" && follows_first => true,
        (_, Comment) if after.starts_with("//") => true,
        (OpenBody, CloseBody) | (Open | OpenDag | OpenSuffix, _) => false,
        (_, Close | Trailer | Joint) => false,
        (_, Comment | Parents | OpenBody) => true,
        // It names an argument: `/*wide=*/1`.
        (Comment, _) => !before.ends_with("=*/"),
        (Infix, _) => true,
        (Joint, _) | (_, OpenSuffix) => false,
        _ => true,
    }
}
