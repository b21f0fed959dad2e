//! What a target can select as it is, and what to do with the rest.

use crate::nodes::WORD;
use isel_runtime::{Opcode, Tables, ValueType};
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
    /// The first legal type with each [`slot_of`], which answers most questions with one comparison.
    hashed_types: [Option<ValueType>; 32],
    by_opcode: Vec<SmallVec<[(ValueType, Action); 4]>>,
}

impl Actions {
    /// A start for a machine of 32-bit integers, where `i1` and `i32` are legal.
    ///
    /// An operation that others can make up, such as `smax` or `rotl`, is expanded unless a pattern
    /// has it at its root. On `i1`, all but `and`, `or`, `xor` and `select` is computed in `i32`.
    pub fn for_integers(tables: &Tables<'_>) -> Self {
        use Opcode as O;
        #[rustfmt::skip]
        const BASIC: &[O] = &[
            O::ADD, O::SUB, O::MUL, O::MULHU, O::UDIV, O::SDIV, O::SHL, O::SRL, O::SRA, O::SETCC,
            O::BSWAP, O::BITREVERSE, O::CTPOP, O::CTLZ, O::CTTZ, O::CTLZ_ZERO_UNDEF,
            O::CTTZ_ZERO_UNDEF,
        ];
        #[rustfmt::skip]
        const COMPOSITE: &[O] = &[
            O::MULHS, O::SMUL_LOHI, O::UMUL_LOHI, O::SREM, O::UREM, O::SMIN, O::SMAX, O::UMIN,
            O::UMAX, O::ABS, O::SADDO, O::UADDO, O::SSUBO, O::USUBO, O::SMULO, O::UMULO, O::SADDSAT,
            O::UADDSAT, O::SSUBSAT, O::USUBSAT, O::UADDO_CARRY, O::USUBO_CARRY, O::ROTL, O::ROTR,
            O::FSHL, O::FSHR, O::SIGN_EXTEND_INREG,
        ];
        let mut actions = Self::default();
        actions.add_types(&[ValueType::I1, WORD]);
        actions.set(&[BASIC, COMPOSITE].concat(), &[ValueType::I1], Action::Promote(WORD));
        for &opcode in COMPOSITE.iter().filter(|&&opcode| !tables.selects(opcode)) {
            actions.set(&[opcode], &[WORD], Action::Expand);
        }
        actions
    }

    /// Makes types legal: registers hold them.
    pub fn add_types(&mut self, types: &[ValueType]) {
        self.types.extend(types);
        for &ty in types {
            self.hashed_types[slot_of(ty)].get_or_insert(ty);
        }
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
        self.hashed_types[slot_of(ty)] == Some(ty)
            || !ty.is_data()
            || ty == WORD
            || self.types.contains(&ty)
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

#[inline]
fn slot_of(ty: ValueType) -> usize {
    (ty.to_raw().wrapping_mul(0x9e37_79b9) >> 27) as usize
}
