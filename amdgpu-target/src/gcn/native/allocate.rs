//! Tells the allocator which registers a function may use, and runs it.
//!
//! Each lane's way through the code is one that the wave could take too, and a vector instruction leaves the
//! lanes that are off alone. So both banks are allocated along the same edges. `exec-masks` then has the
//! vector moves of each edge run in the lanes that take it.

use super::finish::far_branches::{MANY_BLOCKS, jump_registers};
use super::frame::{free_agprs, offset_register, spare_vgprs};
use super::shape::{SourceSlot, shape};
use super::{Result, convention, whole_wave};
use crate::gcn::code::OperandExt;
use crate::gcn::facts::Facts;
use crate::gcn::registers::{Bank, dwords};
use crate::gcn::{RegClass, Role, even_tuples, reg, traits};
use isel_machine::Backend;
use isel_runtime::{Constraint, InstId, MachineFunction, MachineInst, Operand, RegFlags};

/// A fused sum has a short form if it overwrites its addend.
fn reused_input(opcode: InstId) -> Option<usize> {
    let shape = shape(opcode);
    (shape.role == Role::FusedSum).then(|| shape.sources[2].position)
}

/// A wave of 64 runs an instruction in two passes. The first may not write a mask over an SGPR that the second
/// reads (RDNA 3 and 4, 7.2.3.2).
fn keep_masks_apart(function: &mut MachineFunction) {
    for block in function.block_ids() {
        for position in 0..function.block(block).instructions.len() {
            let instruction = function.block(block).instructions[position];
            let (shape, operands) = (shape(instruction.opcode), instruction.operands(function));
            let is_scalar = |it: &SourceSlot| {
                operands[it.position]
                    .as_virtual()
                    .is_some_and(|it| Bank::of(function, it) == Bank::Scalar)
            };
            if shape.masks != 0 && shape.sources.iter().any(is_scalar) {
                for (at, operand) in
                    instruction.operands_mut(function).iter_mut().take(2).enumerate()
                {
                    if let Operand::Register {
                        constraint: constraint @ Constraint::None,
                        flags,
                        ..
                    } = operand
                        && shape.masks >> at & 1 == 1
                        && flags.contains(RegFlags::DEF)
                    {
                        *constraint = Constraint::EarlyClobber;
                    }
                }
            }
        }
    }
}

/// A scalar load of several dwords may fault part of the way, and is then run again. So it may not overwrite its
/// address (CDNA 3, 8.2.1.1).
fn keep_scalar_addresses(function: &mut MachineFunction) {
    let is_wide_load = |it: &&MachineInst| {
        let result = || it.operands(function).first()?.virtual_def();
        shape(it.opcode).has(traits::SMEM)
            && result().is_some_and(|it| dwords(function.class_of(it)) > 1)
    };
    for load in function.instructions().filter(is_wide_load).copied().collect::<Vec<_>>() {
        let result = &mut load.operands_mut(function)[0];
        *result = result.constrained(Constraint::EarlyClobber);
    }
}

pub(super) fn run(backend: &mut Backend<'_>, function: &mut MachineFunction) -> Result<()> {
    let (block_count, has_calls) = (function.blocks().len(), function.frame.has_calls);
    backend.withheld.clear();
    if Facts::of(function).subtarget.is_cdna() {
        for register in function.registers() {
            even_tuples(function.class_of(register))
                .inspect(|it| function.set_class(register, it.id));
        }
        if Facts::of(function).subtarget.may_replay_loads() {
            keep_scalar_addresses(function);
        }
        backend.withheld.extend((free_agprs(function).end..256).map(|it| reg::AGPR0.offset(it)));
    } else if Facts::of(function).subtarget.masks().lanes == 64 {
        keep_masks_apart(function);
    }
    let spare: Vec<_> = spare_vgprs(backend, function);
    let Facts { plan, abi, subtarget, .. } = Facts::of_mut(function);
    backend.alternating_class = (subtarget.masks().lanes == 32).then_some(RegClass::VGPR_32.id());
    (plan.selected_blocks, plan.flow) = (block_count, None);
    backend.reused_input = reused_input;
    backend
        .withheld
        .extend((plan.max_vgprs as u16..256).map(|it| reg::VGPR0.offset(it)).chain(spare));
    let is_leaf_kernel = abi.convention.is_entry() && !has_calls;
    // Calls and returns have their own uses for the first 34.
    let sgprs = if is_leaf_kernel { plan.max_sgprs } else { plan.max_sgprs.max(34) };
    backend.withheld.extend((sgprs..106).map(|it| reg::SGPR0.offset(it as u16)));
    plan.may_jump_far = block_count > MANY_BLOCKS;
    backend.withheld.push(offset_register(subtarget));
    backend.withheld.extend(plan.may_jump_far.then(|| jump_registers(subtarget)));
    backend.withheld.extend(plan.has_whole_wave.then(|| whole_wave::saved_lanes(subtarget)));
    function.frame.convention =
        if is_leaf_kernel { convention::OF_LEAF_KERNELS } else { convention::OF_CALLS } as u32;
    isel_machine::allocate_registers(backend, function)?;
    function.lane_edges.clear();
    Ok(())
}
