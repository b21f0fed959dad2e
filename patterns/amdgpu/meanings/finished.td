// The arithmetic that only the passes of the native back end make. The tests' wave simulator runs it.

multiclass CarryMeans<string name, string carry_name, MeaningOperation operation> {
  defvar unsigned = (operation (bv_unsigned $a), (bv_unsigned $b));
  defm : ScalarMeans<"S_" # name # "_U32", (with_carry_out unsigned, (i32 0))>;
  defm : Means<"S_" # carry_name # "_U32",
    (with_carry_out (operation (OfSources<2, unsigned> $src0, $src1), (bv_zext $SCC, 64)), (i32 0))>;
  defm : ScalarMeans<"S_" # name # "_U64", (operation $a, $b)>;
}
defm : CarryMeans<"ADD", "ADDC", bv_add>;
defm : CarryMeans<"SUB", "SUBB", bv_sub>;

defm : Means<"S_CSELECT_B64", (bv_if $SCC, $src0, $src1)>;
defm : Means<"S_MOVK_I32", (bv_sext (bv_sext $simm16, 16), 32)>;

defm : VectorMeans<"V_SUBREV_U32", (bv_sub $b, $a)>;
defvar reversed_difference = (bv_sub (bv_unsigned $src1), (bv_unsigned $src0));
defm : Means<"V_SUBREV_CO_U32", (with_carry_out reversed_difference, $clamp)>;
defm : Means<"V_SUBBREV_U32", (with_carry_out (bv_sub reversed_difference, (bv_zext $src2, 64)), $clamp)>;
