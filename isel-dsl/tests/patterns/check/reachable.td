// No lint may say anything here.
include "machine.td"

// Equal operands are narrower than any.
let AddedComplexity = 20 in
def : Pat<(or i32:$a, i32:$a), (ADDI $a, 0)>;
def : Pat<(or i32:$a, i32:$b), (ADD $a, $b)>;

// A fallback for other subtargets, constants, types, phases and address spaces.
def : Pat<(mul i32:$a, i32:$b), (ADD $a, $b)>, Requires<[Fast]>;
def : Pat<(mul i32:$a, i32:$b), (ADD $b, $a)>;
def : Pat<(shl i32:$a, small:$k), (ADDI $a, $k)>;
def : Pat<(shl i32:$a, (i32 imm:$k)), (ADDI $a, $k)>;
def : Pat<(f32 (load i64:$p)), (LOAD $p, 0)>;
def : Rewrite<Expand, (mul i32:$a, i32:$b), (add $a, $b)>;
class From<list<int> spaces> : PatFrag<(ops node:$p), (load $p)> {
  let IsLoad = true;
  let AddressSpaces = spaces;
}
def : Pat<(i32 (From<[4]> i64:$p)), (LOAD $p, 4)>;
def : Pat<(i32 (From<[1, 4]> i64:$p)), (LOAD $p, 0)>;

// One alternative is hidden, and the other is not.
def shift : PatFrags<(ops node:$a, node:$b), [(srl $a, $b), (sra $a, $b)]>;
def : Pat<(srl i32:$a, i32:$b), (ADD $a, $b)>;
def : Pat<(shift i32:$a, i32:$b), (ADD $b, $a)>;

// Predicates that imply the instruction's: by their text, and by declaration.
def IsV9 : Predicate<"subtarget.version >= Version::V9">;
def IsV10 : Predicate<"subtarget.version >= Version::V10">;
def IsBig : Predicate<"subtarget.big"> { let Implies = [IsV10]; }
def DIV : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b)> { let Predicates = [IsV9]; }
def : Pat<(udiv i32:$a, i32:$b), (DIV $a, $b)>, Requires<[IsV10]>;
def : Pat<(sdiv i32:$a, i32:$b), (DIV $a, $b)>, Requires<[IsBig]>;
let Predicates = [IsV10, Fast] in
def : Pat<(urem i32:$a, i32:$b), (DIV $a, $b)>, Requires<[IsV9]>;

// Crossed predicates, of which one case is void.
def Slow : Predicate<"!subtarget.fast">;
foreach speed = [Fast, Slow] in
  def : Pat<(srem i32:$a, i32:$b), (ADD $a, $b)>, Requires<[speed, Fast]>;

// Allowed on a def, on a defm and everywhere.
def : Pat<(srl i32:$a, i32:$b), (ADD $b, $a)>, Allow<["duplicate_source"]>;
multiclass Remainder { def : Pat<(smin i32:$a, i32:$b), (DIV $a, $b)>; }
defm : Remainder, Allow<["missing_predicate"]>;
def spare : PatFrag<(ops node:$a), (add $a, $a)>;
def : AllowEverywhere<["unused_fragment"]>;
