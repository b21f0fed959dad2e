//! Removes the copies, `PHI`s and rematerializable instructions whose results nothing needs. The function
//! is in SSA form. Selection has left no other dead code but what the IR had.

use crate::Backend;
use crate::error::Result;
use crate::operands::OperandExt;
use isel_runtime::{MachineFunction, MachineInst, VirtReg};

pub(crate) fn run(backend: &Backend<'_>, function: &mut MachineFunction) -> Result<()> {
    let only_result = |function: &MachineFunction, instruction: &MachineInst| -> Option<VirtReg> {
        let is_removable = backend.opcode(instruction.opcode).is_removable;
        is_removable.then(|| instruction.operands(function).first()?.virtual_def())?
    };
    let count = function.registers().len();
    let (mut makers, mut is_needed) = (vec![None; count], vec![false; count]);
    for instruction in function.instructions() {
        if let Some(result) = only_result(function, instruction) {
            makers[result.index()] = Some(instruction);
            continue;
        }
        let inputs = instruction.operands(function).iter().filter_map(|it| it.virtual_use());
        inputs.for_each(|input| is_needed[input.index()] = true);
    }
    let needed_makers = makers.iter().zip(&is_needed).filter_map(|(&it, &is)| it.filter(|_| is));
    let mut pending: Vec<_> = needed_makers.collect();
    while let Some(maker) = pending.pop() {
        for input in maker.operands(function).iter().filter_map(|it| it.virtual_use()) {
            if !std::mem::replace(&mut is_needed[input.index()], true) {
                pending.extend(makers[input.index()]);
            }
        }
    }
    if makers.iter().zip(&is_needed).all(|(maker, &is_needed)| is_needed || maker.is_none()) {
        return Ok(());
    }
    for block in function.block_ids() {
        let code = function.block_mut(block);
        let mut lists = [&mut code.phis, &mut code.instructions].map(std::mem::take);
        for list in &mut lists {
            list.retain(|it| {
                only_result(function, it).is_none_or(|result| is_needed[result.index()])
            });
        }
        let code = function.block_mut(block);
        [code.phis, code.instructions] = lists;
    }
    Ok(())
}
