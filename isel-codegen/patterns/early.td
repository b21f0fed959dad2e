// Simplifications that may make an operation which the target lacks, and so only run before legalization.

def Early : RewritePhase;

foreach word = Words in
  let Predicates = [WordIs<word>] in {
    def : Rewrite<Early, (fshl word:$a, word:$a, i32:$n), (rotl $a, $n)>;
    def : Rewrite<Early, (fshr word:$a, word:$a, i32:$n), (rotr $a, $n)>;
  }

// Words are compared in the place of wider integers that hold no more.
def of_words : PatFrag<(ops node:$a, node:$b, node:$condition), (setcc $a, $b, $condition), [{
  let ty = dag.ty(dag.operand(node, 0));
  let fits = |value| known_bits(dag, value).max_unsigned(ty) >> (ty.bits() / 2) == 0;
  fits(dag.operand(node, 1)) && fits(dag.operand(node, 0))
}]>;
foreach word = [i8, i16, i32] in {
  defvar pair = !cast<ValueType>("i" # !mul(word.Size, 2));

  foreach order = ["EQ", "NE", "LT", "LE", "GT", "GE", "ULT", "ULE", "UGT", "UGE"] in {
    defvar unsigned = !if(!or(!eq(!substr(order, 0, 1), "L"), !eq(!substr(order, 0, 1), "G")), "U", "");
    def : Rewrite<Early, (i1 (of_words pair:$a, pair:$b, !cast<CondCode>("SET" # order))),
                  (setcc (word (trunc $a)), (trunc $b), !cast<CondCode>("SET" # unsigned # order))>,
          Requires<[WordIs<word>]>;
  }
}
