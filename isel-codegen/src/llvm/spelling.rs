//! Quotes and escapes in LLVM's text.

use std::borrow::Cow;
use std::fmt::{self, Display, Formatter, Write};

/// The bytes of a name that may be in quotes.
#[inline]
pub(crate) fn unquoted(name: &str) -> Cow<'_, [u8]> {
    match name.strip_prefix('"') {
        Some(inner) => unescape(&inner[..inner.len() - 1]),
        None => name.as_bytes().into(),
    }
}

/// The bytes that the text between two quotes stands for.
pub(super) fn unescape(text: &str) -> Cow<'_, [u8]> {
    if !text.bytes().fold(false, |found, byte| found | (byte == b'\\')) {
        return text.as_bytes().into();
    }
    let (mut bytes, mut rest) = (Vec::with_capacity(text.len()), text.as_bytes());
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    loop {
        let (byte, length) = match rest {
            [] => return bytes.into(),
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] => digit(high)
                .zip(digit(low))
                .map_or((b'\\', 1), |(high, low)| ((high * 16 + low) as u8, 3)),
            [byte, ..] => (*byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

/// The text of a field of debug information that is a string.
pub(crate) fn unquoted_words(words: &str) -> String {
    String::from_utf8_lossy(&unescape(words.trim_matches('"'))).into_owned()
}

/// Appends bytes with an escape for each that `is_plain` rejects.
pub(super) fn escape(out: &mut String, bytes: &[u8], is_plain: impl Fn(u8) -> bool) {
    // Without an early exit, the compiler checks many bytes at a time.
    if bytes.iter().fold(true, |plain, &byte| plain & is_plain(byte))
        && let Ok(text) = str::from_utf8(bytes)
    {
        return out.push_str(text);
    }
    for &byte in bytes {
        if is_plain(byte) {
            out.push(byte.into());
        } else {
            let _ = write!(out, "\\{byte:02X}");
        }
    }
}

/// Appends a string in quotes. It is printable ASCII on one line, and so is safe in YAML too.
pub(super) fn quote(out: &mut String, bytes: &[u8]) {
    out.push('"');
    escape(out, bytes, is_printable);
    out.push('"');
}

fn is_printable(byte: u8) -> bool {
    (b' '..=b'~').contains(&byte) & (byte != b'"') & (byte != b'\\')
}

pub(super) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() | matches!(byte, b'-' | b'$' | b'.' | b'_')
}

/// Appends a name as it follows `@`, `%` or `$`: in quotes if it needs them.
pub(super) fn spell(out: &mut String, name: &[u8]) {
    match str::from_utf8(name) {
        Ok(text) => spell_text(out, text),
        Err(_) => quote(out, name),
    }
}

/// Like [`spell`], for a name that is known to be text.
pub(super) fn spell_text(out: &mut String, name: &str) {
    if name.starts_with(|first: char| !first.is_ascii_digit())
        && name.bytes().fold(true, |bare, byte| bare & is_name_byte(byte))
    {
        return out.push_str(name);
    }
    out.push('"');
    for character in name.chars() {
        match character {
            '\\' => out.push_str("\\\\"),
            // Letters of any alphabet stay readable in messages, and are safe in YAML too.
            _ if character.is_alphanumeric() => out.push(character),
            _ => escape(out, character.encode_utf8(&mut [0; 4]).as_bytes(), is_printable),
        }
    }
    out.push('"');
}

/// Displays a name as LLVM's text spells it.
pub(crate) struct Spelled<'a>(pub &'a str);

impl Display for Spelled<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        spell(&mut text, self.0.as_bytes());
        f.write_str(&text)
    }
}
