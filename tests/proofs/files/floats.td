include "isel/prelude.td"

def F0 : Register;
def FPR : RegisterClass<"", [f32], 32, (add F0)>;
def MIN_NUM : Instruction {
  let OutOperandList = (outs FPR:$d);
  let InOperandList = (ins FPR:$a, FPR:$b);
}
def : Meaning<(MIN_NUM), (ieee_lesser $a, $b)>;

// The instruction passes over a signalling NaN, which only the first node allows.
def : Pat<(fminnum f32:$a, f32:$b), (MIN_NUM $a, $b)>;
def : Pat<(fminnum_ieee f32:$a, f32:$b), (MIN_NUM $a, $b)>;

// Right but for a zero's sign.
def : Rewrite<Combine, (fsub (f32 0), f32:$a), (fneg $a)>;

def : Rewrite<Combine, (i1 (setolt (fneg f32:$a), (fneg f32:$b))), (i1 (setogt $a, $b))>;
