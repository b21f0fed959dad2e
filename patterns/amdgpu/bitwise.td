// Logic, shifts and bit fields. A 16-bit value leaves the upper half of its register undefined.

class Inverted<SDPatternOperator operator> : PatFrag<(ops node:$a, node:$b),
                                                     (not (OneUse<operator> $a, $b))>;
class WithNot<SDPatternOperator operator> : PatFrag<(ops node:$a, node:$b),
                                                    (operator $a, (OneUse<not, 1> $b))>;

//===- Logic ---------------------------------------------------------------------------------===//

class Logic<string name, SDPatternOperator operator> {
  string Name = name;
  SDPatternOperator Operator = operator;
}
defvar BasicLogic = [Logic<"AND", and>, Logic<"OR", or>, Logic<"XOR", xor>];
defvar ScalarLogic = BasicLogic # [Logic<"ANDN2", WithNot<and>>, Logic<"ORN2", WithNot<or>>,
  Logic<"NAND", Inverted<and>>, Logic<"NOR", Inverted<or>>, Logic<"XNOR", Inverted<xor>>];

foreach logic = ScalarLogic in {
  defm S_#logic.Name#_B32 : ScalarOp<logic.Operator, i32, [i32, i32]>;
  defm S_#logic.Name#_B64 : ScalarOp<logic.Operator, i64, [i64, i64]>;
}
defm S_NOT_B32 : ScalarOp<not, i32, [i32]>;
defm S_NOT_B64 : ScalarOp<not, i64, [i64]>;
defm V_NOT_B32 : VectorOp<Divergent<not, 1>, i32, [i32]>;

foreach logic = BasicLogic in {
  defvar operator = logic.Operator;
  defvar name = logic.Name # "_B32";
  defm V_#name : VectorOp<operator, i32, [i32, i32]>;
  def : Pat<(Uniform<operator> i16:$a, i16:$b), (!cast<SALU>("S_" # name) $a, $b)>;
  def : Pat<(operator i16:$a, i16:$b), (!cast<VALU>("V_" # name) $a, $b)>;

  // Only the scalar unit has 64-bit logic, and its literals have 32 bits.
  defvar by_halves = (pair (operator (lo $a), (lo $b)), (operator (hi $a), (hi $b)));
  def : Rewrite<Legalize, (Divergent<operator> i64:$a, i64:$b), by_halves>;
  def : Rewrite<Legalize, (operator i64:$a, ImmLeaf<i64, [{ !(-16..=64).contains(&imm) }]>:$b),
                by_halves>;
  def : Pat<(operator i64:$a, i64:$b),
            (REG_SEQUENCE VReg_64, (i32 (!cast<VALU>("V_" # name) (Lo $a), (Lo $b))), sub0,
                          (i32 (!cast<VALU>("V_" # name) (Hi $a), (Hi $b))), sub1)>;
}

// llc 19 folds an OR of a dword of ones to the other source, which is wrong. So none is left for it to
// find, not even as one half of a scalar instruction that moves to the vector unit.
class HasOnes<ValueType type, int first, int width>
    : Such<type, "known_bits(dag, node).ones >> " # first # " & (u64::MAX >> " # !sub(64, width) #
           ") == u64::MAX >> " # !sub(64, width)>;
foreach type = [i16, i32] in
  def : Rewrite<Combine, (or type:$_, HasOnes<type, 0, type.Size>), (type -1)>;
def : Rewrite<Combine, (or i64:$a, HasOnes<i64, 0, 32>:$b), (pair -1, (or (hi $a), (hi $b)))>;
def : Rewrite<Combine, (or i64:$a, HasOnes<i64, 32, 32>:$b), (pair (or (lo $a), (lo $b)), -1)>;

foreach logic = ScalarLogic in
  foreach wave = Waves in {
    defvar on_masks = "S_" # logic.Name # "_MASK" # wave.Lanes;
    def on_masks : ScalarInst<(outs LaneMask:$sdst), (ins LaneMask:$src0, LaneMask:$src1)> {
      let MirName = "S_" # logic.Name # "_B" # wave.Lanes;
      let Operation = MirName;
      let Formats = [SOP2];
      let Defs = [SCC];
      let Predicates = [wave.Condition];
    }
    def : Pat<(logic.Operator i1:$a, i1:$b), (!cast<Instruction>(on_masks) $a, $b)>;
  }

// Takes the bits of $a where $mask is set, and those of $b elsewhere.
def blend : PatFrags<(ops node:$mask, node:$a, node:$b), [
  (or (and $a, $mask), (and $b, (not $mask))), (xor $b, (and $mask, (xor $a, $b)))]>;
defm V_BFI_B32 : VectorOp<Divergent<blend, 3>, i32, [i32, i32, i32]>;

let Predicates = [Has<"DL_INSTS">] in
defm V_XNOR_B32 : VectorOp<Divergent<Inverted<xor>>, i32, [i32, i32]>;

// Two operations in one instruction. The inner one is left to the scalar unit if it can go there.
class Nested<SDPatternOperator outer, SDPatternOperator inner>
    : PatFrag<(ops node:$a, node:$b, node:$c), (outer (OneUse<Divergent<inner>> $a, $b), $c)>;

let Predicates = [IsGFX9Plus] in {
  defm V_OR3_B32 : VectorOp<Nested<or, or>, i32, [i32, i32, i32]>;
  defm V_AND_OR_B32 : VectorOp<Nested<or, and>, i32, [i32, i32, i32]>;
  defm V_LSHL_OR_B32 : VectorOp<Nested<or, shl>, i32, [i32, i32, i32]>;
}
let Predicates = [IsGFX10Plus] in
defm V_XOR3_B32 : VectorOp<Nested<xor, xor>, i32, [i32, i32, i32]>;

//===- Shifts --------------------------------------------------------------------------------===//

// The hardware reads only the low bits of an amount, so a mask that keeps those can go.
class KeepsLow<int width> : ImmLeaf<i32, "!bits & " # !sub(width, 1) # " == 0">;
class Shift<SDNode operator, int width> : PatFrags<(ops node:$value, node:$amount), [
  (operator $value, (and $amount, KeepsLow<width>)), (operator $value, $amount)]>;

multiclass Shifts<SDNode operator, string name, string sign> {
  defm S_#name#_#sign#32 : ScalarOp<Shift<operator, 32>, i32, [i32, i32]>;
  defm S_#name#_#sign#64 : ScalarOp<Shift<operator, 64>, i64, [i64, i32]>;
  defm V_#name#REV_#sign#32 : VectorOp<Reversed<Shift<operator, 32>>, i32, [i32, i32]>;
  defm V_#name#REV_#sign#16 : VectorOp16<Reversed<operator>, i16, [i32, i16]>;

  defvar wide = "V_" # name # "_" # sign # "64";
  defvar reversed = "V_" # name # "REV_" # sign # "64";
  let HasNarrowBus = true in {
    def NAME#wide : VALU<i64, [i64, i32]>, Requires<[IsBeforeGFX8]>;
    def NAME#reversed : VALU<i64, [i32, i64]>,
        Requires<[IsGFX8Plus] # !if(!eq(operator, shl), [IsBeforeGFX12], []<Predicate>)>;
  }
  def : VectorPat<Shift<operator, 64>, !cast<VALU>(wide)>;
  def : VectorPat<Reversed<Shift<operator, 64>>, !cast<VALU>(reversed)>;
}
defm "" : Shifts<shl, "LSHL", "B">;
defm "" : Shifts<srl, "LSHR", "B">;
defm "" : Shifts<sra, "ASHR", "I">;

// llc counts on the zeros that a 16-bit shift leaves in the high half. But if it finds that the amount
// is 8, it then takes the shift for one that extends the sign through all 32 bits.
def maybe_8 : Such<i32, [{ dag.as_unsigned(node).is_none_or(|amount| amount == 8) }]>;
def : Rewrite<Late, (sra i16:$a, maybe_8:$n), (trunc (sra (i32 (sext $a)), $n))>,
      Requires<[Has16BitInsts, IsBeforeGFX10, LlcFinishes]>;

let HasNarrowBus = true in
def V_LSHLREV_B64_pseudo : VALU<i64, [i32, i64]>, Requires<[IsGFX12]>;
def : VectorPat<Reversed<Shift<shl, 64>>, V_LSHLREV_B64_pseudo>;

// A long shift moves one half only.
def past_half : ImmLeaf<i32, [{ (32..64).contains(&imm) }]>;
def less_32 : SDNodeXForm<imm, [{ imm - 32 }]>;
def : Rewrite<Legalize, (shl i64:$a, past_half:$n), (pair 0, (shl (lo $a), (i32 (less_32 $n))))>;
def : Rewrite<Legalize, (srl i64:$a, past_half:$n), (pair (srl (hi $a), (i32 (less_32 $n))), 0)>;
def : Rewrite<Legalize, (sra i64:$a, past_half:$n),
              (sext (sra (hi $a), (i32 (less_32 $n))))>;

// An index that stays within 32 bits when it is scaled can be the offset of a memory instruction.
def shl_within_dword : PatFrag<(ops node:$a, node:$n), (shl $a, $n), [{
  dag.as_unsigned(dag.operand(node, 1)).is_some_and(|amount| {
    let largest = known_bits(dag, dag.operand(node, 0)).max_unsigned(dag.ty(node));
    amount < 32 && largest >> (32 - amount) == 0
  })
}]>;
def : Rewrite<Combine, (shl_within_dword i64:$a, i32:$n), (zext (shl (i32 (trunc $a)), $n))>;

def V_ALIGNBIT_B32 : VALU<i32, [i32, i32, i32]>;
def : VectorPat<fshr, V_ALIGNBIT_B32>;
def : Pat<(rotr i32:$a, i32:$n), (V_ALIGNBIT_B32 $a, $a, $n)>;
def : Rewrite<Expand, (rotl i32:$a, i32:$n), (rotr $a, (sub (i32 0), $n))>;
// Shifting by one first keeps an amount of 0 from becoming 32.
def : Rewrite<Expand, (fshl i32:$a, i32:$b, i32:$n),
              (fshr (srl $a, (i32 1)), (fshr $a, $b, (i32 1)), (not $n))>;
def within_dword : ImmLeaf<i32, [{ (1..32).contains(&imm) }]>;
def from_32 : SDNodeXForm<imm, [{ 32 - imm }]>;
def : Rewrite<Expand, (fshl i32:$a, i32:$b, within_dword:$n), (fshr $a, $b, (i32 (from_32 $n)))>;
// Rotations and funnel shifts, written out.
def complementary : PatFrag<(ops node:$a, node:$b), (or $a, $b), [{
  let amount = |index| dag.payload(dag.operand(dag.operand(node, index), 1));
  dag.is_divergent(node) && amount(0) + amount(1) == 32
}]>;
def : Pat<(complementary (shl i32:$a, within_dword), (srl i32:$b, within_dword:$n)),
          (V_ALIGNBIT_B32 $a, $b, (Const (as_signed $n)))> {
  let AddedComplexity = 10;
}
foreach amounts = [[(i32 $n), (sub 32, i32:$n)], [(and i32:$n, 31), (and (sub 0, i32:$n), 31)]] in {
  def : Rewrite<Combine, (or (srl i32:$a, amounts[0]), (shl i32:$a, amounts[1])), (rotr $a, $n)>;
  def : Rewrite<Combine, (or (shl i32:$a, amounts[0]), (srl i32:$a, amounts[1])),
                (rotr $a, (sub (i32 0), $n))>;
}
// The shift may be uniform.
let AddedComplexity = -7 in
def : Pat<(Divergent<or> (OneUse<shl> i32:$a, within_dword:$n), i32:$b),
          (V_LSHL_OR_B32 $a, (Const (as_signed $n)), $b)>;
def : Pat<(i32 (trunc (Divergent<OneUse<srl>> i64:$a, within_dword:$n))),
          (V_ALIGNBIT_B32 (Hi $a), (Lo $a), (Const (as_signed $n)))>;

//===- Bit fields ----------------------------------------------------------------------------===//

// The field must be an immediate: their vector forms take it apart.
def S_BFE_U32 : SALU<i32, [i32, i32]>;
def S_BFE_I32 : SALU<i32, [i32, i32]>;
def V_BFE_U32 : VALU<i32, [i32, i32, i32]>;
def V_BFE_I32 : VALU<i32, [i32, i32, i32]>;
def S_SEXT_I32_I8 : SALU<i32, [i32], []>;
def S_SEXT_I32_I16 : SALU<i32, [i32], []>;

def low_mask : ImmLeaf<i32, [{ imm > 0 && bits & (bits + 1) == 0 }]>;
def mask_width : SDNodeXForm<imm, [{ bits.count_ones() }]>;
def field_of : ImmXForm<(ops $offset, $width), [{ offset | width << 16 }]>;
def difference : ImmXForm<(ops $a, $b), [{ a - b }]>;
def type_width : SDNodeXForm<vt, [{ dag.as_value_type(node).map_or(0, |ty| ty.bits()) }]>;

// `source` is (operator, its two operands); `offset` and `width` compute the field from them.
multiclass Field<string sign, SDPatternOperator operator, dag operands, dag offset, dag width> {
  def : Pat<(i32 !setdagop(operands, Uniform<operator>)),
            (!cast<SALU>("S_BFE_" # sign) $value, (i32 (field_of offset, width)))>;
  def : Pat<(i32 !setdagop(operands, operator)),
            (!cast<VALU>("V_BFE_" # sign) $value, (Const offset), (Const width))>;
}

// A right shift that undoes at least as much as the left shift under it did.
class Undoing<SDNode operator> : PatFrag<(ops node:$a, node:$n), (operator $a, $n), [{
  dag.as_unsigned(dag.operand(node, 1)) >= dag.as_unsigned(dag.operand(dag.operand(node, 0), 1))
}]>;

defm : Field<"U32", and, (ops (srl i32:$value, within_dword:$n), low_mask:$mask),
             (as_signed $n), (mask_width $mask)>;
def : Pat<(Divergent<and> (OneUse<srl> i32:$value, i32:$n), low_mask:$mask),
          (V_BFE_U32 $value, $n, (Const (mask_width $mask)))>;
defm : Field<"U32", Undoing<srl>, (ops (shl i32:$value, within_dword:$left), within_dword:$n),
             (difference $n, $left), (from_32 $n)>;
defm : Field<"I32", Undoing<sra>, (ops (shl i32:$value, within_dword:$left), within_dword:$n),
             (difference $n, $left), (from_32 $n)>;

// A run of ones, by its width and its place.
def ones_at : PatFrag<(ops node:$width, node:$offset),
                      (shl (OneUse<add> (shl 1, $width), -1), $offset)>;
defm S_BFM_B32 : ScalarOp<ones_at, i32, [i32, i32], []>;
defm V_BFM_B32 : VectorOp<Divergent<ones_at>, i32, [i32, i32]>;

def : Pat<(Divergent<and> i32:$a, (add (shl 1, i32:$width), -1)), (V_BFE_U32 $a, (Const 0), $width)>;
def : Pat<(Divergent<and> i32:$a, (not (shl -1, i32:$width))), (V_BFE_U32 $a, (Const 0), $width)>;

foreach from = [i1, i8, i16] in {
  defvar scalar = !cond(!eq(from, i8): (S_SEXT_I32_I8 $a), !eq(from, i16): (S_SEXT_I32_I16 $a),
                        true: (S_BFE_I32 $a, (i32 0x10000)));
  foreach type = !if(!eq(from, i16), [i32], [i16, i32]) in {
    def : Pat<(Uniform<sext_inreg> type:$a, from), scalar>;
    def : Pat<(sext_inreg type:$a, from), (V_BFE_I32 $a, (Const 0), (Const from.Size))>;
  }
  def : Rewrite<Expand, (sext_inreg i64:$a, from), (sext (sext_inreg (lo $a), from))>;

  // The field must end within the register, or the instruction would extend another bit.
  defvar inside = ImmLeaf<i32, "(1..=" # !sub(32, from.Size) # ").contains(&imm)">;
  foreach shift = [srl, sra] in {
    def : Pat<(Uniform<sext_inreg> (shift i32:$a, inside:$n), from),
              (S_BFE_I32 $a, (i32 (field_of $n, from.Size)))>;
    def : Pat<(sext_inreg (shift i32:$a, inside:$n), from),
              (V_BFE_I32 $a, (Const (as_signed $n)), (Const from.Size))>;
  }
}
def : Rewrite<Expand, (sext_inreg i64:$a, i32), (sext (lo $a))>;

//===- Counting and reversing ----------------------------------------------------------------===//

// The position of the first set bit from either end, or -1 if there is none.
def first_bit_high : SDNode<"GCNISD::FFBH", SDTIntUnaryOp>;
def first_bit_low : SDNode<"GCNISD::FFBL", SDTIntUnaryOp>;
// The position of the first bit that differs from the sign, or -1.
def int_amdgcn_sffbh : Intrinsic<[llvm_anyint_ty], [LLVMMatchType<0>], [IntrNoMem]>;

defm S_FLBIT_I32_B32 : ScalarOp<first_bit_high, i32, [i32], []>;
defm S_FF1_I32_B32 : ScalarOp<first_bit_low, i32, [i32], []>;
defm S_FLBIT_I32 : ScalarOp<int_amdgcn_sffbh, i32, [i32], []>;
defm V_FFBH_U32 : VectorOp<first_bit_high, i32, [i32]>;
defm V_FFBL_B32 : VectorOp<first_bit_low, i32, [i32]>;
defm V_FFBH_I32 : VectorOp<int_amdgcn_sffbh, i32, [i32]>;

// The half at the `near` end decides unless it is zero. Setting bit 5 adds 32 and keeps a -1.
multiclass Counts<SDNode count, SDNode count_nonzero, SDNode find, PatFrag near, PatFrag far> {
  def : Rewrite<Expand, (count_nonzero i32:$a), (find $a)>;
  def : Rewrite<Expand, (count i32:$a), (umin (find $a), 32)>;
  defvar in_either = (umin (find (near $a)), (or (find (far $a)), 32));
  def : Rewrite<Expand, (count_nonzero i64:$a), (zext in_either)>;
  def : Rewrite<Expand, (count i64:$a), (zext (umin in_either, 64))>;
}
defm : Counts<ctlz, ctlz_zero_undef, first_bit_high, hi, lo>;
defm : Counts<cttz, cttz_zero_undef, first_bit_low, lo, hi>;

defm S_BCNT1_I32_B32 : ScalarOp<ctpop, i32, [i32]>;
def V_BCNT_U32_B32 : VALU<i32, [i32, i32]>;
def : Pat<(ctpop i32:$a), (V_BCNT_U32_B32 $a, (Const 0))>;
def : Pat<(add (Divergent<ctpop, 1> i32:$a), i32:$b), (V_BCNT_U32_B32 $a, $b)>;
def : Rewrite<Expand, (ctpop i64:$a), (zext (add (ctpop (lo $a)), (ctpop (hi $a))))>;

def S_BCNT1_I32_B64 : SALU<i32, [i64]>;
def : Pat<(Uniform<add> (ctpop (lo i64:$a)), (ctpop (hi i64:$a))), (S_BCNT1_I32_B64 $a)>;
def S_FF1_I32_B64 : SALU<i32, [i64], []>;
def : Pat<(Uniform<umin> (first_bit_low (lo i64:$a)), (or (first_bit_low (hi i64:$a)), 32)), (S_FF1_I32_B64 $a)>;

defm S_BREV_B32 : ScalarOp<bitreverse, i32, [i32], []>;
defm V_BFREV_B32 : VectorOp<bitreverse, i32, [i32]>;

// Each byte of the selector picks a byte of the two sources, the second source's first.
def int_amdgcn_perm : Intrinsic<[llvm_i32_ty], !listsplat(llvm_i32_ty, 3), [IntrNoMem]>;
def MovedBytes : ComplexPattern<i32, 3, "moved_bytes", [or], [], 0> {
  let Results = (ops i32:$a, i32:$b, timm:$selector);
}
let Predicates = [IsGFX8Plus] in
defm V_PERM_B32 : VectorOp<int_amdgcn_perm, i32, [i32, i32, i32]>;
// A tree of masks, shifts and ors that only moves the bytes of two values.
let AddedComplexity = 30 in
def : Pat<(i32 (MovedBytes i32:$a, i32:$b, i32:$selector)),
          (V_PERM_B32 $a, $b, (i32 (S_MOV_B32 $selector)))>;
def : Pat<(bswap i32:$a), (V_PERM_B32 (Const 0), $a, (Const 0x00010203))>;
def : Pat<(bswap i16:$a), (V_PERM_B32 (Const 0), $a, (Const 0x0c0c0001))>;
def : Pat<(bswap i32:$a),
          (V_BFI_B32 (Const 0x00ff00ff), (i32 (V_ALIGNBIT_B32 $a, $a, (Const 24))),
                     (i32 (V_ALIGNBIT_B32 $a, $a, (Const 8))))>, Requires<[IsBeforeGFX8]>;

foreach reverse = [bswap, bitreverse] in
  def : Rewrite<Expand, (reverse i64:$a), (pair (reverse (hi $a)), (reverse (lo $a)))>;
