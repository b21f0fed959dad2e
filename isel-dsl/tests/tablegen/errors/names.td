class Register { int Number = 0; }
multiclass Pair { def _lo : Register; }
def GPR : Register;
def a : Registr { let Number = Number; }
def b { dag both = (GRP ADD); }
def c : Register { let Numbr = 1; }
def d { int n = GPR.number; }
def e : Pair;
defm f : Register;
def GPR;
defm GPR : Pair;
def GPR_lo;
class Register;
// These only follow from the mistakes above.
def g { Register r = a; Register s = f_lo; Register t = !cast<Register>("c"); }
