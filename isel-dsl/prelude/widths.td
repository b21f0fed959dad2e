// Integer types whose width a rewrite leaves open. The prelude does not include this file.

#ifndef ISEL_WIDTHS_TD
#define ISEL_WIDTHS_TD

include "isel/prelude.td"

class IntegerVariable : ValueType<0> { let isInteger = true; }

// In a source it matches any scalar integer whose width is a multiple of `step` in the range, and the
// same one wherever it stands.
class AnyInteger<int least = 1, int most = 8192, int step = 1> : IntegerVariable {
  int Least = least;
  int Most = most;
  int Step = step;
  // The widths at which `isel verify` proves a rewrite, as far as they are in the range.
  list<int> Samples = [1, 3, 8, 32, 64, 128];
}

// Only in a result whose source has `base`.
class DerivedInteger<AnyInteger base> : IntegerVariable { AnyInteger Base = base; }
class HalfOf<AnyInteger base> : DerivedInteger<base> {
  assert !not(!and(base.Step, 1)), "an integer has halves only if its step is even";
}
class TwiceOf<AnyInteger base> : DerivedInteger<base> {
  assert !le(base.Most, 4096), "twice this integer may be wider than any type";
}
// The type that Rust gives by `Matcher::give_type`, which must be wider than `base`.
class GivenInteger<AnyInteger base> : DerivedInteger<base>;

def iN : AnyInteger;
def iM : AnyInteger;

// (width_of iN) is a constant.
def width_of : ImmXForm<(ops $width), [{ width }]>;

#endif
