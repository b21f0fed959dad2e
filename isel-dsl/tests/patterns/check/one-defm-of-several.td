include "isel/prelude.td"

def W : Register;
def Words : RegisterClass<"", [i32], 32, (add W)>;

multiclass Binary<SDNode operator> {
  def NAME : Instruction {
    let OutOperandList = (outs Words:$d);
    let InOperandList = (ins Words:$a, Words:$b);
  }
  def : Pat<(operator i32:$a, i32:$b), (!cast<Instruction>(NAME) $a, $b)>;
}
defm ADD : Binary<add>;
defm FADD : Binary<fadd>;
defm SUB : Binary<sub>;
