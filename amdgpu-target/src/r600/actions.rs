//! The types that registers hold, and the operations that no pattern selects as they are.

use super::{Generation, Subtarget};
use isel_codegen::legalize::{Action, Actions};
use isel_runtime::{Opcode as O, ValueType};

const I1: ValueType = ValueType::I1;
const I32: ValueType = ValueType::I32;
const F32: ValueType = ValueType::F32;

#[rustfmt::skip]
const EXPANDED_INTEGERS: &[O] = &[
    O::UDIV, O::SDIV, O::UREM, O::SREM, O::UDIVREM, O::SDIVREM, O::UMUL_LOHI, O::SMUL_LOHI, O::ABS,
    O::UADDO, O::USUBO, O::SADDO, O::SSUBO, O::SMULO, O::UMULO, O::UADDO_CARRY, O::USUBO_CARRY,
    O::UADDSAT, O::USUBSAT, O::SADDSAT, O::SSUBSAT,
    O::CTLZ, O::CTTZ, O::CTLZ_ZERO_UNDEF, O::CTTZ_ZERO_UNDEF,
    O::ROTL, O::ROTR, O::FSHL, O::BSWAP, O::BITREVERSE, O::FP_TO_BF16,
];

/// What Evergreen adds.
const BIT_FIELDS: &[O] = &[O::CTPOP, O::FSHR, O::SIGN_EXTEND_INREG];

#[rustfmt::skip]
const OTHER_INTEGERS: &[O] = &[
    O::ADD, O::SUB, O::MUL, O::MULHU, O::MULHS, O::SHL, O::SRL, O::SRA, O::SETCC,
    O::SMIN, O::SMAX, O::UMIN, O::UMAX, O::FP_TO_SINT, O::FP_TO_UINT,
];

#[rustfmt::skip]
const EXPANDED_FLOATS: &[O] = &[
    O::FSUB, O::FDIV, O::FREM, O::FSQRT, O::FPOW, O::FEXP, O::FEXP10, O::FLOG, O::FLOG10, O::FSIN,
    O::FCOS, O::FRINT, O::FNEARBYINT, O::FROUND, O::FCOPYSIGN, O::FMINIMUM,
    O::FMAXIMUM, O::FLDEXP, O::FFREXP, O::IS_FPCLASS, O::BF16_TO_FP,
];

pub(super) fn actions(subtarget: &Subtarget) -> Actions {
    let mut actions = Actions::default();
    actions.add_types(&[I1, I32, F32, I32.vector(2), F32.vector(2), I32.vector(4), F32.vector(4)]);
    actions.set(EXPANDED_INTEGERS, &[I32], Action::Expand);
    actions.set(EXPANDED_FLOATS, &[F32], Action::Expand);
    if subtarget.generation < Generation::Evergreen {
        actions.set(BIT_FIELDS, &[I32], Action::Expand);
    }
    for opcodes in [EXPANDED_INTEGERS, BIT_FIELDS, OTHER_INTEGERS] {
        actions.set(opcodes, &[I1], Action::Promote(I32));
    }
    actions
}
