// With no crate around, a path must fit one item alone.

include "../byte.inc"

def : RustSource<"a/limits.rs">;
def : RustSource<"b/limits.rs">;

// Proved, and wrong.
def : Below<1, "a::limits::LIMIT">;
def : Below<2, "ONE">;
def : Below<3, "b::limits::LIMIT">;

// Skipped: it is not sure which item is meant.
def : Below<4, "limits::LIMIT">;
def : Below<5, "LIMIT">;
def : Below<6, "elsewhere::limits::ONE">;
def : Byte<7, [{ matches!(imm, ONE) }]>;

// Skipped: it is not sure what the code does.
def : Below<8, "top(1 << 31)">;
def : Byte<9, [{ (is_even(imm) || { return true }) && bits < 128 }]>;
def : Byte<10, [{ imm.is_power_of_two() && bits < 256 && imm != 128 }]>;
def : Byte<11, [{ bits < 128 || subtarget.level < Level::Low }]>;
