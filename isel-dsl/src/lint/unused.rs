//! Fragments that no dag mentions.

use rustc_hash::FxHashSet;

use super::Linter;
use crate::diagnostics::Diagnostic;
use crate::findings::Lint;
use crate::patterns::Analysis;
use crate::source::Span;

impl Linter<'_> {
    pub(super) fn unused_fragments(&mut self) {
        let Analysis { records, model, .. } = self.analysis;
        let is_mentioned = records.mentioned_in_dags();
        // A family of fragments is worth its one def as long as some member is used.
        let used = model.fragments.iter().filter(|it| is_mentioned[it.record.index()]);
        let used: FxHashSet<_> = used.map(|fragment| records.span(fragment.record)).collect();
        for fragment in &model.fragments {
            let span = records.span(fragment.record);
            if !used.contains(&span)
                && !records.is_anonymous(fragment.record)
                && !self.is_in_prelude(span)
            {
                let message = format!("fragment '{}' is never used", fragment.name);
                self.add(Lint::UnusedFragment, fragment.record, Diagnostic::warning(span, message));
            }
        }
    }

    fn is_in_prelude(&self, span: Span) -> bool {
        let is_llvms = |include| self.sources.text(include).starts_with("\"llvm/");
        self.sources.is_embedded(span) || self.sources.include_chain(span).any(is_llvms)
    }
}
