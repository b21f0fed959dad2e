//! Writes the make rule of `-d`, so that GNU make reads each name as it is on disk.

use std::io;
use std::path::Path;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Target,
    Prerequisite,
}

/// Fails if make has no way to spell one of the names.
pub fn make_rule<'a>(
    target: &Path,
    prerequisites: impl IntoIterator<Item = &'a Path>,
) -> io::Result<Vec<u8>> {
    let mut rule = escape(target, Role::Target)?;
    rule.push(b':');
    for path in prerequisites {
        rule.push(b' ');
        rule.extend(escape(path, Role::Prerequisite)?);
    }
    rule.push(b'\n');
    Ok(rule)
}

fn escape(path: &Path, role: Role) -> io::Result<Vec<u8>> {
    let name = path.as_os_str().as_encoded_bytes();
    // make takes `a(b)` for a member of an archive, and drops a space or `\` at the end of a line.
    if name.iter().any(u8::is_ascii_control) || matches!(name.last(), Some(b')' | b' ' | b'\\')) {
        return Err(io::Error::other(format!("a make rule cannot name the file {path:?}")));
    }
    let mut escaped = vec![];
    let name = escape_wildcards(name);
    for (at, &byte) in name.iter().enumerate() {
        let only_in_this_role = if role == Role::Target { b'%' } else { b'|' };
        if b" #:;".contains(&byte) || byte == only_in_this_role {
            // Only before such a character does make halve a run of backslashes.
            let run = name[..at].iter().rev().take_while(|&&before| before == b'\\').count();
            escaped.extend(std::iter::repeat_n(b'\\', run + 1));
        }
        match byte {
            b'$' => escaped.extend(b"$$"),
            // make looks for an assignment, a recipe and `&:` before it expands functions.
            b'=' | b';' => escaped.extend(format!("$(strip {})", char::from(byte)).bytes()),
            b'&' if at + 1 == name.len() => escaped.extend(b"$(strip &)"),
            _ => escaped.push(byte),
        }
    }
    Ok(escaped)
}

/// make gives a name with a wildcard to `glob`, which takes off one more level of backslashes.
fn escape_wildcards(name: &[u8]) -> Vec<u8> {
    // make drops a leading `./` before it reads `~` as a home folder.
    let tilde = name.iter().position(|byte| !b"./".contains(byte)).filter(|&at| name[at] == b'~');
    if tilde.is_none() && !name.iter().any(|byte| b"*?[".contains(byte)) {
        return name.to_vec();
    }
    let spell = |(at, &byte): (usize, &u8)| match byte {
        b'*' | b'?' | b'[' | b'\\' => vec![b'\\', byte],
        _ if tilde == Some(at) => b"[~]".to_vec(),
        _ => vec![byte],
    };
    name.iter().enumerate().flat_map(spell).collect()
}
