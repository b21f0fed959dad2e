include "machine.td"
def : Pat<(shl i32:$value, (i32 1)),
          (ADD $value, $valeu)>;
def : Pat<(sub i32:$a, (ineg $b)), (ADD $a, $a)>;
def : Pat<(sub GPR, GPR:$b), (ADD $b, $b)>;
def : Rewrite<Combine, (abs i32:$a), (add:$t $a, (sub $t, $a))>;
def : Rewrite<Combine, (ctpop i32:$a), (sub (abs:$t $a), (ctlz:$t $a))>;
def : Pat<(store i32:$o, (Address $b, $o)), (STORE $o, $b, 0)>;
def free : PatFrag<(ops node:$left), (or $left, $right)>;
// The fragment's mistake is not reported again.
def : Pat<(free i32:$a), (ADD $a, $a)>;
def ping : PatFrags<(ops node:$a), [(abs $a), (ping (abs $a))]>;
