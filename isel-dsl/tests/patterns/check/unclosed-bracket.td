include "isel/prelude.td"

def : Rewrite<Combine, (add (sub i32:$a, i32:$b), i32:$b,
              (i32 $a)>;
