//! Cuts values into the lives that the allocator can place with no moves. The function is in SSA form.
//!
//! A tuple is split after its last use as a whole, so that its dwords die one by one. A value that goes into a
//! tuple is read there from then on, and so needs no second register. A load keeps even the dwords that nothing
//! reads until its first reader: whatever took their registers would have to wait for it.

use super::pieces::Piece;
use super::shape::shape;
use crate::gcn::code::{FunctionExt, OperandExt, dword};
use crate::gcn::facts::Facts;
use crate::gcn::registers::{Bank, dwords};
use crate::gcn::{RegClass, reg};
use isel_codegen::analysis::Flow;
use isel_runtime::{
    BlockId, InstFlags, InstId, MachineFunction, MachineInst, Operand, RegFlags, VirtReg,
};
use smallvec::SmallVec;

/// A mask that lives for more instructions leaves VCC to others.
const SHORT_LIFE: u32 = 24;

/// Positions number the instructions and the ends of blocks, in the flow's order.
#[derive(Clone, Copy)]
struct Value {
    /// Its first dword in `Splitter::dwords`.
    first: u32,
    block: BlockId,
    made_at: u32,
    /// Where it is last read whole, or else made.
    last_whole: u32,
    /// Whether it is a mask that an instruction would rather have in VCC.
    wants_vcc: bool,
    /// Whether it is a loaded tuple, to be split before its first reader.
    is_under_way: bool,
}

#[derive(Clone, Copy)]
struct Dword {
    /// Where it is last read alone.
    last_read: u32,
    /// Where its readers find it now.
    place: Piece,
    /// The dword whose readers find it here: itself, or one that went into this tuple.
    guest: u32,
}

struct Splitter<'a> {
    function: &'a mut MachineFunction,
    values: Vec<Value>,
    dwords: Vec<Dword>,
    /// By block: the positions of its start, of its first terminator and of its end.
    blocks: Vec<[u32; 3]>,
}

pub(super) fn run(function: &mut MachineFunction, flow: &Flow<BlockId>) {
    let mut splitter = Splitter::new(function, flow);
    splitter.prefer_vcc();
    flow.order.iter().for_each(|&block| splitter.split_block(block));
    flow.order.iter().for_each(|&block| splitter.feed_phis(block, flow));
}

impl<'a> Splitter<'a> {
    fn new(function: &'a mut MachineFunction, flow: &Flow<BlockId>) -> Self {
        let unmade = Value {
            first: u32::MAX,
            block: BlockId(0),
            made_at: 0,
            last_whole: 0,
            wants_vcc: false,
            is_under_way: false,
        };
        let (values, blocks) =
            (vec![unmade; function.registers().len()], vec![[0; 3]; function.blocks().len()]);
        let mut this = Self { dwords: Vec::with_capacity(values.len()), function, values, blocks };
        for index in 0..this.function.live_ins.len() {
            this.define(this.function.live_ins[index].1, BlockId(0), 0);
        }
        let mut position = 0;
        for &block in &flow.order {
            let start = position + 1;
            position = start;
            for index in 0..this.function.visit(block).phis.len() {
                let result = this.function.block(block).phis[index].operands(this.function)[0];
                result.as_virtual().inspect(|&it| this.define(it, block, start));
            }
            for index in 0..this.function.block(block).instructions.len() {
                position += 1;
                this.note(this.function.block(block).instructions[index], block, position);
            }
            position += 1;
            this.blocks[block.index()] =
                [start, start + 1 + this.function.first_terminator(block) as u32, position];
        }
        for block in this.function.block_ids() {
            for index in 0..this.function.visit(block).phis.len() {
                let phi = this.function.block(block).phis[index];
                for at in (1..phi.operands(this.function).len()).step_by(2) {
                    if let [input, Operand::Block(from), ..] = phi.operands(this.function)[at..] {
                        Piece::of(input).inspect(|&it| this.read(it, this.blocks[from.index()][2]));
                    }
                }
            }
        }
        this
    }

    fn define(&mut self, register: VirtReg, block: BlockId, position: u32) {
        let (first, count) = (self.dwords.len() as u32, dwords(self.function.class_of(register)));
        let value = &mut self.values[register.index()];
        *value = Value { first, block, made_at: position, last_whole: position, ..*value };
        self.dwords.extend((0..count).map(|at| {
            let place = Piece { register, dword: (count > 1).then_some(at as u8) };
            Dword { last_read: 0, place, guest: first + at }
        }));
    }

    fn note(&mut self, instruction: MachineInst, block: BlockId, position: u32) {
        let (mut masks, operands) =
            (shape(instruction.opcode).masks, instruction.operands(self.function));
        if instruction.opcode == InstId::COPY
            && matches!(operands[0].physical(), Some(reg::VCC | reg::VCC_LO))
        {
            masks = 0b10;
        }
        for at in 0..operands.len() {
            let operand = instruction.operands(self.function)[at];
            let Some(piece) = Piece::of(operand) else { continue };
            if operand.has_flags(RegFlags::DEF) {
                self.define(piece.register, block, position);
            } else {
                self.read(piece, position);
            }
            self.values[piece.register.index()].wants_vcc |=
                at < 32 && masks >> at & 1 != 0 && piece.dword.is_none();
        }
    }

    fn read(&mut self, piece: Piece, position: u32) {
        if let Some(index) = self.index_of(piece) {
            self.dwords[index].last_read = self.dwords[index].last_read.max(position);
        }
        let value = &mut self.values[piece.register.index()];
        if piece.dword.is_none() {
            value.last_whole = value.last_whole.max(position);
        }
    }

    /// The dword that a piece is, unless it is a whole tuple.
    #[inline]
    fn index_of(&self, piece: Piece) -> Option<usize> {
        let first = self.values.get(piece.register.index())?.first as usize;
        (piece.dwords(self.function) == 1).then(|| first + usize::from(piece.dword.unwrap_or(0)))
    }

    fn prefer_vcc(&mut self) {
        let wide = Facts::of(self.function).subtarget.masks().lanes == 64;
        let class = if wide { RegClass::VccFirst_64 } else { RegClass::VccFirst_32 };
        for (register, value) in
            self.function.registers().zip(&self.values).filter(|it| it.1.wants_vcc)
        {
            if value.last_whole - value.made_at <= SHORT_LIFE
                && value.last_whole < self.blocks[value.block.index()][2]
            {
                self.function.set_class(register, class);
            }
        }
    }

    /// Whether a tuple's last use as a whole is in the body of its own block.
    fn is_split(&self, tuple: VirtReg) -> bool {
        let value = &self.values[tuple.index()];
        value.last_whole < self.blocks[value.block.index()][1] && value.made_at != 0
    }

    fn split_block(&mut self, block: BlockId) {
        let code = self.function.take_instructions(block);
        self.function.block_mut(block).instructions.reserve(code.len() + code.len() / 2);
        self.function.switch_to(block);
        let start = self.blocks[block.index()][0];
        for index in 0..self.function.block(block).phis.len() {
            let phi = self.function.block(block).phis[index];
            self.function.set_place(phi.place);
            phi.operands(self.function)[0].as_virtual().inspect(|&it| self.split_after(it, start));
        }
        for (position, instruction) in (start + 1..).zip(code) {
            let (mut tuples, mut sources) =
                (SmallVec::<[VirtReg; 4]>::new(), SmallVec::<[_; 8]>::new());
            self.function.set_place(instruction.place);
            for at in 0..instruction.operands(self.function).len() {
                let operand = instruction.operands(self.function)[at];
                let Some(piece) = Piece::of(operand) else { continue };
                let Some(index) = self.index_of(piece) else {
                    tuples.extend((!tuples.contains(&piece.register)).then_some(piece.register));
                    continue;
                };
                let value = &mut self.values[piece.register.index()];
                if std::mem::take(&mut value.is_under_way)
                    && value.block == block
                    && position < self.blocks[block.index()][1]
                {
                    self.split(piece.register, position - 1);
                }
                instruction.operands_mut(self.function)[at] =
                    self.dwords[index].place.put_in(operand);
                if instruction.opcode == InstId::REG_SEQUENCE {
                    sources.push((at, piece.register, index));
                }
            }
            self.function.push(instruction);
            for (at, source, index) in sources {
                self.take_in(&instruction, at, (source, index), position);
            }
            let is_load = shape(instruction.opcode).flags.contains(InstFlags::MAY_LOAD);
            for tuple in tuples {
                let count = dwords(self.function.class_of(tuple)) as usize;
                let value = &mut self.values[tuple.index()];
                value.is_under_way = is_load
                    && [value.made_at, value.last_whole] == [position; 2]
                    && self.dwords[value.first as usize..][..count]
                        .iter()
                        .any(|it| it.last_read == 0);
                if !value.is_under_way {
                    self.split_after(tuple, position);
                }
            }
        }
    }

    /// Has the later readers of a tuple's source read it in the tuple.
    fn take_in(
        &mut self,
        sequence: &MachineInst,
        at: usize,
        (source, index): (VirtReg, usize),
        position: u32,
    ) {
        let operands = sequence.operands(self.function);
        let (Some(tuple), Operand::SubRegIndex(part)) =
            (operands[0].as_virtual(), operands[at + 1])
        else {
            return;
        };
        let (Dword { last_read, place, .. }, host) =
            (self.dwords[index], self.values[tuple.index()]);
        let piece = Piece { register: tuple, dword: Some(super::pieces::extent(part).0) };
        if last_read > position
            && place.dword.is_none()
            && place.class(self.function) == piece.class(self.function)
            && self.values[source.index()].block == host.block
            && (self.is_split(tuple) || dwords(self.function.class_of(tuple)) == 2)
        {
            let slot = self.index_of(piece).expect("it is a dword");
            // The tuple's own dword must have no readers: there would be two to serve after the split.
            if self.dwords[slot].last_read == 0 {
                (self.dwords[index].place, self.dwords[slot].guest) = (piece, index as u32);
            }
        }
    }

    fn split_after(&mut self, tuple: VirtReg, position: u32) {
        let (value, count) = (self.values[tuple.index()], dwords(self.function.class_of(tuple)));
        if count > 1 && value.last_whole == position && self.is_split(tuple) {
            self.split(tuple, position);
        }
    }

    /// Copies out the dwords that are read after a position.
    fn split(&mut self, tuple: VirtReg, position: u32) {
        let (value, count) = (self.values[tuple.index()], dwords(self.function.class_of(tuple)));
        for at in 0..count {
            let guest = self.dwords[(value.first + at) as usize].guest as usize;
            if self.dwords[guest].last_read > position {
                let class = Piece { register: tuple, dword: Some(0) }.class(self.function);
                let alone = self.function.compute(
                    InstId::COPY,
                    class,
                    &[Operand::part_of(tuple, dword(at))],
                );
                self.dwords[guest].place = Piece::whole(alone);
            }
        }
    }

    /// Gives each `PHI` whole registers. On an edge that has no room for moves, each has one of its own.
    fn feed_phis(&mut self, block: BlockId, flow: &Flow<BlockId>) {
        let (start, mut taken) = (self.blocks[block.index()][0], rustc_hash::FxHashSet::default());
        for index in 0..self.function.visit(block).phis.len() {
            let phi = self.function.block(block).phis[index];
            let result = phi.operands(self.function)[0].as_virtual().expect("a `PHI` has a result");
            for at in (1..phi.operands(self.function).len()).step_by(2) {
                let [input, Operand::Block(from), ..] = phi.operands(self.function)[at..] else {
                    continue;
                };
                let old = Piece::of(input).expect("a `PHI` reads registers");
                let (value, dword) = (
                    self.values[old.register.index()],
                    self.index_of(old).map(|it| self.dwords[it]),
                );
                let mut new = dword.map_or(old, |it| it.place);
                let is_critical = self.function.block(from).successors().len() > 1
                    && flow.rank(from) < flow.rank(block);
                let lives_on = || {
                    dword.map_or(value.last_whole, |it| it.last_read) >= start
                        || flow
                            .loops_around(from)
                            .next()
                            .is_some_and(|it| !flow.is_in_loop(value.block, it))
                };
                let is_late = value.block == from && value.made_at >= self.blocks[from.index()][1];
                let is_vector = Bank::of(self.function, result) != Bank::Scalar;
                if new.dword.is_some()
                    || is_critical
                        && is_vector
                        && !is_late
                        && (lives_on() || !taken.insert((from, new.register)))
                {
                    let class = self.function.class_of(result);
                    let end = self.function.first_terminator(from);
                    let copy = self.function.new_register(class);
                    self.function.set_place(phi.place);
                    let instruction = self
                        .function
                        .new_instruction(InstId::COPY, &[Operand::def(copy), new.input()]);
                    self.function.block_mut(from).instructions.insert(end, instruction);
                    new = Piece::whole(copy);
                }
                phi.operands_mut(self.function)[at] = new.input();
            }
        }
    }
}
