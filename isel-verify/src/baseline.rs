//! The patterns that are allowed to lack a proof.
//!
//! An entry counts the patterns that have one outcome and the same nodes in their source. It has no
//! place, type, name or result, so most edits leave it alone.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use isel_dsl::diagnostics::Diagnostic;

use crate::{Finding, Outcome};

const HEADER: &str = "isel baseline";
const VERSION: &str = "1";
/// The outcomes that a baseline can allow.
const OUTCOMES: [&str; 4] = ["by-definition", "never-applies", "skipped", "unknown"];
/// How many patterns of one entry are shown.
const SHOWN: usize = 5;

/// How many patterns of each kind may lack a proof. The default allows none. It displays as, and
/// parses from, the text of a baseline file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Baseline(BTreeMap<Entry, usize>);

/// A source's nodes, and an outcome.
type Entry = (String, &'static str);

fn entry(finding: &Finding) -> Option<Entry> {
    let outcome = match finding.outcome {
        Outcome::Proved | Outcome::Counterexample(_) => return None,
        Outcome::ByDefinition => 0,
        Outcome::NeverApplies => 1,
        Outcome::Skipped(_) => 2,
        Outcome::Unknown => 3,
    };
    Some((finding.nodes.clone(), OUTCOMES[outcome]))
}

impl Baseline {
    /// Allows exactly these findings.
    pub fn of(findings: &[Finding]) -> Self {
        let mut counts = BTreeMap::new();
        findings.iter().filter_map(entry).for_each(|entry| *counts.entry(entry).or_default() += 1);
        Self(counts)
    }

    /// The entries that have more findings than are allowed, each with their positions.
    pub(crate) fn exceeded(&self, findings: &[Finding]) -> BTreeMap<Entry, Vec<usize>> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (index, finding) in findings.iter().enumerate() {
            entry(finding).into_iter().for_each(|it| groups.entry(it).or_default().push(index));
        }
        // What was unknown may turn out to be skipped on a quicker machine, which is no loss.
        let all = groups.clone();
        let spare = |nodes: &String| {
            let unknown = (nodes.clone(), "unknown");
            self.allowed(&unknown).saturating_sub(all.get(&unknown).map_or(0, Vec::len))
        };
        groups.retain(|entry, group| {
            group.len()
                > self.allowed(entry) + if entry.1 == "skipped" { spare(&entry.0) } else { 0 }
        });
        groups
    }

    fn allowed(&self, entry: &Entry) -> usize {
        self.0.get(entry).copied().unwrap_or(0)
    }

    /// An error for each kind of pattern of which more lack a proof than is allowed.
    pub fn errors(&self, findings: &[Finding]) -> Vec<Diagnostic> {
        let error = |(entry, group): (Entry, Vec<usize>)| {
            // A pattern that has just lost its proof most often has a reason of its own.
            let mut group: Vec<_> = group.into_iter().map(|index| &findings[index]).collect();
            let all = group.clone();
            group.sort_by_cached_key(|it| all.iter().filter(|x| x.outcome == it.outcome).count());
            let (first, count, allowed) = (group[0], group.len(), self.allowed(&entry));
            let text = format!(
                "too many patterns for {} are {}: {count}, where the baseline allows {allowed}",
                entry.0,
                entry.1.replace('-', " "),
            );
            let error = Diagnostic::error(first.span, text)
                .with_label(first.outcome.to_string())
                .with_note(first.lines())
                .with_defm_chain(first.instantiated_from.iter().copied());
            let mut others = group[1..].to_vec();
            others.retain(|it| it.span != first.span);
            others.dedup_by_key(|it| it.span);
            let others = others.iter().take(SHOWN - 1);
            others.fold(error, |error, it| {
                error.with_note_at(it.span, format!("also {}", it.outcome))
            })
        };
        self.exceeded(findings).into_iter().map(error).collect()
    }
}

impl Display for Baseline {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADER} {VERSION}")?;
        writeln!(
            f,
            "# The patterns without a proof. `isel verify --baseline FILE --bless` writes this."
        )?;
        self.0
            .iter()
            .try_for_each(|((nodes, outcome), count)| writeln!(f, "{outcome} {count} {nodes}"))
    }
}

impl FromStr for Baseline {
    /// The line, from 1, and what is wrong with it.
    type Err = (usize, String);

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.lines().next().and_then(|line| line.strip_prefix(HEADER)).map(str::trim) {
            Some(VERSION) => {}
            Some(other) => {
                return Err((1, format!("its format is '{other}', and this isel reads {VERSION}")));
            }
            None => return Err((1, format!("a baseline starts with `{HEADER} {VERSION}`"))),
        }
        let parse = |line: &str| {
            let [outcome, count, nodes] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else {
                return None;
            };
            let outcome = OUTCOMES.into_iter().find(|&known| known == outcome)?;
            Some(((nodes.to_owned(), outcome), count.parse().ok()?))
        };
        let mut counts = BTreeMap::new();
        for (number, line) in (1..).zip(text.lines().map(str::trim)).skip(1) {
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            let expected = format!("expected one of {}, a count and nodes", OUTCOMES.join(", "));
            let (entry, count) = parse(line).ok_or((number, expected))?;
            if counts.insert(entry, count).is_some() {
                return Err((number, "an earlier line has this outcome and these nodes".into()));
            }
        }
        Ok(Self(counts))
    }
}
