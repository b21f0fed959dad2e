//! Proves patterns right with z3, from the meanings that a pattern file states.
//!
//! Each pattern becomes a `claim`: terms for its source and its result, made from the `meaning` of each
//! node and the `rust` of each code block. `prove` then looks for inputs that tell the two apart.
//!
//! [`verify`] does what `isel verify` does, and needs the program `z3`. Of these two rewrites, the
//! second forgets that a negative number is rounded towards zero:
//!
//! ```
//! use isel_dsl::source::{Input, Options};
//! use isel_verify::{Outcome, Settings};
//!
//! # let lacks_z3 = std::process::Command::new("z3").arg("-version").output().is_err();
//! # if lacks_z3 && std::env::var_os("CI").is_none() { return; }
//! let text = r#"
//!     include "isel/prelude.td"
//!     def : Rewrite<Combine, (udiv i8:$x, 2), (srl $x, (i8 1))>;
//!     def : Rewrite<Combine, (sdiv i8:$x, 2), (sra $x, (i8 1))>;
//! "#;
//! let input = Input::Text { name: "halve.td".into(), text: text.into() };
//! let output = isel_verify::verify(&input, &Options::default(), &Settings::default(), &|_| ());
//!
//! let report = output.value.expect("the file is valid, and z3 runs");
//! assert_eq!(report.findings[0].outcome, Outcome::Proved);
//! assert!(matches!(report.findings[1].outcome, Outcome::Counterexample(_)));
//!
//! // These errors are what fails a run.
//! let errors = report.diagnostics(None).render(&output.sources, false);
//! assert!(errors.contains("this pattern is wrong") && errors.contains("halve.td:4:5"));
//! ```

mod baseline;
mod bits;
mod built;
mod check;
mod claim;
mod counterexample;
mod description;
mod meaning;
mod mutation;
mod prove;
mod report;
mod rules;
mod rust;
mod state;
mod term;
#[doc(hidden)]
pub mod trial;

use std::io;
use std::time::Duration;

use indexmap::IndexSet;
use isel_dsl::diagnostics::{Diagnostic, Diagnostics, Severity};
use isel_dsl::patterns::display::Printer;
use isel_dsl::source::{Input, Options};
use isel_dsl::{Analysis, LintLevels, Output};
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

pub use crate::baseline::Baseline;
pub use crate::check::{check, check_meanings};
use crate::claim::{Claim, Form};
use crate::description::{Description, with_description};
pub use crate::mutation::{Mutants, mutate};
use crate::prove::{Prover, Query, Verdict};
pub use crate::report::{Finding, Outcome, Report};
pub use crate::rules::Domain;
use crate::rules::Rule;

/// What to prove, and how hard to try.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// Unless empty, only the patterns that one of these picks: the end of a file's path, perhaps with
    /// `:line`, or the name of a record, a node, an instruction or a transform.
    pub only: Vec<String>,
    /// For each query.
    pub time_limit: Duration,
    /// The patterns that it does not allow to be unknown are tried again, for longer.
    pub baseline: Option<Baseline>,
    /// How many times the time limit their last try has, so that a busy machine does not fail a run.
    pub patience: u32,
    /// A file that a lint refuses is not proved.
    pub lints: LintLevels,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            only: Vec::new(),
            time_limit: Duration::from_secs(5),
            baseline: None,
            patience: 20,
            lints: LintLevels::default(),
        }
    }
}

impl Settings {
    /// For a run that writes a new baseline. It is less patient than the runs that are held to that.
    pub fn for_blessing(self) -> Self {
        Self { patience: self.patience.div_ceil(5), ..self }
    }
}

/// Is told, from any thread, how many queries there are each time that one is answered.
pub type Progress<'a> = &'a (dyn Fn(usize) + Sync);

/// Proves the patterns of a file. The queries run on rayon's threads.
///
/// There is no report if the file has a mistake, or z3 cannot be run or crashes. A counterexample is no such error.
pub fn verify(
    input: &Input,
    options: &Options,
    settings: &Settings,
    progress: Progress<'_>,
) -> Output<Report> {
    with_description(input, options, &settings.lints, |description, sources, diagnostics| {
        let rules = description.rules(settings, sources, diagnostics);
        let mut queries = Queries::default();
        let mut plan = |rule: &Rule<'_>| -> Plan {
            let claims = rule.forms.iter().map(|&form| description.claim(form, diagnostics));
            claims.map(|claim| claim.map(|claim| queries.insert_full(claim.query().0).0)).collect()
        };
        let plans: Vec<_> = rules.iter().map(&mut plan).collect();
        let mut decide = |queries: &[&Query], limit| {
            solve(queries, |query| Prover::new(query, limit).decide(), progress, diagnostics)
        };
        let Some(mut verdicts) = decide(&Vec::from_iter(&queries), settings.time_limit) else {
            return Report::default();
        };
        let finding = |index: usize, verdicts: &[Verdict]| {
            description.finding(&rules[index], &plans[index], verdicts)
        };
        let mut findings: Vec<_> =
            (0..rules.len()).map(|index| finding(index, &verdicts)).collect();

        // The limit grows by steps, since an entry's other patterns may well stay unknown.
        for times in [settings.patience.isqrt(), settings.patience] {
            let exceeded =
                settings.baseline.iter().flat_map(|it| it.exceeded(&findings).into_values());
            let mut late: Vec<_> = exceeded.flatten().collect();
            late.retain(|&index| findings[index].outcome == Outcome::Unknown);
            let open = late.iter().flat_map(|&index| plans[index].iter().flatten().copied());
            let open: IndexSet<_> =
                open.filter(|&query| verdicts[query] == Verdict::Unknown).collect();
            if open.is_empty() {
                break;
            }
            let again: Vec<_> = open.iter().map(|&query| &queries[query]).collect();
            let answers = decide(&again, settings.time_limit * times).unwrap_or_default();
            open.iter().zip(answers).for_each(|(&query, verdict)| verdicts[query] = verdict);
            late.iter().for_each(|&index| findings[index] = finding(index, &verdicts));
        }
        Report { findings, queries: queries.len() }
    })
}

/// For each form of a rule, the number of its query, or why it is skipped.
type Plan = Vec<Result<usize, String>>;

type Queries = IndexSet<Query, FxBuildHasher>;

/// Answers all queries, unless there has been an error.
fn solve<T: Send>(
    queries: &[&Query],
    answer: impl Fn(&Query) -> io::Result<T> + Sync,
    progress: Progress<'_>,
    diagnostics: &mut Diagnostics,
) -> Option<Vec<T>> {
    if let Err(why) = prove::z3::check_installed() {
        diagnostics.push(Diagnostic::new(Severity::Error, None, why));
    }
    if diagnostics.has_errors() {
        return None;
    }
    let all = (0..queries.len()).into_par_iter().with_max_len(1);
    let answers = all.map(|index| answer(queries[index]).inspect(|_| progress(queries.len())));
    let error = |why| Diagnostic::new(Severity::Error, None, format!("z3 failed: {why}"));
    answers.collect::<io::Result<_>>().map_err(|why| diagnostics.push(error(why))).ok()
}

impl Description<'_> {
    fn outcome(&self, form: Form<'_>, verdict: Result<&Verdict, String>) -> Outcome {
        match verdict {
            Err(reason) => Outcome::Skipped(reason),
            Ok(Verdict::Right) => Outcome::Proved,
            Ok(Verdict::NeverApplies) => Outcome::NeverApplies,
            Ok(Verdict::Unknown) => Outcome::Unknown,
            Ok(Verdict::Wrong(model)) => {
                let claim = Claim::new(self, form).expect("it gave the query");
                counterexample::describe(&claim, model)
                    .map_or_else(Outcome::Skipped, Outcome::Counterexample)
            }
        }
    }

    /// The worst of a rule's forms speaks for all.
    fn finding(&self, rule: &Rule<'_>, plan: &Plan, verdicts: &[Verdict]) -> Finding {
        let Analysis { records, model, patterns } = self.analysis;
        let defines = rule.forms.iter().any(|&form| self.definitions.contains(form));
        let outcomes = rule.forms.iter().zip(plan).map(|(&form, query)| {
            let is_defined =
                defines && (form.pattern.is_variant || self.definitions.contains(form));
            // A definition needs no proof, but it can be wrong: it may panic, or drop an input.
            match self.outcome(form, query.clone().map(|index| &verdicts[index])) {
                outcome @ (Outcome::Counterexample(_) | Outcome::NeverApplies) => (outcome, form),
                _ if is_defined => (Outcome::ByDefinition, form),
                outcome => (outcome, form),
            }
        });
        let (outcome, form) =
            outcomes.min_by_key(|(outcome, _)| outcome.rank()).expect("a rule has a form");
        Finding {
            span: records.span(rule.record),
            instantiated_from: records.defm_chain(rule.record),
            text: Printer { records, model, patterns }.pattern(form.pattern).to_string(),
            nodes: rule.outline(self.analysis),
            domain: rule.domain(self.analysis),
            outcome,
        }
    }
}
