include "machine.td"
def Slow : Predicate<"!subtarget.fast">;

// Hidden by a wider pattern, by one without the test, and by one that has both operands free.
let AddedComplexity = 20 in
def : Pat<(or i32:$a, i32:$b), (ADD $a, $b)>;
def : Pat<(or i32:$a, small:$k), (ADDI $a, $k)>;
def : Pat<(or i32:$a, i32:$a), (ADDI $a, 0)>;
let AddedComplexity = 20 in
def : Pat<(shl i32:$a, (i32 imm:$k)), (ADDI $a, $k)>;
def : Pat<(shl i32:$a, (i32 1)), (ADD $a, $a)>;

// The same source twice.
def : Pat<(srl i32:$a, i32:$b), (ADD $a, $b)>;
def : Pat<(srl i32:$x, i32:$y), (ADD $y, $x)>;

// Two patterns that leave no subtarget to a third.
def : Pat<(sra i32:$a, i32:$b), (ADD $a, $b)>, Requires<[Fast]>;
def : Pat<(sra i32:$a, i32:$b), (ADD $b, $a)>, Requires<[Slow]>;
def : Pat<(sra i32:$a, i32:$b), (ADD (ADD $a, $b), $b)>;

// A multiclass that is right, and one use of it that is not.
multiclass Binary<SDPatternOperator operator> {
  def : Pat<(operator i32:$a, i32:$b), (ADD $a, $b)>;
}
defm : Binary<udiv>;
defm : Binary<srl>;

// Loads from fewer address spaces.
class From<list<int> spaces> : PatFrag<(ops node:$p), (load $p)> {
  let IsLoad = true;
  let AddressSpaces = spaces;
}
def : Pat<(i32 (From<[1, 4]> i64:$p)), (LOAD $p, 0)>;
def : Pat<(i32 (From<[4]> i64:$p)), (LOAD $p, 4)>;
