// The matcher refuses a transform's value that its operand cannot hold. Cut to 8 bits, each of these
// would be right.

include "isel/prelude.td"

def R0 : Register;
def GPR : RegisterClass<"", [i32], 32, (add R0)>;
def ANDB : Instruction { let OutOperandList = (outs GPR:$d); let InOperandList = (ins GPR:$a, i8imm:$k); }
def : Meaning<(ANDB), (bv_and $a, (bv_zext $k, 32))>;

class Mask<int mask, string value> :
  Pat<(and i32:$a, (i32 ImmLeaf<i32, "imm == " # mask>:$k)), (ANDB $a, (SDNodeXForm<imm, value> $k))>;

// A byte holds -128 to 255.
def : Mask<255, "imm">;
def : Mask<128, "imm - 256">;
def : Mask<0, "imm + 256">;
def : Mask<127, "imm - 256">;
def : Mask<44, "300">;
// As in the matcher, 64 bits are signed and 128 are taken whole.
def : Mask<254, "u64::MAX - 1">;
def : Mask<253, "u128::MAX - 2">;
