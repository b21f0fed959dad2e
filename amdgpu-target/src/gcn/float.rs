//! What the float mode means for selection.

use super::{Generation, Inst, Subtarget, node};
use isel_codegen::Build;
use isel_runtime::{Dag, InstId, NodeSpec, Opcode, Results, Value, ValueType};
use smallvec::{SmallVec, smallvec};

/// Whether a value is no signalling NaN, and no denormal that the mode would flush.
pub(super) fn is_canonical(subtarget: &Subtarget, dag: &Dag, value: Value) -> bool {
    is_canonical_within(subtarget, dag, value, 4)
}

fn is_canonical_within(subtarget: &Subtarget, dag: &Dag, value: Value, depth: u32) -> bool {
    use Opcode as O;
    let all = |operands: &[Value]| {
        depth > 0 && operands.iter().all(|&x| is_canonical_within(subtarget, dag, x, depth - 1))
    };
    let (operands, element, mode) = (dag.operands(value), dag.ty(value).element(), subtarget.mode);
    // A mode that flushes only operands leaves denormal results.
    let results_are = !mode.dynamic_denormals;
    let keeps = if element == ValueType::F32 { mode.f32_denormals } else { mode.f64_f16_denormals };
    // Before gfx9 a minimum or a maximum passes a denormal on.
    let extremes_are = results_are && (keeps || subtarget.generation >= Generation::Gfx9);
    match dag.opcode(value) {
        O::CONSTANT_FP => is_zero_normal_or_infinite(dag.ty(value), dag.payload(value)),
        O::FCANONICALIZE | O::SINT_TO_FP | O::UINT_TO_FP | O::FP16_TO_FP => true,
        // Once it is taken apart, a difference from -0 becomes a negation.
        O::FSUB if dag.opcode(operands[0]) == O::BUILD_VECTOR => results_are && all(&operands[1..]),
        O::FADD | O::FSUB | O::FMUL | O::FMA | O::FMAD | O::FDIV | O::FSQRT => results_are,
        O::FLDEXP | O::FP_ROUND | node::int_amdgcn_div_fixup => results_are,
        node::int_amdgcn_rcp | node::int_amdgcn_rsq | node::int_amdgcn_sqrt => results_are,
        node::int_amdgcn_log | node::int_amdgcn_exp2 | node::int_amdgcn_fract => results_are,
        node::int_amdgcn_sin | node::int_amdgcn_cos => results_are,
        // gfx6 rounds an f64 by its bits, which leaves a NaN as it is.
        O::FTRUNC | O::FCEIL | O::FFLOOR | O::FROUNDEVEN => {
            element != ValueType::F64 || subtarget.generation > Generation::Gfx6
        }
        // A bf16 is extended by a shift.
        O::FP_EXTEND => dag.ty(operands[0]).element() != ValueType::BF16,
        node::saturate => extremes_are || all(operands),
        O::FMINNUM | O::FMAXNUM | O::FMINNUM_IEEE | O::FMAXNUM_IEEE => {
            mode.ieee && extremes_are || all(operands)
        }
        O::FNEG | O::FABS | O::FCOPYSIGN | O::EXTRACT_VECTOR_ELT => all(&operands[..1]),
        O::SELECT => all(&operands[1..]),
        O::BUILD_VECTOR => all(operands),
        _ => false,
    }
}

/// The bits of a scalar type's positive infinity.
pub(super) fn infinity(ty: ValueType) -> Option<u64> {
    match ty {
        ValueType::F16 => Some(0x7c00),
        ValueType::F32 => Some(f32::INFINITY.to_bits().into()),
        ValueType::F64 => Some(f64::INFINITY.to_bits()),
        _ => None,
    }
}

fn is_zero_normal_or_infinite(ty: ValueType, bits: u64) -> bool {
    let magnitude = bits & ty.mask() >> 1;
    let is_within =
        |infinity: u64| (1 << infinity.trailing_zeros()..=infinity).contains(&magnitude);
    infinity(ty).is_some_and(|infinity| magnitude == 0 || is_within(infinity))
}

/// Whether an `f32` cannot be denormal.
pub(super) fn is_never_denormal(dag: &Dag, value: Value) -> bool {
    match (dag.opcode(value), dag.operands(value)) {
        (Opcode::FNEG | Opcode::FABS, &[inner]) => is_never_denormal(dag, inner),
        (Opcode::FP_EXTEND, &[narrow]) => dag.ty(narrow) == ValueType::F16,
        (Opcode::FP16_TO_FP | Opcode::SINT_TO_FP | Opcode::UINT_TO_FP, _) => true,
        (opcode, _) => opcode == node::int_amdgcn_frexp_mant,
    }
}

/// Instructions that stay together, in this order.
struct Sequence<'a> {
    dag: &'a mut Dag,
    glue: Option<Value>,
}

impl Sequence<'_> {
    fn push(
        &mut self,
        instruction: impl Into<InstId>,
        types: &[ValueType],
        operands: &[Value],
    ) -> Value {
        let spec = NodeSpec::new(instruction.into(), types, operands).glue(self.glue).giving_glue();
        let node = self.dag.build(spec);
        self.glue = self.dag.glue_result(node);
        node
    }

    fn immediate(&mut self, bits: u64) -> Value {
        self.dag.target_constant(ValueType::I32, bits)
    }

    /// A float instruction, whose first source may be negated.
    fn compute(&mut self, instruction: Inst, negate: bool, sources: &[Value]) -> Value {
        let none = self.immediate(0);
        let mut operands: SmallVec<[Value; 8]> = sources.iter().flat_map(|&x| [none, x]).collect();
        operands[0] = self.immediate(negate.into());
        operands.extend([none, none]);
        self.push(instruction, &[ValueType::F32], &operands)
    }
}

/// Selects `refine_quotient`, with `f32` denormals turned on for just its own instructions.
pub(super) fn refine_with_denormals(
    subtarget: &Subtarget,
    dag: &mut Dag,
    node: Value,
) -> Option<Results> {
    /// The two bits of `MODE` that keep `f32` denormals, as `s_setreg` names them.
    const F32_DENORMALS_FIELD: u64 = 1 | 4 << 6 | 1 << 11;
    const KEEP: u32 = 3;

    let [numerator, denominator, estimate] = dag.as_node(node, node::refine_quotient)?;
    let mode = subtarget.mode;
    let mut steps = Sequence { dag, glue: None };
    let field = steps.immediate(F32_DENORMALS_FIELD);
    let saved =
        mode.dynamic_denormals.then(|| steps.push(Inst::S_GETREG_B32, &[ValueType::I32], &[field]));
    let set_mode = |steps: &mut Sequence<'_>, bits: u32, saved: Option<Value>| {
        if subtarget.generation >= Generation::Gfx10 && !mode.dynamic_denormals {
            let others = if mode.f64_f16_denormals { KEEP << 2 } else { 0 };
            let both = steps.immediate((bits | others).into());
            steps.push(Inst::S_DENORM_MODE, &[], &[both]);
        } else {
            let value = saved.unwrap_or_else(|| steps.dag.word(bits));
            steps.push(Inst::S_SETREG_B32, &[], &[value, field]);
        }
    };

    set_mode(&mut steps, KEEP, None);
    let (fma, one) = (Inst::V_FMA_F32, steps.immediate(1f32.to_bits().into()));
    let error = steps.compute(fma, true, &[denominator, estimate, one]);
    let reciprocal = steps.compute(fma, false, &[error, estimate, estimate]);
    let first = steps.compute(Inst::V_MUL_F32, false, &[numerator, reciprocal]);
    let residual = steps.compute(fma, true, &[denominator, first, numerator]);
    let quotient = steps.compute(fma, false, &[residual, reciprocal, first]);
    let residual = steps.compute(fma, true, &[denominator, quotient, numerator]);
    set_mode(&mut steps, 0, saved);
    // Nothing else uses the last instruction, so a result passes through it.
    let residual = steps.push(InstId::COPY, &[ValueType::F32], &[residual]);
    Some(smallvec![residual, reciprocal, quotient])
}
