//! The register class of a value.

use super::{Features, RegClass, Subtarget, TABLES};
use isel_runtime::{RegClassId, ValueType};

/// The classes of one size.
struct Size {
    dwords: u32,
    scalar: RegClass,
    vector: RegClass,
    /// The vector registers that start at an even number.
    aligned: RegClass,
}

macro_rules! sizes {
    ($($dwords:literal $scalar:ident $vector:ident $aligned:ident;)*) => {
        &[$(Size {
            dwords: $dwords,
            scalar: RegClass::$scalar,
            vector: RegClass::$vector,
            aligned: RegClass::$aligned,
        }),*]
    };
}

const SIZES: &[Size] = sizes! {
    1 SReg_32 VGPR_32 VGPR_32;
    2 SReg_64 VReg_64 VReg_64_Align2;
    4 SGPR_128 VReg_128 VReg_128_Align2;
    3 SGPR_96 VReg_96 VReg_96_Align2;
    5 SGPR_160 VReg_160 VReg_160_Align2;
    6 SGPR_192 VReg_192 VReg_192_Align2;
    7 SGPR_224 VReg_224 VReg_224_Align2;
    8 SGPR_256 VReg_256 VReg_256_Align2;
    9 SGPR_288 VReg_288 VReg_288_Align2;
    10 SGPR_320 VReg_320 VReg_320_Align2;
    11 SGPR_352 VReg_352 VReg_352_Align2;
    12 SGPR_384 VReg_384 VReg_384_Align2;
    16 SGPR_512 VReg_512 VReg_512_Align2;
    32 SGPR_1024 VReg_1024 VReg_1024_Align2;
};

/// Whether the class has a register for each lane. `registers.td` starts just those with a V.
pub(super) fn is_vector(class: RegClassId) -> bool {
    TABLES.description.class(class).name.starts_with('V')
}

pub(super) fn class_for(
    subtarget: &Subtarget,
    ty: ValueType,
    divergent: bool,
) -> Option<RegClassId> {
    let class = if ty == ValueType::I1 {
        if divergent { RegClass::VReg_1 } else { RegClass::LaneMask }
    } else {
        let size = SIZES.iter().find(|size| size.dwords == ty.bits().div_ceil(32))?;
        if divergent { size.vector } else { size.scalar }
    };
    Some(actual_class(subtarget, class.into()))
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
    SIZES.iter().find(|size| class == size.vector.into()).map_or(class, |size| size.aligned.into())
}
