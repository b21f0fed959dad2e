include "isel/prelude.td"

def R0 : Register;
def Word : RegisterClass<"", [i32], 32, (add R0)>;

def ADD : Instruction {
  let OutOperandList = (outs Word:$sum);
  let InOperandList = (ins Word:$a, Word:$b);
  let Pattern = [(set Word:$sum, (add Word:$a, Word:$b))];
}
