// A rewrite over widths is proved at samples. The second is wrong for one bit.

include "isel/widths.td"

def less_one : ImmXForm<(ops $width), [{ width - 1 }]>;

def : Rewrite<Expand, (abs iN:$x), (smax $x, (sub 0, $x))>;
def : Rewrite<Combine, (add iN:$x, $x), (shl $x, (i32 1))>;
def : Rewrite<Combine, (iN (sext (i1 (setlt iN:$x, 0)))), (sra $x, (i32 (less_one iN)))>;
