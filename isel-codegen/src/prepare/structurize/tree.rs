//! The order of the walk, and the values that outlive each loop.

use crate::analysis::Flow;
use crate::ir::{BlockId, Body, Op, ValueId};
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

/// The dominator tree, but that a block outside a loop hangs after the loop and not within it.
pub(super) struct Tree {
    /// In an order in which no edge leads backward.
    pub children: IndexVec<BlockId, Vec<BlockId>>,
    /// For a header: the blocks outside its loop whose immediate dominator is inside.
    pub after_loop: IndexVec<BlockId, Vec<BlockId>>,
    /// Whether one edge leads to a block, besides those that go round its loop.
    pub has_one_way_in: IndexVec<BlockId, bool>,
    /// For a header: the values of its loop that are read outside, each with its block.
    pub live_out: IndexVec<BlockId, Vec<(ValueId, BlockId)>>,
    /// For each of those values: the outermost loop that lists it.
    pub outermost_left: FxHashMap<ValueId, BlockId>,
    headers: IndexVec<BlockId, bool>,
}

impl Tree {
    pub fn new(body: &Body, flow: &Flow) -> Self {
        let count = body.block_count();
        let mut tree = Self {
            children: index_vec![Vec::new(); count],
            after_loop: index_vec![Vec::new(); count],
            has_one_way_in: index_vec![false; count],
            live_out: index_vec![Vec::new(); count],
            outermost_left: FxHashMap::default(),
            headers: index_vec![false; count],
        };
        flow.order[1..].iter().for_each(|&block| tree.hang(flow, block));
        for &block in &flow.order {
            for user in body.instructions(block) {
                if user.op == Op::Phi {
                    let inputs = body.incoming(user).filter(|it| flow.is_reachable(it.1));
                    inputs.for_each(|(value, from)| tree.note_use(body, flow, value.value(), from));
                } else {
                    let operands = body.operands(user).iter();
                    operands.for_each(|value| tree.note_use(body, flow, value.value(), block));
                }
            }
        }
        tree
    }

    pub fn is_header(&self, block: BlockId) -> bool {
        self.headers[block]
    }

    fn hang(&mut self, flow: &Flow, block: BlockId) {
        let parent = flow.immediate_dominator(block);
        let forward = |&&from: &&BlockId| flow.rank(from) < flow.rank(block);
        self.has_one_way_in[block] = flow.predecessors(block).iter().filter(forward).count() == 1;
        self.headers[block] = flow.loops_around(block).next() == Some(block);
        let left = flow.loops_around(parent).take_while(|&it| !flow.is_in_loop(block, it));
        match left.last() {
            Some(header) => self.after_loop[header].push(block),
            // The side of a branch on which its condition holds needs no opposite flag.
            None if self.has_one_way_in[block]
                && flow.successors(parent).first() == Some(&block) =>
            {
                self.children[parent].insert(0, block);
            }
            None => self.children[parent].push(block),
        }
    }

    fn note_use(&mut self, body: &Body, flow: &Flow, value: Option<ValueId>, place: BlockId) {
        let Some((value, home)) = value.and_then(|it| Some((it, body[it].block()?))) else {
            return;
        };
        let mut around = flow.loops_around(home).peekable();
        if around.peek().is_none_or(|&innermost| flow.is_in_loop(place, innermost)) {
            return;
        }
        let known = self.outermost_left.get(&value).copied();
        let further = flow.loops_around(known.unwrap_or(home)).skip(known.is_some().into());
        for header in further.take_while(|&it| !flow.is_in_loop(place, it)) {
            self.live_out[header].push((value, home));
            self.outermost_left.insert(value, header);
        }
    }
}
