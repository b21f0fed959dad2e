// A pattern takes the predicates of each instruction that it makes, wherever that stands.
include "machine.td"
def Wide : Predicate<"subtarget.wide">;
def IsNew : Predicate<"subtarget.version >= 5">;
def MUL : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b)> { let Predicates = [Fast]; }
def SEED : Inst<(outs GPR:$d), (ins)> { let Predicates = [Wide]; }
def Seeded : OperandWithDefaultOps<i32, (ops (SEED))>;
def HASH : Inst<(outs GPR:$d), (ins GPR:$a, Seeded:$seed)>;
def Square : OutPatFrag<(ops node:$a), (MUL $a, $a)>;

def : Pat<(mul i32:$a, i32:$b), (MUL $a, $b)>, Requires<[IsNew, Fast]>;
def : Pat<(sub i32:$a, i32:$b), (ADD (MUL $a, $b), $b)>;
def : Pat<(abs i32:$a), (Square $a)>;
def : Pat<(ctpop i32:$a), (HASH $a)>;
def : Pat<(udivrem i32:$a, i32:$b), (results (MUL $a, $b), (SEED))>;

// These differ only in what they take from their instructions, and each has its commuted form.
def : Pat<(add (abs i32:$a), i32:$b), (MUL $a, $b)>;
def : Pat<(add (abs i32:$a), i32:$b), (ADD $a, $b)>;
