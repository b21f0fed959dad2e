// Floating-point instructions, in IEEE mode and with denormals kept.

// The clamp bit limits a result to [0, 1]. With DX10 clamping, a NaN becomes 0.
def unit_interval : UnaryHelper<(bv_if (ieee_is_nan $a),
  (bv_if Predicate<"subtarget.mode.dx10_clamp">, 0, (ieee_nan $a)),
  (bv_if (bv_sign $a), 0, (bv_umin $a, (ieee_one $a))))>;
def : UnaryMeaning<saturate, (unit_interval $a)>;

// The lists have the widths of the scalar, the vector and the packed instructions.
multiclass FloatMeans<string name, dag body, int count, list<int> scalar, list<int> vector,
                      list<int> packed = []> {
  foreach width = scalar in {
    defvar sources = !foreach(index, !range(count), !con(!dag(bv_zext, ?, ["src" # index]), (bv_zext width)));
    defm : Means<"S_" # name # "_F" # width, !dag(OfSources<count, body>, sources, ?)>;
  }
  foreach width = vector in
    defm : VectorMeans<"V_" # name # "_F" # width, body, (unit_interval body)>;
  foreach width = packed in
    defm : VectorMeans<"V_PK_" # name # "_F" # width, body, (unit_interval body)>;
}

//===- Arithmetic ----------------------------------------------------------------------------===//

defvar fused = (ieee_fma $a, $b, $c);
defvar unfused = (ieee_add (ieee_mul $a, $b), $c);

defm : FloatMeans<"ADD", (ieee_add $a, $b), 2, [16, 32], [16, 32, 64], [16, 32]>;
defm : FloatMeans<"SUB", (ieee_add $a, (ieee_neg $b)), 2, [16, 32], [16, 32]>;
defm : FloatMeans<"MUL", (ieee_mul $a, $b), 2, [16, 32], [16, 32, 64], [16, 32]>;
defm : FloatMeans<"FMA", fused, 3, [], [16, 32, 64], [16, 32]>;
defm : FloatMeans<"FMAC", fused, 3, [32], [32]>;
defm : FloatMeans<"MAD", unfused, 3, [], [16, 32]>;
defm : FloatMeans<"MAC", unfused, 3, [], [32]>;
def : Meaning<(int_amdgcn_fmad_ftz $a, $b, $c), unfused>;

multiclass MixMeans<string name, dag body> : Means<"V_" # name # "_MIX_F32", (poison_if (bv_ne $clamp, 0),
  (OfSources<3, body> (mixed_by $src0, $src0_modifiers), (mixed_by $src1, $src1_modifiers),
                      (mixed_by $src2, $src2_modifiers)))>;
defm : MixMeans<"FMA", fused>;
defm : MixMeans<"MAD", unfused>;

multiclass RoundingMeans<string name, MeaningOperation round>
    : FloatMeans<name, (round $a), 1, [16, 32], [16, 32, 64]>;
defm : RoundingMeans<"TRUNC", ieee_trunc>;
defm : RoundingMeans<"CEIL", ieee_ceil>;
defm : RoundingMeans<"FLOOR", ieee_floor>;
defm : RoundingMeans<"RNDNE", ieee_round_even>;

class Extremum<MeaningHelper pick> : BinaryHelper<
  (bv_if (bv_or (ieee_is_signalling $a), (ieee_is_signalling $b)), (ieee_nan $a), (pick $a, $b))>;

multiclass ExtremeMeans<string name, MeaningHelper pick> {
  defvar extreme = Extremum<pick>;
  defm : FloatMeans<name, (extreme $a, $b), 2, [16, 32], [16, 32, 64], [16]>;
  defm : FloatMeans<name # "_NUM", (pick $a, $b), 2, [], [64]>;
  defm : FloatMeans<name # "3", (extreme (extreme $a, $b), $c), 3, [], [16, 32]>;
  defm : FloatMeans<name # "IMUM", (bv_if (ieee_unordered $a, $b), (ieee_nan $a), (pick $a, $b)), 2,
                    [], [16, 32, 64], [16]>;
}
defm : ExtremeMeans<"MIN", ieee_lesser>;
defm : ExtremeMeans<"MAX", ieee_greater>;

// With a NaN it is the least of the three. Otherwise the first source that equals the greatest drops out.
defvar min_of = Extremum<ieee_lesser>;
defvar max_of = Extremum<ieee_greater>;
def median_of : OfSources<3,
  (bv_if (bv_or (ieee_unordered $a, $b), (ieee_is_nan $c)), (min_of (min_of $a, $b), $c),
         (bv_if (ieee_eq (max_of:$top (max_of $a, $b), $c), $a), (max_of $b, $c),
                (bv_if (ieee_eq $top, $b), (max_of $a, $c), (max_of $a, $b))))>;
defm : FloatMeans<"MED3", (median_of $a, $b, $c), 3, [], [16, 32]>;
// LangRef lets an operation take a signalling NaN for a quiet one, and LLVM does so with this one.
def : Meaning<(int_amdgcn_fmed3 $a, $b, $c),
  (bv_if (any_bits 1), (median_of $a, $b, $c), (median_of (ieee_quiet $a), (ieee_quiet $b), (ieee_quiet $c)))>;

//===- Conversions ---------------------------------------------------------------------------===//

defm : VectorMeans<"V_CVT_F64_F32", (ieee_convert $a, f64)>;
defm : VectorMeans<"V_CVT_F32_F64", (ieee_convert $a, f32)>;
defm : VectorMeans<"V_CVT_F32_F16", (ieee_convert $a, f32)>;
// A CPU without 16-bit instructions writes the whole register.
defm : VectorMeans<"V_CVT_F16_F32",
                   (bv_concat (bv_if Has16BitInsts, (any_bits 16), 0), (ieee_convert $a, f16))>;

multiclass ConversionMeans<string sign, MeaningOperation from_integer, MeaningHelper to_integer> {
  foreach type = FloatTypes in {
    defvar width = !if(!eq(type, f16), 16, 32);
    defvar to_float = "_CVT_F" # type.Size # "_" # sign # width;
    defvar from_float = "_CVT_" # sign # width # "_F" # type.Size;
    defm : VectorMeans<"V" # to_float, (from_integer $a, type)>;
    defm : VectorMeans<"V" # from_float, (to_integer $a, width)>;
  }
  defm : ScalarMeans<"S_CVT_F32_" # sign # 32, (from_integer $a, f32), 1>;
  defm : ScalarMeans<"S_CVT_" # sign # "32_F32", (to_integer $a, 32), 1>;
}
defm : ConversionMeans<"I", ieee_from_signed, ieee_saturate_signed>;
defm : ConversionMeans<"U", ieee_from_unsigned, ieee_saturate_unsigned>;

foreach byte = 0...3 in
  defm : VectorMeans<"V_CVT_F32_UBYTE" # byte,
                     (ieee_from_unsigned (bv_zext (bv_slice $a, !mul(byte, 8), 8), 32), f32)>;
