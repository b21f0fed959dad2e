//! What a pattern file declares: nodes, registers and instructions, as plain data.

use crate::table::format::{InstRow, NodeRow, TypeRule};
use crate::{Opcode, PhysReg, RegClassDesc, RegClassId, SubRegDesc, ValueType};

/// A machine instruction's number in its [`Description`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct InstId(#[doc(hidden)] pub u32);

impl InstId {
    /// Copies a register. One operand.
    pub const COPY: Self = Self(0);
    /// Copies a register into a class: a value, and the class's number as a target constant.
    pub const COPY_TO_REGCLASS: Self = Self(1);
    /// Joins registers: a class's number, then each part with its subregister index.
    pub const REG_SEQUENCE: Self = Self(2);
    /// Reads part of a register: a value and a subregister index.
    pub const EXTRACT_SUBREG: Self = Self(3);
    /// Replaces part of a register: the whole, the part and a subregister index.
    pub const INSERT_SUBREG: Self = Self(4);
    /// Defines a register with no particular contents.
    pub const IMPLICIT_DEF: Self = Self(5);
    /// Chooses a register by the block that control came from.
    pub const PHI: Self = Self(6);
    /// Runs a user's text. An [`Assembly`](crate::Assembly) describes its operands, and a node has
    /// that one's number as its payload.
    pub const INLINEASM: Self = Self(7);
    /// Makes a register of its part, where the rest is known: that value, the part and its index.
    pub const SUBREG_TO_REG: Self = Self(8);

    /// The instructions that every description starts with, in order.
    #[doc(hidden)]
    pub const STANDARD: [&'static str; 9] = [
        "COPY",
        "COPY_TO_REGCLASS",
        "REG_SEQUENCE",
        "EXTRACT_SUBREG",
        "INSERT_SUBREG",
        "IMPLICIT_DEF",
        "PHI",
        "INLINEASM",
        "SUBREG_TO_REG",
    ];

    /// Whether it is one that every target has, such as `COPY` or `PHI`.
    #[inline]
    pub const fn is_standard(self) -> bool {
        (self.0 as usize) < Self::STANDARD.len()
    }
}

bitflags::bitflags! {
    /// What is true of every node of an opcode.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct NodeProperties: u16 {
        /// The first two operands can be swapped.
        const COMMUTATIVE = 1;
        /// It takes a chain and gives one.
        const CHAIN = 1 << 1;
        /// It has a [`MemOperand`](crate::MemOperand).
        const MEMORY = 1 << 2;
        /// It may read memory.
        const MAY_LOAD = 1 << 3;
        /// It may write memory.
        const MAY_STORE = 1 << 4;
        /// It has an effect that is not a memory access.
        const SIDE_EFFECT = 1 << 5;
        /// Its result differs between lanes, whatever its operands.
        const DIVERGENT = 1 << 6;
        /// Its result is the same in all lanes, whatever its operands.
        const UNIFORM = 1 << 7;
        /// It stands for an intrinsic, whose name it has.
        const INTRINSIC = 1 << 8;
        /// It is an intrinsic of LLVM's own prelude that belongs to no target.
        const GENERIC_INTRINSIC = 1 << 9;
    }
}

impl NodeProperties {
    pub(crate) const NONE: Self = Self::empty();
    pub(crate) const MEMORY_ACCESS: Self = Self::CHAIN.union(Self::MEMORY);
}

/// A target's node or intrinsic.
#[derive(Clone, Copy, Debug)]
pub struct NodeDesc<'t> {
    /// The record's name or, for an intrinsic, its name in IR without type suffixes.
    pub name: &'t str,
    /// What is true of every such node.
    pub properties: NodeProperties,
    /// The number of results, less chain and glue.
    pub results: u8,
    /// The number of operands, less chain and glue; none if it is variadic.
    pub operands: Option<u8>,
    /// Bit `n` is set if operand `n` is always a target constant.
    pub immediate_operands: u64,
    rules: &'t [u8],
}

impl NodeDesc<'_> {
    /// Each position, counting results and then operands, whose type is not the declared one, with
    /// the type that it needs. `type_at` gives none for a position that is not to be checked.
    pub fn misfits(
        &self,
        type_at: impl Fn(usize) -> Option<ValueType>,
    ) -> impl Iterator<Item = (usize, ValueType)> {
        TypeRule::all(self.rules).filter_map(move |TypeRule { position, like, ty }| {
            let needed =
                if like == position { ValueType::from_raw(ty) } else { type_at(like.into())? };
            (type_at(position.into())? != needed).then_some((position.into(), needed))
        })
    }
}

bitflags::bitflags! {
    /// What is true of every use of an instruction.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct InstFlags: u16 {
        /// It may read memory.
        const MAY_LOAD = 1;
        /// It may write memory.
        const MAY_STORE = 1 << 1;
        /// It has an effect that its operands do not show.
        const SIDE_EFFECTS = 1 << 2;
        /// It comes last in a block, with others of its kind.
        const TERMINATOR = 1 << 3;
        /// It jumps.
        const BRANCH = 1 << 4;
        /// It calls.
        const CALL = 1 << 5;
        /// It returns.
        const RETURN = 1 << 6;
        /// It takes more operands than it lists.
        const VARIADIC = 1 << 7;
        /// It may raise a floating-point exception.
        const MAY_RAISE_FP_EXCEPTION = 1 << 8;
        /// If it reads no virtual register, it can be run again in the place of a reload.
        const REMATERIALIZABLE = 1 << 9;
    }
}

/// One operand of an instruction. An operand with parts counts as one for each.
#[derive(Clone, Copy, Debug)]
pub struct OperandDesc<'t> {
    /// Its name, without the `$`.
    pub name: &'t str,
    /// The registers that it accepts, if it accepts any.
    pub class: Option<RegClassId>,
    /// The result that must be in the same register as this input.
    pub tied_to: Option<u8>,
    /// Whether this result is written before all inputs are read.
    pub early_clobber: bool,
}

/// A machine instruction.
#[derive(Clone, Copy, Debug)]
pub struct InstDesc<'t> {
    /// Its opcode in MIR.
    pub name: &'t str,
    /// Its results, then its inputs.
    pub operands: &'t [OperandDesc<'t>],
    /// How many of the operands are results.
    pub results: u8,
    /// The registers that it writes without naming them.
    pub implicit_defs: &'t [PhysReg],
    /// The registers that it reads without naming them.
    pub implicit_uses: &'t [PhysReg],
    /// What is true of every use of it.
    pub flags: InstFlags,
    /// Its `TSFlags`, which mean what the target wants.
    pub target_flags: u64,
    /// The number of its post-select hook.
    #[doc(hidden)]
    pub post_select: Option<u16>,
}

impl InstDesc<'_> {
    /// The position of the operand with this name.
    pub fn operand_named(&self, name: &str) -> Option<usize> {
        self.operands.iter().position(|operand| operand.name == name)
    }
}

/// All that a pattern file declares, apart from its patterns.
#[derive(Clone, Copy, Debug, Default)]
pub struct Description<'t> {
    /// The names of nodes and instructions. Rows and text compile much faster than structs do.
    #[doc(hidden)]
    pub text: &'t str,
    /// A `NodeRow` for each [`Opcode::target`].
    #[doc(hidden)]
    pub nodes: &'t [u8],
    /// `TypeRule`s.
    #[doc(hidden)]
    pub type_rules: &'t [u8],
    /// The index of the first intrinsic. They come last among the nodes, in the order of their names.
    #[doc(hidden)]
    pub first_intrinsic: usize,
    /// `InstRow`s.
    #[doc(hidden)]
    pub instructions: &'t [u8],
    #[doc(hidden)]
    pub operands: &'t [OperandDesc<'t>],
    #[doc(hidden)]
    pub implicit_registers: &'t [PhysReg],
    #[doc(hidden)]
    pub classes: &'t [RegClassDesc<'t>],
    /// `RegisterRow`s.
    #[doc(hidden)]
    pub registers: &'t [u8],
    #[doc(hidden)]
    pub register_lists: &'t [u8],
    #[doc(hidden)]
    pub subregister_indices: &'t [SubRegDesc<'t>],
}

impl<'t> Description<'t> {
    /// A target's node or intrinsic; none for generic and machine opcodes.
    #[inline]
    pub fn node(&self, opcode: Opcode) -> Option<NodeDesc<'t>> {
        let index = opcode.index().checked_sub(Opcode::GENERIC_COUNT)?;
        let row = (index < NodeRow::count(self.nodes)).then(|| NodeRow::get(self.nodes, index))?;
        Some(NodeDesc {
            name: self.name(row.name, row.name_length),
            properties: NodeProperties::from_bits_retain(row.properties),
            results: row.results,
            operands: row.operands.try_into().ok(),
            immediate_operands: row.immediate_operands,
            rules: &self.type_rules[row.rules as usize * TypeRule::SIZE..]
                [..usize::from(row.rule_count) * TypeRule::SIZE],
        })
    }

    #[inline]
    pub(crate) fn name(&self, start: u32, length: u32) -> &'t str {
        self.text.get(start as usize..(start + length) as usize).unwrap_or_default()
    }

    /// The properties of every generic and target opcode, by [`Opcode::index`].
    pub(crate) fn node_properties(&self) -> impl Iterator<Item = NodeProperties> {
        let generic = Opcode::generic().filter_map(Opcode::generic_properties);
        generic.chain(
            NodeRow::all(self.nodes).map(|row| NodeProperties::from_bits_retain(row.properties)),
        )
    }

    /// The intrinsic with exactly this name.
    pub fn intrinsic(&self, name: &str) -> Option<Opcode> {
        let (rows, _) = self.nodes.as_chunks::<{ NodeRow::SIZE }>();
        let found = rows[self.first_intrinsic..].binary_search_by_key(&name, |row| {
            let row = NodeRow::get(row, 0);
            self.name(row.name, row.name_length)
        });
        found.ok().map(|index| Opcode::target(self.first_intrinsic + index))
    }

    /// The name of any opcode.
    pub fn opcode_name(&self, opcode: Opcode) -> &'t str {
        match opcode.instruction() {
            Some(instruction) => self.instruction(instruction).name,
            None => {
                opcode.generic_name().or(self.node(opcode).map(|node| node.name)).unwrap_or("?")
            }
        }
    }

    /// An instruction.
    #[inline(always)]
    pub fn instruction(&self, instruction: InstId) -> InstDesc<'t> {
        let row = InstRow::get(self.instructions, instruction.0 as usize);
        let implicit = &self.implicit_registers[row.implicit as usize..];
        let (implicit_defs, rest) = implicit.split_at(row.implicit_defs.into());
        InstDesc {
            name: self.name(row.name, row.name_length),
            operands: &self.operands[row.operands as usize..][..row.operand_count.into()],
            results: row.results,
            implicit_defs,
            implicit_uses: &rest[..row.implicit_uses.into()],
            flags: InstFlags::from_bits_retain(row.flags),
            target_flags: row.target_flags,
            post_select: row.post_select.checked_sub(1),
        }
    }

    /// Every instruction's number.
    pub fn instruction_ids(&self) -> impl Iterator<Item = InstId> + use<> {
        (0..InstRow::count(self.instructions) as u32).map(InstId)
    }
}
