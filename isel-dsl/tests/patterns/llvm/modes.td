include "opaque.td"
def Wide : HwMode<"", [Fast]>;
def Word : ValueTypeByHwMode<[DefaultMode, Wide], [i32, i64]>;
def WORD : RegisterClass<"", [Word], 32, (add R0)>;
def NEG : Inst<(outs WORD:$d), (ins WORD:$a), [(set WORD:$d, (ineg WORD:$a))]>;
// This holds in one mode only.
def : Pat<(i64 (abs WORD:$a)), (NEG $a)>;
