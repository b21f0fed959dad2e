//! How many registers a function may use, given the waves that must fit on a SIMD beside it.

use super::{Features, Generation, Subtarget};
use crate::attributes::{nth_number, number};
use isel_codegen::ir::Attributes;

pub(super) const MAX_WORKGROUP_SIZE: u32 = 1024;

/// The most work-items that a function's attributes allow in a workgroup, if they state a valid range.
pub(super) fn stated_workgroup_size(attributes: &Attributes) -> Option<u32> {
    let [low, high] = [0, 1].map(|at| nth_number(attributes, "amdgpu-flat-work-group-size", at));
    high.filter(|&high| {
        high <= MAX_WORKGROUP_SIZE && low.is_some_and(|low| (1..=high).contains(&low))
    })
}

/// The vector registers of one SIMD.
struct RegisterFile {
    size: u32,
    /// A wave gets a multiple of this.
    granule: u32,
    addressable: u32,
    max_waves: u32,
}

impl RegisterFile {
    fn of(subtarget: &Subtarget) -> Self {
        let (size, granule, max_waves) = match subtarget.generation {
            _ if subtarget.has(Features::GFX90A_INSTS) => {
                return Self { size: 512, granule: 8, addressable: 512, max_waves: 8 };
            }
            _ if subtarget.has(Features::MORE_VGPRS) => (768, 12, 16),
            _ if subtarget.has(Features::GFX10_3_INSTS) => (512, 8, 16),
            Generation::Gfx10 => (512, 4, 20),
            _ => (256, 4, 10),
        };
        let halves = 1 + u32::from(subtarget.has(Features::WAVE32));
        Self { size: size * halves, granule: granule * halves, addressable: 256, max_waves }
    }

    /// The most that each of this many waves can have.
    fn share(&self, waves: u32) -> u32 {
        (self.size / waves / self.granule * self.granule).min(self.addressable)
    }

    /// The fewest with which no more than this many waves fit.
    fn least_share(&self, waves: u32) -> u32 {
        if self.share(waves) == self.share(self.max_waves) {
            return 0;
        }
        let waves = waves.max(self.size / self.addressable.next_multiple_of(self.granule));
        let most = self.size / waves / self.granule * self.granule;
        ((most - self.granule).min(self.share(waves + 1)) + 1).min(self.addressable)
    }
}

/// The waves that a function's largest workgroup puts on one SIMD.
fn waves_for_workgroup(subtarget: &Subtarget, attributes: &Attributes) -> u32 {
    let lanes = if subtarget.has(Features::WAVE32) { 32 } else { 64 };
    let simds = if subtarget.generation >= Generation::Gfx10 && subtarget.has(Features::CU_MODE) {
        2
    } else {
        4
    };
    let size = stated_workgroup_size(attributes).unwrap_or(MAX_WORKGROUP_SIZE);
    size.div_ceil(lanes).div_ceil(simds)
}

/// The VGPRs that each wave of that workgroup can have.
pub(super) fn vgprs_for_workgroup(subtarget: &Subtarget, attributes: &Attributes) -> u32 {
    RegisterFile::of(subtarget).share(waves_for_workgroup(subtarget, attributes))
}

/// The VGPRs that a function may use.
pub(super) fn max_vgprs(subtarget: &Subtarget, attributes: &Attributes) -> u32 {
    let (file, for_workgroup) =
        (RegisterFile::of(subtarget), waves_for_workgroup(subtarget, attributes));
    // A request that cannot be met is ignored.
    let most = nth_number(attributes, "amdgpu-waves-per-eu", 1).unwrap_or(file.max_waves);
    let least = number(attributes, "amdgpu-waves-per-eu");
    let least = least
        .filter(|&it| it >= for_workgroup && (it <= most || most == 0) && most <= file.max_waves);
    let (least, most) = least.map_or((for_workgroup, file.max_waves), |least| (least, most));
    let fewest = if most == 0 { 0 } else { file.least_share(most) };
    let asked =
        number(attributes, "amdgpu-num-vgpr").map(|it| it.saturating_mul(file.addressable / 256));
    asked.filter(|it| (fewest.max(1)..=file.share(least)).contains(it)).unwrap_or(file.share(least))
}

/// The most VGPRs with which as many waves fit as with none.
pub(super) fn vgprs_that_limit_no_waves(subtarget: &Subtarget) -> u32 {
    let file = RegisterFile::of(subtarget);
    file.share(file.max_waves)
}

/// How many of a wave's registers can be VGPRs. Where code on gfx942 meets other code, all of a launch has one
/// border between those and the accumulation registers, and llc has it in the middle.
pub(super) fn vgprs_among(all: u32, shares_border: bool) -> u32 {
    if shares_border { all / 8 * 4 } else { all.min(256) }
}
