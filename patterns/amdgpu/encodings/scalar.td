// The opcodes of the scalar unit (RDNA 3 and RDNA 4, 15.1 and 15.2). The operations have LLVM's older names.

// Consecutive opcodes that both generations have, for 32 and then 64 bits.
multiclass BothWidths<string unit, string operation, int first, string mnemonic = !tolower(operation)> {
  defm : Op<unit, operation # "32", first, mnemonic = mnemonic # "32">;
  defm : Op<unit, operation # "64", !add(first, 1), mnemonic = mnemonic # "64">;
}

defm : Op<"SOP2", "S_ADD_U32", 0, renamed = "s_add_co_u32">;
defm : Op<"SOP2", "S_SUB_U32", 1, renamed = "s_sub_co_u32">;
defm : Op<"SOP2", "S_ADD_I32", 2, renamed = "s_add_co_i32">;
defm : Op<"SOP2", "S_SUB_I32", 3, renamed = "s_sub_co_i32">;
defm : Op<"SOP2", "S_ADDC_U32", 4, renamed = "s_add_co_ci_u32">;
defm : Op<"SOP2", "S_SUBB_U32", 5, renamed = "s_sub_co_ci_u32">;
defm : BothWidths<"SOP2", "S_LSHL_B", 8>;
defm : BothWidths<"SOP2", "S_LSHR_B", 10>;
defm : BothWidths<"SOP2", "S_ASHR_I", 12>;
defm : Op<"SOP2", "S_MIN_I32", 18>;
defm : Op<"SOP2", "S_MIN_U32", 19>;
defm : Op<"SOP2", "S_MAX_I32", 20>;
defm : Op<"SOP2", "S_MAX_U32", 21>;
defm : BothWidths<"SOP2", "S_AND_B", 22>;
defm : BothWidths<"SOP2", "S_OR_B", 24>;
defm : BothWidths<"SOP2", "S_XOR_B", 26>;
defm : BothWidths<"SOP2", "S_NAND_B", 28>;
defm : BothWidths<"SOP2", "S_NOR_B", 30>;
defm : BothWidths<"SOP2", "S_XNOR_B", 32>;
defm : BothWidths<"SOP2", "S_ANDN2_B", 34, "s_and_not1_b">;
defm : BothWidths<"SOP2", "S_ORN2_B", 36, "s_or_not1_b">;
defm : Op<"SOP2", "S_BFE_U32", 38>;
defm : Op<"SOP2", "S_BFE_I32", 39>;
defm : Op<"SOP2", "S_ABSDIFF_I32", 6>;
foreach amount = 1...4 in
  defm : Op<"SOP2", "S_LSHL" # amount # "_ADD_U32", !add(13, amount)>;
defm : Op<"SOP2", "S_BFM_B32", 42>;
defm : Op<"SOP2", "S_MUL_I32", 44>;
defm : Op<"SOP2", "S_MUL_HI_U32", 45>;
defm : Op<"SOP2", "S_MUL_HI_I32", 46>;
defm : BothWidths<"SOP2", "S_CSELECT_B", 48>;
defm : Op<"SOP2", "S_PACK_LL_B32_B16", 50>;
defm : Op<"SOP2", "S_PACK_LH_B32_B16", 51>;
defm : Op<"SOP2", "S_PACK_HH_B32_B16", 52>;
defm : Op<"SOP2", "S_PACK_HL_B32_B16", 53>;
foreach type = ["32", "16"] in {
  defvar first = !if(!eq(type, "32"), 64, 73);
  defm : Op<"SOP2", "S_ADD_F" # type, first>;
  defm : Op<"SOP2", "S_SUB_F" # type, !add(first, 1)>;
  defm : Op<"SOP2", "S_MIN_F" # type, !add(first, 2), renamed = "s_min_num_f" # type>;
  defm : Op<"SOP2", "S_MAX_F" # type, !add(first, 3), renamed = "s_max_num_f" # type>;
  defm : Op<"SOP2", "S_MUL_F" # type, !add(first, 4)>;
}
defm : Op<"SOP2", "S_FMAC_F32", 71>;
defm : Op<"SOP2", "S_ADD_U64", Absent, 83, "s_add_nc_u64">;
defm : Op<"SOP2", "S_SUB_U64", Absent, 84, "s_sub_nc_u64">;
defm : Op<"SOP2", "S_MUL_U64", Absent, 85>;

defm : BothWidths<"SOP1", "S_MOV_B", 0>;
defm : Op<"SOP1", "S_BREV_B32", 4>;
defm : BothWidths<"SOP1", "S_FF1_I32_B", 8, "s_ctz_i32_b">;
defm : Op<"SOP1", "S_FLBIT_I32_B32", 10, mnemonic = "s_clz_i32_u32">;
defm : Op<"SOP1", "S_FLBIT_I32", 12, mnemonic = "s_cls_i32">;
defm : Op<"SOP1", "S_SEXT_I32_I8", 14>;
defm : Op<"SOP1", "S_SEXT_I32_I16", 15>;
defm : BothWidths<"SOP1", "S_BITSET0_B", 16>;
defm : BothWidths<"SOP1", "S_BITSET1_B", 18>;
defm : Op<"SOP1", "S_BITREPLICATE_B64_B32", 20>;
defm : Op<"SOP1", "S_ABS_I32", 21>;
defm : BothWidths<"SOP1", "S_BCNT1_I32_B", 24>;
defm : BothWidths<"SOP1", "S_QUADMASK_B", 26>;
defm : BothWidths<"SOP1", "S_WQM_B", 28>;
defm : BothWidths<"SOP1", "S_NOT_B", 30>;
defm : BothWidths<"SOP1", "S_AND_SAVEEXEC_B", 32>;
defm : BothWidths<"SOP1", "S_OR_SAVEEXEC_B", 34>;
defm : BothWidths<"SOP1", "S_XOR_SAVEEXEC_B", 36>;
defm : BothWidths<"SOP1", "S_ANDN1_SAVEEXEC_B", 44, "s_and_not0_saveexec_b">;
defm : BothWidths<"SOP1", "S_ANDN2_SAVEEXEC_B", 48, "s_and_not1_saveexec_b">;
defm : BothWidths<"SOP1", "S_ORN2_SAVEEXEC_B", 50, "s_or_not1_saveexec_b">;
defm : Op<"SOP1", "S_GETPC_B64", 71>;
defm : Op<"SOP1", "S_SETPC_B64", 72>;
defm : Op<"SOP1", "S_SWAPPC_B64", 73>;
defm : BothWidths<"SOP1", "S_SENDMSG_RTN_B", 76>;
defm : Op<"SOP1", "S_BARRIER_SIGNAL", Absent, 78>;
defm : Op<"SOP1", "S_BARRIER_SIGNAL_ISFIRST", Absent, 79>;
defm : Op<"SOP1", "S_GET_BARRIER_STATE", Absent, 80>;
defm : Op<"SOP1", "S_SLEEP_VAR", Absent, 88>;
defvar ScalarRoundings = ["CEIL", "FLOOR", "TRUNC", "RNDNE"];
foreach index = !range(ScalarRoundings) in {
  defm : Op<"SOP1", !strconcat("S_", ScalarRoundings[index]) # "_F32", !add(96, index)>;
  defm : Op<"SOP1", !strconcat("S_", ScalarRoundings[index]) # "_F16", !add(107, index)>;
}
defvar ScalarConversions = ["F32_I32", "F32_U32", "I32_F32", "U32_F32", "F16_F32", "F32_F16", "HI_F32_F16"];
foreach index = !range(ScalarConversions) in
  defm : Op<"SOP1", !strconcat("S_CVT_", ScalarConversions[index]), !add(100, index)>;

foreach index = !range(ScalarTests) in
  foreach sign = ["I", "U"] in {
    defvar name = ScalarTests[index] # "_" # sign # "32";
    defvar number = !add(index, !if(!eq(sign, "U"), 6, 0));
    // Equality is only selected for unsigned numbers.
    if !or(!eq(sign, "U"), !ge(index, 2)) then
      defm : Op<"SOPC", "S_CMP_" # name, number>;
    defm : Op<"SOPK", "S_CMPK_" # name, !add(number, 3), Absent>;
  }
foreach width = ["32", "64"] in
  foreach value = [0, 1] in
    defm : Op<"SOPC", "S_BITCMP" # value # "_B" # width, !add(!if(!eq(width, "32"), 12, 14), value)>;
defm : Op<"SOPC", "S_CMP_EQ_U64", 16>;
defm : Op<"SOPC", "S_CMP_LG_U64", 17>;
// Both units number the comparisons of floats in this order, from 1.
defvar FloatTestOrder = ["LT", "EQ", "LE", "GT", "LG", "GE", "O", "U", "NGE", "NLG", "NGT", "NLE", "NEQ", "NLT"];
foreach index = !range(FloatTestOrder) in
  defm : Op<"SOPC", !strconcat("S_CMP_", FloatTestOrder[index]) # "_F32", !add(65, index)>;

defm : Op<"SOPK", "S_MOVK_I32", 0>;
defm : Op<"SOPK", "S_ADDK_I32", 15, renamed = "s_addk_co_i32">;
defm : Op<"SOPK", "S_MULK_I32", 16>;
defm : Op<"SOPK", "S_GETREG_B32", 17>;
defm : Op<"SOPK", "S_SETREG_B32", 18>;
defm : Op<"SOPK", "S_SETREG_IMM32_B32", 19>;
defm : Op<"SOPK", "S_WAITCNT_VSCNT", 24, Absent>;

defm : Op<"SOPP", "S_NOP", 0>;
defm : Op<"SOPP", "S_SETHALT", 2>;
defm : Op<"SOPP", "S_SLEEP", 3>;
defm : Op<"SOPP", "S_CLAUSE", 5>;
defm : Op<"SOPP", "S_DELAY_ALU", 7>;
defm : Op<"SOPP", "S_WAITCNT_DEPCTR", 8, renamed = "s_wait_alu">;
defm : Op<"SOPP", "S_WAITCNT", 9>;
defm : Op<"SOPP", "S_WAIT_EVENT", 11>;
defm : Op<"SOPP", "S_TRAP", 16>;
defm : Op<"SOPP", "S_ROUND_MODE", 17>;
defm : Op<"SOPP", "S_DENORM_MODE", 18>;
defm : Op<"SOPP", "S_BARRIER_WAIT", Absent, 20>;
defm : Op<"SOPP", "S_CODE_END", 31>;
defm : Op<"SOPP", "S_BRANCH", 32>;
defvar BranchConditions = ["SCC0", "SCC1", "VCCZ", "VCCNZ", "EXECZ", "EXECNZ"];
foreach index = !range(BranchConditions) in
  defm : Op<"SOPP", !strconcat("S_CBRANCH_", BranchConditions[index]), !add(33, index)>;
defm : Op<"SOPP", "S_ENDPGM", 48>;
defm : Op<"SOPP", "S_SETPRIO", 53>;
defm : Op<"SOPP", "S_SENDMSG", 54>;
defm : Op<"SOPP", "S_SENDMSGHALT", 55>;
defm : Op<"SOPP", "S_INCPERFLEVEL", 56>;
defm : Op<"SOPP", "S_DECPERFLEVEL", 57>;
// The manuals leave these two out.
defm : Op<"SOPP", "S_TTRACEDATA", 58>;
defm : Op<"SOPP", "S_TTRACEDATA_IMM", 59>;
defm : Op<"SOPP", "S_BARRIER", 61, Absent>;
defm : Op<"SOPP", "S_WAIT_LOADCNT", Absent, 64>;
defm : Op<"SOPP", "S_WAIT_STORECNT", Absent, 65>;
defm : Op<"SOPP", "S_WAIT_SAMPLECNT", Absent, 66>;
defm : Op<"SOPP", "S_WAIT_BVHCNT", Absent, 67>;
defm : Op<"SOPP", "S_WAIT_EXPCNT", Absent, 68>;
defm : Op<"SOPP", "S_WAIT_DSCNT", Absent, 70>;
defm : Op<"SOPP", "S_WAIT_KMCNT", Absent, 71>;
defm : Op<"SOPP", "S_WAIT_LOADCNT_DSCNT", Absent, 72>;
defm : Op<"SOPP", "S_WAIT_STORECNT_DSCNT", Absent, 73>;

foreach power = 0...4 in {
  defvar dwords = !shl(1, power);
  defvar name = "LOAD_" # DwordName<dwords>.Name;
  defm : Op<"SMEM", "S_" # name, power, mnemonic = "s_load_b" # !mul(dwords, 32)>;
  defm : Op<"SMEM", "S_BUFFER_" # name, !add(8, power), !add(16, power), "s_buffer_load_b" # !mul(dwords, 32)>;
}
defm : Op<"SMEM", "S_LOAD_DWORDX3", Absent, 5, "s_load_b96">;
defm : Op<"SMEM", "S_BUFFER_LOAD_DWORDX3", Absent, 21, "s_buffer_load_b96">;
defm : Op<"SMEM", "S_LOAD_I8", Absent, 8>;
defm : Op<"SMEM", "S_LOAD_U8", Absent, 9>;
defm : Op<"SMEM", "S_LOAD_I16", Absent, 10>;
defm : Op<"SMEM", "S_LOAD_U16", Absent, 11>;
defm : Op<"SMEM", "S_BUFFER_LOAD_I8", Absent, 24>;
defm : Op<"SMEM", "S_BUFFER_LOAD_U8", Absent, 25>;
defm : Op<"SMEM", "S_BUFFER_LOAD_I16", Absent, 26>;
defm : Op<"SMEM", "S_BUFFER_LOAD_U16", Absent, 27>;
defm : Op<"SMEM", "S_DCACHE_INV", 33>;
defm : Op<"SMEM", "S_PREFETCH_DATA", Absent, 38>;
defm : Op<"SMEM", "S_BUFFER_PREFETCH_DATA", Absent, 39>;
