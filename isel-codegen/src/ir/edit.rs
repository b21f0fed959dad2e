//! Changes to a function's body.

use super::body::{NONE, NameSpan, OperandList};
use super::{
    Attachments, Block, BlockId, Body, CallId, CallSite, Flags, Instruction, Location, Op, Operand,
    Source, TypeId, ValueId,
};

impl Body {
    /// Adds the next argument. All come before the first instruction.
    pub(crate) fn add_argument(&mut self, ty: TypeId) -> ValueId {
        self.new_instruction(Op::Argument(self.values.len() as u32), ty, &[])
    }

    /// Adds an argument to a body that has code. The instruction that had its id gets another.
    pub(crate) fn add_parameter(&mut self, ty: TypeId) -> ValueId {
        let id = ValueId::new(self.parameters().count());
        let moved = self.clone_instruction(id);
        if self[id].block().is_some() {
            self.insert_before(id, moved);
            self.remove(id);
            self.replace_uses(id, self[moved].result());
        }
        self[moved].name = std::mem::take(&mut self[id].name);
        self.set_operands(id, &[]);
        let argument = &mut self[id];
        (argument.op, argument.ty) = (Op::Argument(id.raw()), ty);
        (argument.flags, argument.attachments) = Default::default();
        id
    }

    /// Makes an instruction that is in no block yet.
    #[inline]
    pub fn new_instruction(&mut self, op: Op, ty: TypeId, operands: &[Operand]) -> ValueId {
        let operands = self.store_operands(operands);
        self.values.push(Instruction {
            id: self.values.next_idx(),
            op,
            ty,
            flags: Flags::empty(),
            attachments: Attachments::default(),
            location: Location::default(),
            name: NameSpan::default(),
            operands,
            block: NONE,
            previous: NONE,
            next: NONE,
        })
    }

    /// Makes a copy of an instruction that has no name and is in no block yet.
    pub fn clone_instruction(&mut self, value: ValueId) -> ValueId {
        let OperandList { start, length, .. } = self[value].operands;
        let operands = OperandList { start: self.operands.len() as u32, length, capacity: length };
        self.operands.extend_from_within(start as usize..(start + length) as usize);
        let (id, name) = (self.values.next_idx(), NameSpan::default());
        let copy = Instruction {
            id,
            name,
            operands,
            block: NONE,
            previous: NONE,
            next: NONE,
            ..self[value].clone()
        };
        self.values.push(copy)
    }

    /// Keeps what a call states. Calls in a row often look alike, and then share it.
    pub fn add_call_site(&mut self, site: CallSite) -> CallId {
        match self.calls.last() {
            Some(last) if last.is_like(&site) => self.calls.last_idx(),
            _ => self.calls.push(site),
        }
    }

    /// Gives a value a name for printing, with a suffix that tells it from all others.
    pub fn set_name(&mut self, value: ValueId, name: &str) {
        self.values[value].name = self.store_unique_name(name);
    }

    /// Gives a block a name for printing, with a suffix that tells it from all others.
    pub fn set_block_name(&mut self, block: BlockId, name: &str) {
        self.blocks[block].name = self.store_unique_name(name);
    }

    #[inline]
    fn link(&mut self, value: ValueId, block: BlockId, previous: u32, next: u32) {
        let instruction = &mut self.values[value];
        assert!(instruction.block == NONE, "the instruction is in a block already");
        (instruction.block, instruction.previous, instruction.next) = (block.raw(), previous, next);
        self.join(block, previous, value.raw());
        self.join(block, value.raw(), next);
    }

    /// Makes two instructions of a block neighbours. Either may be the block's end.
    #[inline]
    fn join(&mut self, block: BlockId, earlier: u32, later: u32) {
        match self.values.raw.get_mut(earlier as usize) {
            Some(earlier) => earlier.next = later,
            None => self.blocks[block].first = later,
        }
        match self.values.raw.get_mut(later as usize) {
            Some(later) => later.previous = earlier,
            None => self.blocks[block].last = earlier,
        }
    }

    /// Puts an instruction that is in no block at the end of one.
    #[inline]
    pub fn append(&mut self, block: BlockId, value: ValueId) {
        self.link(value, block, self.blocks[block].last, NONE);
    }

    /// Puts an instruction that is in no block at the start of one.
    pub fn prepend(&mut self, block: BlockId, value: ValueId) {
        self.link(value, block, NONE, self.blocks[block].first);
    }

    /// Puts an instruction that is in no block before `anchor`, which is in one.
    pub fn insert_before(&mut self, anchor: ValueId, value: ValueId) {
        let block = self[anchor].block().expect("the anchor is in a block");
        self.link(value, block, self[anchor].previous, anchor.raw());
    }

    /// Takes an instruction out of its block, if it is in one. It can be put elsewhere.
    pub fn remove(&mut self, value: ValueId) {
        let Some(block) = self[value].block() else { return };
        self.join(block, self[value].previous, self[value].next);
        let instruction = &mut self.values[value];
        (instruction.block, instruction.previous, instruction.next) = (NONE, NONE, NONE);
    }

    #[inline]
    fn store_operands(&mut self, operands: &[Operand]) -> OperandList {
        let (start, length) = (self.operands.len() as u32, operands.len() as u32);
        // A call to memcpy costs more than two operands do.
        match *operands {
            [only] => self.operands.push(only),
            [first, second] => self.operands.extend_from_slice(&[first, second]),
            _ => self.operands.extend_from_slice(operands),
        }
        OperandList { start, length, capacity: length }
    }

    /// An instruction's operands, to be changed.
    #[inline]
    pub fn operands_mut(&mut self, value: ValueId) -> &mut [Operand] {
        let OperandList { start, length, .. } = self[value].operands;
        &mut self.operands[start as usize..(start + length) as usize]
    }

    /// Gives an instruction other operands.
    #[inline]
    pub fn set_operands(&mut self, value: ValueId, operands: &[Operand]) {
        if operands.len() > self[value].operands.capacity as usize {
            self.values[value].operands = self.store_operands(operands);
        } else {
            self.values[value].operands.length = operands.len() as u32;
            self.operands_mut(value).copy_from_slice(operands);
        }
    }

    /// Adds operands after an instruction's last, in amortized constant time for each.
    pub fn add_operands(&mut self, value: ValueId, more: &[Operand]) {
        let OperandList { mut start, length, mut capacity } = self[value].operands;
        let new_length = length + more.len() as u32;
        if new_length > capacity {
            let old = start as usize..(start + length) as usize;
            (start, capacity) = (self.operands.len() as u32, 2 * new_length);
            self.operands.extend_from_within(old);
            self.operands.resize((start + capacity) as usize, Operand::poison(TypeId::VOID));
        }
        self.values[value].operands = OperandList { start, length: new_length, capacity };
        self.operands_mut(value)[length as usize..].copy_from_slice(more);
    }

    /// Gives a `phi` its value for one more edge.
    pub fn add_incoming(&mut self, phi: ValueId, value: Operand, from: BlockId) {
        self.add_operands(phi, &[value, from.into()]);
    }

    /// Has every instruction read what `replacement` gives for each of its operands. This takes one
    /// sweep over the function, so a pass collects its replacements and makes them all at once.
    pub fn replace_operands(&mut self, mut replacement: impl FnMut(Operand) -> Option<Operand>) {
        for instruction in self.values.iter().filter(|instruction| instruction.block != NONE) {
            let OperandList { start, length, .. } = instruction.operands;
            for operand in &mut self.operands[start as usize..(start + length) as usize] {
                *operand = replacement(*operand).unwrap_or(*operand);
            }
        }
    }

    /// Has every user of one value read another.
    pub fn replace_uses(&mut self, old: ValueId, new: Operand) {
        self.replace_operands(|operand| (operand.source == Source::Value(old)).then_some(new));
    }

    /// Makes an empty block that is not part of the function yet.
    pub fn new_block(&mut self) -> BlockId {
        let name = NameSpan::default();
        self.blocks.push(Block {
            name,
            is_placed: false,
            first: NONE,
            last: NONE,
            previous: NONE,
            next: NONE,
        })
    }

    fn join_blocks(&mut self, earlier: u32, later: u32) {
        match self.blocks.raw.get_mut(earlier as usize) {
            Some(earlier) => earlier.next = later,
            None => self.first_block = later,
        }
        match self.blocks.raw.get_mut(later as usize) {
            Some(later) => later.previous = earlier,
            None => self.last_block = earlier,
        }
    }

    fn link_block(&mut self, block: BlockId, previous: u32, next: u32) {
        assert!(!self.has_block(block), "the block is part of the function already");
        self.blocks[block].is_placed = true;
        self.join_blocks(previous, block.raw());
        self.join_blocks(block.raw(), next);
    }

    /// Whether a block is part of the function.
    pub fn has_block(&self, block: BlockId) -> bool {
        self.blocks.get(block).is_some_and(|block| block.is_placed)
    }

    /// Makes a block the function's last.
    pub fn append_block(&mut self, block: BlockId) {
        self.link_block(block, self.last_block, NONE);
    }

    /// Puts a block right after `anchor`.
    pub fn insert_block_after(&mut self, anchor: BlockId, block: BlockId) {
        self.link_block(block, anchor.raw(), self.blocks[anchor].next);
    }

    /// Takes a block out of the function's order, with its instructions. It can be put elsewhere.
    pub fn unlink_block(&mut self, block: BlockId) {
        if std::mem::replace(&mut self.blocks[block].is_placed, false) {
            self.join_blocks(self.blocks[block].previous, self.blocks[block].next);
        }
    }

    /// Has the `phi`s of `block` take from `new` what they took from `old`, for at most `edges` edges.
    fn rename_predecessor(&mut self, block: BlockId, old: BlockId, new: BlockId, edges: usize) {
        let phis: smallvec::SmallVec<[_; 8]> = self.phis(block).map(|phi| phi.id).collect();
        for phi in phis {
            let sources = self.operands_mut(phi).iter_mut().filter(|it| it.block() == Some(old));
            sources.take(edges).for_each(|source| *source = new.into());
        }
    }

    /// Moves an instruction and all that follow it into a new block, to which the old one then jumps.
    /// A later `alloca` of a constant size stays in the entry block, and so keeps its place in the frame.
    pub fn split_block(&mut self, at: ValueId) -> BlockId {
        let (head, tail) =
            (self[at].block().expect("the instruction is in a block"), self.new_block());
        self.insert_block_after(head, tail);
        let is_fixed = |it: &&Instruction| {
            head == self.entry()
                && matches!(it.op, Op::Alloca(..))
                && self.operands(it)[0].bits().is_some()
        };
        let later = self.following(at).filter(|it| !is_fixed(it));
        let moved: Vec<_> = std::iter::once(at).chain(later.map(|it| it.id)).collect();
        for value in moved {
            self.remove(value);
            self.append(tail, value);
        }
        for successor in self.successors(tail).collect::<Vec<_>>() {
            self.rename_predecessor(successor, head, tail, usize::MAX);
        }
        self.append_jump(head, tail, self[at].location);
        tail
    }

    /// Puts a new block on the edge with this number among the [`successors`](Self::successors) of `source`.
    pub fn split_edge(&mut self, source: BlockId, edge: usize) -> BlockId {
        let (middle, terminator) = (self.new_block(), self.terminator(source).id);
        self.insert_block_after(source, middle);
        let mut targets =
            self.operands_mut(terminator).iter_mut().filter(|it| it.block().is_some());
        let target =
            std::mem::replace(targets.nth(edge).expect("the block has that edge"), middle.into());
        let target = target.block().expect("only blocks are counted");
        self.rename_predecessor(target, source, middle, 1);
        self.append_jump(middle, target, self[terminator].location);
        middle
    }

    fn append_jump(&mut self, block: BlockId, target: BlockId, location: Location) {
        let jump = self.new_instruction(Op::Branch, TypeId::VOID, &[target.into()]);
        self[jump].location = location;
        self.append(block, jump);
    }
}
