// Conversions between floats and integers of any width, through a target's of 32 and 64 bits.

def iBelow32 : AnyInteger<1, 31> { let Samples = [8]; }
def iBelow64 : AnyInteger<33, 63> { let Samples = [48]; }

let DroppedFlags = FastMathFlags in
foreach signed = [false, true] in {
  defvar to_float = !if(signed, sint_to_fp, uint_to_fp);
  defvar to_integer = !if(signed, fp_to_sint, fp_to_uint);
  defvar saturate = !if(signed, fp_to_sint_sat, fp_to_uint_sat);
  defvar extend = !if(signed, sext, zext);

  // The integer is cut to its top 23 significant bits, whose last stands for all below it. An `f32`
  // holds that, and it rounds to a shorter float as the whole integer does.
  foreach t = [i32, i64] in {
    defvar size = !if(signed, (xor $x, (sra $x, (i32 !sub(t.Size, 1)))), (t $x));
    defvar spare = (ctlz_zero_undef (or size, 1));
    defvar dropped = (srl (t !sub(!shl(1, !sub(t.Size, 23)), 1)), !if(!eq(t, i32), spare, (i32 (trunc spare))));
    defvar short = (and (or $x, (add (and $x, dropped), dropped)), (xor dropped, -1));
    def : Expansion<(bf16 (to_float t:$x)), (fpround (f32 (to_float short)))>;
  }

  foreach format = Formats in {
    defvar t = format.Type;
    def : Expansion<(t (to_float iBelow32:$x)), (to_float (i32 (extend $x)))>;
    def : Expansion<(t (to_float iBelow64:$x)), (to_float (i64 (extend $x)))>;

    // The top 64 significant bits, whose last stands for all below it, are converted and scaled. Only
    // that conversion rounds, so the result is right in every rounding mode.
    defvar excess = (i32 (more_bits iAbove64, i64));
    defvar changes = !if(signed, (xor $x, (shl $x, (i32 1))), (iAbove64 $x));
    defvar spare = (umin (i32 (trunc (ctlz changes))), excess);
    defvar top = (or (i64 (trunc (srl (shl:$moved $x, spare), excess))),
                     (zext (i1 (setne (shl $moved, (i32 64)), 0))));
    def : Expansion<(t (to_float iAbove64:$x)), (fldexp (t (to_float top)), (sub excess, spare))>;

    // The limit is the power of two above the greatest integer, or infinity if the float has none.
    defvar bias = format.Bias;
    defvar limit = (t (ImmXForm<(ops $width), "(" # bias # " + (width - " # !if(signed, 1, 0) # ").min("
                                  # !add(bias, 1) # ")) << " # format.Fraction> iN));
    defvar least = !if(signed, (shl (iN 1), (i32 (top_bit iN))), (iN 0));
    def : Expansion<(iN (saturate t:$x, iN)),
      (select (i1 (setuo $x, $x)), (iN 0),
        (select (i1 (setoge $x, limit)), (sub least, 1),
                (select (i1 (setole $x, !if(signed, (fneg limit), (t 0)))), least, (to_integer $x))))>;
  }

  def : Expansion<(iAbove32 (to_integer f16:$x)), (sext (i32 (to_integer $x)))>;
  def : Expansion<(iN (to_integer bf16:$x)), (to_integer (f32 (fpextend $x)))>;

  // The float is scaled down until an `i64` holds it, which loses no bit, and that is shifted back.
  foreach t = [f32, f64] in {
    defvar length = (i32 (result 1, (t (ffrexp $x))));
    def : Expansion<(iAbove64 (to_integer t:$x)),
      (shl (sext (i64 (fp_to_sint (fldexp $x, (sub (i32 0), (smax:$shift (sub length, 63), 0)))))), $shift)>;
  }
}

foreach format = Formats in {
  def : Expansion<(iN (lround format.Type:$x)), (fp_to_sint (fround $x))>;
  def : Expansion<(iN (lrint format.Type:$x)), (fp_to_sint (frint $x))>;
}
