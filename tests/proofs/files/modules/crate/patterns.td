// Paths start in the module that calls the macro.

include "../byte.inc"

foreach file = ["limits/wide.rs", "old/limits.rs", "narrow.rs"] in
  def : RustSource<file>;

// Proved.
def : Below<1, "LIMIT">;
def : Below<2, "crate::narrow::BOUND">;
def : Byte<3, [{ matches!(imm + 1, LIMIT) }]>;

// Wrong.
def : Below<4, "limits::LIMIT">;
def : Below<5, "BOUND">;
def : Below<6, "applied(|| BOUND)">;

// Skipped.
def : Below<7, "SMALL">;
def : Below<8, "tuned::LIMIT">;
def : Below<9, "BY_BUILD">;
def : Below<10, "by_statement()">;
def : Below<11, "generic::<2048>()">;
def : Byte<12, [{ #[cfg(test)] let imm = 2048i64; imm == 2048 && bits < 128 }]>;
def : Rewrite<Combine, (and PatLeaf<(i32 srcvalue), [{ known_bits(dag, node).zeros & 1 == 1 }]>:$a, 1), (i32 0)>;
