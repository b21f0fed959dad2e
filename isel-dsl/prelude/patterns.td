// Patterns, rewrites, and the code that they call.

// In an instruction's pattern: (set results..., tree), and (implicit registers...).
def set;
def implicit;
// An operand of a fragment.
def node;
// Matches anything, and needs no name.
def srcvalue;
// In a result: no register; and a value of no particular contents, for a tied operand.
def zero_reg;
def undef_tied_input;
// Vectors of constants with every bit set, and with none.
def immAllOnesV : SDPatternOperator;
def immAllZerosV : SDPatternOperator;
// A pattern that mentions this is left out.
def null_frag : SDPatternOperator;

// Computes a constant from a matched one. The body sees `imm`, `bits`, `dag`, `node` and `subtarget`.
class SDNodeXForm<SDNode input, code body> {
  SDNode Opcode = input;
  code XFormFunction = body;
}
def NOOP_SDNodeXForm : SDNodeXForm<imm, [{}]>;

// A name for some trees. The predicate sees `dag`, `node` and `subtarget`.
class PatFrags<dag operands, list<dag> trees, code predicate = [{}],
               SDNodeXForm transform = NOOP_SDNodeXForm> : SDPatternOperator {
  dag Operands = operands;
  list<dag> Fragments = trees;
  code PredicateCode = predicate;
  code ImmediateCode = [{}];
  // Applied where the fragment stands in a result.
  SDNodeXForm OperandTransform = transform;
  // The predicate also sees `operands`.
  bit PredicateCodeUsesOperands = false;

  bit HasNoUse = ?;
  bit HasOneUse = ?;

  // One of these three must be set for the fields after them to be.
  bit IsLoad = ?;
  bit IsStore = ?;
  bit IsAtomic = ?;

  bit IsUnindexed = ?;
  bit IsNonExtLoad = ?;
  bit IsAnyExtLoad = ?;
  bit IsSignExtLoad = ?;
  bit IsZeroExtLoad = ?;
  // Set to false, it demands a store that does not truncate.
  bit IsTruncStore = ?;
  ValueType MemoryVT = ?;
  ValueType ScalarMemoryVT = ?;
  list<int> AddressSpaces = ?;
  // In bytes.
  int MinAlignment = ?;
  bit IsAtomicOrderingMonotonic = ?;
  bit IsAtomicOrderingAcquire = ?;
  bit IsAtomicOrderingRelease = ?;
  bit IsAtomicOrderingAcquireRelease = ?;
  bit IsAtomicOrderingSequentiallyConsistent = ?;
  // Set to false, these demand a weaker ordering.
  bit IsAtomicOrderingAcquireOrStronger = ?;
  bit IsAtomicOrderingReleaseOrStronger = ?;
}

class PatFrag<dag operands, dag tree, code predicate = [{}],
              SDNodeXForm transform = NOOP_SDNodeXForm>
    : PatFrags<operands, [tree], predicate, transform>;

class PatLeaf<dag tree, code predicate = [{}], SDNodeXForm transform = NOOP_SDNodeXForm>
    : PatFrag<(ops), tree, predicate, transform>;

// A fragment of instructions, for results.
class OutPatFrag<dag operands, dag tree> : PatFrag<operands, tree>;

// A constant. The predicate sees `imm` (sign-extended), `bits` (zero-extended) and `subtarget`.
class ImmLeaf<ValueType type, code predicate, SDNodeXForm transform = NOOP_SDNodeXForm,
              SDNode leaf = imm> : PatFrag<(ops), (type leaf), [{}], transform> {
  let ImmediateCode = predicate;
  bit IsAPFloat = false;
}

class TImmLeaf<ValueType type, code predicate, SDNodeXForm transform = NOOP_SDNodeXForm>
    : ImmLeaf<type, predicate, transform, timm>;

// The predicate sees `bits` and `subtarget`.
class FPImmLeaf<ValueType type, code predicate, SDNodeXForm transform = NOOP_SDNodeXForm>
    : ImmLeaf<type, predicate, transform, fpimm> {
  let IsAPFloat = true;
}

// A method of the hooks that matches one value and yields `count` operands. At the root of a pattern
// it is tried on the opcodes in `roots`. A complexity of -1 stands for 3 for each operand.
class ComplexPattern<ValueType type, int count, string method, list<SDNode> roots = [],
                     list<SDNodeProperty> properties = [], int complexity = -1> {
  ValueType Ty = type;
  int NumOperands = count;
  string SelectFunc = method;
  list<SDNode> RootNodes = roots;
  list<SDNodeProperty> Properties = properties;
  int Complexity = complexity;
  // The operands' names and types: (ops i32:$base, timm:$offset). For a timm the hook gives an i64.
  dag Results = ?;
  // An expression over those that equals the matched value: (add $base, $offset).
  dag Contract = ?;
}

// One alternative of an OperandFrags: what it matches, and the operands that it yields then, as in
// Yield<(fneg $x), (ops $x, 1)>. With ? for the operands, the OperandFrags does not match.
class Yield<dag source, dag operands> {
  dag Source = source;
  dag Operands = operands;
}

// Takes a value apart into operands, by the first alternative that matches. `results` are written as
// those of a ComplexPattern. It may be an operator in the alternatives of another.
class OperandFrags<dag results, list<Yield> alternatives> {
  dag Results = results;
  list<Yield> Alternatives = alternatives;
}

// The complex pattern that an OperandFrags stands for at one type. It needs no hook.
class ComplexFrags<ValueType type, OperandFrags fragments, list<SDNode> roots = []>
    : ComplexPattern<type, !size(fragments.Results), !cast<string>(fragments), roots, [], 0> {
  OperandFrags Fragments = fragments;
  let Results = fragments.Results;
}

class Pattern<dag source, list<dag> trees> {
  dag PatternToMatch = source;
  list<dag> ResultInstrs = trees;
  list<Predicate> Predicates = [];
  // Added to the size of the source. The largest pattern that matches wins.
  int AddedComplexity = 0;
}

// Selects instructions.
class Pat<dag source, dag tree> : Pattern<source, [tree]>;
