//! The features that `--mattr` names, and the CPUs that have each.
//!
//! A CPU is its version read as a hexadecimal number: gfx90a is `0x90a`.

macro_rules! features {
    ($($constant:ident $name:literal $([$versions:pat])?;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Bit { $($constant),* }

        bitflags::bitflags! {
            /// The features that bear on selection.
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            pub struct Features: u128 {
                $(#[doc = concat!("`", $name, "`")] const $constant = 1 << Bit::$constant as u32;)*
            }
        }

        const NAMED: &[(&str, Features)] = &[$(($name, Features::$constant)),*];

        impl Features {
            pub(super) fn of_version(version: u16) -> Self {
                let mut features = Self::empty();
                $($(features.set(Self::$constant, matches!(version, $versions));)?)*
                features
            }
        }
    };
}

features! {
    // Instruction sets.
    CI_INSTS "ci-insts" [0x700..];
    GFX8_INSTS "gfx8-insts" [0x800..];
    GFX9_INSTS "gfx9-insts" [0x900..];
    GFX90A_INSTS "gfx90a-insts" [0x90a | 0x940..=0x942];
    GFX940_INSTS "gfx940-insts" [0x940..=0x942];
    GFX10_3_INSTS "gfx10-3-insts" [0x1030..];
    GFX10_A_ENCODING "gfx10_a-encoding" [0x1013..];
    GFX10_B_ENCODING "gfx10_b-encoding" [0x1030..];
    // Arithmetic.
    INSTS_16_BIT "16-bit-insts" [0x800..];
    TRUE16 "true16" [0x1100..];
    REAL_TRUE16 "real-true16";
    VOP3P "vop3p" [0x900..];
    VOP3_LITERAL "vop3-literal" [0x1000..];
    ADD_NO_CARRY "add-no-carry-insts" [0x900..];
    INT_CLAMP "int-clamp-insts" [0x800..];
    INV_2PI_INLINE_IMM "inv-2pi-inline-imm" [0x800..];
    FAST_FMAF "fast-fmaf" [0x600 | 0x701 | 0x702 | 0x801 | 0x900..];
    MAD_MAC_F32 "mad-mac-f32-insts" [0x600..=0x90c | 0x1010..=0x1013];
    MAD_MIX "mad-mix-insts" [0x900 | 0x902 | 0x909 | 0x90c];
    FMA_MIX "fma-mix-insts" [0x904..=0x908 | 0x90a | 0x940..];
    FMAC_F64 "fmacf64-inst" [0x90a | 0x940..=0x942];
    DL_INSTS "dl-insts" [0x906 | 0x908 | 0x90a | 0x940..];
    PACKED_FP32 "packed-fp32-ops" [0x90a | 0x940..=0x942];
    SALU_FLOAT "salu-float" [0x1150..];
    PSEUDO_SCALAR_TRANS "pseudo-scalar-trans" [0x1200..];
    TRIG_REDUCED_RANGE "trig-reduced-range" [0x600..0x900];
    MAD_INTRA_FWD_BUG "mad-intra-fwd-bug" [0x1100..=0x1103];
    DOT1 "dot1-insts" [0x906 | 0x908 | 0x90a | 0x940..=0x942 | 0x1011 | 0x1012 | 0x1030..0x1100];
    DOT2 "dot2-insts" [0x906 | 0x908 | 0x90a | 0x940..=0x942 | 0x1011 | 0x1012 | 0x1030..0x1100];
    DOT7 "dot7-insts" [0x906 | 0x908 | 0x90a | 0x940..=0x942 | 0x1011 | 0x1012 | 0x1030..];
    DOT8 "dot8-insts" [0x1100..];
    DOT9 "dot9-insts" [0x1100..];
    DOT10 "dot10-insts" [0x906 | 0x908 | 0x90a | 0x940..=0x942 | 0x1011 | 0x1012 | 0x1030..];
    DOT11 "dot11-insts" [0x1200..];
    MAI "mai-insts" [0x908 | 0x90a | 0x940..=0x942];
    FP8 "fp8-insts" [0x940..=0x942];
    FP8_CONVERSION "fp8-conversion-insts" [0x940..=0x942 | 0x1200..];
    // Lanes and registers.
    WAVE32 "wavefrontsize32";
    WAVE64 "wavefrontsize64" [..0x1000];
    DPP "dpp" [0x800..];
    DPP8 "dpp8" [0x1000..];
    MOVREL "movrel" [..0x900 | 0x1000..];
    VGPR_INDEX_MODE "vgpr-index-mode" [0x800..0x1000];
    CU_MODE "cumode";
    MORE_VGPRS "allocate1_5xvgprs" [0x1100 | 0x1101 | 0x1151 | 0x1200..];
    // Memory.
    FLAT "flat-address-space" [0x700..];
    FLAT_GLOBAL "flat-global-insts" [0x900..];
    FLAT_SCRATCH "flat-scratch-insts" [0x900..];
    FLAT_OFFSETS "flat-inst-offsets" [0x900..];
    FLAT_FOR_GLOBAL "flat-for-global";
    ENABLE_FLAT_SCRATCH "enable-flat-scratch";
    FLAT_SEGMENT_OFFSET_BUG "flat-segment-offset-bug" [0x1010..=0x1013];
    NEGATIVE_SCRATCH_OFFSET_BUG "negative-scratch-offset-bug" [0x900..0x1000];
    NEGATIVE_UNALIGNED_SCRATCH_OFFSET_BUG "negative-unaligned-scratch-offset-bug" [0x1010..=0x1013];
    APERTURE_REGS "aperture-regs" [0x900..];
    UNALIGNED_ACCESS_MODE "unaligned-access-mode";
    UNALIGNED_BUFFER_ACCESS "unaligned-buffer-access" [0x700..];
    UNALIGNED_DS_ACCESS "unaligned-ds-access" [0x900..];
    UNALIGNED_SCRATCH_ACCESS "unaligned-scratch-access";
    LDS_MISALIGNED_BUG "lds-misaligned-bug" [0x1010..=0x1013];
    LDS_16_BANKS "ldsbankcount16" [0x702 | 0x703 | 0x705 | 0x810];
    DS128 "enable-ds128" [_];
    UNSAFE_DS_OFFSET_FOLDING "unsafe-ds-offset-folding";
    PRIVATE_ELEMENT_8 "max-private-element-size-8";
    PRIVATE_ELEMENT_16 "max-private-element-size-16";
    GDS "gds" [..0x90a | 0x90c | 0x1000..0x1200];
    GWS "gws" [..0x1200];
    SCALAR_DWORDX3_LOADS "scalar-dwordx3-loads" [0x1200..];
    RESTRICTED_SOFFSET "restricted-soffset" [0x1200..];
    UNPACKED_D16 "unpacked-d16-vmem" [0x801..=0x805];
    SRAMECC_SUPPORT "sramecc-support" [0x906 | 0x908 | 0x90a | 0x940..=0x942];
    SRAMECC "sramecc";
    XNACK_SUPPORT "xnack-support" [0x801 | 0x810..=0x1013];
    XNACK "xnack";
    // Float atomics.
    ATOMIC_FADD_RTN "atomic-fadd-rtn-insts" [0x90a | 0x940..=0x942 | 0x1100..];
    ATOMIC_FADD_NO_RTN "atomic-fadd-no-rtn-insts" [0x908 | 0x90a | 0x940..=0x942 | 0x1100..];
    ATOMIC_FADD_F64 "flat-buffer-global-fadd-f64-inst" [0x90a | 0x940..=0x942];
    FLAT_ATOMIC_FADD_F32 "flat-atomic-fadd-f32-inst" [0x940..=0x942 | 0x1100..];
    ATOMIC_PK_ADD_F16 "atomic-buffer-global-pk-add-f16-insts" [0x90a | 0x940..=0x942 | 0x1200..];
    ATOMIC_PK_ADD_F16_NO_RTN "atomic-buffer-global-pk-add-f16-no-rtn-insts" [0x908];
    BUFFER_ATOMIC_PK_ADD_BF16 "atomic-buffer-pk-add-bf16-inst" [0x1200..];
    GLOBAL_ATOMIC_PK_ADD_BF16 "atomic-global-pk-add-bf16-inst" [0x940..=0x942 | 0x1200..];
    FLAT_ATOMIC_PK_ADD_16 "atomic-flat-pk-add-16-insts" [0x940..=0x942 | 0x1200..];
    DS_ATOMIC_PK_ADD_16 "atomic-ds-pk-add-16-insts" [0x940..=0x942 | 0x1200..];
    ATOMIC_FMIN_FMAX_F32 "atomic-fmin-fmax-global-f32" [0x600..0x800 | 0x1000..];
    ATOMIC_FMIN_FMAX_F64 "atomic-fmin-fmax-global-f64"
        [0x600..0x800 | 0x90a | 0x940..=0x942 | 0x1000..0x1100];
    FLAT_ATOMIC_FMIN_FMAX_F32 "atomic-fmin-fmax-flat-f32" [0x700..0x800 | 0x1000..];
    FLAT_ATOMIC_FMIN_FMAX_F64 "atomic-fmin-fmax-flat-f64"
        [0x700..0x800 | 0x90a | 0x940..=0x942 | 0x1000..0x1100];
    ATOMIC_CSUB_NO_RTN "atomic-csub-no-rtn-insts";
    // Images.
    IMAGE_INSTS "image-insts" [0x600..=0x90c | 0x1000..];
    EXTENDED_IMAGE_INSTS "extended-image-insts" [0x600..=0x909 | 0x90c | 0x1000..];
    A16 "a16" [0x900..];
    G16 "g16" [0x1000..];
    R128_A16 "r128-a16" [0x900..0x1000];
    NSA "nsa-encoding" [0x1000..];
    PARTIAL_NSA "partial-nsa-encoding" [0x1100..];
    IMAGE_GATHER4_D16_BUG "image-gather4-d16-bug" [0x810..=0x909 | 0x90c];
    IMAGE_STORE_D16_BUG "image-store-d16-bug" [0x810];
    MSAA_LOAD_DST_SEL_BUG "msaa-load-dst-sel-bug" [0x1100..=0x1103];
    PRT_STRICT_NULL "enable-prt-strict-null" [_];
    DEFAULT_COMPONENT_BROADCAST "default-component-broadcast" [0x1200..];
    // Launching, timers and traps.
    ARCHITECTED_FLAT_SCRATCH "architected-flat-scratch" [0x940..=0x942 | 0x1100..];
    ARCHITECTED_SGPRS "architected-sgprs" [0x1200..];
    USER_SGPR_INIT_16_BUG "user-sgpr-init16-bug" [0x1100 | 0x1102];
    PACKED_TID "packed-tid" [0x90a | 0x940..=0x942 | 0x1100..];
    S_MEMTIME "s-memtime-inst" [0x600..0x1100];
    S_MEMREALTIME "s-memrealtime" [0x800..0x1100];
    SHADER_CYCLES "shader-cycles-register" [0x1030..0x1200];
    SHADER_CYCLES_HI_LO "shader-cycles-hi-lo-registers" [0x1200..];
    TRAP_HANDLER "trap-handler";
    PRIV_ENABLED_TRAP2_NOP_BUG "priv-enabled-trap2-nop-bug" [0x1100..=0x1103];
}

/// The other features of LLVM 19. Only later passes read them, or the generation decides.
const IGNORED: &str = "DumpCode agent-scope-fine-grained-remote-memory-atomics \
    auto-waitcnt-before-barrier back-off-barrier default-component-zero dot3-insts dot4-insts \
    dot5-insts dot6-insts dpp-64bit dpp-src1-sgpr ds-src2-insts dumpcode fast-denormal-f32 fmaf \
    force-store-sc0-sc1 fp64 full-rate-64-ops gcn3-encoding get-wave-id-inst gfx10 gfx10-insts \
    gfx11 gfx11-insts gfx12 gfx12-insts gfx7-gfx8-gfx9-insts gfx9 half-rate-64-ops \
    inst-fwd-prefetch-bug kernarg-preload lds-branch-vmem-war-hazard ldsbankcount32 \
    load-store-opt localmemorysize32768 localmemorysize65536 max-hard-clause-length-32 \
    max-hard-clause-length-63 max-private-element-size-4 memory-atomic-fadd-f32-denormal-support \
    mfma-inline-literal-bug mimg-r128 no-data-dep-hazard no-sdst-cmpx nsa-clause-bug \
    nsa-to-vmem-bug offset-3f-bug pk-fmac-f16-inst precise-memory promote-alloca \
    required-export-priority requires-cov6 scalar-atomics scalar-flat-scratch-insts scalar-stores \
    sdwa sdwa-mav sdwa-omod sdwa-out-mods-vopc sdwa-scalar sdwa-sdst sea-islands sgpr-init-bug \
    si-scheduler smem-to-vector-write-hazard southern-islands tgsplit valu-trans-use-hazard \
    vcmpx-exec-war-hazard vcmpx-permlane-hazard vgpr-singleuse-hint vmem-to-scalar-write-hazard \
    vmem-write-vgpr-in-order volcanic-islands vopd vscnt wavefrontsize16";

impl Features {
    /// Every name that `--mattr` takes, with what it stands for here.
    pub(super) fn names() -> impl Iterator<Item = (&'static str, Self)> {
        NAMED.iter().copied().chain(IGNORED.split(' ').map(|name| (name, Self::empty())))
    }
}
