// A NaN that arithmetic makes has any sign and payload.

include "isel/prelude.td"

def : Rewrite<Combine, (i32 (zext (i1 (setuo f32:$a, f32:$a)))),
              (zext (i1 (seteq (i32 (bitconvert (fmul $a, $a))), 0x7fc00000)))>;
def : Rewrite<Combine, (fcopysign f32:$a, (fabs f32:$b)), (fcopysign $a, (fmul $b, $b))>;

// A source that only moves bits keeps them, and one that computes allows any.
def : Rewrite<Combine, (fneg f32:$a), (fsub (f32 0x80000000), $a)>;
def : Rewrite<Late, (fsub (f32 0x80000000), f32:$a), (fneg $a)>;
def : Rewrite<Late, (i32 (bitconvert (fadd f32:$a, f32:$b))), (bitconvert (fadd $b, $a))>;
def : Rewrite<Late, (fsub v4f16:$a, v4f16:$b), (fadd $a, (fneg $b))>;

// Arithmetic elsewhere does not excuse a change to a constant's bits.
def : Rewrite<Late, (select (i1 (setolt (fadd f32:$a, f32:$a), 0)), f32:$a, 0x7fc00000),
              (select (i1 (setolt (fadd $a, $a), 0)), $a, (f32 0x7fc00001))>;

// This node must make a signalling NaN quiet.
def : Rewrite<Late, (fcanonicalize f32:$a), (f32 $a)>;
