//! Go to definition, and find references.

use isel_dsl::records::{Records, Target};
use rustc_hash::FxHashSet;

use super::Cursor;
use crate::snapshot::{Place, Snapshot};

pub fn definitions<'a>(cursor: &Cursor<'a>) -> Vec<Place<'a>> {
    let Cursor { snapshot, records, .. } = *cursor;
    let mut inclusions = snapshot.reading.sources.inclusions();
    if let Some((_, file)) = inclusions.find(|&(name, _)| cursor.touches(name).is_some()) {
        return vec![Place { file: &snapshot.files[file], range: 0..0 }];
    }
    cursor.targets().into_iter().map(|target| definition(snapshot, records, target)).collect()
}

/// A def from a multiclass is defined by the outermost `defm`, which completes its name.
pub fn definition<'a>(snapshot: &'a Snapshot, records: &Records, target: Target) -> Place<'a> {
    let id = match target {
        Target::Declared(span) => return snapshot.place(span),
        Target::Record(id) => id,
    };
    let Some(defm) = records.statements(id).skip(1).last() else {
        return snapshot.place(records.span(id));
    };
    let Place { file, range } = snapshot.place(defm);
    let item =
        file.text.items_around(range.start).into_iter().find(|it| it.extent.start == range.start);
    Place { file, range: item.map_or(range, |item| item.name.clone()) }
}

pub fn references<'a>(cursor: &Cursor<'a>, with_definitions: bool) -> Vec<Place<'a>> {
    let Cursor { snapshot, records, .. } = *cursor;
    let targets: FxHashSet<_> = cursor.targets().into_iter().collect();
    let uses = records.mentions.all.iter().filter(|&&(span, target)| {
        targets.contains(&target)
            && span
                != match target {
                    Target::Declared(declared) => declared,
                    Target::Record(id) => records.span(id),
                }
    });
    let defined = targets.iter().filter(|_| with_definitions);
    let defined = defined.map(|&target| definition(snapshot, records, target));
    uses.map(|&(span, _)| snapshot.place(span)).chain(defined).collect()
}
