include "../machine.td"

def arrow : PatLeaf<(i32 imm), [{ return N->hasOneUse(); }]>;
def template : ImmLeaf<i32, [{
  // Twelve bits.
  return isInt<12>(Imm);
}]>;
def declaration : FPImmLeaf<f32, [{ unsigned Bits = 0; return Bits; }]>;
def choice : ImmXForm<(ops $a, $b), [{ a > b ? a : b }]>;
def rust : SDNodeXForm<imm, [{ let f = |x: i64| -> i64 { x /* é */ + * }; f(imm) }]>;
def stray : ImmLeaf<i32, [{ /* é */ imm.pow(2,, 3) > 0 }]>;
def Pasted : Predicate<"Subtarget->" # "hasMul()">;
def : AllowEverywhere<["unused_fragment"]>;
