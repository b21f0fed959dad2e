//! The edges whose targets the walk has not reached, and how several become one.

use super::Walk;
use crate::ir::{BlockId, Body, Op, Operand, TypeId, ValueId};
use crate::prepare::edge::Edge;
use index_vec::{IndexVec, index_vec};
use std::collections::{BTreeMap, BTreeSet};

/// What a path brings a value for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Carried {
    /// A `phi` of one of its goals.
    Input(ValueId),
    /// The uses of this value after a loop that the path leaves.
    LiveOut(ValueId),
}

pub(super) struct Path {
    pub edge: Edge,
    /// Where lanes are going, each with a flag that holds for exactly those. An only goal needs none.
    pub goals: BTreeMap<BlockId, Operand>,
    pub values: BTreeMap<Carried, Operand>,
}

fn flag(holds: bool) -> Operand {
    Operand::from_bits(TypeId::I1, holds.into())
}

impl Path {
    pub fn new(edge: Edge, goal: BlockId) -> Self {
        Self { edge, goals: [(goal, flag(true))].into(), values: BTreeMap::new() }
    }

    /// Moves the inputs of a goal's `phi`s to a new path.
    pub fn part_for(&mut self, body: &Body, goal: BlockId, edge: Edge) -> Self {
        let inputs = body.phis(goal).map(|phi| Carried::Input(phi.id));
        let values = inputs.filter_map(|it| self.values.remove_entry(&it)).collect();
        Self { values, ..Self::new(edge, goal) }
    }

    fn flag_for(&self, goal: BlockId) -> Operand {
        match self.goals.get(&goal) {
            Some(&own) if self.goals.len() > 1 => own,
            own => flag(own.is_some()),
        }
    }
}

pub(super) type PathId = usize;

pub(super) struct OpenPaths {
    /// A path that has been taken leaves a gap.
    all: Vec<Option<Path>>,
    /// The paths in the order in which they were opened, with some that have been taken.
    stack: Vec<PathId>,
    by_goal: IndexVec<BlockId, Vec<PathId>>,
}

impl OpenPaths {
    pub fn new(blocks: usize) -> Self {
        Self { all: Vec::new(), stack: Vec::new(), by_goal: index_vec![Vec::new(); blocks] }
    }

    pub fn add(&mut self, path: Path) {
        let id = self.reserve();
        let goals = path.goals.keys().copied().collect();
        self.put_back(id, path, goals);
    }

    fn reserve(&mut self) -> PathId {
        self.stack.push(self.all.len());
        self.all.push(None);
        self.all.len() - 1
    }

    /// Opens a path again, which has gained some goals since it was taken.
    pub fn put_back(&mut self, id: PathId, path: Path, new_goals: Vec<BlockId>) {
        new_goals.into_iter().for_each(|goal| self.by_goal[goal].push(id));
        self.all[id] = Some(path);
    }

    /// Tells the paths that are opened from now on from the others.
    pub fn mark(&self) -> usize {
        self.stack.len()
    }

    pub fn since(&mut self, mark: usize) -> impl Iterator<Item = &mut Path> {
        let mut ids = self.stack.split_off(mark);
        ids.retain(|&id| self.all[id].is_some());
        self.stack.extend(&ids);
        // The ids rise, so one pass over the paths reaches them all.
        let (mut paths, mut next) = (self.all.iter_mut(), 0);
        ids.into_iter()
            .filter_map(move |id| paths.nth(id - std::mem::replace(&mut next, id + 1))?.as_mut())
    }

    pub fn take_since(&mut self, mark: usize) -> Vec<(PathId, Path)> {
        self.stack.drain(mark..).filter_map(|id| Some((id, self.all[id].take()?))).collect()
    }

    pub fn take_all_to(&mut self, goal: BlockId) -> Vec<(PathId, Path)> {
        self.by_goal[goal].drain(..).filter_map(|id| Some((id, self.all[id].take()?))).collect()
    }
}

impl Walk<'_> {
    /// Adds a `phi` at the start of a block.
    pub(super) fn phi(&mut self, block: BlockId, operands: &[Operand]) -> Operand {
        let ty = operands[0].ty;
        // A token has no register, and nothing reads one.
        if ty == TypeId::TOKEN {
            return Operand::zero(ty);
        }
        let phi = self.body.new_instruction(Op::Phi, ty, operands);
        self.body[phi].location = self.body.terminator(block).location;
        self.body.prepend(block, phi);
        self.body[phi].result()
    }

    /// Gives a block of the path that ends in a jump, and so can take code or a branch.
    pub(super) fn end_in_jump(&mut self, path: &mut Path) -> BlockId {
        if !path.edge.is_jump() {
            let onward = Edge::of_new_block(self.body, path.edge.source);
            self.place(onward.source);
            std::mem::replace(&mut path.edge, onward).point_to(self.body, onward.source);
        }
        path.edge.source
    }

    fn lead_to(&mut self, path: &mut Path, target: BlockId) {
        if path.edge.has_twin_to(self.body, target) {
            self.end_in_jump(path);
        }
        path.edge.point_to(self.body, target);
    }

    /// Ends a path at its only goal.
    pub(super) fn connect(&mut self, mut path: Path, goal: BlockId) {
        self.lead_to(&mut path, goal);
        for (phi, ty) in self.body.phis(goal).map(|it| (it.id, it.ty)).collect::<Vec<_>>() {
            let value = path.values.get(&Carried::Input(phi)).copied();
            self.body.add_incoming(phi, value.unwrap_or(Operand::poison(ty)), path.edge.source);
        }
    }

    /// One path for several, of which the wave takes one.
    pub(super) fn as_one(&mut self, mut paths: Vec<(PathId, Path)>) -> (PathId, Path) {
        if paths.len() == 1 {
            return paths.remove(0);
        }
        let paths: Vec<_> = paths.into_iter().map(|it| it.1).collect();
        let mut one = Path { edge: paths[0].edge, goals: BTreeMap::new(), values: BTreeMap::new() };
        let id = self.paths.reserve();
        for goal in self.meet(&mut one, paths, false) {
            self.paths.by_goal[goal].push(id);
        }
        (id, one)
    }

    /// Has the paths that leave an `if` meet the one that skips it. Gives the goals that it gains.
    pub(super) fn rejoin(&mut self, skipping: &mut Path, mut exits: Vec<Path>) -> Vec<BlockId> {
        exits.iter_mut().for_each(|path| _ = self.end_in_jump(path));
        self.meet(skipping, exits, true)
    }

    /// Leads paths into a new block, from which `merged` goes on for them all. If `merged` arrives there
    /// too, it comes from a block that dominates the others, so what only it carries needs no `phi`.
    fn meet(&mut self, merged: &mut Path, mut others: Vec<Path>, arrives: bool) -> Vec<BlockId> {
        let onward = Edge::of_new_block(self.body, merged.edge.source);
        let block = onward.source;
        if arrives {
            self.lead_to(merged, block);
        }
        others.iter_mut().for_each(|path| self.lead_to(path, block));
        self.place(block);

        let goals: BTreeSet<_> = others.iter().flat_map(|it| it.goals.keys().copied()).collect();
        let carried: BTreeMap<_, _> =
            others.iter().flat_map(|it| it.values.iter().map(|(&key, it)| (key, it.ty))).collect();
        let arriving = || arrives.then_some(&*merged).into_iter().chain(&others);
        let mut merge = |input: &dyn Fn(&Path) -> Operand| {
            let first = input(&others[0]);
            // A value that every path has dominates them all.
            if arriving().all(|path| input(path) == first) {
                return first;
            }
            let pairs = arriving().flat_map(|path| [input(path), path.edge.source.into()]);
            self.phi(block, &pairs.collect::<Vec<_>>())
        };
        let flags: Vec<_> =
            goals.into_iter().map(|goal| (goal, merge(&|path| path.flag_for(goal)))).collect();
        let value_of =
            |path: &Path, key, ty| *path.values.get(&key).unwrap_or(&Operand::poison(ty));
        let values: Vec<_> = carried
            .into_iter()
            .map(|(key, ty)| (key, merge(&|it| value_of(it, key, ty))))
            .collect();

        merged.edge = onward;
        merged.values.extend(values);
        let is_new = |&(goal, flag): &(BlockId, Operand)| merged.goals.insert(goal, flag).is_none();
        flags.into_iter().filter(is_new).map(|it| it.0).collect()
    }
}
