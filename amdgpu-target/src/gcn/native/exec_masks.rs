//! Turns lanes off and on where they part and meet. The function has its registers.
//!
//! The allocator has put the moves of an edge at its ends, or into a block of their own. Those of SGPRs are
//! right there, where the wave passes. Those of VGPRs must run in just the lanes that take the edge.

use super::pieces::is_exec;
use super::shape::shape;
use super::{Result, left_to_llc, whole_wave};
use crate::gcn::code::{FunctionExt, OperandExt, Operands};
use crate::gcn::facts::Facts;
use crate::gcn::registers::Bank;
use crate::gcn::{Inst, MaskSet, Role, traits};
use isel_runtime::{BlockId, InstId, MachineFunction, MachineInst, Operand, RegFlags};

/// How many blocks ahead it is looked whether anything runs in the lanes that an opener turns on.
const LOOKAHEAD: usize = 4;

struct Masks<'a> {
    function: &'a mut MachineFunction,
    masks: &'static MaskSet,
    /// The blocks from this number on are the allocator's.
    selected_blocks: usize,
    has_whole_wave: bool,
}

/// Whether an instruction is of the kinds that the allocator makes.
pub(super) fn is_move(instruction: &MachineInst) -> bool {
    [InstId::COPY, Inst::SPILL.id(), Inst::RELOAD.id()].contains(&instruction.opcode)
        || shape(instruction.opcode).role == Role::GivesSource
}

pub(super) fn run(function: &mut MachineFunction) -> Result<()> {
    let Facts { subtarget, plan, .. } = Facts::of(function);
    let (masks, selected_blocks, has_whole_wave) =
        (subtarget.masks(), plan.selected_blocks, plan.has_whole_wave);
    let blocks = function.block_ids();
    let mut this = Masks { function, masks, selected_blocks, has_whole_wave };
    for block in blocks.take(selected_blocks) {
        this.open(block);
        this.close(block)?;
    }
    this.function.block_ids().take(selected_blocks).for_each(|block| this.drop_idle_opener(block));
    Ok(())
}

impl Masks<'_> {
    fn is_opener(&self, instruction: &MachineInst) -> bool {
        let writes_exec =
            || instruction.operands(self.function)[0].physical() == Some(self.masks.active);
        instruction.opcode == self.masks.save_or
            || [self.masks.set, self.masks.or].contains(&instruction.opcode) && writes_exec()
    }

    fn is_lane_move(&self, instruction: &MachineInst) -> bool {
        let register = || instruction.operands(self.function)[0].physical();
        is_move(instruction)
            && register().is_some_and(|it| Bank::of_physical(it) != Bank::Scalar)
            && !(self.has_whole_wave && whole_wave::is_whole(self.function, instruction))
    }

    /// The position after a block's last opener.
    fn opened_at(&self, block: BlockId) -> Option<usize> {
        let code = self.function.visit(block).instructions.iter();
        let start = code.take_while(|it| is_move(it) || self.is_opener(it));
        start.enumerate().filter(|it| self.is_opener(it.1)).last().map(|it| it.0 + 1)
    }

    /// Has the vector moves at the start of a block wait for its openers.
    fn open(&mut self, block: BlockId) {
        let Some(end) = self.opened_at(block).filter(|&it| it > 1) else { return };
        let mut code = self.function.take_instructions(block);
        code[..end].sort_by_key(|it| self.is_lane_move(it));
        self.function.block_mut(block).instructions = code;
    }

    /// Takes the vector moves out of the block that the allocator may have put on an edge.
    fn take_lane_moves(&mut self, target: BlockId) -> Vec<MachineInst> {
        if target.index() < self.selected_blocks {
            return Vec::new();
        }
        let code = self.function.take_instructions(target);
        let (moves, rest) = code.into_iter().partition(|it| self.is_lane_move(it));
        self.function.block_mut(target).instructions = rest;
        moves
    }

    fn close(&mut self, block: BlockId) -> Result<()> {
        let (masks, end) = (self.masks, self.function.first_terminator(block));
        let ending = &self.function.block(block).instructions[end..];
        let (Some(&first), Some(&second)) = (ending.first(), ending.get(1)) else { return Ok(()) };
        let (role, operands) =
            (shape(first.opcode).role, Operands::from_slice(first.operands(self.function)));
        if !matches!(role, Role::PartLanes | Role::LeaveLoop) && first.opcode != masks.last_xor {
            return Ok(());
        }
        let branch = if first.opcode == masks.last_xor { second } else { first };
        let target = branch
            .operands(self.function)
            .iter()
            .find_map(|it| it.block())
            .expect("a branch has a target");
        let (on, turn_on) = (Operand::input(masks.active), Operand::def(masks.active));
        let rest = self.function.block_mut(block).instructions.split_off(end + 1);
        self.function.block_mut(block).instructions.pop();
        self.function.switch_to(block);
        self.function.set_place(first.place);
        match role {
            Role::PartLanes => {
                self.function.emit_setting(masks.save_and, &operands[..2]);
                let saved = Operand::input(operands[0].physical().expect("it has a register"));
                let moves = self.take_lane_moves(target);
                if !moves.is_empty() {
                    self.function.emit(masks.xor, &[turn_on, on, saved]);
                    moves.into_iter().for_each(|it| self.function.push(it));
                    self.function.emit(masks.xor, &[turn_on, on, saved]);
                }
                self.function.emit(Inst::S_CBRANCH_EXECZ, &[Operand::Block(target)]);
            }
            Role::LeaveLoop => {
                let exit = second.operands(self.function)[0].block().expect("a jump has a target");
                if !self.take_lane_moves(exit).is_empty() {
                    return Err(left_to_llc(
                        self.function,
                        &first,
                        "needs a loop that lanes leave to have its exit to itself",
                    ));
                }
                self.function.emit(masks.and_not, &[turn_on, on, operands[0]]);
                self.function.emit(Inst::S_CBRANCH_EXECNZ, &[Operand::Block(target)]);
            }
            _ if second.opcode == Inst::S_CBRANCH_EXECZ.id() => {
                self.switch_sides(block, operands[2], target)
            }
            _ => {
                self.check_waterfall(block, target, &first)?;
                self.function.emit(masks.xor, &operands);
            }
        }
        self.function.block_mut(block).instructions.extend(rest);
        Ok(())
    }

    /// Turns off the lanes that are `done`, where all are on.
    fn switch_sides(&mut self, block: BlockId, done: Operand, target: BlockId) {
        let (masks, moves) = (self.masks, self.take_lane_moves(target));
        let flip_lanes = [Operand::def(masks.active), Operand::input(masks.active), done];
        let flip_mask =
            [Operand::def(done.physical().expect("it has a register")), flip_lanes[1], done];
        let function = &mut *self.function;
        let last = function.block(block).instructions.last();
        if !moves.is_empty() {
            [flip_mask, flip_lanes].iter().for_each(|it| function.emit(masks.xor, it));
            moves.into_iter().for_each(|it| function.push(it));
            [flip_lanes, flip_mask].iter().for_each(|it| function.emit(masks.xor, it));
        } else if last.is_some_and(|it| {
            it.opcode == masks.save_or && it.operands(function)[0].physical() == done.physical()
        }) {
            function
                .block_mut(block)
                .instructions
                .last_mut()
                .into_iter()
                .for_each(|it| it.opcode = masks.save_and_not);
            return;
        }
        function.emit(masks.xor, &flip_lanes);
    }

    /// The lanes that go round a waterfall loop have skipped its body, so their VGPRs need no moves. That holds
    /// if the header moves none either.
    fn check_waterfall(
        &mut self,
        body: BlockId,
        back: BlockId,
        ending: &MachineInst,
    ) -> Result<()> {
        self.take_lane_moves(back);
        let header = self.function.block(self.function.block(body).predecessors()[0]);
        if header.instructions.iter().any(|it| it.opcode == InstId::COPY && self.is_lane_move(it)) {
            return Err(left_to_llc(
                self.function,
                ending,
                "has too few VGPRs for this loop over lanes",
            ));
        }
        Ok(())
    }

    /// Removes an opener after which nothing runs in lanes until another sets them all, or the wave ends.
    fn drop_idle_opener(&mut self, first: BlockId) {
        let Some(position) = self.opened_at(first) else { return };
        let function = &*self.function;
        if function.block(first).instructions[position - 1].opcode == self.masks.save_or {
            return;
        }
        let (mut code, mut budget) =
            (function.block(first).instructions[position..].iter(), LOOKAHEAD);
        while let Some(instruction) = code.next() {
            let (shape, operands) = (shape(instruction.opcode), instruction.operands(function));
            let reads_exec =
                |it: &Operand| !it.has_flags(RegFlags::DEF) && it.physical().is_some_and(is_exec);
            if instruction.opcode == Inst::S_ENDPGM.id()
                || instruction.opcode == self.masks.set && self.is_opener(instruction)
            {
                self.function.block_mut(first).instructions.remove(position - 1);
                return;
            } else if let (true, [Operand::Block(next)]) =
                (instruction.opcode == Inst::S_BRANCH.id() && budget > 0, operands)
            {
                (code, budget) = (function.block(*next).instructions.iter(), budget - 1);
            } else if !shape.is_pure
                || !shape.has(traits::SALU)
                || shape.reads_exec
                || operands.iter().any(reads_exec)
            {
                return;
            }
        }
    }
}
