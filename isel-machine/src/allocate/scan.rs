//! Goes over the instructions of a block. Most need only a free register for their result.

use super::{Allocator, Birth};
use crate::coalesce::extraction;
use crate::error::Result;
use crate::operands::OperandExt;
use crate::registers::Reg;
use isel_runtime::{BlockId, Constraint, InstId, MachineInst, Operand, Register, VirtReg};
use smallvec::SmallVec;

impl Allocator<'_> {
    pub(super) fn scan(&mut self, block: BlockId) -> Result<()> {
        let mut old = std::mem::take(&mut self.function.block_mut(block).instructions);
        (self.block, self.position) = (block, self.live.blocks[block.index()].start);
        for value in self.live.live_out.of(block.index()) {
            self.values[value.index()].live_out_of = self.flow.rank(block) + 1;
        }
        for (position, instruction) in (self.position + 1..).zip(&old) {
            for value in
                instruction.operands(self.function).iter().filter_map(|it| it.virtual_use())
            {
                self.values[value.index()].last_use = position;
            }
        }
        self.code.reserve(old.len());
        if block == BlockId(0) {
            self.enter_function()?
        } else {
            self.enter_block()
        }

        let (mut body, terminators) = old.split_at(self.backend.first_terminator(&old));
        while let Some(first) = body.first() {
            // The parts of one tuple are taken out at once, so that each can stay where it is.
            let whole = |it| extraction(self.function, it).map(|it| it.1);
            let count = match whole(first) {
                Some(tuple) => body.iter().take_while(|&it| whole(it) == Some(tuple)).count(),
                None => 1,
            };
            let (group, rest) = body.split_at(count);
            self.position += count as u32;
            if count > 1 || !self.assign_plainly(*first, false) {
                self.step(group, false)?;
            }
            body = rest;
        }
        self.scan_terminators(terminators)?;
        self.leave_block();
        old.clear();
        let code = self.function.block_mut(block);
        code.instructions = std::mem::replace(&mut self.code, old);
        code.phis.clear();
        Ok(())
    }

    /// Nothing can stand between terminators, so they get their registers together.
    fn scan_terminators(&mut self, terminators: &[MachineInst]) -> Result<()> {
        let (mut graphs, mut busy) = (0, 0);
        for terminator in terminators {
            let (operands, desc) =
                (terminator.operands(self.function), self.backend.desc(terminator.opcode));
            let own = operands
                .iter()
                .filter_map(|it| it.as_virtual())
                .map(|it| 1 << self.graph_of(it).min(31));
            let own = own.fold(0, |all, bit| all | bit);
            let named = operands
                .iter()
                .filter_map(|it| it.physical())
                .chain(desc.implicit_defs.iter().copied());
            let clobbers = named.into_iter().any(|it| self.backend.manages(it))
                || self.backend.convention_of(terminator.opcode, operands).is_some();
            graphs |= if clobbers { u32::MAX } else { own };
            busy += usize::from(clobbers || own != 0);
        }
        self.blocks[self.block.index()].terminators_use = graphs;
        self.position += terminators.len() as u32;
        match terminators {
            _ if busy == 0 => self.code.extend(terminators),
            [first, rest @ ..]
                if busy == 1 && self.is_alone(first, rest) && self.assign_plainly(*first, true) =>
            {
                self.code.extend(rest)
            }
            _ => self.step(terminators, true)?,
        }
        Ok(())
    }

    fn is_alone(&self, first: &MachineInst, rest: &[MachineInst]) -> bool {
        rest.is_empty() || first.operands(self.function).iter().any(|it| it.as_virtual().is_some())
    }

    /// Does an instruction with no constraint whose inputs are in registers, if one is free for its result.
    #[inline]
    fn assign_plainly(&mut self, instruction: MachineInst, is_terminator: bool) -> bool {
        let (backend, opcode, operands) =
            (self.backend, instruction.opcode, instruction.operands(self.function));
        let (mut inputs, mut result) = (SmallVec::<[(VirtReg, Reg); 4]>::new(), None);
        for &operand in operands {
            match operand {
                Operand::Register {
                    register: Register::Virtual(value),
                    part: None,
                    constraint: Constraint::None,
                    ..
                } => match self.value(value).home {
                    Some(home) => inputs.push((value, home)),
                    None if operand.is_def() && result.is_none() && !is_terminator => {
                        result = Some(value)
                    }
                    None => return false,
                },
                Operand::Register { register: Register::Physical(it), .. }
                    if !backend.manages(it) => {}
                Operand::Register { .. } | Operand::SubRegIndex(_) => return false,
                _ => {}
            }
        }
        if backend.convention_of(opcode, operands).is_some()
            || backend.desc(opcode).implicit_defs.iter().any(|&it| backend.manages(it))
        {
            return false;
        }
        for &(value, _) in &inputs {
            self.note_read(value);
            if !self.survives(value) {
                self.release(value);
            }
        }
        let near = inputs.first().filter(|_| opcode == InstId::COPY).map(|it| it.1);
        let register = result.and_then(|value| self.pick(value, near, |it| self.is_free(it)));
        if result.is_some() && register.is_none() {
            inputs.iter().for_each(|&(value, home)| self.occupy(value, home));
            return false;
        }
        result.inspect(|&value| self.note_maker(value, instruction));
        let mut homes = inputs.iter().map(|it| it.1);
        for operand in instruction
            .operands_mut(self.function)
            .iter_mut()
            .filter(|it| it.as_virtual().is_some())
        {
            let home = if operand.is_def() { register } else { homes.next() };
            home.inspect(|&home| *operand = operand.naming(self.file.physical(home), None));
        }
        self.emit(instruction);
        if let Some((value, register)) = result.zip(register) {
            self.define(value, register, Some(self.code.len() as u32), instruction.place);
        }
        true
    }

    /// Keeps an instruction that can make its result again. Its operands must still be virtual.
    #[inline]
    pub(super) fn note_maker(&mut self, value: VirtReg, instruction: MachineInst) {
        if self.backend.is_rematerializable(instruction.opcode, instruction.operands(self.function))
        {
            self.value_mut(value).is_rematerialized = true;
            // Most of these die at once, and are never made again.
            if self.live.values[value.index()].end > self.position {
                self.makers.insert(value, instruction);
            }
        }
    }

    /// Appends an instruction that has its registers, unless it does nothing.
    #[inline]
    pub(super) fn emit(&mut self, instruction: MachineInst) {
        match (instruction.opcode, instruction.operands(self.function)) {
            (InstId::COPY, [to, from]) if to.physical() == from.physical() => {}
            (InstId::IMPLICIT_DEF, _) => {}
            _ => self.code.push(instruction),
        }
    }

    /// Notes that a value has been made in a register, before this position of the new code.
    #[inline]
    pub(super) fn define(
        &mut self,
        value: VirtReg,
        register: Reg,
        position: Option<u32>,
        place: u32,
    ) {
        if self.survives(value) {
            self.occupy(value, register);
            self.spread_hint(value, register);
            self.births.push(Birth { value, register, block: self.block, position, place });
        }
    }
}
