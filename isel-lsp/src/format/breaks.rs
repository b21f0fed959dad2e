//! Which tokens start a line.

use isel_dsl::editor::Role;

use super::File;

/// For each token, how many newlines go before it: 0, 1 or 2.
pub(super) fn find(file: File<'_>) -> Vec<usize> {
    let is_tall = tall_bodies(file);
    let mut breaks = vec![0; file.tokens.len()];
    // The level of each open body, and whether it is tall.
    let mut bodies = vec![(0, true)];
    for (index, token) in file.tokens.iter().enumerate().skip(1) {
        let previous = index - 1;
        let gap = &file.text[file.tokens[previous].range.end..token.range.start];
        let written = gap.matches('\n').count();
        let (level, tall) = bodies.last().copied().unwrap_or_default();
        let follows_leading_comment =
            file.role(previous) == Role::Comment && (previous == 0 || breaks[previous] > 0);
        let starts_line = match token.role {
            Role::Directive | Role::Include => true,
            Role::Comment => written > 0,
            _ if file.role(previous) == Role::Comment && written > 0 => true,
            Role::Argument => false,
            _ if file.role(previous) == Role::Argument => true,
            _ if token.is_first && token.level == level + 1 => tall && !follows_leading_comment,
            Role::CloseBody => tall && file.role(previous) != Role::OpenBody,
            Role::OpenBody => false,
            Role::Trailer if file.spelling(index) == ";" => false,
            _ if file.is_keyword(index, "else")
                && file.role(previous) == Role::CloseBody
                && file.tokens[previous].level == token.level =>
            {
                false
            }
            _ => written > 0,
        };
        let may_be_blank = file.role(previous) != Role::OpenBody && token.role != Role::CloseBody;
        breaks[index] = usize::from(starts_line) << u8::from(written > 1 && may_be_blank);
        match token.role {
            Role::OpenBody => bodies.push((token.level, is_tall[index])),
            Role::CloseBody => drop(bodies.pop()),
            _ => {}
        }
    }
    breaks
}

/// For each `{` of a body, whether the body has more than one line. Each member then gets its own.
fn tall_bodies(file: File<'_>) -> Vec<bool> {
    let mut is_tall = vec![false; file.tokens.len()];
    let (mut open, mut lines, mut counted) = (vec![], 0, 0);
    for (index, token) in file.tokens.iter().enumerate() {
        lines += file.text[counted..token.range.end].matches('\n').count();
        counted = token.range.end;
        match token.role {
            Role::Include => lines += 1,
            Role::OpenBody => open.push((index, lines)),
            Role::CloseBody => {
                if let Some((start, before)) = open.pop() {
                    is_tall[start] = lines > before;
                }
            }
            _ => {}
        }
    }
    is_tall
}
