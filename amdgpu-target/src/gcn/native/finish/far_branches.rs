//! Has a branch that does not reach its label hop there, from one island of jumps to the next. Unlike a jump
//! through `s_setpc`, that needs no register and meets no hazard, so it can come after all other changes.
//!
//! An island has a jump for each label beyond it, and must stay small. So a function with thousands of far
//! labels does use `s_setpc`.

use super::{Outcome, describe, reaches_gds, signal, signalled};
use crate::gcn::facts::Facts;
use crate::gcn::global_address::is_relative;
use crate::gcn::{Inst, Native, Subtarget, depctr};
use isel_machine::Backend;
use isel_runtime::{
    BlockId, Edge, InstFlags, MachineFunction, MachineInst, Operand, PhysReg, Probability,
};
use smallvec::SmallVec;
use std::collections::BTreeMap;

/// A branch reaches 128 KiB. The rest is left for the islands that it passes.
const REACH: usize = 96 << 10;
const SPACING: usize = REACH / 2;
const LONGEST_INSTRUCTION: usize = 12;
/// The most labels of far branches that islands serve.
const MOST_HOPPING: usize = 1024;
/// A function with no more selected blocks than this cannot get more such labels.
pub(in crate::gcn::native) const MANY_BLOCKS: usize = MOST_HOPPING / 4;
/// Long jumps make code at most ten times as long, so a branch over no more than this still reaches.
const NEAR: usize = 12 << 10;

pub(in crate::gcn::native) fn jump_registers(subtarget: &Subtarget) -> PhysReg {
    subtarget.last_sgprs(2, 2)
}

/// A place between two blocks that no code falls into.
struct Island {
    offset: usize,
    /// The block before it.
    after: BlockId,
    /// For each label, the block that jumps towards it.
    hops: BTreeMap<BlockId, BlockId>,
}

pub(in crate::gcn::native) fn run(
    target: &mut Native,
    backend: &mut Backend<'_>,
    function: &mut MachineFunction,
) -> Outcome {
    let count: usize = function.blocks().iter().map(|it| it.instructions.len()).sum();
    if count * LONGEST_INSTRUCTION <= REACH || !may_have_far_edge(function) {
        return Ok(());
    }
    // The encoder reports an instruction that has no size.
    let size = |function: &MachineFunction, it: &MachineInst| {
        backend.instructions.size_of_valid(it.opcode, it.operands(function), target).unwrap_or(0)
            as usize
    };
    let sizes = sizes_of(function, size);
    let lengths = lengths_of(function, &sizes);
    let extents = measure(function, |it| lengths[it.index()]);
    let mut is_far = vec![false; function.blocks().len()];
    for &block in &function.layout {
        for label in function.block(block).successors().iter().map(|it| it.target.index()) {
            is_far[label] |= extents.0[label].abs_diff(extents.1[block.index()]) > REACH;
        }
    }
    let far = is_far.into_iter().filter(|&it| it).count();
    if far == 0 {
        return Ok(());
    } else if far > MOST_HOPPING && Facts::of(function).plan.may_jump_far {
        jump_far(function, &extents, lengths, size);
        return Ok(());
    }
    let (afters, sizes) = make_room(function, &sizes, size);
    let lengths = lengths_of(function, &sizes);
    let (starts, ends) = measure(function, |it| lengths[it.index()]);
    let island =
        |after: BlockId| Island { offset: ends[after.index()], after, hops: BTreeMap::new() };
    let mut islands: Vec<_> = afters.into_iter().map(island).collect();
    for block in function.layout.clone() {
        let mut edges = SmallVec::<[_; 2]>::from(function.block(block).successors());
        for edge in &mut edges {
            let label = edge.target;
            edge.target =
                route(function, &mut islands, ends[block.index()], label, starts[label.index()]);
            retarget(function, block, label, edge.target);
        }
        function.set_successors(block, &edges);
    }
    let (mut layout, mut islands) = (Vec::new(), islands.into_iter().peekable());
    for &block in &function.layout {
        layout.push(block);
        layout.extend(
            islands
                .next_if(|it| it.after == block)
                .into_iter()
                .flat_map(|it| it.hops.into_values()),
        );
    }
    function.layout = layout;
    function.find_predecessors();
    Ok(())
}

fn retarget(function: &mut MachineFunction, block: BlockId, old: BlockId, new: BlockId) {
    let count = function.block(block).instructions.len();
    for position in count.saturating_sub(3)..count {
        let branch = function.block(block).instructions[position];
        if let [operand] = branch.operands_mut(function)
            && *operand == Operand::Block(old)
        {
            *operand = Operand::Block(new);
        }
    }
}

/// Has each branch that may not reach go to a long jump right after its block. SCC is dead between blocks.
fn jump_far(
    function: &mut MachineFunction,
    (starts, ends): &(Vec<usize>, Vec<usize>),
    mut lengths: Vec<usize>,
    size: impl Fn(&MachineFunction, &MachineInst) -> usize,
) {
    let (old, mut jumps) = (std::mem::take(&mut function.layout), Vec::new());
    let length = |function: &MachineFunction, code: &[MachineInst]| -> usize {
        code.iter().map(|it| size(function, it)).sum()
    };
    let mut jump_length = None;
    for (rank, &block) in old.iter().enumerate() {
        let mut edges = SmallVec::<[_; 2]>::from(function.block(block).successors());
        let before = function.layout.len() + 1;
        function.layout.push(block);
        for edge in &mut edges {
            let label = edge.target;
            if starts[label.index()].abs_diff(ends[block.index()]) > NEAR {
                edge.target = function.new_block();
                retarget(function, block, label, edge.target);
                long_jump(function, edge.target, label);
                let code = &function.block(edge.target).instructions;
                lengths.push(*jump_length.get_or_insert_with(|| length(function, code)));
                function.layout.push(edge.target);
                jumps.push((edge.target, label));
            }
        }
        let Some(&first) = function.layout.get(before) else { continue };
        let last = function.block(block).instructions.last().copied();
        match last.filter(|it| it.opcode == Inst::S_BRANCH.id()) {
            Some(jump) if jump.operands(function) == [Operand::Block(first)] => {
                function.block_mut(block).instructions.pop();
                lengths[block.index()] -= size(function, &jump);
            }
            Some(_) => {}
            None => {
                let is_edge = |&&next: &&BlockId| edges.iter().any(|it| it.target == next);
                if let Some(&next) = old.get(rank + 1).filter(is_edge) {
                    let jump = function.new_instruction(Inst::S_BRANCH, &[Operand::Block(next)]);
                    lengths[block.index()] += size(function, &jump);
                    function.block_mut(block).instructions.push(jump);
                }
            }
        }
        function.set_successors(block, &edges);
    }
    let (starts, _) = measure(function, |it| lengths[it.index()]);
    for (block, label) in jumps {
        let code = &function.block(block).instructions;
        let counter = starts[block.index()] + length(function, &code[..1]);
        let distance = starts[label.index()] as i64 - counter as i64;
        let low = code.iter().position(|it| it.opcode == Inst::S_ADD_U32.id()).expect("it adds");
        for (sum, number) in [(code[low], distance), (code[low + 1], distance >> 32)] {
            sum.operands_mut(function)[2] = Operand::Immediate(number);
        }
    }
    function.find_predecessors();
}

/// Makes a block a jump by a distance from the end of its first instruction, with a stand-in of the same size for
/// that. Its waits keep off the hazards on SGPRs.
fn long_jump(function: &mut MachineFunction, block: BlockId, target: BlockId) {
    let subtarget = &Facts::of(function).subtarget;
    let (pair, is_cdna) = (jump_registers(subtarget), subtarget.is_cdna());
    let add = |half: u16, number: i64| {
        let half = pair.offset(half);
        [Operand::def(half), Operand::input(half), Operand::Immediate(number)]
    };
    let wait = signal(function, Inst::S_WAITCNT_DEPCTR, (!depctr::SA_SDST).into());
    let mut code = vec![
        function.new_instruction(Inst::S_GETPC_B64, &[Operand::def(pair)]),
        wait,
        function.new_instruction(Inst::S_ADD_U32, &add(0, NEAR as i64)),
        function.new_instruction(Inst::S_ADDC_U32, &add(1, 0)),
        wait,
        function.new_instruction(Inst::S_SETPC_B64, &[Operand::input(pair)]),
    ];
    code.retain(|it| !is_cdna || it.opcode != wait.opcode);
    function.block_mut(block).instructions = code;
    function.set_successors(block, &[Edge { target, probability: Probability::ALWAYS }]);
}

/// Whether any edge would be far if all instructions were of the longest kind.
fn may_have_far_edge(function: &MachineFunction) -> bool {
    let (starts, ends) =
        measure(function, |it| function.block(it).instructions.len() * LONGEST_INSTRUCTION);
    function.layout.iter().any(|&block| {
        let distance = |it: &Edge| starts[it.target.index()].abs_diff(ends[block.index()]);
        function.block(block).successors().iter().any(|it| distance(it) > REACH)
    })
}

/// The bytes of each instruction, in the order of the layout.
fn sizes_of(
    function: &MachineFunction,
    size: impl Fn(&MachineFunction, &MachineInst) -> usize,
) -> Vec<usize> {
    let code = function.layout.iter().flat_map(|&it| &function.visit(it).instructions);
    code.map(|it| size(function, it)).collect()
}

/// The bytes of each block, from those of the instructions.
fn lengths_of(function: &MachineFunction, sizes: &[usize]) -> Vec<usize> {
    let (mut lengths, mut sizes) = (vec![0; function.blocks().len()], sizes.iter());
    for &block in &function.layout {
        lengths[block.index()] =
            sizes.by_ref().take(function.block(block).instructions.len()).sum();
    }
    lengths
}

/// Where each block starts and ends.
fn measure(
    function: &MachineFunction,
    length: impl Fn(BlockId) -> usize,
) -> (Vec<usize>, Vec<usize>) {
    let (mut starts, mut offset) = (vec![0; function.blocks().len()], 0);
    let mut ends = starts.clone();
    for &block in &function.layout {
        starts[block.index()] = offset;
        offset += length(block);
        ends[block.index()] = offset;
    }
    (starts, ends)
}

fn end_with_jump(function: &mut MachineFunction, block: BlockId, target: BlockId) {
    let jump = function.new_instruction(Inst::S_BRANCH, &[Operand::Block(target)]);
    function.block_mut(block).instructions.push(jump);
    function.set_successors(block, &[Edge { target, probability: Probability::ALWAYS }]);
}

/// Cuts the code at even distances, and has each part jump to the next. Gives the blocks before the cuts, and
/// the sizes of the instructions with those of the jumps.
fn make_room(
    function: &mut MachineFunction,
    mut sizes: &[usize],
    size: impl Fn(&MachineFunction, &MachineInst) -> usize,
) -> (Vec<BlockId>, Vec<usize>) {
    let (mut afters, mut new_sizes, mut bytes) = (Vec::new(), Vec::with_capacity(sizes.len()), 0);
    for mut block in std::mem::take(&mut function.layout) {
        let own;
        (own, sizes) = sizes.split_at(function.block(block).instructions.len());
        let length: usize = own.iter().sum();
        if bytes + length <= SPACING {
            bytes += length;
            new_sizes.extend(own);
            function.layout.push(block);
            continue;
        }
        let code = function.take_instructions(block);
        let edges = function.block(block).successors().to_vec();
        // The instructions before this position must stay with the one before them.
        let mut bound = 0;
        for (position, (instruction, &length)) in code.iter().zip(own).enumerate() {
            if bytes >= SPACING && position >= bound {
                let rest = function.new_block();
                end_with_jump(function, block, rest);
                new_sizes
                    .extend(function.block(block).instructions.last().map(|it| size(function, it)));
                function.layout.push(block);
                afters.push(block);
                (block, bytes) = (rest, 0);
            }
            bound = bound.max(position + 1 + followers(function, &code[position..]));
            bytes += length;
            new_sizes.push(length);
            function.block_mut(block).instructions.push(*instruction);
        }
        function.set_successors(block, &edges);
        function.layout.push(block);
    }
    (afters, new_sizes)
}

/// How many instructions must follow the first directly.
fn followers(function: &MachineFunction, code: &[MachineInst]) -> usize {
    /// An address is whole within so many instructions.
    const ADDRESS: usize = 16;
    let has_distance = |it: &MachineInst| {
        it.operands(function)
            .iter()
            .any(|it| matches!(it, Operand::Symbol(it) if is_relative(it.relocation)))
    };
    match &code[0] {
        first if first.opcode == Inst::S_CLAUSE.id() => signalled(function, first) as usize + 1,
        first if first.opcode == Inst::S_GETPC_B64.id() => {
            code.iter().take(ADDRESS).rposition(has_distance).unwrap_or(0)
        }
        first if reaches_gds(function, first, &describe(first)) => 1,
        first if describe(first).flags.contains(InstFlags::TERMINATOR) => code.len(),
        first => usize::from([Inst::S_NOP.id(), Inst::S_SENDMSG.id()].contains(&first.opcode)),
    }
}

/// The block that code at the offset `from` jumps to, on its way to a label at the offset `to`.
fn route(
    function: &mut MachineFunction,
    islands: &mut [Island],
    from: usize,
    label: BlockId,
    to: usize,
) -> BlockId {
    let (mut at, mut first, mut last) = (from, None, None);
    loop {
        // The farthest island on the way that is within reach.
        let next = match to > at {
            true => islands.partition_point(|it| it.offset <= at + REACH).checked_sub(1),
            false => Some(islands.partition_point(|it| it.offset + REACH < at)),
        };
        let is_nearer =
            |it: &&mut Island| at.abs_diff(to) > REACH && it.offset.abs_diff(to) < at.abs_diff(to);
        let (hop, is_new) = match next.and_then(|it| islands.get_mut(it)).filter(is_nearer) {
            None => (label, false),
            Some(island) => {
                let is_new = !island.hops.contains_key(&label);
                at = island.offset;
                (*island.hops.entry(label).or_insert_with(|| function.new_block()), is_new)
            }
        };
        if let Some(block) = last.replace(hop) {
            end_with_jump(function, block, hop);
        }
        let first = *first.get_or_insert(hop);
        if !is_new {
            return first;
        }
    }
}
