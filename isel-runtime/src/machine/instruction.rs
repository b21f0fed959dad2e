//! Machine instructions and their operands.

use super::{AssemblyId, BlockId, MachineFunction, PhysReg, Register, VirtReg};
use crate::{InstId, MemOperand, NodeFlags, SubRegIndex, Symbol, ValueType};
use std::ops::Range;

bitflags::bitflags! {
    /// How an instruction uses a register operand.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct RegFlags: u8 {
        /// The instruction writes the register.
        const DEF = 1;
        /// The register is not in the encoding.
        const IMPLICIT = 1 << 1;
        /// The value read does not matter.
        const UNDEF = 1 << 2;
    }
}

/// What an instruction asks of the register allocator for one operand, beyond its class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constraint {
    /// Any register of the class will do.
    None,
    /// This input must be in the same register as the result with this number.
    Tied(u8),
    /// The value must be in this register when the instruction runs.
    Fixed(PhysReg),
    /// This result is written before all inputs are read, and so shares a register with none.
    EarlyClobber,
}

/// An operand of a machine instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Operand {
    /// A register, or part of one.
    Register {
        /// The whole register.
        register: Register,
        /// The part.
        part: Option<SubRegIndex>,
        /// How it is used.
        flags: RegFlags,
        /// Where it must be.
        constraint: Constraint,
    },
    /// An integer, sign-extended.
    Immediate(i64),
    /// A float's type and bits.
    Float(ValueType, u64),
    /// A block.
    Block(BlockId),
    /// An index into the function's [`Frame`](crate::Frame).
    FrameIndex(i32),
    /// A global's address.
    Symbol(Symbol),
    /// A subregister index, in `REG_SEQUENCE` and `INSERT_SUBREG`.
    SubRegIndex(SubRegIndex),
    /// The target's number for the set of registers that a call preserves.
    RegisterMask(u32),
    /// The description of an `INLINEASM`.
    Assembly(AssemblyId),
}

impl Operand {
    /// A whole register, used in this way.
    #[inline]
    pub fn register(register: impl Into<Register>, flags: RegFlags) -> Self {
        Self::Register {
            register: register.into(),
            part: None,
            flags,
            constraint: Constraint::None,
        }
    }

    /// A register that is read.
    #[inline]
    pub fn input(register: impl Into<Register>) -> Self {
        Self::register(register, RegFlags::empty())
    }

    /// The part of a register that is read.
    pub fn part_of(register: impl Into<Register>, part: SubRegIndex) -> Self {
        let (register, flags) = (register.into(), RegFlags::empty());
        Self::Register { register, part: Some(part), flags, constraint: Constraint::None }
    }

    /// A register that is written.
    #[inline]
    pub fn def(register: impl Into<Register>) -> Self {
        Self::register(register, RegFlags::DEF)
    }

    /// This operand with another constraint, if it is a register.
    #[inline]
    pub fn constrained(mut self, new: Constraint) -> Self {
        if let Self::Register { constraint, .. } = &mut self {
            *constraint = new;
        }
        self
    }

    /// The virtual register that this operand names.
    #[inline]
    pub fn as_virtual(self) -> Option<VirtReg> {
        match self {
            Self::Register { register: Register::Virtual(register), .. } => Some(register),
            _ => None,
        }
    }

    /// Whether this is a register with all of these flags.
    #[inline]
    pub fn has_flags(self, wanted: RegFlags) -> bool {
        matches!(self, Self::Register { flags, .. } if flags.contains(wanted))
    }
}

/// A machine instruction. Its operands and its memory access are kept by its [`MachineFunction`].
#[derive(Clone, Copy, Debug)]
pub struct MachineInst {
    /// What it does.
    pub opcode: InstId,
    /// What it may assume.
    pub flags: NodeFlags,
    /// Bit `n` is set if something reads the description's implicit def `n`.
    pub live_implicit_defs: u8,
    /// The front end's number for its source, as in [`Dag::place`](crate::Dag::place).
    pub place: u32,
    pub(super) first_operand: u32,
    pub(super) operand_count: u32,
    pub(super) has_room: bool,
    /// One more than the number of its access, or 0 if it has none.
    pub(super) memory: u32,
}

impl MachineInst {
    #[inline]
    pub(super) fn operand_range(&self) -> Range<usize> {
        self.first_operand as usize..(self.first_operand + self.operand_count) as usize
    }

    /// Its results, its inputs, then any implicit operands beyond those of its description.
    #[inline]
    pub fn operands<'f>(&self, function: &'f MachineFunction) -> &'f [Operand] {
        &function.operands[self.operand_range()]
    }

    /// Its operands, to be changed.
    #[inline]
    pub fn operands_mut<'f>(&self, function: &'f mut MachineFunction) -> &'f mut [Operand] {
        &mut function.operands[self.operand_range()]
    }

    /// Adds operands after its last, in amortized constant time for each.
    pub fn add_operands(&mut self, function: &mut MachineFunction, more: &[Operand]) {
        let (old, count) = (self.operand_range(), self.operand_count as usize + more.len());
        // A list that has been moved has room for a `PHI` with two inputs, or for twice or four times as many, and so on.
        let room = |count: usize| (count.max(5) - 1).next_power_of_two() + 1;
        if !self.has_room || count > room(old.len()) {
            self.first_operand = function.operands.len() as u32;
            function.operands.extend_from_within(old.clone());
            let end = self.first_operand as usize + room(count);
            function.operands.resize(end, Operand::Immediate(0));
        }
        (self.operand_count, self.has_room) = (count as u32, true);
        self.operands_mut(function)[old.len()..].copy_from_slice(more);
    }

    /// The memory that it accesses.
    #[inline]
    pub fn memory<'f>(&self, function: &'f MachineFunction) -> Option<&'f MemOperand> {
        function.accesses.get(self.memory.wrapping_sub(1) as usize)
    }

    /// States the memory that it accesses.
    pub fn set_memory(&mut self, function: &mut MachineFunction, memory: MemOperand) {
        function.accesses.push(memory);
        self.memory = function.accesses.len() as u32;
    }
}
