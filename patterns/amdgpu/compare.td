// Comparing and choosing.
//
// An i1 is a lane mask. A scalar comparison leaves its answer in SCC instead, and the pass `banks`
// turns a copy between SCC and a mask into the right instructions.

// The hardware's name for a comparison, and the conditions that it serves.
class Test<string name, list<CondCode> conditions> : PatFrags<(ops node:$a, node:$b),
  !foreach(condition, conditions, (setcc $a, $b, condition))> {
  string Name = name;
}
class IntTest<string name, string sign, CondCode condition> : Test<name, [condition]> {
  string Sign = sign;
}

defvar IntTests = [
  IntTest<"EQ", "U", SETEQ>, IntTest<"NE", "U", SETNE>,
  IntTest<"LT", "U", SETULT>, IntTest<"LE", "U", SETULE>,
  IntTest<"GT", "U", SETUGT>, IntTest<"GE", "U", SETUGE>,
  IntTest<"LT", "I", SETLT>, IntTest<"LE", "I", SETLE>,
  IntTest<"GT", "I", SETGT>, IntTest<"GE", "I", SETGE>];

defvar FloatTests = [
  Test<"EQ", [SETOEQ, SETEQ]>, Test<"LG", [SETONE]>, Test<"O", [SETO]>, Test<"U", [SETUO]>,
  Test<"LT", [SETOLT, SETLT]>, Test<"LE", [SETOLE, SETLE]>,
  Test<"GT", [SETOGT, SETGT]>, Test<"GE", [SETOGE, SETGE]>,
  Test<"NLG", [SETUEQ]>, Test<"NEQ", [SETUNE, SETNE]>,
  Test<"NGE", [SETULT]>, Test<"NGT", [SETULE]>, Test<"NLE", [SETUGT]>, Test<"NLT", [SETUGE]>];

multiclass ScalarCompare<Test test, ValueType type> {
  defvar source = ScalarSource<type>.Operand;
  def NAME : ScalarInst<(outs), (ins source:$src0, source:$src1)> {
    let Defs = [SCC];
    let Formats = [SOPC];
    let Uses = !if(type.isFP, [MODE], []<Register>);
  }
  def : Pat<(i1 (Uniform<test> type:$a, type:$b)), (!cast<Instruction>(NAME) $a, $b)> {
    let AddedComplexity = !if(type.isFP, 20, 0);
  }
}

foreach test = IntTests in {
  defvar name = test.Name # "_" # test.Sign;
  defvar scalar_name = !subst("NE", "LG", name);
  defm S_CMP_#scalar_name#32 : ScalarCompare<test, i32>;
  if !or(!eq(test.Name, "EQ"), !eq(test.Name, "NE")) then
    let Predicates = [IsGFX8Plus] in
    defm S_CMP_#scalar_name#64 : ScalarCompare<test, i64>;
  defm V_CMP_#name#16 : VectorOp16<test, i1, [i16, i16]>;
  defm V_CMP_#name#32 : VectorOp<test, i1, [i32, i32]>;
  defm V_CMP_#name#64 : VectorOp<test, i1, [i64, i64]>;
}

// Where the first source is one bit from an S_AND and these ask if it is clear, llc 19 makes the S_AND
// an S_BITCMP0, even if others already read its SCC in the opposite sense. It ignores the second source.
multiclass TestsClearBit<CondCode condition, string name, code constant> {
  foreach type = [i32, i64] in {
    defvar compare = !cast<Instruction>("S_CMP_" # name # "_U" # type.Size);
    defvar bound = Such<type, "dag.as_unsigned(node).is_some_and(|bits| " # constant # ")">;
    def : Pat<(i1 (Uniform<Test<name, [condition]>> type:$a, bound:$b)), (compare $b, $a)>;
  }
}
defm : TestsClearBit<SETEQ, "EQ", [{ bits == 0 }]>;
defm : TestsClearBit<SETNE, "LG", [{ bits.is_power_of_two() }]>;

foreach test = FloatTests in {
  let Predicates = [Has<"SALU_FLOAT">] in
  defm S_CMP_#test.Name#_F32 : ScalarCompare<test, f32>;
  defm V_CMP_#test.Name#_F16 : VectorOp16<test, i1, [f16, f16], FloatClamped>;
  defm V_CMP_#test.Name#_F32 : VectorOp<test, i1, [f32, f32], FloatClamped>;
  defm V_CMP_#test.Name#_F64 : VectorOp<test, i1, [f64, f64], FloatClamped>;
}

// As a signed number, true is -1.
multiclass ComparesBits<list<CondCode> conditions, dag answer> {
  foreach condition = conditions in
    def : Rewrite<Legalize, (i1 (setcc i1:$a, i1:$b, condition)), answer>;
}
defm : ComparesBits<[SETNE], (xor $a, $b)>;
defm : ComparesBits<[SETEQ], (not (xor $a, $b))>;
defm : ComparesBits<[SETUGT, SETLT], (and $a, (not $b))>;
defm : ComparesBits<[SETULT, SETGT], (and $b, (not $a))>;
defm : ComparesBits<[SETUGE, SETLE], (or $a, (not $b))>;
defm : ComparesBits<[SETULE, SETGE], (or $b, (not $a))>;

// Two comparisons with one bound ask about the least or the greatest of their values.
multiclass SharesBound<list<CondCode> below, list<CondCode> above, SDNode minimum, SDNode maximum> {
  foreach condition = below # above in {
    defvar is_below = !not(!empty(!filter(other, below, !eq(other, condition))));
    defvar for_either = !if(is_below, minimum, maximum);
    defvar for_both = !if(is_below, maximum, minimum);
    defvar tests = (ops (i1 (OneUse<Divergent<setcc, 3>, 3> i32:$a, i32:$bound, condition)),
                        (i1 (OneUse<Divergent<setcc, 3>, 3> i32:$b, i32:$bound, condition)));
    def : Rewrite<Combine, !setdagop(tests, or), (setcc (for_either $a, $b), $bound, condition)>;
    def : Rewrite<Combine, !setdagop(tests, and), (setcc (for_both $a, $b), $bound, condition)>;
  }
}
defm : SharesBound<[SETLT, SETLE], [SETGT, SETGE], smin, smax>;
defm : SharesBound<[SETULT, SETULE], [SETUGT, SETUGE], umin, umax>;

//===- Classes of floats ---------------------------------------------------------------------===//

// The hardware numbers the classes as llvm.is.fpclass does.
def int_amdgcn_class : Intrinsic<[llvm_i1_ty], [llvm_anyfloat_ty, llvm_i32_ty], [IntrNoMem]>;

class ClassTest<ValueType type, string name = NAME> : VALU<i1, [type, i32], Bare, name> {
  let InOperandList = (ins i32imm:$src0_modifiers, VectorSource<type>.Operand:$src0, VSrc_32:$src1);
}
def V_CMP_CLASS_F16 : ClassTest<f16>, Requires<[Has16BitInsts, HasOld16]>;
def V_CMP_CLASS_F16_t16 : ClassTest<f16>, Requires<[HasNew16]>;
def V_CMP_CLASS_F32 : ClassTest<f32>;
def V_CMP_CLASS_F64 : ClassTest<f64>;

foreach test = [V_CMP_CLASS_F16, V_CMP_CLASS_F16_t16, V_CMP_CLASS_F32, V_CMP_CLASS_F64] in {
  defvar type = !head(test.Sources);
  defvar value = (Mods<type> type:$a, i32:$m);
  def : Pat<(int_amdgcn_class value, i32:$classes), (test $m, $a, $classes)>;
  def : Pat<(i1 (is_fpclass value, timm:$classes)), (test $m, $a, (Const $classes))>;
}

// Two tests of one value are one.
def TestedClasses : ComplexPattern<i1, 2, "tested_classes", [], [], 0> {
  let Results = (ops $value, timm:$classes);
}
def either_class : ImmXForm<(ops $a, $b), [{ a | b }]>;
def both_classes : ImmXForm<(ops $a, $b), [{ a & b }]>;
def other_classes : SDNodeXForm<timm, [{ !imm & 0x3ff }]>;
class Tests<SDNode operator, ValueType type> : WithOperands<operator, 2,
  "classes::tested(dag, dag.operand(node, 0)).is_some_and(|(value, _)| dag.ty(value).bits() == "
    # type.Size # " && dag.ty(value).kind() == isel_runtime::TypeKind::Float && !dag.ty(value).is_vector())">;
foreach type = [f16, f32, f64] in {
  defvar first = (TestedClasses type:$a, i32:$these);
  defvar second = (TestedClasses type:$a, i32:$those);
  let Predicates = !if(!eq(type, f16), [Has16BitInsts], []<Predicate>) in {
    def : Rewrite<Combine, (Tests<or, type> first, second),
                  (is_fpclass $a, (either_class $these, $those))>;
    def : Rewrite<Combine, (Tests<and, type> first, second),
                  (is_fpclass $a, (both_classes $these, $those))>;
    def : Rewrite<Combine, (i1 (not (OneUse<is_fpclass> type:$a, timm:$these))),
                  (is_fpclass $a, (other_classes $these))>;
  }
}

// An f16 that is extended keeps its class, unless it is denormal or a signalling NaN.
def coarse_classes : TImmLeaf<i32, [{
  let agree = |classes: u64| bits & classes == 0 || bits & classes == classes;
  let keeps = subtarget.mode.f64_f16_denormals && !subtarget.mode.dynamic_denormals;
  agree(0b11) && if keeps { agree(0x18) && agree(0x180) } else { agree(0x38) && agree(0x1c0) }
}]>;
let AddedComplexity = 1 in
def : Rewrite<Expand, (i1 (is_fpclass f16:$a, coarse_classes:$classes)),
              (is_fpclass (f32 (fpextend $a)), $classes)>;

// Where no register holds the type, an f32 of the same class stands in.
def : Rewrite<Expand, (i1 (is_fpclass bf16:$a, timm:$classes)),
  (is_fpclass (f32 (bitconvert (shl (i32 (anyext (i16 (bitconvert $a)))), (i32 16)))), $classes)>;
def : Rewrite<Expand, (i1 (is_fpclass f16:$a, timm:$classes)),
  (is_fpclass (f32 (bitconvert
    (or (and (shl:$moved (i32 (sext (i16 (bitconvert $a)))), (i32 13)), 0x8fffffff),
        (select (i1 (seteq (and $moved, 0x0f800000), 0x0f800000)), 0x70000000, 0)))), $classes)>;

//===- Choosing ------------------------------------------------------------------------------===//

let Uses = [SCC] in
def S_CSELECT_B32 : SALU<i32, [i32, i32], []>;
// It takes the second source where the mask is set.
def V_CNDMASK_B32 : VALU<i32, [i32, i32, i1], Layout<true, [], false>>;

// A uniform condition, unless only the vector unit can test it.
def scalar_condition : Such<i1, [{ condition::suits_scalar_unit(subtarget, dag, node) }]>;

foreach type = [i16, f16, i32, f32, v2i16, v2f16] in {
  let AddedComplexity = 20 in
  def : Pat<(Uniform<select, 3> scalar_condition:$c, type:$a, type:$b),
            (S_CSELECT_B32 $a, $b, (in_reg SCC, $c))>;
  if !eq(type, f32) then
    def : Pat<(select i1:$c, (Mods<f32> f32:$a, i32:$ma), (Mods<f32> f32:$b, i32:$mb)),
              (V_CNDMASK_B32 $mb, $b, $ma, $a, $c)>;
  else
    def : Pat<(select i1:$c, type:$a, type:$b), (V_CNDMASK_B32 0, $b, 0, $a, $c)>;
}

// One change of sign after the choice may be free in its user.
foreach type = [f16, f64] in
  foreach change = [fneg, fabs] in
    def : Rewrite<Combine, (select i1:$c, (OneUse<change, 1> type:$a), (OneUse<change, 1> type:$b)),
                  (change (select $c, $a, $b))>;

// Apart, equal halves fold, and a constant half is a literal.
def : Rewrite<Legalize, (select i1:$c, i64:$a, i64:$b),
              (pair (select $c, (lo $a), (lo $b)), (select $c, (hi $a), (hi $b)))>;
def : Rewrite<Legalize, (select i1:$c, f64:$a, f64:$b),
              (bitconvert (select $c, (i64 (bitconvert $a)), (i64 (bitconvert $b))))>;

// The operand that is not chosen may be poison.
def : Rewrite<Legalize, (select i1:$c, i1:$a, i1:$b),
              (or (and $c, (freeze $a)), (and (not $c), (freeze $b)))>;

def scalar_comparison : Such<i1, [{ condition::is_scalar_comparison(subtarget, dag, node) }]>;

foreach type = [i16, i32] in
  foreach extend = [zext, anyext, sext] in {
    defvar set = !if(!eq(extend, sext), -1, 1);
    def : Pat<(type (extend scalar_comparison:$c)),
              (S_CSELECT_B32 (Const set), (Const 0), (in_reg SCC, $c))>;
    def : Pat<(type (extend i1:$c)), (V_CNDMASK_B32 0, (i32 0), 0, (i32 set), $c)>;
  }
