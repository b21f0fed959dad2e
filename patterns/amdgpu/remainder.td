// Remainders of floats. They are exact and need no loop: the dividend's power of two is reduced by
// repeated squaring, modulo the divisor's significand.

foreach type = FloatTypes in
  def : Rewrite<Expand, (Flagged<frem, "APPROXIMATE"> type:$n, type:$d),
                (fma (fneg (ftrunc (fdiv $n, $d))), $d, $n)>;

// Each of these takes a modulus and its reciprocal last, and gives a residue of either sign that is
// hardly more than half the modulus. The first takes a number whose quotient is far from needing a
// float's whole precision. The next two take residues.
def residue : SDNode<"GCNISD::RESIDUE", SDTFPTernaryOp>;
def residue_of_square : SDNode<"GCNISD::RESIDUE_OF_SQUARE", SDTFPTernaryOp>;
def residue_of_product : SDNode<"GCNISD::RESIDUE_OF_PRODUCT",
  SDTypeProfile<1, 4, SDTFPTernaryOp.Constraints # [SDTCisSameAs<0, 4>]>>;
// Of a fraction from `frexp` and an exponent: that of the significand times 2 to the exponent.
def residue_of_scaled : SDNode<"GCNISD::RESIDUE_OF_SCALED", SDTypeProfile<1, 4,
  [SDTCisFP<0>, SDTCisSameAs<0, 1>, SDTCisVT<2, i32>, SDTCisSameAs<0, 3>, SDTCisSameAs<0, 4>]>>;

// `reciprocal` is that of $m. After `squarings` halvings, any exponent is small enough for `residue`.
multiclass Remainder<ValueType type, int squarings, dag reciprocal> {
  defvar precision = !add(FloatFacts<type>.Fraction, 1);

  def : Rewrite<Legalize, (residue type:$a, type:$m, type:$inverse),
                (fma (fneg (froundeven (fmul $a, $inverse))), $m, $a)>;
  def : Rewrite<Legalize, (residue_of_square type:$a, type:$m, type:$inverse),
                (residue_of_product $a, $a, $m, $inverse)>;
  // The product is a rounded part and the rest. The first quotient is not quite the nearest, and
  // with four times the modulus a float still holds what that leaves.
  def : Rewrite<Legalize, (residue_of_product type:$a, type:$b, type:$m, type:$inverse),
                (fadd (fma (fneg (froundeven (fmul
                  (fadd (residue:$high (fmul:$product $a, $b), (fmul $m, Pow2<type, 2>.Value),
                                       (fmul $inverse, Pow2<type, -2>.Value)),
                        (fma:$low $a, $b, (fneg $product))), $inverse))), $m, $high), $low)>;

  defvar root = (residue (fldexp Pow2<type, 0>.Value, (srl $k, (i32 squarings))), $m, $inverse);
  defvar low_bits = (and $k, !sub(!shl(1, squarings), 1));
  def : Rewrite<Legalize, (residue_of_scaled type:$fraction, i32:$k, type:$m, type:$inverse),
    (residue_of_product (residue (fldexp $fraction, (add low_bits, precision)), $m, $inverse),
      !foldl(root, !range(squarings), power, _, (residue_of_square power, $m, $inverse)),
      $m, $inverse)>;

  // A modulus of 0 and an infinite dividend come to a NaN by themselves. The test for 0 follows the
  // denormal mode.
  def : Rewrite<Expand, (frem type:$n, type:$d),
    (select (i1 (setolt (fabs:$x $n), (fabs:$y $d))), $n,
            (fcopysign
              (fldexp (fadd (residue_of_scaled:$rest
                (result 0, (ffrexp:$of_x $x)),
                (sub (result 1, $of_x), (i32 (result 1, (ffrexp:$of_y $y)))),
                (select:$m (i1 (setogt $y, 0)), (fldexp (result 0, $of_y), (i32 precision)), 0),
                reciprocal),
                            (select (i1 (setolt $rest, 0)), $m, 0)),
                      (sub (i32 (result 1, $of_y)), precision)), $n))>;
}
defm : Remainder<f32, 3, (int_amdgcn_rcp $m)>;
defm : Remainder<f64, 5, TwiceRefined<(f64 $m)>.Reciprocal>;

// A quotient of two f16 has at most 40 bits, which two steps take.
def : Rewrite<Expand, (frem f16:$n, f16:$d),
  (fpround (fcopysign
    (select (i1 (setolt (fabs:$x (f32 (fpextend:$dividend $n))), (fabs:$y (fpextend $d)))), $x,
            (fadd (residue:$r (residue $x, (fmul $y, Pow2<f32, 20>.Value),
                                       (fmul (int_amdgcn_rcp:$inverse $y), Pow2<f32, -20>.Value)),
                              $y, $inverse),
                  (select (i1 (setolt $r, 0)), $y, 0))), $dividend))>;
