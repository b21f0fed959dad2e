//! What came of each pattern, and the summary.

use std::fmt::{self, Display, Formatter};

use indexmap::IndexMap;
use isel_dsl::diagnostics::{Diagnostic, Diagnostics, Severity};
use isel_dsl::source::Span;

use crate::{Baseline, Domain};

/// How many reasons for skipping the summary lists.
const REASONS: usize = 5;

/// What came of one pattern.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Its result refines its source wherever it matches.
    Proved,
    /// It is the only statement of what its instruction, or its node, means.
    ByDefinition,
    /// The inputs and both values, a line each.
    Counterexample(Vec<String>),
    /// z3 ran out of time.
    Unknown,
    /// A meaning is missing, or some Rust could not be translated.
    Skipped(String),
    /// Its conditions never hold, or its source never has a value.
    NeverApplies,
}

impl Outcome {
    const NAMES: [&str; 6] =
        ["counterexample", "skipped", "unknown", "true by definition", "proved", "never applies"];

    /// Of a pattern's forms, the one with the lowest rank speaks for all.
    pub(crate) fn rank(&self) -> usize {
        match self {
            Self::Counterexample(_) => 0,
            Self::Skipped(_) => 1,
            Self::Unknown => 2,
            Self::ByDefinition => 3,
            Self::Proved => 4,
            Self::NeverApplies => 5,
        }
    }
}

impl Display for Outcome {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(Self::NAMES[self.rank()])?;
        if let Self::Skipped(reason) = self { write!(f, ": {reason}") } else { Ok(()) }
    }
}

/// One pattern at one type, with all its alternatives and commuted variants.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// Where it is written.
    pub span: Span,
    /// The `defm`s that made it, the nearest first.
    pub instantiated_from: Vec<Span>,
    /// The form that decided the outcome, as `isel patterns` prints it.
    pub text: String,
    /// The nodes and hooks of its source, without types and leaves, as in `(add (mul))`.
    pub nodes: String,
    /// What it is about.
    pub domain: Domain,
    /// What came of it.
    pub outcome: Outcome,
}

impl Finding {
    pub(crate) fn lines(&self) -> String {
        self.text.lines().map(str::trim).collect::<Vec<_>>().join("\n")
    }

    /// An error for a counterexample, and a warning for a pattern that never applies.
    pub fn diagnostic(&self) -> Option<Diagnostic> {
        let text = self.lines();
        let message = match &self.outcome {
            Outcome::Counterexample(lines) => {
                Diagnostic::error(self.span, "this pattern is wrong").with_note(text).with_note(lines.join("\n"))
            }
            Outcome::NeverApplies => Diagnostic::warning(self.span, "this pattern never applies")
                .with_note(text)
                .with_note("its conditions cannot all hold, or its source is then always poison or undefined"),
            _ => return None,
        };
        Some(message.with_defm_chain(self.instantiated_from.iter().copied()))
    }
}

/// What came of all patterns. It displays as a table of counts.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// In the order in which the patterns are declared.
    pub findings: Vec<Finding>,
    /// How many different queries they made.
    pub queries: usize,
}

impl Report {
    /// Why the run fails, and its warnings. It fails if a pattern is wrong, if none is proved, or if
    /// more lack a proof than the baseline allows.
    pub fn diagnostics(&self, baseline: Option<&Baseline>) -> Diagnostics {
        let mut all = Diagnostics::default();
        all.extend(self.findings.iter().filter_map(Finding::diagnostic));
        all.extend(baseline.into_iter().flat_map(|baseline| baseline.errors(&self.findings)));
        if !all.has_errors() && !self.findings.iter().any(|it| it.outcome == Outcome::Proved) {
            let error = Diagnostic::new(Severity::Error, None, "no pattern was proved");
            all.push(error.with_help("`--list` says why, for each pattern"));
        }
        all
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{:20}{:>9}{:>9}{:>9}{:>9}", "", "integer", "float", "effects", "all")?;
        let reason = String::new();
        let rows = [
            Outcome::Proved,
            Outcome::ByDefinition,
            Outcome::Counterexample(vec![]),
            Outcome::Unknown,
            Outcome::Skipped(reason),
            Outcome::NeverApplies,
        ];
        for row in rows {
            let these =
                || self.findings.iter().filter(|finding| finding.outcome.rank() == row.rank());
            if row == Outcome::NeverApplies && these().count() == 0 {
                continue;
            }
            write!(f, "{:20}", Outcome::NAMES[row.rank()])?;
            for domain in [Domain::Integer, Domain::Float, Domain::Effects] {
                write!(f, "{:9}", these().filter(|finding| finding.domain == domain).count())?;
            }
            writeln!(f, "{:9}", these().count())?;
        }
        let mut reasons = IndexMap::<&str, usize>::new();
        for finding in &self.findings {
            if let Outcome::Skipped(reason) = &finding.outcome {
                *reasons.entry(reason).or_default() += 1;
            }
        }
        reasons.sort_by(|_, a, _, b| b.cmp(a));
        if !reasons.is_empty() {
            writeln!(f, "\nskipped most often:")?;
        }
        reasons
            .iter()
            .take(REASONS)
            .try_for_each(|(reason, count)| writeln!(f, "{count:7}  {reason}"))
    }
}
