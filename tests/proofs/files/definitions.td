// Only one form of a pattern can define an instruction, and that form must make sense.

include "machine.inc"

foreach name = ["A", "B", "C", "D", "E"] in
  def "OP_" # name : Op<(ins GPR:$a, GPR:$b)>;
foreach name = ["A", "B", "C"] in
  def "IMM_" # name : Op<(ins GPR:$a, i32imm:$k)>;
def UNARY : Op<(ins GPR:$a)>;

class Either<dag first, dag second> : PatFrags<(ops node:$a, node:$b), [first, second]>;

// Wrong, true by definition, and skipped.
def : Pat<(Either<(smin $a, $b), (umin $a, $b)> i32:$a, i32:$b), (OP_A $a, $b)>;
def : Pat<(Either<(xor $a, $b), (sub (or $a, $b), (and $a, $b))> i32:$a, i32:$b), (OP_B $a, $b)>;
def this : SDNode<"THIS", SDTIntBinOp>;
def that : SDNode<"THAT", SDTIntBinOp>;
def : Pat<(Either<(this $a, $b), (that $a, $b)> i32:$a, i32:$b), (OP_C $a, $b)>;

// The commuted form is wrong.
def minus : SDNode<"MINUS", SDTIntBinOp, [SDNPCommutative]>;
def : BinaryMeaning<minus, (bv_sub $a, $b)>;
def : Pat<(minus (ctpop i32:$a), i32:$b), (OP_D $a, $b)>;

// The instruction cannot know the second operand.
def : Pat<(smax i32:$a, i32:$_b), (UNARY $a)>;

// The two literals have the same bits, so the second pattern is no definition.
def : Pat<(bswap i32:$a), (IMM_A $a, -1)>;
def : Pat<(bitreverse i32:$a), (IMM_A $a, 0xffffffff)>;

// A definition says nothing of the constants that its test may reject. Neither pattern after one is proved.
def : Pat<(or i32:$a, ImmLeaf<i32, [{ is_fine(imm) }]>:$k), (IMM_B $a, $k)>;
def : Pat<(xor (and i32:$a, -5000), 4999), (IMM_B $a, 4999)>;
def : Pat<(and i32:$a, ImmLeaf<i32, [{ imm < subtarget.limit }]>:$k), (IMM_C $a, $k)>;
def : Pat<(urem i32:$a, 4096), (IMM_C $a, 4095)>;

// A result with two instructions defines neither.
def : Pat<(umullohi i32:$a, i32:$b), (results (MYSTERY $b, $a), (OP_E $a, $b))>;
