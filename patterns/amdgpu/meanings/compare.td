// Comparing and choosing.

multiclass CompareMeans<string name, string sign, dag holds, list<int> scalar = [32]> {
  // The scalar unit spells the test for unequal integers as the one for floats.
  foreach width = scalar in
    defm : Means<"S_CMP_" # !if(!eq(name, "NE"), "LG", name) # "_" # sign # width,
                 (OfSources<2, holds> (bv_zext $src0, width), (bv_zext $src1, width))>;
  foreach width = [16, 32, 64] in
    defm : VectorMeans<"V_CMP_" # name # "_" # sign # width, holds>;
}

defm : CompareMeans<"EQ", "U", (bv_eq $a, $b), [32, 64]>;
defm : CompareMeans<"NE", "U", (bv_ne $a, $b), [32, 64]>;

multiclass IntegerTests<string sign, MeaningOperation less> {
  defm : CompareMeans<"LT", sign, (less $a, $b)>;
  defm : CompareMeans<"GT", sign, (less $b, $a)>;
  defm : CompareMeans<"LE", sign, (bv_not (less $b, $a))>;
  defm : CompareMeans<"GE", sign, (bv_not (less $a, $b))>;
}
defm : IntegerTests<"U", bv_ult>;
defm : IntegerTests<"I", bv_slt>;

// Each test of floats has an opposite.
multiclass FloatTest<string name, string opposite, dag holds> {
  defm : CompareMeans<name, "F", holds>;
  defm : CompareMeans<opposite, "F", (bv_not holds)>;
}
defm : FloatTest<"EQ", "NEQ", (ieee_eq $a, $b)>;
defm : FloatTest<"LT", "NLT", (ieee_lt $a, $b)>;
defm : FloatTest<"GT", "NGT", (ieee_lt $b, $a)>;
defm : FloatTest<"LE", "NLE", (bv_or (ieee_eq $a, $b), (ieee_lt $a, $b))>;
defm : FloatTest<"GE", "NGE", (bv_or (ieee_eq $a, $b), (ieee_lt $b, $a))>;
defm : FloatTest<"LG", "NLG", (bv_not (bv_or (ieee_unordered $a, $b), (ieee_eq $a, $b)))>;
defm : FloatTest<"U", "O", (ieee_unordered $a, $b)>;

def : BinaryMeaning<int_amdgcn_class, (ieee_is_class $a, $b)>;
foreach width = [16, 32, 64] in
  defm : VectorMeans<"V_CMP_CLASS_F" # width, (ieee_is_class $a, $b)>;

defm : Means<"S_CSELECT_B32", (bv_if $SCC, $src0, $src1)>;
defm : Means<"V_CNDMASK_B32",
             (bv_if $src2, (signed_by $src1, $src1_modifiers), (signed_by $src0, $src0_modifiers))>;
