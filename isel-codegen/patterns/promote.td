// An operation whose answer depends on the width, in the wider type that legalization gives.

def Promote : RewritePhase;
class Promotion<dag source, dag result> : Rewrite<Promote, source, result>;

def iNarrow : AnyInteger<1, 4096> { let Samples = [1, 5, 8]; }
def iGiven : GivenInteger<iNarrow>;
def iTwice : TwiceOf<iNarrow>;
def iOwn : AnyInteger { let Samples = [1, 5, 16, 48]; }
def iWider : GivenInteger<iOwn>;

defvar extra = (i32 (more_bits iWider, iOwn));

def : Promotion<(bitreverse iOwn:$a), (trunc (srl (bitreverse (iWider (anyext $a))), extra))>;
def iSwapped : AnyInteger<16, 8192, 16> { let Samples = [16, 48]; }
def iWiderSwapped : GivenInteger<iSwapped>;
def : Promotion<(bswap iSwapped:$a), (trunc (srl (bswap (iWiderSwapped (anyext $a))),
                                                 (i32 (more_bits iWiderSwapped, iSwapped))))>;

foreach count = [ctlz, ctlz_zero_undef] in
  def : Promotion<(count iOwn:$a),
                  (trunc (sub (count (iWider (zext $a))), (iWider (more_bits iWider, iOwn))))>;
def : Promotion<(cttz iOwn:$a),
                (trunc (cttz_zero_undef (or (iWider (anyext $a)), (shl 1, (i32 (width_of iOwn))))))>;

foreach operator = [saddsat, uaddsat, ssubsat] in
  def : Promotion<(operator iOwn:$a, iOwn:$b),
    (trunc (srl (operator (shl (iWider (anyext $a)), extra), (shl (anyext $b), extra)),
                extra))>;

// The result overflows if the exact one is not its extension.
class Checked<SDNode checked, SDNode operator, SDNode extend, ValueType exact>
    : Promotion<(checked iNarrow:$a, iNarrow:$b),
                (results (iNarrow (trunc:$cut (operator:$whole (exact (extend $a)), (extend $b)))),
                         (i1 (setne (exact (extend $cut)), $whole)))>;
multiclass Extended<SDNode extend, SDNode high, SDNode sum, SDNode difference, SDNode product> {
  def : Promotion<(high iNarrow:$a, iNarrow:$b),
                  (trunc (srl (mul (iTwice (extend $a)), (extend $b)), (i32 (width_of iNarrow))))>;
  def : Checked<sum, add, extend, iGiven>;
  def : Checked<difference, sub, extend, iGiven>;
  def : Checked<product, mul, extend, iTwice>;
}
defm : Extended<sext, mulhs, saddo, ssubo, smulo>;
defm : Extended<zext, mulhu, uaddo, usubo, umulo>;

// For the widths of which no type has twice as many.
def iHuge : AnyInteger { let Samples = [1, 5]; }
def iWidest : GivenInteger<iHuge>;
def : Promotion<(mulhu iHuge:$a, iHuge:$b),
  (trunc (mulhu (shl (iWidest (anyext $a)), (i32 (more_bits iWidest, iHuge))), (zext $b)))>;

// An extension from the narrow type fills the rest of the wide one.
def iFilled : AnyInteger<2> { let Samples = [12, 64]; }
def iMasked : AnyInteger<1, 63> { let Samples = [1, 5]; }
def iAroundMask : GivenInteger<iMasked>;
def low_mask : ImmXForm<(ops $width), [{ i64::MAX >> (63 - width) }]>;
def : Promotion<(iFilled (zext iMasked:$a)), (zext (and (iAroundMask (anyext $a)), (low_mask iMasked)))>;
foreach size = [8, 16, 32] in {
  def "iOf"#size : AnyInteger<size, size> { let Samples = [size]; }
  defvar t = !cast<AnyInteger>("iOf" # size);
  def : Promotion<(iFilled (sext t:$a)), (sext (sext_inreg (GivenInteger<t> (anyext $a)), t))>;
}
foreach pair = [[zext, srl], [sext, sra]] in
  def : Promotion<(iFilled (pair[0] iOwn:$a)),
                  (pair[0] (pair[1] (shl (iWider (anyext $a)), extra), extra))>;
