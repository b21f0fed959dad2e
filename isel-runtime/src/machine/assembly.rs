//! Inline assembly: instructions whose text and operands the user has described.
//!
//! The operands of an `INLINEASM` are one for each of its [`Assembly`]'s, then [`Operand::Assembly`], then
//! an implicit def for each clobber. So `$N` in the text is the instruction's operand `N`.

use super::{MachineFunction, MachineInst, Operand, PhysReg};
use crate::{InstId, RegClassId};

/// An index into [`MachineFunction::assemblies`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AssemblyId(pub u32);

bitflags::bitflags! {
    /// What assembly does that its operands do not show.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct AsmFlags: u8 {
        /// It must run, in order with others of its kind, even if nothing reads its outputs.
        const SIDE_EFFECTS = 1;
        /// It needs the stack aligned as a call does.
        const ALIGNS_STACK = 1 << 1;
        /// Its text is in the assembler's second dialect.
        const OTHER_DIALECT = 1 << 2;
        /// It may read any memory.
        const MAY_LOAD = 1 << 3;
        /// It may write any memory.
        const MAY_STORE = 1 << 4;
        /// It must run with just the lanes that reach it.
        const CONVERGENT = 1 << 5;
    }
}

/// Where an operand of assembly must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AsmPlace {
    /// In any register of this class.
    Class(RegClassId),
    /// In this register. Copies right before and after the instruction take the value there and back.
    Register(PhysReg),
}

/// An operand of assembly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AsmOperand {
    /// A register that it writes.
    Output {
        /// Where it is.
        place: AsmPlace,
        /// Whether it is written before all inputs are read.
        is_early_clobber: bool,
        /// Whether lanes can get different values.
        is_divergent: bool,
    },
    /// A register that it reads.
    Input(AsmPlace),
    /// An input in the register of the output with this number.
    Tied(u8),
    /// A number or a symbol that is written into the text.
    Constant(Operand),
}

/// The description of one `INLINEASM`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Assembly {
    /// The user's text, with `$0` and the like for its operands.
    pub text: Vec<u8>,
    /// What it does besides.
    pub flags: AsmFlags,
    /// Its outputs, then its inputs.
    pub operands: Vec<AsmOperand>,
    /// The registers that it leaves garbage in, at any time.
    pub clobbers: Vec<PhysReg>,
}

impl Assembly {
    /// Where the operand with this number is, unless it is a constant.
    pub fn place(&self, number: usize) -> Option<AsmPlace> {
        match *self.operands.get(number)? {
            AsmOperand::Output { place, .. } | AsmOperand::Input(place) => Some(place),
            AsmOperand::Tied(output) => match *self.operands.get(usize::from(output))? {
                AsmOperand::Output { place, .. } => Some(place),
                _ => None,
            },
            AsmOperand::Constant(_) => None,
        }
    }
}

impl MachineInst {
    /// The description of an `INLINEASM`.
    #[inline]
    pub fn assembly<'f>(&self, function: &'f MachineFunction) -> Option<&'f Assembly> {
        let operands = (self.opcode == InstId::INLINEASM).then(|| self.operands(function))?;
        operands.iter().find_map(|operand| match operand {
            Operand::Assembly(id) => function.assemblies.get(id.0 as usize),
            _ => None,
        })
    }
}
