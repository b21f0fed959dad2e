//! Shorthands for reading and changing operands.

use isel_runtime::{
    BlockId, Constraint, MachineFunction, MachineInst, Operand, PhysReg, RegFlags, Register,
    SubRegIndex, VirtReg,
};

pub(crate) trait OperandExt: Copy {
    fn is_def(self) -> bool;
    fn virtual_def(self) -> Option<VirtReg>;
    fn virtual_use(self) -> Option<VirtReg>;
    fn physical(self) -> Option<PhysReg>;
    fn part(self) -> Option<SubRegIndex>;
    fn constraint(self) -> Constraint;
    fn block(self) -> Option<BlockId>;
    /// The same use of another register, or of a part of one.
    fn naming(self, register: impl Into<Register>, part: Option<SubRegIndex>) -> Self;
}

impl OperandExt for Operand {
    #[inline]
    fn is_def(self) -> bool {
        self.has_flags(RegFlags::DEF)
    }

    #[inline]
    fn virtual_def(self) -> Option<VirtReg> {
        self.as_virtual().filter(|_| self.is_def())
    }

    #[inline]
    fn virtual_use(self) -> Option<VirtReg> {
        self.as_virtual().filter(|_| !self.is_def())
    }

    #[inline]
    fn physical(self) -> Option<PhysReg> {
        match self {
            Self::Register { register: Register::Physical(register), .. } => Some(register),
            _ => None,
        }
    }

    #[inline]
    fn part(self) -> Option<SubRegIndex> {
        if let Self::Register { part, .. } = self { part } else { None }
    }

    #[inline]
    fn constraint(self) -> Constraint {
        if let Self::Register { constraint, .. } = self { constraint } else { Constraint::None }
    }

    #[inline]
    fn block(self) -> Option<BlockId> {
        if let Self::Block(block) = self { Some(block) } else { None }
    }

    #[inline]
    fn naming(mut self, new: impl Into<Register>, new_part: Option<SubRegIndex>) -> Self {
        if let Self::Register { register, part, .. } = &mut self {
            (*register, *part) = (new.into(), new_part);
        }
        self
    }
}

/// Each input of a `PHI`, with the block that it comes from.
pub(crate) fn incoming(operands: &[Operand]) -> impl Iterator<Item = (VirtReg, BlockId)> {
    operands[1..].chunks_exact(2).filter_map(|pair| pair[0].as_virtual().zip(pair[1].block()))
}

/// Each input of a `REG_SEQUENCE` or a `SUBREG_TO_REG`: its position, and the part that it fills.
pub(crate) fn parts(operands: &[Operand]) -> impl Iterator<Item = (usize, VirtReg, SubRegIndex)> {
    operands.windows(2).enumerate().skip(1).filter_map(|(position, pair)| match pair[1] {
        Operand::SubRegIndex(index) => Some((position, pair[0].as_virtual()?, index)),
        _ => None,
    })
}

/// The block that an instruction jumps to.
#[inline]
pub(crate) fn label(function: &MachineFunction, instruction: &MachineInst) -> Option<BlockId> {
    instruction.operands(function).iter().find_map(|operand| operand.block())
}

/// Has an instruction jump to another block.
pub(crate) fn set_label(
    function: &mut MachineFunction,
    instruction: &MachineInst,
    target: BlockId,
) {
    let labels = instruction.operands_mut(function).iter_mut().filter(|it| it.block().is_some());
    labels.take(1).for_each(|label| *label = Operand::Block(target));
}
