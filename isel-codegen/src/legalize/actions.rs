//! What a target can select as it is, and what to do with the rest.

use isel_runtime::{Action, Callbacks, Opcode, Setting, ShiftAmount, Tables, ValueType};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

/// The legal types of a subtarget, and its actions on them.
///
/// An operation is keyed by its result's type. Comparisons, stores and conversions from integers to
/// floats are keyed by their operand's. Without an entry, arithmetic on vectors is scalarized, a variable
/// lane index, a saturating shift or conversion, `fpowi` and the nodes of `isel/rare_nodes.td` are expanded,
/// and all else is legal.
#[derive(Clone, Debug)]
pub struct Actions {
    types: FxHashSet<ValueType>,
    /// The latest legal type with each [`slot_of`], which answers most questions with one comparison.
    hashed_types: [ValueType; 256],
    by_opcode: Vec<SmallVec<[(ValueType, Action); 4]>>,
    word: ValueType,
    shift_amount: ShiftAmount,
    comparison: ValueType,
    /// Which records held, if it was made from records.
    records: Vec<bool>,
}

/// No actions, and a word of 32 bits. Comparisons give `i1`, which is still to be made legal.
impl Default for Actions {
    fn default() -> Self {
        Self {
            types: FxHashSet::default(),
            hashed_types: [ValueType::CHAIN; 256],
            records: Vec::new(),
            by_opcode: Vec::new(),
            word: ValueType::I32,
            shift_amount: ShiftAmount::Fixed(ValueType::I32),
            comparison: ValueType::I1,
        }
    }
}

impl Actions {
    /// What the records of a pattern file say of the subtarget that `callbacks` stand for.
    ///
    /// Where they are silent, the word is `i32` if that is legal and else the widest legal integer, and
    /// so for shift amounts. A comparison gives `i1` if that is legal, and else a word.
    pub fn stated(tables: &Tables<'_>, callbacks: &(impl Callbacks + ?Sized)) -> Self {
        let (mut actions, mut word, mut shift_amount, mut comparison) =
            (Self::default(), None, None, None);
        tables.for_each_setting(callbacks, |setting| match setting {
            Setting::LegalType(ty) => actions.add_types(&[ty]),
            Setting::Action(opcode, ty, action) => actions.set(&[opcode], &[ty], action),
            Setting::Word(ty) => word = Some(ty),
            Setting::ShiftAmount(amount) => shift_amount = Some(amount),
            Setting::Comparison(ty) => comparison = Some(ty),
        });
        actions.records.extend(tables.settings_that_hold(callbacks));
        actions.choose_word(word);
        actions.shift_amount = shift_amount.unwrap_or(actions.shift_amount);
        let has_flags = actions.is_legal_type(ValueType::I1);
        actions.comparison =
            comparison.unwrap_or(if has_flags { ValueType::I1 } else { actions.word });
        actions
    }

    /// Whether [`Self::stated`] gives for this subtarget what it gave for the one that these came from.
    pub fn are_stated_for(
        &self,
        tables: &Tables<'_>,
        callbacks: &(impl Callbacks + ?Sized),
    ) -> bool {
        tables.settings_that_hold(callbacks).eq(self.records.iter().copied())
    }

    /// A start for a machine of integers, from its patterns alone. It has `i1`, and each integer
    /// that a register class holds and a pattern adds. The actions are [derived](Self::or_derived).
    pub fn for_integers(tables: &Tables<'_>) -> Self {
        let (mut actions, description) = (Self::default(), &tables.description);
        let adds =
            |ty| tables.selected().any(|it| it.0 == Opcode::ADD && it.1.is_none_or(|it| it == ty));
        for class in description.class_ids().map(|id| description.class(id)) {
            for &ty in
                class.types.iter().filter(|&&ty| class.allocatable && is_integer(ty) && adds(ty))
            {
                actions.add_types(&[ty]);
            }
        }
        actions.add_types(&[ValueType::I1]);
        actions.choose_word(None);
        actions.or_derived(tables)
    }

    /// Gives each operation on a legal integer that has no action the one that the patterns suggest.
    ///
    /// It is legal if a pattern has it at its root. If not, it is computed in a word if it is narrower,
    /// expanded if others can make it up, as they can `smax` or `rotl`, and split if it is wider. On
    /// `i1`, all but `and`, `or`, `xor` and `select` is computed in a word.
    #[must_use]
    pub fn or_derived(mut self, tables: &Tables<'_>) -> Self {
        use Opcode as O;
        const LOGIC: &[O] = &[O::AND, O::OR, O::XOR, O::SELECT];
        #[rustfmt::skip]
        const BASIC: &[O] = &[
            O::ADD, O::SUB, O::MUL, O::UDIV, O::SDIV, O::SHL, O::SRL, O::SRA, O::SETCC, O::BSWAP,
            O::BITREVERSE, O::CTPOP, O::CTLZ, O::CTTZ,
        ];
        #[rustfmt::skip]
        const COMPOSITE: &[O] = &[
            O::MULHU, O::MULHS, O::SMUL_LOHI, O::UMUL_LOHI, O::SREM, O::UREM, O::SMIN, O::SMAX, O::UMIN,
            O::UMAX, O::ABS, O::SADDO, O::UADDO, O::SSUBO, O::USUBO, O::SMULO, O::UMULO, O::SADDSAT,
            O::UADDSAT, O::SSUBSAT, O::USUBSAT, O::UADDO_CARRY, O::USUBO_CARRY, O::ROTL, O::ROTR, O::FSHL,
            O::FSHR, O::SIGN_EXTEND_INREG, O::CTLZ_ZERO_UNDEF, O::CTTZ_ZERO_UNDEF,
        ];
        const MOVES: &[O] = &[O::LOAD, O::STORE, O::BUILD_PAIR, O::EXTRACT_ELEMENT];
        let selected: FxHashSet<_> = tables.selected().collect();
        let integers: Vec<_> = self.types.iter().copied().filter(|&ty| is_integer(ty)).collect();
        for (ty, word) in integers.into_iter().map(|ty| (ty, self.word)).collect::<Vec<_>>() {
            for opcode in [LOGIC, BASIC, COMPOSITE, MOVES].concat() {
                let is_selected =
                    [Some(ty), None].iter().any(|&ty| selected.contains(&(opcode, ty)));
                let action = match opcode {
                    _ if self.get(opcode, ty).is_some() => continue,
                    _ if ty == ValueType::I1 && [LOGIC, MOVES].concat().contains(&opcode) => {
                        continue;
                    }
                    _ if is_selected && ty != ValueType::I1 => Action::Legal,
                    O::LOAD | O::STORE => continue,
                    O::BUILD_PAIR | O::EXTRACT_ELEMENT => Action::Expand,
                    _ if ty.bits() < word.bits() => Action::Promote(word),
                    O::SELECT => Action::Expand,
                    O::SDIV if selected.contains(&(O::UDIV, Some(ty))) => Action::Expand,
                    _ if COMPOSITE.contains(&opcode) => Action::Expand,
                    _ if ty.bits() > word.bits() => Action::Split,
                    O::BSWAP | O::BITREVERSE | O::CTPOP | O::CTLZ | O::CTTZ => Action::Expand,
                    _ => continue,
                };
                self.set(&[opcode], &[ty], action);
            }
        }
        self
    }

    fn choose_word(&mut self, stated: Option<ValueType>) {
        let integers =
            self.types.iter().copied().filter(|&ty| is_integer(ty) && ty != ValueType::I1);
        let usual = integers.max_by_key(|&ty| (ty == ValueType::I32, ty.bits()));
        self.word = stated.or(usual).unwrap_or(ValueType::I32);
        self.add_types(&[self.word]);
        self.shift_amount = ShiftAmount::Fixed(self.index());
    }

    /// Makes types legal: registers hold them.
    pub fn add_types(&mut self, types: &[ValueType]) {
        self.types.extend(types);
        for &ty in types {
            self.hashed_types[slot_of(ty)] = ty;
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
        // A slot that no type has taken holds the chain's.
        match self.hashed_types[slot_of(ty)] {
            own if own == ty => true,
            ValueType::CHAIN => !ty.is_data() || ty == self.word,
            _ => self.is_listed(ty),
        }
    }

    #[inline(never)]
    fn is_listed(&self, ty: ValueType) -> bool {
        !ty.is_data() || ty == self.word || self.types.contains(&ty)
    }

    /// The integer type in which narrower ones are computed, and the unit in which bits are moved.
    #[inline]
    pub fn word(&self) -> ValueType {
        self.word
    }

    /// The type in which patterns get the index of a lane.
    pub(crate) fn index(&self) -> ValueType {
        if self.is_legal_type(ValueType::I32) { ValueType::I32 } else { self.word }
    }

    /// The type in which patterns get the amount by which a scalar is shifted.
    pub(crate) fn shift_amount(&self, shifted: ValueType) -> ValueType {
        match self.shift_amount {
            ShiftAmount::Fixed(ty) => ty,
            ShiftAmount::LikeValue => shifted,
        }
    }

    /// The type in which patterns get a condition.
    pub(crate) fn comparison(&self) -> ValueType {
        self.comparison
    }

    /// Whether patterns get amounts, indices or conditions in other types than rewrites do.
    #[inline]
    pub(crate) fn has_own_forms(&self) -> bool {
        self.comparison != ValueType::I1 || self.has_own_counts()
    }

    /// The same for amounts and indices alone.
    #[inline]
    pub(crate) fn has_own_counts(&self) -> bool {
        self.shift_amount != ShiftAmount::Fixed(ValueType::I32) || self.index() != ValueType::I32
    }

    /// Whether a load or a store of just this type was made legal.
    #[inline]
    pub(crate) fn accesses_as_it_is(&self, opcode: Opcode, ty: ValueType) -> bool {
        self.get(opcode, ty) == Some(Action::Legal)
    }

    /// The action that was set, if any.
    #[inline]
    pub(crate) fn get(&self, opcode: Opcode, ty: ValueType) -> Option<Action> {
        self.by_opcode.get(opcode.index())?.iter().find(|entry| entry.0 == ty).map(|entry| entry.1)
    }

    /// The type and the number of the registers that hold a value between blocks.
    pub(crate) fn register_parts(&self, ty: ValueType) -> (ValueType, u32) {
        if self.is_legal_type(ty) {
            return (ty, 1);
        }
        let words = ty.bits().div_ceil(self.word.bits());
        if ty.element() == ValueType::I1 && self.is_legal_type(ValueType::I1) {
            (ValueType::I1, ty.lanes())
        } else if self.is_legal_type(self.word.with_lanes(words)) {
            (self.word.with_lanes(words), 1)
        } else {
            (self.word, words)
        }
    }
}

fn is_integer(ty: ValueType) -> bool {
    ty.is_int() && !ty.is_vector()
}

#[inline]
fn slot_of(ty: ValueType) -> usize {
    (ty.to_raw().wrapping_mul(0x9e37_79b9) >> 24) as usize
}
