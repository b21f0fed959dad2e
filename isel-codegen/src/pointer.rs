//! What a memory access goes through, for LLVM's alias analysis.

use crate::ir::{GlobalId, Operand, Source, ValueId};

/// The meaning of [`MemOperand::pointer`](isel_runtime::MemOperand::pointer) in this back end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pointer {
    /// A value of the function.
    Local(ValueId),
    /// A global's address.
    Global(GlobalId),
    /// The global offset table.
    OffsetTable,
}

const GLOBAL: u32 = 1 << 31;

impl Pointer {
    /// The pointer that an operand names, unless it is another kind of constant.
    pub fn of(operand: Operand) -> Option<Self> {
        match operand.source {
            Source::Value(local) => Some(Self::Local(local)),
            Source::Global(global) => Some(Self::Global(global)),
            _ => None,
        }
    }

    /// The number that a memory operand holds.
    pub fn number(self) -> u32 {
        match self {
            Self::Local(local) => local.raw(),
            Self::Global(global) => GLOBAL | global.raw(),
            Self::OffsetTable => u32::MAX,
        }
    }

    pub(crate) fn from_number(number: u32) -> Self {
        match number {
            u32::MAX => Self::OffsetTable,
            GLOBAL.. => Self::Global(GlobalId::from_raw(number & !GLOBAL)),
            _ => Self::Local(ValueId::from_raw(number)),
        }
    }
}
