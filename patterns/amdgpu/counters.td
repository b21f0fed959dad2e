// The data share's counters, its synchronization between workgroups, and its stack for ray tracing.

class CounterInst<dag results, dag inputs> : SharedInst<results, inputs> {
  let Uses = [M0, EXEC];
  let mayLoad = true;
  let mayStore = true;
}

class GdsInst<dag results, dag inputs, list<EncodingFormat> formats = GDSWithAddress>
    : CounterInst<results, inputs> {
  let TSFlags = !or(traits.LDS, traits.GDS);
  let Formats = formats;
}

// The active lanes move a counter by their number, and all get its old value. M0 has its address.
def CounterAddress : Address<i32, "counter_address", (ops i32:$base, timm:$offset)> {
  let Contract = (add $base, $offset);
}
foreach name = ["append", "consume"] in {
  defvar record = "DS_" # !toupper(name);
  def int_amdgcn_ds_#name : Intrinsic<[llvm_i32_ty], [llvm_anyptr_ty, llvm_i1_ty],
                                      [IntrArgMemOnly, ImmArg<ArgIndex<1>>], "", [SDNPMemOperand]>,
      UsesMemory<CountsAtPointee>;
  def record : CounterInst<(outs VGPR_32:$vdst), (ins i32imm:$offset, i1imm:$gds)>;
  foreach space = [LocalSpace, RegionSpace] in
    def : Pat<(InSpaces<!cast<Intrinsic>("int_amdgcn_ds_" # name), 2, [space], "atomic">
      (CounterAddress i32:$base, i32:$offset), timm),
              (!cast<Instruction>(record) $offset, !eq(space, RegionSpace), (in_reg M0, $base))>,
          Requires<!if(!eq(space, RegionSpace), [Has<"GDS">], []<Predicate>)>;
}

// The last operand numbers the resource. It is the instruction's offset plus bits 16 to 21 of M0.
def resource_number : ImmLeaf<i32, [{ (0..0x10000).contains(&imm) }]>;

multiclass WaveSync<string name, bit has_data, list<Predicate> exists = []> {
  defvar operator = !cast<Intrinsic>("int_amdgcn_ds_gws_" # name);
  defvar instruction = !cast<Instruction>(NAME);
  defvar data = !if(has_data, (ops i32:$data), (ops));
  let hasSideEffects = true, Predicates = [Has<"GWS">] # exists in
  def NAME : GdsInst<(outs), !con(!if(has_data, (ins VGPR_32:$data), (ins)), (ins i32imm:$offset)),
                     !if(has_data, GDSWithAddress, GDSAlone)>;
  def : Pat<!setdagop(!con(data, (ops resource_number:$number)), operator),
            !setdagop(!con(data, (ops $number, (in_reg M0, (SI_INIT_M0 (i32 0))))), instruction)>;
  def : Pat<!setdagop(!con(data, (ops i32:$number)), operator),
            !setdagop(!con(data, (ops 0, (in_reg M0, (i32 (S_LSHL_B32
              (i32 (V_READFIRSTLANE_B32 $number)), (Const 16)))))), instruction)>;
}
foreach name = ["init", "barrier", "sema_br"] in
  def int_amdgcn_ds_gws_#name : Intrinsic<[], [llvm_i32_ty, llvm_i32_ty], [], "", [SDNPMemOperand]>,
      UsesMemory<!if(!eq(name, "init"), WritesGds, UpdatesGds)>;
foreach name = ["sema_v", "sema_p", "sema_release_all"] in
  def int_amdgcn_ds_gws_#name : Intrinsic<[], [llvm_i32_ty], [], "", [SDNPMemOperand]>,
      UsesMemory<UpdatesGds>;
defm DS_GWS_INIT : WaveSync<"init", true>;
defm DS_GWS_BARRIER : WaveSync<"barrier", true>;
defm DS_GWS_SEMA_BR : WaveSync<"sema_br", true>;
defm DS_GWS_SEMA_V : WaveSync<"sema_v", false>;
defm DS_GWS_SEMA_P : WaveSync<"sema_p", false>;
defm DS_GWS_SEMA_RELEASE_ALL : WaveSync<"sema_release_all", false, [IsGFX7Plus]>;

// Pushes nodes and pops one. Gives that, and the stack's new address.
def int_amdgcn_ds_bvh_stack_rtn : Intrinsic<[llvm_i32_ty, llvm_i32_ty],
  [llvm_i32_ty, llvm_i32_ty, llvm_v4i32_ty, llvm_i32_ty], [ImmArg<ArgIndex<3>>], "", [SDNPMemOperand]>,
    UsesMemory<UpdatesGds>;
let Constraints = "$moved = $addr", hasSideEffects = true, Predicates = [IsGFX11] in
def DS_BVH_STACK_RTN_B32 : CounterInst<(outs VGPR_32:$vdst, VGPR_32:$moved),
  (ins VGPR_32:$addr, VGPR_32:$data, VReg_128:$data1, i32imm:$offset)>;
def : Pat<(int_amdgcn_ds_bvh_stack_rtn i32:$addr, i32:$visited, v4i32:$nodes, timm:$offset),
          (DS_BVH_STACK_RTN_B32 $addr, $visited, $nodes, $offset)>, IgnoresM0;

// Waves update a counter in the order in which they were launched. Lowering packs the immediates.
foreach name = ["add", "swap"] in
  def int_amdgcn_ds_ordered_#name : Intrinsic<[llvm_i32_ty],
    !listsplat(llvm_i32_ty, 4) # [llvm_i1_ty, llvm_i32_ty, llvm_i1_ty, llvm_i1_ty],
    [IntrDivergent] # ImmArgsAt<!range(2, 8)>.Properties, "", [SDNPMemOperand]>, UsesMemory<UpdatesPointee>;
let ImmArgs = [2] in
def ordered_count : SDNode<"GCNISD::ORDERED_COUNT",
  SDTypeProfile<1, 3, !foreach(index, !range(4), SDTCisVT<index, i32>)>, SDNPsAtomic>;
// It may be tried again after it has written its result (RDNA 3, 13.4.1).
let Constraints = "@earlyclobber $vdst" in
def DS_ORDERED_COUNT : GdsInst<(outs VGPR_32:$vdst), (ins VGPR_32:$data, i32imm:$offset)>,
    Requires<[Has<"GDS">]>;
def : Pat<(ordered_count i32:$address, i32:$data, timm:$offset),
          (DS_ORDERED_COUNT $data, $offset, (in_reg M0, $address))>;

// The counters of gfx11's geometry engine.
foreach name = ["add", "sub"] in {
  defvar record = "DS_" # !toupper(name) # "_GS_REG_RTN";
  def int_amdgcn_ds_#name#_gs_reg_rtn
      : Intrinsic<[llvm_anyint_ty], [llvm_i32_ty, llvm_i32_ty], [IntrDivergent, ImmArg<ArgIndex<1>>],
                  "", [SDNPMemOperand]>, UsesMemory<UpdatesGds>;
  let hasSideEffects = true, Predicates = [IsGFX11] in
  def record : GdsInst<(outs VReg_64:$vdst), (ins VGPR_32:$data, i32imm:$offset), GDSWithData>;
  defvar update = (!cast<Intrinsic>("int_amdgcn_ds_" # name # "_gs_reg_rtn") i32:$data, timm:$offset);
  defvar old = (i64 (!cast<Instruction>(record) $data, $offset));
  def : Pat<(i64 update), old>, IgnoresM0;
  def : Pat<(i32 update), (Lo old)>, IgnoresM0;
}
