// Operations on floats, by their bits or in a wider float.

// The widths of a format's fields.
class Format<ValueType type, int exponent> {
  ValueType Type = type;
  ValueType Bits = !cast<ValueType>("i" # type.Size);
  int Bias = !sub(!shl(1, !sub(exponent, 1)), 1);
  int Fraction = !sub(!sub(type.Size, exponent), 1);
  dag Sign = (shl (Bits 1), (i32 !sub(type.Size, 1)));
}
defvar Formats = [Format<f16, 5>, Format<bf16, 8>, Format<f32, 8>, Format<f64, 11>];

def f128 : VTFP<128>;
defvar AllFormats = Formats # [Format<f128, 15>];

foreach t = Floats in
  def : Expansion<(fsub t:$a, t:$b), (fadd $a, (fneg $b))>;

foreach format = AllFormats in {
  defvar t = format.Type;
  defvar word = format.Bits;
  defvar magnitude = (and (word (bitconvert $a)), (sub format.Sign, 1));
  def : Expansion<(fneg t:$a), (bitconvert (xor (word (bitconvert $a)), format.Sign))>;
  def : Expansion<(fabs t:$a), (bitconvert magnitude)>;
  foreach other = AllFormats in {
    defvar signed = (other.Bits (bitconvert $b));
    defvar more = !sub(other.Type.Size, t.Size);
    defvar moved = !cond(!gt(more, 0): (trunc (srl signed, (i32 more))),
                         !lt(more, 0): (shl (anyext signed), (i32 !sub(0, more))), true: signed);
    def : Expansion<(fcopysign t:$a, other.Type:$b),
                    (bitconvert (or magnitude, (and moved, format.Sign)))>;
  }
}

def iWord : AnyInteger<16> { let Samples = [32, 64]; }
def : Expansion<(f32 (bf16_to_fp iWord:$bits)), (bitconvert (shl (i32 (anyext $bits)), (i32 16)))>;
// Rounds to the nearest even. A NaN keeps its top bits, and becomes quiet.
def : Expansion<(iWord (fp_to_bf16 f32:$x)),
  (zext (srl (select (i1 (setcc $x, $x, SETUO)), (or (i32 (bitconvert:$bits $x)), 0x400000),
                     (add (add $bits, (and (srl $bits, (i32 16)), 1)), 0x7fff)), (i32 16)))>;

// Rounding twice would go wrong at a tie, so the sum is first rounded to odd: toward zero, with its last
// bit set if that lost anything. Its error is that of Knuth's TwoSum. The product is exact, unless it is
// of `bf16` and out of range, where no tie is at stake.
class Widened<dag narrow, ValueType t> {
  // A shift keeps a denormal in every mode.
  dag Value = !if(!eq(t, f16), (f32 (fpextend narrow)),
                  (f32 (bitconvert (shl (i32 (anyext (i16 (bitconvert narrow)))), (i32 16)))));
}
foreach t = [f16, bf16] in {
  defvar left = Widened<(t $a), t>.Value;
  defvar right = Widened<(t $b), t>.Value;
  defvar addend = Widened<(t $c), t>.Value;
  defvar product = (fmul left, right);
  defvar sum = !if(!eq(t, f16), (fadd product, addend), (fma left, right, addend));
  defvar share = (fsub sum, product);
  defvar error = (fadd (fsub product, (fsub sum, share)), (fsub addend, share));
  defvar word = (i32 (bitconvert sum));
  defvar odd = (or (sub word, (srl (xor word, (bitconvert error)), (i32 31))), 1);
  let DroppedFlags = FastMathFlags in
  def : Expansion<(fma t:$a, t:$b, t:$c),
                  (fpround (f32 (bitconvert (select (i1 (setone error, 0)), odd, word))))>;
}

// Each class is a range of a word that starts with the float's sign, and whose last bit stands for all
// that it has no room for.
foreach format = AllFormats in {
  defvar t = format.Type;
  defvar raw = (format.Bits (bitconvert $a));
  defvar top = !cond(!lt(t.Size, 32): (shl (i32 (anyext raw)), (i32 !sub(32, t.Size))),
                     !eq(t.Size, 32): raw,
                     true: (or (i32 (trunc (srl raw, (i32 !sub(t.Size, 32))))),
                               (zext (i1 (setne (shl raw, (i32 32)), 0)))));
  defvar range = "ClassRange::first(classes, " # !sub(!sub(t.Size, format.Fraction), 1) # ").";
  def : Expansion<(i1 (is_fpclass t:$_float, TImmLeaf<i32, [{ bits & 0x3ff == 0 }]>)), (i1 0)>;
  def : Expansion<(i1 (is_fpclass t:$a, timm:$classes)),
    (or (i1 (setult (sub (and top, (ImmXForm<(ops $classes), range # "tested"> $classes)),
                         (ImmXForm<(ops $classes), range # "start"> $classes)),
                    (ImmXForm<(ops $classes), range # "length"> $classes))),
        (is_fpclass $a, (ImmXForm<(ops $classes), range # "others"> $classes)))>;
}

// Where no register holds a short float, a word holds its bits.
def Soften : RewritePhase;
foreach word = !tail(Words) in
  foreach t = [f16, bf16] in {
    defvar short = (i16 (bitconvert $a));
    defvar nodes = !if(!eq(t, f16), [f16_to_fp, fp_to_f16], [bf16_to_fp, fp_to_bf16]);
    defvar single = (f32 (nodes[0] !if(!eq(word, i16), short, (word (anyext short)))));
    defvar rounded = (word (nodes[1] $a));
    let Predicates = [WordIs<word>] in
    foreach wide = [f32, f64, f128] in {
      def : Rewrite<Soften, (wide (fpextend t:$a)), !if(!eq(wide, f32), single, (fpextend single))>;
      def : Rewrite<Soften, (t (fpround wide:$a)),
                    (bitconvert !if(!eq(word, i16), rounded, (i16 (trunc rounded))))>;
    }
  }
