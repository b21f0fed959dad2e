//! Builds the intrinsics that combine, count or rearrange the lanes of vectors.

use super::Leaves;
use crate::Build;
use crate::nodes::{COUNT, Values, saturate};
use isel_runtime::{CondCode, Dag, NodeFlags, NodeSpec, Opcode, Value, ValueType};
use smallvec::smallvec;
use std::ops::Range;

/// What an intrinsic does with lanes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Vector {
    /// Combines them all by this node. A sum or a product of floats also takes a start value.
    Reduce(Opcode),
    PartialSum,
    Insert,
    Extract,
    Reverse,
    Interleave,
    Deinterleave,
    Splice,
    Steps,
    ActiveLanes,
    TrailingZeros,
    Length,
}

impl Vector {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "vector.insert" => Self::Insert,
            "vector.extract" => Self::Extract,
            "vector.reverse" => Self::Reverse,
            "vector.interleave2" => Self::Interleave,
            "vector.deinterleave2" => Self::Deinterleave,
            "vector.splice" => Self::Splice,
            "experimental.stepvector" => Self::Steps,
            "get.active.lane.mask" => Self::ActiveLanes,
            "experimental.cttz.elts" => Self::TrailingZeros,
            "experimental.get.vector.length" => Self::Length,
            "experimental.vector.partial.reduce.add" => Self::PartialSum,
            _ => Self::Reduce(match name.strip_prefix("vector.reduce.")? {
                "add" => Opcode::ADD,
                "mul" => Opcode::MUL,
                "and" => Opcode::AND,
                "or" => Opcode::OR,
                "xor" => Opcode::XOR,
                "smin" => Opcode::SMIN,
                "smax" => Opcode::SMAX,
                "umin" => Opcode::UMIN,
                "umax" => Opcode::UMAX,
                "fadd" => Opcode::FADD,
                "fmul" => Opcode::FMUL,
                "fmin" => Opcode::FMINNUM,
                "fmax" => Opcode::FMAXNUM,
                "fminimum" => Opcode::FMINIMUM,
                "fmaximum" => Opcode::FMAXIMUM,
                _ => return None,
            }),
        })
    }
}

/// The results of a call, or nothing if its types do not fit.
pub(super) fn build(
    dag: &mut Dag,
    operation: Vector,
    types: &[ValueType],
    values: &[Value],
    flags: NodeFlags,
) -> Option<Leaves> {
    let ty = *types.first()?;
    let is_scalar_int = |ty: ValueType| ty.is_int() && !ty.is_vector();
    // Whether a value is a vector of this many lanes like the result's.
    let has =
        |value, lanes| dag.ty(value).element() == ty.element() && dag.ty(value).lanes() == lanes;
    let count = ty.lanes();
    let result = match (operation, values) {
        (Vector::Deinterleave, &[both]) if types == [ty, ty] && has(both, 2 * count) => {
            let half = |first| dag.gather(ty, |dag, at| dag.lane(both, 2 * at + first));
            return Some((0..2).map(half).collect());
        }
        _ if types.len() != 1 => return None,
        (Vector::Reduce(opcode), &[ref start @ .., vector]) => {
            let has_start = matches!(opcode, Opcode::FADD | Opcode::FMUL);
            let is_float = (Opcode::FADD..=Opcode::FMAXIMUM).contains(&opcode);
            let fits = start.len() == usize::from(has_start)
                && start.iter().all(|&start| dag.ty(start) == ty)
                && dag.ty(vector).element() == ty
                && ty.is_float() == is_float;
            fits.then(|| reduce(dag, opcode, start.first().copied(), vector, flags))?
        }
        (Vector::PartialSum, &[sums, terms]) if has(sums, count) && ty.is_int() => {
            let all = Some(dag.ty(terms)).filter(|all| all.element() == ty.element())?.lanes();
            dag.gather(ty, |dag, at| {
                (at..all).step_by(count as usize).fold(dag.lane(sums, at), |sum, at| {
                    let term = dag.lane(terms, at);
                    dag.binary(Opcode::ADD, sum, term)
                })
            })
        }
        (Vector::Insert, &[whole, part, first]) if has(whole, count) => {
            let replaced = lane_range(dag, first, ty, dag.ty(part))?;
            dag.gather(ty, |dag, at| match replaced.contains(&at) {
                true => dag.lane(part, at - replaced.start),
                false => dag.lane(whole, at),
            })
        }
        (Vector::Extract, &[whole, first]) => {
            let taken = lane_range(dag, first, dag.ty(whole), ty)?;
            dag.gather(ty, |dag, at| dag.lane(whole, taken.start + at))
        }
        (Vector::Reverse, &[vector]) if has(vector, count) => {
            dag.gather(ty, |dag, at| dag.lane(vector, count - 1 - at))
        }
        (Vector::Interleave, &[even, odd])
            if count.is_multiple_of(2) && has(even, count / 2) && has(odd, count / 2) =>
        {
            dag.gather(ty, |dag, at| dag.lane(values[at as usize % 2], at / 2))
        }
        (Vector::Splice, &[low, high, first]) if has(low, count) && has(high, count) => {
            let lanes = i64::from(count);
            let first = dag.as_signed(first).filter(|first| (-lanes..lanes).contains(first))?;
            let first = first.rem_euclid(lanes) as u32;
            dag.gather(ty, |dag, at| {
                dag.lane(values[((first + at) / count) as usize], (first + at) % count)
            })
        }
        (Vector::Steps, []) if ty.is_int() => {
            dag.gather(ty, |dag, at| dag.constant(ty.element(), at.into()))
        }
        (Vector::ActiveLanes, &[base, end])
            if ty.element() == ValueType::I1
                && is_scalar_int(dag.ty(end))
                && dag.ty(base) == dag.ty(end) =>
        {
            let left = dag.binary(Opcode::USUBSAT, end, base);
            let left = saturate(dag, left, COUNT, false);
            dag.gather(ty, |dag, at| {
                let at = dag.word(at);
                dag.compare(left, at, CondCode::UGT)
            })
        }
        (Vector::TrailingZeros, &[vector, _]) if is_scalar_int(ty) && dag.ty(vector).is_int() => {
            let from = dag.ty(vector);
            (0..from.lanes()).rev().fold(dag.constant(ty, from.lanes().into()), |later, at| {
                let (lane, zero) = (dag.lane(vector, at), dag.constant(from.element(), 0));
                let (is_set, at) =
                    (dag.compare(lane, zero, CondCode::NE), dag.constant(ty, at.into()));
                dag.select(is_set, at, later)
            })
        }
        (Vector::Length, &[wanted, most, scalable])
            if ty == COUNT && dag.ty(most) == COUNT && is_scalar_int(dag.ty(wanted)) =>
        {
            dag.as_unsigned(scalable).filter(|&scalable| scalable == 0)?;
            let wanted = saturate(dag, wanted, COUNT, false);
            dag.binary(Opcode::UMIN, wanted, most)
        }
        _ => return None,
    };
    Some(smallvec![result])
}

/// The lanes of `whole` that a `part` takes up from `first` on.
fn lane_range(dag: &Dag, first: Value, whole: ValueType, part: ValueType) -> Option<Range<u32>> {
    let last_start = whole.lanes().checked_sub(part.lanes())?;
    let first = dag.as_unsigned(first).filter(|&first| first <= last_start.into())? as u32;
    (whole.element() == part.element()).then_some(first..first + part.lanes())
}

/// A start value comes first and the lanes follow in order, unless the flags allow any order. Then
/// they form a tree, whose steps can overlap.
fn reduce(
    dag: &mut Dag,
    opcode: Opcode,
    start: Option<Value>,
    vector: Value,
    flags: NodeFlags,
) -> Value {
    let ty = dag.ty(vector);
    let mut terms: Values = (0..ty.lanes()).map(|at| dag.lane(vector, at)).collect();
    let mut combine = |left, right| {
        dag.build(NodeSpec::new(opcode, &[ty.element()], &[left, right]).flags(flags))
    };
    while terms.len() > 1 && (start.is_none() || flags.contains(NodeFlags::REASSOCIATE)) {
        let kept = terms.len().div_ceil(2);
        for at in kept..terms.len() {
            terms[at - kept] = combine(terms[at - kept], terms[at]);
        }
        terms.truncate(kept);
    }
    start.into_iter().chain(terms).reduce(combine).expect("a vector has a lane")
}
