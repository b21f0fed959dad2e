// A variable lane of a vector that one integer holds, by shifts. Poison in another lane must not spread.

foreach size = [24, 40, 48, 56] in
  def "i"#size : VTInt<size>;

class Resized<dag value, ValueType from, ValueType to, SDNode operator> {
  dag Value = !if(!eq(from.Size, to.Size), value, (to (operator value)));
}
class Cast<dag value, ValueType from, ValueType to> {
  dag Value = !if(!eq(from, to), value, (to (bitconvert value)));
}

multiclass ShiftedLanes<ValueType element, int count, ValueType whole> {
  defvar vector = !cast<ValueType>("v" # count # element);
  defvar all = !cast<ValueType>("i" # vector.Size);
  defvar one = !cast<ValueType>("i" # element.Size);
  defvar old = Resized<(all (bitconvert (freeze $vector))), all, whole, anyext>.Value;
  defvar start = (shl $index, (i32 !logtwo(element.Size)));
  def : Expansion<(element (extractelt vector:$vector, Variable<i32>:$index)),
                  Cast<(one (trunc (srl old, start))), one, element>.Value>;

  defvar new = (whole (anyext Cast<(freeze $new), element, one>.Value));
  defvar mask = (shl (whole !sub(!shl(1, element.Size), 1)), start);
  defvar merged = (or (and mask, (shl new, start)), (and (xor mask, -1), old));
  def : Expansion<(insertelt vector:$vector, element:$new, i32:$index),
                  (bitconvert Resized<merged, whole, all, trunc>.Value)>;
}

foreach element = [i8, i16, f16, bf16] in
  foreach count = !range(2, !add(!div(64, element.Size), 1)) in {
    if !le(!mul(count, element.Size), 32) then
      let Predicates = [WordIs<i32>] in
      defm : ShiftedLanes<element, count, i32>;
    let Predicates = [HasI64] in
    defm : ShiftedLanes<element, count, i64>;
  }

// The same for a vector of bits.
foreach count = [8, 16, 32] in {
  defvar all = !cast<ValueType>("i" # count);
  defvar word = Resized<(all (bitconvert (freeze $vector))), all, i32, anyext>.Value;
  def : Expansion<(i1 (extractelt !cast<ValueType>("v" # count # "i1"):$vector, Variable<i32>:$index)),
                  (trunc (srl word, $index))>, Requires<[WordIs<i32>]>;
}
