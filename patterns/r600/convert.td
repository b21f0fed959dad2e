// Conversions between integers and floats.

defm INT_TO_FLT : Op1In<Families, sint_to_fp, Int, f32>;
defm UINT_TO_FLT : Op1In<Families, uint_to_fp, Int, f32>;

// From Evergreen on, these round as the mode says, so the fraction must go first.
multiclass ToInteger<SDNode operator, SDNode rounded> {
  defm NAME : Op1In<[OldFamily], operator, Float, i32>;
  defm NAME : Op1In<[NewFamily], rounded, Float, i32>;
  let Predicates = [IsEvergreenPlus] in {
    def : Rewrite<Late, (i32 (operator f32:$a)), (i32 (rounded (ftrunc $a)))>;
    foreach round = [ftrunc, ffloor, fceil, froundeven] in
      def : Rewrite<Late, (i32 (operator (round:$whole f32:$a))), (i32 (rounded $whole))>;
  }
}
def round_to_sint : Node<"ROUND_TO_SINT", SDTFPToIntOp>;
def round_to_uint : Node<"ROUND_TO_UINT", SDTFPToIntOp>;
defm FLT_TO_INT : ToInteger<fp_to_sint, round_to_sint>;
defm FLT_TO_UINT : ToInteger<fp_to_uint, round_to_uint>;

//===- Conditions ----------------------------------------------------------------------------===//

def : Rewrite<Legalize, (f32 (uint_to_fp i1:$c)), (f32 (select $c, FloatOne, 0))>;
def : Rewrite<Legalize, (f32 (sint_to_fp i1:$c)), (f32 (select $c, !or(SignBit, FloatOne), 0))>;
// How Mesa's shaders spell a mask.
def : Rewrite<Combine, (i32 (fp_to_sint (fneg (f32 (select i1:$c, FloatOne, 0))))), (i32 (sext $c))>;

//===- 64-bit integers -----------------------------------------------------------------------===//

def low_word : PatFrag<(ops node:$a), (i32 (trunc (i64 $a)))>;
def high_word : PatFrag<(ops node:$a), (low_word (srl $a, (i32 32)))>;
def from_words : PatFrag<(ops node:$low, node:$high), (i64 (build_pair (i32 $low), (i32 $high)))>;

// Rounds the top 32 bits, with the lowest standing for all below it, and scales the result back.
def : Rewrite<Expand, (f32 (uint_to_fp i64:$a)),
              (fmul (f32 (uint_to_fp (or (high_word (shl:$normal $a, (ctlz:$spare (high_word $a)))),
                                         (umin (low_word $normal), 1)))),
                    (bitconvert (i32 (shl (sub !add(127, 32), $spare), (i32 23)))))>;
def : Rewrite<Expand, (f32 (sint_to_fp i64:$a)),
              (f32 (bitconvert (or (i32 (bitconvert (f32 (uint_to_fp (abs $a))))),
                                   (and (high_word $a), SignBit))))>;

// Every step is exact.
def : Rewrite<Expand, (i64 (fp_to_uint f32:$a)),
  (from_words (fp_to_uint (fsub $a, (fmul (ftrunc:$high (fmul $a, Pow2<-32>.Bits)), Pow2<32>.Bits))),
              (fp_to_uint $high))>;
def : Rewrite<Expand, (i64 (fp_to_sint f32:$a)),
  (sub (xor (i64 (fp_to_uint (fabs $a))), (i64 (sext:$sign (sra (i32 (bitconvert $a)), (i32 31))))),
       $sign)>;

//===- Other floats --------------------------------------------------------------------------===//

let Predicates = [IsEvergreenPlus] in {
  def FLT16_TO_FLT32 : Op1<f16_to_fp, Int, f32>;
  def FLT32_TO_FLT16 : Op1<fp_to_f16, Float, i32>;
}
let Predicates = [IsBeforeEvergreen] in {
  def : Refuse<Late, (f32 (f16_to_fp i32:$a)), "there is no arithmetic on `half`">;
  def : Refuse<Late, (i32 (fp_to_f16 f32:$a)), "there is no arithmetic on `half`">;
}

foreach operator = [fadd, fsub, fmul, fdiv] in
  def : Refuse<Expand, (operator f64:$a, f64:$b), "there is no arithmetic on `double`">;

// An f64 holds these integers exactly, so the detour changes nothing.
foreach convert = [sint_to_fp, uint_to_fp] in
  foreach type = [i8, i16, i32] in
    def : Rewrite<Lower, (f32 (fpround (f64 (convert type:$a)))), (f32 (convert $a))>;
