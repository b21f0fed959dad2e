// The opcodes of the vector unit (RDNA 3 and RDNA 4, 15.3), and the short forms that come with them.

// The same instruction in 32 bits: no modifiers, a VGPR as its second source, and VCC as any lane mask.
// With `is_low`, it reaches only the first 128 VGPRs.
class ShortVALU<VALU long, bit is_low = long.IsNarrow> : VectorInst<(outs), (ins)>, NativeOnly {
  defvar is_compare = !eq(long.Result, i1);
  defvar has_carry = !isa<VALUWithFlag>(long);
  defvar reads_mask = !eq(long.Sources[!sub(!size(long.Sources), 1)], i1);
  defvar accumulates = !eq(long.Constraints, "$vdst = $src2");
  defvar vgpr = !if(is_low, VGPR_32_Lo128, VGPR_32);
  defvar second = !if(!eq(long.Sources[!sub(!size(long.Sources), 1)].Size, 64), VReg_64, vgpr);
  defvar first = !cast<DAGOperand>(!if(is_low, "VSrcLow_", "VSrc_") # long.Kinds[0].Suffix);

  let MirName = long.Stem # "_e32";
  let OutOperandList = !if(is_compare, (outs), (outs !if(!eq(long.Result.Size, 64), VReg_64, vgpr):$vdst));
  let InOperandList = !con((ins first:$src0), !if(!gt(!size(long.Sources), 1), (ins second:$src1), (ins)),
                           !if(accumulates, (ins vgpr:$src2), (ins)));
  let Constraints = long.Constraints;
  let Defs = !if(!and(!or(is_compare, has_carry), !empty(long.Defs)), [VCC], long.Defs);
  let Uses = !if(reads_mask, [VCC], []<Register>) # long.Uses;
  let mayRaiseFPException = long.mayRaiseFPException;
  let Predicates = long.Predicates;
  let TSFlags = long.TSFlags;
  let Operation = long.Operation;
  let Formats = !cond(
    !not(!empty(long.Defs)): [VOPC<"_e32 $src0, $src1">],
    is_compare: [VOPCToVcc<IsWave32, "vcc_lo">, VOPCToVcc<IsWave64, "vcc">],
    has_carry: WithVcc<"_e32 $vdst, VCC, $src0, $src1" # !if(reads_mask, ", VCC", "")>.Formats,
    reads_mask: WithVcc<"_e32 $vdst, $src0, $src1, VCC">.Formats,
    !eq(!size(long.Sources), 1): [VOP1],
    true: [VOP2<>]);
}

// gfx942 has only the long forms of these.
defvar LongOnGfx942 = ["V_MUL_LEGACY_F32", "V_CVT_PKRTZ_F16_F32"];

class ShortForm<string name, bit on_rdna = true> {
  Instruction Long = !cast<Instruction>(name);
  Instruction Short = !cast<Instruction>(name # "_e32");
  bit LowVgprs = !and(on_rdna, !cast<VALU>(name).IsNarrow);
  bit OnRdna = on_rdna;
  bit OnGfx942 = !empty(!filter(other, LongOnGfx942, !eq(other, name)));
}
def SHORT_FORMS : GenericTable {
  let FilterClass = "ShortForm";
  let Fields = ["Long", "Short", "LowVgprs", "OnRdna", "OnGfx942"];
  let PrimaryKey = ["Long"];
  let PrimaryKeyName = "short_form";
}
def long_form : SearchIndex {
  let Table = SHORT_FORMS;
  let Key = ["Short"];
}

class Plainly<string operation> { string Name = !tolower(!subst("_new", "", operation)); }

// An instruction with both forms. The long opcodes of each short format start at a multiple of 128.
multiclass Short<string unit, string operation, int old, int new = old, string mnemonic = Plainly<operation>.Name,
                 string renamed = mnemonic> {
  defvar first = !cond(!eq(unit, "VOPC"): 0, !eq(unit, "VOP2"): 256, true: 384);
  defm : Op<unit, operation, old, new, mnemonic, renamed>;
  defm : Op<"VOP3", operation, !if(!eq(old, Absent), old, !add(first, old)),
            !if(!eq(new, Absent), new, !add(first, new)), mnemonic # "_e64", renamed # "_e64">;
  if !ne(operation, "V_MOV_B32") then
    def NAME#operation#_e32 : ShortVALU<!cast<VALU>(operation)> {
      let Predicates = !cast<VALU>(operation).Predicates
          # !if(!empty(!filter(other, LongOnGfx942, !eq(other, operation))), []<Predicate>, [IsGFX11Plus]);
    }
  def : ShortForm<operation>;
}

multiclass Long<string operation, int old, int new = old, string mnemonic = Plainly<operation>.Name,
                string renamed = mnemonic> : Op<"VOP3", operation, old, new, mnemonic, renamed>;

// Consecutive opcodes that both generations have.
multiclass Shorts<string unit, int first, list<string> operations> {
  foreach index = !range(operations) in
    defm "" : Short<unit, "V_" # operations[index], !add(first, index)>;
}
multiclass Longs<int first, list<string> operations, string unit = "VOP3"> {
  foreach index = !range(operations) in
    defm : Op<unit, "V_" # operations[index], !add(first, index),
              mnemonic = Plainly<"V_" # operations[index]>.Name>;
}

//===- One source ----------------------------------------------------------------------------===//

defm : Op<"VOP1", "V_NOP", 0>;
defm "" : Short<"VOP1", "V_MOV_B32", 1>;
defm : Op<"VOP1", "V_READFIRSTLANE_B32", 2>;
defm "" : Shorts<"VOP1", 3, ["CVT_I32_F64", "CVT_F64_I32", "CVT_F32_I32", "CVT_F32_U32", "CVT_U32_F32", "CVT_I32_F32"]>;
defm "" : Shorts<"VOP1", 10, ["CVT_F16_F32_new", "CVT_F32_F16_new"]>;
defm "" : Shorts<"VOP1", 14, ["CVT_OFF_F32_I4", "CVT_F32_F64", "CVT_F64_F32", "CVT_F32_UBYTE0", "CVT_F32_UBYTE1",
  "CVT_F32_UBYTE2", "CVT_F32_UBYTE3", "CVT_U32_F64", "CVT_F64_U32", "TRUNC_F64", "CEIL_F64", "RNDNE_F64",
  "FLOOR_F64"]>;
defm "" : Shorts<"VOP1", 32, ["FRACT_F32", "TRUNC_F32", "CEIL_F32", "RNDNE_F32", "FLOOR_F32", "EXP_F32"]>;
defm "" : Short<"VOP1", "V_LOG_F32", 39>;
defm "" : Shorts<"VOP1", 42, ["RCP_F32", "RCP_IFLAG_F32"]>;
defm "" : Shorts<"VOP1", 46, ["RSQ_F32", "RCP_F64"]>;
defm "" : Short<"VOP1", "V_RSQ_F64", 49>;
defm "" : Shorts<"VOP1", 51, ["SQRT_F32", "SQRT_F64", "SIN_F32", "COS_F32", "NOT_B32", "BFREV_B32"]>;
defm "" : Short<"VOP1", "V_FFBH_U32", 57, mnemonic = "v_clz_i32_u32">;
defm "" : Short<"VOP1", "V_FFBL_B32", 58, mnemonic = "v_ctz_i32_b32">;
defm "" : Short<"VOP1", "V_FFBH_I32", 59, mnemonic = "v_cls_i32">;
defm "" : Shorts<"VOP1", 60, ["FREXP_EXP_I32_F64", "FREXP_MANT_F64", "FRACT_F64", "FREXP_EXP_I32_F32",
                              "FREXP_MANT_F32"]>;
defm : Op<"VOP1", "V_MOVRELD_B32", 66>;
defm : Op<"VOP1", "V_MOVRELS_B32", 67>;
defm "" : Shorts<"VOP1", 80, !foreach(name, ["CVT_F16_U16", "CVT_F16_I16", "CVT_U16_F16", "CVT_I16_F16", "RCP_F16",
  "SQRT_F16", "RSQ_F16", "LOG_F16", "EXP_F16", "FREXP_MANT_F16", "FREXP_EXP_I16_F16", "FLOOR_F16", "CEIL_F16",
  "TRUNC_F16", "RNDNE_F16", "FRACT_F16", "SIN_F16", "COS_F16"], name # "_new")>;
defm : Op<"VOP1", "V_PERMLANE64_B32", 103>;
foreach index = [0, 1] in {
  defvar format = ["FP8", "BF8"][index];
  defm : Long<"V_CVT_F32_" # format # "_OP_SEL_e64", Absent, !add(492, index), !tolower("V_CVT_F32_" # format # "_e64")>;
  defvar two = "V_CVT_PK_F32_" # format;
  defm : Op<"VOP1", two # "_e32", Absent, !add(110, index), !tolower(two)>;
  defm : Long<two # "_OP_SEL_e64", Absent, !add(494, index), !tolower(two # "_e64")>;
  defvar packs = "V_CVT_PK_" # format # "_F32";
  defm : Long<packs # "_e64", Absent, !add(873, index), !tolower(packs)>;
  defvar dithers = "V_CVT_SR_" # format # "_F32";
  defm : Long<dithers # "_gfx12_e64", Absent, !add(875, index), !tolower(dithers)>;
}

//===- Two sources ---------------------------------------------------------------------------===//

defm "" : Short<"VOP2", "V_CNDMASK_B32", 1>;
defm "" : Short<"VOP2", "V_ADD_F64_pseudo", Absent, 2, "v_add_f64">;
defm "" : Shorts<"VOP2", 3, ["ADD_F32", "SUB_F32", "SUBREV_F32"]>;
defm "" : Short<"VOP2", "V_MUL_F64_pseudo", Absent, 6, "v_mul_f64">;
defm "" : Short<"VOP2", "V_MUL_LEGACY_F32", 7, mnemonic = "v_mul_dx9_zero_f32">;
defm "" : Shorts<"VOP2", 8, ["MUL_F32", "MUL_I32_I24", "MUL_HI_I32_I24", "MUL_U32_U24", "MUL_HI_U32_U24"]>;
defm "" : Short<"VOP2", "V_MIN_NUM_F64", Absent, 13>;
defm "" : Short<"VOP2", "V_MAX_NUM_F64", Absent, 14>;
defm "" : Short<"VOP2", "V_MIN_F32", 15, 21, renamed = "v_min_num_f32">;
defm "" : Short<"VOP2", "V_MAX_F32", 16, 22, renamed = "v_max_num_f32">;
defm "" : Shorts<"VOP2", 17, ["MIN_I32", "MAX_I32", "MIN_U32", "MAX_U32"]>;
defm "" : Shorts<"VOP2", 24, ["LSHLREV_B32", "LSHRREV_B32", "ASHRREV_I32", "AND_B32", "OR_B32", "XOR_B32", "XNOR_B32"]>;
defm "" : Short<"VOP2", "V_LSHLREV_B64_pseudo", Absent, 31, "v_lshlrev_b64">;
defm "" : Short<"VOP2", "V_ADDC_U32", 32, mnemonic = "v_add_co_ci_u32">;
defm "" : Short<"VOP2", "V_SUBB_U32", 33, mnemonic = "v_sub_co_ci_u32">;
defm "" : Short<"VOP2", "V_SUBBREV_U32", 34, mnemonic = "v_subrev_co_ci_u32">;
defm "" : Short<"VOP2", "V_ADD_U32", 37, mnemonic = "v_add_nc_u32">;
defm "" : Short<"VOP2", "V_SUB_U32", 38, mnemonic = "v_sub_nc_u32">;
defm "" : Short<"VOP2", "V_SUBREV_U32", 39, mnemonic = "v_subrev_nc_u32">;
defm "" : Short<"VOP2", "V_FMAC_F32", 43>;
defm : Op<"VOP2", "V_FMAMK_F32", 44>;
defm : Op<"VOP2", "V_FMAAK_F32", 45>;
defm "" : Short<"VOP2", "V_CVT_PKRTZ_F16_F32", 47, mnemonic = "v_cvt_pk_rtz_f16_f32">;
defm "" : Shorts<"VOP2", 50, ["ADD_F16_new", "SUB_F16_new", "SUBREV_F16_new", "MUL_F16_new"]>;
defm "" : Short<"VOP2", "V_FMAC_F16_t16", 54, mnemonic = "v_fmac_f16">;
defm "" : Short<"VOP2", "V_MAX_F16_new", 57, 49, renamed = "v_max_num_f16">;
defm "" : Short<"VOP2", "V_MIN_F16_new", 58, 48, renamed = "v_min_num_f16">;
defm "" : Short<"VOP2", "V_LDEXP_F16_new", 59>;

//===- Comparisons ---------------------------------------------------------------------------===//

class ExecCompare<string name, string to_exec> {
  Instruction Compare = !cast<Instruction>(name);
  Instruction Long = !cast<Instruction>(to_exec);
  Instruction Short = !cast<Instruction>(to_exec # "_e32");
}
def EXEC_COMPARES : GenericTable {
  let FilterClass = "ExecCompare";
  let Fields = ["Compare", "Long", "Short"];
  let PrimaryKey = ["Compare"];
  let PrimaryKeyName = "exec_compare";
}

// The comparison that turns off the lanes in which it fails, and writes nothing else.
class ToExec<VALU compare> : VALU<i1, compare.Sources, Bare, !subst("V_CMP_", "V_CMPX_", compare.Stem) # "_nosdst">,
    NativeOnly {
  let OutOperandList = (outs);
  let InOperandList = compare.InOperandList;
  let Defs = [EXEC];
  let Uses = compare.Uses;
  let mayRaiseFPException = compare.mayRaiseFPException;
  let Predicates = compare.Predicates # [IsGFX11Plus];
  let Formats = [VOP3ToExec];
}

// Each comparison, with its number and the end of its record's name.
class Comparison<string name, int number, string suffix> {
  string Name = name;
  int Number = number;
  string Suffix = suffix;
}
defvar IntTestOrder = ["LT", "EQ", "LE", "GT", "NE", "GE"];
defvar Comparisons = !listflatten(!foreach(size, [0, 1, 2],
  !foreach(index, !range(FloatTestOrder),
    Comparison<FloatTestOrder[index] # "_F" # !shl(16, size), !add(!mul(size, 16), index, 1), !if(size, "", "_new")>)
    # !foreach(index, !range(IntTestOrder),
      Comparison<IntTestOrder[index] # "_U" # !shl(16, size), !add(!mul(size, 16), index, 57), !if(size, "", "_new")>)
    // Equality is only selected for unsigned numbers.
    # !foreach(index, [0, 2, 3, 5],
      Comparison<IntTestOrder[index] # "_I" # !shl(16, size), !add(!mul(size, 16), index, 49), !if(size, "", "_new")>)
    # [Comparison<"CLASS_F" # !shl(16, size), !add(125, size), !if(size, "", "_t16")>]));

foreach test = Comparisons in {
  defvar name = "V_CMP_" # test.Name # test.Suffix;
  defvar to_exec = "V_CMPX_" # test.Name;
  defm "" : Short<"VOPC", name, test.Number, mnemonic = "v_cmp_" # !tolower(test.Name)>;
  def to_exec : ToExec<!cast<VALU>(name)>;
  defm "" : Short<"VOPC", to_exec, !add(test.Number, 128)>;
  def : ExecCompare<name, to_exec>;
}

//===- Only in 64 bits -----------------------------------------------------------------------===//

defm : Long<"V_FMA_LEGACY_F32", 521, mnemonic = "v_fma_dx9_zero_f32">;
defm : Longs<522, ["MAD_I32_I24", "MAD_U32_U24", "CUBEID_F32", "CUBESC_F32", "CUBETC_F32", "CUBEMA_F32", "BFE_U32",
  "BFE_I32", "BFI_B32", "FMA_F32", "FMA_F64", "LERP_U8", "ALIGNBIT_B32", "ALIGNBYTE_B32"]>;
foreach index = [0, 1, 2] in {
  defvar name = ["V_MIN3", "V_MAX3", "V_MED3"][index];
  foreach width = [32, 16] in {
    defvar first = !add(!if(!eq(width, 32), 537, 585), !mul(index, 3));
    defvar moved = !if(!eq(index, 2), !if(!eq(width, 32), 561, 562), !add(!if(!eq(width, 32), 553, 555), index));
    defm : Long<name # "_F" # width, first, moved, renamed = !tolower(name) # "_num_f" # width>;
    defm : Long<name # "_I" # width, !add(first, 1)>;
    defm : Long<name # "_U" # width, !add(first, 2)>;
  }
}
defm : Longs<546, ["SAD_U8", "SAD_HI_U8", "SAD_U16"]>;
defm : Longs<550, ["CVT_PK_U8_F32", "DIV_FIXUP_F32", "DIV_FIXUP_F64"]>;
defm : Longs<567, ["DIV_FMAS_F32", "DIV_FMAS_F64", "MSAD_U8", "QSAD_PK_U16_U8", "MQSAD_PK_U16_U8"]>;
defm : Long<"V_MQSAD_U32_U8", 573>;
defm : Long<"V_XOR3_B32", 576>;
defm : Long<"V_MAD_U16_gfx9", 577, mnemonic = "v_mad_u16">;
defm : Longs<580, ["PERM_B32", "XAD_U32", "LSHL_ADD_U32", "ADD_LSHL_U32"]>;
defm : Long<"V_FMA_F16_gfx9", 584, mnemonic = "v_fma_f16">;
defm : Long<"V_DIV_FIXUP_F16_gfx9", 596, mnemonic = "v_div_fixup_f16">;
defm : Longs<597, ["ADD3_U32", "LSHL_OR_B32", "AND_OR_B32", "OR3_B32"]>;
defm : Longs<603, ["PERMLANE16_B32", "PERMLANEX16_B32"]>;
defm : Long<"V_MAXMIN_F32", 606, 617, renamed = "v_maxmin_num_f32">;
defm : Long<"V_MINMAX_F32", 607, 616, renamed = "v_minmax_num_f32">;
defm : Long<"V_MAXMIN_F16", 608, 619, renamed = "v_maxmin_num_f16">;
defm : Long<"V_MINMAX_F16", 609, 618, renamed = "v_minmax_num_f16">;
defm : Longs<610, ["MAXMIN_U32", "MINMAX_U32", "MAXMIN_I32", "MINMAX_I32", "DOT2_F16_F16", "DOT2_BF16_BF16"]>;
defm : Longs<764, ["DIV_SCALE_F32", "DIV_SCALE_F64"]>;
defm : Long<"V_MAD_U64_U32", 766, renamed = "v_mad_co_u64_u32">;
defm : Long<"V_MAD_I64_I32", 767, renamed = "v_mad_co_i64_i32">;
defm : Longs<768, ["ADD_CO_U32", "SUB_CO_U32", "SUBREV_CO_U32", "ADD_NC_U16", "SUB_NC_U16", "MUL_LO_U16_new"]>;
defm : Longs<777, ["MAX_U16_new", "MAX_I16_new", "MIN_U16_new", "MIN_I16_new"]>;
defm : Long<"V_ADD_I16", 781, mnemonic = "v_add_nc_i16">;
defm : Long<"V_SUB_I16", 782, mnemonic = "v_sub_nc_i16">;
defm : Long<"V_PACK_B32_F16", 785>;
defm : Longs<796, ["LDEXP_F32", "BFM_B32", "BCNT_U32_B32", "MBCNT_LO_U32_B32", "MBCNT_HI_U32_B32"]>;
defm : Long<"V_CVT_PKNORM_I16_F32", 801, mnemonic = "v_cvt_pk_norm_i16_f32">;
defm : Long<"V_CVT_PKNORM_U16_F32", 802, mnemonic = "v_cvt_pk_norm_u16_f32">;
defm : Longs<803, ["CVT_PK_U16_U32", "CVT_PK_I16_I32"]>;
defm : Long<"V_SUB_I32", 805, mnemonic = "v_sub_nc_i32">;
defm : Long<"V_ADD_I32", 806, mnemonic = "v_add_nc_i32">;
defm : Longs<811, ["LDEXP_F64", "MUL_LO_U32", "MUL_HI_U32", "MUL_HI_I32", "TRIG_PREOP_F64"]>;
defm : Longs<824, ["LSHLREV_B16_new", "LSHRREV_B16_new", "ASHRREV_I16_new"]>;
defm : Longs<829, ["LSHRREV_B64", "ASHRREV_I64"]>;
defm : Longs<864, ["READLANE_B32", "WRITELANE_B32"]>;

// gfx12 gives these a short form, and other records.
defm : Long<"V_ADD_F64", 807, Absent>;
defm : Long<"V_MUL_F64", 808, Absent>;
defm : Long<"V_MIN_F64", 809, Absent>;
defm : Long<"V_MAX_F64", 810, Absent>;
defm : Long<"V_LSHLREV_B64", 828, Absent>;

multiclass NewOnes<string unit, int first, list<string> operations> {
  foreach index = !range(operations) in
    defm : Op<unit, "V_" # operations[index], Absent, !add(first, index)>;
}
defm : NewOnes<"VOP3", 557, ["MINIMUM3_F32", "MAXIMUM3_F32", "MINIMUM3_F16", "MAXIMUM3_F16"]>;
defm : NewOnes<"VOP3", 620, ["MINIMUMMAXIMUM_F32", "MAXIMUMMINIMUM_F32", "MINIMUMMAXIMUM_F16", "MAXIMUMMINIMUM_F16"]>;
defm : NewOnes<"VOP3", 783, ["PERMLANE16_VAR_B32", "PERMLANEX16_VAR_B32"]>;
defm : NewOnes<"VOP3", 833, ["MINIMUM_F64", "MAXIMUM_F64"]>;
defm : NewOnes<"VOP3", 869, ["MINIMUM_F32", "MAXIMUM_F32", "MINIMUM_F16", "MAXIMUM_F16"]>;

//===- Pairs and matrices --------------------------------------------------------------------===//

defm : Longs<1, ["PK_MUL_LO_U16", "PK_ADD_I16", "PK_SUB_I16", "PK_LSHLREV_B16", "PK_LSHRREV_B16", "PK_ASHRREV_I16",
  "PK_MAX_I16", "PK_MIN_I16", "PK_MAD_U16", "PK_ADD_U16", "PK_SUB_U16", "PK_MAX_U16", "PK_MIN_U16", "PK_FMA_F16",
  "PK_ADD_F16", "PK_MUL_F16"], "VOP3P">;
defm : Op<"VOP3P", "V_PK_MIN_F16", 17, 27, renamed = "v_pk_min_num_f16">;
defm : Op<"VOP3P", "V_PK_MAX_F16", 18, 28, renamed = "v_pk_max_num_f16">;
defm : Op<"VOP3P", "V_DOT2_F32_F16", 19>;
defm : Longs<22, ["DOT4_I32_IU8", "DOT4_U32_U8", "DOT8_I32_IU4", "DOT8_U32_U4", "DOT2_F32_BF16"], "VOP3P">;
defm : NewOnes<"VOP3P", 29, ["PK_MINIMUM_F16", "PK_MAXIMUM_F16"]>;
defm : Longs<32, ["FMA_MIX_F32", "FMA_MIXLO_F16", "FMA_MIXHI_F16"], "VOP3P">;
defm : NewOnes<"VOP3P", 36, !foreach(types, ["FP8_BF8", "BF8_FP8", "FP8_FP8", "BF8_BF8"], "DOT4_F32_" # types)>;
defm : Longs<64, ["WMMA_F32_16X16X16_F16", "WMMA_F32_16X16X16_BF16", "WMMA_F16_16X16X16_F16",
                  "WMMA_BF16_16X16X16_BF16", "WMMA_I32_16X16X16_IU8", "WMMA_I32_16X16X16_IU4"], "VOP3P">;
defvar Fp8Order = ["FP8_FP8", "FP8_BF8", "BF8_FP8", "BF8_BF8"];
defm : NewOnes<"VOP3P", 70, !foreach(types, Fp8Order, "WMMA_F32_16X16X16_" # types) # ["WMMA_I32_16X16X32_IU4"]>;
defm : NewOnes<"VOP3P", 80, !foreach(name, ["F32_16X16X32_F16", "F32_16X16X32_BF16", "F16_16X16X32_F16",
  "BF16_16X16X32_BF16", "I32_16X16X32_IU8", "I32_16X16X32_IU4", "I32_16X16X64_IU4"]
    # !foreach(types, Fp8Order, "F32_16X16X32_" # types), "SWMMAC_" # name)>;
