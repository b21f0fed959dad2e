// Logarithms, powers and waves. The f32 instructions flush denormals in any mode.

def int_amdgcn_log : FloatIntrinsic<1>;
def int_amdgcn_exp2 : FloatIntrinsic<1>;
defm V_LOG : Op16And32<int_amdgcn_log, 1, Approximated>;
defm V_EXP : Op16And32<int_amdgcn_exp2, 1, Approximated>;

def int_amdgcn_log_clamp : FloatIntrinsic<1>;
let Predicates = [IsBeforeGFX8] in
defm V_LOG_CLAMP_F32 : VectorOp<int_amdgcn_log_clamp, f32, [f32], Float>;

let Predicates = [Has16BitInsts] in {
  def : Rewrite<Expand, (flog2 f16:$a), (int_amdgcn_log $a)>;
  def : Rewrite<Expand, (fexp2 f16:$a), (int_amdgcn_exp2 $a)>;
}
let Predicates = [Not<Has16BitInsts>] in {
  def : Rewrite<Expand, (flog2 f16:$a), (fpround (int_amdgcn_log (f32 (fpextend $a))))>;
  def : Rewrite<Expand, (fexp2 f16:$a), (fpround (int_amdgcn_exp2 (f32 (fpextend $a))))>;
}

def : Rewrite<Expand, (flog2 never_denormal:$a), (int_amdgcn_log $a)>;
let Predicates = [FlushesF32Denormals] in {
  def : Rewrite<Expand, (flog2 f32:$a), (int_amdgcn_log $a)>;
  def : Rewrite<Expand, (fexp2 f32:$a), (int_amdgcn_exp2 $a)>;
}

defvar is_denormal = (i1 (setolt:$tiny $a, Pow2<f32, -126>.Value));
defvar made_normal = (fmul $a, (select is_denormal, Pow2<f32, 32>.Value, Pow2<f32, 0>.Value));
defvar minus_126 = (f32 0xc2fc0000);

let Predicates = [KeepsF32Denormals] in {
  def : Rewrite<Expand, (flog2 f32:$a),
                (fsub (int_amdgcn_log made_normal), (select $tiny, Pow2<f32, 5>.Value, 0))>;
  def : Rewrite<Expand, (fexp2 f32:$a),
                (fmul (int_amdgcn_exp2 (fadd $a, (select (i1 (setolt:$tiny $a, minus_126)),
                                                         Pow2<f32, 6>.Value, 0))),
                      (select $tiny, Pow2<f32, -64>.Value, Pow2<f32, 0>.Value))>;
}

// A constant as the sum of two f32, for twice the precision.
class Precise<int high, int low> {
  dag High = (f32 high);
  dag Low = (f32 low);
}

// What rounding took from $product, which is `factor` times the constant.
class ProductError<dag factor, Precise constant> {
  dag Tree = (fma factor, constant.Low, (fma factor, constant.High, (fneg $product)));
}

// `of_two` is the logarithm of 2, and `of_scale` that of 2^32.
multiclass Logarithm<SDNode operator, Precise of_two, int of_scale> {
  defvar is_finite = 0x1f8;
  defvar converted = (select (i1 (is_fpclass $log2, is_finite)),
                             (fadd (fmul:$product $log2, of_two.High),
                                   ProductError<(f32 $log2), of_two>.Tree), $log2);
  def NAME : SDNode<"GCNISD::" # NAME, SDTFPUnaryOp>;
  defvar convert = !cast<SDNode>(NAME);
  def : Rewrite<Legalize, (convert f32:$log2), converted>;

  def : Rewrite<Expand, (operator f32:$a), (convert (int_amdgcn_log $a))>,
        Requires<[FlushesF32Denormals]>;
  def : Rewrite<Expand, (operator f32:$a),
                (fsub (convert (int_amdgcn_log made_normal)), (select $tiny, (f32 of_scale), 0))>,
        Requires<[KeepsF32Denormals]>;
  def : Rewrite<Expand, (operator never_denormal:$a), (convert (int_amdgcn_log $a))>;
  let AddedComplexity = 5 in
  def : Rewrite<Expand, (Flagged<operator, "APPROXIMATE", 1> f32:$a), (fmul (flog2 $a), of_two.High)>;
  def : Rewrite<Expand, (operator f16:$a),
                (fpround (fmul (int_amdgcn_log (f32 (fpextend $a))), of_two.High))>;
}
defm log2_to_log : Logarithm<flog, Precise<0x3f317217, 0x3377d1cf>, 0x41b17218>;
defm log2_to_log10 : Logarithm<flog10, Precise<0x3e9a209a, 0x3284fbcf>, 0x411a209b>;

// `log2` is that of the base. The whole part of the exponent goes to ldexp, which handles denormals.
// Below `least` the result is 0, and above `most` it is infinite.
multiclass Power<SDNode operator, Precise log2, int least, int most> {
  defvar in_range = (fldexp
    (int_amdgcn_exp2 (fadd (fsub (fmul:$product $a, log2.High), (froundeven:$whole $product)),
                           ProductError<(f32 $a), log2>.Tree)),
    (freeze (i32 (fp_to_sint $whole))));
  def : Rewrite<Expand, (operator f32:$a),
                (select (i1 (setogt $a, most)), Pow2<f32, 128>.Value,
                        (select (i1 (setolt $a, least)), 0, in_range))>;
  def : Rewrite<Expand, (operator f16:$a),
                (fpround (int_amdgcn_exp2 (fmul (f32 (fpextend $a)), log2.High)))>;
}
defvar log2_e = Precise<0x3fb8aa3b, 0x32a5705f>;
defm : Power<fexp, log2_e, 0xc2ce8ed0, 0x42b17218>;
defm : Power<fexp10, Precise<0x40549a78, 0x33979a37>, 0xc23369f4, 0x421a209b>;
def : Rewrite<Expand, (Flagged<fexp, "APPROXIMATE", 1> f32:$a), (fexp2 (fmul $a, log2_e.High))>;

// The legacy product makes any power of 1, and anything to the power of 0, come out as 1.
def sign_clear : Such<f32, [{ is_sign_clear(dag, node) }]>;
def : Rewrite<Expand, (fpow sign_clear:$a, f32:$b), (fexp2 (int_amdgcn_fmul_legacy $b, (flog2 $a)))>;
def : Rewrite<Expand, (Flagged<fpow, "APPROXIMATE"> sign_clear:$a, f32:$b),
              (int_amdgcn_exp2 (int_amdgcn_fmul_legacy $b, (int_amdgcn_log $a)))>;

// These take turns, not radians. Before gfx9 they take no more than 256 of them.
def int_amdgcn_sin : FloatIntrinsic<1>;
def int_amdgcn_cos : FloatIntrinsic<1>;
defm V_SIN : Op16And32<int_amdgcn_sin, 1, Approximated>;
defm V_COS : Op16And32<int_amdgcn_cos, 1, Approximated>;

multiclass InRadians<SDNode operator, Intrinsic in_turns> {
  foreach type = [f16, f32] in {
    defvar turns = (fmul $a, !if(!eq(type, f16), 0x3118, 0x3e22f983));
    def : Rewrite<Expand, (operator type:$a), (in_turns turns)>,
          Requires<[Lacks<"TRIG_REDUCED_RANGE">]>;
    def : Rewrite<Expand, (operator type:$a), (in_turns (int_amdgcn_fract turns))>,
          Requires<[Has<"TRIG_REDUCED_RANGE">]>;
  }
}
defm : InRadians<fsin, int_amdgcn_sin>;
defm : InRadians<fcos, int_amdgcn_cos>;

def int_amdgcn_trig_preop
    : Intrinsic<[llvm_anyfloat_ty], [LLVMMatchType<0>, llvm_i32_ty], [IntrNoMem]>;
defm V_TRIG_PREOP_F64 : VectorOp<int_amdgcn_trig_preop, f64, [f64, i32], Float>;

// The operations that quiet a NaN, and flush a denormal result if the mode says so.
class Arithmetic<SDPatternOperator operator> { SDPatternOperator Operator = operator; }
foreach operator = [fadd, fsub, fmul, fma, fmad, fdiv, fsqrt, fldexp, fpround, int_amdgcn_div_fixup,
  int_amdgcn_rcp, int_amdgcn_rsq, int_amdgcn_sqrt, int_amdgcn_log, int_amdgcn_exp2,
  int_amdgcn_fract, int_amdgcn_sin, int_amdgcn_cos] in
  def : Arithmetic<operator>;
def ARITHMETIC : GenericTable {
  let FilterClass = "Arithmetic";
  let Fields = ["Operator"];
  let PrimaryKey = ["Operator"];
  let PrimaryKeyName = "arithmetic";
}
