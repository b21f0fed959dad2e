// Simplifications that pay on both families of GPUs, which compute in 32 bits and choose cheaply.

// A wider select would be split, and this may run after that.
foreach t = [i8, i16, i32] in
  def : Rewrite<Combine, (and (sext i1:$c), t:$x), (select $c, $x, (t 0))>;

def : Rewrite<Combine, (i32 (sext (i16 (trunc i32:$x)))), (sext_inreg $x, i16)>;
def : Rewrite<Combine, (i32 (zext (i16 (trunc i32:$x)))), (and $x, 0xffff)>;
def : Rewrite<Combine, (i32 (zext (i1 (trunc i32:$x)))), (and $x, 1)>;
def : Rewrite<Combine, (sext_inreg (srl i32:$x, (i32 16)), i16), (sra $x, (i32 16))>;
def : Rewrite<Combine, (sext_inreg (srl i32:$x, (i32 24)), i8), (sra $x, (i32 24))>;

// A high half of zeros takes no instruction.
def sign_is_clear : PatFrag<(ops node:$a), (sext $a), [{
  let narrow = dag.operand(node, 0);
  isel_codegen::known_bits(dag, narrow).is_non_negative(dag.ty(narrow))
}]>;
foreach t = [i8, i16, i32] in
  def : Rewrite<Combine, (i64 (sign_is_clear t:$x)), (zext $x)>;

// After a maximum that is not negative, signed and unsigned agree, and the two may be a clamp.
foreach t = [i16, i32] in {
  defvar natural = ImmLeaf<t, [{ imm >= 0 }]>;
  def : Rewrite<Combine, (umin (smax:$raised t:$x, natural), natural:$high), (smin $raised, $high)>;
}

// The low half of these depends on the low halves alone.
class OnlyUseOf<SDNode operator> : PatFrag<(ops node:$a, node:$b), (operator node:$a, node:$b)> {
  let HasOneUse = true;
}
foreach operator = [add, sub, mul, and, or, xor] in
  def : Rewrite<Combine, (i32 (trunc (OnlyUseOf<operator> i64:$a, i64:$b))),
                (operator (trunc $a), (trunc $b))>;
def : Rewrite<Combine, (i32 (trunc (OnlyUseOf<shl> i64:$a, ImmLeaf<i32, [{ bits < 32 }]>:$n))),
              (shl (trunc $a), $n)>;
