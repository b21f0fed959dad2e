// Logic, shifts, bit fields and bit counts.

def AND_INT : Op2<and, Int>;
def OR_INT : Op2<or, Int>;
def XOR_INT : Op2<xor, Int>;
def NOT_INT : Op1<not, Int>;

def : Pat<(and Bool:$a, Bool:$b), (AND_INT $a, $b)>;
def : Pat<(or Bool:$a, Bool:$b), (OR_INT $a, $b)>;
def : Pat<(xor Bool:$a, Bool:$b), (XOR_INT $a, $b)>;
def : Pat<(not Bool:$a), (NOT_INT $a)>;

foreach family = Families in
  foreach shift = [(shl "LSHL"), (srl "LSHR"), (sra "ASHR")] in
    def !getdagarg<string>(shift, 0)#family.Suffix : Op2<!getdagop<SDNode>(shift), Int> {
      let Predicates = [family.Condition];
    }

//===- Fields --------------------------------------------------------------------------------===//

// Of a value, a first bit and a width.
def unsigned_field : Node<"UNSIGNED_FIELD", AllOfType<i32, 1, 3>>;
def signed_field : Node<"SIGNED_FIELD", AllOfType<i32, 1, 3>>;
// Of a mask, the bits for where it is set, and those for where it is not.
def blend : Node<"BLEND", AllOfType<i32, 1, 3>>;

def low_mask : ImmLeaf<i32, [{ imm > 0 && (bits + 1).is_power_of_two() }]>;
def mask_width : SDNodeXForm<imm, [{ bits.count_ones() }]>;
def other_way : SDNodeXForm<imm, [{ bits.wrapping_neg() % 32 }]>;
def part_of_turn : ImmLeaf<i32, [{ bits % 32 != 0 }]>;

let Predicates = [IsEvergreenPlus] in {
  def BFE_UINT_eg : Op3<unsigned_field, NarrowInt>;
  def BFE_INT_eg : Op3<signed_field, NarrowInt>;
  def BFI_INT_eg : Op3<blend, NarrowInt>;
  def BIT_ALIGN_INT_eg : Op3<fshr, NarrowInt>;

  def : Rewrite<Late, (and (OneUse<srl> i32:$a, i32:$first), low_mask:$mask),
                (unsigned_field $a, $first, (mask_width $mask))>;
  foreach mask = [(OneUse<add> (shl 1, i32:$width), -1), (OneUse<xor> (shl -1, i32:$width), -1)] in
    def : Rewrite<Late, (and i32:$a, mask), (unsigned_field $a, 0, $width)>;
  foreach type = [i1, i8, i16] in
    def : Rewrite<Late, (sext_inreg i32:$a, type), (signed_field $a, 0, type.Size)>;

  def : Rewrite<Late, (or (and i32:$a, i32:$mask), (and i32:$b, (not i32:$mask))),
                (blend $mask, $a, $b)>;
  def : Rewrite<Late, (xor i32:$b, (and i32:$mask, (xor i32:$a, i32:$b))), (blend $mask, $a, $b)>;

  def : Rewrite<Expand, (rotr i32:$a, i32:$n), (fshr $a, $a, $n)>;
  def : Rewrite<Expand, (rotl i32:$a, i32:$n), (fshr $a, $a, (sub (i32 0), $n))>;
  def : Rewrite<Expand, (fshl i32:$high, i32:$low, part_of_turn:$n),
                (fshr $high, $low, (i32 (other_way $n)))>;
  // By one bit and then the rest, since the hardware takes 32 for 0.
  def : Rewrite<Expand, (fshl i32:$high, i32:$low, i32:$n),
                (fshr (srl $high, (i32 1)), (fshr $high, $low, (i32 1)), (not $n))>;
  def : Rewrite<Late, (or (shl i32:$a, i32:$n), (srl i32:$a, (sub 32, i32:$n))),
                (fshr $a, $a, (sub (i32 0), $n))>;
  def : Rewrite<Late, (or (srl i32:$a, i32:$n), (shl i32:$a, (sub 32, i32:$n))), (fshr $a, $a, $n)>;
}

def : Rewrite<Legalize, (blend i32:$mask, i32:$a, i32:$b),
              (or (and $a, $mask), (and $b, (not $mask)))>, Requires<[IsBeforeEvergreen]>;

//===- Reversing -----------------------------------------------------------------------------===//

def : Rewrite<Expand, (bswap i32:$a), (blend 0x00ff00ff, (rotr $a, (i32 24)), (rotr $a, (i32 8)))>;

// Exchanges the groups of bits in the mask with the groups above them.
class Exchange<int mask, int distance> : PatFrag<(ops node:$a),
  (blend mask, (srl $a, (i32 distance)), (shl $a, (i32 distance)))>;

def : Rewrite<Expand, (bitreverse i32:$a),
  (Exchange<0x55555555, 1> (Exchange<0x33333333, 2> (Exchange<0x0f0f0f0f, 4> (bswap $a))))>;

//===- Counting ------------------------------------------------------------------------------===//

// These give -1 for 0.
def first_high_bit : Node<"FIRST_HIGH_BIT", AllOfType<i32, 1, 1>>;
def first_low_bit : Node<"FIRST_LOW_BIT", AllOfType<i32, 1, 1>>;

let Predicates = [IsEvergreenPlus] in {
  def BCNT_INT : Op1<ctpop, Int>;
  def FFBH_UINT : Op1<first_high_bit, Int>;
  def FFBL_INT : Op1<first_low_bit, Int>;

  def : Rewrite<Expand, (ctlz_zero_undef i32:$a), (first_high_bit $a)>;
  def : Rewrite<Expand, (cttz_zero_undef i32:$a), (first_low_bit $a)>;
  def : Rewrite<Expand, (ctlz i32:$a), (umin (first_high_bit $a), 32)>;
  def : Rewrite<Expand, (cttz i32:$a), (umin (first_low_bit $a), 32)>;
}

// Of a value and a power of two: copies each set bit down by up to twice that, less one.
def smear : Node<"SMEAR", AllOfType<i32, 1, 2>>;
def halved : SDNodeXForm<imm, [{ bits / 2 }]>;

let Predicates = [IsBeforeEvergreen] in {
  // Sums in groups of 2, 4 and 8 bits. The product adds up the four bytes.
  def : Rewrite<Expand, (ctpop i32:$a),
                (srl (mul (and (add (add:$nibbles
                  (and (sub:$pairs $a, (and (srl $a, (i32 1)), 0x55555555)), 0x33333333),
                  (and (srl $pairs, (i32 2)), 0x33333333)),
                                    (srl $nibbles, (i32 4))), 0x0f0f0f0f), 0x01010101), (i32 24))>;

  def : Rewrite<Legalize, (smear i32:$a, 0), (i32 $a)>;
  def : Rewrite<Legalize, (smear i32:$a, ImmLeaf<i32, [{ imm > 0 }]>:$n),
                (smear (or $a, (srl $a, $n)), (halved $n))>;
  foreach count = [ctlz, ctlz_zero_undef] in
    def : Rewrite<Expand, (count i32:$a), (ctpop (not (smear $a, 16)))>;
  foreach count = [cttz, cttz_zero_undef] in
    def : Rewrite<Expand, (count i32:$a), (ctpop (and (not $a), (add $a, -1)))>;
}
