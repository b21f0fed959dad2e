// Pairs of 16-bit values in one register, from gfx9 on.

//===- Packing and unpacking -----------------------------------------------------------------===//

def S_PACK_LL_B32_B16 : SALU<i32, [i32, i32], []>, Requires<[IsGFX9Plus]>;
def two_halves : ImmXForm<(ops $low, $high), [{ low & 0xffff | high << 16 }]>;

multiclass Pair<ValueType vector, ValueType element> {
  defvar join = Uniform<build_vector>;
  defvar high = (element (extractelt vector:$whole, (i32 1)));
  // The same where the register is not known as a pair.
  defvar shifted = (i16 (trunc (srl i32:$whole, (i32 16))));
  defvar other_shifted = (i16 (trunc (srl i32:$other, (i32 16))));
  defvar highs = [high, !if(element.isFP, (f16 (bitconvert shifted)), shifted)];
  defvar other_highs = [(element (extractelt vector:$other, (i32 1))),
                        !if(element.isFP, (f16 (bitconvert other_shifted)), other_shifted)];

  def : Pat<(element (extractelt vector:$whole, (i32 0))), (element (COPY $whole))>;
  def : Pat<(element (Uniform<extractelt> vector:$whole, (i32 1))),
            (S_LSHR_B32 $whole, (Const 16))>;
  def : Pat<high, (V_LSHRREV_B32 (Const 16), $whole)>;

  def : Pat<(vector (join element:$a, element:$b)), (S_PACK_LL_B32_B16 $a, $b)>;
  def : Pat<(vector (build_vector element:$a, element:$b)), (V_PERM_B32 $b, $a, (Const 0x05040100))>;
  foreach form = [0, 1] in
    let Predicates = [IsGFX9Plus] in {
      def : Pat<(vector (Divergent<build_vector> element:$a, highs[form])),
                (V_PERM_B32 $whole, $a, (Const 0x07060100))>;
      def : Pat<(vector (Divergent<build_vector> highs[form], element:$b)),
                (V_ALIGNBIT_B32 $b, $whole, (Const 16))>;
      def : Pat<(vector (Divergent<build_vector> other_highs[form], highs[form])),
                (V_PERM_B32 $whole, $other, (Const 0x07060302))>;
    }
  defvar zero = !if(element.isFP, (f16 IsFloat<f16, 0>), (i16 0));
  let AddedComplexity = 20 in {
    def : Pat<(vector (Divergent<build_vector> zero, element:$b)), (V_LSHLREV_B32 (Const 16), $b)>;
    def : Pat<(vector (Divergent<build_vector> element:$a, zero)), (V_AND_B32 (Const 0xffff), $a)>;
    def : Pat<(vector (build_vector element:$a, (element undef))), (vector (COPY $a))>;
    def : Pat<(vector (join (element undef), element:$b)), (S_LSHL_B32 $b, (Const 16))>;
    def : Pat<(vector (build_vector (element undef), element:$b)), (V_LSHLREV_B32 (Const 16), $b)>;
  }
}
defm : Pair<v2i16, i16>;
defm : Pair<v2f16, f16>;

// The same on integers, as types that no register holds are packed.
def joined_halves : PatFrag<(ops node:$a, node:$b), (or (and $a, 0xffff), (shl $b, (i32 16)))>;
def : Pat<(i32 (Uniform<joined_halves> i32:$a, i32:$b)), (S_PACK_LL_B32_B16 $a, $b)>;
let Predicates = [IsGFX9Plus], AddedComplexity = 5 in {
  def : Pat<(i32 (Divergent<joined_halves> i32:$a, i32:$b)), (V_PERM_B32 $b, $a, (Const 0x05040100))>;
  def : Pat<(i32 (Divergent<joined_halves> i32:$a, (srl i32:$b, (i32 16)))),
            (V_PERM_B32 $b, $a, (Const 0x07060100))>;
}

// A low lane with nothing above it needs no selector in a register.
def : Pat<(v2i16 (Divergent<build_vector> (i16 (trunc FitsUnsigned<i32, 16>:$a)), i16:$b)),
          (V_LSHL_OR_B32 $b, (Const 16), $a)>;
def : Pat<(v2f16 (Divergent<build_vector> (f16 (bitconvert (i16 (trunc FitsUnsigned<i32, 16>:$a)))), f16:$b)),
          (V_LSHL_OR_B32 $b, (Const 16), $a)>;

// The other lane may be poison.
def : Rewrite<Combine, (i32 (sext (i16 (extractelt v2i16:$pair, (i32 1))))),
              (sra (i32 (bitconvert (freeze $pair))), (i32 16))>, Requires<[HasPackedInsts]>;
def : Rewrite<Combine, (i32 (zext (i16 (extractelt v2i16:$pair, (i32 1))))),
              (srl (i32 (bitconvert (freeze $pair))), (i32 16))>, Requires<[HasPackedInsts]>;

// A change of sign is free in the instruction that uses a single lane.
foreach operator = [fneg, fabs] in
  def : Rewrite<Combine, (f16 (extractelt (operator v2f16:$a), (i32 imm:$lane))),
                (operator (extractelt $a, $lane))>;

// It takes modifiers and no selector, but is a float instruction, which may change what is not canonical.
def V_PACK_B32_F16 : VALU<v2f16, [f16, f16], Layout<true, ["clamp", "op_sel"], true>>,
    Requires<[IsGFX9Plus]>;
def canonical_pair : WithOperands<build_vector, 2, [{
  dag.is_divergent(node) && float::is_canonical(subtarget, dag, node)
}]>;
def : VectorPat<canonical_pair, V_PACK_B32_F16>;

def : Pat<(v2i16 (build_vector (i16 imm:$a), (i16 imm:$b))), (S_MOV_B32 (i32 (two_halves $a, $b)))>;
def : Pat<(v2f16 (build_vector (f16 fpimm:$a), (f16 fpimm:$b))),
          (S_MOV_B32 (i32 (two_halves (float_bits $a), (float_bits $b))))>;

//===- Arithmetic ----------------------------------------------------------------------------===//

// These have only one encoding.
class Packed<ValueType result, list<ValueType> sources, Layout layout>
    : VALU<result, sources, layout> {
  let MirName = NAME;
  let Formats = !if(!eq(!size(sources), 2), [VOP3POfTwo], [VOP3P]);
  let Predicates = [HasPackedInsts];
}

multiclass PackedOp<SDPatternOperator operator, ValueType type, int count = 2,
                    Layout layout = !if(type.isFP, PackedFloat, PackedInt)> {
  def NAME : Packed<type, !listsplat(type, count), layout>;
  def : VectorPat<operator, !cast<VALU>(NAME)>;
}

defm V_PK_ADD_U16 : PackedOp<add, v2i16>;
defm V_PK_SUB_I16 : PackedOp<sub, v2i16>;
defm V_PK_MUL_LO_U16 : PackedOp<mul, v2i16>;
defm V_PK_MAD_U16 : PackedOp<Nested<add, mul>, v2i16, 3>;
defm V_PK_MIN_I16 : PackedOp<smin, v2i16>;
defm V_PK_MAX_I16 : PackedOp<smax, v2i16>;
defm V_PK_MIN_U16 : PackedOp<umin, v2i16>;
defm V_PK_MAX_U16 : PackedOp<umax, v2i16>;
defm V_PK_LSHLREV_B16 : PackedOp<Reversed<shl>, v2i16>;
defm V_PK_LSHRREV_B16 : PackedOp<Reversed<srl>, v2i16>;
defm V_PK_ASHRREV_I16 : PackedOp<Reversed<sra>, v2i16>;

// The side that fills in moves in two steps, since a shift by the whole width is poison.
class BothLanes<int number> { dag Pair = (v2i16 (build_vector (i16 number), (i16 number))); }
defvar lane_turn = (and $n, BothLanes<15>.Pair);
defvar rest_of_lane_turn = (xor lane_turn, BothLanes<15>.Pair);
let Predicates = [HasPackedInsts] in {
  def : Rewrite<Legalize, (Divergent<fshl, 3> v2i16:$a, v2i16:$b, v2i16:$n),
                (or (shl $a, lane_turn), (srl (srl $b, BothLanes<1>.Pair), rest_of_lane_turn))>;
  def : Rewrite<Legalize, (Divergent<fshr, 3> v2i16:$a, v2i16:$b, v2i16:$n),
                (or (shl (shl $a, BothLanes<1>.Pair), rest_of_lane_turn), (srl $b, lane_turn))>;
}

def V_PK_ADD_I16 : Packed<v2i16, [v2i16, v2i16], PackedInt>;
def V_PK_SUB_U16 : Packed<v2i16, [v2i16, v2i16], PackedInt>;
def : VectorPat<uaddsat, V_PK_ADD_U16, (ops 1)>;
def : VectorPat<saddsat, V_PK_ADD_I16, (ops 1)>;
def : VectorPat<usubsat, V_PK_SUB_U16, (ops 1)>;
def : VectorPat<ssubsat, V_PK_SUB_I16, (ops 1)>;

defm V_PK_ADD_F16 : PackedOp<fadd, v2f16>;
defm V_PK_MUL_F16 : PackedOp<fmul, v2f16>;
defm V_PK_FMA_F16 : PackedOp<fma, v2f16, 3>;
defm V_PK_MIN_F16 : PackedOp<hardware_min, v2f16>;
defm V_PK_MAX_F16 : PackedOp<hardware_max, v2f16>;

let Predicates = [IsGFX12] in {
  defm V_PK_MINIMUM_F16 : PackedOp<fminimum, v2f16, 2, PackedInt>;
  defm V_PK_MAXIMUM_F16 : PackedOp<fmaximum, v2f16, 2, PackedInt>;
}

def both_negated : SDNodeXForm<timm, [{ imm ^ 3 }]>;
def : Pat<(fsub (Mods<v2f16> v2f16:$a, i32:$ma), (Mods<v2f16> v2f16:$b, i32:$mb)),
          (V_PK_ADD_F16 $ma, $a, (both_negated $mb), $b)>;
def : Pat<(fcanonicalize (Mods<v2f16> v2f16:$a, i32:$m)), (V_PK_MAX_F16 $m, $a, $m, $a)>,
      Requires<[IsIEEEMode, HasPlainDenormalMode]> { let AddedComplexity = 1; }
def : Pat<(fcanonicalize (Mods<v2f16> v2f16:$a, i32:$m)),
          (V_PK_MUL_F16 0, (i32 Pow2<f16, 0>.Bits), $m, $a)>;

def : Pat<(saturate (Mods<v2f16> v2f16:$a, i32:$m)), (V_PK_MAX_F16 $m, $a, $m, $a, 1)>;

// gfx90a and gfx940 also have pairs of f32, in two registers.
multiclass FloatPairOp<SDNode operator, int count = 2> {
  def NAME : Packed<v2f32, !listsplat(v2f32, count), PackedFloat>, Requires<[Has<"PACKED_FP32">]>;
  def : VectorPat<operator, !cast<VALU>(NAME)>;
}
defm V_PK_ADD_F32 : FloatPairOp<fadd>;
defm V_PK_MUL_F32 : FloatPairOp<fmul>;
defm V_PK_FMA_F32 : FloatPairOp<fma, 3>;
def : Pat<(fsub (Mods_v2f32 v2f32:$a, i32:$ma), (Mods_v2f32 v2f32:$b, i32:$mb)),
          (V_PK_ADD_F32 $ma, $a, (both_negated $mb), $b)>;
let Predicates = [Has<"PACKED_FP32">] in
defm : Contracts<v2f32>;

//===- Mixed precision -----------------------------------------------------------------------===//

// An f32, or either half of a register as an f16 that the instruction extends.
def MixMods : ComplexFrags<f32, mixed_modifiers>;

class Mixing<SDNode operator> : WithOperands<operator, 3, [{
  dag.operands(node).iter().any(|&operand| modifiers::extends_f16(dag, operand))
}]>;

def Mixed : Layout<true, ["clamp", "op_sel", "op_sel_hi"], true> { let TakesAnyConstant = false; }

multiclass Mixes<SDNode operator> {
  def NAME : Packed<f32, [f32, f32, f32], Mixed>;
  def : Pat<(Mixing<operator> (MixMods f32:$a, i32:$ma), (MixMods f32:$b, i32:$mb),
                              (MixMods f32:$c, i32:$mc)),
            (!cast<VALU>(NAME) $ma, $a, $mb, $b, $mc, $c)> {
    let AddedComplexity = 5;
  }
}

// These round the f32 result into one half of a register, and keep the other.
multiclass MixesIntoHalf<SDNode operator> {
  foreach half = ["LO", "HI"] in
    def half#_F16 : Packed<f16, [f32, f32, f32], Mixed> {
      let MirName = NAME # half # "_F16";
      let InOperandList = (ins i32imm:$src0_modifiers, VSrc_small:$src0, i32imm:$src1_modifiers,
        VSrc_small:$src1, i32imm:$src2_modifiers, VSrc_small:$src2, i1imm:$clamp,
        VGPR_32:$old, OptionalImm:$op_sel, OptionalImm:$op_sel_hi);
      let Constraints = "$vdst = $old";
    }
  defvar low = !cast<VALU>(NAME # "LO_F16");
  defvar factors = (ops (MixMods f32:$a, i32:$ma), (MixMods f32:$b, i32:$mb));
  defvar sum = !setdagop(!con(factors, (ops (MixMods f32:$c, i32:$mc))), OneUse<operator, 3>);
  let AddedComplexity = 5 in {
    def : Pat<(f16 (Divergent<fpround, 1> (f32 sum))),
              (low $ma, $a, $mb, $b, $mc, $c, 0, (i32 (IMPLICIT_DEF)))>;
    def : Pat<(v2f16 (Divergent<build_vector> f16:$old, (f16 (OneUse<fpround, 1> (f32 sum))))),
              (!cast<VALU>(NAME # "HI_F16") $ma, $a, $mb, $b, $mc, $c, 0, $old)>;
    // Adding -0 changes no product.
    if !eq(operator, fma) then {
      defvar product = (f32 !setdagop(factors, OneUse<fmul>));
      def : Pat<(f16 (Divergent<fpround, 1> product)),
                (low $ma, $a, $mb, $b, 1, (i32 0), 0, (i32 (IMPLICIT_DEF)))>;
      def : Pat<(v2f16 (Divergent<build_vector> f16:$old, (f16 (OneUse<fpround, 1> product)))),
                (!cast<VALU>(NAME # "HI_F16") $ma, $a, $mb, $b, 1, (i32 0), 0, $old)>;
    }
  }
}

let Predicates = [Has<"FMA_MIX">] in {
  defm V_FMA_MIX_F32 : Mixes<fma>;
  defm V_FMA_MIX : MixesIntoHalf<fma>;
}
let Predicates = [Has<"MAD_MIX">] in {
  defm V_MAD_MIX_F32 : Mixes<fmad>;
  defm V_MAD_MIX : MixesIntoHalf<fmad>;
}

//===- Dot products --------------------------------------------------------------------------===//

// The modifiers that take each half of a source from its own place, and change nothing.
defvar Unchanged = 8;
defvar Negated = 11;

// Of two sources and a sum so far, with a flag that clamps the result.
class DotIntrinsic<LLVMType result, LLVMType source>
    : Intrinsic<[result], [source, source, result, llvm_i1_ty], [IntrNoMem, ImmArg<ArgIndex<3>>]>;
def int_amdgcn_fdot2 : DotIntrinsic<llvm_f32_ty, llvm_v2f16_ty>;
foreach sign = ["s", "u"] in
  foreach lanes = [2, 4, 8] in
    def int_amdgcn_#sign#dot#lanes
        : DotIntrinsic<llvm_i32_ty, !if(!eq(lanes, 2), llvm_v2i16_ty, llvm_i32_ty)>;

multiclass Dot<SDPatternOperator operator, ValueType result, ValueType source, string feature,
               Layout layout = !if(result.isFP, PackedFloat, PackedInt)> {
  let TSFlags = !or(layout.Traits, traits.DOT) in
  def NAME : Packed<result, [source, source, result], layout>, Requires<[Has<feature>]>;
  defvar instruction = !cast<VALU>(NAME);

  def : Pat<(operator source:$a, source:$b, result:$sum, timm:$clamp),
            (instruction Unchanged, $a, Unchanged, $b, Unchanged, $sum, (as_unsigned $clamp))>;
  // gfx940, and CPUs from gfx11 on, have a hazard if halves are chosen here.
  if source.isVector then
    def : Pat<(operator (Mods<source> source:$a, i32:$ma), (Mods<source> source:$b, i32:$mb),
                        result:$sum, timm:$clamp),
              (instruction $ma, $a, $mb, $b, Unchanged, $sum, (as_unsigned $clamp))>,
          Requires<[Not<HasGFX940Insts>, IsBeforeGFX11]>;
  // A negation of both halves chooses none.
  if !eq(source, v2f16) then
    foreach negated = [1, 2, 3] in
      def : Pat<!con(!if(!and(negated, 1), (operator (fneg source:$a)), (operator source:$a)),
                     !if(!and(negated, 2), (operator (fneg source:$b)), (operator source:$b)),
                     (operator result:$sum, timm:$clamp)),
        (instruction !if(!and(negated, 1), Negated, Unchanged), $a,
          !if(!and(negated, 2), Negated, Unchanged), $b, Unchanged, $sum, (as_unsigned $clamp))>,
            Requires<[IsGFX11Plus]>;
}
// These products put an inline constant into both halves of a factor.
let TakesAnyConstant = false in {
  def PackedFactors : PackedLayout<true>;
  def HalfSum : Layout<true, ["op_sel"], true>;
}
defm V_DOT2_F32_F16 : Dot<int_amdgcn_fdot2, f32, v2f16, "DOT10", PackedFactors>;
defm V_DOT2_I32_I16 : Dot<int_amdgcn_sdot2, i32, v2i16, "DOT2">;
defm V_DOT2_U32_U16 : Dot<int_amdgcn_udot2, i32, v2i16, "DOT2">;
defm V_DOT4_I32_I8 : Dot<int_amdgcn_sdot4, i32, i32, "DOT1">;
defm V_DOT4_U32_U8 : Dot<int_amdgcn_udot4, i32, i32, "DOT7">;
defm V_DOT8_I32_I4 : Dot<int_amdgcn_sdot8, i32, i32, "DOT1">;
defm V_DOT8_U32_U4 : Dot<int_amdgcn_udot8, i32, i32, "DOT7">;

// These sum in 16 bits. No register holds a bf16, so those travel as integers.
def int_amdgcn_fdot2_f16_f16 : Intrinsic<[llvm_f16_ty], [llvm_v2f16_ty, llvm_v2f16_ty, llvm_f16_ty],
                                         [IntrNoMem]>;
def int_amdgcn_fdot2_bf16_bf16
    : Intrinsic<[llvm_bf16_ty], [llvm_v2bf16_ty, llvm_v2bf16_ty, llvm_bf16_ty], [IntrNoMem]>;
def int_amdgcn_fdot2_f32_bf16 : DotIntrinsic<llvm_f32_ty, llvm_v2bf16_ty>;
def dot2_bf16 : SDNode<"GCNISD::DOT2_BF16", SDTypeProfile<1, 3, [SDTCisVT<0, i16>, SDTCisVT<1, i32>,
                                                                 SDTCisVT<2, i32>, SDTCisVT<3, i16>]>>;
let ImmArgs = [3] in
def dot2_f32_bf16 : SDNode<"GCNISD::DOT2_F32_BF16", SDTypeProfile<1, 4,
  [SDTCisVT<0, f32>, SDTCisVT<1, i32>, SDTCisVT<2, i32>, SDTCisVT<3, f32>, SDTCisVT<4, i1>]>>;
def : Rewrite<Lower, (int_amdgcn_fdot2_bf16_bf16 $a, $b, $sum),
              (bitconvert (dot2_bf16 (bitconvert $a), (bitconvert $b), (bitconvert $sum)))>;
def : Rewrite<Lower, (int_amdgcn_fdot2_f32_bf16 $a, $b, $sum, timm:$clamp),
              (dot2_f32_bf16 (bitconvert $a), (bitconvert $b), $sum, $clamp)>;

defm V_DOT2_F32_BF16 : Dot<dot2_f32_bf16, f32, i32, "DOT9", PackedFactors>;
let Predicates = [Has<"DOT9">] in {
  def V_DOT2_F16_F16 : VALU<f16, [v2f16, v2f16, f16], HalfSum>;
  defm V_DOT2_BF16_BF16 : VectorOp<dot2_bf16, i16, [i32, i32, i16], HalfSum>;
}
def : Pat<(int_amdgcn_fdot2_f16_f16 $a, $b, $sum), (V_DOT2_F16_F16 0, $a, 0, $b, 0, $sum)>;

// From gfx11 on, the modifier that negates a float makes an integer source signed.
def signedness : SDNodeXForm<timm, [{ 8 | bits }]>;
foreach lanes = [4, 8] in {
  defvar name = "V_DOT" # lanes # "_I32_IU" # !div(32, lanes);
  def name : Packed<i32, [i32, i32, i32], PackedInt>, Requires<[Has<"DOT8">]>;
  def int_amdgcn_sudot#lanes : Intrinsic<[llvm_i32_ty],
    [llvm_i1_ty, llvm_i32_ty, llvm_i1_ty, llvm_i32_ty, llvm_i32_ty, llvm_i1_ty],
    [IntrNoMem] # ImmArgsAt<[0, 2, 5]>.Properties>;
  def : Pat<(!cast<Intrinsic>("int_amdgcn_sudot" # lanes) timm:$sa, i32:$a, timm:$sb, i32:$b,
                                                          i32:$sum, timm:$clamp),
            (!cast<VALU>(name) (signedness $sa), $a, (signedness $sb), $b, Unchanged, $sum,
                               (as_unsigned $clamp))>;
  def : Pat<(!cast<Intrinsic>("int_amdgcn_sdot" # lanes) i32:$a, i32:$b, i32:$sum, timm:$clamp),
            (!cast<VALU>(name) 9, $a, 9, $b, Unchanged, $sum, (as_unsigned $clamp))>;
}
