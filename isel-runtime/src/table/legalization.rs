//! What a pattern file says of legalization: its legal types, its actions, and what it selects.

use super::Tables;
use super::format::{Legalization, List, Reader, Selected};
use crate::{Callbacks, Opcode, ValueType};

/// What to do with an operation on legal types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// Leave it to the patterns.
    Legal,
    /// Apply an `Expand` rewrite: the target's, or else a generic one.
    Expand,
    /// Compute it in this wider type.
    Promote(ValueType),
    /// Compute it on the same bits in this type. For operations that treat all bits alike.
    Bitcast(ValueType),
    /// Compute it on the halves of an integer or a vector.
    Split,
    /// Compute it lane by lane.
    Scalarize,
}

/// The type in which patterns get the amount of a scalar shift or rotation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShiftAmount {
    /// This one.
    Fixed(ValueType),
    /// That of the value that is shifted.
    LikeValue,
}

/// One fact about legalization. A later one takes the place of an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    /// Registers hold this type.
    LegalType(ValueType),
    /// What to do with an opcode on its [key type](Opcode::is_keyed_by_operand).
    Action(Opcode, ValueType, Action),
    /// The integer type in which narrower ones are computed.
    Word(ValueType),
    /// The type of shift amounts.
    ShiftAmount(ShiftAmount),
    /// The type of a scalar comparison's result, which is 0 or 1.
    Comparison(ValueType),
}

fn types(list: List<'_>) -> impl Iterator<Item = ValueType> {
    list.iter().map(ValueType::from_raw)
}

impl Tables<'_> {
    /// Each record, and whether its predicates hold.
    fn legalization_records(
        &self,
        callbacks: &(impl Callbacks + ?Sized),
    ) -> impl Iterator<Item = (Legalization<'_>, bool)> {
        let mut reader = Reader::new(self.program.legalization, 0);
        std::iter::from_fn(move || {
            let record = (!reader.is_done()).then(|| reader.read())?;
            let (Legalization::Types { predicates, .. }
            | Legalization::Action { predicates, .. }
            | Legalization::Word { predicates, .. }
            | Legalization::ShiftAmount { predicates, .. }
            | Legalization::Comparison { predicates, .. }) = record;
            Some((record, predicates.iter().all(|predicate| callbacks.predicate(predicate))))
        })
    }

    /// Whether each record of legalization holds. Subtargets that agree on this have the same settings.
    pub fn settings_that_hold(
        &self,
        callbacks: &(impl Callbacks + ?Sized),
    ) -> impl Iterator<Item = bool> {
        self.legalization_records(callbacks).map(|it| it.1)
    }
    /// Visits what the file's records say of the subtarget that `callbacks` stand for, in their order.
    pub fn for_each_setting(
        &self,
        callbacks: &(impl Callbacks + ?Sized),
        mut visit: impl FnMut(Setting),
    ) {
        for (record, _) in self.legalization_records(callbacks).filter(|it| it.1) {
            match record {
                Legalization::Types { types: list, .. } => {
                    types(list).for_each(|ty| visit(Setting::LegalType(ty)));
                }
                Legalization::Action { kind, opcodes, types: list, to, .. } => {
                    use Action::*;
                    let to = ValueType::from_raw(to);
                    let action = [Legal, Expand, Promote(to), Bitcast(to), Split, Scalarize]
                        [usize::from(kind)];
                    for opcode in opcodes.iter().map(|it| Opcode::from_index(it as usize)) {
                        types(list).for_each(|ty| visit(Setting::Action(opcode, ty, action)));
                    }
                }
                Legalization::Word { ty, .. } => visit(Setting::Word(ValueType::from_raw(ty))),
                Legalization::ShiftAmount { ty, .. } => visit(Setting::ShiftAmount(match ty {
                    0 => ShiftAmount::LikeValue,
                    _ => ShiftAmount::Fixed(ValueType::from_raw(ty)),
                })),
                Legalization::Comparison { ty, .. } => {
                    visit(Setting::Comparison(ValueType::from_raw(ty)));
                }
            }
        }
    }

    /// Each generic opcode and [key type](Opcode::is_keyed_by_operand) at the root of a pattern that
    /// selects instructions, whatever its predicates. A `CustomSelect` stands for any type.
    pub fn selected(&self) -> impl Iterator<Item = (Opcode, Option<ValueType>)> {
        Selected::all(self.program.selected).map(|Selected { opcode, ty }| {
            (Opcode::from_index(opcode.into()), (ty != 0).then(|| ValueType::from_raw(ty)))
        })
    }
}
