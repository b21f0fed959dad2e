// What takes selected code to bytes with no LLVM. Include it after the prelude.

#ifndef ISEL_NATIVE_TD
#define ISEL_NATIVE_TD

//===- Operands ------------------------------------------------------------------------------===//

// The highest bit that an encoding holds of this operand is its sign. That is always so for a label.
class Signed { bit IsSigned = true; }

// The distance in this operand counts from the instruction's end, and not from its start.
class FromEnd { bit CountsFromEnd = true; }

// How a linker puts a symbol into an operand: by which ELF relocation, and how assembly writes it.
// $symbol is $name followed by $offset, which has its sign, or is empty for 0.
class Fixup<int relocation, string syntax = "$symbol", SDNodeXForm transform = NOOP_SDNodeXForm> {
  int Relocation = relocation;
  string AsmString = syntax;
  // What the relocation makes of the address, for a JIT to do the same.
  SDNodeXForm Transform = transform;
  // The relocation takes the distance to the symbol.
  bit IsRelative = false;
  // It names the operand's first byte, and not the instruction's.
  bit IsAtOperand = false;
}

// This operand takes symbols. A symbol's `relocation` is a position in the list, and is 0 at first.
class Relocated<list<Fixup> fixups> { list<Fixup> Fixups = fixups; }

// An immediate that this operand's bits cannot hold follows the instruction, if its format has a
// LiteralSize, and so does a symbol. The bits then hold `escape`. `method` is like an EncoderMethod, and
// gives the literal. All operands of an instruction share one.
class TakesLiteral<int escape, code method> {
  int LiteralEscape = escape;
  code LiteralMethod = method;
}

//===- Encodings -----------------------------------------------------------------------------===//

// An instruction's encoding is its field `bits<n> Inst`, lowest byte first. A bit may be that of a
// field which has an operand's name and no value.

// A further encoding, with an Inst of its own. These are tried in their order, before the instruction's.
// `operands` gives some other types, as in (ins simm8:$imm). An immediate that no bit holds must be 0.
class AlternativeEncoding<Instruction instruction, dag operands = (ins)> {
  Instruction AliasOf = instruction;
  dag Operands = operands;
  list<Predicate> Predicates = [];
}

// These two are for an instruction's field `EncodingByHwMode EncodingInfos`.
class InstructionEncoding { int Size = 0; }
class EncodingByHwMode<list<HwMode> modes, list<InstructionEncoding> encodings>
    : HwModeSelect<modes> {
  list<InstructionEncoding> Objects = encodings;
}

//===- Formats -------------------------------------------------------------------------------===//

// Where many instructions have one layout, or their numbers differ between CPUs, the layout and the
// numbers are stated apart from the instructions, as in a manual.

// A table of opcodes, and the CPUs that it is for.
class OpcodeSpace<list<Predicate> predicates> { list<Predicate> Predicates = predicates; }

class OpcodeNumber<OpcodeSpace space, string operation, int number, string mnemonic> {
  OpcodeSpace Space = space;
  string Operation = operation;
  int Number = number;
  string Mnemonic = mnemonic;
}

// A layout, with a field `Inst` in which the field `opcode` stands for an OpcodeNumber. The bits of an
// operand that an instruction lacks are 0, and `syntax` leaves it out with its comma.
class EncodingFormat<list<OpcodeSpace> spaces, string syntax> {
  list<OpcodeSpace> Spaces = spaces;
  // It has the opcode's own text as $mnemonic.
  string AsmString = syntax;
  list<Predicate> Predicates = [];
  // Other types for some operands, as in an AlternativeEncoding.
  dag Operands = (ins);
  // The operands that mean nothing to the hardware, whatever their values.
  list<string> Omitted = [];
  // The bytes of a literal, if one may follow.
  int LiteralSize = 0;
}

// The instruction has an encoding for each of its formats, in each space that numbers its operation.
class InFormats {
  string Operation = "";
  list<EncodingFormat> Formats = [];
}

//===- Expansions ----------------------------------------------------------------------------===//

// Replaces an instruction that has no encoding for its operands, once it has its registers. Each dag
// lists results and then inputs. The first expansion that matches wins.
class InstExpansion<dag source, list<dag> instructions> {
  dag Source = source;
  list<dag> Instructions = instructions;
  list<Predicate> Predicates = [];
}

// This instruction is always that one. The dag names its operands.
class PseudoInstExpansion<dag instruction> { dag ResultInst = instruction; }

// The back end makes these three and COPY, so each needs expansions that change no flag. Where none
// matches a tuple, its parts are moved one by one.
class FrameInstruction<dag outputs, dag inputs> : Instruction {
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let isPseudo = true;
}
def SPILL : FrameInstruction<(outs), (ins unknown:$value, unknown:$base, i32imm:$offset)> {
  let mayStore = true;
}
def RELOAD : FrameInstruction<(outs unknown:$value), (ins unknown:$base, i32imm:$offset)> {
  let mayLoad = true;
}
def ADD_OFFSET : FrameInstruction<(outs unknown:$sum), (ins unknown:$base, i32imm:$offset)>;

//===- Control -------------------------------------------------------------------------------===//

// Its operand is the callee's address. The registers of the arguments follow.
def call : SDNode<"isel::CALL", SDTypeProfile<0, 1, [SDTCisInt<0>]>,
                  [SDNPHasChain, SDNPOutGlue, SDNPVariadic]>;
// Its operands are the registers that hold the function's result.
def ret : SDNode<"isel::RET", SDTNone, [SDNPHasChain, SDNPVariadic]>;
// Jumps to an address. With no pattern for it, a switch becomes comparisons alone.
def brind : SDNode<"ISD::BRIND", SDTypeProfile<0, 1, [SDTCisInt<0>]>, [SDNPHasChain]>;

// The two have the same operands, and each is taken just when the other is not.
class OppositeBranches<Instruction first, Instruction second> {
  list<Instruction> Branches = [first, second];
}

//===- Calls ---------------------------------------------------------------------------------===//

// Values of this type take these registers, in order.
class CCRegisters<ValueType type, list<Register> registers> {
  ValueType Type = type;
  list<Register> Registers = registers;
}

// Each scalar of an argument takes a register of its type, or else is cut into words, which have the
// type of the first CCRegisters. What finds no register goes onto the stack, aligned as its type is.
// A result that its registers cannot hold is stored through a first, hidden argument.
class CallingConv<list<string> names> {
  // Its keywords in IR. C's is "ccc". Library calls use the first convention of the file.
  list<string> Names = names;
  // Where the first convention has none, the target lowers arguments, calls and the stack in Rust, and
  // the records only say what a call preserves.
  list<CCRegisters> Arguments = [];
  list<CCRegisters> Results = [];
  list<Register> CalleeSaved = [];
  // A scalar of more words is passed as the address of a copy.
  int MostWords = 2;
  // A scalar may have its first words in registers and the others on the stack.
  bit SplitsScalars = false;
  // A scalar whose own registers are used up takes those of words.
  bit OverflowsIntoWords = false;
  // An integer that is signext or zeroext fills its whole word, so that the receiver can count on that.
  bit ExtendsToWord = false;
  // A byval argument is copied among the stack arguments, and not passed as the address of a copy.
  bit CopiesOntoStack = false;
  // A function returns the address that it was given for its result.
  bit ReturnsResultAddress = false;
  // Variadic arguments are words, aligned in the registers as on the stack, and va_list is a pointer.
  // Without this, variadic functions are refused.
  bit HasVariadicWords = false;
}

// A function computes this node where its result and its first operand have these types. An integer that
// is narrower than a word is extended with zeros, or with its sign if the def is Signed too.
class LibraryCall<SDNode operator, ValueType type, string name, ValueType operand = type> {
  SDNode Node = operator;
  ValueType Type = type;
  ValueType OperandType = operand;
  string Name = name;
  list<Predicate> Predicates = [];
}

//===- The machine ---------------------------------------------------------------------------===//

// Values of this register class live along the lane edges of this number, and not along the branches.
class InFlowGraph<int graph> { int FlowGraph = graph; }

// The relocation that writes an address into so many bytes of data.
class DataRelocation<int bytes, int relocation> {
  int Bytes = bytes;
  int Relocation = relocation;
}

// A file with one def of this class has a native back end.
class Machine<string triple, string layout> {
  string Triple = triple;
  string DataLayout = layout;
  // A module whose flag "target-abi" names another is refused.
  string ABI = "";

  // The allocator leaves these alone, and also the next two and constant registers.
  list<Register> Reserved = [];
  Register StackPointer;
  // Where a call leaves the address to return to, if it does not push it.
  Register ReturnAddress = ?;
  // Only a function that needs it gives up this register. Without it, a variable alloca is refused.
  Register FramePointer = ?;
  // Where it points, in bytes from the top of the saved registers. ReturnAddress and it are saved first.
  int FramePointerOffset = 0;

  // These three count bytes. The stack grows down, and is aligned before a call pushes anything.
  int PushedByCall = 0;
  int StackAlignment;
  int FunctionAlignment = 1;

  // The jump to a block. It has that one operand.
  Instruction Jump;
  // A memcpy, memmove or memset that takes more stores is a call.
  int InlineAccesses = 8;

  int ElfMachine;
  int ElfFlags = 0;
  list<DataRelocation> DataRelocations = [];
  // The lines that start an assembly file.
  string AsmHeader = "";
}

#endif
