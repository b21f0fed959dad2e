//! Proves patterns right with z3, from the meanings that a pattern file states.
//!
//! Each pattern becomes a `claim`: terms for its source and its result, made from the `meaning` of each
//! node and the `rust` of each code block. `prove` then looks for inputs that tell the two apart.

mod bits;
mod claim;
mod counterexample;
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
use isel_dsl::model::OperatorId;
use isel_dsl::patterns::display::Printer;
use isel_dsl::source::{Input, Options, Sources};
use isel_dsl::{Analysis, Output};
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use crate::claim::{Claim, Definitions, Form};
use crate::meaning::{Meanings, Subject};
pub use crate::mutation::{Mutants, mutate};
use crate::prove::{Prover, Query, Verdict};
pub use crate::report::{Finding, Outcome, Report};
pub use crate::rules::Domain;
use crate::rules::Rule;
use crate::state::Stop;

/// The macro that is defined while a file is read for proofs, so that meanings cost nothing otherwise.
const MACRO: &str = "ISEL_VERIFY";

/// What to prove, and how hard to try.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// Unless empty, only the patterns that one of these picks: the end of a file's path, perhaps with
    /// `:line`, or the name of a record, a node, an instruction or a transform.
    pub only: Vec<String>,
    /// For each query.
    pub time_limit: Duration,
}

impl Default for Settings {
    fn default() -> Self {
        Self { only: Vec::new(), time_limit: Duration::from_secs(5) }
    }
}

/// Is told, from any thread, how many queries there are each time that one is answered.
pub type Progress<'a> = &'a (dyn Fn(usize) + Sync);

/// Proves the patterns of a file. The queries run on rayon's threads.
///
/// There is no report if the file has a mistake, or z3 cannot be run. A counterexample is no such error.
pub fn verify(
    input: &Input,
    options: &Options,
    settings: &Settings,
    progress: Progress<'_>,
) -> Output<Report> {
    with_description(input, options, |description, sources, diagnostics| {
        let rules = description.rules(settings, sources, diagnostics);
        let mut queries = Queries::default();
        let mut plan = |rule: &Rule<'_>| -> Vec<_> {
            let forms =
                rule.forms.iter().filter(|_| !description.definitions.contains(rule.record));
            let claims = forms.map(|&form| description.claim(form, diagnostics));
            claims.map(|claim| claim.map(|claim| queries.insert_full(claim.query().0).0)).collect()
        };
        let plans: Vec<_> = rules.iter().map(&mut plan).collect();
        let decide = |query: &Query| Prover::new(query, settings.time_limit).decide();
        let Some(verdicts) = solve(&queries, decide, progress, diagnostics) else {
            return Report::default();
        };
        let findings = rules.iter().zip(plans).map(|(rule, plan)| {
            let outcomes = rule.forms.iter().zip(plan).map(|(&form, query)| {
                (description.outcome(form, query.map(|index| &verdicts[index])), form)
            });
            let worst = outcomes.min_by_key(|(outcome, _)| outcome.rank());
            let (outcome, form) = worst.unwrap_or((Outcome::ByDefinition, rule.forms[0]));
            description.finding(rule, form, outcome)
        });
        Report { findings: findings.collect(), queries: queries.len() }
    })
}

type Queries = IndexSet<Query, FxBuildHasher>;

/// Answers all queries, unless there has been an error.
fn solve<T: Send>(
    queries: &Queries,
    answer: impl Fn(&Query) -> io::Result<T> + Sync,
    progress: Progress<'_>,
    diagnostics: &mut Diagnostics,
) -> Option<Vec<T>> {
    let mut fail = |text: String| diagnostics.push(Diagnostic::new(Severity::Error, None, text));
    if !prove::z3::is_installed() {
        fail(
            "proofs need the program z3, which was not found; on Debian, run `apt-get install z3`"
                .into(),
        );
    }
    if diagnostics.has_errors() {
        return None;
    }
    let all = (0..queries.len()).into_par_iter().with_max_len(1);
    let answers = all.map(|index| answer(&queries[index]).inspect(|_| progress(queries.len())));
    let error = |why| Diagnostic::new(Severity::Error, None, format!("cannot run z3: {why}"));
    answers.collect::<io::Result<_>>().map_err(|why| diagnostics.push(error(why))).ok()
}

/// A pattern file with its meanings.
struct Description<'a> {
    analysis: &'a Analysis,
    meanings: Meanings,
    definitions: Definitions<'a>,
    items: rust::Items,
}

fn with_description<T>(
    input: &Input,
    options: &Options,
    work: impl FnOnce(&Description<'_>, &Sources, &mut Diagnostics) -> T,
) -> Output<T> {
    let mut options = options.clone();
    options.defines.push(MACRO.into());
    isel_dsl::analyze(input, &options).then(|analysis, sources, diagnostics| {
        let meanings = Meanings::read(&analysis, diagnostics);
        let items = rust::Items::read(&analysis.records, sources, diagnostics);
        let definitions = Definitions::find(&analysis, &meanings);
        work(
            &Description { analysis: &analysis, meanings, definitions, items },
            sources,
            diagnostics,
        )
    })
}

impl<'a> Description<'a> {
    fn rules(
        &self,
        settings: &Settings,
        sources: &Sources,
        diagnostics: &mut Diagnostics,
    ) -> Vec<Rule<'a>> {
        let mut rules = rules::all(self.analysis);
        let picks =
            |rule: &Rule<'_>, filter: &str| rule.is_picked_by(filter, self.analysis, sources);
        rules.retain(|rule| {
            settings.only.is_empty() || settings.only.iter().any(|filter| picks(rule, filter))
        });
        for filter in
            settings.only.iter().filter(|filter| !rules.iter().any(|rule| picks(rule, filter)))
        {
            let text = format!("no pattern is in a file, or has a part, called '{filter}'");
            diagnostics.push(Diagnostic::new(Severity::Error, None, text));
        }
        rules
    }

    fn require_meaning(&self, id: OperatorId) -> Result<(), Stop> {
        let operator = &self.analysis.model.operators[id];
        match self.meanings.has(&Subject::operator(self.analysis, id))
            || self.definitions.defines(&operator.opcode)
        {
            true => Ok(()),
            false => Err(Stop::Skip(format!("`{}` has no meaning", operator.name))),
        }
    }

    /// The error is why the form is skipped.
    fn claim(&self, form: Form<'_>, diagnostics: &mut Diagnostics) -> Result<Claim, String> {
        Claim::new(self, form).map_err(|stop| match stop {
            Stop::Skip(reason) => reason,
            Stop::Mistake(error) => {
                let pattern = self.analysis.records.span(form.pattern.record);
                diagnostics.push(error.with_note_at(pattern, "needed for this pattern"));
                String::new()
            }
        })
    }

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

    fn finding(&self, rule: &Rule<'_>, form: Form<'_>, outcome: Outcome) -> Finding {
        let Analysis { records, model, patterns } = self.analysis;
        Finding {
            span: records.span(rule.record),
            instantiated_from: records.defm_chain(rule.record),
            text: Printer { records, model, patterns }.pattern(form.pattern).to_string(),
            domain: rule.domain(self.analysis),
            outcome,
        }
    }
}
