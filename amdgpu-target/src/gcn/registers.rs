//! The register class of a value.

use super::{
    CLASSES_BY_SIZE, Features, RegClass, Subtarget, TABLES, even_tuples, reg, vector_class,
};
use isel_runtime::{MachineFunction, PhysReg, RegClassId, Register, ValueType};
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bank {
    Scalar,
    Vector,
    Accumulator,
}

impl Bank {
    #[inline]
    pub fn of_physical(register: PhysReg) -> Self {
        let is_in = |first: PhysReg| register.number().wrapping_sub(first.number()) < 256;
        match () {
            () if is_in(reg::VGPR0) => Self::Vector,
            () if is_in(reg::AGPR0) => Self::Accumulator,
            () => Self::Scalar,
        }
    }

    #[inline]
    pub fn of_class(class: RegClassId) -> Self {
        static BANKS: LazyLock<Vec<Bank>> = LazyLock::new(|| {
            let bank = |class| match TABLES.description.class(class).members.iter().next() {
                _ if vector_class(class).is_some() => Bank::Vector,
                Some(first) if Bank::of_physical(first) == Bank::Accumulator => Bank::Accumulator,
                _ => Bank::Scalar,
            };
            TABLES.description.class_ids().map(bank).collect()
        });
        BANKS[usize::from(class.0)]
    }

    #[inline]
    pub fn of(function: &MachineFunction, register: impl Into<Register>) -> Self {
        match register.into() {
            Register::Virtual(register) => Self::of_class(function.class_of(register)),
            Register::Physical(register) => Self::of_physical(register),
        }
    }
}

/// Whether the class has a register for each lane.
#[inline]
pub(super) fn is_vector(class: RegClassId) -> bool {
    Bank::of_class(class) == Bank::Vector
}

/// Whether an operand of this class may be in a scalar or in a vector register.
#[inline]
pub(super) fn is_either_bank(class: RegClassId) -> bool {
    class == RegClass::VS_32.id() || class == RegClass::VS_64.id()
}

#[inline]
pub(super) fn dwords(class: RegClassId) -> u32 {
    TABLES.description.class(class).bits.div_ceil(32)
}

/// The vector class of the same size as a class.
pub(super) fn vector_like(subtarget: &Subtarget, class: RegClassId) -> RegClassId {
    let size = CLASSES_BY_SIZE.iter().find(|size| size.dwords == dwords(class));
    actual_class(subtarget, size.expect("each size has a row").vector)
}

pub(super) fn class_for(
    subtarget: &Subtarget,
    ty: ValueType,
    divergent: bool,
) -> Option<RegClassId> {
    let class = if ty == ValueType::I1 {
        if divergent { RegClass::VReg_1 } else { RegClass::LaneMask }.into()
    } else {
        let size = CLASSES_BY_SIZE.iter().find(|size| size.dwords == ty.bits().div_ceil(32))?;
        if divergent { size.vector } else { size.scalar }
    };
    Some(actual_class(subtarget, class))
}

pub(super) fn class_beside(
    subtarget: &Subtarget,
    neighbour: RegClassId,
    ty: ValueType,
) -> Option<RegClassId> {
    class_for(subtarget, ty, is_vector(neighbour))
}

pub(super) fn actual_class(subtarget: &Subtarget, class: RegClassId) -> RegClassId {
    if class == RegClass::LaneMask.into() {
        let wide = subtarget.has(Features::WAVE64);
        return if wide { RegClass::SReg_64_XEXEC } else { RegClass::SReg_32_XM0_XEXEC }.into();
    }
    if !subtarget.has(Features::GFX90A_INSTS) {
        return class;
    }
    even_tuples(class).map_or(class, |even| even.id)
}

/// The scalar class of the same size as a class.
pub(super) fn scalar_like(class: RegClassId) -> RegClassId {
    let size = CLASSES_BY_SIZE.iter().find(|size| size.dwords == dwords(class));
    size.expect("each size has a row").scalar
}
