//! Keeps the sums of matrix products in accumulation registers, where the VGPRs would not hold all values. The
//! function is scheduled, and in SSA form.
//!
//! A *web* is a product's sum and result, and the `PHI`s that pass those on. It moves as a whole, so a loop needs
//! no copies. Any other instruction reads a copy in VGPRs.

use super::frame::free_agprs;
use super::pieces::{Piece, usual_class};
use crate::gcn::apart_product;
use crate::gcn::code::{FunctionExt, OperandExt, desc};
use crate::gcn::facts::Facts;
use crate::gcn::registers::{Bank, dwords};
use isel_runtime::{InstId, MachineFunction, MachineInst, Operand, VirtReg};

/// About so many VGPRs are lost between tuples.
const LOST_VGPRS: u32 = 8;

/// For each value: another of its web, or itself at the root.
struct Webs(Vec<u32>);

impl Webs {
    fn root(&mut self, value: VirtReg) -> usize {
        let mut at = value.index();
        while self.0[at] as usize != at {
            self.0[at] = self.0[self.0[at] as usize];
            at = self.0[at] as usize;
        }
        at
    }

    fn unite(&mut self, first: VirtReg, second: VirtReg) {
        let (first, second) = (self.root(first), self.root(second));
        self.0[first] = second as u32;
    }
}

fn whole(operand: &Operand) -> Option<VirtReg> {
    operand.as_virtual().filter(|_| operand.part().is_none())
}

/// The position of a product's sum.
fn sum_position(instruction: &MachineInst) -> Option<usize> {
    apart_product(instruction.opcode).and_then(|it| desc(it.id).operand_named("sum"))
}

/// Tells whether any sum has moved, and so left its VGPRs to other values.
pub(super) fn run(function: &mut MachineFunction) -> bool {
    let plan = &Facts::of(function).plan;
    let excess = (plan.vector_pressure + LOST_VGPRS).saturating_sub(plan.max_vgprs);
    let room = free_agprs(function).len() as u32;
    if excess == 0 || room == 0 || function.frame.has_calls || plan.has_whole_wave {
        return false;
    }
    let chosen = choose(function, room);
    if chosen.is_empty() {
        return false;
    }
    for value in chosen {
        let count = dwords(function.class_of(value));
        function.set_class(value, usual_class(Bank::Accumulator, count));
    }
    for block in function.block_ids() {
        function.switch_to(block);
        for instruction in function.take_instructions(block) {
            add(function, instruction);
        }
    }
    true
}

/// The values of as many webs as fit into `room` registers, if each has one value at a time.
fn choose(function: &MachineFunction, mut room: u32) -> Vec<VirtReg> {
    let count = function.registers().len();
    let (mut webs, mut is_member) = (Webs((0..count as u32).collect()), vec![false; count]);
    let products = || function.instructions().filter_map(|it| Some((it, sum_position(it)?)));
    let phis = || function.blocks().iter().flat_map(|it| &it.phis);
    for instruction in phis().chain(products().map(|it| it.0)) {
        whole(&instruction.operands(function)[0]).inspect(|it| is_member[it.index()] = true);
    }
    let passed = phis().map(|it| (it, 1..it.operands(function).len()));
    for (instruction, inputs) in passed.chain(products().map(|(it, sum)| (it, sum..sum + 1))) {
        let operands = instruction.operands(function);
        let Some(result) = whole(&operands[0]) else { continue };
        let inputs = operands[inputs].iter().filter_map(whole);
        inputs.filter(|it| is_member[it.index()]).for_each(|it| webs.unite(result, it));
    }
    let mut is_chosen = vec![false; count];
    for result in products().filter_map(|it| whole(&it.0.operands(function)[0])) {
        let (root, size) = (webs.root(result), dwords(function.class_of(result)));
        if !is_chosen[root] && size <= room {
            (is_chosen[root], room) = (true, room - size);
        }
    }
    function.registers().filter(|&it| is_chosen[webs.root(it)]).collect()
}

/// Appends an instruction, after copies of the inputs that are in the other bank than it reads.
fn add(function: &mut MachineFunction, mut instruction: MachineInst) {
    let is_apart = |function: &MachineFunction, operand: Operand| {
        operand.as_virtual().is_some_and(|it| Bank::of(function, it) == Bank::Accumulator)
    };
    let sum = sum_position(&instruction)
        .filter(|_| is_apart(function, instruction.operands(function)[0]));
    if let Some(product) = sum.and_then(|_| apart_product(instruction.opcode)) {
        instruction.opcode = product.other;
    }
    function.set_place(instruction.place);
    for position in 0..instruction.operands(function).len() {
        let operand = instruction.operands(function)[position];
        let Some(piece) = Piece::of(operand).filter(|_| operand.virtual_use().is_some()) else {
            continue;
        };
        let is_sum = sum == Some(position);
        if is_apart(function, operand) != is_sum {
            let bank = if is_sum { Bank::Accumulator } else { Bank::Vector };
            let class = usual_class(bank, piece.dwords(function));
            let copy = function.compute(InstId::COPY, class, &[piece.input()]);
            instruction.operands_mut(function)[position] = Piece::whole(copy).put_in(operand);
        }
    }
    function.push(instruction);
}
