include "isel/prelude.td"
include "isel/native.td"

def R : Register;
def S : Register;
def Words : RegisterClass<"", [i32], 32, (add R, S)>;
def Old : Predicate<"true">;
def New : Predicate<"!true">;

class Format<bits<4> opcode> : Instruction {
  let OutOperandList = (outs Words:$d);
  let InOperandList = (ins Words:$a);
  bits<2> d;
  bits<2> a;
  bits<8> Inst;
  let Inst{7...4} = opcode;
}
class Whole<bits<4> opcode> : Format<opcode> { let Inst{3...0} = {d, a}; }

def NEG : Whole<0>;
def NOT : Whole<0>;
def NEG_FOR_PATTERNS : Whole<0> { let isCodeGenOnly = true; }
def BEFORE : Whole<1>, Requires<[Old]>;
def AFTER : Whole<1>, Requires<[New]>;

def GAPS : Format<2> { let Inst{3...1} = {d{0}, ?, a{0}}; }
def LOSES_ONE : Format<3> { let Inst{3...0} = {d, 0b00}; }
def TIED : Format<4> {
  let Inst{3...0} = {d, 0b00};
  let Constraints = "$d = $a";
}
