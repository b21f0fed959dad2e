// Counts and reversals of bits, for a machine that has only shifts, masks and sums.

// One step on fields of `width` bits. `Low` has every other field, and `High` has the rest, moved down.
class Fields<ValueType t, dag input, int width> {
  defvar name = "step" # width;
  defvar mask = !foldl(0, !range(0, t.Size, !mul(width, 2)), below, at,
                       !or(below, !shl(!sub(!shl(1, width), 1), at)));
  dag First = !setdagopname(input, name);
  dag Again = !dag(t, ?, [name]);
  dag Low = (and First, (t mask));
  dag High = (and (srl Again, (i32 width)), (t mask));
  dag Swapped = (or (shl Low, (i32 width)), High);
  dag Summed = (add Low, High);
  dag Smeared = (or First, (srl Again, (i32 width)));
}

foreach t = [i16, i32, i64] in {
  defvar widths = !filter(width, [1, 2, 4, 8, 16, 32], !lt(width, t.Size));
  defvar bytes = !filter(width, widths, !ge(width, 8));
  defvar input = (freeze $a);

  def : Expansion<(ctpop t:$a), !foldl(input, widths, sums, width, Fields<t, sums, width>.Summed)>;
  def : Expansion<(bswap t:$a), !foldl(input, bytes, done, width, Fields<t, done, width>.Swapped)>;
  def : Expansion<(bitreverse t:$a),
                  !foldl((bswap $a), [4, 2, 1], done, width, Fields<t, done, width>.Swapped)>;
  // These count the zeros that are left when the first one is copied to all later bits.
  def : Expansion<(ctlz t:$a),
                  (ctpop (not !foldl(input, widths, done, width, Fields<t, done, width>.Smeared)))>;
  def : Expansion<(cttz t:$a), (ctpop (and (not $a), (add $a, -1)))>;
}
