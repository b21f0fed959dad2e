// Under LLVM's rules a pattern has only its own predicates.
include "opaque.td"
def Slow : Predicate<"!subtarget.fast">;
def IsNew : Predicate<"subtarget.version >= 5">;
def MUL : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b)> { let Predicates = [Fast]; }

def : Pat<(mul i32:$a, i32:$b), (ADD (MUL $a, $b), $b)>;
def : Pat<(and i32:$a, i32:$b), (MUL $a, $b)>, Requires<[IsNew]>;
def : Pat<(xor i32:$a, i32:$b), (MUL $a, $b)>, Requires<[Slow]>;
