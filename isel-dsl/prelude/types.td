// Value types, and the conditions on the subtarget that choose among them.

class ValueType<int size> {
  string LLVMName = NAME;
  int Size = size;
  int nElem = 1;
  ValueType ElementType = ?;
  bit isInteger = false;
  bit isFP = false;
  bit isVector = false;
}

class VTInt<int size> : ValueType<size> { let isInteger = true; }
class VTFP<int size> : ValueType<size> { let isFP = true; }

class VTVec<int lanes, ValueType element> : ValueType<!mul(lanes, element.Size)> {
  let nElem = lanes;
  let ElementType = element;
  let isInteger = element.isInteger;
  let isFP = element.isFP;
  let isVector = true;
}

// The type of what is not data: blocks, condition codes, and types as operands.
def OtherVT : ValueType<0> { let LLVMName = "Other"; }

defset list<ValueType> ScalarTypes = {
  foreach size = [1, 2, 4, 8, 16, 32, 64, 128, 160, 192, 256, 512] in
    def i#size : VTInt<size>;
  def bf16 : VTFP<16>;
  foreach size = [16, 32, 64] in
    def f#size : VTFP<size>;
}

defset list<ValueType> VectorTypes = {
  foreach element = [i1, i8, i16, i32, i64, f16, bf16, f32, f64] in
    foreach lanes = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 16, 32] in
      def v#lanes#element : VTVec<lanes, element>;
}

// The contents of a register that no type describes.
def untyped : ValueType<8> { let LLVMName = "Untyped"; }

// Wildcards: any type; integers and their vectors; floats and their vectors; vectors; addresses.
def Any : ValueType<0>;
def iAny : ValueType<0>;
def fAny : ValueType<0>;
def vAny : ValueType<0>;
def iPTRAny : ValueType<0>;

// A condition on the subtarget: a Rust expression that sees `subtarget`.
class Predicate<string condition> {
  string CondString = condition;
  // The predicates that hold wherever this one does. Only lints read it.
  list<Predicate> Implies = [];
}

class Requires<list<Predicate> predicates> { list<Predicate> Predicates = predicates; }

// Gives the Rust type of `subtarget`. Without one it is `()`.
class Subtarget<string type> { string Type = type; }

// A variant of the hardware in which some types differ. DefaultMode holds when no other does.
class HwMode<string features, list<Predicate> predicates> {
  string Features = features;
  list<Predicate> Predicates = predicates;
}
def DefaultMode : HwMode<"", []>;

class HwModeSelect<list<HwMode> modes> { list<HwMode> Modes = modes; }

class ValueTypeByHwMode<list<HwMode> modes, list<ValueType> types>
    : HwModeSelect<modes>, ValueType<0> {
  list<ValueType> Objects = types;
}
