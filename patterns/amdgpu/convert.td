// Conversions that involve a float.

//===- Between floats ------------------------------------------------------------------------===//

defm V_CVT_F64_F32 : VectorOp<fpextend, f64, [f32], Float>;
defm V_CVT_F32_F64 : VectorOp<fpround, f32, [f64], Float>;
defm V_CVT_F32_F16 : VectorOp16<fpextend, f32, [f16], Float, since = []>;
defm V_CVT_F16_F32 : VectorOp16<fpround, f16, [f32], Float, since = []>;

// Rounds toward zero, and sets the last bit if that lost anything. Rounding this to a narrower float
// gives the same as rounding the f64 at once.
def round_to_odd : SDNode<"GCNISD::ROUND_TO_ODD",
                          SDTypeProfile<1, 1, [SDTCisVT<0, f32>, SDTCisVT<1, f64>]>>;
// The nearest f32 may be infinite, or zero, where the result is not.
let DroppedFlags = ["NO_INFS", "NO_SIGNED_ZEROS"] in
def : Rewrite<Legalize, (round_to_odd $a),
  (bitconvert (or (sub (i32 (bitconvert (f32 (fpround:$nearest $a)))),
                       (zext (i1 (setogt (fabs (f64 (fpextend:$back $nearest))), (fabs $a))))),
                  (zext (i1 (setone $back, $a)))))>;

def : Rewrite<Legalize, (f16 (fpround f64:$a)), (fpround (round_to_odd $a))>;
def : Rewrite<Expand, (i32 (fp_to_bf16 f64:$a)), (fp_to_bf16 (round_to_odd $a))>;
def : Rewrite<Late, (f64 (fpextend f16:$a)), (fpextend (f32 (fpextend $a)))>;

// Before gfx8, an f16 is only the low bits of an integer.
let Predicates = [Not<Has16BitInsts>] in {
  def : Pat<(f32 (f16_to_fp i32:$a)), (V_CVT_F32_F16 0, $a)>;
  def : Pat<(i32 (fp_to_f16 (Mods<f32> f32:$a, i32:$m))), (V_CVT_F16_F32 $m, $a)>;
  def : Rewrite<Legalize, (i32 (fp_to_f16 f64:$a)), (fp_to_f16 (round_to_odd $a))>;
}

//===- Between integers and floats -----------------------------------------------------------===//

defvar scale_down = Pow2<f32, -32>.Value;

multiclass Converts<string sign, SDNode to_float, SDNode to_int, SDNode extend, PatLeaf fits_16> {
  foreach type = [f32, f64] in {
    defm V_CVT_F#type.Size#_#sign#32 : VectorOp<to_float, type, [i32], FromInt>;
    defm V_CVT_#sign#"32_F"#type.Size : VectorOp<to_int, i32, [type], Float>;
    def : Rewrite<Legalize, (type (to_float i16:$a)), (to_float (i32 (extend $a)))>;
    def : Rewrite<Legalize, (i16 (to_int type:$a)), (trunc (i32 (to_int $a)))>;
  }
  defm V_CVT_F16_#sign#16 : VectorOp16<to_float, f16, [i16], FromInt>;
  defm V_CVT_#sign#"16_F16" : VectorOp16<to_int, i16, [f16], Float>;
  defm S_CVT_F32_#sign#32 : ScalarFloatOp<to_float, f32, [i32]>;

  def : Rewrite<Legalize, (f16 (Divergent<to_float, 1> fits_16:$a)), (to_float (i16 (trunc $a)))>,
        Requires<[Has16BitInsts]>;
  // An integer that f32 must round is infinite as an f16, so rounding twice does no harm.
  foreach type = [i32, i64] in
    def : Rewrite<Legalize, (f16 (to_float type:$a)), (fpround (f32 (to_float $a)))>;
  def : Rewrite<Legalize, (i32 (to_int f16:$a)), (to_int (f32 (fpextend $a)))>;
  def : Rewrite<Legalize, (i64 (to_int f16:$a)), (extend (i32 (to_int $a)))>;

  foreach type = FloatTypes in {
    defvar one = Pow2<type, 0>;
    def : Rewrite<Legalize, (type (to_float i1:$a)),
                  (select $a, !if(!eq(sign, "I"), one.Negated, one.Value), (type 0))>;
    def : Rewrite<Legalize, (i1 (to_int type:$a)), (setoge (fabs $a), one.Value)>;
  }

  // A bf16 has the range of an f32, so the way to it must not round to nearest. An f64 holds an i64
  // exactly once its low bits, which are far below those of a bf16 if it is long, are made one.
  def : Rewrite<Expand, (bf16 (to_float i32:$a)), (fpround (f64 (to_float $a)))>;
  defvar is_short = !if(!eq(sign, "I"), (setult (add (hi $a), 0x100000), 0x200000),
                        (setult (hi $a), 0x200000));
  def : Rewrite<Expand, (bf16 (to_float i64:$a)),
    (fpround (f64 (to_float (select (i1 is_short), $a,
                                    (and (or $a, (add (and $a, 0x7ff), 0x7ff)), -2048)))))>;

  // Each half converts exactly, so only the sum rounds.
  def : Rewrite<Expand, (f64 (to_float i64:$a)),
                (fadd (fldexp (f64 (to_float (hi $a))), (i32 32)), (uint_to_fp (lo $a)))>;
  def : Rewrite<Expand, (i64 (to_int f64:$a)),
    (pair (fp_to_uint (fma (ffloor:$high (fmul (ftrunc:$whole $a), Pow2<f64, -32>.Value)),
                           Pow2<f64, 32>.Negated, $whole)),
          (to_int $high))>;
}
defm "" : Converts<"I", sint_to_fp, fp_to_sint, sext, FitsSigned<i32, 16>>;
defm "" : Converts<"U", uint_to_fp, fp_to_uint, zext, FitsUnsigned<i32, 16>>;

// Shifts the significant bits into the high half, and lets its last bit stand for all those below.
class NormalizesFirst<SDNode to_float, dag shift> : Rewrite<Expand, (f32 (to_float i64:$a)),
  (fldexp (f32 (to_float (or (hi (shl:$shifted $a, shift)), (umin (lo $shifted), 1)))),
          (sub (i32 32), $shift))>;

def : NormalizesFirst<uint_to_fp, (ctlz:$shift (hi $a))>;
// One sign bit must stay. If the high half has nothing else, the low half's top bit may be it.
def : NormalizesFirst<sint_to_fp, (umin:$shift (add (int_amdgcn_sffbh (hi $a)), -1),
                                               (add (sra (xor (lo $a), (hi $a)), (i32 31)), 32))>;

def : Rewrite<Expand, (i64 (fp_to_uint f32:$a)),
              (pair (fp_to_uint (fma (ffloor:$high (fmul (ftrunc:$whole $a), scale_down)),
                                     Pow2<f32, 32>.Negated, $whole)),
                    (fp_to_uint $high))>;
// The low half of a negative number has more bits than an f32 holds, so the sign comes last.
def : Rewrite<Expand, (i64 (fp_to_sint f32:$a)),
  (sub (xor (fp_to_uint (fabs $a)),
            (build_pair:$signs (sra:$sign (i32 (bitconvert $a)), (i32 31)), $sign)), $signs)>;

// Any one byte of a register converts without being extracted.
foreach byte = 0...3 in {
  def V_CVT_F32_UBYTE#byte : VALU<f32, [i32], Layout<false, ["clamp", "omod"], false>>;
  defvar shifted = !if(byte, (srl i32:$a, (i32 !mul(byte, 8))), (i32 i32:$a));
  foreach to_float = [uint_to_fp, sint_to_fp] in
    def : Pat<(f32 (Divergent<to_float, 1> !if(!eq(byte, 3), shifted, (and shifted, 0xff)))),
              (!cast<VALU>("V_CVT_F32_UBYTE" # byte) $a)>;
}

//===- Two values into one register ----------------------------------------------------------===//

// The node gives an i32, since pairs are legal types only from gfx9 on.
multiclass Packs<string intrinsic, string name, ValueType result, ValueType source, Layout layout> {
  defvar parameter = !cast<LLVMType>("llvm_" # source # "_ty");
  def NAME#int_amdgcn_cvt_#intrinsic
      : Intrinsic<[!cast<LLVMType>("llvm_" # result # "_ty")], [parameter, parameter], [IntrNoMem]>;
  def NAME#cvt_#intrinsic : SDNode<"GCNISD::" # name,
    SDTypeProfile<1, 2, [SDTCisVT<0, i32>, SDTCisVT<1, source>, SDTCisVT<2, source>]>>;
  defvar packed = !cast<SDNode>("cvt_" # intrinsic);
  def : Rewrite<Lower, (!cast<Intrinsic>("int_amdgcn_cvt_" # intrinsic) $a, $b),
                (bitconvert (packed $a, $b))>;
  defm V_#name : VectorOp<packed, i32, [source, source], layout>;
}
defvar Normalizing = Layout<true, ["clamp"], false>;
defm "" : Packs<"pkrtz", "CVT_PKRTZ_F16_F32", v2f16, f32, Float>;
defm "" : Packs<"pknorm_i16", "CVT_PKNORM_I16_F32", v2i16, f32, Normalizing>;
defm "" : Packs<"pknorm_u16", "CVT_PKNORM_U16_F32", v2i16, f32, Normalizing>;
defm "" : Packs<"pk_i16", "CVT_PK_I16_I32", v2i16, i32, Bare>;
defm "" : Packs<"pk_u16", "CVT_PK_U16_U32", v2i16, i32, Bare>;

// The low four bits, as a signed number of sixteenths.
def int_amdgcn_cvt_off_f32_i4 : Intrinsic<[llvm_float_ty], [llvm_i32_ty], [IntrNoMem]>;
def V_CVT_OFF_F32_I4 : VALU<f32, [i32], Layout<false, ["clamp", "omod"], false>>;
def : Pat<(int_amdgcn_cvt_off_f32_i4 i32:$a), (V_CVT_OFF_F32_I4 $a)>;
