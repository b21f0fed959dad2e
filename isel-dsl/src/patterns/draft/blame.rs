//! Decides whether an error in a multiclass is the fault of the multiclass or of a `defm`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Rule;
use crate::diagnostics::Diagnostic;
use crate::records::{RecordId, Records};
use crate::source::{Sources, Span};

/// Gives each error its `defm`s. Where other `defm`s make a sound pattern of the same def, the error
/// starts at the argument of the one that fails. Otherwise each place gets one error.
pub(super) fn place_errors(
    records: &Records,
    sources: &Sources,
    errors: Vec<(RecordId, Diagnostic)>,
    sound: &[Rule],
) -> Vec<Diagnostic> {
    let failing: FxHashSet<_> = errors.iter().map(|&(record, _)| records.span(record)).collect();
    let mut sound_defms = FxHashMap::<Span, FxHashSet<Span>>::default();
    for rule in sound.iter().filter(|rule| failing.contains(&records.span(rule.record))) {
        let defms = sound_defms.entry(records.span(rule.record)).or_default();
        defms.extend(records.defm_chain(rule.record));
    }
    let mut seen = FxHashSet::default();
    let mut placed = Vec::new();
    for (record, mut error) in errors {
        let (def, mut uses) = (records.span(record), records.defm_uses(record));
        let others = sound_defms.get(&def).filter(|others| !others.is_empty());
        let culprit =
            others.and_then(|others| uses.iter().position(|it| !others.contains(&it.span)));
        if let Some(culprit) = culprit {
            let (defm, inside) = (uses.remove(culprit), error.span.unwrap_or(def));
            let after_name = Span { start: defm.span.end, end: defm.extent.end };
            error.span = Some(argument(sources, after_name, &error.message).unwrap_or(defm.span));
            let note = error.label.take().unwrap_or_else(|| "it is used here".to_owned());
            let others = std::mem::take(&mut error.notes);
            error = error.with_note_at(inside, note);
            error.notes.extend(others);
        }
        if seen.insert(error.span) {
            placed.push(error.with_defm_chain(uses.iter().map(|it| it.span)));
        }
    }
    placed.sort_by_key(|error| error.span);
    placed
}

/// The word among a `defm`'s arguments that the message names, outside the strings.
fn argument(sources: &Sources, arguments: Span, message: &str) -> Option<Span> {
    let text = sources.text(arguments);
    let ends_word = |it: char| !it.is_ascii_alphanumeric() && it != '_';
    let code = text.split('"').step_by(2);
    let mut words = code.flat_map(|part| part.split(ends_word)).filter(|it| !it.is_empty());
    let quoted = words.clone().find(|word| message.contains(&format!("'{word}'")));
    let word =
        quoted.or_else(|| words.find(|&word| message.split(ends_word).any(|it| it == word)))?;
    let start = arguments.start as usize + (word.as_ptr().addr() - text.as_ptr().addr());
    Some(Span::new(start, start + word.len()))
}
