//! Computes in all lanes what `strict.wwm` reads.
//!
//! Such values get registers that no others share, so the lanes that are off lose nothing. The lanes are only
//! turned on once registers are allocated, so that the allocator's moves are covered too.

use super::pieces::{is_exec, vgpr_number};
use super::shape::shape;
use super::{Result, left_to_llc};
use crate::gcn::code::{FunctionExt, OperandExt};
use crate::gcn::facts::Facts;
use crate::gcn::registers::{Bank, dwords};
use crate::gcn::{Inst, RegClass, Role, Subtarget, traits};
use isel_runtime::{
    InstId, LaneEdge, MachineFunction, MachineInst, NodeFlags, Operand, PhysReg, VirtReg,
};

/// Marks an instruction that runs in all lanes.
const IN_ALL_LANES: NodeFlags = NodeFlags::UNIFORM;
/// The VGPRs of the classes `WholeWave_32` and `WholeWave_64`.
pub(super) const VGPRS: std::ops::Range<u16> = 32..40;

/// The pair that holds the lanes that were on.
pub(super) fn saved_lanes(subtarget: &Subtarget) -> PhysReg {
    subtarget.last_sgprs(4, 2)
}

/// The function is in SSA form, with no dead code.
pub(super) fn mark(function: &mut MachineFunction) -> Result<()> {
    let plan = &mut Facts::of_mut(function).plan;
    if !plan.has_whole_wave {
        return Ok(());
    }
    plan.max_vgprs = plan.max_vgprs.max(VGPRS.end.into());
    let (mut makers, mut pending) = (vec![None; function.registers().len()], Vec::new());
    for instruction in function.instructions() {
        let operands = instruction.operands(function);
        operands
            .iter()
            .filter_map(|it| it.virtual_def())
            .for_each(|it| makers[it.index()] = Some(*instruction));
        match shape(instruction.opcode).role {
            Role::LeaveWholeWave => pending.extend(operands[1].as_virtual()),
            Role::SetInactive => pending.extend(operands[0].as_virtual()),
            _ => {}
        }
    }
    let (mut is_whole, mut is_searched) = (vec![false; makers.len()], vec![false; makers.len()]);
    while let Some(value) = pending.pop() {
        let Some(maker) = makers[value.index()].filter(|_| !is_whole[value.index()]) else {
            continue;
        };
        let (shape, operands) = (shape(maker.opcode), maker.operands(function));
        let reads_lanes = maker.opcode == Inst::V_READFIRSTLANE_B32.id()
            || shape.has(traits::SALU)
                && operands.iter().any(|it| it.physical().is_some_and(is_exec));
        if reads_lanes && has_inactive_input(function, &makers, value, &mut is_searched) {
            let why = "takes no ballot and no first lane of the lanes that `set.inactive` fills";
            return Err(left_to_llc(function, &maker, why));
        }
        // What a caller or a callee has made is only in the active lanes, and so is the first of those.
        let arrives = maker.opcode == InstId::COPY
            && operands[1].physical().is_some_and(|it| Bank::of_physical(it) == Bank::Vector);
        if arrives
            || [Inst::V_READFIRSTLANE_B32.id(), Inst::WAVE_BARRIER.id()].contains(&maker.opcode)
        {
            continue;
        }
        let skipped = if shape.role == Role::SetInactive { 2 } else { 0 };
        pending.extend(operands[skipped..].iter().filter_map(|it| it.virtual_use()));
        for result in operands.iter().filter_map(|it| it.virtual_def()).collect::<Vec<_>>() {
            is_whole[result.index()] = true;
            match (Bank::of(function, result), dwords(function.class_of(result))) {
                (Bank::Scalar, _) => {}
                (_, 1) => function.set_class(result, RegClass::WholeWave_32),
                (_, 2) => function.set_class(result, RegClass::WholeWave_64),
                _ => {
                    return Err(left_to_llc(
                        function,
                        &maker,
                        "computes no value of more than 64 bits in all lanes",
                    ));
                }
            }
        }
    }
    for block in function.block_ids() {
        let mut code = function.take_instructions(block);
        for instruction in &mut code {
            let (shape, operands) = (shape(instruction.opcode), instruction.operands_mut(function));
            let is_whole = operands
                .first()
                .and_then(|it| it.virtual_def())
                .is_some_and(|it| is_whole[it.index()]);
            instruction
                .flags
                .set(IN_ALL_LANES, is_whole && !shape.has(traits::SALU | traits::SMEM));
            match shape.role {
                Role::LeaveWholeWave => {
                    operands[0] = operands[0].constrained(isel_runtime::Constraint::None);
                    instruction.opcode = InstId::COPY;
                }
                Role::SetInactive => {
                    operands[0] = operands[0].constrained(isel_runtime::Constraint::EarlyClobber)
                }
                _ => {}
            }
        }
        function.block_mut(block).instructions = code;
        // They live along the wave's branches. A graph of their own only keeps their registers apart.
        for position in 0..function.block(block).successors().len() {
            let target = function.block(block).successors()[position].target;
            function.lane_edges.push(LaneEdge { graph: 1, source: block, target });
        }
    }
    Ok(())
}

/// Whether a value comes from `set.inactive` with no `strict.wwm` between. Those that are searched do not.
fn has_inactive_input(
    function: &MachineFunction,
    makers: &[Option<MachineInst>],
    value: VirtReg,
    is_searched: &mut [bool],
) -> bool {
    let mut pending = vec![value];
    while let Some(value) = pending.pop() {
        let is_new = !std::mem::replace(&mut is_searched[value.index()], true);
        let Some(maker) = makers[value.index()].filter(|_| is_new) else { continue };
        match shape(maker.opcode).role {
            Role::SetInactive => return true,
            Role::LeaveWholeWave => {}
            _ => pending.extend(maker.operands(function).iter().filter_map(|it| it.virtual_use())),
        }
    }
    false
}

/// Whether an allocated instruction runs in all lanes. The first operand of a move is what it writes or stores.
pub(super) fn is_whole(function: &MachineFunction, instruction: &MachineInst) -> bool {
    let first = instruction.operands(function).first().and_then(|&it| vgpr_number(it));
    match super::exec_masks::is_move(instruction) {
        true => first.is_some_and(|it| VGPRS.contains(&it)),
        false => instruction.flags.contains(IN_ALL_LANES),
    }
}

/// Turns all lanes on round each run of marked instructions. It changes no flag.
pub(super) fn switch_lanes(function: &mut MachineFunction) {
    let facts = Facts::of(function);
    if !facts.plan.has_whole_wave {
        return;
    }
    let masks = facts.subtarget.masks();
    let saved = saved_lanes(&facts.subtarget).run((masks.lanes / 32) as u8);
    let mut are_all_on = false;
    let mut switch = |function: &mut MachineFunction, to_all: bool| match (
        std::mem::replace(&mut are_all_on, to_all),
        to_all,
    ) {
        (false, true) => {
            function.emit(masks.set, &[Operand::def(saved), Operand::input(masks.active)]);
            function.emit(masks.set, &[Operand::def(masks.active), Operand::Immediate(-1)]);
        }
        (true, false) => {
            function.emit(masks.set, &[Operand::def(masks.active), Operand::input(saved)])
        }
        _ => {}
    };
    for block in function.block_ids() {
        let body = function.first_terminator(block);
        function.switch_to(block);
        let code = function.take_instructions(block);
        for (position, instruction) in code.into_iter().enumerate() {
            function.set_place(instruction.place);
            let shape = shape(instruction.opcode);
            if let (Role::SetInactive, &[result, active, inactive]) =
                (shape.role, instruction.operands(function))
            {
                for (source, to_all) in [(inactive, true), (active, false)] {
                    switch(function, to_all);
                    function.emit(
                        Inst::V_MOV_B32_e32,
                        &[result.constrained(isel_runtime::Constraint::None), source],
                    );
                }
                continue;
            }
            let names_exec =
                instruction.operands(function).iter().any(|it| it.physical().is_some_and(is_exec));
            if !(shape.has(traits::SALU) && shape.is_pure && !names_exec) {
                let to_all = position < body && is_whole(function, &instruction);
                switch(function, to_all);
            }
            function.push(instruction);
        }
        switch(function, false);
    }
}
