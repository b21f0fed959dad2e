// A node's tests run before those of its operands, and all before the hooks.

include "machine.inc"

def nonzero : ImmLeaf<i32, [{ imm != 0 }]>;
def divisor : ImmLeaf<i32, [{ 64 % bits == 0 }]>;
class WithSecond<SDNode operator, string test> : PatFrag<(ops node:$a, node:$b), (operator $a, $b),
  "dag.as_unsigned(dag.operand(node, 1)).is_some_and(|bits| " # test # ")">;

def : Rewrite<Combine, (WithSecond<sub, "64 % bits == 0"> i32:$a, nonzero:$k), (add $a, (sub 0, $k))>;
def : Rewrite<Late, (WithSecond<sub, "bits != 0"> i32:$a, divisor:$k), (add $a, (sub 0, $k))>;

// A definition can panic too.
def SCALE : Op<(ins GPR:$a, i32imm:$k)>;
def : Pat<(WithSecond<rotl, "64 % bits == 0"> i32:$a, nonzero:$k), (SCALE $a, $k)>;

def Odd : ComplexPattern<i32, 1, "odd"> {
  let Results = (ops i32:$rest);
  let Contract = (or $rest, 1);
}
def : Rewrite<Lower, (WithSecond<xor, "64 % bits == 0"> i32:$a, (Odd i32:$b)), (xor $a, (or $b, 1))>;

// Arithmetic that cannot be translated may panic.
def : Pat<(add i32:$a, ImmLeaf<i32, [{ imm == 1 && 64 % scale(imm) == 0 }]>:$k), (ADDI $a, $k)>;
