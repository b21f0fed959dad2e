include "isel/prelude.td"

foreach n = 0...31 in
  def X#n : Register;

// An i1 is 0 or 1.
def GPR : RegisterClass<"", [i32, i1], 32, (sequence "X%u", 0, 31)>;

class Format<dag results, dag inputs> : Instruction {
  let OutOperandList = results;
  let InOperandList = inputs;
}
class RegReg : Format<(outs GPR:$rd), (ins GPR:$rs1, GPR:$rs2)>;

foreach name = ["ADD", "SUB", "AND", "OR", "XOR", "SLL", "SRL", "SRA", "SLT", "SLTU"] in
  def ""#name : RegReg;

class Binary<SDNode node, Instruction inst, ValueType type = i32>
    : Pat<(node type:$a, type:$b), (inst $a, $b)>;
def : Binary<add, ADD>;
def : Binary<sub, SUB>;
def : Binary<shl, SLL>;
def : Binary<srl, SRL>;
def : Binary<sra, SRA>;
foreach type = [i32, i1] in {
  def : Binary<and, AND, type>;
  def : Binary<or, OR, type>;
  def : Binary<xor, XOR, type>;
}

// Its operands are the registers that hold the function's result.
def ret : SDNode<"RV32I::RET", SDTNone, [SDNPHasChain, SDNPVariadic]>;
def PseudoRET : Format<(outs), (ins)> { let isTerminator = true; }
def : Pat<(ret), (PseudoRET)>;

class RegImm : Format<(outs GPR:$rd), (ins GPR:$rs1, i32imm:$imm)>;
foreach name = ["ADDI", "ANDI", "ORI", "XORI", "SLLI", "SRLI", "SRAI", "SLTIU"] in
  def ""#name : RegImm;
def LUI : Format<(outs GPR:$rd), (ins i32imm:$imm)>;

def simm12 : ImmLeaf<i32, [{ (-2048..2048).contains(&imm) }]>;
def uimm5 : ImmLeaf<i32, [{ (0..32).contains(&imm) }]>;

class WithConstant<SDNode node, ImmLeaf constant, Instruction inst>
    : Pat<(node i32:$a, constant:$k), (inst $a, $k)>;
def : WithConstant<add, simm12, ADDI>;
def : WithConstant<and, simm12, ANDI>;
def : WithConstant<or, simm12, ORI>;
def : WithConstant<xor, simm12, XORI>;
def : WithConstant<shl, uimm5, SLLI>;
def : WithConstant<srl, uimm5, SRLI>;
def : WithConstant<sra, uimm5, SRAI>;

// ADDI extends the sign of the low part, so the high part rounds to the nearest.
def low12 : SDNodeXForm<imm, [{ imm << 52 >> 52 }]>;
def high20 : SDNodeXForm<imm, [{ (imm + 0x800) >> 12 & 0xfffff }]>;

def : Pat<(i32 simm12:$k), (ADDI X0, $k)>;
def : Pat<(i32 imm:$k), (ADDI (LUI (high20 $k)), (low12 $k))>;

def label : Operand<OtherVT>;
let isTerminator = true in {
  foreach name = ["BEQ", "BNE", "BLT", "BGE", "BLTU", "BGEU"] in
    def ""#name : Format<(outs), (ins GPR:$rs1, GPR:$rs2, label:$to)>;
  def PseudoBR : Format<(outs), (ins label:$to)>;
}
def : Pat<(br bb:$to), (PseudoBR $to)>;
def : Pat<(brcond i1:$c, bb:$to), (BNE $c, X0, $to)>;

multiclass Compare<PatFrag test, dag value, dag branch> {
  def : Pat<(i1 (test i32:$a, i32:$b)), value>;
  def : Pat<(brcond (i1 (test i32:$a, i32:$b)), bb:$to), branch>;
}
defm : Compare<seteq, (SLTIU (XOR $a, $b), 1), (BEQ $a, $b, $to)>;
defm : Compare<setne, (SLTU X0, (XOR $a, $b)), (BNE $a, $b, $to)>;
defm : Compare<setlt, (SLT $a, $b), (BLT $a, $b, $to)>;
defm : Compare<setgt, (SLT $b, $a), (BLT $b, $a, $to)>;
defm : Compare<setge, (XORI (SLT $a, $b), 1), (BGE $a, $b, $to)>;
defm : Compare<setle, (XORI (SLT $b, $a), 1), (BGE $b, $a, $to)>;
defm : Compare<setult, (SLTU $a, $b), (BLTU $a, $b, $to)>;
defm : Compare<setugt, (SLTU $b, $a), (BLTU $b, $a, $to)>;
defm : Compare<setuge, (XORI (SLTU $a, $b), 1), (BGEU $a, $b, $to)>;
defm : Compare<setule, (XORI (SLTU $b, $a), 1), (BGEU $b, $a, $to)>;

// Whatever makes an i1 must leave 0 or 1. A literal is signed, so true is -1.
def : Pat<(i1 undef), (ADDI X0, 0)>;
def : Pat<(i1 0), (ADDI X0, 0)>;
def : Pat<(i1 -1), (ADDI X0, 1)>;
def : Pat<(i1 (trunc i32:$a)), (ANDI $a, 1)>;

def : Pat<(i32 (zanyext i1:$c)), (i32 $c)>;
def : Pat<(i32 (sext i1:$c)), (SUB X0, $c)>;
foreach type = [i32, i1] in
  def : Pat<(select i1:$c, type:$a, type:$b),
            (OR (AND $a, (SUB X0, $c)), (AND $b, (ADDI $c, -1)))>;

def Address : ComplexPattern<i32, 2, "split_address", [frameindex]> {
  let Results = (ops i32:$base, timm:$offset);
  let Contract = (add $base, (sra (shl $offset, 20), 20));
}

foreach name = ["LW", "LHU", "LBU"] in
  def ""#name : RegImm { let mayLoad = true; }
foreach name = ["SW", "SH", "SB"] in
  def ""#name : Format<(outs), (ins GPR:$rs2, GPR:$rs1, i32imm:$imm)> { let mayStore = true; }

multiclass Access<PatFrag read, Instruction loader, PatFrag write, Instruction storer> {
  def : Pat<(i32 (read (Address i32:$base, timm:$offset))), (loader $base, $offset)>;
  def : Pat<(write i32:$value, (Address i32:$base, timm:$offset)), (storer $value, $base, $offset)>;
}
defm : Access<load, LW, store, SW>;
defm : Access<zextloadi16, LHU, truncstorei16, SH>;
defm : Access<zextloadi8, LBU, truncstorei8, SB>;

// A stack slot's own address. At a root, the hook is tried on the nodes that it lists.
def : Pat<(Address i32:$base, timm:$offset), (ADDI $base, $offset)>;

#ifdef ISEL_VERIFY
def : Meaning<(X0), (i32 0)>;
// How a register holds an i1.
def : Meaning<(i1 $value), (bv_zext $value, 32)>;

// The bits of an immediate that an instruction has room for.
def field12 : UnaryHelper<(bv_sext (bv_zext $a, 12), 32)>;

multiclass Means<string name, string with_immediate, MeaningOperation operation> {
  def : Meaning<(!cast<Instruction>(name) $a, $b), (operation $a, $b)>;
  if !not(!empty(with_immediate)) then
    def : Meaning<(!cast<Instruction>(with_immediate) $a, $k), (operation $a, (field12 $k))>;
}
class Shift<MeaningOperation shift> : BinaryHelper<(shift $a, (bv_and $b, 31))>;
class Flag<MeaningOperation test> : BinaryHelper<(bv_zext (test $a, $b), 32)>;

defm : Means<"ADD", "ADDI", bv_add>;
defm : Means<"SUB", "", bv_sub>;
defm : Means<"AND", "ANDI", bv_and>;
defm : Means<"OR", "ORI", bv_or>;
defm : Means<"XOR", "XORI", bv_xor>;
defm : Means<"SLL", "SLLI", Shift<bv_shl>>;
defm : Means<"SRL", "SRLI", Shift<bv_lshr>>;
defm : Means<"SRA", "SRAI", Shift<bv_ashr>>;
defm : Means<"SLT", "", Flag<bv_slt>>;
defm : Means<"SLTU", "SLTIU", Flag<bv_ult>>;
def : Meaning<(LUI $k), (bv_shl $k, 12)>;
#endif
