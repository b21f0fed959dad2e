// Integer arithmetic. With the clamp bit, a result stops at the limits of its type.

//===- Adding --------------------------------------------------------------------------------===//

// Of a sum of twice the width, and the clamp bit.
def with_carry_out : BinaryHelper<(results (bv_if (bv_ne $b, 0), (bv_clamp_unsigned $a), (bv_low_half $a)),
                                           (bv_exceeds_unsigned $a))>;

multiclass SumMeans<string name, string carry_name, MeaningOperation operation> {
  defvar wrapped = (operation $a, $b);
  defvar unsigned = (operation (bv_unsigned $a), (bv_unsigned $b));
  defvar signed = (operation (bv_signed $a), (bv_signed $b));

  defm : ScalarMeans<"S_" # name # "_I32", (results wrapped, (bv_exceeds_signed signed))>;
  foreach unit = ["S_", "V_"] in
    defm : ScalarMeans<unit # name # "_U64_PSEUDO", wrapped>;

  foreach kind = ["_U32", "_U16", "_NC_U16"] in
    defm : VectorMeans<"V_" # name # kind, wrapped, (bv_clamp_unsigned unsigned)>;
  foreach kind = ["_I32", "_I16"] in
    defm : VectorMeans<"V_" # name # kind, wrapped, (bv_clamp_signed signed)>;
  defm : VectorMeans<"V_PK_" # name # "_U16", wrapped, (bv_clamp_unsigned unsigned)>;
  defm : VectorMeans<"V_PK_" # name # "_I16", wrapped, (bv_clamp_signed signed)>;

  defvar sources = (ops (bv_unsigned $src0), (bv_unsigned $src1));
  defm : Means<"V_" # name # "_CO_U32", (with_carry_out !setdagop(sources, operation), $clamp)>;
  defm : Means<"V_" # carry_name # "_U32",
    (with_carry_out !setdagop(!con(sources, (ops (bv_zext $src2, 64))), operation), $clamp)>;
}
defm : SumMeans<"ADD", "ADDC", bv_add>;
defm : SumMeans<"SUB", "SUBB", bv_sub>;

foreach amount = 1...4 in
  defm : ScalarMeans<"S_LSHL" # amount # "_ADD_U32",
    (with_carry_out (bv_add (bv_shl (bv_unsigned $a), amount), (bv_unsigned $b)), (i32 0))>;

defm : VectorMeans<"V_ADD3_U32", (bv_add $a, $b, $c)>;
defm : VectorMeans<"V_LSHL_ADD_U32", (bv_add (bv_shl $a, (amount_for $a, $b)), $c)>;
defm : VectorMeans<"V_LSHL_ADD_U64", (poison_if (bv_ult 4, $b), (bv_add (bv_shl $a, (bv_zext $b, 64)), $c))>;
defm : VectorMeans<"V_ADD_LSHL_U32", (bv_shl (bv_add $a, $b), (amount_for $a, $c))>;
defm : VectorMeans<"V_XAD_U32", (bv_add (bv_xor $a, $b), $c)>;

//===- Least, greatest and absolute values ---------------------------------------------------===//

multiclass OrderMeans<string sign, MeaningHelper least, MeaningHelper greatest> {
  foreach extreme = [least, greatest] in {
    defvar name = !if(!eq(extreme, least), "MIN", "MAX");
    defm : ScalarMeans<"S_" # name # "_" # sign # 32, (extreme $a, $b)>;
    defm : VectorMeans<"V_PK_" # name # "_" # sign # 16, (extreme $a, $b)>;
    foreach width = [16, 32] in {
      defm : VectorMeans<"V_" # name # "_" # sign # width, (extreme $a, $b)>;
      defm : VectorMeans<"V_" # name # "3_" # sign # width, (extreme (extreme $a, $b), $c)>;
    }
  }
  foreach width = [16, 32] in
    defm : VectorMeans<"V_MED3_" # sign # width, (greatest (least $a, $b), (least (greatest $a, $b), $c))>;
  defm : VectorMeans<"V_MINMAX_" # sign # 32, (greatest (least $a, $b), $c)>;
  defm : VectorMeans<"V_MAXMIN_" # sign # 32, (least (greatest $a, $b), $c)>;
}
defm : OrderMeans<"I", bv_smin, bv_smax>;
defm : OrderMeans<"U", bv_umin, bv_umax>;

defm : ScalarMeans<"S_ABS_I32", (with_nonzero (bv_abs $a)), 1>;

// The difference wraps before its sign is dropped.
defm : ScalarMeans<"S_ABSDIFF_I32", (with_nonzero (bv_abs (bv_sub $a, $b)))>;

//===- Multiplying ---------------------------------------------------------------------------===//

foreach name = ["S_MUL_I32", "S_MUL_U64"] in
  defm : ScalarMeans<name, (bv_mul $a, $b)>;
def : BinaryMeaning<scalar_mul, (bv_mul $a, $b)>;
foreach name = ["V_MUL_LO_U32", "V_MUL_LO_U16", "V_PK_MUL_LO_U16"] in
  defm : VectorMeans<name, (bv_mul $a, $b)>;
foreach name = ["V_MAD_U16", "V_PK_MAD_U16"] in
  defm : VectorMeans<name, (bv_add (bv_mul $a, $b), $c)>;

// The product of the low bits of $a and $b, in some width.
class ProductOf<MeaningOperation extend, int read, dag width> {
  dag Value = (bv_mul (extend (extend $a, read), width), (extend (extend $b, read), width));
}

multiclass ProductMeans<string sign, MeaningOperation extend, SDNode wide_mad> {
  defvar whole = ProductOf<extend, 32, (i64 0)>.Value;
  defvar low_24 = ProductOf<extend, 24, (i32 0)>.Value;
  defvar high_24 = (bv_high_half ProductOf<extend, 24, (i64 0)>.Value);
  defvar narrow = sign # "32_" # sign # "24";

  defm : ScalarMeans<"S_MUL_HI_" # sign # "32", (bv_high_half whole)>;
  defm : VectorMeans<"V_MUL_HI_" # sign # "32", (bv_high_half whole)>;

  def : BinaryMeaning<!cast<Intrinsic>("int_amdgcn_mul_" # !tolower(sign) # "24"),
                      ProductOf<extend, 24, (result_type)>.Value>;
  def : BinaryMeaning<!cast<Intrinsic>("int_amdgcn_mulhi_" # !tolower(sign) # "24"), high_24>;
  defm : VectorMeans<"V_MUL_" # narrow, low_24>;
  defm : VectorMeans<"V_MUL_HI_" # narrow, high_24>;
  defm : VectorMeans<"V_MAD_" # narrow, (bv_add low_24, $c)>;

  def : Meaning<(wide_mad $a, $b, $c), (bv_add whole, $c)>;
  defm : Means<"V_MAD_" # sign # "64_" # sign # "32",
    (results (poison_if (bv_ne $clamp, 0), (OfSources<3, (bv_add whole, $c)> $src0, $src1, $src2)),
             (any_bits 1))>;
}
defm : ProductMeans<"U", bv_zext, mad_u64_u32>;
defm : ProductMeans<"I", bv_sext, mad_i64_i32>;

//===- Dot products --------------------------------------------------------------------------===//

def widened_by : BinaryHelper<(bv_if $b, (bv_sext $a, 64), (bv_zext $a, 64))>;

// The flags say whether each factor is signed.
class DotOf<int lanes, bit is_signed> : MeaningHelper<(ops $sa, $a, $sb, $b, $sum, $clamp), (ops)> {
  defvar width = !div(32, lanes);
  defvar products = !foreach(lane, !range(lanes),
                             (bv_mul (widened_by (bv_slice $a, !mul(lane, width), width), $sa),
                                     (widened_by (bv_slice $b, !mul(lane, width), width), $sb)));
  defvar total = !dag(bv_add, [(widened_by $sum, is_signed)] # products, ?);
  let Body = (bv_if (bv_ne $clamp, 0), !if(is_signed, (bv_clamp_signed total), (bv_clamp_unsigned total)),
                    (bv_low_half total));
}

// Each source has its halves chosen, and on gfx11 the bit that negates a float makes it signed.
class DotMeaning<Instruction instruction, DotOf dot, dag first_sign, dag second_sign, int flags>
    : Meaning<(instruction), (poison_if
      (bv_or (has_other_bits (bv_or $src0_modifiers, $src1_modifiers), flags), (bv_ne $src2_modifiers, 8)),
      (dot first_sign, (packed_by $src0, (bv_and $src0_modifiers, 12)),
           second_sign, (packed_by $src1, (bv_and $src1_modifiers, 12)), $src2, $clamp))>;

foreach lanes = [2, 4, 8] in {
  defvar width = !div(32, lanes);
  foreach is_signed = [false, true] in {
    defvar dot = DotOf<lanes, is_signed>;
    defvar sign = !if(is_signed, "I", "U");
    let IsWhole = true in
    def : Meaning<(!cast<Intrinsic>("int_amdgcn_" # !if(is_signed, "s", "u") # "dot" # lanes) $a, $b, $sum, $clamp),
                  (dot is_signed, $a, is_signed, $b, $sum, $clamp)>;
    def : DotMeaning<!cast<Instruction>("V_DOT" # lanes # "_" # sign # "32_" # sign # width), dot,
                     (i1 is_signed), (i1 is_signed), 12>;
  }
  if !gt(lanes, 2) then {
    def : Meaning<(!cast<Intrinsic>("int_amdgcn_sudot" # lanes) $sa, $a, $sb, $b, $sum, $clamp),
                  (DotOf<lanes, true> $sa, $a, $sb, $b, $sum, $clamp)>;
    def : DotMeaning<!cast<Instruction>("V_DOT" # lanes # "_I32_IU" # width), DotOf<lanes, true>,
                     (bv_bit $src0_modifiers, 0), (bv_bit $src1_modifiers, 0), 13>;
  }
}
