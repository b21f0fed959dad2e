//! Removes the copies that no allocation needs. The function is in SSA form, and constrained.
//!
//! A value never changes, so its users can read it in the place of a copy in the same class. The
//! allocator removes other copies by choosing registers.

use crate::Backend;
use crate::error::Result;
use crate::operands::{OperandExt, parts};
use isel_runtime::{
    Constraint, InstId, MachineFunction, MachineInst, Operand, SubRegIndex, VirtReg,
};

pub(crate) fn run(backend: &Backend<'_>, function: &mut MachineFunction) -> Result<()> {
    if propagate(function) {
        look_through_tuples(function);
        propagate(function);
        place_extractions(backend, function);
    }
    Ok(())
}

/// For a copy of a part: its result, the whole and the part.
pub(crate) fn extraction(
    function: &MachineFunction,
    instruction: &MachineInst,
) -> Option<(VirtReg, VirtReg, SubRegIndex)> {
    match (instruction.opcode, instruction.operands(function)) {
        (InstId::COPY, &[to, from]) => Some((to.as_virtual()?, from.as_virtual()?, from.part()?)),
        _ => None,
    }
}

fn for_each_operand(function: &mut MachineFunction, mut change: impl FnMut(InstId, &mut Operand)) {
    for block in function.block_ids() {
        for position in 0..function.block(block).phis.len() {
            let phi = function.block(block).phis[position];
            phi.operands_mut(function).iter_mut().for_each(|it| change(InstId::PHI, it));
        }
        for position in 0..function.block(block).instructions.len() {
            let instruction = function.block(block).instructions[position];
            instruction
                .operands_mut(function)
                .iter_mut()
                .for_each(|it| change(instruction.opcode, it));
        }
    }
}

/// Has the users of each copy read its source, which leaves the copy dead. Tells whether any part is copied.
fn propagate(function: &mut MachineFunction) -> bool {
    let mut sources: Vec<VirtReg> = function.registers().collect();
    let (mut has_copies, mut has_parts) = (false, false);
    for instruction in function.instructions() {
        if let (InstId::COPY, &[to, from]) | (InstId::PHI, &[to, from, _]) =
            (instruction.opcode, instruction.operands(function))
            && let Some((copy, source)) = to.as_virtual().zip(from.as_virtual())
        {
            has_parts |= from.part().is_some();
            if from.part().is_none() && function.class_of(copy) == function.class_of(source) {
                sources[copy.index()] = root(&mut sources, source);
                has_copies = true;
            }
        }
    }
    if has_copies {
        for_each_operand(function, |_, operand| {
            if let Some(value) = operand.virtual_use() {
                *operand = operand.naming(root(&mut sources, value), operand.part());
            }
        });
    }
    has_parts
}

fn root(sources: &mut [VirtReg], mut value: VirtReg) -> VirtReg {
    while sources[value.index()] != value {
        sources[value.index()] = sources[sources[value.index()].index()];
        value = sources[value.index()];
    }
    value
}

/// Copies a part from the value that it was made of.
fn look_through_tuples(function: &mut MachineFunction) {
    let mut makers = vec![None; function.registers().len()];
    for maker in function.instructions().filter(|it| it.opcode == InstId::REG_SEQUENCE) {
        maker.operands(function)[0]
            .as_virtual()
            .inspect(|tuple| makers[tuple.index()] = Some(*maker));
    }
    let found = function.instructions().filter_map(|copy| {
        let (_, whole, index) = extraction(function, copy)?;
        let (_, source, _) =
            parts(makers[whole.index()]?.operands(function)).find(|it| it.2 == index)?;
        Some((*copy, source))
    });
    for (copy, source) in found.collect::<Vec<_>>() {
        copy.operands_mut(function)[1] = Operand::input(source);
    }
}

/// A tuple that is only taken apart is split right where it is made, so that its parts can stay in place
/// and die one by one. If it lives on whole, the users of a part read that in the tuple.
fn place_extractions(backend: &Backend<'_>, function: &mut MachineFunction) {
    let count = function.registers().len();
    let mut stays_whole = vec![false; count];
    let is_in_bank = |function: &MachineFunction, copy: &MachineInst| {
        let (part, whole, index) = extraction(function, copy)?;
        let class = backend.part_class(function.class_of(whole), index)?;
        backend.share_bank(class, function.class_of(part)).then_some((part, whole, index))
    };
    function.live_ins.iter().for_each(|input| stays_whole[input.1.index()] = true);
    for block in function.blocks() {
        let end = backend.first_terminator(&block.instructions);
        let others = block.phis.iter().chain(&block.instructions[..end]);
        let others = others.filter(|it| is_in_bank(function, it).is_none());
        let read = others.flat_map(|it| it.operands(function)).filter_map(|it| it.virtual_use());
        let late = block.instructions[end..].iter().flat_map(|it| it.operands(function));
        read.chain(late.filter_map(|it| it.as_virtual()))
            .for_each(|it| stays_whole[it.index()] = true);
    }

    let (mut splits, mut in_place) = (vec![Vec::new(); count], vec![None; count]);
    for block in function.block_ids() {
        let mut code = function.take_instructions(block);
        code.retain(|copy| {
            let Some((part, whole, index)) = is_in_bank(function, copy) else { return true };
            if !stays_whole[whole.index()] {
                splits[whole.index()].push(*copy);
                return false;
            }
            let (file, class) = (backend.registers(), function.class_of(part));
            let fits = |&tuple| file.part(tuple, index).is_some_and(|it| file.is_in(it, class));
            let is_any = backend.part_class(function.class_of(whole), index) == Some(class);
            if is_any || file.members(function.class_of(whole)).iter().all(fits) {
                in_place[part.index()] = Some((whole, index));
            }
            true
        });
        function.block_mut(block).instructions = code;
    }
    for block in function.block_ids() {
        let (old, mut code) = (function.take_instructions(block), Vec::new());
        let mut split_results = |code: &mut Vec<MachineInst>, maker: &MachineInst| {
            let (mut next, mut maker) = (code.len(), Some(*maker));
            // A part may be split in turn.
            while let Some(instruction) = maker {
                let results =
                    instruction.operands(function).iter().filter_map(|it| it.virtual_def());
                results.for_each(|result| code.append(&mut splits[result.index()]));
                maker = code.get(next).copied();
                next += 1;
            }
        };
        function.block(block).phis.iter().for_each(|phi| split_results(&mut code, phi));
        for instruction in old {
            code.push(instruction);
            split_results(&mut code, &instruction);
        }
        function.block_mut(block).instructions = code;
    }
    for_each_operand(function, |opcode, operand| {
        let is_plain = !opcode.is_standard()
            && operand.constraint() == Constraint::None
            && operand.part().is_none();
        if let Some((whole, index)) =
            operand.virtual_use().filter(|_| is_plain).and_then(|it| in_place[it.index()])
        {
            *operand = operand.naming(whole, Some(index));
        }
    });
}
