// Floating-point arithmetic that the hardware does in one instruction.

defvar FloatTypes = [f16, f32, f64];

// The bits of some constants.
class FloatFacts<ValueType type> {
  int Fraction = !cond(!eq(type, f16): 10, !eq(type, f32): 23, true: 52);
  int Bias = !cond(!eq(type, f16): 15, !eq(type, f32): 127, true: 1023);
  int Sign = !shl(1, !sub(type.Size, 1));
  ValueType Int = !cast<ValueType>("i" # type.Size);
}
class Pow2<ValueType type, int exponent> {
  int Bits = !shl(!add(FloatFacts<type>.Bias, exponent), FloatFacts<type>.Fraction);
  dag Value = (type Bits);
  dag Negated = (type !or(Bits, FloatFacts<type>.Sign));
}
class IsFloat<ValueType type, int pattern> : FPImmLeaf<type, "bits as i64 == " # pattern>;

class FloatIntrinsic<int count>
    : Intrinsic<[llvm_anyfloat_ty], !listsplat(LLVMMatchType<0>, count), [IntrNoMem]>;

multiclass Op16And32<SDPatternOperator operator, int count, Layout layout = Float> {
  defm _F16 : VectorOp16<operator, f16, !listsplat(f16, count), layout, "_fake16">;
  defm _F32 : VectorOp<operator, f32, !listsplat(f32, count), layout>;
}

multiclass OpOfAllWidths<SDPatternOperator operator, int count, list<Predicate> for_f64 = [],
                         Layout layout = Float> : Op16And32<operator, count, layout> {
  let Predicates = for_f64 in
  defm _F64 : VectorOp<operator, f64, !listsplat(f64, count), layout>;
}

multiclass ScalarFloatOp<SDPatternOperator operator, ValueType result, list<ValueType> sources> {
  def NAME : SALU<result, sources, []>, Requires<[Has<"SALU_FLOAT">]> { let Uses = [MODE]; }
  def : ScalarPat<operator, !cast<SALU>(NAME), sources>;
}

//===- Signs ---------------------------------------------------------------------------------===//

def fneg_fabs : PatFrag<(ops node:$a), (fneg (fabs $a))>;

// What is left when no user could take the change as a modifier.
multiclass ChangesSign<SDPatternOperator operator, string logic, bit clears = false> {
  defvar scalar = !cast<SALU>("S_" # logic # "_B32");
  defvar vector = !cast<VALU>("V_" # logic # "_B32");
  foreach type = [f16, v2f16, f32, f64] in {
    defvar signs = !cond(!eq(type, f16): 0x8000, !eq(type, v2f16): 0x80008000, true: 0x80000000);
    defvar mask = (Const !if(clears, !xor(signs, !if(!eq(type, f16), 0xffff, 0xffffffff)), signs));
    def : Pat<(Uniform<operator, 1> type:$a),
              !if(!eq(type, f64),
                  (REG_SEQUENCE SReg_64, (Lo $a), sub0, (i32 (scalar (Hi $a), mask)), sub1),
                  (scalar $a, mask))>;
    def : Pat<(operator type:$a),
              !if(!eq(type, f64),
                  (REG_SEQUENCE VReg_64, (Lo $a), sub0, (i32 (vector mask, (Hi $a))), sub1),
                  (vector mask, $a))>;
  }
}
defm : ChangesSign<fneg, "XOR">;
defm : ChangesSign<fabs, "AND", true>;
defm : ChangesSign<fneg_fabs, "OR">;

// A difference would flush a denormal, which a negation does not.
foreach type = FloatTypes in
  def : Rewrite<Combine, (fsub IsFloat<type, FloatFacts<type>.Sign>, type:$a), (fneg $a)>,
        Requires<[HasPlainDenormalMode, !if(!eq(type, f32), KeepsF32Denormals, KeepsF16Denormals)]>;

foreach type = FloatTypes in
  def : Rewrite<Combine, (Flagged<fsub, "NO_SIGNED_ZEROS"> IsFloat<type, 0>, type:$a), (fneg $a)>,
        Requires<[HasPlainDenormalMode, !if(!eq(type, f32), KeepsF32Denormals, KeepsF16Denormals)]>;
def : Rewrite<Combine, (fsub (v2f16 (build_vector IsFloat<f16, 0x8000>, IsFloat<f16, 0x8000>)), v2f16:$a), (fneg $a)>,
      Requires<[HasPlainDenormalMode, KeepsF16Denormals]>;

foreach from = FloatTypes in {
  defvar top = !if(!eq(from, f64), (Hi $sign), (i32 (COPY $sign)));
  defvar at_31 = !if(!eq(from, f16), (i32 (V_LSHLREV_B32 (Const 16), top)), top);
  defvar at_15 = !if(!eq(from, f16), top, (i32 (V_LSHRREV_B32 (Const 16), top)));
  def : Pat<(fcopysign f16:$a, from:$sign), (V_BFI_B32 (Const 0x7fff), $a, at_15)>;
  def : Pat<(fcopysign f32:$a, from:$sign), (V_BFI_B32 (Const 0x7fffffff), $a, at_31)>;
  def : Pat<(fcopysign f64:$a, from:$sign),
            (REG_SEQUENCE VReg_64, (Lo $a), sub0,
                          (i32 (V_BFI_B32 (Const 0x7fffffff), (Hi $a), at_31)), sub1)>;
}

//===- Adding and multiplying ----------------------------------------------------------------===//

defm V_ADD : OpOfAllWidths<fadd, 2, [IsBeforeGFX12]>;
defm V_MUL : OpOfAllWidths<fmul, 2, [IsBeforeGFX12]>;
defm V_SUB : Op16And32<fsub, 2>;
let Predicates = [IsGFX12] in {
  defm V_ADD_F64_pseudo : VectorOp<fadd, f64, [f64, f64], Float>;
  defm V_MUL_F64_pseudo : VectorOp<fmul, f64, [f64, f64], Float>;
}
foreach add = [V_ADD_F64, V_ADD_F64_pseudo] in
  def : Pat<(fsub (Mods<f64> f64:$a, i32:$ma), (Mods<f64> f64:$b, i32:$mb)),
            (add $ma, $a, (negated $mb), $b)>;
// The assembler takes no modifier on an f64 literal.
def : Rewrite<Late, (fsub f64:$a, (f64 fpimm:$b)), (fadd $a, (fneg $b))>;

defm S_ADD_F32 : ScalarFloatOp<fadd, f32, [f32, f32]>;
defm S_SUB_F32 : ScalarFloatOp<fsub, f32, [f32, f32]>;
defm S_MUL_F32 : ScalarFloatOp<fmul, f32, [f32, f32]>;

defm V_FMA_F32 : VectorOp<fma, f32, [f32, f32, f32], Float>;
defm V_FMA_F64 : VectorOp<fma, f64, [f64, f64, f64], Float>;
let Predicates = [IsGFX8] in
defm V_FMA_F16 : VectorOp<fma, f16, [f16, f16, f16], Float>;
let Predicates = [IsGFX9Plus] in
defm V_FMA_F16_gfx9 : VectorOp<fma, f16, [f16, f16, f16], FloatHalves>;

// fmad rounds twice, like the two operations, but always flushes denormals.
def HasMadF32 : Has<"MAD_MAC_F32">;
let Predicates = [HasMadF32] in
defm V_MAD_F32 : VectorOp<fmad, f32, [f32, f32, f32], Float>;
let Predicates = [Has16BitInsts, IsBeforeGFX10] in
defm V_MAD_F16 : VectorOp<fmad, f16, [f16, f16, f16], Float>;

// The forms that add to their result have a short encoding, but no modifiers in it.
class Accumulating<ValueType type, Layout layout = Float> : VALU<type, [type, type, type], layout> {
  defvar factor = VectorSource<type>.Operand;
  let InOperandList = !con((ins i32imm:$src0_modifiers, factor:$src0, i32imm:$src1_modifiers, factor:$src1,
                                i32imm:$src2_modifiers, VGPR_32:$src2),
    !dag(ins, !listsplat(OptionalImm, !size(layout.Controls)), layout.Controls));
  let Constraints = "$vdst = $src2";
  let Formats = [VOP3Accumulating];
}
multiclass Accumulates<SDNode operator> {
  def NAME : Accumulating<f32>;
  def : Pat<(operator (NoMods<f32> f32:$a), (NoMods<f32> f32:$b), (NoMods<f32> f32:$c)),
            (!cast<VALU>(NAME) 0, $a, 0, $b, 0, $c)> {
    let AddedComplexity = 1;
  }
}
let Predicates = [HasMadF32] in
defm V_MAC_F32 : Accumulates<fmad>;
let Predicates = [Has<"DL_INSTS">] in
defm V_FMAC_F32 : Accumulates<fma>;

// A sum's promise of no infinities does not cover the factors: zero times infinity is a NaN.
let DroppedFlags = ["NO_INFS"] in
multiclass Fuses<ValueType type, SDNode fused, SDPatternOperator plus, SDPatternOperator minus,
                 SDPatternOperator times> {
  defvar product = (OneUse<times> type:$a, type:$b);
  def : Rewrite<Late, (plus product, type:$c), (fused $a, $b, $c)>;
  def : Rewrite<Late, (minus product, type:$c), (fused $a, $b, (fneg $c))>;
  def : Rewrite<Late, (minus type:$c, product), (fused (fneg $a), $b, $c)>;
}
multiclass Contracts<ValueType type> : Fuses<type, fma, Flagged<fadd, "CONTRACT">,
                                             Flagged<fsub, "CONTRACT">, Flagged<fmul, "CONTRACT">>;

// Where it gives the very same result, fmad needs no permission, and is never slower than fma.
let AddedComplexity = 10 in {
  let Predicates = [HasMadF32, FlushesF32Denormals] in
  defm : Fuses<f32, fmad, fadd, fsub, fmul>;
  let Predicates = [IsBeforeGFX10, FlushesF16Denormals] in
  defm : Fuses<f16, fmad, fadd, fsub, fmul>;
}
let Predicates = [Has<"FAST_FMAF">] in
defm : Contracts<f32>;
foreach type = [f16, v2f16, f64] in
  defm : Contracts<type>;

// A negation that no user takes as a modifier moves into the sources.
foreach times = [V_MUL_F16, V_MUL_F16_new, V_MUL_F32, V_MUL_F64, V_MUL_F64_pseudo] in {
  defvar type = times.Result;
  def : Pat<(fneg (OneUse<fmul> (Mods<type> type:$a, i32:$ma), (Mods<type> type:$b, i32:$mb))),
            (times (negated $ma), $a, $mb, $b)>;
}
foreach fused = [V_FMA_F32, V_FMA_F64] in {
  defvar type = fused.Result;
  def : Pat<(fneg (OneUse<Flagged<fma, "NO_SIGNED_ZEROS", 3>, 3> (Mods<type> type:$a, i32:$ma),
    (Mods<type> type:$b, i32:$mb), (Mods<type> type:$c, i32:$mc))),
            (fused (negated $ma), $a, $mb, $b, (negated $mc), $c)>;
}

foreach plus = [V_ADD_F16, V_ADD_F16_new, V_ADD_F32, V_ADD_F64, V_ADD_F64_pseudo] in {
  defvar type = plus.Result;
  def : Pat<(fneg (OneUse<Flagged<fadd, "NO_SIGNED_ZEROS">> (Mods<type> type:$a, i32:$ma), (Mods<type> type:$b, i32:$mb))),
            (plus (negated $ma), $a, (negated $mb), $b)>;
}
// The same for a function that is odd.
class NegatesSource<SDPatternOperator operator, VALU instruction>
    : Pat<(instruction.Result (Divergent<fneg, 1>
      (OneUse<operator, 1> (Mods<!head(instruction.Sources)> !head(instruction.Sources):$a, i32:$m)))),
          (instruction (negated $m), $a)>;

// With these, 0 times anything is 0.
def int_amdgcn_fmul_legacy : Intrinsic<[llvm_f32_ty], !listsplat(llvm_f32_ty, 2), [IntrNoMem]>;
def int_amdgcn_fma_legacy : Intrinsic<[llvm_f32_ty], !listsplat(llvm_f32_ty, 3), [IntrNoMem]>;
defm V_MUL_LEGACY_F32 : VectorOp<int_amdgcn_fmul_legacy, f32, [f32, f32], Float>;
let Predicates = [Has<"GFX10_3_INSTS">] in
defm V_FMA_LEGACY_F32 : VectorOp<int_amdgcn_fma_legacy, f32, [f32, f32, f32], Float>;

def int_amdgcn_fmad_ftz : FloatIntrinsic<3>;
def : VectorPat<int_amdgcn_fmad_ftz, V_MAD_F32>;
def : VectorPat<int_amdgcn_fmad_ftz, V_MAD_F16>;

//===- Least and greatest --------------------------------------------------------------------===//

// The instructions follow the function's mode. In IEEE mode a signalling NaN gives a NaN, so
// fminnum and fmaxnum must quiet their operands first. gfx12 passes over any NaN.
def hardware_min : PatFrags<(ops node:$a, node:$b), [(fminnum $a, $b), (fminnum_ieee $a, $b)]>;
def hardware_max : PatFrags<(ops node:$a, node:$b), [(fmaxnum $a, $b), (fmaxnum_ieee $a, $b)]>;

defm V_MIN : OpOfAllWidths<hardware_min, 2, [IsBeforeGFX12]>;
defm V_MAX : OpOfAllWidths<hardware_max, 2, [IsBeforeGFX12]>;
let Predicates = [IsGFX12] in {
  defm V_MIN_NUM_F64 : VectorOp<fminnum, f64, [f64, f64], Float>;
  defm V_MAX_NUM_F64 : VectorOp<fmaxnum, f64, [f64, f64], Float>;
  foreach type = FloatTypes in {
    defm V_MINIMUM_F#type.Size : VectorOp<fminimum, type, [type, type], FloatNoMode>;
    defm V_MAXIMUM_F#type.Size : VectorOp<fmaximum, type, [type, type], FloatNoMode>;
  }
}
defm V_MIN3_F32 : VectorOp<Nested<hardware_min, hardware_min>, f32, [f32, f32, f32], Float>;
defm V_MAX3_F32 : VectorOp<Nested<hardware_max, hardware_max>, f32, [f32, f32, f32], Float>;

let Predicates = [IsGFX9Plus] in {
  defm V_MIN3_F16 : VectorOp<Nested<hardware_min, hardware_min>, f16, [f16, f16, f16], FloatHalves>;
  defm V_MAX3_F16 : VectorOp<Nested<hardware_max, hardware_max>, f16, [f16, f16, f16], FloatHalves>;
}
foreach type = [f16, f32] in {
  defvar three = [type, type, type];
  let Predicates = [IsGFX11Plus] in {
    defm V_MAXMIN_F#type.Size : VectorOp<Nested<hardware_min, hardware_max>, type, three, Float>;
    defm V_MINMAX_F#type.Size : VectorOp<Nested<hardware_max, hardware_min>, type, three, Float>;
  }
  defvar layout = Layout<true, ["clamp", "omod"] # !if(!eq(type, f16), ["op_sel"], []<string>), false>;
  let Predicates = [IsGFX12] in {
    defm V_MINIMUM3_F#type.Size : VectorOp<Nested<fminimum, fminimum>, type, three, layout>;
    defm V_MAXIMUM3_F#type.Size : VectorOp<Nested<fmaximum, fmaximum>, type, three, layout>;
    defm V_MAXIMUMMINIMUM_F#type.Size : VectorOp<Nested<fminimum, fmaximum>, type, three, layout>;
    defm V_MINIMUMMAXIMUM_F#type.Size : VectorOp<Nested<fmaximum, fminimum>, type, three, layout>;
  }
}

foreach type = FloatTypes # [v2f16] in
  let Predicates = [IsBeforeGFX12] # !if(type.isVector, [HasPackedInsts], []<Predicate>) in {
    def : Rewrite<Combine, (Flagged<fminimum, "NO_NANS"> type:$a, type:$b), (fminnum_ieee $a, $b)>;
    def : Rewrite<Combine, (Flagged<fmaximum, "NO_NANS"> type:$a, type:$b), (fmaxnum_ieee $a, $b)>;
  }

foreach type = FloatTypes in {
  def : Rewrite<Expand, (Flagged<fminimum, "NO_NANS"> type:$a, type:$b), (fminnum_ieee $a, $b)>;
  def : Rewrite<Expand, (Flagged<fmaximum, "NO_NANS"> type:$a, type:$b), (fmaxnum_ieee $a, $b)>;
}

// The instructions put -0 below +0, so only a NaN needs care.
foreach type = FloatTypes in {
  defvar quiet_nan = (type !or(Pow2<type, !add(FloatFacts<type>.Bias, 1)>.Bits,
                               !shl(1, !sub(FloatFacts<type>.Fraction, 1))));
  def : Rewrite<Expand, (fminimum type:$a, type:$b),
                (select (i1 (seto $a, $b)), (fminnum_ieee $a, $b), quiet_nan)>;
  def : Rewrite<Expand, (fmaximum type:$a, type:$b),
                (select (i1 (seto $a, $b)), (fmaxnum_ieee $a, $b), quiet_nan)>;
}

def int_amdgcn_fmed3 : FloatIntrinsic<3>;
defm V_MED3_F32 : VectorOp<int_amdgcn_fmed3, f32, [f32, f32, f32], Float>;
let Predicates = [IsGFX9Plus] in
defm V_MED3_F16 : VectorOp<int_amdgcn_fmed3, f16, [f16, f16, f16], FloatHalves>;

class MayBeNaN<SDNode operator>
    : WithOperands<operator, 2, [{ !dag.flags(node).contains(NodeFlags::NO_NANS) }]>;
class Canonical<ValueType type> : Such<type, [{ float::is_canonical(subtarget, dag, node) }]>;

foreach type = FloatTypes # [v2f16] in {
  let Predicates = [IsIEEEMode, IsBeforeGFX12] in {
    def : Rewrite<Legalize, (MayBeNaN<fminnum> type:$a, type:$b),
                  (fminnum_ieee (fcanonicalize $a), (fcanonicalize $b))>;
    def : Rewrite<Legalize, (MayBeNaN<fmaxnum> type:$a, type:$b),
                  (fmaxnum_ieee (fcanonicalize $a), (fcanonicalize $b))>;
  }
  def : Rewrite<Combine, (fcanonicalize Canonical<type>:$a), (type $a)>;
}

// Between two constants in the right order, a minimum of a maximum is the median. A NaN gives the lower one.
// With a zero as the upper one, the median could have the other sign.
class FloatBounds<ValueType type> : PatFrag<(ops node:$a, node:$low, node:$high),
  (hardware_min (OneUse<Divergent<hardware_max>> $a, $low), $high), [{
  let (normal, infinity) = (}] # Pow2<type, !sub(1, FloatFacts<type>.Bias)>.Bits # [{u64, }]
    # Pow2<type, !add(FloatFacts<type>.Bias, 1)>.Bits # [{u64);
  let size = |bits: u64| bits & (infinity | (normal - 1));
  let is_plain = |bits: u64| size(bits) == 0 || (normal..=infinity).contains(&size(bits));
  let rank = |bits: u64| if bits == size(bits) { bits as i64 } else { -(size(bits) as i64) };
  let (value, bounds) = (operands[0], [1, 2].map(|bound| dag.as_bits(operands[bound])));
  matches!(bounds, [Some(low), Some(high)]
      if is_plain(low) && is_plain(high) && rank(low) < rank(high) && size(high) != 0)
    && float::is_canonical(subtarget, dag, value)
}]> {
  let PredicateCodeUsesOperands = true;
}
let AddedComplexity = 10 in
foreach median = [V_MED3_F16, V_MED3_F32] in
  def : VectorPat<FloatBounds<median.Result>, median>;

// A choice between a value and a constant that it is compared with. A NaN gives the constant.
foreach test = [setogt, setolt] in {
  defvar extreme = !if(!eq(test, setogt), fmaxnum_ieee, fminnum_ieee);
  // The instructions put -0 below +0.
  defvar bound = FPImmLeaf<f32, "bits & 0x7fffffff <= 0x7f800000 && bits != " # !if(!eq(test, setogt), 0x80000000, 0)>;
  let DroppedFlags = ["NO_NANS", "NO_INFS"] in
  def : Rewrite<Combine, (Divergent<select, 3> (i1 (OneUse<test> f32:$a, bound:$bound)), f32:$a, bound:$bound),
                (extreme (fcanonicalize $a), $bound)>,
        Requires<[HasPlainDenormalMode, KeepsF32Denormals, IsIEEEMode]>;
}

// Limits a value to [0, 1]. With DX10 clamping a NaN becomes 0, as it does in fmaxnum(NaN, 0).
def saturate : SDNode<"GCNISD::SATURATE", SDTFPUnaryOp>;

// Before gfx9 a maximum passes on a denormal that the mode would flush.
class MaximumFollows<Predicate keeps>
    : Predicate<!interleave(!foreach(either, [keeps, IsGFX9Plus], either.CondString), " || ")>;

class FloatLanes<ValueType type, int pattern> : PatFrag<(ops),
  !if(type.isVector, (type (build_vector IsFloat<f16, pattern>, IsFloat<f16, pattern>)), (type IsFloat<type, pattern>))>;

foreach type = FloatTypes # [v2f16] in {
  defvar zero = (FloatLanes<type, 0>);
  defvar one = (FloatLanes<type, Pow2<!if(type.isVector, f16, type), 0>.Bits>);
  defvar keeps = !if(!eq(type, f32), KeepsF32Denormals, KeepsF16Denormals);
  defvar clamps = [Predicate<"subtarget.mode.dx10_clamp">]
      # !cond(!eq(type, f16): [Has16BitInsts], type.isVector: [HasPackedInsts], true: []<Predicate>);
  let Predicates = clamps in {
    // The outer node promises nothing of $a.
    let DroppedFlags = ["NO_NANS", "NO_INFS"] in {
      def : Rewrite<Combine, (fminnum (OneUse<fmaxnum> type:$a, zero), one), (saturate $a)>;
      def : Rewrite<Combine, (fmaxnum (OneUse<Flagged<fminnum, "NO_NANS">> type:$a, one), zero), (saturate $a)>;
      // The lanes of a long vector come apart after their operands are quieted.
      let Predicates = clamps # [HasPlainDenormalMode, MaximumFollows<keeps>] in
      def : Rewrite<Late, (hardware_min (OneUse<hardware_max> (fcanonicalize type:$a), zero), one), (saturate $a)>;
      def : Rewrite<Late, (hardware_min (OneUse<hardware_max> Canonical<type>:$a, zero), one), (saturate $a)>;
    }
    if !not(type.isVector) then
      def : Rewrite<Combine, (int_amdgcn_fmed3 type:$a, zero, one), (saturate $a)>;
  }
}

// The maximum of a value and itself. llc folds its clamp bit into the instruction before it.
foreach max = [V_MAX_F16, V_MAX_F16_new, V_MAX_F32, V_MAX_F64, V_MAX_NUM_F64] in {
  defvar type = max.Result;
  defvar value = (Mods<type> type:$a, i32:$m);
  def : Pat<(saturate value), (max $m, $a, $m, $a, 1)>;
  // It quiets a NaN only in IEEE mode. It flushes a denormal only from gfx9 on, and only as an operand.
  def : Pat<(fcanonicalize value), (max $m, $a, $m, $a)>,
        Requires<[IsGFX9Plus, IsIEEEMode, HasPlainDenormalMode]> {
    let AddedComplexity = 1;
  }
}
foreach times = [V_MUL_F16, V_MUL_F16_new, V_MUL_F32, V_MUL_F64, V_MUL_F64_pseudo] in {
  defvar type = times.Result;
  defvar int_type = !if(!eq(type, f64), i64, i32);
  defvar one = (int_type Pow2<type, 0>.Bits);
  def : Pat<(fcanonicalize (Mods<type> type:$a, i32:$m)), (times 0, one, $m, $a)>;
}

//===- Rounding ------------------------------------------------------------------------------===//

defm V_TRUNC : OpOfAllWidths<ftrunc, 1, [IsGFX7Plus]>;
defm V_CEIL : OpOfAllWidths<fceil, 1, [IsGFX7Plus]>;
defm V_FLOOR : OpOfAllWidths<ffloor, 1, [IsGFX7Plus]>;
defm V_RNDNE : OpOfAllWidths<froundeven, 1, [IsGFX7Plus]>;
def : NegatesSource<ftrunc, V_TRUNC_F32>;
def : NegatesSource<froundeven, V_RNDNE_F32>;

foreach type = FloatTypes in {
  defvar limit = Pow2<type, FloatFacts<type>.Fraction>.Value;
  foreach round = [frint, fnearbyint] in {
    def : Rewrite<Expand, (round type:$a), (froundeven $a)>;
    // The instruction ignores the rounding mode. A sum that has no room for a fraction follows it.
    def : Rewrite<Expand, (Flagged<round, "STRICT", 1> type:$a),
      (select (i1 (setolt (fabs $a), limit)),
              (fcopysign (fsub (fadd $a, (fcopysign:$shift limit, $a)), $shift), $a), $a)>;
  }
  // The fraction of an infinity is a NaN.
  let DroppedFlags = ["NO_NANS"] in
  def : Rewrite<Expand, (fround type:$a),
    (fadd (ftrunc:$whole $a),
          (fcopysign (select (i1 (setoge (fabs (fsub $a, $whole)), Pow2<type, -1>.Value)),
                             Pow2<type, 0>.Value, (type 0)), $a))>;
}

// gfx6 cannot round an f64. Truncating clears the bits of the fraction that the exponent leaves.
def : Rewrite<Expand, (ftrunc f64:$a),
  (bitconvert (select
    (i1 (setlt (add:$exponent (and (srl (hi (bitconvert:$bits $a)), (i32 20)), 0x7ff), -1023), 0)),
    (pair 0, (and (hi $bits), 0x80000000)),
    (select (i1 (setgt $exponent, 51)), $bits,
            (and $bits, (not (srl (i64 0xfffffffffffff), $exponent))))))>;
def : Rewrite<Expand, (ffloor f64:$a),
  (select (i1 (setolt $a, (ftrunc:$whole $a))), (fadd $whole, Pow2<f64, 0>.Negated), $whole)>;
def : Rewrite<Expand, (fceil f64:$a),
  (select (i1 (setogt $a, (ftrunc:$whole $a))), (fadd $whole, Pow2<f64, 0>.Value), $whole)>;
// From 2^52 on there is no fraction, so adding it rounds.
def : Rewrite<Expand, (froundeven f64:$a),
  (select (i1 (setolt (fabs $a), Pow2<f64, 52>.Value)),
          (fcopysign (fsub (fadd (fabs $a), Pow2<f64, 52>.Value), Pow2<f64, 52>.Value), $a), $a)>;
// That needs the mode to round to the nearest. Here a tie goes away from zero, and back if that is odd.
def : Rewrite<Expand, (Flagged<froundeven, "STRICT", 1> f64:$a),
              (select (i1 (setoeq (fabs (fsub (fround:$away $a), $a)), Pow2<f64, -1>.Value)),
                      (fldexp (ftrunc (fldexp $away, (i32 -1))), (i32 1)), $away)>;

//===- Exponents and fractions ---------------------------------------------------------------===//

def int_amdgcn_fract : FloatIntrinsic<1>;
def int_amdgcn_frexp_mant : FloatIntrinsic<1>;
def int_amdgcn_frexp_exp : Intrinsic<[llvm_anyint_ty], [llvm_anyfloat_ty], [IntrNoMem]>;

defm V_FRACT : OpOfAllWidths<int_amdgcn_fract, 1>;
defm V_FREXP_MANT : OpOfAllWidths<int_amdgcn_frexp_mant, 1>;
defm V_FREXP_EXP_I16_F16 : VectorOp16<int_amdgcn_frexp_exp, i16, [f16], Float>;
defm V_FREXP_EXP_I32_F32 : VectorOp<int_amdgcn_frexp_exp, i32, [f32], FloatClamped>;
defm V_FREXP_EXP_I32_F64 : VectorOp<int_amdgcn_frexp_exp, i32, [f64], Float>;
defm V_LDEXP_F32 : VectorOp<fldexp, f32, [f32, i32], Float>;
defm V_LDEXP_F64 : VectorOp<fldexp, f64, [f64, i32], Float>;
defm V_LDEXP_F16 : VectorOp16<fldexp, f16, [f16, i16], Float>;

def : Rewrite<Legalize, (fldexp f16:$a, i32:$n),
              (fldexp $a, (i16 (trunc (smin (smax $n, -32768), 32767))))>;

foreach type = [f32, f64] in {
  def : Rewrite<Legalize, (fldexp type:$a, i16:$n), (fldexp $a, (i32 (sext $n)))>;

  defvar mantissa = (int_amdgcn_frexp_mant $a);
  defvar exponent = (i32 (int_amdgcn_frexp_exp $a));
  def : Rewrite<Expand, (ffrexp type:$a), (results mantissa, exponent)>, Requires<[IsGFX7Plus]>;
  // gfx6 gets infinities and NaNs wrong.
  def : Rewrite<Expand, (ffrexp type:$a),
                (results (select (i1 (is_fpclass:$finite $a, 0x1f8)), mantissa, $a),
                         (select $finite, exponent, 0))>, Requires<[IsGFX6]>;
}
