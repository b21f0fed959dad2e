//! Gives each instruction the shortest form that holds its registers.

use super::pieces::vgpr_number;
use super::shape::{Shape, shape};
use crate::gcn::code::{OperandExt, Operands};
use crate::gcn::facts::Facts;
use crate::gcn::{Inst, Role, Source};
use isel_runtime::{Constraint, InstId, MachineFunction, Operand, PhysReg};

type Form = (InstId, Operands);

pub(super) fn run(function: &mut MachineFunction) {
    let vcc = Facts::of(function).subtarget.masks().condition;
    for block in function.block_ids() {
        for position in 0..function.block(block).instructions.len() {
            let old = function.block(block).instructions[position];
            let (shape, operands) = (shape(old.opcode), old.operands(function));
            let form = match shape.role {
                Role::FusedSum => fused(shape, operands, vcc),
                _ if old.opcode == Inst::S_MOV_B32.id() => short_constant(operands),
                _ if shape.short.is_some() => short_or_commuted(shape, operands, vcc),
                _ => None,
            };
            if let Some((opcode, operands)) = form {
                let mut new = function.new_instruction(opcode, &operands);
                (new.flags, new.place, new.live_implicit_defs) =
                    (old.flags, old.place, u8::from(self::shape(opcode).writes_vcc));
                function.block_mut(block).instructions[position] = new;
            }
        }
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

fn short_or_commuted(shape: &Shape, operands: &[Operand], vcc: PhysReg) -> Option<Form> {
    short(shape, operands, vcc).or_else(|| {
        let ((other, [first, second]), mut operands) =
            (shape.commuted?, Operands::from_slice(operands));
        // A short form has no modifiers, so those need not follow.
        operands.swap(first, second);
        short(self::shape(other), &operands, vcc)
    })
}

/// A short form has a VGPR for its second source, VCC for its masks, and no modifiers.
fn short(shape: &Shape, operands: &[Operand], vcc: PhysReg) -> Option<Form> {
    let form = shape.short.as_ref()?;
    let is_implied = |(position, operand): (usize, &Operand)| {
        form.positions.contains(&(position as u8))
            || *operand == Operand::Immediate(0)
            || operand.physical() == Some(vcc)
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

fn fused(shape: &Shape, operands: &[Operand], vcc: PhysReg) -> Option<Form> {
    let &[accumulating, adding, multiplying] = shape.with() else { return None };
    let positions = [0, 1, 2].map(|at| shape.sources[at].position);
    let ([mut first, mut second, addend], result) = (positions.map(|it| operands[it]), operands[0]);
    if addend.physical() == result.physical() {
        let mut tied = Operands::from_slice(operands);
        tied[positions[2]] = addend.constrained(Constraint::Tied(0));
        return short_or_commuted(self::shape(accumulating), &tied, vcc);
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
