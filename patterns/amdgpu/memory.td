// What all vector memory instructions share: each kind of access exists in each addressing mode.
//
// The legalizer has already cut every load and store down to whole dwords, or to one byte or short.

// A hook that takes an address apart.
class Address<ValueType type, string method, dag parts, list<SDNodeProperty> properties = []>
    : ComplexPattern<type, !size(parts), method, [], properties, 0> {
  let Results = parts;
}

// One way to address memory. For GlobalSaddr, Matched is
//   (ScalarBaseAddress node:$saddr, node:$vaddr, node:$offset)
class Mode<string unit, string suffix, Address address, list<int> spaces> {
  // An instruction's name is made of these and of the access's.
  string Unit = unit;
  string Suffix = suffix;
  list<int> Spaces = spaces;
  // Which CPUs have the mode's instructions, and what else must hold for patterns to choose it.
  list<Predicate> Predicates = [];
  list<Predicate> ChosenIf = [];
  list<Register> Uses = [EXEC];
  // Of the modes that fit an address, the one of the highest rank is used.
  int Rank = 0;
  // Only the modes that the native back end's CPUs choose have formats.
  list<EncodingFormat> Formats = [];
  int Traits = !cond(!eq(unit, "FLAT"): traits.FLAT, !eq(unit, "GLOBAL"): traits.GLOBAL,
                     !eq(unit, "SCRATCH"): traits.SCRATCH, !eq(unit, "BUFFER"): traits.BUFFER,
                     !eq(unit, "DS"): traits.LDS, true: traits.SMEM);

  dag Matched = !dag(address, !listsplat(node, address.NumOperands),
                     !foreach(index, !range(address.NumOperands),
                              !getdagname(address.Results, index)));
  // The operands that hold the parts of the address: around the data of a store, and in a load.
  dag BeforeData = (ins);
  dag AfterData = (ins);
  dag OfLoad = !con(BeforeData, AfterData);
  // The operands that follow, and their values in a plain access and in an atomic with a result.
  dag Controls = (ins i32imm:$cpol);
  dag Plain = (ops 0);
  dag Returning = (ops 1);
}

// Makes a pattern one of a mode's.
class InMode<Mode mode, int bonus = 0, list<Predicate> conditions = []> {
  list<Predicate> Predicates = mode.ChosenIf # conditions;
  int AddedComplexity = !add(mode.Rank, bonus);
}

// The names of some operands, as arguments in a pattern's result.
// Arguments<(ins VGPR_32:$a, i32imm:$b)>.Tree is (ops node:$a, node:$b).
class Arguments<dag operands> {
  dag Tree = !dag(ops, !listsplat(node, !size(operands)),
                  !foreach(index, !range(!size(operands)), !getdagname(operands, index)));
}

// `exists` is what the access needs of a CPU besides the mode.
class MemoryInst<Mode mode, string name, dag results, dag inputs, list<Predicate> exists = []>
    : VectorInst<results, inputs> {
  let MirName = mode.Unit # "_" # name # mode.Suffix;
  let Uses = mode.Uses;
  let Predicates = mode.Predicates # exists;
  let TSFlags = mode.Traits;
  let Formats = mode.Formats;
  let Operation = !if(!eq(mode.Unit, "DS"), "DS_", "") # name;
}

// A load, store or atomic in one of these address spaces.
class InSpaces<SDPatternOperator operator, int count, list<int> spaces, string kind>
    : WithOperands<operator, count, [{}]> {
  let IsLoad = !if(!eq(kind, "load"), true, ?);
  let IsStore = !if(!eq(kind, "store"), true, ?);
  let IsAtomic = !if(!eq(kind, "atomic"), true, ?);
  let AddressSpaces = spaces;
}

// One node that an instruction can stand for.
class Form<SDPatternOperator operator, ValueType type, string kind> {
  SDPatternOperator Operator = operator;
  ValueType Type = type;
  string Kind = kind;
}

// A width of access, with its name on the data share and on the other units.
class Access<string name, string lds_name, int dwords, list<Form> forms> {
  string Name = name;
  string LdsName = lds_name;
  RegisterClass Data = Regs<dwords>.Vector;
  list<Form> Forms = forms;
  list<Predicate> Exists = !if(!eq(dwords, 3), [HasDwordx3], []<Predicate>);
  list<Predicate> LdsExists = !if(!ge(dwords, 3), [IsGFX7Plus], []<Predicate>);
}

class Loading<SDPatternOperator operator, ValueType type = i32> : Form<operator, type, "load">;
class Storing<SDPatternOperator operator, ValueType type = i32> : Form<operator, type, "store">;
class Atomic<SDPatternOperator operator, ValueType type = i32> : Form<operator, type, "atomic">;

defvar Loads = [
  Access<"LOAD_UBYTE", "READ_U8", 1,
         [Loading<zextloadi8>, Loading<extloadi8>, Atomic<atomic_load_8>]>,
  Access<"LOAD_SBYTE", "READ_I8", 1, [Loading<sextloadi8>]>,
  Access<"LOAD_USHORT", "READ_U16", 1,
         [Loading<zextloadi16>, Loading<extloadi16>, Atomic<atomic_load_16>]>,
  Access<"LOAD_SSHORT", "READ_I16", 1, [Loading<sextloadi16>]>,
  Access<"LOAD_DWORD", "READ_B32", 1, [Loading<load>, Atomic<atomic_load_32>]>,
  Access<"LOAD_DWORDX2", "READ_B64", 2, [Loading<load, v2i32>, Atomic<atomic_load, v2i32>]>,
  Access<"LOAD_DWORDX3", "READ_B96", 3, [Loading<load, v3i32>]>,
  Access<"LOAD_DWORDX4", "READ_B128", 4, [Loading<load, v4i32>]>];

defvar Stores = [
  Access<"STORE_BYTE", "WRITE_B8", 1, [Storing<truncstorei8>, Atomic<atomic_store_8>]>,
  Access<"STORE_SHORT", "WRITE_B16", 1, [Storing<truncstorei16>, Atomic<atomic_store_16>]>,
  Access<"STORE_DWORD", "WRITE_B32", 1, [Storing<store>, Atomic<atomic_store_32>]>,
  Access<"STORE_DWORDX2", "WRITE_B64", 2, [Storing<store, v2i32>, Atomic<atomic_store, v2i32>]>,
  Access<"STORE_DWORDX3", "WRITE_B96", 3, [Storing<store, v3i32>]>,
  Access<"STORE_DWORDX4", "WRITE_B128", 4, [Storing<store, v4i32>]>];

// `plain` is what follows the address in the pattern's result.
multiclass LoadsAndStores<Mode mode, dag plain = mode.Plain> {
  defvar is_lds = !eq(mode.Unit, "DS");
  foreach access = Loads in {
    defvar name = !if(is_lds, access.LdsName, access.Name);
    let mayLoad = true in
    def _#name : MemoryInst<mode, name, (outs access.Data:$vdst), !con(mode.OfLoad, mode.Controls),
                            !if(is_lds, access.LdsExists, access.Exists)>;
    foreach form = access.Forms in
      def : Pat<(form.Type (InSpaces<form.Operator, 1, mode.Spaces, form.Kind> mode.Matched)),
                !setdagop(!con(Arguments<mode.OfLoad>.Tree, plain),
                          !cast<Instruction>(NAME # "_" # name))>, InMode<mode>;
  }
  foreach access = Stores in {
    defvar name = !if(is_lds, access.LdsName, access.Name);
    defvar operands = !con(mode.BeforeData, (ins access.Data:$data), mode.AfterData);
    let mayStore = true in
    def _#name : MemoryInst<mode, name, (outs), !con(operands, mode.Controls),
                            !if(is_lds, access.LdsExists, access.Exists)>;
    foreach form = access.Forms in
      def : Pat<(InSpaces<form.Operator, 2, mode.Spaces, form.Kind> form.Type:$data, mode.Matched),
                !setdagop(!con(Arguments<operands>.Tree, plain),
                          !cast<Instruction>(NAME # "_" # name))>, InMode<mode>;
  }
}

// llc adds the waits and the cache operations that the ordering and the scope call for.
let hasSideEffects = true in
def ATOMIC_FENCE : GcnInst<(outs), (ins i32imm:$ordering, i32imm:$scope)>, Pseudo;
def : Pat<(atomic_fence (i32 timm:$ordering), (i32 timm:$scope)), (ATOMIC_FENCE $ordering, $scope)>;

// An atomic whose result nothing reads.
class Unread<SDPatternOperator operator, int count> : WithOperands<operator, count, [{}]> {
  let HasNoUse = true;
}
