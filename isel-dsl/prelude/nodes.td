// The nodes of the DAG. Each generic opcode of the runtime has one here.

// A constraint on types. Positions count a node's results first, then its operands.
class SDTypeConstraint<int position> { int OperandNum = position; }

class SDTCisVT<int position, ValueType type> : SDTypeConstraint<position> { ValueType VT = type; }
// A scalar integer: addresses have no type of their own.
class SDTCisPtrTy<int position> : SDTypeConstraint<position>;
class SDTCisInt<int position> : SDTypeConstraint<position>;
class SDTCisFP<int position> : SDTypeConstraint<position>;
class SDTCisVec<int position> : SDTypeConstraint<position>;
class SDTCisSameAs<int position, int other> : SDTypeConstraint<position> {
  int OtherOperandNum = other;
}
class SDTCisSameNumEltsAs<int position, int other> : SDTypeConstraint<position> {
  int OtherOperandNum = other;
}
class SDTCisSameSizeAs<int position, int other> : SDTypeConstraint<position> {
  int OtherOperandNum = other;
}
// The operand names a type, which is smaller than the type of `other`.
class SDTCisVTSmallerThanOp<int position, int other> : SDTypeConstraint<position> {
  int OtherOperandNum = other;
}
class SDTCisOpSmallerThanOp<int position, int other> : SDTypeConstraint<position> {
  int BigOperandNum = other;
}
class SDTCisEltOfVec<int position, int vector> : SDTypeConstraint<position> {
  int OtherOpNum = vector;
}
class SDTCisSubVecOfVec<int position, int vector> : SDTypeConstraint<position> {
  int OtherOpNum = vector;
}
class SDTCVecEltisVT<int position, ValueType type> : SDTypeConstraint<position> {
  ValueType VT = type;
}

// With -1 operands a node takes any number. Chain and glue are not counted.
class SDTypeProfile<int results, int operands, list<SDTypeConstraint> constraints> {
  int NumResults = results;
  int NumOperands = operands;
  list<SDTypeConstraint> Constraints = constraints;
}

class SDNodeProperty;
def SDNPCommutative : SDNodeProperty; // The first two operands may be swapped.
def SDNPAssociative : SDNodeProperty;
def SDNPHasChain : SDNodeProperty; // It is ordered among the side effects.
def SDNPOutGlue : SDNodeProperty;
def SDNPInGlue : SDNodeProperty;
def SDNPOptInGlue : SDNodeProperty;
def SDNPMayStore : SDNodeProperty;
def SDNPMayLoad : SDNodeProperty;
def SDNPSideEffect : SDNodeProperty;
def SDNPMemOperand : SDNodeProperty; // It describes the memory that it accesses.
def SDNPVariadic : SDNodeProperty; // Operands past a pattern's go to the instruction.
def SDNPWantRoot : SDNodeProperty; // For a ComplexPattern: the hook also takes the root.
def SDNPWantParent : SDNodeProperty; // For a ComplexPattern: the hook also takes the user.
def SDNPDivergent : SDNodeProperty; // It differs between lanes, whatever its operands.
def SDNPUniform : SDNodeProperty; // It is the same in all lanes, whatever its operands.

// Whatever may stand first in a pattern's parentheses.
class SDPatternOperator { list<SDNodeProperty> Properties = []; }

// An opcode that is not one of those below makes a node of the target's own.
class SDNode<string opcode, SDTypeProfile profile, list<SDNodeProperty> properties = []>
    : SDPatternOperator {
  string Opcode = opcode;
  SDTypeProfile TypeProfile = profile;
  let Properties = properties;
  // The operands, from 0, that are always target constants.
  list<int> ImmArgs = [];
}

def SDTNone : SDTypeProfile<0, 0, []>;
def SDTUNDEF : SDTypeProfile<1, 0, []>;
def SDTOther : SDTypeProfile<1, 0, [SDTCisVT<0, OtherVT>]>;
def SDTIntLeaf : SDTypeProfile<1, 0, [SDTCisPtrTy<0>]>;
def SDTFPLeaf : SDTypeProfile<1, 0, [SDTCisFP<0>]>;
def SDTPtrLeaf : SDTypeProfile<1, 0, [SDTCisPtrTy<0>]>;
def SDTUnaryOp : SDTypeProfile<1, 1, []>;
def SDTFreeze : SDTypeProfile<1, 1, [SDTCisSameAs<0, 1>]>;

defvar SDTSameLanes = [SDTCisSameNumEltsAs<0, 1>];

def SDTIntUnaryOp : SDTypeProfile<1, 1, [SDTCisSameAs<0, 1>, SDTCisInt<0>]>;
def SDTIntBinOp : SDTypeProfile<1, 2, [SDTCisSameAs<0, 1>, SDTCisSameAs<0, 2>, SDTCisInt<0>]>;
def SDTIntTernaryOp : SDTypeProfile<1, 3, SDTIntBinOp.Constraints # [SDTCisSameAs<0, 3>]>;
def SDTIntShiftOp : SDTypeProfile<1, 2, SDTIntUnaryOp.Constraints # [SDTCisInt<2>]>;
def SDTIntShiftDOp : SDTypeProfile<1, 3, SDTIntBinOp.Constraints # [SDTCisInt<3>]>;
def SDTIntBinHiLoOp : SDTypeProfile<2, 2, SDTIntTernaryOp.Constraints>;
def SDTIntOverflowOp : SDTypeProfile<2, 2, [SDTCisSameAs<0, 2>, SDTCisSameAs<0, 3>, SDTCisInt<0>,
                                            SDTCisInt<1>, SDTCisSameNumEltsAs<0, 1>]>;
def SDTIntCarryOp : SDTypeProfile<2, 3, SDTIntOverflowOp.Constraints # [SDTCisSameAs<1, 4>]>;

def SDTFPUnaryOp : SDTypeProfile<1, 1, [SDTCisSameAs<0, 1>, SDTCisFP<0>]>;
def SDTFPBinOp : SDTypeProfile<1, 2, [SDTCisSameAs<0, 1>, SDTCisSameAs<0, 2>, SDTCisFP<0>]>;
def SDTFPTernaryOp : SDTypeProfile<1, 3, SDTFPBinOp.Constraints # [SDTCisSameAs<0, 3>]>;
def SDTFPSignOp : SDTypeProfile<1, 2, SDTFPUnaryOp.Constraints # [SDTCisFP<2>]>;
def SDTFPExpOp : SDTypeProfile<1, 2, SDTFPUnaryOp.Constraints # [SDTCisInt<2>]>;
def SDTFPFrexpOp : SDTypeProfile<2, 1, [SDTCisSameAs<0, 2>, SDTCisFP<0>, SDTCisInt<1>,
                                        SDTCisSameNumEltsAs<0, 1>]>;

def SDTIntExtendOp : SDTypeProfile<1, 1, [SDTCisInt<0>, SDTCisInt<1>,
                                          SDTCisOpSmallerThanOp<1, 0>] # SDTSameLanes>;
def SDTIntTruncOp : SDTypeProfile<1, 1, [SDTCisInt<0>, SDTCisInt<1>,
                                         SDTCisOpSmallerThanOp<0, 1>] # SDTSameLanes>;
def SDTFPExtendOp : SDTypeProfile<1, 1, [SDTCisFP<0>, SDTCisFP<1>,
                                         SDTCisOpSmallerThanOp<1, 0>] # SDTSameLanes>;
def SDTFPRoundOp : SDTypeProfile<1, 1, [SDTCisFP<0>, SDTCisFP<1>,
                                        SDTCisOpSmallerThanOp<0, 1>] # SDTSameLanes>;
def SDTIntToFPOp : SDTypeProfile<1, 1, [SDTCisFP<0>, SDTCisInt<1>] # SDTSameLanes>;
def SDTFPToIntOp : SDTypeProfile<1, 1, [SDTCisInt<0>, SDTCisFP<1>] # SDTSameLanes>;
def SDTFPToIntSatOp : SDTypeProfile<1, 2, SDTFPToIntOp.Constraints # [SDTCisVT<2, OtherVT>]>;
def SDTExtInreg : SDTypeProfile<1, 2, SDTIntUnaryOp.Constraints # [SDTCisVT<2, OtherVT>,
                                                                   SDTCisVTSmallerThanOp<2, 1>]>;

def SDTSetCC : SDTypeProfile<1, 3, [SDTCisInt<0>, SDTCisSameAs<1, 2>,
                                    SDTCisVT<3, OtherVT>] # SDTSameLanes>;
def SDTSelect : SDTypeProfile<1, 3, [SDTCisInt<1>, SDTCisSameAs<0, 2>, SDTCisSameAs<0, 3>]>;
def SDTVSelect : SDTypeProfile<1, 3, SDTSelect.Constraints # [SDTCisVec<0>] # SDTSameLanes>;
def SDTSelectCC : SDTypeProfile<1, 5, [SDTCisSameAs<1, 2>, SDTCisSameAs<0, 3>, SDTCisSameAs<0, 4>,
                                       SDTCisVT<5, OtherVT>]>;

def SDTLoad : SDTypeProfile<1, 1, [SDTCisPtrTy<1>]>;
def SDTStore : SDTypeProfile<0, 2, [SDTCisPtrTy<1>]>;
def SDTAtomic2 : SDTypeProfile<1, 2, [SDTCisPtrTy<1>, SDTCisSameAs<0, 2>]>;
def SDTAtomic3 : SDTypeProfile<1, 3, SDTAtomic2.Constraints # [SDTCisSameAs<0, 3>]>;
def SDTTwoImmediates : SDTypeProfile<0, 2, [SDTCisPtrTy<0>, SDTCisPtrTy<1>]>;

defvar SDNPsEffect = [SDNPHasChain, SDNPSideEffect];
defvar SDNPsLoad = [SDNPHasChain, SDNPMayLoad, SDNPMemOperand];
defvar SDNPsStore = [SDNPHasChain, SDNPMayStore, SDNPMemOperand];
defvar SDNPsAtomic = SDNPsLoad # [SDNPMayStore];

// Leaves. A name that starts with t is the form that stays an operand and is never selected.
def imm : SDNode<"ISD::Constant", SDTIntLeaf>;
def timm : SDNode<"ISD::TargetConstant", SDTIntLeaf>;
def fpimm : SDNode<"ISD::ConstantFP", SDTFPLeaf>;
def tfpimm : SDNode<"ISD::TargetConstantFP", SDTFPLeaf>;
def undef : SDNode<"ISD::UNDEF", SDTUNDEF>;
def globaladdr : SDNode<"ISD::GlobalAddress", SDTPtrLeaf>;
def tglobaladdr : SDNode<"ISD::TargetGlobalAddress", SDTPtrLeaf>;
def frameindex : SDNode<"ISD::FrameIndex", SDTPtrLeaf>;
def tframeindex : SDNode<"ISD::TargetFrameIndex", SDTPtrLeaf>;
def bb : SDNode<"ISD::BasicBlock", SDTOther>;
def cond : SDNode<"ISD::CONDCODE", SDTOther>;
def vt : SDNode<"ISD::VALUETYPE", SDTOther>;
def register : SDNode<"ISD::Register", SDTUNDEF>;
def regmask : SDNode<"ISD::RegisterMask", SDTUNDEF>;

// Plumbing.
def entry : SDNode<"ISD::EntryToken", SDTNone>;
def token_factor : SDNode<"ISD::TokenFactor", SDTypeProfile<0, -1, []>>;
def copy_from_reg : SDNode<"ISD::CopyFromReg", SDTUNDEF>;
def copy_to_reg : SDNode<"ISD::CopyToReg", SDTypeProfile<0, 1, []>>;
def in_reg : SDNode<"ISD::InReg", SDTFreeze>;
def freeze : SDNode<"ISD::FREEZE", SDTFreeze>;
// Its operand, at one point among the effects. No rule looks through it, and it needs no pattern.
def pin : SDNode<"ISD::PIN", SDTFreeze, [SDNPHasChain]>;
def assertsext : SDNode<"ISD::AssertSext", SDTExtInreg>;
def assertzext : SDNode<"ISD::AssertZext", SDTExtInreg>;

// Integer arithmetic.
def add : SDNode<"ISD::ADD", SDTIntBinOp, [SDNPCommutative, SDNPAssociative]>;
def mul : SDNode<"ISD::MUL", SDTIntBinOp, [SDNPCommutative, SDNPAssociative]>;
def and : SDNode<"ISD::AND", SDTIntBinOp, [SDNPCommutative, SDNPAssociative]>;
def or : SDNode<"ISD::OR", SDTIntBinOp, [SDNPCommutative, SDNPAssociative]>;
def xor : SDNode<"ISD::XOR", SDTIntBinOp, [SDNPCommutative, SDNPAssociative]>;
def smin : SDNode<"ISD::SMIN", SDTIntBinOp, [SDNPCommutative, SDNPAssociative]>;
def smax : SDNode<"ISD::SMAX", SDTIntBinOp, [SDNPCommutative, SDNPAssociative]>;
def umin : SDNode<"ISD::UMIN", SDTIntBinOp, [SDNPCommutative, SDNPAssociative]>;
def umax : SDNode<"ISD::UMAX", SDTIntBinOp, [SDNPCommutative, SDNPAssociative]>;
def mulhs : SDNode<"ISD::MULHS", SDTIntBinOp, [SDNPCommutative]>;
def mulhu : SDNode<"ISD::MULHU", SDTIntBinOp, [SDNPCommutative]>;
def saddsat : SDNode<"ISD::SADDSAT", SDTIntBinOp, [SDNPCommutative]>;
def uaddsat : SDNode<"ISD::UADDSAT", SDTIntBinOp, [SDNPCommutative]>;
def sub : SDNode<"ISD::SUB", SDTIntBinOp>;
def sdiv : SDNode<"ISD::SDIV", SDTIntBinOp>;
def udiv : SDNode<"ISD::UDIV", SDTIntBinOp>;
def srem : SDNode<"ISD::SREM", SDTIntBinOp>;
def urem : SDNode<"ISD::UREM", SDTIntBinOp>;
def ssubsat : SDNode<"ISD::SSUBSAT", SDTIntBinOp>;
def usubsat : SDNode<"ISD::USUBSAT", SDTIntBinOp>;
def sshlsat : SDNode<"ISD::SSHLSAT", SDTIntBinOp>;
def ushlsat : SDNode<"ISD::USHLSAT", SDTIntBinOp>;
def shl : SDNode<"ISD::SHL", SDTIntShiftOp>;
def srl : SDNode<"ISD::SRL", SDTIntShiftOp>;
def sra : SDNode<"ISD::SRA", SDTIntShiftOp>;
def rotl : SDNode<"ISD::ROTL", SDTIntShiftOp>;
def rotr : SDNode<"ISD::ROTR", SDTIntShiftOp>;
def fshl : SDNode<"ISD::FSHL", SDTIntShiftDOp>;
def fshr : SDNode<"ISD::FSHR", SDTIntShiftDOp>;
def abs : SDNode<"ISD::ABS", SDTIntUnaryOp>;
def bswap : SDNode<"ISD::BSWAP", SDTIntUnaryOp>;
def bitreverse : SDNode<"ISD::BITREVERSE", SDTIntUnaryOp>;
def ctpop : SDNode<"ISD::CTPOP", SDTIntUnaryOp>;
def ctlz : SDNode<"ISD::CTLZ", SDTIntUnaryOp>;
def cttz : SDNode<"ISD::CTTZ", SDTIntUnaryOp>;
def ctlz_zero_undef : SDNode<"ISD::CTLZ_ZERO_UNDEF", SDTIntUnaryOp>;
def cttz_zero_undef : SDNode<"ISD::CTTZ_ZERO_UNDEF", SDTIntUnaryOp>;

// Two results: the low and high half, quotient and remainder, or the value and its overflow.
def smullohi : SDNode<"ISD::SMUL_LOHI", SDTIntBinHiLoOp, [SDNPCommutative]>;
def umullohi : SDNode<"ISD::UMUL_LOHI", SDTIntBinHiLoOp, [SDNPCommutative]>;
def sdivrem : SDNode<"ISD::SDIVREM", SDTIntBinHiLoOp>;
def udivrem : SDNode<"ISD::UDIVREM", SDTIntBinHiLoOp>;
def saddo : SDNode<"ISD::SADDO", SDTIntOverflowOp, [SDNPCommutative]>;
def uaddo : SDNode<"ISD::UADDO", SDTIntOverflowOp, [SDNPCommutative]>;
def smulo : SDNode<"ISD::SMULO", SDTIntOverflowOp, [SDNPCommutative]>;
def umulo : SDNode<"ISD::UMULO", SDTIntOverflowOp, [SDNPCommutative]>;
def ssubo : SDNode<"ISD::SSUBO", SDTIntOverflowOp>;
def usubo : SDNode<"ISD::USUBO", SDTIntOverflowOp>;
def uaddo_carry : SDNode<"ISD::UADDO_CARRY", SDTIntCarryOp>;
def usubo_carry : SDNode<"ISD::USUBO_CARRY", SDTIntCarryOp>;

// Floating-point arithmetic.
def fadd : SDNode<"ISD::FADD", SDTFPBinOp, [SDNPCommutative]>;
def fmul : SDNode<"ISD::FMUL", SDTFPBinOp, [SDNPCommutative]>;
def fminnum : SDNode<"ISD::FMINNUM", SDTFPBinOp, [SDNPCommutative]>;
def fmaxnum : SDNode<"ISD::FMAXNUM", SDTFPBinOp, [SDNPCommutative]>;
def fminnum_ieee : SDNode<"ISD::FMINNUM_IEEE", SDTFPBinOp, [SDNPCommutative]>;
def fmaxnum_ieee : SDNode<"ISD::FMAXNUM_IEEE", SDTFPBinOp, [SDNPCommutative]>;
def fminimum : SDNode<"ISD::FMINIMUM", SDTFPBinOp, [SDNPCommutative]>;
def fmaximum : SDNode<"ISD::FMAXIMUM", SDTFPBinOp, [SDNPCommutative]>;
def fsub : SDNode<"ISD::FSUB", SDTFPBinOp>;
def fdiv : SDNode<"ISD::FDIV", SDTFPBinOp>;
def frem : SDNode<"ISD::FREM", SDTFPBinOp>;
def fpow : SDNode<"ISD::FPOW", SDTFPBinOp>;
def fma : SDNode<"ISD::FMA", SDTFPTernaryOp, [SDNPCommutative]>;
def fmad : SDNode<"ISD::FMAD", SDTFPTernaryOp, [SDNPCommutative]>;
def fneg : SDNode<"ISD::FNEG", SDTFPUnaryOp>;
def fabs : SDNode<"ISD::FABS", SDTFPUnaryOp>;
def fcanonicalize : SDNode<"ISD::FCANONICALIZE", SDTFPUnaryOp>;
def fsqrt : SDNode<"ISD::FSQRT", SDTFPUnaryOp>;
def fsin : SDNode<"ISD::FSIN", SDTFPUnaryOp>;
def fcos : SDNode<"ISD::FCOS", SDTFPUnaryOp>;
def fexp : SDNode<"ISD::FEXP", SDTFPUnaryOp>;
def fexp2 : SDNode<"ISD::FEXP2", SDTFPUnaryOp>;
def fexp10 : SDNode<"ISD::FEXP10", SDTFPUnaryOp>;
def flog : SDNode<"ISD::FLOG", SDTFPUnaryOp>;
def flog2 : SDNode<"ISD::FLOG2", SDTFPUnaryOp>;
def flog10 : SDNode<"ISD::FLOG10", SDTFPUnaryOp>;
def fceil : SDNode<"ISD::FCEIL", SDTFPUnaryOp>;
def ffloor : SDNode<"ISD::FFLOOR", SDTFPUnaryOp>;
def ftrunc : SDNode<"ISD::FTRUNC", SDTFPUnaryOp>;
def frint : SDNode<"ISD::FRINT", SDTFPUnaryOp>;
def fnearbyint : SDNode<"ISD::FNEARBYINT", SDTFPUnaryOp>;
def fround : SDNode<"ISD::FROUND", SDTFPUnaryOp>;
def froundeven : SDNode<"ISD::FROUNDEVEN", SDTFPUnaryOp>;
def fcopysign : SDNode<"ISD::FCOPYSIGN", SDTFPSignOp>;
def fpowi : SDNode<"ISD::FPOWI", SDTFPExpOp>;
def fldexp : SDNode<"ISD::FLDEXP", SDTFPExpOp>;
def ffrexp : SDNode<"ISD::FFREXP", SDTFPFrexpOp>;
let ImmArgs = [1] in
def is_fpclass : SDNode<"ISD::IS_FPCLASS",
                        SDTypeProfile<1, 2, SDTFPToIntOp.Constraints # [SDTCisVT<2, i32>]>>;

// Conversions. The f16 and bf16 ones hold the narrow float's bits in an integer.
def sext : SDNode<"ISD::SIGN_EXTEND", SDTIntExtendOp>;
def zext : SDNode<"ISD::ZERO_EXTEND", SDTIntExtendOp>;
def anyext : SDNode<"ISD::ANY_EXTEND", SDTIntExtendOp>;
def trunc : SDNode<"ISD::TRUNCATE", SDTIntTruncOp>;
def sext_inreg : SDNode<"ISD::SIGN_EXTEND_INREG", SDTExtInreg>;
def bitconvert : SDNode<"ISD::BITCAST", SDTypeProfile<1, 1, [SDTCisSameSizeAs<0, 1>]>>;
def fpextend : SDNode<"ISD::FP_EXTEND", SDTFPExtendOp>;
def fpround : SDNode<"ISD::FP_ROUND", SDTFPRoundOp>;
def sint_to_fp : SDNode<"ISD::SINT_TO_FP", SDTIntToFPOp>;
def uint_to_fp : SDNode<"ISD::UINT_TO_FP", SDTIntToFPOp>;
def f16_to_fp : SDNode<"ISD::FP16_TO_FP", SDTIntToFPOp>;
def bf16_to_fp : SDNode<"ISD::BF16_TO_FP", SDTIntToFPOp>;
def fp_to_sint : SDNode<"ISD::FP_TO_SINT", SDTFPToIntOp>;
def fp_to_uint : SDNode<"ISD::FP_TO_UINT", SDTFPToIntOp>;
def fp_to_f16 : SDNode<"ISD::FP_TO_FP16", SDTFPToIntOp>;
def fp_to_bf16 : SDNode<"ISD::FP_TO_BF16", SDTFPToIntOp>;
def fp_to_sint_sat : SDNode<"ISD::FP_TO_SINT_SAT", SDTFPToIntSatOp>;
def fp_to_uint_sat : SDNode<"ISD::FP_TO_UINT_SAT", SDTFPToIntSatOp>;
// The pointer, the address space that it has, and the one that it gets.
let ImmArgs = [1, 2] in
def addrspacecast : SDNode<"ISD::ADDRSPACECAST",
  SDTypeProfile<1, 3, [SDTCisInt<0>, SDTCisInt<1>, SDTCisVT<2, i32>, SDTCisVT<3, i32>]>>;

// Comparing and choosing.
def setcc : SDNode<"ISD::SETCC", SDTSetCC>;
def select : SDNode<"ISD::SELECT", SDTSelect>;
def vselect : SDNode<"ISD::VSELECT", SDTVSelect>;
def selectcc : SDNode<"ISD::SELECT_CC", SDTSelectCC>;

// Putting values together and taking them apart. The low part comes first.
def build_pair : SDNode<"ISD::BUILD_PAIR", SDTypeProfile<1, 2, [SDTCisSameAs<1, 2>]>>;
def extract_element : SDNode<"ISD::EXTRACT_ELEMENT", SDTypeProfile<1, 2, [SDTCisPtrTy<2>]>>;
def build_vector : SDNode<"ISD::BUILD_VECTOR", SDTypeProfile<1, -1, [SDTCisVec<0>]>>;
def concat_vectors : SDNode<"ISD::CONCAT_VECTORS", SDTypeProfile<1, -1, [SDTCisVec<0>]>>;
def splat_vector : SDNode<"ISD::SPLAT_VECTOR", SDTypeProfile<1, 1, [SDTCisVec<0>]>>;
def scalar_to_vector : SDNode<"ISD::SCALAR_TO_VECTOR", SDTypeProfile<1, 1, [SDTCisVec<0>]>>;
def extractelt : SDNode<"ISD::EXTRACT_VECTOR_ELT",
                        SDTypeProfile<1, 2, [SDTCisEltOfVec<0, 1>, SDTCisPtrTy<2>]>>;
def insertelt : SDNode<"ISD::INSERT_VECTOR_ELT",
  SDTypeProfile<1, 3, [SDTCisSameAs<0, 1>, SDTCisEltOfVec<2, 1>, SDTCisPtrTy<3>]>>;
def extract_subvector : SDNode<"ISD::EXTRACT_SUBVECTOR",
                               SDTypeProfile<1, 2, [SDTCisSubVecOfVec<0, 1>, SDTCisPtrTy<2>]>>;
def insert_subvector : SDNode<"ISD::INSERT_SUBVECTOR",
  SDTypeProfile<1, 3, [SDTCisSameAs<0, 1>, SDTCisSubVecOfVec<2, 1>, SDTCisPtrTy<3>]>>;

// Memory. Stores take the value and then the address; the other atomics take the address first.
def ld : SDNode<"ISD::LOAD", SDTLoad, SDNPsLoad>;
def atomic_load : SDNode<"ISD::ATOMIC_LOAD", SDTLoad, SDNPsLoad>;
def st : SDNode<"ISD::STORE", SDTStore, SDNPsStore>;
def atomic_store : SDNode<"ISD::ATOMIC_STORE", SDTStore, SDNPsStore>;
def atomic_cmp_swap : SDNode<"ISD::ATOMIC_CMP_SWAP", SDTAtomic3, SDNPsAtomic>;
def atomic_swap : SDNode<"ISD::ATOMIC_SWAP", SDTAtomic2, SDNPsAtomic>;
def atomic_load_add : SDNode<"ISD::ATOMIC_LOAD_ADD", SDTAtomic2, SDNPsAtomic>;
def atomic_load_sub : SDNode<"ISD::ATOMIC_LOAD_SUB", SDTAtomic2, SDNPsAtomic>;
def atomic_load_and : SDNode<"ISD::ATOMIC_LOAD_AND", SDTAtomic2, SDNPsAtomic>;
def atomic_load_or : SDNode<"ISD::ATOMIC_LOAD_OR", SDTAtomic2, SDNPsAtomic>;
def atomic_load_xor : SDNode<"ISD::ATOMIC_LOAD_XOR", SDTAtomic2, SDNPsAtomic>;
def atomic_load_nand : SDNode<"ISD::ATOMIC_LOAD_NAND", SDTAtomic2, SDNPsAtomic>;
def atomic_load_min : SDNode<"ISD::ATOMIC_LOAD_MIN", SDTAtomic2, SDNPsAtomic>;
def atomic_load_max : SDNode<"ISD::ATOMIC_LOAD_MAX", SDTAtomic2, SDNPsAtomic>;
def atomic_load_umin : SDNode<"ISD::ATOMIC_LOAD_UMIN", SDTAtomic2, SDNPsAtomic>;
def atomic_load_umax : SDNode<"ISD::ATOMIC_LOAD_UMAX", SDTAtomic2, SDNPsAtomic>;
def atomic_load_fadd : SDNode<"ISD::ATOMIC_LOAD_FADD", SDTAtomic2, SDNPsAtomic>;
def atomic_load_fsub : SDNode<"ISD::ATOMIC_LOAD_FSUB", SDTAtomic2, SDNPsAtomic>;
def atomic_load_fmin : SDNode<"ISD::ATOMIC_LOAD_FMIN", SDTAtomic2, SDNPsAtomic>;
def atomic_load_fmax : SDNode<"ISD::ATOMIC_LOAD_FMAX", SDTAtomic2, SDNPsAtomic>;
def atomic_load_uinc_wrap : SDNode<"ISD::ATOMIC_LOAD_UINC_WRAP", SDTAtomic2, SDNPsAtomic>;
def atomic_load_udec_wrap : SDNode<"ISD::ATOMIC_LOAD_UDEC_WRAP", SDTAtomic2, SDNPsAtomic>;

// Control, and other effects.
def br : SDNode<"ISD::BR", SDTypeProfile<0, 1, [SDTCisVT<0, OtherVT>]>, [SDNPHasChain]>;
def brcond : SDNode<"ISD::BRCOND",
                    SDTypeProfile<0, 2, [SDTCisInt<0>, SDTCisVT<1, OtherVT>]>, [SDNPHasChain]>;
def trap : SDNode<"ISD::TRAP", SDTNone, SDNPsEffect>;
def debugtrap : SDNode<"ISD::DEBUGTRAP", SDTNone, SDNPsEffect>;
def readcyclecounter : SDNode<"ISD::READCYCLECOUNTER", SDTIntLeaf, SDNPsEffect>;
def readsteadycounter : SDNode<"ISD::READSTEADYCOUNTER", SDTIntLeaf, SDNPsEffect>;
def stacksave : SDNode<"ISD::STACKSAVE", SDTPtrLeaf, [SDNPHasChain]>;
def stackrestore : SDNode<"ISD::STACKRESTORE",
                          SDTypeProfile<0, 1, [SDTCisPtrTy<0>]>, [SDNPHasChain]>;
// The size and the alignment, in bytes.
let ImmArgs = [1] in
def dynamic_stackalloc : SDNode<"ISD::DYNAMIC_STACKALLOC",
  SDTypeProfile<1, 2, [SDTCisPtrTy<0>, SDTCisPtrTy<1>, SDTCisPtrTy<2>]>, [SDNPHasChain]>;
// The ordering and the scope.
let ImmArgs = [0, 1] in
def atomic_fence : SDNode<"ISD::ATOMIC_FENCE", SDTTwoImmediates, SDNPsEffect>;
let ImmArgs = [0, 1] in
def callseq_start : SDNode<"ISD::CALLSEQ_START", SDTTwoImmediates, [SDNPHasChain]>;
let ImmArgs = [0, 1] in
def callseq_end : SDNode<"ISD::CALLSEQ_END", SDTTwoImmediates, [SDNPHasChain]>;

// The conditions of setcc. On integers U means unsigned. On floats O means that neither operand is
// NaN, U that either may be, and the rest leave that case open.
class CondCode;
foreach name = ["OEQ", "OGT", "OGE", "OLT", "OLE", "ONE", "O", "UO", "UEQ", "UGT", "UGE", "ULT",
                "ULE", "UNE", "EQ", "GT", "GE", "LT", "LE", "NE",
                "FALSE", "TRUE", "FALSE2", "TRUE2"] in
  def SET#name : CondCode;
