//! Runs the random functions: a lane on its own, or a whole wave under a mask.

use isel_codegen::ir::{BlockId, Body, Op, Operand, ValueId};
use isel_codegen::prepare::Construct;
use isel_runtime::CondCode;
use std::collections::HashMap;

pub const LANES: usize = 8;

/// What a lane has computed with the function's own arithmetic, and what it returned.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    steps: Vec<(ValueId, i32)>,
    result: Option<i32>,
}

struct Lane {
    /// `None` is poison.
    values: Vec<Option<i32>>,
    previous: BlockId,
    /// The values before this one are the function's own, whatever a pass has added.
    first_added: usize,
    trace: Trace,
}

impl Lane {
    fn new(body: &Body, first_added: usize, number: usize, shared: i32) -> Self {
        let mut values = vec![None; body.value_count()];
        (values[0], values[1]) = (Some(number as i32), Some(shared));
        Self { values, previous: body.entry(), first_added, trace: Trace::default() }
    }

    fn read(&self, operand: Operand) -> Option<i32> {
        operand.bits().map(|bits| bits as i32).or_else(|| self.values[operand.value()?.index()])
    }

    /// Runs a block, and gives the next one.
    fn run(&mut self, body: &Body, block: BlockId) -> Option<BlockId> {
        let input = |phi| body.incoming(phi).find(|it| it.1 == self.previous).unwrap().0;
        let phis: Vec<_> = body.phis(block).map(|phi| (phi.id, self.read(input(phi)))).collect();
        phis.iter().for_each(|&(phi, value)| self.values[phi.index()] = value);
        self.previous = block;
        for instruction in body.instructions(block).skip(phis.len()) {
            let operands = body.operands(instruction);
            let at = |position: usize| self.read(operands[position]).expect("poison is used");
            let is_own = instruction.id.index() < self.first_added;
            let value = match instruction.op {
                // Small numbers make loops end, and cases match.
                Op::Add => (at(0) + at(1)) % 8,
                Op::Sub => at(0) - at(1),
                Op::Xor => at(0) ^ at(1),
                Op::ICmp(code @ (CondCode::ULT | CondCode::ULE)) => {
                    code.holds(Some((at(0) as u32).cmp(&(at(1) as u32)))).into()
                }
                Op::ICmp(code) => code.holds(Some(at(0).cmp(&at(1)))).into(),
                Op::Branch if operands.len() == 1 => return operands[0].block(),
                Op::Branch => return operands[2 - at(0) as usize].block(),
                Op::Switch => {
                    let case = (2..operands.len()).step_by(2).find(|&case| at(case) == at(0));
                    return operands[case.map_or(1, |case| case + 1)].block();
                }
                Op::Return => {
                    self.trace.result = Some(at(0));
                    return None;
                }
                other => panic!("{other:?} has run"),
            };
            self.values[instruction.id.index()] = Some(value);
            self.trace.steps.extend(is_own.then_some((instruction.id, value)));
        }
        panic!("the block has no end")
    }
}

/// Runs each lane on its own, if all end within so many blocks.
pub fn run_lanes(body: &Body, first_added: usize, shared: i32, limit: usize) -> Option<Vec<Trace>> {
    let run = |number| {
        let mut lane = Lane::new(body, first_added, number, shared);
        let blocks = std::iter::successors(Some(body.entry()), |&block| lane.run(body, block));
        (blocks.take(limit).count() < limit).then_some(lane.trace)
    };
    (0..LANES).map(run).collect()
}

/// Runs all lanes with one program counter. Lanes may part only as the constructs say.
pub fn run_wave(
    body: &Body,
    constructs: &[Construct],
    first_added: usize,
    shared: i32,
) -> Vec<Trace> {
    let mut lanes: Vec<_> = (0..LANES).map(|it| Lane::new(body, first_added, it, shared)).collect();
    let (mut block, mut active) = (body.entry(), (0..LANES).collect::<Vec<_>>());
    let mut waiting = HashMap::<BlockId, Vec<usize>>::new();
    loop {
        let woken = waiting.remove(&block).unwrap_or_default();
        active.extend(&woken);
        let next: Vec<_> = active.iter().map(|&it| (it, lanes[it].run(body, block))).collect();
        let meeting = constructs.iter().find_map(|&construct| match construct {
            Construct::If { branch, join, is_else } => (branch == block).then_some((join, is_else)),
            Construct::Loop { latch, exit, .. } => (latch == block).then_some((exit, false)),
        });
        let Some((meeting, is_else)) = meeting else {
            assert!(next.iter().all(|it| it.1 == next[0].1), "lanes part at a plain branch");
            let Some(target) = next[0].1 else {
                assert_eq!(active.len(), LANES, "the wave returns while lanes wait");
                return lanes.into_iter().map(|lane| lane.trace).collect();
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
