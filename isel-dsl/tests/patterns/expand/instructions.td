include "machine.td"
def off : OperandWithDefaultOps<i32, (ops 0)>;
def negative : Operand<i32>, ImmLeaf<i32, [{ imm < 0 }], Negate>;
// A default in the middle always applies; one at the end may be overridden.
def SUB : Inst<(outs GPR:$d), (ins GPR:$a, off:$mid, GPR:$b, off:$end), [(set i32:$d, (sub $a, $b))]>;
def : Pat<(usubsat i32:$a, $b), (SUB $a, $b, 1)>;
def SUBI : Inst<(outs GPR:$d), (ins GPR:$a, negative:$k), [(set GPR:$d, (add GPR:$a, negative:$k))]>;
// The outs are in another order than the node's results.
def DIV : Inst<(outs GPR:$r, GPR:$q), (ins GPR:$a, GPR:$b), [(set i32:$q, i32:$r, (udivrem $a, $b))]>;
let Defs = [COUNT, CARRY] in
def SUBO : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b), [(set i32:$d, CARRY, (usubo $a, $b))]>;
def SHIFT : Inst<(outs GPR:$d), (ins GPR:$a), [(set i32:$d, (shl $a, COUNT))]>;
def NEVER : Inst<(outs GPR:$d), (ins GPR:$a), [(set i32:$d, (null_frag $a))]>;
def call : SDNode<"T::CALL", SDTypeProfile<0, 1, []>, [SDNPHasChain, SDNPOptInGlue, SDNPOutGlue, SDNPVariadic]>;
def CALL : Inst<(outs), (ins PAIR:$to), [(call i64:$to)]>;
