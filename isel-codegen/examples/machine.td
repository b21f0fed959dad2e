// A machine that adds, compares and branches.

include "isel/prelude.td"

foreach n = 0...7 in
  def R#n : Register;
def Word : RegisterClass<"", [i32, i1], 32, (sequence "R%u", 0, 7)>;

class Format<dag results, dag inputs, dag tree> : Instruction {
  let OutOperandList = results;
  let InOperandList = inputs;
  let Pattern = [tree];
}

def MOVE : Format<(outs Word:$d), (ins i32imm:$k), (set i32:$d, imm:$k)>;
def ADD : Format<(outs Word:$d), (ins Word:$a, Word:$b), (set i32:$d, (add i32:$a, i32:$b))>;
def LESS : Format<(outs Word:$d), (ins Word:$a, Word:$b), (set i1:$d, (setult i32:$a, i32:$b))>;

def label : Operand<OtherVT>;
def ret : SDNode<"RET", SDTNone, [SDNPHasChain, SDNPVariadic]>;
let isTerminator = true in {
  def JUMP : Format<(outs), (ins label:$to), (br bb:$to)>;
  def JUMP_IF : Format<(outs), (ins Word:$c, label:$to), (brcond i1:$c, bb:$to)>;
  def RETURN : Format<(outs), (ins), (ret)>;
}
