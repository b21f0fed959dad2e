//! Puts instructions with no effect around those that a pass of llc-19 would get wrong.

use crate::gcn::{Generation, Inst, RegClass, Subtarget, TABLES, dpp_reader, store_of_no_register};
use isel_runtime::{MachineFunction, MachineInst, NodeFlags, Operand, RegFlags};

pub(in crate::gcn) fn add(subtarget: &Subtarget, function: &mut MachineFunction) {
    let mut needs_move = vec![false; function.registers().len()];
    for reader in function.instructions().filter(|it| dpp_reader(it.opcode).is_none()) {
        let inputs = reader.operands(function).iter().filter(|it| !it.has_flags(RegFlags::DEF));
        inputs.filter_map(|it| it.as_virtual()).for_each(|it| needs_move[it.index()] = true);
    }
    for block in function.block_ids() {
        function.switch_to(block);
        for instruction in function.take_instructions(block) {
            function.set_place(instruction.place);
            if store_of_no_register(instruction.opcode).is_some()
                && subtarget.generation < Generation::Gfx10
            {
                push_apart(function, instruction);
                continue;
            }
            function.push(instruction);
            // llc folds a DPP move into all of its readers or into none, and it cannot fold into this one.
            let result = instruction.operands(function).first().and_then(|it| it.as_virtual());
            let is_move = instruction.opcode == Inst::V_MOV_B32_dpp.id();
            if let Some(result) = result
                && (is_move && needs_move[result.index()] || is_strict_comparison(&instruction))
            {
                function.emit(Inst::WAVE_BARRIER, &[Operand::register(result, RegFlags::IMPLICIT)]);
            }
        }
    }
}

/// Such a comparison stays even if nothing reads it, and llc then crashes as it shortens it for wave32.
fn is_strict_comparison(instruction: &MachineInst) -> bool {
    let description = TABLES.description.instruction(instruction.opcode);
    instruction.flags.contains(NodeFlags::STRICT)
        && description.results == 1
        && description.operands[0].class == Some(RegClass::LaneMask.id())
}

/// llc looks for the data register of a flat store that is up to two cycles before a vector
/// instruction, and crashes if there is none.
fn push_apart(function: &mut MachineFunction, store: MachineInst) {
    let barrier = |function: &mut MachineFunction| {
        function.emit(Inst::SCHED_BARRIER, &[Operand::Immediate(0)])
    };
    barrier(function);
    function.push(store);
    barrier(function);
    function.emit(Inst::S_NOP, &[Operand::Immediate(1)]);
    barrier(function);
}
