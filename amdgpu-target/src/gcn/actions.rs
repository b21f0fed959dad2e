//! The types that registers hold, and the operations that no pattern selects as they are.

use super::{Features, Generation, Subtarget};
use isel_codegen::legalize::{Action, Actions};
use isel_runtime::{Opcode as O, ValueType};

const I1: ValueType = ValueType::I1;
const I16: ValueType = ValueType::I16;
const I32: ValueType = ValueType::I32;
const I64: ValueType = ValueType::I64;
const F16: ValueType = ValueType::F16;
const F32: ValueType = ValueType::F32;
const F64: ValueType = ValueType::F64;

const DIVISIONS: &[O] = &[O::UDIV, O::SDIV, O::UREM, O::SREM, O::UDIVREM, O::SDIVREM];
const EXTREMES: &[O] = &[O::SMIN, O::SMAX, O::UMIN, O::UMAX];
const COUNTS: &[O] = &[O::CTLZ, O::CTTZ, O::CTLZ_ZERO_UNDEF, O::CTTZ_ZERO_UNDEF];
const SHIFTS: &[O] = &[O::SHL, O::SRL, O::SRA];
const UNSIGNED_LIMITS: &[O] = &[O::UADDSAT, O::USUBSAT];
const SIGNED_LIMITS: &[O] = &[O::SADDSAT, O::SSUBSAT];
const OTHER_OVERFLOWS: &[O] = &[O::SADDO, O::SSUBO, O::SMULO, O::UMULO];
const HIGH_PRODUCTS: &[O] = &[O::MULHU, O::MULHS];

pub(super) fn actions(subtarget: &Subtarget) -> Actions {
    let mut actions = Actions::default();
    actions.add_types(&[I1, I32, I64, F32, F64]);
    for lanes in (2..=12).chain([16, 32]) {
        actions.add_types(&[I32.vector(lanes), F32.vector(lanes)]);
    }
    if subtarget.has(Features::INSTS_16_BIT) {
        actions.add_types(&[I16, F16]);
    }
    integers(subtarget, &mut actions);
    floats(subtarget, &mut actions);
    if subtarget.has(Features::VOP3P) {
        pairs(subtarget, &mut actions);
    }
    actions
}

fn integers(subtarget: &Subtarget, actions: &mut Actions) {
    let mut set = |groups: &[&[O]], types: &[ValueType], action| {
        groups.iter().for_each(|opcodes| actions.set(opcodes, types, action));
    };
    let carries = &[O::UADDO, O::USUBO];
    let limits = [UNSIGNED_LIMITS, SIGNED_LIMITS];

    set(&[DIVISIONS, COUNTS, OTHER_OVERFLOWS], &[I32, I64], Action::Expand);
    set(&[&[O::UMUL_LOHI, O::SMUL_LOHI, O::ROTL, O::FSHL]], &[I16, I32, I64], Action::Expand);
    set(&[&[O::ROTR, O::FSHR, O::ABS]], &[I16, I64], Action::Expand);
    set(&[EXTREMES, HIGH_PRODUCTS, carries, UNSIGNED_LIMITS], &[I64], Action::Expand);
    let by_halves = &[O::MUL, O::CTPOP, O::BSWAP, O::BITREVERSE, O::SIGN_EXTEND_INREG];
    set(&[by_halves, SIGNED_LIMITS], &[I64], Action::Expand);
    set(&[&[O::UADDO_CARRY, O::USUBO_CARRY]], &[I64], Action::Split);

    let in_dwords = Action::Promote(I32);
    set(&[DIVISIONS, COUNTS, OTHER_OVERFLOWS, HIGH_PRODUCTS, carries], &[I1, I16], in_dwords);
    set(&[&[O::CTPOP, O::BITREVERSE]], &[I1, I16], in_dwords);
    set(&[EXTREMES, SHIFTS, &[O::ABS]], &[I1], in_dwords);
    set(&limits, &[I1], in_dwords);
    set(&[&[O::FSHL, O::FSHR]], &[I1], Action::Expand);

    if !subtarget.has(Features::INT_CLAMP) {
        set(&[UNSIGNED_LIMITS], &[I32], Action::Expand);
    }
    if !subtarget.has(Features::ADD_NO_CARRY) {
        set(&[SIGNED_LIMITS], &[I16, I32], Action::Expand);
    }
}

fn floats(subtarget: &Subtarget, actions: &mut Actions) {
    let all = &[F16, F32, F64];
    actions.set(
        &[O::FDIV, O::FREM, O::FSQRT, O::FRINT, O::FNEARBYINT, O::FROUND],
        all,
        Action::Expand,
    );
    actions.set(&[O::FLOG, O::FLOG2, O::FLOG10, O::FEXP, O::FEXP2, O::FEXP10], all, Action::Expand);
    actions.set(&[O::FSIN, O::FCOS, O::FPOW, O::FFREXP], all, Action::Expand);
    actions.set(&[O::FPOW, O::FPOWI, O::FFREXP], &[F16], Action::Promote(F32));
    let conversions = &[O::SINT_TO_FP, O::UINT_TO_FP, O::FP_TO_SINT, O::FP_TO_UINT];
    actions.set(conversions, &[I64], Action::Expand);
    actions.set(&[O::BF16_TO_FP, O::FP_TO_BF16], &[I32, F32], Action::Expand);
    if subtarget.generation == Generation::Gfx6 {
        actions.set(&[O::FTRUNC, O::FFLOOR, O::FCEIL, O::FROUNDEVEN], &[F64], Action::Expand);
    }
    if subtarget.generation < Generation::Gfx12 {
        actions.set(&[O::FMINIMUM, O::FMAXIMUM], all, Action::Expand);
    }
}

fn pairs(subtarget: &Subtarget, actions: &mut Actions) {
    let (ints, floats) = (ValueType::V2I16, ValueType::V2F16);
    actions.add_types(&[ints, floats]);
    for opcodes in [&[O::ADD, O::SUB, O::MUL], SHIFTS, EXTREMES, UNSIGNED_LIMITS, SIGNED_LIMITS] {
        actions.set(opcodes, &[ints], Action::Legal);
    }
    let arithmetic = &[O::FADD, O::FSUB, O::FMUL, O::FMA, O::FNEG, O::FABS, O::FCANONICALIZE];
    let extremes = &[O::FMINNUM, O::FMAXNUM, O::FMINNUM_IEEE, O::FMAXNUM_IEEE];
    actions.set(arithmetic, &[floats], Action::Legal);
    actions.set(extremes, &[floats], Action::Legal);
    if subtarget.generation >= Generation::Gfx12 {
        actions.set(&[O::FMINIMUM, O::FMAXIMUM], &[floats], Action::Legal);
    }
    actions.set(&[O::SELECT], &[ints, floats], Action::Legal);
    actions.set(&[O::AND, O::OR, O::XOR], &[ints], Action::Bitcast(I32));
}
