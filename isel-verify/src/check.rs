//! Finds the mistakes in meanings, without z3.

use isel_dsl::diagnostics::{Diagnostics, Severity};
use isel_dsl::editor::{self, PROOF_MACRO};
use isel_dsl::source::{Input, Options, Sources};
use isel_dsl::{Analysis, LintLevels, Output};

use crate::description::Description;
use crate::rules;

/// What `isel check` does: [`isel_dsl::check_with`] and, if that finds no error, the same file with the
/// text that only proofs read.
pub fn check(input: &Input, options: &Options, lints: &LintLevels) -> Output<()> {
    let read_for_proofs = || {
        // A pipe can be read only once.
        let is_rereadable = !matches!(input, Input::Path(path) if !path.is_file());
        let gather = || editor::gather(input, options, Default::default());
        (is_rereadable && gather().sources.mentions_proofs()).then(|| {
            let mut options = options.clone();
            options.defines.push(PROOF_MACRO.into());
            isel_dsl::analyze(input, &options).then(|analysis, sources, diagnostics| {
                check_meanings(input, &analysis, sources, diagnostics);
            })
        })
    };
    match rayon::join(|| isel_dsl::check_with(input, options, lints), read_for_proofs) {
        (built, Some(mut read)) if built.value.is_some() && read.value.is_none() => {
            let errors = read.diagnostics.iter().filter(|it| it.severity == Severity::Error);
            let errors: Vec<_> = errors.cloned().collect();
            read.diagnostics = Diagnostics::default();
            read.diagnostics.extend(errors);
            read
        }
        (built, _) => built,
    }
}

/// Adds the errors that `isel verify` would report before it asks z3. The description was read with
/// `ISEL_VERIFY` defined.
pub fn check_meanings(
    input: &Input,
    analysis: &Analysis,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) {
    let description = Description::new(input, analysis, sources, diagnostics);
    for rule in rules::all(analysis) {
        if sources.is_outdated() {
            return;
        }
        // A variant has the same nodes as its pattern, and so needs the same meanings.
        for &form in rule.forms.iter().filter(|form| !form.pattern.is_variant) {
            let _ = description.claim(form, diagnostics);
        }
    }
}
