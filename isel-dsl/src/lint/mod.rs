//! Finds what is valid TableGen and yet a mistake. `docs/lints.md` describes each lint.
//!
//! A lint speaks only where it is sure, and once for each def as written. Those that point at one
//! token run while patterns are drafted, which is when places are known; the others run here.

mod flags;
mod formula;
mod hidden;
mod legalization;
mod levels;
mod logic;
mod predicates;
mod solver;
mod unused;

use rustc_hash::FxHashSet;

pub use levels::LintLevels;

use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::findings::{ALLOWED, Findings, Lint, allowed, is_allowed};
use crate::patterns::Analysis;
use crate::records::RecordId;
use crate::source::{Sources, Span};
use crate::table::Compiled;

/// What the lints share.
struct Linter<'a> {
    analysis: &'a Analysis,
    sources: &'a Sources,
    logic: logic::Logic<'a>,
    findings: Findings,
}

impl Linter<'_> {
    fn wants(&self, lint: Lint, record: RecordId) -> bool {
        self.findings.wants(&self.analysis.records, lint, record)
    }

    fn add(&mut self, lint: Lint, record: RecordId, message: Diagnostic) {
        self.findings.add(&self.analysis.records, lint, record, message);
    }

    /// Reports a pattern that never applies. If others from the same def do, its outermost `defm` is
    /// to blame. `word` takes the place.
    fn add_dead(
        &mut self,
        lint: Lint,
        record: RecordId,
        live_defs: &FxHashSet<Span>,
        word: impl FnOnce(&mut Self, Span) -> Diagnostic,
    ) {
        let records = &self.analysis.records;
        let (def, mut chain) = (records.span(record), records.defm_chain(record));
        let defm = chain.pop_if(|_| live_defs.contains(&def));
        let place = defm.unwrap_or(def);
        if self.findings.has(lint, place) || is_allowed(records, lint, record) {
            return;
        }
        let mut message = word(self, place);
        if defm.is_some() {
            message = message.with_note_at(def, "this def makes the pattern");
        }
        self.findings.push(lint, place, message.with_defm_chain(chain));
    }

    fn unknown_lints(&mut self) {
        let records = &self.analysis.records;
        for record in records.symbol(ALLOWED).into_iter().flat_map(|_| records.defs()) {
            for name in records.list_field(record, ALLOWED).unwrap_or_default() {
                let Some(text) = records.as_str(*name).filter(|it| !Lint::NAMES.contains(it))
                else {
                    continue;
                };
                let message = format!("there is no lint '{text}'");
                let warning = Diagnostic::warning(records.code_span(record, *name), message);
                let warning = warning.with_suggestion(text, Lint::NAMES.iter().copied());
                self.add(Lint::UnknownName, record, warning);
            }
        }
    }
}

/// Runs the lints that look at all patterns together.
pub(crate) fn find(analysis: &Analysis, sources: &Sources, levels: &LintLevels) -> Findings {
    if levels.allows_all() {
        return Findings::default();
    }
    let logic = logic::Logic::new(analysis);
    let mut linter = Linter { analysis, sources, logic, findings: Findings::default() };
    linter.unknown_lints();
    linter.hidden_patterns();
    linter.rewritten_patterns();
    linter.unreached_expansions();
    linter.unset_flags();
    linter.contradictory_predicates();
    linter.missing_predicates();
    linter.overridden_requires();
    linter.unused_fragments();
    linter.findings
}

/// Adds all findings, in the order of the text. After an error, when nothing is `compiled`, only those of
/// drafting count: a pattern that is missing would make others look wrong.
pub(crate) fn report(
    analysis: &Analysis,
    compiled: Option<&(Compiled, Findings)>,
    levels: &LintLevels,
    diagnostics: &mut Diagnostics,
) {
    let records = &analysis.records;
    let everywhere = records.defs_of_named("AllowEverywhere");
    let off: Vec<_> = everywhere.iter().flat_map(|&def| allowed(records, def)).collect();
    let later = compiled.into_iter().flat_map(|(table, found)| [found, &table.findings]);
    let all = [&analysis.patterns.findings].into_iter().chain(later).flat_map(Findings::iter);
    let keep = |found: &Diagnostic| {
        let name = found.code.filter(|name| !off.contains(name))?;
        let severity = levels.severity(name, found.severity)?;
        let mut message = found.clone();
        message.severity = severity;
        Some(message)
    };
    let mut kept: Vec<_> = all.filter_map(keep).collect();
    kept.sort_by_key(|message| message.span);
    let mut introduced = FxHashSet::default();
    for mut message in kept {
        if let Some(name) = message.code.filter(|&name| introduced.insert(name)) {
            let include = match records.class("Allow") {
                Some(_) => "",
                None => "include \"isel/lints.td\" and ",
            };
            let help = format!("if this is meant, {include}add Allow<[\"{name}\"]> to the def");
            message = message.with_help(help);
        }
        diagnostics.push(message);
    }
}
