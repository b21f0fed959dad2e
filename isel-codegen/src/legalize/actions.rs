//! What a target can select as it is, and what to do with the rest.

use crate::nodes::WORD;
use isel_runtime::{Opcode, ValueType};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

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

/// The legal types of a subtarget, which must include `i1` and `i32`, and its actions on them.
///
/// An operation is keyed by its result's type. Comparisons and conversions from integers to floats
/// are keyed by their operand's. Without an entry, arithmetic on vectors is scalarized, a variable
/// lane index, a saturating shift or conversion and `fpowi` are expanded, and all else is legal.
#[derive(Clone, Debug, Default)]
pub struct Actions {
    types: FxHashSet<ValueType>,
    by_opcode: Vec<SmallVec<[(ValueType, Action); 4]>>,
}

impl Actions {
    /// Makes types legal: registers hold them.
    pub fn add_types(&mut self, types: &[ValueType]) {
        self.types.extend(types);
    }

    /// Sets the action of each opcode on each type, in place of any earlier one.
    pub fn set(&mut self, opcodes: &[Opcode], types: &[ValueType], action: Action) {
        for opcode in opcodes {
            self.by_opcode.resize(self.by_opcode.len().max(opcode.index() + 1), SmallVec::new());
            let entries = &mut self.by_opcode[opcode.index()];
            entries.retain(|(ty, _)| !types.contains(ty));
            entries.extend(types.iter().map(|&ty| (ty, action)));
        }
    }

    /// Whether values of the type can stay as they are.
    #[inline]
    pub fn is_legal_type(&self, ty: ValueType) -> bool {
        ty == WORD || !ty.is_data() || self.types.contains(&ty)
    }

    /// The action that was set, if any.
    #[inline]
    pub(crate) fn get(&self, opcode: Opcode, ty: ValueType) -> Option<Action> {
        self.by_opcode.get(opcode.index())?.iter().find(|entry| entry.0 == ty).map(|entry| entry.1)
    }

    /// The type and the number of the registers that hold a value between blocks.
    pub(crate) fn register_parts(&self, ty: ValueType) -> (ValueType, u32) {
        let words = ty.bits().div_ceil(WORD.bits());
        if self.is_legal_type(ty) {
            (ty, 1)
        } else if ty.element() == ValueType::I1 {
            (ValueType::I1, ty.lanes())
        } else if self.is_legal_type(WORD.with_lanes(words)) {
            (WORD.with_lanes(words), 1)
        } else {
            (WORD, words)
        }
    }
}
