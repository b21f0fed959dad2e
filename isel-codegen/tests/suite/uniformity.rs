//! Holds the uniformity analysis to an interpreter that runs each lane of random functions.
//!
//! Two lanes run an instruction together if they are in the same turn of every loop around it. A value
//! that is said to be uniform must then be the same in both, unless one has `undef`.

use fastrand::Rng;
use isel_codegen::analysis::{Divergence, Flow, Uniformity, Uses};
use isel_codegen::ir::{BlockId, Body, Builder, DataLayout, Module, Op, Operand, TypeId, ValueId};
use isel_runtime::CondCode;
use std::collections::HashMap;

/// Blocks in a row, each of which goes on to a later one and may also branch to any but the first.
fn random_flow(builder: &mut Builder<'_>, rng: &mut Rng) {
    let mut blocks = vec![builder.current_block()];
    blocks.extend((0..rng.usize(2..9)).map(|_| builder.new_block()));
    for (index, &block) in blocks.iter().enumerate() {
        builder.switch_to(block);
        let Some(&next) = blocks.get(index + 1) else { return builder.ret(None) };
        let later = blocks[rng.usize(index + 1..blocks.len())];
        match rng.u8(..5) {
            0 => builder.jump(next),
            1 => builder.jump(later),
            2 => builder.branch(
                Operand::poison(TypeId::I1),
                next,
                blocks[rng.usize(1..=index.max(1))],
            ),
            _ => builder.branch(Operand::poison(TypeId::I1), next, later),
        }
    }
}

/// Gives each block `phi`s, arithmetic and a condition. The first argument is the lane's number.
fn fill(builder: &mut Builder<'_>, rng: &mut Rng) {
    let flow = Flow::new(builder.body);
    let (mut values, mut phis) = (Vec::<(BlockId, Operand)>::new(), Vec::new());
    let (lane, shared) = (builder.argument(0), builder.argument(1));
    let pick = |values: &[(BlockId, Operand)], block, rng: &mut Rng| {
        let available: Vec<_> = values.iter().filter(|it| flow.dominates(it.0, block)).collect();
        match rng.u8(..12) {
            0 => lane,
            1 => shared,
            2 | 3 => Operand::from_bits(TypeId::I32, rng.u64(..8)),
            _ => rng.choice(available).map_or(shared, |it| it.1),
        }
    };
    for &block in &flow.order {
        let terminator = builder.body.terminator(block).id;
        builder.move_before(terminator);
        for _ in 0..if block == builder.body.entry() { 0 } else { 2 } {
            phis.push((block, builder.phi(TypeId::I32)));
            values.extend(phis.last());
        }
        for _ in 0..2 {
            let [a, b] = [(); 2].map(|()| pick(&values, block, rng));
            values.push((block, builder.binary([Op::Add, Op::Xor][rng.usize(..2)], a, b)));
        }
        if builder.body.operands(&builder.body[terminator]).len() == 3 {
            let [a, b] = [(); 2].map(|()| pick(&values, block, rng));
            builder.body.operands_mut(terminator)[0] = builder.compare(CondCode::ULT, a, b);
        }
    }
    for (block, phi) in phis {
        for from in builder.body.blocks().collect::<Vec<_>>() {
            let is_undefined = !flow.is_reachable(from) || rng.u8(..4) == 0;
            let value =
                if is_undefined { Operand::poison(TypeId::I32) } else { pick(&values, from, rng) };
            for _ in 0..builder.body.successors(from).filter(|&it| it == block).count() {
                builder.add_incoming(phi, value, from);
            }
        }
    }
}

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
        let (mut rng, mut module) = (Rng::with_seed(seed), Module::new(DataLayout::default()));
        let id = module.add_function("f", TypeId::VOID, &[TypeId::I32; 2]);
        module.build(id, |builder| {
            random_flow(builder, &mut rng);
            fill(builder, &mut rng);
        });
        module.verify().unwrap();
        let body = &module.global(id).as_function().unwrap().body;
        let (flow, shared) = (Flow::new(body), rng.u64(..8));
        if flow.irreducible {
            continue;
        }
        let divergence = |it: &isel_codegen::ir::Instruction| match it.op {
            Op::Argument(0) => Divergence::Always,
            _ => Divergence::LikeOperands,
        };
        let uniformity = Uniformity::new(body, &flow, &Uses::new(body), divergence, Vec::new());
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
