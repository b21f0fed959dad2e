// Arithmetic on floats. A subtraction is a sum with a negated source.

def ADD : Op2<fadd, Float>;
def MUL_IEEE : Op2<fmul, Float>;

def : Rewrite<Combine, (fmul f32:$a, FloatOne), (f32 $a)>;
def : Rewrite<Combine, (fsub (f32 SignBit), f32:$a), (fneg $a)>;

// Zero times anything is zero.
def fmul_legacy : Node<"FMUL_LEGACY", AllOfType<f32, 1, 2>>;
def MUL : Op2<fmul_legacy, Float>;

// It rounds the product, so it gives what the two instructions would.
foreach family = Families in
  def MULADD_IEEE#family.Suffix : Op3<fmad, NarrowFloat> { let Predicates = [family.Condition]; }
// A sum's promise of no infinities does not cover the factors: zero times infinity is a NaN.
let DroppedFlags = ["NO_INFS"] in {
  def : Rewrite<Late, (fadd (OneUse<fmul> f32:$a, f32:$b), f32:$c), (fmad $a, $b, $c)>;
  def : Rewrite<Late, (fadd (fneg (OneUse<fmul> f32:$a, f32:$b)), f32:$c), (fmad (fneg $a), $b, $c)>;
}

def FMA_eg : Op3<fma, NarrowFloat> { let Predicates = [HasFMA]; }
def : Refuse<Late, (fma f32:$a, f32:$b, f32:$c), "there is no fused multiply-add">,
      Requires<[LacksFMA]>;

// Not a rewrite to `fmul`, which would fold away.
def : Pat<(fcanonicalize Float:$a), (MUL_IEEE Float:$a, (i32 FloatOne), 0, 0, 0, -1)>;
def : Rewrite<Expand, (fcopysign f32:$a, f32:$sign),
  (f32 (bitconvert (blend 0x7fffffff, (i32 (bitconvert $a)), (i32 (bitconvert $sign)))))>;

//===- Extremes ------------------------------------------------------------------------------===//

def MIN_DX10 : Op2<fminnum, Float>;
def MAX_DX10 : Op2<fmaxnum, Float>;

// Of two equal numbers only zeros can differ, and only in their signs.
defvar NotANumber = 0x7fc00000;
class OrderedExtreme<SDNode operator, SDNode plain, SDNode signs> : Rewrite<Expand,
  (operator f32:$a, f32:$b),
  (select (i1 (seto $a, $b)),
          (select (i1 (setoeq $a, $b)), (bitconvert (i32 (signs (bitconvert $a), (bitconvert $b)))),
                  (plain $a, $b)), NotANumber)>;
def : OrderedExtreme<fminimum, fminnum, or>;
def : OrderedExtreme<fmaximum, fmaxnum, and>;

// These give their second source unless the comparison holds, and so also for a NaN.
def fmin_legacy : Node<"FMIN_LEGACY", AllOfType<f32, 1, 2>>;
def fmax_legacy : Node<"FMAX_LEGACY", AllOfType<f32, 1, 2>>;
def MIN : Op2<fmin_legacy, Float>;
def MAX : Op2<fmax_legacy, Float>;

class LegacyExtreme<dag test, SDNode extreme>
    : Rewrite<Late, (select (i1 test), f32:$a, f32:$b), (extreme $a, $b)>;
def : LegacyExtreme<(setolt f32:$a, f32:$b), fmin_legacy>;
def : LegacyExtreme<(setogt f32:$b, f32:$a), fmin_legacy>;
def : LegacyExtreme<(setoge f32:$a, f32:$b), fmax_legacy>;
def : LegacyExtreme<(setole f32:$b, f32:$a), fmax_legacy>;

//===- Rounding ------------------------------------------------------------------------------===//

def fract : Node<"FRACT", AllOfType<f32, 1, 1>>;

def FRACT : Op1<fract, Float>;
def TRUNC : Op1<ftrunc, Float>;
def CEIL : Op1<fceil, Float>;
def FLOOR : Op1<ffloor, Float>;
def RNDNE : Op1<froundeven, Float>;

foreach round = [frint, fnearbyint] in
  def : Rewrite<Expand, (round f32:$a), (froundeven $a)>;
// The fraction of an infinity is a NaN.
let DroppedFlags = ["NO_NANS"] in
def : Rewrite<Expand, (fround f32:$a),
  (fadd (ftrunc:$whole $a),
    (fcopysign (f32 (select (i1 (setoge (fabs (fsub $a, $whole)), FloatHalf)), FloatOne, 0)), $a))>;

//===- Exponents and remainders --------------------------------------------------------------===//

def exponent_field : PatFrag<(ops node:$a), (and (srl (i32 (bitconvert (f32 $a))), (i32 23)), 255)>;
def significand : PatFrag<(ops node:$a), (or (and (i32 (bitconvert (f32 $a))), 0x7fffff), 0x800000)>;
def normal_exponent : PatFrag<(ops node:$n), (i32 (smin (smax $n, -126), 127))>;
def power_of_two : PatFrag<(ops node:$n), (f32 (bitconvert (shl (i32 (add $n, 127)), (i32 23))))>;

// Three normal factors take any number out of range.
def : Rewrite<Expand, (fldexp f32:$a, i16:$n), (fldexp $a, (i32 (sext $n)))>;
def : Rewrite<Expand, (fldexp f32:$a, i32:$n),
              (fmul (fmul (fmul $a, (power_of_two (normal_exponent $n))),
                          (power_of_two (normal_exponent (sub:$rest $n, (normal_exponent $n))))),
                    (power_of_two (normal_exponent (sub $rest, (normal_exponent $rest)))))>;

def : Rewrite<Expand, (ffrexp f32:$a),
  (results (select (i1 (setult:$is_normal (add (exponent_field $a), -1), 254)),
                   (bitconvert (or (and (i32 (bitconvert $a)), 0x807fffff), FloatHalf)), $a),
           (select $is_normal, (add (exponent_field $a), -126), 0))>;

// Of two factors and a modulus.
def product_modulo : Node<"PRODUCT_MODULO", AllOfType<i32, 1, 3>>;
def square_modulo : Node<"SQUARE_MODULO", AllOfType<i32, 1, 2>>;
def : Rewrite<Legalize, (product_modulo $a, $b, $m),
              (trunc (urem (mul (i64 (zext $a)), (zext $b)), (zext $m)))>;
def : Rewrite<Legalize, (square_modulo $a, $m), (product_modulo $a, $a, $m)>;

// The dividend's power of two is reduced by repeated squaring, modulo the divisor's significand.
defvar whole_remainder = (product_modulo
  (shl (significand $n), (and (sub:$k (exponent_field $n), (exponent_field $d)), 7)),
  !foldl((shl (i32 1), (srl $k, (i32 3))), !range(3), power, _, (square_modulo power, (significand $d))),
  (significand $d));
def : Rewrite<Expand, (frem f32:$n, f32:$d),
  (select (and (i1 (setolt (fabs $n), Pow2<128>.Bits)), (i1 (setogt (fabs $d), 0))),
          (select (i1 (setolt (fabs $n), (fabs $d))), $n,
                  (fcopysign (fldexp (f32 (uint_to_fp whole_remainder)),
                                     (add (exponent_field $d), -150)), $n)), NotANumber)>;

//===- Instructions that take four units -----------------------------------------------------===//

def int_r600_dot4 : Intrinsic<[llvm_f32_ty], [llvm_v4f32_ty, llvm_v4f32_ty], [IntrNoMem]>;
// Of the two factors of each channel in turn.
def dot4 : Node<"DOT4", AllOfType<f32, 1, 8>>;

def : Rewrite<Lower, (int_r600_dot4 v4f32:$a, v4f32:$b),
              !foldl((dot4), !range(4), all, index,
                     !con(all, (dot4 (extractelt $a, (i32 index)), (extractelt $b, (i32 index)))))>;

// The operands of the unit for one channel, which reads only that channel of a register.
class DotUnit<string channel> {
  defvar source = WideSource<!cast<RegisterClass>("R600_TReg32_" # channel)>;
  dag Operands = !dag(ins, [Off, Off, On, Off, Off, Off, source, source, Unpredicated],
                      !foreach(name, ["update_exec_mask", "update_pred", "write", "omod", "dst_rel",
                                      "clamp", "src0", "src1", "pred_sel"], name # "_" # channel));
}

def DOT_4 : R600Inst<(outs R600_Reg32:$dst),
  !con(!foldl((ins), Channels, all, channel, !con(all, DotUnit<channel>.Operands)),
       (ins Off:$literal0, Off:$literal1))>;

// llc's verifier lets only registers be its sources.
def FloatRegister : Folded<f32, "float_register", WideParts>;
defvar Factors = !foreach(index, !range(8), "x" # index);
def : Pat<!dag(dot4, !listsplat(FloatRegister, 8), Factors),
          !dag(DOT_4, !listsplat(FloatRegister, 8), Factors)>;

def int_r600_cube : Intrinsic<[llvm_v4f32_ty], [llvm_v4f32_ty], [IntrNoMem]>;
foreach family = Families in
  def CUBE#family.Suffix#_pseudo : R600Inst<(outs R600_Reg128:$dst), (ins R600_Reg128:$src)> {
    let Pattern = [(set v4f32:$dst, (int_r600_cube v4f32:$src))];
    let Predicates = [family.Condition];
  }
