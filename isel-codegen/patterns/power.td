// Powers of any base: by repeated squaring, or from the target's power of a base whose sign is clear.

class Exponent<code condition>
    : FPImmLeaf<f32, "{ let y = f32::from_bits(bits as u32); " # condition # " }">;
def never_nan_power : PatFrag<(ops node:$x, node:$y), (fpow $x, $y),
                              [{ dag.flags(node).contains(NodeFlags::NO_NANS) }]>;

defvar magnitude = (fpow (fabs $x), $y);
defvar one_half = (f32 0x3f000000);
defvar is_odd = (i1 (setoeq (fabs (fsub (fmul:$half $y, one_half), (ftrunc $half))), one_half));
defvar signed_power = (fcopysign magnitude, (f32 (select is_odd, $x, 0)));

// A finite, negative number has only whole powers.
defvar has_no_roots = (and (i1 (setolt $x, 0)), (i1 (setune $x, 0xff800000)));
defvar not_a_number = (f32 0x7fc00000);

def : Expansion<(fpow f32:$x, Exponent<"y % 2.0 == 0.0">:$y), magnitude>;
def : Expansion<(fpow f32:$x, Exponent<"y.abs() % 2.0 == 1.0">:$y), (fcopysign magnitude, $x)>;
def : Expansion<(fpow f32:$x, Exponent<"y.is_normal() && y.fract() != 0.0">:$y),
                (select has_no_roots, not_a_number, magnitude)>;
def : Expansion<(never_nan_power f32:$x, f32:$y), signed_power>;
def : Expansion<(fpow f32:$x, f32:$y),
  (select (and has_no_roots, (i1 (setune (ftrunc $y), $y))), not_a_number, signed_power)>;

def : Expansion<(fpowi f32:$x, Variable<i32>:$n),
                (fcopysign (fpow (fabs $x), (sint_to_fp $n)),
                           (f32 (bitconvert (and (shl $n, (i32 31)), (bitconvert $x)))))>;

def halved : SDNodeXForm<imm, [{ imm >> 1 }]>;
def top_power : SDNodeXForm<imm, [{ 1_u64 << bits.ilog2() }]>;
def lower_powers : SDNodeXForm<imm, [{ bits ^ 1 << bits.ilog2() }]>;

// The steps may overflow where the power does not.
let DroppedFlags = FastMathFlags in
foreach format = Formats in {
  defvar t = format.Type;
  defvar one = (t !shl(format.Bias, format.Fraction));
  foreach n = [i32, i64] in {
    def : Expansion<(fpowi t:$_base, (n 0)), one>;
    def : Expansion<(fpowi t:$x, (n 1)), (t $x)>;
    // The least exponent has no opposite, but it has a half.
    def : Expansion<(fpowi t:$x, ImmLeaf<n, [{ bits > 1 && bits.is_power_of_two() }]>:$n),
                    (fpowi (fmul $x, $x), (n (halved $n)))>;
    def : Expansion<(fpowi t:$x, ImmLeaf<n, [{ imm > 0 && !bits.is_power_of_two() }]>:$n),
                    (fmul (fpowi $x, (n (lower_powers $n))), (fpowi $x, (n (top_power $n))))>;
    def : Expansion<(fpowi t:$x, ImmLeaf<n, [{ imm < 0 && !bits.is_power_of_two() }]>:$n),
                    (fdiv one, (fpowi $x, (n (opposite $n))))>;
  }
}

// A variable exponent has a factor for each bit of its magnitude. `$square3` is `$square0` to the 8th.
defvar double_one = (f64 0x3ff0000000000000);
class Factor<ValueType n, int place> {
  defvar word = !cond(!eq(n, i32): (abs $n), !lt(place, 32): (i32 (trunc (abs $n))),
                      true: (i32 (trunc (srl (abs $n), (i32 32)))));
  defvar is_set = (i1 (setne (and word, !shl(1, !and(place, 31))), 0));
  defvar earlier = "square" # !sub(place, 1);
  defvar square = !if(!eq(place, 0), (f64 $square0),
                      !setdagopname(!dag(fmul, ?, [earlier, earlier]), "square" # place));
  dag Value = (select is_set, square, double_one);
}
class Squaring<ValueType n, int count> : Expansion<
  (fpowi f64:$square0, PatLeaf<(n srcvalue), "dag.as_bits(node).is_none() && sign_bits(dag, node) > "
                                 # !sub(n.Size, count)>:$n),
  (select (i1 (setlt $n, 0)),
    (fdiv double_one, !setdagopname(!foldl(Factor<n, 0>.Value, !range(1, count), product, place,
                                           (fmul product, Factor<n, place>.Value)), "power")),
    $power)>;
let DroppedFlags = FastMathFlags in {
  foreach count = [8, 16, 32] in
    def : Squaring<i32, count>;
  foreach count = [32, 64] in
    def : Squaring<i64, count>;
}

// Beyond the limits of the narrower exponent, any power is 0, 1 or infinite. The last bit decides its sign.
class Clamped<ValueType t, ValueType from, ValueType to>
    : Expansion<(fpowi t:$x, from:$n),
                (fpowi $x, (or (and (to (truncssat_s $n)), -2), (and (to (trunc $n)), 1)))>;
def : Clamped<f32, iAbove32, i32>;
def : Clamped<f64, iAbove64, i64>;
foreach t = [f16, bf16] in
  def : Expansion<(fpowi t:$x, iN:$n), (fpround (f32 (fpowi (fpextend $x), $n)))>;
