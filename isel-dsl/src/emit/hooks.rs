//! The methods of the generated trait.

use heck::ToSnakeCase;
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use rustc_hash::FxHashMap;

use super::blocks::Blocks;
use super::names::{Scope, identifier, is_identifier};
use crate::records::RecordId;

/// The trait's own methods.
const RESERVED: [&str; 2] = ["subtarget", "pointer_type"];

#[derive(Default)]
pub(super) struct Hooks {
    pub methods: Vec<TokenStream>,
    names: Scope,
    /// For each name as written, each signature that it has and the method with that signature.
    declared: FxHashMap<String, Vec<(String, Ident)>>,
}

/// A method that a record asks for.
pub(super) struct Hook<'a> {
    pub name: &'a str,
    pub record: RecordId,
    pub doc: String,
    /// From the parameter list on.
    pub signature: TokenStream,
}

impl Hooks {
    pub fn new() -> Self {
        let mut hooks = Self::default();
        for name in RESERVED {
            hooks.names.fresh(name);
        }
        hooks
    }

    /// Declares a method that the file names as Rust would. Several records may name the same one.
    pub fn named(&mut self, hook: Hook<'_>, blocks: &mut Blocks<'_>) -> Ident {
        let name = hook.name;
        let signature = hook.signature.to_string();
        let problem = match self.declared.get(name) {
            Some(known) if known[0].0 == signature => return known[0].1.clone(),
            Some(_) => "is the name of another hook, which has other parameters or results",
            None if RESERVED.contains(&name) => "is a method that every Hooks trait has",
            None if !is_identifier(name) => "cannot be the name of a Rust method",
            None => return self.declare(identifier(name), signature, hook, blocks),
        };
        blocks.error(hook.record, blocks.records.span(hook.record), format!("'{name}' {problem}"));
        identifier(name)
    }

    /// Declares a method for code in another language, under a name like the one given.
    pub fn foreign(&mut self, hook: Hook<'_>, blocks: &Blocks<'_>) -> Ident {
        let signature = hook.signature.to_string();
        let mut known = self.declared.get(hook.name).into_iter().flatten();
        if let Some((_, method)) = known.find(|(its, _)| *its == signature) {
            return method.clone();
        }
        let method = self.names.fresh(&hook.name.to_snake_case());
        self.declare(method, signature, hook, blocks)
    }

    fn declare(
        &mut self,
        method: Ident,
        key: String,
        hook: Hook<'_>,
        blocks: &Blocks<'_>,
    ) -> Ident {
        let Hook { name, record, doc, signature } = hook;
        let doc = format!(" {doc}\n\n Declared at `{}`.", blocks.place(record));
        self.methods.push(quote!(#[doc = #doc] fn #method #signature;));
        self.declared.entry(name.to_owned()).or_default().push((key, method.clone()));
        method
    }
}

/// `text` as a block of Markdown that nothing in it can end, and that rustdoc does not run.
pub(super) fn quoted(text: &str) -> String {
    let fence = "~".repeat(3 + text.matches('~').count());
    let lines = text.lines().map(|line| line.replace(|x: char| !x.is_ascii_graphic(), " "));
    format!("\n\n {fence}text\n {}\n {fence}", lines.collect::<Vec<_>>().join("\n ").trim())
}
