include "machine.inc"

def : Pat<(add i32:$a, i32:$b), (MYSTERY (MYSTERY $a, $b), $b)>;
def : Pat<(xor i32:$a, i32:$b), (XOR $a, $b)>;
