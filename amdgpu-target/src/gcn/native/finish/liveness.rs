//! Marks final code with what LLVM's verifier wants to know of its registers. Only MIR needs this.

use super::{describe, slots};
use crate::gcn::facts::Facts;
use crate::gcn::{Features, Inst, TABLES, reg};
use isel_runtime::{
    Constraint, InstFlags, MachineFunction, MachineInst, Operand, PhysReg, RegFlags,
};
use std::ops::Range;

#[derive(Clone, Copy, Default, PartialEq)]
struct Live([u64; slots::COUNT / 64]);

impl Live {
    fn set(&mut self, slots: Range<usize>, is_live: bool) {
        for slot in slots {
            self.0[slot / 64] =
                self.0[slot / 64] & !(1 << (slot % 64)) | u64::from(is_live) << (slot % 64);
        }
    }

    fn has(&self, slot: usize) -> bool {
        self.0[slot / 64] >> (slot % 64) & 1 == 1
    }

    fn combine(&mut self, other: &Self, operation: fn(u64, u64) -> u64) {
        self.0.iter_mut().zip(other.0).for_each(|(mine, theirs)| *mine = operation(*mine, theirs));
    }
}

/// The register of a slot, unless LLVM reserves it.
fn register(slot: usize) -> Option<PhysReg> {
    match slot {
        ..slots::VCC => Some(reg::SGPR0.offset(slot as u16)),
        slots::VCC..slots::SCALAR_END => Some(reg::VCC_LO.offset((slot - slots::VCC) as u16)),
        slots::SCC => Some(reg::SCC),
        slots::VGPR0.. => Some(reg::VGPR0.offset((slot - slots::VGPR0) as u16)),
        _ => None,
    }
}

pub(in crate::gcn) fn mark(function: &mut MachineFunction) {
    let is_wave32 = Facts::of(function).subtarget.has(Features::WAVE32);
    let note = |function: &MachineFunction,
                it: &MachineInst,
                live: &mut Live,
                written: bool,
                is_live: bool| {
        slots::for_each(function, it, &describe(it), is_wave32, |access| {
            if access.writes == written {
                live.set(access.slots, is_live);
            }
        });
    };
    let (mut live_in, mut has_changed) = (vec![Live::default(); function.blocks().len()], true);
    while std::mem::take(&mut has_changed) {
        for &block in function.layout.iter().rev() {
            let mut live = Live::default();
            for edge in function.block(block).successors() {
                live.combine(&live_in[edge.target.index()], |a, b| a | b);
            }
            for instruction in function.block(block).instructions.iter().rev() {
                note(function, instruction, &mut live, true, false);
                note(function, instruction, &mut live, false, true);
            }
            has_changed |= std::mem::replace(&mut live_in[block.index()], live) != live;
        }
    }

    // A register that a call has destroyed may be read for a value that does not matter.
    let mut preserved = Live::default();
    let mask = usize::from(Facts::of(function).subtarget.is_cdna());
    let conventions =
        TABLES.isa.machine().into_iter().flat_map(|it| it.conventions).skip(mask).take(1);
    conventions.flat_map(|it| it.callee_saved).for_each(|it| preserved.set(slots::of(it), true));
    for block in function.layout.clone() {
        let mut live = live_in[block.index()];
        function.block_mut(block).live_ins =
            (0..slots::COUNT).filter(|&it| live.has(it)).filter_map(register).collect();
        for position in 0..function.block(block).instructions.len() {
            let instruction = &mut function.block_mut(block).instructions[position];
            instruction.live_implicit_defs = u8::MAX;
            let instruction = *instruction;
            for operand in instruction.operands_mut(function) {
                let mut slots = slots::of_operand(*operand);
                let is_lost =
                    !slots.is_empty() && slots.all(|it| register(it).is_some() && !live.has(it));
                if let Operand::Register { flags, .. } = operand {
                    flags.set(RegFlags::UNDEF, is_lost && !flags.contains(RegFlags::DEF));
                }
            }
            let desc = describe(&instruction);
            // It keeps the rest of its tuple. LLVM counts the registers of the description among the operands.
            if [Inst::V_MOVRELD_B32_e32.id(), Inst::V_MOV_B32_indirect_write.id()]
                .contains(&instruction.opcode)
                && let [.., old] = instruction.operands_mut(function)
            {
                *old = old.constrained(Constraint::Tied(
                    (desc.operands.len() + desc.implicit_uses.len()) as u8,
                ));
            }
            if desc.flags.contains(InstFlags::CALL) {
                live.combine(&preserved, |a, b| a & b);
            }
            note(function, &instruction, &mut live, true, true);
        }
    }
}
