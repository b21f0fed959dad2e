// Division and square roots, refined from the hardware's approximations.

def int_amdgcn_rcp : FloatIntrinsic<1>;
def int_amdgcn_rsq : FloatIntrinsic<1>;
def int_amdgcn_sqrt : FloatIntrinsic<1>;
defm V_RCP : OpOfAllWidths<int_amdgcn_rcp, 1, layout = Approximated>;
defm V_RSQ : OpOfAllWidths<int_amdgcn_rsq, 1, layout = Approximated>;
defm V_SQRT : OpOfAllWidths<int_amdgcn_sqrt, 1, layout = Approximated>;

foreach inverse = [V_RCP_F16, V_RCP_F16_new, V_RCP_F32, V_RCP_F64] in
  def : NegatesSource<int_amdgcn_rcp, inverse>;

def int_amdgcn_rcp_legacy : Intrinsic<[llvm_f32_ty], [llvm_f32_ty], [IntrNoMem]>;
def int_amdgcn_rsq_legacy : Intrinsic<[llvm_f32_ty], [llvm_f32_ty], [IntrNoMem]>;
def int_amdgcn_rsq_clamp : FloatIntrinsic<1>;
let Predicates = [IsBeforeGFX8] in {
  defm V_RCP_LEGACY_F32 : VectorOp<int_amdgcn_rcp_legacy, f32, [f32], Float>;
  defm V_RSQ_LEGACY_F32 : VectorOp<int_amdgcn_rsq_legacy, f32, [f32], Float>;
  defm V_RSQ_CLAMP_F32 : VectorOp<int_amdgcn_rsq_clamp, f32, [f32], Float>;
  defm V_RSQ_CLAMP_F64 : VectorOp<int_amdgcn_rsq_clamp, f64, [f64], Float>;
}
foreach type = [f32, f64] in {
  defvar largest = (type !if(!eq(type, f32), 0x7f7fffff, 0x7fefffffffffffff));
  def : Rewrite<Legalize, (int_amdgcn_rsq_clamp type:$a),
                (fmaxnum (fminnum (int_amdgcn_rsq $a), largest), (fneg largest))>,
        Requires<[IsGFX8Plus]>;
}

//===- Integers ------------------------------------------------------------------------------===//

// The reciprocal that raises the exception of an integer division by zero.
def rcp_iflag : SDNode<"GCNISD::RCP_IFLAG", SDTFPUnaryOp>;
defm V_RCP_IFLAG_F32 : VectorOp<rcp_iflag, f32, [f32], Approximated>;

// Of a divisor: at most 2^n over it, and near enough that a quotient falls short by 2 at most.
def int_reciprocal : SDNode<"GCNISD::INT_RECIPROCAL", SDTIntUnaryOp>;
// Of such an estimate and the divisor: one step of Newton's method.
def better_reciprocal : SDNode<"GCNISD::BETTER_RECIPROCAL", SDTIntBinOp>;
// Of a quotient, its remainder and the divisor: the two, moved on by one if the divisor still fits.
def correct_quotient : SDNode<"GCNISD::CORRECT_QUOTIENT",
  SDTypeProfile<2, 3, SDTIntTernaryOp.Constraints # [SDTCisSameAs<0, 4>]>>;

// The scales are just below 2^32 and 2^64, so that rounding never makes the estimate too large.
def : Rewrite<Legalize, (int_reciprocal i32:$d),
  (better_reciprocal (fp_to_uint (fmul (rcp_iflag (f32 (uint_to_fp $d))), 0x4f7ffffe)), $d)>;

defvar scaled_estimate = (fmul:$estimate
  (int_amdgcn_rcp (fma (f32 (uint_to_fp (hi $d))), Pow2<f32, 32>.Value, (uint_to_fp (lo $d)))),
  0x5f7ffffc);
def : Rewrite<Legalize, (int_reciprocal i64:$d),
              (better_reciprocal (better_reciprocal
                (pair (fp_to_uint (fma (ftrunc:$high (fmul scaled_estimate, Pow2<f32, -32>.Value)),
                                       Pow2<f32, 32>.Negated, $estimate)),
                      (fp_to_uint $high)), $d), $d)>;

// A constant divisor has a cheaper, generic expansion.
class Variable<ValueType type> : Such<type, [{ dag.as_bits(node).is_none_or(|bits| bits == 0) }]>;

foreach type = [i32, i64] in {
  def : Rewrite<Legalize, (better_reciprocal type:$r, type:$d),
                (add $r, (mulhu $r, (mul (sub 0, $d), $r)))>;
  def : Rewrite<Legalize, (correct_quotient type:$q, type:$r, type:$d),
                (results (select (i1 (setuge:$fits $r, $d)), (add $q, 1), $q),
                         (select $fits, (sub $r, $d), $r))>;
  def : Rewrite<Expand, (udivrem type:$n, type:$d),
    (correct_quotient (result 0, (correct_quotient:$once (mulhu:$q $n, (int_reciprocal $d)),
                                                         (sub $n, (mul $q, $d)), $d)),
                      (result 1, $once), $d)>;
  def : Rewrite<Expand, (udiv type:$n, Variable<type>:$d), (result 0, (udivrem $n, $d))>;
  def : Rewrite<Expand, (urem type:$n, Variable<type>:$d), (result 1, (udivrem $n, $d))>;
}

//===- Short integers ------------------------------------------------------------------------===//

// The reciprocal and two products lose less than 3 / 2^23, in any rounding mode. A factor of
// 1 + 4 / 2^23 makes up for that, and lifts no quotient of at most 2^20 to the next integer.
multiclass DividesShort<SDNode divide, SDNode rest, SDNode to_float, SDNode to_int, Intrinsic times,
                        PatLeaf short> {
  defvar quotient = (i32 (to_int (fmul (f32 (to_float $n)),
                                       (fmul (rcp_iflag (to_float $d)), 0x3f800004))));
  let AddedComplexity = 2 in {
    def : Rewrite<Expand, (divide short:$n, Variable<i32>:$d), quotient>;
    // Where the divisor has more than 24 bits, the quotient is 0.
    def : Rewrite<Expand, (rest short:$n, Variable<i32>:$d), (sub $n, (times quotient, $d))>;
  }
}
defm : DividesShort<udiv, urem, uint_to_fp, fp_to_uint, int_amdgcn_mul_u24, FitsUnsigned<i32, 20>>;
defm : DividesShort<sdiv, srem, sint_to_fp, fp_to_sint, int_amdgcn_mul_i24, FitsSigned<i32, 21>>;

// Up to 24 bits the estimate is off by 1 at most, since a power of two has an exact reciprocal.
def variable_24 : PatLeaf<(i32 FitsUnsigned<i32, 24>), [{ dag.as_bits(node).is_none() }]>;
defvar near_quotient = (fp_to_uint:$q (fmul (f32 (uint_to_fp $n)), (rcp_iflag (uint_to_fp $d))));
defvar near_remainder = (sub:$r $n, (int_amdgcn_mul_u24 (i32 near_quotient), $d));
def : Rewrite<Expand, (udiv FitsUnsigned<i32, 24>:$n, variable_24:$d),
              (add (add (sra near_remainder, (i32 31)), $q), (zext (i1 (setge $r, $d))))>;
def : Rewrite<Expand, (urem FitsUnsigned<i32, 24>:$n, variable_24:$d),
              (umin (umin near_remainder, (add $r, $d)), (sub $r, $d))>;

// Operands that are only extended to 64 bits are divided in 32.
multiclass DividesDwords<SDNode unsigned, SDNode signed, dag sign_source> {
  let AddedComplexity = 2 in
  def : Rewrite<Expand, (unsigned FitsUnsigned<i64, 32>:$n, FitsUnsigned<i64, 32>:$d),
                (zext (i32 (unsigned (trunc $n), (trunc $d))))>;
  let AddedComplexity = 1 in
  def : Rewrite<Expand, (signed FitsSigned<i64, 32>:$n, FitsSigned<i64, 32>:$d),
                (sub (xor (zext (i32 (unsigned (abs (trunc $n)), (abs (trunc $d))))),
                          (sra:$sign sign_source, (i32 63))), $sign)>;
  def : Rewrite<Expand, (signed FitsSigned<i64, 32>:$n, Variable<i64>:$d),
                (sub (xor (unsigned (i64 (zext (i32 (abs (trunc $n))))), (abs $d)),
                          (sra:$sign sign_source, (i32 63))), $sign)>;
}
defm : DividesDwords<udiv, sdiv, (xor $n, $d)>;
defm : DividesDwords<urem, srem, (i64 $n)>;

// Where only the dividend is, a divisor that needs its high half leaves all of it.
def unsigned_dword : FitsUnsigned<i64, 32>;
defvar is_small = (i1 (seteq (hi $d), 0));
defvar small_divisor = (umax (lo $d), 1);
def : Rewrite<Expand, (udiv unsigned_dword:$n, Variable<i64>:$d),
              (zext (select is_small, (udiv (lo $n), small_divisor), (i32 0)))>;
def : Rewrite<Expand, (urem unsigned_dword:$n, Variable<i64>:$d),
              (zext (select is_small, (urem (lo $n), small_divisor), (lo $n)))>;

//===- Quotients of floats -------------------------------------------------------------------===//

// Of a numerator and a denominator: the one that the flag picks, scaled so that no step of the
// division meets a denormal; and whether div.fmas must scale the quotient back.
def int_amdgcn_div_scale : Intrinsic<[llvm_anyfloat_ty, llvm_i1_ty],
  [LLVMMatchType<0>, LLVMMatchType<0>, llvm_i1_ty], [IntrNoMem, ImmArg<ArgIndex<2>>]>;
def int_amdgcn_div_fmas : Intrinsic<[llvm_anyfloat_ty],
                                    !listsplat(LLVMMatchType<0>, 3) # [llvm_i1_ty], [IntrNoMem]>;
// Of the quotient, the denominator and the numerator: the quotient with all special cases right.
def int_amdgcn_div_fixup : FloatIntrinsic<3>;

foreach type = [f32, f64] in {
  defvar sources = !listsplat(type, 3);
  def V_DIV_SCALE_F#type.Size : VALUWithFlag<type, sources, Float>;
  defvar scale = !cast<VALU>("V_DIV_SCALE_F" # type.Size);
  def : Pat<(int_amdgcn_div_scale type:$n, type:$d, -1), (scale 0, $n, 0, $d, 0, $n)>;
  def : Pat<(int_amdgcn_div_scale type:$n, type:$d, 0), (scale 0, $d, 0, $d, 0, $n)>;
  // The first source must be the very register of another, and each use of undef gets its own.
  foreach flag = [0, -1] in {
    def : Rewrite<Late, (int_amdgcn_div_scale undef, type:$d, flag),
                  (int_amdgcn_div_scale (type 0), $d, flag)>;
    def : Rewrite<Late, (int_amdgcn_div_scale type:$n, undef, flag),
                  (int_amdgcn_div_scale $n, (type 0), flag)>;
  }

  def V_DIV_FMAS_F#type.Size : VALU<type, sources, Float> { let Uses = [MODE, VCC, EXEC]; }
  foreach wave = Waves in
    def : Pat<(int_amdgcn_div_fmas (Mods<type> type:$a, i32:$ma), (Mods<type> type:$b, i32:$mb),
                                   (Mods<type> type:$c, i32:$mc), i1:$scaled),
      (!cast<VALU>("V_DIV_FMAS_F" # type.Size) $ma, $a, $mb, $b, $mc, $c, 0, 0,
        (in_reg !if(!eq(wave, Wave32), VCC_LO, VCC), $scaled))>,
          Requires<[wave.Condition]>;

  defm V_DIV_FIXUP_F#type.Size : VectorOp<int_amdgcn_div_fixup, type, sources, Float>;
}
let Predicates = [IsGFX8] in
defm V_DIV_FIXUP_F16 : VectorOp<int_amdgcn_div_fixup, f16, [f16, f16, f16], Float>;
let Predicates = [IsGFX9Plus] in
defm V_DIV_FIXUP_F16_gfx9 : VectorOp<int_amdgcn_div_fixup, f16, [f16, f16, f16], FloatHalves>;

// Of the scaled numerator, the scaled denominator and its reciprocal: the three operands of div.fmas.
def refine_quotient : SDNode<"GCNISD::REFINE_QUOTIENT",
                             SDTypeProfile<3, 3, !foreach(index, !range(6), SDTCisVT<index, f32>)>>;

// Its steps, from operators for c + ab, c - ab and ab. They also name the results $r and $q.
class Refinement<SDPatternOperator plus, SDPatternOperator minus, SDPatternOperator times, dag one> {
  dag Residual =
      (minus:$residual $d,
        (plus:$q (minus $d, (times:$first $n, (plus:$r (minus $d, $estimate, one), $estimate, $estimate)), $n),
                 $r, $first), $n);
}
def less_product : OutPatFrag<(ops node:$a, node:$b, node:$c), (fma (fneg $a), $b, $c)>;
def : Rewrite<Legalize, (refine_quotient $n, $d, $estimate),
              (results Refinement<fma, less_product, fmul, Pow2<f32, 0>.Value>.Residual, $r, $q)>,
      Requires<[KeepsF32Denormals, HasPlainDenormalMode]>;

let Defs = [MODE], Uses = [MODE] in {
  def S_DENORM_MODE : ScalarInst<(outs), (ins i32imm:$simm16)>, Encoded<SOPP<>>, Requires<[IsGFX10Plus]>;
  let hasSideEffects = true in
  def S_SETREG_B32 : ScalarInst<(outs), (ins SReg_32:$sdst, i32imm:$simm16)>,
      Encoded<SOPK<hardware_field, " $simm16, $sdst">>;
}
let Uses = [MODE], hasSideEffects = true in
def S_GETREG_B32 : ScalarInst<(outs SReg_32:$sdst), (ins i32imm:$simm16)>, Encoded<SOPK<hardware_field>>;

// The steps need denormals. Where those may be flushed, the mode is switched around just them.
class PlainFma<int negates> : OutPatFrag<(ops node:$a, node:$b, node:$c),
                                         (f32 (V_FMA_F32 negates, $a, 0, $b, 0, $c))>;
def plain_mul : OutPatFrag<(ops node:$a, node:$b), (f32 (V_MUL_F32 0, $a, 0, $b))>;
class WithDenormals<dag before, dag after> : Pat<(refine_quotient $n, $d, $estimate),
  !con(before, (in_order Refinement<PlainFma<0>, PlainFma<1>, plain_mul, (i32 0x3f800000)>.Residual, after,
                         (results $residual, $r, $q)))>;

// The two bits of MODE that keep f32 denormals, as s_setreg names them.
defvar F32Denormals = !or(1, !shl(4, 6), !shl(1, 11));
class SetF32Denormals<int mode> { dag Step = (S_SETREG_B32 (i32 (S_MOV_B32 mode)), F32Denormals); }
foreach others = [0, 12] in
  def : WithDenormals<(in_order (S_DENORM_MODE !or(others, 3))), (S_DENORM_MODE others)>,
        Requires<[HasPlainDenormalMode, FlushesF32Denormals, !if(others, KeepsF16Denormals, FlushesF16Denormals)]>;
def : WithDenormals<(in_order SetF32Denormals<3>.Step), SetF32Denormals<0>.Step>,
      Requires<[HasPlainDenormalMode, FlushesF32Denormals, IsBeforeGFX10]>;
def : WithDenormals<(in_order (i32 (S_GETREG_B32:$saved F32Denormals)), SetF32Denormals<3>.Step),
                    (S_SETREG_B32 $saved, F32Denormals)>, Requires<[Not<HasPlainDenormalMode>]>;

defvar scaled_numerator = (result 0, (int_amdgcn_div_scale:$scaled $n, $d, -1));
defvar scaled_denominator = (result 0, (int_amdgcn_div_scale $n, $d, 0));

def : Rewrite<Expand, (fdiv f32:$n, f32:$d),
              (int_amdgcn_div_fixup
                (int_amdgcn_div_fmas
                  (result 0, (refine_quotient:$parts scaled_numerator, scaled_denominator,
                                                     (int_amdgcn_rcp scaled_denominator))),
                  (result 1, $parts), (result 2, $parts), (result 1, $scaled)), $d, $n)>;

class TwiceRefined<dag d> {
  defvar one = Pow2<f64, 0>.Value;
  dag Reciprocal = (fma:$r (fma (fneg d), (fma:$once (fma (fneg d), (int_amdgcn_rcp:$estimate d), one),
                                                     $estimate, $estimate), one), $once, $once);
}

class DividesF64<dag was_scaled> : Rewrite<Expand, (fdiv f64:$n, f64:$d),
  (int_amdgcn_div_fixup
    (int_amdgcn_div_fmas
      (fma (fneg scaled_denominator),
           (fmul:$q scaled_numerator, TwiceRefined<scaled_denominator>.Reciprocal),
           (result 0, $scaled)),
      $r, $q, was_scaled), $d, $n)>;

def same_high_half : PatFrag<(ops node:$a, node:$b),
                             (i1 (seteq (hi (bitconvert (f64 $a))), (hi (bitconvert (f64 $b)))))>;

def : DividesF64<(result 1, $scaled)>, Requires<[IsGFX7Plus]>;
// gfx6 gets the flag wrong. It should tell whether just one of the two was scaled.
def : DividesF64<(xor (same_high_half $n, (result 0, $scaled)),
                      (same_high_half $d, scaled_denominator))>, Requires<[IsGFX6]>;

// One correction brings the quotient nearer than any tie between two f16 that it is not.
def : Rewrite<Expand, (fdiv f16:$n, f16:$d),
  (int_amdgcn_div_fixup
    (fpround (fma (fma (fneg (f32 (fpextend:$wide_d $d))),
                       (fmul:$q (fpextend:$wide_n $n), (int_amdgcn_rcp:$r $wide_d)), $wide_n),
                  $r, $q)), $d, $n)>;

// Where the IR allows less. The reciprocal of an f16 is within 0.51 ulp as it is.
defvar roughly_divide = Flagged<fdiv, "APPROXIMATE">;
foreach type = [f16, f32] in {
  def : Rewrite<Expand, (roughly_divide type:$n, type:$d), (fmul $n, (int_amdgcn_rcp $d))>;
  defvar inverse = !if(!eq(type, f16), fdiv, roughly_divide);
  def : Rewrite<Expand, (inverse IsFloat<type, Pow2<type, 0>.Bits>, type:$d), (int_amdgcn_rcp $d)>;
}
def : Rewrite<Expand, (fdiv IsFloat<f16, 0xbc00>, f16:$d), (int_amdgcn_rcp (fneg $d))>;
def : Rewrite<Expand, (Flagged<fdiv, "RECIPROCAL"> f16:$n, f16:$d), (fmul $n, (int_amdgcn_rcp $d))>;
// The steps make a NaN of a zero or an infinity.
defvar rough_quotient = (fma (fma (fneg $d), (fmul:$q $n, TwiceRefined<(f64 $d)>.Reciprocal), $n), $r, $q);
def : Rewrite<Expand, (Flagged<roughly_divide, "NO_INFS"> f64:$n, f64:$d), rough_quotient>;
def : Rewrite<Expand, (roughly_divide f64:$n, f64:$d), (int_amdgcn_div_fixup rough_quotient, $d, $n)>;

// The reciprocal of a root is one instruction if both may be contracted and approximated. That of
// an f32 flushes denormals.
foreach type = [f16, f32] in
  def : Rewrite<Combine, (Flagged<roughly_divide, "CONTRACT"> IsFloat<type, Pow2<type, 0>.Bits>,
    (Flagged<Flagged<OneUse<fsqrt, 1>, "APPROXIMATE", 1>, "CONTRACT", 1> type:$a)),
                (int_amdgcn_rsq $a)>, Requires<!if(!eq(type, f16), [Has16BitInsts], []<Predicate>)>;

// Within 2.5 ulp, without denormals. A huge denominator is scaled so that its reciprocal is normal.
def int_amdgcn_fdiv_fast : Intrinsic<[llvm_f32_ty], [llvm_f32_ty, llvm_f32_ty], [IntrNoMem]>;
def : Rewrite<Legalize, (int_amdgcn_fdiv_fast $n, $d),
              (fmul (select:$scale (i1 (setogt (fabs $d), Pow2<f32, 96>.Value)),
                                   Pow2<f32, -32>.Value, Pow2<f32, 0>.Value),
                    (fmul $n, (int_amdgcn_rcp (fmul $d, $scale))))>;

// Where `!fpmath` allows 2.5 ulp. The reciprocal is within 1 ulp, but knows no denormals.
defvar nearly_divide = Flagged<fdiv, "LOW_PRECISION">;
defvar near_one = IsFloat<f32, Pow2<f32, 0>.Bits>;
let Predicates = [HasPlainDenormalMode, FlushesF32Denormals] in {
  def : Rewrite<Expand, (nearly_divide near_one, f32:$d), (int_amdgcn_rcp $d)>;
  def : Rewrite<Expand, (nearly_divide f32:$n, f32:$d), (int_amdgcn_fdiv_fast $n, $d)>;
}
let Predicates = [KeepsF32Denormals, IsGFX7Plus] in {
  defvar inverse = (int_amdgcn_rcp (int_amdgcn_frexp_mant $d));
  defvar exponent = (i32 (int_amdgcn_frexp_exp $d));
  def : Rewrite<Expand, (nearly_divide near_one, f32:$d), (fldexp inverse, (sub 0, exponent))>;
  def : Rewrite<Expand, (nearly_divide f32:$n, f32:$d),
    (fldexp (fmul (int_amdgcn_frexp_mant $n), inverse), (sub (int_amdgcn_frexp_exp $n), exponent))>;
}

//===- Square roots --------------------------------------------------------------------------===//

// The root to 12 bits has an exact square, which tells on which side of it the true root is. One step
// to that side is an f32 that rounds as the true root does, in every mode.
defvar exact_half_root = (fpround (f32 (bitconvert
  (add (add (and:$near (add (i32 (bitconvert (int_amdgcn_sqrt (f32 (fpextend:$wide $a))))), 0x800), -4096),
            (zext (i1 (setogt $wide, (fmul:$square (bitconvert:$root $near), $root))))),
       (sext (i1 (setolt $wide, $square)))))));

def : Rewrite<Expand, (Flagged<fsqrt, "STRICT", 1> f16:$a), exact_half_root>;
def : Rewrite<Expand, (fsqrt f16:$a), (int_amdgcn_sqrt $a)>, Requires<[Has16BitInsts]>;
def : Rewrite<Expand, (fsqrt f16:$a), exact_half_root>, Requires<[Not<Has16BitInsts>]>;
def : Rewrite<Expand, (Flagged<fsqrt, "APPROXIMATE", 1> f32:$a), (int_amdgcn_sqrt $a)>;

def never_denormal : Such<f32, [{ float::is_never_denormal(dag, node) }]>;
defvar near_root = Flagged<fsqrt, "LOW_PRECISION", 1>;
def : Rewrite<Expand, (near_root never_denormal:$a), (int_amdgcn_sqrt $a)>;
def : Rewrite<Expand, (near_root f32:$a), (int_amdgcn_sqrt $a)>,
      Requires<[HasPlainDenormalMode, FlushesF32Denormals]>;
def : Rewrite<Expand, (near_root f32:$a),
  (fldexp (int_amdgcn_sqrt (fldexp $a, (select (i1 (setolt:$tiny $a, Pow2<f32, -126>.Value)), (i32 32), 0))),
          (select $tiny, (i32 -16), 0))>, Requires<[KeepsF32Denormals]>;

// The correctly rounded root of a number that is far from denormal, and neither 0 nor infinite.
def normal_sqrt : SDNode<"GCNISD::NORMAL_SQRT", SDTFPUnaryOp>;
// Of a number, its root and half the root's reciprocal: a better root.
def better_root : SDNode<"GCNISD::BETTER_ROOT", SDTFPTernaryOp>;

// The test for zero is of the scaled number, in which the mode has flushed a denormal.
defvar zero_or_infinite = 0x260;
class ScalesRoot<ValueType type, int small, int scale> : Rewrite<Expand, (fsqrt type:$a),
  (select (i1 (is_fpclass (fldexp:$scaled $a, (select (i1 (setolt:$tiny $a, Pow2<type, small>.Value)),
                                                      (i32 !mul(scale, 2)), 0)), zero_or_infinite)),
          $scaled, (fldexp (normal_sqrt $scaled), (select $tiny, (i32 !sub(0, scale)), 0)))>;
def : ScalesRoot<f32, -96, 16>, Requires<[HasPlainDenormalMode]>;
// Here no residual may be denormal, since the mode might flush it.
def : ScalesRoot<f32, -64, 40>, Requires<[Not<HasPlainDenormalMode>]>;
def : ScalesRoot<f64, -767, 128>;

foreach type = [f32, f64] in
  def : Rewrite<Legalize, (better_root type:$a, type:$root, type:$half),
                (fma (fma (fneg $root), $root, $a), $half, $root)>;

// One step of Goldschmidt's method, which improves the root and half its reciprocal together.
class Goldschmidt<ValueType type> {
  defvar half = Pow2<type, -1>.Value;
  dag Root = (fma (fmul:$root $a, (int_amdgcn_rsq:$estimate $a)),
                  (fma:$error (fneg (fmul:$half $estimate, half)), $root, half), $root);
  dag Half = (fma $half, $error, $half);
}

def : Rewrite<Legalize, (normal_sqrt f64:$a),
              (better_root $a, (better_root $a, Goldschmidt<f64>.Root, Goldschmidt<f64>.Half),
                           Goldschmidt<f64>.Half)>;
def : Rewrite<Legalize, (normal_sqrt f32:$a),
              (better_root $a, Goldschmidt<f32>.Root, Goldschmidt<f32>.Half)>,
      Requires<[FlushesF32Denormals]>;

// The hardware's root is within 1 ulp. The signs of exact residuals tell if a neighbour is nearer.
def : Rewrite<Legalize, (normal_sqrt f32:$a),
  (select (i1 (setogt (fma (fneg (f32 (bitconvert:$above
    (add (i32 (bitconvert:$bits (int_amdgcn_sqrt:$root $a))), 1)))),
                           $root, $a), 0)),
    $above,
    (select (i1 (setole (fma (fneg (f32 (bitconvert:$below (add $bits, -1)))), $root, $a), 0)),
            $below, $root))>, Requires<[KeepsF32Denormals]>;
