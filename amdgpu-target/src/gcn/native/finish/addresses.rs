//! Makes each distance to a symbol count from what `s_getpc` gave, where a linker counts from the literal.
//! That instruction is in the same block, and nothing is put between the two after this pass.

use super::Outcome;
use crate::gcn::global_address::is_relative;
use crate::gcn::{Inst, Native};
use isel_machine::{Backend, Error};
use isel_runtime::{MachineFunction, Operand};

/// The literal of a scalar instruction comes after so many bytes.
const BEFORE_LITERAL: u32 = 4;

pub(in crate::gcn::native) fn run(
    target: &mut Native,
    backend: &mut Backend<'_>,
    function: &mut MachineFunction,
) -> Outcome {
    if function.symbols.is_empty() {
        return Ok(());
    }
    for block in function.block_ids() {
        // The bytes since the program counter was read, and the halves of the distance that are still to come.
        let (mut bytes, mut halves) = (0, 0);
        for position in 0..function.visit(block).instructions.len() {
            let instruction = function.block(block).instructions[position];
            let is_distance =
                |it: &Operand| matches!(it, Operand::Symbol(it) if is_relative(it.relocation));
            if let Some(at) = instruction.operands(function).iter().position(is_distance) {
                if halves == 0 {
                    return Err(Error::at(
                        function,
                        &instruction,
                        "a distance follows no `s_getpc_b64`",
                    ));
                }
                if let Operand::Symbol(symbol) = &mut instruction.operands_mut(function)[at] {
                    symbol.offset = symbol.offset.wrapping_add_unsigned(bytes + BEFORE_LITERAL);
                }
                halves -= 1;
            }
            if instruction.opcode == Inst::S_GETPC_B64.id() {
                (bytes, halves) = (0, 2);
            } else if halves > 0 {
                // The encoder reports an instruction that has no size.
                let size = backend.instructions.size(
                    instruction.opcode,
                    instruction.operands(function),
                    target,
                );
                bytes += size.unwrap_or(0);
            }
        }
    }
    Ok(())
}
