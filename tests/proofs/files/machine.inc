include "isel/prelude.td"

def R0 : Register;
def GPR : RegisterClass<"", [i32], 32, (add R0)>;

class Op<dag inputs> : Instruction {
  let OutOperandList = (outs GPR:$d);
  let InOperandList = inputs;
}
foreach name = ["ADD", "SUB", "XOR", "MYSTERY"] in
  def "" # name : Op<(ins GPR:$a, GPR:$b)>;
def ADDI : Op<(ins GPR:$a, i32imm:$k)>;

def : Meaning<(ADD), (bv_add $a, $b)>;
def : Meaning<(SUB), (bv_sub $a, $b)>;
def : Meaning<(ADDI), (bv_add $a, (bv_sext (bv_zext $k, 8), 32))>;
