// Buffer loads, stores and atomics: the MUBUF and MTBUF instructions.
//
// Lowering has already made every descriptor a v4i32 and all data i32 or a vector of it. The
// node's memory type says what the data stands for.

//===- Intrinsics ----------------------------------------------------------------------------===//

// A struct intrinsic takes an index as well. A ptr one takes its descriptor as a pointer.
defvar RawFlavors = ["raw", "raw_ptr"];
defvar StructFlavors = ["struct", "struct_ptr"];

// What an intrinsic does with its data.
class BufferUse;
def MovesBytes : BufferUse;
def ConvertsLanes : BufferUse;
def UpdatesBits : BufferUse;
def UpdatesFloats : BufferUse;
def BufferData : GenericEnum { let FilterClass = "BufferUse"; }

class BufferCall<string flavor, string name, int inputs> {
  bit IsTyped = !eq(!find(name, "tbuffer"), 0);
  bit IsRaw = !eq(!find(flavor, "raw"), 0);
  bit IsAtomicLoad = !eq(name, "atomic.buffer.load");
  BufferUse Data = !cond(!or(IsTyped, !ge(!find(name, ".format"), 0)): ConvertsLanes,
                         !eq(!find(name, "buffer.atomic.f"), 0): UpdatesFloats,
                         !eq(!find(name, "buffer.atomic."), 0): UpdatesBits, true: MovesBytes);
  // The operands before its descriptor.
  bits<8> Inputs = inputs;
}
def BUFFER_CALLS : GenericTable {
  let FilterClass = "BufferCall";
  let Fields = ["NAME", "Data", "Inputs", "IsTyped", "IsRaw", "IsAtomicLoad"];
  let PrimaryKey = ["NAME"];
  let PrimaryKeyName = "buffer_call";
}

// The operands are the data, the descriptor, any index, the offset, the scalar offset, any format
// and the cache policy.
multiclass BufferIntrinsics<string name, list<LLVMType> results, list<LLVMType> data,
                            list<IntrinsicProperty> properties, int immediates = 1> {
  foreach flavor = RawFlavors # StructFlavors in {
    defvar offsets = !listsplat(llvm_i32_ty, !if(!ge(!find(flavor, "struct"), 0), 3, 2));
    defvar variables = data # [llvm_v4i32_ty] # offsets;
    def int_amdgcn_#flavor#_#NAME : Intrinsic<
      results, variables # !listsplat(llvm_i32_ty, immediates),
      properties # !foreach(index, !range(immediates), ImmArg<ArgIndex<!add(!size(variables), index)>>),
      "llvm.amdgcn." # !subst("_", ".", flavor) # "." # name, [SDNPMemOperand]>,
        BufferCall<flavor, name, !size(data)>;
  }
}

multiclass LoadIntrinsics<string name, int immediates = 1>
    : BufferIntrinsics<name, [llvm_any_ty], [], [IntrReadMem], immediates>;
multiclass StoreIntrinsics<string name, int immediates = 1>
    : BufferIntrinsics<name, [], [llvm_any_ty], [IntrWriteMem], immediates>;
multiclass AtomicIntrinsics<string name, int values = 1>
    : BufferIntrinsics<"buffer.atomic." # name, [llvm_any_ty], !listsplat(LLVMMatchType<0>, values),
                       [IntrArgMemOnly, IntrDivergent]>;

defm buffer_load : LoadIntrinsics<"buffer.load">;
defm buffer_load_format : LoadIntrinsics<"buffer.load.format">;
defm tbuffer_load : LoadIntrinsics<"tbuffer.load", 2>;
defm buffer_store : StoreIntrinsics<"buffer.store">;
defm buffer_store_format : StoreIntrinsics<"buffer.store.format">;
defm tbuffer_store : StoreIntrinsics<"tbuffer.store", 2>;
// Each call of this load may give another value, so its access is volatile.
defm atomic_buffer_load : LoadIntrinsics<"atomic.buffer.load">;

foreach operation = ["swap", "add", "sub", "smin", "umin", "smax", "umax", "and", "or", "xor", "inc",
                     "dec", "fadd", "fmin", "fmax", "cond_sub_u32", "sub_clamp_u32"] in
  defm buffer_atomic_#operation : AtomicIntrinsics<!subst("_", ".", operation)>;
defm buffer_atomic_cmpswap : AtomicIntrinsics<"cmpswap", 2>;

// The end of the name of the intrinsic that performs an `atomicrmw` through a fat pointer.
class BufferUpdate<SDNode node, string suffix> {
  SDNode Node = node;
  string Suffix = suffix;
}
def : BufferUpdate<atomic_swap, "swap">;
foreach name = ["add", "sub", "and", "or", "xor", "umin", "umax", "fadd", "fmin", "fmax"] in
  def : BufferUpdate<!cast<SDNode>("atomic_load_" # name), name>;
def : BufferUpdate<atomic_load_min, "smin">;
def : BufferUpdate<atomic_load_max, "smax">;
def : BufferUpdate<atomic_load_uinc_wrap, "inc">;
def : BufferUpdate<atomic_load_udec_wrap, "dec">;
def BUFFER_UPDATES : GenericTable {
  let FilterClass = "BufferUpdate";
  let Fields = ["Node", "Suffix"];
  let PrimaryKey = ["Node"];
  let PrimaryKeyName = "buffer_update";
}

// A descriptor from a base address, a stride, a number of records and flags.
def int_amdgcn_make_buffer_rsrc : Intrinsic<
  [llvm_i128_ty], [llvm_i64_ty, llvm_i16_ty, llvm_i32_ty, llvm_i32_ty], [IntrNoMem]>;
def : Rewrite<Lower, (int_amdgcn_make_buffer_rsrc i64:$base, i16:$stride, i32:$records, i32:$flags),
  (bitconvert (v4i32 (build_vector (i32 (lo $base)),
    (i32 (or (and (hi $base), 0xffff), (shl (zext $stride), (i32 16)))),
    $records, $flags)))>;

//===- Addressing ----------------------------------------------------------------------------===//

def buffer_immediate : ImmLeaf<i32, [{ bits <= buffer::max_immediate(subtarget) }]>;

def buffer_format : TImmLeaf<i32, [{ bits < 128 }]>;

// Any offset: as much of its constant part as the instruction holds, and a register for the rest.
def BufferOffset : ComplexPattern<i32, 2, "buffer_offset", [], [], 0> {
  dag Results = (ops i32:$register, timm:$immediate);
  dag Contract = (add $register, $immediate);
}

// A scalar offset, which is an inline constant or the null register where it can be.
def BufferScalarOffset : ComplexPattern<i32, 1, "buffer_scalar_offset", [], [], 0>;

class MubufMode<string name, bit indexed, bit in_register> {
  string Name = name;
  list<string> Flavors = !if(indexed, StructFlavors, RawFlavors);
  // A constant offset needs no register, so the modes without one come first.
  int Complexity = !if(in_register, 0, 1);
  bit IsIndexed = indexed;
  bit HasOffsetRegister = in_register;

  // What it matches, and the instruction's address operand with what goes there.
  dag Source = !con((ops v4i32:$descriptor), !if(indexed, (ops i32:$index), (ops)),
                    !if(in_register, (ops (BufferOffset i32:$voffset, i32:$offset)),
                        (ops buffer_immediate:$offset)));
  dag Operand = !cond(!and(indexed, in_register): (ins VReg_64:$vaddr),
                      !or(indexed, in_register): (ins VGPR_32:$vaddr),
                      true: (ins));
  dag Address = !cond(!and(indexed, in_register):
                      (ops (v2i32 (REG_SEQUENCE VReg_64, (i32 (InVGPR $index)), sub0,
                                                (i32 (InVGPR $voffset)), sub1))),
                      indexed: (ops $index),
                      in_register: (ops $voffset),
                      true: (ops));
}

def MubufOffsetMode : MubufMode<"_OFFSET", false, false>;
def MubufOffenMode : MubufMode<"_OFFEN", false, true>;
def MubufIdxenMode : MubufMode<"_IDXEN", true, false>;
def MubufBothenMode : MubufMode<"_BOTHEN", true, true>;
defvar MubufModes = [MubufOffsetMode, MubufOffenMode, MubufIdxenMode, MubufBothenMode];

class BufferEncoding<string name, Predicate condition> {
  string Name = name;
  Predicate Condition = condition;
}
def OldBuffers : BufferEncoding<"", IsBeforeGFX12>;
def NewBuffers : BufferEncoding<"_VBUFFER", IsGFX12Plus>;
defvar BufferEncodings = [OldBuffers, NewBuffers];

//===- Families ------------------------------------------------------------------------------===//

// What an instruction has besides its address, and what a pattern matches and puts there.
class BufferShape {
  string Suffix = "";
  bit Loads = false;
  bit Stores = false;
  list<Predicate> Exists = [];
  string Tie = "";

  dag Outs = (outs);
  dag DataOperand = (ins);
  dag SourceData = (ops);
  dag Data = (ops);

  dag PolicyOperands = (ins i32imm:$cpol, i32imm:$swz);
  dag SourcePolicy = (ops timm:$policy);
  dag Policy = (ops (VectorPolicy $policy), (extract_swz $policy));

  // The node's result, if it has one, and the part of the instruction's that it is.
  list<ValueType> Type = [];
  list<SubRegIndex> Part = [];
  ValueType WholeType = i32;
  bit Unused = false;
  bit Signed = false;
  bit HasStatus = false;
}

class BufferLoad<int dwords, bit signed = false> : BufferShape {
  let Loads = true;
  let Outs = (outs Regs<dwords>.Vector:$vdata);
  let Type = [DwordTypes<dwords>.Int];
  let Signed = signed;
}

// With TFE, a status dword follows the data. Both start as zeros.
class BufferLoadWithStatus<int dwords> : BufferLoad<!add(dwords, 1)> {
  let Exists = [LacksGFX90AInsts];
  let HasStatus = true;
}

// An exact store does not run in the helper lanes of a pixel shader.
class BufferStore<int dwords> : BufferShape {
  let Suffix = "_exact";
  let Stores = true;
  let DataOperand = (ins Regs<dwords>.Vector:$vdata);
  let SourceData = (ops DwordTypes<dwords>.Int:$data);
  let Data = (ops $data);
}

class BufferAtomic<int dwords, bit returns, bit compares> : BufferShape {
  defvar type = DwordTypes<dwords>.Int;
  defvar held = !mul(dwords, !if(compares, 2, 1));
  defvar parts = !if(!eq(dwords, 1), [sub0, sub1], [sub0_sub1, sub2_sub3]);
  let Suffix = !if(returns, "_RTN", "");
  let Loads = true;
  let Stores = true;
  let Tie = !if(returns, "$vdata = $vdata_in", "");
  let Outs = !if(returns, (outs Regs<held>.Vector:$vdata), (outs));
  let DataOperand = (ins Regs<held>.Vector:$vdata_in);
  let SourceData = !if(compares, (ops type:$data, type:$expected), (ops type:$data));
  let WholeType = DwordTypes<held>.Int;
  let Data = !if(compares, (ops (WholeType (REG_SEQUENCE Regs<held>.Vector, $data, parts[0],
                                                         $expected, parts[1]))),
                 (ops $data));
  let PolicyOperands = (ins i32imm:$cpol);
  // With glc the hardware writes the old value whether or not anything reads it.
  let SourcePolicy = !if(returns, (ops timm:$policy), (ops policy_without_glc:$policy));
  let Policy = !if(returns, (ops (ReturningPolicy $policy)), (ops (VectorPolicy $policy)));
  let Type = [type];
  let Part = !if(!and(returns, compares), [parts[0]], []<SubRegIndex>);
  let Unused = !not(returns);
}

class BufferAccess<SDPatternOperator intrinsic, int count, ValueType memory, bit signed, bit unused>
    : WithOperands<intrinsic, count, [{}]> {
  let IsLoad = true;
  let MemoryVT = memory;
  let IsSignExtLoad = !if(signed, true, ?);
  let HasNoUse = !if(unused, true, ?);
}

multiclass MUBUF_Instructions<BufferShape shape, list<Predicate> exists, bit typed,
                              list<BufferEncoding> encodings> {
  defvar operation = !subst("_TFE", "", !substr(NAME, !size(!if(typed, "TBUFFER_", "BUFFER_"))));
  defvar atomic = !and(shape.Loads, shape.Stores);
  foreach encoding = encodings in
    foreach mode = MubufModes in
      def NAME#encoding.Name#mode.Name#shape.Suffix : VectorInst<shape.Outs,
        !con(shape.DataOperand, mode.Operand,
             (ins SGPR_128:$srsrc, SSrc_32:$soffset, i32imm:$offset),
             !if(typed, (ins i32imm:$format), (ins)), shape.PolicyOperands)> {
        let mayLoad = shape.Loads;
        let mayStore = shape.Stores;
        let Constraints = shape.Tie;
        let PostSelectHook = !if(shape.HasStatus, "clear_status", "");
        let Predicates = exists # shape.Exists # [encoding.Condition];
        let TSFlags = traits.BUFFER;
        let Operation = operation;
        let Formats = !if(!eq(encoding, OldBuffers),
          [Buffer11<typed, atomic, mode.IsIndexed, mode.HasOffsetRegister, shape.HasStatus>]
            # !if(shape.HasStatus, []<EncodingFormat>, [Buffer9<typed, atomic, mode.IsIndexed, mode.HasOffsetRegister>]),
          [Buffer12<typed, atomic, mode.IsIndexed, mode.HasOffsetRegister, shape.HasStatus>]);
      }
}

// One pattern for each mode, flavor of the intrinsic and encoding. For a raw load of a dword, one is
//   (int_amdgcn_raw_buffer_load v4i32:$descriptor, (BufferOffset $voffset, $offset),
//                               (BufferScalarOffset $soffset), timm:$policy)
//   => (BUFFER_LOAD_DWORD_OFFEN $voffset, $descriptor, $soffset, $offset,
//                               (pack_cpol (extract_glc $policy), ...), (extract_swz $policy))
multiclass MUBUF_Patterns<string mnemonic, string intrinsic, BufferShape shape, ValueType memory,
                          bit typed, list<BufferEncoding> encodings> {
  foreach mode = MubufModes in {
    defvar operands = !con(shape.SourceData, mode.Source,
                           (ops (BufferScalarOffset i32:$soffset)),
                           !if(typed, (ops buffer_format:$format), (ops)), shape.SourcePolicy);
    defvar inputs = !con(shape.Data, mode.Address, (ops $descriptor, $soffset, $offset),
                         !if(typed, (ops $format), (ops)), shape.Policy);
    foreach flavor = mode.Flavors in {
      defvar access = !setdagop(operands, BufferAccess<
        !cast<Intrinsic>("int_amdgcn_" # flavor # "_" # intrinsic), !size(operands), memory,
        shape.Signed, shape.Unused>);
      foreach encoding = encodings in {
        defvar selected = !setdagop(inputs,
          !cast<Instruction>(mnemonic # encoding.Name # mode.Name # shape.Suffix));
        def : Pat<!foldl(access, shape.Type, tree, type, (type tree)),
                  !foldl(selected, shape.Part, tree, part,
                         (EXTRACT_SUBREG (shape.WholeType tree), part))> {
          let AddedComplexity = !add(mode.Complexity, !if(!or(shape.Signed, shape.Unused), 20, 0));
        }
      }
    }
  }
}

multiclass MUBUF<string intrinsic, BufferShape shape, ValueType memory,
                 list<Predicate> conditions = [], bit typed = false,
                 list<BufferEncoding> encodings = BufferEncodings> {
  defm NAME : MUBUF_Instructions<shape, conditions, typed, encodings>;
  defm : MUBUF_Patterns<NAME, intrinsic, shape, memory, typed, encodings>;
}

//===- Plain loads and stores ----------------------------------------------------------------===//

multiclass MUBUF_Load<BufferShape shape, ValueType memory, list<Predicate> conditions = []> {
  defm NAME : MUBUF<"buffer_load", shape, memory, conditions>;
  defm : MUBUF_Patterns<NAME, "atomic_buffer_load", shape, memory, false, BufferEncodings>;
}

class DwordName<int dwords> { string Name = !if(!eq(dwords, 1), "DWORD", "DWORDX" # dwords); }

defm BUFFER_LOAD_UBYTE : MUBUF_Load<BufferLoad<1>, i8>;
defm BUFFER_LOAD_SBYTE : MUBUF_Load<BufferLoad<1, true>, i8>;
defm BUFFER_LOAD_USHORT : MUBUF_Load<BufferLoad<1>, i16>;
defm BUFFER_LOAD_SSHORT : MUBUF_Load<BufferLoad<1, true>, i16>;
defm BUFFER_LOAD_UBYTE_TFE : MUBUF_Load<BufferLoadWithStatus<1>, i8>;
defm BUFFER_LOAD_USHORT_TFE : MUBUF_Load<BufferLoadWithStatus<1>, i16>;
defm BUFFER_STORE_BYTE : MUBUF<"buffer_store", BufferStore<1>, i8>;
defm BUFFER_STORE_SHORT : MUBUF<"buffer_store", BufferStore<1>, i16>;

foreach dwords = 1...4 in {
  defvar memory = DwordTypes<dwords>.Int;
  defvar conditions = !if(!eq(dwords, 3), [HasDwordx3], []<Predicate>);
  defm BUFFER_LOAD_#DwordName<dwords>.Name : MUBUF_Load<BufferLoad<dwords>, memory, conditions>;
  defm BUFFER_LOAD_#DwordName<dwords>.Name#_TFE : MUBUF_Load<BufferLoadWithStatus<dwords>, memory, conditions>;
  defm BUFFER_STORE_#DwordName<dwords>.Name : MUBUF<"buffer_store", BufferStore<dwords>, memory, conditions>;
}

//===- Formats -------------------------------------------------------------------------------===//

// The format comes from the descriptor, or for a typed access from the instruction.
multiclass MUBUF_Formats<int dwords, ValueType memory, list<Predicate> conditions = []> {
  defm BUFFER_LOAD_FORMAT_#NAME : MUBUF<"buffer_load_format", BufferLoad<dwords>, memory, conditions>;
  defm BUFFER_STORE_FORMAT_#NAME : MUBUF<"buffer_store_format", BufferStore<dwords>, memory, conditions>;
  defm TBUFFER_LOAD_FORMAT_#NAME : MUBUF<"tbuffer_load", BufferLoad<dwords>, memory, conditions, true>;
  defm TBUFFER_STORE_FORMAT_#NAME : MUBUF<"tbuffer_store", BufferStore<dwords>, memory, conditions, true>;
}

foreach lanes = 1...4 in {
  defvar components = !substr("XYZW", 0, lanes);
  defvar halves = !if(!eq(lanes, 1), i16, !cast<ValueType>("v" # lanes # "i16"));
  defm ""#components : MUBUF_Formats<lanes, DwordTypes<lanes>.Int>;
  defm BUFFER_LOAD_FORMAT_#components#_TFE
      : MUBUF<"buffer_load_format", BufferLoadWithStatus<lanes>, DwordTypes<lanes>.Int>;
  defm D16_#components : MUBUF_Formats<!div(!add(lanes, 1), 2), halves, [Has16BitInsts, HasPackedD16]>;
  defm D16_#components#_gfx80 : MUBUF_Formats<lanes, halves, [HasUnpackedD16]>;
}

//===- Atomics -------------------------------------------------------------------------------===//

multiclass MUBUF_Atomic<string operation, ValueType memory, list<Predicate> returning = [],
                        list<Predicate> silent = returning,
                        list<BufferEncoding> encodings = BufferEncodings> {
  defvar dwords = !div(memory.Size, 32);
  defvar compares = !eq(operation, "cmpswap");
  defm NAME : MUBUF<"buffer_atomic_" # operation, BufferAtomic<dwords, true, compares>, memory, returning,
                    false, encodings>;
  defm NAME : MUBUF<"buffer_atomic_" # operation, BufferAtomic<dwords, false, compares>, memory, silent,
                    false, encodings>;
}

foreach operation = ["swap", "cmpswap", "add", "sub", "smin", "umin", "smax", "umax", "and", "or",
                     "xor", "inc", "dec"] in {
  defm BUFFER_ATOMIC_#!toupper(operation) : MUBUF_Atomic<operation, i32>;
  defm BUFFER_ATOMIC_#!toupper(operation)#_X2 : MUBUF_Atomic<operation, i64>;
}

defm BUFFER_ATOMIC_COND_SUB_U32 : MUBUF_Atomic<"cond_sub_u32", i32, [], [Has<"ATOMIC_CSUB_NO_RTN">],
                                               [NewBuffers]>;
defm BUFFER_ATOMIC_CSUB : MUBUF_Atomic<"sub_clamp_u32", i32, [Has<"GFX10_B_ENCODING">],
                                       [Has<"GFX10_B_ENCODING">, Has<"ATOMIC_CSUB_NO_RTN">]>;
defm BUFFER_ATOMIC_ADD_F32 : MUBUF_Atomic<"fadd", f32, [Has<"ATOMIC_FADD_RTN">],
                                          [Has<"ATOMIC_FADD_NO_RTN">]>;
defm BUFFER_ATOMIC_ADD_F64 : MUBUF_Atomic<"fadd", f64, [Has<"ATOMIC_FADD_F64">], encodings = [OldBuffers]>;
defm BUFFER_ATOMIC_PK_ADD_F16 : MUBUF_Atomic<"fadd", v2f16, [Has<"ATOMIC_PK_ADD_F16">],
  [Predicate<[{ subtarget.has(Features::ATOMIC_PK_ADD_F16)
                  || subtarget.has(Features::ATOMIC_PK_ADD_F16_NO_RTN) }]>]>;
defm BUFFER_ATOMIC_PK_ADD_BF16 : MUBUF_Atomic<"fadd", v2bf16, [Has<"BUFFER_ATOMIC_PK_ADD_BF16">],
                                              encodings = [NewBuffers]>;
defm BUFFER_ATOMIC_FMIN : MUBUF_Atomic<"fmin", f32, [Has<"ATOMIC_FMIN_FMAX_F32">]>;
defm BUFFER_ATOMIC_FMAX : MUBUF_Atomic<"fmax", f32, [Has<"ATOMIC_FMIN_FMAX_F32">]>;
defm BUFFER_ATOMIC_MIN_F64 : MUBUF_Atomic<"fmin", f64, [Has<"ATOMIC_FMIN_FMAX_F64">], encodings = [OldBuffers]>;
defm BUFFER_ATOMIC_MAX_F64 : MUBUF_Atomic<"fmax", f64, [Has<"ATOMIC_FMIN_FMAX_F64">], encodings = [OldBuffers]>;
