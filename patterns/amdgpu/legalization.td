// The types that registers hold, and the operations that no pattern selects as they are.

def : LegalTypes<[i1, i32, i64, f32, f64]>;
foreach dwords = TupleSizes in
  def : LegalTypes<[!cast<ValueType>("v" # dwords # "i32"), !cast<ValueType>("v" # dwords # "f32")]>;
def : LegalTypes<[i16, f16]>, Requires<[Has16BitInsts]>;

//===- Integers ------------------------------------------------------------------------------===//

defvar DivisionNodes = [udiv, sdiv, urem, srem, udivrem, sdivrem];
defvar ExtremeNodes = [smin, smax, umin, umax];
defvar CountNodes = [ctlz, cttz, ctlz_zero_undef, cttz_zero_undef];
defvar UnsignedLimits = [uaddsat, usubsat];
defvar SignedLimits = [saddsat, ssubsat];
defvar OtherOverflows = [saddo, ssubo, smulo, umulo];

def : ExpandAction<DivisionNodes # CountNodes # OtherOverflows, [i32, i64]>;
def : ExpandAction<[umullohi, smullohi, rotl, fshl], [i16, i32, i64]>;
def : ExpandAction<[rotr, fshr, abs], [i16, i64]>;
def : ExpandAction<ExtremeNodes # UnsignedLimits # SignedLimits
    # [mulhu, mulhs, uaddo, usubo, mul, ctpop, bswap, bitreverse, sext_inreg], [i64]>;
def : SplitAction<[uaddo_carry, usubo_carry], [i64]>;
def : ExpandAction<UnsignedLimits, [i32]>, Requires<[Lacks<"INT_CLAMP">]>;
def : ExpandAction<SignedLimits, [i16, i32]>, Requires<[Lacks<"ADD_NO_CARRY">]>;

def : PromoteAction<DivisionNodes # CountNodes # OtherOverflows
                      # [mulhu, mulhs, uaddo, usubo, ctpop, bitreverse], [i1, i16], i32>;
def : PromoteAction<ExtremeNodes # UnsignedLimits # SignedLimits # [shl, srl, sra, abs], [i1], i32>;
def : ExpandAction<[fshl, fshr], [i1]>;

//===- Floats --------------------------------------------------------------------------------===//

def : ExpandAction<[fdiv, frem, fsqrt, frint, fnearbyint, fround, flog, flog2, flog10, fexp, fexp2, fexp10,
                    fsin, fcos, fpow, ffrexp], [f16, f32, f64]>;
def : PromoteAction<[fpow, fpowi, ffrexp], [f16], f32>;
def : ExpandAction<[sint_to_fp, uint_to_fp, fp_to_sint, fp_to_uint], [i64]>;
def : ExpandAction<[bf16_to_fp, fp_to_bf16], [i32, f32]>;
def : ExpandAction<[ftrunc, ffloor, fceil, froundeven], [f64]>, Requires<[IsGFX6]>;
def : ExpandAction<[fminimum, fmaximum], [f16, f32, f64]>, Requires<[IsBeforeGFX12]>;

//===- Pairs ---------------------------------------------------------------------------------===//

let Predicates = [HasPackedInsts] in {
  def : LegalTypes<[v2i16, v2f16]>;
  def : LegalAction<ExtremeNodes # UnsignedLimits # SignedLimits # [add, sub, mul, shl, srl, sra, select],
                    [v2i16]>;
  def : LegalAction<[fadd, fsub, fmul, fma, fneg, fabs, fcanonicalize, fminnum, fmaxnum, fminnum_ieee,
                     fmaxnum_ieee, select], [v2f16]>;
  def : BitcastAction<[and, or, xor], [v2i16], i32>;
}
def : LegalAction<[fminimum, fmaximum], [v2f16]>, Requires<[HasPackedInsts, IsGFX12Plus]>;

let Predicates = [Has<"PACKED_FP32">] in {
  def : LegalAction<[fadd, fsub, fmul, fma], [v2f32]>;
  def : SplitAction<[fadd, fsub, fmul, fma], [v3f32, v4f32, v8f32, v16f32, v32f32]>;
}
