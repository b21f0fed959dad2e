// Plain loads and stores, in the modes whose address is a register plus an immediate.

multiclass AccessMeans<string prefix, bit is_lds, dag base, list<int> spaces> {
  defvar address = (bv_add base, (bv_sext $offset, base));
  foreach access = Loads in {
    defvar name = prefix # "_" # !if(is_lds, access.LdsName, access.Name);
    defvar narrow = !cond(!ge(!find(access.Name, "BYTE"), 0): 8, !ge(!find(access.Name, "SHORT"), 0): 16, true: 0);
    defm : Means<name, !cond(
      !eq(narrow, 0): (memory_load address, access.Data.Size),
      !eq(!substr(access.Name, 0, 6), "LOAD_S"): (bv_sext (memory_load address, narrow), 32),
      true: (bv_zext (memory_load address, narrow), 32)), spaces>;
  }
  foreach access = Stores in {
    defvar width = !cond(!eq(access.Name, "STORE_BYTE"): 8, !eq(access.Name, "STORE_SHORT"): 16,
                         true: access.Data.Size);
    defm : Means<prefix # "_" # !if(is_lds, access.LdsName, access.Name),
                 (memory_store address, (bv_zext $data, width)), spaces>;
  }
}

// A flat address of global memory is its global one. Local and private addresses are others.
defvar InGlobalMemory = [GlobalSpace, ConstantSpace, Constant32Space];
defm : AccessMeans<"FLAT", false, (i64 $vaddr), [FlatSpace] # InGlobalMemory>;
defm : AccessMeans<"GLOBAL", false, (i64 $vaddr), InGlobalMemory>;
defm : AccessMeans<"SCRATCH", false, (i32 $vaddr), [PrivateSpace]>;
// With the `gds` bit, the instruction reaches the global data share instead.
foreach prefix = ["DS", "DS_LIMITED"] in
  defm : AccessMeans<prefix, true, (undefined_if $gds, (i32 $addr)), [LocalSpace]>;

defm : Means<"GLOBAL_LOAD_SHORT_D16_HI",
  (bv_concat (memory_load (bv_add (i64 $vaddr), (bv_sext $offset, 64)), 16), (bv_zext $old, 16)),
  InGlobalMemory>;

// gfx12's scalar loads of a byte use all bits of each part of the address (RDNA4, 8.1.1). Those of a short drop
// one bit of each, and a hook's meaning cannot say that its parts are even only for those.
defvar scalar_sum = (bv_add (i64 $sbase), (bv_sext $offset, 64));
defvar scalar_sum_of_three = (bv_add scalar_sum, (bv_zext $soffset, 64));
// Older CPUs, which have no such loads, count an offset in dwords. So these are no `Contract`s.
def : Meaning<(ScalarShortAddress $sbase, $offset), scalar_sum>;
def : Meaning<(ScalarShortSumAddress $sbase, $soffset, $offset), scalar_sum_of_three>;
foreach extend = [bv_sext, bv_zext] in {
  defvar name = "S_LOAD_" # !if(!eq(extend, bv_sext), "I8", "U8");
  defm : Means<name # "_IMM", (extend (memory_load scalar_sum, 8), 32), InGlobalMemory>;
  defm : Means<name # "_SGPR_IMM", (extend (memory_load scalar_sum_of_three, 8), 32), InGlobalMemory>;
}
