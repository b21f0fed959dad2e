//! Writes compiled tables, and the code that they call, as Rust.
//!
//! rustc takes far longer over a token than over a byte, so whatever grows with the number of
//! patterns or instructions is a byte string.

mod blocks;
mod callbacks;
mod contracts;
mod copies;
mod facts;
mod hooks;
mod items;
mod names;
mod operand_frags;
mod role;
mod rust_syntax;
mod tables;

use std::path::Path;

use proc_macro2::TokenStream;
use quote::quote;

use self::role::Role;
use crate::diagnostics::Diagnostics;
use crate::patterns::Analysis;
use crate::source::Sources;
use crate::table::Compiled;

/// What the macro expands to. It is usable only if no error is added.
pub fn emit(
    analysis: &Analysis,
    compiled: &Compiled,
    contract_hooks: Option<&TokenStream>,
    copies: Option<&Path>,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) -> TokenStream {
    let tables = compiled.with_tables(tables::tables);
    let items = items::items(&analysis.model, &compiled.numbering);
    let callbacks = callbacks::callbacks(analysis, compiled, copies, sources, diagnostics);
    let tests =
        contract_hooks.map(|hooks| contracts::tests(&analysis.model, &compiled.numbering, hooks));
    let facts = facts::facts(analysis, &compiled.numbering, diagnostics);
    quote!(#items #facts #callbacks #tables #tests)
}

/// Adds the errors that [`emit`] would.
pub fn check(
    analysis: &Analysis,
    compiled: &Compiled,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) {
    callbacks::callbacks(analysis, compiled, None, sources, diagnostics);
    facts::facts(analysis, &compiled.numbering, diagnostics);
}

/// Adds the syntax errors in code blocks, where other errors leave nothing to emit.
pub fn check_blocks(analysis: &Analysis, sources: &Sources, diagnostics: &mut Diagnostics) {
    let Analysis { records, model, .. } = analysis;
    let mut blocks = blocks::Blocks { records, sources, diagnostics, copies: None };
    let tests = model.fragments.iter().filter_map(|it| it.test.as_ref()?.code.as_ref());
    let tests = tests.map(|(input, code)| (code, Role::Test(*input)));
    let conditions = model.predicates.iter().map(|it| (&it.condition, Role::Predicate));
    let transforms = model.transforms.iter().map(|it| (&it.body, Role::Transform(&it.input)));
    for (code, role) in conditions.chain(tests).chain(transforms).filter(|_| model.rust_code_blocks)
    {
        blocks.statements(code, role);
    }
}

/// Generated items keep their records' names, and a target need not use them all.
fn allow_lints() -> TokenStream {
    quote! {
        #[allow(
            dead_code, missing_docs, non_camel_case_types, non_snake_case, non_upper_case_globals,
            private_interfaces, unreachable_pub, unused, unused_qualifications,
            clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction
        )]
    }
}
