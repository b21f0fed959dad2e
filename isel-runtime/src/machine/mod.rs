//! Machine instructions in blocks, before register allocation.

mod emit;
mod register;

pub use emit::{Emitter, RegisterModel};
pub use register::{PhysReg, Register, VirtReg};

use crate::{InstId, MemOperand, NodeFlags, RegClassId, SubRegIndex, Symbol};
use smallvec::SmallVec;

/// A block's position in its function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BlockId(pub u32);

bitflags::bitflags! {
    /// How an instruction uses a register operand.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct RegFlags: u8 {
        /// It writes the register.
        const DEF = 1;
        /// The register is not in the encoding.
        const IMPLICIT = 1 << 1;
        /// The value read does not matter.
        const UNDEF = 1 << 2;
        /// This input must be in the register of the first result.
        const TIED = 1 << 3;
    }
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
    },
    /// An integer, sign-extended.
    Immediate(i64),
    /// A float's type and bits.
    Float(crate::ValueType, u64),
    /// A block.
    Block(BlockId),
    /// A stack object: one of the function's own or, if negative, the fixed one numbered `!index`.
    FrameIndex(i32),
    /// A global's address.
    Symbol(Symbol),
    /// A subregister index, in `REG_SEQUENCE` and `INSERT_SUBREG`.
    SubRegIndex(SubRegIndex),
    /// The target's number for the set of registers that a call preserves.
    RegisterMask(u32),
}

impl Operand {
    /// A whole register, used in this way.
    pub fn register(register: impl Into<Register>, flags: RegFlags) -> Self {
        Self::Register { register: register.into(), part: None, flags }
    }

    /// A register that is read.
    pub fn input(register: impl Into<Register>) -> Self {
        Self::register(register, RegFlags::empty())
    }

    /// A register that is written.
    pub fn def(register: impl Into<Register>) -> Self {
        Self::register(register, RegFlags::DEF)
    }

    /// The virtual register that this operand names.
    pub fn as_virtual(self) -> Option<VirtReg> {
        match self {
            Self::Register { register: Register::Virtual(register), .. } => Some(register),
            _ => None,
        }
    }
}

/// A machine instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MachineInst {
    /// What it does.
    pub opcode: InstId,
    /// Its results, its inputs, then any implicit operands beyond those of its description.
    pub operands: SmallVec<[Operand; 8]>,
    /// What it may assume.
    pub flags: NodeFlags,
    /// Bit `n` is set if something reads the description's implicit def `n`.
    pub live_implicit_defs: u8,
    /// The memory that it accesses.
    pub memory: Option<MemOperand>,
}

impl MachineInst {
    /// An instruction with no flags and no memory access.
    #[inline(always)]
    pub fn new(opcode: impl Into<InstId>, operands: &[Operand]) -> Self {
        Self {
            opcode: opcode.into(),
            operands: SmallVec::from_slice(operands),
            flags: NodeFlags::empty(),
            live_implicit_defs: 0,
            memory: None,
        }
    }

    /// A copy from one register to another.
    #[inline]
    pub fn copy(to: impl Into<Register>, from: impl Into<Register>) -> Self {
        Self::new(InstId::COPY, &[Operand::def(to), Operand::input(from)])
    }
}

/// A basic block.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MachineBlock {
    /// Its `PHI` instructions, which come before the others.
    pub phis: Vec<MachineInst>,
    /// Where its other instructions are in [`MachineFunction::instructions`].
    pub instructions: std::ops::Range<usize>,
}

/// The instructions and virtual registers of a function.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MachineFunction {
    /// The blocks, by [`BlockId`].
    pub blocks: Vec<MachineBlock>,
    /// The instructions of all blocks, in the order that they were emitted.
    pub instructions: Vec<MachineInst>,
    /// Each physical register that holds an input, with the virtual one that it is copied to.
    pub live_ins: Vec<(PhysReg, VirtReg)>,
    classes: Vec<RegClassId>,
}

impl MachineFunction {
    /// Empties the function and keeps its memory for the next one.
    pub fn clear(&mut self) {
        self.blocks.clear();
        self.instructions.clear();
        self.live_ins.clear();
        self.classes.clear();
    }

    /// Makes a virtual register.
    pub fn new_register(&mut self, class: impl Into<RegClassId>) -> VirtReg {
        self.classes.push(class.into());
        VirtReg(self.classes.len() as u32 - 1)
    }

    /// The class of a virtual register.
    pub fn class_of(&self, register: VirtReg) -> RegClassId {
        self.classes[register.index()]
    }

    /// Moves a virtual register to another class.
    pub fn set_class(&mut self, register: VirtReg, class: impl Into<RegClassId>) {
        self.classes[register.index()] = class.into();
    }

    /// Every virtual register.
    pub fn registers(&self) -> impl Iterator<Item = VirtReg> + use<> {
        (0..self.classes.len() as u32).map(VirtReg)
    }

    /// Appends an instruction. In a post-select hook, it comes before the hook's own.
    #[inline]
    pub fn push(&mut self, instruction: MachineInst) {
        self.instructions.push(instruction);
    }

    /// The virtual register that holds what `register` held on entry.
    pub fn live_in(&mut self, register: PhysReg, class: impl Into<RegClassId>) -> VirtReg {
        if let Some(&(_, copy)) = self.live_ins.iter().find(|(known, _)| *known == register) {
            return copy;
        }
        let copy = self.new_register(class);
        self.live_ins.push((register, copy));
        copy
    }
}
