// What a function finds in place when it starts: its inputs, and the addresses of globals.

// The ABI turns these into reads of registers.
foreach axis = ["x", "y", "z"] in {
  def int_amdgcn_workitem_id_#axis : Intrinsic<[llvm_i32_ty], [], [IntrNoMem, IntrDivergent]>;
  def int_amdgcn_workgroup_id_#axis : Intrinsic<[llvm_i32_ty], [], [IntrNoMem]>;
}
foreach input = ["dispatch_ptr", "queue_ptr", "kernarg_segment_ptr", "implicitarg_ptr",
                 "implicit_buffer_ptr", "dispatch_id"] in
  def int_amdgcn_#input : Intrinsic<[llvm_i64_ty], [], [IntrNoMem]>;
def int_amdgcn_lds_kernel_id : Intrinsic<[llvm_i32_ty], [], [IntrNoMem]>;

// The operands are a symbol with the relocations for its low and high dword, or for one of them.
def pc_relative : SDNode<"GCNISD::PC_RELATIVE",
  SDTypeProfile<1, 2, [SDTCisVT<0, i64>, SDTCisVT<1, i32>, SDTCisVT<2, i32>]>>;
def absolute : SDNode<"GCNISD::ABSOLUTE", SDTypeProfile<1, 1, [SDTCisVT<0, i32>, SDTCisVT<1, i32>]>>;

def SI_PC_ADD_REL_OFFSET : ScalarInst<(outs SReg_64:$address), (ins i32imm:$low, i32imm:$high)> {
  let Defs = [SCC];
}

def : Pat<(pc_relative tglobaladdr:$low, tglobaladdr:$high), (SI_PC_ADD_REL_OFFSET $low, $high)>;
def : Pat<(absolute tglobaladdr:$symbol), (S_MOV_B32 $symbol)>;
