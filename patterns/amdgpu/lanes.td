// What one lane learns from the others, and which lanes run.
//
// The intrinsics that move a value of any type are cut into dwords before selection.

defvar Same = LLVMMatchType<0>;
class OfAnyType<list<LLVMType> parameters, list<IntrinsicProperty> properties>
    : Intrinsic<[llvm_any_ty], parameters, [IntrNoMem, IntrConvergent] # properties> {
  // The operands that hold its data. Lowering cuts them into dwords.
  list<int> DataOperands = !filter(index, !range(parameters), !eq(parameters[index], Same));
}
def LANE_MOVES : GenericTable {
  let FilterClass = "OfAnyType";
  let RowName = "LaneMove";
  let Fields = ["NAME", "DataOperands"];
  let PrimaryKey = ["NAME"];
  let PrimaryKeyName = "lane_move";
}

//===- Single lanes --------------------------------------------------------------------------===//

def int_amdgcn_readfirstlane : OfAnyType<[Same], [IntrUniform]>;
def int_amdgcn_readlane : OfAnyType<[Same, llvm_i32_ty], [IntrUniform]>;
def int_amdgcn_writelane : OfAnyType<[Same, llvm_i32_ty, Same], [IntrDivergent]>;

def V_READFIRSTLANE_B32 : VectorInst<(outs SReg_32:$sdst), (ins VGPR_32:$src0)>, Encoded<VOP1ToScalar>;
let Uses = []<Register> in {
  def V_READLANE_B32 : VectorInst<(outs SReg_32:$sdst), (ins VGPR_32:$src0, SSrc_32:$src1)>,
      Encoded<VOP3ToScalar>;
  let Constraints = "$vdst = $old" in
  def V_WRITELANE_B32
      : VectorInst<(outs VGPR_32:$vdst), (ins SSrc_32:$src0, SSrc_32:$src1, VGPR_32:$old)>, Encoded<VOP3>;
}

def : Pat<(int_amdgcn_readfirstlane i32:$a), (V_READFIRSTLANE_B32 $a)>;
def : Rewrite<Combine, (int_amdgcn_readfirstlane (i32 imm:$a)), (i32 $a)>;
def : Pat<(int_amdgcn_readlane i32:$a, i32:$lane), (V_READLANE_B32 $a, $lane)>;
def : Pat<(int_amdgcn_writelane i32:$a, i32:$lane, i32:$old), (V_WRITELANE_B32 $a, $lane, $old)>;

// The number of set bits below the lane's own, in one half of a mask, plus the second operand.
foreach half = ["lo", "hi"] in {
  def int_amdgcn_mbcnt_#half
      : Intrinsic<[llvm_i32_ty], [llvm_i32_ty, llvm_i32_ty], [IntrNoMem, IntrDivergent]>;
}
defm V_MBCNT_LO_U32_B32 : VectorOp<int_amdgcn_mbcnt_lo, i32, [i32, i32]>;
let Predicates = [IsWave64] in
defm V_MBCNT_HI_U32_B32 : VectorOp<int_amdgcn_mbcnt_hi, i32, [i32, i32]>;
def : Rewrite<Combine, (int_amdgcn_mbcnt_hi i32:$mask, i32:$sum), (i32 $sum)>, Requires<[IsWave32]>;

// The same, once it is said how small the count is. A lane's number is often an index.
def i6 : VTInt<6>;
def i7 : VTInt<7>;
def lanes_below_lo : SDNode<"GCNISD::LANES_BELOW_LO", SDTIntBinOp, [SDNPDivergent]>;
def lanes_below_hi : SDNode<"GCNISD::LANES_BELOW_HI", SDTIntBinOp, [SDNPDivergent]>;
def : VectorPat<lanes_below_lo, V_MBCNT_LO_U32_B32>;
def : VectorPat<lanes_below_hi, V_MBCNT_HI_U32_B32>;
def : Rewrite<Combine, (int_amdgcn_mbcnt_lo i32:$mask, 0), (assertzext (lanes_below_lo $mask, 0), i6)>;
def : Rewrite<Combine, (int_amdgcn_mbcnt_hi i32:$mask, FitsUnsigned<i32, 6>:$sum),
              (assertzext (lanes_below_hi $mask, $sum), i7)>, Requires<[IsWave64]>;

//===- Ballots -------------------------------------------------------------------------------===//

def int_amdgcn_ballot : Intrinsic<[llvm_anyint_ty], [llvm_i1_ty], [IntrNoMem, IntrUniform]>;
def int_amdgcn_inverse_ballot : Intrinsic<[llvm_i1_ty], [llvm_anyint_ty], [IntrNoMem, IntrDivergent]>;
def int_amdgcn_wqm_vote : Intrinsic<[llvm_i1_ty], [llvm_i1_ty], [IntrNoMem]>;

def ballot_of_comparison : WithOperands<int_amdgcn_ballot, 1, [{ condition::reads_fresh_comparison(dag, node) }]>;

foreach wave = Waves in {
  defvar mask = wave.Mask;
  defvar class_of_mask = RegsFor<mask>.Scalar;
  defvar active = (mask !if(!eq(wave, Wave32), EXEC_LO, EXEC));
  def S_INVERSE_BALLOT_U#wave.Lanes : ScalarInst<(outs LaneMask:$sdst), (ins class_of_mask:$mask)>,
      Pseudo, Requires<[wave.Condition]>;
  def S_WQM_MASK#wave.Lanes : ScalarInst<(outs LaneMask:$sdst), (ins LaneMask:$src0)> {
    let MirName = "S_WQM_B" # wave.Lanes;
    let Operation = MirName;
    let Formats = [SOP1];
    let Defs = [SCC];
    let Predicates = [wave.Condition];
  }
  def : Pat<(int_amdgcn_inverse_ballot mask:$mask),
            (!cast<Instruction>("S_INVERSE_BALLOT_U" # wave.Lanes) $mask)>;
  def : Pat<(int_amdgcn_wqm_vote i1:$c), (!cast<Instruction>("S_WQM_MASK" # wave.Lanes) $c)>;

  let Predicates = [wave.Condition] in {
    // A mask's bits mean nothing in the lanes that are off.
    def : Pat<(mask (int_amdgcn_ballot i1:$c)),
              (!cast<SALU>("S_AND_B" # wave.Lanes) (i1 (COPY_TO_REGCLASS $c, LaneMask)), active)>;
    def : Rewrite<Combine, (mask (int_amdgcn_ballot 0)), (mask 0)>;
  }
  def : Pat<(mask (ballot_of_comparison i1:$c)), (mask (COPY_TO_REGCLASS $c, class_of_mask))>,
        Requires<[wave.Condition, LlcFinishes]>;
}
def : Rewrite<Combine, (i64 (int_amdgcn_ballot i1:$c)), (zext (i32 (int_amdgcn_ballot $c)))>,
      Requires<[IsWave32]>;
def : Rewrite<Legalize, (i32 (int_amdgcn_ballot i1:$c)), (lo (int_amdgcn_ballot $c))>,
      Requires<[IsWave64]>;

def int_amdgcn_wavefrontsize : Intrinsic<[llvm_i32_ty], [], [IntrNoMem]>;
foreach wave = Waves in
  def : Rewrite<Lower, (int_amdgcn_wavefrontsize), (i32 wave.Lanes)>, Requires<[wave.Condition]>;

// Operations on a mask that only the scalar unit has. The mask is the first lane's.
foreach name = ["wqm", "quadmask"] in {
  def int_amdgcn_s_#name : Intrinsic<[llvm_anyint_ty], [llvm_anyint_ty], [IntrNoMem]>;
  foreach type = [i32, i64] in {
    defvar record = "S_" # !toupper(name) # "_B" # type.Size;
    def record : SALU<type, [type], !if(!eq(name, "wqm"), [SCC], []<Register>)>;
    def : Pat<(type (!cast<Intrinsic>("int_amdgcn_s_" # name) type:$mask)),
              (!cast<SALU>(record) $mask)>;
  }
}
def int_amdgcn_s_bitreplicate : Intrinsic<[llvm_i64_ty], [llvm_i32_ty], [IntrNoMem]>;
def S_BITREPLICATE_B64_B32 : SALU<i64, [i32], []>, Requires<[IsGFX9Plus]>;
def : Pat<(int_amdgcn_s_bitreplicate i32:$mask), (S_BITREPLICATE_B64_B32 $mask)>;

// The ballot of a comparison, which is numbered as in LLVM's bitcode.
class WaveComparison<LLVMType type> : Intrinsic<[llvm_anyint_ty],
  [type, LLVMMatchType<1>, llvm_i32_ty], [IntrNoMem, IntrUniform, ImmArg<ArgIndex<2>>]>;
def int_amdgcn_icmp : WaveComparison<llvm_anyint_ty>;
def int_amdgcn_fcmp : WaveComparison<llvm_anyfloat_ty>;

multiclass Polls<Intrinsic operator, list<ValueType> types, int first, list<CondCode> conditions> {
  foreach mask = [i32, i64] in
    foreach type = types in {
      foreach index = !range(conditions) in
        def : Rewrite<Lower, (mask (operator type:$a, type:$b, !add(first, index))),
                      (int_amdgcn_ballot (setcc $a, $b, conditions[index]))>;
      def : Rewrite<Lower, (mask (operator type:$a, type:$b, timm)), (undef)>;
    }
}
defm : Polls<int_amdgcn_icmp, [i1, i16, i32, i64], 32,
             [SETEQ, SETNE, SETUGT, SETUGE, SETULT, SETULE, SETGT, SETGE, SETLT, SETLE]>;
defm : Polls<int_amdgcn_fcmp, FloatTypes, 0,
             [SETFALSE, SETOEQ, SETOGT, SETOGE, SETOLT, SETOLE, SETONE, SETO, SETUO, SETUEQ, SETUGT,
              SETUGE, SETULT, SETULE, SETUNE, SETTRUE]>;

foreach name = ["umin", "umax"] in {
  defvar record = "WAVE_REDUCE_" # !toupper(name) # "_PSEUDO_U32";
  def int_amdgcn_wave_reduce_#name : Intrinsic<[llvm_anyint_ty], [Same, llvm_i32_ty],
                                               [IntrNoMem, IntrUniform, ImmArg<ArgIndex<1>>]>;
  def record : VectorInst<(outs SGPR_32:$sdst), (ins VSrc_32:$src, i32imm:$strategy)>, Pseudo,
      Requires<[IsGFX8Plus]>;
  def : Pat<(!cast<Intrinsic>("int_amdgcn_wave_reduce_" # name) i32:$a, timm:$strategy),
            (!cast<Instruction>(record) $a, $strategy)>;
  def : Rewrite<Combine, (!cast<Intrinsic>("int_amdgcn_wave_reduce_" # name)
    Such<i32, [{ !dag.is_divergent(node) }]>:$a, timm), (i32 $a)>;
}

//===- Permutations --------------------------------------------------------------------------===//

// After the data: the pattern, the rows and the banks to write, and whether a missing lane reads 0.
defvar DppControls = [llvm_i32_ty, llvm_i32_ty, llvm_i32_ty, llvm_i1_ty];
def int_amdgcn_update_dpp : OfAnyType<[Same, Same] # DppControls,
                                      [IntrDivergent] # ImmArgsAt<[2, 3, 4, 5]>.Properties>;
def int_amdgcn_mov_dpp : OfAnyType<[Same] # DppControls,
                                   [IntrDivergent] # ImmArgsAt<[1, 2, 3, 4]>.Properties>;
def int_amdgcn_mov_dpp8 : OfAnyType<[Same, llvm_i32_ty], [IntrDivergent, ImmArg<ArgIndex<1>>]>;

let Constraints = "$vdst = $old", TSFlags = !or(traits.VALU, traits.DPP) in {
  let Predicates = [Has<"DPP">], PostSelectHook = "ask_for_guards" in
  def V_MOV_B32_dpp : VectorInst<(outs VGPR_32:$vdst),
    (ins VGPR_32:$old, VGPR_32:$src0, i32imm:$pattern, i32imm:$rows, i32imm:$banks, i1imm:$bound)>,
      Encoded<VOP1WithDpp, "V_MOV_B32">;
  foreach generation = 10...12 in
    def V_MOV_B32_dpp8_gfx#generation : VectorInst<(outs VGPR_32:$vdst),
      (ins VGPR_32:$old, VGPR_32:$src0, i32imm:$pattern, i32imm:$fetch_inactive)>,
        Encoded<VOP1WithDpp8, "V_MOV_B32">,
        Requires<[!cast<Predicate>("IsGFX" # generation)]>;
}

def : Pat<(int_amdgcn_update_dpp i32:$old, i32:$a, timm:$pattern, timm:$rows, timm:$banks,
                                 timm:$bound),
          (V_MOV_B32_dpp $old, $a, $pattern, $rows, $banks, $bound)>;
def : Pat<(int_amdgcn_mov_dpp i32:$a, timm:$pattern, timm:$rows, timm:$banks, timm:$bound),
          (V_MOV_B32_dpp $a, $a, $pattern, $rows, $banks, $bound)>;
defvar ActiveLanesOnly = 0xe9;
foreach generation = 10...12 in
  def : Pat<(int_amdgcn_mov_dpp8 i32:$a, timm:$pattern),
    (!cast<Instruction>("V_MOV_B32_dpp8_gfx" # generation) $a, $a, $pattern, ActiveLanesOnly)>;

// Their two flags are encoded as the choice of a half.
def as_op_sel : SDNodeXForm<timm, [{ bits << 2 }]>;

foreach name = ["permlane16", "permlanex16"] in {
  defvar record = "V_" # !toupper(name);
  def int_amdgcn_#name : OfAnyType<[Same, Same, llvm_i32_ty, llvm_i32_ty, llvm_i1_ty, llvm_i1_ty],
                                   [IntrDivergent] # ImmArgsAt<[4, 5]>.Properties>;
  def int_amdgcn_#name#_var : Intrinsic<[llvm_i32_ty],
                                        !listsplat(llvm_i32_ty, 3) # [llvm_i1_ty, llvm_i1_ty],
                                        [IntrNoMem, IntrDivergent] # ImmArgsAt<[3, 4]>.Properties>;

  let Constraints = "$vdst = $old", TSFlags = !or(traits.VALU, traits.PERMLANE) in {
    def record#_B32_e64 : VectorInst<(outs VGPR_32:$vdst),
      (ins i32imm:$src0_modifiers, VGPR_32:$src0, i32imm:$src1_modifiers, SSrc_32:$src1,
           i32imm:$src2_modifiers, SSrc_32:$src2, VGPR_32:$old, OptionalImm:$op_sel)>,
        Encoded<VOP3Permuting, record # "_B32">, Requires<[IsGFX10Plus]>;
    def record#_VAR_B32_e64 : VectorInst<(outs VGPR_32:$vdst),
      (ins i32imm:$src0_modifiers, VGPR_32:$src0, i32imm:$src1_modifiers, VGPR_32:$src1, VGPR_32:$old,
           OptionalImm:$op_sel)>, Encoded<VOP3Permuting, record # "_VAR_B32">, Requires<[IsGFX12]>;
  }
  def : Pat<(!cast<Intrinsic>("int_amdgcn_" # name) i32:$old, i32:$a, i32:$low, i32:$high,
                                                    timm:$inactive, timm:$bound),
            (!cast<Instruction>(record # "_B32_e64") (as_op_sel $inactive), $a, (as_op_sel $bound),
                                                     $low, 0, $high, $old)>;
  def : Pat<(!cast<Intrinsic>("int_amdgcn_" # name # "_var") i32:$old, i32:$a, i32:$lane,
                                                             timm:$inactive, timm:$bound),
            (!cast<Instruction>(record # "_VAR_B32_e64") (as_op_sel $inactive), $a,
                                                         (as_op_sel $bound), $lane, $old)>;
}

def int_amdgcn_permlane64 : OfAnyType<[Same], []>;
def V_PERMLANE64_B32 : VectorInst<(outs VGPR_32:$vdst), (ins VGPR_32:$src0)>, Encoded<VOP1Alone>,
    Requires<[IsGFX11Plus]> {
  let TSFlags = !or(traits.VALU, traits.PERMLANE);
}
def : Pat<(int_amdgcn_permlane64 i32:$a), (V_PERMLANE64_B32 $a)>;
// In wave32 the instruction does not even write its result.
def : Rewrite<Combine, (int_amdgcn_permlane64 i32:$a), (i32 $a)>, Requires<[IsGFX11Plus, IsWave32]>;

// These use the data share's wiring, but not its memory.
def int_amdgcn_ds_swizzle : Intrinsic<[llvm_i32_ty], [llvm_i32_ty, llvm_i32_ty],
                                      [IntrNoMem, IntrDivergent, ImmArg<ArgIndex<1>>]>;
def DS_SWIZZLE_B32
    : SharedInst<(outs VGPR_32:$vdst), (ins VGPR_32:$addr, i32imm:$offset, OptionalBit:$gds)>;
def low_16_bits : SDNodeXForm<timm, [{ bits & 0xffff }]>;
def : Pat<(int_amdgcn_ds_swizzle i32:$a, timm:$pattern), (DS_SWIZZLE_B32 $a, (low_16_bits $pattern))>;

foreach name = ["permute", "bpermute"] in {
  defvar record = "DS_" # !toupper(name) # "_B32";
  def int_amdgcn_ds_#name : Intrinsic<[llvm_i32_ty], [llvm_i32_ty, llvm_i32_ty], [IntrNoMem]>;
  def record : SharedInst<(outs VGPR_32:$vdst), (ins VGPR_32:$addr, VGPR_32:$data, i32imm:$offset)>,
      Requires<[IsGFX8Plus]>;
  def : Pat<(!cast<Intrinsic>("int_amdgcn_ds_" # name) (LdsAddress i32:$addr, i32:$offset), i32:$a),
            (!cast<Instruction>(record) $addr, $a, $offset)>;
}

//===- Whole quads and whole waves -----------------------------------------------------------===//

// A copy that tells llc in which lanes its source must be computed.
multiclass ComputedIn<list<Intrinsic> operators, bit strict> {
  defvar constraint = !if(strict, "@earlyclobber $vdst", "");
  def NAME : VectorInst<(outs VGPR_32:$vdst), (ins VGPR_32:$src0)>, Pseudo {
    let Constraints = constraint;
  }
  foreach operator = operators in
    def : Pat<(operator i32:$a), (i32 (!cast<Instruction>(NAME) $a))>;
}
foreach name = ["wqm", "softwqm", "wwm", "strict_wwm", "strict_wqm"] in
  def int_amdgcn_#name : OfAnyType<[Same], []> {
    let LLVMName = "llvm.amdgcn." # !subst("_", ".", name);
  }
defm WQM : ComputedIn<[int_amdgcn_wqm], false>;
defm SOFT_WQM : ComputedIn<[int_amdgcn_softwqm], false>;
defm STRICT_WWM : ComputedIn<[int_amdgcn_wwm, int_amdgcn_strict_wwm], true>;
defm STRICT_WQM : ComputedIn<[int_amdgcn_strict_wqm], true>;

def int_amdgcn_set_inactive : OfAnyType<[Same, Same], []>;
let Defs = [SCC] in
def V_SET_INACTIVE_B32 : VectorInst<(outs VGPR_32:$vdst), (ins VSrc_32:$src, VSrc_32:$inactive)>,
    Pseudo;
def : Pat<(int_amdgcn_set_inactive i32:$a, i32:$inactive), (V_SET_INACTIVE_B32 $a, $inactive)>;
// The inactive lanes keep what a chain function got in them.
def int_amdgcn_set_inactive_chain_arg : Intrinsic<[llvm_any_ty], [Same, Same], [IntrNoMem, IntrConvergent]>;
foreach type = [i32, f32, i64, f64] in
  def : Rewrite<Lower, (int_amdgcn_set_inactive_chain_arg type:$a, type:$inactive),
                (int_amdgcn_set_inactive $a, $inactive)>;

//===- Turning lanes off ---------------------------------------------------------------------===//

def int_amdgcn_kill : Intrinsic<[], [llvm_i1_ty]>;
def int_amdgcn_wqm_demote : Intrinsic<[], [llvm_i1_ty]>;

// The lanes go in which the mask is as the second operand says.
multiclass EndsLanes<Intrinsic operator> {
  def NAME : VectorInst<(outs), (ins LaneMask:$src, i32imm:$ends_if)>, Pseudo {
    let Defs = [EXEC, SCC];
    let hasSideEffects = true;
  }
  def : Pat<(operator i1:$stays), (!cast<Instruction>(NAME) $stays, 0)>;
  def : Pat<(operator (not i1:$goes)), (!cast<Instruction>(NAME) $goes, -1)>;
}
defm SI_KILL_I1_PSEUDO : EndsLanes<int_amdgcn_kill>;
defm SI_DEMOTE_I1 : EndsLanes<int_amdgcn_wqm_demote>;

def int_amdgcn_ps_live : Intrinsic<[llvm_i1_ty], [], [IntrNoMem, IntrDivergent]>;
def int_amdgcn_live_mask : Intrinsic<[llvm_i1_ty], [], [IntrReadMem, IntrDivergent]>;
def SI_PS_LIVE : ScalarInst<(outs LaneMask:$sdst), (ins)>, Pseudo;
def SI_LIVE_MASK : VectorInst<(outs LaneMask:$sdst), (ins)>, Pseudo { let mayLoad = true; }
def : Pat<(int_amdgcn_ps_live), (SI_PS_LIVE)>;
def : Pat<(int_amdgcn_live_mask), (SI_LIVE_MASK)>;

def int_amdgcn_init_exec : Intrinsic<[], [llvm_i64_ty], [ImmArg<ArgIndex<0>>]>;
def int_amdgcn_init_exec_from_input : Intrinsic<[], [llvm_i32_ty, llvm_i32_ty], [ImmArg<ArgIndex<1>>]>;
let Defs = [EXEC], hasSideEffects = true, isPseudo = true in {
  def SI_INIT_EXEC : ScalarInst<(outs), (ins i64imm:$mask)>;
  def SI_INIT_EXEC_FROM_INPUT : ScalarInst<(outs), (ins SSrc_32:$input, i32imm:$shift)>;
}
def : Pat<(int_amdgcn_init_exec timm:$mask), (SI_INIT_EXEC $mask)>;
def : Pat<(int_amdgcn_init_exec_from_input i32:$input, timm:$shift),
          (SI_INIT_EXEC_FROM_INPUT $input, $shift)>;
