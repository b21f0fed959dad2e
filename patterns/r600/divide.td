// Division of unsigned integers, by a reciprocal that Newton's method refines.

// Of an estimate of 2^n over the divisor, from below, and the divisor: a better one.
def refine_reciprocal : Node<"REFINE_RECIPROCAL", SDTIntBinOp>;
// Of a quotient that may be too small, its remainder and the divisor: the next two, if they fit.
def next_quotient : Node<"NEXT_QUOTIENT",
                         SDTypeProfile<2, 3, SDTIntTernaryOp.Constraints # [SDTCisSameAs<0, 4>]>>;

multiclass Division<ValueType type, RewritePhase phase, dag inverse> {
  def : Rewrite<phase, (refine_reciprocal type:$r, type:$d),
                (add $r, (mulhu $r, (mul (sub 0, $d), $r)))>;
  def : Rewrite<phase, (next_quotient type:$q, type:$r, type:$d),
                (results (add $q, (zext (i1 (setuge:$fits $r, $d)))),
                         (select $fits, (sub $r, $d), $r))>;
  // The first quotient falls short by 2 at most.
  def : Rewrite<Expand, (udivrem type:$n, type:$d),
    (next_quotient (result 0, (next_quotient:$once (mulhu:$q $n, inverse), (sub $n, (mul $q, $d)), $d)),
                   (result 1, $once), $d)>;

  // A constant divisor has a cheaper, generic expansion.
  defvar variable = Such<type, [{ dag.as_bits(node).is_none_or(|bits| bits == 0) }]>;
  def : Rewrite<Expand, (udiv type:$n, variable:$d), (result 0, (udivrem $n, $d))>;
  def : Rewrite<Expand, (urem type:$n, variable:$d), (result 1, (udivrem $n, $d))>;
}

// The scales are just below 2^32 and 2^64, so that rounding never makes the estimate too large.
defm : Division<i32, Legalize,
  (refine_reciprocal (fp_to_uint (fmul (reciprocal (uint_to_fp $d)), 0x4f7ffffe)), $d)>;
defm : Division<i64, Expand,
  (refine_reciprocal (refine_reciprocal
    (fp_to_uint (fmul (reciprocal (fadd (fmul (f32 (uint_to_fp (high_word $d))), Pow2<32>.Bits),
                                        (uint_to_fp (low_word $d)))), 0x5f7ffffc)), $d), $d)>;
