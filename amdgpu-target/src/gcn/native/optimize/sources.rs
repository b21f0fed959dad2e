//! Puts constants and scalar values into an instruction's sources, as far as its constant bus has room.
//!
//! A vector instruction reads at most two scalar registers or literals, and any instruction one literal
//! (RDNA 3, 7.2.2, "Non-Standard Uses of Operand Fields"). On gfx942 it reads one, and only a short form has a literal.

use super::Optimizer;
use super::values::Known;
use crate::gcn::code::OperandExt;
use crate::gcn::native::shape::{Shape, SourceSlot};
use crate::gcn::native::shrink::takes_literal;
use crate::gcn::registers::Bank;
use crate::gcn::{Source, traits};
use isel_runtime::{MachineInst, Operand};
use smallvec::SmallVec;

/// The modifiers that negate the halves of a pair.
const NEGATIONS: i64 = 3;

struct Bus {
    room: u8,
    literal: Option<i64>,
    registers: SmallVec<[Operand; 3]>,
}

impl Bus {
    fn takes_register(&mut self, register: Operand) -> bool {
        if !self.registers.contains(&register) && self.room > 0 {
            self.room -= 1;
            self.registers.push(register);
        }
        self.registers.contains(&register)
    }

    fn takes_constant(&mut self, kind: Source, bits: i64) -> bool {
        if kind.inline(bits).is_some() {
            return true;
        }
        let Some(literal) = kind.literal(bits) else { return false };
        if self.literal.is_none() && self.room > 0 {
            (self.literal, self.room) = (Some(literal), self.room - 1);
        }
        self.literal == Some(literal)
    }
}

impl Optimizer<'_> {
    /// Gives a bit for the position of each operand that is now final.
    #[inline]
    pub(super) fn choose_sources(&mut self, instruction: &MachineInst, shape: &Shape) -> u32 {
        let room = shape.bus[usize::from(self.subtarget.is_cdna())];
        let mut bus = Bus { room, literal: None, registers: SmallVec::new() };
        let mut chosen = 0;
        // What is in a VGPR anyway comes last, since it costs least to leave it there.
        let mut waiting = SmallVec::<[&SourceSlot; 3]>::new();
        for slot in &shape.sources {
            chosen |= 1 << slot.position;
            let operand = instruction.operands(self.function)[slot.position];
            match self.resolve(operand).filter(|&it| !self.is_lazy(it)) {
                Some(piece) if piece.bank(self.function) == Bank::Vector => {
                    if matches!(self.known(piece), Known::Scalar(_) | Known::Constant(_)) {
                        waiting.push(slot);
                    } else {
                        instruction.operands_mut(self.function)[slot.position] =
                            piece.put_in(operand);
                    }
                }
                _ => self.choose(instruction, shape, slot, &mut bus),
            }
        }
        waiting.into_iter().for_each(|slot| self.choose(instruction, shape, slot, &mut bus));
        chosen
    }

    /// Whether a source may be a constant. Beside gfx942's literal, all others must end up in VGPRs.
    fn may_hold(
        &self,
        instruction: &MachineInst,
        shape: &Shape,
        slot: &SourceSlot,
        bits: i64,
    ) -> bool {
        let operands = instruction.operands(self.function);
        let stays = |other: &SourceSlot| match self.known_operand(operands[other.position]) {
            _ if other.position == slot.position => false,
            Known::Constant(its) => {
                other.kind.inline(its).is_some()
                    || other.kind.literal(its) == slot.kind.literal(bits)
            }
            known => known == Known::Undefined,
        };
        !self.subtarget.is_cdna()
            || !shape.has(traits::VALU)
            || slot.kind.inline(bits).is_some()
            || takes_literal(shape, operands, slot) && !shape.sources.iter().any(stays)
    }

    fn choose(
        &mut self,
        instruction: &MachineInst,
        shape: &Shape,
        slot: &SourceSlot,
        bus: &mut Bus,
    ) {
        let operands = instruction.operands(self.function);
        let modifiers = slot.modifiers.and_then(|at| operands[at].immediate()).unwrap_or(0);
        let takes_constants = modifiers == 0
            || shape.has(traits::PACKED)
                && modifiers & NEGATIONS == 0
                && slot.kind != Source::Small;
        // A pair of `f32` would read a constant as one lane.
        let takes_constants =
            takes_constants && !(shape.has(traits::PACKED) && slot.kind == Source::B64);
        let (operand, count) = (
            operands[slot.position],
            1 + u32::from(matches!(slot.kind, Source::B64 | Source::F64)),
        );
        let piece = self.resolve(operand);
        let known = match (piece, operand) {
            (Some(piece), _) => self.known(piece),
            (_, Operand::Immediate(bits)) => Known::Constant(bits),
            (_, Operand::Float(_, bits)) => Known::Constant(bits as i64),
            // A symbol, or a register that only the scalar unit is given.
            _ => return,
        };
        let new = match known {
            Known::Undefined if takes_constants => Some(Operand::Immediate(0)),
            Known::Constant(bits)
                if takes_constants
                    && self.may_hold(instruction, shape, slot, bits)
                    && bus.takes_constant(slot.kind, bits) =>
            {
                Some(Operand::Immediate(bits))
            }
            Known::Constant(_) | Known::Undefined => {
                let bits = if let Known::Constant(bits) = known { bits } else { 0 };
                let lazy = self.new_lazy(Bank::Scalar, count, Known::Constant(bits));
                Some(self.shared(lazy).input()).filter(|&it| bus.takes_register(it))
            }
            Known::Scalar(scalar) => Some(scalar.input()).filter(|&it| bus.takes_register(it)),
            Known::Fixed(register) => {
                Some(Operand::input(register)).filter(|&it| bus.takes_register(it))
            }
            _ => piece.map(|it| it.input()).filter(|&it| bus.takes_register(it)),
        };
        debug_assert!(new.is_some() || slot.takes_vector, "a scalar operand always has room");
        let new = new.unwrap_or_else(|| {
            let vector = match piece {
                Some(piece) => self.in_bank(piece, Bank::Vector),
                None => self.new_lazy(Bank::Vector, count, known),
            };
            self.shared(vector).input()
        });
        instruction.operands_mut(self.function)[slot.position] = new;
    }
}
