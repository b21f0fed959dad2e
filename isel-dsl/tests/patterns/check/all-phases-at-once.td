include "machine.td"
def : Pat<(add i32:$a, i32:$b), (ADD $x, $y)>;
def SUB : Inst<(outs GRP:$d), (ins GPR:$a, GPR:$b)>;
def : Pat<(sub i32:$a, i32:$b), (SUB $a, $b)>;
def Broken : SDNodeXForm<imm, [{ imm + }]>;
def : Pat<(fadd f32:$a, i32:$b), (ADD $a, $b)>
def : Pat<(fsub f32:$a, i32:$b), (ADD $a, $b)>;
def : Pat<(fmul f32:$a, i32:$b), (ADD $a, $b)>;
