// Texture fetches.

// It takes the coordinates, three offsets, the resource, the sampler, and for each coordinate
// whether it is normalized.
class TextureIntrinsic<LLVMType type> : Intrinsic<[type], [type] # !listsplat(llvm_i32_ty, 9),
                                                  [IntrNoMem] # ImmArgsAt<!range(1, 10)>.Properties>;

foreach name = ["tex", "texc", "txl", "txlc", "txb", "txbc", "ddx", "ddy"] in
  def int_r600_#name : TextureIntrinsic<llvm_v4f32_ty>;
def int_r600_txf : TextureIntrinsic<llvm_v4i32_ty>;
def int_r600_txq : TextureIntrinsic<llvm_v4i32_ty>;

class Immediates<string prefix, list<string> channels = Channels> {
  dag Operands = !dag(ins, !listsplat(i32imm, !size(channels)),
                      !foreach(channel, channels, prefix # "_" # channel));
}

class TextureInst : R600Inst<(outs R600_Reg128:$dst),
  !con((ins R600_Reg128:$src), Immediates<"src_sel">.Operands,
       Immediates<"offset", ["X", "Y", "Z"]>.Operands, Immediates<"dst_sel">.Operands,
       (ins i32imm:$resource, i32imm:$sampler), Immediates<"normalized">.Operands)>;

multiclass Texture<TextureIntrinsic intrinsic> {
  defvar type = intrinsic.RetTypes[0].VT;
  def NAME : TextureInst;
  def : Pat<(intrinsic (Swizzled<type> type:$vector, i32:$x, i32:$y, i32:$z, i32:$w),
                       timm:$dx, timm:$dy, timm:$dz, timm:$resource, timm:$sampler,
                       timm:$nx, timm:$ny, timm:$nz, timm:$nw),
            (!cast<TextureInst>(NAME) $vector, $x, $y, $z, $w, $dx, $dy, $dz, 0, 1, 2, 3,
                                      $resource, $sampler, $nx, $ny, $nz, $nw)>;

  // An offset has five bits, which a caller may give with or without their sign.
  foreach position = 1...3 in
    def : Limit<intrinsic, position, "a texture offset", -16, 31>;
  def : Limit<intrinsic, 4, "the resource", 0, 255>;
  def : Limit<intrinsic, 5, "the sampler", 0, 31>;
  foreach position = 6...9 in
    def : Limit<intrinsic, position, "a coordinate's type", 0, 1>;
}

// L gives the level, LB a bias, and C a depth to compare with.
defm TEX_SAMPLE : Texture<int_r600_tex>;
defm TEX_SAMPLE_C : Texture<int_r600_texc>;
defm TEX_SAMPLE_L : Texture<int_r600_txl>;
defm TEX_SAMPLE_C_L : Texture<int_r600_txlc>;
defm TEX_SAMPLE_LB : Texture<int_r600_txb>;
defm TEX_SAMPLE_C_LB : Texture<int_r600_txbc>;
defm TEX_LD : Texture<int_r600_txf>;
defm TEX_GET_TEXTURE_RESINFO : Texture<int_r600_txq>;
defm TEX_GET_GRADIENTS_H : Texture<int_r600_ddx>;
defm TEX_GET_GRADIENTS_V : Texture<int_r600_ddy>;
