// What an instruction gets is not always the value that the pattern names.

include "isel/prelude.td"

def R0 : Register;
def GPR : RegisterClass<"", [i32, i1], 32, (add R0)>;
class Op<dag inputs> : Instruction { let OutOperandList = (outs GPR:$d); let InOperandList = inputs; }
def ADD : Op<(ins GPR:$a, GPR:$b)>;
def ADDI : Op<(ins GPR:$a, i32imm:$k)>;
def ADDC : Op<(ins GPR:$a, GPR:$b)> { let OutOperandList = (outs GPR:$d, GPR:$carry); }
def : Meaning<(ADD), (bv_add $a, $b)>;
def : Meaning<(ADDI), (bv_add $a, $k)>;
def : Meaning<(i1 $value), (bv_zext $value, 32)>;

// A register for an immediate, an immediate for a register, and a transform of what is no constant.
def same : SDNodeXForm<imm, [{ imm }]>;
def : Pat<(add i32:$a, (ctpop:$b i32:$_c)), (ADDI $a, $b)>;
def : Pat<(add i32:$a, 5), (ADD $a, 5)>;
def : Pat<(add i32:$a, (ctlz:$b i32:$_c)), (ADDI $a, (same $b))>;

// The matcher refuses this constant.
def : Pat<(add i32:$a, imm:$k), (ADDI $a, (SDNodeXForm<imm, [{ imm + (1 << 40) }]> $k))>;

// The second result is all ones, which is not how a register holds an i1.
def : Meaning<(ADDC), (results (bv_add:$sum $a, $b), (bv_sext (bv_ult $sum, $a), 32))>;
def add_with_carry : SDNode<"ISD::UADDO", SDTypeProfile<2, 2, [SDTCisVT<0, i32>, SDTCisVT<1, i1>]>>;
def : Pat<(add_with_carry i32:$a, i32:$b), (ADDC $a, $b)>;
