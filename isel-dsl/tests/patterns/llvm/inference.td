include "opaque.td"
// An address stays iPTR unless just one integer type fits.
def Near : ComplexPattern<iPTR, 2, "near">;
def : Pat<(i32 (load (Near i64:$b, i32:$o))), (LOAD $b, $o)>;
// The name on a cast is ignored.
def : Pat<(f32:$ignored (load PAIR:$b)), (LOAD $b, 0)>;
// An instruction's open result takes its first type, and a lone implicit def is a result.
def : Pat<(abs GPR:$a), (ADDI (ADD $a, $a), 1)>;
// A promoted transform may keep several types.
def negated : ImmLeaf<i32, [{ return true; }], Negate>;
def : Pat<(sub GPR:$a, negated:$k), (ADD $a, negated:$k)>;
// Nothing is known of the inner type, which drops the pattern.
def probe : SDNode<"T::PROBE", SDTypeProfile<1, 1, [SDTCisVT<0, i32>]>>;
def : Pat<(probe (undef)), (ADDI COUNT, 0)>;
// Constants stay on the right.
def : Pat<(add GPR:$a, small:$k), (ADDI $a, small:$k)>;
def both : PatFrag<(ops node:$x, node:$y), (udiv $x, $y), [{ return true; }]> {
  let PredicateCodeUsesOperands = true;
}
def : Pat<(both GPR:$a, GPR:$b), (ADD $a, $b)>;
