include "isel/prelude.td"

def low : SubRegIndex<16, 0>;
def W : Register;
def X : Register;
def FLAGS : Register;
def Words : RegisterClass<"", [i32], 32, (add W)>;
def Longs : RegisterClass<"", [i64], 64, (add X)>;
def Flags : RegisterClass<"", [i8], 8, (add FLAGS)> { let isAllocatable = false; }

class Format<dag results, dag inputs> : Instruction {
  let OutOperandList = results;
  let InOperandList = inputs;
}
let Uses = [FLAGS] in
def ADC : Format<(outs Words:$d), (ins Words:$a, Words:$b)>;
let Defs = [FLAGS] in
def SUBS : Format<(outs Words:$d), (ins Words:$a, Words:$b)>;
def SHLI : Format<(outs Words:$d), (ins Words:$a, i32imm:$k)>;
let Constraints = "$d = $a" in
def WIDEN : Format<(outs Longs:$d), (ins Words:$a)>;

def : Pat<(add i32:$a, i32:$b), (ADC $a, $b)>;
def : Pat<(shl i32:$a, i32:$k), (SHLI $a, $k)>;
def : Pat<(i32 (trunc i64:$a)), (EXTRACT_SUBREG $a, low)>;
def : Pat<(i64 (zext i32:$a)), (WIDEN $a)>;
