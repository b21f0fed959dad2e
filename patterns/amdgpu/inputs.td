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

def SI_PC_ADD_REL_OFFSET : ScalarInst<(outs SReg_64:$address), (ins i32imm:$low, i32imm:$high)>, Pseudo {
  let Defs = [SCC];
}

def : Pat<(pc_relative tglobaladdr:$low, tglobaladdr:$high), (SI_PC_ADD_REL_OFFSET $low, $high)>;
def : Pat<(absolute tglobaladdr:$symbol), (S_MOV_B32 $symbol)>;

// llc would fold the symbol into these instructions as if it were a stack object.
def : Rewrite<Late, (int_amdgcn_readfirstlane (absolute:$a i32:$symbol)), (i32 $a)>;
def : Rewrite<Late, (int_amdgcn_readlane (absolute:$a i32:$symbol), i32:$lane), (i32 $a)>;

def int_returnaddress : Intrinsic<[llvm_i64_ty], [llvm_i32_ty], [IntrNoMem, ImmArg<ArgIndex<0>>]>;

// llc fills in the size of the function's LDS once that is known.
def int_amdgcn_groupstaticsize : Intrinsic<[llvm_i32_ty], [], [IntrNoMem]>;
def static_lds_size : SDNode<"GCNISD::STATIC_LDS_SIZE", SDTypeProfile<1, 0, [SDTCisVT<0, i32>]>>;
def GET_GROUPSTATICSIZE : ScalarInst<(outs SReg_32:$size), (ins)>, Pseudo {
  let Pattern = [(set i32:$size, (static_lds_size))];
}

// Without HSA, a kernel's arguments start with the number of groups, the grid's size and the group's.
def argument_word : SDNode<"GCNISD::ARGUMENT_WORD",
  SDTypeProfile<1, 2, [SDTCisVT<0, i32>, SDTCisVT<1, i64>, SDTCisVT<2, i32>]>> {
  let ImmArgs = [1];
}
def word_offset : SDNodeXForm<timm, [{
  if subtarget.generation >= Generation::Gfx8 { 4 * imm } else { imm }
}]>;
def : Pat<(argument_word $segment, timm:$index), (S_LOAD_DWORD_IMM $segment, (word_offset $index))>;
foreach size = 0...2 in
  foreach axis = 0...2 in {
    defvar name = "int_r600_read_" # ["ngroups", "global_size", "local_size"][size] # "_"
        # ["x", "y", "z"][axis];
    def name : Intrinsic<[llvm_i32_ty], [], [IntrNoMem]>;
    def : Rewrite<Lower, (!cast<Intrinsic>(name)),
                  (argument_word (int_amdgcn_kernarg_segment_ptr), !add(!mul(size, 3), axis))>,
          Requires<[Predicate<"subtarget.os == Os::None">]>;
  }

// The wave's number in its workgroup is bits 25 to 29 of a trap register.
def int_amdgcn_wave_id : Intrinsic<[llvm_i32_ty], [], [IntrNoMem]>;
def : Pat<(int_amdgcn_wave_id), (S_BFE_U32 (i32 TTMP8), (i32 0x50019))>,
      Requires<[Has<"ARCHITECTED_SGPRS">]>;
