//! Reductions and other intrinsics on lanes, and vectors that no integer could hold.

use super::{CPUS, address, case, low_bits, run, signed};
use crate::model::modes::Mode;
use fastrand::Rng;

fn lanes(bits: u128, width: u32, count: u32) -> impl Iterator<Item = u128> {
    (0..count).map(move |at| low_bits(bits >> (at * width), width))
}

#[test]
fn integers_reduce_at_any_lane_count() {
    for (count, width) in [(1, 32), (3, 32), (7, 16), (13, 8), (5, 1), (2, 64)] {
        for name in ["add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax"] {
            let (vector, lane) = (&format!("<{count} x i{width}>"), &format!("i{width}"));
            let combine = |a: u128, b: u128| match name {
                "add" => a.wrapping_add(b),
                "mul" => a.wrapping_mul(b),
                "and" => a & b,
                "or" => a | b,
                "xor" => a ^ b,
                "smin" => signed(a, width).min(signed(b, width)) as u128,
                "smax" => signed(a, width).max(signed(b, width)) as u128,
                "umin" => a.min(b),
                _ => a.max(b),
            };
            case([vector], lane, &format!("call {lane} @llvm.vector.reduce.{name}({vector} %a)"))
                .random(8)
                .check(|[a]| lanes(a, width, count).reduce(combine));
        }
    }
}

#[test]
fn floats_reduce_in_order_and_by_their_rules_for_nans() {
    let floats = |bits| lanes(bits, 32, 3).map(|lane| f32::from_bits(lane as u32));
    let bits = |x: f32| Some(x.to_bits().into());
    let reduce = |flags: &str, name: &str, start: &str| {
        let code = format!("call {flags} float @llvm.vector.reduce.{name}({start}<3 x float> %a)");
        case(["<3 x float>", "float"], "float", &code)
    };
    let start = |b| f32::from_bits(b as u32);
    reduce("", "fadd", "float %b, ")
        .random(60)
        .check(|[a, b]| bits(floats(a).fold(start(b), |x, y| x + y)));
    reduce("", "fmul", "float %b, ")
        .random(60)
        .check(|[a, b]| bits(floats(a).fold(start(b), |x, y| x * y)));
    let vector = |all: [f32; 3]| {
        [all.iter().rev().fold(0, |high, x| high << 32 | u128::from(x.to_bits())), 0x4100_0000]
    };
    reduce("reassoc", "fadd", "float %b, ").on([vector([1.0, 2.0, 4.0])]).check(|_| bits(15.0));
    let inputs =
        [[1.0, -2.0, 4.0], [f32::NAN, 3.0, 1.0], [5.0, -1.0, f32::NAN], [f32::NAN; 3]].map(vector);
    for (name, pick) in [("fmin", f32::min as fn(_, _) -> _), ("fmax", f32::max)] {
        reduce("", name, "").on(inputs).check(|[a, _]| bits(floats(a).reduce(pick)?));
        reduce("", &format!("{name}imum"), "").on(inputs).check(|[a, _]| {
            bits(if floats(a).any(f32::is_nan) { f32::NAN } else { floats(a).reduce(pick)? })
        });
    }
}

#[test]
fn lanes_are_rearranged_and_counted() {
    let gives = |result, code: &str, expected: u128| {
        let inputs = [[0x0403_0201, 0x0807_0605]];
        case(["<4 x i8>"; 2], result, code).on(inputs).check(|_| Some(expected));
    };
    let (four, both) = ("<4 x i8>", "<4 x i8> %a, <4 x i8> %b");
    gives(four, "call <4 x i8> @llvm.vector.reverse(<4 x i8> %a)", 0x0102_0304);
    gives(
        "<8 x i8>",
        &format!("call <8 x i8> @llvm.vector.interleave2({both})"),
        0x0804_0703_0602_0501,
    );
    gives(four, &format!("call <4 x i8> @llvm.vector.splice({both}, i32 1)"), 0x0504_0302);
    gives(four, &format!("call <4 x i8> @llvm.vector.splice({both}, i32 -1)"), 0x0706_0504);
    gives(four, "call <4 x i8> @llvm.experimental.stepvector()", 0x0302_0100);
    gives(
        "<2 x i8>",
        "%x = call {<2 x i8>, <2 x i8>} @llvm.vector.deinterleave2(<4 x i8> %a)
         %r = extractvalue {<2 x i8>, <2 x i8>} %x, 1",
        0x0402,
    );
    gives(
        "i8",
        "%x = call <2 x i8> @llvm.vector.extract(<4 x i8> %a, i64 2)
         %y = call <2 x i8> @llvm.experimental.vector.partial.reduce.add(<2 x i8> %x, <4 x i8> %b)
         %r = call i8 @llvm.vector.reduce.add(<2 x i8> %y)",
        3 + 4 + 5 + 6 + 7 + 8,
    );
    case(["<5 x i1>"], "i32", "call i32 @llvm.experimental.cttz.elts(<5 x i1> %a, i1 false)")
        .on((0..32).map(|a| [a]))
        .check(|[a]| Some(a.trailing_zeros().min(5).into()));
    case(["i64"; 2], "<5 x i1>", "call <5 x i1> @llvm.get.active.lane.mask(i64 %a, i64 %b)")
        .random(20)
        .on([[3, 6], [u128::MAX - 2, u128::MAX], [0, 1 << 32]])
        .check(|[base, end]| Some((0..5).map(|at| u128::from(base + at < end) << at).sum()));
}

#[test]
fn long_vectors_are_loaded_computed_with_and_stored() {
    let rng = &mut Rng::with_seed(3);
    for (count, width, align) in
        [(2049, 32, 4), (1027, 8, 4), (513, 16, 2), (130, 64, 8), (400, 24, 1)]
    {
        let (vector, size) = (format!("<{count} x i{width}>"), width / 8);
        let body = format!(
            "%a = load {vector}, {0}, align {align}\n%b = add {vector} %a, %a
             %c = xor {vector} %b, %a\nstore {vector} %c, {0}, align {align}",
            address(0)
        );
        let memory: Vec<_> = (0..count * size).map(|_| rng.u8(..)).collect();
        let lane = |bytes: &[u8]| {
            let a = bytes.iter().rev().fold(0, |high, &byte| high << 8 | u128::from(byte));
            ((a + a) ^ a).to_le_bytes().into_iter().take(size).map(Some)
        };
        let expected: Vec<_> = memory.chunks(size).flat_map(lane).collect();
        let stored = run(CPUS[2], Mode::DEFAULT, &body, vec![memory]).remove(0);
        assert!(stored.into_values().eq(expected), "{vector}");
    }
}
