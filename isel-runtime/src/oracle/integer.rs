//! Integer nodes, one lane at a time. Results may have stray high bits, which the caller drops.

use super::evaluate::{Application, Lane, mask};
use crate::{NodeFlags, Opcode, ValueType};

pub(super) fn signed(ty: ValueType, bits: u128) -> i128 {
    let unused = (128 - ty.element_bits()) & 127;
    (bits << unused) as i128 >> unused
}

pub(super) fn division_traps(at: &Application<'_>, dividend: Lane, divisor: Lane) -> bool {
    let ty = at.operand_type(0);
    let is_signed = matches!(at.dag.opcode(at.node), Opcode::SDIV | Opcode::SREM | Opcode::SDIVREM);
    let may_be_least = dividend.is_none_or(|bits| bits == mask(ty) / 2 + 1);
    divisor.is_none_or(|bits| bits == 0 || is_signed && bits == mask(ty) && may_be_least)
}

pub(super) fn apply(at: &Application<'_>, operands: &[u128]) -> Option<[Lane; 2]> {
    match *operands {
        [a] => unary(at, a).map(|result| [result, None]),
        [a, b] => binary(at, a, b).map(|result| [result, None]).or_else(|| two_results(at, a, b)),
        [a, b, c] => ternary(at, a, b, c),
        _ => None,
    }
}

fn unary(at: &Application<'_>, a: u128) -> Option<Lane> {
    let (from, to, flags) = (at.operand_type(0), at.dag.ty(at.node), at.dag.flags(at.node));
    let unused = (128 - from.element_bits()) & 127;
    let leading = u128::from(a.leading_zeros() - unused);
    let trailing = u128::from(a.trailing_zeros().min(from.element_bits()));
    Some(Some(match at.dag.opcode(at.node) {
        Opcode::CTLZ_ZERO_UNDEF | Opcode::CTTZ_ZERO_UNDEF if a == 0 => return Some(None),
        Opcode::TRUNCATE if wraps(flags, a > mask(to), signed(from, a) != signed(to, a)) => {
            return Some(None);
        }
        Opcode::ZERO_EXTEND | Opcode::TRUNCATE => a,
        Opcode::SIGN_EXTEND => signed(from, a) as u128,
        Opcode::ANY_EXTEND => a | at.arbitrary & !mask(from),
        Opcode::ABS => signed(from, a).unsigned_abs(),
        Opcode::BSWAP => a.swap_bytes() >> unused,
        Opcode::BITREVERSE => a.reverse_bits() >> unused,
        Opcode::CTPOP => a.count_ones().into(),
        Opcode::CTLZ | Opcode::CTLZ_ZERO_UNDEF => leading,
        Opcode::CTTZ | Opcode::CTTZ_ZERO_UNDEF => trailing,
        _ => return None,
    }))
}

fn wraps(flags: NodeFlags, unsigned: bool, signed: bool) -> bool {
    flags.contains(NodeFlags::NO_UNSIGNED_WRAP) && unsigned
        || flags.contains(NodeFlags::NO_SIGNED_WRAP) && signed
}

/// A wrapped result, and whether it overflows as an unsigned and as a signed number.
struct Wrapped {
    bits: u128,
    unsigned: bool,
    signed: bool,
}

fn arithmetic(operator: char, ty: ValueType, a: u128, b: u128) -> Wrapped {
    let (x, y) = (signed(ty, a), signed(ty, b));
    let ((bits, carry), exact) = match operator {
        '+' => (a.overflowing_add(b), x.checked_add(y)),
        '-' => (a.overflowing_sub(b), x.checked_sub(y)),
        _ => (a.overflowing_mul(b), x.checked_mul(y)),
    };
    Wrapped {
        bits: bits & mask(ty),
        unsigned: carry || bits > mask(ty),
        signed: exact != Some(signed(ty, bits)),
    }
}

/// The upper half of the double-width product.
fn high_product(ty: ValueType, a: u128, b: u128, is_signed: bool) -> u128 {
    let mut high: u128 = 0;
    for bit in 0..ty.element_bits() {
        let (sum, carry) = high.overflowing_add(if b >> bit & 1 != 0 { a } else { 0 });
        high = sum >> 1 | u128::from(carry) << 127;
    }
    let correction =
        |negative, other| if is_signed && signed(ty, negative) < 0 { other } else { 0 };
    high.wrapping_sub(correction(a, b)).wrapping_sub(correction(b, a))
}

fn binary(at: &Application<'_>, a: u128, b: u128) -> Option<Lane> {
    let (opcode, ty, flags) = (at.dag.opcode(at.node), at.operand_type(0), at.dag.flags(at.node));
    let (x, y) = (signed(ty, a), signed(ty, b));
    let checked = |operator| {
        let result = arithmetic(operator, ty, a, b);
        (!wraps(flags, result.unsigned, result.signed)).then_some(result.bits)
    };
    let saturated = |operator| match arithmetic(operator, ty, a, b) {
        Wrapped { signed: true, .. } => mask(ty) / 2 + u128::from(x < 0),
        Wrapped { bits, .. } => bits,
    };
    let exact = |result: u128, has_rest: bool| {
        (!(flags.contains(NodeFlags::EXACT) && has_rest)).then_some(result)
    };
    let named = || at.dag.as_value_type(at.dag.operand(at.node, 1));
    Some(Some(match opcode {
        Opcode::ADD => return Some(checked('+')),
        Opcode::SUB => return Some(checked('-')),
        Opcode::MUL => return Some(checked('*')),
        Opcode::UDIV => return Some(exact(a / b, !a.is_multiple_of(b))),
        Opcode::SDIV => return Some(exact(x.wrapping_div(y) as u128, x.wrapping_rem(y) != 0)),
        Opcode::SHL | Opcode::SRL | Opcode::SRA | Opcode::SSHLSAT | Opcode::USHLSAT => {
            return Some(shift(opcode, flags, ty, a, b));
        }
        Opcode::OR if flags.contains(NodeFlags::DISJOINT) && a & b != 0 => return Some(None),
        Opcode::ASSERT_ZEXT => return Some((a <= mask(named()?)).then_some(a)),
        Opcode::ASSERT_SEXT => return Some((signed(named()?, a) == x).then_some(a)),
        Opcode::SIGN_EXTEND_INREG => signed(named()?, a) as u128,
        Opcode::UREM => a % b,
        Opcode::SREM => x.wrapping_rem(y) as u128,
        Opcode::MULHU | Opcode::MULHS => high_product(ty, a, b, opcode == Opcode::MULHS),
        Opcode::AND => a & b,
        Opcode::OR => a | b,
        Opcode::XOR => a ^ b,
        Opcode::UMIN => a.min(b),
        Opcode::UMAX => a.max(b),
        Opcode::SMIN => x.min(y) as u128,
        Opcode::SMAX => x.max(y) as u128,
        Opcode::UADDSAT => a.saturating_add(b).min(mask(ty)),
        Opcode::USUBSAT => a.saturating_sub(b),
        Opcode::SADDSAT => saturated('+'),
        Opcode::SSUBSAT => saturated('-'),
        Opcode::ROTL | Opcode::ROTR => funnel(ty, a, a, b, opcode == Opcode::ROTL),
        _ => return None,
    }))
}

fn shift(opcode: Opcode, flags: NodeFlags, ty: ValueType, a: u128, amount: u128) -> Lane {
    if amount >= ty.element_bits().into() {
        return None;
    }
    let (x, left) = (signed(ty, a), a << amount & mask(ty));
    let (loses_bits, changes_sign) = (left >> amount != a, signed(ty, left) >> amount != x);
    match opcode {
        Opcode::SHL => (!wraps(flags, loses_bits, changes_sign)).then_some(left),
        Opcode::USHLSAT => Some(if loses_bits { mask(ty) } else { left }),
        Opcode::SSHLSAT => Some(if changes_sign { mask(ty) / 2 + u128::from(x < 0) } else { left }),
        _ if flags.contains(NodeFlags::EXACT) && a >> amount << amount != a => None,
        Opcode::SRL => Some(a >> amount),
        _ => Some((x >> amount) as u128),
    }
}

fn funnel(ty: ValueType, high: u128, low: u128, amount: u128, leftwards: bool) -> u128 {
    let width = u128::from(ty.element_bits());
    match (amount % width, leftwards) {
        (0, true) => high,
        (0, false) => low,
        (amount, true) => high << amount | low >> (width - amount),
        (amount, false) => high << (width - amount) | low >> amount,
    }
}

fn two_results(at: &Application<'_>, a: u128, b: u128) -> Option<[Lane; 2]> {
    let (opcode, ty) = (at.dag.opcode(at.node), at.operand_type(0));
    let (x, y) = (signed(ty, a), signed(ty, b));
    let overflow = |operator, is_signed| {
        let result = arithmetic(operator, ty, a, b);
        [result.bits, (if is_signed { result.signed } else { result.unsigned }).into()]
    };
    let results = match opcode {
        Opcode::UADDO | Opcode::SADDO => overflow('+', opcode == Opcode::SADDO),
        Opcode::USUBO | Opcode::SSUBO => overflow('-', opcode == Opcode::SSUBO),
        Opcode::UMULO | Opcode::SMULO => overflow('*', opcode == Opcode::SMULO),
        Opcode::UMUL_LOHI | Opcode::SMUL_LOHI => {
            [a.wrapping_mul(b), high_product(ty, a, b, opcode == Opcode::SMUL_LOHI)]
        }
        Opcode::UDIVREM => [a / b, a % b],
        Opcode::SDIVREM => [x.wrapping_div(y) as u128, x.wrapping_rem(y) as u128],
        _ => return None,
    };
    Some(results.map(Some))
}

fn ternary(at: &Application<'_>, a: u128, b: u128, c: u128) -> Option<[Lane; 2]> {
    let (opcode, ty) = (at.dag.opcode(at.node), at.operand_type(0));
    let operator = match opcode {
        Opcode::FSHL | Opcode::FSHR => {
            return Some([Some(funnel(ty, a, b, c, opcode == Opcode::FSHL)), None]);
        }
        Opcode::UADDO_CARRY => '+',
        Opcode::USUBO_CARRY => '-',
        _ => return None,
    };
    let first = arithmetic(operator, ty, a, b);
    let second = arithmetic(operator, ty, first.bits, c & 1);
    Some([Some(second.bits), Some((first.unsigned || second.unsigned).into())])
}
