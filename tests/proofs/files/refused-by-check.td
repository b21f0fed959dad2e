include "machine.inc"

def : Pat<(add i32:$a, ImmLeaf<i32, [{ imm == 1 && }]>), (ADDI $a, 1)>;
