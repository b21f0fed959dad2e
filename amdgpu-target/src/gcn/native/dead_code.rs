//! Removes the instructions and `PHI`s whose results nothing needs. The function is in SSA form.

use super::shape::shape;
use crate::gcn::code::OperandExt;
use isel_runtime::{InstFlags, MachineFunction, MachineInst, NodeFlags, RegFlags};

fn may_go(function: &MachineFunction, instruction: &MachineInst) -> bool {
    let (shape, operands) = (shape(instruction.opcode), instruction.operands(function));
    let is_plain_load = || {
        shape.flags & (InstFlags::MAY_LOAD | InstFlags::MAY_STORE | InstFlags::SIDE_EFFECTS)
            == InstFlags::MAY_LOAD
            && instruction.memory(function).is_some_and(|it| it.is_simple())
    };
    (shape.is_pure || is_plain_load())
        && !instruction.flags.contains(NodeFlags::STRICT)
        && !operands.iter().any(|it| it.has_flags(RegFlags::DEF) && it.physical().is_some())
}

pub(super) fn run(function: &mut MachineFunction) {
    // Each instruction, with the number of the one whose SCC it reads.
    let mut all = Vec::<(&MachineInst, Option<u32>)>::with_capacity(function.registers().len());
    let (mut makers, mut is_needed) = (vec![u32::MAX; function.registers().len()], Vec::new());
    let mut setter = None;
    for (number, instruction) in (0..).zip(function.instructions()) {
        let shape = shape(instruction.opcode);
        all.push((instruction, setter.filter(|_| shape.reads_scc)));
        setter = if shape.scc_bit == 0 { setter } else { Some(number) };
        for result in instruction.operands(function).iter().filter_map(|it| it.virtual_def()) {
            makers[result.index()] = number;
        }
        is_needed.push(!may_go(function, instruction));
    }
    // One sweep from the last instruction to the first meets nearly all, in the order in which they lie in memory.
    let (mut is_flag_read, mut pending) = (vec![false; all.len()], Vec::new());
    for swept in (0..all.len() as u32).rev() {
        let mut next = is_needed[swept as usize].then_some(swept);
        while let Some(number) = next {
            let (instruction, setter) = all[number as usize];
            setter.inspect(|&it| is_flag_read[it as usize] = true);
            let mut need = |maker: u32| {
                let known = is_needed.get_mut(maker as usize);
                if known.is_some_and(|it| !std::mem::replace(it, true)) && maker > swept {
                    pending.push(maker);
                }
            };
            let inputs = instruction.operands(function).iter().filter_map(|it| it.virtual_use());
            inputs.for_each(|it| need(makers[it.index()]));
            setter.into_iter().for_each(need);
            next = pending.pop();
        }
    }
    let mut verdicts = is_needed.into_iter().zip(is_flag_read);
    let mut stays = |instruction: &mut MachineInst| {
        let (is_needed, is_flag_read) = verdicts.next().expect("each instruction has one");
        if !is_flag_read && instruction.live_implicit_defs != 0 {
            instruction.live_implicit_defs &= !shape(instruction.opcode).scc_bit;
        }
        is_needed
    };
    for block in function.block_ids() {
        let code = function.visit_mut(block);
        code.phis.retain_mut(&mut stays);
        code.instructions.retain_mut(&mut stays);
    }
}
