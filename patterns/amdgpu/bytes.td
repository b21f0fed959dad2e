// Floats of eight bits, and sums of differences over a sliding window of bytes.

def HasFp8Conversions : Has<"FP8_CONVERSION">;
class Pure<LLVMType result, list<LLVMType> parameters, list<int> immediates = []>
    : Intrinsic<[result], parameters, [IntrNoMem] # ImmArgsAt<immediates>.Properties>;
class Converter<RegisterClass result, dag inputs> : VectorInst<(outs result:$vdst), inputs> {
  let Uses = [MODE, EXEC];
  let Formats = [VOP3];
}

// The old encoding chooses a source's byte or half by a selector, and the result's by op_sel.
def byte_selector : TImmLeaf<i32, [{ bits < 4 }]>;
defvar HighWord = 5;
def result_half : SDNodeXForm<timm, [{ bits << 3 }]>;
def half_of_byte : SDNodeXForm<timm, [{ (bits & 2) << 2 }]>;
def byte_in_half : SDNodeXForm<timm, [{ (bits & 1) << 2 }]>;

foreach name = ["fp8", "bf8"] in {
  defvar format = !toupper(name);
  def int_amdgcn_cvt_f32_#name : Pure<llvm_f32_ty, [llvm_i32_ty, llvm_i32_ty], [1]>;
  def int_amdgcn_cvt_pk_f32_#name : Pure<llvm_v2f32_ty, [llvm_i32_ty, llvm_i1_ty], [1]>;
  def int_amdgcn_cvt_pk_#name#_f32
      : Pure<llvm_i32_ty, [llvm_f32_ty, llvm_f32_ty, llvm_i32_ty, llvm_i1_ty], [3]>;
  def int_amdgcn_cvt_sr_#name#_f32
      : Pure<llvm_i32_ty, [llvm_f32_ty, llvm_i32_ty, llvm_i32_ty, llvm_i32_ty], [3]>;
  defvar widen = !cast<Intrinsic>("int_amdgcn_cvt_f32_" # name);
  defvar widen_two = !cast<Intrinsic>("int_amdgcn_cvt_pk_f32_" # name);
  defvar narrow_two = !cast<Intrinsic>("int_amdgcn_cvt_pk_" # name # "_f32");
  defvar dither = !cast<Intrinsic>("int_amdgcn_cvt_sr_" # name # "_f32");

  defvar one = "V_CVT_F32_" # format;
  defvar two = "V_CVT_PK_F32_" # format;
  defvar packs = "V_CVT_PK_" # format # "_F32_e64";
  defvar dithers = "V_CVT_SR_" # format # "_F32";
  defvar selected = (ins i32imm:$src0_modifiers, VGPR_32:$src0, i1imm:$clamp, i32imm:$omod, i32imm:$op_sel);
  defvar sources = (ins i32imm:$src0_modifiers, VGPR_32:$src0, i32imm:$src1_modifiers, VGPR_32:$src1);
  let Predicates = [HasFp8Conversions] in {
    def two#_e32 : Converter<VReg_64, (ins VSrc_32:$src0)>, Encoded<VOP1>;
    let Constraints = "$vdst = $old" in
    def packs : Converter<VGPR_32, !con(sources, (ins VGPR_32:$old, OptionalImm:$op_sel))>;
  }
  def : Pat<(widen_two i32:$a, 0), (!cast<Instruction>(two # "_e32") $a)>;
  def : Pat<(narrow_two f32:$a, f32:$b, i32:$old, timm:$high),
            (!cast<Instruction>(packs) (result_half $high), $a, 0, $b, $old)>;

  let Predicates = [HasFp8Conversions, IsBeforeGFX12] in {
    let TSFlags = !or(traits.VALU, traits.SDWA) in {
      def one#_sdwa : Converter<VGPR_32, selected>, Encoded<VOP1WithSdwa, one>;
      def two#_sdwa : Converter<VReg_64, selected>, Encoded<VOP1WithSdwa, two # "_e32">;
    }
    let Constraints = "$vdst = $old" in
    def dithers#_e64 : Converter<VGPR_32, !con(sources, (ins i32imm:$old_modifiers, VGPR_32:$old,
                                                             OptionalImm:$op_sel))>,
        Encoded<VOP3Dithering>;
  }
  def : Pat<(widen i32:$a, byte_selector:$byte),
            (!cast<Instruction>(one # "_sdwa") 0, $a, 0, 0, $byte)>;
  def : Pat<(widen_two i32:$a, -1), (!cast<Instruction>(two # "_sdwa") 0, $a, 0, 0, HighWord)>;
  def : Pat<(dither f32:$a, i32:$noise, i32:$old, byte_selector:$byte),
            (!cast<Instruction>(dithers # "_e64") (half_of_byte $byte), $a, 0, $noise,
                                                  (byte_in_half $byte), $old)>;

  let Predicates = [HasFp8Conversions, IsGFX12] in {
    def one#_OP_SEL_e64 : Converter<VGPR_32, (ins VSrc_32:$src0, i32imm:$byte)>, Encoded<VOP3FromByte>;
    def two#_OP_SEL_e64 : Converter<VReg_64, selected>;
    let Constraints = "$vdst = $old" in
    def dithers#_gfx12_e64 : Converter<VGPR_32, !con(sources, (ins VGPR_32:$old, i32imm:$byte))>,
        Encoded<VOP3ToByte>;
  }
  def : Pat<(widen i32:$a, byte_selector:$byte), (!cast<Instruction>(one # "_OP_SEL_e64") $a, $byte)>;
  def : Pat<(widen_two i32:$a, -1), (!cast<Instruction>(two # "_OP_SEL_e64") 4, $a, 0, 0, 0)>;
  def : Pat<(dither f32:$a, i32:$noise, i32:$old, byte_selector:$byte),
            (!cast<Instruction>(dithers # "_gfx12_e64") 0, $a, 0, $noise, $old, $byte)>;

  foreach other = ["fp8", "bf8"] in {
    defvar record = "V_DOT4_F32_" # format # "_" # !toupper(other);
    def int_amdgcn_dot4_f32_#name#_#other : Pure<llvm_f32_ty, [llvm_i32_ty, llvm_i32_ty, llvm_f32_ty]>;
    def record : Converter<VGPR_32, (ins VGPR_32:$src0, VGPR_32:$src1, i32imm:$src2_modifiers, VSrc_32:$src2,
                                         OptionalImm:$neg_lo, OptionalImm:$neg_hi)>,
        Encoded<VOP3PWhole<>>, Requires<[Has<"DOT11">]> {
      let TSFlags = PackedFloat.Traits;
    }
    def : Pat<(!cast<Intrinsic>("int_amdgcn_dot4_f32_" # name # "_" # other) i32:$a, i32:$b,
      (Mods<f32> f32:$sum, i32:$m)),
              (!cast<Instruction>(record) $a, $b, $m, $sum)>;
  }
}

multiclass Window<ValueType sums, list<Predicate> exists> {
  defvar type = !cast<LLVMType>("llvm_" # sums # "_ty");
  defvar name = !tolower(!substr(NAME, 2));
  let Constraints = "@earlyclobber $vdst", MirName = NAME # "_e64", Predicates = exists in
  def NAME : VectorInst<(outs RegsFor<sums>.Vector:$vdst),
    (ins VReg_64:$src0, VSrc_32:$src1, RegsFor<sums>.Vector:$src2, OptionalImm:$clamp)>, Encoded<VOP3>;
  def : Pat<(Intrinsic<[type], [llvm_i64_ty, llvm_i32_ty, type], [IntrNoMem],
                       "llvm.amdgcn." # !subst("_", ".", name)> i64:$bytes, i32:$reference, sums:$sums),
            (!cast<Instruction>(NAME) $bytes, $reference, $sums)>;
}
defm V_MQSAD_PK_U16_U8 : Window<i64, []>;
defm V_QSAD_PK_U16_U8 : Window<i64, [IsGFX7Plus]>;
defm V_MQSAD_U32_U8 : Window<v4i32, [IsGFX7Plus]>;
