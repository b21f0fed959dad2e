include "machine.td"
def : Pat<(uaddo i32:$a, $b), (ADD $a, $b)>;
def : Pat<(add i64:$a, $b),
          (REG_SEQUENCE PAIR,
            (ADD:$low (EXTRACT_SUBREG $a, lo), (EXTRACT_SUBREG $b, lo)), lo,
            (ADD (EXTRACT_SUBREG $a, hi), (EXTRACT_SUBREG $b, hi), (in_reg CARRY, (result 1, $low))), hi)>;
def : Pat<(umullohi i32:$a, $b), (results (ADD $a, $b), (ADDI $a, 1))>;
def : Pat<(i32 (zext (i1 (result 1, (usubo i32:$a, $b))))), (ADD $a, $b)>;
def unused_swap : PatFrag<(ops node:$p, node:$v), (atomic_swap $p, $v)> { let HasNoUse = true; }
def : Pat<(unused_swap i64:$p, i32:$v), (STORE $v, $p, 0)>;
// A name that a fragment gives is new in each use.
def Twice : OutPatFrag<(ops node:$x), (ADD (ADDI:$t $x, 1), $t)>;
def : Pat<(sub i32:$a, $b), (ADD (Twice $a), (Twice $b))>;
