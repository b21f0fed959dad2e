include "machine.td"
def spare : PatFrag<(ops node:$a), (add $a, $a)>, Allow<["unused_fragmnet"]>;
def int_rotate : Intrinsic<[llvm_i32_ty], [llvm_i32_ty, llvm_i32_ty], [IntrNoMem]>;
def : Pat<(int_rotate i32:$a, timm:$k), (ADDI $a, $k)>;
def : Pat<(add i32:$a, timm:$k), (ADDI $a, $k)>;
def : Pat<(sub i32:$a, imm:$k), (ADDI $a, timm:$k)>;
