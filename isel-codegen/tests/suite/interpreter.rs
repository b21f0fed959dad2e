//! Runs a function of integers and memory: a lane on its own, or a whole wave under a mask.
//!
//! Address space 0 reaches all memory. Each other has its own part, and every global is at the start of its own.

use isel_codegen::analysis::gep_offset;
use isel_codegen::ir::{
    BlockId, Body, Constant, GlobalId, Instruction, Module, Op, Operand, ValueId,
};
use isel_codegen::prepare::Construct;
use std::collections::HashMap;

/// Where the parts of address spaces 3 and 5 start. That of space 1 is before them.
pub const SHARED: usize = 256;
pub const STACK: usize = 512;

/// What the undefined lanes of a vector and new objects hold.
const GARBAGE: u128 = u128::MAX / 255 * 0xa7;

/// What a lane has computed, and what it returned.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    steps: Vec<(ValueId, u128)>,
    pub result: Option<u128>,
}

pub struct Lane<'a> {
    module: &'a Module,
    body: &'a Body,
    /// The bits of scalars and vectors. `None` is poison, which only a `phi` may take.
    values: Vec<Option<u128>>,
    previous: BlockId,
    /// An address is an index into this.
    pub memory: Vec<u8>,
    /// The trace has the results of the instructions before this one.
    pub traced: usize,
    pub trace: Trace,
}

impl<'a> Lane<'a> {
    pub fn new(module: &'a Module, function: GlobalId, arguments: &[u128]) -> Self {
        let body = &module.global(function).as_function().unwrap().body;
        let mut values: Vec<_> = arguments.iter().copied().map(Some).collect();
        values.resize(body.value_count(), None);
        let (memory, traced, trace) = Default::default();
        Self { module, body, values, previous: body.entry(), memory, traced, trace }
    }

    /// Whether the lane returns within so many blocks.
    pub fn run(&mut self, limit: usize) -> bool {
        let blocks = std::iter::successors(Some(self.body.entry()), |&block| self.step(block));
        blocks.take(limit).count() < limit
    }

    fn read(&self, operand: Operand) -> Option<u128> {
        match self.module.constant_of(operand) {
            Some(Constant::Expression(op, _, operands)) => {
                Some(self.compute(*op, operands, self.bits(operand)))
            }
            Some(Constant::Members(lanes)) => Some(lanes.iter().rev().fold(0, |bits, &lane| {
                bits << self.bits(lane)
                    | low_bits(self.read(lane).unwrap_or(GARBAGE), self.bits(lane))
            })),
            Some(other) => panic!("{other:?} is read"),
            None if operand.global().is_some() => Some(SHARED as u128),
            None => {
                operand.bits().map(u128::from).or_else(|| self.values[operand.value()?.index()])
            }
        }
    }

    fn bytes(&self, pointer: Operand, size: usize, align: Option<u32>) -> std::ops::Range<usize> {
        let address = self.read(pointer).expect("poison is an address") as usize;
        let part = match self.module.types.address_space(pointer.ty).unwrap() {
            1 => 0..SHARED,
            3 => SHARED..STACK,
            5 => STACK..self.memory.len(),
            _ => 0..self.memory.len(),
        };
        assert!(
            part.start <= address && address + size <= part.end,
            "{address} is outside {part:?}"
        );
        assert_eq!(address % align.unwrap_or(1) as usize, 0);
        address..address + size
    }

    /// Runs a call of a function, or of an intrinsic that writes memory.
    fn call(&mut self, call: &Instruction) -> bool {
        let (operands, module) = (self.body.operands(call), self.module);
        let (id, at) = (operands[0].global().unwrap(), |position: usize| {
            self.read(operands[position]).unwrap()
        });
        match module.global(id).as_intrinsic().and_then(|it| it.split('.').nth(1)) {
            None => {
                let arguments: Vec<_> = (1..operands.len()).map(at).collect();
                let mut callee = Lane::new(module, id, &arguments);
                callee.memory = std::mem::take(&mut self.memory);
                assert!(callee.run(100_000));
                (self.memory, self.values[call.id.index()]) = (callee.memory, callee.trace.result);
            }
            Some("memset") => {
                let (to, byte) = (self.bytes(operands[1], at(3) as usize, None), at(2) as u8);
                self.memory[to].fill(byte);
            }
            Some("memcpy" | "memmove") => {
                let [to, from] = [1, 2].map(|it| self.bytes(operands[it], at(3) as usize, None));
                self.memory.copy_within(from, to.start);
            }
            Some(_) => return false,
        }
        true
    }

    fn bits(&self, operand: Operand) -> u32 {
        self.module.types.value_type(operand.ty).unwrap().bits()
    }

    /// Runs a block, and gives the next one.
    fn step(&mut self, block: BlockId) -> Option<BlockId> {
        let body = self.body;
        let input = |phi| body.incoming(phi).find(|it| it.1 == self.previous).unwrap().0;
        let phis: Vec<_> = body.phis(block).map(|phi| (phi.id, self.read(input(phi)))).collect();
        phis.iter().for_each(|&(phi, value)| self.values[phi.index()] = value);
        self.previous = block;
        for instruction in body.instructions(block).skip(phis.len()) {
            let operands = body.operands(instruction);
            let known: Vec<_> = operands
                .iter()
                .map(|&it| it.block().map_or_else(|| self.read(it), |_| None))
                .collect();
            let at = |position: usize| known[position].expect("poison is used");
            match instruction.op {
                Op::Branch if operands.len() == 1 => return operands[0].block(),
                Op::Branch => return operands[2 - at(0) as usize].block(),
                Op::Switch => {
                    let case = (2..operands.len()).step_by(2).find(|&case| at(case) == at(0));
                    return operands[case.map_or(1, |case| case + 1)].block();
                }
                Op::Return => self.trace.result = (!operands.is_empty()).then(|| at(0)),
                Op::Store(access) => {
                    let (bytes, size) = (at(0).to_le_bytes(), self.bits(operands[0]) as usize / 8);
                    let place = self.bytes(operands[1], size, access.align);
                    self.memory[place].copy_from_slice(&bytes[..size]);
                }
                Op::Alloca(ty, _) => {
                    let start = self.memory.len().next_multiple_of(16);
                    self.memory.resize(start + self.module.types.size(ty) as usize, GARBAGE as u8);
                    self.values[instruction.id.index()] = Some(start as u128);
                }
                Op::Call(_) if self.call(instruction) => {}
                _ => {
                    let value =
                        self.compute(instruction.op, operands, self.bits(instruction.result()));
                    self.values[instruction.id.index()] = Some(value);
                    let is_traced = instruction.id.index() < self.traced;
                    self.trace.steps.extend(is_traced.then_some((instruction.id, value)));
                }
            }
        }
        None
    }

    fn compute(&self, op: Op, operands: &[Operand], bits: u32) -> u128 {
        let at = |position: usize| self.read(operands[position]).expect("poison is used");
        let unused = |position: usize| 128 - self.bits(operands[position]);
        let signed = |position| (at(position) << unused(position)) as i128 >> unused(position);
        let amount = || Some(at(1)).filter(|&it| it < self.bits(operands[0]).into()).unwrap();
        let element_bits = |position: usize| {
            self.module.types.value_type(operands[position].ty).unwrap().element_bits()
        };
        let partly = |position: usize| self.read(operands[position]).unwrap_or(GARBAGE);
        let lane = |position, index: u128| {
            let width = element_bits(position);
            low_bits(partly(position).checked_shr(index as u32 * width).unwrap(), width)
        };
        let value = match op {
            Op::Add => at(0).wrapping_add(at(1)),
            Op::Sub => at(0).wrapping_sub(at(1)),
            Op::Mul => at(0).wrapping_mul(at(1)),
            Op::And => at(0) & at(1),
            Op::Or => at(0) | at(1),
            Op::Xor => at(0) ^ at(1),
            Op::Shl => at(0) << amount(),
            Op::LShr => at(0) >> amount(),
            Op::AShr => (signed(0) >> amount()) as u128,
            Op::SExt => signed(0) as u128,
            Op::ZExt | Op::Trunc | Op::PtrToInt | Op::IntToPtr | Op::AddrSpaceCast => at(0),
            Op::Freeze | Op::Bitcast => partly(0),
            Op::Select => at(2 - at(0) as usize),
            Op::ICmp(code) if code.is_signed() => {
                code.holds(Some(signed(0).cmp(&signed(1)))).into()
            }
            Op::ICmp(code) => code.holds(Some(at(0).cmp(&at(1)))).into(),
            Op::Gep(ty) => {
                let mut address = at(0);
                let constant = gep_offset(self.module, ty, &operands[1..], |index, factor, _| {
                    let position = operands.iter().position(|&it| it == index).unwrap();
                    address = address.wrapping_add((signed(position) * i128::from(factor)) as u128);
                });
                address.wrapping_add(constant as u128)
            }
            Op::ExtractElement => lane(0, at(1)),
            Op::InsertElement => {
                partly(0) ^ (lane(0, at(2)) ^ at(1)) << (at(2) as u32 * element_bits(0))
            }
            Op::Shuffle => {
                let (width, count) =
                    (element_bits(0), u128::from(self.bits(operands[0]) / element_bits(0)));
                (0..bits / width).rev().fold(0, |all, position| {
                    let index = match self.module.constant_of(operands[2]) {
                        Some(Constant::Members(mask)) => {
                            mask[position as usize].bits().unwrap_or(0).into()
                        }
                        _ => 0,
                    };
                    all << width | lane((index / count) as usize, index % count)
                })
            }
            Op::Load(access) => {
                let bytes = self.memory[self.bytes(operands[0], bits as usize / 8, access.align)]
                    .iter()
                    .rev();
                bytes.fold(0, |bits, &byte| bits << 8 | u128::from(byte))
            }
            Op::Call(_) => {
                let callee = self.module.global(operands[0].global().unwrap());
                match callee.as_intrinsic().unwrap().split('.').nth(1).unwrap() {
                    "ctlz" => (at(1).leading_zeros() - unused(1)).into(),
                    "usub" => at(1).saturating_sub(at(2)),
                    "ptrmask" => at(1) & at(2),
                    "smin" => signed(1).min(signed(2)) as u128,
                    "smax" => signed(1).max(signed(2)) as u128,
                    "umin" => at(1).min(at(2)),
                    "umax" => at(1).max(at(2)),
                    other => panic!("{other} is called"),
                }
            }
            other => panic!("{other:?} has run"),
        };
        low_bits(value, bits)
    }
}

fn low_bits(value: u128, count: u32) -> u128 {
    value << (128 - count) >> (128 - count)
}

/// Runs all lanes with one program counter. Lanes may part only as the constructs say.
pub fn run_wave(lanes: &mut [Lane<'_>], constructs: &[Construct]) {
    let (mut block, mut active) = (lanes[0].body.entry(), (0..lanes.len()).collect::<Vec<_>>());
    let mut waiting = HashMap::<BlockId, Vec<usize>>::new();
    loop {
        let woken = waiting.remove(&block).unwrap_or_default();
        active.extend(&woken);
        let next: Vec<_> = active.iter().map(|&it| (it, lanes[it].step(block))).collect();
        let meeting = constructs.iter().find_map(|&construct| match construct {
            Construct::If { branch, join, is_else } => (branch == block).then_some((join, is_else)),
            Construct::Loop { latch, exit, .. } => (latch == block).then_some((exit, false)),
        });
        let Some((meeting, is_else)) = meeting else {
            assert!(next.iter().all(|it| it.1 == next[0].1), "lanes part at a plain branch");
            let Some(target) = next[0].1 else {
                return assert_eq!(active.len(), lanes.len(), "the wave returns while lanes wait");
            };
            block = target;
            continue;
        };
        let (stopped, going): (Vec<_>, Vec<_>) = next.iter().partition(|it| it.1 == Some(meeting));
        waiting.entry(meeting).or_default().extend(stopped.iter().map(|it: &(usize, _)| it.0));
        block = going.first().and_then(|it| it.1).unwrap_or(meeting);
        active = going.iter().map(|it| it.0).collect();
        assert!(!is_else || active == woken, "an `else` takes other lanes than were skipped");
    }
}
