include "machine.td"
def : Pat<(sub i32:$a, $b), (ADD (ADDI $a, 0), $b)>;
def : Pat<(sub i32:$a, $b), (ADD $a, $b)>;
def : Pat<(sub i32:$a, small:$k), (ADDI $a, (Negate $k))>;
def : Pat<(sub i32:$a, 1), (ADDI $a, -1)>;
let AddedComplexity = 10 in
def : Pat<(sub i32:$a, $b), (ADD $b, $a)>, Requires<[Fast]>;
// Swapping the inner operands matters only because $a occurs twice.
def : Pat<(sub (mulhs i32:$a, $b), $a), (ADD $a, $b)>;
def : Pat<(udiv (mulhs i32:$a, $b), $c), (ADD $a, (ADD $b, $c))>;
def : Pat<(add (add i32:$a, $b), (abs $c)), (ADD $a, (ADD $b, $c))>;
