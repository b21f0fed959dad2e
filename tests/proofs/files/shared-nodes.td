// What a pattern may assume of a node that has other users.

include "isel/prelude.td"

class Once<SDNode operator> : PatFrag<(ops node:$a), (operator $a)> { let HasOneUse = true; }

// Another user of the first freeze would disagree with the second.
def : Rewrite<Combine, (i8 (trunc (freeze i32:$x))), (freeze (i8 (trunc $x)))>;
def : Rewrite<Late, (i8 (trunc (Once<freeze> i32:$x))), (freeze (i8 (trunc $x)))>;
// So would one of the node between.
def : Rewrite<Combine, (i8 (trunc (bswap (Once<freeze> i32:$x)))), (freeze (i8 (trunc (bswap $x))))>;
def : Rewrite<Late, (i8 (trunc (Once<bswap> (Once<freeze> i32:$x)))), (freeze (i8 (trunc (bswap $x))))>;

// The sum stays, with whatever flags make it poison.
def : Rewrite<Combine, (select i1:$c, (add:$sum i32:$a, 1), i32:$a), (sub $sum, (zext (not $c)))>;

// Each use of undef may differ.
def : Rewrite<Combine, (and i32:$_a, 0), (xor (undef:$any), $any)>;
