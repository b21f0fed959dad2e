//! Goes over the instructions of a block. Most need only a free register for their result.

use super::{Allocator, Birth};
use crate::coalesce::extraction;
use crate::error::Result;
use crate::operands::{OperandExt, parts};
use crate::registers::Reg;
use isel_runtime::{
    BlockId, Constraint, InstId, MachineInst, Operand, RegFlags, Register, VirtReg,
};
use smallvec::SmallVec;

impl Allocator<'_> {
    pub(super) fn scan(&mut self, block: BlockId) -> Result<()> {
        let mut old = self.function.take_instructions(block);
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
            let tuple = whole(first);
            let count = match tuple {
                Some(tuple) => body.iter().take_while(|&it| whole(it) == Some(tuple)).count(),
                None => 1,
            };
            let (group, rest) = body.split_at(count);
            self.position += count as u32;
            let is_done = match tuple {
                Some(tuple) => self.split_in_place(group, tuple),
                None => self.assign_plainly(*first, false) || self.join_in_place(*first),
            };
            if !is_done {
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

    /// Takes apart a tuple that dies, if each part can stay where it is.
    fn split_in_place(&mut self, copies: &[MachineInst], tuple: VirtReg) -> bool {
        let Some(home) = self.value(tuple).home.filter(|_| !self.survives(tuple)) else {
            return false;
        };
        let mut parts = SmallVec::<[(VirtReg, Reg); 8]>::new();
        for copy in copies {
            let part = extraction(self.function, copy)
                .and_then(|(part, _, index)| Some((part, self.file.part(home, index)?)));
            let stays = |&(value, register): &(VirtReg, Reg)| {
                self.file.is_in(register, self.value(value).class)
                    && self.graph_of(value) == self.graph_of(tuple)
                    && !parts.iter().any(|it| {
                        self.file
                            .units(it.1)
                            .iter()
                            .any(|it| self.file.units(register).contains(it))
                    })
            };
            let Some(part) = part.filter(stays) else { return false };
            parts.push(part);
        }
        self.note_read(tuple);
        self.release(tuple);
        for (value, register) in parts {
            self.define(value, register, Some(self.code.len() as u32), copies[0].place);
        }
        true
    }

    /// Puts a tuple together whose parts die, if they are in place and fill it.
    fn join_in_place(&mut self, instruction: MachineInst) -> bool {
        let operands = instruction.operands(self.function);
        let result = operands.first().and_then(|it| it.virtual_def());
        let Some(tuple) = result.filter(|_| instruction.opcode == InstId::REG_SEQUENCE) else {
            return false;
        };
        let parts: SmallVec<[_; 8]> = parts(operands).map(|it| (it.1, it.2)).collect();
        let whole = parts
            .first()
            .and_then(|it| self.file.whole(self.value(tuple).class, self.value(it.0).home?, it.1));
        let Some(whole) = whole else { return false };
        let mut filled = 0;
        for &(part, index) in &parts {
            match self.value(part).home {
                Some(home)
                    if self.file.part(whole, index) == Some(home) && !self.survives(part) =>
                {
                    filled += self.file.units(home).len();
                }
                _ => return false,
            }
        }
        if filled != self.file.units(whole).len() {
            return false;
        }
        for (part, _) in parts {
            self.note_read(part);
            self.release(part);
        }
        self.define(tuple, whole, Some(self.code.len() as u32), instruction.place);
        true
    }

    /// Does an instruction with no constraint whose inputs are in registers, if one is free for its result.
    #[inline]
    fn assign_plainly(&mut self, instruction: MachineInst, is_terminator: bool) -> bool {
        let (backend, opcode, operands) =
            (self.backend, instruction.opcode, instruction.operands(self.function));
        // Each input, its register, and the part of that which is read.
        let (mut inputs, mut result) = (SmallVec::<[(VirtReg, Reg, Reg); 4]>::new(), None);
        for &operand in operands {
            match operand {
                Operand::Register {
                    register: Register::Virtual(value),
                    part,
                    constraint: Constraint::None,
                    ..
                } => match self.value(value).home {
                    Some(home) => {
                        match part.map_or(Some(home), |index| self.file.part(home, index)) {
                            Some(read) => inputs.push((value, home, read)),
                            None => return false,
                        }
                    }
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
        let (inputs, facts) = (&inputs[..], backend.opcode(opcode));
        if facts.is_call || facts.clobbers {
            return false;
        }
        let reused =
            (backend.reused_input)(opcode).map(|at| operands[at]).filter(|it| it.part().is_none());
        let reused = reused.and_then(|it| self.value(it.as_virtual()?).home);
        for &(value, ..) in inputs {
            self.note_read(value);
            if !self.survives(value) {
                self.release(value);
            }
        }
        let near = inputs.first().filter(|_| opcode == InstId::COPY).map(|it| it.1);
        let register =
            result.and_then(|value| self.pick_or(value, near, reused, |it| self.is_free(it)));
        if result.is_some() && register.is_none() {
            inputs.iter().for_each(|&(value, home, _)| self.occupy(value, home));
            return false;
        }
        if let Some((value, register)) = result.zip(register) {
            if inputs.is_empty() {
                self.note_maker(value, instruction);
            }
            if Some(self.value(value).class) == backend.alternating_class
                && Some(register) != reused
            {
                self.last_unit = self.file.first_unit(register);
            }
        }
        let mut homes = inputs.iter().map(|it| it.2);
        for operand in instruction.operands_mut(self.function) {
            if let Operand::Register { register: named @ Register::Virtual(_), part, flags, .. } =
                operand
                && let Some(home) =
                    if flags.contains(RegFlags::DEF) { register } else { homes.next() }
            {
                (*named, *part) = (self.file.physical(home).into(), None);
            }
        }
        self.emit(instruction);
        if let Some((value, register)) = result.zip(register) {
            self.define(value, register, Some(self.code.len() as u32), instruction.place);
        }
        true
    }

    /// Keeps an instruction that can make its result again. Its operands must still be virtual.
    #[inline(always)]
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
