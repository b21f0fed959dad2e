//! Where each value is live, and where it is used.
//!
//! Positions number the blocks' starts, instructions and ends in the order of the scan. A `PHI` uses its
//! input at the end of the predecessor.
//!
//! Exact sets have a size of blocks times values, so they get a budget. A value that does not fit into it
//! is *wide*: it counts as live from its definition to the end of the loops around its last use.

use crate::error::Result;
use crate::flow::Flow;
use crate::operands::{OperandExt, incoming};
use crate::{Backend, Error};
use isel_runtime::{BlockId, Lists, MachineFunction, VirtReg};
use std::cell::OnceCell;

/// The edges that may be followed for each position of the function, and for each value.
const STEPS_PER_POSITION: usize = 32;
const STEPS_PER_VALUE: usize = 16;
/// The most for any one value. A few that span a huge function would fill the memory, and leave the others wide.
const MOST_STEPS: usize = 1 << 12;
/// A use after the current loop counts as so much further away.
const LOOP_EXIT: u32 = 1 << 16;
const UNDEFINED: u32 = u32::MAX;

/// The first and the last position of something.
#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    pub start: u32,
    pub end: u32,
}

/// One input of a `PHI`.
#[derive(Clone, Copy)]
pub(super) struct PhiInput {
    pub block: BlockId,
    pub result: VirtReg,
    pub input: VirtReg,
}

pub(super) struct Liveness {
    /// By block.
    pub blocks: Vec<Span>,
    /// For each block: the innermost loop around it.
    pub loops: Vec<Option<Span>>,
    /// By value. It is dead outside.
    pub values: Vec<Span>,
    is_wide: Vec<bool>,
    /// Each value with the position of a use, and the same by value. Only a function that runs out of registers
    /// needs those.
    uses: Vec<(u32, u32)>,
    uses_by_value: OnceCell<Lists<u32>>,
    /// For each block: the values that outlive it, but for the wide ones.
    pub live_out: Lists<VirtReg>,
    /// For each block: what it gives the `PHI`s of its successors, which are in the order of their numbers.
    pub phi_inputs: Lists<PhiInput>,
    calls: Vec<u32>,
}

/// A use that the value's own block does not hold: its block, and whether it is at the end.
type RemoteUse = (BlockId, bool);

impl Liveness {
    pub fn new(backend: &Backend<'_>, function: &MachineFunction, flow: &Flow) -> Result<Self> {
        let (block_count, value_count) = (function.blocks().len(), function.registers().len());
        let phi_inputs = phi_inputs(function, flow);
        let mut values = vec![Span { start: UNDEFINED, end: 0 }; value_count];
        let (mut blocks, mut homes) =
            (vec![Span::default(); block_count], vec![BlockId(0); value_count]);
        let (mut uses, mut remote, mut calls) =
            (Vec::with_capacity(2 * value_count), Vec::new(), Vec::new());
        function.live_ins.iter().for_each(|input| values[input.1.index()].start = 0);
        let mut position = 0;
        for &block in &flow.order {
            let (code, start) = (function.visit(block), position);
            for (number, instruction) in code.phis.iter().chain(&code.instructions).enumerate() {
                let (is_phi, mut operands) =
                    (number < code.phis.len(), instruction.operands(function));
                if is_phi {
                    operands = &operands[..1];
                } else {
                    position += 1;
                    calls.extend(
                        backend.convention_of(instruction.opcode, operands).map(|_| position),
                    );
                }
                for operand in operands {
                    let Some(value) = operand.as_virtual() else { continue };
                    let span = &mut values[value.index()];
                    if operand.is_def() != (span.start == UNDEFINED)
                        || span.start == position && !is_phi
                    {
                        let wrong = if operand.is_def() {
                            "written twice"
                        } else {
                            "read before it is written"
                        };
                        return Err(Error::at(
                            function,
                            instruction,
                            format!("%{} is {wrong}", value.index()),
                        ));
                    }
                    span.end = position;
                    if operand.is_def() {
                        (span.start, homes[value.index()]) = (position, block);
                    } else {
                        uses.push((value.index() as u32, position));
                        remote.extend(
                            (span.start < start).then_some((value.index() as u32, (block, false))),
                        );
                    }
                }
            }
            position += 1;
            for &PhiInput { input, .. } in phi_inputs.of(block.index()) {
                if values[input.index()].start == UNDEFINED {
                    return Err(Error::new(format!(
                        "a `PHI` reads %{} before it is written",
                        input.index()
                    )));
                }
                values[input.index()].end = position;
                uses.push((input.index() as u32, position));
                remote.push((input.index() as u32, (block, true)));
            }
            blocks[block.index()] = Span { start, end: position };
            position += 1;
        }
        let (loops, outermost_ends) = find_loops(flow, &blocks);
        let mut this = Self {
            is_wide: vec![false; value_count],
            uses,
            uses_by_value: OnceCell::new(),
            live_out: Lists::new(0, &[]),
            blocks,
            loops,
            values,
            phi_inputs,
            calls,
        };
        let mut walk = Walk {
            flow,
            marks: vec![[UNDEFINED; 2]; block_count],
            pending: Vec::new(),
            found: Vec::new(),
        };
        let (remote, mut budget) =
            (Lists::new(value_count, &remote), STEPS_PER_POSITION * position as usize);
        for value in function.registers().filter(|it| !remote.of(it.index()).is_empty()) {
            let (first, graph) = (walk.found.len(), backend.graph_of(function.class_of(value)));
            budget += STEPS_PER_VALUE;
            let uses = remote.of(value.index());
            let span = &mut this.values[value.index()];
            if walk.follow(value, graph, homes[value.index()], uses, &mut budget)? {
                let ends = walk.found[first..].iter().map(|it| this.blocks[it.0 as usize].end);
                span.end = ends.fold(span.end, u32::max);
            } else {
                walk.found.truncate(first);
                this.is_wide[value.index()] = true;
                span.end =
                    uses.iter().map(|it| outermost_ends[it.0.index()]).fold(span.end, u32::max);
            }
        }
        this.live_out = Lists::new(block_count, &walk.found);
        Ok(this)
    }

    /// Whether a value is wide, and may be live after a block.
    #[inline]
    pub fn may_outlive(&self, value: VirtReg, block: BlockId) -> bool {
        self.is_wide[value.index()]
            && self.values[value.index()].end >= self.blocks[block.index()].end
    }

    /// Whether a call lies strictly between two positions.
    #[inline]
    pub fn has_call(&self, start: u32, end: u32) -> bool {
        let next = self.calls.partition_point(|&call| call <= start);
        self.calls.get(next).is_some_and(|&call| call < end)
    }

    /// About how many instructions run from a position in a block until a value's next use.
    pub fn distance(&self, value: VirtReg, block: BlockId, position: u32) -> u32 {
        let uses = self.uses_by_value.get_or_init(|| Lists::new(self.values.len(), &self.uses));
        let uses = uses.of(value.index());
        let (behind, ahead) = uses.split_at(uses.partition_point(|&it| it <= position));
        let ahead = ahead.first().map_or(u32::MAX / 2, |next| next - position);
        let Some(Span { start, end }) = self.loops[block.index()] else { return ahead };
        let again = behind.get(behind.partition_point(|&it| it < start));
        match again.filter(|_| self.values[value.index()].start < start) {
            _ if ahead <= end - position => ahead,
            Some(first) => end - position + (first - start),
            None => ahead + LOOP_EXIT,
        }
    }
}

fn phi_inputs(function: &MachineFunction, flow: &Flow) -> Lists<PhiInput> {
    let mut all = Vec::new();
    for block in function.block_ids() {
        for operands in function.visit(block).phis.iter().map(|phi| phi.operands(function)) {
            let Some(result) = operands[0].as_virtual() else { continue };
            let inputs = incoming(operands).filter(|it| flow.is_reachable(it.1));
            all.extend(inputs.map(|(input, from)| (from.0, PhiInput { block, result, input })));
        }
    }
    Lists::new(function.blocks().len(), &all)
}

/// For each block: the innermost span from the target of a back edge to its source, and where the last
/// span ends that can be reached by way of those around the block.
fn find_loops(flow: &Flow, blocks: &[Span]) -> (Vec<Option<Span>>, Vec<u32>) {
    let (mut loops, mut outermost_ends) = (vec![None; blocks.len()], vec![0; blocks.len()]);
    let (mut open, mut group, mut group_end) = (Vec::<Span>::new(), 0, 0);
    for (rank, &block) in flow.order.iter().enumerate() {
        let own = blocks[block.index()];
        while open.pop_if(|it| it.end < own.start).is_some() {}
        let sources = flow.graphs.iter().flat_map(|it| it.predecessors.of(block.index()));
        let end = sources.map(|it| blocks[it.index()].end).max().filter(|&end| end >= own.end);
        open.extend(end.map(|end| Span { start: own.start, end }));
        loops[block.index()] = open.last().copied();
        group_end = group_end.max(end.unwrap_or(0));
        if group_end <= own.end {
            let members = flow.order[group..=rank].iter().filter(|_| group_end == own.end);
            members.for_each(|it| outermost_ends[it.index()] = group_end);
            group = rank + 1;
        }
    }
    (loops, outermost_ends)
}

/// The search from a value's uses back to its definition.
struct Walk<'a> {
    flow: &'a Flow,
    /// For each block: the last value that was found live at its start, and at its end.
    marks: Vec<[u32; 2]>,
    pending: Vec<RemoteUse>,
    /// Each block with a value that outlives it.
    found: Vec<(u32, VirtReg)>,
}

impl Walk<'_> {
    /// Tells whether the budget was enough.
    fn follow(
        &mut self,
        value: VirtReg,
        graph: u8,
        home: BlockId,
        uses: &[RemoteUse],
        budget: &mut usize,
    ) -> Result<bool> {
        let mark = value.index() as u32;
        self.pending.clear();
        self.pending.extend(uses);
        let floor = budget.saturating_sub(MOST_STEPS);
        while let Some((block, is_at_end)) = self.pending.pop() {
            let [at_start, at_end] = &mut self.marks[block.index()];
            if is_at_end && std::mem::replace(at_end, mark) != mark {
                self.found.push((block.0, value));
            }
            if block == home || std::mem::replace(at_start, mark) == mark {
                continue;
            }
            let sources = self.flow.predecessors(graph, block);
            if sources.is_empty() {
                return Err(Error::new(format!(
                    "%{} is not written on every path of flow graph {graph} to bb.{}",
                    value.index(),
                    uses[0].0.0
                )));
            }
            if *budget - floor < sources.len() {
                return Ok(false);
            }
            *budget -= sources.len();
            self.pending.extend(sources.iter().map(|&source| (source, true)));
        }
        Ok(true)
    }
}
