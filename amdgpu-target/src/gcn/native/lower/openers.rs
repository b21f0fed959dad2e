//! Starts each block where lanes wait with its *opener*: the instruction that turns them on.
//!
//! An `if` saves all lanes that were on, and not only those that skip it. Nothing here kills lanes, so its end
//! can simply put that mask back.

use crate::gcn::code::{FunctionExt, OperandExt};
use crate::gcn::facts::Facts;
use crate::gcn::native::shape::shape;
use crate::gcn::native::{Result, left_to_llc};
use crate::gcn::registers::Bank;
use crate::gcn::{Inst, Role};
use isel_machine::Error;
use isel_runtime::{BlockId, InstId, MachineFunction, MachineInst, Operand};
use smallvec::SmallVec;

fn misplaced(function: &MachineFunction, instruction: &MachineInst) -> Error {
    left_to_llc(
        function,
        instruction,
        "needs the intrinsics that part and join lanes where structured code has them",
    )
}

/// The terminator that makes lanes wait, and the block where they do.
fn wait_after(function: &MachineFunction, block: BlockId) -> Option<(MachineInst, BlockId)> {
    let code = function.visit(block);
    let branch = *code.instructions.iter().nth_back(1)?;
    let target = branch.operands(function).last()?.block()?;
    match shape(branch.opcode).role {
        Role::PartLanes | Role::SwitchSides => Some((branch, target)),
        Role::LeaveLoop => {
            Some((branch, code.successors().iter().find(|it| it.target != target)?.target))
        }
        _ => None,
    }
}

pub(super) fn place(function: &mut MachineFunction) -> Result<()> {
    let waits: Vec<_> = function.block_ids().filter_map(|it| wait_after(function, it)).collect();
    let mut is_saved = vec![false; function.registers().len()];
    for (branch, _) in waits.iter().filter(|it| shape(it.0.opcode).role == Role::PartLanes) {
        branch.operands(function)[0].as_virtual().inspect(|it| is_saved[it.index()] = true);
    }
    let mut is_opened = vec![false; function.blocks().len()];
    for block in function.block_ids() {
        is_opened[block.index()] = open(function, block, (!waits.is_empty()).then_some(&is_saved))?;
    }
    for (branch, join) in waits {
        let is_dead_end =
            || function.first_terminator(join) == function.block(join).instructions.len();
        if !is_opened[join.index()] && !is_dead_end() {
            return Err(misplaced(function, &branch));
        }
    }
    Ok(())
}

/// Tells whether the block has an opener. `saved` tells the masks of `if`s, if there are any.
fn open(function: &mut MachineFunction, block: BlockId, saved: Option<&[bool]>) -> Result<bool> {
    let masks = Facts::of(function).subtarget.masks();
    let is_saved =
        |it: &Operand| it.virtual_use().zip(saved).is_some_and(|(it, saved)| saved[it.index()]);
    let mut found = SmallVec::<[usize; 2]>::new();
    let code = &function.visit(block).instructions;
    for (position, instruction) in code.iter().enumerate() {
        let operands = instruction.operands(function);
        if matches!(shape(instruction.opcode).role, Role::MeetLanes | Role::SwitchSides) {
            let mask = operands.iter().find_map(|it| it.virtual_use());
            let makes_it =
                |it: &MachineInst| it.operands(function).iter().any(|it| it.virtual_def() == mask);
            if code[..position].iter().any(makes_it) {
                return Err(misplaced(function, instruction));
            }
            found.push(position);
        } else if saved.is_some() && operands.iter().any(is_saved) {
            let to = operands[0].as_virtual().filter(|_| instruction.opcode == InstId::COPY);
            if to.is_none_or(|it| Bank::of(function, it) != Bank::Scalar) {
                return Err(misplaced(function, instruction));
            }
        }
    }
    let (on, turn_on) = (Operand::input(masks.active), Operand::def(masks.active));
    let mut openers = SmallVec::<[MachineInst; 2]>::new();
    for &position in found.iter().rev() {
        let old = function.block_mut(block).instructions.remove(position);
        function.set_place(old.place);
        openers.push(match *old.operands(function) {
            [mask] if is_saved(&mask) => function.new_instruction(masks.set, &[turn_on, mask]),
            [mask] => function.new_instruction(masks.or, &[turn_on, on, mask]),
            [done, mask, target] => {
                let lanes = Operand::input(done.as_virtual().expect("a result is a register"));
                let ending = [
                    function.new_instruction(masks.last_xor, &[turn_on, on, lanes]),
                    function.new_instruction(Inst::S_CBRANCH_EXECZ, &[target]),
                ];
                function.block_mut(block).instructions.splice(position..position, ending);
                function.new_instruction(masks.save_or, &[done, mask])
            }
            _ => return Err(misplaced(function, &old)),
        });
    }
    if !openers.is_empty() {
        function.block_mut(block).instructions.splice(..0, openers.into_iter().rev());
    }
    Ok(!found.is_empty())
}
