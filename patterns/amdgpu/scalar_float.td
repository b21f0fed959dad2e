// Float arithmetic on the scalar unit, from gfx1150 on. Its sums and products of f32 are in float.td.

defm S_ADD_F16 : ScalarFloatOp<fadd, f16, [f16, f16]>;
defm S_SUB_F16 : ScalarFloatOp<fsub, f16, [f16, f16]>;
defm S_MUL_F16 : ScalarFloatOp<fmul, f16, [f16, f16]>;

foreach type = [f16, f32] in {
  defm S_MIN_F#type.Size : ScalarFloatOp<hardware_min, type, [type, type]>;
  defm S_MAX_F#type.Size : ScalarFloatOp<hardware_max, type, [type, type]>;
  defm S_CEIL_F#type.Size : ScalarFloatOp<fceil, type, [type]>;
  defm S_FLOOR_F#type.Size : ScalarFloatOp<ffloor, type, [type]>;
  defm S_TRUNC_F#type.Size : ScalarFloatOp<ftrunc, type, [type]>;
  defm S_RNDNE_F#type.Size : ScalarFloatOp<froundeven, type, [type]>;
}

let Constraints = "$sdst = $src2", InOperandList = (ins SSrc_32:$src0, SSrc_32:$src1, SReg_32:$src2),
    Uses = [MODE] in
def S_FMAC_F32 : SALU<f32, [f32, f32, f32], []>, Requires<[Has<"SALU_FLOAT">]>;
def : ScalarPat<fma, S_FMAC_F32, [f32, f32, f32]>;
// To fold a constant first factor, llc exchanges the two, and loses the part of a register that the other reads.
let AddedComplexity = 21 in
def : Pat<(Uniform<fma, 3> Such<f32, [{ dag.as_bits(node).is_some() }]>:$constant, f32:$a, f32:$c),
          (S_FMAC_F32 $a, $constant, $c)>, Requires<[LlcFinishes]>;

defm S_CVT_F16_F32 : ScalarFloatOp<fpround, f16, [f32]>;
let Predicates = [Has<"SALU_FLOAT">], Uses = [MODE] in {
  def S_CVT_F32_F16 : SALU<f32, [f16], []>;
  def S_CVT_HI_F32_F16 : SALU<f32, [i32], []>;
  def S_CVT_I32_F32 : SALU<i32, [f32], []>;
  def S_CVT_U32_F32 : SALU<i32, [f32], []>;
}
let AddedComplexity = 20 in {
  def : Pat<(f32 (Uniform<fpextend, 1> f16:$a)), (S_CVT_F32_F16 $a)>;
  def : Pat<(f32 (Uniform<fpextend, 1> (f16 (extractelt v2f16:$a, (i32 1))))), (S_CVT_HI_F32_F16 $a)>;
  def : Pat<(f32 (Uniform<fpextend, 1> (f16 (bitconvert (i16 (trunc (srl i32:$a, (i32 16)))))))),
            (S_CVT_HI_F32_F16 $a)>;
  def : Pat<(i32 (Uniform<fp_to_sint, 1> f32:$a)), (S_CVT_I32_F32 $a)>;
  def : Pat<(i32 (Uniform<fp_to_uint, 1> f32:$a)), (S_CVT_U32_F32 $a)>;
}
