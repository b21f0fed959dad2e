//! The instructions that give a value which is known already, or that become others.

use super::Optimizer;
use super::values::{Dwords, Known};
use crate::gcn::code::{OperandExt, Operands};
use crate::gcn::native::pieces::{Piece, extent, usual_class};
use crate::gcn::native::shape::{Shape, shape};
use crate::gcn::registers::{Bank, dwords};
use crate::gcn::{Generation, RegClass, Role};
use isel_runtime::{InstId, MachineInst, NodeFlags, Operand, RegClassId, VirtReg};
use smallvec::{SmallVec, smallvec};

/// How many instructions back a clamp looks for the one that it can become part of.
const CLAMP_REACH: usize = 8;
/// The modifiers of a packed source that is read as it is.
const HALVES_IN_PLACE: i64 = 8;

impl Optimizer<'_> {
    /// What stands for an instruction's only result, if the instruction itself is not needed.
    #[inline]
    pub(super) fn simplify(
        &mut self,
        instruction: &MachineInst,
        shape: &Shape,
        result: VirtReg,
    ) -> Option<Piece> {
        let operand = |this: &Self, position: usize| instruction.operands(this.function)[position];
        match (instruction.opcode, shape.role) {
            (InstId::COPY, _) | (_, Role::GivesSource) => self.copy(result, operand(self, 1)),
            (InstId::IMPLICIT_DEF, _) => Some(self.make_lazy(result, Known::Undefined)),
            (InstId::REG_SEQUENCE | InstId::INSERT_SUBREG, _) => {
                Some(self.put_together(instruction, result))
            }
            (_, Role::ReadLane) => match self.known(self.resolve(operand(self, 1))?) {
                Known::Scalar(scalar) => Some(scalar),
                known @ (Known::Constant(_) | Known::Fixed(_)) => {
                    Some(self.make_lazy(result, known))
                }
                _ => None,
            },
            (_, Role::WideSum) => Some(self.wide_sum(instruction, shape, result)),
            (_, Role::NoteLeavers) => {
                let (masks, class) = (self.masks, self.function.class_of(result));
                let leaving = self.compute(
                    masks.and,
                    class,
                    &[Operand::input(masks.active), operand(self, 1)],
                );
                Some(self.compute(masks.or, class, &[leaving.input(), operand(self, 2)]))
            }
            _ if instruction.live_implicit_defs != 0 => None,
            (_, Role::Clamping) => self.clamped(instruction, shape),
            (opcode, role) => {
                let is_logic =
                    [self.masks.and, self.masks.or, self.masks.and_not].contains(&opcode);
                let masked = is_logic.then(|| self.mask_logic(instruction, result)).flatten();
                masked.or_else(|| {
                    (role == Role::Summing).then(|| self.sum(instruction, shape, result))?
                })
            }
        }
    }

    /// Visits a new instruction, and gives its result.
    fn compute(&mut self, opcode: InstId, class: RegClassId, inputs: &[Operand]) -> Piece {
        let result = self.new_value(class);
        let operands: Operands = [Operand::def(result)].iter().chain(inputs).copied().collect();
        let instruction = self.function.new_instruction(opcode, &operands);
        self.visit(instruction);
        self.values[result.index()].alias
    }

    fn copy(&mut self, result: VirtReg, source: Operand) -> Option<Piece> {
        let (class, bank) = (self.function.class_of(result), Bank::of(self.function, result));
        let constant = |bits: i64| {
            Known::Constant(if dwords(class) == 1 { (bits as i32).into() } else { bits })
        };
        match source {
            // The register of a tail call's address must outlast the epilogue.
            _ if class == RegClass::CCR_SGPR_64.id() => None,
            Operand::Immediate(bits) => Some(self.make_lazy(result, constant(bits))),
            Operand::Float(_, bits) => Some(self.make_lazy(result, constant(bits as i64))),
            _ if source.as_virtual().is_none() => {
                let register =
                    source.physical().filter(|&it| self.is_stable(it) && dwords(class) == 1)?;
                Some(self.make_lazy(result, Known::Fixed(register)))
            }
            _ if source.part().is_some_and(|it| extent(it).1 > 1) => {
                let parts: Dwords =
                    self.dwords_of(source).into_iter().map(|it| self.in_bank(it, bank)).collect();
                Some(self.tuple(result, &parts))
            }
            _ => Some(self.in_bank(self.resolve(source)?, bank)),
        }
    }

    fn put_together(&mut self, instruction: &MachineInst, result: VirtReg) -> Piece {
        let (bank, count) =
            (Bank::of(self.function, result), dwords(self.function.class_of(result)));
        let operands = Operands::from_slice(instruction.operands(self.function));
        let is_insertion = instruction.opcode == InstId::INSERT_SUBREG;
        let mut parts: SmallVec<[Option<Piece>; 8]> = match is_insertion {
            true => self.dwords_of(operands[1]).into_iter().map(Some).collect(),
            false => smallvec![None; count as usize],
        };
        for pair in operands[1 + usize::from(is_insertion)..].chunks_exact(2) {
            let (source, Operand::SubRegIndex(index)) = (pair[0], pair[1]) else { continue };
            let source = match source.as_virtual() {
                Some(_) => source,
                None => self
                    .compute(InstId::COPY, usual_class(bank, extent(index).1.into()), &[source])
                    .input(),
            };
            let places = parts[extent(index).0.into()..].iter_mut();
            places.zip(self.dwords_of(source)).for_each(|(place, part)| *place = Some(part));
        }
        let in_bank = |part| match part {
            Some(part) => self.in_bank(part, bank),
            None => self.new_lazy(bank, 1, Known::Undefined),
        };
        let parts: Dwords = parts.into_iter().map(in_bank).collect();
        self.tuple(result, &parts)
    }

    pub(super) fn known_operand(&self, operand: Operand) -> Known {
        match operand {
            Operand::Immediate(bits) => Known::Constant(bits),
            _ => self.resolve(operand).map_or(Known::Nothing, |it| self.known(it)),
        }
    }

    /// The addresses of stack objects have only now become constants.
    fn sum(&mut self, instruction: &MachineInst, shape: &Shape, result: VirtReg) -> Option<Piece> {
        let operands = instruction.operands(self.function);
        let [first, second] = [0, 1].map(|at| operands[shape.sources[at].position]);
        match [first, second].map(|it| self.known_operand(it)) {
            [_, Known::Constant(0)] => self.copy(result, first),
            [Known::Constant(0), _] => self.copy(result, second),
            _ => None,
        }
    }

    /// Notes which masks are clear for the lanes that are off, and leaves out what only makes one so.
    fn mask_logic(&mut self, instruction: &MachineInst, result: VirtReg) -> Option<Piece> {
        let (masks, within) = (self.masks, Known::Within(self.epoch));
        let inputs = [1, 2].map(|at| instruction.operands(self.function)[at]);
        let is_active = inputs.map(|it| it.physical() == Some(masks.active));
        let is_within = [0, 1].map(|at| is_active[at] || self.known_operand(inputs[at]) == within);
        let stays_within = match instruction.opcode {
            opcode
                if opcode == masks.and && is_within == [true; 2] && is_active.contains(&true) =>
            {
                return inputs.into_iter().find_map(|it| self.resolve(it));
            }
            opcode if opcode == masks.and => is_within.contains(&true),
            opcode if opcode == masks.or => is_within == [true; 2],
            _ => is_within[0],
        };
        if stays_within {
            self.value_mut(result).known = within;
        }
        None
    }

    fn wide_sum(&mut self, sum: &MachineInst, shape: &Shape, result: VirtReg) -> Piece {
        let (bank, with) = (Bank::of(self.function, result), shape.with());
        let sources = [1, 2].map(|at| {
            let source = sum.operands(self.function)[at];
            self.resolve(source)
                .unwrap_or_else(|| self.new_lazy(Bank::Scalar, 2, self.known_operand(source)))
        });
        let [low, high] = [0, 1].map(|half| sources.map(|it| self.dword_of(it, half)));
        let word = usual_class(bank, 1);
        // A vector instruction ends in its clamp bit.
        let inputs = |sources: [Piece; 2], carry: Option<Operand>| -> Operands {
            let all = sources.map(Piece::input).into_iter().chain(carry);
            all.chain((bank == Bank::Vector).then_some(Operand::Immediate(0))).collect()
        };
        if self.known(low[1]) == Known::Constant(0) {
            let parts =
                [self.in_bank(low[0], bank), self.compute(with[2], word, &inputs(high, None))];
            return self.tuple(result, &parts);
        }
        if let Some(&whole) = with.get(3).filter(|_| self.subtarget.generation >= Generation::Gfx12)
        {
            return self.compute(whole, usual_class(bank, 2), &inputs(sources, None));
        }
        let mut key = Operands::from_slice(&[Operand::def(result)]);
        key.extend(low.into_iter().chain(high).map(|it| self.key_of(it)));
        let key = self.function.new_instruction(sum.opcode, &key);
        self.once(key, |this| {
            let mut carry = None;
            let parts = [(with[0], low), (with[1], high)].map(|(opcode, sources)| {
                let half = this.new_value(word);
                let mask = usual_class(Bank::Scalar, this.masks.lanes / 32);
                let flag = (bank == Bank::Vector).then(|| this.new_value(mask));
                let mut operands: Operands =
                    [half].into_iter().chain(flag).map(Operand::def).collect();
                operands.extend(inputs(
                    sources,
                    std::mem::replace(&mut carry, flag.map(Operand::input)),
                ));
                let mut instruction = this.function.new_instruction(opcode, &operands);
                instruction.live_implicit_defs = u8::from(flag.is_none() && opcode == with[0]);
                this.choose_sources(&instruction, self::shape(opcode));
                this.place(instruction);
                Piece::whole(half)
            });
            this.value_mut(result).alias = this.tuple(result, &parts);
        });
        self.values[result.index()].alias
    }

    /// Has the instruction that makes a clamp's source do it again, with the clamp. It then mostly is dead.
    fn clamped(&mut self, clamp: &MachineInst, shape: &Shape) -> Option<Piece> {
        let ((ty, bit), operands) = (shape.clamp?, clamp.operands(self.function));
        let [first, second] = [0, 1].map(|at| self.resolve(operands[shape.sources[at].position]));
        let source = first.filter(|it| first == second && it.dword.is_none())?.register;
        let is_plain = |(at, it): (usize, &Operand)| {
            let are_halves =
                ty.is_vector() && shape.sources.iter().any(|it| it.modifiers == Some(at));
            let plain = if are_halves { HALVES_IN_PLACE } else { i64::from(at == bit) };
            it.immediate().is_none_or(|it| it == plain)
        };
        operands.iter().enumerate().all(is_plain).then_some(())?;
        let recent = self.function.block(self.block).instructions.iter().rev().take(CLAMP_REACH);
        let maker = *recent
            .take_while(|it| {
                self::shape(it.opcode).is_pure && !it.flags.contains(NodeFlags::STRICT)
            })
            .find(|it| {
                it.operands(self.function).first().and_then(|it| it.virtual_def()) == Some(source)
            })?;
        let (_, bit) = self::shape(maker.opcode).clamp.filter(|it| it.0 == ty)?;
        let mut inputs = Operands::from_slice(maker.operands(self.function));
        (inputs[bit] == Operand::Immediate(0)).then(|| {
            inputs[bit] = Operand::Immediate(1);
            self.compute(maker.opcode, self.function.class_of(source), &inputs[1..])
        })
    }
}
