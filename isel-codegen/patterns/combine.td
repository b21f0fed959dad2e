// Simplifications. Constants are already on the right of commutative nodes.

class Simplify<dag source, dag result> : Rewrite<Combine, source, result>;

def negated : SDNodeXForm<imm, [{ imm.wrapping_neg() }]>;
def exponent : SDNodeXForm<imm, [{ bits.trailing_zeros() }]>;
def less_one : SDNodeXForm<imm, [{ bits.wrapping_sub(1) }]>;
def sum : ImmXForm<(ops $a, $b), [{ a + b }]>;
def common_bits : ImmXForm<(ops $a, $b), [{ a & b }]>;
def all_bits : ImmXForm<(ops $a, $b), [{ a | b }]>;
def differing_bits : ImmXForm<(ops $a, $b), [{ a ^ b }]>;

// These wrap around as the operations on `t` do.
class WrappingSum<ValueType t> : ImmXForm<(ops $a, $b), "a.wrapping_add(b) as i" # t.Size>;
class ShiftedLeft<ValueType t> : ImmXForm<(ops $a, $b), "a.wrapping_shl(b as u32) as i" # t.Size>;

def lesser : ImmXForm<(ops $a, $b), [{ a.min(b) }]>;
def high_mask : SDNodeXForm<imm, [{ u64::MAX << bits }]>;

class PowerOfTwo<ValueType t> : ImmLeaf<t, [{ bits.is_power_of_two() }]>;
def single_use_add : PatFrag<(ops node:$a, node:$b), (add node:$a, node:$b), [{ dag.has_one_use(node) }]>;

class Variable<ValueType t> : PatLeaf<(t srcvalue), [{ dag.as_bits(node).is_none() }]>;
// A shift of a shift, which together leave some bits in.
class Within<SDNode shift> : PatFrag<(ops node:$a, node:$n), (shift node:$a, node:$n), [{
  let amount = |shift| dag.payload(dag.operand(shift, 1));
  amount(node).saturating_add(amount(dag.operand(node, 0))) < dag.ty(node).bits().into()
}]>;

// A right shift of a left shift that has lost nothing.
class Restores<SDNode shift, string test> : PatFrag<(ops node:$a, node:$n), (shift node:$a, node:$n), [{
  let ty = dag.ty(node);
  let inner = dag.operand(dag.operand(node, 0), 0);
  let amount = dag.payload(dag.operand(node, 1)) as u32;
  amount < ty.bits() && }] # test>;

foreach t = [i1] # Integers in {
  def : Simplify<(or t:$x, 0), (t $x)>;
  def : Simplify<(or t:$x, -1), (t -1)>;
  def : Simplify<(xor t:$x, 0), (t $x)>;
  def : Simplify<(and t:$x, t:$x), (t $x)>;
  def : Simplify<(or t:$x, t:$x), (t $x)>;
  def : Simplify<(xor t:$x, t:$x), (t 0)>;
  def : Simplify<(and (and t:$x, imm:$a), imm:$b), (and $x, (common_bits $a, $b))>;
  def : Simplify<(or (and t:$x, imm:$a), (and t:$x, imm:$b)), (and $x, (all_bits $a, $b))>;
  def : Simplify<(or (or t:$x, imm:$a), imm:$b), (or $x, (all_bits $a, $b))>;
  def : Simplify<(xor (xor t:$x, imm:$a), imm:$b), (xor $x, (differing_bits $a, $b))>;
}

foreach t = Integers in {
  def : Simplify<(add t:$x, 0), (t $x)>;
  def : Simplify<(sub t:$x, t:$x), (t 0)>;
  def : Simplify<(sub t:$x, imm:$c), (add $x, (negated $c))>;
  def : Simplify<(add t:$x, (sub 0, t:$y)), (sub $x, $y)>;
  def : Simplify<(add (add t:$x, imm:$a), imm:$b), (add $x, (WrappingSum<t> $a, $b))>;
  def : Simplify<(add (sub imm:$a, t:$x), imm:$b), (sub (t (WrappingSum<t> $a, $b)), $x)>;
  def : Simplify<(sub imm:$a, (add t:$x, imm:$b)), (sub (t (WrappingSum<t> $a, (negated $b))), $x)>;
  def : Simplify<(mul t:$x, 0), (t 0)>;
  def : Simplify<(mul t:$x, -1), (sub 0, $x)>;
  def : Simplify<(mulhu t:$x, 0), (t 0)>;
  def : Simplify<(mul t:$x, PowerOfTwo<t>:$c), (shl $x, (i32 (exponent $c)))>;
  def : Simplify<(udiv t:$x, PowerOfTwo<t>:$c), (srl $x, (i32 (exponent $c)))>;
  def : Simplify<(urem t:$x, PowerOfTwo<t>:$c), (and $x, (less_one $c))>;

  // Constants move outward, where an addressing mode can take them.
  def : Simplify<(shl (single_use_add t:$x, imm:$a), (i32 imm:$n)),
                 (add (shl $x, $n), (ShiftedLeft<t> $a, $n))>;
  def : Simplify<(add (single_use_add t:$x, imm:$c), Variable<t>:$y), (add (add $x, $y), $c)>;

  defvar amount = ImmLeaf<i32, "bits < " # t.Size>;
  foreach shift = [shl, srl] in
    def : Simplify<(Within<shift> (shift t:$x, amount:$a), amount:$b), (shift $x, (i32 (sum $a, $b)))>;
  foreach shift = [srl, sra] in
    def : Simplify<(shl (shift t:$x, amount:$n), amount:$n), (and $x, (t (high_mask $n)))>;
  defvar sign_clear = PatLeaf<(t srcvalue), "known_bits(dag, node).max_unsigned(dag.ty(node)) >> " # !sub(t.Size, 1) # " == 0">;
  def : Simplify<(sra sign_clear:$x, amount:$n), (srl $x, $n)>;
  def : Simplify<(sra (sra t:$x, amount:$a), amount:$b),
                 (sra $x, (i32 (lesser (sum $a, $b), !sub(t.Size, 1))))>;

  def : Simplify<(Restores<srl, "known_bits(dag, inner).max_unsigned(ty).leading_zeros() + ty.bits() >= 64 + amount">
    (shl t:$x, amount:$n), amount:$n), (t $x)>;
  def : Simplify<(Restores<sra, "sign_bits(dag, inner) > amount"> (shl t:$x, amount:$n), amount:$n), (t $x)>;

  def : Simplify<(select i1:$c, (t 1), 0), (t (zext $c))>;
  def : Simplify<(select (xor i1:$c, -1), t:$a, t:$b), (select $c, $b, $a)>;
  foreach extend = [zext, sext] in {
    def : Simplify<(i1 (setcc (t (extend i1:$c)), 0, SETNE)), (i1 $c)>;
    def : Simplify<(i1 (setcc (t (extend i1:$c)), 0, SETEQ)), (xor $c, -1)>;
  }
}

foreach t = Floats in {
  def : Simplify<(fneg (fneg t:$x)), (t $x)>;
  def : Simplify<(fabs (fneg t:$x)), (fabs $x)>;
  def : Simplify<(fabs (fabs t:$x)), (fabs $x)>;
  def : Simplify<(fabs (fcopysign t:$x, t:$_sign)), (fabs $x)>;
  foreach change = [fneg, fabs] in
    def : Simplify<(fcopysign (change t:$x), t:$sign), (fcopysign $x, $sign)>;
}
