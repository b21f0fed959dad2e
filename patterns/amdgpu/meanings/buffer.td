// Buffer accesses: which operation, where, with what data and with what cache policy. The format of
// the data in memory is not stated.

def : Meaning<(BufferScalarOffset $a), (i32 $a)>;

//===- Cache policy --------------------------------------------------------------------------===//

// An instruction has these bits of an intrinsic's policy in the same places of `cpol`: glc, slc, dlc
// and scc, or from gfx12 on th and scope. Bit 0 of an atomic only asks for the old value.
def cache_bits : UnaryHelper<(bv_and $a, (bv_if IsGFX12Plus, (i32 0b11111), 0b10111))>;
def swizzle_bit : UnaryHelper<(bv_zext (bv_if IsGFX12Plus, (bv_bit $a, 6), (bv_bit $a, 3)), 32)>;
def without_bit_0 : UnaryHelper<(bv_and $a, -2)>;

//===- Vector accesses -----------------------------------------------------------------------===//

// `data` and `after` list the operands before the descriptor and after the offsets. An access without
// an index differs from one with the index 0, in how it checks the bounds.
class BufferAccessOf<string kind, dag read, dag data, dag index, dag offset, dag after> {
  dag Body = !setdagop(!con((ops "buffer " # kind, read), data, (ops $srsrc), index,
                            (ops offset, $soffset), after), memory_access);
}

multiclass BufferIntrinsicMeans<string name, string kind, dag data, bit reads, bit typed = false> {
  defvar format = !if(typed, (ops $format), (ops));
  defvar after = !con(format, !if(!and(reads, !size(data)), (ops (without_bit_0 (cache_bits $policy))),
                                  (ops (cache_bits $policy), (swizzle_bit $policy))));
  foreach flavor = RawFlavors # StructFlavors in {
    defvar record = "int_amdgcn_" # flavor # "_" # name;
    defvar index = !if(!ge(!find(flavor, "struct"), 0), (ops $index), (ops));
    def : Meaning<!setdagop(!con(data, (ops $srsrc), index, (ops $offset, $soffset), format, (ops $policy)),
                            !cast<Intrinsic>(record)),
                  BufferAccessOf<kind, !if(reads, (result_type), (bv_add 0, 0)),
                                 !if(!eq(!size(data), 2), (ops (bv_concat $expected, $data)), data),
                                 index, (i32 $offset), after>.Body> {
      let IsWhole = true;
    }
  }
}

defm : BufferIntrinsicMeans<"buffer_load", "LOAD", (ops), true>;
defm : BufferIntrinsicMeans<"atomic_buffer_load", "LOAD", (ops), true>;
defm : BufferIntrinsicMeans<"buffer_load_format", "LOAD_FORMAT", (ops), true>;
defm : BufferIntrinsicMeans<"tbuffer_load", "LOAD_FORMAT", (ops), true, true>;
defm : BufferIntrinsicMeans<"buffer_store", "STORE", (ops $data), false>;
defm : BufferIntrinsicMeans<"buffer_store_format", "STORE_FORMAT", (ops $data), false>;
defm : BufferIntrinsicMeans<"tbuffer_store", "STORE_FORMAT", (ops $data), false, true>;
foreach operation = ["swap", "add", "sub", "smin", "umin", "smax", "umax", "and", "or", "xor", "inc",
                     "dec", "fadd", "fmin", "fmax", "cond_sub_u32"] in
  defm : BufferIntrinsicMeans<"buffer_atomic_" # operation, !toupper(operation), (ops $data), true>;
defm : BufferIntrinsicMeans<"buffer_atomic_sub_clamp_u32", "CSUB", (ops $data), true>;
defm : BufferIntrinsicMeans<"buffer_atomic_cmpswap", "CMPSWAP", (ops $data, $expected), true>;

// The instruction's field is 12 bits wide, and 23 from gfx12 on. Where a hook splits the offset, its
// contract says nothing of that.
def immediate_offset : UnaryHelper<
  (undefined_if (bv_ult (bv_if IsGFX12Plus, (i32 0x7fffff), 0xfff), $a), $a)>;

// All that a meaning needs is in the name: BUFFER_ATOMIC_ADD_X2_VBUFFER_OFFEN_RTN.
class BufferMeaning<Instruction instruction> : Meaning<(instruction), (ops)> {
  defvar name = !cast<string>(instruction);
  defvar words = ["ATOMIC", "STORE", "FORMAT", "TBUFFER", "_OFFEN", "IDXEN", "BOTHEN", "_RTN"];
  defvar has = !foreach(word, words, !ge(!find(name, word), 0));
  defvar is_atomic = has[0];
  defvar is_store = has[1];
  defvar returns = has[7];

  defvar rest = !substr(name, !size("BUFFER_ATOMIC_"));
  defvar first_word = !substr(rest, 0, !find(rest, "_"));
  defvar is_float = !ge(!find(rest, "_F"), 0);
  defvar kind = !cond(!not(is_atomic): !if(is_store, "STORE", "LOAD") # !if(has[2], "_FORMAT", ""),
                      !eq(first_word, "PK"): "FADD",
                      !eq(first_word, "COND"): "COND_SUB_U32",
                      is_float: "F" # first_word,
                      true: first_word);

  defvar index = !cond(has[5]: (ops $vaddr), has[6]: (ops (bv_low_half $vaddr)), true: (ops));
  defvar offset = !cond(has[4]: (bv_add $vaddr, $offset), has[6]: (bv_add (bv_high_half $vaddr), $offset),
                        true: (immediate_offset $offset));
  defvar policy = !if(is_atomic, (ops (undefined_if (bv_ne (bv_bit $cpol, 0), returns), (without_bit_0 $cpol))),
                      (ops $cpol, $swz));
  let Body = BufferAccessOf<kind,
    !if(!or(is_store, !and(is_atomic, !not(returns))), (bv_add 0, 0), (result_type)),
    !cond(is_atomic: (ops $vdata_in), is_store: (ops $vdata), true: (ops)), index, offset,
    !con(!if(has[3], (ops $format), (ops)), policy)>.Body;
}

foreach instruction = !instances<VectorInst>("^T?BUFFER_.*_(OFFSET|OFFEN|IDXEN|BOTHEN)(_exact|_RTN)?$") in
  def : BufferMeaning<instruction>;

//===- Scalar loads --------------------------------------------------------------------------===//

// Before gfx12, a scalar load has only glc and dlc. The other bits are refused before selection.
def : Meaning<(SIsbuffer_load $srsrc, $offset, $policy),
              (memory_access "scalar buffer load", (result_type), $srsrc, $offset,
                             (bv_and $policy, (bv_if IsGFX12Plus, (i32 0b11111), 0b00101)))> {
  let IsWhole = true;
}

// The offset in bytes that an instruction's field gives.
def scalar_immediate : UnaryHelper<(bv_if IsGFX8Plus,
  (undefined_if (bv_ule (bv_if IsGFX12Plus, (i32 0x800000), 0x100000), $a), $a),
  (undefined_if (bv_ult 0xff, $a), (bv_shl $a, 2)))>;

multiclass ScalarLoadMeans<string name, dag offset>
    : Means<"S_BUFFER_LOAD_" # name, (memory_access "scalar buffer load", (result_type), $sbase, offset, $cpol)>;

// gfx12 brought these sizes, and has only the first two forms.
defvar NewScalarSizes = ["DWORDX3", "U8", "I8", "U16", "I16"];
defvar OldScalarSizes = !foreach(dwords, !listremove(ScalarLoadSizes, [3]), DwordName<dwords>.Name);
foreach size = OldScalarSizes # NewScalarSizes in {
  defm : ScalarLoadMeans<size # "_IMM", (scalar_immediate $offset)>;
  defm : ScalarLoadMeans<size # "_SGPR_IMM", (bv_add $soffset, $offset)>;
}
foreach size = OldScalarSizes in {
  defm : ScalarLoadMeans<size # "_IMM_ci", (bv_shl $offset, 2)>;
  defm : ScalarLoadMeans<size # "_SGPR", (i32 $soffset)>;
}
