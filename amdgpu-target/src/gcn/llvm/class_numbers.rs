//! The numbers that llc-19 has for the register classes of inline assembly. MIR has no names for those.

use crate::gcn::RegClass::{self, *};
use isel_runtime::RegClassId;

/// A test holds these to what llc calls each number.
#[rustfmt::skip]
const NUMBERS: &[(RegClass, u16)] = &[
    (SReg_32, 35), (VGPR_32, 33), (AGPR_32, 32),
    (SGPR_64, 63), (VReg_64, 53), (VReg_64_Align2, 58), (AReg_64, 52), (AReg_64_Align2, 56),
    (SGPR_96, 85), (VReg_96, 71), (VReg_96_Align2, 77), (AReg_96, 68), (AReg_96_Align2, 73),
    (SGPR_128, 111), (VReg_128, 94), (VReg_128_Align2, 99), (AReg_128, 93), (AReg_128_Align2, 97),
    (SGPR_160, 141), (VReg_160, 123), (VReg_160_Align2, 130), (AReg_160, 120), (AReg_160_Align2, 126),
    (SGPR_192, 173), (VReg_192, 152), (VReg_192_Align2, 158), (AReg_192, 151), (AReg_192_Align2, 156),
    (SGPR_224, 210), (VReg_224, 187), (VReg_224_Align2, 195), (AReg_224, 184), (AReg_224_Align2, 191),
    (SGPR_256, 249), (VReg_256, 223), (VReg_256_Align2, 230), (AReg_256, 222), (AReg_256_Align2, 228),
    (SGPR_288, 290), (VReg_288, 264), (VReg_288_Align2, 273), (AReg_288, 261), (AReg_288_Align2, 269),
    (SGPR_320, 332), (VReg_320, 303), (VReg_320_Align2, 311), (AReg_320, 302), (AReg_320_Align2, 309),
    (SGPR_352, 381), (VReg_352, 350), (VReg_352_Align2, 360), (AReg_352, 347), (AReg_352_Align2, 356),
    (SGPR_384, 432), (VReg_384, 398), (VReg_384_Align2, 407), (AReg_384, 397), (AReg_384_Align2, 405),
    (SGPR_512, 490), (VReg_512, 450), (VReg_512_Align2, 461), (AReg_512, 449), (AReg_512_Align2, 459),
    (SGPR_1024, 584), (VReg_1024, 513), (VReg_1024_Align2, 532), (AReg_1024, 512), (AReg_1024_Align2, 530),
];

pub(super) fn of(class: RegClassId) -> Option<u16> {
    NUMBERS.iter().find(|entry| class == entry.0.into()).map(|entry| entry.1)
}
