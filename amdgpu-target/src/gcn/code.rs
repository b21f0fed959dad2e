//! Shorthands for the passes that read and change machine code.

use super::{Features, MASK_SETS, MaskSet, Subtarget, TABLES, reg, tuple};
use isel_runtime::{
    BlockId, InstDesc, InstFlags, InstId, MachineFunction, MachineInst, Operand, PhysReg,
    RegClassId, RegFlags, Register, SubRegIndex, VirtReg,
};
use smallvec::SmallVec;

pub(super) type Operands = SmallVec<[Operand; 12]>;

#[inline(always)]
pub(super) fn desc(opcode: InstId) -> InstDesc<'static> {
    TABLES.description.instruction(opcode)
}

impl Subtarget {
    pub(super) fn masks(&self) -> &'static MaskSet {
        let lanes = if self.has(Features::WAVE32) { 32 } else { 64 };
        MASK_SETS.iter().find(|set| set.lanes == lanes).expect("each size of wave has a row")
    }
}

/// The index of a tuple's dword.
#[inline]
pub(super) fn dword(number: u32) -> SubRegIndex {
    tuple::DWORDS[number as usize]
}

/// Whether a number is an inline constant of any integer operand.
#[inline]
pub(super) fn is_inline_integer(value: i64) -> bool {
    (-16..=64).contains(&value)
}

pub(super) trait OperandExt: Copy {
    fn named(self) -> Option<Register>;
    fn physical(self) -> Option<PhysReg>;
    fn part(self) -> Option<SubRegIndex>;
    fn virtual_def(self) -> Option<VirtReg>;
    fn virtual_use(self) -> Option<VirtReg>;
    fn block(self) -> Option<BlockId>;
    fn immediate(self) -> Option<i64>;
    /// The same use of the whole of another register.
    fn naming(self, register: impl Into<Register>) -> Self;
}

impl OperandExt for Operand {
    #[inline]
    fn named(self) -> Option<Register> {
        if let Self::Register { register, .. } = self { Some(register) } else { None }
    }

    #[inline]
    fn physical(self) -> Option<PhysReg> {
        if let Some(Register::Physical(register)) = self.named() { Some(register) } else { None }
    }

    #[inline]
    fn part(self) -> Option<SubRegIndex> {
        if let Self::Register { part, .. } = self { part } else { None }
    }

    #[inline]
    fn virtual_def(self) -> Option<VirtReg> {
        self.as_virtual().filter(|_| self.has_flags(RegFlags::DEF))
    }

    #[inline]
    fn virtual_use(self) -> Option<VirtReg> {
        self.as_virtual().filter(|_| !self.has_flags(RegFlags::DEF))
    }

    #[inline]
    fn block(self) -> Option<BlockId> {
        if let Self::Block(block) = self { Some(block) } else { None }
    }

    #[inline]
    fn immediate(self) -> Option<i64> {
        if let Self::Immediate(value) = self { Some(value) } else { None }
    }

    #[inline]
    fn naming(mut self, new: impl Into<Register>) -> Self {
        if let Self::Register { register, part, .. } = &mut self {
            (*register, *part) = (new.into(), None);
        }
        self
    }
}

pub(super) trait FunctionExt {
    /// Appends an instruction with one result, in a new register.
    fn compute(
        &mut self,
        opcode: impl Into<InstId>,
        class: impl Into<RegClassId>,
        inputs: &[Operand],
    ) -> VirtReg;

    /// Appends an instruction whose first implicit def is read.
    fn emit_setting(&mut self, opcode: impl Into<InstId>, operands: &[Operand]);

    /// Appends a `REG_SEQUENCE` of dwords.
    fn join(&mut self, whole: VirtReg, dwords: impl IntoIterator<Item = Operand>);

    /// The position of a block's first terminator, or else its length.
    fn first_terminator(&self, block: BlockId) -> usize;

    /// The last position in a block for code that may overwrite SCC: before the terminators, and before
    /// what sets the fixed registers that they read.
    fn end_of_body(&self, block: BlockId) -> usize;

    /// Has `add` append to the body of a block.
    fn extend_body<R>(&mut self, block: BlockId, add: impl FnOnce(&mut Self) -> R) -> R;

    /// Moves the edges that leave a block to one that has none, which takes its place in `PHI`s.
    fn hand_over_edges(&mut self, from: BlockId, to: BlockId);
}

impl FunctionExt for MachineFunction {
    fn compute(
        &mut self,
        opcode: impl Into<InstId>,
        class: impl Into<RegClassId>,
        inputs: &[Operand],
    ) -> VirtReg {
        let result = self.new_register(class);
        let mut operands = Operands::new();
        operands.push(Operand::def(result));
        operands.extend_from_slice(inputs);
        self.emit(opcode, &operands);
        result
    }

    fn emit_setting(&mut self, opcode: impl Into<InstId>, operands: &[Operand]) {
        let mut instruction = self.new_instruction(opcode, operands);
        instruction.live_implicit_defs = 1;
        self.push(instruction);
    }

    fn join(&mut self, whole: VirtReg, dwords: impl IntoIterator<Item = Operand>) {
        let parts =
            dwords.into_iter().zip(0..).flat_map(|(it, at)| [it, Operand::SubRegIndex(dword(at))]);
        let operands: Operands = [Operand::def(whole)].into_iter().chain(parts).collect();
        self.emit(InstId::REG_SEQUENCE, &operands);
    }

    fn first_terminator(&self, block: BlockId) -> usize {
        let code = &self.block(block).instructions;
        let ends = |it: &&MachineInst| desc(it.opcode).flags.contains(InstFlags::TERMINATOR);
        code.len() - code.iter().rev().take_while(ends).count()
    }

    fn end_of_body(&self, block: BlockId) -> usize {
        let (code, end) = (&self.block(block).instructions, self.first_terminator(block));
        let is_fixed_copy = |it: &&MachineInst| {
            it.opcode == InstId::COPY && it.operands(self)[0].physical().is_some()
        };
        match code.get(end) {
            Some(branch) if desc(branch.opcode).implicit_uses.contains(&reg::SCC) => end - 1,
            _ => end - code[..end].iter().rev().take_while(is_fixed_copy).count(),
        }
    }

    fn extend_body<R>(&mut self, block: BlockId, add: impl FnOnce(&mut Self) -> R) -> R {
        let end = self.end_of_body(block);
        let ending: SmallVec<[_; 4]> = self.block_mut(block).instructions.drain(end..).collect();
        self.switch_to(block);
        ending.first().inspect(|first| self.set_place(first.place));
        let result = add(self);
        self.block_mut(block).instructions.extend(ending);
        result
    }

    fn hand_over_edges(&mut self, from: BlockId, to: BlockId) {
        while let Some(&edge) = self.block(from).successors().first() {
            self.remove_edge(from, edge.target);
            self.add_edge(to, edge.target, edge.probability);
            for position in 0..self.block(edge.target).phis.len() {
                let phi = self.block(edge.target).phis[position];
                let sources = phi.operands_mut(self).iter_mut();
                sources
                    .filter(|it| it.block() == Some(from))
                    .for_each(|it| *it = Operand::Block(to));
            }
        }
    }
}
