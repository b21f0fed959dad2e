//! Puts IR text into YAML so that it stays the same text, and takes it out again.

use std::fmt::Write;

/// Whether a block scalar can hold this character within a line.
fn is_printable(character: char) -> bool {
    character == '\t'
        || !character.is_control() && !matches!(character, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Writes IR text within one line. Anything else than printable characters can only be in a string
/// or a comment, where IR's own escape does no harm.
pub(super) fn write_printable(out: &mut String, text: &str) {
    if text.bytes().fold(true, |plain, byte| plain & (b' '..=b'~').contains(&byte)) {
        return out.push_str(text);
    }
    for character in text.chars() {
        if is_printable(character) {
            out.push(character);
        } else {
            for byte in character.encode_utf8(&mut [0; 4]).bytes() {
                let _ = write!(out, "\\{byte:02X}");
            }
        }
    }
}

/// Writes the document that holds the module. `triple` is for one that states none.
pub(crate) fn write_module(out: &mut String, source: &str, triple: Option<&str>) {
    // The first line sets the block's indentation, so it must not be one that the user indented.
    out.push_str("--- |\n  ; The functions below are selected from this module.\n");
    if let Some(triple) = triple {
        let _ = writeln!(out, "  target triple = \"{triple}\"");
    }
    // Without an early exit, the compiler checks many bytes at a time.
    let is_plain = |byte: u8| (b' '..=b'~').contains(&byte) | (byte == b'\n');
    let mut copied = 0;
    if source.bytes().fold(true, |plain, byte| plain & is_plain(byte)) {
        for end in memchr::memchr_iter(b'\n', source.as_bytes()) {
            out.push_str("  ");
            out.push_str(&source[copied..=end]);
            copied = end + 1;
        }
    }
    for line in source[copied..].lines() {
        out.push_str("  ");
        write_printable(out, line);
        out.push('\n');
    }
    out.push_str("...\n");
}

/// The module in the first document of MIR.
pub(crate) fn embedded_module(mir: &str) -> String {
    let lines = mir.lines().skip(1).take_while(|&line| line != "...");
    lines.flat_map(|line| [line.get(2..).unwrap_or_default(), "\n"]).collect()
}

/// Writes a function's name, given as IR spells it, as a YAML scalar.
pub(super) fn write_name(out: &mut String, name: &str) {
    let Some(mut rest) =
        name.strip_prefix('"').and_then(|name| name.strip_suffix('"')).map(str::as_bytes)
    else {
        let quote =
            if name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') { "" } else { "'" };
        return out.extend([quote, name, quote]);
    };
    let mut bytes = Vec::new();
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    loop {
        let (byte, length) = match rest {
            [] => break,
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] => {
                digit(high).zip(digit(low)).map_or((b'\\', 1), |(h, l)| ((h * 16 + l) as u8, 3))
            }
            [byte, ..] => (*byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    out.push('"');
    for character in String::from_utf8_lossy(&bytes).chars() {
        match character {
            ' '..='~' if !matches!(character, '"' | '\\') => out.push(character),
            _ => _ = write!(out, "\\U{:08X}", u32::from(character)),
        }
    }
    out.push('"');
}
