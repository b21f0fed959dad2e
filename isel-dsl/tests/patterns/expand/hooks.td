include "machine.td"
def Split : ComplexPattern<i64, 2, "split"> {
  let Results = (ops i64:$base, timm:$offset);
  let Contract = (add $base, $offset);
}
def memory : Operand<i64> { let MIOperandInfo = (ops PAIR:$base, i32imm:$offset); }
def LOADB : Inst<(outs GPR:$d), (ins memory:$address)>;
def low_bit : SDNodeXForm<timm, [{ imm & 1 }]>;
def pack : ImmXForm<(ops $a, $b), [{ a | b << 1 }]>;
def int_peek : Intrinsic<[llvm_any_ty], [llvm_ptr_ty, llvm_i32_ty], [IntrReadMem, ImmArg<ArgIndex<1>>]>;
def : Pat<(i32 (load (Split $b, $o))), (LOAD $b, $o)>;
def : Pat<(i32 (zextloadi8 Address:$a)), (LOADB $a)>;
def : Pat<(i32 (extloadi8 i64:$p)), (LOADB $p, 0)>;
def : Pat<(f32 (int_peek $p, timm:$c)), (LOAD $p, (pack (low_bit $c), 1))>;
// A constant becomes an immediate for an Operand, and stays a node for a register.
def : Pat<(sub imm:$a, imm:$k), (ADDI $a, $k)>;
def : Pat<(f32 (bitconvert i32:$a)), (f32 $a)>;
def Frame : ComplexPattern<i64, 1, "frame", [frameindex, globaladdr]>;
def : Pat<(i64 Frame:$f), (COPY $f)>;
