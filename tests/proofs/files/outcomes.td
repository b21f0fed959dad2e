include "machine.inc"

def byte : ImmLeaf<i32, [{ (-128..128).contains(&imm) }]>;
def minus : SDNodeXForm<imm, [{ -imm }]>;

// Proved.
def : Pat<(add i32:$a, i32:$b), (ADD $a, $b)>;
def : Pat<(add i32:$a, byte:$k), (ADDI $a, $k)>;
def : Rewrite<Combine, (mul i32:$a, 2), (add $a, $a)>;

// True by definition, and then proved from that.
def : Pat<(xor i32:$a, i32:$b), (XOR $a, $b)>;
def : Pat<(sub (or i32:$a, i32:$b), (and i32:$a, i32:$b)), (XOR $a, $b)>;

// Wrong for one constant alone.
def : Pat<(sub i32:$a, byte:$k), (ADDI $a, (minus $k))>;

// Skipped.
def : Pat<(ctpop i32:$a), (MYSTERY $a, $a)>;
def : Pat<(or i32:$a, ImmLeaf<i32, [{ looks_fine(imm) }]>:$k), (ADDI $a, $k)>;

// Never applies.
def impossible : ImmLeaf<i32, [{ imm > 5 && imm < 3 }]>;
def : Pat<(and i32:$a, impossible:$k), (ADDI $a, $k)>;
