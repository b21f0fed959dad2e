// llvm.amdgcn.s.buffer.load: a read of a buffer that nothing writes, through the scalar cache.

def int_amdgcn_s_buffer_load : Intrinsic<[llvm_any_ty], [llvm_v4i32_ty, llvm_i32_ty, llvm_i32_ty],
                                         [IntrNoMem, ImmArg<ArgIndex<2>>], "", [SDNPMemOperand]>,
    BufferCall<"s", "buffer.load", 0>;

// The load once it is known to be scalar. Its operands are the intrinsic's: the descriptor, the
// offset in bytes and the cache policy.
let ImmArgs = [2] in
def SIsbuffer_load : SDNode<"GCNISD::SBUFFER_LOAD",
  SDTypeProfile<1, 3, [SDTCisVT<1, v4i32>, SDTCisVT<2, i32>, SDTCisVT<3, i32>]>,
  [SDNPMayLoad, SDNPMemOperand]>;

defvar ScalarLoadSizes = [1, 2, 3, 4, 8, 16];

// Before gfx12 the scalar unit reads whole dwords only.
def scalar_buffer_load : WithOperands<int_amdgcn_s_buffer_load, 3, [{
  !dag.is_divergent(node)
    && (subtarget.generation >= Generation::Gfx12
        || dag.memory(node).is_some_and(|memory| memory.ty.bits() >= 32))
}]>;

//===- Cache policy bits that cannot be honoured ---------------------------------------------===//

multiclass RefusesBit<SDPatternOperator load, int number, string message, list<Predicate> conditions> {
  foreach dwords = ScalarLoadSizes in
    def : Refuse<Lower, (DwordTypes<dwords>.Int (load v4i32:$descriptor, i32:$offset,
                                                      PolicyWith<number>:$policy)), message> {
      let Predicates = conditions;
      let AddedComplexity = 100;
    }
}

multiclass NoScalarBit<int number, string name, list<Predicate> conditions>
    : RefusesBit<SIsbuffer_load, number,
      "a scalar buffer load has no " # name # " (cache policy bit " # number # ")", conditions>;

defm : NoScalarBit<0, "glc", [IsBeforeGFX8]>;
defm : NoScalarBit<1, "slc", [IsBeforeGFX12]>;
defm : NoScalarBit<2, "dlc", [IsBeforeGFX10]>;
defm : NoScalarBit<4, "scc", [IsBeforeGFX12]>;

defm : RefusesBit<int_amdgcn_s_buffer_load, 3,
                  "`s.buffer.load` has no swz (cache policy bit 3)", [IsBeforeGFX12]>;
defm : RefusesBit<int_amdgcn_s_buffer_load, 6,
                  "`s.buffer.load` has no swz (cache policy bit 6)", [IsGFX12Plus]>;
foreach number = 5...31 in
  defm : RefusesBit<int_amdgcn_s_buffer_load, number, "`s.buffer.load` has no cache policy bit " # number,
                    !if(!eq(number, 6), [IsBeforeGFX12], []<Predicate>)>;

//===- Scalar loads --------------------------------------------------------------------------===//

foreach dwords = ScalarLoadSizes in {
  defvar type = DwordTypes<dwords>.Int;
  def : Rewrite<Lower, (type (scalar_buffer_load v4i32:$descriptor, i32:$offset, timm:$policy)),
                (SIsbuffer_load $descriptor, $offset, $policy)>;
}

class FirstThree<dag load> {
  dag Lanes = (build_vector (i32 (extractelt (v4i32:$wide load), (i32 0))),
                            (i32 (extractelt $wide, (i32 1))), (i32 (extractelt $wide, (i32 2))));
}

def : Rewrite<Lower, (v3i32 (SIsbuffer_load v4i32:$descriptor, i32:$offset, timm:$policy)),
              FirstThree<(SIsbuffer_load $descriptor, $offset, $policy)>.Lanes>,
      Requires<[Not<HasScalarDwordx3>]>;

// An offset that the instruction holds: 8 bits of dwords before gfx8, then 20 or 23 bits of bytes.
def smrd_buffer_immediate : ImmLeaf<i32, [{ buffer::is_scalar_immediate(subtarget, bits) }]>;
def whole_dwords : ImmLeaf<i32, [{ bits % 4 == 0 }]>;
def smrd_units : SDNodeXForm<imm, [{
  if subtarget.generation < Generation::Gfx8 { bits / 4 } else { bits }
}]>;

// The hardware adds the two parts in 64 bits, so their 32-bit sum must not wrap.
def SMRDBufferSgprImm : ComplexPattern<i32, 2, "scalar_buffer_offset", [], [], 3> {
  dag Results = (ops i32:$register, timm:$immediate);
  dag Contract = (add $register, $immediate);
}

class ScalarBufferLoad<int dwords, dag offsets> : ScalarInst<
  (outs Regs<dwords>.Loaded:$sdst), !con((ins SGPR_128:$sbase), offsets, (ins i32imm:$cpol))> {
  let mayLoad = true;
  let TSFlags = traits.SMEM;
}

multiclass SMLoad_Pattern<SDPatternOperator load, int dwords, list<Predicate> conditions = [],
                          int complexity = 0> {
  defvar type = DwordTypes<dwords>.Int;
  defvar has_old_forms = !empty(conditions);
  let Operation = NAME, Formats = SMEM<false>.Formats in
  def _IMM : ScalarBufferLoad<dwords, (ins i32imm:$offset)>, Requires<conditions>;
  let Operation = NAME, Formats = SMEM<true>.Formats in
  def _SGPR_IMM : ScalarBufferLoad<dwords, (ins SReg_32:$soffset, i32imm:$offset)>,
      Requires<conditions # [IsGFX9Plus]>;
  defvar immediate = !cast<Instruction>(NAME # "_IMM");
  defvar both = !cast<Instruction>(NAME # "_SGPR_IMM");

  // On gfx12 the three low bits together are th, and scope follows.
  foreach is_gfx12 = !if(has_old_forms, [false, true], [true]) in {
    defvar policy = !if(is_gfx12, (VectorPolicy $policy), (ScalarPolicy $policy));
    defvar generations = [!if(is_gfx12, IsGFX12Plus, IsBeforeGFX12)];
    let AddedComplexity = !add(complexity, 2), Predicates = generations in
    def : Pat<(type (load v4i32:$sbase, smrd_buffer_immediate:$offset, timm:$policy)),
              (immediate $sbase, (smrd_units $offset), policy)>;
    let AddedComplexity = complexity, Predicates = generations in {
      def : Pat<(type (load v4i32:$sbase, (SMRDBufferSgprImm i32:$soffset, i32:$offset), timm:$policy)),
                (both $sbase, $soffset, $offset, policy)>;
      def : Pat<(type (load v4i32:$sbase, i32:$soffset, timm:$policy)),
                (both $sbase, $soffset, 0, policy)>;
    }
  }

  if has_old_forms then {
    def _IMM_ci : ScalarBufferLoad<dwords, (ins i32imm:$offset)>, Requires<[IsGFX7]>;
    def _SGPR : ScalarBufferLoad<dwords, (ins SReg_32:$soffset)>, Requires<[IsBeforeGFX12]>;
    def : Pat<(type (load v4i32:$sbase, whole_dwords:$offset, timm:$policy)),
      (!cast<Instruction>(NAME # "_IMM_ci") $sbase, (smrd_units $offset), (ScalarPolicy $policy))>;
    def : Pat<(type (load v4i32:$sbase, i32:$soffset, timm:$policy)),
              (!cast<Instruction>(NAME # "_SGPR") $sbase, $soffset, (ScalarPolicy $policy))>,
          Requires<[IsBeforeGFX9]>;
  }
}

foreach dwords = ScalarLoadSizes in
  defm S_BUFFER_LOAD_#DwordName<dwords>.Name
      : SMLoad_Pattern<SIsbuffer_load, dwords, !if(!eq(dwords, 3), [HasScalarDwordx3], []<Predicate>)>;

foreach memory = [i8, i16] in
  foreach signed = [false, true] in
    defm S_BUFFER_LOAD_#!if(signed, "I", "U")#memory.Size
        : SMLoad_Pattern<BufferAccess<SIsbuffer_load, 3, memory, signed, false>, 1, [IsGFX12Plus],
                         !if(signed, 40, 20)>;

//===- Vector loads, for an offset or a descriptor that differs between lanes ----------------===//

multiclass LoadsPerLane<string mnemonic, int dwords, ValueType memory, bit signed = false> {
  defvar load = !if(!lt(memory.Size, 32), BufferAccess<int_amdgcn_s_buffer_load, 3, memory, signed, false>,
                    int_amdgcn_s_buffer_load);
  foreach encoding = BufferEncodings in
    foreach mode = [MubufOffsetMode, MubufOffenMode] in {
      defvar no_offset = !if(!empty(encoding.Name), (ops (i32 0)), (ops SGPR_NULL));
      def : Pat<(DwordTypes<dwords>.Int
        !setdagop(!con(mode.Source, (ops timm:$policy)), load)),
                !setdagop(!con(mode.Address, (ops $descriptor), no_offset,
                               (ops $offset, (VectorPolicy $policy), (extract_swz $policy))),
                          !cast<Instruction>(mnemonic # encoding.Name # mode.Name))> {
        let AddedComplexity = !add(mode.Complexity, !if(!lt(memory.Size, 32), 20, 0), !if(signed, 20, 0));
      }
    }
}

defm : LoadsPerLane<"BUFFER_LOAD_UBYTE", 1, i8>;
defm : LoadsPerLane<"BUFFER_LOAD_SBYTE", 1, i8, true>;
defm : LoadsPerLane<"BUFFER_LOAD_USHORT", 1, i16>;
defm : LoadsPerLane<"BUFFER_LOAD_SSHORT", 1, i16, true>;
foreach dwords = 1...4 in
  defm : LoadsPerLane<"BUFFER_LOAD_" # DwordName<dwords>.Name, dwords, DwordTypes<dwords>.Int>;

// The rewrites to scalar loads are larger patterns, so these only see what those left.
def : Rewrite<Lower, (v3i32 (int_amdgcn_s_buffer_load v4i32:$descriptor, i32:$offset, timm:$policy)),
              FirstThree<(int_amdgcn_s_buffer_load $descriptor, $offset, $policy)>.Lanes>,
      Requires<[Not<HasDwordx3>]>;

foreach dwords = [8, 16] in {
  defvar half = DwordTypes<!div(dwords, 2)>.Int;
  def : Rewrite<Lower,
    (DwordTypes<dwords>.Int (int_amdgcn_s_buffer_load v4i32:$descriptor, i32:$offset, timm:$policy)),
    (concat_vectors (half (int_amdgcn_s_buffer_load $descriptor, $offset, $policy)),
      (half (int_amdgcn_s_buffer_load $descriptor, (add $offset, !mul(dwords, 2)), $policy)))>;
}
