// A machine that can multiply and add at once.

include "isel/prelude.td"

foreach n = 0...7 in
  def R#n : Register;
def Word : RegisterClass<"", [i32], 32, (sequence "R%u", 0, 7)>;

class Computes<dag inputs, dag tree> : Instruction {
  let OutOperandList = (outs Word:$result);
  let InOperandList = inputs;
  let Pattern = [(set Word:$result, tree)];
}

def byte : Operand<i32>, ImmLeaf<i32, [{ bits < 256 }]>;

def MOVE : Computes<(ins i32imm:$k), (i32 imm:$k)>;
def ADD : Computes<(ins Word:$a, Word:$b), (add Word:$a, Word:$b)>;
def ADD_BYTE : Computes<(ins Word:$a, byte:$k), (add Word:$a, byte:$k)>;
def MUL : Computes<(ins Word:$a, Word:$b), (mul Word:$a, Word:$b)>;
def MUL_ADD : Computes<(ins Word:$a, Word:$b, Word:$c), (add (mul Word:$a, Word:$b), Word:$c)>;
