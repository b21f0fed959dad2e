// Registers, operands and instructions.

// A part of a register: its size and its first bit, or -1 where they vary.
class SubRegIndex<int size, int offset = 0> {
  string Namespace = "";
  int Size = size;
  int Offset = offset;
}

// MIR calls a register by its def's name, in lower case.
class Register<string name = ""> {
  string Namespace = "";
  string AsmName = name;
  list<Register> SubRegs = [];
  list<SubRegIndex> SubRegIndices = [];
  // Registers that overlap it without sharing a part.
  list<Register> Aliases = [];
  bits<16> HWEncoding = 0;
  // It always reads the same.
  bit isConstant = false;
}

class RegisterWithSubRegs<string name, list<Register> parts> : Register<name> {
  let SubRegs = parts;
}

// Sets of registers are written with these, and with add, sub, and, shl, trunc, rotl and rotr.
def sequence;
def decimate;
def interleave;

// Makes a register of the first members of all the sets, one of the second members, and so on.
// R0 and R1 make R0_R1.
class RegisterTuples<list<SubRegIndex> indices, list<dag> sets> {
  list<SubRegIndex> SubRegIndices = indices;
  list<dag> SubRegs = sets;
}

// Whatever may stand in `ins` and `outs`.
class DAGOperand;

class RegisterClass<string namespace, list<ValueType> types, int alignment, dag members>
    : DAGOperand {
  string Namespace = namespace;
  list<ValueType> RegTypes = types;
  int Alignment = alignment;
  dag MemberList = members;
  // In bits. 0 stands for the size of the first type.
  int Size = 0;
  bit isAllocatable = true;
  bits<64> TSFlags = 0;
}

def ins;
def outs;
def ops;
// Last in `ins`: any number of further operands.
def variable_ops;

// An operand of any type.
class unknown_class : DAGOperand;
def unknown : unknown_class;

// A register of the class, or whatever else a pattern puts there.
class RegisterOperand<RegisterClass registers> : DAGOperand {
  RegisterClass RegClass = registers;
  code EncoderMethod = "";
  code PrintMethod = "";
}

// An immediate, a block or a symbol.
class Operand<ValueType type> : DAGOperand {
  ValueType Type = type;
  // Its parts, if it stands for several machine operands.
  dag MIOperandInfo = (ops);
  // The number that its bits hold, as an Option<i64>. It sees `imm`, `operand`, `operands`, `subtarget`,
  // and all but the last as `site`.
  code EncoderMethod = "";
  // Its assembly, as a String. It sees the same, and its plain spelling as `text`.
  code PrintMethod = "";
}

// A result leaves it out. It may give one only where all later operands have defaults too.
class OperandWithDefaultOps<ValueType type, dag defaults> : Operand<type> {
  dag DefaultOps = defaults;
}

def i1imm : Operand<i1>;
def i8imm : Operand<i8>;
def i16imm : Operand<i16>;
def i32imm : Operand<i32>;
def i64imm : Operand<i64>;
def f32imm : Operand<f32>;
def f64imm : Operand<f64>;

class Instruction {
  string Namespace = "";
  // Its opcode in MIR, if that is not the def's name.
  string MirName = "";
  string AsmString = "";
  int Size = 0;
  dag OutOperandList = (outs);
  dag InOperandList = (ins);
  // The registers that it writes and reads without naming them.
  list<Register> Defs = [];
  list<Register> Uses = [];
  // Tied and early-clobber operands: "$dst = $src, @earlyclobber $dst".
  string Constraints = "";
  bits<64> TSFlags = 0;
  // A method of the hooks that adjusts each such instruction after selection.
  string PostSelectHook = "";

  // What it computes, such as [(set GPR:$d, (add GPR:$a, GPR:$b))].
  list<dag> Pattern = [];
  // What a subtarget needs to have it. Each pattern whose result makes it requires these too.
  list<Predicate> Predicates = [];
  int AddedComplexity = 0;
  // Of two patterns that tie, the one whose instructions sum to less wins.
  int CodeSize = 0;

  // Left unset, these follow from the first pattern that selects this instruction alone.
  bit mayLoad = ?;
  bit mayStore = ?;
  bit hasSideEffects = ?;

  bit isTerminator = false;
  bit isBranch = false;
  bit isReturn = false;
  bit isCall = false;
  bit isBarrier = false;
  bit isConvergent = false;
  bit isCommutable = false;
  bit isMoveImm = false;
  bit isReMaterializable = false;
  bit isPseudo = false;
  // It is another instruction with other operand types, and so may encode like that one.
  bit isCodeGenOnly = false;
  bit mayRaiseFPException = false;
  bit usesCustomInserter = false;
}

// The instructions that every target has.
class StandardPseudoInstruction<dag inputs> : Instruction {
  let OutOperandList = (outs unknown:$dst);
  let InOperandList = inputs;
  let mayLoad = false;
  let mayStore = false;
  let hasSideEffects = false;
  let isPseudo = true;
}

def COPY : StandardPseudoInstruction<(ins unknown:$src)>;
def COPY_TO_REGCLASS : StandardPseudoInstruction<(ins unknown:$src, i32imm:$regclass)>;
// (REG_SEQUENCE class, part, index, part, index, ...)
def REG_SEQUENCE : StandardPseudoInstruction<(ins unknown:$regclass, variable_ops)>;
def EXTRACT_SUBREG : StandardPseudoInstruction<(ins unknown:$whole, i32imm:$index)>;
def INSERT_SUBREG : StandardPseudoInstruction<(ins unknown:$whole, unknown:$part, i32imm:$index)>;
// (SUBREG_TO_REG rest, part, index), where what wrote the part is known to leave `rest` in the other bits.
def SUBREG_TO_REG : StandardPseudoInstruction<(ins unknown:$rest, unknown:$part, i32imm:$index)>;
def IMPLICIT_DEF : StandardPseudoInstruction<(ins)>;
def PHI : StandardPseudoInstruction<(ins variable_ops)>;
def INLINEASM : StandardPseudoInstruction<(ins variable_ops)> { let OutOperandList = (outs); }
