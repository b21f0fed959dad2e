include "../machine.inc"

// It is proved if the block accepts only constants that fit in a signed byte.
class Byte<int n, code test>
    : Pat<(add (add i32:$a, n), ImmLeaf<i32, test>:$k), (ADDI (ADDI $a, n), $k)>;
class Below<int n, string limit> : Byte<n, "(0.." # limit # ").contains(&imm)">;
