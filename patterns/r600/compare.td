// Comparisons and choices. The hardware tests for equal, unequal, greater, and greater or equal.

// An instruction for a condition, and for the same with its operands exchanged.
multiclass Comparison<ComplexPattern source, CondCode condition, CondCode mirrored = condition> {
  def NAME : Alu2;
  def : Pat<(i1 (setcc source:$a, source:$b, condition)), (!cast<Alu2>(NAME) $a, $b)>;
  if !ne(condition, mirrored) then
    def : Pat<(i1 (setcc source:$a, source:$b, mirrored)), (!cast<Alu2>(NAME) $b, $a)>;
}

defm SETE_INT : Comparison<Int, SETEQ>;
defm SETNE_INT : Comparison<Int, SETNE>;
defm SETGT_INT : Comparison<Int, SETGT, SETLT>;
defm SETGE_INT : Comparison<Int, SETGE, SETLE>;
defm SETGT_UINT : Comparison<Int, SETUGT, SETULT>;
defm SETGE_UINT : Comparison<Int, SETUGE, SETULE>;

defm SETE_DX10 : Comparison<Float, SETOEQ>;
defm SETNE_DX10 : Comparison<Float, SETUNE>;
defm SETGT_DX10 : Comparison<Float, SETOGT, SETOLT>;
defm SETGE_DX10 : Comparison<Float, SETOGE, SETOLE>;

// The same, giving 1.0 or 0.0.
multiclass FloatComparison<CondCode condition, CondCode mirrored = condition> {
  def NAME : Alu2;
  def : Pat<(f32 (select (i1 (setcc Float:$a, Float:$b, condition)), FloatOne, 0)),
            (!cast<Alu2>(NAME) $a, $b)>;
  if !ne(condition, mirrored) then
    def : Pat<(f32 (select (i1 (setcc Float:$a, Float:$b, mirrored)), FloatOne, 0)),
              (!cast<Alu2>(NAME) $b, $a)>;
}

defm SETE : FloatComparison<SETOEQ>;
defm SNE : FloatComparison<SETUNE>;
defm SGT : FloatComparison<SETOGT, SETOLT>;
defm SGE : FloatComparison<SETOGE, SETOLE>;

//===- The other conditions ------------------------------------------------------------------===//

class FloatCondition<CondCode condition, dag tree>
    : Rewrite<Late, (i1 (setcc f32:$a, f32:$b, condition)), tree>;

foreach pair = [[SETULT, SETOGE], [SETULE, SETOGT], [SETUGT, SETOLE], [SETUGE, SETOLT],
                [SETUEQ, SETONE]] in
  def : FloatCondition<pair[0], (not (i1 (setcc $a, $b, pair[1])))>;
def : FloatCondition<SETONE, (or (i1 (setogt $a, $b)), (i1 (setolt $a, $b)))>;
def : FloatCondition<SETO, (and (i1 (setoeq $a, $a)), (i1 (setoeq $b, $b)))>;
def : FloatCondition<SETUO, (or (i1 (setune $a, $a)), (i1 (setune $b, $b)))>;
def : FloatCondition<SETFALSE, (i1 0)>;
def : FloatCondition<SETTRUE, (i1 -1)>;
// These do not care about NaNs.
foreach pair = [[SETEQ, SETOEQ], [SETNE, SETUNE], [SETGT, SETOGT], [SETGE, SETOGE], [SETLT, SETOLT],
                [SETLE, SETOLE]] in
  def : FloatCondition<pair[0], (i1 (setcc $a, $b, pair[1]))>;

// A test for NaN alone.
foreach other = [(f32 f32:$a), (f32 FPImmLeaf<f32, [{ !f32::from_bits(bits as u32).is_nan() }]>)] in
  foreach pair = [[SETO, SETOEQ], [SETUO, SETUNE]] in
    let AddedComplexity = 1 in
    def : Rewrite<Late, (i1 (setcc f32:$a, other, pair[0])), (i1 (setcc $a, $a, pair[1]))>;

multiclass Opposites<ValueType type, CondCode one, CondCode other> {
  foreach pair = [[one, other], [other, one]] in
    def : Rewrite<Late, (not (i1 (setcc type:$a, type:$b, pair[0]))), (i1 (setcc $a, $b, pair[1]))>;
}

foreach pair = [[SETEQ, SETNE], [SETGT, SETLE], [SETGE, SETLT], [SETUGT, SETULE], [SETUGE, SETULT]] in
  defm : Opposites<i32, pair[0], pair[1]>;
defm : Opposites<f32, SETOEQ, SETUNE>;
def : Rewrite<Late, (not (not i1:$c)), (i1 $c)>;

//===- Choices -------------------------------------------------------------------------------===//

foreach type = Scalars in
  def : Rewrite<Late, (select (not i1:$c), type:$a, type:$b), (select $c, $b, $a)>;
def : Rewrite<Combine, (select i1:$c, (i32 -1), 0), (i32 (sext $c))>;
def : Rewrite<Combine, (select i1:$c, (i32 0), -1), (i32 (sext (not $c)))>;
// No register holds an f64.
def : Rewrite<Expand, (select i1:$c, f64:$a, f64:$b),
              (f64 (bitconvert (select $c, (i64 (bitconvert $a)), (i64 (bitconvert $b)))))>;

// Each compares its first source with zero, and gives the second if the test holds, else the third.
foreach test = ["E", "GT", "GE"] in {
  def CND#test#_INT : Alu3;
  foreach family = Families in
    def CND#test#family.Suffix : Alu3, Requires<[family.Condition]>;
}

multiclass Choice<Alu3 instruction, ComplexPattern tested, ComplexPattern source, CondCode condition,
                  list<CondCode> opposite> {
  def : Pat<(select (i1 (setcc tested:$x, 0, condition)), source:$a, source:$b),
            (instruction $x, $a, $b)>;
  foreach other = opposite in
    def : Pat<(select (i1 (setcc tested:$x, 0, other)), source:$a, source:$b),
              (instruction $x, $b, $a)>;
}

foreach type = Scalars in {
  defvar source = NarrowBits<type>;
  def : Pat<(select NarrowBits<i1>:$c, source:$a, source:$b), (CNDE_INT $c, $b, $a)>;
  defm : Choice<CNDE_INT, NarrowInt, source, SETEQ, [SETNE]>;
  defm : Choice<CNDGT_INT, NarrowInt, source, SETGT, [SETLE]>;
  defm : Choice<CNDGE_INT, NarrowInt, source, SETGE, [SETLT]>;
  def : Pat<(select (i1 (setgt NarrowInt:$x, -1)), source:$a, source:$b), (CNDGE_INT $x, $a, $b)>;
}

foreach family = Families in {
  defm : Choice<!cast<Alu3>("CNDE" # family.Suffix), NarrowFloat, NarrowFloat, SETOEQ, [SETUNE]>;
  defm : Choice<!cast<Alu3>("CNDGT" # family.Suffix), NarrowFloat, NarrowFloat, SETOGT, []>;
  defm : Choice<!cast<Alu3>("CNDGE" # family.Suffix), NarrowFloat, NarrowFloat, SETOGE, []>;
}
// A choice promises nothing of what its condition compares.
let DroppedFlags = ["NO_NANS", "NO_INFS"] in
foreach pair = [[SETOLT, SETOGT], [SETOLE, SETOGE]] in
  def : Rewrite<Late, (select (i1 (setcc f32:$x, 0, pair[0])), f32:$a, f32:$b),
                (select (i1 (setcc (fneg $x), (f32 0), pair[1])), $a, $b)>;

//===- Conditions as numbers -----------------------------------------------------------------===//

foreach extend = [sext, anyext] in
  def : Pat<(i32 (extend i1:$c)), (i32 (COPY $c))>;
def : Rewrite<Late, (i32 (zext i1:$c)), (and (i32 (sext $c)), 1)>;
def : Rewrite<Legalize, (i1 (trunc i32:$a)), (i1 (setne (and $a, 1), 0))>;
// An undefined register may hold neither 0 nor -1.
def : Rewrite<Late, (freeze i1:$c), (i1 (setne (freeze (i32 (sext $c))), 0))>;
