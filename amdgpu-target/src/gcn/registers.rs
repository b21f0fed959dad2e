//! The register class of a value.

use super::{CLASSES_BY_SIZE, Features, RegClass, Subtarget, even_tuples, vector_class};
use isel_runtime::{RegClassId, ValueType};

/// Whether the class has a register for each lane.
pub(super) fn is_vector(class: RegClassId) -> bool {
    vector_class(class).is_some()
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
