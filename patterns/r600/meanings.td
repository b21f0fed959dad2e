// What the integer instructions and nodes do, after AMD's Evergreen manual. Only `isel verify` reads this.

def : Meaning<(i1 $value), (bv_sext $value, 32)>;

//===- Sources -------------------------------------------------------------------------------===//

// `$value` stands for what a source reads, be that a register, a literal or a constant buffer.
def unless_set : BinaryHelper<(undefined_if (bv_ne $b, 0), $a)>;
def : Meaning<(Int $value, $neg, $rel, $abs, $sel), (unless_set $value, (bv_or $neg, $rel, $abs))>;
def : Meaning<(NarrowInt $value, $neg, $rel, $sel), (unless_set $value, (bv_or $neg, $rel))>;

// `body` is over $a, $b and $c. Nothing is said of an instruction with a source modifier.
multiclass Means<string name, int count, dag body> {
  defvar sources = !foreach(index, !range(count), "src" # index);
  defvar kinds = !if(!eq(count, 3), ["_neg", "_rel"], ["_neg", "_rel", "_abs"]);
  defvar modifiers = !listflatten(!foreach(source, sources, !foreach(kind, kinds, source # kind)));
  defvar helper = MeaningHelper<!dag(ops, ?, !foreach(index, !range(count), !substr("abc", index, 1))), body>;
  defvar suffixes = ["", "_r600", "_eg", "_cm"];
  def : SomeInstruction<!foreach(suffix, suffixes, name # suffix)>;
  foreach suffix = suffixes in
    if !exists<Instruction>(name # suffix) then
      def : Meaning<(!cast<Instruction>(name # suffix)),
                    (poison_if (bv_ne !dag(bv_or, ?, modifiers), 0),
                               !dag(helper, ?, !foreach(source, sources, source # "_value")))>;
}

// A node of the target's own, and the instruction for it.
multiclass BothMean<SDNode operator, string name, int count, dag body> : Means<name, count, body> {
  def : Meaning<!dag(operator, ?, !foreach(index, !range(count), !substr("abc", index, 1))), body>;
}

//===- Logic and fields ----------------------------------------------------------------------===//

defm : Means<"AND_INT", 2, (bv_and $a, $b)>;
defm : Means<"OR_INT", 2, (bv_or $a, $b)>;
defm : Means<"XOR_INT", 2, (bv_xor $a, $b)>;
defm : Means<"NOT_INT", 1, (bv_not $a)>;
defm : Means<"BIT_ALIGN_INT", 3, (bv_low_half (bv_lshr (bv_concat $a, $b), (bv_and $c, 31)))>;

// The field moves to the top and then to the bottom, unless it reaches the top already.
class FieldBy<MeaningOperation shift> {
  dag Body = (bv_if (bv_eq (bv_and:$width $c, 31), 0), 0,
    (bv_if (bv_ult (bv_add:$end (bv_and:$first $b, 31), $width), 32),
           (shift (bv_shl $a, (bv_sub 32, $end)), (bv_sub 32, $width)), (shift $a, $first)));
}
defm : BothMean<unsigned_field, "BFE_UINT", 3, FieldBy<bv_lshr>.Body>;
defm : BothMean<signed_field, "BFE_INT", 3, FieldBy<bv_ashr>.Body>;
defm : BothMean<blend, "BFI_INT", 3, (bv_or (bv_and $a, $b), (bv_and (bv_not $a), $c))>;

defm : BothMean<first_high_bit, "FFBH_UINT", 1, (bv_if (bv_eq $a, 0), -1, (bv_leading_zeros $a))>;
defm : BothMean<first_low_bit, "FFBL_INT", 1, (bv_if (bv_eq $a, 0), -1, (bv_trailing_zeros $a))>;

def with_shifted : BinaryHelper<(bv_or $a, (bv_lshr $a, $b))>;
def : BinaryMeaning<smear, (poison_if (bv_ult 31, $b),
  !foldl((i32 $a), !range(5), so_far, step, (with_shifted so_far, (bv_lshr $b, step))))>;

//===- Products, comparisons and choices -----------------------------------------------------===//

multiclass ShortProductMeans<SDNode operator, string name, MeaningOperation extend> {
  defvar product = (bv_mul (extend (extend $a, 24), 32), (extend (extend $b, 24), 32));
  defm : BothMean<operator, "MUL_" # name, 2, product>;
  defm : Means<"MULADD_" # name, 3, (bv_add product, $c)>;
}
defm : ShortProductMeans<mul_u24, "UINT24", bv_zext>;
defm : ShortProductMeans<mul_i24, "INT24", bv_sext>;

multiclass TestMeans<string name, MeaningOperation holds>
    : Means<"SET" # name, 2, (bv_sext (holds $a, $b), 32)>;
multiclass TestAndChoiceMean<string name, MeaningOperation holds> : TestMeans<name, holds> {
  defm : Means<"CND" # name, 3, (bv_if (holds $a, (i32 0)), $b, $c)>;
}
class Mirrored<MeaningOperation test> : BinaryHelper<(test $b, $a)>;
defm : TestAndChoiceMean<"E_INT", bv_eq>;
defm : TestMeans<"NE_INT", bv_ne>;
defm : TestAndChoiceMean<"GT_INT", Mirrored<bv_slt>>;
defm : TestAndChoiceMean<"GE_INT", Mirrored<bv_sle>>;
defm : TestMeans<"GT_UINT", Mirrored<bv_ult>>;
defm : TestMeans<"GE_UINT", Mirrored<bv_ule>>;
