// What the generic nodes mean, with LLVM's rules for poison and undefined behaviour.

class UnaryMeaning<SDPatternOperator operator, dag body> : Meaning<(operator $a), body>;
class BinaryMeaning<SDPatternOperator operator, dag body> : Meaning<(operator $a, $b), body>;

def : Meaning<(undef), (any_bits (result_type))>;
def : UnaryMeaning<freeze, (bv_if (is_poison $a), (any_bits $a), $a)>;
def : BinaryMeaning<assertzext, (poison_if (bv_ne $a, (bv_zext (bv_zext $a, $b), $a)), $a)>;
def : BinaryMeaning<assertsext, (poison_if (bv_ne $a, (bv_sext (bv_sext $a, $b), $a)), $a)>;

//===- Integer arithmetic --------------------------------------------------------------------===//

// Poison if the node has the flag, and what the flag rules out happens.
class PoisonIfFlagged<string flag, dag happens, dag value> {
  dag Body = (poison_if (bv_if (has_flag flag), happens, 0), value);
}
class PoisonIfWrapped<dag unsigned, dag signed, dag value>
    : PoisonIfFlagged<"NO_UNSIGNED_WRAP", unsigned, PoisonIfFlagged<"NO_SIGNED_WRAP", signed, value>.Body>;

// A truth value as the second result.
def bv_as_flag : UnaryHelper<(bv_zext $a, (result_type 1))>;

multiclass ArithmeticMeanings<MeaningOperation operation, list<SDNode> nodes> {
  defvar wrapped = (operation $a, $b);
  defvar unsigned = (operation (bv_unsigned $a), (bv_unsigned $b));
  defvar signed = (operation (bv_signed $a), (bv_signed $b));
  def : BinaryMeaning<nodes[0], PoisonIfWrapped<(bv_exceeds_unsigned unsigned),
                                                (bv_exceeds_signed signed), wrapped>.Body>;
  def : BinaryMeaning<nodes[1], (results wrapped, (bv_as_flag (bv_exceeds_unsigned unsigned)))>;
  def : BinaryMeaning<nodes[2], (results wrapped, (bv_as_flag (bv_exceeds_signed signed)))>;
  if !eq(operation, bv_mul) then {
    def : BinaryMeaning<mulhu, (bv_high_half unsigned)>;
    def : BinaryMeaning<mulhs, (bv_high_half signed)>;
    def : BinaryMeaning<umullohi, (results wrapped, (bv_high_half unsigned))>;
    def : BinaryMeaning<smullohi, (results wrapped, (bv_high_half signed))>;
  } else {
    def : BinaryMeaning<nodes[3], (bv_if (bv_exceeds_unsigned unsigned),
                                         (bv_sext !if(!eq(operation, bv_add), -1, 0), $a), wrapped)>;
    def : BinaryMeaning<nodes[4], (bv_clamp_signed signed)>;
    def : Meaning<(nodes[5] $a, $b, $carry),
      (results (bv_low_half (operation:$whole unsigned, (bv_zext (bv_bit $carry, 0), (bv_unsigned $a)))),
               (bv_as_flag (bv_exceeds_unsigned $whole)))>;
  }
}
defm : ArithmeticMeanings<bv_add, [add, uaddo, saddo, uaddsat, saddsat, uaddo_carry]>;
defm : ArithmeticMeanings<bv_sub, [sub, usubo, ssubo, usubsat, ssubsat, usubo_carry]>;
defm : ArithmeticMeanings<bv_mul, [mul, umulo, smulo]>;

multiclass DivisionMeanings<MeaningOperation quotient, MeaningOperation remainder, dag traps,
                            list<SDNode> nodes> {
  def : BinaryMeaning<nodes[0], (undefined_if traps,
    PoisonIfFlagged<"EXACT", (bv_ne (remainder $a, $b), 0), (quotient $a, $b)>.Body)>;
  def : BinaryMeaning<nodes[1], (undefined_if traps, (remainder $a, $b))>;
  def : BinaryMeaning<nodes[2], (undefined_if traps, (results (quotient $a, $b), (remainder $a, $b)))>;
}
defm : DivisionMeanings<bv_udiv, bv_urem, (bv_eq $b, 0), [udiv, urem, udivrem]>;
defm : DivisionMeanings<bv_sdiv, bv_srem,
  (bv_if (bv_eq $b, -1), (bv_eq $a, (bv_least $a)), (bv_eq $b, 0)), [sdiv, srem, sdivrem]>;

def : BinaryMeaning<and, (bv_and $a, $b)>;
def : BinaryMeaning<xor, (bv_xor $a, $b)>;
def : BinaryMeaning<or, PoisonIfFlagged<"DISJOINT", (bv_ne (bv_and $a, $b), 0), (bv_or $a, $b)>.Body>;
def : BinaryMeaning<smin, (bv_smin $a, $b)>;
def : BinaryMeaning<smax, (bv_smax $a, $b)>;
def : BinaryMeaning<umin, (bv_umin $a, $b)>;
def : BinaryMeaning<umax, (bv_umax $a, $b)>;
def : UnaryMeaning<abs, (bv_abs $a)>;

//===- Shifts and bit counts -----------------------------------------------------------------===//

// The amount grows first, so that it can hold the width.
class ShiftMeaning<SDNode operator, dag body>
    : BinaryMeaning<operator, (poison_if (bv_ule (bv_width $a), (bv_concat (i32 0), $b)), body)>;
def bv_shl_loses_bits : BinaryHelper<(bv_ne (bv_lshr (bv_shl $a, $b), $b), $a)>;
def bv_shl_loses_sign : BinaryHelper<(bv_ne (bv_ashr (bv_shl $a, $b), $b), $a)>;

def : ShiftMeaning<shl, PoisonIfWrapped<(bv_shl_loses_bits $a, $b), (bv_shl_loses_sign $a, $b),
                                        (bv_shl $a, $b)>.Body>;
class RightShiftMeaning<SDNode operator, MeaningOperation shift> : ShiftMeaning<operator,
  PoisonIfFlagged<"EXACT", (bv_ne (bv_shl (bv_lshr $a, $b), $b), $a), (shift $a, $b)>.Body>;
def : RightShiftMeaning<srl, bv_lshr>;
def : RightShiftMeaning<sra, bv_ashr>;
def : ShiftMeaning<ushlsat, (bv_if (bv_shl_loses_bits $a, $b), -1, (bv_shl $a, $b))>;
def : ShiftMeaning<sshlsat, (bv_if (bv_shl_loses_sign $a, $b),
                                   (bv_if (bv_sign $a), (bv_least $a), (bv_not (bv_least $a))),
                                   (bv_shl $a, $b))>;

// Two values as one, shifted by an amount that is taken modulo their width. Poison in either spreads.
def bv_funnel_left : MeaningHelper<(ops $high, $low, $n), (bv_high_half
  (bv_shl (bv_concat $high, $low), (bv_urem (bv_concat (i32 0), $n), (bv_width $low))))>;
def bv_funnel_right : MeaningHelper<(ops $high, $low, $n), (bv_low_half
  (bv_lshr (bv_concat $high, $low), (bv_urem (bv_concat (i32 0), $n), (bv_width $low))))>;
def : Meaning<(fshl $a, $b, $n), (bv_funnel_left $a, $b, $n)>;
def : Meaning<(fshr $a, $b, $n), (bv_funnel_right $a, $b, $n)>;
def : BinaryMeaning<rotl, (bv_funnel_left $a, $a, $b)>;
def : BinaryMeaning<rotr, (bv_funnel_right $a, $a, $b)>;

def : UnaryMeaning<bswap, (bv_reverse $a, 8)>;
def : UnaryMeaning<bitreverse, (bv_reverse $a, 1)>;
def : UnaryMeaning<ctpop, (bv_count_ones $a)>;
def : UnaryMeaning<ctlz, (bv_leading_zeros $a)>;
def : UnaryMeaning<cttz, (bv_trailing_zeros $a)>;
def : UnaryMeaning<ctlz_zero_undef, (poison_if (bv_eq $a, 0), (bv_leading_zeros $a))>;
def : UnaryMeaning<cttz_zero_undef, (poison_if (bv_eq $a, 0), (bv_trailing_zeros $a))>;

//===- Floating-point arithmetic -------------------------------------------------------------===//

def : BinaryMeaning<fadd, (ieee_add $a, $b)>;
def : BinaryMeaning<fsub, (ieee_add $a, (ieee_neg $b))>;
def : BinaryMeaning<fmul, (ieee_mul $a, $b)>;
def : BinaryMeaning<fdiv, (ieee_div $a, $b)>;
def : Meaning<(fma $a, $b, $c), (ieee_fma $a, $b, $c)>;
def : Meaning<(fmad $a, $b, $c), (ieee_add (ieee_mul $a, $b), $c)>;
def : UnaryMeaning<fsqrt, (ieee_sqrt $a)>;
def : UnaryMeaning<fneg, (ieee_neg $a)>;
def : UnaryMeaning<fabs, (ieee_abs $a)>;
def : BinaryMeaning<fcopysign, (bv_if (bv_sign $b), (ieee_neg (ieee_abs $a)), (ieee_abs $a))>;
def : UnaryMeaning<fcanonicalize, (ieee_quiet $a)>;
def : UnaryMeaning<fceil, (ieee_ceil $a)>;
def : UnaryMeaning<ffloor, (ieee_floor $a)>;
def : UnaryMeaning<ftrunc, (ieee_trunc $a)>;
def : UnaryMeaning<fround, (ieee_round_away $a)>;
foreach operator = [frint, fnearbyint, froundeven] in
  def : UnaryMeaning<operator, (ieee_round_even $a)>;
def : BinaryMeaning<is_fpclass, (bv_zext (ieee_is_class $a, $b), (result_type))>;

// These put -0 below +0, and pass over a NaN.
def ieee_lesser : BinaryHelper<(bv_if (ieee_is_nan $a), (ieee_quiet $b),
  (bv_if (bv_or (ieee_is_nan $b), (bv_ult (ieee_rank $a), (ieee_rank $b))), $a, $b))>;
def ieee_greater : BinaryHelper<(bv_if (ieee_is_nan $a), (ieee_quiet $b),
  (bv_if (bv_or (ieee_is_nan $b), (bv_ult (ieee_rank $b), (ieee_rank $a))), $a, $b))>;

multiclass ExtremeMeanings<MeaningHelper extreme, SDNode number, SDNode strict, SDNode any> {
  defvar signals = (bv_or (ieee_is_signalling $a), (ieee_is_signalling $b));
  // Of two zeros it may give either, and it may take a signalling NaN for a quiet one.
  def : BinaryMeaning<number,
    (bv_if (ieee_both_zero $a, $b), (bv_if (any_bits 1), $a, $b),
           (bv_if (bv_and signals, (any_bits 1)), (ieee_nan $a), (extreme $a, $b)))>;
  def : BinaryMeaning<strict, (bv_if signals, (ieee_nan $a), (extreme $a, $b))>;
  def : BinaryMeaning<any, (bv_if (ieee_unordered $a, $b), (ieee_nan $a), (extreme $a, $b))>;
}
defm : ExtremeMeanings<ieee_lesser, fminnum, fminnum_ieee, fminimum>;
defm : ExtremeMeanings<ieee_greater, fmaxnum, fmaxnum_ieee, fmaximum>;

//===- Conversions ---------------------------------------------------------------------------===//

// The operand, with open bits above it up to a width.
def bv_any_ext : BinaryHelper<(bv_if (bv_ult (bv_width $a), (bv_width $b)),
  (bv_or (bv_zext $a, $b), (bv_and (any_bits $b), (bv_shl -1, (bv_width $a)))), (bv_zext $a, $b))>;

def : UnaryMeaning<sext, (bv_sext $a, (result_type))>;
def : UnaryMeaning<zext, (bv_zext $a, (result_type))>;
def : UnaryMeaning<anyext, (bv_any_ext $a, (result_type))>;
def : UnaryMeaning<trunc,
                   PoisonIfWrapped<(bv_ne $a, (bv_zext (bv_zext $a, (result_type)), $a)),
                                   (bv_ne $a, (bv_sext (bv_zext $a, (result_type)), $a)),
                                   (bv_zext $a, (result_type))>.Body>;
def : BinaryMeaning<sext_inreg, (bv_sext (bv_sext $a, $b), $a)>;

foreach operator = [fpextend, fpround] in
  def : UnaryMeaning<operator, (ieee_convert $a, (result_type))>;
def : UnaryMeaning<sint_to_fp, (ieee_from_signed $a, (result_type))>;
def : UnaryMeaning<uint_to_fp, (ieee_from_unsigned $a, (result_type))>;
def : UnaryMeaning<fp_to_sint, (ieee_to_signed $a, (result_type))>;
def : UnaryMeaning<fp_to_uint, (ieee_to_unsigned $a, (result_type))>;

// (value, width): the nearest integer that fits, and 0 for a NaN.
def ieee_saturate_signed : BinaryHelper<(bv_if (is_poison (ieee_to_signed:$exact $a, $b)),
  (bv_if (ieee_is_nan $a), 0, (bv_if (bv_sign $a), (bv_least:$least (bv_zext 0, $b)), (bv_not $least))),
  $exact)>;
def ieee_saturate_unsigned : BinaryHelper<(bv_if (is_poison (ieee_to_unsigned:$exact $a, $b)),
  (bv_sext (bv_not (bv_or (ieee_is_nan $a), (bv_sign $a))), $b), $exact)>;
def : BinaryMeaning<fp_to_sint_sat, (bv_sext (ieee_saturate_signed $a, $b), (result_type))>;
def : BinaryMeaning<fp_to_uint_sat, (bv_zext (ieee_saturate_unsigned $a, $b), (result_type))>;

multiclass NarrowFloatMeanings<ValueType type, SDNode from, SDNode to> {
  def : UnaryMeaning<from, (ieee_convert (type (bv_zext $a, 16)), (result_type))>;
  def : UnaryMeaning<to, (bv_zext (ieee_convert $a, type), (result_type))>;
}
defm : NarrowFloatMeanings<f16, f16_to_fp, fp_to_f16>;
defm : NarrowFloatMeanings<bf16, bf16_to_fp, fp_to_bf16>;

//===- Comparing and choosing ----------------------------------------------------------------===//

multiclass ConditionMeanings<string name, dag on_integers, dag on_floats> {
  defvar condition = !cast<CondCode>("SET" # name);
  defvar holds = (bv_if (ieee_is_float $a), on_floats, on_integers);
  def : Meaning<(setcc $a, $b, condition), (bv_zext holds, (result_type))>;
  def : Meaning<(selectcc $a, $b, $yes, $no, condition), (bv_if holds, $yes, $no)>;
}

// `ordered` is false for a NaN. The plain condition leaves that case open.
multiclass RelationMeanings<string name, dag signed, dag unsigned, dag ordered> {
  defvar unordered = (ieee_unordered $a, $b);
  defm : ConditionMeanings<name, signed, (bv_if unordered, (any_bits 1), ordered)>;
  defm : ConditionMeanings<"O" # name, unsigned, ordered>;
  defm : ConditionMeanings<"U" # name, unsigned, (bv_or unordered, ordered)>;
}
defm : RelationMeanings<"EQ", (bv_eq $a, $b), (bv_eq $a, $b), (ieee_eq $a, $b)>;
defm : RelationMeanings<"NE", (bv_ne $a, $b), (bv_ne $a, $b), (bv_or (ieee_lt $a, $b), (ieee_lt $b, $a))>;
defm : RelationMeanings<"LT", (bv_slt $a, $b), (bv_ult $a, $b), (ieee_lt $a, $b)>;
defm : RelationMeanings<"GT", (bv_slt $b, $a), (bv_ult $b, $a), (ieee_lt $b, $a)>;
defm : RelationMeanings<"LE", (bv_sle $a, $b), (bv_ule $a, $b), (bv_or (ieee_lt $a, $b), (ieee_eq $a, $b))>;
defm : RelationMeanings<"GE", (bv_sle $b, $a), (bv_ule $b, $a), (bv_or (ieee_lt $b, $a), (ieee_eq $a, $b))>;
defm : ConditionMeanings<"O", (i1 1), (bv_not (ieee_unordered $a, $b))>;
defm : ConditionMeanings<"UO", (i1 0), (ieee_unordered $a, $b)>;
foreach suffix = ["", "2"] in {
  defm : ConditionMeanings<"FALSE" # suffix, (i1 0), (i1 0)>;
  defm : ConditionMeanings<"TRUE" # suffix, (i1 1), (i1 1)>;
}

foreach operator = [select, vselect] in
  def : Meaning<(operator $condition, $yes, $no), (bv_if (bv_bit $condition, 0), $yes, $no)>;

//===- Putting values together and taking them apart -----------------------------------------===//

let IsWhole = true in {
  def : UnaryMeaning<bitconvert, (all_operands)>;
  def : BinaryMeaning<build_pair, (all_operands)>;
  def : Meaning<(build_vector), (all_operands)>;
  def : Meaning<(concat_vectors), (all_operands)>;
  def : UnaryMeaning<splat_vector, (bv_repeat (bv_zext $a, (bv_lane_width (result_type))), (result_type))>;
  def : UnaryMeaning<scalar_to_vector,
    (bv_with_part (any_bits (result_type)), (i32 0), 1, (bv_zext $a, (bv_lane_width (result_type))))>;
  def : BinaryMeaning<extract_element, (bv_part $a, $b, (result_type), (result_type))>;
  foreach operator = [extractelt, extract_subvector] in
    def : BinaryMeaning<operator, (bv_part $a, $b, (bv_lane_width $a), (result_type))>;
  foreach operator = [insertelt, insert_subvector] in
    def : Meaning<(operator $whole, $part, $index),
                  (bv_with_part $whole, $index, (bv_lane_width $whole), $part)>;
}

//===- Memory --------------------------------------------------------------------------------===//

// (address, width) and (address, value), for loads and stores and for the instructions that do them.
def memory_load : BinaryHelper<(memory_access "load", $b, $a, (bv_zext (bv_width (bv_zext 0, $b)), 32))>;
def memory_store : BinaryHelper<(memory_access "store", 0, $a, $b)>;
// The low bits of a load's result, extended as the load says.
def bv_as_loaded : UnaryHelper<(bv_if (has_flag "SIGN_EXTENDS"), (bv_sext $a, (result_type)),
  (bv_if (has_flag "ZERO_EXTENDS"), (bv_zext $a, (result_type)), (bv_any_ext $a, (result_type))))>;

let IsWhole = true in {
  def : Meaning<(ld $address), (bv_as_loaded (memory_load $address, (memory_width (result_type))))>;
  def : Meaning<(st $value, $address), (memory_store $address, (bv_zext $value, (memory_width $value)))>;
}

//===- Branches ------------------------------------------------------------------------------===//

// (condition, block), for branches and for the instructions that do them. A block has 32 bits.
def branch_to_if : BinaryHelper<(memory_access "branch", 0, $a, $b)>;

def : Meaning<(br $block), (branch_to_if (i1 1), $block)>;
def : Meaning<(brcond $condition, $block), (branch_to_if (bv_bit $condition, 0), $block)>;
