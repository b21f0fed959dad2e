//! How far from the exact result a rewrite may be. The table in `docs/amdgpu.md` promises the same.

use isel_runtime::{Dag, NodeFlags, Opcode, Value, ValueType};

use crate::model::numbers::{from_f64, magnitude, normal_range, to_f64};

/// What is promised of one lane.
pub enum Promise {
    /// So many floats away at most. 0 is the correctly rounded result.
    Ulps(f64),
    /// No greater difference than this.
    Within(f64),
    /// The same, but for a multiple of the second number.
    WithinModulo(f64, f64),
    /// Nothing: the flags rule these numbers out, or allow an approximation that cannot take them.
    Nothing,
}

impl Promise {
    /// Whether `given` is near enough to `exact`, which it does not equal.
    pub fn allows(&self, ty: ValueType, exact: u128, given: u128) -> bool {
        let difference = || (to_f64(ty, exact) - to_f64(ty, given)).abs();
        match *self {
            Self::Ulps(ulps) => exact.abs_diff(given) as f64 <= ulps && !difference().is_nan(),
            Self::Within(bound) => difference() <= bound,
            Self::WithinModulo(bound, step) => (difference() + bound) % step.abs() <= 2.0 * bound,
            Self::Nothing => true,
        }
    }
}

/// The promise for a node of this name, given the numbers that it takes and its exact result.
pub fn promise(
    is_r600: bool,
    name: &str,
    dag: &Dag,
    node: Value,
    operands: &[f64],
    exact: f64,
) -> Promise {
    use Opcode as O;
    let (ty, flags) = (dag.ty(node).element(), dag.flags(node));
    if !ty.is_float() {
        return Promise::Ulps(0.0);
    }
    let is_excluded = |x: &f64| {
        flags.contains(NodeFlags::NO_NANS) && x.is_nan()
            || flags.contains(NodeFlags::NO_INFS) && x.is_infinite()
    };
    if operands.iter().chain([&exact]).any(is_excluded) {
        return Promise::Nothing;
    }
    let epsilon = to_f64(ty, from_f64(ty, 1.0) + 1) - 1.0;
    let least_normal = to_f64(ty, normal_range(ty).start);
    let is_denormal = |x: f64| x != 0.0 && x.abs() <= least_normal;
    let is_normal = |x: f64| normal_range(ty).contains(&magnitude(ty, from_f64(ty, x)));
    let unless_denormal = |numbers: &[f64], promise| {
        if numbers.iter().any(|&x| is_denormal(x)) { Promise::Nothing } else { promise }
    };
    let is_rough = flags.contains(NodeFlags::APPROXIMATE);
    let by_reciprocal =
        is_rough || is_r600 || ty == ValueType::F16 && flags.contains(NodeFlags::RECIPROCAL);
    // An error in the logarithm of a result grows with that logarithm.
    let growing = |rate: f64| {
        let logarithm = exact.abs().log2().abs();
        Promise::Ulps(3.0 + if logarithm.is_finite() { rate * logarithm } else { 0.0 })
    };
    match (dag.opcode(node), operands) {
        (O::FEXP | O::FEXP10, _) if is_rough => growing(2.0),
        (O::FLOG | O::FLOG2 | O::FLOG10 | O::FEXP | O::FEXP2 | O::FEXP10, _) => {
            Promise::Ulps(if ty == ValueType::F16 { 1.0 } else { 3.0 })
        }
        (O::FPOW, &[x, _]) if is_rough => unless_denormal(&[x, exact], growing(3.0)),
        // Each of the factors may add an error, and the inverse of the result may be out of range.
        (O::FPOWI, &[x, _])
            if ty != ValueType::F32 || dag.as_bits(dag.operand(node, 1)).is_some() =>
        {
            let factors = (exact.abs().log2() / x.abs().log2()).abs();
            let ulps = if factors.is_finite() { 1.0 + 2.0 * factors } else { 0.0 };
            unless_denormal(&[x, x * x, exact, 1.0 / exact], Promise::Ulps(ulps))
        }
        (O::FPOW | O::FPOWI, _) => growing(3.0),
        (O::FSIN | O::FCOS, &[x]) => Promise::Within(4.0 * epsilon * (2.0 + x.abs())),
        (O::FSQRT, &[x]) if is_rough || is_r600 => {
            unless_denormal(&[x], Promise::Ulps(if is_r600 { 3.0 } else { 1.0 }))
        }
        (O::FDIV, _) if is_rough && dag.opcode(dag.operand(node, 1)) == O::FSQRT => {
            // The root of a negative denormal is a NaN, and that of the zero it is flushed to is not.
            match operands[1].is_nan() {
                true => Promise::Nothing,
                false => unless_denormal(&[operands[1] * operands[1]], Promise::Ulps(2.0)),
            }
        }
        (O::FDIV, &[n, d]) if is_rough && ty == ValueType::F64 => {
            let is_moderate = |x: f64| (1e-150..1e150).contains(&x.abs());
            let is_special = |x: f64| x == 0.0 || !x.is_finite();
            match (is_moderate(n) && is_moderate(d), is_special(n) || is_special(d)) {
                (true, _) => Promise::Ulps(1.0),
                (_, true) if !flags.contains(NodeFlags::NO_INFS) => Promise::Ulps(0.0),
                _ if n == 0.0 && is_moderate(d) => Promise::Within(0.0),
                _ => Promise::Nothing,
            }
        }
        (O::FDIV, &[_, d]) if by_reciprocal => unless_denormal(&[d, 1.0 / d], Promise::Ulps(3.0)),
        (O::FDIV | O::FSQRT, _) if flags.contains(NodeFlags::LOW_PRECISION) => Promise::Ulps(2.5),
        // Newton's steps cannot settle the last bit of the reciprocal of a significand that is all ones.
        (O::FDIV, &[_, d]) if ty == ValueType::F64 && d.to_bits().trailing_ones() >= 52 => {
            Promise::Ulps(1.0)
        }
        (O::FREM, &[n, d]) if is_rough => {
            match is_normal(n / d) && is_normal(d) && is_normal(2.0 * n) {
                true => Promise::WithinModulo(4.0 * epsilon * n.abs() + least_normal, d),
                false => Promise::Nothing,
            }
        }
        // Only the product's rounding is gone.
        (O::FADD | O::FSUB, &[a, b]) if flags.contains(NodeFlags::CONTRACT) => {
            match a.is_finite() && b.is_finite() && exact.is_finite() {
                true => Promise::Within(2.0 * epsilon * a.abs().max(b.abs()) + least_normal),
                false => Promise::Nothing,
            }
        }
        (_, &[n, d]) if name == "llvm.amdgcn.fdiv.fast" => {
            unless_denormal(&[n, d, exact], Promise::Ulps(3.0))
        }
        _ => Promise::Ulps(0.0),
    }
}
