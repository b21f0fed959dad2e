//! Registers as dwords. From `optimize` on, an operand is a whole register or one dword of a tuple.

use crate::gcn::code::{OperandExt, dword};
use crate::gcn::registers::{Bank, dwords};
use crate::gcn::{CLASSES_BY_SIZE, RegClass, TABLES, reg};
use isel_runtime::{MachineFunction, Operand, PhysReg, RegClassId, SubRegIndex, VirtReg};
use smallvec::{SmallVec, smallvec};

/// A virtual register, or one dword of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Piece {
    pub register: VirtReg,
    pub dword: Option<u8>,
}

impl Piece {
    #[inline]
    pub fn whole(register: VirtReg) -> Self {
        Self { register, dword: None }
    }

    #[inline]
    pub fn of(operand: Operand) -> Option<Self> {
        Some(Self { register: operand.as_virtual()?, dword: operand.part().map(|it| extent(it).0) })
    }

    #[inline]
    pub fn input(self) -> Operand {
        self.put_in(Operand::input(self.register))
    }

    /// The same use of this piece as `operand` is of another.
    #[inline]
    pub fn put_in(self, mut operand: Operand) -> Operand {
        if let Operand::Register { register, part, .. } = &mut operand {
            (*register, *part) = (self.register.into(), self.dword.map(|it| dword(it.into())));
        }
        operand
    }

    #[inline]
    pub fn dwords(self, function: &MachineFunction) -> u32 {
        if self.dword.is_some() { 1 } else { dwords(function.class_of(self.register)) }
    }

    #[inline]
    pub fn bank(self, function: &MachineFunction) -> Bank {
        Bank::of(function, self.register)
    }

    pub fn class(self, function: &MachineFunction) -> RegClassId {
        match self.dword {
            Some(_) if function.class_of(self.register) == RegClass::WholeWave_64.id() => {
                RegClass::WholeWave_32.id()
            }
            Some(_) => usual_class(self.bank(function), 1),
            None => function.class_of(self.register),
        }
    }
}

/// The first dword of a part, and their number.
#[inline]
pub(super) fn extent(index: SubRegIndex) -> (u8, u8) {
    let part = TABLES.description.subregister_index(index);
    ((part.offset.unwrap_or(0) / 32) as u8, (part.bits.unwrap_or(32) / 32) as u8)
}

/// The class of most values of a bank and a size.
pub(super) fn usual_class(bank: Bank, dwords: u32) -> RegClassId {
    let size =
        || CLASSES_BY_SIZE.iter().find(|it| it.dwords == dwords).expect("each size has a row");
    match (bank, dwords) {
        (Bank::Scalar, 1) => RegClass::SGPR_32.id(),
        (Bank::Scalar, 2) => RegClass::SGPR_64.id(),
        (Bank::Scalar, _) => size().scalar,
        (Bank::Vector, _) => size().vector,
        (Bank::Accumulator, _) => size().accumulator,
    }
}

/// The dwords of a physical register.
pub(super) fn physical_dwords(register: PhysReg) -> SmallVec<[PhysReg; 8]> {
    match register {
        reg::VCC => smallvec![reg::VCC_LO, reg::VCC_HI],
        reg::EXEC => smallvec![reg::EXEC_LO, reg::EXEC_HI],
        reg::FLAT_SCR => smallvec![reg::FLAT_SCR_LO, reg::FLAT_SCR_HI],
        _ => (0..register.count().into()).map(|at| register.offset(at)).collect(),
    }
}

#[inline]
pub(super) fn is_exec(register: PhysReg) -> bool {
    matches!(register, reg::EXEC | reg::EXEC_LO | reg::EXEC_HI)
}

/// The number of the VGPR that an operand is, or starts with.
#[inline]
pub(super) fn vgpr_number(operand: Operand) -> Option<u16> {
    Some(operand.physical()?.number().wrapping_sub(reg::VGPR0.number())).filter(|&it| it < 256)
}

/// A set of physical dwords. All that are neither SGPRs nor VGPRs count as one.
#[derive(Clone, Copy, Default)]
pub(super) struct RegisterSet([u64; 6]);

impl RegisterSet {
    const OTHERS: u16 = reg::AGPR0.number();

    #[inline]
    pub fn insert(&mut self, register: PhysReg) {
        for number in register.number()..register.number() + u16::from(register.count()) {
            let number = usize::from(number.min(Self::OTHERS));
            self.0[number / 64] |= 1 << (number % 64);
        }
    }

    #[inline]
    pub fn contains(&self, register: PhysReg) -> bool {
        let number = usize::from(register.number().min(Self::OTHERS));
        self.0[number / 64] >> (number % 64) & 1 != 0
    }

    #[inline]
    pub fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(own, other)| *own |= other);
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).fold(0, |all, (own, other)| all | own & other) != 0
    }
}

const _: () = assert!(RegisterSet::OTHERS < 6 * 64);
