//! Finds the values that can differ between the lanes of a wave.
//!
//! Divergence spreads in three ways: from operands to results; from a branch to the `phi`s where
//! its paths join; and out of a loop that lanes leave at different times, to the values read after it.

use super::{Flow, Uses};
use crate::ir::{BlockId, Body, Instruction, Op, ValueId};
use index_vec::{IndexVec, index_vec};
use smallvec::SmallVec;
use std::collections::{BTreeMap, BinaryHeap};

/// When the lanes of a wave can get different results from an argument or an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Divergence {
    /// If they have different operands.
    LikeOperands,
    /// Whatever the operands.
    Always,
    /// In no case.
    Never,
}

/// What a `phi` is that has one value for some lanes, and `undef` for the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PartlyUndefined {
    /// As uniform as that value. Selection gives it to all lanes, and llc's preparation counts on that.
    Uniform,
    /// Divergent, as a pass must take it that may split the `phi` in several.
    Divergent,
}

/// Which values of a function are the same in all active lanes.
pub struct Uniformity {
    joins: IndexVec<BlockId, bool>,
    divergent: IndexVec<ValueId, bool>,
}

impl Uniformity {
    /// `divergence` is asked about each argument and instruction. `masks` are values that must stay
    /// uniform, with the `phi`s that lead to them.
    pub fn new(
        body: &Body,
        flow: &Flow,
        uses: &Uses,
        divergence: impl Fn(&Instruction) -> Divergence,
        masks: Vec<ValueId>,
        partly_undefined: PartlyUndefined,
    ) -> Self {
        let mut spread = Spread {
            body,
            flow,
            uses,
            divergent: index_vec![false; body.value_count()],
            pinned: index_vec![false; body.value_count()],
            branch_ranks: index_vec![NO_BRANCH; body.value_count()],
            partly_undefined,
            pending: Vec::new(),
            joined: index_vec![false; body.block_count()],
            divergent_loops: index_vec![false; body.block_count()],
            branches: BinaryHeap::new(),
            meetings: Vec::new(),
            boundaries: None,
        };
        spread.pin(masks);
        for value in body.parameters().chain(body.all_instructions()) {
            if let (Op::Branch | Op::Switch, Some(block)) = (&value.op, value.block())
                && flow.is_reachable(block)
            {
                spread.branch_ranks[value.id] = flow.rank(block);
            }
            match divergence(value) {
                Divergence::Always => spread.mark(value.id),
                Divergence::Never => spread.pinned[value.id] = true,
                Divergence::LikeOperands => {}
            }
        }
        spread.run();
        Self { divergent: spread.divergent, joins: spread.joined }
    }

    /// Whether lanes that a branch has parted can reach a block over different edges.
    #[inline]
    pub fn is_join(&self, block: BlockId) -> bool {
        self.joins[block]
    }

    /// Whether lanes may disagree on a value, or on where a terminator leads.
    #[inline]
    pub fn is_divergent(&self, value: ValueId) -> bool {
        self.divergent[value]
    }
}

const NO_BRANCH: u32 = u32::MAX;

struct Spread<'a> {
    body: &'a Body,
    flow: &'a Flow,
    uses: &'a Uses,
    divergent: IndexVec<ValueId, bool>,
    /// The values that stay uniform whatever their operands are.
    pinned: IndexVec<ValueId, bool>,
    /// For a reachable branch: its block's rank. That spares a look at each instruction, which is seldom in the cache.
    branch_ranks: IndexVec<ValueId, u32>,
    partly_undefined: PartlyUndefined,
    /// The divergent values whose users are not marked yet.
    pending: Vec<ValueId>,
    /// The blocks whose `phi`s are already marked.
    joined: IndexVec<BlockId, bool>,
    divergent_loops: IndexVec<BlockId, bool>,
    /// The ranks of the divergent branches that have not been followed yet.
    branches: BinaryHeap<u32>,
    /// By the rank of a branch that has been followed: that at which all its paths meet, if they do within one turn.
    meetings: Vec<Option<u32>>,
    /// By header. Found when the first loop diverges.
    boundaries: Option<IndexVec<BlockId, Option<Box<Boundary>>>>,
}

/// What leaves a loop.
#[derive(Clone, Default)]
struct Boundary {
    /// The targets of its exit edges.
    exits: SmallVec<[BlockId; 4]>,
    /// Each value of the loop with each of its users outside.
    uses: SmallVec<[(ValueId, ValueId); 2]>,
}

fn boundaries(body: &Body, flow: &Flow, uses: &Uses) -> IndexVec<BlockId, Option<Box<Boundary>>> {
    let mut all = index_vec![None::<Box<Boundary>>; body.block_count()];
    for &block in flow.order.iter().filter(|&&it| flow.loops_around(it).next().is_some()) {
        let left_for =
            |to| flow.loops_around(block).take_while(move |&it| !flow.is_in_loop(to, it));
        for &next in flow.successors(block) {
            left_for(next).for_each(|header| all[header].get_or_insert_default().exits.push(next));
        }
        for source in body.instructions(block) {
            for &user in uses.of(source.id) {
                for header in body[user].block().into_iter().flat_map(left_for) {
                    all[header].get_or_insert_default().uses.push((source.id, user));
                }
            }
        }
    }
    all
}

impl Spread<'_> {
    fn pin(&mut self, mut masks: Vec<ValueId>) {
        while let Some(mask) = masks.pop() {
            if !std::mem::replace(&mut self.pinned[mask], true)
                && matches!(self.body[mask].op, Op::Phi)
            {
                masks.extend(
                    self.body.incoming(&self.body[mask]).filter_map(|(value, _)| value.value()),
                );
            }
        }
    }

    fn mark(&mut self, value: ValueId) {
        if !self.pinned[value] && !std::mem::replace(&mut self.divergent[value], true) {
            self.pending.push(value);
        }
    }

    /// Later branches are followed first, so that an earlier one can step over them.
    fn run(&mut self) {
        loop {
            while let Some(value) = self.pending.pop() {
                match self.branch_ranks[value] {
                    NO_BRANCH => self.uses.of(value).iter().for_each(|&user| self.mark(user)),
                    rank => self.branches.push(rank),
                }
            }
            let Some(rank) = self.branches.pop() else { return };
            self.branch(self.flow.order[rank as usize]);
        }
    }

    fn branch(&mut self, block: BlockId) {
        if self.flow.irreducible {
            return self.mark_everything();
        }
        let mut targets = SmallVec::<[_; 4]>::from_slice(self.flow.successors(block));
        self.meetings.resize(self.flow.order.len(), None);
        targets.sort_unstable();
        targets.dedup();
        let (mut loops, mut start) = (self.flow.loops_around(block), Some(self.flow.rank(block)));
        loop {
            let header = loops.next();
            let splits_loop = self.follow(start.take(), &targets, header);
            let Some(header) = header.filter(|_| splits_loop) else { return };
            if std::mem::replace(&mut self.divergent_loops[header], true) {
                return;
            }
            targets = self.leave_loop(header);
        }
    }

    /// Without loops to go by, lanes may be anywhere at any time.
    fn mark_everything(&mut self) {
        // Nothing jumps to the entry block, so its flag is free to say that this was done.
        let body = self.body;
        if !std::mem::replace(&mut self.joined[body.entry()], true) {
            let later = body.blocks().skip(1).flat_map(|block| body.instructions(block));
            later.filter(|it| !it.op.is_terminator()).for_each(|it| self.mark(it.id));
        }
    }

    /// Follows lanes that went to different `targets` until they all meet, within one turn of the
    /// loop. Returns whether some can leave that loop while others do not, or not the same way.
    /// `branch` is the rank of the block that has these targets, if one has.
    fn follow(
        &mut self,
        branch: Option<u32>,
        targets: &[BlockId],
        header: Option<BlockId>,
    ) -> bool {
        // A path's label is the last place where it may have met other lanes.
        let mut frontier = BTreeMap::new();
        let mut edges: SmallVec<[(BlockId, usize); 4]> =
            targets.iter().copied().zip(self.body.block_count()..).collect();
        let (mut latch_label, mut end_label, mut ends_differ, mut exits) =
            (None, None, false, false);
        loop {
            for (target, label) in edges.drain(..) {
                let leaves = header.is_some_and(|header| !self.flow.is_in_loop(target, header));
                if leaves || Some(target) == header {
                    exits |= leaves;
                    ends_differ |= end_label.replace(label).is_some_and(|other| other != label);
                    if !leaves && latch_label.replace(label).is_some_and(|other| other != label) {
                        self.join(target);
                    }
                } else if *frontier.entry(self.flow.rank(target)).or_insert(label) != label {
                    frontier.insert(self.flow.rank(target), target.index());
                    self.join(target);
                }
            }
            let Some((rank, label)) = frontier.pop_first() else { return exits && ends_differ };
            let next_other = frontier.first_key_value().map(|it| *it.0);
            if next_other.is_none() && end_label.is_none() {
                branch.inspect(|&it| self.meetings[it as usize] = Some(rank));
                return false;
            }
            // No other path can enter between a branch and a meeting that come before them all.
            let meeting = self.meetings[rank as usize]
                .filter(|&it| next_other.is_none_or(|other| it <= other));
            if let Some(meeting) = meeting {
                edges.push((self.flow.order[meeting as usize], label));
                continue;
            }
            let successors = self.flow.successors(self.flow.order[rank as usize]).iter().copied();
            let onward = successors.filter(|&next| {
                self.flow.rank(next) > rank
                    || header.is_some_and(|header| self.flow.dominates(next, header))
            });
            edges.extend(onward.map(|next| (next, label)));
        }
    }

    fn join(&mut self, block: BlockId) {
        if std::mem::replace(&mut self.joined[block], true) {
            return;
        }
        for phi in self.body.phis(block) {
            let counts_all = self.partly_undefined == PartlyUndefined::Divergent;
            let inputs = self.body.incoming(phi).map(|(value, _)| value);
            let mut defined = inputs.filter(|value| counts_all || !value.is_undefined());
            if defined.next().is_some_and(|first| defined.any(|other| other != first)) {
                self.mark(phi.id);
            }
        }
    }

    /// Marks what is read after a loop that lanes leave one by one, and gives its exit edges' targets.
    fn leave_loop(&mut self, header: BlockId) -> SmallVec<[BlockId; 4]> {
        let (body, flow) = (self.body, self.flow);
        let all = self.boundaries.get_or_insert_with(|| boundaries(body, flow, self.uses));
        let Boundary { exits, uses } = all[header].take().map(|it| *it).unwrap_or_default();
        let is_inside =
            |it: &Instruction| it.block().is_some_and(|block| flow.is_in_loop(block, header));
        let leaves_loop = |(value, from)| {
            !body.definition(value).is_some_and(is_inside) || flow.is_in_loop(from, header)
        };
        for (source, user) in uses {
            // A `phi` copies its value inside the loop, on each lane's last turn. Any other user needs
            // the value itself kept for each lane.
            let is_exit_phi =
                matches!(body[user].op, Op::Phi) && body.incoming(&body[user]).all(leaves_loop);
            self.mark(if is_exit_phi || self.pinned[source] { user } else { source });
        }
        exits
    }
}
