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
  def : Expansion<(sdiv t:$n, ImmLeaf<t, [{ imm > 1 && bits.is_power_of_two() }]>:$d),
                  (sra (add $n, (srl (sra $n, top), (i32 (other_bits $d)))),
                       (i32 (divisor_log2 $d)))>;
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
