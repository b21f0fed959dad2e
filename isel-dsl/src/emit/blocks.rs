//! The Rust in a pattern file: parsed here, and wrapped so that rustc's errors name its line.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote;
use syn::parse::{ParseStream, Parser};

use super::names::identifier;
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::model::Code;
use crate::records::{RecordId, Records};
use crate::source::{Sources, Span};
use crate::table::portable_name;

/// Rust's parsers recurse, so a block may be only so long and so deeply bracketed.
const LENGTH_LIMIT: usize = 16 * 1024;
const NESTING_LIMIT: usize = 64;

pub(super) struct Blocks<'a> {
    pub records: &'a Records,
    pub sources: &'a Sources,
    pub diagnostics: &'a mut Diagnostics,
}

impl Blocks<'_> {
    pub fn error(&mut self, record: RecordId, span: Span, message: String) {
        let error = Diagnostic::error(span, message);
        self.diagnostics.push(error.with_defm_chain(self.records.defm_chain(record)));
    }

    /// `file.td:line`, for documentation.
    pub fn place(&self, record: RecordId) -> String {
        let span = self.records.span(record);
        format!("{}:{}", portable_name(self.sources, span), self.sources.location(span).line)
    }

    /// A type, as tokens.
    pub fn ty(&mut self, code: &Code) -> TokenStream {
        self.parse(code, |input: ParseStream<'_>| input.parse::<syn::Type>().map(drop))
    }

    /// A block's statements, as tokens.
    pub fn statements(&mut self, code: &Code) -> TokenStream {
        self.parse(code, |input: ParseStream<'_>| syn::Block::parse_within(input).map(drop))
    }

    /// An expression that runs the block, whose statements `finish` wraps.
    ///
    /// A span cannot point into a pattern file, but rustc names the macro that an error comes from.
    pub fn expression(
        &mut self,
        code: &Code,
        finish: impl FnOnce(TokenStream) -> TokenStream,
    ) -> TokenStream {
        let (name, body) = (self.macro_name(code), finish(self.statements(code)));
        quote!({ macro_rules! #name { () => { #body } } #name!() })
    }

    fn macro_name(&self, code: &Code) -> Ident {
        let location = self.sources.location(self.records.code_span(code.record, code.value));
        let file = location.path.file_name().unwrap_or_default().to_string_lossy();
        identifier(&format!("{file}_line_{}", location.line))
    }

    fn parse(&mut self, code: &Code, grammar: impl Parser<Output = ()>) -> TokenStream {
        let checked =
            tokenize(&code.text).and_then(|tokens| match grammar.parse2(tokens.clone()) {
                Ok(()) => Ok(tokens),
                Err(error) => Err(error.to_string()),
            });
        checked.unwrap_or_else(|why| {
            let span = self.records.code_span(code.record, code.value);
            self.error(code.record, span, format!("this is not valid Rust: {why}"));
            TokenStream::new()
        })
    }
}

fn tokenize(text: &str) -> Result<TokenStream, String> {
    if text.len() > LENGTH_LIMIT {
        return Err(format!("a block is limited to {LENGTH_LIMIT} bytes; call a function from it"));
    }
    let unbalanced =
        |_| "a bracket, quote or comment is not closed, or a character is stray".to_owned();
    let tokens: TokenStream = text.parse().map_err(unbalanced)?;
    let mut open = vec![tokens.clone().into_iter()];
    while let Some(level) = open.last_mut() {
        match level.next() {
            Some(TokenTree::Group(_)) if open.len() > NESTING_LIMIT => {
                return Err(format!("brackets nest deeper than the limit of {NESTING_LIMIT}"));
            }
            Some(TokenTree::Group(group)) => open.push(group.stream().into_iter()),
            Some(_) => {}
            None => drop(open.pop()),
        }
    }
    Ok(tokens)
}
