// What all instructions of one unit have in common, and the fragments that choose a unit.

// The bits of an instruction's TSFlags. Its counters, hazards and delays follow from them.
def traits : GenericConstants {
  // The unit that runs it.
  bits<64> SALU = 0x1;
  bits<64> VALU = 0x2;
  bits<64> SMEM = 0x4;
  bits<64> LDS = 0x8;
  bits<64> FLAT = 0x10;
  bits<64> GLOBAL = 0x20;
  bits<64> SCRATCH = 0x40;
  bits<64> BUFFER = 0x80;
  bits<64> IMAGE = 0x100;
  bits<64> VMEM = !or(FLAT, GLOBAL, SCRATCH, BUFFER, IMAGE);

  // It runs beside the other vector instructions, on the unit for roots, logarithms and the like.
  bits<64> TRANS = 0x200;
  bits<64> WMMA = 0x400;
  // A product of matrices with an index.
  bits<64> SPARSE = 0x800;
  bits<64> DPP = 0x1000;
  bits<64> PERMLANE = 0x2000;
  bits<64> DUAL = 0x4000;
  // Its modifiers are about halves, and assembly lists them apart from the sources.
  bits<64> PACKED = 0x8000;

  // It has the format SOPP, and so no register.
  bits<64> CONTROL = 0x10000;
  bits<64> WAIT = 0x20000;
  bits<64> MESSAGE = 0x40000;
  bits<64> BARRIER = 0x80000;

  // An image instruction that goes through the sampler, or the unit for rays.
  bits<64> SAMPLER = 0x100000;
  bits<64> RAY = 0x200000;
  // Its address is in several operands.
  bits<64> NSA = 0x400000;
  // It invalidates a cache of the vector unit.
  bits<64> INVALIDATE = 0x800000;
  // It goes to the global data share, whatever its operands are.
  bits<64> GDS = 0x1000000;
  // It loads into the data share, and writes no register.
  bits<64> TO_LDS = 0x2000000;

  // It runs on the matrix cores of gfx908 to gfx942.
  bits<64> MFMA = 0x4000000;
  bits<64> DOT = 0x8000000;
  bits<64> SDWA = 0x10000000;
}

// An instruction's Predicates say which CPUs have it, and each pattern that selects it takes those.
class GcnInst<dag results, dag inputs> : Instruction, InFormats {
  let Operation = NAME;
  let OutOperandList = results;
  let InOperandList = inputs;
  let mayLoad = false;
  let mayStore = false;
  let hasSideEffects = false;

  bit IsScalar = false;
  bit IsVector = false;
}

// Runs once for the wave.
class ScalarInst<dag results, dag inputs> : GcnInst<results, inputs> {
  let IsScalar = true;
  let TSFlags = traits.SALU;
}

// Runs in each active lane.
class VectorInst<dag results, dag inputs> : GcnInst<results, inputs> {
  let IsVector = true;
  let TSFlags = traits.VALU;
  let Uses = [EXEC];
}

// For a pattern whose instruction does not read M0, though llc lists it.
class IgnoresM0 : Allow<["flag_not_set"]>;

// It has no encoding: a later pass expands it, or takes it as a hint.
class Pseudo { bit isPseudo = true; }

// It has this one format, with the opcodes of this operation.
class Encoded<EncodingFormat format, string operation = NAME> {
  list<EncodingFormat> Formats = [format];
  string Operation = operation;
}

// Only the native back end makes it, so its Predicates only tell that one's CPUs apart.
class NativeOnly { bit IsNativeOnly = true; }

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
// Space 7 is that of buffer fat pointers.
foreach space = [GlobalSpace, 7] in
  def : AddressSpaceFacts<space, 1>;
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
