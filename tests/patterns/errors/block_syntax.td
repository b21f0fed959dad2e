include "machine.td"

def small : ImmLeaf<i32, [{ imm < }]>;
