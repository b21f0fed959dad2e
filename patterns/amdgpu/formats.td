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
}

// Runs once for the wave.
class ScalarInst<dag results, dag inputs> : GcnInst<results, inputs> { let IsScalar = true; }

// Runs in each active lane.
class VectorInst<dag results, dag inputs> : GcnInst<results, inputs> {
  let IsVector = true;
  let Uses = [EXEC];
}

// For a pattern whose instruction does not read M0, though llc lists it.
class IgnoresM0 : Allow<["flag_not_set"]>;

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

def address_space : GenericConstants {
  bits<32> FLAT = FlatSpace;
  bits<32> GLOBAL = GlobalSpace;
  bits<32> REGION = RegionSpace;
  bits<32> LOCAL = LocalSpace;
  bits<32> CONSTANT = ConstantSpace;
  bits<32> PRIVATE = PrivateSpace;
  bits<32> CONSTANT_32 = Constant32Space;
  bits<32> BUFFER_FAT = 7;
  bits<32> BUFFER = 8;
}

// The memories that a space reaches: the device's, the GDS, the LDS and the lane's own, from bit 0.
class AddressSpaceFacts<bits<32> space, bits<8> memories, bit isConstant = false> {
  bits<32> Space = space;
  bits<8> Memories = memories;
  bit IsConstant = isConstant;
}
def : AddressSpaceFacts<FlatSpace, 0b00001101>;
def : AddressSpaceFacts<RegionSpace, 0b00000010>;
def : AddressSpaceFacts<LocalSpace, 0b00000100>;
def : AddressSpaceFacts<PrivateSpace, 0b00001000>;
def : AddressSpaceFacts<GlobalSpace, 1>;
foreach space = [ConstantSpace, Constant32Space] in
  def : AddressSpaceFacts<space, 1, true>;
def ADDRESS_SPACES : GenericTable {
  let FilterClass = "AddressSpaceFacts";
  let Fields = ["Space", "Memories", "IsConstant"];
  let PrimaryKey = ["Space"];
  let PrimaryKeyName = "address_space_facts";
}

// What an intrinsic does with memory, other than through a buffer or an image.
class MemoryUse;
def ReadsPointee : MemoryUse;
def UpdatesPointee : MemoryUse;
// One update for the whole wave.
def CountsAtPointee : MemoryUse;
def WritesGds : MemoryUse;
def UpdatesGds : MemoryUse;
def LoadsIntoLds : MemoryUse;
def MemoryEffect : GenericEnum { let FilterClass = "MemoryUse"; }

class UsesMemory<MemoryUse effect> { MemoryUse Effect = effect; }
def MEMORY_INTRINSICS : GenericTable {
  let FilterClass = "UsesMemory";
  let RowName = "MemoryIntrinsic";
  let Fields = ["NAME", "Effect"];
  let PrimaryKey = ["NAME"];
  let PrimaryKeyName = "memory_intrinsic";
}

class ImmArgsAt<list<int> positions> {
  list<IntrinsicProperty> Properties = !foreach(position, positions, ImmArg<ArgIndex<position>>);
}

// An immediate without its sign, so that true is 1.
def as_unsigned : SDNodeXForm<timm, [{ bits }]>;
