// What an operation becomes where a target's action for it is to expand, or its type is too wide.

class Expansion<dag source, dag result> : Rewrite<Expand, source, result>;

defvar FastMathFlags =
    ["NO_NANS", "NO_INFS", "NO_SIGNED_ZEROS", "RECIPROCAL", "CONTRACT", "APPROXIMATE", "REASSOCIATE"];

foreach t = [iWide] in {
  defvar top = (top_bit t);

  def : Expansion<(smin t:$a, t:$b), (select (i1 (setcc $a, $b, SETLT)), $a, $b)>;
  def : Expansion<(smax t:$a, t:$b), (select (i1 (setcc $a, $b, SETGT)), $a, $b)>;
  def : Expansion<(umin t:$a, t:$b), (select (i1 (setcc $a, $b, SETULT)), $a, $b)>;
  def : Expansion<(umax t:$a, t:$b), (select (i1 (setcc $a, $b, SETUGT)), $a, $b)>;
  def : Expansion<(abs t:$a), (sub (xor $a, (sra:$sign $a, (i32 top))), $sign)>;

  def : Expansion<(urem t:$a, t:$b), (sub $a, (mul (udiv $a, $b), $b))>;
  def : Expansion<(srem t:$a, t:$b), (sub $a, (mul (sdiv $a, $b), $b))>;
  // A negative factor adds 2^width times the other to the unsigned product.
  def : Expansion<(mulhs t:$a, t:$b),
                  (sub (sub (mulhu $a, $b), (and (sra $a, (i32 top)), $b)),
                       (and (sra $b, (i32 top)), $a))>;
  def : Expansion<(umullohi t:$a, t:$b), (results (mul $a, $b), (mulhu $a, $b))>;
  def : Expansion<(smullohi t:$a, t:$b), (results (mul $a, $b), (mulhs $a, $b))>;

  def : Expansion<(uaddo t:$a, t:$b), (results (add:$sum $a, $b), (i1 (setcc $sum, $a, SETULT)))>;
  def : Expansion<(usubo t:$a, t:$b), (results (sub $a, $b), (i1 (setcc $a, $b, SETULT)))>;
  def : Expansion<(uaddo_carry t:$a, t:$b, i1:$carry),
                  (results (add:$sum (add:$partial $a, $b), (zext $carry)),
                           (or (i1 (setult $partial, $a)), (i1 (setult $sum, $partial))))>;
  def : Expansion<(usubo_carry t:$a, t:$b, i1:$borrow),
                  (results (sub:$rest (sub:$partial $a, $b), (zext $borrow)),
                           (or (i1 (setult $a, $b)), (i1 (setult $partial, $rest))))>;
  // The result overflowed if it moved the wrong way.
  def : Expansion<(saddo t:$a, t:$b),
                  (results (add:$sum $a, $b),
                           (xor (i1 (setcc $sum, $a, SETLT)), (setcc $b, 0, SETLT)))>;
  def : Expansion<(ssubo t:$a, t:$b),
                  (results (sub:$rest $a, $b),
                           (xor (i1 (setcc $rest, $a, SETLT)), (setcc $b, 0, SETGT)))>;
  def : Expansion<(umulo t:$a, t:$b), (results (mul $a, $b), (i1 (setcc (mulhu $a, $b), 0, SETNE)))>;
  def : Expansion<(smulo t:$a, t:$b),
    (results (mul:$low $a, $b), (i1 (setcc (mulhs $a, $b), (sra $low, (i32 top)), SETNE)))>;

  def : Expansion<(uaddsat t:$a, t:$b), (or (add:$sum $a, $b), (sext (i1 (setcc $sum, $a, SETULT))))>;
  def : Expansion<(usubsat t:$a, t:$b), (sub (umax $a, $b), $b)>;
  // On overflow the wrapped result has the wrong sign, which tells the limit that was passed.
  foreach pair = [[saddsat, saddo], [ssubsat, ssubo]] in
    def : Expansion<(pair[0] t:$a, t:$b),
                    (select (i1 (result 1, (pair[1]:$wrapped $a, $b))),
                            (xor (sra (result 0, $wrapped), (i32 top)), (shl 1, (i32 top))),
                            (result 0, $wrapped))>;

  def : Expansion<(ctlz_zero_undef t:$a), (ctlz $a)>;
  def : Expansion<(cttz_zero_undef t:$a), (cttz $a)>;
  def : Expansion<(select i1:$c, t:$a, t:$b),
                  (xor (and (xor (freeze $a), (freeze:$other $b)), (sub 0, (zext $c))), $other)>;
  def : Expansion<(sext_inreg t:$a, iM), (sra (shl $a, (i32 (more_bits t, iM))), (i32 (more_bits t, iM)))>;
}

// A shift saturates if shifting back does not give the value.
class SaturatingShift<SDNode operator, SDNode back, dag limit> : Expansion<(operator iN:$a, iN:$n),
  (select (i1 (seteq (back (shl:$moved $a, (i32 (zext:$amount $n))), $amount), $a)), $moved, limit)>;
defvar sign_only = (shl (iN 1), (i32 (top_bit iN)));
def : SaturatingShift<sshlsat, sra, (select (i1 (setlt $a, 0)), sign_only, (sub sign_only, 1))>;
def : SaturatingShift<ushlsat, srl, (sub (iN 0), 1)>;

// The side that fills in moves in two steps, since a shift by the whole width is poison.
defvar turn = (urem $n, (i32 (width_of iWide)));
defvar rest_of_turn = (sub (i32 (top_bit iWide)), turn);
multiclass Funnel<dag to_left, dag to_right, dag low> {
  def : Expansion<to_left, (or (shl $a, turn), (srl (srl low, (i32 1)), rest_of_turn))>;
  def : Expansion<to_right, (or (shl (shl $a, (i32 1)), rest_of_turn), (srl low, turn))>;
}
defm : Funnel<(fshl iWide:$a, iWide:$b, i32:$n), (fshr iWide:$a, iWide:$b, i32:$n), (iWide $b)>;
defm : Funnel<(rotl iWide:$a, i32:$n), (rotr iWide:$a, i32:$n), (iWide $a)>;
def : Expansion<(fshl i1:$a, i1:$_low, i32:$_amount), (i1 $a)>;
def : Expansion<(fshr i1:$_high, i1:$b, i32:$_amount), (i1 $b)>;

// Long multiplication on halves. No sum can overflow.
class Product<dag a, dag b> { dag Whole = (iEven (build_pair (mul a, b), (mulhu a, b))); }
defvar first_sum = (add Product<a_low, b_high>.Whole, (srl Product<a_low, b_low>.Whole, half_bits));
def : Expansion<(mulhu iEven:$a, iEven:$b),
  (add (add Product<a_high, b_high>.Whole, (srl first_sum, half_bits)),
       (srl (add Product<a_high, b_low>.Whole, (zext (iHalf (trunc first_sum)))), half_bits))>;

// For a machine that holds an integer and its halves in registers of one kind.
foreach t = [i8, i16, i32, i64] in {
  defvar whole = !cast<ValueType>("i" # !mul(t.Size, 2));
  def : Expansion<(t (extract_element whole:$a, (i32 0))), (trunc $a)>;
  def : Expansion<(t (extract_element whole:$a, (i32 1))), (trunc (srl $a, (i32 t.Size)))>;
  def : Expansion<(whole (build_pair t:$low, t:$high)), (or (zext $low), (shl (anyext $high), (i32 t.Size)))>;
}

def iResult : AnyInteger<2> { let Samples = [2, 32]; }
class ThreeWay<SDNode operator, CondCode greater, CondCode less> : Expansion<(iResult (operator iN:$a, iN:$b)),
  (sub (zext (i1 (setcc $a, $b, greater))), (zext (i1 (setcc $a, $b, less))))>;
def : ThreeWay<scmp, SETGT, SETLT>;
def : ThreeWay<ucmp, SETUGT, SETULT>;

def iCut : AnyInteger { let Samples = [1, 5, 32]; }
def iUncut : AnyInteger { let Samples = [5, 64]; }
class Saturation<SDNode operator, SDNode extend, dag limit> : Expansion<(iCut (operator iUncut:$a)),
  (select (i1 (seteq (iUncut (extend (iCut (extend:$cut $a)))), $a)), $cut, limit)>;
def : Saturation<truncusat_u, zext, Ones<iCut>.Value>;
def : Saturation<truncssat_s, sext,
                 (xor (shl (iCut 1), (i32 (top_bit iCut))), (sext (i1 (setge $a, 0))))>;

// A mask that is narrower than the pointer leaves its other bits alone.
def : Expansion<(ptrmask iUncut:$pointer, iCut:$mask),
                (and $pointer, (xor (zext (xor $mask, Ones<iCut>.Value)), Ones<iUncut>.Value))>;
