// Products and quotients of fixed-point numbers, in an integer that holds them exactly. They round down.

def iFixed : AnyInteger<1, 4096> { let Samples = [4]; }
def iExact : TwiceOf<iFixed>;

// The least number over -1 needs one more bit.
class QuotientFits<SDNode operator, ValueType exact, bit signed>
    : PatFrag<(ops node:$a, node:$b, node:$scale), (operator $a, $b, $scale),
      "u64::from(dag.ty(node).bits()) + dag.payload(dag.operand(node, 2)) + " # !if(signed, 1, 0)
        # " <= " # exact.Size>;

multiclass FixedPoint<bit signed, SDNode narrow, SDNode product, SDNode quotient> {
  defvar extend = !if(signed, sext, zext);
  defvar shift = !if(signed, sra, srl);
  def : Expansion<(product iFixed:$a, iFixed:$b, (i32 imm:$scale)),
                  (narrow (shift (mul (iExact (extend $a)), (extend $b)), $scale))>;

  // Division is dear, so it gets the narrowest type that will do.
  foreach exact = [i16, i32, i64, iExact] in {
    defvar dividend = (shl (exact (extend (freeze $a))), $scale);
    defvar divisor = (exact (extend $b));
    defvar rounded_up = (and (i1 (setne (mul $cut, divisor), dividend)), (setlt (xor $a, $b), 0));
    defvar operator = !if(!eq(exact, iExact), !cast<SDPatternOperator>(quotient),
                          QuotientFits<quotient, exact, signed>);
    def : Expansion<(operator iFixed:$a, iFixed:$b, (i32 imm:$scale)),
                    (narrow !if(signed, (add (sdiv:$cut dividend, divisor), (sext rounded_up)),
                                (udiv dividend, divisor)))>;
  }
}
defm : FixedPoint<true, trunc, smulfix, sdivfix>;
defm : FixedPoint<false, trunc, umulfix, udivfix>;
defm : FixedPoint<true, truncssat_s, smulfixsat, sdivfixsat>;
defm : FixedPoint<false, truncusat_u, umulfixsat, udivfixsat>;
