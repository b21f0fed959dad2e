//! Rust identifiers for records' names, which can be any text.

use proc_macro2::{Ident, Span};
use rustc_hash::FxHashSet;

/// Every word that some edition reserves.
const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum \
    extern false final fn for gen if impl in let loop macro match mod move mut override priv pub ref \
    return static struct trait true try type typeof unsafe unsized use virtual where while yield";

/// The words that cannot even be raw identifiers.
const RESERVED: [&str; 5] = ["_", "crate", "self", "Self", "super"];

/// Whether `name` can be an identifier as it is, though perhaps a raw one.
pub(super) fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !RESERVED.contains(&name)
}

/// `name`, with `_` for whatever an identifier cannot have.
pub(super) fn identifier(name: &str) -> Ident {
    let name = sanitized(name);
    if name.len() <= 8
        && name.starts_with(char::is_lowercase)
        && KEYWORDS.split(' ').any(|word| word == name)
    {
        Ident::new_raw(&name, Span::call_site())
    } else {
        Ident::new(&name, Span::call_site())
    }
}

fn sanitized(name: &str) -> String {
    let name = name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    if is_identifier(&name) {
        name
    } else if name.is_empty() {
        "__".to_owned()
    } else {
        format!("_{name}")
    }
}

/// The names taken in one scope.
#[derive(Default)]
pub(super) struct Scope(FxHashSet<String>);

impl Scope {
    /// An identifier like `name` that the scope does not have yet.
    pub fn fresh(&mut self, name: &str) -> Ident {
        let base = sanitized(name);
        let mut name = base.clone();
        let mut suffixes = self.0.len()..;
        while self.0.contains(&name) {
            name = format!("{base}_{}", suffixes.next().unwrap_or_default());
        }
        let ident = identifier(&name);
        self.0.insert(name);
        ident
    }

    /// An identifier for each of `names`. Those that are identifiers already stay as they are.
    pub fn all(names: &[&str]) -> Vec<Ident> {
        let mut scope = Self::default();
        if !names.iter().all(|name| is_identifier(name)) {
            scope.0.extend(names.iter().map(|&name| name.to_owned()));
        }
        names
            .iter()
            .map(|name| if is_identifier(name) { identifier(name) } else { scope.fresh(name) })
            .collect()
    }
}
