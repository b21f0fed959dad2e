// Each test panics for 0, in code that cannot be translated. So none is proved.

include "machine.inc"

def by_method : ImmLeaf<i32, [{ imm >= 0 && imm < 9 && 64i64.wrapping_rem(imm) == 0 }]>;
def : Pat<(add i32:$a, by_method:$k), (ADDI $a, $k)>;

def in_closure : ImmLeaf<i32, [{ let f = |x: i64| 64 / x.signum(); bits < 9 && f(imm) > 0 }]>;
def : Pat<(add (sub i32:$a, i32:$b), in_closure:$k), (ADDI (SUB $a, $b), $k)>;
