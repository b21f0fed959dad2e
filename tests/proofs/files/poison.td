// Rewrites that look right, but spread poison. Each is followed by its repair.

include "isel/prelude.td"

def : Rewrite<Combine, (select i1:$c, i1:$a, 0), (and $c, $a)>;
def : Rewrite<Late, (select i1:$c, i1:$a, 0), (and $c, (freeze $a))>;

def : Rewrite<Combine, (i32 (zext (i16 (extractelt v2i16:$pair, (i32 1))))),
              (srl (i32 (bitconvert $pair)), (i32 16))>;
def : Rewrite<Late, (i32 (zext (i16 (extractelt v2i16:$pair, (i32 1))))),
              (srl (i32 (bitconvert (freeze $pair))), (i32 16))>;

def : Rewrite<Combine, (freeze i1:$c), (i1 (setne (i32 (sext $c)), 0))>;
def : Rewrite<Late, (freeze i1:$c), (i1 (setne (freeze (i32 (sext $c))), 0))>;

def : Rewrite<Combine, (i32 (freeze (undef))), (undef)>;
def : Rewrite<Late, (i32 (freeze (undef))), (i32 0)>;

def : Rewrite<Combine, (v2i16 (freeze (build_vector i16:$x, (i16 (undef))))),
              (build_vector (freeze $x), (i16 (undef)))>;
def : Rewrite<Late, (v2i16 (freeze (build_vector i16:$x, (i16 (undef))))),
              (build_vector (freeze $x), (i16 0))>;
