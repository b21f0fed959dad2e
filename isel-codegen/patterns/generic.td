// The rewrites that hold on every target.

include "isel/prelude.td"

defvar Integers = [i8, i16, i32, i64];
defvar Floats = [f16, f32, f64];

include "combine.td"
include "expand.td"
include "divide.td"
include "power.td"
