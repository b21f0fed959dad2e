// Powers of any base, from the target's power of a base whose sign is clear.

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

// A constant exponent is multiplied out instead.
def : Expansion<(fpowi f32:$x, Variable<i32>:$n),
                (fcopysign (fpow (fabs $x), (sint_to_fp $n)),
                           (f32 (bitconvert (and (shl $n, (i32 31)), (bitconvert $x)))))>;
