//! Keeps a vector instruction within the scalar registers that it may read.

use super::{Generation, RegClass, Subtarget, TABLES, narrow_bus, reg, registers};
use isel_runtime::{MachineFunction, MachineInst, Operand, VirtReg};
use smallvec::SmallVec;

/// Copies the scalar sources that the constant bus has no room for into vector registers.
pub(super) fn limit_scalar_sources(
    subtarget: &Subtarget,
    function: &mut MachineFunction,
    instruction: &mut MachineInst,
) {
    let desc = TABLES.description.instruction(instruction.opcode);
    let is_wide =
        subtarget.generation >= Generation::Gfx10 && narrow_bus(instruction.opcode).is_none();
    let inputs = &desc.operands[desc.results.into()..];
    // A lane mask takes up room, and cannot move.
    let reads_mask = desc.implicit_uses.contains(&reg::VCC)
        || inputs.iter().any(|input| input.class == Some(RegClass::LaneMask.into()));
    let mut room = 1 + u32::from(is_wide) - u32::from(reads_mask);

    // Equal sources stay equal: they share their place on the bus, and `v_div_scale` depends on it.
    let mut seen = SmallVec::<[(VirtReg, VirtReg); 3]>::new();
    for (input, position) in inputs.iter().zip(usize::from(desc.results)..) {
        let vector_class = match input.class {
            Some(class) if class == RegClass::VS_32.into() => RegClass::VGPR_32,
            Some(class) if class == RegClass::VS_64.into() => RegClass::VReg_64,
            _ => continue,
        };
        let Some(source) = instruction.operands(function)[position].as_virtual() else { continue };
        if registers::is_vector(function.class_of(source)) {
            continue;
        }
        let used = match seen.iter().find(|(earlier, _)| *earlier == source) {
            Some(&(_, used)) => used,
            None if room > 0 => {
                room -= 1;
                source
            }
            None => {
                let copy =
                    function.new_register(registers::actual_class(subtarget, vector_class.into()));
                function.emit_copy(copy, source);
                copy
            }
        };
        seen.push((source, used));
        instruction.operands_mut(function)[position] = Operand::input(used);
    }
}
