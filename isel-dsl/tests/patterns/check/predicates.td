include "machine.td"
def Slow : Predicate<"!subtarget.fast">;
def IsOld : Predicate<"subtarget.version < 3">;
def IsNew : Predicate<"subtarget.version >= 5">;
def MUL : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b)> { let Predicates = [Fast]; }

def : Pat<(add i32:$a, i32:$b), (ADD $a, $b)>, Requires<[Fast, IsOld, Slow]>;
def : Pat<(sub i32:$a, i32:$b), (ADD $a, $b)>, Requires<[IsOld, IsNew]>;

def : Pat<(mul i32:$a, i32:$b), (ADD (MUL $a, $b), $b)>;
def : Pat<(and i32:$a, i32:$b), (MUL $a, $b)>, Requires<[IsNew]>;
def : Pat<(xor i32:$a, i32:$b), (MUL $a, $b)>, Requires<[Slow]>;

multiclass Binary<SDPatternOperator operator> {
  def : Pat<(operator i32:$a, i32:$b), (ADD $a, $b)>, Requires<[IsNew]>;
}
let Predicates = [Fast] in {
  defm : Binary<smin>;
  defm : Binary<smax>;
}
