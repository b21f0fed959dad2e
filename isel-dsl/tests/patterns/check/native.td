include "isel/prelude.td"
include "isel/native.td"

def R : Register;
def Words : RegisterClass<"", [i32], 32, (add R)>;

class Format : Instruction {
  let OutOperandList = (outs Words:$dest);
  let InOperandList = (ins i32imm:$imm);
}
def MISSPELT : Format {
  bits<8> dst;
  bits<8> Inst = dst;
}
def RAGGED : Format { bits<12> Inst = 0; }
def SHORT : Format {
  bits<8> Inst = 0;
  let Size = 2;
}
def TEXT : Format { let AsmString = "text $dest, $im"; }
def : AlternativeEncoding<TEXT, (ins i8imm:$other)> { bits<8> Inst = 0; }

def : InstExpansion<(TEXT $dest), []>;
def : InstExpansion<(TEXT $dest, $imm), [(SHORT $dest, $immm)]>;
def : InstExpansion<(TEXT $dest, $imm), [(SHORT $dest, (add $imm, 1))]>;

def RETURN : Instruction;
def : Pat<(ret), (RETURN)>;
def : OppositeBranches<RETURN, TEXT>;

def : CallingConv<["ccc"]> {
  let Arguments = [CCRegisters<i32, [R]>];
  let Results = Arguments;
}
def : Machine<"toy", ""> {
  let StackPointer = R;
  let StackAlignment = 12;
}
