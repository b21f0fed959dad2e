// The instructions that no pattern selects, and that only the passes of the native back end make.

//===- Scalar arithmetic ---------------------------------------------------------------------===//

class NativeSALU<ValueType result, list<ValueType> sources, list<Register> clobbers = [SCC]>
    : SALU<result, sources, clobbers>, NativeOnly;

foreach name = ["ADD", "SUB"] in {
  def S_#name#_U32 : NativeSALU<i32, [i32, i32]>;
  def S_#name#_U64 : NativeSALU<i64, [i64, i64], []>, Requires<[IsGFX12]>;
}
let Uses = [SCC] in {
  def S_ADDC_U32 : NativeSALU<i32, [i32, i32]>;
  def S_SUBB_U32 : NativeSALU<i32, [i32, i32]>;
  def S_CSELECT_B64 : SALU<i64, [i64, i64], []>;
}
foreach halves = ["LH", "HH"] in
  def S_PACK_#halves#_B32_B16 : NativeSALU<i32, [i32, i32], []>;
def S_PACK_HL_B32_B16 : NativeSALU<i32, [i32, i32], []>, Requires<[IsGFX11Plus]>;

foreach type = [i32, i64] in {
  defvar whole = RegsFor<type>.Scalar;
  foreach value = [0, 1] in {
    def S_BITSET#value#_B#type.Size : NativeSALU<type, [i32], []> {
      let InOperandList = (ins SSrc_32:$src0, whole:$old);
      let Constraints = "$sdst = $old";
    }
    def S_BITCMP#value#_B#type.Size : ScalarInst<(outs), (ins ScalarSource<type>.Operand:$src0, SSrc_32:$src1)>,
        NativeOnly {
      let Defs = [SCC];
      let Formats = [SOPC];
    }
  }
  // They give the lanes that were on. ANDN1 inverts the source, and ANDN2 and ORN2 invert EXEC.
  let Uses = [EXEC], Predicates = !if(!eq(type, i32), [IsGFX11Plus], []<Predicate>) in
  foreach logic = ["AND", "OR", "XOR", "ANDN1", "ANDN2", "ORN2"] in
    def S_#logic#_SAVEEXEC_B#type.Size : NativeSALU<type, [type], [EXEC, SCC]>;
}

// These hold 16 bits of a constant, and need no literal for it.
class WithShortConstant<dag results, dag inputs, Operand type = signed_hex16>
    : ScalarInst<results, !con(inputs, (ins i32imm:$simm16))>, NativeOnly {
  let Formats = [SOPK<type>];
}
def S_MOVK_I32 : WithShortConstant<(outs SReg_32:$sdst), (ins)>;
let Constraints = "$sdst = $src0", Defs = [SCC] in {
  def S_ADDK_I32 : WithShortConstant<(outs SReg_32:$sdst), (ins SReg_32:$src0)>;
  def S_MULK_I32 : WithShortConstant<(outs SReg_32:$sdst), (ins SReg_32:$src0)>;
}
defvar ScalarTests = ["EQ", "LG", "GT", "GE", "LT", "LE"];
let Defs = [SCC], Predicates = [IsBeforeGFX12] in
foreach test = ScalarTests in {
  def S_CMPK_#test#_I32 : WithShortConstant<(outs), (ins SReg_32:$sdst)>;
  def S_CMPK_#test#_U32 : WithShortConstant<(outs), (ins SReg_32:$sdst), unsigned_hex16>;
}

//===- Vector arithmetic ---------------------------------------------------------------------===//

def V_MOV_B32 : VALU<i32, [i32]>, NativeOnly;
def V_NOP_e32 : VectorInst<(outs), (ins)>, NativeOnly, Encoded<VOP1Alone, "V_NOP">;

// They subtract the first source from the second.
def V_SUBREV_F32 : VALU<f32, [f32, f32], Float>, NativeOnly;
def V_SUBREV_F16_new : VALU<f16, [f16, f16], Float, "V_SUBREV_F16_fake16">, NativeOnly, Requires<[HasNew16]>;
let Predicates = [HasOld16] in {
  def V_SUBREV_F16 : VALU<f16, [f16, f16], Float>, NativeOnly;
  def V_SUBREV_U16 : VALU<i16, [i16, i16], Clamped>, NativeOnly;
}
def V_SUBREV_U32 : VALU<i32, [i32, i32], Clamped>, NativeOnly;
def V_SUBREV_CO_U32 : VALUWithFlag<i32, [i32, i32], Clamped>, NativeOnly;
def V_SUBBREV_U32 : VALUWithFlag<i32, [i32, i32, i1], Clamped>, NativeOnly;

def V_FMAC_F16_t16 : Accumulating<f16, FloatHalves>, NativeOnly, Requires<[HasNew16]>;

let Predicates = [HasGFX940Insts] in {
  def V_MOV_B64_e32 : VectorInst<(outs VReg_64:$vdst), (ins VSrc_64:$src0)>, NativeOnly, Encoded<VOP1, "V_MOV_B64">;
  def V_ACCVGPR_READ_B32_e64 : VectorInst<(outs VGPR_32:$vdst), (ins AGPR_32:$src0)>, NativeOnly,
      Encoded<AccumulatorMove, "V_ACCVGPR_READ_B32">;
  def V_ACCVGPR_WRITE_B32_e64 : VectorInst<(outs AGPR_32:$vdst), (ins VSrc_32:$src0)>, NativeOnly,
      Encoded<AccumulatorMove, "V_ACCVGPR_WRITE_B32">;
  def V_ACCVGPR_MOV_B32 : VectorInst<(outs AGPR_32:$vdst), (ins AGPR_32:$src0)>, NativeOnly, Encoded<VOP1Alone>;
}

// A fused product with a literal as its addend, or as its second factor.
let Uses = [MODE, EXEC], mayRaiseFPException = true in {
  def V_FMAAK_F32 : VectorInst<(outs VGPR_32:$vdst), (ins VSrc_32:$src0, VGPR_32:$src1, literal_imm:$imm)>,
      NativeOnly, Encoded<VOP2<" $vdst, $src0, $src1, $imm">>;
  def V_FMAMK_F32 : VectorInst<(outs VGPR_32:$vdst), (ins VSrc_32:$src0, literal_imm:$imm, VGPR_32:$src1)>,
      NativeOnly, Encoded<VOP2<" $vdst, $src0, $imm, $src1">>;
}

// M0 is added to the number of the source, or of the result. Implicit operands name the whole tuple.
let Uses = [M0, EXEC], Predicates = [Has<"MOVREL">] in {
  def V_MOVRELS_B32_e32 : VectorInst<(outs VGPR_32:$vdst), (ins VGPR_32:$src0)>, NativeOnly,
      Encoded<VOP1, "V_MOVRELS_B32">;
  def V_MOVRELD_B32_e32 : VectorInst<(outs), (ins VGPR_32:$vdst, VSrc_32:$src0)>, NativeOnly,
      Encoded<VOP1, "V_MOVRELD_B32">;
}
// gfx942 has a mode for that, in which the second operand says whose numbers M0 is added to.
let Predicates = [Has<"VGPR_INDEX_MODE">] in {
  def S_SET_GPR_IDX_ON : SystemInst<(outs), (ins SSrc_32:$src0, Printed<i32, "syntax::indexed_operands(imm)">:$src1)>,
      NativeOnly, Encoded<SOPC> {
    let Defs = [M0, MODE];
    let Uses = [M0, MODE];
  }
  def S_SET_GPR_IDX_OFF : SystemInst<(outs), (ins)>, NativeOnly, Encoded<SOPP<>> {
    let Defs = [MODE];
    let Uses = [MODE];
  }
  let Uses = [EXEC, M0] in {
    def V_MOV_B32_indirect_read : VectorInst<(outs VGPR_32:$vdst), (ins VGPR_32:$src0)>, NativeOnly,
        Encoded<VOP1, "V_MOV_B32">;
    def V_MOV_B32_indirect_write : VectorInst<(outs), (ins VGPR_32:$vdst, VSrc_32:$src0)>, NativeOnly,
        Encoded<VOP1, "V_MOV_B32">;
  }
}

//===- Exchanging the first two sources ------------------------------------------------------===//

// With its first two sources exchanged, the one instruction is the other.
class Commuted<string name, string other = name> {
  Instruction Id = !cast<Instruction>(name);
  Instruction Other = !cast<Instruction>(other);
}
def COMMUTED : GenericTable {
  let FilterClass = "Commuted";
  let Fields = ["Id", "Other"];
  let PrimaryKey = ["Id"];
  let PrimaryKeyName = "commuted";
}

multiclass Mirrors<string one, string other> {
  def : Commuted<one, other>;
  if !ne(one, other) then
    def : Commuted<other, one>;
}
foreach name = ["ADD_F32", "ADD_F16_new", "ADD_F64", "ADD_F64_pseudo", "MUL_F32", "MUL_F16_new", "MUL_F64",
  "MUL_F64_pseudo", "MUL_LEGACY_F32", "MIN_F32", "MAX_F32", "MIN_F16_new", "MAX_F16_new", "MIN_NUM_F64",
  "MAX_NUM_F64", "FMA_F32", "FMA_F64", "FMA_F16_gfx9", "FMAC_F32", "FMAC_F16_t16", "ADD_U32", "ADD_CO_U32",
  "ADDC_U32", "AND_B32", "OR_B32", "XOR_B32", "XNOR_B32", "MIN_I32", "MAX_I32", "MIN_U32", "MAX_U32",
  "MUL_I32_I24", "MUL_U32_U24", "MUL_HI_I32_I24", "MUL_HI_U32_U24", "MUL_LO_U32", "ADD_F16", "MUL_F16", "MIN_F16",
  "MAX_F16", "ADD_U16", "MUL_LO_U16", "MIN_I16", "MAX_I16", "MIN_U16", "MAX_U16"] in
  def : Commuted<"V_" # name>;
foreach name = ["ADD_I32", "ADD_U32", "ADDC_U32", "MUL_I32", "AND_B32", "AND_B64", "OR_B32", "OR_B64", "XOR_B32",
                "XOR_B64", "CMP_EQ_U32", "CMP_LG_U32"] in
  def : Commuted<"S_" # name>;
foreach type = ["F32", "F16", "F16_new", "U16", "U32", "CO_U32"] in
  defm : Mirrors<"V_SUB_" # type, "V_SUBREV_" # type>;
defm : Mirrors<"V_SUBB_U32", "V_SUBBREV_U32">;

defvar Orderings = [["LT", "GT"], ["LE", "GE"]];
foreach width = ["16", "16_new", "32", "64"] in {
  foreach tests = Orderings # [["NGE", "NLE"], ["NGT", "NLT"]]
      # !foreach(test, ["EQ", "LG", "O", "U", "NLG", "NEQ"], [test, test]) in
    defm : Mirrors<"V_CMP_" # tests[0] # "_F" # width, "V_CMP_" # tests[1] # "_F" # width>;
  foreach test = ["EQ", "NE"] in
    def : Commuted<"V_CMP_" # test # "_U" # width>;
}
foreach tests = Orderings in
  foreach sign = ["_I", "_U"] in {
    defm : Mirrors<"S_CMP_" # tests[0] # sign # "32", "S_CMP_" # tests[1] # sign # "32">;
    foreach width = ["16", "16_new", "32", "64"] in
      defm : Mirrors<"V_CMP_" # tests[0] # sign # width, "V_CMP_" # tests[1] # sign # width>;
  }

//===- Control -------------------------------------------------------------------------------===//

def S_CBRANCH_EXECZ : Branch<[EXEC]>, NativeOnly;
def S_CBRANCH_EXECNZ : Branch<[EXEC]>, NativeOnly;
def : OppositeBranches<S_CBRANCH_SCC0, S_CBRANCH_SCC1>;
def : OppositeBranches<S_CBRANCH_VCCZ, S_CBRANCH_VCCNZ>;
def : OppositeBranches<S_CBRANCH_EXECZ, S_CBRANCH_EXECNZ>;

// It gives the address of the next instruction.
def S_GETPC_B64 : ScalarInst<(outs SReg_64:$sdst), (ins)>, NativeOnly, Encoded<SOP1>;
let isTerminator = true in {
  def S_SETPC_B64 : ScalarInst<(outs), (ins SReg_64:$src0)>, NativeOnly, Encoded<SOP1>;
  let isReturn = true in
  def S_SETPC_B64_return : ScalarInst<(outs), (ins SReg_64:$src0, variable_ops)>, NativeOnly,
      Encoded<SOP1, "S_SETPC_B64">;
}
let isCall = true in
def SI_CALL : ScalarInst<(outs SReg_64:$sdst), (ins SSrc_64:$src0, i32imm:$callee, variable_ops)>, NativeOnly,
    Encoded<SOP1, "S_SWAPPC_B64">;

let Defs = [MODE], Uses = [MODE] in {
  def S_ROUND_MODE : ScalarInst<(outs), (ins i32imm:$simm16)>, NativeOnly, Encoded<SOPP<hex16>>,
      Requires<[IsGFX11Plus]>;
  def S_SETREG_IMM32_B32 : SystemInst<(outs), (ins literal_imm:$imm, i32imm:$simm16)>, NativeOnly,
      Encoded<SOPK<hardware_field, " $simm16, $imm">>;
}

//===- Waits, hints and caches ---------------------------------------------------------------===//

class Signal<Operand type, int kind> : SystemInst<(outs), (ins i32imm:$simm16)>, NativeOnly {
  let Formats = [SOPP<type>];
  let TSFlags = !or(traits.SALU, traits.CONTROL, kind);
}
def S_WAITCNT_DEPCTR : Signal<hex16, traits.WAIT>, Requires<[IsGFX11Plus]>;
def S_WAIT_LOADCNT_DSCNT : Signal<hex16, traits.WAIT>, Requires<[IsGFX12]>;
def S_WAIT_STORECNT_DSCNT : Signal<hex16, traits.WAIT>, Requires<[IsGFX12]>;
def S_WAITCNT_VSCNT : SystemInst<(outs), (ins SReg_32:$sdst, i32imm:$simm16)>, NativeOnly, Encoded<SOPK<hex16>>,
    Requires<[IsGFX11]> {
  let TSFlags = !or(traits.SALU, traits.WAIT);
}
let Predicates = [IsGFX11Plus] in {
  def S_CLAUSE : Signal<hex16, 0>;
  def S_DELAY_ALU : Signal<Printed<i16, "syntax::delays(imm)">, 0>;
  def S_CODE_END : SystemInst<(outs), (ins)>, NativeOnly, Encoded<SOPP<>>;
}

class CacheControl<dag inputs, EncodingFormat format, int unit> : VectorInst<(outs), inputs>, NativeOnly {
  let hasSideEffects = true;
  let Formats = [format];
  let TSFlags = unit;
}
foreach level = [0, 1] in
  def BUFFER_GL#level#_INV : CacheControl<(ins), BufferCacheControl, !or(traits.BUFFER, traits.INVALIDATE)>, Requires<[IsGFX11]>;
let Predicates = [IsGFX12] in {
  def GLOBAL_INV : CacheControl<(ins i32imm:$cpol), GlobalCacheControl, !or(traits.GLOBAL, traits.INVALIDATE)>;
  def GLOBAL_WB : CacheControl<(ins i32imm:$cpol), GlobalCacheControl, traits.GLOBAL>;
}
let Predicates = [HasGFX940Insts] in {
  def BUFFER_INV : CacheControl<(ins i32imm:$cpol), BufferCacheControl9, !or(traits.BUFFER, traits.INVALIDATE)>;
  def BUFFER_WBL2 : CacheControl<(ins i32imm:$cpol), BufferCacheControl9, traits.BUFFER>;
}

//===- Memory --------------------------------------------------------------------------------===//

// At a constant place in private memory.
def ScratchFixed : ScratchMode<"_ST", ScratchAddress, (ins), 0>;
foreach access = Loads in
  def SCRATCH_ST_#access.Name : MemoryInst<ScratchFixed, access.Name, (outs access.Data:$vdst),
                                           (ins i32imm:$offset, i32imm:$cpol)>, NativeOnly { let mayLoad = true; }
foreach access = Stores in
  def SCRATCH_ST_#access.Name : MemoryInst<ScratchFixed, access.Name, (outs),
                                           (ins access.Data:$data, i32imm:$offset, i32imm:$cpol)>, NativeOnly { let mayStore = true; }

// These spill accumulation registers.
foreach dwords = 1...4 in
  foreach mode = [ScratchFixed, ScratchSaddr] in {
    defvar width = DwordName<dwords>.Name;
    defvar data = ClassesOfSize<dwords>.Accumulator;
    defvar address = !con(!if(!eq(mode, ScratchFixed), (ins i32imm:$offset), mode.AfterData), mode.Controls);
    let Formats = [Flat9<1, false, !eq(mode, ScratchSaddr), true>] in {
      let mayLoad = true in
      def SCRATCH#mode.Suffix#_LOAD_#width#_apart
          : MemoryInst<mode, "LOAD_" # width, (outs data:$vdst), address, [HasGFX940Insts]>, NativeOnly;
      let mayStore = true in
      def SCRATCH#mode.Suffix#_STORE_#width#_apart
          : MemoryInst<mode, "STORE_" # width, (outs), !con((ins data:$data), address), [HasGFX940Insts]>, NativeOnly;
    }
  }

// Their offsets count 64 elements.
foreach dwords = [1, 2] in {
  defvar name = "2ST64_B" # !mul(dwords, 32);
  def DS_READ#name : PairLoad<Lds, "READ" # name, dwords>, NativeOnly;
  def DS_WRITE#name : PairStore<Lds, "WRITE" # name, dwords>, NativeOnly;
}

//===- Expansions ----------------------------------------------------------------------------===//

// gfx12 gives the program counter's 48 bits without their sign.
defvar pc = (S_GETPC_B64 $pc);
defvar low_pc = (EXTRACT_SUBREG $pc, sub0);
defvar high_pc = (EXTRACT_SUBREG $pc, sub1);
def : InstExpansion<(S_GETPC_B64_pseudo $pc), [pc, (S_SEXT_I32_I16 high_pc, high_pc)]>, Requires<[IsGFX12]>;
def : InstExpansion<(S_GETPC_B64_pseudo $pc), [pc]>;
def : InstExpansion<(SI_PC_ADD_REL_OFFSET $pc, $low, $high),
  [(S_GETPC_B64_pseudo $pc), (S_ADD_U32 low_pc, low_pc, $low), (S_ADDC_U32 high_pc, high_pc, $high)]>;

// They only held the passes back that move instructions.
class EmptyHint<Instruction hint> { Instruction Id = hint; }
foreach hint = [WAVE_BARRIER, WAVE_BARRIER_written, SI_MASKED_UNREACHABLE, SCHED_BARRIER, SCHED_GROUP_BARRIER, IGLP_OPT, IMPLICIT_DEF] in
  def : EmptyHint<hint>;
def EMPTY_HINTS : GenericTable {
  let FilterClass = "EmptyHint";
  let Fields = ["Id"];
  let PrimaryKey = ["Id"];
  let PrimaryKeyName = "empty_hint";
}
