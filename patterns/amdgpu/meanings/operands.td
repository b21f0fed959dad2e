// How arithmetic instructions read their sources and write their results.
//
// A meaning is that of one lane, so a lane mask is one bit. What a meaning leaves open, such as the
// effect of a modifier that no pattern sets, is poison or `any_bits`.

// The suffixes that tell the encodings of one instruction apart.
defvar Encodings = ["", "_new", "_t16", "_gfx9", "_gfx11", "_pseudo"];

// For each encoding of `name` that exists, with the operands as the instruction names them.
multiclass Means<string name, dag body, list<int> spaces = [0]> {
  def : SomeInstruction<!foreach(suffix, Encodings, name # suffix)>;
  foreach suffix = Encodings in
    if !exists<Instruction>(name # suffix) then
      def : Meaning<(!cast<Instruction>(name # suffix)), body> { let AddressSpaces = spaces; }
}

// OfSources<2, body> is MeaningHelper<(ops $a, $b), body>.
class OfSources<int count, dag body>
    : MeaningHelper<!dag(ops, ?, !foreach(index, !range(count), !substr("abc", index, 1))), body>;

//===- Scalar unit ---------------------------------------------------------------------------===//

// `body` is over $a and $b.
multiclass ScalarMeans<string name, dag body, int count = 2>
    : Means<name, !dag(OfSources<count, body>, ?, !foreach(index, !range(count), "src" # index))>;

// A result, and in SCC whether it is not zero.
def with_nonzero : UnaryHelper<(results $a, (bv_ne $a, 0))>;

def : Meaning<(SGPR_NULL), (i32 0)>;

//===- Source modifiers ----------------------------------------------------------------------===//

// Bit 1 takes the absolute value, and then bit 0 negates.
def signed_by : BinaryHelper<(bv_xor (bv_if (bv_bit $b, 1), (ieee_abs $a), $a),
                                     (bv_if (bv_bit $b, 0), (bv_least $a), 0))>;
def half_by : BinaryHelper<(bv_if $b, (bv_high_half $a), (bv_low_half $a))>;
def negated_by : BinaryHelper<(bv_if $b, (ieee_neg $a), $a)>;
// Bits 2 and 3 choose the halves for the low and the high lane, and bits 0 and 1 negate those.
def packed_by : BinaryHelper<(bv_concat (negated_by (half_by $a, (bv_bit $b, 3)), (bv_bit $b, 1)),
                                        (negated_by (half_by $a, (bv_bit $b, 2)), (bv_bit $b, 0)))>;
// With bit 3 the source is the f16 that bit 2 chooses.
def mixed_by : BinaryHelper<(bv_if (bv_bit $b, 3),
  (ieee_convert (signed_by (half_by $a, (bv_bit $b, 2)), $b), f32), (signed_by $a, $b))>;
def has_other_bits : BinaryHelper<(bv_ne (bv_and $a, (bv_not (i32 $b))), 0)>;

// What the hooks of `modifiers.rs` fold. Only floats are ever negated.
class FoldsModifiers<ComplexPattern hook, dag allowed, dag value>
    : Meaning<(hook $a, $b), (undefined_if (has_other_bits $b, allowed), value)>;
def : FoldsModifiers<Mods_f32, (i32 3), (signed_by $a, $b)>;
def : FoldsModifiers<NegMods, (i32 1), (signed_by $a, $b)>;
def : FoldsModifiers<Mods_v2f16, (bv_if (ieee_is_float $a), 15, 12), (packed_by $a, $b)>;
def : FoldsModifiers<Mods_v2f32, (i32 15), (packed_by $a, $b)>;
def : FoldsModifiers<MixMods, (i32 15), (mixed_by $a, $b)>;
def : Meaning<(NoMods<f32> $a), (f32 $a)>;

//===- Vector unit ---------------------------------------------------------------------------===//

class HasOperand<Instruction instruction, string name> {
  bit Holds = !foldl(false, !range(!size(instruction.InOperandList)), found, index,
                     !or(found, !eq(!getdagname(instruction.InOperandList, index), name)));
}

// One source, with the width of its type and with its modifiers applied.
// SourceOf<V_ADD_F32, 0>.Value is
//   (poison_if (has_other_bits (i32 $src0_modifiers), 3),
//              (signed_by (bv_zext $src0, f32), (i32 $src0_modifiers)))
class SourceOf<VALU instruction, int index> {
  defvar type = instruction.Sources[index];
  defvar own = !dag(bv_zext, ?, ["src" # index]);
  defvar value = !con(own, (bv_zext type));
  defvar modifiers = !dag(i32, ?, ["src" # index # "_modifiers"]);
  dag Value = !cond(
    !not(HasOperand<instruction, "src" # index # "_modifiers">.Holds): value,
    type.isVector: (poison_if (has_other_bits modifiers, !if(type.isFP, 15, 12)),
                              (packed_by value, modifiers)),
    true: (poison_if (has_other_bits modifiers, !if(type.isFP, 3, 0)), (signed_by value, modifiers)));
}

// The same operation on the low halves and on the high halves.
// InEachHalf<1, (bv_not $a)>.Body computes
//   (bv_concat (bv_not (bv_high_half $a)), (bv_not (bv_low_half $a)))
class InEachHalf<int count, dag body> {
  defvar names = !foreach(index, !range(count), !substr("abc", index, 1));
  defvar low = !foreach(name, names, !dag(bv_low_half, ?, [name]));
  defvar high = !foreach(name, names, !dag(bv_high_half, ?, [name]));
  dag Body = (bv_concat !dag(OfSources<count, body>, high, ?), !dag(OfSources<count, body>, low, ?));
}

class VectorMeaning<VALU instruction, dag plain, dag clamped> : Meaning<(instruction), (ops)> {
  defvar count = !size(instruction.Sources);
  defvar sources = !foreach(index, !range(count), SourceOf<instruction, index>.Value);
  defvar is_packed = !and(instruction.Result.isVector, !head(instruction.Sources).isVector);
  defvar unclamped = !dag(OfSources<count, !if(is_packed, InEachHalf<count, plain>.Body, plain)>, sources, ?);
  defvar limited = !dag(OfSources<count, !if(is_packed, InEachHalf<count, clamped>.Body, clamped)>, sources, ?);
  defvar value = !if(HasOperand<instruction, "clamp">.Holds, (bv_if (bv_ne $clamp, 0), limited, unclamped),
                     unclamped);
  let Body = !if(HasOperand<instruction, "omod">.Holds, (poison_if (bv_ne $omod, 0), value), value);
}

// `plain` is over $a, $b and $c, and `clamped` takes its place where the clamp bit is set. For a
// packed instruction both are of one half.
multiclass VectorMeans<string name, dag plain, dag clamped = (poison_if 1, plain)> {
  def : SomeInstruction<!foreach(suffix, Encodings, name # suffix)>;
  foreach suffix = Encodings in
    if !exists<Instruction>(name # suffix) then
      def : VectorMeaning<!cast<VALU>(name # suffix), plain, clamped>;
}
