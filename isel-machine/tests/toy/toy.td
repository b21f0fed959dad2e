// Six scalar registers with aligned pairs, and six registers for each lane with pairs that overlap.

include "isel/prelude.td"
include "isel/native.td"

def sub0 : SubRegIndex<32, 0>;
def sub1 : SubRegIndex<32, 32>;

foreach n = 0...5 in
  def S#n : Register { let HWEncoding = n; }
def SP : Register { let HWEncoding = 6; }
def ZERO : Register {
  let HWEncoding = 7;
  let isConstant = true;
}
// No encoding of a lane's register holds the bit that all of them have.
foreach n = 0...5 in
  def V#n : Register { let HWEncoding = !add(n, 256); }

def Scalar : RegisterClass<"", [i32], 32, (add (sequence "S%u", 0, 5), SP, ZERO)>;
def Low : RegisterClass<"", [i32], 32, (sequence "S%u", 0, 3)>;
def Lane : RegisterClass<"", [i32], 32, (sequence "V%u", 0, 5)>, InFlowGraph<1>;
def ScalarPairs : RegisterTuples<[sub0, sub1], [(add S0, S2, S4), (add S1, S3, S5)]>;
def LanePairs : RegisterTuples<[sub0, sub1], [(trunc Lane, 5), (shl Lane, 1)]>;
def ScalarPair : RegisterClass<"", [i64], 32, (add ScalarPairs)>;
def LanePair : RegisterClass<"", [i64], 32, (add LanePairs)>, InFlowGraph<1>;

def : Subtarget<"bool">;
def IsNewer : Predicate<"*subtarget">;

def offset : Operand<i32>, Signed;
def label : Operand<OtherVT>, FromEnd;

class Toy<bits<8> opcode, string text, dag results, dag inputs> : Instruction {
  let AsmString = text;
  let OutOperandList = results;
  let InOperandList = inputs;
  bits<8> Opcode = opcode;
}
class Bare<bits<8> opcode> : Toy<opcode, !tolower(NAME), (outs), (ins variable_ops)> {
  bits<8> Inst = opcode;
}

// It has any operands, and computes a hash of them.
def WORK : Bare<0>;
def CALL : Bare<1> { let isCall = true; }

class Move<bits<8> opcode, RegisterClass to_class, RegisterClass from_class>
    : Toy<opcode, "mov{.32|} $to, $from", (outs to_class:$to), (ins from_class:$from)> {
  bits<4> to;
  bits<4> from;
  bits<16> Inst = {to, from, opcode};
}
def MOV_SS : Move<2, Scalar, Scalar>;
def MOV_VV : Move<3, Lane, Lane>;
def MOV_VS : Move<4, Lane, Scalar>;
def : InstExpansion<(COPY Scalar:$to, Scalar:$from), [(MOV_SS $to, $from)]>;
def : InstExpansion<(COPY Lane:$to, Lane:$from), [(MOV_VV $to, $from)]>;
def : InstExpansion<(COPY Lane:$to, Scalar:$from), [(MOV_VS $to, $from)]>;

// Two bits tell the registers of the first operand apart, but not those of the second.
def Scattered : RegisterClass<"", [i32], 32, (add S1, S4, ZERO)> { let isAllocatable = false; }
def PEEK : Toy<7, "", (outs), (ins Scattered:$first, Scalar:$second)> {
  bits<2> first;
  bits<2> second;
  bits<16> Inst = {0b0000, second, first, Opcode};
}

// A few constants have a code of their own. Any other follows the instruction.
def inline_constant : Operand<i32> {
  let EncoderMethod = [{ [0, 1, -1, 100].iter().position(|&it| it == imm).map(|it| it as i64) }];
}
def literal : Operand<i32> { let PrintMethod = [{ format!("#{text}") }]; }
multiclass Frame<RegisterClass registers, bits<5> first> {
  def SET_#NAME : Toy<{first, 0b000}, "set $to, $value", (outs registers:$to), (ins literal:$value)> {
    bits<4> to;
    bits<32> value;
    bits<48> Inst = {value, to, 0b1111, Opcode};
    let isReMaterializable = true;
  }
  def : AlternativeEncoding<!cast<Instruction>("SET_" # NAME), (ins inline_constant:$value)> {
    bits<4> to;
    bits<2> value;
    bits<16> Inst = {to, 0b00, value, first, 0b000};
  }
  foreach stores = [0, 1] in
    def !if(stores, "STORE_", "LOAD_")#NAME
        : Toy<{first, 0b01, !eq(stores, 1)}, "", !if(stores, (outs), (outs registers:$value)),
              !con(!if(stores, (ins registers:$value), (ins)), (ins Scalar:$base, offset:$offset))> {
      bits<4> value;
      bits<4> base;
      bits<18> offset;
      bits<32> Inst = {offset{17...2}, base, value, Opcode};
    }
  def : InstExpansion<(SPILL registers:$value, $base, $offset),
                      [(!cast<Instruction>("STORE_" # NAME) $value, $base, $offset)]>;
  def : InstExpansion<(RELOAD registers:$value, $base, $offset),
                      [(!cast<Instruction>("LOAD_" # NAME) $value, $base, $offset)]>;
}
defm S : Frame<Scalar, 4>;
defm V : Frame<Lane, 5>;

def GROW : Toy<5, "grow $by", (outs), (ins offset:$by)> {
  bits<24> by;
  bits<32> Inst = {by, Opcode};
}
def : AlternativeEncoding<GROW>, Requires<[IsNewer]> {
  bits<32> by;
  bits<40> Inst = {by, 0b00000110};
}
def : InstExpansion<(ADD_OFFSET SP, SP, $by), [(GROW $by)]>;

class Jump<bits<8> opcode, dag inputs = (ins)>
    : Toy<opcode, !tolower(NAME) # " $to", (outs), !con((ins label:$to), inputs)> {
  bits<24> to;
  bits<32> Inst = {to, Opcode};
  let isTerminator = true;
}
def JUMP : Jump<8>;
def : AlternativeEncoding<JUMP> {
  bits<8> to;
  bits<16> Inst = {to, 0b00001001};
}
class Branch<bits<8> opcode> : Toy<opcode, "", (outs), (ins label:$to, variable_ops)> {
  bits<8> to;
  bits<16> Inst = {to, Opcode};
  let isTerminator = true;
}
def IF : Branch<10>;
def UNLESS : Branch<11>;
def : OppositeBranches<IF, UNLESS>;
// The lanes part, take turns, and meet again.
def DIVERGE : Jump<12>;
def FLIP : Jump<13>;
def REJOIN : Jump<14>;
def RETURN : Bare<15> { let isTerminator = true; }

def : CallingConv<["ccc"]> {
  let Arguments = [CCRegisters<i32, [S0]>];
  let Results = Arguments;
  let CalleeSaved = [S3, S4, S5, V0, V4, V5];
}

def : Machine<"toy", "e-p:32:32"> {
  let StackPointer = SP;
  let StackAlignment = 8;
  let Jump = JUMP;
  let ElfMachine = 0;
}
