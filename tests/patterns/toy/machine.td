// A made-up machine with 32-bit registers, pairs of them, a flag and a mode register.

def : Subtarget<"Chip">;
def HasMultiply : Predicate<"subtarget.has_multiply">;
def NoMultiply : Predicate<"!subtarget.has_multiply">;

def low : SubRegIndex<32>;
def high : SubRegIndex<32, 32>;
def ZERO : Register;
foreach number = 1...4 in def R#number : Register;
def FLAG : Register;
def MODE : Register;
def Pairs : RegisterTuples<[low, high], [(add R1, R3), (add R2, R4)]>;

def Word : RegisterClass<"", [i32, f32, i1], 32, (add ZERO, (sequence "R%u", 1, 4))>;
def Pair : RegisterClass<"", [i64, v2i32], 64, (add Pairs)>;
def Odd : RegisterClass<"", [i32], 32, (add R1, R3)>;
let isAllocatable = false in {
  def Flags : RegisterClass<"", [i1], 32, (add FLAG)>;
  def Modes : RegisterClass<"", [i32], 32, (add MODE)>;
}

def Address : Operand<i32> { let MIOperandInfo = (ops Word:$base, i32imm:$offset); }
def Policy : OperandWithDefaultOps<i32, (ops (i32 7))>;
def Label : Operand<OtherVT>;

class Inst<dag results, dag inputs, list<dag> pattern = []> : Instruction {
  let OutOperandList = results;
  let InOperandList = inputs;
  let Pattern = pattern;
}
class Unary : Inst<(outs Word:$d), (ins Word:$a)>;
class Binary : Inst<(outs Word:$d), (ins Word:$a, Word:$b)>;
class WithImmediate : Inst<(outs Word:$d), (ins Word:$a, i32imm:$k)>;

def MOVI : Inst<(outs Word:$d), (ins i32imm:$k)>;
def MOVF : Inst<(outs Word:$d), (ins f32imm:$k)>;
def ADD : Inst<(outs Word:$d), (ins Word:$a, Word:$b), [(set i32:$d, (add i32:$a, i32:$b))]>;
def ADD_WIDE : Inst<(outs Pair:$d), (ins Pair:$a, Pair:$b)> { let MirName = "ADD"; let TSFlags = 0x8000000001; }
def ADDI : WithImmediate;
def SHLI : WithImmediate;
def SUB : Binary;
let Predicates = [HasMultiply] in def MUL : Binary;
def FADD : Binary;
def FNEG : Unary;
def DOUBLE : Unary;
def VADD : Binary;
def LANE : Inst<(outs Word:$d), (ins)>;
let Predicates = [HasMultiply] in
def MAC : Inst<(outs Word:$d), (ins Word:$a, Word:$b, Word:$sum)> { let Constraints = "$d = $sum"; }
def REV : Inst<(outs Odd:$d), (ins Odd:$a)> { let Constraints = "@earlyclobber $d"; }
def ADDC : Inst<(outs Word:$d, Word:$carry), (ins Word:$a, Word:$b)>;
def DIV : Binary;
def REM : Binary;
let Defs = [FLAG] in def CMP : Inst<(outs), (ins Word:$a, Word:$b)>;
let Uses = [FLAG] in def PICK : Binary;
let Uses = [MODE] in def ROUND : Unary;
let PostSelectHook = "check_shift" in def ROTI : WithImmediate;

let mayLoad = true in {
  def LOAD : Inst<(outs Word:$d), (ins Address:$address, Policy:$policy)>;
  def LOADB : Inst<(outs Word:$d), (ins Address:$address)>;
  def ADDM : Inst<(outs Word:$d), (ins Word:$a, Word:$address)>;
}
let mayStore = true in def STORE : Inst<(outs), (ins Word:$value, Address:$address, Policy:$policy)>;
let mayLoad = true, mayStore = true in {
  def INCM : Inst<(outs), (ins Word:$address)>;
  def XADD : Inst<(outs Word:$d), (ins Word:$address, Word:$value)>;
  def XADD_NORET : Inst<(outs), (ins Word:$address, Word:$value)>;
}
let hasSideEffects = true in {
  def SEND : Inst<(outs), (ins i32imm:$bits)>;
  def ARM : Inst<(outs), (ins)>;
}
// These two declare neither the chain nor the glue of their nodes.
let hasSideEffects = false in def FIRE : Inst<(outs), (ins)>;
let isReturn = true, isTerminator = true in def RET : Inst<(outs), (ins variable_ops)>;
let isBranch = true, isTerminator = true in def JUMP : Inst<(outs), (ins Label:$to), [(br bb:$to)]>;
