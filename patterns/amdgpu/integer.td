// Integer arithmetic, and changes of width.

//===- Adding --------------------------------------------------------------------------------===//

multiclass AddOrSubtract<SDNode operator, SDNode overflow, SDNode with_carry, SDNode unsigned_limit,
                         SDNode signed_limit, string name, string carry_name> {
  defm S_#name#_I32 : ScalarOp<operator, i32, [i32, i32]>;
  def : Pat<(Uniform<operator> i16:$a, i16:$b), (!cast<SALU>("S_" # name # "_I32") $a, $b)>;

  // These are split once it is known which unit they end up on.
  def NAME#S_#name#_U64_PSEUDO : SALU<i64, [i64, i64]>, Pseudo;
  def NAME#V_#name#_U64_PSEUDO : VectorInst<(outs VReg_64:$vdst),
                                            (ins VSrc_64:$src0, VSrc_64:$src1)>, Pseudo {
    let Defs = [VCC];
  }
  def : ScalarPat<operator, !cast<SALU>("S_" # name # "_U64_PSEUDO"), [i64, i64]>;
  def : Pat<(operator i64:$a, i64:$b), (!cast<Instruction>("V_" # name # "_U64_PSEUDO") $a, $b)>;

  def NAME#V_#name#_CO_U32 : VALUWithFlag<i32, [i32, i32], Clamped>;
  def NAME#V_#carry_name#_U32 : VALUWithFlag<i32, [i32, i32, i1], Clamped>;
  defvar carry_out = !cast<VALU>("V_" # name # "_CO_U32");
  defvar carry_in = !cast<VALU>("V_" # carry_name # "_U32");
  def : Pat<(overflow i32:$a, i32:$b), (carry_out $a, $b)>;
  def : Pat<(with_carry i32:$a, i32:$b, i1:$carry), (carry_in $a, $b, $carry)>;
  def : Pat<(Divergent<operator> i32:$a, (OneUse<zext, 1> i1:$carry)),
            (carry_in $a, (Const 0), $carry)>;
  def : Pat<(Divergent<!if(!eq(operator, add), sub, add)> i32:$a, (OneUse<sext, 1> i1:$carry)),
            (carry_in $a, (Const 0), $carry)>;
  def : Pat<(operator i32:$a, i32:$b), (carry_out $a, $b)>, Requires<[Lacks<"ADD_NO_CARRY">]>;
  // gfx8 can clamp, but llc drops that bit when it folds a literal into the instruction.
  def : Rewrite<Legalize, (unsigned_limit i32:$a, i32:$b),
                (operator !if(!eq(operator, add), (umin $a, (not $b)), (umax $a, $b)), $b)>,
        Requires<[IsGFX8, LlcFinishes]>;

  let Predicates = [Has<"ADD_NO_CARRY">] in {
    defm V_#name#_U32 : VectorOp<operator, i32, [i32, i32], Clamped>;
    def NAME#V_#name#_I32 : VALU<i32, [i32, i32], Clamped>;
    def NAME#V_#name#_I16 : VALU<i16, [i16, i16], IntHalves>;
    def : VectorPat<unsigned_limit, !cast<VALU>("V_" # name # "_U32"), (ops 1)>;
    def : VectorPat<signed_limit, !cast<VALU>("V_" # name # "_I32"), (ops 1)>;
    def : VectorPat<signed_limit, !cast<VALU>("V_" # name # "_I16"), (ops 1)>;
  }
  let Predicates = [Has16BitInsts, IsBeforeGFX10] in {
    defm V_#name#_U16 : VectorOp<operator, i16, [i16, i16], Clamped>;
    def : VectorPat<unsigned_limit, !cast<VALU>("V_" # name # "_U16"), (ops 1)>;
  }
  let Predicates = [IsGFX10Plus] in {
    defm V_#name#_NC_U16 : VectorOp<operator, i16, [i16, i16], IntHalves>;
    def : VectorPat<unsigned_limit, !cast<VALU>("V_" # name # "_NC_U16"), (ops 1)>;
  }

  def : Rewrite<Legalize, (operator i1:$a, i1:$b), (xor $a, $b)>;
}
defm "" : AddOrSubtract<add, uaddo, uaddo_carry, uaddsat, saddsat, "ADD", "ADDC">;
defm "" : AddOrSubtract<sub, usubo, usubo_carry, usubsat, ssubsat, "SUB", "SUBB">;

// The scalar unit's carry cannot be held in a lane mask cheaply; a comparison can.
def : Rewrite<Legalize, (Uniform<uaddo> i32:$a, i32:$b),
              (results (add:$sum $a, $b), (i1 (setult $sum, $a)))>;
def : Rewrite<Legalize, (Uniform<usubo> i32:$a, i32:$b),
              (results (sub $a, $b), (i1 (setult $a, $b)))>;

// -17 to -64 need a literal, where their negations are inline constants.
def negated_inline : ImmLeaf<i32, [{ (-64..-16).contains(&imm) }]>;
def negative : SDNodeXForm<imm, [{ imm.wrapping_neg() }]>;
def : Pat<(Divergent<add> i32:$a, negated_inline:$b), (V_SUB_U32 $a, (Const (negative $b)))>;

let Predicates = [IsGFX9Plus] in {
  defm V_ADD3_U32 : VectorOp<Nested<add, add>, i32, [i32, i32, i32]>;
  defm V_LSHL_ADD_U32 : VectorOp<Nested<add, shl>, i32, [i32, i32, i32]>;
  defm V_ADD_LSHL_U32 : VectorOp<Nested<shl, add>, i32, [i32, i32, i32]>;
  defm V_XAD_U32 : VectorOp<Nested<add, xor>, i32, [i32, i32, i32]>;
}

// The shift may be uniform.
let AddedComplexity = -7 in
def : Pat<(Divergent<add> (OneUse<shl> i32:$a, within_dword:$n), i32:$b),
          (V_LSHL_ADD_U32 $a, (Const (as_signed $n)), $b)>;

// It costs no more than the sum alone, and shifts by 4 at most.
def V_LSHL_ADD_U64 : VALU<i64, [i64, i32, i64]>, Requires<[HasGFX940Insts]>;
def : Pat<(Divergent<add> (shl i64:$a, ImmLeaf<i32, [{ bits <= 4 }]>:$n), i64:$b),
          (V_LSHL_ADD_U64 $a, (i32 (as_signed $n)), $b)>;

foreach amount = 1...4 in {
  defvar record = "S_LSHL" # amount # "_ADD_U32";
  def record : SALU<i32, [i32, i32]>, Requires<[IsGFX9Plus]>;
  def : Pat<(Uniform<add> (OneUse<shl> i32:$a, (i32 amount)), i32:$b), (!cast<SALU>(record) $a, $b)>;
}

//===- Least, greatest and absolute values ---------------------------------------------------===//

multiclass Extreme<SDNode operator, string name, string sign> {
  defm S_#name#_#sign#32 : ScalarOp<operator, i32, [i32, i32]>;
  defm V_#name#_#sign#32 : VectorOp<operator, i32, [i32, i32]>;
  defm V_#name#_#sign#16 : VectorOp16<operator, i16, [i16, i16]>;
  defm V_#name#"3_"#sign#32 : VectorOp<Nested<operator, operator>, i32, [i32, i32, i32]>;
  let Predicates = [IsGFX9Plus] in
  defm V_#name#"3_"#sign#16 : VectorOp<Nested<operator, operator>, i16, [i16, i16, i16], IntHalves>;
}
defm "" : Extreme<smin, "MIN", "I">;
defm "" : Extreme<smax, "MAX", "I">;
defm "" : Extreme<umin, "MIN", "U">;
defm "" : Extreme<umax, "MAX", "U">;

// Between two constants in the right order, a minimum of a maximum is the median.
class Bounded<SDNode minimum, SDNode maximum, string read>
    : PatFrags<(ops node:$a, node:$low, node:$high),
               [(minimum (OneUse<Divergent<maximum>> $a, $low), $high),
                (maximum (OneUse<Divergent<minimum>> $a, $high), $low)],
               "matches!([1, 2].map(|bound| dag." # read # "(operands[bound])), "
                 # "[Some(low), Some(high)] if low <= high)"> {
  let PredicateCodeUsesOperands = true;
}

// The median of three values, written out.
class Median<SDNode minimum, SDNode maximum> : PatFrags<(ops node:$a, node:$b, node:$c), [
  (maximum (OneUse<minimum> $a, $b), (OneUse<minimum> (OneUse<maximum> $a, $b), $c)),
  (minimum (OneUse<maximum> $a, $b), (OneUse<maximum> (OneUse<minimum> $a, $b), $c))]>;

multiclass Medians<string sign, SDNode minimum, SDNode maximum, string read> {
  foreach type = [i16, i32] in {
    defvar record = "V_MED3_" # sign # type.Size;
    def NAME#record : VALU<type, [type, type, type], !if(!eq(type, i16), IntHalves, Bare)>,
        Requires<!if(!eq(type, i16), [IsGFX9Plus], []<Predicate>)>;
    let AddedComplexity = 10 in {
      def : VectorPat<Bounded<minimum, maximum, read>, !cast<VALU>(record)>;
      def : VectorPat<Median<minimum, maximum>, !cast<VALU>(record)>;
    }
  }
  let Predicates = [IsGFX11Plus] in {
    defm V_MAXMIN_#sign#32 : VectorOp<Nested<minimum, maximum>, i32, [i32, i32, i32]>;
    defm V_MINMAX_#sign#32 : VectorOp<Nested<maximum, minimum>, i32, [i32, i32, i32]>;
  }
}
defm "" : Medians<"I", smin, smax, "as_signed">;
defm "" : Medians<"U", umin, umax, "as_unsigned">;

defm S_ABS_I32 : ScalarOp<abs, i32, [i32]>;
def S_ABSDIFF_I32 : SALU<i32, [i32, i32]>;
def : Pat<(Uniform<abs, 1> (OneUse<sub> i32:$a, i32:$b)), (S_ABSDIFF_I32 $a, $b)>;
def : Rewrite<Legalize, (Divergent<abs, 1> i32:$a), (smax $a, (sub 0, $a))>;
def : Rewrite<Expand, (abs i16:$a), (smax $a, (sub 0, $a))>;

//===- Multiplying ---------------------------------------------------------------------------===//

def : Rewrite<Legalize, (mul i1:$a, i1:$b), (and $a, $b)>;

defm S_MUL_I32 : ScalarOp<mul, i32, [i32, i32], []>;
defm V_MUL_LO_U32 : VectorOp<mul, i32, [i32, i32]>;
defm V_MUL_LO_U16 : VectorOp16<mul, i16, [i16, i16]>;
def : Pat<(Uniform<mul> i16:$a, i16:$b), (S_MUL_I32 $a, $b)>;

def V_MAD_U16 : VALU<i16, [i16, i16, i16], Clamped>, Requires<[Has16BitInsts, IsBeforeGFX10]>;
def V_MAD_U16_gfx9 : VALU<i16, [i16, i16, i16], IntHalves>, Requires<[IsGFX10Plus]>;
def : VectorPat<Nested<add, mul>, V_MAD_U16>;
def : VectorPat<Nested<add, mul>, V_MAD_U16_gfx9>;

// These read the low 24 bits of each operand, and are four times as fast.
foreach name = ["mul_u24", "mul_i24"] in
  def int_amdgcn_#name : Intrinsic<[llvm_anyint_ty], [llvm_i32_ty, llvm_i32_ty], [IntrNoMem]>;
foreach name = ["mulhi_u24", "mulhi_i24"] in
  def int_amdgcn_#name : Intrinsic<[llvm_i32_ty], [llvm_i32_ty, llvm_i32_ty], [IntrNoMem]>;

// The whole product of two dwords, plus 64 bits.
def SDTWideMad : SDTypeProfile<1, 3, [SDTCisVT<0, i64>, SDTCisVT<1, i32>, SDTCisVT<2, i32>,
                                      SDTCisVT<3, i64>]>;
def mad_u64_u32 : SDNode<"GCNISD::MAD_U64_U32", SDTWideMad>;
def mad_i64_i32 : SDNode<"GCNISD::MAD_I64_I32", SDTWideMad>;

def top_byte_changed : PatFrags<(ops node:$a), [(and $a, 0xffffff), (sra (shl $a, (i32 8)), (i32 8)),
                                                (srl (shl $a, (i32 8)), (i32 8))]>;

multiclass Products<string sign, SDNode high, SDNode wide_mad, PatLeaf fits_24,
                    PatLeaf fits_32> {
  defvar low_24 = !cast<Intrinsic>("int_amdgcn_mul_" # !tolower(sign) # "24");
  defvar high_24 = !cast<Intrinsic>("int_amdgcn_mulhi_" # !tolower(sign) # "24");
  defvar narrow = sign # "32_" # sign # "24";
  defvar wide = "V_MAD_" # sign # "64_" # sign # "32";

  let Predicates = [IsGFX9Plus] in
  defm S_MUL_HI_#sign#32 : ScalarOp<high, i32, [i32, i32], []>;
  defm V_MUL_HI_#sign#32 : VectorOp<high, i32, [i32, i32]>;

  defm V_MUL_#narrow : VectorOp<low_24, i32, [i32, i32], Clamped>;
  defm V_MUL_HI_#narrow : VectorOp<high_24, i32, [i32, i32]>;
  defm V_MAD_#narrow : VectorOp<Nested<add, low_24>, i32, [i32, i32, i32], Clamped>;
  def : Rewrite<Legalize, (i64 (low_24 $a, $b)), (pair (low_24 $a, $b), (high_24 $a, $b))>;
  // What only changes an operand's top byte can go.
  foreach operator = [low_24, high_24] in {
    def : Rewrite<Late, (i32 (operator (top_byte_changed i32:$a), i32:$b)), (operator $a, $b)>;
    def : Rewrite<Late, (i32 (operator i32:$a, (top_byte_changed i32:$b))), (operator $a, $b)>;
  }
  let AddedComplexity = !eq(sign, "U") in {
    def : Rewrite<Late, (Divergent<mul> fits_24:$a, fits_24:$b), (low_24 $a, $b)>;
    def : Rewrite<Late, (Divergent<high> fits_24:$a, fits_24:$b), (high_24 $a, $b)>;
    def : Rewrite<Expand, (mul fits_32:$a, fits_32:$b),
                  (pair (mul (lo $a), (lo $b)), (high (lo $a), (lo $b)))>;
  }
  let Predicates = [IsGFX7Plus], AddedComplexity = !add(2, !eq(sign, "U")) in
  def : Rewrite<Expand, (Divergent<mul> fits_32:$a, fits_32:$b), (wide_mad (lo $a), (lo $b), 0)>;

  // On gfx11 the result must not share a register with a source.
  def NAME#wide : VALUWithFlag<i64, [i32, i32, i64], Clamped>,
      Requires<[IsGFX7Plus, Lacks<"MAD_INTRA_FWD_BUG">]>;
  def NAME#wide#_gfx11 : VALUWithFlag<i64, [i32, i32, i64], Clamped> {
    let Constraints = "@earlyclobber $vdst";
    let Operation = wide;
    let Predicates = [Has<"MAD_INTRA_FWD_BUG">];
  }
  def : VectorPat<wide_mad, !cast<VALU>(wide)>;
  def : VectorPat<wide_mad, !cast<VALU>(wide # "_gfx11")>;
  def : Rewrite<Combine, (add (OneUse<wide_mad, 3> $a, $b, 0), i64:$c), (wide_mad $a, $b, $c)>;
  def : Rewrite<Combine, (lo (OneUse<wide_mad, 3> $a, $b, $c)), (add (mul $a, $b), (lo $c))>;
}
defm "" : Products<"U", mulhu, mad_u64_u32, FitsUnsigned<i32, 24>, FitsUnsigned<i64, 32>>;
defm "" : Products<"I", mulhs, mad_i64_i32, FitsSigned<i32, 24>, FitsSigned<i64, 32>>;

defvar cross_products = (add (mul (lo $a), (hi $b)), (mul (hi $a), (lo $b)));
def : Rewrite<Expand, (mul i64:$a, i64:$b),
              (pair (mul (lo $a), (lo $b)), (add (mulhu (lo $a), (lo $b)), cross_products))>;
def : Rewrite<Expand, (Divergent<mul> i64:$a, i64:$b),
              (pair (lo (mad_u64_u32:$low (lo $a), (lo $b), 0)), (add (hi $low), cross_products))>,
      Requires<[IsGFX7Plus]>;

def scalar_mul : SDNode<"GCNISD::SCALAR_MUL", SDTIntBinOp>;
def S_MUL_U64 : SALU<i64, [i64, i64], []>, Requires<[IsGFX12]>;
def : Pat<(scalar_mul i64:$a, i64:$b), (S_MUL_U64 $a, $b)>;
def : Rewrite<Expand, (Uniform<mul> i64:$a, i64:$b), (scalar_mul $a, $b)>, Requires<[IsGFX12]>;

// The product of the low halves takes in a sum. A constant is left for an address's offset.
def no_constant_i64 : Such<i64, [{ dag.as_bits(node).is_none() }]>;
defvar wide_product = OneUse<Divergent<mul>>;
let Predicates = [IsGFX7Plus] in {
  def : Rewrite<Combine, (add (wide_product i64:$a, i64:$b), no_constant_i64:$c),
    (pair (lo (mad_u64_u32:$low (lo $a), (lo $b), $c)), (add (hi $low), cross_products))>;
  def : Rewrite<Combine, (add (wide_product FitsSigned<i64, 32>:$a, FitsSigned<i64, 32>:$b), no_constant_i64:$c),
                (mad_i64_i32 (lo $a), (lo $b), $c)>;
}
// It is as fast as the product alone.
foreach mad = [V_MAD_U64_U32, V_MAD_U64_U32_gfx11] in
  def : Pat<(add (wide_product i32:$a, i32:$b), ImmLeaf<i32, [{ (-16..=64).contains(&imm) }]>:$c),
            (Lo (i64 (mad $a, $b, (i64 (as_signed $c)))))>, Requires<[IsGFX9Plus]>;
foreach mad = [V_MAD_U64_U32, V_MAD_U64_U32_gfx11] in
  def : Pat<(add (wide_product i32:$a, i32:$b), i32:$c),
    (Lo (i64 (mad $a, $b, (i64 (REG_SEQUENCE VReg_64, (i32 (InVGPR $c)), sub0, (i32 (IMPLICIT_DEF)), sub1)))))>,
        Requires<[IsGFX9Plus]>;

//===- Changing width ------------------------------------------------------------------------===//

def : Pat<(i32 (anyext i16:$a)), (i32 (COPY $a))>;
def : Pat<(i16 (trunc i32:$a)), (i16 (COPY $a))>;
foreach type = [i16, i32] in
  def : Pat<(type (trunc i64:$a)), (type (EXTRACT_SUBREG $a, sub0))>;

def : Pat<(i32 (Uniform<zext, 1> i16:$a)), (S_AND_B32 $a, (Const 0xffff))>;
def : Pat<(i32 (zext i16:$a)), (V_AND_B32 (Const 0xffff), $a)>;
def : Pat<(i32 (Uniform<sext, 1> i16:$a)), (S_SEXT_I32_I16 $a)>;
def : Pat<(i32 (sext i16:$a)), (V_BFE_I32 $a, (Const 0), (Const 16))>;

def : Pat<(i64 (Uniform<zext, 1> i32:$a)), (REG_SEQUENCE SReg_64, $a, sub0, (Const 0), sub1)>;
def : Pat<(i64 (zext i32:$a)),
          (REG_SEQUENCE VReg_64, $a, sub0, (i32 (V_MOV_B32_e32 (i32 0))), sub1)>;

// Work on 64 bits of which one half is known, or is not read.
def : Rewrite<Combine, (sra (shl i64:$a, (i32 32)), (i32 32)), (sext (i32 (trunc $a)))>;
def : Rewrite<Combine, (and i64:$a, 0xffffffff), (zext (i32 (trunc $a)))>;
def : Rewrite<Combine, (hi FitsUnsigned<i64, 32>), (i32 0)>;
def : Rewrite<Combine, (hi (sext i32:$a)), (sra $a, (i32 31))>;
foreach operator = [add, sub] in
  def : Rewrite<Combine, (lo (OneUse<operator> i64:$a, i64:$b)), (operator (lo $a), (lo $b))>;
def : Rewrite<Combine, (lo (OneUse<shl> i64:$a, within_dword:$n)), (shl (lo $a), $n)>;
def : Rewrite<Combine, (i1 (setlt i64:$a, 0)), (setlt (hi $a), 0)>;
def : Rewrite<Combine, (i1 (setgt i64:$a, -1)), (setgt (hi $a), -1)>;

// A sign as a number.
def : Rewrite<Combine, (i32 (sext (i1 (OneUse<setlt> i32:$a, 0)))), (sra $a, (i32 31))>;
def : Rewrite<Combine, (i32 (zext (i1 (OneUse<setlt> i32:$a, 0)))), (srl $a, (i32 31))>;
def : Rewrite<Combine, (i32 (sext (i1 (OneUse<trunc, 1> i32:$a)))), (sext_inreg $a, i1)>;

def complements : PatFrag<(ops node:$c, node:$a, node:$b), (select $c, $a, $b), [{
  matches!([1, 2].map(|arm| dag.as_signed(dag.operand(node, arm))), [Some(a), Some(b)] if a == !b)
}]>;
foreach type = [i32, i64] in {
  defvar sign = !if(!eq(type, i32), (sra $x, (i32 31)), (sext (sra $x, (i32 31))));
  def : Rewrite<Combine, (complements (i1 (OneUse<setlt> i32:$x, 0)), type:$_a, type:$b), (xor sign, $b)>;
  def : Rewrite<Combine, (complements (i1 (OneUse<setgt> i32:$x, -1)), type:$a, type:$_b), (xor sign, $a)>;
}

// The rest become what has a pattern, once nothing more can be learnt from their form.
def : Rewrite<Late, (i64 (sext i32:$a)), (pair $a, (sra $a, (i32 31)))>;
def : Rewrite<Late, (i64 (anyext i32:$a)), (pair $a, (undef))>;
foreach from = [i1, i16] in {
  def : Rewrite<Legalize, (i64 (zext from:$a)), (pair (zext $a), 0)>;
  def : Rewrite<Legalize, (i64 (sext from:$a)), (pair (sext:$low $a), (sra $low, (i32 31)))>;
  // Extensions that follow each other are merged after that, too.
  foreach extend = [zext, sext, anyext] in
    def : Rewrite<Late, (i64 (extend from:$a)), (extend (i32 (extend $a)))>;
}
def : Rewrite<Late, (i1 (trunc i32:$a)), (setne (and $a, 1), 0)>;
def : Rewrite<Late, (i1 (trunc i16:$a)), (trunc (i32 (anyext $a)))>;
def : Rewrite<Late, (i1 (trunc i64:$a)), (trunc (lo $a))>;
