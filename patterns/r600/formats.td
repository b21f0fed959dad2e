// What all instructions have in common, and some fragments.

class R600Inst<dag results, dag inputs> : Instruction {
  let OutOperandList = results;
  let InOperandList = inputs;
  let mayLoad = false;
  let mayStore = false;
  let hasSideEffects = false;
}

// An immediate that patterns leave out.
class Preset<int value> : OperandWithDefaultOps<i32, (ops (i32 value))>;
def Off : Preset<0>;
def On : Preset<1>;
def Unpredicated : OperandWithDefaultOps<i32, (ops PRED_SEL_OFF)>;

class Node<string name, SDTypeProfile profile, list<SDNodeProperty> properties = []>
    : SDNode<"R600ISD::" # name, profile, properties>;

class AllOfType<ValueType type, int results, int operands> : SDTypeProfile<results, operands,
  !foreach(position, !range(!add(results, operands)), SDTCisVT<position, type>)>;

// WithOperands<add, 2, code> is PatFrag<(ops node:$x0, node:$x1), (add node:$x0, node:$x1), code>.
class WithOperands<SDPatternOperator operator, int count, code predicate = [{}]> : PatFrag<
  !dag(ops, !listsplat(node, count), !foreach(index, !range(count), "x" # index)),
  !dag(operator, !listsplat(node, count), !foreach(index, !range(count), "x" # index)), predicate>;

// Folding a node with other users would compute it twice.
class OneUse<SDPatternOperator operator> : WithOperands<operator, 2> { let HasOneUse = true; }

class Such<ValueType type, code predicate> : PatLeaf<(type srcvalue), predicate>;

class ImmArgsAt<list<int> positions> {
  list<IntrinsicProperty> Properties = !foreach(position, positions, ImmArg<ArgIndex<position>>);
}

// Refuses a call whose constant argument, counted from 0, does not fit its field.
// Limit<intrinsic, 1, "the base", 0, 15> matches (intrinsic $x0, $x1, ...) where $x1 is outside 0 to 15,
// with the message "the base must be from 0 to 15".
class Limit<Intrinsic intrinsic, int position, string field_name, int lowest, int highest>
    : Refuse<Lower,
      !dag(WithOperands<intrinsic, !size(intrinsic.ParamTypes),
                        "dag.as_signed(dag.operand(node, " # position # "))" #
                        ".is_some_and(|n| !(" # lowest # "..=" # highest # ").contains(&n))">,
           !foreach(type, intrinsic.ParamTypes, type.VT),
           !foreach(index, !range(intrinsic.ParamTypes), "x" # index)),
      field_name # " must be from " # lowest # " to " # highest>;

// The bits of some floats.
defvar FloatHalf = 0x3f000000;
defvar FloatOne = 0x3f800000;
defvar SignBit = 0x80000000;
class Pow2<int exponent> { int Bits = !shl(!add(127, exponent), 23); }
