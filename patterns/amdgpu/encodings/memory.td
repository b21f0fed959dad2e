// The opcodes of the data share and of vector memory (RDNA 3 and RDNA 4, 15.5 to 15.10).

// An operation, and what the hardware now calls it.
class Called<string operation, string mnemonic, string renamed = mnemonic> {
  string Operation = operation;
  string Mnemonic = mnemonic;
  string Renamed = renamed;
}

// Consecutive opcodes that both generations have.
multiclass Run<string unit, int first, list<Called> rows> {
  foreach index = !range(rows) in
    defm : Op<unit, rows[index].Operation, !add(first, index), mnemonic = rows[index].Mnemonic,
              renamed = rows[index].Renamed>;
}

//===- The data share ------------------------------------------------------------------------===//

multiclass Shared<string operation, int number> : Op<"DS", "DS_" # operation, number, mnemonic = "ds_" #
  !tolower(!subst("READ", "LOAD", !subst("WRITE", "STORE", !subst("2ST64_", "_2ADDR_STRIDE64_",
    !subst("D2_", "D_2ADDR_", !subst("E2_", "E_2ADDR_", operation))))))>;

// The form that gives the old value comes 32 later, and those for 64 bits 64 later.
multiclass SharedUpdate<string name, string type, int number, string renamed = name> {
  foreach width = [32, 64] in
    foreach returns = ["", "_RTN"] in {
      defvar ending = returns # "_" # type # width;
      defm : Op<"DS", "DS_" # name # ending, !add(number, !if(!empty(returns), 0, 32), !if(!eq(width, 64), 64, 0)),
                renamed = !tolower("DS_" # renamed # ending)>;
    }
}
defm : SharedUpdate<"ADD", "U", 0>;
defm : SharedUpdate<"SUB", "U", 1>;
defm : SharedUpdate<"INC", "U", 3>;
defm : SharedUpdate<"DEC", "U", 4>;
defm : SharedUpdate<"MIN", "I", 5>;
defm : SharedUpdate<"MAX", "I", 6>;
defm : SharedUpdate<"MIN", "U", 7>;
defm : SharedUpdate<"MAX", "U", 8>;
defm : SharedUpdate<"AND", "B", 9>;
defm : SharedUpdate<"OR", "B", 10>;
defm : SharedUpdate<"XOR", "B", 11>;
defm : SharedUpdate<"CMPSTORE", "B", 16>;
defm : SharedUpdate<"MIN", "F", 18, "MIN_NUM">;
defm : SharedUpdate<"MAX", "F", 19, "MAX_NUM">;

foreach width = [32, 64] in {
  defvar later = !if(!eq(width, 64), 64, 0);
  foreach index = [0, 1, 2] in {
    defvar addresses = ["", "2", "2ST64"][index];
    defm : Shared<"WRITE" # addresses # "_B" # width, !add(13, later, index)>;
    defm : Shared<"READ" # addresses # "_B" # width, !add(54, later, index)>;
  }
  defm : Op<"DS", "DS_WRXCHG_RTN_B" # width, !add(45, later), mnemonic = "ds_storexchg_rtn_b" # width>;
}
defm : Shared<"ADD_F32", 21>;
defm : Shared<"WRITE_B8", 30>;
defm : Shared<"WRITE_B16", 31>;
defm : Shared<"SWIZZLE_B32", 53>;
defm : Shared<"READ_I8", 57>;
defm : Shared<"READ_U8", 58>;
defm : Shared<"READ_I16", 59>;
defm : Shared<"READ_U16", 60>;
defm : Shared<"CONSUME", 61>;
defm : Shared<"APPEND", 62>;
defm : Shared<"ADD_RTN_F32", 121>;
defvar SharedHalves = ["WRITE_B8_D16_HI", "WRITE_B16_D16_HI", "READ_U8_D16", "READ_U8_D16_HI", "READ_I8_D16",
                       "READ_I8_D16_HI", "READ_U16_D16", "READ_U16_D16_HI"];
foreach index = !range(SharedHalves) in
  defm : Shared<SharedHalves[index], !add(160, index)>;
defm : Shared<"PERMUTE_B32", 178>;
defm : Shared<"BPERMUTE_B32", 179>;
defm : Shared<"WRITE_B96", 222>;
defm : Shared<"WRITE_B128", 223>;
defm : Shared<"READ_B96", 254>;
defm : Shared<"READ_B128", 255>;
defvar WaveSyncs = ["SEMA_RELEASE_ALL", "INIT", "SEMA_V", "SEMA_BR", "SEMA_P", "BARRIER"];
foreach index = !range(WaveSyncs) in
  defm : Op<"DS", !strconcat("DS_GWS_", WaveSyncs[index]), !add(24, index), Absent>;
defm : Op<"DS", "DS_ORDERED_COUNT", 63, Absent>;
defm : Op<"DS", "DS_ADD_GS_REG_RTN", 122, Absent>;
defm : Op<"DS", "DS_SUB_GS_REG_RTN", 123, Absent>;
defm : Op<"DS", "DS_BVH_STACK_RTN_B32", 173, Absent>;
defm : Op<"DS", "DS_PK_ADD_F16", Absent, 154>;
defm : Op<"DS", "DS_PK_ADD_BF16", Absent, 155>;
defm : Op<"DS", "DS_COND_SUB_RTN_U32", Absent, 168>;
defm : Op<"DS", "DS_PK_ADD_RTN_F16", Absent, 170>;
defm : Op<"DS", "DS_PK_ADD_RTN_BF16", Absent, 171>;

//===- Buffers, and flat, global and scratch memory ------------------------------------------===//

foreach index = 0...15 in {
  defvar direction = !if(!and(index, 4), "STORE", "LOAD");
  defvar halves = !if(!and(index, 8), "_D16", "");
  defvar components = "_" # !substr("XYZW", 0, !add(!and(index, 3), 1));
  defvar operation = direction # "_FORMAT" # halves # components;
  defvar mnemonic = !tolower(direction # halves # "_FORMAT" # components);
  defm : Op<"VMEM", operation, index, mnemonic = mnemonic>;
  defm : Op<"MTBUF", operation, index, !add(128, index), mnemonic>;
}

defm : Run<"VMEM", 16, [
  Called<"LOAD_UBYTE", "load_u8">, Called<"LOAD_SBYTE", "load_i8">, Called<"LOAD_USHORT", "load_u16">,
  Called<"LOAD_SSHORT", "load_i16">, Called<"LOAD_DWORD", "load_b32">, Called<"LOAD_DWORDX2", "load_b64">,
  Called<"LOAD_DWORDX3", "load_b96">, Called<"LOAD_DWORDX4", "load_b128">, Called<"STORE_BYTE", "store_b8">,
  Called<"STORE_SHORT", "store_b16">, Called<"STORE_DWORD", "store_b32">, Called<"STORE_DWORDX2", "store_b64">,
  Called<"STORE_DWORDX3", "store_b96">, Called<"STORE_DWORDX4", "store_b128">,
  Called<"LOAD_UBYTE_D16", "load_d16_u8">, Called<"LOAD_SBYTE_D16", "load_d16_i8">,
  Called<"LOAD_SHORT_D16", "load_d16_b16">, Called<"LOAD_UBYTE_D16_HI", "load_d16_hi_u8">,
  Called<"LOAD_SBYTE_D16_HI", "load_d16_hi_i8">, Called<"LOAD_SHORT_D16_HI", "load_d16_hi_b16">,
  Called<"STORE_BYTE_D16_HI", "store_d16_hi_b8">, Called<"STORE_SHORT_D16_HI", "store_d16_hi_b16">]>;

defm : Op<"VMEM", "BUFFER_GL0_INV", 43, Absent, "gl0_inv">;
defm : Op<"VMEM", "BUFFER_GL1_INV", 44, Absent, "gl1_inv">;
defm : Op<"VMEM", "GLOBAL_INV", Absent, 43, "inv">;
defm : Op<"VMEM", "GLOBAL_WB", Absent, 44, "wb">;

defvar Updates = [Called<"SWAP", "swap_b">, Called<"CMPSWAP", "cmpswap_b">, Called<"ADD", "add_u">,
  Called<"SUB", "sub_u">, Called<"SMIN", "min_i">, Called<"UMIN", "min_u">, Called<"SMAX", "max_i">,
  Called<"UMAX", "max_u">, Called<"AND", "and_b">, Called<"OR", "or_b">, Called<"XOR", "xor_b">,
  Called<"INC", "inc_u">, Called<"DEC", "dec_u">];
foreach index = !range(Updates) in {
  defvar operation = !strconcat("ATOMIC_", Updates[index].Operation);
  defvar mnemonic = !strconcat("atomic_", Updates[index].Mnemonic);
  // The subtraction that stops at zero is among those of 32 bits only.
  defm : Op<"VMEM", operation, !add(51, index, !ge(index, 4)), mnemonic = mnemonic # "32">;
  defm : Op<"VMEM", operation # "_X2", !add(65, index), mnemonic = mnemonic # "64">;
}
defm : Op<"VMEM", "ATOMIC_CSUB", 55, mnemonic = "atomic_csub_u32", renamed = "atomic_sub_clamp_u32">;
defm : Op<"VMEM", "ATOMIC_COND_SUB_U32", Absent, 80>;
defm : Op<"VMEM", "ATOMIC_FMIN", 81, mnemonic = "atomic_min_f32", renamed = "atomic_min_num_f32">;
defm : Op<"VMEM", "ATOMIC_FMAX", 82, mnemonic = "atomic_max_f32", renamed = "atomic_max_num_f32">;
defm : Op<"VMEM", "ATOMIC_ADD_F32", 86>;
foreach wave = Waves in {
  defm : Op<"VMEM", "LOAD_TR_B128_w" # wave.Lanes, Absent, 87, "load_tr_b128">;
  defm : Op<"VMEM", "LOAD_TR_B64_w" # wave.Lanes, Absent, 88, "load_tr_b64">;
}
defm : Op<"VMEM", "ATOMIC_PK_ADD_F16", Absent, 89>;
defm : Op<"VMEM", "ATOMIC_PK_ADD_BF16", Absent, 90>;
defm : Op<"VMEM", "ATOMIC_ORDERED_ADD_B64", Absent, 115>;

//===- Images --------------------------------------------------------------------------------===//

multiclass Images<int first, list<string> names> {
  foreach index = !range(names) in
    defm : Op<"MIMG", "IMAGE_" # names[index], !add(first, index)>;
}
defm : Images<0, ["LOAD", "LOAD_MIP"]>;
defm : Images<6, ["STORE", "STORE_MIP"]>;
defm : Images<10, ["ATOMIC_SWAP", "ATOMIC_CMPSWAP"]>;
defvar ImageUpdates = [Called<"ADD", "add_uint">, Called<"SUB", "sub_uint">, Called<"SMIN", "min_int">,
  Called<"UMIN", "min_uint">, Called<"SMAX", "max_int">, Called<"UMAX", "max_uint">, Called<"AND", "and">,
  Called<"OR", "or">, Called<"XOR", "xor">, Called<"INC", "inc_uint">, Called<"DEC", "dec_uint">];
foreach index = !range(ImageUpdates) in
  defm : Op<"MIMG", !strconcat("IMAGE_ATOMIC_", ImageUpdates[index].Operation), !add(12, index),
            renamed = !strconcat("image_atomic_", ImageUpdates[index].Mnemonic)>;
defm : Images<23, ["GET_RESINFO", "MSAA_LOAD", "BVH_INTERSECT_RAY", "BVH64_INTERSECT_RAY"]>;

// Each comes plain, with a depth to compare, with an offset, and with both.
class Samples<list<string> details> {
  list<string> Names = !listflatten(!foreach(offset, ["", "_O"], !listflatten(!foreach(compare, ["", "_C"],
    !foreach(detail, details, "SAMPLE" # compare # detail # offset)))));
}
defm : Images<27, Samples<["", "_D", "_L", "_B", "_LZ"]>.Names>;
defm : Images<47, !foreach(name, ["", "_L", "_B", "_LZ", "_C", "_C_LZ", "_O", "_LZ_O", "_C_LZ_O"], "GATHER4" # name)>;
defm : Images<56, ["GET_LOD"] # !foreach(name, Samples<["_D"]>.Names, name # "_G16")>;
defm : Images<64, Samples<["_CL", "_D_CL", "_B_CL"]>.Names>;
defm : Images<84, ["SAMPLE_C_D_CL_G16", "SAMPLE_D_CL_O_G16", "SAMPLE_C_D_CL_O_G16"]>;
defm : Images<95, ["SAMPLE_D_CL_G16"]
    # !foreach(name, ["_CL", "_B_CL", "_C_CL", "_C_L", "_C_B", "_C_B_CL"], "GATHER4" # name)>;
defvar FloatImageUpdates = ["ADD_FLT", "MIN_FLT", "MAX_FLT", "PK_ADD_F16", "PK_ADD_BF16"];
foreach index = !range(FloatImageUpdates) in
  defm : Op<"MIMG", !strconcat("IMAGE_ATOMIC_", FloatImageUpdates[index]), Absent, !add(131, index)>;
