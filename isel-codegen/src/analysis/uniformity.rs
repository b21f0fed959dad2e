//! Finds the values that can differ between the lanes of a wave.
//!
//! Divergence spreads in three ways: from operands to results; from a branch to the `phi`s where
//! its paths join; and out of a loop that lanes leave at different times, to the values read after it.

use super::Flow;
use crate::ir::{Body, Definition, Instruction, LocalId, Op};
use std::collections::BTreeMap;

/// What the target knows about an instruction's result.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Lanes {
    LikeOperands,
    Divergent,
    Uniform,
}

pub(crate) struct Uniformity {
    divergent: Vec<bool>,
}

impl Uniformity {
    /// `masks` are values that must stay uniform, with the `phi`s that lead to them.
    pub fn new(
        body: &Body<'_>,
        flow: &Flow,
        divergent_arguments: impl Iterator<Item = LocalId>,
        lanes: impl Fn(&Instruction) -> Lanes,
        masks: Vec<LocalId>,
    ) -> Self {
        let mut spread = Spread {
            body,
            flow,
            users: Users::new(body),
            divergent: vec![false; body.locals.len()],
            pinned: vec![false; body.locals.len()],
            pending: Vec::new(),
            joined: vec![false; body.blocks.len()],
            divergent_loops: vec![false; body.blocks.len()],
            in_loop: Vec::new(),
        };
        spread.pin(masks);
        divergent_arguments.for_each(|argument| spread.mark(argument));
        for instruction in &body.instructions {
            match (instruction.result, lanes(instruction)) {
                (Some(result), Lanes::Divergent) => spread.mark(result),
                (Some(result), Lanes::Uniform) => spread.pinned[result.index()] = true,
                _ => {}
            }
        }
        spread.run();
        Self { divergent: spread.divergent }
    }

    pub fn is_divergent(&self, local: LocalId) -> bool {
        self.divergent[local.index()]
    }
}

/// The instructions that use each local.
struct Users {
    starts: Vec<u32>,
    instructions: Vec<u32>,
}

impl Users {
    fn new(body: &Body<'_>) -> Self {
        let mut total = 0;
        let ends = body.locals.iter().map(|local| local.uses).chain([0]).map(|uses| {
            total += uses;
            total
        });
        let mut starts: Vec<u32> = ends.collect();
        let mut instructions = vec![0; total as usize];
        for (number, instruction) in body.instructions.iter().enumerate() {
            for local in body.operands(instruction).iter().filter_map(|operand| operand.local()) {
                starts[local.index()] -= 1;
                instructions[starts[local.index()] as usize] = number as u32;
            }
        }
        Self { starts, instructions }
    }

    fn positions(&self, local: LocalId) -> std::ops::Range<usize> {
        self.starts[local.index()] as usize..self.starts[local.index() + 1] as usize
    }
}

struct Spread<'a> {
    body: &'a Body<'a>,
    flow: &'a Flow,
    users: Users,
    divergent: Vec<bool>,
    pinned: Vec<bool>,
    pending: Vec<LocalId>,
    /// The blocks whose `phi`s are already marked.
    joined: Vec<bool>,
    divergent_loops: Vec<bool>,
    /// The blocks of each loop, by header. Filled when the first loop diverges.
    in_loop: Vec<Vec<u32>>,
}

impl<'a> Spread<'a> {
    fn user(&self, position: usize) -> &'a Instruction {
        &self.body.instructions[self.users.instructions[position] as usize]
    }

    fn pin(&mut self, mut masks: Vec<LocalId>) {
        while let Some(mask) = masks.pop() {
            if !std::mem::replace(&mut self.pinned[mask.index()], true)
                && let Definition::Instruction(number) = self.body.locals[mask.index()].definition
                && let phi = &self.body.instructions[number as usize]
                && matches!(phi.op, Op::Phi)
            {
                masks.extend(
                    self.body.operands(phi).iter().step_by(2).filter_map(|value| value.local()),
                );
            }
        }
    }

    fn mark(&mut self, local: LocalId) {
        if !self.pinned[local.index()]
            && !std::mem::replace(&mut self.divergent[local.index()], true)
        {
            self.pending.push(local);
        }
    }

    fn run(&mut self) {
        while let Some(local) = self.pending.pop() {
            for position in self.users.positions(local) {
                let user = self.user(position);
                match (user.result, user.op) {
                    (Some(result), _) => self.mark(result),
                    (_, Op::Branch | Op::Switch) if self.flow.is_reachable(user.block) => {
                        self.branch(user.block)
                    }
                    _ => {}
                }
            }
        }
    }

    fn branch(&mut self, block: u32) {
        if self.flow.irreducible {
            return self.mark_everything();
        }
        let mut targets: Vec<u32> = self.body.successors(block).collect();
        targets.sort_unstable();
        targets.dedup();
        let mut loops = self.flow.loops_around(block);
        loop {
            let header = loops.next();
            let splits_loop = self.follow(&targets, header);
            let Some(header) = header.filter(|_| splits_loop) else { return };
            if std::mem::replace(&mut self.divergent_loops[header as usize], true) {
                return;
            }
            targets = self.leave_loop(header);
        }
    }

    /// Without loops to go by, lanes may be anywhere at any time.
    fn mark_everything(&mut self) {
        // Nothing jumps to the entry block, so its flag is free to say that this was done.
        if !std::mem::replace(&mut self.joined[0], true) {
            let later = self.body.instructions.iter().filter(|instruction| instruction.block != 0);
            later.filter_map(|instruction| instruction.result).for_each(|result| self.mark(result));
        }
    }

    /// Follows lanes that went to different `targets` until they all meet, within one turn of the
    /// loop. Returns whether some can leave that loop while others do not, or not the same way.
    fn follow(&mut self, targets: &[u32], header: Option<u32>) -> bool {
        // A path's label is the last place where it may have met other lanes.
        let mut frontier = BTreeMap::new();
        let mut edges: Vec<(u32, usize)> =
            targets.iter().copied().zip(self.body.blocks.len()..).collect();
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
                    frontier.insert(self.flow.rank(target), target as usize);
                    self.join(target);
                }
            }
            let all_met = frontier.len() == 1 && end_label.is_none();
            let Some((rank, label)) = frontier.pop_first().filter(|_| !all_met) else {
                return exits && ends_differ;
            };
            let successors = self.body.successors(self.flow.order[rank as usize]);
            let onward = successors.filter(|&next| {
                self.flow.rank(next) > rank
                    || header.is_some_and(|header| self.flow.dominates(next, header))
            });
            edges.extend(onward.map(|next| (next, label)));
        }
    }

    fn join(&mut self, block: u32) {
        if std::mem::replace(&mut self.joined[block as usize], true) {
            return;
        }
        for phi in self.body.phis(block) {
            let operands = self.body.operands(phi);
            if let Some(result) = phi.result
                && operands.iter().step_by(2).any(|value| *value != operands[0])
            {
                self.mark(result);
            }
        }
    }

    /// Marks what is read after a loop that lanes leave one by one, and gives its exit edges' targets.
    fn leave_loop(&mut self, header: u32) -> Vec<u32> {
        let (body, flow) = (self.body, self.flow);
        if self.in_loop.is_empty() {
            self.in_loop.resize(body.blocks.len(), Vec::new());
            for &block in &flow.order {
                flow.loops_around(block)
                    .for_each(|around| self.in_loop[around as usize].push(block));
            }
        }
        let mut exits = Vec::new();
        for block in std::mem::take(&mut self.in_loop[header as usize]) {
            exits.extend(body.successors(block).filter(|&next| !flow.is_in_loop(next, header)));
            let instructions = &body.instructions[body.blocks[block as usize].instructions.clone()];
            for result in instructions.iter().filter_map(|instruction| instruction.result) {
                for position in self.users.positions(result) {
                    let user = self.user(position);
                    // A `phi` copies its value inside the loop, on each lane's last turn. Any other
                    // user needs the value itself kept for each lane.
                    if !flow.is_in_loop(user.block, header) {
                        self.mark(
                            user.result
                                .filter(|_| is_exit_phi(body, flow, user, header))
                                .unwrap_or(result),
                        );
                    }
                }
            }
        }
        exits
    }
}

fn is_exit_phi(body: &Body<'_>, flow: &Flow, user: &Instruction, header: u32) -> bool {
    let leaves_loop = |pair: &[crate::ir::Operand]| {
        let made_inside =
            body.definition(pair[0]).is_some_and(|source| flow.is_in_loop(source.block, header));
        !made_inside || body.block_of(pair[1]).is_some_and(|from| flow.is_in_loop(from, header))
    };
    matches!(user.op, Op::Phi) && body.operands(user).chunks(2).all(leaves_loop)
}
