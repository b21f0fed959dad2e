//! Turns each `switch` into a tree of comparisons, whose leaves are cases, ranges and jump tables.
//!
//! A table stays a `switch`: on an index that is known to have a case, and with an unreachable default.

use crate::ir::{BlockId, Body, Builder, Module, Op, Operand, TypeId, ValueId};
use isel_runtime::CondCode;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// A table takes the place of at least so many ranges.
const TABLE_RANGES: usize = 5;
/// It has at most so many entries, of which at least this percentage are cases.
const TABLE_ENTRIES: i128 = 512;
const TABLE_DENSITY: i128 = 25;
/// So many leaves are tested one after another.
const CHAIN: usize = 3;
/// A tree with more blocks takes its cases' blocks among its own.
const LARGE_TREE: usize = 64;

/// The values from `low` to `high`, as signed numbers, all of which go to one block.
#[derive(Clone, Copy)]
struct Range {
    low: i128,
    high: i128,
    target: BlockId,
}

/// For each block with `phi`s and each `switch` that led to it: the blocks that do now, once for each edge.
type Sources = FxHashMap<(BlockId, BlockId), SmallVec<[BlockId; 2]>>;

struct Tree<'a, 'b> {
    builder: Builder<'b>,
    sources: &'a mut Sources,
    /// The block of the `switch`, and the last of those that follow it now.
    origin: BlockId,
    last: BlockId,
    value: Operand,
    word: TypeId,
    default: BlockId,
    /// Whether the value is known to have a case.
    is_exhaustive: bool,
}

/// Lowers a function's `switch`es. A narrower value is compared as a `word`, which also indexes a table.
pub fn lower_switches(module: &mut Module, body: &mut Body, word: TypeId, has_tables: bool) {
    let ends = body.blocks().map(|block| body.terminator(block));
    let switches: Vec<_> = ends.filter(|it| it.op == Op::Switch).map(|it| it.id).collect();
    if switches.is_empty() {
        return;
    }
    let (mut sources, edges_in) = (Sources::default(), super::simplify_flow::count_edges(body));
    for switch in switches {
        let (first_new, default) = (body.block_count(), body.operands(&body[switch])[1].block());
        // The counts hold only for code that can be reached.
        let origin = body[switch].block().filter(|&it| it == body.entry() || edges_in[it] > 0);
        lower(module, body, switch, word, has_tables, &mut sources);
        if let Some(origin) = origin.filter(|_| body.block_count() - first_new > LARGE_TREE) {
            order_tree(body, origin, first_new, |it| edges_in[it] == 1 && Some(it) != default);
        }
    }
    mend_phis(body, &sources);
}

/// Puts the blocks of a tree, and the cases that only one test leads to, in the reverse postorder that later
/// passes follow. Most branches are then short, however many cases there are.
fn order_tree(
    body: &mut Body,
    origin: BlockId,
    first_new: usize,
    has_one_test: impl Fn(BlockId) -> bool,
) {
    let (mut last, mut pending) = (origin, vec![origin]);
    while let Some(block) = pending.pop() {
        let is_own = block == origin || block.index() >= first_new;
        if is_own {
            pending.extend(body.successors(block).filter(|&it| it != origin));
        }
        if block != origin && (is_own || has_one_test(block)) {
            body.unlink_block(block);
            body.insert_block_after(std::mem::replace(&mut last, block), block);
        }
    }
}

fn lower(
    module: &mut Module,
    body: &mut Body,
    switch: ValueId,
    word: TypeId,
    has_tables: bool,
    sources: &mut Sources,
) {
    let operands = body.operands(&body[switch]).to_vec();
    let (Some(origin), Some(default), Some(ty)) =
        (body[switch].block(), operands[1].block(), module.types.value_type(operands[0].ty))
    else {
        return;
    };
    operands
        .iter()
        .filter_map(|it| it.block().filter(|&target| body.phis(target).next().is_some()))
        .for_each(|target| _ = sources.entry((target, origin)).or_default());
    let cases = operands[2..]
        .chunks_exact(2)
        .filter_map(|it| Some((it[0], it[1].block()?)))
        .filter(|it| it.1 != default);
    let is_exhaustive =
        body.instructions(default).next().is_some_and(|it| it.op == Op::Unreachable);
    let mut builder = Builder::before(module, body, switch);
    builder.body.remove(switch);
    builder.switch_to(origin);
    let mut tree = Tree {
        builder,
        sources,
        origin,
        last: origin,
        value: operands[0],
        word,
        default,
        is_exhaustive,
    };
    if ty.bits() > 64 {
        for (case, target) in cases {
            let (test, next) =
                (tree.builder.compare(CondCode::EQ, tree.value, case), tree.new_block());
            tree.branch(test, target, next);
            tree.builder.switch_to(next);
        }
        return tree.jump(default);
    }
    // A narrow value would be extended again in each block.
    if tree.builder.module.types.value_type(word).is_some_and(|word| ty.bits() < word.bits()) {
        tree.value = tree.builder.cast(Op::SExt, tree.value, word);
    }
    let single = |(case, target): (Operand, _)| {
        let value = ty.sign_extend(case.bits().unwrap_or(0)).into();
        Range { low: value, high: value, target }
    };
    let mut ranges: Vec<_> = cases.map(single).collect();
    ranges.sort_by_key(|it| it.low);
    ranges.dedup_by(|next, kept| {
        let joins =
            next.low <= kept.high || next.low == kept.high + 1 && next.target == kept.target;
        kept.high = if joins { next.high } else { kept.high };
        joins
    });
    let half = 1i128 << (ty.bits() - 1);
    tree.search(&leaves(&ranges, has_tables), -half, half - 1);
}

/// Each leaf is one range, or the longest run of them from there on that makes a table.
fn leaves(mut ranges: &[Range], has_tables: bool) -> Vec<&[Range]> {
    let mut leaves = Vec::new();
    while let Some(first) = ranges.first() {
        let (mut cases, mut length) = (0, 1);
        let within =
            ranges.iter().take_while(|it| has_tables && it.high - first.low < TABLE_ENTRIES);
        for (count, range) in (1..).zip(within) {
            cases += range.high - range.low + 1;
            if count >= TABLE_RANGES && 100 * cases >= TABLE_DENSITY * (range.high - first.low + 1)
            {
                length = count;
            }
        }
        leaves.extend(ranges.split_off(..length));
    }
    leaves
}

impl Tree<'_, '_> {
    fn new_block(&mut self) -> BlockId {
        let block = self.builder.body.new_block();
        self.builder.body.insert_block_after(std::mem::replace(&mut self.last, block), block);
        block
    }

    fn note_edge(&mut self, target: BlockId) {
        let source = self.builder.current_block();
        self.sources.get_mut(&(target, self.origin)).into_iter().for_each(|all| all.push(source));
    }

    fn jump(&mut self, target: BlockId) {
        self.note_edge(target);
        self.builder.jump(target);
    }

    fn branch(&mut self, test: Operand, then: BlockId, otherwise: BlockId) {
        [then, otherwise].into_iter().for_each(|target| self.note_edge(target));
        self.builder.branch(test, then, otherwise);
    }

    fn compare(&mut self, code: CondCode, left: Operand, right: i128) -> Operand {
        let right = self.builder.int(left.ty, right as i64);
        self.builder.compare(code, left, right)
    }

    /// Ends the current block, where the value is known to be from `least` to `most`.
    fn search(&mut self, leaves: &[&[Range]], least: i128, most: i128) {
        if leaves.len() > CHAIN {
            let (lower, upper) = leaves.split_at(leaves.len() / 2);
            let (pivot, blocks) = (upper[0][0].low, [self.new_block(), self.new_block()]);
            let test = self.compare(CondCode::LT, self.value, pivot);
            self.branch(test, blocks[0], blocks[1]);
            self.builder.switch_to(blocks[0]);
            self.search(lower, least, pivot - 1);
            self.builder.switch_to(blocks[1]);
            return self.search(upper, pivot, most);
        }
        let Some((&leaf, rest)) = leaves.split_first() else { return self.jump(self.default) };
        let (low, high) = (leaf[0].low, leaf[leaf.len() - 1].high);
        let is_sure = low <= least && most <= high || rest.is_empty() && self.is_exhaustive;
        if let ([only], true) = (leaf, is_sure) {
            return self.jump(only.target);
        }
        let (test, index) = if low == high {
            (self.compare(CondCode::EQ, self.value, low), self.value)
        } else {
            let start = self.builder.int(self.value.ty, low as i64);
            let index = self.builder.binary(Op::Sub, self.value, start);
            (self.compare(CondCode::ULE, index, high - low), index)
        };
        let inside = if let [only] = leaf { only.target } else { self.new_block() };
        let outside = if rest.is_empty() { self.default } else { self.new_block() };
        self.branch(test, inside, outside);
        if leaf.len() > 1 {
            self.builder.switch_to(inside);
            self.table(leaf, index);
        }
        if !rest.is_empty() {
            self.builder.switch_to(outside);
            self.search(rest, if low <= least { high + 1 } else { least }, most);
        }
    }

    fn table(&mut self, ranges: &[Range], index: Operand) {
        let ty = self.word;
        let (index, mut targets) = (self.builder.cast(Op::Trunc, index, ty), Vec::new());
        for range in ranges {
            targets.resize((range.low - ranges[0].low) as usize, self.default);
            targets.resize((range.high - ranges[0].low) as usize + 1, range.target);
        }
        targets.iter().for_each(|&target| self.note_edge(target));
        let cases: Vec<_> = (0..).map(|case| Operand::from_bits(ty, case)).zip(targets).collect();
        let never = self.new_block();
        self.builder.switch(index, never, &cases);
        self.builder.switch_to(never);
        self.builder.unreachable();
    }
}

/// Has each `phi` take from the new blocks what it took from a `switch`.
fn mend_phis(body: &mut Body, sources: &Sources) {
    let targets: FxHashSet<_> = sources.keys().map(|it| it.0).collect();
    for block in body.blocks().filter(|it| targets.contains(it)).collect::<Vec<_>>() {
        for phi in body.phis(block).map(|it| it.id).collect::<Vec<_>>() {
            let (mut operands, mut seen) = (Vec::new(), FxHashSet::default());
            for (value, from) in body.incoming(&body[phi]) {
                match sources.get(&(block, from)) {
                    Some(new) if seen.insert(from) => {
                        operands.extend(new.iter().flat_map(|&it| [value, it.into()]))
                    }
                    Some(_) => {}
                    None => operands.extend([value, from.into()]),
                }
            }
            body.set_operands(phi, &operands);
        }
    }
}
