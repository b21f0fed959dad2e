//! Keeps the passes over a long function from waiting for memory: lays its code out as they go over it, and
//! fetches that ahead of them.

use super::{BlockId, MachineBlock, MachineFunction, MachineInst, Operand, Register, VirtReg};
use prefetch_index::prefetch_index;
use std::slice::from_ref;

/// The code of fewer blocks stays in the cache.
const MANY_BLOCKS: usize = 1 << 12;

/// What [`MachineFunction::pack`] has left.
#[derive(Clone, Copy, Default)]
pub(super) struct Packed {
    operands: usize,
    follows_layout: bool,
}

impl MachineFunction {
    /// One block, for a pass that goes over them in about the order of their ids.
    #[inline]
    pub fn visit(&self, block: BlockId) -> &MachineBlock {
        if self.blocks.len() >= MANY_BLOCKS {
            self.fetch_after(block);
        }
        self.block(block)
    }

    /// The same, to be changed.
    #[inline]
    pub fn visit_mut(&mut self, block: BlockId) -> &mut MachineBlock {
        self.visit(block);
        self.block_mut(block)
    }

    /// Takes the instructions out of a block, for such a pass.
    #[inline]
    pub fn take_instructions(&mut self, block: BlockId) -> Vec<MachineInst> {
        std::mem::take(&mut self.visit_mut(block).instructions)
    }

    /// A block leads to its lists, and those to their operands. So each is fetched some blocks before the next.
    #[inline(never)]
    fn fetch_after(&self, block: BlockId) {
        const STEP: usize = 6;
        /// So many instructions and operands fill a line of the cache, or nearly.
        const IN_LINE: [usize; 2] = [2, 4];
        let ahead = |steps: usize| block.index() + steps * STEP;
        // A block lies in several lines itself.
        if let Some(MachineBlock { phis, instructions, successors, .. }) = self.blocks.get(ahead(3))
        {
            [phis, instructions].into_iter().for_each(|it| prefetch_index(from_ref(it), 0));
            prefetch_index(from_ref(successors), 0);
        }
        let (Some(near), Some(far)) = (self.blocks.get(ahead(1)), self.blocks.get(ahead(2))) else {
            return;
        };
        for (near, far) in [(&near.phis, &far.phis), (&near.instructions, &far.instructions)] {
            if let Some(last) = far.len().checked_sub(1) {
                [0, last.min(IN_LINE[0]), last].into_iter().for_each(|at| prefetch_index(far, at));
            }
            if let (Some(first), Some(last)) = (near.first(), near.last()) {
                let [first, last] = [first, last].map(|it| it.first_operand as usize);
                for at in [first, first + IN_LINE[1], first + 2 * IN_LINE[1], last] {
                    prefetch_index(&self.operands, at);
                }
            }
        }
    }

    /// Puts the code of a long function in memory in the order of its layout, or else of its blocks, if passes
    /// have scattered it. Each later pass would wait for memory at each block.
    ///
    /// An instruction that is in no block can no longer be used.
    pub fn pack(&mut self) {
        let (last, follows_layout) = (self.last_packed, !self.layout.is_empty());
        let is_scattered = self.operands.len() > last.operands + last.operands / 3
            || follows_layout != last.follows_layout;
        if self.blocks.len() >= MANY_BLOCKS && is_scattered {
            self.gather();
        }
    }

    /// Packs a long function however little it is scattered, and numbers its virtual registers anew in the order of
    /// the code. The tables of later passes are then shorter, and are read in order.
    ///
    /// No register that is known outside its instructions and [`Self::live_ins`] can be used any more.
    pub fn pack_with_registers(&mut self) {
        if self.blocks.len() < MANY_BLOCKS {
            return;
        }
        if self.operands.len() != self.last_packed.operands {
            self.gather();
        }
        let old = std::mem::take(&mut self.classes);
        let mut numbers = vec![u32::MAX; old.len()];
        let named = self.operands.iter_mut().filter_map(|operand| match operand {
            Operand::Register { register: Register::Virtual(it), .. } => Some(it),
            _ => None,
        });
        for register in self.live_ins.iter_mut().map(|it| &mut it.1).chain(named) {
            let number = &mut numbers[register.index()];
            if *number == u32::MAX {
                *number = self.classes.len() as u32;
                self.classes.push(old[register.index()]);
            }
            *register = VirtReg(*number);
        }
    }

    fn gather(&mut self) {
        let mut is_laid_out = vec![false; self.blocks.len()];
        self.layout.iter().for_each(|it| is_laid_out[it.index()] = true);
        let others = self.block_ids().filter(|it| !is_laid_out[it.index()]);
        let order: Vec<_> = self.layout.iter().copied().chain(others).collect();
        // All lists are given back before any is made, so that the new ones fill no holes.
        let (mut operands, mut code) = (Vec::with_capacity(self.operands.len()), Vec::new());
        code.reserve(self.blocks.iter().map(|it| it.phis.len() + it.instructions.len()).sum());
        let mut lengths = Vec::with_capacity(order.len());
        for &block in &order {
            self.fetch_after(block);
            let MachineBlock { phis, instructions, .. } = &mut self.blocks[block.index()];
            lengths.push([phis.len(), instructions.len()]);
            for instruction in [phis, instructions].into_iter().flat_map(std::mem::take) {
                let first_operand = operands.len() as u32;
                operands.extend_from_slice(&self.operands[instruction.operand_range()]);
                code.push(MachineInst { first_operand, has_room: false, ..instruction });
            }
        }
        self.last_packed =
            Packed { operands: operands.len(), follows_layout: !self.layout.is_empty() };
        // The old list has room to grow, in pages that the system has handed out already.
        self.operands.clone_from(&operands);
        let mut rest = &code[..];
        for (block, [phis, others]) in order.into_iter().zip(lengths) {
            let block = &mut self.blocks[block.index()];
            block.phis = rest[..phis].to_vec();
            block.instructions = rest[phis..][..others].to_vec();
            rest = &rest[phis + others..];
        }
    }
}
