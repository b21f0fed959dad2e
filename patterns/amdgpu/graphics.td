// Interpolation, cube maps, and the operations on bytes and fields that have an intrinsic each.

//===- Interpolation -------------------------------------------------------------------------===//

// They end with the channel, the attribute, and the value for M0.
class Interpolation<LLVMType result, list<LLVMType> parameters, list<int> immediates>
    : Intrinsic<[result], parameters, [IntrNoMem, IntrDivergent] # ImmArgsAt<immediates>.Properties>;

defvar Dword = llvm_i32_ty;
def int_amdgcn_interp_mov : Interpolation<llvm_f32_ty, [Dword, Dword, Dword, Dword], [0, 1, 2]>;
def int_amdgcn_interp_p1 : Interpolation<llvm_f32_ty, [llvm_f32_ty, Dword, Dword, Dword], [1, 2]>;
def int_amdgcn_interp_p2
    : Interpolation<llvm_f32_ty, [llvm_f32_ty, llvm_f32_ty, Dword, Dword, Dword], [2, 3]>;
def int_amdgcn_interp_p1_f16
    : Interpolation<llvm_f32_ty, [llvm_f32_ty, Dword, Dword, llvm_i1_ty, Dword], [1, 2, 3]>;
def int_amdgcn_interp_p2_f16 : Interpolation<llvm_f16_ty,
  [llvm_f32_ty, llvm_f32_ty, Dword, Dword, llvm_i1_ty, Dword], [2, 3, 4]>;
def int_amdgcn_lds_param_load : Interpolation<llvm_f32_ty, [Dword, Dword, Dword], [0, 1]>;

class InterpInst<dag before, dag after = (ins)>
    : VectorInst<(outs VGPR_32:$vdst), !con(before, (ins i32imm:$attr, i32imm:$channel), after)> {
  let Uses = [MODE, M0, EXEC];
}

// The compute-only CPUs have none of these.
defvar Interpolates = [IsBeforeGFX11, LacksGFX90AInsts];

let Predicates = Interpolates in {
  def V_INTERP_MOV_F32 : InterpInst<(ins i32imm:$slot)>;
  def V_INTERP_P2_F32 : InterpInst<(ins VGPR_32:$p1, VGPR_32:$j)> { let Constraints = "$vdst = $p1"; }
}
def V_INTERP_P1_F32 : InterpInst<(ins VGPR_32:$i)>, Requires<Interpolates # [Lacks<"LDS_16_BANKS">]>;
def V_INTERP_P1_F32_16bank : InterpInst<(ins VGPR_32:$i)> {
  let Constraints = "@earlyclobber $vdst";
  let Predicates = Interpolates # [Has<"LDS_16_BANKS">];
}
let Predicates = Interpolates # [Has16BitInsts] in {
  def V_INTERP_P1LL_F16 : InterpInst<(ins i32imm:$i_modifiers, VGPR_32:$i),
                                     (ins i1imm:$high, i1imm:$clamp, i32imm:$omod)>;
  def V_INTERP_P1LV_F16 : InterpInst<(ins i32imm:$i_modifiers, VGPR_32:$i),
    (ins i32imm:$p0_modifiers, VGPR_32:$p0, i1imm:$high, i1imm:$clamp, i32imm:$omod)>;
  def V_INTERP_P2_F16 : InterpInst<(ins i32imm:$j_modifiers, VGPR_32:$j),
    (ins i32imm:$p1_modifiers, VGPR_32:$p1, i1imm:$high, i1imm:$clamp)>;
}

defvar FromM0 = (in_reg M0, $m0);

def : Pat<(int_amdgcn_interp_mov timm:$slot, timm:$channel, timm:$attr, i32:$m0),
          (V_INTERP_MOV_F32 $slot, $attr, $channel, FromM0)>;
def : Pat<(int_amdgcn_interp_p2 f32:$p1, f32:$j, timm:$channel, timm:$attr, i32:$m0),
          (V_INTERP_P2_F32 $p1, $j, $attr, $channel, FromM0)>;
def : Pat<(int_amdgcn_interp_p2_f16 (Mods<f32> f32:$p1, i32:$mp), (Mods<f32> f32:$j, i32:$mj),
                                    timm:$channel, timm:$attr, timm:$high, i32:$m0),
          (V_INTERP_P2_F16 $mj, $j, $attr, $channel, $mp, $p1, $high, 0, FromM0)>;
defvar first_step = (int_amdgcn_interp_p1 f32:$i, timm:$channel, timm:$attr, i32:$m0);
def : Pat<first_step, (V_INTERP_P1_F32 $i, $attr, $channel, FromM0)>;
def : Pat<(int_amdgcn_interp_p1_f16 (Mods<f32> f32:$i, i32:$mi), timm:$channel, timm:$attr,
                                    timm:$high, i32:$m0),
          (V_INTERP_P1LL_F16 $mi, $i, $attr, $channel, $high, 0, 0, FromM0)>,
      Requires<[Lacks<"LDS_16_BANKS">]>;
def : Pat<first_step, (V_INTERP_P1_F32_16bank $i, $attr, $channel, FromM0)>;

// With 16 banks, the instruction cannot fetch the first vertex's value itself.
defvar FirstVertex = 2;
def : Pat<(int_amdgcn_interp_p1_f16 (Mods<f32> f32:$i, i32:$mi), timm:$channel, timm:$attr,
                                    timm:$high, i32:$m0),
          (V_INTERP_P1LV_F16 $mi, $i, $attr, $channel, 0,
                             (f32 (V_INTERP_MOV_F32 FirstVertex, $attr, $channel, FromM0)),
                             $high, 0, 0, FromM0)>,
      Requires<[Has<"LDS_16_BANKS">]>;

// From gfx11 on, an attribute is loaded first and interpolated in registers. llc sets the waits.
let Uses = [M0, EXEC] in {
  def LDS_PARAM_LOAD : InterpInst<(ins), (ins i32imm:$wait_vdst)>, Requires<[IsGFX11]>;
  def DS_PARAM_LOAD : InterpInst<(ins), (ins i32imm:$wait_vdst, i32imm:$wait_vsrc)>,
      Requires<[IsGFX12]>;
}
defvar parameter_load = (int_amdgcn_lds_param_load timm:$channel, timm:$attr, i32:$m0);
def : Pat<parameter_load, (LDS_PARAM_LOAD $attr, $channel, 0, FromM0)>;
def : Pat<parameter_load, (DS_PARAM_LOAD $attr, $channel, 0, 1, FromM0)>;

// Reads the data share at the address in M0.
def int_amdgcn_lds_direct_load : Intrinsic<[llvm_any_ty], [Dword], [IntrReadMem, IntrDivergent]>;
let Uses = [M0, EXEC], mayLoad = true in {
  def LDS_DIRECT_LOAD : VectorInst<(outs VGPR_32:$vdst), (ins i32imm:$wait_vdst)>, Requires<[IsGFX11]>;
  def DS_DIRECT_LOAD : VectorInst<(outs VGPR_32:$vdst), (ins i32imm:$wait_vdst, i32imm:$wait_vsrc)>,
      Requires<[IsGFX12]>;
}
foreach type = [i32, f32] in {
  defvar direct_load = (type (int_amdgcn_lds_direct_load i32:$m0));
  def : Pat<direct_load, (LDS_DIRECT_LOAD 0, FromM0)>;
  def : Pat<direct_load, (DS_DIRECT_LOAD 0, 1, FromM0)>;
}

foreach step = ["10", "2"] in {
  defvar record = "V_INTERP_P" # step # "_F32_inreg";
  def int_amdgcn_interp_inreg_p#step
      : Intrinsic<[llvm_f32_ty], !listsplat(llvm_f32_ty, 3), [IntrNoMem]>;
  def record : VectorInst<(outs VGPR_32:$vdst),
    (ins i32imm:$src0_modifiers, VGPR_32:$src0, i32imm:$src1_modifiers, VGPR_32:$src1,
         i32imm:$src2_modifiers, VGPR_32:$src2, i1imm:$clamp, i32imm:$wait_exports)> {
    let Uses = [M0, EXEC, MODE];
    let Predicates = [IsGFX11Plus];
  }
  def : Pat<(!cast<Intrinsic>("int_amdgcn_interp_inreg_p" # step) (NegMods f32:$a, i32:$ma),
    (NegMods f32:$b, i32:$mb), (NegMods f32:$c, i32:$mc)),
            (!cast<Instruction>(record) $ma, $a, $mb, $b, $mc, $c, 0, 7)>, IgnoresM0;
}

// The same on f16 attributes, in the half that the last operand picks.
def in_half : ImmXForm<(ops $modifiers, $high), [{ modifiers | (high & 1) << 2 }]>;
foreach step = ["10", "2"] in
  foreach to_zero = [false, true] in {
    defvar record = "V_INTERP_P" # step # !if(to_zero, "_RTZ", "") # "_F16_F32_inreg";
    defvar name = "int_amdgcn_interp_" # !if(to_zero, "p" # step # "_rtz", "inreg_p" # step) # "_f16";
    defvar is_first = !eq(step, "10");
    def name : Intrinsic<[!if(is_first, llvm_f32_ty, llvm_f16_ty)],
      !listsplat(llvm_f32_ty, 3) # [llvm_i1_ty], [IntrNoMem, ImmArg<ArgIndex<3>>]>;
    def record : VectorInst<(outs VGPR_32:$vdst),
      (ins i32imm:$src0_modifiers, VGPR_32:$src0, i32imm:$src1_modifiers, VGPR_32:$src1,
           i32imm:$src2_modifiers, VGPR_32:$src2, i1imm:$clamp, i32imm:$op_sel,
           i32imm:$wait_exports)> {
      let Uses = !if(to_zero, [M0, EXEC], [M0, EXEC, MODE]);
      let Predicates = [IsGFX11Plus];
    }
    def : Pat<(!cast<Intrinsic>(name) (NegMods f32:$a, i32:$ma), (NegMods f32:$b, i32:$mb),
                                      (NegMods f32:$c, i32:$mc), timm:$high),
      !con((!cast<Instruction>(record) (in_half $ma, $high), $a, $mb, $b),
        !setdagop(!if(is_first, (ops (in_half $mc, $high)), (ops $mc)), !cast<Instruction>(record)),
        (!cast<Instruction>(record) $c, 0, 0, 7))>, IgnoresM0;
  }

//===- One instruction each ------------------------------------------------------------------===//

class Direct<string name, string instruction, ValueType result, list<ValueType> sources,
             Layout layout> {
  string Name = name;
  string Inst = instruction;
  ValueType Result = result;
  list<ValueType> Sources = sources;
  Layout Operands = layout;
}

defvar Directs = !foreach(name, ["cubeid", "cubesc", "cubetc", "cubema"],
                          Direct<name, !toupper(name) # "_F32", f32, [f32, f32, f32], Float>)
    # !foreach(name, ["sad_u8", "sad_hi_u8", "sad_u16", "msad_u8"],
               Direct<name, !toupper(name), i32, [i32, i32, i32], Clamped>)
    # [Direct<"lerp", "LERP_U8", i32, [i32, i32, i32], Bare>,
       Direct<"alignbyte", "ALIGNBYTE_B32", i32, [i32, i32, i32], Bare>,
       Direct<"cvt_pk_u8_f32", "CVT_PK_U8_F32", i32, [f32, i32, i32], FloatClamped>];

foreach direct = Directs in {
  def int_amdgcn_#direct.Name : Intrinsic<[!cast<LLVMType>("llvm_" # direct.Result # "_ty")],
    !foreach(type, direct.Sources, !cast<LLVMType>("llvm_" # type # "_ty")), [IntrNoMem]>;
  def V_#direct.Inst : VALU<direct.Result, direct.Sources, direct.Operands>;
  def : VectorPat<!cast<Intrinsic>("int_amdgcn_" # direct.Name), !cast<VALU>("V_" # direct.Inst)>;
}

// Of a value, an offset and a width.
foreach name = ["ubfe", "sbfe"] in
  def int_amdgcn_#name : Intrinsic<[llvm_anyint_ty], [LLVMMatchType<0>, Dword, Dword], [IntrNoMem]>;
def : VectorPat<int_amdgcn_ubfe, V_BFE_U32>;
def : VectorPat<int_amdgcn_sbfe, V_BFE_I32>;
