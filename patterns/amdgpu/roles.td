// The instructions that the native back end's passes treat in a way of their own.

//===- Pseudo instructions and classes that only those passes make ---------------------------===//

let isReMaterializable = true in
def V_MOV_B64_PSEUDO : VectorInst<(outs VReg_64:$vdst), (ins i64imm:$value)>, Pseudo, NativeOnly;

foreach wave = Waves in
  def : InstExpansion<(!cast<Instruction>("S_XOR_B" # wave.Lanes # "_term") $result, $a, $b),
                      [(!cast<Instruction>("S_XOR_B" # wave.Lanes) $result, $a, $b)]>;

// A mask in VCC lets the instructions that write and read it be short.
def VccFirst_32 : GcnClass<1, (add VCC_LO, SGPR_32), [i1]>;
def VccFirst_64 : GcnClass<2, (add VCC, SGPR_64), [i1]>;

// A value that is computed in all lanes shares no register with others, whose waiting lanes it would overwrite.
def WholeWave_32 : GcnClass<1, (trunc (shl VGPR_32, 32), 8)>, InEachLane, InFlowGraph<1>;
def WholeWave_64 : GcnClass<2, (trunc (shl VReg_64, 32), 7)>, InEachLane, InFlowGraph<1>;
def WholeWave_64_Align2 : EvenTuples<2, WholeWave_64>, InEachLane, InFlowGraph<1>;

//===- Roles ---------------------------------------------------------------------------------===//

class RoleKind;
def Role : GenericEnum { let FilterClass = "RoleKind"; }

// `with` are the instructions that it becomes, and `number` is as its kind says.
class Plays<string instruction, RoleKind kind, list<string> with = [], int number = 0> {
  Instruction Id = !cast<Instruction>(instruction);
  RoleKind Role = kind;
  list<Instruction> With = !foreach(name, with, !cast<Instruction>(name));
  int Number = number;
}
def ROLES : GenericTable {
  let FilterClass = "Plays";
  let Fields = ["Id", "Role", "With", "Number"];
  let PrimaryKey = ["Id"];
  let PrimaryKeyName = "role_of";
}

// It has no role.
def Ordinary : RoleKind;

// It is another instruction with the same operands.
def Renamed : RoleKind;
foreach wave = Waves in {
  defvar lanes = wave.Lanes;
  foreach name = !foreach(logic, ScalarLogic, logic.Name) # ["MOV", "WQM"] in
    def : Plays<"S_" # name # "_MASK" # lanes, Renamed, ["S_" # name # "_B" # lanes]>;
  def : Plays<"S_INVERSE_BALLOT_U" # lanes, Renamed, ["COPY"]>;
  def : Plays<"S_MOV_B" # lanes # "_read", Renamed, ["COPY"]>;
}
def : Plays<"SOFT_WQM", Renamed, ["COPY"]>;
def : Plays<"SI_WATERFALL_LOOP", Renamed, ["S_CBRANCH_EXECNZ"]>;
// The sum need not be where the addend is, if that is still needed.
def : Plays<"V_FMAC_F32", Renamed, ["V_FMA_F32"]>;

def Dropped : RoleKind;
foreach name = ["ADJCALLSTACKUP", "ADJCALLSTACKDOWN", "SI_MASKED_UNREACHABLE", "IGLP_OPT"] in
  def : Plays<name, Dropped>;

// Only graphics code has use for it.
def ForPixels : RoleKind;
foreach name = ["WQM", "STRICT_WQM", "SI_KILL_I1_PSEUDO", "SI_DEMOTE_I1", "SI_PS_LIVE", "SI_LIVE_MASK",
                "SI_INIT_EXEC", "SI_INIT_EXEC_FROM_INPUT"] in
  def : Plays<name, ForPixels>;

// Where lanes part and meet.
foreach name = ["PartLanes", "SwitchSides", "LeaveLoop", "NoteLeavers", "MeetLanes"] in
  def name : RoleKind;
foreach wave = Waves in {
  def : Plays<"SI_IF" # wave.Lanes, PartLanes>;
  def : Plays<"SI_ELSE" # wave.Lanes, SwitchSides>;
  def : Plays<"SI_LOOP" # wave.Lanes, LeaveLoop>;
  def : Plays<"SI_IF_BREAK" # wave.Lanes, NoteLeavers>;
  def : Plays<"SI_END_CF" # wave.Lanes, MeetLanes>;
}

// It gives its source.
def GivesSource : RoleKind;
foreach name = ["S_MOV_B32", "S_MOV_B64", "S_MOV_B64_IMM_PSEUDO", "V_MOV_B32_e32", "V_MOV_B64_PSEUDO"] in
  def : Plays<name, GivesSource>;

// It clears SCC in all waves of a workgroup but the first. In a workgroup of one wave it does nothing.
def FindsFirstWave : RoleKind;
foreach form = ["IMM", "M0"] in
  def : Plays<"S_BARRIER_SIGNAL_ISFIRST_" # form, FindsFirstWave>;

// It gives one lane's value of its source.
def ReadLane : RoleKind;
foreach name = ["V_READFIRSTLANE_B32", "V_READLANE_B32"] in
  def : Plays<name, ReadLane>;

// It gives the one source if the other is 0.
def Summing : RoleKind;
foreach name = ["S_ADD_I32", "S_OR_B32", "V_ADD_U32", "V_OR_B32"] in
  def : Plays<name, Summing>;

// With the instructions for the low dword, for the high one with and without a carry, and for both at once.
def WideSum : RoleKind;
foreach names = [["ADD", "ADDC"], ["SUB", "SUBB"]] in {
  defvar scalar = "S_" # names[0];
  defvar vector = "V_" # names[0];
  def : Plays<scalar # "_U64_PSEUDO", WideSum,
              [scalar # "_U32", "S_" # names[1] # "_U32", scalar # "_I32", scalar # "_U64"]>;
  def : Plays<vector # "_U64_PSEUDO", WideSum, [vector # "_CO_U32", "V_" # names[1] # "_U32", vector # "_U32"]>;
}

// With one value for both sources and the clamp bit, it only clamps.
def Clamping : RoleKind;
foreach name = ["V_MAX_F16", "V_MAX_F16_new", "V_MAX_F32", "V_MAX_F64", "V_MAX_NUM_F64", "V_PK_MAX_F16"] in
  def : Plays<name, Clamping>;

// With the forms that add to their result, add a literal, and multiply by one.
def FusedSum : RoleKind;
def : Plays<"V_FMA_F32", FusedSum, ["V_FMAC_F32", "V_FMAAK_F32", "V_FMAMK_F32"]>;

// With the scalar operation, and the number that it leaves alone.
def WaveReduction : RoleKind;
def : Plays<"WAVE_REDUCE_UMIN_PSEUDO_U32", WaveReduction, ["S_MIN_U32"], -1>;
def : Plays<"WAVE_REDUCE_UMAX_PSEUDO_U32", WaveReduction, ["S_MAX_U32"], 0>;

// With the new and the old conversion, and the rounding mode.
def RoundedTruncation : RoleKind;
def : Plays<"FPTRUNC_UPWARD_PSEUDO", RoundedTruncation, ["V_CVT_F16_F32_new", "V_CVT_F16_F32"], 1>;
def : Plays<"FPTRUNC_DOWNWARD_PSEUDO", RoundedTruncation, ["V_CVT_F16_F32_new", "V_CVT_F16_F32"], 2>;

def ReadIndexed : RoleKind;
def WriteIndexed : RoleKind;
foreach dwords = [9, 10, 11, 12, 16, 32] in {
  def : Plays<"SI_INDIRECT_SRC_V" # dwords, ReadIndexed>;
  def : Plays<"SI_INDIRECT_DST_V" # dwords, WriteIndexed>;
}

// With the instructions for two accesses whose offsets count elements, and 64 elements; and the one that moves their
// address. The number is an element's bytes.
def PairedAccess : RoleKind;
foreach access = ["READ", "WRITE"] in
  foreach width = [32, 64] in
    def : Plays<"DS_" # access # "_B" # width, PairedAccess,
      ["DS_" # access # "2_B" # width, "DS_" # access # "2ST64_B" # width, "V_ADD_U32"], !div(width, 8)>;

// These have one instruction each.
foreach names = [["SI_CALL_ISEL", "CallFunction"], ["SI_RETURN", "ReturnToCaller"], ["tail_call_jump", "JumpToFunction"],
  ["SI_INIT_M0", "SetM0"], ["GET_GROUPSTATICSIZE", "StaticLdsSize"], ["GET_SHADERCYCLESHILO", "CountCycles"],
  ["ENDPGM_TRAP", "EndWave"], ["SIMULATED_TRAP", "HaltWave"], ["STRICT_WWM", "LeaveWholeWave"],
  ["V_SET_INACTIVE_B32", "SetInactive"]] in {
  defvar kind = names[1];
  def kind : RoleKind;
  def : Plays<names[0], !cast<RoleKind>(kind)>;
}

//===- Other tables --------------------------------------------------------------------------===//

// The vector instructions whose lanes do not see each other.
def LANE_ARITHMETIC : GenericTable {
  let FilterClass = "VALU";
  let RowName = "LaneArithmetic";
  let Fields = ["NAME", "Result", "Kinds"];
  let PrimaryKey = ["NAME"];
  let PrimaryKeyName = "lane_arithmetic";
}

// The accesses to a frame, at a constant address and from a register. Row `n` is for `n + 1` VGPRs, and the
// same rows for accumulation registers follow.
class FrameAccess<int dwords, string bank> {
  defvar width = DwordName<dwords>.Name # bank;
  Instruction FixedLoad = !cast<Instruction>("SCRATCH_ST_LOAD_" # width);
  Instruction FixedStore = !cast<Instruction>("SCRATCH_ST_STORE_" # width);
  Instruction Load = !cast<Instruction>("SCRATCH_SADDR_LOAD_" # width);
  Instruction Store = !cast<Instruction>("SCRATCH_SADDR_STORE_" # width);
}
foreach bank = ["", "_apart"] in
  foreach dwords = 1...4 in
    def : FrameAccess<dwords, bank>;
def FRAME_ACCESSES : GenericTable {
  let FilterClass = "FrameAccess";
  let Fields = ["FixedLoad", "FixedStore", "Load", "Store"];
}
