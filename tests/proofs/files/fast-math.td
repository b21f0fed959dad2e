// A rewrite hands the root's flags to each new node. Each wrong one is followed by its repair.

include "isel/prelude.td"

// The sum may be finite where a factor is not.
class Fused<RewritePhase phase> : Rewrite<phase, (fadd (fmul f16:$a, f16:$b), f16:$c), (fmad $a, $b, $c)>;
def : Fused<Combine>;
def : Fused<Late> { let DroppedFlags = ["NO_INFS"]; }

// The difference is a NaN only if both are infinite, and they then differ in nothing.
class Unequal<RewritePhase phase>
    : Rewrite<phase, (i1 (setone f16:$a, f16:$b)), (setone (fsub $a, $b), 0)>;
def : Unequal<Combine>;
def : Unequal<Late> { let DroppedFlags = ["NO_NANS", "NO_INFS"]; }

// The sign of a zero shows in a result that is no zero.
class Signed<RewritePhase phase>
    : Rewrite<phase, (fneg (fcopysign f16:$a, f16:$b)), (fcopysign $a, (fneg $b))>;
def : Signed<Combine> { let DroppedFlags = ["NO_NANS", "NO_INFS"]; }
def : Signed<Late> { let DroppedFlags = ["FAST"]; }

// A test may count on a flag.
class Flagged<SDNode operator, string flag> : PatFrag<(ops node:$a, node:$b), (operator $a, $b),
                                                      "dag.flags(node).contains(NodeFlags::" # flag # ")">;
def : Rewrite<Lower, (Flagged<fadd, "NO_SIGNED_ZEROS"> f16:$a, 0), (f16 $a)>;
def : Rewrite<Expand, (Flagged<fadd, "NO_NANS"> f16:$a, 0), (f16 $a)>;
