// The rewrites that hold on every target.

include "isel/widths.td"
include "isel/rare_nodes.td"

#ifdef ISEL_VERIFY
def : RustSource<"../src/passes/generic.rs">;
#endif

def : Subtarget<"Integers">;
class WordIs<ValueType t> : Predicate<"subtarget.word_bits == " # t.Size>;
def HasI64 : Predicate<"subtarget.has_i64">;

defvar Words = [i8, i16, i32, i64];

defvar Integers = [i8, i16, i32, i64];
defvar Floats = [f16, f32, f64];

def iWide : AnyInteger<2> { let Samples = [3, 8, 64, 128]; }
def iEven : AnyInteger<2, 8192, 2> { let Samples = [4, 16, 64]; }
def iHalf : HalfOf<iEven>;

def iAbove32 : AnyInteger<33> { let Samples = [64]; }
def iAbove64 : AnyInteger<65> { let Samples = [128]; }

// No constant of more than 64 bits is negative.
class Ones<ValueType t> { dag Value = (t (sext (i1 -1))); }

def top_bit : ImmXForm<(ops $width), [{ width - 1 }]>;
def more_bits : ImmXForm<(ops $wide, $narrow), [{ wide - narrow }]>;

// The halves of the inputs `$a` and `$b`.
defvar a_low = (iHalf (extract_element $a, (i32 0)));
defvar a_high = (iHalf (extract_element $a, (i32 1)));
defvar b_low = (iHalf (extract_element $b, (i32 0)));
defvar b_high = (iHalf (extract_element $b, (i32 1)));
defvar half_bits = (i32 (width_of iHalf));

include "combine.td"
include "early.td"
include "expand.td"
include "bits.td"
include "split.td"
include "promote.td"
include "floats.td"
include "convert.td"
include "divide.td"
include "power.td"
include "fixed_point.td"
include "lanes.td"
