// A small machine with no patterns, which the tests share.
#ifndef OPAQUE_CODE
include "isel/prelude.td"
#endif

foreach n = 0...7 in
  def R#n : Register;
def CARRY : Register;
def COUNT : Register;
def lo : SubRegIndex<32>;
def hi : SubRegIndex<32, 32>;
def GPR : RegisterClass<"", [i32, f32], 32, (sequence "R%u", 0, 7)>;
def Pairs : RegisterTuples<[lo, hi], [(decimate GPR, 2), (decimate (shl GPR, 1), 2)]>;
def PAIR : RegisterClass<"", [i64, v2i32], 32, (add Pairs)>;
def FLAG : RegisterClass<"", [i1], 1, (add CARRY)>;
def COUNTER : RegisterClass<"", [i32], 32, (add COUNT)>;

def small : Operand<i32>, ImmLeaf<i32, [{ imm < 100 }]>;
def Negate : SDNodeXForm<imm, [{ -imm }]>;
def Address : ComplexPattern<i64, 2, "address">;
def Fast : Predicate<"subtarget.fast">;

class Inst<dag outputs, dag inputs, list<dag> pattern = []> : Instruction {
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let Pattern = pattern;
}
let Defs = [CARRY] in
def ADD : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b)>;
def ADDI : Inst<(outs GPR:$d), (ins GPR:$a, small:$k)>;
def LOAD : Inst<(outs GPR:$d), (ins PAIR:$base, i32imm:$offset)>;
def STORE : Inst<(outs), (ins GPR:$value, PAIR:$base, i32imm:$offset)>;
