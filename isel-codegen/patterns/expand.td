// What an operation becomes where a target's action for it is to expand, or its type is too wide.

class Expansion<dag source, dag result> : Rewrite<Expand, source, result>;

foreach t = Integers # [i128, i256] in {
  defvar top = !sub(t.Size, 1);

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
}

foreach t = Floats in
  def : Expansion<(fsub t:$a, t:$b), (fadd $a, (fneg $b))>;

def : Expansion<(f32 (bf16_to_fp i32:$bits)), (bitconvert (shl $bits, (i32 16)))>;
// Rounds to the nearest even. A NaN keeps its top bits, and becomes quiet.
def : Expansion<(i32 (fp_to_bf16 f32:$x)),
  (srl (select (i1 (setcc $x, $x, SETUO)), (or (i32 (bitconvert:$bits $x)), 0x400000),
               (add (add $bits, (and (srl $bits, (i32 16)), 1)), 0x7fff)), (i32 16))>;
