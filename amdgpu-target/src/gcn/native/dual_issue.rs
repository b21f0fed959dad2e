//! Issues two short vector instructions as one, in wave32 (RDNA 3, 7.6, "Dual Issue VALU").
//!
//! An instruction moves up to an earlier one if it depends on nothing from there on.

use super::pieces::{RegisterSet, is_exec, vgpr_number};
use super::shape::shape;
use crate::gcn::code::{OperandExt, Operands};
use crate::gcn::facts::Facts;
use crate::gcn::{Generation, Source, dual, reg, traits};
use isel_runtime::{InstId, MachineFunction, MachineInst, Operand, RegFlags};
use smallvec::SmallVec;

/// How many instructions ahead a partner is looked for.
const REACH: usize = 16;

/// One half, as the rules about registers see it.
#[derive(Clone)]
struct Half {
    opcode: InstId,
    operands: SmallVec<[Operand; 4]>,
}

impl Half {
    /// The VGPRs that it reads as its first, second and third source.
    fn ports(&self) -> [Option<u16>; 3] {
        let vgpr = |position: usize| self.operands.get(position).and_then(|&it| vgpr_number(it));
        // After a literal factor, the addend has the second source's field.
        [vgpr(1), vgpr(2).or(vgpr(3)), vgpr(3)]
    }

    /// The same with its first two sources exchanged, if both are VGPRs.
    fn commuted(&self) -> Option<Self> {
        let opcode = shape(self.opcode).short_commuted?;
        let mut operands = self.operands.clone();
        operands[1..3].iter().all(|&it| vgpr_number(it).is_some()).then(|| {
            operands.swap(1, 2);
            Self { opcode, operands }
        })
    }
}

/// Whether the two share no bank of VGPRs, and have one literal at most. A half with an SGPR has no other scalar.
fn fit(first: &Half, second: &Half) -> bool {
    let banks = first.ports().into_iter().zip(second.ports()).zip([4, 4, 2]);
    if banks
        .into_iter()
        .any(|((a, b), count)| a.zip(b).is_some_and(|(a, b)| a % count == b % count))
    {
        return false;
    }
    let (mut scalars, mut literals) = (SmallVec::<[Operand; 4]>::new(), 0);
    for half in [first, second] {
        let mask = shape(half.opcode).reads_vcc.then_some(Operand::input(reg::VCC_LO));
        let (mut own, mut has_sgpr) = (0, false);
        for (position, operand) in
            half.operands.iter().copied().enumerate().chain(mask.map(|it| (1, it)))
        {
            let operand = match operand {
                Operand::Immediate(bits) if position == 1 && Source::B32.inline(bits).is_some() => {
                    continue;
                }
                Operand::Immediate(bits) => Operand::Immediate((bits as i32).into()),
                Operand::Register { .. } if vgpr_number(operand).is_some() => continue,
                Operand::Register { register, .. } => Operand::input(register),
                _ => return false,
            };
            own += 1;
            has_sgpr |= operand.immediate().is_none() && own == 1;
            // LLVM counts the mask once for each half that selects.
            if !scalars.contains(&operand) || Some(operand) == mask {
                literals += u32::from(operand.immediate().is_some());
                scalars.push(operand);
            }
        }
        if has_sgpr && own > 1 {
            return false;
        }
    }
    scalars.len() <= 2 && literals <= 1
}

fn pair(
    function: &MachineFunction,
    both: [&MachineInst; 2],
    is_gfx12: bool,
) -> Option<(InstId, Operands)> {
    let [a, b] = both.map(|it| vgpr_number(it.operands(function)[0]));
    (a? % 2 != b? % 2).then_some(())?;
    let [first, second] =
        both.map(|it| Half { opcode: it.opcode, operands: it.operands(function).into() });
    let joined = |first: &Half, second: &Half| {
        let orders = [(first, second), (second, first)].into_iter().filter(|_| fit(first, second));
        let (row, x, y) = orders
            .into_iter()
            .find_map(|(x, y)| Some((dual(x.opcode, y.opcode, is_gfx12)?, x, y)))?;
        let inputs = [x, y].into_iter().zip(0..).flat_map(|(half, result)| {
            half.operands[1..].iter().map(move |&it| match it {
                Operand::Register { constraint: isel_runtime::Constraint::Tied(_), .. } => {
                    it.constrained(isel_runtime::Constraint::Tied(result))
                }
                _ => it,
            })
        });
        Some((row.id, [x.operands[0], y.operands[0]].into_iter().chain(inputs).collect()))
    };
    joined(&first, &second)
        .or_else(|| joined(&first, &second.commuted()?))
        .or_else(|| joined(&first.commuted()?, &second))
}

/// What an instruction reads and writes, if others may pass it.
fn registers(function: &MachineFunction, instruction: &MachineInst) -> Option<[RegisterSet; 2]> {
    let (shape, mut sets) = (shape(instruction.opcode), [RegisterSet::default(); 2]);
    let is_plain = shape.is_pure || shape.reads_vcc || shape.writes_vcc;
    if !is_plain || !shape.has(traits::SALU | traits::VALU) || shape.has(traits::CONTROL) {
        return None;
    }
    for operand in instruction.operands(function) {
        let (Some(register), is_written) = (operand.physical(), operand.has_flags(RegFlags::DEF))
        else {
            continue;
        };
        if is_written && is_exec(register) {
            return None;
        }
        sets[usize::from(is_written)].insert(register);
    }
    sets.iter_mut()
        .zip([shape.reads_vcc, shape.writes_vcc])
        .filter(|it| it.1)
        .for_each(|it| it.0.insert(reg::VCC));
    Some(sets)
}

pub(super) fn run(function: &mut MachineFunction) {
    let subtarget = &Facts::of(function).subtarget;
    if subtarget.masks().lanes != 32 {
        return;
    }
    let (is_gfx12, mut sets) = (subtarget.generation >= Generation::Gfx12, Vec::new());
    for block in function.block_ids() {
        let mut code = function.take_instructions(block);
        if code.iter().filter(|it| shape(it.opcode).can_pair).nth(1).is_some() {
            sets.clear();
            sets.extend(code.iter().map(|it| registers(function, it)));
            pair_all(function, &mut code, &sets, is_gfx12);
        }
        function.block_mut(block).instructions = code;
    }
}

fn pair_all(
    function: &mut MachineFunction,
    code: &mut Vec<MachineInst>,
    sets: &[Option<[RegisterSet; 2]>],
    is_gfx12: bool,
) {
    let mut has_moved = vec![false; code.len()];
    for first in 0..code.len() {
        let Some([mut read, mut written]) =
            sets[first].filter(|_| !has_moved[first] && shape(code[first].opcode).can_pair)
        else {
            continue;
        };
        for second in first + 1..code.len().min(first + 1 + REACH) {
            if has_moved[second] {
                continue;
            }
            let Some([reads, writes]) = &sets[second] else { break };
            let is_free = !reads.meets(&written) && !writes.meets(&written) && !writes.meets(&read);
            if is_free
                && shape(code[second].opcode).can_pair
                && let Some((opcode, operands)) =
                    pair(function, [&code[first], &code[second]], is_gfx12)
            {
                function.set_place(code[first].place);
                code[first] = function.new_instruction(opcode, &operands);
                has_moved[second] = true;
                break;
            }
            read.add(reads);
            written.add(writes);
        }
    }
    let mut has_moved = has_moved.into_iter();
    code.retain(|_| has_moved.next() == Some(false));
}
