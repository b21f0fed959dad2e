// The part of x86-64 that computes on 64-bit integers, with System V's calling convention.

include "isel/prelude.td"
include "isel/native.td"

defvar Names = ["RAX", "RCX", "RDX", "RBX", "RSP", "RBP", "RSI", "RDI", "R8", "R9", "R10", "R11", "R12",
                "R13", "R14", "R15"];
foreach n = 0...15 in {
  defvar name = Names[n];
  def ""#name : Register<"%" # !tolower(name)> { let HWEncoding = n; }
}
def GR64 : RegisterClass<"", [i64], 64, (add RAX, R10, R11, R9, R8, RDX, RSI, RDI, RCX, RBX, R12, R13,
                                             R14, R15, RBP, RSP)>;

def EFLAGS : Register;
def Flags : RegisterClass<"", [i32], 32, (add EFLAGS)> { let isAllocatable = false; }

// Conditions and shift amounts are words too.
def : LegalTypes<[i64]>;

def imm8 : Operand<i64>, Signed;
def imm32 : Operand<i64>, Signed, ImmLeaf<i64, [{ i32::try_from(imm).is_ok() }]>;
def label : Operand<OtherVT>, FromEnd;

class X86<string text, dag results, dag inputs> : Instruction {
  let AsmString = text;
  let OutOperandList = results;
  let InOperandList = inputs;
}

//===- Encodings -----------------------------------------------------------------------------===//
//
// Each lists its bytes from the last to the first, which is the REX prefix.

class TwoRegisters<bits<8> opcode> {
  bits<4> reg;
  bits<4> rm;
  bits<24> Inst = {0b11, reg{2...0}, rm{2...0}, opcode, 0b01001, reg{3}, 0, rm{3}};
}
class Escaped<bits<8> opcode> {
  bits<4> reg;
  bits<4> rm;
  bits<32> Inst = {0b11, reg{2...0}, rm{2...0}, opcode, 0b00001111, 0b01001, reg{3}, 0, rm{3}};
}
// The opcode goes on in the place of `reg`.
class Extended<bits<8> opcode, bits<3> more> {
  bits<4> rm;
  bits<24> Inst = {0b11, more, rm{2...0}, opcode, 0b0100100, rm{3}};
}
class Immediate8<bits<8> opcode, bits<3> more> {
  bits<4> rm;
  bits<8> imm;
  bits<32> Inst = {imm, 0b11, more, rm{2...0}, opcode, 0b0100100, rm{3}};
}
class Immediate32<bits<8> opcode, bits<3> more> {
  bits<4> rm;
  bits<32> imm;
  bits<56> Inst = {imm, 0b11, more, rm{2...0}, opcode, 0b0100100, rm{3}};
}

// With a SIB byte, any register can be the base.
class Offset8<bits<8> opcode> {
  bits<4> reg;
  bits<4> base;
  bits<8> offset;
  bits<40> Inst = {offset, 0b00100, base{2...0}, 0b01, reg{2...0}, 0b100, opcode, 0b01001, reg{3}, 0, base{3}};
}
class Offset32<bits<8> opcode> {
  bits<4> reg;
  bits<4> base;
  bits<32> offset;
  bits<64> Inst = {offset, 0b00100, base{2...0}, 0b10, reg{2...0}, 0b100, opcode, 0b01001, reg{3}, 0, base{3}};
}

//===- Moves ---------------------------------------------------------------------------------===//

def MOVrr : X86<"movq\t$rm, $reg", (outs GR64:$reg), (ins GR64:$rm)>, TwoRegisters<0x8b>;
def : InstExpansion<(COPY GR64:$to, GR64:$from), [(MOVrr $to, $from)]>;

def absolute : Fixup<1> { let IsAtOperand = true; } // R_X86_64_64
def address : Operand<i64>, Relocated<[absolute]>;
def MOVri : X86<"movq\t$$$imm, $rm", (outs GR64:$rm), (ins address:$imm)> {
  bits<4> rm;
  bits<64> imm;
  bits<80> Inst = {imm, 0b10111, rm{2...0}, 0b0100100, rm{3}};
  let isReMaterializable = true;
}
def : AlternativeEncoding<MOVri, (ins imm32:$imm)>, Immediate32<0xc7, 0>;
def : Pat<(i64 imm:$k), (MOVri $k)>;

def Global : ComplexPattern<i64, 1, "global", [globaladdr]>;
def : Pat<(Global tglobaladdr:$g), (MOVri $g)>;

multiclass Memory<string text, dag results, dag inputs, bits<8> opcode> {
  def "" : X86<text, results, !con(inputs, (ins GR64:$base, imm32:$offset))>, Offset32<opcode> {
    let mayLoad = !eq(NAME, "LOAD");
    let mayStore = !eq(NAME, "STORE");
  }
  def : AlternativeEncoding<!cast<Instruction>(NAME), (ins imm8:$offset)>, Offset8<opcode>;
}
defm LEA : Memory<"leaq\t${offset}($base), $reg", (outs GR64:$reg), (ins), 0x8d>;
defm LOAD : Memory<"movq\t${offset}($base), $reg", (outs GR64:$reg), (ins), 0x8b>;
defm STORE : Memory<"movq\t$reg, ${offset}($base)", (outs), (ins GR64:$reg), 0x89>;

def Address : ComplexPattern<i64, 2, "split_address", [frameindex]> {
  let Results = (ops i64:$base, timm:$offset);
}
def : Pat<(Address i64:$base, timm:$offset), (LEA $base, $offset)>;
def : Pat<(i64 (load (Address i64:$base, timm:$offset))), (LOAD $base, $offset)>;
def : Pat<(store i64:$a, (Address i64:$base, timm:$offset)), (STORE $a, $base, $offset)>;

def : InstExpansion<(SPILL $value, $base, $offset), [(STORE $value, $base, $offset)]>;
def : InstExpansion<(RELOAD $value, $base, $offset), [(LOAD $value, $base, $offset)]>;
def : InstExpansion<(ADD_OFFSET $sum, $base, $offset), [(LEA $sum, $base, $offset)]>;

//===- Arithmetic ----------------------------------------------------------------------------===//

// The result takes the place of the first input, and the flags are lost.
class InPlace<string text, dag result, dag others>
    : X86<text, result, !con((ins GR64:$first), others)> {
  let Constraints = "$first = $" # !getdagname(result, 0);
  let Defs = [EFLAGS];
}

multiclass Arithmetic<SDNode node, bits<3> number> {
  defvar name = !tolower(NAME) # "q\t";
  def rr : InPlace<name # "$rm, $reg", (outs GR64:$reg), (ins GR64:$rm)>, TwoRegisters<{0b00, number, 0b011}>;
  def ri : InPlace<name # "$$$imm, $rm", (outs GR64:$rm), (ins imm32:$imm)>, Immediate32<0x81, number>;
  defvar with_constant = !cast<Instruction>(NAME # "ri");
  def : AlternativeEncoding<with_constant, (ins imm8:$imm)>, Immediate8<0x83, number>;
  def : Pat<(node i64:$a, i64:$b), (!cast<Instruction>(NAME # "rr") $a, $b)>;
  if !ne(node, sub) then
    def : Pat<(node i64:$a, imm32:$k), (with_constant $a, $k)>;
}
defm ADD : Arithmetic<add, 0>;
defm OR : Arithmetic<or, 1>;
defm AND : Arithmetic<and, 4>;
defm SUB : Arithmetic<sub, 5>;
defm XOR : Arithmetic<xor, 6>;

def IMUL : InPlace<"imulq\t$rm, $reg", (outs GR64:$reg), (ins GR64:$rm)>, Escaped<0xaf>;
def : Pat<(mul i64:$a, i64:$b), (IMUL $a, $b)>;

// A variable amount is in a fixed register.
def amount : ImmLeaf<i64, [{ (0..64).contains(&imm) }]>;
multiclass Shift<SDNode node, bits<3> number> {
  defvar name = !tolower(NAME) # "q\t";
  def ri : InPlace<name # "$$$imm, $rm", (outs GR64:$rm), (ins imm8:$imm)>, Immediate8<0xc1, number>;
  let Uses = [RCX] in
  def rc : InPlace<name # "%cl, $rm", (outs GR64:$rm), (ins)>, Extended<0xd3, number>;
  def : Pat<(node i64:$a, amount:$k), (!cast<Instruction>(NAME # "ri") $a, $k)>;
  def : Pat<(node i64:$a, RCX), (!cast<Instruction>(NAME # "rc") $a)>;
}
defm SHL : Shift<shl, 4>;
defm SHR : Shift<srl, 5>;
defm SAR : Shift<sra, 7>;

// It divides RDX and RAX as one number, and leaves the quotient in RAX.
let Uses = [RAX, RDX], Defs = [RAX, RDX, EFLAGS] in
def DIV : X86<"divq\t$rm", (outs), (ins GR64:$rm)>, Extended<0xf7, 6>;
def : Pat<(udiv i64:$a, i64:$b), (DIV $b, (in_reg RAX, $a), (in_reg RDX, (MOVri 0)))>;

//===- Flags ---------------------------------------------------------------------------------===//

let Defs = [EFLAGS] in
def CMP : X86<"cmpq\t$rm, $reg", (outs), (ins GR64:$reg, GR64:$rm)>, TwoRegisters<0x3b>;

multiclass Condition<PatFrag test, bits<4> number> {
  defvar name = !tolower(NAME);
  let Uses = [EFLAGS] in {
    def J#NAME : X86<"j" # name # "\t$to", (outs), (ins label:$to)> {
      bits<32> to;
      bits<48> Inst = {to, 0b1000, number, 0b00001111};
      let isTerminator = true;
    }
    let Defs = []<Register> in
    def CMOV#NAME : InPlace<"cmov" # name # "q\t$rm, $reg", (outs GR64:$reg), (ins GR64:$rm)>,
        Escaped<{0b0100, number}>;
  }
  defvar jump = !cast<Instruction>("J" # NAME);
  defvar move = !cast<Instruction>("CMOV" # NAME);
  def : AlternativeEncoding<jump> {
    bits<8> to;
    bits<16> Inst = {to, 0b0111, number};
  }

  defvar condition = (i64 (test i64:$a, i64:$b));
  defvar flags = (in_reg EFLAGS, (CMP $a, $b));
  def : Pat<(brcond condition, bb:$to), (jump $to, flags)>;
  def : Pat<(select condition, i64:$yes, i64:$no), (move $no, $yes, flags)>;
  def : Pat<condition, (move (MOVri 0), (MOVri 1), flags)>;
}
defm B : Condition<setult, 2>;
defm AE : Condition<setuge, 3>;
defm E : Condition<seteq, 4>;
defm NE : Condition<setne, 5>;
defm BE : Condition<setule, 6>;
defm A : Condition<setugt, 7>;
defm L : Condition<setlt, 12>;
defm GE : Condition<setge, 13>;
defm LE : Condition<setle, 14>;
defm G : Condition<setgt, 15>;
foreach pair = [[JB, JAE], [JE, JNE], [JBE, JA], [JL, JGE], [JLE, JG]] in
  def : OppositeBranches<pair[0], pair[1]>;

defvar is_set = (in_reg EFLAGS, (CMP $c, (MOVri 0)));
def : Pat<(brcond i64:$c, bb:$to), (JNE $to, is_set)>;
def : Pat<(select i64:$c, i64:$yes, i64:$no), (CMOVNE $no, $yes, is_set)>;

//===- Jumps and calls -----------------------------------------------------------------------===//

class Relative<bits<8> opcode> {
  bits<32> to;
  bits<40> Inst = {to, opcode};
}
let isTerminator = true in {
  def JMP : X86<"jmp\t$to", (outs), (ins label:$to)>, Relative<0xe9>;
  def RET : X86<"retq", (outs), (ins)> { bits<8> Inst = 0xc3; }
}
def : AlternativeEncoding<JMP> {
  bits<8> to;
  bits<16> Inst = {to, 0b11101011};
}
def : Pat<(br bb:$to), (JMP $to)>;
def : Pat<(ret), (RET)>;

def relative : Fixup<4> { // R_X86_64_PLT32
  let IsRelative = true;
  let IsAtOperand = true;
}
def callee : Operand<i64>, Signed, FromEnd, Relocated<[relative]>;
let isCall = true, Defs = [EFLAGS] in {
  def CALL : X86<"callq\t$to", (outs), (ins callee:$to)>, Relative<0xe8>;
  def CALLr : X86<"callq\t*$rm", (outs), (ins GR64:$rm)>, Extended<0xff, 2>;
}
// The host's functions may be out of a direct call's reach.
def Compiled : ComplexPattern<i64, 1, "compiled_function">;
def : Pat<(call (Compiled tglobaladdr:$f)), (CALL $f)>;
def : Pat<(call i64:$address), (CALLr $address)>;

def SystemV : CallingConv<["ccc"]> {
  let Arguments = [CCRegisters<i64, [RDI, RSI, RDX, RCX, R8, R9]>];
  let Results = [CCRegisters<i64, [RAX, RDX]>];
  let CalleeSaved = [RBX, RBP, R12, R13, R14, R15];
  let CopiesOntoStack = true;
  let ReturnsResultAddress = true;
}

def X86_64 : Machine<"x86_64", "e-m:e-i64:64-i128:128-n8:16:32:64-S128"> {
  let StackPointer = RSP;
  let FramePointer = RBP;
  let FramePointerOffset = -8;
  let PushedByCall = 8;
  let StackAlignment = 16;
  let FunctionAlignment = 16;
  let Jump = JMP;
  let ElfMachine = 62; // EM_X86_64
  let DataRelocations = [DataRelocation<8, 1>]; // R_X86_64_64
}
