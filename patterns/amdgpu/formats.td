// What all instructions of one unit have in common, and the fragments that choose a unit.

// An instruction's Predicates say which CPUs have it, and each pattern that selects it takes those.
class GcnInst<dag results, dag inputs> : Instruction {
  let OutOperandList = results;
  let InOperandList = inputs;
  let mayLoad = false;
  let mayStore = false;
  let hasSideEffects = false;

  bit IsScalar = false;
  bit IsVector = false;
  let TSFlags{0} = IsScalar;
  let TSFlags{1} = IsVector;
}

// Runs once for the wave.
class ScalarInst<dag results, dag inputs> : GcnInst<results, inputs> { let IsScalar = true; }

// Runs in each active lane.
class VectorInst<dag results, dag inputs> : GcnInst<results, inputs> {
  let IsVector = true;
  let Uses = [EXEC];
}

// It has no encoding: a later pass expands it, or takes it as a hint.
class Pseudo { bit isPseudo = true; }

// An immediate that is 0 unless a pattern says otherwise.
def OptionalImm : OperandWithDefaultOps<i32, (ops (i32 0))>;
def OptionalBit : OperandWithDefaultOps<i1, (ops (i1 0))>;

// (Uniform<add> $a, $b) matches an add that is the same in all lanes.
// WithOperands<add, 2, code> is PatFrag<(ops node:$x0, node:$x1), (add node:$x0, node:$x1), code>.
class WithOperands<SDPatternOperator operator, int count, code predicate> : PatFrag<
  !dag(ops, !listsplat(node, count), !foreach(index, !range(count), "x" # index)),
  !dag(operator, !listsplat(node, count), !foreach(index, !range(count), "x" # index)), predicate>;

class Uniform<SDPatternOperator operator, int count = 2>
    : WithOperands<operator, count, [{ !dag.is_divergent(node) }]>;
class Divergent<SDPatternOperator operator, int count = 2>
    : WithOperands<operator, count, [{ dag.is_divergent(node) }]>;

// Folding a node with other users would compute it twice.
class OneUse<SDPatternOperator operator, int count = 2> : WithOperands<operator, count, [{}]> {
  let HasOneUse = true;
}

// Address spaces.
defvar FlatSpace = 0;
defvar GlobalSpace = 1;
defvar RegionSpace = 2;
defvar LocalSpace = 3;
defvar ConstantSpace = 4;
defvar PrivateSpace = 5;
defvar Constant32Space = 6;

class ImmArgsAt<list<int> positions> {
  list<IntrinsicProperty> Properties = !foreach(position, positions, ImmArg<ArgIndex<position>>);
}

// An immediate without its sign, so that true is 1.
def as_unsigned : SDNodeXForm<timm, [{ bits }]>;
