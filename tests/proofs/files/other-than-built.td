include "machine.inc"

#ifdef ISEL_VERIFY
defvar Test = "bits < 128";
#else
defvar Test = "bits < 2048";
#endif
def : Pat<(add i32:$a, ImmLeaf<i32, Test>:$k), (ADDI $a, $k)>;

#ifndef ISEL_VERIFY
def : Pat<(sub i32:$a, i32:$b), (ADD $a, $b)>;
#endif
