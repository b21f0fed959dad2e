//! Keeps the passes over a long function from waiting for memory: lays its code out in the order of its text, and
//! fetches that ahead of them.

use super::body::{Block, NONE, OperandList};
use super::{BlockId, Body, Instruction, Source, ValueId};
use index_vec::{IndexVec, index_vec};
use prefetch_index::prefetch_index;

/// The code of fewer blocks stays in the cache.
const MANY_BLOCKS: usize = 1 << 12;

impl Body {
    /// One block. Passes mostly go over them in about the order of their ids.
    #[inline]
    pub(super) fn visit(&self, block: BlockId) -> &Block {
        if self.blocks.len() >= MANY_BLOCKS {
            self.fetch_after(block);
        }
        &self.blocks[block]
    }

    /// The code of the next blocks lies after this one's.
    #[inline(never)]
    fn fetch_after(&self, block: BlockId) {
        /// How many instructions ahead it fetches, and about how many a short block has.
        const AHEAD: usize = 32;
        const SHORT: usize = 6;
        /// An instruction has about two operands, and a line of the cache four.
        const OPERANDS: [usize; 3] = [2 * AHEAD, 2 * AHEAD + 4, 2 * AHEAD + 8];
        let Some(first) = self.values.raw.get(self.blocks[block].first as usize) else { return };
        let (value, operand) = (first.id.index() + AHEAD, first.operands.start as usize);
        (value..value + SHORT).for_each(|at| prefetch_index(&self.values.raw, at));
        OPERANDS.into_iter().for_each(|at| prefetch_index(&self.operands, operand + at));
    }

    /// Gives all values and blocks new ids in the order of the text, if the function is long and passes have
    /// scattered it. Each later pass would wait for memory at each block.
    pub fn pack(&mut self) {
        if self.blocks.len() < MANY_BLOCKS {
            return;
        }
        let order: Vec<_> = self.blocks().collect();
        let leaps = order.windows(2).filter(|it| it[0].index().abs_diff(it[1].index()) > 8).count();
        // The module's metadata may name values by their ids.
        let has_metadata =
            || self.operands.iter().any(|it| matches!(it.source, Source::Metadata(_)));
        if leaps < order.len() / 4 || has_metadata() {
            return;
        }
        let mut values: IndexVec<ValueId, Instruction> = IndexVec::with_capacity(self.values.len());
        let mut blocks: IndexVec<BlockId, Block> = IndexVec::with_capacity(order.len());
        let mut operands = Vec::with_capacity(self.operands.len());
        let mut value_ids = index_vec![ValueId::from_raw(NONE); self.values.len()];
        let mut block_ids = index_vec![BlockId::from_raw(NONE); self.blocks.len()];
        for argument in self.parameters() {
            value_ids[argument.id] =
                values.push(Instruction { operands: Default::default(), ..argument.clone() });
        }
        for (block, &old) in (0u32..).zip(&order) {
            let first = values.len() as u32;
            for instruction in self.instructions(old) {
                let (id, length) = (values.next_idx(), instruction.operands.length);
                value_ids[instruction.id] = values.push(Instruction {
                    id,
                    operands: OperandList {
                        start: operands.len() as u32,
                        length,
                        capacity: length,
                    },
                    block,
                    previous: if instruction.previous == NONE { NONE } else { id.raw() - 1 },
                    next: if instruction.next == NONE { NONE } else { id.raw() + 1 },
                    ..instruction.clone()
                });
                operands.extend_from_slice(self.operands(instruction));
            }
            let own = &self.blocks[old];
            block_ids[old] = blocks.push(Block {
                first: if own.first == NONE { NONE } else { first },
                last: if own.last == NONE { NONE } else { values.len() as u32 - 1 },
                previous: if own.previous == NONE { NONE } else { block - 1 },
                next: if own.next == NONE { NONE } else { block + 1 },
                ..own.clone()
            });
        }
        for operand in &mut operands {
            match &mut operand.source {
                Source::Value(id) => *id = value_ids[*id],
                Source::Block(id) => *id = block_ids[*id],
                _ => {}
            }
        }
        (self.first_block, self.last_block) = (0, blocks.len() as u32 - 1);
        // The old lists have room to grow, in pages that the system has handed out already.
        self.values.raw.clone_from(&values.raw);
        self.operands.clone_from(&operands);
        self.blocks = blocks;
    }
}
