// Division by a constant, as a multiplication; and signed division, as unsigned.

def divisor_log2 : SDNodeXForm<imm, [{ bits.ilog2() }]>;
def other_bits : SDNodeXForm<imm, [{ dag.ty(node).bits() - bits.ilog2() }]>;
def opposite : SDNodeXForm<imm, [{ imm.wrapping_neg() }]>;

class Reciprocal<string kind> {
  string Call = "Reciprocal::" # kind # "(dag, node)";
  SDNodeXForm Factor = SDNodeXForm<imm, Call # ".factor">;
  SDNodeXForm Shift = SDNodeXForm<imm, Call # ".shift">;
}
def Unsigned : Reciprocal<"unsigned">;
def Signed : Reciprocal<"signed">;

// A divisor above 2 and no power of two, by whether its reciprocal's factor needs one more bit.
class Divisor<ValueType t, Reciprocal reciprocal, string number, bit overflows> : PatLeaf<(t imm),
  "dag.as_" # number # "(node).is_some_and(|d| d > 2 && d & (d - 1) != 0) && "
    # !if(overflows, "", "!") # reciprocal.Call # ".overflows">;

foreach t = [i32, i64] in {
  defvar top = (i32 !sub(t.Size, 1));

  defvar factor = (t (Unsigned.Factor $d));
  defvar shift = (i32 (Unsigned.Shift $d));
  def : Expansion<(udiv t:$n, Divisor<t, Unsigned, "unsigned", false>:$d),
                  (srl (mulhu $n, factor), shift)>;
  // The factor's top bit adds $n once more. Halving the difference keeps the sum from overflowing.
  def : Expansion<(udiv t:$n, Divisor<t, Unsigned, "unsigned", true>:$d),
                  (srl (add (srl (sub $n, (mulhu:$high $n, factor)), (i32 1)), $high), shift)>;
  def : Expansion<(udiv t:$n, PowerOfTwo<t>:$d), (srl $n, (i32 (divisor_log2 $d)))>;

  // A shift rounds down, and adding the sign bit makes that toward zero.
  defvar high = (mulhs $n, (t (Signed.Factor $d)));
  foreach overflows = [false, true] in
    def : Expansion<(sdiv t:$n, Divisor<t, Signed, "signed", overflows>:$d),
                    (add (sra !if(overflows, (add high, $n), high), (i32 (Signed.Shift $d))),
                         (srl $n, top))>;
  def : Expansion<(sdiv t:$n, ImmLeaf<t, [{ imm > 2 && bits.is_power_of_two() }]>:$d),
                  (sra (add $n, (srl (sra $n, top), (i32 (other_bits $d)))),
                       (i32 (divisor_log2 $d)))>;
  def : Expansion<(sdiv t:$n, 2), (sra (add $n, (srl $n, top)), (i32 1))>;
  def : Expansion<(sdiv t:$n, 1), (t $n)>;
  def : Expansion<(sdiv t:$n, ImmLeaf<t, [{ imm < 0 && !bits.is_power_of_two() }]>:$d),
                  (sub 0, (sdiv $n, (opposite $d)))>;
}

defvar sign_bit = (i32 (top_bit iWide));
def : Expansion<(sdiv iWide:$n, iWide:$d),
                (sub (xor (udiv (abs $n), (abs $d)), (sra:$sign (xor $n, $d), sign_bit)), $sign)>;
foreach t = [i32, i64] in
  def : Expansion<(srem t:$n, Variable<t>:$d),
    (sub (xor (urem (abs $n), (abs $d)), (sra:$sign $n, (i32 !sub(t.Size, 1)))), $sign)>;

// No target divides more than 64 bits, but some constants need no division. Such a constant is in pieces,
// and what the results compute from it is folded.
class WideDivisor<string test> : PatLeaf<(iAbove64 srcvalue), "divisors::" # test # "(dag, node)">;
defvar power = WideDivisor<"is_power_of_two">;
defvar negated_power = WideDivisor<"is_negated_power_of_two">;
defvar shift = (i32 (trunc (cttz $d)));
defvar low_bits = (xor (shl Ones<iAbove64>.Value, shift), Ones<iAbove64>.Value);
def : Rewrite<Split, (udiv iAbove64:$n, power:$d), (srl $n, shift)>;
def : Rewrite<Split, (urem iAbove64:$n, power:$d), (and $n, low_bits)>;

// A shift rounds down, so a negative dividend is raised first. The least number is a power of two as well,
// and must meet the negated one's rewrite.
defvar bias = (and (sra $n, (i32 (top_bit iAbove64))), low_bits);
defvar quotient = (sra (add $n, bias), shift);
let AddedComplexity = 1 in
def : Rewrite<Split, (sdiv iAbove64:$n, negated_power:$d), (sub 0, quotient)>;
def : Rewrite<Split, (sdiv iAbove64:$n, power:$d), quotient>;
foreach divisor = [negated_power, power] in
  def : Rewrite<Split, (srem iAbove64:$n, divisor:$d), (sub (and (add $n, bias), low_bits), bias)>;

// Horner's rule over the halves. The divisor has 16 bits at most, so an `i32` holds each step.
def iReduced : AnyInteger<128, 8192, 2> { let Samples = [128]; }
def iReducedHalf : HalfOf<iReduced>;
class Residue<dag half> { dag Value = (i32 (trunc (urem half, (iReducedHalf (trunc $d))))); }
def : Rewrite<Split, (urem iReduced:$n, PatLeaf<(iReduced srcvalue), [{ divisors::is_short(dag, node) }]>:$d),
              (zext (urem (add (mul Residue<(iReducedHalf (extract_element $n, (i32 1)))>.Value,
                                    (add Residue<Ones<iReducedHalf>.Value>.Value, 1)),
                               Residue<(iReducedHalf (extract_element $n, (i32 0)))>.Value),
                          (i32 (trunc $d))))>;
