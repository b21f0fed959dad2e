// Reciprocals, roots, powers, logarithms and sines, from the hardware's approximations.

def reciprocal : Node<"RECIPROCAL", AllOfType<f32, 1, 1>>;
def int_r600_recipsqrt_ieee : Intrinsic<[llvm_anyfloat_ty], [LLVMMatchType<0>], [IntrNoMem]>;
// It gives the largest finite number in the place of infinity.
def int_r600_recipsqrt_clamped : Intrinsic<[llvm_anyfloat_ty], [LLVMMatchType<0>], [IntrNoMem]>;

defm RECIP_IEEE : Op1In<TranscendentalFamilies, reciprocal, Float>;
defm RECIPSQRT_IEEE : Op1In<TranscendentalFamilies, int_r600_recipsqrt_ieee, Float>;
defm RECIPSQRT_CLAMPED : Op1In<TranscendentalFamilies, int_r600_recipsqrt_clamped, Float>;
defm EXP_IEEE : Op1In<TranscendentalFamilies, fexp2, Float>;
defm LOG_IEEE : Op1In<TranscendentalFamilies, flog2, Float>;

def : Rewrite<Expand, (fdiv f32:$n, f32:$d), (fmul $n, (reciprocal $d))>;
def : Rewrite<Expand, (fsqrt f32:$a), (reciprocal (int_r600_recipsqrt_ieee $a))>;
// The legacy product makes any power of 1, and anything to the power of 0, come out as 1.
def : Rewrite<Expand, (fpow Such<f32, [{ is_sign_clear(dag, node) }]>:$base, f32:$power),
              (fexp2 (fmul_legacy $power, (flog2 $base)))>;

class Approximate<SDNode operator, int count> : WithOperands<operator, count,
  [{ dag.flags(node).contains(NodeFlags::APPROXIMATE) }]>;

def : Rewrite<Expand, (Approximate<frem, 2> f32:$n, f32:$d),
              (fsub $n, (fmul (ftrunc (fdiv $n, $d)), $d))>;

// The factors are the logarithms of 2.
def : Rewrite<Expand, (flog f32:$a), (fmul (flog2 $a), 0x3f317218)>;
def : Rewrite<Expand, (flog10 f32:$a), (fmul (flog2 $a), 0x3e9a209b)>;

// `factor` is the binary logarithm of the base: `head` its first 12 bits, and `tail` the rest.
multiclass Exponential<SDNode operator, int factor, int head, int tail> {
  def : Rewrite<Expand, (Approximate<operator, 1> f32:$a), (fexp2 (fmul $a, factor))>;
  // The power would magnify the product's rounding error, so the heads are multiplied apart, which
  // is exact. Beyond 128 either way the result is the same, and an infinity has no tail.
  def : Rewrite<Expand, (operator f32:$a),
    (fmul (fexp2 (fmul (f32 (bitconvert:$high
      (and (i32 (bitconvert (fmin_legacy:$x Pow2<7>.Bits,
                                            (fmax_legacy !or(SignBit, Pow2<7>.Bits), $a)))),
           0xfffff000))), head)),
          (fexp2 (fadd (fmul $high, tail), (fmul (fsub $x, $high), factor))))>;
}
defm : Exponential<fexp, 0x3fb8aa3b, 0x3fb8a000, 0x39a3b296>;
defm : Exponential<fexp10, 0x40549a78, 0x40549000, 0x3a2784bd>;

// The hardware takes an angle within half a turn of 0: in radians on R600, and later in turns.
multiclass Trigonometric<SDNode operator> {
  def reduced_#NAME : Node<NAME, AllOfType<f32, 1, 1>>;
  defvar reduced = !cast<SDNode>("reduced_" # NAME);
  defvar turns = (fadd (fract (fadd (fmul $a, 0x3e22f983), FloatHalf)), !or(SignBit, FloatHalf));
  defm NAME : Op1In<TranscendentalFamilies, reduced, Float>;
  def : Rewrite<Expand, (operator f32:$a), (reduced (fmul turns, 0x40c90fdb))>, Requires<[IsR600]>;
  def : Rewrite<Expand, (operator f32:$a), (reduced turns)>, Requires<[IsR700Plus]>;
}
defm SIN : Trigonometric<fsin>;
defm COS : Trigonometric<fcos>;
