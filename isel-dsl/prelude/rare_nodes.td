// Generic nodes that are expanded unless an action says otherwise. The prelude does not include this file.

#ifndef ISEL_RARE_NODES_TD
#define ISEL_RARE_NODES_TD

include "isel/prelude.td"

// Two fixed-point numbers, and a constant that counts their bits after the point. They round down.
def SDTFixedPointOp : SDTypeProfile<1, 3, SDTIntBinOp.Constraints # [SDTCisVT<3, i32>]>;
foreach operation = ["smulfix", "umulfix", "sdivfix", "udivfix"] in
  foreach name = [operation, operation # "sat"] in
    def name : SDNode<"ISD::" # !toupper(name), SDTFixedPointOp>;

// -1, 0 or 1, by whether the first operand is less, equal or greater.
def SDTThreeWayOp : SDTypeProfile<1, 2, [SDTCisInt<0>, SDTCisInt<1>, SDTCisSameAs<1, 2>] # SDTSameLanes>;
def scmp : SDNode<"ISD::SCMP", SDTThreeWayOp>;
def ucmp : SDNode<"ISD::UCMP", SDTThreeWayOp>;

// The nearest integer that the result's type has.
def SDTIntSaturateOp : SDTypeProfile<1, 1, [SDTCisInt<0>, SDTCisInt<1>] # SDTSameLanes>;
def truncssat_s : SDNode<"ISD::TRUNCATE_SSAT_S", SDTIntSaturateOp>;
def truncusat_u : SDNode<"ISD::TRUNCATE_USAT_U", SDTIntSaturateOp>;

// An `and` whose mask has another width. The bits that it lacks are set.
def ptrmask : SDNode<"ISD::PTRMASK", SDTIntShiftOp>;

def lround : SDNode<"ISD::LROUND", SDTFPToIntOp>;
def lrint : SDNode<"ISD::LRINT", SDTFPToIntOp>;

#ifdef ISEL_VERIFY

def bv_floor_sdiv : BinaryHelper<(bv_sub (bv_sdiv $a, $b),
  (bv_zext (bv_and (bv_ne (bv_srem $a, $b), 0), (bv_sign (bv_xor $a, $b))), $a))>;
def bv_saturate_unsigned : UnaryHelper<(bv_if (bv_exceeds_unsigned $a), -1, (bv_low_half $a))>;

multiclass FixedPointMeanings<bit signed, MeaningOperation narrow, SDNode product, SDNode quotient> {
  defvar widen = !if(signed, bv_signed, bv_unsigned);
  defvar operations = !if(signed, [bv_ule, bv_ashr, bv_floor_sdiv], [bv_ult, bv_lshr, bv_udiv]);
  defvar is_too_fine = (operations[0] (bv_width $a), $scale);
  def : Meaning<(product $a, $b, $scale),
    (poison_if is_too_fine, (narrow (operations[1] (bv_mul (widen $a), (widen $b)), $scale)))>;
  def : Meaning<(quotient $a, $b, $scale), (undefined_if (bv_or (bv_eq $b, 0), is_too_fine),
    (narrow (operations[2] (bv_shl (widen $a), $scale), (widen $b))))>;
}
defm : FixedPointMeanings<true, bv_low_half, smulfix, sdivfix>;
defm : FixedPointMeanings<false, bv_low_half, umulfix, udivfix>;
defm : FixedPointMeanings<true, bv_clamp_signed, smulfixsat, sdivfixsat>;
defm : FixedPointMeanings<false, bv_saturate_unsigned, umulfixsat, udivfixsat>;

class ThreeWayMeaning<SDNode operator, MeaningOperation less> : BinaryMeaning<operator,
  (bv_if (less $a, $b), -1, (bv_zext (bv_ne $a, $b), (result_type)))>;
def : ThreeWayMeaning<scmp, bv_slt>;
def : ThreeWayMeaning<ucmp, bv_ult>;

def : UnaryMeaning<truncusat_u, (bv_if (bv_eq (bv_zext (bv_zext:$cut $a, (result_type)), $a), $a), $cut, -1)>;
def : UnaryMeaning<truncssat_s, (bv_if (bv_eq (bv_sext (bv_sext:$cut $a, (result_type)), $a), $a), $cut,
  (bv_if (bv_sign $a), (bv_least $cut), (bv_not (bv_least $cut))))>;
def : BinaryMeaning<ptrmask, (bv_and $a, (bv_not (bv_zext (bv_not $b), $a)))>;
def : UnaryMeaning<lround, (ieee_to_signed (ieee_round_away $a), (result_type))>;
def : UnaryMeaning<lrint, (ieee_to_signed (ieee_round_even $a), (result_type))>;

#endif

#endif
