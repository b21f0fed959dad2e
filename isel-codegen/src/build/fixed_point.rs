//! Builds products and quotients of fixed-point numbers, in an integer that holds them exactly.

use super::Result;
use super::intrinsics::{lanewise, mistyped};
use crate::Build;
use crate::nodes::{WIDEST_INTEGER, saturate};
use isel_runtime::{CondCode, Dag, Opcode, Refusal, Value, ValueType};

/// An intrinsic such as `llvm.smul.fix.sat`.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Fixed {
    signed: bool,
    divides: bool,
    saturates: bool,
}

impl Fixed {
    pub fn named(name: &str) -> Option<Self> {
        let (stem, saturates) = name.strip_suffix(".sat").map_or((name, false), |it| (it, true));
        matches!(stem, "smul.fix" | "umul.fix" | "sdiv.fix" | "udiv.fix").then(|| Self {
            signed: stem.starts_with('s'),
            divides: stem.ends_with("div.fix"),
            saturates,
        })
    }
}

/// Takes two integers of one type and their scale. The result is rounded down.
pub(super) fn build(dag: &mut Dag, operation: Fixed, values: &[Value]) -> Result<Value> {
    let (Fixed { signed, divides, saturates }, ty) = (operation, dag.ty(values[0]));
    let width = ty.element_bits();
    let scale =
        dag.as_unsigned(values[2]).filter(|&scale| scale + u64::from(signed) <= width.into());
    let scale = scale.ok_or_else(mistyped)? as u32;
    // The least number over -1 needs one more bit.
    let exact = if divides { width + scale + u32::from(signed) } else { 2 * width };
    if exact > WIDEST_INTEGER {
        return Err(Refusal::new(format!("the exact result has more than {WIDEST_INTEGER} bits")));
    }
    let exact = ValueType::int(exact.next_power_of_two());
    let extend = if signed { Opcode::SIGN_EXTEND } else { Opcode::ZERO_EXTEND };
    Ok(lanewise(dag, ty, [values[0], values[1]], |dag, lanes| {
        let [left, right] = lanes.map(|lane| dag.resize(extend, lane, exact));
        let result = if divides {
            let dividend = dag.shift(Opcode::SHL, left, scale);
            if signed {
                floor_divide(dag, dividend, right)
            } else {
                dag.binary(Opcode::UDIV, dividend, right)
            }
        } else {
            let product = dag.binary(Opcode::MUL, left, right);
            dag.shift(if signed { Opcode::SRA } else { Opcode::SRL }, product, scale)
        };
        match saturates {
            true => saturate(dag, result, ty.element(), signed),
            false => dag.resize(extend, result, ty.element()),
        }
    }))
}

fn floor_divide(dag: &mut Dag, dividend: Value, divisor: Value) -> Value {
    let ty = dag.ty(dividend);
    let quotient = dag.binary(Opcode::SDIV, dividend, divisor);
    let product = dag.binary(Opcode::MUL, quotient, divisor);
    let signs = dag.binary(Opcode::XOR, dividend, divisor);
    let step = dag.shift(Opcode::SRA, signs, ty.bits() - 1);
    let lower = dag.binary(Opcode::ADD, quotient, step);
    let is_exact = dag.compare(product, dividend, CondCode::EQ);
    dag.select(is_exact, quotient, lower)
}
