//! The lints about what patterns require of the subtarget.

use rustc_hash::FxHashSet;

use super::Linter;
use crate::diagnostics::Diagnostic;
use crate::findings::Lint;
use crate::model::{InstructionId, PredicateId};
use crate::patterns::{Analysis, Outcome, Pattern};
use crate::records::RecordId;
use crate::source::Span;

impl Linter<'_> {
    pub(super) fn contradictory_predicates(&mut self) {
        let Analysis { records, model, patterns } = self.analysis;
        let is_void: Vec<_> =
            patterns.conditions.iter().map(|it| self.logic.never_holds(&it.predicates)).collect();
        if !is_void.contains(&true) {
            return;
        }
        let (void, live): (Vec<_>, Vec<_>) =
            patterns.all().partition(|pattern| is_void[pattern.condition.index()]);
        // A multiclass often crosses lists of predicates, and leaves the void cases in. So only a def
        // or a defm that makes nothing else is a mistake.
        let live: FxHashSet<_> = live.iter().map(|pattern| pattern.record).collect();
        let defm = |record| records.defm_chain(record).pop();
        let live_defs: FxHashSet<_> = live.iter().map(|&record| records.span(record)).collect();
        let live_defms: FxHashSet<_> = live.iter().filter_map(|&record| defm(record)).collect();
        for pattern @ &Pattern { record, condition, .. } in void {
            let is_off = |&id: &PredicateId| {
                matches!(model.predicates[id].condition.text.trim(), "false" | "0")
            };
            let given = self.logic.predicates(condition);
            let is_part_of_family = live_defs.contains(&records.span(record))
                && defm(record).is_none_or(|defm| live_defms.contains(&defm));
            if !is_part_of_family && !given.iter().any(is_off) {
                self.add_dead(Lint::ContradictoryPredicates, record, &live_defs, |this, place| {
                    this.contradiction(pattern, place)
                });
            }
        }
    }

    /// Names only the predicates that the contradiction needs.
    fn contradiction(&mut self, pattern: &Pattern, place: Span) -> Diagnostic {
        let Analysis { records, model, patterns } = self.analysis;
        let core = self.logic.core(self.logic.predicates(pattern.condition));
        let verb = match core.len() {
            1 => "cannot hold",
            2 => "cannot both hold",
            _ => "cannot all hold",
        };
        let message = format!("{} {verb}, so this pattern never applies", self.logic.names(&core));
        let named = core.iter().map(|&id| &model.predicates[id]);
        let named = named.filter(|it| !records.is_anonymous(it.condition.record));
        let mut warning = named.fold(Diagnostic::warning(place, message), |warning, it| {
            warning.with_note(format!("{} is `{}`", it.name, it.condition.text.trim()))
        });
        if let Outcome::Replace { recipe, .. } = pattern.outcome
            && model.rust_code_blocks
        {
            for id in core {
                let mut made =
                    patterns.recipes[recipe].instructions().map(|it| &model.instructions[it]);
                if let Some(it) =
                    made.find(|it| it.record != pattern.record && it.predicates.contains(&id))
                {
                    let note =
                        format!("the pattern takes {} from '{}'", self.logic.name(id), it.name);
                    warning = warning.with_note_at(records.span(it.record), note);
                }
            }
        }
        warning
    }

    /// Over our prelude none can be missing, since a pattern takes those of its instructions.
    pub(super) fn missing_predicates(&mut self) {
        let Analysis { records, model, patterns } = self.analysis;
        if model.rust_code_blocks {
            return;
        }
        // Which of LLVM's predicates stands for which of its features is written only in C++.
        let features = records.defs_of_named("SubtargetFeature");
        let has_hidden_implications =
            features.iter().any(|&it| records.def_list_field(it, "Implies").next().is_some());
        for pattern in patterns.selections.iter().filter(|pattern| !pattern.is_variant) {
            let Outcome::Replace { recipe, .. } = pattern.outcome else { continue };
            let given = self.logic.predicates(pattern.condition);
            for instruction in patterns.recipes[recipe].instructions() {
                for &needed in &model.instructions[instruction].predicates {
                    if self.logic.is_possible(given, &[&[needed]]) != Some(true) {
                        continue;
                    }
                    let is_excluded = self.logic.never_holds(&[given, &[needed]].concat());
                    if is_excluded || given.is_empty() || !has_hidden_implications {
                        self.missing(pattern, instruction, needed, is_excluded);
                    }
                }
            }
        }
    }

    fn missing(
        &mut self,
        pattern: &Pattern,
        id: InstructionId,
        needed: PredicateId,
        excluded: bool,
    ) {
        if !self.wants(Lint::MissingPredicate, pattern.record) {
            return;
        }
        let Analysis { records, model, .. } = self.analysis;
        let (instruction, name) = (&model.instructions[id], self.logic.name(needed));
        let given = self.logic.names(self.logic.predicates(pattern.condition));
        let but = if excluded { "rules it out" } else { "does not require it" };
        let message = format!("'{}' needs {name}, but this pattern {but}", instruction.name);
        let span = records.mention_span(pattern.record, instruction.record);
        let mut warning = Diagnostic::warning(span, message).with_note_at(
            records.span(instruction.record),
            format!("'{}' is defined here", instruction.name),
        );
        if given.is_empty() {
            warning = warning.with_help(format!("add Requires<[{name}]> to the pattern"));
        } else {
            warning = warning.with_note(format!("the pattern requires {given}"));
            if !excluded {
                let help = format!("require {name} too, or list it in the Implies of one of those");
                warning = warning.with_help(help);
            }
        }
        self.add(Lint::MissingPredicate, pattern.record, warning);
    }

    pub(super) fn overridden_requires(&mut self) {
        let Analysis { records, model, .. } = self.analysis;
        for record in records.defs_of_named("Requires") {
            let Some((span, written)) = records.written_requires(record) else { continue };
            let id = |def: RecordId| model.meanings.predicate(def);
            let kept: Vec<_> =
                records.def_list_field(record, "Predicates").filter_map(id).collect();
            let mut dropped: Vec<_> = written.iter().filter_map(|it| id(it.as_def()?)).collect();
            dropped.retain(|&id| !self.logic.implies(&kept, &[id]));
            if dropped.is_empty() || !self.wants(Lint::OverriddenRequires, record) {
                continue;
            }
            let verb = if dropped.len() == 1 { "is" } else { "are" };
            let names = self.logic.names(&dropped);
            let message = format!("this Requires list is replaced, so {names} {verb} dropped");
            let by = match &*self.logic.names(&kept) {
                "" => "this replaces it by an empty list".to_owned(),
                names => format!("this replaces it by {names}"),
            };
            let warning = Diagnostic::warning(span, message)
                .with_note_at(records.field_span(record, "Predicates"), by)
                .with_help("list all the predicates in one place");
            self.add(Lint::OverriddenRequires, record, warning);
        }
    }
}
