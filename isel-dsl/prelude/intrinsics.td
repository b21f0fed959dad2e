// Intrinsics. Each is a node with an opcode of its own.

class LLVMType<ValueType type> { ValueType VT = type; }

// The same type as one of the intrinsic's wildcards, which are counted from 0, results first.
class LLVMMatchType<int number> : LLVMType<OtherVT> { int Number = number; }

foreach type = !listconcat(ScalarTypes, VectorTypes) in
  def llvm_#type#_ty : LLVMType<type>;
def llvm_half_ty : LLVMType<f16>;
def llvm_bfloat_ty : LLVMType<bf16>;
def llvm_float_ty : LLVMType<f32>;
def llvm_double_ty : LLVMType<f64>;
def llvm_any_ty : LLVMType<Any>;
def llvm_anyint_ty : LLVMType<iAny>;
def llvm_anyfloat_ty : LLVMType<fAny>;
def llvm_anyvector_ty : LLVMType<vAny>;
def llvm_anyptr_ty : LLVMType<iPTRAny>;
// Any address too, but not counted as a wildcard.
def iPTR : ValueType<0>;
def llvm_ptr_ty : LLVMType<iPTR>;

// With none of these, an intrinsic reads and writes any memory and has side effects.
class IntrinsicProperty;
def IntrNoMem : IntrinsicProperty;
def IntrReadMem : IntrinsicProperty;
def IntrWriteMem : IntrinsicProperty;
def IntrArgMemOnly : IntrinsicProperty;
def IntrInaccessibleMemOnly : IntrinsicProperty;
def IntrInaccessibleMemOrArgMemOnly : IntrinsicProperty;
def IntrHasSideEffects : IntrinsicProperty;
def Commutative : IntrinsicProperty;
def IntrDivergent : IntrinsicProperty; // It differs between lanes, whatever its operands.
def IntrUniform : IntrinsicProperty; // It is the same in all lanes, whatever its operands.
// These say nothing to selection.
def IntrConvergent : IntrinsicProperty;
def IntrSpeculatable : IntrinsicProperty;
def IntrWillReturn : IntrinsicProperty;
def IntrNoReturn : IntrinsicProperty;

class ArgIndex<int number> { int Value = !add(number, 1); }

// The operand is always a target constant, which timm matches and imm does not.
class ImmArg<ArgIndex index> : IntrinsicProperty { int ArgNo = index.Value; }

// Without a name, int_foo_bar is llvm.foo.bar.
class Intrinsic<list<LLVMType> results, list<LLVMType> parameters = [],
                list<IntrinsicProperty> properties = [], string name = "",
                list<SDNodeProperty> node_properties = []> : SDPatternOperator {
  string LLVMName = name;
  string TargetPrefix = "";
  list<LLVMType> RetTypes = results;
  list<LLVMType> ParamTypes = parameters;
  list<IntrinsicProperty> IntrProperties = properties;
  let Properties = node_properties;
}
