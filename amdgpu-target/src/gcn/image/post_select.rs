//! The post-select hooks of image instructions.

use super::result::lane_dwords;
use crate::gcn::code::dword;
use crate::gcn::{Features, Inst, RegClass, Subtarget, TABLES, image_gather, registers, subreg};
use isel_runtime::{
    Constraint, InstFlags, InstId, MachineFunction, MachineInst, Operand, Refusal, RegClassId,
    RegFlags, VirtReg,
};

fn define(
    function: &mut MachineFunction,
    class: impl Into<RegClassId>,
    opcode: InstId,
    inputs: &[Operand],
) -> VirtReg {
    let register = function.new_register(class);
    let mut instruction = function.new_instruction(opcode, &[Operand::def(register)]);
    instruction.add_operands(function, inputs);
    function.push(instruction);
    register
}

/// A read that fails leaves its result alone, and one that succeeds leaves the status alone, so both must
/// start as zeros. The status is the last of `count` dwords, or of the result's. llc's `finalize-isel` does
/// this itself, and a second tie would not be valid.
pub(in crate::gcn) fn start_as_zeros(
    subtarget: &Subtarget,
    function: &mut MachineFunction,
    instruction: &mut MachineInst,
    count: Option<u32>,
) {
    let result = instruction.operands(function)[0].as_virtual();
    let Some(class) = result.filter(|_| !subtarget.llc_finishes).map(|it| function.class_of(it))
    else {
        return;
    };
    let count = count.unwrap_or(registers::dwords(class));
    let first = if subtarget.has(Features::PRT_STRICT_NULL) { 0 } else { count - 1 };
    let zero =
        define(function, RegClass::VGPR_32, Inst::V_MOV_B32_e32.id(), &[Operand::Immediate(0)]);
    let parts =
        (first..count).flat_map(|at| [Operand::input(zero), Operand::SubRegIndex(dword(at))]);
    let start = define(function, class, InstId::REG_SEQUENCE, &parts.collect::<Vec<_>>());
    let tied = Operand::register(start, RegFlags::IMPLICIT).constrained(Constraint::Tied(0));
    instruction.add_operands(function, &[tied]);
}

/// Has the result of an instruction with TFE or LWE start as zeros, and refuses one with no room for the status.
pub(in crate::gcn) fn check_status_room(
    subtarget: &Subtarget,
    function: &mut MachineFunction,
    instruction: &mut MachineInst,
) -> Result<(), Refusal> {
    let description = TABLES.description.instruction(instruction.opcode);
    let field =
        |name| match description.operand_named(name).map(|at| instruction.operands(function)[at]) {
            Some(Operand::Immediate(value)) => value,
            _ => 0,
        };
    if field("tfe") == 0 && field("lwe") == 0 || description.flags.contains(InstFlags::MAY_STORE) {
        return Ok(());
    }
    let lanes = if image_gather(instruction.opcode).is_some() {
        4
    } else {
        field("dmask").count_ones().max(1)
    };
    let needed = lane_dwords(subtarget, lanes, field("d16") != 0) + 1;
    let class = description.operands[0].class.map(|class| TABLES.description.class(class));
    if class.is_some_and(|class| class.types[0].bits() >= 32 * needed) {
        start_as_zeros(subtarget, function, instruction, Some(needed));
        return Ok(());
    }
    Err(Refusal::new(format!(
        "`{}` has no room for {needed} dwords of lanes and status",
        description.name
    )))
}

/// gfx90a wants an address in an even register, even a single dword: it becomes half of a pair.
pub(in crate::gcn) fn align_address(
    subtarget: &Subtarget,
    function: &mut MachineFunction,
    instruction: &mut MachineInst,
) {
    let description = TABLES.description.instruction(instruction.opcode);
    let Some(position) = description.operand_named("vaddr0") else { return };
    if description.operands[position].class == Some(RegClass::VGPR_32.into()) {
        let high = Operand::input(define(function, RegClass::VGPR_32, InstId::IMPLICIT_DEF, &[]));
        let parts = [
            instruction.operands(function)[position],
            Operand::SubRegIndex(subreg::sub0),
            high,
            Operand::SubRegIndex(subreg::sub1),
        ];
        let pair = define(
            function,
            registers::actual_class(subtarget, RegClass::VReg_64.into()),
            InstId::REG_SEQUENCE,
            &parts,
        );
        instruction.operands_mut(function)[position] = Operand::part_of(pair, subreg::sub0);
        instruction.add_operands(function, &[Operand::register(pair, RegFlags::IMPLICIT)]);
    }
}
