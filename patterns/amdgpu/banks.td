// What the passes `lane-masks` and `banks` know: the instructions on lane masks, and how the vector unit
// does the work of a scalar instruction.

//===- Lane masks ----------------------------------------------------------------------------===//

foreach wave = Waves in {
  defvar mask = wave.Mask;
  // Nothing can be put after it, where it would run in other lanes.
  let isTerminator = true in
  def S_XOR_B#wave.Lanes#_term : SALU<mask, [mask, mask]>, Pseudo, Requires<[wave.Condition]>;
}

// It jumps while any lane is on.
let isTerminator = true, isBranch = true, Uses = [EXEC] in
def SI_WATERFALL_LOOP : ScalarInst<(outs), (ins branch_target:$target)>, Pseudo;

// The registers and instructions for the masks of one size of wave.
class MaskSet<Wave wave> {
  defvar width = "_B" # wave.Lanes;
  bits<32> Lanes = wave.Lanes;
  Register Active = !if(!eq(wave, Wave32), EXEC_LO, EXEC);
  Register Condition = !if(!eq(wave, Wave32), VCC_LO, VCC);
  RegisterClass Class = !if(!eq(wave, Wave32), SReg_32_XM0_XEXEC, SReg_64_XEXEC);
  Instruction Constant = !cast<Instruction>("S_MOV_MASK" # wave.Lanes);
  Instruction Set = !cast<Instruction>("S_MOV" # width);
  Instruction Not = !cast<Instruction>("S_NOT" # width);
  Instruction And = !cast<Instruction>("S_AND" # width);
  Instruction AndNot = !cast<Instruction>("S_ANDN2" # width);
  Instruction Or = !cast<Instruction>("S_OR" # width);
  Instruction OrNot = !cast<Instruction>("S_ORN2" # width);
  Instruction Select = !cast<Instruction>("S_CSELECT" # width);
  Instruction SaveAnd = !cast<Instruction>("S_AND_SAVEEXEC" # width);
  Instruction SaveAndNot = !cast<Instruction>("S_ANDN2_SAVEEXEC" # width);
  Instruction SaveOr = !cast<Instruction>("S_OR_SAVEEXEC" # width);
  Instruction FindFirst = !cast<Instruction>("S_FF1_I32" # width);
  Instruction ClearBit = !cast<Instruction>("S_BITSET0" # width);
  Instruction Differs = !cast<Instruction>("S_CMP_LG_U" # wave.Lanes);
  Instruction Xor = !cast<Instruction>("S_XOR" # width);
  Instruction LastXor = !cast<Instruction>("S_XOR" # width # "_term");
  Instruction BranchIf = !cast<Instruction>("SI_IF" # wave.Lanes);
  Instruction BranchElse = !cast<Instruction>("SI_ELSE" # wave.Lanes);
  Instruction BranchLoop = !cast<Instruction>("SI_LOOP" # wave.Lanes);
}
foreach wave = Waves in
  def : MaskSet<wave>;
def MASK_SETS : GenericTable {
  let FilterClass = "MaskSet";
  let Fields = ["Lanes", "Active", "Condition", "Class", "Constant", "Set", "Not", "And", "AndNot", "Or",
    "OrNot", "Select", "SaveAnd", "SaveAndNot", "SaveOr", "FindFirst", "ClearBit", "Differs", "Xor",
    "LastXor", "BranchIf", "BranchElse", "BranchLoop"];
}

//===- Vector forms --------------------------------------------------------------------------===//

// A source of a vector form: an input of the scalar instruction, or else a number. If the input is an
// immediate, the source is some of its bits.
class FormSource<int input, int number = 0, int first = 0, int width = 32> {
  int Input = input;
  int Number = number;
  bits<8> First = first;
  bits<8> Width = width;
}
def FORM_SOURCES : GenericTable {
  let FilterClass = "FormSource";
  let Fields = ["Input", "Number", "First", "Width"];
}
class Literally<int number> : FormSource<?, number>;
defvar First = FormSource<0>;
defvar Second = FormSource<1>;

// `vector` computes in each lane what `scalar` computes once. It has no modifiers, and takes what
// `scalar` has in SCC as a lane mask. The first form that the CPU has is used. An instruction with none
// stays on the scalar unit, and reads its inputs from the first active lane.
class VectorForm<string scalar, string vector, list<FormSource> sources = [First, Second],
                 list<string> needs = []> {
  Instruction Scalar = !cast<Instruction>(scalar);
  Instruction Vector = !cast<Instruction>(vector);
  list<FormSource> Sources = sources;
  list<SubtargetFeature> Needs = !filter(feature, AllFeatures,
    !not(!empty(!filter(name, needs, !eq(name, feature.FieldName)))));
  // It is run for each dword.
  bit IsByHalves = false;
}
def VECTOR_FORMS : GenericTable {
  let FilterClass = "VectorForm";
  let Fields = ["Scalar", "Vector", "Sources", "Needs", "IsByHalves"];
}

multiclass Arithmetic<string name> {
  def : VectorForm<"S_" # name # "_I32", "V_" # name # "_U32", [First, Second], ["ADD_NO_CARRY"]>;
  def : VectorForm<"S_" # name # "_I32", "V_" # name # "_CO_U32">;
  def : VectorForm<"S_" # name # "_U64_PSEUDO", "V_" # name # "_U64_PSEUDO">;
}
defm : Arithmetic<"ADD">;
defm : Arithmetic<"SUB">;
foreach amount = 1...4 in
  def : VectorForm<"S_LSHL" # amount # "_ADD_U32", "V_LSHL_ADD_U32", [First, Literally<amount>, Second]>;
foreach name = ["MIN_I32", "MIN_U32", "MAX_I32", "MAX_U32", "MUL_HI_I32", "MUL_HI_U32", "BFM_B32", "ADD_F32",
                "SUB_F32", "MUL_F32", "MIN_F32", "MAX_F32"] in
  def : VectorForm<"S_" # name, "V_" # name>;
def : VectorForm<"S_MUL_I32", "V_MUL_LO_U32">;

multiclass BitByBit<string name, string vector, list<FormSource> sources = [First, Second],
                    list<string> needs = []> {
  def : VectorForm<"S_" # name # "_B32", vector, sources, needs>;
  let IsByHalves = true in
  def : VectorForm<"S_" # name # "_B64", vector, sources, needs>;
}
foreach logic = BasicLogic in
  defm : BitByBit<logic.Name, "V_" # logic.Name # "_B32">;
defm : BitByBit<"NOT", "V_NOT_B32", [First]>;
defm : BitByBit<"XNOR", "V_XNOR_B32", [First, Second], ["DL_INSTS"]>;
defm : BitByBit<"ANDN2", "V_BFI_B32", [Second, Literally<0>, First]>;
defm : BitByBit<"ORN2", "V_BFI_B32", [Second, First, Literally<-1>]>;

// The feature is one that came with gfx12.
def : VectorForm<"S_LSHL_B64", "V_LSHLREV_B64_pseudo", [Second, First], ["PSEUDO_SCALAR_TRANS"]>;
multiclass Shifted<string name, string sign> {
  defvar scalar = "S_" # name # "_" # sign;
  defvar reversed = "V_" # name # "REV_" # sign;
  def : VectorForm<scalar # "32", reversed # "32", [Second, First]>;
  def : VectorForm<scalar # "64", reversed # "64", [Second, First], ["GFX8_INSTS"]>;
  def : VectorForm<scalar # "64", "V_" # name # "_" # sign # "64">;
}
defm : Shifted<"LSHL", "B">;
defm : Shifted<"LSHR", "B">;
defm : Shifted<"ASHR", "I">;

foreach name = ["BFE_U32", "BFE_I32"] in
  def : VectorForm<"S_" # name, "V_" # name, [First, FormSource<1, 0, 0, 5>, FormSource<1, 0, 16, 7>]>;
foreach width = [8, 16] in
  def : VectorForm<"S_SEXT_I32_I" # width, "V_BFE_I32", [First, Literally<0>, Literally<width>]>;
def : VectorForm<"S_FLBIT_I32_B32", "V_FFBH_U32", [First]>;
def : VectorForm<"S_FLBIT_I32", "V_FFBH_I32", [First]>;
def : VectorForm<"S_FF1_I32_B32", "V_FFBL_B32", [First]>;
def : VectorForm<"S_BREV_B32", "V_BFREV_B32", [First]>;
def : VectorForm<"S_BCNT1_I32_B32", "V_BCNT_U32_B32", [First, Literally<0>]>;
def : VectorForm<"S_PACK_LL_B32_B16", "V_PERM_B32", [Second, First, Literally<0x05040100>]>;
def : VectorForm<"S_CSELECT_B32", "V_CNDMASK_B32", [Second, First]>;

foreach test = IntTests in
  foreach width = [32, 64] in {
    defvar name = test.Name # "_" # test.Sign # width;
    if !exists<Instruction>("S_CMP_" # !subst("NE", "LG", name)) then
      def : VectorForm<"S_CMP_" # !subst("NE", "LG", name), "V_CMP_" # name>;
  }
foreach test = FloatTests in
  def : VectorForm<"S_CMP_" # test.Name # "_F32", "V_CMP_" # test.Name # "_F32">;

foreach name = ["ADD", "SUB", "MUL", "MIN", "MAX"] in
  def : VectorForm<"S_" # name # "_F16", "V_" # name # "_F16_new">;
foreach name = ["CEIL", "FLOOR", "TRUNC", "RNDNE"] in {
  def : VectorForm<"S_" # name # "_F16", "V_" # name # "_F16_new", [First]>;
  def : VectorForm<"S_" # name # "_F32", "V_" # name # "_F32", [First]>;
}
foreach name = ["F32_I32", "F32_U32", "I32_F32", "U32_F32"] in
  def : VectorForm<"S_CVT_" # name, "V_CVT_" # name, [First]>;
foreach name = ["F16_F32", "F32_F16"] in
  def : VectorForm<"S_CVT_" # name, "V_CVT_" # name # "_new", [First]>;
def : VectorForm<"S_FMAC_F32", "V_FMA_F32", [First, Second, FormSource<2>]>;
