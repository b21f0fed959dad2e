include "machine.inc"

#ifdef ISEL_VERIFY
defvar Test = "bits < 128";
#else
defvar Test = "bits < 2048";
#endif
def : Pat<(add i32:$a, ImmLeaf<i32, Test>:$k), (ADDI $a, $k)>;

#ifndef ISEL_VERIFY
def : Pat<(sub i32:$a, i32:$b), (ADD $a, $b)>;
#endif

def : Rewrite<Combine, (fadd (fmul f16:$a, f16:$b), f16:$c), (fmad $a, $b, $c)> {
#ifdef ISEL_VERIFY
  let DroppedFlags = ["NO_INFS"];
#endif
}

#ifdef ISEL_VERIFY
def EOR : Op<(ins GPR:$a, GPR:$b)>;
#else
def EOR : Op<(ins GPR:$b, GPR:$a)>;
#endif
def : Pat<(xor i32:$a, i32:$b), (EOR $a, $b)>;
