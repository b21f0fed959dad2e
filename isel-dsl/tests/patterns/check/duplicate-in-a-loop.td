include "isel/prelude.td"

class Single<SDNode operator> : PatFrag<(ops node:$a, node:$b), (operator $a, $b)> {
  let HasOneUse = true;
}
foreach amount = [1, 2] in
  foreach type = [i32] in
    def : Rewrite<Combine, (Single<shl> type:$a, (i32 !and(amount, 4))), (type $a)>;
