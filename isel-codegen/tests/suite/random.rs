//! Makes random functions of a lane's number and of a number that all lanes share. Numbers have three
//! bits, so that loops end and cases match.

use fastrand::Rng;
use isel_codegen::analysis::Flow;
use isel_codegen::ir::{BlockId, Builder, DataLayout, GlobalId, Module, Op, Operand, TypeId};
use isel_runtime::CondCode;

/// How often, in percent, a function has each thing.
#[derive(Clone, Copy, Default)]
pub struct Mix {
    /// Of the inputs of `phi`s.
    pub undefined: u8,
    /// Of the operands that would be the lane's number.
    pub uniform: u8,
    /// Of the blocks.
    pub switches: u8,
    pub returns: u8,
}

pub fn function(rng: &mut Rng, mix: Mix) -> (Module, GlobalId) {
    let mut module = Module::new(DataLayout::default());
    let number = module.types.int(3);
    let id = module.add_function("f", number, &[number; 2]);
    module.build(id, |builder| {
        flow(builder, rng, mix);
        fill(builder, rng, mix);
    });
    module.verify().unwrap();
    (module, id)
}

/// Blocks in a row, each of which goes on to a later one and may also branch to any but the first.
fn flow(builder: &mut Builder<'_>, rng: &mut Rng, mix: Mix) {
    let (number, mut blocks) = (builder.argument(0).ty, vec![builder.current_block()]);
    blocks.extend((0..rng.usize(2..12)).map(|_| builder.new_block()));
    let (test, any) = (Operand::poison(TypeId::I1), Operand::poison(number));
    for (index, &block) in blocks.iter().enumerate() {
        builder.switch_to(block);
        let Some(&next) = blocks.get(index + 1) else { return builder.ret(Some(any)) };
        let later = blocks[rng.usize(index + 1..blocks.len())];
        let earlier = blocks[rng.usize(1..=index.max(1))];
        match rng.u8(..7) {
            _ if rng.u8(..100) < mix.returns => builder.ret(Some(any)),
            _ if rng.u8(..100) < mix.switches => {
                let case = |case| {
                    let target = blocks[rng.usize(1..blocks.len())];
                    rng.bool().then_some((Operand::from_bits(number, case), target))
                };
                builder.switch(any, next, &(0..8).filter_map(case).collect::<Vec<_>>());
            }
            0 => builder.jump(next),
            1 => builder.jump(later),
            2 => builder.branch(test, next, earlier),
            3 => builder.branch(test, earlier, later),
            4 => builder.branch(test, later, next),
            _ => builder.branch(test, next, later),
        }
    }
}

/// Gives each block `phi`s, arithmetic and a condition.
fn fill(builder: &mut Builder<'_>, rng: &mut Rng, mix: Mix) {
    let (number, flow) = (builder.argument(0).ty, Flow::new(builder.body));
    let (mut values, mut phis) = (Vec::<(BlockId, Operand)>::new(), Vec::new());
    let (lane, shared) = (builder.argument(0), builder.argument(1));
    let pick = |values: &[(BlockId, Operand)], block, rng: &mut Rng| {
        let available: Vec<_> = values.iter().filter(|it| flow.dominates(it.0, block)).collect();
        match rng.u8(..12) {
            0 if rng.u8(..100) >= mix.uniform => lane,
            1 => shared,
            2 | 3 => Operand::from_bits(number, rng.u64(..8)),
            _ => rng.choice(available).map_or(shared, |it| it.1),
        }
    };
    for &block in &flow.order {
        let terminator = builder.body.terminator(block).id;
        builder.move_before(terminator);
        for _ in 0..if block == builder.body.entry() { 0 } else { 2 } {
            phis.push((block, builder.phi(number)));
            values.extend(phis.last());
        }
        for _ in 0..2 {
            let [a, b] = [(); 2].map(|()| pick(&values, block, rng));
            values.push((block, builder.binary([Op::Add, Op::Xor][rng.usize(..2)], a, b)));
        }
        let [a, b] = [(); 2].map(|()| pick(&values, block, rng));
        builder.body.operands_mut(terminator)[0] =
            match builder.body.operands(&builder.body[terminator])[0].ty {
                TypeId::I1 => builder.compare(CondCode::ULT, a, b),
                ty if ty == number => a,
                _ => continue,
            };
    }
    for (block, phi) in phis {
        for from in builder.body.blocks().collect::<Vec<_>>() {
            let is_undefined = !flow.is_reachable(from) || rng.u8(..100) < mix.undefined;
            let value =
                if is_undefined { Operand::poison(number) } else { pick(&values, from, rng) };
            for _ in 0..builder.body.successors(from).filter(|&it| it == block).count() {
                builder.add_incoming(phi, value, from);
            }
        }
    }
}
