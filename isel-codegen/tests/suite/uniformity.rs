//! Holds the uniformity analysis to an interpreter that runs each lane of random functions.
//!
//! Two lanes run an instruction together if they are in the same turn of every loop around it. A value
//! that is said to be uniform must then be the same in both, unless one has `undef`.

use crate::random::{self, Mix};
use fastrand::Rng;
use isel_codegen::analysis::{Divergence, Flow, PartlyUndefined, Uniformity, Uses};
use isel_codegen::ir::{Body, Op, Operand, ValueId};
use std::collections::HashMap;

/// Runs one lane for a while, on numbers of three bits. `None` is `undef`.
fn run(
    body: &Body,
    flow: &Flow,
    lane: u64,
    shared: u64,
    mut see: impl FnMut(ValueId, &[u32], u64),
) {
    let mut values = vec![None; body.value_count()];
    (values[0], values[1]) = (Some(lane), Some(shared));
    let (mut previous, mut block, mut turns) =
        (body.entry(), body.entry(), vec![0; body.block_count()]);
    for _ in 0..60 {
        let goes_round =
            flow.loops_around(block).next() == Some(block) && flow.is_in_loop(previous, block);
        turns[block.index()] = if goes_round { turns[block.index()] + 1 } else { 0 };
        let turn: Vec<_> = flow.loops_around(block).map(|header| turns[header.index()]).collect();
        let read =
            |values: &[Option<u64>], it: Operand| it.bits().or_else(|| values[it.value()?.index()]);
        let before = values.clone();
        for instruction in body.instructions(block) {
            let operands = body.operands(instruction);
            let pair = || read(&values, operands[0]).zip(read(&values, operands[1]));
            let result = match (instruction.op, operands) {
                (Op::Phi, _) => {
                    read(&before, body.incoming(instruction).find(|it| it.1 == previous).unwrap().0)
                }
                (Op::Add, _) => pair().map(|(a, b)| (a + b) % 8),
                (Op::Xor, _) => pair().map(|(a, b)| a ^ b),
                (Op::ICmp(_), _) => pair().map(|(a, b)| (a < b).into()),
                (Op::Branch, &[ref condition @ .., otherwise]) => {
                    let target = match *condition {
                        [test, then] => {
                            read(&values, test).map(|it| if it == 1 { then } else { otherwise })
                        }
                        _ => Some(otherwise),
                    };
                    let Some(target) = target.and_then(Operand::block) else { return };
                    (previous, block) = (block, target);
                    Some(target.index() as u64)
                }
                _ => return,
            };
            values[instruction.id.index()] = result;
            result.into_iter().for_each(|result| see(instruction.id, &turn, result));
        }
    }
}

#[test]
fn lanes_agree_on_what_is_uniform() {
    let mut compared = 0;
    for seed in 0..3000 {
        let mut rng = Rng::with_seed(seed);
        let (module, id) = random::function(&mut rng, Mix { undefined: 25, ..Mix::default() });
        let body = &module.global(id).as_function().unwrap().body;
        let (flow, shared) = (Flow::new(body), rng.u64(..8));
        if flow.irreducible {
            continue;
        }
        let divergence = |it: &isel_codegen::ir::Instruction| match it.op {
            Op::Argument(0) => Divergence::Always,
            _ => Divergence::LikeOperands,
        };
        let uniformity = Uniformity::new(
            body,
            &flow,
            &Uses::new(body),
            divergence,
            Vec::new(),
            PartlyUndefined::Uniform,
        );
        let mut seen = HashMap::new();
        for lane in 0..8 {
            run(body, &flow, lane, shared, |value, turn, result| {
                if !uniformity.is_divergent(value)
                    && let Some(other) = seen.insert((value, turn.to_vec()), result)
                {
                    assert_eq!(
                        result, other,
                        "{value:?} in turn {turn:?} of seed {seed}:\n{module}"
                    );
                    compared += 1;
                }
            });
        }
    }
    assert!(compared > 100_000, "only {compared} values were uniform");
}
