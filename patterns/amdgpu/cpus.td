// The CPUs, the features that `--mattr` names, and which CPUs have each.
//
// A CPU's version is its name read as a hexadecimal number: that of gfx90a is 0x90a.

class Versions<int first, int last = first> {
  int First = first;
  int Last = last;
}
class Since<int first> : Versions<first, 0xffff>;

// `constant` is its name in `Features`, and in `Has`.
class Feature<string constant, string name, list<Versions> cpus = []> : SubtargetFeature<name, constant> {
  list<Versions> Cpus = cpus;
}

defvar AllFeatures = [
  // Instruction sets.
  Feature<"CI_INSTS", "ci-insts", [Since<0x700>]>,
  Feature<"GFX8_INSTS", "gfx8-insts", [Since<0x800>]>,
  Feature<"GFX9_INSTS", "gfx9-insts", [Since<0x900>]>,
  Feature<"GFX10_INSTS", "gfx10-insts", [Since<0x1000>]>,
  Feature<"GFX11_INSTS", "gfx11-insts", [Since<0x1100>]>,
  Feature<"GFX90A_INSTS", "gfx90a-insts", [Versions<0x90a>, Versions<0x940, 0x942>]>,
  Feature<"GFX940_INSTS", "gfx940-insts", [Versions<0x940, 0x942>]>,
  Feature<"GFX10_3_INSTS", "gfx10-3-insts", [Since<0x1030>]>,
  Feature<"GFX10_A_ENCODING", "gfx10_a-encoding", [Since<0x1013>]>,
  Feature<"GFX10_B_ENCODING", "gfx10_b-encoding", [Since<0x1030>]>,

  // Arithmetic.
  Feature<"INSTS_16_BIT", "16-bit-insts", [Since<0x800>]>,
  Feature<"TRUE16", "true16", [Since<0x1100>]>,
  Feature<"REAL_TRUE16", "real-true16">,
  Feature<"VOP3P", "vop3p", [Since<0x900>]>,
  Feature<"VOP3_LITERAL", "vop3-literal", [Since<0x1000>]>,
  Feature<"ADD_NO_CARRY", "add-no-carry-insts", [Since<0x900>]>,
  Feature<"INT_CLAMP", "int-clamp-insts", [Since<0x800>]>,
  Feature<"INV_2PI_INLINE_IMM", "inv-2pi-inline-imm", [Since<0x800>]>,
  Feature<"FAST_FMAF", "fast-fmaf",
          [Versions<0x600>, Versions<0x701>, Versions<0x702>, Versions<0x801>, Since<0x900>]>,
  Feature<"MAD_MAC_F32", "mad-mac-f32-insts", [Versions<0x600, 0x90c>, Versions<0x1010, 0x1013>]>,
  Feature<"MAD_MIX", "mad-mix-insts", [Versions<0x900>, Versions<0x902>, Versions<0x909>, Versions<0x90c>]>,
  Feature<"FMA_MIX", "fma-mix-insts", [Versions<0x904, 0x908>, Versions<0x90a>, Since<0x940>]>,
  Feature<"FMAC_F64", "fmacf64-inst", [Versions<0x90a>, Versions<0x940, 0x942>]>,
  Feature<"DL_INSTS", "dl-insts", [Versions<0x906>, Versions<0x908>, Versions<0x90a>, Since<0x940>]>,
  Feature<"PACKED_FP32", "packed-fp32-ops", [Versions<0x90a>, Versions<0x940, 0x942>]>,
  Feature<"SALU_FLOAT", "salu-float", [Since<0x1150>]>,
  Feature<"PSEUDO_SCALAR_TRANS", "pseudo-scalar-trans", [Since<0x1200>]>,
  Feature<"TRIG_REDUCED_RANGE", "trig-reduced-range", [Versions<0x600, 0x8ff>]>,
  Feature<"MAD_INTRA_FWD_BUG", "mad-intra-fwd-bug", [Versions<0x1100, 0x1103>]>,
  Feature<"DOT1", "dot1-insts",
    [Versions<0x906>, Versions<0x908>, Versions<0x90a>, Versions<0x940, 0x942>, Versions<0x1011>,
     Versions<0x1012>, Versions<0x1030, 0x10ff>]>,
  Feature<"DOT2", "dot2-insts",
    [Versions<0x906>, Versions<0x908>, Versions<0x90a>, Versions<0x940, 0x942>, Versions<0x1011>,
     Versions<0x1012>, Versions<0x1030, 0x10ff>]>,
  Feature<"DOT3", "dot3-insts", [Versions<0x908>, Versions<0x90a>, Versions<0x940, 0x942>]>,
  Feature<"DOT4", "dot4-insts", [Versions<0x908>, Versions<0x90a>, Versions<0x940, 0x942>]>,
  Feature<"DOT5", "dot5-insts",
    [Versions<0x908>, Versions<0x90a>, Versions<0x940, 0x942>, Versions<0x1011>, Versions<0x1012>,
     Versions<0x1030, 0x11ff>]>,
  Feature<"DOT6", "dot6-insts",
    [Versions<0x908>, Versions<0x90a>, Versions<0x940, 0x942>, Versions<0x1011>, Versions<0x1012>,
     Versions<0x1030, 0x10ff>]>,
  Feature<"DOT7", "dot7-insts",
    [Versions<0x906>, Versions<0x908>, Versions<0x90a>, Versions<0x940, 0x942>, Versions<0x1011>,
     Versions<0x1012>, Since<0x1030>]>,
  Feature<"DOT8", "dot8-insts", [Since<0x1100>]>,
  Feature<"DOT9", "dot9-insts", [Since<0x1100>]>,
  Feature<"DOT10", "dot10-insts",
    [Versions<0x906>, Versions<0x908>, Versions<0x90a>, Versions<0x940, 0x942>, Versions<0x1011>,
     Versions<0x1012>, Since<0x1030>]>,
  Feature<"DOT11", "dot11-insts", [Since<0x1200>]>,
  Feature<"MAI", "mai-insts", [Versions<0x908>, Versions<0x90a>, Versions<0x940, 0x942>]>,
  Feature<"FP8", "fp8-insts", [Versions<0x940, 0x942>]>,
  Feature<"FP8_CONVERSION", "fp8-conversion-insts", [Versions<0x940, 0x942>, Since<0x1200>]>,

  // Lanes and registers.
  Feature<"WAVE32", "wavefrontsize32">,
  Feature<"WAVE64", "wavefrontsize64", [Versions<0, 0xfff>]>,
  Feature<"DPP", "dpp", [Since<0x800>]>,
  Feature<"DPP8", "dpp8", [Since<0x1000>]>,
  Feature<"MOVREL", "movrel", [Versions<0, 0x8ff>, Since<0x1000>]>,
  Feature<"VGPR_INDEX_MODE", "vgpr-index-mode", [Versions<0x800, 0xfff>]>,
  Feature<"CU_MODE", "cumode">,
  Feature<"TG_SPLIT", "tgsplit">,
  Feature<"MORE_VGPRS", "allocate1_5xvgprs",
          [Versions<0x1100>, Versions<0x1101>, Versions<0x1151>, Since<0x1200>]>,

  // Memory.
  Feature<"FLAT", "flat-address-space", [Since<0x700>]>,
  Feature<"FLAT_GLOBAL", "flat-global-insts", [Since<0x900>]>,
  Feature<"FLAT_SCRATCH", "flat-scratch-insts", [Since<0x900>]>,
  Feature<"FLAT_OFFSETS", "flat-inst-offsets", [Since<0x900>]>,
  Feature<"FLAT_FOR_GLOBAL", "flat-for-global">,
  Feature<"ENABLE_FLAT_SCRATCH", "enable-flat-scratch">,
  Feature<"FLAT_SEGMENT_OFFSET_BUG", "flat-segment-offset-bug", [Versions<0x1010, 0x1013>]>,
  Feature<"NEGATIVE_SCRATCH_OFFSET_BUG", "negative-scratch-offset-bug", [Versions<0x900, 0xfff>]>,
  Feature<"NEGATIVE_UNALIGNED_SCRATCH_OFFSET_BUG", "negative-unaligned-scratch-offset-bug",
          [Versions<0x1010, 0x1013>]>,
  Feature<"APERTURE_REGS", "aperture-regs", [Since<0x900>]>,
  Feature<"UNALIGNED_ACCESS_MODE", "unaligned-access-mode">,
  Feature<"UNALIGNED_BUFFER_ACCESS", "unaligned-buffer-access", [Since<0x700>]>,
  Feature<"UNALIGNED_DS_ACCESS", "unaligned-ds-access", [Since<0x900>]>,
  Feature<"UNALIGNED_SCRATCH_ACCESS", "unaligned-scratch-access">,
  Feature<"LDS_MISALIGNED_BUG", "lds-misaligned-bug", [Versions<0x1010, 0x1013>]>,
  Feature<"LDS_16_BANKS", "ldsbankcount16",
          [Versions<0x702>, Versions<0x703>, Versions<0x705>, Versions<0x810>]>,
  Feature<"DS128", "enable-ds128", [Since<0>]>,
  Feature<"UNSAFE_DS_OFFSET_FOLDING", "unsafe-ds-offset-folding">,
  Feature<"PRIVATE_ELEMENT_8", "max-private-element-size-8">,
  Feature<"PRIVATE_ELEMENT_16", "max-private-element-size-16">,
  Feature<"GDS", "gds", [Versions<0, 0x909>, Versions<0x90c>, Versions<0x1000, 0x11ff>]>,
  Feature<"GWS", "gws", [Versions<0, 0x11ff>]>,
  Feature<"SCALAR_DWORDX3_LOADS", "scalar-dwordx3-loads", [Since<0x1200>]>,
  Feature<"RESTRICTED_SOFFSET", "restricted-soffset", [Since<0x1200>]>,
  Feature<"UNPACKED_D16", "unpacked-d16-vmem", [Versions<0x801, 0x805>]>,
  Feature<"SRAMECC_SUPPORT", "sramecc-support",
          [Versions<0x906>, Versions<0x908>, Versions<0x90a>, Versions<0x940, 0x942>]>,
  Feature<"SRAMECC", "sramecc">,
  Feature<"XNACK_SUPPORT", "xnack-support", [Versions<0x801>, Versions<0x810, 0x1013>]>,
  Feature<"XNACK", "xnack">,

  Feature<"PRECISE_MEMORY", "precise-memory">,

  // Float atomics.
  Feature<"ATOMIC_FADD_RTN", "atomic-fadd-rtn-insts",
          [Versions<0x90a>, Versions<0x940, 0x942>, Since<0x1100>]>,
  Feature<"ATOMIC_FADD_NO_RTN", "atomic-fadd-no-rtn-insts",
          [Versions<0x908>, Versions<0x90a>, Versions<0x940, 0x942>, Since<0x1100>]>,
  Feature<"ATOMIC_FADD_F64", "flat-buffer-global-fadd-f64-inst", [Versions<0x90a>, Versions<0x940, 0x942>]>,
  Feature<"FLAT_ATOMIC_FADD_F32", "flat-atomic-fadd-f32-inst", [Versions<0x940, 0x942>, Since<0x1100>]>,
  Feature<"ATOMIC_PK_ADD_F16", "atomic-buffer-global-pk-add-f16-insts",
          [Versions<0x90a>, Versions<0x940, 0x942>, Since<0x1200>]>,
  Feature<"ATOMIC_PK_ADD_F16_NO_RTN", "atomic-buffer-global-pk-add-f16-no-rtn-insts", [Versions<0x908>]>,
  Feature<"BUFFER_ATOMIC_PK_ADD_BF16", "atomic-buffer-pk-add-bf16-inst", [Since<0x1200>]>,
  Feature<"GLOBAL_ATOMIC_PK_ADD_BF16", "atomic-global-pk-add-bf16-inst",
          [Versions<0x940, 0x942>, Since<0x1200>]>,
  Feature<"FLAT_ATOMIC_PK_ADD_16", "atomic-flat-pk-add-16-insts", [Versions<0x940, 0x942>, Since<0x1200>]>,
  Feature<"DS_ATOMIC_PK_ADD_16", "atomic-ds-pk-add-16-insts", [Versions<0x940, 0x942>, Since<0x1200>]>,
  Feature<"ATOMIC_FMIN_FMAX_F32", "atomic-fmin-fmax-global-f32", [Versions<0x600, 0x7ff>, Since<0x1000>]>,
  Feature<"ATOMIC_FMIN_FMAX_F64", "atomic-fmin-fmax-global-f64",
    [Versions<0x600, 0x7ff>, Versions<0x90a>, Versions<0x940, 0x942>, Versions<0x1000, 0x10ff>]>,
  Feature<"FLAT_ATOMIC_FMIN_FMAX_F32", "atomic-fmin-fmax-flat-f32", [Versions<0x700, 0x7ff>, Since<0x1000>]>,
  Feature<"FLAT_ATOMIC_FMIN_FMAX_F64", "atomic-fmin-fmax-flat-f64",
    [Versions<0x700, 0x7ff>, Versions<0x90a>, Versions<0x940, 0x942>, Versions<0x1000, 0x10ff>]>,
  Feature<"ATOMIC_CSUB_NO_RTN", "atomic-csub-no-rtn-insts">,

  // Images.
  Feature<"IMAGE_INSTS", "image-insts", [Versions<0x600, 0x90c>, Since<0x1000>]>,
  Feature<"EXTENDED_IMAGE_INSTS", "extended-image-insts",
          [Versions<0x600, 0x909>, Versions<0x90c>, Since<0x1000>]>,
  Feature<"A16", "a16", [Since<0x900>]>,
  Feature<"G16", "g16", [Since<0x1000>]>,
  Feature<"R128_A16", "r128-a16", [Versions<0x900, 0xfff>]>,
  Feature<"NSA", "nsa-encoding", [Since<0x1000>]>,
  Feature<"PARTIAL_NSA", "partial-nsa-encoding", [Since<0x1100>]>,
  Feature<"IMAGE_GATHER4_D16_BUG", "image-gather4-d16-bug", [Versions<0x810, 0x909>, Versions<0x90c>]>,
  Feature<"IMAGE_STORE_D16_BUG", "image-store-d16-bug", [Versions<0x810>]>,
  Feature<"MSAA_LOAD_DST_SEL_BUG", "msaa-load-dst-sel-bug", [Versions<0x1100, 0x1103>]>,
  Feature<"PRT_STRICT_NULL", "enable-prt-strict-null", [Since<0>]>,
  Feature<"DEFAULT_COMPONENT_BROADCAST", "default-component-broadcast", [Since<0x1200>]>,

  // Hazards.
  Feature<"TRANS_USE_HAZARD", "valu-trans-use-hazard", [Versions<0x1100, 0x1103>]>,

  // Launching, timers and traps.
  Feature<"ARCHITECTED_FLAT_SCRATCH", "architected-flat-scratch", [Versions<0x940, 0x942>, Since<0x1100>]>,
  Feature<"ARCHITECTED_SGPRS", "architected-sgprs", [Since<0x1200>]>,
  Feature<"USER_SGPR_INIT_16_BUG", "user-sgpr-init16-bug", [Versions<0x1100>, Versions<0x1102>]>,
  Feature<"PACKED_TID", "packed-tid", [Versions<0x90a>, Versions<0x940, 0x942>, Since<0x1100>]>,
  Feature<"S_MEMTIME", "s-memtime-inst", [Versions<0x600, 0x10ff>]>,
  Feature<"S_MEMREALTIME", "s-memrealtime", [Versions<0x800, 0x10ff>]>,
  Feature<"SHADER_CYCLES", "shader-cycles-register", [Versions<0x1030, 0x11ff>]>,
  Feature<"SHADER_CYCLES_HI_LO", "shader-cycles-hi-lo-registers", [Since<0x1200>]>,
  Feature<"TRAP_HANDLER", "trap-handler">,
  Feature<"PRIV_ENABLED_TRAP2_NOP_BUG", "priv-enabled-trap2-nop-bug", [Versions<0x1100, 0x1103>]>];

// A library may have functions for these, and call them only on the CPUs that have them.
class InstructionSet<string constant> {
  Feature Id = !head(!filter(it, AllFeatures, !eq(it.FieldName, constant)));
}
foreach constant = ["GFX8_INSTS", "GFX9_INSTS", "GFX10_INSTS", "GFX11_INSTS", "DPP", "INSTS_16_BIT", "DOT1",
                    "DOT2", "DOT3", "DOT4", "DOT5", "DOT6", "DOT7", "DOT8", "EXTENDED_IMAGE_INSTS",
                    "S_MEMREALTIME", "S_MEMTIME", "GWS"] in
  def : InstructionSet<constant>;
def INSTRUCTION_SETS : GenericTable {
  let FilterClass = "InstructionSet";
  let Fields = ["Id"];
}

// The other features of LLVM 19. Only later passes read them, or the generation decides.
foreach name = [
  "DumpCode", "agent-scope-fine-grained-remote-memory-atomics", "auto-waitcnt-before-barrier",
  "back-off-barrier", "default-component-zero",
  "dpp-64bit", "dpp-src1-sgpr", "ds-src2-insts", "dumpcode", "fast-denormal-f32", "fmaf",
  "force-store-sc0-sc1", "fp64", "full-rate-64-ops", "gcn3-encoding", "get-wave-id-inst", "gfx10",
  "gfx11", "gfx12", "gfx12-insts", "gfx7-gfx8-gfx9-insts", "gfx9",
  "half-rate-64-ops", "inst-fwd-prefetch-bug", "kernarg-preload", "lds-branch-vmem-war-hazard",
  "ldsbankcount32", "load-store-opt", "localmemorysize32768", "localmemorysize65536",
  "max-hard-clause-length-32", "max-hard-clause-length-63", "max-private-element-size-4",
  "memory-atomic-fadd-f32-denormal-support", "mfma-inline-literal-bug", "mimg-r128", "no-data-dep-hazard",
  "no-sdst-cmpx", "nsa-clause-bug", "nsa-to-vmem-bug", "offset-3f-bug", "pk-fmac-f16-inst",
  "promote-alloca", "required-export-priority", "requires-cov6", "scalar-atomics",
  "scalar-flat-scratch-insts", "scalar-stores", "sdwa", "sdwa-mav", "sdwa-omod", "sdwa-out-mods-vopc",
  "sdwa-scalar", "sdwa-sdst", "sea-islands", "sgpr-init-bug", "si-scheduler",
  "smem-to-vector-write-hazard", "southern-islands",
  "vcmpx-exec-war-hazard", "vcmpx-permlane-hazard", "vgpr-singleuse-hint", "vmem-to-scalar-write-hazard",
  "vmem-write-vgpr-in-order", "volcanic-islands", "vopd", "vscnt", "wavefrontsize16"] in
  def : SubtargetFeature<name>;

class Gpu<string name, int version, list<string> more = [], list<string> less = []> : Processor<name,
  !filter(feature, AllFeatures, !and(
    !empty(!filter(other, less, !eq(other, feature.FieldName))),
    !or(!not(!empty(!filter(other, more, !eq(other, feature.FieldName)))),
      !not(!empty(!filter(range, feature.Cpus, !and(!le(range.First, version), !le(version, range.Last))))))))> {
  bits<16> Version = version;
  // It stands for a family, and is not another name of the CPU with its version.
  bit IsFamily = !ge(!find(name, "-generic"), 0);
}

def GPUS : GenericTable {
  let FilterClass = "Gpu";
  let Fields = ["Name", "Version", "IsFamily", "Features"];
}

// Another name has a version with its features. No real GPU is 0x901 or 0.
defvar AllGpus = [
  Gpu<"gfx600", 0x600>, Gpu<"gfx601", 0x601>, Gpu<"gfx602", 0x602>, Gpu<"gfx700", 0x700>,
  Gpu<"gfx701", 0x701>, Gpu<"gfx702", 0x702>, Gpu<"gfx703", 0x703>, Gpu<"gfx704", 0x704>,
  Gpu<"gfx705", 0x705>, Gpu<"gfx801", 0x801>, Gpu<"gfx802", 0x802>, Gpu<"gfx803", 0x803>,
  Gpu<"gfx805", 0x805>, Gpu<"gfx810", 0x810>, Gpu<"gfx900", 0x900>, Gpu<"gfx902", 0x902>,
  Gpu<"gfx904", 0x904>, Gpu<"gfx906", 0x906>, Gpu<"gfx908", 0x908>, Gpu<"gfx909", 0x909>,
  Gpu<"gfx90a", 0x90a>, Gpu<"gfx90c", 0x90c>, Gpu<"gfx940", 0x940>, Gpu<"gfx941", 0x941>,
  Gpu<"gfx942", 0x942>, Gpu<"gfx1010", 0x1010>, Gpu<"gfx1011", 0x1011>, Gpu<"gfx1012", 0x1012>,
  Gpu<"gfx1013", 0x1013>, Gpu<"gfx1030", 0x1030>, Gpu<"gfx1031", 0x1031>, Gpu<"gfx1032", 0x1032>,
  Gpu<"gfx1033", 0x1033>, Gpu<"gfx1034", 0x1034>, Gpu<"gfx1035", 0x1035>, Gpu<"gfx1036", 0x1036>,
  Gpu<"gfx1100", 0x1100>, Gpu<"gfx1101", 0x1101>, Gpu<"gfx1102", 0x1102>, Gpu<"gfx1103", 0x1103>,
  Gpu<"gfx1150", 0x1150>, Gpu<"gfx1151", 0x1151>, Gpu<"gfx1152", 0x1152>, Gpu<"gfx1200", 0x1200>,
  Gpu<"gfx1201", 0x1201>, Gpu<"tahiti", 0x600>, Gpu<"pitcairn", 0x601>, Gpu<"verde", 0x601>,
  Gpu<"hainan", 0x602>, Gpu<"oland", 0x602>, Gpu<"kaveri", 0x700>, Gpu<"hawaii", 0x701>,
  Gpu<"kabini", 0x703>, Gpu<"mullins", 0x703>, Gpu<"bonaire", 0x704>, Gpu<"carrizo", 0x801>,
  Gpu<"iceland", 0x802>, Gpu<"tonga", 0x802>, Gpu<"fiji", 0x803>, Gpu<"polaris10", 0x803>,
  Gpu<"polaris11", 0x803>, Gpu<"tongapro", 0x805>, Gpu<"stoney", 0x810>, Gpu<"gfx9-generic", 0x901>,
  Gpu<"gfx10-1-generic", 0x1010>, Gpu<"gfx10-3-generic", 0x1030>,
  Gpu<"gfx11-generic", 0x1100, less = ["MORE_VGPRS"]>, Gpu<"gfx12-generic", 0x1200>, Gpu<"generic", 0>,
  Gpu<"generic-hsa", 0, more = ["FLAT"]>];
