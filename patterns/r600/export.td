// What a shader hands on. llc marks the last export of each type, and the last of the program.

// Of the value, its place, and its type: a pixel, a position or a parameter.
def int_r600_store_swizzle
    : Intrinsic<[], [llvm_v4f32_ty, llvm_i32_ty, llvm_i32_ty], ImmArgsAt<[1, 2]>.Properties>;
def : Limit<int_r600_store_swizzle, 1, "the array base", 0, 8191>;
def : Limit<int_r600_store_swizzle, 2, "the export's type", 0, 2>;

// Of the value, its place, the buffer, and a mask of the channels to write.
def int_r600_store_stream_output
    : Intrinsic<[], [llvm_v4f32_ty] # !listsplat(llvm_i32_ty, 3), ImmArgsAt<[1, 2, 3]>.Properties>;
def : Limit<int_r600_store_stream_output, 1, "the array base", 0, 8191>;
def : Limit<int_r600_store_stream_output, 2, "the stream's buffer", 0, 3>;
def : Limit<int_r600_store_stream_output, 3, "the channel mask", 0, 15>;

class ExportInst<dag controls> : R600Inst<(outs),
  !con((ins R600_Reg128:$value, i32imm:$type, i32imm:$base), controls,
       (ins i32imm:$opcode, Off:$end_of_program))> {
  let hasSideEffects = true;
}

// The numbers are control-flow opcodes: the export's, and that of the first stream buffer.
multiclass Exports<int export, int stream> {
  def _ExportSwz : ExportInst<Immediates<"sel">.Operands>;
  def : Pat<(int_r600_store_swizzle (Swizzled<v4f32> v4f32:$vector, i32:$x, i32:$y, i32:$z, i32:$w),
                                    timm:$base, timm:$type),
            (!cast<ExportInst>(NAME # "_ExportSwz") $vector, $type, $base, $x, $y, $z, $w, export)>;

  def _ExportBuf : ExportInst<(ins i32imm:$size, i32imm:$mask)>;
  foreach buffer = 0...3 in
    def : Pat<(int_r600_store_stream_output v4f32:$value, timm:$base, buffer, timm:$mask),
              (!cast<ExportInst>(NAME # "_ExportBuf") $value, 0, $base, 4095, $mask,
                                                      !add(stream, buffer))>;
}

let Predicates = [IsBeforeEvergreen] in
defm R600 : Exports<39, 32>;
let Predicates = [IsEvergreenPlus] in
defm EG : Exports<83, 64>;
