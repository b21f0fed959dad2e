include "machine.td"
def int_scale : Intrinsic<[llvm_anyint_ty], [LLVMMatchType<0>, llvm_i32_ty], [IntrNoMem, ImmArg<ArgIndex<1>>]>;
def : Rewrite<Combine, (ineg (ineg i16:$a)), (i16 $a)>;
def : Rewrite<Combine, (sub i8:$a, $a), (i8 0)>;
def : Rewrite<Expand, (abs v2i32:$a), (sub (xor $a, (sra:$sign $a, (v2i32 31))), $sign)>;
def : Rewrite<Expand, (usubo i32:$a, $b), (results (sub $a, $b), (i1 (setult $a, $b)))>;
def : Rewrite<Late, (shl i32:$a, imm:$k), (int_scale $a, $k)>;
def : Rewrite<Lower, (int_scale i64:$a, timm:$k), (shl (sext_inreg $a, i8), $k)>, Requires<[Fast]>;
def : Rewrite<Lower, (fneg f32:$a), (fsub 0x80000000, $a)>;
def : Refuse<Lower, (fpow f64:$a, $b), "there is no pow">;
// No DAG casts between equal types, so only one of these is left.
foreach type = [i32, f32] in
  def : Rewrite<Late, (i32 (bitconvert type:$a)), (i32 (undef))>;
