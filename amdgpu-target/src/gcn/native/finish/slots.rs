//! The registers as one row of dwords, in which each has its number as a source operand. The accumulation registers
//! follow.

use crate::gcn::reg;
use isel_runtime::{InstDesc, MachineFunction, MachineInst, Operand, PhysReg, RegFlags, Register};
use std::ops::Range;

pub(super) const VCC: usize = 106;
/// The SGPRs and VCC come before this.
pub(super) const SCALAR_END: usize = 108;
pub(super) const EXEC: usize = 126;
pub(super) const SCC: usize = 253;
pub(super) const VGPR0: usize = 256;
pub(super) const AGPR0: usize = 512;
pub(super) const COUNT: usize = 768;
const _: () = assert!(reg::AGPR0.number() == reg::VGPR0.number() + 256);

/// The dwords of a register. They are none for one whose value no instruction waits for.
#[inline]
pub(super) fn of(register: PhysReg) -> Range<usize> {
    let (number, count) = (register.number(), usize::from(register.count()));
    let (first, count) = match register.run(1) {
        _ if number.wrapping_sub(reg::VGPR0.number()) < 512 => {
            (VGPR0 + usize::from(number - reg::VGPR0.number()), count)
        }
        _ if number.wrapping_sub(reg::SGPR0.number()) < VCC as u16 => {
            (usize::from(number - reg::SGPR0.number()), count)
        }
        reg::VCC => (VCC, 2),
        reg::VCC_LO => (VCC, count),
        reg::VCC_HI => (VCC + 1, 1),
        reg::EXEC => (EXEC, 2),
        reg::EXEC_LO => (EXEC, count),
        reg::EXEC_HI => (EXEC + 1, 1),
        reg::SCC => (SCC, 1),
        reg::SGPR0_SGPR1 => (0, 2),
        _ => (0, 0),
    };
    first..first + count
}

#[inline]
pub(super) fn of_operand(operand: Operand) -> Range<usize> {
    match operand {
        Operand::Register { register: Register::Physical(register), .. } => of(register),
        _ => 0..0,
    }
}

#[inline]
pub(super) fn overlap(first: &Range<usize>, second: &Range<usize>) -> bool {
    first.start < second.end && second.start < first.end
}

/// A bit for each of the dwords that is an SGPR or a half of VCC.
#[inline]
pub(super) fn scalar_bits(slots: &Range<usize>) -> u128 {
    if slots.end > SCALAR_END { 0 } else { ((1 << slots.len()) - 1) << slots.start }
}

/// How an instruction uses a register.
pub(super) struct Access {
    pub slots: Range<usize>,
    pub writes: bool,
    /// It is neither in the encoding nor in the instruction's description, as a call's arguments are.
    pub is_extra: bool,
    /// It is an input in the register of a result.
    pub is_tied: bool,
}

/// Visits the operands, and then the registers that the description lists. There, VCC is as wide as the wave.
#[inline]
pub(super) fn for_each(
    function: &MachineFunction,
    instruction: &MachineInst,
    desc: &InstDesc<'_>,
    is_wave32: bool,
    mut visit: impl FnMut(Access),
) {
    for (position, &operand) in instruction.operands(function).iter().enumerate() {
        if let Operand::Register { register: Register::Physical(register), flags, .. } = operand {
            let (writes, is_extra) =
                (flags.contains(RegFlags::DEF), position >= desc.operands.len());
            let is_tied = !is_extra && desc.operands[position].tied_to.is_some();
            visit(Access { slots: of(register), writes, is_extra, is_tied });
        }
    }
    for (registers, writes) in [(desc.implicit_uses, false), (desc.implicit_defs, true)] {
        for &register in registers {
            let slots = if is_wave32 && register == reg::VCC { VCC..VCC + 1 } else { of(register) };
            visit(Access { slots, writes, is_extra: false, is_tied: false });
        }
    }
}
