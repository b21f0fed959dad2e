//! What an instruction does.

use super::{CallId, ScopeId, TypeId};
use isel_runtime::{AtomicOrdering, CondCode, NodeFlags, Opcode};

bitflags::bitflags! {
    /// What an instruction may assume. The bits that a DAG node has too are those of [`NodeFlags`].
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u16 {
        /// `nnan`.
        const NO_NANS = NodeFlags::NO_NANS.bits();
        /// `ninf`.
        const NO_INFS = NodeFlags::NO_INFS.bits();
        /// `nsz`.
        const NO_SIGNED_ZEROS = NodeFlags::NO_SIGNED_ZEROS.bits();
        /// `arcp`.
        const RECIPROCAL = NodeFlags::RECIPROCAL.bits();
        /// `contract`.
        const CONTRACT = NodeFlags::CONTRACT.bits();
        /// `afn`.
        const APPROXIMATE = NodeFlags::APPROXIMATE.bits();
        /// `reassoc`.
        const REASSOCIATE = NodeFlags::REASSOCIATE.bits();
        /// `fast`: all seven of the above.
        const FAST = NodeFlags::FAST.bits();
        /// `nuw`.
        const NO_UNSIGNED_WRAP = NodeFlags::NO_UNSIGNED_WRAP.bits();
        /// `nsw`, or `nusw` on a `getelementptr`.
        const NO_SIGNED_WRAP = NodeFlags::NO_SIGNED_WRAP.bits();
        /// `exact`.
        const EXACT = NodeFlags::EXACT.bits();
        /// `disjoint`.
        const DISJOINT = NodeFlags::DISJOINT.bits();
        /// `inbounds`, which comes with [`Self::NO_SIGNED_WRAP`].
        const IN_BOUNDS = NodeFlags::IN_BOUNDS.bits();
        /// `nneg`.
        const NON_NEGATIVE = 1 << 13;
    }
}

impl From<Flags> for NodeFlags {
    #[inline]
    fn from(flags: Flags) -> Self {
        Self::from_bits_retain((flags - Flags::NON_NEGATIVE).bits())
    }
}

/// How an instruction accesses memory. The default is a plain access with the type's own alignment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    /// The alignment in bytes of the address.
    pub align: Option<u32>,
    /// Whether the access may not be removed, repeated or merged.
    pub volatile: bool,
    /// Whether a `cmpxchg` may fail for no reason.
    pub weak: bool,
    /// Its ordering, or that of a `cmpxchg` that succeeds.
    pub ordering: AtomicOrdering,
    /// The ordering of a `cmpxchg` that fails.
    pub failure_ordering: AtomicOrdering,
    /// The threads that it synchronizes with.
    pub scope: ScopeId,
}

impl Default for Access {
    fn default() -> Self {
        let plain = AtomicOrdering::NotAtomic;
        let scope = ScopeId::SYSTEM;
        Self {
            align: None,
            volatile: false,
            weak: false,
            ordering: plain,
            failure_ordering: plain,
            scope,
        }
    }
}

impl Access {
    /// A plain access to an address that is a multiple of `align`.
    pub fn aligned(align: u32) -> Self {
        Self { align: Some(align), ..Self::default() }
    }

    /// Whether the access is neither volatile nor atomic.
    pub fn is_simple(self) -> bool {
        !self.volatile && self.ordering == AtomicOrdering::NotAtomic
    }
}

/// The instructions that share their rules for types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpClass {
    /// Two integers of the result's type.
    IntegerBinary,
    /// Two floats of the result's type.
    FloatBinary,
    /// One operand, of another type than the result.
    Cast,
    /// Rules of its own.
    Other,
}

macro_rules! ops {
    (
        plain { $($name:ident $keyword:literal $class:ident $($opcode:ident)?;)* }
        others { $($(#[$doc:meta])* $other:ident $(($($field:ty),*))? $other_keyword:literal;)* }
    ) => {
        /// What an instruction does. Its operands are in the order of LLVM's text, unless noted.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Op {
            $(#[doc = concat!("`", $keyword, "`.")] $name,)*
            $($(#[$doc])* $other $(($($field),*))?,)*
        }

        impl Op {
            /// The word that starts it in LLVM's text.
            pub fn keyword(self) -> &'static str {
                match self {
                    $(Self::$name => $keyword,)*
                    $(Self::$other { .. } => $other_keyword,)*
                }
            }

            /// The instruction with this keyword, if it states nothing but its operands and type.
            #[inline]
            pub(crate) fn plain(keyword: &str) -> Option<Self> {
                match keyword {
                    $($keyword => Some(Self::$name),)*
                    _ => None,
                }
            }

            /// Which rules its types follow.
            #[inline]
            pub fn class(self) -> OpClass {
                match self {
                    $(Self::$name => OpClass::$class,)*
                    _ => OpClass::Other,
                }
            }

            /// The DAG node that computes the same from the same operands, if there is one.
            #[inline]
            pub fn node(self) -> Option<Opcode> {
                match self {
                    $($(Self::$name => Some(Opcode::$opcode),)?)*
                    _ => None,
                }
            }
        }
    };
}

ops! {
    plain {
        Add "add" IntegerBinary ADD;
        Sub "sub" IntegerBinary SUB;
        Mul "mul" IntegerBinary MUL;
        UDiv "udiv" IntegerBinary UDIV;
        SDiv "sdiv" IntegerBinary SDIV;
        URem "urem" IntegerBinary UREM;
        SRem "srem" IntegerBinary SREM;
        And "and" IntegerBinary AND;
        Or "or" IntegerBinary OR;
        Xor "xor" IntegerBinary XOR;
        Shl "shl" IntegerBinary SHL;
        LShr "lshr" IntegerBinary SRL;
        AShr "ashr" IntegerBinary SRA;
        FAdd "fadd" FloatBinary FADD;
        FSub "fsub" FloatBinary FSUB;
        FMul "fmul" FloatBinary FMUL;
        FDiv "fdiv" FloatBinary FDIV;
        FRem "frem" FloatBinary FREM;
        Trunc "trunc" Cast TRUNCATE;
        ZExt "zext" Cast ZERO_EXTEND;
        SExt "sext" Cast SIGN_EXTEND;
        FpTrunc "fptrunc" Cast FP_ROUND;
        FpExt "fpext" Cast FP_EXTEND;
        FpToUi "fptoui" Cast FP_TO_UINT;
        FpToSi "fptosi" Cast FP_TO_SINT;
        UiToFp "uitofp" Cast UINT_TO_FP;
        SiToFp "sitofp" Cast SINT_TO_FP;
        PtrToInt "ptrtoint" Cast;
        IntToPtr "inttoptr" Cast;
        Bitcast "bitcast" Cast BITCAST;
        AddrSpaceCast "addrspacecast" Cast;
        FNeg "fneg" Other FNEG;
        Freeze "freeze" Other FREEZE;
        Select "select" Other;
        ExtractElement "extractelement" Other;
        InsertElement "insertelement" Other;
        Shuffle "shufflevector" Other;
    }
    others {
        /// The function's argument with this number. It is in no block.
        Argument(u32) "argument";
        /// `icmp`. Its condition is one of the ten for integers.
        ICmp(CondCode) "icmp";
        /// `fcmp`. Its condition is one of the sixteen for floats.
        FCmp(CondCode) "fcmp";
        /// `phi`: each value, then its block.
        Phi "phi";
        /// `extractvalue`. The indices are integer operands.
        ExtractValue "extractvalue";
        /// `insertvalue`. The indices are integer operands.
        InsertValue "insertvalue";
        /// `alloca` of a type, with an alignment. The operand is the count.
        Alloca(TypeId, Option<u32>) "alloca";
        /// `load`.
        Load(Access) "load";
        /// `store`: the value, then the address.
        Store(Access) "store";
        /// `atomicrmw`, with the DAG's opcode for its operation.
        ReadModifyWrite(Opcode, Access) "atomicrmw";
        /// `cmpxchg`.
        CompareExchange(Access) "cmpxchg";
        /// `fence`.
        Fence(Access) "fence";
        /// `getelementptr` over this type: a GEP.
        Gep(TypeId) "getelementptr";
        /// `va_arg`.
        VaArg "va_arg";
        /// `call`: the callee, the arguments, then the operands of any bundles.
        Call(CallId) "call";
        /// `ret`.
        Return "ret";
        /// `br`: a block, or a condition and the blocks for true and for false.
        Branch "br";
        /// `switch`: the value, the default block, then each case and its block.
        Switch "switch";
        /// `unreachable`.
        Unreachable "unreachable";
    }
}

impl Op {
    /// Whether it ends a block.
    #[inline]
    pub fn is_terminator(self) -> bool {
        matches!(self, Self::Return | Self::Branch | Self::Switch | Self::Unreachable)
    }

    /// How it accesses memory, unless it is a call or does not.
    #[inline]
    pub fn access(mut self) -> Option<Access> {
        self.access_mut().copied()
    }

    /// How it accesses memory, to be changed.
    #[inline]
    pub fn access_mut(&mut self) -> Option<&mut Access> {
        match self {
            Self::Load(access)
            | Self::Store(access)
            | Self::ReadModifyWrite(_, access)
            | Self::CompareExchange(access)
            | Self::Fence(access) => Some(access),
            _ => None,
        }
    }
}
