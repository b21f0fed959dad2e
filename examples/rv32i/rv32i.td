include "isel/widths.td"
include "isel/native.td"

defvar Names = ["zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1", "a0", "a1", "a2", "a3",
  "a4", "a5", "a6", "a7", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11",
  "t3", "t4", "t5", "t6"];
foreach n = 0...31 in
  def X#n : Register<Names[n]> {
    let HWEncoding = n;
    let isConstant = !eq(n, 0);
  }

// An i1 is 0 or 1. The registers of arguments come late, so that they are free when a call needs them.
def GPR : RegisterClass<"", [i32, i1], 32,
                        (add (sequence "X%u", 28, 31), (sequence "X%u", 0, 9),
                             (sequence "X%u", 17, 10), (sequence "X%u", 18, 27))>;

def M : SubtargetFeature<"m">;
def : Processor<"generic-rv32", []>;
def : Subtarget<"Features">;

class Format<string text, dag results, dag inputs> : Instruction {
  let AsmString = !tolower(NAME) # text;
  let OutOperandList = results;
  let InOperandList = inputs;
  bits<32> Inst;
  bits<5> rd;
  bits<5> rs1;
  bits<5> rs2;
}

class RegReg<bits<7> funct7, bits<3> funct3>
    : Format<"\t$rd, $rs1, $rs2", (outs GPR:$rd), (ins GPR:$rs1, GPR:$rs2)> {
  let Inst = {funct7, rs2, rs1, funct3, rd, 0b0110011};
}
def ADD : RegReg<0, 0>;
def SUB : RegReg<32, 0>;
def SLL : RegReg<0, 1>;
def SLT : RegReg<0, 2>;
def SLTU : RegReg<0, 3>;
def XOR : RegReg<0, 4>;
def SRL : RegReg<0, 5>;
def SRA : RegReg<32, 5>;
def OR : RegReg<0, 6>;
def AND : RegReg<0, 7>;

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

def simm12 : ImmLeaf<i32, [{ (-2048..2048).contains(&imm) }]>;
def uimm5 : ImmLeaf<i32, [{ (0..32).contains(&imm) }]>;

// ADDI extends the sign of the low part, so the high part rounds to the nearest.
def low12 : SDNodeXForm<imm, [{ imm << 52 >> 52 }]>;
def high20 : SDNodeXForm<imm, [{ (imm + 0x800) >> 12 & 0xfffff }]>;

class Low<int relocation> : Operand<i32>, Signed, Relocated<[Fixup<relocation, "%lo($symbol)", low12>]>;
def low : Low<27>; // R_RISCV_LO12_I
def high : Operand<i32>, Relocated<[Fixup<26, "%hi($symbol)", high20>]>; // R_RISCV_HI20

class RegImm<bits<3> funct3, bits<7> opcode = 0b0010011, string text = "\t$rd, $rs1, $imm">
    : Format<text, (outs GPR:$rd), (ins GPR:$rs1, low:$imm)> {
  bits<12> imm;
  let Inst = {imm, rs1, funct3, rd, opcode};
}
class Shift<bits<7> funct7, bits<3> funct3>
    : Format<"\t$rd, $rs1, $amount", (outs GPR:$rd), (ins GPR:$rs1, i32imm:$amount)> {
  bits<5> amount;
  let Inst = {funct7, amount, rs1, funct3, rd, 0b0010011};
}
def ADDI : RegImm<0> { let isReMaterializable = true; }
def SLTI : RegImm<2>;
def SLTIU : RegImm<3>;
def XORI : RegImm<4>;
def ORI : RegImm<6>;
def ANDI : RegImm<7>;
def SLLI : Shift<0, 1>;
def SRLI : Shift<0, 5>;
def SRAI : Shift<32, 5>;
def LUI : Format<"\t$rd, $imm", (outs GPR:$rd), (ins high:$imm)> {
  bits<20> imm;
  let Inst = {imm, rd, 0b0110111};
  let isReMaterializable = true;
}

class WithConstant<SDNode node, ImmLeaf constant, Instruction inst>
    : Pat<(node i32:$a, constant:$k), (inst $a, $k)>;
def : WithConstant<add, simm12, ADDI>;
def : WithConstant<and, simm12, ANDI>;
def : WithConstant<or, simm12, ORI>;
def : WithConstant<xor, simm12, XORI>;
def : WithConstant<shl, uimm5, SLLI>;
def : WithConstant<srl, uimm5, SRLI>;
def : WithConstant<sra, uimm5, SRAI>;
def : Pat<(and i32:$a, 0xffff), (SRLI (SLLI $a, 16), 16)>;

// A load may extend the sign itself, so this waits to the last. `iM` is an integer of any width.
def unused_bits : ImmXForm<(ops $width), [{ 32 - width }]>;
def : LegalAction<[sext_inreg], [i32]>;
def : Rewrite<Late, (sext_inreg i32:$a, iM), (sra (shl $a, (i32 (unused_bits iM))), (i32 (unused_bits iM)))>;

def : Pat<(i32 0), (COPY (i32 X0))>;
def : Pat<(i32 simm12:$k), (ADDI X0, $k)>;
def : Pat<(i32 ImmLeaf<i32, [{ imm & 0xfff == 0 }]>:$k), (LUI (high20 $k))>;
def : Pat<(i32 imm:$k), (ADDI (LUI (high20 $k)), (low12 $k))>;

// A number in the place of a label is the distance to go.
def label : Operand<OtherVT> {
  let PrintMethod = [{ if imm == 0 { text.into() } else { format!(".+{imm}") } }];
}

class Pseudo<dag results, dag inputs> : Format<"", results, inputs> { let isPseudo = true; }

def JALR : RegImm<0, 0b1100111, "\t$rd, ${imm}($rs1)">;
let isTerminator = true in {
  def J : Format<"\t$to", (outs), (ins label:$to)> {
    bits<21> to;
    let Inst = {to{20}, to{10...1}, to{11}, to{19...12}, 0b00000, 0b1101111};
  }
  def PseudoRET : Pseudo<(outs), (ins)>, PseudoInstExpansion<(JALR X0, X1, 0)>;
}
def : Pat<(br bb:$to), (J $to)>;
def : Pat<(ret), (PseudoRET)>;
def : InstExpansion<(COPY $to, $from), [(ADDI $to, $from, 0)]>;

class Words<list<int> numbers> { list<Register> All = !foreach(n, numbers, !cast<Register>("X" # n)); }

def ILP32 : CallingConv<["ccc", "fastcc", "coldcc"]> {
  let Arguments = [CCRegisters<i32, Words<!range(10, 18)>.All>];
  let Results = [CCRegisters<i32, [X10, X11]>];
  let CalleeSaved = Words<[8, 9] # !range(18, 28)>.All;
  let SplitsScalars = true;
  let ExtendsToWord = true;
  let HasVariadicWords = true;
}

def RV32 : Machine<"riscv32", "e-m:e-p:32:32-i64:64-n32-S128"> {
  let ABI = "ilp32";
  // Expansions have X31 for themselves.
  let Reserved = [X3, X4, X31];
  let ReturnAddress = X1;
  let StackPointer = X2;
  let FramePointer = X8;
  let StackAlignment = 16;
  let FunctionAlignment = 4;
  let Jump = J;
  let ElfMachine = 243; // EM_RISCV
  let DataRelocations = [DataRelocation<4, 1>]; // R_RISCV_32
  // A branch over one instruction counts on its four bytes.
  let AsmHeader = ".option norvc";
}

multiclass Branch<bits<3> funct3> {
  def B#NAME : Format<"\t$rs1, $rs2, $to", (outs), (ins GPR:$rs1, GPR:$rs2, label:$to)> {
    bits<13> to;
    let Inst = {to{12}, to{10...5}, rs2, rs1, funct3, to{4...1}, to{11}, 0b1100011};
    let isTerminator = true;
  }
  def SELECT_#NAME : Pseudo<(outs GPR:$rd), (ins GPR:$rs1, GPR:$rs2, GPR:$yes, GPR:$no)> {
    let Constraints = "$rd = $yes";
  }
  def : InstExpansion<(!cast<Instruction>("SELECT_" # NAME) $rd, $a, $b, $rd, $no),
                      [(!cast<Instruction>("B" # NAME) $a, $b, 8), (ADDI $rd, $no, 0)]>;
}
defm EQ : Branch<0>;
defm NE : Branch<1>;
defm LT : Branch<4>;
defm GE : Branch<5>;
defm LTU : Branch<6>;
defm GEU : Branch<7>;
def : OppositeBranches<BEQ, BNE>;
def : OppositeBranches<BLT, BGE>;
def : OppositeBranches<BLTU, BGEU>;

// `condition` holds of `left` and `right` if `test` does.
multiclass Decide<dag test, string condition, dag left, dag right> {
  def : Pat<(brcond test, bb:$to), (!cast<Instruction>("B" # condition) left, right, $to)>;
  foreach type = [i32, i1] in
    def : Pat<(select test, type:$yes, type:$no),
              (!cast<Instruction>("SELECT_" # condition) left, right, $yes, $no)>;
}
multiclass Compare<PatFrag test, dag value, string condition, bit swaps = false> {
  def : Pat<(i1 (test i32:$a, i32:$b)), value>;
  defm : Decide<(i1 (test i32:$a, i32:$b)), condition, !if(swaps, (i32 $b), (i32 $a)),
                !if(swaps, (i32 $a), (i32 $b))>;
}
defm : Decide<(i1 i1:$c), "NE", (i1 $c), (i32 X0)>;
defm : Compare<seteq, (SLTIU (XOR $a, $b), 1), "EQ">;
defm : Compare<setne, (SLTU X0, (XOR $a, $b)), "NE">;
defm : Compare<setlt, (SLT $a, $b), "LT">;
defm : Compare<setgt, (SLT $b, $a), "LT", true>;
defm : Compare<setge, (XORI (SLT $a, $b), 1), "GE">;
defm : Compare<setle, (XORI (SLT $b, $a), 1), "GE", true>;
defm : Compare<setult, (SLTU $a, $b), "LTU">;
defm : Compare<setugt, (SLTU $b, $a), "LTU", true>;
defm : Compare<setuge, (XORI (SLTU $a, $b), 1), "GEU">;
defm : Compare<setule, (XORI (SLTU $b, $a), 1), "GEU", true>;
def : Pat<(i1 (seteq i32:$a, 0)), (SLTIU $a, 1)>;
def : Pat<(i1 (setne i32:$a, 0)), (SLTU X0, $a)>;
def : Pat<(i1 (setlt i32:$a, simm12:$k)), (SLTI $a, $k)>;
def : Pat<(i1 (setult i32:$a, simm12:$k)), (SLTIU $a, $k)>;

// Whatever makes an i1 must leave 0 or 1. A literal is signed, so true is -1.
def : Pat<(i1 undef), (ADDI X0, 0)>;
def : Pat<(i1 0), (ADDI X0, 0)>;
def : Pat<(i1 -1), (ADDI X0, 1)>;
def : Pat<(xor i1:$c, -1), (XORI $c, 1)>;
def : Pat<(i1 (trunc i32:$a)), (ANDI $a, 1)>;
def : Pat<(i32 (zanyext i1:$c)), (i32 $c)>;
def : Pat<(i32 (sext i1:$c)), (SUB X0, $c)>;

// AUIPC and JALR, as one instruction that reaches 2 GiB. It has the address in `via`, and links to `link`.
class Far<string text, DAGOperand operand, bits<5> via, bits<5> link>
    : Instruction {
  let AsmString = text;
  let InOperandList = (ins operand:$to);
  bits<32> to;
  bits<64> Inst = {to{11...0}, via, 0b000, link, 0b1100111, to{31...12}, via, 0b0010111};
}
class FarOperand<ValueType type> : Operand<type>, Signed {
  let EncoderMethod = [{ Some((imm + 0x800) & !0xfff | imm & 0xfff) }];
}
let isTerminator = true in {
  def JUMP : Far<"jump\t$to, t6", FarOperand<OtherVT>, 31, 0>;
  def PseudoBRIND : Pseudo<(outs), (ins GPR:$rs1)>, PseudoInstExpansion<(JALR X0, $rs1, 0)>;
}
def : InstExpansion<(J $to), [(JUMP $to)]>;
def : Pat<(brind i32:$address), (PseudoBRIND $address)>;

def Address : ComplexPattern<i32, 2, "split_address", [frameindex]> {
  let Results = (ops i32:$base, timm:$offset);
  let Contract = (add $base, (sra (shl $offset, 20), 20));
}
def Global : ComplexPattern<i32, 1, "global", [globaladdr, add], [], 12>;

def store_low : Low<28>; // R_RISCV_LO12_S
// An offset that does not fit is added to the base first.
defvar far_base = [(LUI X31, (high20 $offset)), (ADD X31, X31, $base)];

multiclass Load<bits<3> funct3, PatFrag read> {
  def "" : RegImm<funct3, 0b0000011, "\t$rd, ${imm}($rs1)"> { let mayLoad = true; }
  defvar inst = !cast<Instruction>(NAME);
  def : Pat<(i32 (read (Address i32:$base, timm:$offset))), (inst $base, $offset)>;
  def : Pat<(i32 (read (Global tglobaladdr:$g))), (inst (LUI $g), $g)>;
  def : InstExpansion<(inst $rd, $base, $offset), far_base # [(inst $rd, X31, (low12 $offset))]>;
}
multiclass Store<bits<3> funct3, PatFrag write> {
  def "" : Format<"\t$rs2, ${imm}($rs1)", (outs), (ins GPR:$rs2, GPR:$rs1, store_low:$imm)> {
    bits<12> imm;
    let Inst = {imm{11...5}, rs2, rs1, funct3, imm{4...0}, 0b0100011};
    let mayStore = true;
  }
  defvar inst = !cast<Instruction>(NAME);
  def : Pat<(write i32:$a, (Address i32:$base, timm:$offset)), (inst $a, $base, $offset)>;
  def : Pat<(write i32:$a, (Global tglobaladdr:$g)), (inst $a, (LUI $g), $g)>;
  def : InstExpansion<(inst $a, $base, $offset), far_base # [(inst $a, X31, (low12 $offset))]>;
}
defm LB : Load<0, sextloadi8>;
defm LH : Load<1, sextloadi16>;
defm LW : Load<2, load>;
defm LBU : Load<4, zextloadi8>;
defm LHU : Load<5, zextloadi16>;
defm SB : Store<0, truncstorei8>;
defm SH : Store<1, truncstorei16>;
defm SW : Store<2, store>;

// The address itself. At a root, a hook is tried on the nodes that it lists.
def : Pat<(Address i32:$base, timm:$offset), (ADDI $base, $offset)>;
def : Pat<(Global tglobaladdr:$g), (ADDI (LUI $g), $g)>;

def : InstExpansion<(SPILL $value, $base, $offset), [(SW $value, $base, $offset)]>;
def : InstExpansion<(RELOAD $value, $base, $offset), [(LW $value, $base, $offset)]>;
def : InstExpansion<(ADD_OFFSET $sum, $base, $offset), [(ADDI $sum, $base, $offset)]>;
def : InstExpansion<(ADDI $rd, $base, $offset), far_base # [(ADDI $rd, X31, (low12 $offset))]>;

def call_plt : Fixup<19> { let IsRelative = true; } // R_RISCV_CALL_PLT
def callee : FarOperand<i32>, Relocated<[call_plt]>;
def Callee : ComplexPattern<i32, 1, "callee", [globaladdr], [], 12>;
let isCall = true in {
  def CALL : Far<"call\t$to", callee, 1, 1>;
  def PseudoCALLIndirect : Pseudo<(outs), (ins GPR:$rs1)>, PseudoInstExpansion<(JALR X1, $rs1, 0)>;
}
def : Pat<(call (Callee tglobaladdr:$f)), (CALL $f)>;
def : Pat<(call i32:$address), (PseudoCALLIndirect $address)>;

class System<bits<32> word> : Format<"", (outs), (ins)> {
  let Inst = word;
  let hasSideEffects = true;
}
def UNIMP : System<0xc0001073>;
def FENCE : System<0x0ff0000f>;
def ECALL : System<0x00000073> { let Defs = [X10]; }
def int_rv32i_ecall : Intrinsic<[], [llvm_i32_ty, llvm_i32_ty, llvm_i32_ty, llvm_i32_ty]>;
def : Pat<(trap), (UNIMP)>;
def : Pat<(atomic_fence (i32 timm), (i32 timm)), (FENCE)>;
def : Pat<(int_rv32i_ecall X17, X10, X11, X12), (ECALL)>;

def HasM : Predicate<"subtarget.contains(Features::M)">;
def LacksM : Predicate<"!subtarget.contains(Features::M)">;

multiclass Multiply<bits<3> funct3, SDNode node> {
  def "" : RegReg<1, funct3>, Requires<[HasM]>;
  def : Binary<node, !cast<Instruction>(NAME)>;
}
defm MUL : Multiply<0, mul>;
defm MULH : Multiply<1, mulhs>;
defm MULHU : Multiply<3, mulhu>;
defm DIV : Multiply<4, sdiv>;
defm DIVU : Multiply<5, udiv>;
defm REM : Multiply<6, srem>;
defm REMU : Multiply<7, urem>;

def : LegalTypes<[i32, i1]>;
def : ExpandAction<[mulhs, mulhu], [i32]>, Requires<[LacksM]>;
multiclass Library<SDNode node, string name, list<Predicate> when_wide = []> {
  def : LibraryCall<node, i32, "__" # name # "si3">, Requires<[LacksM]>;
  def : LibraryCall<node, i64, "__" # name # "di3">, Requires<when_wide>;
}
defm : Library<mul, "mul", [LacksM]>;
defm : Library<sdiv, "div">;
defm : Library<udiv, "udiv">;
defm : Library<srem, "mod">;
defm : Library<urem, "umod">;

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
class Shifted<MeaningOperation shift> : BinaryHelper<(shift $a, (bv_and $b, 31))>;
class Flag<MeaningOperation test> : BinaryHelper<(bv_zext (test $a, $b), 32)>;

defm : Means<"ADD", "ADDI", bv_add>;
defm : Means<"SUB", "", bv_sub>;
defm : Means<"AND", "ANDI", bv_and>;
defm : Means<"OR", "ORI", bv_or>;
defm : Means<"XOR", "XORI", bv_xor>;
defm : Means<"SLL", "SLLI", Shifted<bv_shl>>;
defm : Means<"SRL", "SRLI", Shifted<bv_lshr>>;
defm : Means<"SRA", "SRAI", Shifted<bv_ashr>>;
defm : Means<"SLT", "SLTI", Flag<bv_slt>>;
defm : Means<"SLTU", "SLTIU", Flag<bv_ult>>;
defm : Means<"MUL", "", bv_mul>;
def : Meaning<(LUI $k), (bv_shl $k, 12)>;

multiclass Selects<string when, string unless, MeaningOperation test> {
  def : Meaning<(!cast<Instruction>("SELECT_" # when) $a, $b, $yes, $no), (bv_if (test $a, $b), $yes, $no)>;
  def : Meaning<(!cast<Instruction>("SELECT_" # unless) $a, $b, $yes, $no), (bv_if (test $a, $b), $no, $yes)>;
}
defm : Selects<"EQ", "NE", bv_eq>;
defm : Selects<"LT", "GE", bv_slt>;
defm : Selects<"LTU", "GEU", bv_ult>;
#endif
