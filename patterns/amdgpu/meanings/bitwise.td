// Moves, logic, shifts and bit fields.

//===- Moves ---------------------------------------------------------------------------------===//

defm : Means<"S_MOV_B32", (i32 $src0)>;
defm : Means<"S_MOV_B64", (i64 $src0)>;
defm : Means<"V_MOV_B32", (i32 $src0)>;
defm : Means<"V_MOV_B32_e32", (i32 $src0)>;
defm : Means<"S_MOV_B64_IMM_PSEUDO", (i64 $value)>;
// The lane may be any, so only a constant with all bits alike says what it gets.
foreach wave = Waves in
  defm : Means<"S_MOV_MASK" # wave.Lanes,
               (poison_if (bv_and (bv_ne $src0, 0), (bv_ne $src0, -1)), (bv_bit $src0, 0))>;

defm : ScalarMeans<"S_PACK_LL_B32_B16", (bv_concat (bv_low_half $b), (bv_low_half $a))>;

// The lane that an index picks. Past the end, the instruction reaches other registers.
def : Meaning<(dynamic_extract $whole, $index), (bv_part $whole, $index, 32, 32)> { let IsWhole = true; }
def : Meaning<(dynamic_insert $whole, $new, $index), (bv_with_part $whole, $index, 32, $new)> {
  let IsWhole = true;
}
foreach dwords = !filter(size, TupleSizes, !gt(size, 8)) in {
  defm : Means<"SI_INDIRECT_SRC_V" # dwords, (bv_part $src, (bv_add $index, $offset), 32, 32)>;
  defm : Means<"SI_INDIRECT_DST_V" # dwords, (bv_with_part $src, (bv_add $index, $offset), 32, $new)>;
}

//===- Logic ---------------------------------------------------------------------------------===//

multiclass ScalarLogicMeans<string name, dag body> {
  foreach width = [32, 64] in {
    defm : ScalarMeans<"S_" # name # "_B" # width, (with_nonzero body)>;
    defm : ScalarMeans<"S_" # name # "_MASK" # width, body>;
  }
}
multiclass LogicMeans<string name, dag body> : ScalarLogicMeans<name, body> {
  defm : VectorMeans<"V_" # name # "_B32", body>;
}
defm : LogicMeans<"AND", (bv_and $a, $b)>;
defm : LogicMeans<"OR", (bv_or $a, $b)>;
defm : LogicMeans<"XOR", (bv_xor $a, $b)>;
defm : LogicMeans<"XNOR", (bv_not (bv_xor $a, $b))>;
defm : ScalarLogicMeans<"ANDN2", (bv_and $a, (bv_not $b))>;
defm : ScalarLogicMeans<"ORN2", (bv_or $a, (bv_not $b))>;
defm : ScalarLogicMeans<"NAND", (bv_not (bv_and $a, $b))>;
defm : ScalarLogicMeans<"NOR", (bv_not (bv_or $a, $b))>;

foreach width = [32, 64] in
  defm : ScalarMeans<"S_NOT_B" # width, (with_nonzero (bv_not $a)), 1>;
defm : VectorMeans<"V_NOT_B32", (bv_not $a)>;

defm : VectorMeans<"V_BFI_B32", (bv_or (bv_and $a, $b), (bv_and (bv_not $a), $c))>;
defm : VectorMeans<"V_OR3_B32", (bv_or $a, $b, $c)>;
defm : VectorMeans<"V_XOR3_B32", (bv_xor $a, $b, $c)>;
defm : VectorMeans<"V_AND_OR_B32", (bv_or (bv_and $a, $b), $c)>;

//===- Shifts --------------------------------------------------------------------------------===//

// The bits of $b that count as an amount for $a.
def amount_for : BinaryHelper<(bv_and $b, (bv_sub (bv_width $a), 1))>;

multiclass ShiftMeans<string name, string sign, MeaningOperation shift> {
  defvar forward = (shift $a, (amount_for $a, $b));
  defvar reversed = (shift $b, (amount_for $b, $a));
  foreach width = [32, 64] in
    defm : ScalarMeans<"S_" # name # "_" # sign # width, (with_nonzero forward)>;
  defm : VectorMeans<"V_" # name # "_" # sign # 64, forward>;
  foreach width = [16, 32, 64] in
    defm : VectorMeans<"V_" # name # "REV_" # sign # width, reversed>;
  defm : VectorMeans<"V_PK_" # name # "REV_" # sign # 16, reversed>;
}
defm : ShiftMeans<"LSHL", "B", bv_shl>;
defm : ShiftMeans<"LSHR", "B", bv_lshr>;
defm : ShiftMeans<"ASHR", "I", bv_ashr>;

defm : VectorMeans<"V_LSHL_OR_B32", (bv_or (bv_shl $a, (amount_for $a, $b)), $c)>;
defm : VectorMeans<"V_ALIGNBIT_B32", (bv_low_half (bv_lshr (bv_concat $a, $b), (bv_and $c, 31)))>;

//===- Bit fields ----------------------------------------------------------------------------===//

def bits_below : BinaryHelper<(bv_sub (bv_shl (bv_zext 1, $a), $b), 1)>;
def unsigned_field : MeaningHelper<(ops $a, $first, $count),
  (bv_and (bv_lshr $a, (amount_for $a, $first)), (bits_below $a, $count))>;
def signed_field : MeaningHelper<(ops $a, $first, $count), (bv_if (bv_eq $count, 0), 0,
  (bv_ashr (bv_shl (bv_ashr $a, (amount_for $a, $first)), (bv_sub:$rest (bv_width $a), $count)), $rest))>;

multiclass FieldMeans<string sign, MeaningHelper extract, Intrinsic intrinsic> {
  defvar count = (bv_zext (bv_slice $b, 16, 7), 32);
  defm : ScalarMeans<"S_BFE_" # sign # "32",
                     (with_nonzero (poison_if (bv_ule 32, count), (extract $a, $b, count)))>;
  defm : VectorMeans<"V_BFE_" # sign # "32", (extract $a, $b, (bv_and $c, 31))>;
  def : Meaning<(intrinsic $a, $first, $count), (extract $a, $first, (amount_for $a, $count))>;
}
defm : FieldMeans<"U", unsigned_field, int_amdgcn_ubfe>;
defm : FieldMeans<"I", signed_field, int_amdgcn_sbfe>;

defvar field_mask = (bv_shl (bits_below $a, (bv_and $a, 31)), (bv_and $b, 31));
defm : ScalarMeans<"S_BFM_B32", field_mask>;
defm : VectorMeans<"V_BFM_B32", field_mask>;

foreach width = [8, 16] in
  defm : ScalarMeans<"S_SEXT_I32_I" # width, (bv_sext (bv_sext $a, width), 32), 1>;

//===- Counting and reversing ----------------------------------------------------------------===//

def first_from_top : UnaryHelper<(bv_if (bv_eq $a, 0), -1, (bv_zext (bv_leading_zeros $a), 32))>;
def first_from_bottom : UnaryHelper<(bv_if (bv_eq $a, 0), -1, (bv_zext (bv_trailing_zeros $a), 32))>;
def first_unlike_sign : UnaryHelper<(first_from_top (bv_if (bv_sign $a), (bv_not $a), $a))>;

multiclass FindMeans<SDPatternOperator operator, string scalar, string vector, MeaningHelper find> {
  def : UnaryMeaning<operator, (bv_sext (find $a), (result_type))>;
  defm : ScalarMeans<scalar, (find $a), 1>;
  defm : VectorMeans<vector, (find $a)>;
}
defm : FindMeans<first_bit_high, "S_FLBIT_I32_B32", "V_FFBH_U32", first_from_top>;
defm : FindMeans<first_bit_low, "S_FF1_I32_B32", "V_FFBL_B32", first_from_bottom>;
defm : FindMeans<int_amdgcn_sffbh, "S_FLBIT_I32", "V_FFBH_I32", first_unlike_sign>;

defm : ScalarMeans<"S_BCNT1_I32_B32", (with_nonzero (bv_count_ones $a)), 1>;
defm : ScalarMeans<"S_BCNT1_I32_B64", (with_nonzero (bv_zext (bv_count_ones $a), 32)), 1>;
defm : ScalarMeans<"S_FF1_I32_B64", (first_from_bottom $a), 1>;
defm : ScalarMeans<"S_BREV_B32", (bv_reverse $a, 1), 1>;
defm : VectorMeans<"V_BCNT_U32_B32", (bv_add (bv_count_ones $a), $b)>;
defm : VectorMeans<"V_BFREV_B32", (bv_reverse $a, 1)>;

// Selectors 0 to 7 pick a byte, 8 to 11 the sign of a half, 12 gives zeros and the rest give ones.
def selected_byte : BinaryHelper<(bv_if (bv_ult $b, 8), (bv_part $a, $b, 8, 8),
  (bv_if (bv_ult $b, 12), (bv_sext (bv_sign (bv_part $a, (bv_sub $b, 8), 16, 16)), 8),
         (bv_sext (bv_ne $b, 12), 8)))>;
defvar permuted = !dag(bv_concat, !foreach(first, [24, 16, 8, 0],
  (selected_byte (bv_concat $a, $b), (bv_slice $c, first, 8))), ?);
defm : VectorMeans<"V_PERM_B32", permuted>;
def : Meaning<(int_amdgcn_perm $a, $b, $c), permuted>;
