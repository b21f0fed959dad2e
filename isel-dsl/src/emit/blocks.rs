//! The Rust in a pattern file: parsed here, and wrapped so that rustc's errors name its line.

use std::path::Path;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::copies;
use super::names::identifier;
use super::role::Role;
use super::rust_syntax::{self, Fault, Grammar};
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::model::Code;
use crate::records::{RecordId, Records};
use crate::source::{Sources, Span};
use crate::table::portable_name;

pub(super) struct Blocks<'a> {
    pub records: &'a Records,
    pub sources: &'a Sources,
    pub diagnostics: &'a mut Diagnostics,
    /// The folder for [`copies`]. Without one, a block's tokens stand in the output.
    pub copies: Option<&'a Path>,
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
        self.parse(code, rust_syntax::TYPE, None).unwrap_or_default()
    }

    /// A block's statements, as tokens.
    pub fn statements(&mut self, code: &Code, role: Role<'_>) -> Option<TokenStream> {
        self.parse(code, rust_syntax::STATEMENTS, Some(role))
    }

    /// A function that runs the block. Its parameters are `subtarget` and the role's.
    pub fn function(
        &mut self,
        name: &Ident,
        code: &Code,
        role: Role<'_>,
        subtarget: &TokenStream,
    ) -> TokenStream {
        let statements = self.statements(code, role);
        let copy = statements.as_ref().and_then(|_| self.copy(code, role, subtarget));
        let (result, widen) = match role.result() {
            None => (quote!(i128), quote!(::isel_runtime::format::Number::widen)),
            Some(ty) => (ty.parse().expect("this is one of our own types"), quote!()),
        };
        let body = if let Some(path) = copy {
            let variables = role.variables().into_iter().map(|(name, _)| name + ",");
            let variables: TokenStream =
                variables.collect::<String>().parse().expect("these are identifiers");
            quote!(#widen((::core::include!(#path))(subtarget, #variables)))
        } else {
            // A span cannot point into a pattern file, but rustc names the macro that an error comes from.
            let (origin, stated) =
                (self.macro_name(code), role.result().map(|_| quote!(-> #result)));
            let value = quote!(#widen((|| #stated { #statements })()));
            quote!(macro_rules! #origin { () => { #value } } #origin!())
        };
        let parameters = role.parameters();
        quote!(#[inline] fn #name(subtarget: &#subtarget, #parameters) -> #result { #body })
    }

    fn copy(&self, code: &Code, role: Role<'_>, subtarget: &TokenStream) -> Option<String> {
        let (folder, parameters) = (self.copies?, role.parameter_text());
        let result = role.result().unwrap_or("impl ::isel_runtime::format::Number");
        let comma = if parameters.is_empty() { "" } else { ", " };
        let signature = format!("(subtarget: &{subtarget}{comma}{parameters}) -> {result}");
        copies::write(folder, self.sources, self.span(code), &signature, &code.text)
    }

    fn span(&self, code: &Code) -> Span {
        self.records.code_span(code.record, code.value)
    }

    fn macro_name(&self, code: &Code) -> Ident {
        let location = self.sources.location(self.span(code));
        let file = location.path.file_name().unwrap_or_default().to_string_lossy();
        identifier(&format!("{file}_line_{}", location.line))
    }

    fn parse(
        &mut self,
        code: &Code,
        grammar: Grammar,
        role: Option<Role<'_>>,
    ) -> Option<TokenStream> {
        let Fault { why, token } = match rust_syntax::parse(&code.text, grammar) {
            Ok(tokens) => return Some(tokens),
            Err(fault) => fault,
        };
        let (text, whole, cpp) = (&code.text, self.span(code), rust_syntax::find_cpp(&code.text));
        let is_as_written = self.sources.text(whole) == text;
        let trimmed = text.len() - text.trim_start().len()..text.trim_end().len();
        let marked = cpp.clone().or(token).unwrap_or(trimmed);
        let start = whole.start as usize;
        let span =
            if is_as_written { Span::new(start + marked.start, start + marked.end) } else { whole };
        let mut error = match cpp {
            Some(sign) => Diagnostic::error(span, "this looks like C++, but a code block is Rust")
                .with_label(format!("`{}` is C++", &text[sign])),
            None => Diagnostic::error(span, format!("this is not valid Rust: {why}")),
        };
        if !is_as_written {
            error = error.with_note(format!("its text is {}", self.records.brief(code.value)));
        }
        error.help.extend(role.map(Role::describe));
        self.diagnostics.push(error.with_defm_chain(self.records.defm_chain(code.record)));
        None
    }
}
