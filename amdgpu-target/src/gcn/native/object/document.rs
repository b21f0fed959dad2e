//! A tree of metadata, as MessagePack for an object and as YAML for assembly.

use rmp::encode;
use std::borrow::Cow;
use std::fmt::Write;

pub(super) enum Node<'a> {
    Flag(bool),
    Number(u64),
    Text(Cow<'a, str>),
    List(Vec<Self>),
    Map(Vec<(&'static str, Self)>),
}

impl From<u32> for Node<'_> {
    fn from(number: u32) -> Self {
        Self::Number(number.into())
    }
}

impl<'a> From<&'a str> for Node<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Node<'_> {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl<'a> Node<'a> {
    /// LLVM's tools keep a map in the order of its keys.
    pub fn map(mut entries: Vec<(&'static str, Self)>) -> Self {
        entries.sort_unstable_by_key(|it| it.0);
        Self::Map(entries)
    }

    pub fn message_pack(&self) -> Vec<u8> {
        let mut out = encode::ByteBuf::with_capacity(1024);
        self.pack(&mut out);
        out.into_vec()
    }

    /// To write into memory cannot fail.
    fn pack(&self, out: &mut encode::ByteBuf) {
        match self {
            Self::Flag(flag) => _ = encode::write_bool(out, *flag),
            Self::Number(number) => _ = encode::write_uint(out, *number),
            Self::Text(text) => _ = encode::write_str(out, text),
            Self::List(items) => {
                _ = encode::write_array_len(out, items.len() as u32);
                items.iter().for_each(|item| item.pack(out));
            }
            Self::Map(entries) => {
                _ = encode::write_map_len(out, entries.len() as u32);
                for (key, value) in entries {
                    _ = encode::write_str(out, key);
                    value.pack(out);
                }
            }
        }
    }

    /// It starts with a line break.
    pub fn yaml(&self) -> String {
        let mut out = String::new();
        self.write_yaml(&mut out, 0, false);
        out
    }

    /// The first entry of a map that `is_item` of a list stays on the item's line.
    fn write_yaml(&self, out: &mut String, indent: usize, is_item: bool) {
        match self {
            Self::Flag(flag) => _ = write!(out, " {flag}"),
            Self::Number(number) => _ = write!(out, " {number}"),
            Self::Text(text) => write_text(out, text),
            Self::List(items) if items.is_empty() => out.push_str(" []"),
            Self::List(items) => {
                for item in items {
                    _ = write!(out, "\n{:indent$}-", "");
                    item.write_yaml(out, indent + 2, true);
                }
            }
            Self::Map(entries) => {
                for (position, (key, value)) in entries.iter().enumerate() {
                    _ = match position {
                        0 if is_item => write!(out, " {key}:"),
                        _ => write!(out, "\n{:indent$}{key}:", ""),
                    };
                    value.write_yaml(out, indent + 2, false);
                }
            }
        }
    }
}

/// LLVM takes a word with no tag for a number or a flag if it can, even in quotes.
fn write_text(out: &mut String, text: &str) {
    const OTHER_VALUES: [&str; 12] =
        ["y", "n", "yes", "no", "on", "off", "true", "false", "null", "nan", "inf", "infinity"];
    if text.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_')
        && text.chars().all(|it| it.is_ascii_alphanumeric() || matches!(it, '_' | '.' | '-'))
        && !OTHER_VALUES.iter().any(|it| it.eq_ignore_ascii_case(text))
    {
        return out.extend([" ", text]);
    }
    out.push_str(" !str \"");
    for letter in text.chars() {
        // The assembler reads these lines first, and knows nothing of their quotes.
        if letter.is_ascii_alphanumeric() || " _.,-:%*()<>[]".contains(letter) {
            out.push(letter);
        } else {
            _ = write!(out, "\\U{:08X}", u32::from(letter));
        }
    }
    out.push('"');
}
