// Two questions to the subtarget are one variable only if they mean the same.

include "machine.inc"

multiclass Implication<int n, code given, code needed> {
  def OP # n : Op<(ins GPR:$a)>;
  def : Meaning<(!cast<Instruction>("OP" # n)), (bv_if Predicate<needed>, (bv_add $a, n), $a)>;
  def : Pat<(add i32:$a, n), (!cast<Instruction>("OP" # n) $a)>, Requires<[Predicate<given>]>;
}

// Proved.
defm "" : Implication<1, [{ let first = 7; subtarget.version < first }], [{ let first = 9; subtarget.version < first }]>;
defm "" : Implication<2, [{ !subtarget.has(Feature::A) }], [{ subtarget.has(Feature::A) != true }]>;

// Not proved.
defm "" : Implication<3, [{ let first = 9; subtarget.version < first }], [{ let first = 7; subtarget.version < first }]>;
defm "" : Implication<4, [{ let it = Feature::A; subtarget.has(it) }], [{ let it = Feature::B; subtarget.has(it) }]>;
defm "" : Implication<5, [{ subtarget.has::<A>() }], [{ subtarget.has::<B>() }]>;
defm "" : Implication<6, [{ subtarget.is("a , b") }], [{ subtarget.is("a, b") }]>;
defm "" : Implication<7, [{ !(subtarget.speed < 1.5) }], [{ subtarget.speed >= 1.5 }]>;
defm "" : Implication<8, [{ true }], [{ (!subtarget.mask) as u32 <= 1 }]>;
