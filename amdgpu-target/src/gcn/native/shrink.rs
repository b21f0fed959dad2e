//! Gives each instruction the shortest form that holds its registers.

use super::pieces::{physical_dwords, vgpr_number};
use super::shape::{Shape, SourceSlot, shape};
use crate::gcn::code::{OperandExt, Operands};
use crate::gcn::facts::Facts;
use crate::gcn::{Inst, Role, Source};
use isel_runtime::{Constraint, InstId, MachineFunction, MachineInst, Operand, PhysReg};

type Form = (InstId, Operands);

#[derive(Clone, Copy)]
struct Cpu {
    vcc: PhysReg,
    is_cdna: bool,
}

pub(super) fn run(function: &mut MachineFunction) {
    let subtarget = &Facts::of(function).subtarget;
    let cpu = Cpu { vcc: subtarget.masks().condition, is_cdna: subtarget.is_cdna() };
    let mut code = Vec::new();
    for block in function.block_ids() {
        std::mem::swap(&mut code, &mut function.visit_mut(block).instructions);
        function.switch_to(block);
        for old in code.drain(..) {
            let (shape, operands) = (shape(old.opcode), old.operands(function));
            let form = match shape.role {
                Role::FusedSum => fused(shape, operands, cpu),
                _ if old.opcode == Inst::S_MOV_B32.id() => short_constant(operands),
                _ if shape.short(cpu.is_cdna).is_some() => short_or_commuted(shape, operands, cpu),
                _ => None,
            };
            let Some((opcode, operands)) = form else {
                if cpu.is_cdna && shape.masks != 0 {
                    move_literal(function, &old, shape);
                }
                function.push(old);
                continue;
            };
            let mut new = function.new_instruction(opcode, &operands);
            (new.flags, new.place, new.live_implicit_defs) =
                (old.flags, old.place, u8::from(self::shape(opcode).writes_vcc));
            function.push(new);
        }
    }
}

/// Whether this pass finds a form on gfx942 for a literal in a source, if the others are VGPRs.
pub(super) fn takes_literal(shape: &Shape, operands: &[Operand], slot: &SourceSlot) -> bool {
    let is_source = |at: usize| shape.sources.iter().any(|it| it.position == at);
    let is_plain = |(at, it): (usize, &Operand)| is_source(at) || it.immediate().unwrap_or(0) == 0;
    let has_form = match shape.role {
        Role::FusedSum => true,
        _ if shape.masks != 0 && matches!(slot.kind, Source::B64 | Source::F64) => false,
        _ if slot.position == shape.sources[0].position => shape.short(true).is_some(),
        _ => shape.commuted.is_some_and(|it| self::shape(it.0).short(true).is_some()),
    };
    has_form && operands.iter().enumerate().all(is_plain)
}

/// An instruction that gives a mask has no short form unless that is in VCC. The mask's register then holds its
/// literal first.
fn move_literal(function: &mut MachineFunction, instruction: &MachineInst, shape: &Shape) {
    let mut holder = None;
    for slot in &shape.sources {
        let operands = instruction.operands(function);
        let bits = operands[slot.position].immediate();
        let Some(bits) = bits.filter(|&it| slot.kind.inline(it).is_none()) else { continue };
        let mask = operands[shape.masks.trailing_zeros() as usize].physical();
        let register = physical_dwords(mask.expect("it has a register"))[0];
        if holder.replace(register).is_none() {
            let operands = [Operand::def(register), Operand::Immediate((bits as i32).into())];
            let opcode = short_constant(&operands).map_or(Inst::S_MOV_B32.id(), |it| it.0);
            function.set_place(instruction.place);
            function.emit(opcode, &operands);
        }
        instruction.operands_mut(function)[slot.position] = Operand::input(register);
    }
}

fn is_literal(operand: Operand) -> bool {
    operand.immediate().is_some_and(|it| Source::B32.inline(it).is_none())
}

fn short_constant(operands: &[Operand]) -> Option<Form> {
    let fits = operands[1].immediate().is_some_and(|it| i16::try_from(it).is_ok())
        && is_literal(operands[1]);
    fits.then(|| (Inst::S_MOVK_I32.id(), operands.into()))
}

fn short_or_commuted(shape: &Shape, operands: &[Operand], cpu: Cpu) -> Option<Form> {
    short(shape, operands, cpu).or_else(|| {
        let ((other, [first, second]), mut operands) =
            (shape.commuted?, Operands::from_slice(operands));
        // A short form has no modifiers, so those need not follow.
        operands.swap(first, second);
        short(self::shape(other), &operands, cpu)
    })
}

/// A short form has a VGPR for its second source, VCC for its masks, and no modifiers.
fn short(shape: &Shape, operands: &[Operand], cpu: Cpu) -> Option<Form> {
    let form = shape.short(cpu.is_cdna)?;
    let is_implied = |(position, operand): (usize, &Operand)| {
        form.positions.contains(&(position as u8))
            || *operand == Operand::Immediate(0)
            || operand.physical() == Some(cpu.vcc)
    };
    let is_reached =
        |&operand: &Operand| !form.has_low_vgprs || vgpr_number(operand).is_none_or(|it| it < 128);
    let fits = shape.sources.get(1).is_none_or(|it| vgpr_number(operands[it.position]).is_some())
        && operands.iter().enumerate().all(is_implied)
        && operands.iter().all(is_reached);
    fits.then(|| {
        (form.opcode, form.positions.iter().map(|&it| operands[usize::from(it)]).collect())
    })
}

fn fused(shape: &Shape, operands: &[Operand], cpu: Cpu) -> Option<Form> {
    let &[accumulating, adding, multiplying] = shape.with() else { return None };
    let positions = [0, 1, 2].map(|at| shape.sources[at].position);
    let ([mut first, mut second, addend], result) = (positions.map(|it| operands[it]), operands[0]);
    if addend.physical() == result.physical() {
        let mut tied = Operands::from_slice(operands);
        tied[positions[2]] = addend.constrained(Constraint::Tied(0));
        return short_or_commuted(self::shape(accumulating), &tied, cpu);
    }
    (1..operands.len())
        .all(|it| positions.contains(&it) || operands[it] == Operand::Immediate(0))
        .then_some(())?;
    let is_vgpr = |operand| vgpr_number(operand).is_some();
    if is_literal(addend) && !is_vgpr(second) || !is_literal(addend) && is_literal(first) {
        (first, second) = (second, first);
    }
    let opcode = match () {
        () if is_literal(first) => return None,
        () if is_literal(addend) && is_vgpr(second) => adding,
        () if is_literal(second) && is_vgpr(addend) => multiplying,
        () => return None,
    };
    Some((opcode, Operands::from_slice(&[result, first, second, addend])))
}
