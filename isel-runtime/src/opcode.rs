//! Node opcodes. Generic opcodes have one numbering, this one.

use crate::{InstId, NodeProperties};
use std::fmt;

/// What a node computes: a generic operation, a target's node or intrinsic, or a machine instruction.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Opcode(u32);

const MACHINE: u32 = 1 << 31;

struct Generic {
    llvm_name: &'static str,
    name: &'static str,
    properties: NodeProperties,
}

macro_rules! generic_opcodes {
    ($($constant:ident $llvm_name:literal $name:ident $properties:ident;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Numbering { $($constant),* }

        impl Opcode {
            $(
                #[doc = concat!("The generic node `", stringify!($name), "`.")]
                pub const $constant: Self = Self(Numbering::$constant as u32);
            )*
        }

        const GENERIC: &[Generic] = &[$(Generic {
            llvm_name: concat!("ISD::", $llvm_name),
            name: stringify!($name),
            properties: NodeProperties::$properties,
        }),*];
    };
}

generic_opcodes! {
    // Leaves. Their payload is described where the DAG builds them.
    ENTRY_TOKEN "EntryToken" entry NONE;
    CONSTANT "Constant" imm NONE;
    TARGET_CONSTANT "TargetConstant" timm NONE;
    CONSTANT_FP "ConstantFP" fpimm NONE;
    TARGET_CONSTANT_FP "TargetConstantFP" tfpimm NONE;
    UNDEF "UNDEF" undef NONE;
    GLOBAL_ADDRESS "GlobalAddress" globaladdr NONE;
    TARGET_GLOBAL_ADDRESS "TargetGlobalAddress" tglobaladdr NONE;
    FRAME_INDEX "FrameIndex" frameindex NONE;
    TARGET_FRAME_INDEX "TargetFrameIndex" tframeindex NONE;
    BASIC_BLOCK "BasicBlock" bb NONE;
    CONDCODE "CONDCODE" cond NONE;
    VALUETYPE "VALUETYPE" vt NONE;
    REGISTER "Register" register NONE;
    REGISTER_MASK "RegisterMask" regmask NONE;
    // Plumbing that is emitted, not selected.
    TOKEN_FACTOR "TokenFactor" token_factor NONE;
    COPY_FROM_REG "CopyFromReg" copy_from_reg NONE;
    COPY_TO_REG "CopyToReg" copy_to_reg NONE;
    IN_REG "InReg" in_reg NONE;
    ASSERT_SEXT "AssertSext" assertsext NONE;
    ASSERT_ZEXT "AssertZext" assertzext NONE;
    FREEZE "FREEZE" freeze NONE;
    PIN "PIN" pin CHAIN;
    // Commutative arithmetic.
    ADD "ADD" add COMMUTATIVE;
    MUL "MUL" mul COMMUTATIVE;
    MULHS "MULHS" mulhs COMMUTATIVE;
    MULHU "MULHU" mulhu COMMUTATIVE;
    SMUL_LOHI "SMUL_LOHI" smullohi COMMUTATIVE;
    UMUL_LOHI "UMUL_LOHI" umullohi COMMUTATIVE;
    AND "AND" and COMMUTATIVE;
    OR "OR" or COMMUTATIVE;
    XOR "XOR" xor COMMUTATIVE;
    SMIN "SMIN" smin COMMUTATIVE;
    SMAX "SMAX" smax COMMUTATIVE;
    UMIN "UMIN" umin COMMUTATIVE;
    UMAX "UMAX" umax COMMUTATIVE;
    SADDSAT "SADDSAT" saddsat COMMUTATIVE;
    UADDSAT "UADDSAT" uaddsat COMMUTATIVE;
    SADDO "SADDO" saddo COMMUTATIVE;
    UADDO "UADDO" uaddo COMMUTATIVE;
    SMULO "SMULO" smulo COMMUTATIVE;
    UMULO "UMULO" umulo COMMUTATIVE;
    FADD "FADD" fadd COMMUTATIVE;
    FMUL "FMUL" fmul COMMUTATIVE;
    FMINNUM "FMINNUM" fminnum COMMUTATIVE;
    FMAXNUM "FMAXNUM" fmaxnum COMMUTATIVE;
    FMINNUM_IEEE "FMINNUM_IEEE" fminnum_ieee COMMUTATIVE;
    FMAXNUM_IEEE "FMAXNUM_IEEE" fmaxnum_ieee COMMUTATIVE;
    FMINIMUM "FMINIMUM" fminimum COMMUTATIVE;
    FMAXIMUM "FMAXIMUM" fmaximum COMMUTATIVE;
    // Other integer arithmetic.
    SUB "SUB" sub NONE;
    SDIV "SDIV" sdiv NONE;
    UDIV "UDIV" udiv NONE;
    SREM "SREM" srem NONE;
    UREM "UREM" urem NONE;
    SDIVREM "SDIVREM" sdivrem NONE;
    UDIVREM "UDIVREM" udivrem NONE;
    SHL "SHL" shl NONE;
    SRL "SRL" srl NONE;
    SRA "SRA" sra NONE;
    ROTL "ROTL" rotl NONE;
    ROTR "ROTR" rotr NONE;
    FSHL "FSHL" fshl NONE;
    FSHR "FSHR" fshr NONE;
    ABS "ABS" abs NONE;
    SSUBSAT "SSUBSAT" ssubsat NONE;
    USUBSAT "USUBSAT" usubsat NONE;
    SSHLSAT "SSHLSAT" sshlsat NONE;
    USHLSAT "USHLSAT" ushlsat NONE;
    SSUBO "SSUBO" ssubo NONE;
    USUBO "USUBO" usubo NONE;
    UADDO_CARRY "UADDO_CARRY" uaddo_carry NONE;
    USUBO_CARRY "USUBO_CARRY" usubo_carry NONE;
    BSWAP "BSWAP" bswap NONE;
    BITREVERSE "BITREVERSE" bitreverse NONE;
    CTPOP "CTPOP" ctpop NONE;
    CTLZ "CTLZ" ctlz NONE;
    CTTZ "CTTZ" cttz NONE;
    CTLZ_ZERO_UNDEF "CTLZ_ZERO_UNDEF" ctlz_zero_undef NONE;
    CTTZ_ZERO_UNDEF "CTTZ_ZERO_UNDEF" cttz_zero_undef NONE;
    // Those of `isel/rare_nodes.td`.
    SMULFIX "SMULFIX" smulfix NONE;
    UMULFIX "UMULFIX" umulfix NONE;
    SDIVFIX "SDIVFIX" sdivfix NONE;
    UDIVFIX "UDIVFIX" udivfix NONE;
    SMULFIXSAT "SMULFIXSAT" smulfixsat NONE;
    UMULFIXSAT "UMULFIXSAT" umulfixsat NONE;
    SDIVFIXSAT "SDIVFIXSAT" sdivfixsat NONE;
    UDIVFIXSAT "UDIVFIXSAT" udivfixsat NONE;
    SCMP "SCMP" scmp NONE;
    UCMP "UCMP" ucmp NONE;
    TRUNCATE_SSAT_S "TRUNCATE_SSAT_S" truncssat_s NONE;
    TRUNCATE_USAT_U "TRUNCATE_USAT_U" truncusat_u NONE;
    PTRMASK "PTRMASK" ptrmask NONE;
    LROUND "LROUND" lround NONE;
    LRINT "LRINT" lrint NONE;
    // Other floating-point arithmetic.
    FSUB "FSUB" fsub NONE;
    FDIV "FDIV" fdiv NONE;
    FREM "FREM" frem NONE;
    FMA "FMA" fma NONE;
    FMAD "FMAD" fmad NONE;
    FNEG "FNEG" fneg NONE;
    FABS "FABS" fabs NONE;
    FCOPYSIGN "FCOPYSIGN" fcopysign NONE;
    FCANONICALIZE "FCANONICALIZE" fcanonicalize NONE;
    FSQRT "FSQRT" fsqrt NONE;
    FSIN "FSIN" fsin NONE;
    FCOS "FCOS" fcos NONE;
    FPOW "FPOW" fpow NONE;
    FPOWI "FPOWI" fpowi NONE;
    FEXP "FEXP" fexp NONE;
    FEXP2 "FEXP2" fexp2 NONE;
    FEXP10 "FEXP10" fexp10 NONE;
    FLOG "FLOG" flog NONE;
    FLOG2 "FLOG2" flog2 NONE;
    FLOG10 "FLOG10" flog10 NONE;
    FLDEXP "FLDEXP" fldexp NONE;
    FFREXP "FFREXP" ffrexp NONE;
    FCEIL "FCEIL" fceil NONE;
    FFLOOR "FFLOOR" ffloor NONE;
    FTRUNC "FTRUNC" ftrunc NONE;
    FRINT "FRINT" frint NONE;
    FNEARBYINT "FNEARBYINT" fnearbyint NONE;
    FROUND "FROUND" fround NONE;
    FROUNDEVEN "FROUNDEVEN" froundeven NONE;
    IS_FPCLASS "IS_FPCLASS" is_fpclass NONE;
    // Conversions.
    SIGN_EXTEND "SIGN_EXTEND" sext NONE;
    ZERO_EXTEND "ZERO_EXTEND" zext NONE;
    ANY_EXTEND "ANY_EXTEND" anyext NONE;
    TRUNCATE "TRUNCATE" trunc NONE;
    SIGN_EXTEND_INREG "SIGN_EXTEND_INREG" sext_inreg NONE;
    BITCAST "BITCAST" bitconvert NONE;
    ADDRSPACECAST "ADDRSPACECAST" addrspacecast NONE;
    FP_EXTEND "FP_EXTEND" fpextend NONE;
    FP_ROUND "FP_ROUND" fpround NONE;
    SINT_TO_FP "SINT_TO_FP" sint_to_fp NONE;
    UINT_TO_FP "UINT_TO_FP" uint_to_fp NONE;
    FP_TO_SINT "FP_TO_SINT" fp_to_sint NONE;
    FP_TO_UINT "FP_TO_UINT" fp_to_uint NONE;
    FP_TO_SINT_SAT "FP_TO_SINT_SAT" fp_to_sint_sat NONE;
    FP_TO_UINT_SAT "FP_TO_UINT_SAT" fp_to_uint_sat NONE;
    FP16_TO_FP "FP16_TO_FP" f16_to_fp NONE;
    FP_TO_FP16 "FP_TO_FP16" fp_to_f16 NONE;
    BF16_TO_FP "BF16_TO_FP" bf16_to_fp NONE;
    FP_TO_BF16 "FP_TO_BF16" fp_to_bf16 NONE;
    // Comparing and choosing.
    SETCC "SETCC" setcc NONE;
    SELECT "SELECT" select NONE;
    VSELECT "VSELECT" vselect NONE;
    SELECT_CC "SELECT_CC" selectcc NONE;
    // Putting values together and taking them apart.
    BUILD_PAIR "BUILD_PAIR" build_pair NONE;
    EXTRACT_ELEMENT "EXTRACT_ELEMENT" extract_element NONE;
    BUILD_VECTOR "BUILD_VECTOR" build_vector NONE;
    SPLAT_VECTOR "SPLAT_VECTOR" splat_vector NONE;
    SCALAR_TO_VECTOR "SCALAR_TO_VECTOR" scalar_to_vector NONE;
    CONCAT_VECTORS "CONCAT_VECTORS" concat_vectors NONE;
    EXTRACT_VECTOR_ELT "EXTRACT_VECTOR_ELT" extractelt NONE;
    INSERT_VECTOR_ELT "INSERT_VECTOR_ELT" insertelt NONE;
    EXTRACT_SUBVECTOR "EXTRACT_SUBVECTOR" extract_subvector NONE;
    INSERT_SUBVECTOR "INSERT_SUBVECTOR" insert_subvector NONE;
    // Memory.
    LOAD "LOAD" ld MEMORY_ACCESS;
    STORE "STORE" st MEMORY_ACCESS;
    ATOMIC_LOAD "ATOMIC_LOAD" atomic_load MEMORY_ACCESS;
    ATOMIC_STORE "ATOMIC_STORE" atomic_store MEMORY_ACCESS;
    ATOMIC_SWAP "ATOMIC_SWAP" atomic_swap MEMORY_ACCESS;
    ATOMIC_CMP_SWAP "ATOMIC_CMP_SWAP" atomic_cmp_swap MEMORY_ACCESS;
    ATOMIC_LOAD_ADD "ATOMIC_LOAD_ADD" atomic_load_add MEMORY_ACCESS;
    ATOMIC_LOAD_SUB "ATOMIC_LOAD_SUB" atomic_load_sub MEMORY_ACCESS;
    ATOMIC_LOAD_AND "ATOMIC_LOAD_AND" atomic_load_and MEMORY_ACCESS;
    ATOMIC_LOAD_OR "ATOMIC_LOAD_OR" atomic_load_or MEMORY_ACCESS;
    ATOMIC_LOAD_XOR "ATOMIC_LOAD_XOR" atomic_load_xor MEMORY_ACCESS;
    ATOMIC_LOAD_NAND "ATOMIC_LOAD_NAND" atomic_load_nand MEMORY_ACCESS;
    ATOMIC_LOAD_MIN "ATOMIC_LOAD_MIN" atomic_load_min MEMORY_ACCESS;
    ATOMIC_LOAD_MAX "ATOMIC_LOAD_MAX" atomic_load_max MEMORY_ACCESS;
    ATOMIC_LOAD_UMIN "ATOMIC_LOAD_UMIN" atomic_load_umin MEMORY_ACCESS;
    ATOMIC_LOAD_UMAX "ATOMIC_LOAD_UMAX" atomic_load_umax MEMORY_ACCESS;
    ATOMIC_LOAD_FADD "ATOMIC_LOAD_FADD" atomic_load_fadd MEMORY_ACCESS;
    ATOMIC_LOAD_FSUB "ATOMIC_LOAD_FSUB" atomic_load_fsub MEMORY_ACCESS;
    ATOMIC_LOAD_FMIN "ATOMIC_LOAD_FMIN" atomic_load_fmin MEMORY_ACCESS;
    ATOMIC_LOAD_FMAX "ATOMIC_LOAD_FMAX" atomic_load_fmax MEMORY_ACCESS;
    ATOMIC_LOAD_UINC_WRAP "ATOMIC_LOAD_UINC_WRAP" atomic_load_uinc_wrap MEMORY_ACCESS;
    ATOMIC_LOAD_UDEC_WRAP "ATOMIC_LOAD_UDEC_WRAP" atomic_load_udec_wrap MEMORY_ACCESS;
    // Control, and other effects.
    ATOMIC_FENCE "ATOMIC_FENCE" atomic_fence CHAIN;
    BR "BR" br CHAIN;
    BRCOND "BRCOND" brcond CHAIN;
    TRAP "TRAP" trap CHAIN;
    DEBUGTRAP "DEBUGTRAP" debugtrap CHAIN;
    CALLSEQ_START "CALLSEQ_START" callseq_start CHAIN;
    CALLSEQ_END "CALLSEQ_END" callseq_end CHAIN;
    DYNAMIC_STACKALLOC "DYNAMIC_STACKALLOC" dynamic_stackalloc CHAIN;
    STACKSAVE "STACKSAVE" stacksave CHAIN;
    STACKRESTORE "STACKRESTORE" stackrestore CHAIN;
    READCYCLECOUNTER "READCYCLECOUNTER" readcyclecounter CHAIN;
    READSTEADYCOUNTER "READSTEADYCOUNTER" readsteadycounter CHAIN;
}

impl Opcode {
    /// The number of generic opcodes. A target's own nodes are numbered from here.
    #[doc(hidden)]
    pub const GENERIC_COUNT: usize = GENERIC.len();

    /// The target node or intrinsic at this index of its description.
    #[doc(hidden)]
    pub const fn target(index: usize) -> Self {
        Self((Self::GENERIC_COUNT + index) as u32)
    }

    /// The opcode of the nodes that stand for a machine instruction.
    pub const fn machine(instruction: InstId) -> Self {
        Self(MACHINE | instruction.0)
    }

    /// The instruction that a machine node stands for.
    pub const fn instruction(self) -> Option<InstId> {
        if self.0 & MACHINE != 0 { Some(InstId(self.0 & !MACHINE)) } else { None }
    }

    /// Whether this is one of the runtime's own opcodes.
    pub const fn is_generic(self) -> bool {
        self.index() < Self::GENERIC_COUNT
    }

    /// Whether fast-math flags say something of such a node, given that it has a float operand or
    /// result. They say nothing of one that only moves bits, or has an effect.
    pub const fn takes_fast_math_flags(self) -> bool {
        let computes = Self::ADD.0 <= self.0 && self.0 <= Self::SELECT_CC.0;
        !self.is_generic() || computes && self.0 != Self::BITCAST.0
    }

    /// Whether the type that chooses a node's action is that of its first operand, and not of its result.
    #[inline]
    pub const fn is_keyed_by_operand(self) -> bool {
        matches!(
            self,
            Self::SETCC | Self::IS_FPCLASS | Self::SINT_TO_FP | Self::UINT_TO_FP | Self::STORE
        )
    }

    /// Whether the legalizer expands such a node unless an action says otherwise. It keeps an
    /// `extractelt` of a constant lane.
    #[inline]
    pub const fn is_expanded_by_default(self) -> bool {
        matches!(
            self,
            Self::EXTRACT_VECTOR_ELT
                | Self::INSERT_VECTOR_ELT
                | Self::CONCAT_VECTORS
                | Self::EXTRACT_SUBVECTOR
                | Self::FP_TO_SINT_SAT
                | Self::FP_TO_UINT_SAT
                | Self::SSHLSAT
                | Self::USHLSAT
                | Self::FPOWI
        ) || Self::SMULFIX.0 <= self.0 && self.0 <= Self::LRINT.0
    }

    /// A small number, dense over generic and target nodes; a large one for machine nodes.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    #[doc(hidden)]
    pub const fn from_index(index: usize) -> Self {
        Self(index as u32)
    }

    /// Every generic opcode, in order.
    #[doc(hidden)]
    pub fn generic() -> impl Iterator<Item = Self> {
        (0..Self::GENERIC_COUNT).map(Self::from_index)
    }

    /// The string that an `SDNode` names this generic opcode by, such as `ISD::ADD`.
    #[doc(hidden)]
    pub fn llvm_name(self) -> Option<&'static str> {
        GENERIC.get(self.index()).map(|generic| generic.llvm_name)
    }

    /// The name of a generic opcode in patterns, such as `add`.
    pub fn generic_name(self) -> Option<&'static str> {
        GENERIC.get(self.index()).map(|generic| generic.name)
    }

    #[doc(hidden)]
    pub fn generic_properties(self) -> Option<NodeProperties> {
        GENERIC.get(self.index()).map(|generic| generic.properties)
    }
}

impl From<InstId> for Opcode {
    fn from(instruction: InstId) -> Self {
        Self::machine(instruction)
    }
}

impl fmt::Debug for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.generic_name(), self.instruction()) {
            (Some(name), _) => f.write_str(name),
            (_, Some(instruction)) => write!(f, "machine#{}", instruction.0),
            _ => write!(f, "target#{}", self.index() - Self::GENERIC_COUNT),
        }
    }
}
