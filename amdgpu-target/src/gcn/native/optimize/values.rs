//! What is known of each value, and the registers of those that have none until something needs one.

use super::Optimizer;
use crate::gcn::code::{OperandExt, Operands, dword};
use crate::gcn::native::pieces::{Piece, extent, usual_class};
use crate::gcn::native::shape::shape;
use crate::gcn::registers::Bank;
use crate::gcn::{Inst, Source};
use isel_runtime::{BlockId, InstId, MachineInst, Operand, PhysReg, RegClassId, VirtReg};
use smallvec::SmallVec;

pub(super) type Dwords = SmallVec<[Piece; 8]>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Known {
    Nothing,
    Undefined,
    /// A dword is sign-extended.
    Constant(i64),
    /// Each lane has this scalar value.
    Scalar(Piece),
    /// It is what this register always holds.
    Fixed(PhysReg),
    /// It is a mask that is clear for the lanes that are off in this epoch.
    Within(u32),
}

#[derive(Clone, Copy)]
pub(super) struct Value {
    /// What its users read.
    pub alias: Piece,
    pub known: Known,
    /// No instruction makes it: what is known of it says how to.
    pub is_lazy: bool,
    /// Where its dwords start in `Optimizer::dwords`, if it was put together.
    pub dwords: Option<u32>,
    pub block: BlockId,
}

impl Value {
    pub fn new(register: VirtReg) -> Self {
        let alias = Piece::whole(register);
        Self { alias, known: Known::Nothing, is_lazy: false, dwords: None, block: BlockId(0) }
    }
}

impl Optimizer<'_> {
    #[inline]
    pub(super) fn value_mut(&mut self, register: VirtReg) -> &mut Value {
        &mut self.values[register.index()]
    }

    pub(super) fn new_value(&mut self, class: impl Into<RegClassId>) -> VirtReg {
        let register = self.function.new_register(class);
        self.values.push(Value::new(register));
        register
    }

    /// Makes a register stand for what is known, with no instruction.
    pub(super) fn make_lazy(&mut self, register: VirtReg, known: Known) -> Piece {
        let value = self.value_mut(register);
        (value.known, value.is_lazy) = (known, true);
        Piece::whole(register)
    }

    pub(super) fn new_lazy(&mut self, bank: Bank, dwords: u32, known: Known) -> Piece {
        let register = self.new_value(usual_class(bank, dwords));
        self.make_lazy(register, known)
    }

    /// What an operand reads, if it is a virtual register or one dword of one.
    #[inline]
    pub(super) fn resolve(&self, operand: Operand) -> Option<Piece> {
        let whole = self.values[operand.as_virtual()?.index()].alias;
        Some(operand.part().map_or(whole, |part| self.dword_of(whole, extent(part).0)))
    }

    #[inline]
    pub(super) fn dword_of(&self, whole: Piece, number: u8) -> Piece {
        match self.values[whole.register.index()].dwords {
            _ if whole.dwords(self.function) == 1 => whole,
            Some(first) => self.dwords[first as usize + usize::from(number)],
            None => Piece { dword: Some(number), ..whole },
        }
    }

    /// The dwords of any virtual operand.
    pub(super) fn dwords_of(&self, operand: Operand) -> Dwords {
        let whole =
            self.values[operand.as_virtual().expect("it is a virtual register").index()].alias;
        let (first, count) = operand.part().map_or((0, whole.dwords(self.function) as u8), extent);
        (first..first + count).map(|number| self.dword_of(whole, number)).collect()
    }

    /// Whether a scalar value is the same in the target block as where it is made. After its loop it is not, for
    /// the lanes that left early.
    fn is_current(&self, scalar: Piece) -> bool {
        let made_in = self.values[scalar.register.index()].block;
        self.flow
            .loops_around(made_in)
            .next()
            .is_none_or(|it| self.flow.is_in_loop(self.target, it))
    }

    #[inline]
    pub(super) fn known(&self, piece: Piece) -> Known {
        let value = &self.values[piece.register.index()];
        match (value.known, piece.dword) {
            (Known::Scalar(scalar), _) if !value.is_lazy && !self.is_current(scalar) => {
                Known::Nothing
            }
            (known, None) => known,
            (Known::Undefined, _) => Known::Undefined,
            (Known::Constant(bits), Some(half)) => {
                Known::Constant(((bits >> (32 * half)) as i32).into())
            }
            (Known::Scalar(scalar), Some(number)) => {
                let part = self.dword_of(scalar, number);
                if self.is_lazy(part) { self.known(part) } else { Known::Scalar(part) }
            }
            _ => Known::Nothing,
        }
    }

    #[inline]
    pub(super) fn is_lazy(&self, piece: Piece) -> bool {
        self.values[piece.register.index()].is_lazy
    }

    /// What tells a value from others, though it may have no register.
    pub(super) fn key_of(&self, piece: Piece) -> Operand {
        match self.known(piece) {
            Known::Constant(bits) => Operand::Immediate(bits),
            Known::Fixed(register) => Operand::input(register),
            Known::Scalar(scalar) if self.is_lazy(piece) => scalar.input(),
            _ => piece.input(),
        }
    }

    /// The same value in a bank. Only a scalar one changes banks.
    pub(super) fn in_bank(&mut self, piece: Piece, bank: Bank) -> Piece {
        if piece.bank(self.function) == bank {
            return piece;
        }
        let count = piece.dwords(self.function);
        if self.is_lazy(piece) {
            return self.new_lazy(bank, count, self.known(piece));
        }
        if count > 2 {
            let parts = self.dwords_of(piece.input());
            if parts.iter().all(|&it| self.is_lazy(it)) {
                let parts: Dwords = parts.into_iter().map(|it| self.in_bank(it, bank)).collect();
                let result = self.new_value(usual_class(bank, count));
                return self.tuple(result, &parts);
            }
        }
        if self.flow.loops_around(self.values[piece.register.index()].block).next().is_none() {
            return self.new_lazy(bank, count, Known::Scalar(piece));
        }
        // Each lane must keep the value of its own last turn.
        let copy = self.new_value(usual_class(bank, count));
        self.value_mut(copy).known = Known::Scalar(piece);
        let instruction =
            self.function.new_instruction(InstId::COPY, &[Operand::def(copy), piece.input()]);
        self.add(instruction, shape(InstId::COPY));
        self.values[copy.index()].alias
    }

    /// The instruction that would give a lazy value a register.
    fn maker(&mut self, piece: Piece) -> (VirtReg, MachineInst) {
        let (bank, count) = (piece.bank(self.function), piece.dwords(self.function));
        let (opcode, source) = match self.known(piece) {
            Known::Constant(bits) => {
                let fits =
                    Source::B64.inline(bits).is_some() || Source::B64.literal(bits).is_some();
                let opcode = match (bank, count) {
                    (Bank::Scalar, 1) => Inst::S_MOV_B32,
                    (Bank::Scalar, _) if fits => Inst::S_MOV_B64,
                    (Bank::Scalar, _) => Inst::S_MOV_B64_IMM_PSEUDO,
                    (_, 1) => Inst::V_MOV_B32_e32,
                    _ => Inst::V_MOV_B64_PSEUDO,
                };
                (opcode.id(), Some(Operand::Immediate(bits)))
            }
            Known::Scalar(scalar) => (InstId::COPY, Some(scalar.input())),
            Known::Fixed(register) => (InstId::COPY, Some(Operand::input(register))),
            _ => (InstId::IMPLICIT_DEF, None),
        };
        let result = self.new_value(usual_class(bank, count));
        let operands: Operands = [Operand::def(result)].into_iter().chain(source).collect();
        (result, self.function.new_instruction(opcode, &operands))
    }

    /// The value in a register, which is its own if it had none: the user keeps or overwrites it.
    pub(super) fn own(&mut self, piece: Piece) -> Piece {
        if !self.is_lazy(piece) {
            return piece;
        }
        let (result, maker) = self.maker(piece);
        self.place(maker);
        Piece::whole(result)
    }

    /// The value in a register that other users may read too.
    #[inline]
    pub(super) fn shared(&mut self, piece: Piece) -> Piece {
        if !self.is_lazy(piece) || self.known(piece) == Known::Undefined {
            return self.own(piece);
        }
        let (result, maker) = self.maker(piece);
        self.add(maker, shape(maker.opcode));
        self.values[result.index()].alias
    }

    /// The tuple of some dwords, which are in its bank.
    pub(super) fn tuple(&mut self, result: VirtReg, parts: &[Piece]) -> Piece {
        let whole = Piece::whole(parts[0].register);
        if (0..).zip(parts).all(|(at, &it)| it == Piece { dword: Some(at), ..whole })
            && whole.dwords(self.function) as usize == parts.len()
        {
            return whole;
        }
        let known: SmallVec<[_; 8]> = parts.iter().map(|&it| self.known(it)).collect();
        if let [Known::Constant(low), Known::Constant(high)] = known[..] {
            return self.make_lazy(result, Known::Constant(high << 32 | i64::from(low as u32)));
        }
        let defined =
            (0..).zip(parts).zip(&known).filter(|it| *it.1 != Known::Undefined).map(|it| it.0);
        let mut key = Operands::from_slice(&[Operand::def(result)]);
        key.extend(
            defined
                .clone()
                .flat_map(|(at, &part)| [self.key_of(part), Operand::SubRegIndex(dword(at))]),
        );
        if key.len() == 1 {
            return self.make_lazy(result, Known::Undefined);
        }
        let key = self.function.new_instruction(InstId::REG_SEQUENCE, &key);
        self.once(key, |this| {
            let mut operands = Operands::from_slice(&[Operand::def(result)]);
            operands.extend(
                defined.flat_map(|(at, &part)| {
                    [this.own(part).input(), Operand::SubRegIndex(dword(at))]
                }),
            );
            let sequence = this.function.new_instruction(InstId::REG_SEQUENCE, &operands);
            this.place(sequence);
            this.value_mut(result).dwords = Some(this.dwords.len() as u32);
            this.dwords.extend(parts);
        });
        self.values[result.index()].alias
    }
}
