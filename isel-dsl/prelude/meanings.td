// How to state what a node or an instruction means, for `isel verify`. That command defines the macro
// ISEL_VERIFY, and the prelude then includes this file.

#ifndef ISEL_MEANINGS_TD
#define ISEL_MEANINGS_TD

include "isel/prelude.td"

// The head names what is meant, and its operands:
//
//   (node $a, $b)         the node's results. On vectors it holds for each lane
//   (setcc $a, $b, SETEQ) the same, for one condition code
//   (INST $a, $b)         the instruction's results. A register that it reads is $NAME
//   (INST)                the same, with the names in its InOperandList
//   (REGISTER)            what a fixed register holds
//   (Hook $a, $b)         what a ComplexPattern without a Contract matched. Nothing tests this
//   (type $value)         how a register holds a value of the type
class Meaning<dag head, dag body> {
  dag Head = head;
  dag Body = body;
  // It takes vectors whole.
  bit IsWhole = false;
  // The address spaces that its accesses reach. Those of a generic node are the matched ones.
  list<int> AddressSpaces = [0];
}

// An error unless an instruction has one of the names. A multiclass that states the meanings of
// whichever of them exist needs this, or it would pass over a misspelt name.
class SomeInstruction<list<string> names> {
  assert !foldl(false, names, found, name, !or(found, !exists<Instruction>(name))),
      "no instruction is called " # !head(names);
}

class MeaningOperation;

// An operation that is made of others.
class MeaningHelper<dag parameters, dag body> : MeaningOperation {
  dag Parameters = parameters;
  dag Body = body;
}

// A Rust file whose functions, constants and enums the code blocks use. The path starts at the
// folder of the file that has the def.
class RustSource<string path> { string Path = path; }

//===- Operations ----------------------------------------------------------------------------===//
//
// A value is a vector of bits, and a truth value is one bit. A literal takes the width of the other
// operand; (i32 5) gives it one. A width is a number, a type, or a value that has it. A Predicate is a
// truth value. (op:$name ...) names a value for what follows, and (results a, b) gives several.
// Arithmetic on poison gives poison.

// As in SMT-LIB. All but the comparisons take two or more operands; a shift's may differ in width.
foreach name = ["and", "or", "xor", "add", "sub", "mul", "udiv", "urem", "sdiv", "srem", "shl",
                "lshr", "ashr", "eq", "ult", "slt"] in
  def "bv_"#name : MeaningOperation;
def bv_not : MeaningOperation;
def bv_count_ones : MeaningOperation;
def bv_trailing_zeros : MeaningOperation;
def bv_reverse : MeaningOperation; // (value, width of the groups that change places)
def bv_if : MeaningOperation; // (condition, then, else)
def bv_zext : MeaningOperation; // (value, width); these two also truncate
def bv_sext : MeaningOperation;
def bv_concat : MeaningOperation; // (highest part, ..., lowest part)
def bv_repeat : MeaningOperation; // (part, whole width)
def bv_slice : MeaningOperation; // (value, first bit, width)
def bv_part : MeaningOperation; // (value, index, step, width): from bit index * step, or poison
def bv_with_part : MeaningOperation; // (value, index, step, new part)
def bv_width : MeaningOperation;
def bv_lane_width : MeaningOperation;
def result_type : MeaningOperation; // () or (which)
def all_operands : MeaningOperation; // (): one value, with the first operand lowest

def any_bits : MeaningOperation; // (width): bits that are left open
def poison_if : MeaningOperation; // (condition, value)
def is_poison : MeaningOperation;
def undefined_if : MeaningOperation; // (condition, value): anything may happen
// ("NAME"): a constant of `NodeFlags`, or for a load SIGN_EXTENDS or ZERO_EXTENDS.
def has_flag : MeaningOperation;

// ("kind", width read or 0, operands...). A result must make the same accesses as its source.
def memory_access : MeaningOperation;
def memory_width : MeaningOperation; // (the value in registers)

// IEEE 754, rounded to the nearest even, with denormals. Bits that are no bf16 are read by their width.
// A NaN that they give has any sign and payload. (ieee_nan $a) is such a quiet NaN.
foreach name = ["add", "mul", "div", "fma", "sqrt", "floor", "ceil", "trunc", "round_even",
                "round_away", "is_float", "fraction_width", "nan"] in
  def "ieee_"#name : MeaningOperation;
// (value, type). A float goes to an integer toward zero, and is poison if that does not fit.
foreach name = ["convert", "from_signed", "from_unsigned", "to_signed", "to_unsigned"] in
  def "ieee_"#name : MeaningOperation;

//===- Helpers -------------------------------------------------------------------------------===//

class UnaryHelper<dag body> : MeaningHelper<(ops $a), body>;
class BinaryHelper<dag body> : MeaningHelper<(ops $a, $b), body>;

def bv_ne : BinaryHelper<(bv_not (bv_eq $a, $b))>;
def bv_ule : BinaryHelper<(bv_not (bv_ult $b, $a))>;
def bv_sle : BinaryHelper<(bv_not (bv_slt $b, $a))>;
def bv_umin : BinaryHelper<(bv_if (bv_ult $a, $b), $a, $b)>;
def bv_umax : BinaryHelper<(bv_if (bv_ult $a, $b), $b, $a)>;
def bv_smin : BinaryHelper<(bv_if (bv_slt $a, $b), $a, $b)>;
def bv_smax : BinaryHelper<(bv_if (bv_slt $a, $b), $b, $a)>;
def bv_bit : BinaryHelper<(bv_slice $a, $b, 1)>;
def bv_sign : UnaryHelper<(bv_bit $a, (bv_sub (bv_width $a), 1))>;
def bv_abs : UnaryHelper<(bv_if (bv_sign $a), (bv_sub 0, $a), $a)>;
def bv_leading_zeros : UnaryHelper<(bv_trailing_zeros (bv_reverse $a, 1))>;
// The value of the same width that has only the sign bit.
def bv_least : UnaryHelper<(bv_zext (bv_shl 1, (bv_sub (bv_width $a), 1)), $a)>;
def bv_low_half : UnaryHelper<(bv_slice $a, 0, (bv_udiv (bv_width $a), 2))>;
def bv_high_half : UnaryHelper<(bv_slice $a, (bv_udiv:$half (bv_width $a), 2), $half)>;

// With twice the width, in which no sum, difference or product overflows.
def bv_unsigned : UnaryHelper<(bv_zext $a, (bv_mul (bv_width $a), 2))>;
def bv_signed : UnaryHelper<(bv_sext $a, (bv_mul (bv_width $a), 2))>;
// Of such a value: whether it needs more than half its width, and the nearest value that does not.
def bv_exceeds_unsigned : UnaryHelper<(bv_ne (bv_high_half $a), 0)>;
def bv_exceeds_signed : UnaryHelper<(bv_ne $a, (bv_signed (bv_low_half $a)))>;
def bv_clamp_unsigned : UnaryHelper<
  (bv_if (bv_exceeds_unsigned $a), (bv_sext (bv_not (bv_sign $a)), (bv_low_half $a)), (bv_low_half $a))>;
def bv_clamp_signed : UnaryHelper<
  (bv_if (bv_exceeds_signed $a),
         (bv_if (bv_sign $a), (bv_least (bv_low_half $a)), (bv_not (bv_least (bv_low_half $a)))),
         (bv_low_half $a))>;

def ieee_neg : UnaryHelper<(bv_xor $a, (bv_least $a))>;
def ieee_abs : UnaryHelper<(bv_and $a, (bv_not (bv_least $a)))>;
// Constants of the operand's format.
def ieee_least_normal : UnaryHelper<(bv_shl 1, (ieee_fraction_width $a))>;
def ieee_infinity : UnaryHelper<
  (bv_sub (bv_shl 1, (bv_sub (bv_width $a), 1)), (ieee_least_normal $a))>;
def ieee_one : UnaryHelper<(bv_and (bv_lshr (ieee_infinity $a), 1), (ieee_infinity $a))>;

def ieee_is_nan : UnaryHelper<(bv_ult (ieee_infinity $a), (ieee_abs $a))>;
def ieee_is_signalling : UnaryHelper<
  (bv_and (ieee_is_nan $a), (bv_not (bv_bit $a, (bv_sub (ieee_fraction_width $a), 1))))>;
def ieee_unordered : BinaryHelper<(bv_or (ieee_is_nan $a), (ieee_is_nan $b))>;
def ieee_both_zero : BinaryHelper<(bv_eq (ieee_abs (bv_or $a, $b)), 0)>;
// An integer with the order of the numbers, in which -0 is below +0.
def ieee_rank : UnaryHelper<(bv_if (bv_sign $a), (bv_not $a), (ieee_neg $a))>;
def ieee_eq : BinaryHelper<
  (bv_and (bv_not (ieee_unordered $a, $b)), (bv_or (bv_eq $a, $b), (ieee_both_zero $a, $b)))>;
def ieee_lt : BinaryHelper<(bv_and (bv_not (bv_or (ieee_unordered $a, $b), (ieee_both_zero $a, $b))),
                                   (bv_ult (ieee_rank $a), (ieee_rank $b)))>;
// Whether its class is in a mask like that of llvm.is.fpclass.
def ieee_is_class : BinaryHelper<(bv_bit (bv_lshr $b,
  (bv_if (ieee_is_nan $a), (bv_zext (bv_not (ieee_is_signalling $a)), 32),
         (bv_if (bv_sign $a),
                (bv_sub 5, (bv_add:$size (bv_zext (bv_ne (ieee_abs:$magnitude $a), 0), 32),
                                         (bv_zext (bv_ule (ieee_least_normal $a), $magnitude), 32),
                                         (bv_zext (bv_eq (ieee_infinity $a), $magnitude), 32))),
                (bv_add 6, $size)))), 0)>;
// The same number, as arithmetic would give it.
def ieee_quiet : UnaryHelper<(bv_if (ieee_is_nan $a), (ieee_nan $a), $a)>;

include "isel/node_meanings.td"

#endif
