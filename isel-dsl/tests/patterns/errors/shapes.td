include "machine.td"
def : Pat<(add i32:$a, $b, $c), (ADD $a, $b)>;
def : Pat<(i32 (load i64:$p)), (LOAD $p)>;
def : Pat<(abs i32:$a), (ADDI $a, 1, 2)>;
def : Pat<(i32 (load (Address $b, $i, $o))), (LOAD $b, $o)>;
def : Pat<(i32 (load (i64:$p))), (LOAD $p, 0)>;
def : Pat<(set GPR:$d, (abs GPR:$a)), (ADD $a, $a)>;
def : Pat<(shl i32:$a, i32imm:$k), (ADDI $a, $k)>;
def : Pat<(ctpop i32:$a), (abs $a)>;
def : Rewrite<Late, (ctpop i32:$a), (ADD $a, $a)>;
def : Pat<(uaddo i32:$a, $b), (ADDI $a, 0)>;
def : Pat<(add i32:$a, (ineg $b)), (ADDI $a, (Negate $b))>;
def : Pat<(sub i32:$a, $b), (ADDI $a, imm:$b)>;
def : Pat<(is_fpclass f32:$a, imm:$mask), (ADDI $a, $mask)>;
def : Rewrite<Late, (i1 (setlt f32:$a, $b)), (is_fpclass $a, (bitconvert $b))>;
def : Pat<(i32 $a), (COPY $a)>;
def : Pat<(build_pair i32:$a, $b), (REG_SEQUENCE PAIR, $a, lo, $b)>;
let AddedComplexity = 0x100000000 in
def : Pat<(ctlz i32:$a), (ADD $a, $a)>;
