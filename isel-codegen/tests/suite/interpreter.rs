//! Runs a function of integers and memory: a lane on its own, or a whole wave under a mask.

use isel_codegen::ir::{BlockId, Body, GlobalId, Instruction, Module, Op, Operand, ValueId};
use isel_codegen::prepare::Construct;
use std::collections::HashMap;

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
        operand.bits().map(u128::from).or_else(|| self.values[operand.value()?.index()])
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
            let at = |position: usize| self.read(operands[position]).expect("poison is used");
            match instruction.op {
                Op::Branch if operands.len() == 1 => return operands[0].block(),
                Op::Branch => return operands[2 - at(0) as usize].block(),
                Op::Switch => {
                    let case = (2..operands.len()).step_by(2).find(|&case| at(case) == at(0));
                    return operands[case.map_or(1, |case| case + 1)].block();
                }
                Op::Return => self.trace.result = (!operands.is_empty()).then(|| at(0)),
                Op::Store(access) => {
                    let (bytes, address) = (at(0).to_le_bytes(), at(1) as usize);
                    assert_eq!(address % access.align.unwrap() as usize, 0);
                    let size = self.bits(operands[0]) as usize / 8;
                    self.memory[address..][..size].copy_from_slice(&bytes[..size]);
                }
                _ => {
                    let unused = 128 - self.bits(instruction.result());
                    let value = self.compute(instruction) << unused >> unused;
                    self.values[instruction.id.index()] = Some(value);
                    let is_traced = instruction.id.index() < self.traced;
                    self.trace.steps.extend(is_traced.then_some((instruction.id, value)));
                }
            }
        }
        None
    }

    fn compute(&self, instruction: &Instruction) -> u128 {
        let operands = self.body.operands(instruction);
        let at = |position: usize| self.read(operands[position]).expect("poison is used");
        let unused = |position: usize| 128 - self.bits(operands[position]);
        let signed = |position| (at(position) << unused(position)) as i128 >> unused(position);
        let amount = || Some(at(1)).filter(|&it| it < self.bits(operands[0]).into()).unwrap();
        match instruction.op {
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
            Op::ZExt | Op::Trunc | Op::Freeze | Op::Bitcast | Op::PtrToInt => at(0),
            Op::Select => at(2 - at(0) as usize),
            Op::ICmp(code) if code.is_signed() => {
                code.holds(Some(signed(0).cmp(&signed(1)))).into()
            }
            Op::ICmp(code) => code.holds(Some(at(0).cmp(&at(1)))).into(),
            Op::Gep(ty) => {
                at(0).wrapping_add((signed(1) * i128::from(self.module.types.size(ty))) as u128)
            }
            // Together these two only ever put one word into four lanes.
            Op::InsertElement => at(1),
            Op::Shuffle => at(0) * (u128::MAX / u128::from(u32::MAX)),
            Op::Load(access) => {
                assert_eq!(at(0) % u128::from(access.align.unwrap()), 0);
                let size = self.bits(instruction.result()) as usize / 8;
                let bytes = self.memory[at(0) as usize..][..size].iter().rev();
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
        }
    }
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
