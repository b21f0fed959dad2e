include "isel/prelude.td"

def : Rewrite<Late, (fsub f32:$a, f32:$b), (fadd $a, (fneg $b))> { let DroppedFlags = ["NO_NAN"]; }
