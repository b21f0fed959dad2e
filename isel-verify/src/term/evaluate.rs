//! The value of a term, without z3.

use num_bigint::{BigInt, BigUint};

use super::{Binary, Node, Op, ones, wrap};

/// The value of each node, given that of each variable by its number and width.
pub fn evaluate(nodes: &[Node], mut variable: impl FnMut(u32, u32) -> BigUint) -> Vec<BigUint> {
    let mut values: Vec<BigUint> = Vec::with_capacity(nodes.len());
    for Node { op, width, operands } in nodes {
        let operands = operands.iter().map(|x| (&values[x.index()], nodes[x.index()].width));
        values.push(match *op {
            Op::Variable(number, _) => variable(number, *width),
            _ => apply(op, *width, &operands.collect::<Vec<_>>()),
        });
    }
    values
}

/// Bits as a number in two's complement.
pub fn signed(bits: &BigUint, width: u32) -> BigInt {
    BigInt::from(bits.clone()) - (BigInt::from(bits.bit(u64::from(width) - 1)) << width)
}

/// Each operand comes with its width.
pub(super) fn apply(op: &Op, width: u32, operands: &[(&BigUint, u32)]) -> BigUint {
    match (op, operands) {
        (Op::Constant(bits), []) => bits.clone(),
        (Op::Not, &[(a, _)]) => a ^ ones(width),
        (&Op::Binary(op), &[(a, width), (b, _)]) => binary(op, a, b, width),
        (Op::Concat, &[(high, _), (low, middle)]) => high << middle | low,
        (Op::Slice(first), &[(a, _)]) => a >> first & ones(width),
        (Op::SignExtend, &[(a, from)]) => wrap(&signed(a, from), width),
        (Op::If, &[(condition, _), yes, no]) => if condition.bit(0) { yes } else { no }.0.clone(),
        (Op::Float(float), _) => float.apply(operands, width),
        _ => unreachable!("{op:?} with {} operands", operands.len()),
    }
}

fn binary(op: Binary, a: &BigUint, b: &BigUint, width: u32) -> BigUint {
    let amount = || u32::try_from(b).map_or(width, |amount| amount.min(width));
    let (x, y) = (|| signed(a, width), || signed(b, width));
    let by_zero = *b == BigUint::ZERO;
    match op {
        Binary::And => a & b,
        Binary::Or => a | b,
        Binary::Xor => a ^ b,
        Binary::Add => (a + b) & ones(width),
        Binary::Sub => wrap(&(x() - y()), width),
        Binary::Mul => (a * b) & ones(width),
        Binary::Sdiv if by_zero && x() < BigInt::ZERO => 1u8.into(),
        Binary::Udiv | Binary::Sdiv if by_zero => ones(width),
        Binary::Urem | Binary::Srem if by_zero => a.clone(),
        Binary::Udiv => a / b,
        Binary::Urem => a % b,
        Binary::Sdiv => wrap(&(x() / y()), width),
        Binary::Srem => wrap(&(x() % y()), width),
        Binary::Shl => a << amount() & ones(width),
        Binary::Lshr => a >> amount(),
        Binary::Ashr => wrap(&(x() >> amount()), width),
        Binary::Eq => (a == b).into(),
        Binary::Ult => (a < b).into(),
        Binary::Slt => (x() < y()).into(),
    }
}
