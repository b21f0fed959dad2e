// Constants and modifiers that no instruction has folded.

// A word of a constant buffer, by the number that an instruction's `sel` operand gives it.
let ImmArgs = [0] in
def buffer_constant : Node<"BUFFER_CONSTANT", AllOfType<i32, 1, 1>>;

def MOV : Alu1;
def : Pat<(i1 Folded<i1, "plain_source", WideParts, [imm]>:$a), (MOV $a)>;
def : Pat<(i32 Folded<i32, "plain_source", WideParts, [imm, buffer_constant]>:$a), (MOV $a)>;
def : Pat<(f32 Folded<f32, "float_source", WideParts, [fpimm, fneg, fabs]>:$a), (MOV $a)>;

// What `place_sources` moves out of an instruction.
def MOV_IMM_I32 : R600Inst<(outs R600_Reg32:$dst), (ins i32imm:$value)>;
def CONST_COPY : R600Inst<(outs R600_Reg32:$dst), (ins i32imm:$sel)>;

// The offset of a global in the program's own data.
def data_address : Node<"DATA_ADDRESS", AllOfType<i32, 1, 1>>;
def MOV_IMM_GLOBAL_ADDR : R600Inst<(outs R600_Reg32:$dst), (ins i32imm:$global)>;
def : Pat<(data_address tglobaladdr:$global), (MOV_IMM_GLOBAL_ADDR $global)>;
