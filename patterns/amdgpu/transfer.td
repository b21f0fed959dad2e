// Loads that do not go straight into their own lane's registers: into the data share, or transposed.

//===- Into the data share -------------------------------------------------------------------===//

// Each lane's data goes to the address in M0, plus the offset, plus four times the lane's number.
class ToLds<dag inputs, list<Register> uses, int unit> : VectorInst<(outs), inputs> {
  let TSFlags = !or(unit, traits.TO_LDS);
  let Uses = uses;
  let mayLoad = true;
  let mayStore = true;
  let hasSideEffects = true;
}
defvar LdsBase = (in_reg M0, (i32 (V_READFIRSTLANE_B32 $lds)));
defvar HoldsOffset = [{
  let limit = if subtarget.generation == Generation::Gfx10 { 2048 } else { 4096 };
  (-limit..limit).contains(&imm)
}];
def transfer_offset : TImmLeaf<i32, HoldsOffset>;
def buffer_transfer_offset : TImmLeaf<i32, [{ bits < 4096 }]>;

// The operands are the descriptor, the address in LDS, the size, any index, the offset, the scalar
// offset, a constant offset and the cache policy.
class BufferToLds<string flavor, LLVMType descriptor, int offsets> : Intrinsic<[],
  [descriptor] # !listsplat(llvm_i32_ty, !add(offsets, 4)),
  ImmArgsAt<[2, !add(offsets, 3), !add(offsets, 4)]>.Properties,
  "llvm.amdgcn." # flavor # ".buffer.load.lds", [SDNPMemOperand]>, UsesMemory<LoadsIntoLds>;
defvar raw_to_lds = BufferToLds<"raw", llvm_v4i32_ty, 2>;
defvar struct_to_lds = BufferToLds<"struct", llvm_v4i32_ty, 3>;
def : Rewrite<Lower, (BufferToLds<"raw.ptr", llvm_i128_ty, 2> $descriptor, $lds, timm:$size, $voffset,
                                                              $soffset, timm:$offset, timm:$policy),
  (raw_to_lds (bitconvert $descriptor), $lds, $size, $voffset, $soffset, $offset, $policy)>;
def : Rewrite<Lower, (BufferToLds<"struct.ptr", llvm_i128_ty, 3> $descriptor, $lds, timm:$size, $index,
  $voffset, $soffset, timm:$offset, timm:$policy),
              (struct_to_lds (bitconvert $descriptor), $lds, $size, $index, $voffset, $soffset,
                             $offset, $policy)>;

// llc expects a register with the data in every flat instruction that stores.
class StoresNoRegister;
def STORES_OF_NO_REGISTER : GenericTable {
  let FilterClass = "StoresNoRegister";
  let Fields = ["NAME"];
  let PrimaryKey = ["NAME"];
  let PrimaryKeyName = "store_of_no_register";
}

def int_amdgcn_global_load_lds : Intrinsic<[], [llvm_i64_ty] # !listsplat(llvm_i32_ty, 4),
                                           ImmArgsAt<[2, 3, 4]>.Properties, "", [SDNPMemOperand]>,
    UsesMemory<LoadsIntoLds>;

// An offset that the instruction cannot hold goes into both addresses.
def far_transfer_offset : TImmLeaf<i32, !strconcat("!{", HoldsOffset, "}")>;
def far_buffer_offset : TImmLeaf<i32, [{ bits >= 4096 }]>;
def transfer_distance : SDNodeXForm<timm, [{ imm }]>;
def : Rewrite<Lower, (int_amdgcn_global_load_lds i64:$address, i32:$lds, timm:$size, far_transfer_offset:$offset, timm:$policy),
  (int_amdgcn_global_load_lds (add $address, (i64 (transfer_distance $offset))),
                              (add $lds, (i32 (transfer_distance $offset))), $size, 0, $policy)>;
foreach index = [(ops), (ops i32:$index)] in {
  defvar load = !if(!empty(index), raw_to_lds, struct_to_lds);
  defvar distance = (i32 (transfer_distance $offset));
  def : Rewrite<Lower,
    !setdagop(!con((ops v4i32:$descriptor, i32:$lds, timm:$size), index,
                   (ops i32:$voffset, i32:$soffset, far_buffer_offset:$offset, timm:$policy)), load),
    !setdagop(!con((ops $descriptor, (add $lds, distance), $size), index,
                   (ops (add $voffset, distance), $soffset, 0, $policy)), load)>;
}

foreach size = [1, 2, 4] in {
  defvar name = !cond(!eq(size, 1): "UBYTE", !eq(size, 2): "USHORT", true: "DWORD");
  foreach mode = MubufModes in {
    defvar record = "BUFFER_LOAD_" # name # "_LDS" # mode.Name;
    defvar indexed = !eq(mode.Flavors[0], "struct");
    def record : ToLds<!con(mode.Operand, (ins SGPR_128:$srsrc, SSrc_32:$soffset, i32imm:$offset,
                                               i32imm:$cpol, i32imm:$swz)), [EXEC, M0], traits.BUFFER>,
        Encoded<BufferToLds9<mode.IsIndexed, mode.HasOffsetRegister>, "LOAD_" # name>,
        Requires<[IsBeforeGFX11]>;
    def : Pat<!setdagop(!con((ops v4i32:$descriptor, i32:$lds, size),
                             !if(indexed, (ops i32:$index), (ops)),
                             !if(mode.Complexity, (ops 0), (ops i32:$voffset)),
                             (ops i32:$soffset, buffer_transfer_offset:$offset, timm:$policy)),
                        !if(indexed, struct_to_lds, raw_to_lds)),
      !setdagop(!con(mode.Address, (ops $descriptor, $soffset, $offset,
                                        (VectorPolicy $policy), (extract_swz $policy), LdsBase)),
                !cast<Instruction>(record))>;
  }

  def GLOBAL_LOAD_LDS_#name : ToLds<(ins VReg_64:$vaddr, i32imm:$offset, i32imm:$cpol), [M0, EXEC],
                                    traits.GLOBAL>, Encoded<Flat9<2, true, false>, "LOAD_LDS_" # name>,
      Requires<[Has<"FLAT_GLOBAL">, IsBeforeGFX11]>, StoresNoRegister {
    let PostSelectHook = "ask_for_guards";
  }
  def : Pat<(int_amdgcn_global_load_lds i64:$address, i32:$lds, size, transfer_offset:$offset,
                                        timm:$policy),
    (!cast<Instruction>("GLOBAL_LOAD_LDS_" # name) $address, $offset, (VectorPolicy $policy),
                                                   LdsBase)>;
}

//===- Transposed ----------------------------------------------------------------------------===//

foreach width = [64, 128] in {
  def int_amdgcn_global_load_tr_b#width : Intrinsic<[llvm_any_ty], [llvm_i64_ty],
    [IntrReadMem, IntrDivergent], "", [SDNPMemOperand]>, UsesMemory<ReadsPointee>;
  foreach wave = Waves in
    foreach mode = GlobalModes in {
      defvar dwords = !div(width, wave.Lanes);
      defvar name = "LOAD_TR_B" # width # "_w" # wave.Lanes;
      defvar record = "GLOBAL_" # name # mode.Suffix;
      let mayLoad = true in
      def record : MemoryInst<mode, name, (outs Regs<dwords>.Vector:$vdst),
                              !con(mode.OfLoad, mode.Controls), [IsGFX12, wave.Condition]>;
      let AddedComplexity = mode.Rank in
      def : Pat<(DwordTypes<dwords>.Int
        (!cast<Intrinsic>("int_amdgcn_global_load_tr_b" # width) mode.Matched)),
        !setdagop(!con(Arguments<mode.OfLoad>.Tree, mode.Plain), !cast<Instruction>(record))>;
    }
}
