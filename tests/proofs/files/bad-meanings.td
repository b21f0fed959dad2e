include "machine.inc"

def : Meaning<(ADD), (bv_or $a, $b)>;
def : Meaning<(XOR $a), (bv_not $a)>;
def : Meaning<(MYSTERY), (bv_and $a, $c)>;

def : Pat<(and i32:$a, i32:$b), (MYSTERY $a, $b)>;
