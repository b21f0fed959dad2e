//! The table format: the one definition that the pattern compiler writes and the matcher reads.
//!
//! Each root opcode has a tree of [`Op`]s, laid out in preorder. They examine *slots*: slot 0 is the
//! root, and some operations append more. A failed check goes back to the latest [`Op::Try`]. The
//! leaves name recipes, lists of [`Step`]s that equal results share.

#![allow(missing_docs)]

pub use super::bytes::{Field, List, Reader};
use super::bytes::{operations, row};
use crate::{Dag, Opcode, Value, ValueType};

/// Tells this format from that of any other version. Generated tables check that they have the same.
pub const STAMP: u64 = {
    let sources = [
        env!("CARGO_PKG_VERSION"),
        include_str!("format.rs"),
        include_str!("../opcode.rs"),
        include_str!("../isa/instruction.rs"),
        include_str!("../isa/machine.rs"),
    ];
    // FNV-1a, without the line ends, which a checkout may have changed.
    let (mut hash, mut source) = (0xcbf2_9ce4_8422_2325u64, 0);
    while source < sources.len() {
        let mut rest = sources[source].as_bytes();
        while let [byte, others @ ..] = rest {
            if *byte > b' ' {
                hash = (hash ^ *byte as u64).wrapping_mul(0x100_0000_01b3);
            }
            rest = others;
        }
        source += 1;
    }
    hash
};

operations! {
    /// An operation of the matcher. A `ty` is an index into `Program::types`.
    Op, op_tags {
        /// If what follows fails, go on `skip` bytes further.
        Try { skip: u32 },
        /// Go to the [`Case`] whose key the probe gives. They are sorted by key.
        Switch { probe: Probe, slot: u32, cases: &'t [u8] },
        /// The probe gives this key.
        Is { probe: Probe, slot: u32, key: u32 },
        /// `Is` for [`Probe::Opcode`].
        Opcode { slot: u32, key: u32 },
        /// The value has this type.
        Type { slot: u32, ty: u32 },
        /// The value has, or names, a scalar integer type whose width is a multiple of `step` in this range.
        Integer { slot: u32, least: u32, most: u32, step: u32 },
        /// Two slots have, or name, the same type.
        SameType { slot: u32, other: u32 },
        /// The node has exactly this many operands. Appends them.
        Operands { slot: u32, count: u32 },
        /// The node has at least this many operands. Appends that many.
        LeadingOperands { slot: u32, count: u32 },
        /// The node has a data result with this number. Appends it.
        Result { slot: u32, number: u32 },
        /// Two slots hold the same value.
        Same { slot: u32, other: u32 },
        /// A constant with these bits, sign-extended.
        Constant { slot: u32, bits: u64 },
        /// A vector with this constant in every lane.
        Splat { slot: u32, bits: u64 },
        /// A vector of any type with all bits clear (0) or set (1).
        Filled { slot: u32, bit: u8 },
        /// The node's first result has this many uses.
        Uses { slot: u32, count: u32 },
        /// The node's data results have one use in all, so that folding it repeats nothing.
        Unshared { slot: u32 },
        /// The access is in one of these address spaces.
        AddressSpace { slot: u32, spaces: List<'t> },
        /// The access is aligned to at least this many bytes.
        Aligned { slot: u32, bytes: u64 },
        /// The bit of `orderings` that has the number of the access's ordering is set.
        Ordering { slot: u32, orderings: u8 },
        /// The subtarget meets a condition.
        Condition { condition: u32 },
        /// A fragment's code accepts the node. `operands` are slots.
        Test { slot: u32, test: u32, operands: List<'t> },
        /// A complex pattern accepts the value. Appends its `count` results.
        Complex { slot: u32, parent: u32, complex: u32, count: u32 },
        /// The pattern wins, unless the root has other results in use than the recipe replaces, or
        /// the slots in `folded` cannot be merged into it. `arguments` are the recipe's first values.
        Accept { pattern: u32, recipe: u32, arguments: List<'t>, folded: List<'t> },
        /// The pattern wins, and is an error.
        Refuse { pattern: u32, message: &'t [u8] },
    }
}

operations! {
    /// A step of a recipe. Each appends its results to the recipe's values. An input is an
    /// [`Input`]. A recipe starts with the number of results that it replaces, and then one
    /// more than the number of operands that a variadic root's pattern lists, or else 0.
    Step, step_tags {
        /// A constant, as in [`Dag::constant`] or [`Dag::target_constant`].
        Constant { ty: u32, immediate: u8, bits: u64 },
        /// The same number as a constant or a target constant.
        Convert { input: u32, immediate: u8 },
        /// The constant that a transform in Rust computes.
        Compute { transform: u32, ty: u32, immediate: u8, inputs: List<'t> },
        /// The value that an opaque transform returns.
        Transform { transform: u32, input: u32 },
        /// An operand that arrives in a fixed register.
        InRegister { register: u32, input: u32 },
        /// A generic or target node.
        Node { opcode: u32, role: Role, types: List<'t>, operands: List<'t> },
        /// A machine node.
        Instruction { instruction: u32, role: Role, types: List<'t>, operands: List<'t> },
        /// Ends the recipe with what replaces the root's data results.
        Finish { results: List<'t> },
        /// An input that the result uses twice, frozen if its uses might see different values.
        Repeat { input: u32 },
        /// Keeps the nodes that follow from taking these flags of the root. It has no result.
        DropFlags { flags: u32 },
        /// Makes `ty` the integer type that is `halves` times half as wide as the input's. It has no result.
        BindType { ty: u32, input: u32, halves: u8 },
        /// The leaf that names a type.
        NameType { ty: u32 },
    }
}

/// What a step reads.
#[derive(Clone, Copy, Debug)]
pub enum Input {
    /// One of the recipe's values.
    Value(u32),
    /// A row of `Program::leaves`.
    Leaf(u32),
}

impl Input {
    pub fn encode(self) -> u32 {
        match self {
            Self::Value(index) => index << 1,
            Self::Leaf(index) => index << 1 | 1,
        }
    }

    #[inline]
    pub fn decode(number: u32) -> Self {
        if number & 1 == 0 { Self::Value(number >> 1) } else { Self::Leaf(number >> 1) }
    }
}

bitflags::bitflags! {
    /// What a new node takes over from the matched ones, as far as they have it, and how it is made.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Role: u8 {
        /// Their flags and divergence.
        const ROOT = 1;
        const CHAIN = 1 << 1;
        const GLUE_IN = 1 << 2;
        const GLUE_OUT = 1 << 3;
        const MEMORY = 1 << 4;
        /// The root's operands that the pattern does not list.
        const REST = 1 << 5;
        /// It is glued to the last node that has this role.
        const ORDERED = 1 << 6;
        /// It is an extension or a truncation, whichever its types call for.
        const RESIZE = 1 << 7;
    }
}

impl Field<'_> for Role {
    #[inline(always)]
    fn read(reader: &mut Reader<'_>) -> Self {
        Self::from_bits_retain(reader.read())
    }

    fn write(self, out: &mut Vec<u8>) {
        out.push(self.bits());
    }
}

/// A question about a value that has at most one answer, so that a switch can ask it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Probe {
    /// See [`opcode_key`].
    Opcode,
    Type,
    /// A constant that fits an `i32`, sign-extended.
    Constant,
    CondCode,
    /// The type that a `vt` leaf names.
    NamedType,
    /// A load's [`Extension`](crate::Extension).
    Extension,
    /// Whether a store's value is wider than the memory.
    Truncates,
    MemoryType,
    MemoryElement,
}

impl Probe {
    #[inline(always)]
    pub fn key(self, dag: &Dag, value: Value) -> Option<u32> {
        Some(match self {
            Self::Opcode => opcode_key(dag.opcode(value), dag.result_number(value)),
            Self::Type => dag.ty(value).to_raw(),
            Self::Constant => {
                i32::try_from(dag.ty(value).sign_extend(dag.as_bits(value)?)).ok()? as u32
            }
            Self::CondCode => dag.as_cond_code(value)?.to_raw().into(),
            Self::NamedType => dag.as_value_type(value)?.to_raw(),
            Self::Extension => dag.memory(value)?.extension as u32,
            Self::Truncates => {
                let stored = dag.ty(*dag.operands(value).first()?);
                (dag.memory(value)?.ty.bits() < stored.bits()).into()
            }
            Self::MemoryType => dag.memory(value)?.ty.to_raw(),
            Self::MemoryElement => dag.memory(value)?.ty.element().to_raw(),
        })
    }
}

impl Field<'_> for Probe {
    #[inline(always)]
    fn read(reader: &mut Reader<'_>) -> Self {
        use Probe::*;
        const ALL: [Probe; 9] = [
            Opcode,
            Type,
            Constant,
            CondCode,
            NamedType,
            Extension,
            Truncates,
            MemoryType,
            MemoryElement,
        ];
        ALL[usize::from(reader.read::<u8>())]
    }

    fn write(self, out: &mut Vec<u8>) {
        out.push(self as u8);
    }
}

const RESULT_SHIFT: u32 = 23;

/// An opcode, with the number of the result that is used.
#[inline(always)]
pub fn opcode_key(opcode: Opcode, result: usize) -> u32 {
    opcode.index() as u32 | (result as u32) << RESULT_SHIFT
}

/// The inverse of [`opcode_key`], for generic and target opcodes.
pub fn split_opcode_key(key: u32) -> (Opcode, u32) {
    (Opcode::from_index(key as usize & ((1 << RESULT_SHIFT) - 1)), key >> RESULT_SHIFT)
}

/// The type that a `vt` leaf names, or else the value's own.
#[inline(always)]
pub fn type_at(dag: &Dag, value: Value) -> ValueType {
    dag.as_value_type(value).unwrap_or(dag.ty(value))
}

/// What an `ImmXForm` sees of an operand: a constant, sign-extended, or the width of a type.
#[inline]
pub fn number_at(dag: &Dag, value: Value) -> i64 {
    match dag.as_value_type(value) {
        Some(ty) => ty.bits().into(),
        None => dag.ty(value).sign_extend(dag.payload(value)),
    }
}

/// The index in `Program::types` that stands for `iPTR`, or for a `GivenInteger`.
pub const POINTER_TYPE: u32 = 0;

row! {
    /// One way out of a switch.
    Case {
        key: u32,
        /// From the end of the switch.
        offset: u32,
    }
}

row! {
    /// Where the tree of one root opcode starts.
    Root {
        /// 0 for selection, else one more than the phase.
        stage: u16,
        opcode: u32,
        offset: u32,
    }
}

row! {
    /// A node with no operands that recipes use.
    Leaf {
        opcode: u16,
        ty: u16,
        payload: u64,
    }
}

row! {
    /// A line of a pattern file.
    Place {
        file: u32,
        line: u32,
        /// One more than the place of the `defm` that led here; 0 for none.
        caller: u32,
    }
}

row! {
    /// What is kept about a pattern.
    PatternRow {
        place: u32,
    }
}

row! {
    /// A [`NodeDesc`](crate::NodeDesc). The name is a range of the description's text.
    NodeRow {
        name: u32,
        name_length: u32,
        properties: u16,
        results: u8,
        /// -1 if it is variadic.
        operands: i16,
        immediate_operands: u64,
        /// A range of the description's `TypeRule`s.
        rules: u32,
        rule_count: u16,
    }
}

row! {
    /// What a node's declaration says of one type. Positions count results, then operands.
    TypeRule {
        position: u16,
        /// The position whose type it shares, or its own if the type is `ty`.
        like: u16,
        ty: u32,
    }
}

row! {
    /// An [`InstDesc`](crate::InstDesc). Its lists are ranges of the description's shared ones.
    InstRow {
        name: u32,
        name_length: u32,
        operands: u32,
        operand_count: u16,
        results: u8,
        /// Its implicit defs, which its implicit uses follow.
        implicit: u32,
        implicit_defs: u16,
        implicit_uses: u16,
        flags: u16,
        target_flags: u64,
        /// One more than the hook's number; 0 for none.
        post_select: u16,
    }
}

row! {
    /// A [`RegisterDesc`](crate::RegisterDesc). The rows are sorted by `run`, and then by `number`.
    RegisterRow {
        number: u16,
        run: u8,
        name: u32,
        name_length: u32,
        /// Its name in assembly follows its own.
        asm_length: u32,
        encoding: u64,
        /// 0 if nothing says.
        bits: u32,
        /// Where `Description::register_lists` has the `List`s of its subregister indices, its parts
        /// and its aliases. The parts of a run are not listed.
        indices: u32,
        parts: u32,
        aliases: u32,
    }
}

row! {
    /// A generic opcode that some pattern or `CustomSelect` selects.
    Selected {
        opcode: u16,
        /// The raw key type, or 0 for any.
        ty: u32,
    }
}

operations! {
    /// What a record says of legalization, where all its `predicates` hold. Types are raw.
    Legalization, legalization_tags {
        Types { predicates: List<'t>, types: List<'t> },
        /// `kind` is a position in [`ACTION_CLASSES`].
        Action { predicates: List<'t>, kind: u8, opcodes: List<'t>, types: List<'t>, to: u32 },
        Word { predicates: List<'t>, ty: u32 },
        /// 0 stands for the type of the shifted value.
        ShiftAmount { predicates: List<'t>, ty: u32 },
        Comparison { predicates: List<'t>, ty: u32 },
    }
}

/// The class of each kind of [`Action`](crate::Action), in the order of its variants.
pub const ACTION_CLASSES: [&str; 6] = [
    "LegalAction",
    "ExpandAction",
    "PromoteAction",
    "BitcastAction",
    "SplitAction",
    "ScalarizeAction",
];

/// The patterns of a file, compiled.
#[derive(Clone, Copy, Debug, Default)]
pub struct Program<'t> {
    /// [`Root`]s.
    pub roots: &'t [u8],
    /// [`Op`]s.
    pub code: &'t [u8],
    /// [`Step`]s.
    pub recipes: &'t [u8],
    /// [`Leaf`]s.
    pub leaves: &'t [u8],
    /// Raw value types, as a [`List`].
    pub types: &'t [u8],
    /// For each condition: a [`List`] of predicates that all hold, then a number of further lists,
    /// in each of which one does not.
    pub conditions: &'t [u8],
    /// [`PatternRow`]s.
    pub patterns: &'t [u8],
    /// [`Place`]s.
    pub places: &'t [u8],
    /// [`Selected`]s.
    pub selected: &'t [u8],
    /// [`Legalization`]s, in the order of their records.
    pub legalization: &'t [u8],
    pub files: &'t [&'t str],
    pub predicates: &'t [&'t str],
    pub tests: &'t [&'t str],
    pub complex_patterns: &'t [&'t str],
    pub transforms: &'t [&'t str],
}

impl<'t> Program<'t> {
    /// Each condition's required predicates, and the sets of predicates that it excludes.
    pub fn conditions(&self) -> impl Iterator<Item = (List<'t>, Vec<List<'t>>)> + use<'t> {
        let mut reader = Reader::new(self.conditions, 0);
        std::iter::from_fn(move || {
            (!reader.is_done()).then(|| {
                let required = reader.read();
                (required, (0..reader.read::<u32>()).map(|_| reader.read()).collect())
            })
        })
    }
}

/// What a transform's code block may yield.
#[diagnostic::on_unimplemented(
    message = "a transform must yield an integer or a `bool`, not `{Self}`"
)]
pub trait Number {
    fn widen(self) -> i128;
}

macro_rules! numbers {
    ($($ty:ty)*) => {$(
        /// As with a literal, 64 bits are read as signed.
        impl Number for $ty {
            #[inline]
            fn widen(self) -> i128 {
                (self as i64).into()
            }
        }
    )*};
}

numbers!(bool i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

impl Number for i128 {
    fn widen(self) -> i128 {
        self
    }
}

impl Number for u128 {
    fn widen(self) -> i128 {
        self.try_into().unwrap_or(i128::MAX)
    }
}

/// Whether `bits` bits hold `number`, as a signed or as an unsigned one. `bits` is 1 to 64.
#[inline]
pub fn fits(number: i128, bits: u32) -> bool {
    (-1..=1).contains(&(number >> (bits - 1)))
}
