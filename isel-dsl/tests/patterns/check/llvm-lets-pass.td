include "opaque.td"
def classify : SDNode<"X::CLASSIFY", SDTypeProfile<1, 1, [SDTCisVT<0, i32>]>>;
def upper : SDNode<"X::UPPER", SDTIntUnaryOp> { let ImmArgs = [0]; }

def : Pat<(i32 (trunc (Address i32:$a, i32:$b, i32:$c))), (ADD $a, (ADD $b, $c))>;
let AddedComplexity = 0x100000000 in
def : Pat<(sub i32:$a, i32:$b), (ADD $a, $b)>;
def : Pat<(classify (load i64:$p)), (LOAD $p, 0)>;
def : Pat<(xor i32:$a, i32:$b), (ADDI $a, (Negate $b))>;
def : Pat<(i32 (upper imm:$k)), (ADDI (i32 R0), imm:$k)>;
def : Pat<(mul 2, i32:$a), (ADD $a, $a)>;
