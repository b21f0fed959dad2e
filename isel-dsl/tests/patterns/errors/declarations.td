include "machine.td"
def Missing : RegisterClass<"", [i32], 32, (sequence "R%u", 6, 9)>;
// Nor is this, which only follows from that, reported.
def USES_MISSING : Inst<(outs Missing:$d), (ins)>;
def UNNAMED : Inst<(outs GPR), (ins)>;
def TWICE : Inst<(outs GPR:$a), (ins GPR:$a)>;
def PARTS : Inst<(outs), (ins (GPR $base, $index):$address)>;
def int_odd : Intrinsic<[llvm_i32_ty], [LLVMMatchType<0>]>;
def untold : PatFrag<(ops node:$p), (ld $p)> { let MemoryVT = i8; }
def LACKS : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b), [(set i32:$d, (abs $a))]>;
def DIFFERS : Inst<(outs GPR:$d), (ins GPR:$a), [(set GPR:$d, (abs COUNTER:$a))]>;
def NO_SET : Inst<(outs GPR:$d), (ins GPR:$a), [(abs GPR:$a)]>;
let mayStore = false in
def PURE : Inst<(outs), (ins GPR:$v, PAIR:$p)>;
def : Pat<(store i32:$v, i64:$p), (PURE $v, $p)>;
