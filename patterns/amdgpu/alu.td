// The shapes of arithmetic instructions, and the pattern that selects one for one node.

//===- Scalar unit ---------------------------------------------------------------------------===//

// LLVM gives an instruction with one source no inline `half`.
class ScalarSource<ValueType type, bit is_alone = false> {
  DAGOperand Operand = !cond(!eq(type.Size, 64): SSrc_64, !and(!eq(type, f16), !not(is_alone)): SSrc_f16,
                             true: SSrc_32);
}

// SALU<i64, [i64, i32]> has (outs SReg_64:$sdst) and (ins SSrc_64:$src0, SSrc_32:$src1).
class SALU<ValueType result, list<ValueType> sources, list<Register> clobbers = [SCC]>
    : ScalarInst<(outs RegsFor<result>.Scalar:$sdst),
      !dag(ins, !foreach(type, sources, ScalarSource<type, !eq(!size(sources), 1)>.Operand),
           !foreach(index, !range(sources), "src" # index))> {
  let Defs = clobbers;
  let Formats = !if(!eq(!size(sources), 1), [SOP1], [SOP2]);
  ValueType Result = result;
  list<ValueType> Sources = sources;
  list<string> Names = !foreach(index, !range(sources), "src" # index);
}

// It outranks any pattern of a vector instruction for the same node.
// ScalarPat<mul, S_MUL_I32, [i32, i32]> is
//   Pat<(i32 (Uniform<mul> i32:$src0, i32:$src1)), (S_MUL_I32 i32:$src0, i32:$src1)>
class ScalarPat<SDPatternOperator operator, SALU instruction, list<ValueType> sources>
    : Pat<(instruction.Result !dag(Uniform<operator, !size(sources)>, sources, instruction.Names)),
          !dag(instruction, sources, instruction.Names)> {
  let AddedComplexity = !if(instruction.Result.isFP, 20, 0);
}

multiclass ScalarOp<SDPatternOperator operator, ValueType result, list<ValueType> sources,
                    list<Register> clobbers = [SCC]> {
  def NAME : SALU<result, sources, clobbers>;
  def : ScalarPat<operator, !cast<SALU>(NAME), sources>;
}

//===- Vector unit ---------------------------------------------------------------------------===//

// The operands that a vector instruction has besides its sources.
class Layout<bit modifiers, list<string> controls, bit reads_mode> {
  bit HasModifiers = modifiers;
  list<string> Controls = controls;
  list<Register> Uses = !if(reads_mode, [MODE, EXEC], [EXEC]);
  int Traits = traits.VALU;
  // False where the instruction reads a source in another format than its pattern gives.
  bit TakesAnyConstant = true;
}

def Bare : Layout<false, [], false>;
def Clamped : Layout<false, ["clamp"], false>;
def IntHalves : Layout<true, ["clamp", "op_sel"], false>;
def Float : Layout<true, ["clamp", "omod"], true>;
def Approximated : Layout<true, ["clamp", "omod"], true> { let Traits = !or(traits.VALU, traits.TRANS); }
def FloatHalves : Layout<true, ["clamp", "omod", "op_sel"], true>;
def FloatNoMode : Layout<true, ["clamp", "omod"], false>;
def FloatClamped : Layout<true, ["clamp"], true>;
def FromInt : Layout<false, ["clamp", "omod"], true>;
defvar PackedControls = ["clamp", "op_sel", "op_sel_hi", "neg_lo", "neg_hi"];
class PackedLayout<bit reads_mode> : Layout<true, PackedControls, reads_mode> {
  let Traits = !or(traits.VALU, traits.PACKED);
}
def PackedInt : PackedLayout<false>;
def PackedFloat : PackedLayout<true>;

class VectorSource<ValueType type, bit takes_any = true> {
  SourceKind Kind = !if(takes_any, KindOf<type>.Kind, SmallInteger);
  DAGOperand Operand = !if(!eq(type, i1), LaneMask, !cast<DAGOperand>("VSrc_" # Kind.Suffix));
}

// With one register for both sources and the clamp bit, llc takes these for a clamp alone, even if
// one source has modifiers.
defvar TakenForClamps = ["V_MAX_F16", "V_MAX_F16_fake16", "V_MAX_F32", "V_MAX_F64", "V_MAX_NUM_F64",
                         "V_PK_MAX_F16"];

// Always the long encoding, which llc shrinks where it can.
// VALU<f32, [f32, f32], Float> has (outs VGPR_32:$vdst) and
//   (ins i32imm:$src0_modifiers, VSrc_32:$src0, i32imm:$src1_modifiers, VSrc_32:$src1,
//        OptionalImm:$clamp, OptionalImm:$omod)
class VALU<ValueType result, list<ValueType> sources, Layout layout = Bare, string name = NAME>
    : VectorInst<(outs !if(!eq(result, i1), LaneMask, RegsFor<result>.Vector):$vdst), (ins)> {
  let MirName = name # "_e64";
  let InOperandList = !con(
    !foldl((ins), !range(sources), so_far, index, !con(so_far,
      !if(!and(layout.HasModifiers, !ne(sources[index], i1)),
          !dag(ins, [i32imm], ["src" # index # "_modifiers"]), (ins)),
      !dag(ins, [VectorSource<sources[index], layout.TakesAnyConstant>.Operand], ["src" # index]))),
    !dag(ins, !listsplat(OptionalImm, !size(layout.Controls)), layout.Controls));
  let Uses = layout.Uses;
  let TSFlags = layout.Traits;
  let Formats = [VOP3];
  let mayRaiseFPException = !eq(!size(layout.Uses), 2);
  let PostSelectHook = !cond(!not(!empty(!filter(other, TakenForClamps, !eq(other, name)))): "tell_from_clamp",
                             !gt(!size(sources), 1): "limit_scalar_sources",
                             true: "");

  // It reads one scalar register at most, even where others may read two.
  bit HasNarrowBus = false;
  // llc may fold a DPP move into it. It would also fold one into an instruction with a 64-bit operand,
  // which has no such form, and into a reversed one, where the hardware permutes the other source.
  bit TakesDpp = !and(!empty(!filter(type, [result] # sources, !gt(type.Size, 32))),
                      !lt(!find(name, "REV"), 0), !lt(!find(name, "SUB"), 0));

  ValueType Result = result;
  list<ValueType> Sources = sources;
  list<SourceKind> Kinds = !foreach(type, sources, VectorSource<type, layout.TakesAnyConstant>.Kind);
  // What its names in MIR start with.
  string Stem = name;
  bit IsNarrow = !not(!empty(!filter(type, [result] # sources, !eq(type.Size, 16))));
  bit HasModifiers = layout.HasModifiers;
  // For each source: whether it has modifiers to fold, and the pattern that folds them.
  list<bit> Folds = !foreach(type, sources, !and(HasModifiers, !or(type.isFP, type.isVector)));
  list<dag> Folded = !foreach(index, !range(sources),
    !if(Folds[index], !dag(!cast<ComplexPattern>("Mods_" # sources[index]), [sources[index], i32],
                           ["x" # index, "m" # index]), (ops)));
}

def NARROW_BUS : GenericTable {
  let FilterClass = "VALU";
  let FilterClassField = "HasNarrowBus";
  let RowName = "NarrowBus";
  let Fields = ["NAME"];
  let PrimaryKey = ["NAME"];
  let PrimaryKeyName = "narrow_bus";
}
def DPP_READERS : GenericTable {
  let FilterClass = "VALU";
  let FilterClassField = "TakesDpp";
  let RowName = "DppReader";
  let Fields = ["NAME"];
  let PrimaryKey = ["NAME"];
  let PrimaryKeyName = "dpp_reader";
}

// It also gives a carry or another flag for each lane.
class VALUWithFlag<ValueType result, list<ValueType> sources, Layout layout, string name = NAME>
    : VALU<result, sources, layout, name> {
  let OutOperandList = (outs RegsFor<result>.Vector:$vdst, LaneMask:$sdst);
  let Formats = [VOP3SD];
}

// The operands of the node are the sources of the instruction. `controls` are the values of clamp
// and of what follows it.
// VectorPat<fadd, V_ADD_F32> is
//   Pat<(f32 (fadd (Mods_f32 f32:$x0, i32:$m0), (Mods_f32 f32:$x1, i32:$m1))),
//       (V_ADD_F32 i32:$m0, f32:$x0, i32:$m1, f32:$x1)>
class VectorPat<SDPatternOperator operator, VALU instruction, dag controls = (ops)> : Pat<
  (instruction.Result !foldl((operator), !range(instruction.Sources), tree, index,
    !con(tree, !if(instruction.Folds[index], (operator instruction.Folded[index]),
                   !dag(operator, [instruction.Sources[index]], ["x" # index]))))),
  !con(!foldl((instruction), !range(instruction.Sources), tree, index,
              !con(tree, !cond(instruction.Folds[index]: !dag(instruction, [i32], ["m" # index]),
                               instruction.HasModifiers: (instruction 0),
                               true: (instruction)),
                   !dag(instruction, [instruction.Sources[index]], ["x" # index]))),
       !setdagop(controls, instruction))>;

// `defm V_MUL_LO_U32 : VectorOp<mul, i32, [i32, i32]>` makes that instruction, and
//   Pat<(i32 (mul i32:$x0, i32:$x1)), (V_MUL_LO_U32 i32:$x0, i32:$x1)>
multiclass VectorOp<SDPatternOperator operator, ValueType result, list<ValueType> sources,
                    Layout layout = Bare> {
  def NAME : VALU<result, sources, layout>;
  def : VectorPat<operator, !cast<VALU>(NAME)>;
}

// gfx11 encodes most 16-bit instructions anew, and MIR gives those another name.
def HasOld16 : Lacks<"TRUE16">;
def HasNew16 : Has<"TRUE16">;

multiclass VectorOp16<SDPatternOperator operator, ValueType result, list<ValueType> sources,
                      Layout layout = Bare, string suffix = "_t16",
                      list<Predicate> since = [Has16BitInsts]> {
  def NAME : VALU<result, sources, layout>, Requires<since # [HasOld16]>;
  def _new : VALU<result, sources, layout, NAME # suffix>, Requires<[HasNew16]>;
  def : VectorPat<operator, !cast<VALU>(NAME)>;
  def : VectorPat<operator, !cast<VALU>(NAME # "_new")>;
}

// The same node with its two operands exchanged.
class Reversed<SDPatternOperator operator> : PatFrag<(ops node:$a, node:$b), (operator $b, $a)>;

//===- Conditions on nodes -------------------------------------------------------------------===//

// Takes the name of a constant of `NodeFlags`.
class Flagged<SDPatternOperator operator, string flag, int count = 2>
    : WithOperands<operator, count, "dag.flags(node).contains(NodeFlags::" # flag # ")">;

// Any value of the type for which the Rust expression holds.
class Such<ValueType type, code condition> : PatLeaf<(type srcvalue), condition>;

// A value below 2^bits, and one that is the sign extension of that many bits.
class FitsUnsigned<ValueType type, int width>
    : Such<type, "known_bits(dag, node).max_unsigned(dag.ty(node)) >> " # width # " == 0">;
class FitsSigned<ValueType type, int width>
    : Such<type, "sign_bits(dag, node) > " # !sub(type.Size, width)>;

//===- Halves of 64-bit values, for rewrites -------------------------------------------------===//

def lo : PatFrag<(ops node:$a), (i32 (extract_element (i64 $a), (i32 0)))>;
def hi : PatFrag<(ops node:$a), (i32 (extract_element (i64 $a), (i32 1)))>;
def pair : PatFrag<(ops node:$lo, node:$hi), (i64 (build_pair (i32 $lo), (i32 $hi)))>;
