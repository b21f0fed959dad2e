//! gfx12's hazard on SGPRs (RDNA 4, 5.7). Once the vector unit has read either SGPR of a pair, a reader may
//! miss a later write to that pair, unless it waits for the writer's unit.

use super::slots;
use crate::gcn::{depctr, traits};
use isel_runtime::{InstDesc, MachineFunction, MachineInst};

const VCC: u128 = 3 << slots::VCC;
const EVEN: u128 = u128::MAX / 3;

/// Each field has a bit for each SGPR.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct SgprHazard {
    /// The pairs that the vector unit has read.
    watched: u128,
    /// Those of their registers that each unit is still writing.
    by_scalar: u128,
    by_vector: u128,
}

#[inline]
fn registers(
    function: &MachineFunction,
    instruction: &MachineInst,
    desc: &InstDesc<'_>,
    is_wave32: bool,
    written: bool,
) -> u128 {
    let mut bits = 0;
    slots::for_each(function, instruction, desc, is_wave32, |access| {
        if access.writes == written && !access.is_extra {
            bits |= slots::scalar_bits(&access.slots);
        }
    });
    bits
}

impl SgprHazard {
    pub fn join(&mut self, other: &Self) {
        self.watched |= other.watched;
        self.by_scalar |= other.by_scalar;
        self.by_vector |= other.by_vector;
    }

    /// A caller or a callee may have read any pair, but leaves no write unfinished.
    pub fn meet_other_code(&mut self) {
        self.watched = u128::MAX;
    }

    pub fn wait(&mut self, fields: u16) {
        let waited = |field: u16, bits: u128| if fields & field == field { bits } else { 0 };
        self.by_scalar &= !waited(depctr::SA_SDST, u128::MAX);
        self.by_vector &= !(waited(depctr::VA_VCC, VCC) | waited(depctr::VA_SDST, !VCC));
    }

    /// The fields to wait for before an instruction. One that `is_transfer` goes to other code.
    #[inline]
    pub fn read(
        &mut self,
        function: &MachineFunction,
        instruction: &MachineInst,
        desc: &InstDesc<'_>,
        is_wave32: bool,
        is_transfer: bool,
    ) -> u16 {
        let kind = desc.target_flags;
        // These wait for all such writes themselves.
        if kind & (traits::SMEM | traits::BUFFER | traits::IMAGE) != 0 {
            (self.by_scalar, self.by_vector) = (0, 0);
        }
        if kind & (traits::SALU | traits::VALU) == 0 {
            return 0;
        }
        let read = if is_transfer {
            u128::MAX
        } else {
            registers(function, instruction, desc, is_wave32, false)
        };
        if kind & traits::VALU != 0 {
            let pairs = (read | read >> 1) & EVEN;
            self.watched |= pairs | pairs << 1;
        } else if !is_transfer {
            // The scalar unit waits for the vector unit's writes of what it reads.
            let waited = |bits: u128| if read & self.watched & bits != 0 { bits } else { 0 };
            self.by_vector &= !(waited(VCC) | waited(!VCC));
        }
        let field = |bits: u128, field: u16| if read & bits != 0 { field } else { 0 };
        field(self.by_scalar, depctr::SA_SDST)
            | field(self.by_vector & VCC, depctr::VA_VCC)
            | field(self.by_vector & !VCC, depctr::VA_SDST)
    }

    #[inline]
    pub fn write(
        &mut self,
        function: &MachineFunction,
        instruction: &MachineInst,
        desc: &InstDesc<'_>,
        is_wave32: bool,
    ) {
        let kind = desc.target_flags;
        if kind & (traits::SALU | traits::VALU) != 0 && self.watched != 0 {
            let written = registers(function, instruction, desc, is_wave32, true) & self.watched;
            *if kind & traits::VALU != 0 { &mut self.by_vector } else { &mut self.by_scalar } |=
                written;
        }
    }
}
