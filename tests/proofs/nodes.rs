//! Holds the prelude's meanings of integer nodes to the runtime's evaluator, which shares no code with them.

use fastrand::Rng;
use isel_dsl::source::{Input, Options};
use isel_runtime::oracle::{Evaluator, Lanes};
use isel_runtime::{Dag, Description, NodeFlags, NodeSpec, Opcode as O, ValueType};
use isel_verify::trial::{Operand, Trial};
use libtest_mimic::Failed;

#[rustfmt::skip]
const BY_OPERAND_COUNT: [&[O]; 3] = [
    &[O::ABS, O::BSWAP, O::BITREVERSE, O::CTPOP, O::CTLZ, O::CTTZ, O::CTLZ_ZERO_UNDEF, O::CTTZ_ZERO_UNDEF],
    &[O::ADD, O::SUB, O::MUL, O::MULHU, O::MULHS, O::UDIV, O::SDIV, O::UREM, O::SREM, O::AND, O::OR,
      O::XOR, O::SHL, O::SRL, O::SRA, O::ROTL, O::ROTR, O::SMIN, O::SMAX, O::UMIN, O::UMAX, O::UADDSAT,
      O::SADDSAT, O::USUBSAT, O::SSUBSAT],
    &[O::FSHL, O::FSHR],
];

const FLAGS: [(&str, NodeFlags); 5] = [
    ("", NodeFlags::empty()),
    ("NO_UNSIGNED_WRAP", NodeFlags::NO_UNSIGNED_WRAP),
    ("NO_SIGNED_WRAP", NodeFlags::NO_SIGNED_WRAP),
    ("EXACT", NodeFlags::EXACT),
    ("DISJOINT", NodeFlags::DISJOINT),
];

fn compare(trial: &Trial<'_>, rng: &mut Rng, opcode: O, count: usize) {
    let (ty, (flag, flags)) = (ValueType::int(16 << rng.u32(..3)), FLAGS[rng.usize(..FLAGS.len())]);
    let inputs: Vec<_> = (0..count).map(|_| [Some(Trial::sample(rng, ty.bits()))]).collect();

    let mut dag = Dag::new(&Description::default());
    let constant = |[bits]: &[Option<u128>; 1]| dag.constant(ty, bits.unwrap() as u64);
    let operands: Vec<_> = inputs.iter().map(constant).collect();
    let node = dag.build(NodeSpec::new(opcode, &[ty], &operands).flags(flags));
    let evaluated = Evaluator::new(0, |_: &Dag, _, _: &[Lanes]| None).evaluate(&dag, node);

    let (name, ty) = (opcode.generic_name().unwrap(), &ty.to_string());
    let operands: Vec<_> = inputs.iter().map(|lanes| Operand::Lanes(ty, lanes)).collect();
    let meant = trial.node(name, &[flag], &operands, &[ty]).map(|results| results[0][0]);
    let meant = meant.map(|lane| (!lane.is_poison).then_some(lane.bits));
    assert_eq!(meant, evaluated.ok().map(|lanes| lanes[0]), "{name} {flag} {ty} {inputs:x?}");
}

pub fn check() -> Result<(), Failed> {
    let prelude =
        Input::Text { name: "empty.td".into(), text: "include \"isel/prelude.td\"".into() };
    let output = Trial::run(&prelude, &Options::default(), |trial| {
        let rng = &mut Rng::with_seed(1);
        for (count, opcodes) in (1..).zip(BY_OPERAND_COUNT) {
            for &opcode in opcodes {
                (0..150).for_each(|_| compare(&trial, rng, opcode, count));
            }
        }
    });
    Ok(output.value.ok_or(output.diagnostics.render(&output.sources, false))?)
}
