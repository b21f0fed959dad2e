//! Nests the branches on which lanes can disagree, so that a wave can run them with a mask of lanes.
//! The function must be reducible and have no `switch`.
//!
//! The walk follows the dominator tree, and lays each block out after all that lead to it. An edge
//! whose target has not been reached is an open *path*. A branch on which lanes agree gives two paths,
//! of which the wave takes one. Any other gives one path with two goals, and a flag for each.
//!
//! A block that is only one of a path's goals runs under an `if` on its flag. All paths that leave it
//! meet the lanes that skipped it, and go on as one. So the wave is always on a single path. Likewise,
//! if only some lanes of a path go round a loop, all the loop's paths meet in one latch.

mod paths;
mod tree;

use super::edge::Edge;
use crate::analysis::Flow;
use crate::ir::{BlockId, Body, Builder, Module, Op, Operand, TypeId, ValueId};
use index_vec::{IndexVec, index_vec};
use paths::{Carried, OpenPaths, Path, PathId};
use smallvec::SmallVec;
use tree::Tree;

/// A place where lanes part and meet again. Constructs nest, and on every other branch all lanes agree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Construct {
    /// The lanes for which the branch's condition holds run on until `join`, which is its second target.
    If {
        /// The block that ends in the branch.
        branch: BlockId,
        /// Where all lanes meet. Every other edge that ends there is a jump from within the construct.
        /// llc-19 would not merge a `phi`'s masks of lanes beyond a block that could also go elsewhere.
        join: BlockId,
        /// Whether `branch` is the `join` of another `If`, and takes exactly the lanes that skipped it.
        is_else: bool,
    },
    /// The lanes for which the latch's condition holds wait for the others at `exit`.
    Loop {
        /// The latch's second target. With a block between the two, llc-19 may drop the loop's exit.
        header: BlockId,
        /// The only block that goes back to the header or leaves the loop.
        latch: BlockId,
        /// The latch's first target. Nothing else leads there.
        exit: BlockId,
    },
}

/// About the most instructions that a block adds, with the target's marks on its branches.
pub(super) const ADDED_EACH: usize = 8;

enum Task {
    Enter(BlockId),
    CloseIf { skipped: PathId, path: Path, mark: usize, is_else: bool },
    CloseLoop { header: BlockId, mark: usize },
}

/// What the `phi`s of its successors take from a block, each after that successor.
type Inputs = Vec<(BlockId, ValueId, Operand)>;

struct Walk<'a> {
    module: &'a mut Module,
    body: &'a mut Body,
    flow: Flow,
    tree: Tree,
    is_divergent: &'a dyn Fn(ValueId) -> bool,
    /// The inputs of the `phi`s as they were, until their source has been laid out.
    inputs: IndexVec<BlockId, Inputs>,
    /// What stands for a value from here on: its copy after a loop, or the only input of a `phi`.
    renamed: IndexVec<ValueId, Option<Operand>>,
    /// When each block was laid out. A loop's blocks are those since its header.
    positions: IndexVec<BlockId, u32>,
    placed: u32,
    paths: OpenPaths,
    tasks: Vec<Task>,
    /// The block that returns for the lanes which cannot do so at once.
    exit: BlockId,
    open_ifs: usize,
    /// Whether a loop whose values are read after it has kept its own exits.
    may_join_exits: bool,
    constructs: Vec<Construct>,
}

/// Structures a function that returns a `result`. `is_divergent` tells on which terminators lanes can
/// disagree. The constructs are given in the order in which they end.
pub fn structurize(
    module: &mut Module,
    body: &mut Body,
    result: TypeId,
    is_divergent: &dyn Fn(ValueId) -> bool,
) -> Vec<Construct> {
    body.reserve(ADDED_EACH * body.block_count());
    let exit = add_exit(module, body, result);
    let (flow, first_new) = (Flow::new(body), body.value_count());
    let mut walk = Walk {
        tree: Tree::new(body, &flow),
        inputs: take_phi_inputs(body, &flow),
        renamed: index_vec![None; first_new],
        positions: IndexVec::new(),
        placed: 0,
        paths: OpenPaths::new(body.block_count()),
        tasks: vec![Task::Enter(exit)],
        open_ifs: 0,
        may_join_exits: false,
        constructs: Vec::new(),
        module,
        body,
        flow,
        is_divergent,
        exit,
    };
    let blocks: Vec<_> = walk.body.blocks().collect();
    blocks.iter().for_each(|&block| walk.body.unlink_block(block));
    walk.visit(blocks[0]);
    while let Some(task) = walk.tasks.pop() {
        match task {
            Task::Enter(block) => walk.enter(block, false),
            Task::CloseIf { skipped, path, mark, is_else } => {
                walk.close_if(skipped, path, mark, is_else);
            }
            Task::CloseLoop { header, mark } => walk.close_loop(header, mark),
        }
    }
    remove_unused(walk.body, first_new);
    // The exits of a loop on which lanes agree can still be joined after it.
    if walk.may_join_exits {
        super::ssa::repair(walk.body);
    }
    walk.constructs
}

/// Makes a block that returns, and is not placed yet.
fn add_exit(module: &mut Module, body: &mut Body, result: TypeId) -> BlockId {
    let last = body.blocks().last().expect("a definition has blocks");
    let (location, exit) = (body.terminator(last).location, body.new_block());
    let mut builder = Builder::at_end(module, body, exit);
    builder.location = location;
    let value = (result != TypeId::VOID).then(|| builder.phi(result));
    builder.ret(value);
    exit
}

/// Empties every `phi`. The walk fills them again as it connects their blocks.
fn take_phi_inputs(body: &mut Body, flow: &Flow) -> IndexVec<BlockId, Inputs> {
    let mut inputs = index_vec![Inputs::new(); body.block_count()];
    for &block in &flow.order {
        for phi in body.phis(block).map(|it| it.id).collect::<Vec<_>>() {
            for (value, from) in body.incoming(&body[phi]) {
                inputs[from].push((block, phi, value));
            }
            body.set_operands(phi, &[]);
        }
    }
    inputs
}

/// Removes the flags and copies that turned out not to be needed.
fn remove_unused(body: &mut Body, first_new: usize) {
    let is_root = |id: ValueId| id.index() < first_new || body[id].op.is_terminator();
    let mut roots = (0..body.value_count())
        .map(ValueId::new)
        .filter(|&id| is_root(id) && body[id].block().is_some_and(|block| body.has_block(block)));
    let (mut pending, mut is_used) = (Vec::new(), vec![false; body.value_count() - first_new]);
    while let Some(user) = pending.pop().or_else(|| roots.next()) {
        let read = body.operands(&body[user]).iter().filter_map(|it| it.value());
        pending.extend(read.filter(|&id| {
            !is_root(id) && !std::mem::replace(&mut is_used[id.index() - first_new], true)
        }));
    }
    for id in (first_new..body.value_count()).map(ValueId::new) {
        if !is_used[id.index() - first_new] && !body[id].op.is_terminator() {
            body.remove(id);
        }
    }
}

impl Walk<'_> {
    fn place(&mut self, block: BlockId) {
        self.body.append_block(block);
        self.positions.resize(self.body.block_count(), 0);
        self.positions[block] = self.placed;
        self.placed += 1;
    }

    fn current(&self, operand: Operand) -> Operand {
        operand.value().and_then(|id| *self.renamed.get(id)?).unwrap_or(operand)
    }

    /// The opposite of a flag, at the end of a block.
    fn not(&mut self, flag: Operand, block: BlockId) -> Operand {
        let end = self.body.terminator(block).id;
        let mut builder = Builder::before(self.module, self.body, end);
        builder.binary(Op::Xor, flag, Operand::from_bits(TypeId::I1, 1))
    }

    /// Has a path's last block branch on a flag, and gives its two edges.
    fn branch(&mut self, path: &mut Path, flag: Operand) -> [Edge; 2] {
        let source = self.end_in_jump(path);
        let end = self.body.terminator(source).id;
        // No edge ends at the entry block, so neither of these is taken for the other's twin.
        let nowhere = self.body.entry().into();
        self.body.set_operands(end, &[flag, nowhere, nowhere]);
        [1, 2].map(|operand| Edge { source, operand })
    }

    /// Brings the paths that lead to a block there, and goes on with it.
    fn enter(&mut self, block: BlockId, is_else: bool) {
        let mut paths = self.paths.take_all_to(block);
        if paths.is_empty() {
            return;
        }
        if paths.iter().any(|(_, path)| path.goals.len() > 1) {
            let (skipped, mut path) = self.as_one(paths);
            let flag = path.goals.remove(&block).expect("the block is a goal");
            let [taken, other] = self.branch(&mut path, flag);
            path.edge = other;
            paths = vec![(skipped, path.part_for(self.body, block, taken))];
            self.tasks.push(Task::CloseIf { skipped, path, mark: self.paths.mark(), is_else });
            self.open_ifs += 1;
        }
        let is_alone = paths.len() == 1 && !self.tree.is_header(block);
        paths.into_iter().for_each(|(_, path)| self.connect(path, block));
        if is_alone {
            for phi in self.body.phis(block).map(|it| it.id).collect::<Vec<_>>() {
                self.renamed[phi] = Some(self.body.operands(&self.body[phi])[0]);
                self.body.remove(phi);
            }
        }
        self.visit(block);
    }

    /// Lays a block out, opens the paths that leave it, and plans the blocks below it.
    fn visit(&mut self, block: BlockId) {
        self.place(block);
        let users = self.body.instructions(block).filter(|it| it.op != Op::Phi);
        for user in users.map(|it| it.id).collect::<Vec<_>>() {
            for position in 0..self.body.operands(&self.body[user]).len() {
                let operand = self.body.operands(&self.body[user])[position];
                self.body.operands_mut(user)[position] = self.current(operand);
            }
        }
        if self.tree.is_header(block) {
            self.tasks.extend(self.tree.after_loop[block].iter().rev().map(|&it| Task::Enter(it)));
            self.tasks.push(Task::CloseLoop { header: block, mark: self.paths.mark() });
        }
        self.tasks.extend(self.tree.children[block].iter().rev().map(|&it| Task::Enter(it)));
        self.leave(block);
    }

    fn leave(&mut self, source: BlockId) {
        let end = self.body.terminator(source).id;
        let jump = Edge { source, operand: 0 };
        if self.body[end].op != Op::Branch {
            // A wave must not return while some of its lanes wait.
            if self.open_ifs > 0 {
                let mut path = Path::new(jump, self.exit);
                let phi = self.body.phis(self.exit).next().map(|it| Carried::Input(it.id));
                path.values.extend(phi.zip(self.body.operands(&self.body[end]).first().copied()));
                self.body[end].op = Op::Branch;
                self.body.set_operands(end, &[source.into()]);
                self.paths.add(path);
            }
            return;
        }
        let edges: SmallVec<[_; 2]> = Edge::all_from(self.body, source).collect();
        let mut paths: SmallVec<[_; 2]> =
            edges.into_iter().map(|(edge, target)| self.path_over(edge, target)).collect();
        self.inputs[source] = Inputs::new();
        if let [first, second] = &mut paths[..] {
            let has_one_goal = first.goals.keys().eq(second.goals.keys());
            if has_one_goal || (self.is_divergent)(end) {
                let condition = self.body.operands(&self.body[end])[0];
                let opposite = self.not(condition, source);
                first.goals.values_mut().for_each(|flag| *flag = condition);
                first.goals.extend(second.goals.keys().map(|&goal| (goal, opposite)));
                first.values.append(&mut second.values);
                first.edge = jump;
                paths.pop();
                self.body.set_operands(end, &[source.into()]);
                // The weights are of the old targets.
                let mut attachments = self.body[end].attachments;
                self.module.detach(&mut attachments, "prof");
                self.body[end].attachments = attachments;
            }
        }
        paths.into_iter().for_each(|path| self.paths.add(path));
    }

    /// The path over an edge of the function as it was.
    fn path_over(&mut self, edge: Edge, target: BlockId) -> Path {
        let first = self.body.instructions(target).next().expect("a block has a terminator");
        let only_ends = first.op.is_terminator() && self.body.operands(first).is_empty();
        let mut path = Path::new(edge, if only_ends { self.exit } else { target });
        for &(_, phi, value) in self.inputs[edge.source].iter().filter(|it| it.0 == target) {
            path.values.insert(Carried::Input(phi), self.current(value));
        }
        let around = self.flow.loops_around(edge.source);
        for header in around.take_while(|&it| !self.flow.is_in_loop(target, it)) {
            for &(value, home) in &self.tree.live_out[header] {
                if self.flow.dominates(home, edge.source) {
                    path.values
                        .insert(Carried::LiveOut(value), self.current(self.body[value].result()));
                }
            }
        }
        path
    }

    fn close_if(&mut self, skipped: PathId, mut path: Path, mark: usize, is_else: bool) {
        self.open_ifs -= 1;
        let (branch, exits) = (path.edge.source, self.paths.take_since(mark));
        let otherwise = match self.tasks.last() {
            Some(&Task::Enter(next)) if !is_else && !exits.is_empty() => Some(next),
            _ => None,
        };
        let otherwise =
            otherwise.filter(|it| path.goals.keys().eq([it]) && self.tree.has_one_way_in[*it]);
        let new_goals = self.rejoin(&mut path, exits.into_iter().map(|it| it.1).collect());
        self.constructs.push(Construct::If { branch, join: path.edge.source, is_else });
        self.paths.put_back(skipped, path, new_goals);
        if let Some(block) = otherwise {
            self.tasks.pop();
            self.enter(block, true);
        }
    }

    fn close_loop(&mut self, header: BlockId, mark: usize) {
        let parts_lanes = |path: &Path| path.goals.len() > 1 && path.goals.contains_key(&header);
        // A wave with no lane on must get through to where lanes meet, so an endless loop gets an exit.
        let is_endless =
            self.open_ifs > 0 && self.paths.since(mark).all(|path| path.goals.keys().eq([&header]));
        if is_endless || self.paths.since(mark).any(|path| parts_lanes(path)) {
            let paths = self.paths.take_since(mark);
            let (_, mut path) = self.as_one(paths);
            path.goals.extend(is_endless.then_some((self.exit, Operand::from_bits(TypeId::I1, 0))));
            let path = self.add_latch(header, path);
            self.paths.add(path);
        } else {
            self.may_join_exits |= !self.tree.live_out[header].is_empty();
        }
        for (_, path) in self.paths.take_all_to(header) {
            self.connect(path, header);
        }
        for path in self.paths.since(mark) {
            path.values.retain(|carried, _| match *carried {
                Carried::LiveOut(value) => self.tree.outermost_left[&value] != header,
                Carried::Input(_) => true,
            });
        }
    }

    /// Sends back the lanes of a path that go round a loop, and gives the path of those that leave.
    fn add_latch(&mut self, header: BlockId, mut path: Path) -> Path {
        let latch = self.end_in_jump(&mut path);
        let goes_round = path.goals.remove(&header).expect("the header is a goal");
        let is_done = match path.goals.first_key_value() {
            Some((_, &flag)) if path.goals.len() == 1 => flag,
            _ => self.not(goes_round, latch),
        };
        let [out, back] = self.branch(&mut path, is_done);
        let round = path.part_for(self.body, header, back);
        self.connect(round, header);
        path.edge = out;
        let exit = self.end_in_jump(&mut path);
        // Each lane takes along the values of its own last turn.
        for value in path.values.values_mut().chain(path.goals.values_mut()) {
            let home = self.body.definition(*value).and_then(|it| it.block());
            if home.is_some_and(|it| self.positions[it] >= self.positions[header]) {
                *value = self.phi(exit, &[*value, latch.into()]);
            }
        }
        for &(value, _) in &self.tree.live_out[header] {
            self.renamed[value] = path.values.get(&Carried::LiveOut(value)).copied();
        }
        self.constructs.push(Construct::Loop { header, latch, exit });
        path
    }
}
