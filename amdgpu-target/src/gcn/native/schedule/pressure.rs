//! About how many registers are in use at each instruction.
//!
//! A value counts as live in all blocks from its own to its last use, in the flow's order, and to the end
//! of the loops that it is used in.

use crate::gcn::code::OperandExt;
use crate::gcn::registers::{Bank, dwords};
use isel_codegen::analysis::Flow;
use isel_runtime::{BlockId, MachineFunction, MachineInst, Operand, VirtReg};

/// The SGPRs and the VGPRs. Accumulation registers are apart from both.
pub(super) type Pressure = [u16; 2];

/// The most loops round a use that are looked at.
const DEPTH: usize = 8;

pub(super) fn max<T: Ord + Copy>(first: [T; 2], second: [T; 2]) -> [T; 2] {
    [first[0].max(second[0]), first[1].max(second[1])]
}

#[derive(Clone, Copy, Default)]
struct Life {
    /// The rank of its block, and one more than that of the last block that it outlives.
    start: u32,
    end: u32,
    /// The profile in which it is live at the current instruction.
    seen: u32,
    bank: u8,
    dwords: u8,
}

pub(super) struct Lives<'a> {
    flow: &'a Flow<BlockId>,
    lives: Vec<Life>,
    /// By rank: what outlives the block.
    outliving: Vec<[i32; 2]>,
    profiles: u32,
}

impl<'a> Lives<'a> {
    pub fn new(function: &MachineFunction, flow: &'a Flow<BlockId>) -> Self {
        let life = |register| {
            let class = function.class_of(register);
            let bank = Bank::of_class(class);
            let dwords = if bank == Bank::Accumulator { 0 } else { dwords(class) as u8 };
            Life { bank: u8::from(bank != Bank::Scalar), dwords, ..Life::default() }
        };
        let (mut lives, count): (Vec<_>, _) =
            (function.registers().map(life).collect(), flow.order.len());
        let mut outliving = vec![[0; 2]; count + 1];
        if count == 1 {
            return Self { flow, lives, outliving, profiles: 0 };
        }
        // By header: one more than the rank of its loop's last block.
        let mut loop_ends = vec![0; function.blocks().len()];
        for &block in &flow.order {
            flow.loops_around(block)
                .take(DEPTH)
                .for_each(|it| loop_ends[it.index()] = flow.rank(block) + 1);
        }
        let extend = |life: &mut Life, block: BlockId, end: u32| {
            let entered =
                flow.loops_around(block).take(DEPTH).take_while(|&it| flow.rank(it) > life.start);
            life.end =
                entered.fold(life.end.max(end), |end, header| end.max(loop_ends[header.index()]));
        };
        for (rank, &block) in (0..).zip(&flow.order) {
            let code = function.visit(block);
            code.phis
                .iter()
                .filter_map(|it| it.operands(function)[0].as_virtual())
                .for_each(|it| lives[it.index()].start = rank);
            for operand in code.instructions.iter().flat_map(|it| it.operands(function)) {
                let Some(life) = operand.as_virtual().map(|it| &mut lives[it.index()]) else {
                    continue;
                };
                if operand.virtual_def().is_some() {
                    life.start = rank;
                } else if life.start != rank {
                    extend(life, block, rank);
                }
            }
        }
        for phi in function.block_ids().flat_map(|it| &function.visit(it).phis) {
            for pair in phi.operands(function)[1..].chunks_exact(2) {
                if let (Some(input), Operand::Block(from)) = (pair[0].as_virtual(), pair[1]) {
                    extend(&mut lives[input.index()], from, flow.rank(from) + 1);
                }
            }
        }
        for life in lives.iter().filter(|it| it.end > it.start) {
            outliving[life.start as usize][usize::from(life.bank)] += i32::from(life.dwords);
            outliving[life.end as usize][usize::from(life.bank)] -= i32::from(life.dwords);
        }
        for rank in 1..count {
            outliving[rank] = [0, 1].map(|bank| outliving[rank][bank] + outliving[rank - 1][bank]);
        }
        Self { flow, lives, outliving, profiles: 0 }
    }

    pub fn outlives(&self, value: VirtReg, block: BlockId) -> bool {
        self.lives[value.index()].end > self.flow.rank(block)
    }

    pub fn size(&self, value: VirtReg) -> Pressure {
        let life = self.lives[value.index()];
        [0, 1].map(|bank| if life.bank == bank { life.dwords.into() } else { 0 })
    }

    /// What a value's registers are worth. VGPRs decide how many waves can run.
    pub fn weight(&self, value: VirtReg) -> u32 {
        let life = self.lives[value.index()];
        u32::from(life.dwords) * if life.bank == 0 { 1 } else { 4 }
    }

    /// Finds the pressure at each instruction of a block in some order, and gives the highest.
    pub fn profile(
        &mut self,
        function: &MachineFunction,
        block: BlockId,
        code: &[MachineInst],
        profile: &mut Vec<Pressure>,
    ) -> Pressure {
        self.profiles += 1;
        let (rank, number) = (self.flow.rank(block), self.profiles);
        let mut live = self.outliving[rank as usize];
        let counted = |live: [i32; 2]| live.map(|it| it.clamp(0, i32::from(u16::MAX / 2)) as u16);
        let mut peak = counted(live);
        profile.clear();
        profile.resize(code.len(), peak);
        for (instruction, pressure) in code.iter().zip(profile).rev() {
            let after = counted(live);
            for operand in instruction.operands(function) {
                let Some(register): Option<VirtReg> = operand.as_virtual() else { continue };
                let life = &mut self.lives[register.index()];
                let is_live = life.seen == number || life.end > rank;
                match (operand.virtual_def().is_some(), is_live) {
                    (true, true) => live[usize::from(life.bank)] -= i32::from(life.dwords),
                    (false, false) => {
                        live[usize::from(life.bank)] += i32::from(life.dwords);
                        life.seen = number;
                    }
                    _ => {}
                }
            }
            *pressure = max(after, counted(live));
            peak = max(peak, *pressure);
        }
        peak
    }
}
