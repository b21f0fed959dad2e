// Atomic updates of global, flat and local memory. What has no instruction is a loop by now.

foreach pointer = [i32, i64] in
  foreach access = [(i128 (atomic_load pointer:$_address)), (atomic_store i128:$_value, pointer:$_address),
                    (i128 (atomic_swap pointer:$_address, i128:$_value)),
                    (i128 (atomic_cmp_swap pointer:$_address, i128:$_expected, i128:$_value))] in
    def : Refuse<Lower, access, "no instruction accesses more than 64 bits atomically">;

class AtomicInst<Mode mode, string name, dag results, dag inputs, list<Predicate> exists>
    : MemoryInst<mode, name, results, inputs, exists> {
  let mayLoad = true;
  let mayStore = true;
}

// The two instructions of an update: one gives the old value, and one is for when nothing reads it.
// `exists` and `exists_unread` say which CPUs have each.
multiclass VectorUpdate<Mode mode, SDPatternOperator operator, ValueType type, ValueType data,
                        list<Predicate> exists, list<Predicate> exists_unread> {
  defvar operands = !con(mode.BeforeData, (ins RegsFor<data>.Vector:$data), mode.AfterData);
  defvar inputs = !con(operands, (ins i32imm:$cpol));
  defvar arguments = Arguments<operands>.Tree;
  defvar update = InSpaces<operator, 2, mode.Spaces, "atomic">;
  defvar name = !substr(NAME, !size(!cast<string>(mode)));
  // A buffer instruction returns the old value in its data, whatever the size of that.
  defvar in_place = !eq(mode.Unit, "BUFFER");

  def NAME : AtomicInst<mode, "ATOMIC" # name, (outs), inputs, exists_unread>;
  def _RTN : AtomicInst<mode, "ATOMIC" # name,
                        (outs RegsFor<!if(in_place, data, type)>.Vector:$vdst), inputs, exists> {
    let MirName = mode.Unit # "_ATOMIC" # name # mode.Suffix # "_RTN";
    let Constraints = !if(in_place, "$vdst = $data", "");
  }

  defvar old = !setdagop(!con(arguments, mode.Returning), !cast<Instruction>(NAME # "_RTN"));
  def : Pat<(type (update mode.Matched, data:$data)),
            !if(!and(in_place, !ne(type, data)),
                (type (EXTRACT_SUBREG (data old), !if(!eq(type, i64), sub0_sub1, sub0))), old)>,
        InMode<mode>;
  def : Pat<(type (Unread<update, 2> mode.Matched, data:$data)),
            !setdagop(!con(arguments, mode.Plain), !cast<Instruction>(NAME))>, InMode<mode, 1>;
}

// `inputs` are the data operands, and `matched` the node's operands after the address.
multiclass LdsUpdate<SDPatternOperator operator, ValueType type, string name, string suffix,
                     list<Predicate> exists = [], dag matched = (ops type:$data),
                     dag inputs = (ins RegsFor<type>.Vector:$data)> {
  defvar operands = !con((ins VGPR_32:$addr), inputs, (ins i32imm:$offset));
  defvar count = !add(!size(matched), 1);
  // The float addition of gfx90a came too late to have a form that reads M0.
  defvar is_late = !eq(name # suffix, "ADDF64");
  foreach mode = !if(is_late, [Lds], [LdsLimited, Lds, Gds]) in {
    defvar record = NAME # !cast<string>(mode) # "_" # name # "_" # suffix;
    defvar update = InSpaces<operator, count, mode.Spaces, "atomic">;
    defvar source = !con((ops mode.Matched), matched);
    defvar arguments = !con(Arguments<operands>.Tree, mode.Plain);
    defvar ending = "_" # suffix # !if(is_late, "", mode.Suffix);

    let MirName = "DS_" # name # "_RTN" # ending in
    def record#_RTN : AtomicInst<mode, name # "_RTN_" # suffix, (outs RegsFor<type>.Vector:$vdst),
                                 !con(operands, mode.Controls), exists>;
    def : Pat<(type !setdagop(source, update)),
              !setdagop(arguments, !cast<Instruction>(record # "_RTN"))>;

    if !ne(name, "WRXCHG") then {
      let MirName = "DS_" # name # ending in
      def record : AtomicInst<mode, name # "_" # suffix, (outs), !con(operands, mode.Controls), exists>;
      let AddedComplexity = 1 in
      def : Pat<(type !setdagop(source, Unread<update, count>)),
                !setdagop(arguments, !cast<Instruction>(record))>;
    }
  }
}

defvar FlatModes = [Flat, Global, GlobalSaddr];
defvar Addr64Modes = [GlobalAddr64, GlobalBuffer];

//===- Integers ------------------------------------------------------------------------------===//

multiclass IntUpdate<SDNode operator, string name, string lds_name, string sign> {
  foreach type = [i32, i64] in {
    defvar wide = !if(!eq(type, i64), "_X2", "");
    foreach mode = FlatModes # Addr64Modes in
      defm NAME#mode#_#name#wide : VectorUpdate<mode, operator, type, type, [], []>;
    defm "" : LdsUpdate<operator, type, lds_name, sign # type.Size>;
  }
}
defm "" : IntUpdate<atomic_swap, "SWAP", "WRXCHG", "B">;
defm "" : IntUpdate<atomic_load_add, "ADD", "ADD", "U">;
defm "" : IntUpdate<atomic_load_sub, "SUB", "SUB", "U">;
defm "" : IntUpdate<atomic_load_min, "SMIN", "MIN", "I">;
defm "" : IntUpdate<atomic_load_max, "SMAX", "MAX", "I">;
defm "" : IntUpdate<atomic_load_umin, "UMIN", "MIN", "U">;
defm "" : IntUpdate<atomic_load_umax, "UMAX", "MAX", "U">;
defm "" : IntUpdate<atomic_load_and, "AND", "AND", "B">;
defm "" : IntUpdate<atomic_load_or, "OR", "OR", "B">;
defm "" : IntUpdate<atomic_load_xor, "XOR", "XOR", "B">;
defm "" : IntUpdate<atomic_load_uinc_wrap, "INC", "INC", "U">;
defm "" : IntUpdate<atomic_load_udec_wrap, "DEC", "DEC", "U">;

// Compare and swap with one operand: the new value, then the expected one.
def SDTPackedAtomic : SDTypeProfile<1, 2, [SDTCisVT<1, i64>]>;
def packed_cmp_swap : SDNode<"GCNISD::ATOMIC_CMP_SWAP", SDTPackedAtomic, SDNPsAtomic>;
defvar vector_cmp_swap = InSpaces<atomic_cmp_swap, 3, Flat.Spaces, "atomic">;

def : Rewrite<Legalize, (vector_cmp_swap i64:$address, i32:$old, i32:$new),
              (packed_cmp_swap $address, (v2i32 (build_vector $new, $old)))>;
def : Rewrite<Legalize, (vector_cmp_swap i64:$address, i64:$old, i64:$new),
              (packed_cmp_swap $address,
                               (v4i32 (build_vector (lo $new), (hi $new), (lo $old), (hi $old))))>;

foreach mode = FlatModes # Addr64Modes in {
  defm mode#_CMPSWAP : VectorUpdate<mode, packed_cmp_swap, i32, v2i32, [], []>;
  defm mode#_CMPSWAP_X2 : VectorUpdate<mode, packed_cmp_swap, i64, v4i32, [], []>;
}

// gfx11 exchanged the two values.
foreach type = [i32, i64] in {
  defvar data = RegsFor<type>.Vector;
  defm "" : LdsUpdate<atomic_cmp_swap, type, "CMPST", "B" # type.Size, [IsBeforeGFX11],
                      (ops type:$data, type:$data1), (ins data:$data, data:$data1)>;
  defm "" : LdsUpdate<atomic_cmp_swap, type, "CMPSTORE", "B" # type.Size, [IsGFX11Plus],
                      (ops type:$data1, type:$data), (ins data:$data, data:$data1)>;
}

// A subtraction that stops at zero.
def atomic_csub : SDNode<"GCNISD::ATOMIC_CSUB", SDTAtomic2, SDNPsAtomic>;
foreach mode = [Global, GlobalSaddr] in
  defm mode#_CSUB : VectorUpdate<mode, atomic_csub, i32, i32, [Has<"GFX10_B_ENCODING">],
                                 [Has<"GFX10_B_ENCODING">, Has<"ATOMIC_CSUB_NO_RTN">]>;

//===- Floats --------------------------------------------------------------------------------===//

multiclass FloatUpdate<list<Mode> modes, SDNode operator, ValueType type, string feature,
                       Predicate unread = Has<feature>> {
  foreach mode = modes in
    defm !cast<string>(mode)#_#NAME
        : VectorUpdate<mode, operator, type, type, [Has<feature>], [unread]>;
}

defvar GlobalModes = [Global, GlobalSaddr];
def HasUnreadPkAdd : Predicate<Has<"ATOMIC_PK_ADD_F16">.CondString # " || "
                                 # Has<"ATOMIC_PK_ADD_F16_NO_RTN">.CondString>;

defm ADD_F32 : FloatUpdate<GlobalModes, atomic_load_fadd, f32, "ATOMIC_FADD_RTN",
                           Has<"ATOMIC_FADD_NO_RTN">>;
defm ADD_F32 : FloatUpdate<[Flat], atomic_load_fadd, f32, "FLAT_ATOMIC_FADD_F32">;
defm ADD_F64 : FloatUpdate<FlatModes, atomic_load_fadd, f64, "ATOMIC_FADD_F64">;
defm PK_ADD_F16 : FloatUpdate<GlobalModes, atomic_load_fadd, v2f16, "ATOMIC_PK_ADD_F16",
                              HasUnreadPkAdd>;
defm PK_ADD_F16 : FloatUpdate<[Flat], atomic_load_fadd, v2f16, "FLAT_ATOMIC_PK_ADD_16">;

defm "" : LdsUpdate<atomic_load_fadd, f32, "ADD", "F32", [IsGFX8Plus]>;
defm "" : LdsUpdate<atomic_load_fadd, f64, "ADD", "F64", [HasGFX90AInsts]>;
defm "" : LdsUpdate<atomic_load_fadd, v2f16, "PK_ADD", "F16", [Has<"DS_ATOMIC_PK_ADD_16">]>;

foreach name = ["MIN", "MAX"] in {
  defvar operator = !cast<SDNode>("atomic_load_f" # !tolower(name));
  defm F#name : FloatUpdate<GlobalModes # Addr64Modes, operator, f32, "ATOMIC_FMIN_FMAX_F32">;
  defm F#name : FloatUpdate<[Flat], operator, f32, "FLAT_ATOMIC_FMIN_FMAX_F32">;
  defm name#_F64 : FloatUpdate<GlobalModes # Addr64Modes, operator, f64, "ATOMIC_FMIN_FMAX_F64">;
  defm name#_F64 : FloatUpdate<[Flat], operator, f64, "FLAT_ATOMIC_FMIN_FMAX_F64">;
  foreach type = [f32, f64] in
    defm "" : LdsUpdate<operator, type, name, "F" # type.Size>;
}

// A pair of bf16 is no legal type, so it travels as an i32.
def atomic_pk_add_bf16 : SDNode<"GCNISD::ATOMIC_PK_ADD_BF16", SDTAtomic2, SDNPsAtomic>;
foreach pointer = [i32, i64] in
  def : Rewrite<Lower, (atomic_load_fadd pointer:$address, v2bf16:$data),
                (bitconvert (atomic_pk_add_bf16 $address, (i32 (bitconvert $data))))>;
defm PK_ADD_BF16 : FloatUpdate<GlobalModes, atomic_pk_add_bf16, i32, "GLOBAL_ATOMIC_PK_ADD_BF16">;
defm PK_ADD_BF16 : FloatUpdate<[Flat], atomic_pk_add_bf16, i32, "FLAT_ATOMIC_PK_ADD_16">;
defm "" : LdsUpdate<atomic_pk_add_bf16, i32, "PK_ADD", "BF16", [Has<"DS_ATOMIC_PK_ADD_16">]>;

//===- Intrinsics that ask for one instruction -----------------------------------------------===//

class AtomicIntrinsic<string name> : Intrinsic<[llvm_any_ty], [llvm_anyptr_ty, LLVMMatchType<0>],
  [IntrArgMemOnly, IntrDivergent], "llvm.amdgcn." # name, [SDNPMemOperand]>,
    UsesMemory<UpdatesPointee>;

multiclass StandsFor<string name, SDNode operator, ValueType type> {
  foreach pointer = [i32, i64] in
    def : Rewrite<Lower, (AtomicIntrinsic<name> pointer:$address, type:$data),
                  (operator $address, $data)>;
}

// Subtracts only if the result is not negative.
def atomic_cond_sub : SDNode<"GCNISD::ATOMIC_COND_SUB", SDTAtomic2, SDNPsAtomic>;
defm : StandsFor<"atomic.cond.sub.u32", atomic_cond_sub, i32>;
foreach mode = FlatModes in
  defm mode#_COND_SUB_U32 : VectorUpdate<mode, atomic_cond_sub, i32, i32, [IsGFX12],
                                         [IsGFX12, Has<"ATOMIC_CSUB_NO_RTN">]>;

def DS_COND_SUB_RTN_U32 : AtomicInst<Lds, "COND_SUB_RTN_U32", (outs VGPR_32:$vdst),
  (ins VGPR_32:$addr, VGPR_32:$data, i32imm:$offset, OptionalBit:$gds), [IsGFX12]> {
  let MirName = "DS_COND_SUB_RTN_U32";
  let Uses = [M0, EXEC];
}
def : Pat<(InSpaces<atomic_cond_sub, 2, [LocalSpace], "atomic"> Lds.Matched, i32:$data),
          (DS_COND_SUB_RTN_U32 $addr, $data, $offset)>, IgnoresM0;

// Adds only if the counter's low half is the data's. It always returns the old value.
def atomic_ordered_add : SDNode<"GCNISD::ATOMIC_ORDERED_ADD", SDTAtomic2, SDNPsAtomic>;
defm : StandsFor<"global.atomic.ordered.add.b64", atomic_ordered_add, i64>;
foreach mode = GlobalModes in
  defm mode#_ORDERED_ADD_B64 : VectorUpdate<mode, atomic_ordered_add, i64, i64, [IsGFX12],
                                            [IsGFX12, Has<"ATOMIC_CSUB_NO_RTN">]>;

defm : StandsFor<"global.atomic.csub", atomic_csub, i32>;
foreach unit = ["flat", "global"] in {
  foreach type = [f32, f64, v2f16] in
    defm : StandsFor<unit # ".atomic.fadd", atomic_load_fadd, type>;
  foreach name = ["fmin", "fmax"] in {
    defvar operator = !cast<SDNode>("atomic_load_" # name);
    defm : StandsFor<unit # ".atomic." # name # ".num", operator, f32>;
    foreach type = [f32, f64] in
      defm : StandsFor<unit # ".atomic." # name, operator, type>;
  }
  def : Rewrite<Lower, (AtomicIntrinsic<unit # ".atomic.fadd.v2bf16"> i64:$address, v2i16:$data),
                (bitconvert (atomic_pk_add_bf16 $address, (i32 (bitconvert $data))))>;
}
