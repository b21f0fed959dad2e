// A machine that has a flag register, and branches.

include "machine.inc"

def FLAGS : Register;
def Flags : RegisterClass<"", [i8], 8, (add FLAGS)> { let isAllocatable = false; }

let Defs = [FLAGS] in
def ADDS : Op<(ins GPR:$a, GPR:$b)>;
def JUMP_IF : Instruction {
  let OutOperandList = (outs);
  let InOperandList = (ins GPR:$c, Operand<OtherVT>:$to);
  let isTerminator = true;
}
def : Meaning<(ADDS), (bv_add $a, $b)>;
def : Meaning<(JUMP_IF), (branch_to_if (bv_ne $c, 0), $to)>;

// The first is right, and the second branches the other way.
def : Pat<(brcond (i1 (setne i32:$a, i32:$b)), bb:$to), (JUMP_IF (SUB $a, $b), $to)>;
def : Pat<(brcond (i1 (seteq i32:$a, i32:$b)), bb:$to), (JUMP_IF (SUB $a, $b), $to)>;

// The sum is proved, though nothing says what the flags are.
def : Pat<(add i32:$a, i32:$b), (ADDS $a, $b)>;
def add_with_flags : SDNode<"Toy::ADD", SDTypeProfile<2, 2, [SDTCisVT<0, i32>, SDTCisVT<1, i8>,
                                                             SDTCisSameAs<0, 2>, SDTCisSameAs<0, 3>]>>;
def : Meaning<(add_with_flags $a, $b), (results (bv_add $a, $b), (i8 0))>;
def : Pat<(add_with_flags $a, $b), (ADDS $a, $b)>;

// A condition is tried as each that there is. The second holds only of equality.
def : Rewrite<Combine, (i1 (setcc (or i32:$a, 0), i32:$b, cond:$c)), (setcc $a, $b, $c)>;
def : Rewrite<Combine, (i1 (setcc (sub i32:$a, i32:$b), 0, cond:$c)), (setcc $a, $b, $c)>;
