//! Errors, and the limits on time and memory.

use rustc_hash::FxHashSet;

use super::{Branches, Eval, Evaluator, Failed};
use crate::diagnostics::{Diagnostic, Severity};
use crate::limits;
use crate::records::places::Trail;
use crate::records::term::Site;
use crate::records::types::Type;
use crate::records::{Record, RecordId, Value};
use crate::source::Span;

/// A record that is being worked on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Subject {
    pub span: Span,
    pub extent: Span,
    pub trail: Trail,
    /// Known once the record is being completed.
    pub id: Option<RecordId>,
    /// The class, if this is a `Class<…>` expression.
    pub instance_of: Option<RecordId>,
}

impl Subject {
    pub fn of(record: &Record) -> Self {
        let Record { span, extent, trail, .. } = *record;
        Self { span, extent, trail, id: None, instance_of: None }
    }
}

#[derive(Debug, Default)]
pub(super) struct Budget {
    steps: u64,
    next_audit: u64,
    /// What records and shapes take up.
    pub bytes: usize,
    pub depth: usize,
    pub loop_depth: usize,
    errors: usize,
    repeats: usize,
    /// The statement that is being worked on.
    pub place: Span,
    /// The field or superclass that is being added to a record.
    pub token: Span,
    /// Nothing more is to be evaluated.
    pub is_halted: bool,
}

impl Evaluator<'_> {
    pub(super) fn report(&mut self, error: Diagnostic) -> Failed {
        if self.budget.is_halted {
            return Failed;
        }
        let mut classes = FxHashSet::default();
        let mut instances = self.subjects.iter().filter_map(|subject| subject.instance_of);
        if self.branches == Branches::Eager && instances.any(|class| !classes.insert(class)) {
            self.failed_in_recursion = true;
            self.budget.is_halted = true;
        }
        self.diagnostics.push(error);
        self.budget.errors += 1;
        if self.budget.errors == limits::ERRORS {
            let message = format!("stopped after {} errors", limits::ERRORS);
            self.diagnostics.push(Diagnostic::new(Severity::Note, None, message));
            self.budget.is_halted = true;
        }
        Failed
    }

    /// Reports a mistake in the text at `span`.
    pub(super) fn error(&mut self, span: Span, message: impl Into<String>) -> Failed {
        self.report(Diagnostic::error(span, message))
    }

    /// Reports that the operation at `site` fails for the values it has been given.
    pub(super) fn fault(&mut self, site: Site, message: impl Into<String>) -> Failed {
        self.fault_with(Diagnostic::new(Severity::Error, self.db.places.span(site), message))
    }

    /// Reports `error` with the records and `defm`s that led to it, once for all their instances.
    pub(super) fn fault_with(&mut self, mut error: Diagnostic) -> Failed {
        let outermost = self.subjects.first().copied();
        let uses = outermost.map(|subject| self.db.places.uses(subject.trail)).unwrap_or_default();
        let uses: Vec<_> = uses.iter().map(|outer| outer.span).collect();
        let owner = outermost.map_or(self.budget.place, |subject| subject.span);

        // Blame no file that only supplied a class.
        let file = |span| &self.sources.resolve(span).0.path;
        let is_authors = |span| uses.iter().chain([&owner]).any(|&ours| file(ours) == file(span));
        let mut places = error.span.into_iter().chain(self.subjects.iter().rev().map(|it| it.span));
        let blamed = places.find(|&span| is_authors(span)).unwrap_or(owner);
        if let Some(site) = error.span.replace(blamed).filter(|&site| site != blamed) {
            error = error.with_note_at(site, "it arises here");
        }
        if outermost.is_some_and(|subject| !subject.extent.contains(blamed)) {
            error = error.with_note_at(owner, "while making this record");
        }
        if !self.reported.insert((blamed, owner)) {
            return self.repeated();
        }
        self.report(error.with_defm_chain(uses.into_iter().take(20)))
    }

    /// Counts an error that is not shown again. One mistake in a long loop ends the run.
    pub(super) fn repeated(&mut self) -> Failed {
        self.budget.repeats += 1;
        self.budget.is_halted |= self.budget.repeats > 100 * limits::ERRORS;
        Failed
    }

    pub(super) fn about<T>(&mut self, subject: Subject, work: impl FnOnce(&mut Self) -> T) -> T {
        self.subjects.push(subject);
        let result = work(self);
        self.subjects.pop();
        result
    }

    /// `value` and its type, for a message.
    pub(super) fn describe(&self, value: Value) -> String {
        let ty = self.db.type_of(value);
        if ty == Type::UNTYPED {
            return "'?'".to_owned();
        }
        format!("'{}' of type {}", self.db.brief(value), self.db.display_type(ty))
    }

    pub(super) fn type_text(&self, ty: Type) -> String {
        self.db.display_type(ty).to_string()
    }

    /// Counts work, and fails if there has been too much.
    #[inline]
    pub(super) fn spend(&mut self, steps: usize) -> Eval<()> {
        self.budget.steps += steps as u64;
        if self.budget.steps < self.budget.next_audit { Ok(()) } else { self.audit() }
    }

    #[cold]
    fn audit(&mut self) -> Eval<()> {
        self.budget.is_halted |= self.sources.is_outdated();
        if self.budget.is_halted {
            return Err(Failed);
        }
        // New memory costs more time than its steps tell.
        let bytes = self.budget.bytes + self.db.terms.bytes();
        if self.budget.steps + bytes as u64 / 5 > limits::STEPS {
            return Err(self.exhausted(format!("{} steps", limits::STEPS)));
        }
        if bytes > limits::MEMORY_BYTES {
            return Err(self.exhausted(format!("{} MB", limits::MEMORY_BYTES >> 20)));
        }
        self.budget.next_audit = self.budget.steps + (1 << 14);
        Ok(())
    }

    /// Reports that a limit on the whole run is reached, and ends the run.
    pub(super) fn exhausted(&mut self, limit: String) -> Failed {
        let mut error = Diagnostic::error(
            self.budget.place,
            format!("evaluation is over the limit of {limit}"),
        );
        if let Some(subject) = self.subjects.last() {
            error = error.with_note_at(subject.span, "while making this record");
        }
        self.report(error);
        self.budget.is_halted = true;
        Failed
    }

    /// Fails if a list of `length` elements would be too long.
    pub(super) fn check_length(&mut self, length: u128, site: Site) -> Eval<usize> {
        if length > limits::LIST_LENGTH as u128 {
            let limit = limits::LIST_LENGTH;
            return Err(
                self.fault(site, format!("this has {length} elements, over the limit of {limit}"))
            );
        }
        Ok(length as usize)
    }
}

/// Runs all of `results`, so that each can report its error, and fails if any did.
pub(super) fn all<T, C: FromIterator<T>>(results: impl Iterator<Item = Eval<T>>) -> Eval<C> {
    let mut failed = false;
    let collected = results.filter_map(|result| result.map_err(|_| failed = true).ok()).collect();
    if failed { Err(Failed) } else { Ok(collected) }
}
