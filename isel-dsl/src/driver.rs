//! Chains the phases. Each reports all the errors that it finds.

use std::path::Path;

use proc_macro2::TokenStream;

use crate::diagnostics::Diagnostics;
use crate::limits::on_large_stack;
use crate::lint::LintLevels;
use crate::patterns::Analysis;
use crate::records::Records;
use crate::source::{Input, Options, Sources};
use crate::table::Compiled;
use crate::{emit, eval, lint, model, patterns, table};

/// What a run made, read and has to say.
#[derive(Debug)]
#[non_exhaustive]
pub struct Output<T> {
    /// `None` if there was an error.
    pub value: Option<T>,
    /// The files that were read, also if there was an error.
    pub sources: Sources,
    /// Errors and warnings.
    pub diagnostics: Diagnostics,
}

impl<T> Output<T> {
    /// Runs a further phase, unless an earlier one failed.
    #[doc(hidden)]
    pub fn then<U>(self, phase: impl FnOnce(T, &Sources, &mut Diagnostics) -> U) -> Output<U> {
        let Self { value, sources, mut diagnostics } = self;
        let value = value.map(|value| on_large_stack(|| phase(value, &sources, &mut diagnostics)));
        Output { value, sources, diagnostics }.unless_failed()
    }

    fn unless_failed(mut self) -> Self {
        self.value.take_if(|_| self.diagnostics.has_errors());
        self
    }
}

/// As far as errors allow, so that one run reports those of all three phases.
fn understand(input: &Input, options: &Options) -> Output<Analysis> {
    let eval::Loaded { records, sources, mut diagnostics } =
        eval::load_what_is_sound(input, options);
    let value =
        records.and_then(|records| expand_records(records, &sources, &mut diagnostics).ok());
    Output { value, sources, diagnostics }
}

/// Gives the records back if an earlier error leaves them no model.
pub(crate) fn expand_records(
    records: Records,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) -> Result<Analysis, Box<Records>> {
    on_large_stack(|| {
        let mut found = Diagnostics::default();
        let mut model = model::build(&records, &mut found);
        // A declaration may be wrong only because a def that it needs was not made.
        if found.has_errors() && diagnostics.has_errors() {
            return Err(records.into());
        }
        diagnostics.extend(found.iter().cloned());
        let patterns = patterns::expand(&records, &mut model, sources, diagnostics);
        Ok(Analysis { records, model, patterns })
    })
}

/// From text to typed patterns.
#[doc(hidden)]
pub fn analyze(input: &Input, options: &Options) -> Output<Analysis> {
    understand(input, options).unless_failed()
}

/// From text to tables that can be loaded at run time.
#[doc(hidden)]
pub fn compile(input: &Input, options: &Options) -> Output<(Compiled, Analysis)> {
    analyze(input, options).then(|analysis, sources, diagnostics| {
        (table::compile(&analysis, sources, diagnostics), analysis)
    })
}

/// All phases with the lints, of which `last` is the last.
fn linted<T>(
    input: &Input,
    options: &Options,
    levels: &LintLevels,
    last: impl FnOnce(&Analysis, &Compiled, &Sources, &mut Diagnostics) -> T,
) -> Output<T> {
    let Output { value, sources, mut diagnostics } = understand(input, options);
    let value =
        value.and_then(|it| compile_and_lint(&it, &sources, levels, &mut diagnostics, last));
    diagnostics.sort();
    Output { value, sources, diagnostics }.unless_failed()
}

/// The phases after the patterns, of which `last` is the last.
pub(crate) fn compile_and_lint<T>(
    analysis: &Analysis,
    sources: &Sources,
    levels: &LintLevels,
    diagnostics: &mut Diagnostics,
    last: impl FnOnce(&Analysis, &Compiled, &Sources, &mut Diagnostics) -> T,
) -> Option<T> {
    on_large_stack(|| {
        let compiled = (!diagnostics.has_errors()).then(|| {
            std::thread::scope(|scope| {
                let lints =
                    scope.spawn(|| on_large_stack(|| lint::find(analysis, sources, levels)));
                let table = table::compile(analysis, sources, diagnostics);
                (table, lints.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            })
        });
        let compiled = compiled.filter(|_| !diagnostics.has_errors());
        lint::report(analysis, compiled.as_ref(), levels, diagnostics);
        if compiled.is_none() {
            emit::check_blocks(analysis, sources, diagnostics);
        }
        Some(last(analysis, &compiled?.0, sources, diagnostics))
    })
}

/// Finds all that [`expand`] would say, lints included, and makes nothing.
///
/// ```
/// use isel_dsl::source::{Input, Options};
///
/// let text = r#"
///     include "isel/prelude.td"
///     def twice : PatFrag<(ops node:$a), (add $a, $a)>;
/// "#;
/// let input = Input::Text { name: "toy.td".into(), text: text.into() };
/// let output = isel_dsl::check(&input, &Options::default());
///
/// let warning = output.diagnostics.iter().next().unwrap();
/// assert_eq!(warning.code, Some("unused_fragment"));
/// assert_eq!(output.sources.location(warning.span.unwrap()).to_string(), "toy.td:3:9");
/// ```
pub fn check(input: &Input, options: &Options) -> Output<()> {
    check_with(input, options, &LintLevels::default())
}

/// As [`check`], with some lints allowed or denied.
pub fn check_with(input: &Input, options: &Options, levels: &LintLevels) -> Output<()> {
    linted(input, options, levels, emit::check)
}

/// As [`check_with`], and shows the patterns to `visit` if they can be compiled.
#[doc(hidden)]
pub fn check_and(
    input: &Input,
    options: &Options,
    levels: &LintLevels,
    visit: impl FnOnce(&Analysis, &Sources),
) -> Output<()> {
    linted(input, options, levels, |analysis, compiled, sources, diagnostics| {
        emit::check(analysis, compiled, sources, diagnostics);
        visit(analysis, sources);
    })
}

/// The items that `isel_macros::patterns!` expands to, and what the lints find. With
/// `contract_hooks`, an expression for some sets of hooks, the items include a test of each complex
/// pattern's contract.
pub fn expand(
    input: &Input,
    options: &Options,
    contract_hooks: Option<&TokenStream>,
) -> Output<TokenStream> {
    expand_with_copies(input, options, contract_hooks, None)
}

/// As [`expand`]. Code blocks are included from files in `copies`, so that rustc can show them.
#[doc(hidden)]
pub fn expand_with_copies(
    input: &Input,
    options: &Options,
    contract_hooks: Option<&TokenStream>,
    copies: Option<&Path>,
) -> Output<TokenStream> {
    linted(input, options, &LintLevels::default(), |analysis, compiled, sources, diagnostics| {
        emit::emit(analysis, compiled, contract_hooks, copies, sources, diagnostics)
    })
}

/// The same items as Rust source, for `include!`, and the same messages.
///
/// ```
/// use isel_dsl::source::{Input, Options};
///
/// let text = r#"
///     include "isel/prelude.td"
///     def NOP : Instruction;
/// "#;
/// let input = Input::Text { name: "toy.td".into(), text: text.into() };
/// let rust = isel_dsl::generate(&input, &Options::default()).value.unwrap();
/// assert!(rust.contains("pub enum Inst") && rust.contains("NOP"));
/// ```
#[cfg(feature = "tools")]
pub fn generate(input: &Input, options: &Options) -> Output<String> {
    generate_with(input, options, &LintLevels::default())
}

/// As [`generate`], with some lints allowed or denied.
#[cfg(feature = "tools")]
pub fn generate_with(input: &Input, options: &Options, levels: &LintLevels) -> Output<String> {
    let tokens = linted(input, options, levels, |analysis, compiled, sources, diagnostics| {
        emit::emit(analysis, compiled, None, None, sources, diagnostics)
    });
    tokens.then(|tokens, _, _| to_source(tokens))
}

#[cfg(feature = "tools")]
fn to_source(tokens: TokenStream) -> String {
    let file = syn::parse2(tokens).expect("each code block was parsed, and the rest is ours");
    format!(
        "// @generated by isel. Edit the pattern files instead.\n\n{}",
        prettyplease::unparse(&file)
    )
}
