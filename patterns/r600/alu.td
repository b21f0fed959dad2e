// The shapes of arithmetic instructions.
//
// A source is a register, a constant or a word of a constant buffer. Patterns fold all that they
// find, and the hook `place_sources` then moves out what one instruction cannot hold.

// Instructions of three sources are narrow: they cannot take an absolute value.
defvar WideParts = (ops $value, timm:$neg, timm:$rel, timm:$abs, timm:$sel);
defvar NarrowParts = (ops $value, timm:$neg, timm:$rel, timm:$sel);

class Folded<ValueType type, string method, dag parts, list<SDNode> roots = []>
    : ComplexPattern<type, !size(parts), method, roots, [], 0> {
  let Results = parts;
}

// Only instructions on floats heed the modifiers.
class Bits<ValueType type> : Folded<type, "plain_source", WideParts>;
class NarrowBits<ValueType type> : Folded<type, "narrow_plain_source", NarrowParts>;
def Bool : Bits<i1>;
def Int : Bits<i32>;
def Float : Folded<f32, "float_source", WideParts>;
def NarrowInt : NarrowBits<i32>;
def NarrowFloat : Folded<f32, "narrow_float_source", NarrowParts>;

class WideSource<RegisterClass registers> : Operand<Any> {
  let MIOperandInfo = (ops registers:$value, i32imm:$neg, i32imm:$rel, i32imm:$abs, i32imm:$sel);
}
def Source : WideSource<R600_Reg32>;
def NarrowSource : Operand<Any> {
  let MIOperandInfo = (ops R600_Reg32:$value, i32imm:$neg, i32imm:$rel, i32imm:$sel);
}

class AluInst<dag inputs> : R600Inst<(outs R600_Reg32:$dst), inputs> {
  let PostSelectHook = "place_sources";

  bit IsNarrow = false;
}

defvar Updates = (ins Off:$update_exec_mask, Off:$update_pred);
defvar Destination = (ins Off:$dst_rel, Off:$clamp);
defvar Issue = (ins On:$last, Unpredicated:$pred_sel, Off:$literal, Off:$bank_swizzle);

class Alu1 : AluInst<!con((ins On:$write, Off:$omod), Destination, (ins Source:$src0), Issue)>;
class Alu2<Preset write = On> : AluInst<!con(Updates, (ins write:$write, Off:$omod), Destination,
                                             (ins Source:$src0, Source:$src1), Issue)>;
class Alu3 : AluInst<!con(Destination,
                          (ins NarrowSource:$src0, NarrowSource:$src1, NarrowSource:$src2), Issue)> {
  let IsNarrow = true;
}

// An instruction that is one node.
class Op1<SDPatternOperator operator, ComplexPattern source, ValueType type = source.Ty> : Alu1 {
  let Pattern = [(set type:$dst, (operator source:$src0))];
}
class Op2<SDPatternOperator operator, ComplexPattern source> : Alu2 {
  let Pattern = [(set source.Ty:$dst, (operator source:$src0, source:$src1))];
}
class Op3<SDPatternOperator operator, ComplexPattern source> : Alu3 {
  let Pattern = [(set source.Ty:$dst, (operator source:$src0, source:$src1, source:$src2))];
}

multiclass Op1In<list<Family> families, SDPatternOperator operator, ComplexPattern source,
                 ValueType type = source.Ty> {
  foreach family = families in
    def NAME#family.Suffix : Op1<operator, source, type> { let Predicates = [family.Condition]; }
}
multiclass Op2In<list<Family> families, SDPatternOperator operator, ComplexPattern source> {
  foreach family = families in
    def NAME#family.Suffix : Op2<operator, source> { let Predicates = [family.Condition]; }
}

def NARROW_INSTRUCTIONS : GenericTable {
  let FilterClass = "AluInst";
  let FilterClassField = "IsNarrow";
  let RowName = "NarrowInstruction";
  let Fields = ["NAME"];
  let PrimaryKey = ["NAME"];
  let PrimaryKeyName = "narrow_instruction";
}
