// The opcodes of gfx942 (CDNA 3, chapter 13). Its assembly mostly has the operations' own names.

class Row942<string unit, string operation, int number, string mnemonic = !tolower(operation)>
    : Row<Space<unit, HasGFX940Insts>, operation, number, mnemonic>;

// Consecutive opcodes. An empty name stands for one that no instruction here has.
multiclass Rows942<string unit, string prefix, int first, list<string> names> {
  foreach index = !range(names) in
    if !not(!empty(names[index])) then
      def : Row942<unit, !strconcat(prefix, names[index]), !add(first, index)>;
}

class InBothWidths<list<string> names> {
  list<string> Names = !listflatten(!foreach(name, names, [name # "32", name # "64"]));
}

//===- Scalar unit ---------------------------------------------------------------------------===//

defm : Rows942<"SOP2", "S_", 0,
  ["ADD_U32", "SUB_U32", "ADD_I32", "SUB_I32", "ADDC_U32", "SUBB_U32", "MIN_I32", "MIN_U32", "MAX_I32", "MAX_U32"]
    # InBothWidths<["CSELECT_B", "AND_B", "OR_B", "XOR_B", "ANDN2_B", "ORN2_B", "NAND_B", "NOR_B", "XNOR_B",
                    "LSHL_B", "LSHR_B", "ASHR_I"]>.Names
    # ["BFM_B32", "", "MUL_I32", "BFE_U32", "BFE_I32"]>;
defm : Rows942<"SOP2", "S_", 42, ["ABSDIFF_I32", "", "MUL_HI_U32", "MUL_HI_I32"]
                 # !foreach(amount, [1, 2, 3, 4], "LSHL" # amount # "_ADD_U32")
                 # !foreach(halves, ["LL", "LH", "HH"], "PACK_" # halves # "_B32_B16")>;

defm : Rows942<"SOP1", "S_", 0, InBothWidths<["MOV_B"]>.Names>;
defm : Rows942<"SOP1", "S_", 4, InBothWidths<["NOT_B", "WQM_B"]>.Names # ["BREV_B32"]>;
defm : Rows942<"SOP1", "S_", 12, InBothWidths<["BCNT1_I32_B"]>.Names>;
defm : Rows942<"SOP1", "S_", 16,
  ["FF1_I32_B32", "FF1_I32_B64", "FLBIT_I32_B32", "", "FLBIT_I32", "", "SEXT_I32_I8", "SEXT_I32_I16"]
    # InBothWidths<["BITSET0_B", "BITSET1_B"]>.Names # ["GETPC_B64", "SETPC_B64", "SWAPPC_B64"]>;
defm : Rows942<"SOP1", "S_", 32, !foreach(logic, ["AND", "OR", "XOR", "ANDN2", "ORN2"], logic # "_SAVEEXEC_B64")>;
defm : Rows942<"SOP1", "S_", 40, InBothWidths<["QUADMASK_B"]>.Names>;
def : Row942<"SOP1", "S_ABS_I32", 48>;
def : Row942<"SOP1", "S_ANDN1_SAVEEXEC_B64", 51>;
def : Row942<"SOP1", "S_BITREPLICATE_B64_B32", 55>;

defvar ScalarComparisons = !listflatten(!foreach(type, ["_I32", "_U32"], !foreach(test, ScalarTests, test # type)));
// Equality is only selected for unsigned numbers.
defm : Rows942<"SOPC", "S_CMP_", 2, !tail(!tail(ScalarComparisons))>;
defm : Rows942<"SOPC", "S_", 12, ["BITCMP0_B32", "BITCMP1_B32", "BITCMP0_B64", "BITCMP1_B64", "", "SET_GPR_IDX_ON",
                                  "CMP_EQ_U64", "CMP_LG_U64"]>;

def : Row942<"SOPK", "S_MOVK_I32", 0>;
defm : Rows942<"SOPK", "S_CMPK_", 2, ScalarComparisons>;
defm : Rows942<"SOPK", "S_", 14, ["ADDK_I32", "MULK_I32", "", "GETREG_B32", "SETREG_B32", "", "SETREG_IMM32_B32"]>;

defm : Rows942<"SOPP", "S_", 0, ["NOP", "ENDPGM", "BRANCH", ""] # !foreach(test, BranchConditions, "CBRANCH_" # test)
    # ["BARRIER", "", "WAITCNT", "SETHALT", "SLEEP", "SETPRIO", "SENDMSG", "SENDMSGHALT", "TRAP", "",
       "INCPERFLEVEL", "DECPERFLEVEL", "TTRACEDATA"]>;
def : Row942<"SOPP", "S_SET_GPR_IDX_OFF", 28>;

defvar ScalarLoadWidths = !foreach(dwords, [1, 2, 4, 8, 16], DwordName<dwords>.Name);
defm : Rows942<"SMEM", "S_LOAD_", 0, ScalarLoadWidths>;
defm : Rows942<"SMEM", "S_BUFFER_LOAD_", 8, ScalarLoadWidths>;
defm : Rows942<"SMEM", "S_", 32, ["DCACHE_INV", "DCACHE_WB", "DCACHE_INV_VOL", "DCACHE_WB_VOL", "MEMTIME",
                                  "MEMREALTIME"]>;

//===- Vector unit ---------------------------------------------------------------------------===//

// An instruction with both forms. The long opcodes of one source start at 320, where the manual's table has 384.
multiclass Short942<string unit, string operation, int number, string mnemonic = !tolower(operation)> {
  def : Row942<unit, operation, number, mnemonic>;
  def : Row942<"VOP3", operation, !add(number, !cond(!eq(unit, "VOPC"): 0, !eq(unit, "VOP2"): 256, true: 320)),
               mnemonic # "_e64">;
  if !not(!exists<Instruction>(operation # "_e32")) then {
    def NAME#operation#_e32 : ShortVALU<!cast<VALU>(operation), false> { let Predicates = [HasGFX940Insts]; }
    def : ShortForm<operation, false>;
  }
}
multiclass Shorts942<string unit, int first, list<string> names> {
  foreach index = !range(names) in
    if !not(!empty(names[index])) then
      defm "" : Short942<unit, !strconcat("V_", names[index]), !add(first, index)>;
}

def : Row942<"VOP1", "V_NOP", 0>;
defm "" : Short942<"VOP1", "V_MOV_B32", 1>;
def : Row942<"VOP1", "V_READFIRSTLANE_B32", 2>;
defm "" : Shorts942<"VOP1", 3, ["CVT_I32_F64", "CVT_F64_I32", "CVT_F32_I32", "CVT_F32_U32", "CVT_U32_F32",
  "CVT_I32_F32", "", "CVT_F16_F32", "CVT_F32_F16", "", "", "CVT_OFF_F32_I4", "CVT_F32_F64", "CVT_F64_F32",
  "CVT_F32_UBYTE0", "CVT_F32_UBYTE1", "CVT_F32_UBYTE2", "CVT_F32_UBYTE3", "CVT_U32_F64", "CVT_F64_U32",
  "TRUNC_F64", "CEIL_F64", "RNDNE_F64", "FLOOR_F64", "FRACT_F32", "TRUNC_F32", "CEIL_F32", "RNDNE_F32", "FLOOR_F32"]>;
defm "" : Shorts942<"VOP1", 32, ["EXP_F32", "LOG_F32", "RCP_F32", "RCP_IFLAG_F32", "RSQ_F32", "RCP_F64", "RSQ_F64",
  "SQRT_F32", "SQRT_F64", "SIN_F32", "COS_F32", "NOT_B32", "BFREV_B32", "FFBH_U32", "FFBL_B32", "FFBH_I32",
  "FREXP_EXP_I32_F64", "FREXP_MANT_F64", "FRACT_F64", "FREXP_EXP_I32_F32", "FREXP_MANT_F32"]>;
def : Row942<"VOP1", "V_MOV_B64", 56>;
defm "" : Shorts942<"VOP1", 57, ["CVT_F16_U16", "CVT_F16_I16", "CVT_U16_F16", "CVT_I16_F16", "RCP_F16", "SQRT_F16",
  "RSQ_F16", "LOG_F16", "EXP_F16", "FREXP_MANT_F16", "FREXP_EXP_I16_F16", "FLOOR_F16", "CEIL_F16", "TRUNC_F16",
  "RNDNE_F16", "FRACT_F16", "SIN_F16", "COS_F16"]>;
def : Row942<"VOP1", "V_ACCVGPR_MOV_B32", 82>;
foreach index = [0, 1] in {
  defvar format = ["FP8", "BF8"][index];
  def : Row942<"VOP1", "V_CVT_F32_" # format, !add(84, index)>;
  defvar widens = "V_CVT_PK_F32_" # format;
  defvar packs = "V_CVT_PK_" # format # "_F32";
  defvar dithers = "V_CVT_SR_" # format # "_F32";
  def : Row942<"VOP1", widens # "_e32", !add(86, index), !tolower(widens)>;
  def : Row942<"VOP3", packs # "_e64", !add(674, index), !tolower(packs)>;
  def : Row942<"VOP3", dithers # "_e64", !add(676, index), !tolower(dithers)>;
}

defm "" : Shorts942<"VOP2", 0, ["CNDMASK_B32", "ADD_F32", "SUB_F32", "SUBREV_F32", "", "MUL_F32", "MUL_I32_I24",
  "MUL_HI_I32_I24", "MUL_U32_U24", "MUL_HI_U32_U24", "MIN_F32", "MAX_F32", "MIN_I32", "MAX_I32", "MIN_U32",
  "MAX_U32", "LSHRREV_B32", "ASHRREV_I32", "LSHLREV_B32", "AND_B32", "OR_B32", "XOR_B32"]>;
defm : Rows942<"VOP2", "V_", 23, ["FMAMK_F32", "FMAAK_F32"]>;
defm "" : Shorts942<"VOP2", 25, ["ADD_CO_U32", "SUB_CO_U32", "SUBREV_CO_U32"]>;
foreach index = [0, 1, 2] in {
  defvar name = ["V_ADDC", "V_SUBB", "V_SUBBREV"][index];
  defm "" : Short942<"VOP2", name # "_U32", !add(28, index), !tolower(name # "_CO_U32")>;
}
defm "" : Shorts942<"VOP2", 31, ["ADD_F16", "SUB_F16", "SUBREV_F16", "MUL_F16"]>;
defm "" : Shorts942<"VOP2", 38, ["ADD_U16", "SUB_U16", "SUBREV_U16", "MUL_LO_U16", "LSHLREV_B16", "LSHRREV_B16",
  "ASHRREV_I16", "MAX_F16", "MIN_F16", "MAX_U16", "MAX_I16", "MIN_U16", "MIN_I16", "LDEXP_F16", "ADD_U32",
  "SUB_U32", "SUBREV_U32"]>;
defm "" : Shorts942<"VOP2", 59, ["FMAC_F32", "", "XNOR_B32"]>;

foreach size = [0, 1, 2] in {
  defvar width = !shl(16, size);
  defvar first = !mul(size, 32);
  defm "" : Short942<"VOPC", "V_CMP_CLASS_F" # width, !if(size, !add(14, !mul(size, 2)), 20)>;
  defm "" : Shorts942<"VOPC", !add(first, 33), !foreach(test, FloatTestOrder, "CMP_" # test # "_F" # width)>;
  defm "" : Shorts942<"VOPC", !add(first, 161), !foreach(test, ["LT", "", "LE", "GT", "", "GE"],
    !if(!empty(test), "", "CMP_" # test # "_I" # width))>;
  defm "" : Shorts942<"VOPC", !add(first, 169), !foreach(test, IntTestOrder, "CMP_" # test # "_U" # width)>;
}

class OfThree<string width> {
  list<string> Names = !listflatten(!foreach(name, ["MIN3_", "MAX3_", "MED3_"],
                                             !foreach(type, ["F", "I", "U"], name # type # width)));
}
defm : Rows942<"VOP3", "V_", 450, ["MAD_I32_I24", "MAD_U32_U24", "CUBEID_F32", "CUBESC_F32", "CUBETC_F32",
  "CUBEMA_F32", "BFE_U32", "BFE_I32", "BFI_B32", "FMA_F32", "FMA_F64", "LERP_U8", "ALIGNBIT_B32", "ALIGNBYTE_B32"]
                 # OfThree<"32">.Names # ["SAD_U8", "SAD_HI_U8", "SAD_U16"]>;
defm : Rows942<"VOP3", "V_", 477, ["CVT_PK_U8_F32", "DIV_FIXUP_F32", "DIV_FIXUP_F64", "DIV_SCALE_F32",
  "DIV_SCALE_F64", "DIV_FMAS_F32", "DIV_FMAS_F64", "MSAD_U8", "QSAD_PK_U16_U8", "MQSAD_PK_U16_U8", "MQSAD_U32_U8",
  "MAD_U64_U32", "MAD_I64_I32"]>;
def : Row942<"VOP3", "V_MAD_F16", 490, "v_mad_legacy_f16">;
def : Row942<"VOP3", "V_MAD_U16", 491, "v_mad_legacy_u16">;
def : Row942<"VOP3", "V_PERM_B32", 493>;
defm : Rows942<"VOP3", "V_", 499, ["XAD_U32"] # OfThree<"16">.Names
    # ["LSHL_ADD_U32", "ADD_LSHL_U32", "ADD3_U32", "LSHL_OR_B32", "AND_OR_B32", "OR3_B32"]>;
def : Row942<"VOP3", "V_FMA_F16_gfx9", 518, "v_fma_f16">;
def : Row942<"VOP3", "V_DIV_FIXUP_F16_gfx9", 519, "v_div_fixup_f16">;
def : Row942<"VOP3", "V_LSHL_ADD_U64", 520>;
defm : Rows942<"VOP3", "V_", 640, ["ADD_F64", "MUL_F64", "MIN_F64", "MAX_F64", "LDEXP_F64", "MUL_LO_U32",
  "MUL_HI_U32", "MUL_HI_I32", "LDEXP_F32", "READLANE_B32", "WRITELANE_B32", "BCNT_U32_B32", "MBCNT_LO_U32_B32",
  "MBCNT_HI_U32_B32", "", "LSHLREV_B64", "LSHRREV_B64", "ASHRREV_I64", "TRIG_PREOP_F64", "BFM_B32",
  "CVT_PKNORM_I16_F32", "CVT_PKNORM_U16_F32", "CVT_PKRTZ_F16_F32", "CVT_PK_U16_U32", "CVT_PK_I16_I32"]>;
defm : Rows942<"VOP3", "V_", 668, ["ADD_I32", "SUB_I32", "ADD_I16", "SUB_I16", "PACK_B32_F16", "MUL_LEGACY_F32"]>;

defm : Rows942<"VOP3P", "V_PK_", 1, ["MUL_LO_U16", "ADD_I16", "SUB_I16", "LSHLREV_B16", "LSHRREV_B16", "ASHRREV_I16",
  "MAX_I16", "MIN_I16", "MAD_U16", "ADD_U16", "SUB_U16", "MAX_U16", "MIN_U16", "FMA_F16", "ADD_F16", "MUL_F16",
  "MIN_F16", "MAX_F16"]>;
defm : Rows942<"VOP3P", "V_", 32, ["FMA_MIX_F32", "FMA_MIXLO_F16", "FMA_MIXHI_F16", "DOT2_F32_F16", "", "",
  "DOT2_I32_I16", "DOT2_U32_U16", "DOT4_I32_I8", "DOT4_U32_U8", "DOT8_I32_I4", "DOT8_U32_U4"]>;
defm : Rows942<"VOP3P", "V_PK_", 48, ["FMA_F32", "MUL_F32", "ADD_F32"]>;
defm : Rows942<"VOP3P", "V_ACCVGPR_", 88, ["READ_B32", "WRITE_B32"]>;

//===- Matrices ------------------------------------------------------------------------------===//

// Assembly counts the blocks of a product that has several.
class Product942<string result, string shape, string type, int number, string blocks = "", string suffix = "">
    : Row942<"VOP3P", "V_MFMA_" # result # "_" # shape # type # suffix, number,
             !tolower("V_MFMA_" # result # "_" # shape # blocks # "_" # type)>;

// The three shapes with `k` terms have several blocks, and the two deeper ones start at `deep`.
multiclass Products942<string result, string type, int k, int first, int deep, string suffix = ""> {
  def : Product942<result, "32X32X" # k, type, first, "_2B", suffix>;
  def : Product942<result, "16X16X" # k, type, !add(first, 1), "_4B", suffix>;
  def : Product942<result, "4X4X" # k, type, !add(first, 2), "_16B", suffix>;
  defvar terms = !mul(k, !if(!eq(type, "I8"), 4, 2));
  def : Product942<result, "32X32X" # terms, type, deep, "", suffix>;
  def : Product942<result, "16X16X" # !mul(terms, 2), type, !add(deep, 1), "", suffix>;
}
def : Product942<"F32", "16X16X8", "XF32", 62>;
def : Product942<"F32", "32X32X4", "XF32", 63>;
defm : Products942<"F32", "F32", 1, 64, 68>;
defm : Products942<"F32", "F16", 4, 72, 76>;
defm : Products942<"I32", "I8", 4, 80, 86>;
defm : Products942<"F32", "BF16", 4, 93, 96, "_1K">;
def : Product942<"F64", "16X16X4", "F64", 110>;
def : Product942<"F64", "4X4X4", "F64", 111, "_4B">;
defm : Rows942<"VOP3P", "V_SMFMAC_", 98, ["F32_16X16X32_F16", "", "F32_32X32X16_F16", "", "F32_16X16X32_BF16", "",
  "F32_32X32X16_BF16", "", "I32_16X16X64_I8", "", "I32_32X32X32_I8"]>;
defm : Rows942<"VOP3P", "V_", 112, !listflatten(
  !foreach(shape, ["MFMA_F32_16X16X32_", "MFMA_F32_32X32X16_", "SMFMAC_F32_16X16X64_", "SMFMAC_F32_32X32X32_"],
           !foreach(types, ["BF8_BF8", "BF8_FP8", "FP8_BF8", "FP8_FP8"], shape # types)))>;

//===- The data share ------------------------------------------------------------------------===//

// The form that gives the old value comes 32 later, and those for 64 bits 64 later.
foreach width = [32, 64] in {
  defvar first = !if(!eq(width, 64), 64, 0);
  foreach returns = ["_", "_RTN_"] in {
    defvar base = !add(first, !if(!eq(returns, "_"), 0, 32));
    defm : Rows942<"DS", "DS_", base, !foreach(name,
      ["ADD_U", "SUB_U", "", "INC_U", "DEC_U", "MIN_I", "MAX_I", "MIN_U", "MAX_U", "AND_B", "OR_B", "XOR_B", "", "",
       "", "", "CMPST_B", "", "MIN_F", "MAX_F"], !if(!empty(name), "", !subst("_", returns, name) # width))>;
    def : Row942<"DS", "DS_ADD" # returns # "F" # width, !add(base, !if(!eq(width, 64), 28, 21))>;
  }
  defvar addresses = !foreach(name, ["", "2", "2ST64"], name # "_B" # width);
  defm : Rows942<"DS", "DS_WRITE", !add(first, 13), addresses>;
  defm : Rows942<"DS", "DS_READ", !add(first, 54), addresses>;
  def : Row942<"DS", "DS_WRXCHG_RTN_B" # width, !add(first, 45)>;
}
defm : Rows942<"DS", "DS_PK_ADD_", 23, ["F16", "BF16"]>;
defm : Rows942<"DS", "DS_WRITE_", 30, ["B8", "B16"]>;
defm : Rows942<"DS", "DS_", 57, ["READ_I8", "READ_U8", "READ_I16", "READ_U16", "SWIZZLE_B32", "PERMUTE_B32",
                                 "BPERMUTE_B32"]>;
defm : Rows942<"DS", "DS_", 84, SharedHalves>;
defm : Rows942<"DS", "DS_GWS_", 152, WaveSyncs>;
defm : Rows942<"DS", "DS_PK_ADD_RTN_", 183, ["F16", "BF16"]>;
defm : Rows942<"DS", "DS_", 189, ["CONSUME", "APPEND"]>;
defm : Rows942<"DS", "DS_WRITE_", 222, ["B96", "B128"]>;
defm : Rows942<"DS", "DS_READ_", 254, ["B96", "B128"]>;

//===- Buffers, and flat, global and scratch memory ------------------------------------------===//

defvar FormattedAccesses = !listflatten(!foreach(kind,
  ["LOAD_FORMAT_", "STORE_FORMAT_", "LOAD_FORMAT_D16_", "STORE_FORMAT_D16_"],
  !foreach(components, ["X", "XY", "XYZ", "XYZW"], kind # components)));
defm : Rows942<"VMEM", "", 0, FormattedAccesses>;
defm : Rows942<"MTBUF", "", 0, FormattedAccesses>;

defvar DwordWidths = !foreach(dwords, [1, 2, 3, 4], DwordName<dwords>.Name);
defm : Rows942<"VMEM", "LOAD_", 16, ["UBYTE", "SBYTE", "USHORT", "SSHORT"] # DwordWidths>;
defm : Rows942<"VMEM", "STORE_", 24, ["BYTE", "BYTE_D16_HI", "SHORT", "SHORT_D16_HI"] # DwordWidths>;
defm : Rows942<"VMEM", "LOAD_", 32, ["UBYTE_D16", "UBYTE_D16_HI", "SBYTE_D16", "SBYTE_D16_HI", "SHORT_D16",
                                     "SHORT_D16_HI", "LDS_UBYTE", "", "LDS_USHORT", "", "LDS_DWORD"]>;
def : Row942<"VMEM", "BUFFER_WBL2", 40, "wbl2">;
def : Row942<"VMEM", "BUFFER_INV", 41, "inv">;
defm : Rows942<"VMEM", "ATOMIC_", 64, !foreach(update, Updates, update.Operation)
                 # ["ADD_F32", "PK_ADD_F16", "ADD_F64", "MIN_F64", "MAX_F64", "PK_ADD_BF16"]>;
defm : Rows942<"VMEM", "ATOMIC_", 96, !foreach(update, Updates, update.Operation # "_X2")>;
