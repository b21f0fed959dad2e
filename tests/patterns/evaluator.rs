//! The DAG evaluator, against Rust's own arithmetic.

use fastrand::Rng;
use isel_runtime::oracle::{Evaluator, Lane, Lanes, Stuck};
use isel_runtime::{CondCode, Dag, Description, NodeFlags, NodeSpec, Opcode, Value, ValueType};

const I32: ValueType = ValueType::I32;
const F32: ValueType = ValueType::F32;

fn evaluate(build: impl FnOnce(&mut Dag) -> Value) -> Result<Lanes, Stuck> {
    let mut dag = Dag::new(&Description::default());
    let value = build(&mut dag);
    Evaluator::new(0xaaaa_aaaa_aaaa_aaaa, |_: &Dag, _, _: &[Lanes]| None).evaluate(&dag, value)
}

fn apply(
    opcode: Opcode,
    flags: NodeFlags,
    to: ValueType,
    from: ValueType,
    operands: &[u32],
) -> Lane {
    let lanes = evaluate(|dag| {
        let operands: Vec<_> =
            operands.iter().map(|&bits| dag.constant(from, bits.into())).collect();
        dag.build(NodeSpec::new(opcode, &[to], &operands).flags(flags))
    });
    lanes.unwrap()[0]
}

#[test]
fn integers() {
    let mut rng = Rng::with_seed(1);
    let mut number =
        || [0, 1, 31, u32::MAX, 1 << 31, rng.u32(..64), rng.u32(..), rng.u32(..)][rng.usize(..8)];
    let none = NodeFlags::empty();
    for _ in 0..500 {
        let (a, b) = (number(), number());
        let (x, y) = (a as i32, b as i32);
        let binary = [
            (Opcode::SUB, none, Some(a.wrapping_sub(b))),
            (Opcode::ADD, NodeFlags::NO_UNSIGNED_WRAP, a.checked_add(b)),
            (Opcode::MUL, NodeFlags::NO_SIGNED_WRAP, x.checked_mul(y).map(i32::cast_unsigned)),
            (Opcode::OR, NodeFlags::DISJOINT, (a & b == 0).then_some(a | b)),
            (Opcode::MULHU, none, Some(((u64::from(a) * u64::from(b)) >> 32) as u32)),
            (Opcode::MULHS, none, Some(((i64::from(x) * i64::from(y)) >> 32) as u32)),
            (Opcode::SHL, none, a.checked_shl(b)),
            (Opcode::SRA, none, x.checked_shr(b).map(i32::cast_unsigned)),
            (Opcode::ROTR, none, Some(a.rotate_right(b))),
            (Opcode::SMIN, none, Some(x.min(y) as u32)),
            (Opcode::SSUBSAT, none, Some(x.saturating_sub(y) as u32)),
            (Opcode::SADDSAT, none, Some(x.saturating_add(y) as u32)),
            (Opcode::UADDSAT, none, Some(a.saturating_add(b))),
        ];
        for (opcode, flags, expected) in binary {
            assert_eq!(
                apply(opcode, flags, I32, I32, &[a, b]),
                expected.map(u128::from),
                "{opcode:?} {a} {b}"
            );
        }
        let unary = [
            (Opcode::ABS, Some(x.unsigned_abs())),
            (Opcode::BSWAP, Some(a.swap_bytes())),
            (Opcode::BITREVERSE, Some(a.reverse_bits())),
            (Opcode::CTTZ, Some(a.trailing_zeros())),
            (Opcode::CTLZ_ZERO_UNDEF, (a != 0).then(|| a.leading_zeros())),
        ];
        for (opcode, expected) in unary {
            assert_eq!(
                apply(opcode, none, I32, I32, &[a]),
                expected.map(u128::from),
                "{opcode:?} {a}"
            );
        }
        let funnel = ((u64::from(a) << 32 | u64::from(b)) >> (b % 32)) as u32;
        assert_eq!(apply(Opcode::FSHR, none, I32, I32, &[a, b, b]), Some(funnel.into()));
    }
}

#[test]
fn floats() {
    let mut rng = Rng::with_seed(2);
    let mut number = || {
        [0.0, -0.0, 2.5, -0.5, 3e9, f32::INFINITY, f32::NAN, f32::from_bits(rng.u32(..))]
            [rng.usize(..8)]
    };
    let none = NodeFlags::empty();
    for _ in 0..500 {
        let (a, b) = (number(), number());
        let bits = [a, b, b].map(f32::to_bits);
        for (opcode, count, expected) in [
            (Opcode::FADD, 2, a + b),
            (Opcode::FDIV, 2, a / b),
            (Opcode::FREM, 2, a % b),
            (Opcode::FMA, 3, a.mul_add(b, b)),
            (Opcode::FCOPYSIGN, 2, a.copysign(b)),
            (Opcode::FSQRT, 1, a.sqrt()),
            (Opcode::FROUND, 1, a.round()),
            (Opcode::FRINT, 1, a.round_ties_even()),
        ] {
            let found =
                f32::from_bits(apply(opcode, none, F32, F32, &bits[..count]).unwrap() as u32);
            assert!(
                found.to_bits() == expected.to_bits() || found.is_nan() && expected.is_nan(),
                "{opcode:?} {a} {b}"
            );
        }
        let is_nan = a.is_nan() || b.is_nan() || (a * b).is_nan();
        assert_eq!(apply(Opcode::FMUL, NodeFlags::NO_NANS, F32, F32, &bits[..2]).is_none(), is_nan);
        let fits = (-2147483648.0..2147483648.0).contains(&a);
        assert_eq!(
            apply(Opcode::FP_TO_SINT, none, I32, F32, &bits[..1]),
            fits.then_some((a as i32 as u32).into()),
            "{a}"
        );
        assert_eq!(
            apply(Opcode::SINT_TO_FP, none, F32, I32, &bits[..1]),
            Some((bits[0] as i32 as f32).to_bits().into())
        );
        let saturated = evaluate(|dag| {
            let operands = [dag.constant(F32, bits[0].into()), dag.value_type(ValueType::I8)];
            dag.node(Opcode::FP_TO_SINT_SAT, I32, &operands)
        });
        assert_eq!(saturated, Ok(vec![Some((a as i8 as u32).into())]), "{a}");
        let less = evaluate(|dag| {
            let operands = [
                dag.constant(F32, bits[0].into()),
                dag.constant(F32, bits[1].into()),
                dag.cond_code(CondCode::ULT),
            ];
            dag.node(Opcode::SETCC, ValueType::I1, &operands)
        });
        assert_eq!(less, Ok(vec![Some((a < b || a.is_nan() || b.is_nan()).into())]));
    }
    assert_eq!(
        apply(Opcode::FP_ROUND, none, ValueType::F16, F32, &[65520f32.to_bits()]),
        Some(0x7c00)
    );
    assert_eq!(apply(Opcode::FP_ROUND, none, ValueType::BF16, F32, &[0x3f81_8000]), Some(0x3f82));
}

#[test]
fn poison_stays_in_its_lane_and_on_its_side() {
    let poison = |dag: &mut Dag| {
        let large = dag.constant(ValueType::I16, 16);
        dag.node(Opcode::SHL, ValueType::I16, &[large, large])
    };
    let vector = |dag: &mut Dag| {
        let (lanes, bad) = ([1, 2, 3].map(|bits| dag.constant(ValueType::I16, bits)), poison(dag));
        dag.node(Opcode::BUILD_VECTOR, ValueType::I16.vector(4), &[&lanes[..], &[bad]].concat())
    };
    let cast = |dag: &mut Dag| {
        let vector = vector(dag);
        dag.node(Opcode::BITCAST, ValueType::V2I32, &[vector])
    };
    assert_eq!(evaluate(cast), Ok(vec![Some(0x2_0001), None]));
    let frozen = evaluate(|dag| {
        let cast = cast(dag);
        dag.node(Opcode::FREEZE, ValueType::V2I32, &[cast])
    });
    assert_eq!(frozen, Ok(vec![Some(0x2_0001), Some(0xaaaa_aaaa)]));
    let chosen = evaluate(|dag| {
        let operands =
            [dag.constant(ValueType::I1, 0), poison(dag), dag.constant(ValueType::I16, 9)];
        dag.node(Opcode::SELECT, ValueType::I16, &operands)
    });
    assert_eq!(chosen, Ok(vec![Some(9)]));
    let beyond = evaluate(|dag| {
        let operands = [vector(dag), dag.constant(I32, 4)];
        dag.node(Opcode::EXTRACT_VECTOR_ELT, ValueType::I16, &operands)
    });
    assert_eq!(beyond, Ok(vec![None]));
}

#[test]
fn some_nodes_have_no_value() {
    let binary = |opcode, ty, bits: [u64; 2]| {
        evaluate(|dag| {
            let operands = bits.map(|bits| dag.constant(ty, bits));
            dag.node(opcode, ty, &operands)
        })
    };
    assert!(matches!(binary(Opcode::UREM, I32, [1, 0]), Err(Stuck::Undefined(_))));
    assert!(matches!(binary(Opcode::SDIV, I32, [1 << 31, u64::MAX]), Err(Stuck::Undefined(_))));
    assert!(matches!(binary(Opcode::FPOW, F32, [0, 0]), Err(Stuck::Unknown(_))));
}
