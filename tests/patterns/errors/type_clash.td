include "machine.td"

def : Pat<(fadd f32:$a, f32:$b), (ADD $a, $b)>;
