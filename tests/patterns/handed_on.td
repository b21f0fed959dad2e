include "isel/prelude.td"

def : Rewrite<Combine, (shl i32:$x, (i32 1)), (add $x, $x)>;
def : Rewrite<Combine, (mul i32:$x, 3), (add (ctpop:$count $x), $count)>;
def : Rewrite<Combine, (sub i32:$x, 1), (add $x, -1)>;

def : Rewrite<Combine, (fsub f32:$a, f32:$b), (fadd (bitconvert (i32 (bitconvert $a))), (fneg $b))> {
  let DroppedFlags = ["NO_INFS"];
}
def : Rewrite<Combine, (f32 (bitconvert (xor (i32 (bitconvert f32:$a)), 0x80000000))), (fneg $a)>;
