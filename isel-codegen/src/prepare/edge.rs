//! An edge of the flow graph, which a pass can point elsewhere.

use crate::ir::{BlockId, Body, Op, Operand, TypeId};

/// One target of a `br`.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub source: BlockId,
    /// The position of the target among the terminator's operands.
    pub operand: usize,
}

impl Edge {
    pub fn all_from(body: &Body, source: BlockId) -> impl Iterator<Item = (Self, BlockId)> {
        let operands = body.operands(body.terminator(source)).iter().enumerate();
        operands.filter_map(move |(operand, it)| Some((Self { source, operand }, it.block()?)))
    }

    /// The jump of a new block, which is not placed yet and leads nowhere.
    pub fn of_new_block(body: &mut Body, like: BlockId) -> Self {
        let source = body.new_block();
        let jump = body.new_instruction(Op::Branch, TypeId::VOID, &[source.into()]);
        body[jump].location = body.terminator(like).location;
        body.append(source, jump);
        Self { source, operand: 0 }
    }

    /// Whether the source has no other edge.
    pub fn is_jump(self) -> bool {
        self.operand == 0
    }

    /// Whether the source's other edge leads to a block. A `phi` there could not tell the two apart.
    pub fn has_twin_to(self, body: &Body, target: BlockId) -> bool {
        let operands = body.operands(body.terminator(self.source));
        !self.is_jump() && operands[3 - self.operand] == Operand::from(target)
    }

    /// Changes the target, and leaves all `phi`s as they are.
    pub fn point_to(self, body: &mut Body, target: BlockId) {
        let terminator = body.terminator(self.source).id;
        body.operands_mut(terminator)[self.operand] = target.into();
    }

    /// Leads the edge into a new block after its source, and gives that block's jump.
    pub fn extend(self, body: &mut Body) -> Self {
        let onward = Self::of_new_block(body, self.source);
        body.insert_block_after(self.source, onward.source);
        self.point_to(body, onward.source);
        onward
    }
}
