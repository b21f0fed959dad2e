//! Finds which lanes of each vector are read.

use crate::ir::{Body, Constant, Instruction, Module, Op, Source};

/// For each local, bit `n` is set if lane `n` may be read; for a struct, of its first member.
/// Lanes from the 32nd on share all bits.
pub(crate) fn used_lanes(module: &Module<'_>, body: &Body<'_>) -> Vec<u32> {
    let bit = |lane: u64| if lane < 32 { 1 << lane } else { u32::MAX };
    let mut used = vec![0; body.locals.len()];
    let is_member = |instruction: &&Instruction| matches!(instruction.op, Op::ExtractValue);
    for instruction in body.instructions.iter().filter(|instruction| !is_member(instruction)) {
        let operands = body.operands(instruction);
        for (position, operand) in operands.iter().enumerate() {
            let Some(local) = operand.local() else { continue };
            used[local.index()] |=
                match (instruction.op, position, operands[operands.len() - 1].source) {
                    (Op::ExtractElement, 0, Source::Bits(lane)) => bit(lane),
                    (Op::Shuffle, 0, Source::Constant(mask)) => {
                        match &module.constants[mask as usize] {
                            Constant::Members(mask) => mask
                                .iter()
                                .filter_map(|lane| lane.bits())
                                .map(bit)
                                .fold(0, |a, b| a | b),
                            _ => u32::MAX,
                        }
                    }
                    _ => u32::MAX,
                };
        }
    }
    for instruction in body.instructions.iter().filter(is_member) {
        let operands = body.operands(instruction);
        let (Some(whole), Some(member)) = (operands[0].local(), instruction.result) else {
            continue;
        };
        used[whole.index()] |= match (operands[1].bits(), module.types.value_type(instruction.ty)) {
            (Some(0), Some(_)) if operands.len() == 2 => used[member.index()],
            (Some(0), _) => u32::MAX,
            _ => 0,
        };
    }
    used
}
