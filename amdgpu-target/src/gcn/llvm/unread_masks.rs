//! Removes the copies of conditions that no other block has come to read. llc-19 looks for a scalar
//! class for such a copy, finds none, and crashes.

use crate::gcn::RegClass;
use isel_runtime::{InstId, MachineFunction, MachineInst, RegFlags};

pub(in crate::gcn) fn remove(function: &mut MachineFunction) {
    let is_mask = |register| function.class_of(register) == RegClass::VReg_1.id();
    if function.blocks().len() == 1 || !function.registers().any(is_mask) {
        return;
    }
    let mut is_unread: Vec<_> = function.registers().map(is_mask).collect();
    for reader in function.instructions() {
        let inputs = reader.operands(function).iter().filter(|it| !it.has_flags(RegFlags::DEF));
        inputs.filter_map(|it| it.as_virtual()).for_each(|it| is_unread[it.index()] = false);
    }
    if !is_unread.contains(&true) {
        return;
    }
    for block in function.block_ids() {
        let mut instructions = std::mem::take(&mut function.block_mut(block).instructions);
        let is_dead = |it: &MachineInst| {
            it.opcode == InstId::COPY
                && it.operands(function)[0].as_virtual().is_some_and(|to| is_unread[to.index()])
        };
        instructions.retain(|it| !is_dead(it));
        function.block_mut(block).instructions = instructions;
    }
}
