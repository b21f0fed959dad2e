// Exports: a shader's results on their way to the next stage.

defvar ExportEffects = [IntrWriteMem, IntrInaccessibleMemOnly];

// The target, the mask of channels, the data, whether it is the last, and whether EXEC is valid.
def int_amdgcn_exp : Intrinsic<[],
  [llvm_i32_ty, llvm_i32_ty, llvm_any_ty] # !listsplat(LLVMMatchType<0>, 3)
    # [llvm_i1_ty, llvm_i1_ty],
  ExportEffects # ImmArgsAt<[0, 1, 6, 7]>.Properties>;
def int_amdgcn_exp_compr : Intrinsic<[],
  [llvm_i32_ty, llvm_i32_ty, llvm_anyvector_ty, LLVMMatchType<0>, llvm_i1_ty, llvm_i1_ty],
  ExportEffects # ImmArgsAt<[0, 1, 4, 5]>.Properties>;
// The last operand is the row.
def int_amdgcn_exp_row : Intrinsic<[],
  [llvm_i32_ty, llvm_i32_ty, llvm_any_ty] # !listsplat(LLVMMatchType<0>, 3)
    # [llvm_i1_ty, llvm_i32_ty],
  ExportEffects # ImmArgsAt<[0, 1, 6]>.Properties>;

// exp.compr with each pair as an i32, since pairs are legal types only from gfx9 on.
let ImmArgs = [0, 1, 4, 5] in
def export_pairs : SDNode<"GCNISD::EXPORT_PAIRS",
                          SDTypeProfile<0, 6, !foreach(index, [0, 1, 2, 3], SDTCisVT<index, i32>)
                                          # [SDTCisVT<4, i1>, SDTCisVT<5, i1>]>,
                          [SDNPHasChain, SDNPMayStore]>;

foreach type = [v2i16, v2f16] in
  def : Rewrite<Lower,
    (int_amdgcn_exp_compr timm:$target, timm:$mask, type:$a, type:$b, timm:$done, timm:$valid),
    (export_pairs $target, $mask, (bitconvert $a), (bitconvert $b), $done, $valid)>;

class Export<bit done, list<Register> reads> : VectorInst<(outs),
  (ins i32imm:$tgt, VGPR_32:$src0, VGPR_32:$src1, VGPR_32:$src2, VGPR_32:$src3, i1imm:$vm,
       i1imm:$compr, i32imm:$en)> {
  let Uses = reads;
  let mayLoad = done;
  let mayStore = true;
}

foreach done = [0, 1] in {
  defvar suffix = !if(done, "_DONE", "");
  defvar flag = (i1 !sub(0, done));
  def EXP#suffix : Export<done, [EXEC]>, Requires<[LacksGFX90AInsts]>;
  def EXP_ROW#suffix : Export<done, [EXEC, M0]>, Requires<[IsGFX11Plus]>;
  defvar export = !cast<Export>("EXP" # suffix);

  foreach type = [i32, f32] in {
    def : Pat<(int_amdgcn_exp timm:$target, timm:$mask, type:$a, type:$b, type:$c, type:$d, flag,
                              timm:$valid),
              (export $target, $a, $b, $c, $d, $valid, 0, $mask)>;
    def : Pat<(int_amdgcn_exp_row timm:$target, timm:$mask, type:$a, type:$b, type:$c, type:$d, flag,
                                  i32:$row),
              (!cast<Export>("EXP_ROW" # suffix) $target, $a, $b, $c, $d, 0, 0, $mask,
                                                 (in_reg M0, $row))>;
  }
  def : Pat<(export_pairs timm:$target, timm:$mask, i32:$a, i32:$b, flag, timm:$valid),
            (export $target, $a, $b, (i32 (IMPLICIT_DEF)), (i32 (IMPLICIT_DEF)), $valid, 1, $mask)>,
        Requires<[IsBeforeGFX11]>;
}
