include "opaque.td"
// Equal neighbours are one entry in LLVM's table, whatever their names.
def : Pat<(sub GPR:$a, GPR:$b), (ADD $a, $b)>;
def : Pat<(sub i32:$x, i32:$y), (ADD $x, $y)>;
// With another pattern between them, both stay.
def : Pat<(udiv GPR:$a, GPR:$b), (ADD $a, $b)>;
def : Pat<(udiv GPR:$a, GPR:$b), (ADD $b, $a)>;
def : Pat<(udiv GPR:$a, GPR:$b), (ADD $a, $b)>;
