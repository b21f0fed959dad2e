// An operation on an integer that is too wide, by its halves.

def Split : RewritePhase;
class ByHalves<dag source, dag low, dag high> : Rewrite<Split, source, (iEven (build_pair low, high))>;

foreach operator = [and, or, xor] in
  def : ByHalves<(operator iEven:$a, iEven:$b), (operator a_low, b_low), (operator a_high, b_high)>;
def : ByHalves<(select i1:$c, iEven:$a, iEven:$b), (select $c, a_low, b_low), (select $c, a_high, b_high)>;

multiclass Carried<SDNode plain, SDNode first, SDNode next> {
  defvar start = (first:$low a_low, b_low);
  defvar high = (iHalf (result 0, (next:$high a_high, b_high, (i1 (result 1, $low)))));
  def : ByHalves<(plain iEven:$a, iEven:$b), (iHalf (result 0, start)), high>;
  def : Rewrite<Split, (first iEven:$a, iEven:$b),
    (results (iEven (build_pair (iHalf (result 0, start)), high)), (i1 (result 1, $high)))>;
  def : Rewrite<Split, (next iEven:$a, iEven:$b, i1:$carry),
    (results (iEven (build_pair (iHalf (result 0, (next:$low a_low, b_low, $carry))), high)),
             (i1 (result 1, $high)))>;
}
defm : Carried<add, uaddo, uaddo_carry>;
defm : Carried<sub, usubo, usubo_carry>;

def iSource : AnyInteger { let Samples = [1, 3, 8, 12, 48]; }
class Extension<SDNode extend, string order> : PatFrag<(ops node:$a), (extend $a), [{
  let whole = dag.ty(node).bits();
  let source = dag.ty(dag.operand(node, 0)).bits();
  source < whole && 2 * source }] # order # " whole">;
def : ByHalves<(iEven (Extension<anyext, "<="> iSource:$a)), (iHalf (anyext $a)), (iHalf (undef))>;
def : ByHalves<(iEven (Extension<zext, "<="> iSource:$a)), (iHalf (zext $a)), (iHalf 0)>;
def : ByHalves<(iEven (Extension<sext, "<="> iSource:$a)), (iHalf (sext:$low $a)),
               (sra $low, (i32 (top_bit iHalf)))>;
// The source reaches into the high half.
defvar unclean = (iHalf (extract_element (iEven (anyext $a)), (i32 1)));
defvar unused = (i32 (more_bits iEven, iSource));
def : ByHalves<(iEven (Extension<zext, ">"> iSource:$a)), (iHalf (trunc $a)),
               (and unclean, (srl Ones<iHalf>.Value, unused))>;
def : ByHalves<(iEven (Extension<sext, ">"> iSource:$a)), (iHalf (trunc $a)),
               (sra (shl unclean, unused), unused)>;

def : ByHalves<(bitreverse iEven:$a), (bitreverse a_high), (bitreverse a_low)>;

def iBytePairs : AnyInteger<32, 8192, 32>;
def iBytes : HalfOf<iBytePairs>;
def : Rewrite<Split, (bswap iBytePairs:$a),
              (iBytePairs (build_pair (bswap (iBytes (extract_element $a, (i32 1)))),
                                      (bswap (iBytes (extract_element $a, (i32 0))))))>;

def : ByHalves<(mul iEven:$a, iEven:$b), (mul a_low, b_low),
               (add (add (mulhu a_low, b_low), (mul a_low, b_high)), (mul a_high, b_low))>;

// Only a width that is a power of two is split. Bits cross in two steps, since a shift by the whole
// width is poison.
defvar last = (i32 (top_bit iHalf));
defvar within = (and $n, last);
defvar is_short = (i1 (setult $n, half_bits));
class Crossing<SDNode backward, dag source> {
  dag Bits = (backward (backward source, (i32 1)), (xor within, last));
}
def : ByHalves<(shl iEven:$a, i32:$n), (select is_short, (shl a_low, within), (iHalf 0)),
               (select is_short, (or (shl a_high, within), Crossing<srl, a_low>.Bits),
                       (shl a_low, within))>;
foreach shift = [srl, sra] in
  def : ByHalves<(shift iEven:$a, i32:$n),
                 (select is_short, (or (srl a_low, within), Crossing<shl, a_high>.Bits),
                         (shift a_high, within)),
                 (select is_short, (shift a_high, within),
                         !if(!eq(shift, sra), (sra a_high, last), (iHalf 0)))>;

// A constant amount picks its case at once. Each split of the other cases would multiply their nodes.
class ShiftedBy<SDNode shift, string test> : PatFrag<(ops node:$a, node:$n), (shift $a, $n), [{
  let amount = dag.payload(dag.operand(node, 1));
  let half = u64::from(dag.ty(node).bits() / 2);
  }] # test>;
defvar short_amount = "0 < amount && amount < half";
defvar long_amount = "half < amount && amount < 2 * half";
defvar amount = (i32 imm:$n);
defvar crossing_amount = (i32 (more_bits iHalf, $n));
defvar excess = (i32 (more_bits $n, iHalf));

def : ByHalves<(ShiftedBy<shl, short_amount> iEven:$a, amount), (shl a_low, $n),
               (or (shl a_high, $n), (srl a_low, crossing_amount))>;
def : ByHalves<(ShiftedBy<shl, "amount == half"> iEven:$a, (i32 imm)), (iHalf 0), a_low>;
def : ByHalves<(ShiftedBy<shl, long_amount> iEven:$a, amount), (iHalf 0), (shl a_low, excess)>;
foreach shift = [srl, sra] in {
  defvar fill = !if(!eq(shift, sra), (sra a_high, last), (iHalf 0));
  def : ByHalves<(ShiftedBy<shift, short_amount> iEven:$a, amount),
                 (or (srl a_low, $n), (shl a_high, crossing_amount)), (shift a_high, $n)>;
  def : ByHalves<(ShiftedBy<shift, "amount == half"> iEven:$a, (i32 imm)), a_high, fill>;
  def : ByHalves<(ShiftedBy<shift, long_amount> iEven:$a, amount), (shift a_high, excess), fill>;
}

// Each count must fit in a half.
def iCounted : AnyInteger<8, 8192, 2> { let Samples = [8, 64]; }
def iCount : HalfOf<iCounted>;
defvar count_low = (iCount (extract_element $a, (i32 0)));
defvar count_high = (iCount (extract_element $a, (i32 1)));
class Count<SDNode operator, dag count>
    : Rewrite<Split, (operator iCounted:$a), (iCounted (build_pair count, (iCount 0)))>;
class CountFrom<SDNode operator, SDNode of_nonzero, dag first, dag second>
    : Count<operator, (select (i1 (setne first, 0)), (of_nonzero first),
                              (add (operator second), (iCount (width_of iCount))))>;
def : Count<ctpop, (add (ctpop count_low), (ctpop count_high))>;
foreach operator = [ctlz, ctlz_zero_undef] in
  def : CountFrom<operator, ctlz_zero_undef, count_high, count_low>;
foreach operator = [cttz, cttz_zero_undef] in
  def : CountFrom<operator, cttz_zero_undef, count_low, count_high>;

class Comparison<CondCode condition, dag result>
    : Rewrite<Split, (i1 (setcc iEven:$a, iEven:$b, condition)), result>;
def : Comparison<SETEQ, (and (i1 (seteq a_low, b_low)), (seteq a_high, b_high))>;
def : Comparison<SETNE, (or (i1 (setne a_low, b_low)), (setne a_high, b_high))>;
foreach order = ["LT", "LE", "GT", "GE"] in
  foreach sign = ["", "U"] in {
    defvar whole = !cast<CondCode>("SET" # sign # order);
    def : Comparison<whole, (select (i1 (seteq a_high, b_high)),
                                    (i1 (setcc a_low, b_low, !cast<CondCode>("SETU" # order))),
                                    (setcc a_high, b_high, whole))>;
  }
