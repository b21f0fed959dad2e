// Transforms and a hook whose numbers may not fit where they go.

include "isel/prelude.td"

def R0 : Register;
def Word : RegisterClass<"", [i32], 32, (add R0)>;
class Inst<dag inputs> : Instruction {
  let OutOperandList = (outs Word:$d);
  let InOperandList = inputs;
}
def BYTE : Inst<(ins i8imm:$k)>;
def LONG : Inst<(ins i64imm:$k)>;
def WORD : Inst<(ins i32imm:$k)>;

def same : SDNodeXForm<imm, [{ imm }]>;
def scaled : SDNodeXForm<imm, [{ i128::from(imm) << 40 }]>;
def Doubled : ComplexPattern<i32, 1, "doubled"> { let Results = (ops timm:$k); }

def : Pat<(abs (i32 imm:$k)), (BYTE (same $k))>;
def : Pat<(ctpop (i32 imm:$k)), (LONG (scaled $k))>;
def : Pat<(bswap (Doubled i32:$k)), (WORD $k)>;
def : Rewrite<Combine, (bitreverse (i32 imm:$k)), (zext (i16 (same $k)))>;
