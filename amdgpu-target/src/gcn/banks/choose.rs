//! Decides which scalar values move to the vector unit.
//!
//! A value that comes from a vector register either is read from the first lane, or takes with it all that
//! is computed from it. It is read if something must have it in an SGPR in the end, or if enough scalar
//! work follows to pay for the read, and for any other that this work needs.

use super::forms::form_of;
use super::is_transfer;
use crate::gcn::code::{OperandExt, desc};
use crate::gcn::registers::{Bank, is_either_bank};
use crate::gcn::{Subtarget, reg};
use isel_codegen::analysis::Flow;
use isel_runtime::{InstFlags, MachineFunction, MachineInst, NodeFlags, Register, VirtReg};

/// A value stays scalar if so many scalar instructions follow from it.
const WORTH_A_READ: u8 = 5;

/// Where a value ends up that selection has put into a scalar register.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Unit {
    Scalar,
    Vector,
    /// It is not even uniform, though an instruction wants it in a scalar register.
    Divergent,
}

pub(super) struct Choice {
    /// For each register, and then for each comparison.
    units: Vec<Unit>,
    /// For each block: the number of its first comparison.
    first_comparisons: Vec<u32>,
}

impl Choice {
    pub fn of_register(&self, register: VirtReg) -> Unit {
        self.units[register.index()]
    }

    /// The unit of the comparison that has a vector form and comes after `count` others in a block.
    pub fn of_comparison(&self, block: usize, count: u32) -> Unit {
        self.units[(self.first_comparisons[block] + count) as usize]
    }
}

/// The scalar values, and which could follow which to the vector unit.
struct Graph<'a> {
    subtarget: &'a Subtarget,
    function: &'a MachineFunction,
    /// From an input to a result, in the order of the code.
    edges: Vec<(u32, u32)>,
    /// The scalar instructions that make or follow from each value, as far as a byte counts.
    weights: Vec<u8>,
    /// The values that come straight from a vector register.
    arrivals: Vec<(u32, Unit)>,
    /// For each value that follows from a vector register: the latest value whose read alone would give it.
    origins: Vec<Option<u32>>,
    /// The values that follow from several reads.
    meetings: Vec<bool>,
    /// The comparison whose answer is in SCC.
    comparison: Option<u32>,
}

pub(super) fn choose(subtarget: &Subtarget, function: &MachineFunction) -> Choice {
    let weights = vec![0; function.registers().len()];
    let (edges, arrivals) = (Vec::new(), Vec::new());
    let (origins, meetings) = (vec![None; weights.len()], vec![false; weights.len()]);
    let mut graph = Graph {
        subtarget,
        function,
        edges,
        weights,
        arrivals,
        origins,
        meetings,
        comparison: None,
    };
    let mut first_comparisons = vec![0; function.blocks().len()];
    for block in Flow::of_machine(function).order {
        first_comparisons[block.index()] = graph.weights.len() as u32;
        let code = function.block(block);
        code.phis.iter().chain(&code.instructions).for_each(|it| graph.add(it));
    }
    let Graph { mut edges, mut weights, arrivals: mut pending, meetings, .. } = graph;
    // The second round carries the weights of `PHI`s round their loops.
    for combine in [u8::saturating_add, u8::max] {
        for &(input, result) in edges.iter().rev() {
            let (later, is_meeting) = (weights[result as usize], meetings[result as usize]);
            let price = if is_meeting && later < u8::MAX { WORTH_A_READ } else { 0 };
            weights[input as usize] = combine(weights[input as usize], later.saturating_sub(price));
        }
    }
    edges.sort_unstable();
    let mut units = vec![Unit::Scalar; weights.len()];
    while let Some((value, unit)) = pending.pop() {
        let may_move = unit == Unit::Divergent || weights[value as usize] < WORTH_A_READ;
        if may_move && unit > units[value as usize] {
            units[value as usize] = unit;
            let later = &edges[edges.partition_point(|edge| edge.0 < value)..];
            pending.extend(later.iter().take_while(|it| it.0 == value).map(|it| (it.1, unit)));
        }
    }
    Choice { units, first_comparisons }
}

impl Graph<'_> {
    fn add(&mut self, instruction: &MachineInst) {
        let (function, operands) = (self.function, instruction.operands(self.function));
        let is_scalar = |register: Register| Bank::of(function, register) == Bank::Scalar;
        let scalar_inputs = operands.iter().enumerate().filter_map(|(position, it)| {
            Some((position, it.virtual_use().filter(|&it| is_scalar(it.into()))?.index() as u32))
        });
        if is_transfer(instruction.opcode) {
            match operands[0].named().filter(|&it| is_scalar(it)) {
                Some(Register::Virtual(result)) => {
                    let result = result.index() as u32;
                    scalar_inputs.for_each(|(_, input)| self.link(input, result));
                    // Each part of a tuple is read on its own.
                    if operands.iter().any(|it| it.part().is_some()) {
                        let origin = &mut self.origins[result as usize];
                        *origin = origin.and(Some(result));
                    }
                    if !operands.iter().filter_map(|it| it.named()).all(is_scalar) {
                        let differs = instruction.flags.contains(NodeFlags::DIVERGENT);
                        let unit = if differs { Unit::Divergent } else { Unit::Vector };
                        self.arrivals.push((result, unit));
                        self.origins[result as usize] = Some(result);
                    }
                }
                Some(Register::Physical(reg::SCC)) => self.comparison = None,
                Some(_) => scalar_inputs.for_each(|(_, input)| self.keep(input)),
                None => {}
            }
            return;
        }
        let desc = desc(instruction.opcode);
        let tested = self.comparison.filter(|_| desc.implicit_uses.contains(&reg::SCC));
        if desc.implicit_defs.contains(&reg::SCC) {
            self.comparison = None;
        }
        if form_of(self.subtarget, function, instruction).is_some() {
            let result = match operands[0].virtual_def() {
                Some(result) => result.index() as u32,
                None => {
                    self.weights.push(0);
                    self.origins.push(None);
                    self.meetings.push(false);
                    *self.comparison.insert(self.weights.len() as u32 - 1)
                }
            };
            self.weigh(result, 1);
            let inputs = scalar_inputs.map(|(_, input)| input).chain(tested);
            inputs.for_each(|input| self.link(input, result));
            return;
        }
        match tested {
            // A branch on a lane mask takes one more instruction.
            Some(comparison) if desc.flags.contains(InstFlags::BRANCH) => self.weigh(comparison, 1),
            Some(comparison) => self.keep(comparison),
            None => {}
        }
        for (position, input) in scalar_inputs {
            if !desc.operands.get(position).and_then(|it| it.class).is_some_and(is_either_bank) {
                self.keep(input);
            }
        }
    }

    fn link(&mut self, input: u32, result: u32) {
        self.edges.push((input, result));
        let (other, own) = (self.origins[input as usize], &mut self.origins[result as usize]);
        let meets = own.zip(other).is_some_and(|(own, other)| own != other);
        *own = if meets { Some(result) } else { own.or(other) };
        self.meetings[result as usize] |= meets;
    }

    fn weigh(&mut self, value: u32, more: u8) {
        self.weights[value as usize] = self.weights[value as usize].saturating_add(more);
    }

    fn keep(&mut self, value: u32) {
        self.weigh(value, u8::MAX);
    }
}
